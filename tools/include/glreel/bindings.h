/* How a trace sets and repeats its state, and what descriptor tables would cost. reel_analyze gives these. */
#ifndef GLREEL_BINDINGS_H
#define GLREEL_BINDINGS_H

#include <glreel/base.h>

enum {
    REEL_BINDINGS_SMALL_HEAP = 65536,     /* The descriptors that a small GPU can address. */
    REEL_BINDINGS_MAX_DISTINCT = 1 << 20, /* Tables, and pipeline states, that are told apart. */
};

/* The counts of one frame, or the sums for all. */
typedef struct reel_bindings_counts {
    uint64_t calls;
    uint64_t draws;
    uint64_t state_calls;
    uint64_t redundant_calls; /* They set state to the value that it had. */
    uint64_t unused_calls;    /* What they set was replaced before anything used it. */

    uint64_t compared_calls;  /* The calls of frames whose previous frame was counted too. */
    uint64_t repeated_calls;  /* Those that it also made, apart from uniform values and uploaded data. */
    uint64_t identical_calls; /* Those that it also made with the same values and data. */

    uint64_t pipeline_switches;
    uint64_t new_pipelines;
    uint64_t copies_uncached; /* Descriptors copied when each change of bindings writes a new table. */
    uint64_t copies_cached;   /* Descriptors copied when each distinct table is written once. */
    uint64_t block_uses;      /* Uniform blocks, summed over the draws. */
    uint64_t block_switches;  /* Those with another range than the last draw had at that binding point. */
    uint64_t reserved[2];
} reel_bindings_counts;

typedef struct reel_bindings_frame {
    uint64_t frame;
    reel_bindings_counts counts;
} reel_bindings_frame;

typedef struct reel_bindings_function {
    const char *name;
    uint64_t calls;
    uint64_t redundant_calls;
    uint64_t unused_calls;
    uint64_t first_redundant; /* The number of one such call, when there is any. */
    uint64_t first_unused;
    uint64_t reserved[4];
} reel_bindings_function;

/* The distinct tables of one shader stage. */
typedef struct reel_bindings_stage {
    uint64_t tables;          /* Of all the textures that the stage samples in a draw. */
    uint64_t static_tables;   /* Of the samplers that have one texture in all of their program's draws. */
    uint64_t per_draw_tables; /* Of the other samplers. */
    uint64_t static_descriptors;
    uint64_t per_draw_descriptors;
    uint64_t reserved[4];
} reel_bindings_stage;

typedef struct reel_bindings_result {
    reel_bindings_counts total;
    const reel_bindings_frame *frames;
    size_t frame_count;
    /* The state functions that were called, the most wasteful first. */
    const reel_bindings_function *functions;
    size_t function_count;

    uint64_t pipeline_states;
    uint64_t sampler_states;
    reel_bindings_stage stages[2]; /* Vertex, then fragment. */
    uint64_t heap_uncached;        /* Descriptors that the busiest frame copies. */
    uint64_t heap_cached;          /* Descriptors in all static and per-draw tables. */
    bool is_capped; /* REEL_BINDINGS_MAX_DISTINCT was passed, so distinct counts are lower bounds. */
    uint64_t reserved[4];
} reel_bindings_result;

#endif
