/* The terms of the shading language that the shader tools share. */
#ifndef GLREEL_GLSL_H
#define GLREEL_GLSL_H

#include <glreel/base.h>

typedef enum reel_stage {
    REEL_VERTEX = 0,
    REEL_FRAGMENT = 1,
} reel_stage;

/* "vertex" or "fragment". */
REEL_API const char *reel_stage_name(reel_stage stage);

/*
 * A place in the source as it was given: both count from 1, the column in bytes, and #line changes neither.
 * What a macro expands to is placed at the macro's name; its arguments keep their own places.
 */
typedef struct reel_position {
    uint32_t line;
    uint32_t column;
} reel_position;

/* A position in the file that it came from, for a source that was put together from several. */
typedef struct reel_place {
    const char *path;
    uint32_t line;
    uint32_t column;
} reel_place;

typedef struct reel_diagnostic {
    bool is_error; /* Otherwise a warning. */
    reel_position position;
    const char *message; /* One line of printable ASCII. */
} reel_diagnostic;

/* The bit of an extension, by the name that a page or a shader uses; every bit for "all"; or else 0. */
REEL_API uint32_t reel_glsl_find_extension(const char *name);

/* Tries "NAME" or "NAME=TEXT" on an empty shader, so that a mistake in it is not blamed on a file. */
REEL_API reel_status reel_glsl_check_define(const char *define, reel_error *error);

#endif
