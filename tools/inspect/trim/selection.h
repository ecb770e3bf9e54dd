/* Chooses the records that the wanted ones depend on. */
#ifndef INSPECT_TRIM_SELECTION_H
#define INSPECT_TRIM_SELECTION_H

#include "inspect/trim/access_log.h"

/* A draw that was taken to paint over all of its target. */
typedef struct assumption {
    uint64_t index;
    uint64_t painter;
} assumption;

typedef struct selection {
    uint8_t *kept; /* A bit for each record. */
    uint64_t count;
    uint64_t setup_draws; /* Kept, but not wanted. */
    bytes assumptions;    /* The last record first. */
} selection;

/*
 * With `doubted`, each draw that may paint over its target is assumed to, unless its painter is a key of that
 * map. With NULL nothing is assumed. Free the selection after a failure too.
 */
reel_status selection_make(selection *chosen, access_log *log, const map *doubted, reel_error *error);

static inline bool selection_has(const selection *chosen, uint64_t index) {
    return chosen->kept[index / 8] >> (index % 8) & 1;
}

void selection_free(selection *chosen);

#endif
