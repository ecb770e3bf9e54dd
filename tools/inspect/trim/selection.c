/*
 * Liveness, as a compiler finds dead stores. Going from the last record to the first, a slot is live while a
 * kept record that comes later reads what it holds now, and a record is kept when it changes a live slot.
 * Reads and writes leave the time on the slot or on its whole kind, so either takes one step.
 */
#include "inspect/trim/selection.h"

#include "inspect/trim/chosen_draws.h"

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

typedef struct selector {
    selection *chosen;
    const map *doubted;
    map slots;
    target_claims *claims; /* NULL unless draws are chosen. */
    uint64_t time;
    bool failed;
} selector;

static slot_state *state_of(selector *select, uint64_t key) {
    slot_state *state = map_get(&select->slots, key);
    if (state) {
        return state;
    }
    state = calloc(1, sizeof *state);
    if (!state || !map_put(&select->slots, key, state)) {
        free(state);
        select->failed = true;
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

/* The time of the read that makes the slot live, or 0. A whole kind is live when any of it may be. */
static uint64_t live_since(const selector *select, slot_access slot) {
    static const slot_state untouched;
    const slot_state *group = map_get(&select->slots, slot_group_key(slot));
    if (!group) {
        return 0;
    }
    if (slot.index == SLOT_EVERY) {
        return group->member_read_time > group->write_time ? group->member_read_time : 0;
    }
    const slot_state *own = map_get(&select->slots, slot_key(slot));
    own = own ? own : &untouched;
    uint64_t read_time = later(own->read_time, group->read_time);
    return read_time > later(own->write_time, group->write_time) ? read_time : 0;
}

static void mark_read(selector *select, slot_access slot) {
    slot_state *group = state_of(select, slot_group_key(slot));
    slot_state *own = state_of(select, slot_key(slot));
    if (group && own) {
        own->read_time = group->member_read_time = select->time;
    }
}

static area area_of(webgl_rectangle box) {
    return (area){box.x, box.y, (int64_t)box.x + box.width, (int64_t)box.y + box.height};
}

static bool contains(area outer, area inner) {
    return outer.left <= inner.left && outer.right >= inner.right && outer.bottom <= inner.bottom &&
           outer.top >= inner.top;
}

static bool is_replaced_later(const selector *select, slot_access slot, area written) {
    const slot_state *state = map_get(&select->slots, slot_key(slot));
    if (!state || state->replaced_for != live_since(select, slot)) {
        return false;
    }
    for (size_t i = 0; i < BYTES_COUNT(&state->replaced, area); i++) {
        if (contains(BYTES_ITEMS(&state->replaced, area)[i], written)) {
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

static void mark_replaced(selector *select, slot_access slot, area written) {
    uint64_t read_time = live_since(select, slot);
    slot_state *state = read_time ? state_of(select, slot_key(slot)) : NULL;
    if (!state) {
        return;
    }
    area *areas = BYTES_ITEMS(&state->replaced, area);
    size_t count = state->replaced_for == read_time ? BYTES_COUNT(&state->replaced, area) : 0;
    for (size_t i = count; i > 0; i--) {
        if (absorb(&written, areas[i - 1])) {
            areas[i - 1] = areas[--count];
        }
    }
    state->replaced_for = read_time;
    state->replaced.size = count * sizeof *areas;
    if (count < MOST_AREAS && !bytes_append(&state->replaced, &written, sizeof written)) {
        select->failed = true;
    }
}

static void mark_written(selector *select, slot_access slot) {
    slot_state *state = live_since(select, slot) ? state_of(select, slot_key(slot)) : NULL;
    if (state) {
        state->write_time = select->time;
    }
}

static bool is_needed(const selector *select, const log_entry *entry) {
    const webgl_rectangle *next_area = entry->areas;
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        const webgl_rectangle *written = slot.mode == ACCESS_WRITE_AREA ? next_area++ : NULL;
        if (slot.mode != ACCESS_READ && slot.mode != ACCESS_END && live_since(select, slot) &&
            (!written || !is_replaced_later(select, slot, area_of(*written)))) {
            return true;
        }
    }
    return false;
}

static void keep(selection *chosen, uint64_t index) {
    chosen->kept[index / 8] |= (uint8_t)(1 << (index % 8));
}

static bool is_assumed_to_paint(const selector *select, const log_entry *entry) {
    return select->doubted && !map_get(select->doubted, entry->painter);
}

static void apply_writes(selector *select, uint64_t index, const log_entry *entry) {
    const webgl_rectangle *next_area = entry->areas;
    select->time++;
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        if (slot.mode == ACCESS_WRITE) {
            mark_written(select, slot);
        } else if (slot.mode == ACCESS_WRITE_AREA) {
            mark_replaced(select, slot, area_of(*next_area++));
        } else if (slot.mode == ACCESS_PAINT && is_assumed_to_paint(select, entry)) {
            assumption assumed = {index, entry->painter};
            select->failed |= !bytes_append(&select->chosen->assumptions, &assumed, sizeof assumed);
            mark_written(select, slot);
        }
    }
}

/* A wanted draw also needs what it draws onto, so that the picture after each draw is right. */
static void apply_reads(selector *select, const log_entry *entry) {
    select->time++;
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        bool draws_onto = entry->is_draw && slot.kind == SLOT_CONTENT &&
                          (slot.mode == ACCESS_MODIFY ||
                           (slot.mode == ACCESS_PAINT && !is_assumed_to_paint(select, entry)));
        if (slot.mode == ACCESS_READ || (entry->is_wanted && draws_onto)) {
            mark_read(select, slot);
        }
    }
}

/* Keeps a deletion with the creation that it undoes, and the end of a query or capture with its start. */
static void pair_ends(selector *select, uint64_t index, const log_entry *entry, bool is_kept) {
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        bool has_ender = slot.mode == ACCESS_WRITE && (slot.kind == SLOT_LIFE || slot.kind == SLOT_BINDING ||
                                                       slot.kind == SLOT_FEEDBACK_STATE);
        slot_state *state = has_ender ? map_get(&select->slots, slot_key(slot)) : NULL;
        if (state && state->ender) {
            if (is_kept) {
                keep(select->chosen, state->ender - 1);
            }
            state->ender = 0;
            if (!state->read_time && !state->write_time) {
                free_state(map_remove(&select->slots, slot_key(slot)));
            }
        }
        state = slot.mode == ACCESS_END ? state_of(select, slot_key(slot)) : NULL;
        if (state) {
            state->ender = index + 1;
        }
    }
}

static bool visit(void *user, uint64_t index, const log_entry *entry) {
    selector *select = user;
    bool is_kept = entry->is_wanted || is_needed(select, entry);
    if (is_kept && select->claims) {
        is_kept = !claims_exclude(select->claims, entry);
        select->failed |= is_kept && !claims_follow(select->claims, entry);
    }
    pair_ends(select, index, entry, is_kept);
    if (is_kept) {
        keep(select->chosen, index);
        select->chosen->setup_draws += entry->is_draw && !entry->is_wanted;
        apply_writes(select, index, entry);
        apply_reads(select, entry);
    }
    return !select->failed;
}

reel_status selection_make(selection *chosen, access_log *log, const map *doubted, reel_error *error) {
    *chosen = (selection){.kept = calloc(log->count / 8 + 1, 1), .count = log->count};
    if (!chosen->kept) {
        return error_out_of_memory(error);
    }
    target_claims claims = {0};
    selector select = {
        .chosen = chosen, .doubted = doubted, .claims = log->has_chosen_draws ? &claims : NULL};
    reel_status status = access_log_rewind(log, visit, &select, error);
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&select.slots, &cursor));) {
        free_state(entry->value);
    }
    map_free(&select.slots);
    map_free(&claims.owners);
    return status;
}

void selection_free(selection *chosen) {
    free(chosen->kept);
    bytes_free(&chosen->assumptions);
    *chosen = (selection){0};
}
