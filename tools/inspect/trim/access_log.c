/* Packs the entries of the log so that they can be read backwards, and compresses them in chunks. */
#include "inspect/trim/access_log.h"

#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum {
    CHUNK_SIZE = 2 << 20
};

/* An entry is its areas, its painter if it has one, its slots and a trailer. All sizes are multiples of 8. */
typedef struct entry_trailer {
    uint32_t slot_count;
    uint16_t has_painter;
    uint8_t is_wanted;
    uint8_t is_draw;
} entry_trailer;

typedef struct chunk_size {
    size_t packed;
    size_t plain;
} chunk_size;

static reel_status spill(access_log *log, reel_error *error) {
    reel_status status = log->file.stream ? REEL_OK : temporary_file_open(&log->file, error);
    if (status != REEL_OK) {
        return status;
    }
    size_t bound = ZSTD_compressBound(log->newest.size);
    if (!bytes_reserve(&log->packed, bound)) {
        return error_out_of_memory(error);
    }
    chunk_size size = {ZSTD_compress(log->packed.data, bound, log->newest.data, log->newest.size, 1),
                       log->newest.size};
    if (ZSTD_isError(size.packed) || !bytes_append(&log->chunk_sizes, &size, sizeof size)) {
        return error_out_of_memory(error);
    }
    if (fwrite(log->packed.data, 1, size.packed, log->file.stream) != size.packed ||
        fflush(log->file.stream) != 0) {
        return error_from_errno(error, "cannot write a temporary file (TMPDIR names another folder)");
    }
    log->newest.size = 0;
    return REEL_OK;
}

static size_t size_of_areas(const log_entry *entry) {
    size_t count = 0;
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        count += entry->slots[i].mode == ACCESS_WRITE_AREA;
    }
    return count * sizeof *entry->areas;
}

reel_status access_log_add(access_log *log, const log_entry *entry, reel_error *error) {
    entry_trailer trailer = {entry->slot_count, entry->painter != 0, entry->is_wanted, entry->is_draw};
    bytes_append(&log->newest, entry->areas, size_of_areas(entry));
    bytes_append(&log->newest, &entry->painter, trailer.has_painter * sizeof entry->painter);
    bytes_append(&log->newest, entry->slots, entry->slot_count * sizeof *entry->slots);
    if (!bytes_append(&log->newest, &trailer, sizeof trailer)) {
        return error_out_of_memory(error);
    }
    log->count++;
    return log->newest.size < CHUNK_SIZE ? REEL_OK : spill(log, error);
}

static bool rewind_chunk(const char *data, size_t size, uint64_t *index, log_visitor *visit, void *user) {
    while (size > 0) {
        entry_trailer trailer;
        size -= sizeof trailer;
        memcpy(&trailer, data + size, sizeof trailer);
        size -= trailer.slot_count * sizeof(slot_access);
        log_entry entry = {.slots = (const void *)(data + size),
                           .slot_count = trailer.slot_count,
                           .is_wanted = trailer.is_wanted,
                           .is_draw = trailer.is_draw};
        if (trailer.has_painter) {
            size -= sizeof entry.painter;
            memcpy(&entry.painter, data + size, sizeof entry.painter);
        }
        size -= size_of_areas(&entry);
        entry.areas = (const void *)(data + size);
        if (!visit(user, --*index, &entry)) {
            return false;
        }
    }
    return true;
}

static reel_status load_chunk(access_log *log, off_t offset, chunk_size size, bytes *plain,
                              reel_error *error) {
    if (!bytes_reserve(plain, size.plain)) {
        return error_out_of_memory(error);
    }
    if (pread(fileno(log->file.stream), log->packed.data, size.packed, offset) != (ssize_t)size.packed ||
        ZSTD_decompress(plain->data, size.plain, log->packed.data, size.packed) != size.plain) {
        return reel_error_set(error, REEL_ERROR_IO, "cannot read a temporary file back");
    }
    return REEL_OK;
}

reel_status access_log_rewind(access_log *log, log_visitor *visit, void *user, reel_error *error) {
    uint64_t index = log->count;
    if (!rewind_chunk(log->newest.data, log->newest.size, &index, visit, user)) {
        return error_out_of_memory(error);
    }
    off_t offset = log->file.stream ? ftello(log->file.stream) : 0;
    bytes plain = {0};
    reel_status status = REEL_OK;
    for (size_t i = BYTES_COUNT(&log->chunk_sizes, chunk_size); status == REEL_OK && i > 0; i--) {
        chunk_size size = BYTES_ITEMS(&log->chunk_sizes, chunk_size)[i - 1];
        offset -= (off_t)size.packed;
        status = load_chunk(log, offset, size, &plain, error);
        if (status == REEL_OK && !rewind_chunk(plain.data, size.plain, &index, visit, user)) {
            status = error_out_of_memory(error);
        }
    }
    bytes_free(&plain);
    return status;
}

void access_log_free(access_log *log) {
    temporary_file_close(&log->file);
    bytes_free(&log->newest);
    bytes_free(&log->packed);
    bytes_free(&log->chunk_sizes);
    *log = (access_log){0};
}
