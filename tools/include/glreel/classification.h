/* What one shader needs of a GPU, and how it branches. docs/shaders.md defines each term. */
#ifndef GLREEL_CLASSIFICATION_H
#define GLREEL_CLASSIFICATION_H

#include <glreel/glsl.h>
#include <glreel/unity.h>

enum {
    REEL_SHADER_OPEN_ENDED = 0x7FFF /* The bound that Unity gives a loop that has none. */
};

/* What Unity has no value for. */
typedef enum reel_shader_feature {
    REEL_SHADER_VERTEX_TEXTURE_FETCH,
    REEL_SHADER_FRAGMENT_DEPTH,
    REEL_SHADER_FRAGMENT_HIGHP,
    REEL_SHADER_DISCARD,
    REEL_SHADER_LOOPS,
    REEL_SHADER_DYNAMIC_INDEXING,
    REEL_SHADER_EMULATED_INTEGERS,
    REEL_SHADER_FRONT_FACING,
    REEL_SHADER_POINT_COORD,
    REEL_SHADER_POINT_SIZE,
    REEL_SHADER_DUAL_SOURCE_BLENDING,
    /* Only GLSL ES 3.00 has the rest. */
    REEL_SHADER_UNIFORM_BLOCKS,
    REEL_SHADER_VERTEX_ID,
    REEL_SHADER_TEXTURE_3D,
    REEL_SHADER_SHADOW_SAMPLERS,
    REEL_SHADER_INTEGER_TEXTURES,
    REEL_SHADER_TEXEL_FETCH,
    REEL_SHADER_TEXTURE_SIZE,
    REEL_SHADER_TEXTURE_OFFSETS,
    REEL_SHADER_INTEGER_OUTPUTS,
    REEL_SHADER_FLAT_VARYINGS,
    REEL_SHADER_CENTROID_VARYINGS,
    REEL_SHADER_NOPERSPECTIVE_VARYINGS,
    REEL_SHADER_SAMPLE_SHADING,
    REEL_SHADER_CLIP_DISTANCES,
    REEL_SHADER_MULTIVIEW,
    REEL_SHADER_FEATURE_COUNT
} reel_shader_feature;

typedef enum reel_shader_count {
    REEL_SHADER_VARYINGS, /* Packed vectors, like the uniforms. */
    REEL_SHADER_UNIFORM_VECTORS,
    REEL_SHADER_SAMPLERS,
    REEL_SHADER_FETCHES, /* With calls inlined, and each loop body counted once. */
    REEL_SHADER_DEPENDENT_FETCHES,
    REEL_SHADER_FETCH_DEPTH,
    REEL_SHADER_BLOCKS,
    REEL_SHADER_BLOCK_VECTORS, /* Of the members in use, packed. They are no part of the uniform vectors. */
    REEL_SHADER_COUNT_KINDS
} reel_shader_count;

typedef enum reel_shader_warning {
    REEL_SHADER_DIVERGENT_DERIVATIVE,
    REEL_SHADER_DIVERGENT_FETCH,
    REEL_SHADER_LOD_FALLBACK,
    REEL_SHADER_WARNING_COUNT
} reel_shader_warning;

/* Of a shader, a program or a game. */
typedef struct reel_shader_needs {
    reel_unity_set require;
    uint32_t features;   /* A bit for each reel_shader_feature. */
    uint32_t counts[16]; /* By reel_shader_count. */
} reel_shader_needs;

/* A place that shows something. */
typedef struct reel_evidence {
    int topic; /* A reel_unity_value, reel_shader_feature or reel_shader_warning, as the list says. */
    reel_position position;
    const char *what; /* Like "dFdx" or "gl_FragData[2]". */
} reel_evidence;

/* By topic, then by position. */
typedef struct reel_evidence_list {
    const reel_evidence *items;
    size_t count;
} reel_evidence_list;

/* In rising order. */
typedef enum reel_shader_variation {
    REEL_SHADER_STATIC,   /* Known at compile time. */
    REEL_SHADER_UNIFORM,  /* The same throughout a draw. */
    REEL_SHADER_DIVERGENT /* May differ between vertices or fragments. */
} reel_shader_variation;

typedef enum reel_shader_construct {
    REEL_SHADER_IF,
    REEL_SHADER_CONDITIONAL,
    REEL_SHADER_FOR,
    REEL_SHADER_WHILE,
    REEL_SHADER_DO,
    REEL_SHADER_SWITCH
} reel_shader_construct;

static inline bool reel_shader_is_loop(reel_shader_construct construct) {
    return construct >= REEL_SHADER_FOR && construct <= REEL_SHADER_DO;
}

typedef struct reel_shader_branch {
    reel_position position;
    reel_shader_construct construct;
    reel_shader_variation kind; /* The highest over all calls of its function. */
    uint32_t fetches;           /* With calls inlined, and each loop body counted once. */
    uint32_t iterations;        /* The most that a loop runs; REEL_SHADER_OPEN_ENDED if more, or not known. */
    bool may_be_taken;
    bool may_be_skipped;
    bool only_discards;
    bool is_generated; /* Inside a helper that Unity's compiler wrote. */
} reel_shader_branch;

typedef struct reel_classification {
    reel_shader_needs needs;
    reel_evidence_list requirements;
    reel_evidence_list features;
    reel_evidence_list warnings;
    const reel_shader_branch *branches; /* By position. */
    size_t branch_count;
    /* Too large to follow: all code counts as live, and all that is not constant as divergent. */
    bool is_approximate;
    uint64_t reserved[4];
} reel_classification;

/* The names that JSON uses. */
REEL_API const char *reel_shader_feature_name(reel_shader_feature feature);
REEL_API const char *reel_shader_count_name(reel_shader_count count);
REEL_API const char *reel_shader_warning_name(reel_shader_warning warning);
REEL_API const char *reel_shader_variation_name(reel_shader_variation variation);
REEL_API const char *reel_shader_construct_name(reel_shader_construct construct);

/* What follows a warning's `what` to make a sentence. */
REEL_API const char *reel_shader_warning_text(reel_shader_warning warning);

#endif
