/* Turns what a piece of work uses into rows of a tally. */
#ifndef NEEDS_ROWS_ROWS_H
#define NEEDS_ROWS_ROWS_H

#include "needs/tally.h"
#include "needs/use.h"

/* images.c */

void rows_of_targets(tally *counts, const needs_use *use, const webgl_framebuffer *framebuffer);
void rows_of_textures(tally *counts, const needs_use *use);

/* pipeline.c */

void rows_of_vertices(tally *counts, const webgl_context *context, const webgl_draw *draw);
void rows_of_settings(tally *counts, const webgl_context *context, const webgl_draw *draw);

/* transfers.c */

void rows_of_blit(tally *counts, const webgl_context *context, const webgl_blit *blit);

/* Takes each valid record of a WebGL 2 context. */
void rows_of_transfer(tally *counts, const webgl_context *context, const reel_record *record);

/* programs.c */

/* The rows of each program, found at its first draw. Its values live in the tally's memory. */
typedef map program_rows;

void rows_of_program(tally *counts, program_rows *known, const webgl_context *context);

/* names.c */

/* The version, the extensions and the limits. */
void rows_of_demand(tally *counts, const needs_demand *demand);

/* A constant's name without the suffix of an extension, so that both versions of WebGL share a row. */
void name_constant(bytes *name, uint32_t value, reel_group group);

/* For a row that is a fixed phrase. */
void tally_phrase(tally *counts, reel_need_kind kind, const char *phrase);

typedef struct needs_phrase {
    bool is_used;
    const char *text;
} needs_phrase;

/* Those of them that are used. */
void tally_phrases(tally *counts, reel_need_kind kind, const needs_phrase *phrases, size_t count);

/* A limit's name in a row. */
const char *needs_limit_name(needs_limit limit);

#endif
