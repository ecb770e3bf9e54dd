/* A collection, classified: each shader, each program and the whole game. */
#ifndef SHADERS_INVENTORY_H
#define SHADERS_INVENTORY_H

#include "base/json_writer.h"
#include "shaders/classify.h"
#include "shaders/collection.h"

typedef enum shader_status {
    SHADER_CLASSIFIED,
    SHADER_INVALID,
    SHADER_OTHER_VERSION, /* GLSL ES 3.00 or later, which is neither checked nor classified. */
    SHADER_STATUS_COUNT
} shader_status;

typedef struct inventory_shader {
    const collected_shader *collected;
    shader_status status;
    int version;
    shader_classification classification; /* Empty unless it is classified. */
    glsl_diagnostic error;                /* Of an invalid one. */
    const char *error_excerpt; /* The error with its source line and a caret, safe for a terminal. */
} inventory_shader;

typedef struct inventory_program {
    const collected_program *collected;
    shader_status status; /* SHADER_INVALID when it does not link. */
    const char *link_log; /* Why not. */
    shader_needs needs;   /* Of a classified one. */
} inventory_program;

/* How much of a game needs one value or feature. */
typedef struct shader_usage {
    size_t shaders;
    size_t programs;
    uint64_t draws;
} shader_usage;

/* Borrows the collection, and owns the rest. The lists have the collection's lengths and order. */
typedef struct shader_inventory {
    const shader_collection *collection;
    inventory_shader *shaders;
    inventory_program *programs;

    shader_needs needs;      /* Of every classified shader. */
    unity_set drawn_require; /* Of the programs that drew. */
    shader_usage value_usage[UNITY_VALUE_COUNT];
    shader_usage feature_usage[SHADER_FEATURE_COUNT];
    size_t status_counts[SHADER_STATUS_COUNT];  /* Of shaders. */
    size_t branch_counts[SHADER_DIVERGENT + 1]; /* By kind, without the generated ones. */
    size_t warning_count;
    arena memory;
} shader_inventory;

/* Fails only when out of memory, and then leaves nothing to free. */
reel_status shader_inventory_build(shader_inventory *inventory, const shader_collection *collection,
                                   reel_error *error);
void shader_inventory_free(shader_inventory *inventory);

/* Writes the members "shaders", "programs" and "game" into an open object. See docs/shaders.md. */
void shader_inventory_write_json(const shader_inventory *inventory, json_writer *json);

/* Writes the members of one entry of "shaders" into an open object, to which the caller may add its own. */
void inventory_shader_write_json(const inventory_shader *shader, json_writer *json);

/* Writes the names as an array. */
void unity_set_write_json(unity_set values, json_writer *json, const char *key);

/*
 * Writes each source and manifest.json into `folder`. Unless `overwrite`, it first refuses to replace a
 * shader that was edited, or another program's manifest.json.
 */
reel_status shader_inventory_extract(const shader_inventory *inventory, const char *folder, bool overwrite,
                                     reel_error *error);

#endif
