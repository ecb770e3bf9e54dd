/* What each record read and changed, written forwards and read backwards. It spills to a temporary file. */
#ifndef INSPECT_TRIM_ACCESS_LOG_H
#define INSPECT_TRIM_ACCESS_LOG_H

#include "base/file.h"
#include "webgl/access/content_name.h"

typedef struct log_entry {
    const slot_access *slots;
    const webgl_rectangle *areas; /* One for each ACCESS_WRITE_AREA. With a program, then the reach. */
    uint32_t slot_count;
    uint32_t area_count;
    uint32_t first_change; /* The slots before it are only read. The log fills it in. */
    uint32_t program;      /* Of a draw. */
    bool is_wanted;        /* Whatever it changes. */
    bool is_seen;          /* A wanted draw whose whole target must be right after it. */
    bool is_draw;
    bool ends_frame;
} log_entry;

/* The pixels that a draw may change, or NULL when that is all of its target. */
static inline const webgl_rectangle *entry_reach(const log_entry *entry) {
    const webgl_rectangle *reach = entry->program ? &entry->areas[entry->area_count - 1] : NULL;
    return reach && reach->width != INT32_MAX ? reach : NULL;
}

/* A zeroed one is empty. */
typedef struct access_log {
    uint64_t count;
    uint64_t frames;       /* That have ended. */
    bool has_chosen_draws; /* The wanted draws have their targets to themselves. */

    /* The chunk that is not in the file: its distinct entries, and where in those each record's starts. */
    bytes distinct;
    bytes places;
    uint32_t *recent; /* By hash, one more than a place. */

    bytes packed;
    bytes chunk_sizes;
    temporary_file file;
} access_log;

reel_status access_log_add(access_log *log, const log_entry *entry, reel_error *error);

/* REEL_END stops early. The only failure is REEL_ERROR_MEMORY. */
typedef reel_status log_visitor(void *user, uint64_t index, const log_entry *entry);

/* Visits the entries from the last to the first. Gives REEL_END when the visitor did. */
reel_status access_log_rewind(access_log *log, log_visitor *visit, void *user, reel_error *error);

void access_log_free(access_log *log);

static inline bool slot_is_content_read(slot_access slot) {
    return slot.kind == SLOT_CONTENT && slot.mode == ACCESS_READ;
}

static inline bool slot_is_content_change(slot_access slot) {
    return slot.kind == SLOT_CONTENT && slot.mode != ACCESS_READ;
}

/* For a slot of contents. A buffer's bytes count as the colour of its first image. */
static inline bool slot_is_one_color_image(slot_access slot) {
    content_name name = content_of_slot(slot);
    return name.part == ASPECT_COLOR && name.slice < ACCESS_LAST_LAYER;
}

#endif
