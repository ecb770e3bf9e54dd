/* Short ways to write the shaders of tests. */
#ifndef TESTS_GLSL_SAMPLES_H
#define TESTS_GLSL_SAMPLES_H

#include "glsl/link.h"

/* With every extension available. The shader may be invalid. */
glsl_shader *compile_text(reel_stage stage, const char *source);

/* Fails the test, with the diagnostic, unless the shader is valid. */
glsl_shader *compile_valid(reel_stage stage, const char *source);

/* The same in WebGL 2, after "#version 300 es" and highp as the default. */
glsl_shader *compile_valid_300(reel_stage stage, const char *source);

/* A line of one of tests/glsl's case files. A shader that it does not have is NULL. */
typedef struct sample_case {
    const char *line;
    bool accepted;
    glsl_shader *shaders[2];
    glsl_link_options link_options;
} sample_case;

/* Compiles the shaders of each case in the file, and returns how many cases there were. */
int for_each_case(const char *file_name, void (*visit)(const sample_case *sample));

#endif
