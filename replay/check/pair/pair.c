/* Starts both sides together, so that each works while the other does. */
#include "check/pair/pair.h"

#include <math.h>

reel_status pair_start(driver_pair *self, const side_desc *desc, bool has_reference, reel_error *error) {
    *self = (driver_pair){.reference.end = SIDE_FAILED};
    reel_status status = side_start(&self->tested, desc, error);
    if (status == REEL_OK && has_reference) {
        /* A short limit is for a driver that hangs, and llvmpipe may be much slower. */
        side_desc reference = {desc->trace, NULL, fmax(desc->patience, CHILD_DEFAULT_PATIENCE)};
        status = side_start(&self->reference, &reference, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    /* Edges would differ everywhere if only llvmpipe antialiased them. */
    self->reference.partner = &self->tested.driver;
    side_await(&self->reference);
    return side_await(&self->tested) ? REEL_OK : error_copy(error, &self->tested.failure);
}

void pair_stop(driver_pair *self) {
    side_stop(&self->tested);
    side_stop(&self->reference);
}

bool pair_ask(driver_pair *self, side_request request) {
    side_ask(&self->tested, request, NULL);
    side_ask(&self->reference, request, NULL);
    bool goes_on = side_await(&self->tested);
    return side_await(&self->reference) && goes_on;
}
