/* Which slots a kept record reads later on, as a selection goes from the last record to the first. */
#ifndef INSPECT_TRIM_LIVENESS_H
#define INSPECT_TRIM_LIVENESS_H

#include "base/map.h"
#include "webgl/access.h"

/* In a zeroed one, nothing is live. */
typedef struct liveness {
    map slots;
    uint64_t time; /* Raise it between the writes and the reads of a record, and between records. */
    bool failed;   /* Out of memory. */
} liveness;

/* The time of the read that makes the slot live, or 0. A whole kind is live when any of it may be. */
uint64_t liveness_read_time(const liveness *self, slot_access slot);

/* Whether kept records replace that area of a live slot before it is read. */
bool liveness_is_replaced(const liveness *self, slot_access slot, webgl_rectangle written);

void liveness_read(liveness *self, slot_access slot);
void liveness_write(liveness *self, slot_access slot);
void liveness_replace(liveness *self, slot_access slot, webgl_rectangle written);

/* Remembers the record that tidies up after the slot's last write. False when there is none to take. */
void liveness_put_ender(liveness *self, slot_access slot, uint64_t index);
bool liveness_take_ender(liveness *self, slot_access slot, uint64_t *index);

void liveness_free(liveness *self);

#endif
