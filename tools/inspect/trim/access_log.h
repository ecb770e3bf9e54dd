/* What each record read and changed, written forwards and read backwards. It spills to a temporary file. */
#ifndef INSPECT_TRIM_ACCESS_LOG_H
#define INSPECT_TRIM_ACCESS_LOG_H

#include "base/file.h"
#include "webgl/session.h"

typedef struct log_entry {
    const slot_access *slots;
    uint32_t slot_count;
    bool is_wanted; /* Whatever it changes. */
    bool is_draw;
    const webgl_rectangle *areas; /* One for each ACCESS_WRITE_AREA. */
    uint64_t painter; /* For ACCESS_PAINT: equal for draws that are likely to reach the same pixels. */
} log_entry;

/* A zeroed one is empty. */
typedef struct access_log {
    uint64_t count;
    bool has_chosen_draws; /* The wanted draws have their targets to themselves. */
    bytes newest;          /* The entries that are not in the file. */
    bytes packed;
    bytes chunk_sizes;
    temporary_file file;
} access_log;

reel_status access_log_add(access_log *log, const log_entry *entry, reel_error *error);

/* Visits the entries from the last to the first. A visitor returns false when it is out of memory. */
typedef bool log_visitor(void *user, uint64_t index, const log_entry *entry);
reel_status access_log_rewind(access_log *log, log_visitor *visit, void *user, reel_error *error);

void access_log_free(access_log *log);

#endif
