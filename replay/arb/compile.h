/* Compiles GLSL ES to ARB_vertex_program and ARB_fragment_program assembly. */
#ifndef ARB_COMPILE_H
#define ARB_COMPILE_H

#include "base/arena.h"
#include "glsl/compile.h"

#include <glreel/arb_program.h>

enum {
    ARB_DEFAULT_MAX_UNROLL = 1024, /* Iterations of one loop. */
    ARB_MAX_OPERATIONS = 1 << 18,  /* Scalar operations in a shader, after inlining and unrolling. */
    ARB_MAX_STEPS = 1 << 24,       /* Statements run and scalars moved while inlining and unrolling. */
    ARB_MAX_NESTING = 1024         /* Expressions and statements inside each other, through calls too. */
};

/* Puts an attribute at a location, or a sampler on a texture unit. */
typedef struct arb_placement {
    const char *name; /* As in reel_arb_binding. */
    uint32_t element; /* Of an array of samplers. */
    uint32_t index;
} arb_placement;

typedef struct arb_options {
    bool approximate;    /* Substitute for what ARB lacks, where there is a substitute. */
    uint32_t max_unroll; /* 0 for the default. */
    uint32_t features;   /* Those of REEL_ARB_OPTIONAL_FEATURES that the program may use. */
    /* Name every attribute and sampler in use, or none: the rest are numbered in order of declaration. */
    const arb_placement *placements;
    size_t placement_count;
    uint32_t first_unit; /* For samplers that are not placed. */
    const char
        *captured; /* A varying that transform feedback captures, which blocks the vertex shader; or NULL. */
} arb_options;

static inline uint32_t arb_max_unroll(const arb_options *options) {
    return options->max_unroll ? options->max_unroll : ARB_DEFAULT_MAX_UNROLL;
}

typedef struct arb_lane_names {
    char text[5];
} arb_lane_names;

/* A varying's lanes as letters, like "zw", with '_' for a component that has none. */
arb_lane_names arb_binding_lanes(const reel_arb_binding *binding);

/*
 * Compiles a valid shader on its own. Each declared varying gets a place that depends on the declarations
 * alone, so two shaders that declare the same list work together. NULL when out of memory.
 */
reel_arb_shader *arb_compile_shader(const glsl_shader *shader, const arb_options *options);

/*
 * Compiles two shaders that link, into `results` by reel_stage. Only the components of varyings that the
 * fragment shader needs are computed and packed. The vertex shader's texture units come after the other's.
 * False, with no results, when out of memory.
 */
bool arb_compile_program(const glsl_shader *vertex, const glsl_shader *fragment, const arb_options *options,
                         reel_arb_shader *results[2]);

/* Harmless for NULL. */
void arb_shader_free(reel_arb_shader *shader);

#endif
