/* Reads and writes leave the time on the slot or on its whole kind, so either takes one step. */
#include "inspect/trim/liveness.h"

#include <stdlib.h>

/* Past this, replaced areas are not remembered, which only keeps more. */
enum {
    MOST_AREAS = 4096
};

typedef struct area {
    int64_t left;
    int64_t bottom;
    int64_t right;
    int64_t top;
} area;

typedef struct slot_state {
    uint64_t read_time;
    uint64_t write_time;
    uint64_t member_read_time; /* For a whole kind: of any slot in it. */
    bytes replaced;            /* The areas that are written before the read at `replaced_for`. */
    uint64_t replaced_for;
    uint64_t ender; /* One more than the index of the record that tidies up after it, or 0. */
} slot_state;

static slot_state *state_of(liveness *self, uint64_t key) {
    slot_state *state = map_get(&self->slots, key);
    if (state) {
        return state;
    }
    state = calloc(1, sizeof *state);
    if (!state || !map_put(&self->slots, key, state)) {
        free(state);
        self->failed = true;
        return NULL;
    }
    return state;
}

static void free_state(slot_state *state) {
    bytes_free(&state->replaced);
    free(state);
}

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

uint64_t liveness_read_time(const liveness *self, slot_access slot) {
    static const slot_state untouched;
    const slot_state *group = map_get(&self->slots, slot_group_key(slot));
    if (!group) {
        return 0;
    }
    if (slot.index == SLOT_EVERY) {
        return group->member_read_time > group->write_time ? group->member_read_time : 0;
    }
    const slot_state *own = map_get(&self->slots, slot_key(slot));
    own = own ? own : &untouched;
    uint64_t read_time = later(own->read_time, group->read_time);
    return read_time > later(own->write_time, group->write_time) ? read_time : 0;
}

void liveness_read(liveness *self, slot_access slot) {
    slot_state *group = state_of(self, slot_group_key(slot));
    slot_state *own = state_of(self, slot_key(slot));
    if (group && own) {
        own->read_time = group->member_read_time = self->time;
    }
}

static area area_of(webgl_rectangle box) {
    return (area){box.x, box.y, (int64_t)box.x + box.width, (int64_t)box.y + box.height};
}

static bool contains(area outer, area inner) {
    return outer.left <= inner.left && outer.right >= inner.right && outer.bottom <= inner.bottom &&
           outer.top >= inner.top;
}

bool liveness_is_replaced(const liveness *self, slot_access slot, webgl_rectangle written) {
    const slot_state *state = map_get(&self->slots, slot_key(slot));
    if (!state || state->replaced_for != liveness_read_time(self, slot)) {
        return false;
    }
    for (size_t i = 0; i < BYTES_COUNT(&state->replaced, area); i++) {
        if (contains(BYTES_ITEMS(&state->replaced, area)[i], area_of(written))) {
            return true;
        }
    }
    return false;
}

/* Grows `whole` by `part` when the two make a rectangle together. */
static bool absorb(area *whole, area part) {
    bool touches = part.left <= whole->right && part.right >= whole->left && part.bottom <= whole->top &&
                   part.top >= whole->bottom;
    bool is_aligned = (part.bottom == whole->bottom && part.top == whole->top) ||
                      (part.left == whole->left && part.right == whole->right);
    if (!touches || !(is_aligned || contains(*whole, part))) {
        return false;
    }
    whole->left = part.left < whole->left ? part.left : whole->left;
    whole->bottom = part.bottom < whole->bottom ? part.bottom : whole->bottom;
    whole->right = part.right > whole->right ? part.right : whole->right;
    whole->top = part.top > whole->top ? part.top : whole->top;
    return true;
}

void liveness_replace(liveness *self, slot_access slot, webgl_rectangle written) {
    area whole = area_of(written);
    uint64_t read_time = liveness_read_time(self, slot);
    slot_state *state = read_time ? state_of(self, slot_key(slot)) : NULL;
    if (!state) {
        return;
    }
    area *areas = BYTES_ITEMS(&state->replaced, area);
    size_t count = state->replaced_for == read_time ? BYTES_COUNT(&state->replaced, area) : 0;
    for (size_t i = count; i > 0; i--) {
        if (absorb(&whole, areas[i - 1])) {
            areas[i - 1] = areas[--count];
        }
    }
    state->replaced_for = read_time;
    state->replaced.size = count * sizeof *areas;
    if (count < MOST_AREAS && !bytes_append(&state->replaced, &whole, sizeof whole)) {
        self->failed = true;
    }
}

void liveness_write(liveness *self, slot_access slot) {
    slot_state *state = liveness_read_time(self, slot) ? state_of(self, slot_key(slot)) : NULL;
    if (state) {
        state->write_time = self->time;
    }
}

void liveness_put_ender(liveness *self, slot_access slot, uint64_t index) {
    slot_state *state = state_of(self, slot_key(slot));
    if (state) {
        state->ender = index + 1;
    }
}

bool liveness_take_ender(liveness *self, slot_access slot, uint64_t *index) {
    slot_state *state = map_get(&self->slots, slot_key(slot));
    if (!state || !state->ender) {
        return false;
    }
    *index = state->ender - 1;
    state->ender = 0;
    if (!state->read_time && !state->write_time) {
        free_state(map_remove(&self->slots, slot_key(slot)));
    }
    return true;
}

void liveness_free(liveness *self) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->slots, &cursor));) {
        free_state(entry->value);
    }
    map_free(&self->slots);
}
