/*
 * Draws that cover an image end its past, as a clear does. The selection assumes that they do, a trial on a
 * driver tests it, and what fails is doubted in the next selection.
 */
#ifndef INSPECT_TRIM_COVER_H
#define INSPECT_TRIM_COVER_H

#include "base/arena.h"
#include "inspect/trim/access_log.h"

/* That what a colour image holds after record `last` does not depend on what it held before draw `first`. */
typedef struct assumption {
    slot_access image;
    uint64_t first;
    uint64_t last;
    uint32_t program; /* Of the first draw, if that is likely to cover the image alone. Otherwise 0. */
    bool is_partial;  /* It is only about `area`, as for a pooled target that is larger than the viewport. */
    webgl_rectangle area;
} assumption;

/* A zeroed one doubts nothing. */
typedef struct doubts {
    map doubted;
    map failed_before;
} doubts;

/* Takes the assumptions that one trial proved wrong. False when out of memory. */
bool doubts_add(doubts *self, const assumption *failures, size_t count);
void doubts_free(doubts *self);

/* The kept changes to an image that lead up to one read of it. */
typedef struct change_run {
    assumption assumed;
    uint64_t read_time;
    bool is_listed;
} change_run;

/* Follows the kept records backwards. Start it zeroed apart from the doubts. */
typedef struct cover_finder {
    const doubts *doubts;
    bytes assumptions;
    map runs;     /* By slot. */
    bytes listed; /* Pointers to the runs that have a draw in this frame. */
    arena pool;
    bool failed;
} cover_finder;

/*
 * Follows a change that leaves some of a slot as it was. `read_time` tells the slot's next read from others,
 * and is 0 when there is none. True when this draw is assumed to cover it.
 */
bool cover_follow(cover_finder *self, uint64_t index, const log_entry *entry, slot_access slot,
                  uint64_t read_time);

/* At the start of a frame: takes the next of its runs with a draw. NULL after the last. */
const change_run *cover_take_run(cover_finder *self);

/* Assumes that the run's draws cover its image together, unless that is doubted. */
bool cover_assume(cover_finder *self, const change_run *run);

/* Frees all but the assumptions. */
void cover_finder_free(cover_finder *self);

#endif
