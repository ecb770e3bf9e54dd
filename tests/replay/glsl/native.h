/* Gives translations to the real driver. */
#ifndef TESTS_GLSL_NATIVE_H
#define TESTS_GLSL_NATIVE_H

#include "samples.h"

#include "gles/driver.h"
#include "glsl/translate.h"

enum {
    BUFFERS = 2,
    FORMS = 4
};

#define PLACE_POINT "gl_Position.w = 1.0; gl_PointSize = 1.0;"
#define POINT "void main() {" PLACE_POINT "}"

extern const gl_functions *const gl;

/* Both targets, and then both with promotion to highp. */
extern const glsl_translate_options forms[FORMS];

/* Draws go to one float pixel in each of two buffers. Texture unit N holds one texel of red N + 1. */
void open_driver(void);
void close_driver(void);

/* These fail the test when the driver refuses. */
GLuint compile_natively(const glsl_shader *shader, const glsl_translate_options *form);
GLuint link_into(GLuint program, glsl_shader *const shaders[2], const glsl_translate_options *form);
GLuint link_natively(glsl_shader *const shaders[2], const glsl_translate_options *form);

/* With the uniform `one` at 1, gl_DrawID at 5 and the samplers `maps` on their units. Frees the shaders. */
void draw_point(glsl_shader *vertex, glsl_shader *fragment, const glsl_translate_options *form);

void expect_buffer(int buffer, const float expected[4]);

#endif
