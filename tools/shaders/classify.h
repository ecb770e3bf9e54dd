/* What one shader needs of a GPU, and how it branches. docs/shaders.md defines each term. */
#ifndef SHADERS_CLASSIFY_H
#define SHADERS_CLASSIFY_H

#include "base/arena.h"
#include "glsl/compile.h"
#include "shaders/unity.h"

enum {
    SHADER_MAX_FETCH_DEPTH = 16,    /* Longer chains of dependent fetches are given as this. */
    SHADER_OPEN_ENDED = 0x7FFF,     /* The bound that Unity gives a loop that has none. */
    SHADER_MAX_FLOW_STEPS = 5000000 /* Past this, a classification is approximate. */
};

/* What Unity has no value for. */
typedef enum shader_feature {
    SHADER_VERTEX_TEXTURE_FETCH,
    SHADER_FRAGMENT_DEPTH,
    SHADER_FRAGMENT_HIGHP,
    SHADER_DISCARD,
    SHADER_LOOPS,
    SHADER_DYNAMIC_INDEXING,
    SHADER_EMULATED_INTEGERS,
    SHADER_FRONT_FACING,
    SHADER_POINT_COORD,
    SHADER_POINT_SIZE,
    SHADER_DUAL_SOURCE_BLENDING,
    SHADER_FEATURE_COUNT
} shader_feature;

typedef enum shader_count {
    SHADER_VARYINGS, /* Packed vectors, like the uniforms. */
    SHADER_UNIFORM_VECTORS,
    SHADER_SAMPLERS,
    SHADER_FETCHES, /* With calls inlined, and each loop body counted once. */
    SHADER_DEPENDENT_FETCHES,
    SHADER_FETCH_DEPTH,
    SHADER_COUNT_KINDS
} shader_count;

typedef enum shader_warning {
    SHADER_DIVERGENT_DERIVATIVE,
    SHADER_DIVERGENT_FETCH,
    SHADER_LOD_FALLBACK,
    SHADER_WARNING_COUNT
} shader_warning;

/* Of a shader, a program or a game. */
typedef struct shader_needs {
    unity_set require;
    uint32_t features; /* A bit for each shader_feature. */
    uint32_t counts[SHADER_COUNT_KINDS];
} shader_needs;

/* A place that shows something. */
typedef struct shader_evidence {
    int topic; /* A unity_value, shader_feature or shader_warning, as the list says. */
    glsl_position position;
    const char *what; /* Like "dFdx" or "gl_FragData[2]". */
} shader_evidence;

/* By topic, then by position. */
typedef struct shader_evidence_list {
    const shader_evidence *items;
    size_t count;
} shader_evidence_list;

/* In rising order. */
typedef enum shader_variation {
    SHADER_STATIC,   /* Known at compile time. */
    SHADER_UNIFORM,  /* The same throughout a draw. */
    SHADER_DIVERGENT /* May differ between vertices or fragments. */
} shader_variation;

typedef enum shader_construct {
    SHADER_IF,
    SHADER_CONDITIONAL,
    SHADER_FOR
} shader_construct;

typedef struct shader_branch {
    glsl_position position;
    shader_construct construct;
    shader_variation kind; /* The highest over all calls of its function. */
    uint32_t fetches;      /* With calls inlined, and each loop body counted once. */
    uint32_t iterations;   /* The most that a loop runs, up to SHADER_OPEN_ENDED. */
    bool may_be_taken;
    bool may_be_skipped;
    bool only_discards;
    bool is_generated; /* Inside a helper that Unity's compiler wrote. */
} shader_branch;

/* Owns all that it points to. */
typedef struct shader_classification {
    shader_needs needs;
    shader_evidence_list requirements;
    shader_evidence_list features;
    shader_evidence_list warnings;
    const shader_branch *branches; /* By position. */
    size_t branch_count;
    bool is_approximate; /* Too large to follow: all code counts as live, and all that is not constant as
                            divergent. */
    arena memory;
} shader_classification;

/* `shader` is valid. `extensions` are those that it was compiled with. False when out of memory. */
bool shader_classify(const glsl_shader *shader, uint32_t extensions, shader_classification *result);
void shader_classification_free(shader_classification *classification);

/* Joins the values and features, and keeps the larger of each count. */
void shader_needs_add(shader_needs *total, const shader_needs *part);

/* The names that JSON uses. */
const char *shader_feature_name(shader_feature feature);
const char *shader_count_name(shader_count count);
const char *shader_warning_name(shader_warning warning);
const char *shader_variation_name(shader_variation variation);
const char *shader_construct_name(shader_construct construct);

/* What follows a warning's `what` to make a sentence. */
const char *shader_warning_text(shader_warning warning);

#endif
