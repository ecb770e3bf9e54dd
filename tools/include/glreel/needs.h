/* What some titles really use in their draws, and what a GPU must add to run them. See docs/needs.md. */
#ifndef GLREEL_NEEDS_H
#define GLREEL_NEEDS_H

#include <glreel/profile.h>

#include <stdio.h>

typedef struct reel_needs_desc {
    const char *const *paths; /* Traces, captures, and folders of them. Each trace is a title. */
    size_t path_count;
    const reel_profile *profile; /* What the titles are held against. By default the minimum. */
    reel_progress progress;
    uint64_t reserved[8];
} reel_needs_desc;

typedef enum reel_need_kind {
    REEL_NEED_VERSION,
    REEL_NEED_EXTENSION,
    REEL_NEED_LIMIT,
    REEL_NEED_TEXTURE_FORMAT,
    REEL_NEED_TEXTURE_SIZE,
    REEL_NEED_FILTER,
    REEL_NEED_WRAP,
    REEL_NEED_TARGET_FORMAT,
    REEL_NEED_TARGET_SIZE,
    REEL_NEED_VERTEX_FORMAT,
    REEL_NEED_INDEX_FORMAT,
    REEL_NEED_PRIMITIVE,
    REEL_NEED_RASTER_MODE,
    REEL_NEED_BLEND_MODE,
    REEL_NEED_DEPTH_MODE,
    REEL_NEED_STENCIL_MODE,
    REEL_NEED_SHADER_FEATURE,
    REEL_NEED_ARB_OBSTACLE,
    REEL_NEED_ARB_SIZE,
    REEL_NEED_ARB_OPCODE,
    REEL_NEED_TRANSFER,
    REEL_NEED_KIND_COUNT
} reel_need_kind;

/* The key that JSON has for it, like "texture_formats". */
REEL_API const char *reel_need_kind_name(reel_need_kind kind);

typedef struct reel_needs_title {
    const char *name;
    const char *path;
    uint64_t draws;
    bool fits;        /* It stays inside the profile. */
    const char *lack; /* NULL for a whole trace, else what is missing from it. */
} reel_needs_title;

/* How one title uses something. */
typedef struct reel_need_use {
    const reel_needs_title *title;
    uint32_t value; /* Its largest, for a limit or an ARB size; else 0. */
    uint64_t draws; /* 0 when only clears, reads or copies use it. */
    uint64_t frame; /* Of the first call, as is the next. */
    uint64_t call;
} reel_need_use;

/* Where there is a value, the draws and first calls are those that reach it; in `exceeded`, the cap. */
typedef struct reel_need {
    reel_need_kind kind;
    const char *name;
    uint32_t value;
    uint64_t draws;
    const reel_need_use *uses; /* At least one. The largest value comes first. */
    size_t use_count;
} reel_need;

typedef struct reel_need_list {
    const reel_need *items; /* In order of kind. */
    size_t count;
} reel_need_list;

/* Something to build, after the steps before it. */
typedef struct reel_needs_step {
    const char *const *features; /* Like "OES_texture_float" or "MAX_TEXTURE_SIZE 4096". */
    size_t feature_count;
    const reel_needs_title *const *titles; /* That then run too. */
    size_t title_count;
} reel_needs_step;

/* Owns all that it points to, and the caller only reads it. */
typedef struct reel_needs {
    const reel_needs_title *titles; /* In order of name. */
    size_t title_count;
    size_t fitting_count;
    uint64_t draws;
    reel_need_list used;
    reel_need_list exceeded; /* The version, extensions and limits that the profile lacks. */
    const reel_needs_step *steps;
    size_t step_count;
    const reel_profile *profile;
    bool is_given;             /* The profile is the caller's, not the default. */
    const reel_profile *least; /* That runs them all, and is valid WebGL. */
    uint64_t reserved[8];
} reel_needs;

/* Needs no driver. An incomplete trace counts as far as it goes; one that cannot be read is a failure. */
REEL_API reel_status reel_needs_find(const reel_needs_desc *desc, reel_needs **needs, reel_error *error);
REEL_API void reel_needs_destroy(reel_needs *needs);

/* These two fail only when out of memory. The caller checks the stream for errors. */
REEL_API reel_status reel_needs_write_text(const reel_needs *needs, FILE *stream, reel_error *error);
REEL_API reel_status reel_needs_write_json(const reel_needs *needs, FILE *stream, reel_error *error);

/* One HTML file that loads nothing else. */
REEL_API reel_status reel_needs_write_page(const reel_needs *needs, const char *path, reel_error *error);

#endif
