/* A driver and llvmpipe, in step on one trace. */
#ifndef CHECK_PAIR_H
#define CHECK_PAIR_H

#include "check/pair/side.h"

/* A zeroed one is stopped. It must not move. */
typedef struct driver_pair {
    side tested;
    side reference;
} driver_pair;

/*
 * `desc` is the tested side's. Fails when that cannot be opened. If llvmpipe cannot, or is not wanted, the
 * reference has merely ended. Stop the pair after a failure too.
 */
reel_status pair_start(driver_pair *self, const side_desc *desc, bool has_reference, reel_error *error);
void pair_stop(driver_pair *self);

/* Asks both at once, and waits. False when either has ended. */
bool pair_ask(driver_pair *self, side_request request);

#endif
