/* Which other draws give way to the chosen ones, and which frames those are in. */
#include "inspect/trim/chosen_draws.h"

#include "play/skim.h"

typedef struct frame_finder {
    const reel_set *draws;
    bytes ranges;
} frame_finder;

/* The owner of the first colour buffer that a draw changes, or else of its depth or stencil. 0 for none. */
static uint32_t target_of(const log_entry *entry) {
    uint32_t owner = 0;
    for (uint32_t i = 0; entry->is_draw && i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        if (slot.kind == SLOT_CONTENT && (slot.mode == ACCESS_MODIFY || slot.mode == ACCESS_PAINT)) {
            owner = slot.owner;
            if (content_of_slot(slot).part == ASPECT_COLOR) {
                break;
            }
        }
    }
    return owner;
}

bool claims_exclude(const target_claims *claims, const log_entry *entry) {
    return claims->owners.count && !entry->is_wanted && map_get(&claims->owners, target_of(entry));
}

bool claims_follow(target_claims *claims, const log_entry *entry) {
    uint32_t target = target_of(entry);
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        if (!slot_is_content_read(slot) || slot.owner == target) {
            continue;
        }
        /* Apart from draws, the one wanted record that reads an image shows the canvas. */
        if (entry->is_wanted && !entry->is_draw) {
            target = slot.owner;
        } else {
            map_remove(&claims->owners, slot.owner);
        }
    }
    /* The map is a set, so any value will do. */
    return !entry->is_wanted || !target || map_put(&claims->owners, target, claims);
}

static reel_status note_frame(void *user, const reel_record *record, reel_error *error) {
    frame_finder *self = user;
    uint64_t next;
    if (!reel_set_next(self->draws, record->call, &next)) {
        return REEL_END;
    }
    if (next != record->call || !(record->function->flags & REEL_FLAG_DRAW)) {
        return REEL_OK;
    }
    size_t count = BYTES_COUNT(&self->ranges, reel_range);
    reel_range *last = count ? &BYTES_ITEMS(&self->ranges, reel_range)[count - 1] : NULL;
    if (last && last->last + 1 >= record->frame) {
        last->last = record->frame;
        return REEL_OK;
    }
    reel_range range = {record->frame, record->frame};
    return bytes_append(&self->ranges, &range, sizeof range) ? REEL_OK : error_out_of_memory(error);
}

reel_status frames_of_draws(const char *path, const reel_set *draws, reel_set *frames, reel_error *error) {
    frame_finder self = {draws};
    reel_error damage;
    reel_play_desc play = {.path = path, .user = &self, .before = note_frame, .damage = &damage};
    reel_status status =
        skim_from(reel_reader_seek_call, draws->count ? draws->ranges[0].first : 0, play, error);
    *frames = (reel_set){BYTES_ITEMS(&self.ranges, reel_range), BYTES_COUNT(&self.ranges, reel_range)};
    if (status <= REEL_END && frames->count == 0) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "%s: none of the chosen calls is a draw", path);
    }
    return status == REEL_END ? REEL_OK : status;
}
