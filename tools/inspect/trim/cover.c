/*
 * Two kinds of assumption are made. A small opaque draw may cover its target alone, as in post-processing.
 * And a frame's draws may cover it together, as a sky does that fills what the depth test leaves it.
 */
#include "inspect/trim/cover.h"

#include <xxhash.h>

/* Equal for the assumptions of one kind about one image. */
static uint64_t wide_key(const assumption *assumed) {
    uint64_t parts[] = {slot_key(assumed->image), assumed->program != 0};
    return XXH3_64bits(parts, sizeof parts);
}

/* Equal for those that are likely to fail together. */
static uint64_t narrow_key(const assumption *assumed) {
    uint64_t parts[] = {slot_key(assumed->image), assumed->program, assumed->program ? 0 : assumed->last};
    return XXH3_64bits(parts, sizeof parts);
}

/* Failing in two trials ends all hope for an image, so that trials are few. The maps are sets. */
bool doubts_add(doubts *self, const assumption *failures, size_t count) {
    bool is_added = true;
    for (size_t i = 0; i < count; i++) {
        bool is_hopeless = map_get(&self->failed_before, wide_key(&failures[i]));
        is_added &= map_put(&self->doubted, (is_hopeless ? wide_key : narrow_key)(&failures[i]), self);
    }
    for (size_t i = 0; i < count; i++) {
        is_added &= map_put(&self->failed_before, wide_key(&failures[i]), self);
    }
    return is_added;
}

void doubts_free(doubts *self) {
    map_free(&self->doubted);
    map_free(&self->failed_before);
}

static bool assume(cover_finder *self, const assumption *assumed) {
    const map *doubted = &self->doubts->doubted;
    if (map_get(doubted, wide_key(assumed)) || map_get(doubted, narrow_key(assumed))) {
        return false;
    }
    self->failed |= !bytes_append(&self->assumptions, assumed, sizeof *assumed);
    return true;
}

static change_run *run_of(cover_finder *self, slot_access slot) {
    change_run *run = map_get(&self->runs, slot_key(slot));
    if (run) {
        return run;
    }
    run = arena_alloc(&self->pool, sizeof *run);
    self->failed |= !run || !map_put(&self->runs, slot_key(slot), run);
    return self->failed ? NULL : run;
}

/* A frame's draws are taken to cover the largest reach among them. */
static void widen(assumption *assumed, const webgl_rectangle *reach, bool is_first) {
    const webgl_rectangle *area = &assumed->area;
    if (!reach) {
        assumed->is_partial = false;
    } else if (is_first || (int64_t)reach->width * reach->height > (int64_t)area->width * area->height) {
        assumed->is_partial |= is_first;
        assumed->area = *reach;
    }
}

bool cover_follow(cover_finder *self, uint64_t index, const log_entry *entry, slot_access slot,
                  uint64_t read_time) {
    if (!slot_is_one_color_image(slot)) {
        return false;
    }
    if (entry->is_seen) {
        return slot.mode == ACCESS_PAINT && assume(self, &(assumption){slot, index, index, entry->program});
    }
    change_run *run = read_time ? run_of(self, slot) : NULL;
    if (!run) {
        return false;
    }
    if (run->read_time != read_time) {
        run->read_time = read_time;
        run->assumed = (assumption){slot, .first = UINT64_MAX, .last = index};
    }
    /* Transform feedback replaces areas of buffers. */
    if (!entry->is_draw || slot.mode == ACCESS_WRITE_AREA) {
        return false;
    }
    widen(&run->assumed, entry_reach(entry), !run->is_listed || run->assumed.first == UINT64_MAX);
    run->assumed.first = index;
    if (!run->is_listed) {
        run->is_listed = true;
        self->failed |= !bytes_append(&self->listed, (const void *)&run, sizeof(change_run *));
    }
    return slot.mode == ACCESS_PAINT &&
           assume(self, &(assumption){slot, index, run->assumed.last, entry->program});
}

const change_run *cover_take_run(cover_finder *self) {
    if (self->listed.size == 0) {
        return NULL;
    }
    self->listed.size -= sizeof(change_run *);
    change_run *run = BYTES_ITEMS(&self->listed, change_run *)[BYTES_COUNT(&self->listed, change_run *)];
    run->is_listed = false;
    return run;
}

bool cover_assume(cover_finder *self, const change_run *run) {
    return run->assumed.first != UINT64_MAX && assume(self, &run->assumed);
}

void cover_finder_free(cover_finder *self) {
    map_free(&self->runs);
    bytes_free(&self->listed);
    arena_free(&self->pool);
}
