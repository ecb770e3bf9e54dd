/* GLSL as Unity's compiler writes it: both stages in one text, and many such texts in one file. */
#ifndef SHADERS_INPUT_UNITY_TEXT_H
#define SHADERS_INPUT_UNITY_TEXT_H

#include "base/bytes.h"

#include <glreel/glsl.h>

/* Offsets in a text. */
typedef struct span {
    size_t start;
    size_t end;
} span;

typedef struct unity_program {
    span whole;
    span sections[2];      /* By stage: the lines inside `#ifdef VERTEX` and `#ifdef FRAGMENT`. */
    uint32_t lines_before; /* Of the file, ahead of `whole`. */
} unity_program;

/* Turns off the layout qualifiers of GLSL ES 3.10, which the text has on and WebGL lacks. */
void unity_adapt_to_webgl(bytes *text);

/* The next two take `code`, which is a text with its comments blanked. */

/* For a file that is one program. False when it lacks a section. */
bool unity_find_program(const char *code, unity_program *program);

/* Whether it is ShaderLab, which is what holds compiled programs. */
bool unity_is_listing(const char *code);

typedef struct unity_listing {
    unity_program program;
    size_t offset;
    uint32_t lines; /* Those that have been passed. */
    bool is_for_gles;
} unity_listing;

/*
 * Steps through the programs for OpenGL ES in ShaderLab, from a zeroed listing. REEL_END after the last, and
 * REEL_ERROR_INCOMPLETE for one that does not end.
 */
reel_status unity_next_program(const char *text, unity_listing *listing);

/* Appends the lines of one stage. In `padded`, a blank line stands for each that belongs to the other. */
void unity_copy_stage(const char *text, const unity_program *program, reel_stage stage, bytes *padded,
                      bytes *bare);

#endif
