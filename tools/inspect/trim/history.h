/* Finds the images and buffers whose past would make a trim grow with the time that the page ran. */
#ifndef INSPECT_TRIM_HISTORY_H
#define INSPECT_TRIM_HISTORY_H

#include "inspect/trim/selection.h"

/* A slot of contents that the kept records build up before a run of chosen frames. */
typedef struct built_slot {
    uint64_t frame; /* The first of that run. */
    slot_access slot;
} built_slot;

typedef struct long_history {
    /* The built_slot of each with a past of too many frames, or made from such a one. The latest run first.
     */
    bytes slots;
    bool has_draws; /* Draws make up some of that past. */
} long_history;

/* Free the slots after a failure too. */
reel_status history_find(access_log *log, const selection *chosen, uint64_t most_frames, long_history *found,
                         reel_error *error);

#endif
