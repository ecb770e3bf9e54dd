/*
 * A step is whatever changes a target: a draw, a clear, a blit or a copy. It is described by facts, which
 * have the page's names for things, and no ids, units, locations or offsets. Their hashes are always taken.
 * The facts themselves are kept only for a frame that is to be explained.
 */
#ifndef DIFF_TRACK_STEPS_H
#define DIFF_TRACK_STEPS_H

#include "base/arena.h"
#include "base/bytes.h"
#include "base/map.h"
#include "diff/track/content.h"

#include <glreel/backend_work.h>
#include <glreel/record.h>

typedef enum step_kind {
    STEP_DRAW,
    STEP_CLEAR,
    STEP_BLIT,
    STEP_COPY,
} step_kind;

/* In the order in which differences are listed. */
typedef enum fact_group {
    FACT_SHADER,
    FACT_ARGUMENT,
    FACT_SETTING,
    FACT_UNIFORM,
    FACT_TEXTURE,
    FACT_ATTRIBUTE,
    FACT_TARGET,
    FACT_GROUPS,
} fact_group;

typedef struct numbers {
    uint32_t base; /* GL_FLOAT, GL_INT, GL_UNSIGNED_INT or GL_BOOL. */
    uint32_t rows;
    const reel_gpu_scalar *values;
    size_t count;
    uint32_t columns; /* 0 or 1 unless they are matrices. */
    bool is_array;
} numbers;

typedef struct fact {
    fact_group group;
    const char *name;
    uint64_t hash;

    /* Its value is text, or numbers, or both, or a shader's source. */
    const char *text;
    numbers numbers;
    const char *item; /* "vertex" or "instance", when there are numbers for each. */
    const char *source;

    /* For the contents of an image or a buffer, with their last change. */
    bool is_content;
    bool is_drawn;
    uint32_t texture; /* Its id, or 0. */
    uint64_t frame;
    uint64_t call;
} fact;

typedef struct step {
    step_kind kind;
    uint64_t call;
    uint64_t number;     /* Of a draw: how many the frame had before it. */
    const char *program; /* Of a draw: its title, or else its id, like "#3". */
    const char *summary;

    /* The first two leave out what earlier steps drew. */
    uint64_t group_hashes[FACT_GROUPS];
    uint64_t own_hash;
    uint64_t whole_hash;

    size_t first_fact;
    size_t fact_count;
} step;

/* A zeroed one is empty, and keeps nothing. */
typedef struct step_log {
    step current;
    content outcome; /* Of the current step: all that decides what it writes. */

    bool is_keeping;
    bool has_overflowed; /* It then keeps no more. */
    bytes steps;
    bytes facts;
    arena memory;
    map copies; /* By hash. */
    bytes line;
    fact spare; /* Takes what there is no room for. */
} step_log;

/* Forgets the steps, for a new frame. */
void step_log_restart(step_log *log, bool keeps);
void step_log_free(step_log *log);

void step_begin(step_log *log, step_kind kind, const reel_record *record);
void step_end(step_log *log);

/* Adds to the step's hashes. True when facts are kept, so that the caller should give this one's. */
bool step_note(step_log *log, fact_group group, uint64_t hash);

/* The caller fills in its value, before it keeps another. */
fact *step_keep(step_log *log, fact_group group, uint64_t hash, const char *name_format, ...) REEL_PRINTF(4);
void step_keep_numbers(step_log *log, fact_group group, numbers value, const char *name);

/* Both of those. */
void step_note_numbers(step_log *log, fact_group group, numbers value, const char *name);
void step_note_constant(step_log *log, fact_group group, uint32_t value, reel_group names, const char *name);

/* Makes the outcome depend on a content. Returns as step_note does. */
bool step_read(step_log *log, fact_group group, const content *read);

/* A fact for a content. `what` is like "64x64 RGBA". */
fact *step_keep_content(step_log *log, fact_group group, const content *held, const char *what,
                        const char *name);

/* These last until the log restarts. Data with one hash is stored once, and is NULL when there is no room. */
const char *step_text(step_log *log, const char *format, ...) REEL_PRINTF(2);
const void *step_copy(step_log *log, uint64_t hash, const void *data, size_t size);

/* NULL unless it has been copied. */
const void *step_find_copy(const step_log *log, uint64_t hash, size_t size);

#endif
