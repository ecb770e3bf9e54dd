/*
 * One frame's calls read and change much the same as the last one's. So a chunk of the log has each distinct
 * entry once, and four bytes for each record. Full chunks are compressed into a file.
 */
#include "inspect/trim/access_log.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    CHUNK_SIZE = 2 << 20,
    RECENT_COUNT = 1 << 15,
};

/* Its slots and then its areas follow it. It has no padding, so that entries can be compared as bytes. */
typedef struct entry_header {
    uint32_t slot_count;
    uint32_t area_count;
    uint32_t program;
    uint8_t is_wanted;
    uint8_t is_seen;
    uint8_t is_draw;
    uint8_t ends_frame;
} entry_header;

/* In `distinct`, this comes before the header. */
typedef uint32_t first_change_index;

typedef struct chunk_size {
    size_t packed;
    size_t distinct;
    size_t places;
} chunk_size;

static reel_status spill(access_log *log, reel_error *error) {
    reel_status status = log->file.stream ? REEL_OK : temporary_file_open(&log->file, error);
    if (status != REEL_OK) {
        return status;
    }
    chunk_size size = {0, log->distinct.size, log->places.size};
    size_t bound = ZSTD_compressBound(size.distinct + size.places);
    if (!bytes_append(&log->distinct, log->places.data, size.places) || !bytes_reserve(&log->packed, bound)) {
        return error_out_of_memory(error);
    }
    size.packed = ZSTD_compress(log->packed.data, bound, log->distinct.data, log->distinct.size, 1);
    if (ZSTD_isError(size.packed) || !bytes_append(&log->chunk_sizes, &size, sizeof size)) {
        return error_out_of_memory(error);
    }
    if (fwrite(log->packed.data, 1, size.packed, log->file.stream) != size.packed ||
        fflush(log->file.stream) != 0) {
        return error_from_errno(error, "cannot write a temporary file (TMPDIR names another folder)");
    }
    log->distinct.size = log->places.size = 0;
    memset(log->recent, 0, RECENT_COUNT * sizeof *log->recent);
    return REEL_OK;
}

static log_entry entry_at(const char *distinct, uint32_t place) {
    const first_change_index *first_change = (const void *)(distinct + place);
    const entry_header *header = (const void *)(first_change + 1);
    const slot_access *slots = (const void *)(header + 1);
    return (log_entry){slots,
                       (const void *)(slots + header->slot_count),
                       header->slot_count,
                       header->area_count,
                       *first_change,
                       header->program,
                       header->is_wanted,
                       header->is_seen,
                       header->is_draw,
                       header->ends_frame};
}

static bool is_stored_at(const access_log *log, uint32_t place, const entry_header *header,
                         const log_entry *entry) {
    const char *stored = log->distinct.data + place + sizeof(first_change_index);
    size_t slots_size = entry->slot_count * sizeof *entry->slots;
    size_t areas_size = entry->area_count * sizeof *entry->areas;
    return memcmp(stored, header, sizeof *header) == 0 &&
           (!slots_size || memcmp(stored + sizeof *header, entry->slots, slots_size) == 0) &&
           (!areas_size || memcmp(stored + sizeof *header + slots_size, entry->areas, areas_size) == 0);
}

static void store(access_log *log, const entry_header *header, const log_entry *entry) {
    first_change_index first_change = 0;
    while (first_change < entry->slot_count && entry->slots[first_change].mode == ACCESS_READ) {
        first_change++;
    }
    bytes_append(&log->distinct, &first_change, sizeof first_change);
    bytes_append(&log->distinct, header, sizeof *header);
    bytes_append(&log->distinct, entry->slots, entry->slot_count * sizeof *entry->slots);
    bytes_append(&log->distinct, entry->areas, entry->area_count * sizeof *entry->areas);
}

reel_status access_log_add(access_log *log, const log_entry *entry, reel_error *error) {
    log->recent = log->recent ? log->recent : calloc(RECENT_COUNT, sizeof *log->recent);
    if (!log->recent) {
        return error_out_of_memory(error);
    }
    entry_header header = {entry->slot_count, entry->area_count, entry->program,   entry->is_wanted,
                           entry->is_seen,    entry->is_draw,    entry->ends_frame};
    uint64_t hash = XXH3_64bits(entry->slots, entry->slot_count * sizeof *entry->slots);
    hash += entry->area_count ? XXH3_64bits(entry->areas, sizeof *entry->areas) : 0;
    uint32_t *recent = &log->recent[hash % RECENT_COUNT];
    if (!*recent || !is_stored_at(log, *recent - 1, &header, entry)) {
        *recent = (uint32_t)log->distinct.size + 1;
        store(log, &header, entry);
    }
    if (!bytes_append(&log->places, &(uint32_t){*recent - 1}, sizeof(uint32_t)) || log->distinct.failed) {
        return error_out_of_memory(error);
    }
    log->count++;
    log->frames += entry->ends_frame;
    return log->distinct.size + log->places.size < CHUNK_SIZE ? REEL_OK : spill(log, error);
}

typedef struct rewinder {
    uint64_t index;
    log_visitor *visit;
    void *user;
} rewinder;

static reel_status rewind_chunk(rewinder *self, const char *distinct, const void *places, size_t places_size,
                                reel_error *error) {
    reel_status status = REEL_OK;
    for (size_t i = places_size / sizeof(uint32_t); status == REEL_OK && i > 0; i--) {
        log_entry entry = entry_at(distinct, ((const uint32_t *)places)[i - 1]);
        status = self->visit(self->user, --self->index, &entry);
    }
    return status == REEL_ERROR_MEMORY ? error_out_of_memory(error) : status;
}

static reel_status load_chunk(access_log *log, off_t offset, chunk_size size, bytes *plain,
                              reel_error *error) {
    size_t plain_size = size.distinct + size.places;
    if (!bytes_reserve(plain, plain_size)) {
        return error_out_of_memory(error);
    }
    if (pread(fileno(log->file.stream), log->packed.data, size.packed, offset) != (ssize_t)size.packed ||
        ZSTD_decompress(plain->data, plain_size, log->packed.data, size.packed) != plain_size) {
        return reel_error_set(error, REEL_ERROR_IO, "cannot read a temporary file back");
    }
    return REEL_OK;
}

reel_status access_log_rewind(access_log *log, log_visitor *visit, void *user, reel_error *error) {
    rewinder self = {log->count, visit, user};
    reel_status status = rewind_chunk(&self, log->distinct.data, log->places.data, log->places.size, error);
    off_t offset = log->file.stream ? ftello(log->file.stream) : 0;
    bytes plain = {0};
    for (size_t i = BYTES_COUNT(&log->chunk_sizes, chunk_size); status == REEL_OK && i > 0; i--) {
        chunk_size size = BYTES_ITEMS(&log->chunk_sizes, chunk_size)[i - 1];
        offset -= (off_t)size.packed;
        status = load_chunk(log, offset, size, &plain, error);
        if (status == REEL_OK) {
            status = rewind_chunk(&self, plain.data, plain.data + size.distinct, size.places, error);
        }
    }
    bytes_free(&plain);
    return status;
}

void access_log_free(access_log *log) {
    temporary_file_close(&log->file);
    bytes_free(&log->distinct);
    bytes_free(&log->places);
    free(log->recent);
    bytes_free(&log->packed);
    bytes_free(&log->chunk_sizes);
    *log = (access_log){0};
}
