/* Chooses the records that the wanted ones depend on. */
#ifndef INSPECT_TRIM_SELECTION_H
#define INSPECT_TRIM_SELECTION_H

#include "inspect/trim/cover.h"

enum {
    SELECTION_SEEK_STEP = 1 << 14
};

/* A record that trimming puts into a trace. It has an entry in the log, as the trace's own have. */
typedef struct addition {
    uint64_t index;
    reel_record record;
} addition;

typedef struct frame_start {
    uint64_t frame;
    uint64_t index; /* Of its first record. */
} frame_start;

typedef struct selection {
    uint8_t *kept; /* A bit for each record. */
    uint64_t count;
    uint64_t setup_draws; /* Kept, but not wanted. */
    bytes assumptions;
    bytes
        frame_starts; /* Of frames that are SELECTION_SEEK_STEP records or more apart. The last one first. */
    const bytes *additions; /* In order; NULL when the records are the trace's own. Borrowed. */
} selection;

/*
 * Assumes that draws cover their targets wherever that is not doubted; with no `doubted`, nowhere. Gives
 * REEL_END as soon as it has more setup draws than `most_setup_draws`. Always free the selection.
 */
reel_status selection_make(selection *chosen, access_log *log, const doubts *doubted,
                           uint64_t most_setup_draws, reel_error *error);

static inline bool selection_has(const selection *chosen, uint64_t index) {
    return chosen->kept[index / 8] >> (index % 8) & 1;
}

/* The first kept record from `index` on, or the count when there is none. */
uint64_t selection_next(const selection *chosen, uint64_t index);

void selection_free(selection *chosen);

#endif
