/* Compiles the shaders of an inventory to ARB assembly, and counts how far that carries a game. See
 * docs/arb.md. */
#ifndef GLREEL_ARB_H
#define GLREEL_ARB_H

#include <glreel/arb_program.h>
#include <glreel/shaders.h>

/* A zeroed one sets no limits: counts are then shown beside the specifications' minimums. */
typedef struct reel_arb_limits {
    const char *name;          /* For messages and JSON, like "driver". */
    reel_arb_counts stages[2]; /* From reel_arb_minimum_limits or reel_arb_driver_limits. */
} reel_arb_limits;

/* Sets limits from a list like cgc's -po: "alu=96,NumTemps=32". In a zeroed set, others are unlimited. */
REEL_API reel_status reel_arb_parse_limits(const char *list, reel_arb_limits *limits, reel_error *error);

typedef struct reel_arb_desc {
    /* Need not be classified. Must outlive the batch, like the limits' name. */
    const reel_inventory *inventory;
    reel_arb_limits limits;
    bool approximate;    /* Substitute for what ARB lacks, where there is a substitute. */
    uint32_t max_unroll; /* Iterations of one loop; by default 1024. */
    /* For shader files. They come too late to choose an include, unlike those of reel_inventory_options. */
    const char *const *defines; /* Each "NAME" (defined as 1) or "NAME=TEXT". */
    size_t define_count;
    bool has_stage; /* Takes the shaders of `stage` only, each on its own. */
    reel_stage stage;
    reel_progress progress; /* Counts entries. */
    uint64_t reserved[8];
} reel_arb_desc;

typedef enum reel_arb_status {
    REEL_ARB_FITS,     /* Compiled, and within the specifications' minimums. */
    REEL_ARB_COMPILED, /* Past a minimum. */
    REEL_ARB_BLOCKED,  /* A shader has an obstacle without a substitute. */
    REEL_ARB_INVALID,  /* A shader is not valid WebGL, or the two do not link. */
    REEL_ARB_STATUS_COUNT
} reel_arb_status;

/* "fits", "compiled", "blocked" or "invalid". */
REEL_API const char *reel_arb_status_name(reel_arb_status status);

typedef struct reel_arb_entry_stage {
    const reel_shader *shader;    /* NULL for a stage that is absent. */
    const reel_diagnostic *error; /* NULL unless the shader is invalid. */
    reel_arb_shader *result;      /* NULL in an invalid entry. */
    uint32_t past_minimums;       /* These two as reel_arb_exceeded gives them. */
    uint32_t past_limits;
    const char *file; /* Its name in the folder, after reel_arb_write_files. */
    uint64_t reserved[2];
} reel_arb_entry_stage;

typedef struct reel_arb_entry {
    const reel_shader_program *program; /* NULL for a shader on its own. */
    reel_arb_entry_stage stages[2];
    reel_arb_status status;
    const char *link_log; /* Why two valid shaders do not link, or NULL. */
    uint32_t features;    /* Bit n: it has an obstacle of reel_arb_feature n, with a substitute or not. */
    uint64_t draws;
    const reel_title *titles; /* The recordings that have it, as a list. NULL for shader files. */
    bool never_drew;          /* It is a recording's and has no draw, so the batch's totals leave it out. */
    uint64_t reserved[2];
} reel_arb_entry;

typedef struct reel_arb_tally {
    size_t entries;
    uint64_t draws;
} reel_arb_tally;

/* Owns all that it points to but the inventory, and the caller only reads it. */
typedef struct reel_arb_batch {
    const reel_inventory *inventory;
    reel_arb_limits limits; /* The minimums, unless... */
    bool has_limits;        /* ...some were given. */
    /* The programs with both stages in the inventory's order, then the other shaders. */
    reel_arb_entry *entries;
    size_t entry_count;
    uint64_t draws; /* Of all the entries. */

    /* From here on, without the entries that never drew. */
    reel_arb_tally by_status[8];
    reel_arb_tally approximated;   /* Compiled, with a substitute. */
    reel_arb_tally by_feature[16]; /* An entry can be in several of these, and of the next. */
    reel_arb_tally past_minimum[2][REEL_ARB_RESOURCE_COUNT];

    /* By stage, over the shaders that compile. */
    reel_arb_counts largest[2];
    uint64_t opcodes[2][REEL_ARB_MAX_OPCODES];
} reel_arb_batch;

/* Fails only when out of memory: a shader that does not compile is a result. */
REEL_API reel_status reel_arb_compile(const reel_arb_desc *desc, reel_arb_batch **batch, reel_error *error);
REEL_API void reel_arb_batch_destroy(reel_arb_batch *batch);

/* Writes each compiled shader into the folder, as NAME.arbvp or NAME.arbfp. */
REEL_API reel_status reel_arb_write_files(reel_arb_batch *batch, const char *folder, reel_error *error);

/* Fails only when out of memory. Here and below, the caller checks the stream for errors. */
REEL_API reel_status reel_arb_write_json(const reel_arb_batch *batch, FILE *stream, reel_error *error);

/* For a terminal: a line for each entry, what stands in the way, and the totals. */
REEL_API void reel_arb_print_table(const reel_arb_batch *batch, FILE *stream);

/* As a compiler does: the errors, obstacles and exceeded limits of the entry's shaders, with their places. */
REEL_API void reel_arb_print_diagnostics(const reel_arb_batch *batch, const reel_arb_entry *entry,
                                         FILE *stream);

/* For printing with one decimal: only all of the draws are 100.0, and only none are 0.0. */
REEL_API double reel_arb_draw_percentage(uint64_t some, uint64_t all);

#endif
