/* Where each line of a source that was put together from several files came from. */
#ifndef GLSL_LINE_MAP_H
#define GLSL_LINE_MAP_H

#include "base/bytes.h"

#include <glreel/glsl.h>

/* One reading of a file. */
typedef struct glsl_visit {
    const char *path;      /* NULL for the shader's own file. */
    uint32_t includer;     /* The index of the visit that included it... */
    uint32_t include_line; /* ...and the line there. 0 when nothing did. */
} glsl_visit;

/* Lines that follow each other both in the source and in a file. */
typedef struct glsl_line_run {
    uint32_t source_line;
    uint32_t file_line;
    uint32_t visit;
} glsl_line_run;

typedef struct glsl_line_map {
    const glsl_visit *visits;
    size_t visit_count;
    const glsl_line_run *runs; /* In order. */
    size_t run_count;
    /* If it has a message: what went wrong before compiling, which then fails with it. */
    reel_diagnostic error;
} glsl_line_map;

/* In all of these, `map` is NULL for a source that is one file as it stands. */

/* The path is NULL for a place in the shader's own file. */
reel_place glsl_locate(const glsl_line_map *map, reel_position position);

/* The other way round. Line 0 when the source does not hold the place. */
reel_position glsl_find_place(const glsl_line_map *map, reel_place place);

typedef struct glsl_line_name {
    char text[256];
} glsl_line_name;

/* For a sentence: "line 12", or "line 3 of lib/noise.glsl". */
glsl_line_name glsl_name_line(const glsl_line_map *map, reel_position position);

/* Appends a line for each #include that led to the position, the innermost first. */
void glsl_render_includers(bytes *out, const glsl_line_map *map, const char *own_path,
                           reel_position position);

#endif
