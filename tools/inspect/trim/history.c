/*
 * Looks at the kept records of each gap between chosen frames. A slot's past is long when they change it in
 * too many frames. What draws make from it has that past too, while an image that was drawn once has none.
 */
#include "inspect/trim/history.h"

enum {
    /*
     * So many times more frames make two other pasts long: patches with new data, which cost little to keep,
     * and a chain of draws through ever new images, which changes none of them often.
     */
    LENIENCE = 8,
    MOST_SPREADING_PASSES = 8,
};

typedef struct frame_count {
    uint64_t count;
    uint64_t last; /* One more than the frame that was counted last. */
} frame_count;

typedef struct slot_past {
    slot_access slot;
    frame_count frames;
    bool is_derived; /* From other contents or from its own, and not just patched with new data. */
} slot_past;

/* Contents of one object went into another's. */
typedef struct flow {
    uint32_t from;
    uint32_t to;
} flow;

typedef struct gap {
    uint64_t next_chosen; /* The frame that ends it. */
    frame_count drawing_frames;
    map pasts; /* By slot. */
    map known_flows;
    bytes flows; /* The latest first. */
    arena pool;
} gap;

typedef struct historian {
    const selection *chosen;
    uint64_t most_frames;
    long_history *found;
    uint64_t frame;
    bool is_in_gap;
    gap gap;
} historian;

static void count_frame(frame_count *frames, uint64_t frame) {
    frames->count += frames->last != frame + 1;
    frames->last = frame + 1;
}

/* These give false when out of memory. Where a map is a set, any value will do. */

static bool add_flows(gap *self, const log_entry *entry, uint32_t to) {
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        flow found = {entry->slots[i].owner, to};
        uint64_t key = (uint64_t)found.from << 32 | to;
        if (slot_is_content_read(entry->slots[i]) && !map_get(&self->known_flows, key) &&
            !(map_put(&self->known_flows, key, self) && bytes_append(&self->flows, &found, sizeof found))) {
            return false;
        }
    }
    return true;
}

static bool add_changes(gap *self, const log_entry *entry, uint64_t frame) {
    bool reads_contents = entry->is_draw;
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        reads_contents |= slot_is_content_read(entry->slots[i]);
    }
    for (uint32_t i = entry->first_change; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        if (!slot_is_content_change(slot) || (slot.mode == ACCESS_WRITE && !reads_contents)) {
            continue;
        }
        slot_past *past = map_get(&self->pasts, slot_key(slot));
        past = past ? past : arena_alloc(&self->pool, sizeof *past);
        if (!past || !map_put(&self->pasts, slot_key(slot), past) || !add_flows(self, entry, slot.owner)) {
            return false;
        }
        past->slot = slot;
        past->is_derived |= reads_contents || slot.mode == ACCESS_MODIFY;
        count_frame(&past->frames, frame);
    }
    return true;
}

/* Adds to the owners all that was made from them. */
static bool spread(const gap *self, map *owners) {
    size_t known = 0;
    for (int pass = 0; pass < MOST_SPREADING_PASSES && known < owners->count; pass++) {
        known = owners->count;
        for (size_t i = BYTES_COUNT(&self->flows, flow); i > 0; i--) {
            flow next = BYTES_ITEMS(&self->flows, flow)[i - 1];
            if (map_get(owners, next.from) && !map_put(owners, next.to, owners)) {
                return false;
            }
        }
    }
    return true;
}

static bool judge_gap(historian *self) {
    const gap *past_gap = &self->gap;
    bool is_chain = past_gap->drawing_frames.count > LENIENCE * self->most_frames;
    map owners = {0};
    bool is_whole = true;
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&past_gap->pasts, &cursor));) {
        const slot_past *past = entry->value;
        if (past->is_derived && (is_chain || past->frames.count > self->most_frames)) {
            is_whole &= map_put(&owners, past->slot.owner, &owners);
        }
    }
    self->found->has_draws |= owners.count > 0;
    is_whole &= spread(past_gap, &owners);
    cursor = 0;
    for (const map_entry *entry; (entry = map_next(&past_gap->pasts, &cursor));) {
        const slot_past *past = entry->value;
        if (past->frames.count > LENIENCE * self->most_frames || map_get(&owners, past->slot.owner)) {
            built_slot built = {past_gap->next_chosen, past->slot};
            is_whole &= bytes_append(&self->found->slots, &built, sizeof built);
        }
    }
    map_free(&owners);
    return is_whole;
}

static void forget_gap(gap *self) {
    map_free(&self->pasts);
    map_free(&self->known_flows);
    bytes_free(&self->flows);
    arena_free(&self->pool);
    *self = (gap){0};
}

/* The end of a frame is wanted exactly when the frame is chosen. */
static bool enter_frame(historian *self, bool is_chosen) {
    bool is_whole = true;
    if (self->is_in_gap && is_chosen) {
        is_whole = judge_gap(self);
        forget_gap(&self->gap);
    } else if (!self->is_in_gap && !is_chosen) {
        self->gap.next_chosen = self->frame;
    }
    self->is_in_gap = !is_chosen;
    self->frame--;
    return is_whole;
}

static reel_status visit(void *user, uint64_t index, const log_entry *entry) {
    historian *self = user;
    bool is_whole = !entry->ends_frame || enter_frame(self, entry->is_wanted);
    if (self->is_in_gap && selection_has(self->chosen, index)) {
        is_whole &= add_changes(&self->gap, entry, self->frame);
        if (entry->is_draw) {
            count_frame(&self->gap.drawing_frames, self->frame);
        }
    }
    return is_whole ? REEL_OK : REEL_ERROR_MEMORY;
}

reel_status history_find(access_log *log, const selection *chosen, uint64_t most_frames, long_history *found,
                         reel_error *error) {
    *found = (long_history){0};
    historian self = {chosen, most_frames, found, log->frames};
    reel_status status = access_log_rewind(log, visit, &self, error);
    if (status == REEL_OK && !judge_gap(&self)) {
        status = error_out_of_memory(error);
    }
    forget_gap(&self.gap);
    return status;
}
