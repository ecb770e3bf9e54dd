/* What every fuzz target needs. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <glreel/base.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void must_hold(bool holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "not true: %s\n", claim);
        abort();
    }
}

static inline bool succeeds(reel_status status, const reel_error *error) {
    must_hold(status == REEL_OK || (error->status == status && error->message[0]), "a failure has a message");
    return status == REEL_OK;
}

#endif
