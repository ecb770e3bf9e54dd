/* Draws with a pair of shaders on Mesa twice, as GLSL and as ARB programs, and compares the floats. */
#ifndef TESTS_ARB_RIG_H
#define TESTS_ARB_RIG_H

#include "arb/compile.h"
#include "arb/locals.h"
#include "gles/arb.h"
#include "glsl/link.h"

enum {
    RIG_SIZE = 16,
    RIG_PIXELS = RIG_SIZE * RIG_SIZE
};

/* May replace the random values of a uniform, which are as GL holds them. */
typedef void rig_uniform_source(const void *user, const glsl_uniform *uniform, glsl_scalar *values);

/*
 * A vertex shader has `attribute vec4 position`, and may have three more vec4 attributes a, b and c. They,
 * the uniforms and the texels are random, from -2 to 2 or whole numbers from -4 to 4.
 */
typedef struct rig_case {
    const char *vertex;
    const char *fragment;
    bool is_300;        /* The shaders are in GLSL ES 3.00. */
    bool as_quad;       /* Otherwise each pixel is a point with attributes of its own. */
    bool as_big_point;  /* One point, of the size that the shader gives it. */
    bool whole_numbers; /* Textures are then not filtered either. */
    bool with_mipmaps;  /* The level is undefined for a fetch inside a branch. */
    float tolerance;    /* Relative to the value, or to 1 if that is more. */
    arb_options options;
    rig_uniform_source *uniforms;
    const void *user;
} rig_case;

typedef struct rig_result {
    bool compiled;
    uint32_t features;    /* Bit n: an obstacle of reel_arb_feature n. */
    int different_pixels; /* In either colour buffer, or in depth. A NaN from GLSL matches anything. */
    int drawn_pixels;     /* That GLSL wrote without a NaN. */
    bool varies;          /* Not all of those are the same. */
    char first_difference[160];
} rig_result;

/* Once in each test. `gallium_driver` is "llvmpipe", or "softpipe", which spends no time on compiling. */
void rig_open(const char *gallium_driver);
void rig_close(void);

/* Fails the test if a shader is invalid, or if Mesa does not load a program or counts it differently. */
rig_result rig_compare(const rig_case *test);

/* Fails the test unless the shaders compile, match, and draw something that depends on the input. */
void rig_expect_match(const rig_case *test);

/*
 * The same for `body`, which defines `vec4 run()` and may read a, b and c, in one stage. The rest of `test`
 * is as for rig_expect_match.
 */
void rig_expect_match_in(reel_stage stage, const char *body, rig_case test);
rig_result rig_compare_in(reel_stage stage, const char *body, rig_case test);

/* A generator for tests that gives the same numbers everywhere. */
uint32_t rig_random(uint64_t *state);

#endif
