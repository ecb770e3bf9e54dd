/*
 * Trimming to chosen draws. A chosen draw has its target to itself: the other draws into it, from the last
 * time that it was read before until the next, are left out. Draws into other targets stay when it needs
 * them.
 */
#ifndef INSPECT_TRIM_CHOSEN_DRAWS_H
#define INSPECT_TRIM_CHOSEN_DRAWS_H

#include "inspect/trim/access_log.h"

#include <glreel/set.h>

/* The objects and contexts whose images are set aside for chosen draws. Start it zeroed, for each direction.
 */
typedef struct target_claims {
    map owners;
} target_claims;

/* Whether the entry is a draw that was not chosen, into a target that is set aside. */
bool claims_exclude(const target_claims *claims, const log_entry *entry);

/* Follows an entry that is not excluded. False when out of memory. */
bool claims_follow(target_claims *claims, const log_entry *entry);

/* Finds the frames that have the draws. Free the set with reel_set_free, after a failure too. */
reel_status frames_of_draws(const char *path, const reel_set *draws, reel_set *frames, reel_error *error);

#endif
