/* How the steps of one frame differ between two traces. Arrays of two have the old one first. */
#ifndef DIFF_EXPLAIN_CHANGES_H
#define DIFF_EXPLAIN_CHANGES_H

#include "diff/track/steps.h"

enum {
    MOST_DIFFERENCES = 16, /* Of one step. */
    MOST_CHANGES = 100,    /* Of one frame. */
};

typedef struct difference {
    fact_group group;
    char name[160];
    bool has_value[2];
    char values[2][200];
    uint32_t textures[2]; /* Ids, or 0. */
    uint64_t hashes[2];   /* Of their contents. */
} difference;

typedef enum change_kind {
    CHANGE_CHANGED,
    CHANGE_ADDED,
    CHANGE_LOST,
    CHANGE_MOVED,
} change_kind;

/* It holds no pointer, so it outlives the logs. */
typedef struct change {
    change_kind kind;
    step_kind step;
    uint64_t frame;
    uint64_t calls[2];
    uint64_t numbers[2];
    char program[220];
    char summary[400];
    difference differences[MOST_DIFFERENCES];
    size_t difference_count;
    uint64_t more_differences;
    uint64_t shape;     /* A hash of what differs, without the values. */
    bool reads_earlier; /* It differs in something that an earlier frame drew. */
} change;

typedef struct frame_changes {
    bytes changes;
    uint64_t more_changes;
    bool is_too_large; /* To be aligned. */
} frame_changes;

/* changes.c. Replaces what `found` holds. False when out of memory. */
bool changes_find(const step_log *const logs[2], uint64_t frame, frame_changes *found);

/* values.c. These add the differences between two facts of one name. One of them may be NULL. */
void compare_values(change *out, const fact *const facts[2]);

/* For attributes: how many vertices are the same from the start, or SIZE_MAX unless their counts differ. */
size_t shared_vertices(const fact *const facts[2]);

/* `values` may hold NULL. Returns NULL when there is no room, and then only counts it. */
difference *add_difference(change *out, fact_group group, const char *const values[2],
                           const char *name_format, ...) REEL_PRINTF(4);

/* lines.c. False when out of memory. */
bool compare_sources(change *out, const fact *const facts[2]);

#endif
