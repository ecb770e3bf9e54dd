/* Classifies a shader and gives one part of the result as text, which lives until the next call. */
#ifndef TESTS_SHADERS_DESCRIBE_H
#define TESTS_SHADERS_DESCRIBE_H

#include "shaders/classify.h"

/* Whole shaders around a body, with uniforms `u`, `n` and `image` and the input `v`. */
#define FRAGMENT_WITH(globals, body)                                                                         \
    "#extension GL_OES_standard_derivatives : enable\n#extension GL_EXT_shader_texture_lod : enable\n"       \
    "#extension GL_EXT_draw_buffers : enable\n#extension GL_EXT_frag_depth : enable\n"                       \
    "precision mediump float; uniform vec4 u; uniform int n; uniform sampler2D image; varying vec4 v;"       \
    " vec4 c; " globals " void main() { " body " }"
#define FRAGMENT(body) FRAGMENT_WITH("", body)
#define VERTEX_WITH(globals, body)                                                                           \
    "attribute vec4 v; uniform vec4 u; uniform int n; uniform sampler2D image; vec4 c; " globals             \
    " void main() { " body " }"
#define VERTEX(body) VERTEX_WITH("", body)

/* The same in GLSL ES 3.00, with the output `o`. */
#define FRAGMENT_300_WITH(globals, body)                                                                     \
    "#version 300 es\nprecision mediump float; uniform vec4 u; uniform int n; uniform sampler2D image; in "  \
    "vec4 v;"                                                                                                \
    " layout(location = 0) out vec4 o; vec4 c; " globals " void main() { " body " }"
#define FRAGMENT_300(body) FRAGMENT_300_WITH("", body)
#define VERTEX_300_WITH(globals, body)                                                                       \
    "#version 300 es\nin vec4 v; uniform vec4 u; uniform int n; uniform sampler2D image; vec4 c; " globals   \
    " void main() { " body " gl_Position = c; }"
#define VERTEX_300(body) VERTEX_300_WITH("", body)

/* A source that declares an attribute or names gl_Position is a vertex shader. It must be valid. */
const reel_classification *classified_with(const char *source, uint32_t extensions);
const reel_classification *classified(const char *source);

/* Like "derivatives fragcoord". */
const char *requirements_of(const char *source);
const char *features_of(const char *source);
const char *warnings_of(const char *source);

/* Of the branches in order: like "uniform divergent", and "2 0". */
const char *branches_of(const char *source);
const char *guarded_fetches_of(const char *source);

typedef const char *describer(const char *source);

typedef struct expected_row {
    const char *expected;
    const char *source;
} expected_row;

void expect_rows(describer *describe, const expected_row *rows, size_t count);

#endif
