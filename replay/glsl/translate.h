/*
 * Writes a valid shader as source for a native OpenGL ES driver, with WebGL's guarantees built in: variables
 * and outputs start as zeros, indices are clamped, and no name can clash with the driver's. Initialisers of
 * globals that are not constant run at the start of main.
 */
#ifndef GLSL_TRANSLATE_H
#define GLSL_TRANSLATE_H

#include "glsl/compile.h"

/* Comes before the name of each attribute, uniform, varying and field. link.h gives the whole names.
 */
#define GLSL_NATIVE_PREFIX "_u"

/* gl_DrawID becomes a `uniform highp int` of this name, for the caller to set before each draw. */
#define GLSL_NATIVE_DRAW_ID "webgl_DrawID"

/* With `clips_points`, a `uniform bool` of this name says that a draw is of points. */
#define GLSL_NATIVE_DRAWS_POINTS "webgl_DrawsPoints"

/* Both shaders of a program need the same one. GLSL ES 3.00 is written as such, whatever the target. */
typedef enum glsl_target {
    GLSL_TARGET_100,
    GLSL_TARGET_300_ES
} glsl_target;

typedef struct glsl_translate_options {
    glsl_target target;
    bool promote_to_highp; /* As a renderer does that computes lowp and mediump in 32 bits. */
    int max_draw_buffers;  /* The driver's, if less than the shader was compiled with; otherwise 0. */
    int max_point_size;    /* The recording's, if less than the driver's; otherwise 0. */
    bool clips_points;     /* Drops a point whose centre is outside the view, as desktop GL does. */
} glsl_translate_options;

/*
 * The glsl_extension bits that the driver needs for this shader's translation; glsl_extension_name gives the
 * driver's names for them.
 */
uint32_t glsl_native_extensions(const glsl_shader *shader, glsl_target target);

/*
 * Appends the source to `out`. False for an invalid shader, past 64 MiB of text, or when out of memory. When
 * the shader enables GL_EXT_draw_buffers, gl_FragColor goes to every draw buffer. A vertex shader keeps all
 * its outputs, so transform feedback can capture any of them.
 */
bool glsl_translate(const glsl_shader *shader, const glsl_translate_options *options, bytes *out);

#endif
