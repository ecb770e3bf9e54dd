/*
 * Liveness, as a compiler finds dead stores. Going from the last record to the first, a slot is live while a
 * kept record that comes later reads what it holds now, and a record is kept when it changes a live slot.
 */
#include "inspect/trim/selection.h"

#include "inspect/trim/chosen_draws.h"
#include "inspect/trim/liveness.h"

#include <stdlib.h>

typedef struct selector {
    selection *chosen;
    uint64_t most_setup_draws;
    liveness live;
    cover_finder cover;    /* Without doubts, it is not used. */
    target_claims *claims; /* NULL unless draws are chosen. */
    uint64_t frame;
    bool failed;
} selector;

typedef enum need {
    NEED_NONE,
    NEED_STATE,    /* Something other than contents, such as the sizes of the levels that it defines. */
    NEED_CONTENTS, /* So it needs the contents that it reads, too. */
} need;

static need need_of(const selector *select, const log_entry *entry) {
    const webgl_rectangle *next_area = entry->areas;
    need found = NEED_NONE;
    for (uint32_t i = entry->first_change; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        const webgl_rectangle *written = slot.mode == ACCESS_WRITE_AREA ? next_area++ : NULL;
        written = slot.kind == SLOT_CONTENT && slot.mode == ACCESS_MODIFY ? entry_reach(entry) : written;
        if (slot.mode == ACCESS_READ || slot.mode == ACCESS_END || !liveness_read_time(&select->live, slot) ||
            (written && liveness_is_replaced(&select->live, slot, *written))) {
            continue;
        }
        if (slot.kind == SLOT_CONTENT || entry->is_draw) {
            return NEED_CONTENTS;
        }
        found = NEED_STATE;
    }
    return found;
}

static void keep(selection *chosen, uint64_t index) {
    chosen->kept[index / 8] |= (uint8_t)(1 << (index % 8));
}

/* True when the record is a draw that is assumed to cover its one colour buffer. */
static bool apply_writes(selector *select, uint64_t index, const log_entry *entry) {
    liveness *live = &select->live;
    const webgl_rectangle *next_area = entry->areas;
    bool is_covering = false;
    live->time++;
    for (uint32_t i = entry->first_change; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        bool covers = select->cover.doubts && slot_is_content_change(slot) && slot.mode != ACCESS_WRITE &&
                      cover_follow(&select->cover, index, entry, slot, liveness_read_time(live, slot));
        if (slot.mode == ACCESS_WRITE || covers) {
            liveness_write(live, slot);
        } else if (slot.mode == ACCESS_WRITE_AREA) {
            liveness_replace(live, slot, *next_area++);
        }
        is_covering |= covers;
    }
    return is_covering;
}

static void apply_reads(selector *select, const log_entry *entry, need needed, bool is_covering) {
    select->live.time++;
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        bool is_read = slot.mode == ACCESS_READ && (slot.kind != SLOT_CONTENT || needed == NEED_CONTENTS);
        bool shows_through = entry->is_seen && slot.kind == SLOT_CONTENT &&
                             (slot.mode == ACCESS_MODIFY || (slot.mode == ACCESS_PAINT && !is_covering));
        if (is_read || shows_through) {
            liveness_read(&select->live, slot);
        }
    }
}

/* Keeps a deletion with the creation that it undoes, and the end of a query or capture with its start. */
static void pair_ends(selector *select, uint64_t index, const log_entry *entry, bool is_kept) {
    for (uint32_t i = entry->first_change; i < entry->slot_count; i++) {
        slot_access slot = entry->slots[i];
        bool has_ender = slot.mode == ACCESS_WRITE && (slot.kind == SLOT_LIFE || slot.kind == SLOT_BINDING ||
                                                       slot.kind == SLOT_FEEDBACK_STATE);
        uint64_t ender;
        if (has_ender && liveness_take_ender(&select->live, slot, &ender) && is_kept) {
            keep(select->chosen, ender);
        }
        if (slot.mode == ACCESS_END) {
            liveness_put_ender(&select->live, slot, index);
        }
    }
}

static void assume_cover_by_frame(selector *select) {
    select->live.time++;
    for (const change_run *run; (run = cover_take_run(&select->cover));) {
        slot_access image = run->assumed.image;
        if (liveness_read_time(&select->live, image) != run->read_time ||
            !cover_assume(&select->cover, run)) {
            continue;
        }
        if (run->assumed.is_partial) {
            liveness_replace(&select->live, image, run->assumed.area);
        } else {
            liveness_write(&select->live, image);
        }
    }
}

static void note_frame_start(selector *select, uint64_t index) {
    bytes *starts = &select->chosen->frame_starts;
    size_t count = BYTES_COUNT(starts, frame_start);
    uint64_t later = count ? BYTES_ITEMS(starts, frame_start)[count - 1].index : UINT64_MAX;
    if (later - index >= SELECTION_SEEK_STEP) {
        select->failed |= !bytes_append(starts, &(frame_start){select->frame, index}, sizeof(frame_start));
    }
    select->frame--;
}

static reel_status visit(void *user, uint64_t index, const log_entry *entry) {
    selector *select = user;
    if (entry->ends_frame) {
        assume_cover_by_frame(select);
        note_frame_start(select, index + 1);
    }
    need needed = entry->is_wanted ? NEED_CONTENTS : need_of(select, entry);
    if (needed && select->claims) {
        needed = claims_exclude(select->claims, entry) ? NEED_NONE : needed;
        select->failed |= needed && !claims_follow(select->claims, entry);
    }
    pair_ends(select, index, entry, needed);
    if (needed) {
        keep(select->chosen, index);
        select->chosen->setup_draws += entry->is_draw && !entry->is_wanted;
        apply_reads(select, entry, needed, apply_writes(select, index, entry));
    }
    if (select->failed || select->live.failed || select->cover.failed) {
        return REEL_ERROR_MEMORY;
    }
    return select->chosen->setup_draws > select->most_setup_draws ? REEL_END : REEL_OK;
}

reel_status selection_make(selection *chosen, access_log *log, const doubts *doubted,
                           uint64_t most_setup_draws, reel_error *error) {
    *chosen = (selection){.kept = calloc(log->count / 8 + 1, 1), .count = log->count};
    if (!chosen->kept) {
        return error_out_of_memory(error);
    }
    target_claims claims = {0};
    selector select = {.chosen = chosen,
                       .most_setup_draws = most_setup_draws,
                       .cover.doubts = doubted,
                       .claims = log->has_chosen_draws ? &claims : NULL,
                       .frame = log->frames};
    reel_status status = access_log_rewind(log, visit, &select, error);
    chosen->assumptions = select.cover.assumptions;
    cover_finder_free(&select.cover);
    liveness_free(&select.live);
    map_free(&claims.owners);
    return status;
}

uint64_t selection_next(const selection *chosen, uint64_t index) {
    while (index < chosen->count && !selection_has(chosen, index)) {
        index = chosen->kept[index / 8] ? index + 1 : (index / 8 + 1) * 8;
    }
    return index < chosen->count ? index : chosen->count;
}

void selection_free(selection *chosen) {
    free(chosen->kept);
    bytes_free(&chosen->assumptions);
    bytes_free(&chosen->frame_starts);
    *chosen = (selection){0};
}
