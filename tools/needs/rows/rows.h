/* Turns what a piece of work uses into rows of a tally. */
#ifndef NEEDS_ROWS_ROWS_H
#define NEEDS_ROWS_ROWS_H

#include "needs/tally.h"
#include "needs/use.h"

/* images.c */

void rows_of_targets(tally *counts, const needs_use *use, bool is_canvas);
void rows_of_textures(tally *counts, const needs_use *use);

/* pipeline.c */

void rows_of_vertices(tally *counts, const webgl_context *context, const webgl_draw *draw);
void rows_of_settings(tally *counts, const webgl_context *context, const webgl_draw *draw);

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

/* A limit's name in a row. */
const char *needs_limit_name(needs_limit limit);

#endif
