/* Gathers records into blocks, stores each payload once, and ends the file with its index. */
#include "base/clock.h"
#include "base/file.h"
#include "container/block.h"
#include "container/packing.h"
#include "container/prediction.h"
#include "container/privacy.h"
#include "container/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    FULL_AT_FRAME_END = 12 << 20, /* Blocks that begin with a whole frame pack better. */
    FULL_ANYWHERE = 16 << 20,
    RECORDS_LEVEL = 3,
    PAYLOAD_LEVEL = 1, /* Payloads are most of the bytes, so they set the speed of recording. */
    KNOWN_PAYLOAD_SETS = 1 << 16,
    KNOWN_PAYLOAD_WAYS = 4,
    KEPT_SCRATCH_SIZE = 24 << 20,
};

static const double max_wait_seconds = 0.5;

typedef struct known_payload {
    XXH128_hash_t hash;
    uint64_t offset; /* 0 in an empty slot. */
} known_payload;

struct reel_writer {
    char *path;
    int file;
    output_file atomic; /* Owns `file` when it has a stream. */
    uint64_t size;
    reel_error failure; /* After a failed write, nothing more is written. */
    bool finished;
    ZSTD_CCtx *zstd;
    bytes scratch;
    bytes scrubbed;

    bytes records;
    bytes frame_ends;
    double first_record_time;
    record_cursor block_start;
    record_cursor cursor;
    packer packer;

    payload_store store;
    bool is_presenting; /* The record that is being added holds a reference picture, if any. */
    predictor predictor;
    known_payload (*known_payloads)[KNOWN_PAYLOAD_WAYS];
    bytes index;
    summary_builder summary;
};

/* Appends all of `data` or none of it, so that the file always ends with a whole block. */
static reel_status append(reel_writer *writer, const void *data, size_t size, reel_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(writer->file, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR) {
            error_from_errno(&writer->failure, "%s: cannot write", writer->path);
            if (done > 0 && ftruncate(writer->file, (off_t)writer->size) != 0) {
                reel_error_prefix(&writer->failure, "the last block is cut short");
            }
            return error_copy(error, &writer->failure);
        }
        done += count > 0 ? (size_t)count : 0;
    }
    writer->size += size;
    return REEL_OK;
}

static reel_status write_block(reel_writer *writer, block_kind kind, const void *body, size_t size,
                               reel_error *error) {
    size_t bound = ZSTD_compressBound(size);
    if (!bytes_reserve(&writer->scratch, sizeof(block_header) + bound)) {
        return error_out_of_memory(error);
    }
    char *stored = writer->scratch.data + sizeof(block_header);
    int level = kind == BLOCK_PAYLOAD || kind == BLOCK_PICTURE ? PAYLOAD_LEVEL : RECORDS_LEVEL;
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, level);
    size_t stored_size = ZSTD_compress2(writer->zstd, stored, bound, body, size);
    if (ZSTD_isError(stored_size)) {
        return reel_error_set(error, REEL_ERROR_MEMORY, "cannot compress: %s",
                              ZSTD_getErrorName(stored_size));
    }
    const record_cursor *place = &writer->block_start;
    block_header header = {
        .kind = kind,
        .context = place->context,
        .raw_size = (uint32_t)size,
        .calls = place->calls,
        .frames = place->frames,
    };
    block_seal(&header, stored, stored_size);
    memcpy(writer->scratch.data, &header, sizeof header);
    reel_status status = append(writer, writer->scratch.data, sizeof header + stored_size, error);
    if (writer->scratch.capacity > KEPT_SCRATCH_SIZE) {
        bytes_free(&writer->scratch);
    }
    return status;
}

static reel_status write_bytes_block(reel_writer *writer, block_kind kind, const bytes *body,
                                     reel_error *error) {
    return body->failed ? error_out_of_memory(error)
                        : write_block(writer, kind, body->data, body->size, error);
}

static reel_status write_payload(reel_writer *writer, const reel_value *value, reel_error *error) {
    if (!writer->is_presenting || !prediction_suits(value)) {
        return write_block(writer, BLOCK_PAYLOAD, value->data, value->size, error);
    }
    predictor_encode(&writer->predictor, value, writer->size);
    reel_status status = write_bytes_block(writer, BLOCK_PICTURE, &writer->predictor.body, error);
    if (status != REEL_OK) {
        predictor_free(&writer->predictor); /* A picture that was not written is no base. */
    }
    return status;
}

static reel_status save_payload(void *user, const reel_value *value, uint64_t *offset, reel_error *error) {
    reel_writer *writer = user;
    XXH128_hash_t hash = XXH3_128bits(value->data, value->size);
    known_payload *set = writer->known_payloads[hash.low64 % KNOWN_PAYLOAD_SETS];
    for (size_t way = 0; way < KNOWN_PAYLOAD_WAYS; way++) {
        if (set[way].offset && XXH128_isEqual(set[way].hash, hash)) {
            *offset = set[way].offset;
            return REEL_OK;
        }
    }
    *offset = writer->size;
    reel_status status = write_payload(writer, value, error);
    if (status == REEL_OK) {
        memmove(set + 1, set, (KNOWN_PAYLOAD_WAYS - 1) * sizeof *set);
        set[0] = (known_payload){hash, *offset};
    }
    return status;
}

static reel_status flush_records(reel_writer *writer, reel_error *error) {
    if (writer->records.size == 0) {
        return REEL_OK;
    }
    if (!packer_pack(&writer->packer, BYTES_ITEMS(&writer->records, uint32_t),
                     BYTES_COUNT(&writer->records, uint32_t), BYTES_ITEMS(&writer->frame_ends, uint32_t),
                     BYTES_COUNT(&writer->frame_ends, uint32_t))) {
        return error_out_of_memory(error);
    }
    index_entry entry = {writer->size, writer->block_start.calls, writer->block_start.frames};
    reel_status status = write_bytes_block(writer, BLOCK_RECORDS, &writer->packer.packed, error);
    if (status == REEL_OK) {
        bytes_append(&writer->index, &entry, sizeof entry);
        writer->records.size = 0;
        writer->frame_ends.size = 0;
        writer->block_start = writer->cursor;
    }
    return status;
}

/* The file is emptied only once it is certain that nobody else is writing it. */
static reel_status open_in_place(reel_writer *writer, const reel_writer_desc *desc, reel_error *error) {
    writer->file = open(desc->path, O_WRONLY | O_CREAT | O_CLOEXEC | (desc->overwrite ? 0 : O_EXCL), 0666);
    struct stat info;
    if (writer->file < 0 || fstat(writer->file, &info) != 0) {
        return error_from_errno(error, "%s: cannot write", desc->path);
    }
    if (!S_ISREG(info.st_mode)) {
        return REEL_OK;
    }
    if (!file_claim(writer->file)) {
        return reel_error_set(error, REEL_ERROR_IO, FILE_CLAIMED_MESSAGE, desc->path);
    }
    return ftruncate(writer->file, 0) == 0 ? REEL_OK
                                           : error_from_errno(error, "%s: cannot write", desc->path);
}

static reel_status open_file(reel_writer *writer, const reel_writer_desc *desc, reel_error *error) {
    struct stat info;
    if (!desc->overwrite && lstat(desc->path, &info) == 0) {
        return reel_error_set(error, REEL_ERROR_IO,
                              "%s: the file exists; choose another name, or pass --force", desc->path);
    }
    if (desc->atomic) {
        reel_status status = output_file_open(&writer->atomic, desc->path, error);
        writer->file = status == REEL_OK ? fileno(writer->atomic.stream) : -1;
        return status;
    }
    return open_in_place(writer, desc, error);
}

static reel_status write_preamble(reel_writer *writer, reel_error *error) {
    file_header header = file_header_current();
    reel_status status = append(writer, &header, sizeof header, error);
    if (status != REEL_OK) {
        return status;
    }
    bytes signatures = {0};
    for (size_t i = 0; i < api_function_count; i++) {
        bytes_printf(&signatures, "%d %s\n", api_functions[i].opcode, api_functions[i].signature);
    }
    status = write_bytes_block(writer, BLOCK_SIGNATURES, &signatures, error);
    bytes_free(&signatures);
    return status;
}

reel_status reel_writer_open(const reel_writer_desc *desc, reel_writer **opened, reel_error *error) {
    *opened = NULL;
    if (!desc->path) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "a writer needs a path");
    }
    reel_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        return error_out_of_memory(error);
    }
    writer->file = -1;
    writer->path = strdup(desc->path);
    writer->zstd = ZSTD_createCCtx();
    writer->known_payloads = calloc(KNOWN_PAYLOAD_SETS, sizeof *writer->known_payloads);
    writer->store = (payload_store){.user = writer, .save = save_payload};
    bool allocated = writer->path && writer->zstd && writer->known_payloads;
    reel_status status = allocated ? open_file(writer, desc, error) : error_out_of_memory(error);
    if (status == REEL_OK) {
        ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1);
        status = write_preamble(writer, error);
    }
    if (status != REEL_OK) {
        reel_writer_destroy(writer);
        return status;
    }
    *opened = writer;
    return REEL_OK;
}

static reel_status check_writable(const reel_writer *writer, reel_error *error) {
    if (writer->failure.status != REEL_OK) {
        return error_copy(error, &writer->failure);
    }
    return writer->finished ? reel_error_set(error, REEL_ERROR_ARGUMENT, "%s: already finished", writer->path)
                            : REEL_OK;
}

reel_status reel_writer_add(reel_writer *writer, const reel_record *record, reel_error *error) {
    if (writer->records.size == 0) {
        writer->first_record_time = clock_seconds();
    }
    reel_status status = check_writable(writer, error);
    reel_record scrubbed;
    if (status == REEL_OK && privacy_concerns(record)) {
        scrubbed = *record;
        record = &scrubbed;
        status = privacy_scrub(&scrubbed, &writer->scrubbed, error);
    }
    if (status == REEL_OK) {
        writer->is_presenting = record->function->opcode == REEL_OP_present;
        status = codec_encode(record, &writer->records, &writer->store, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    record_cursor_advance(&writer->cursor, record);
    summary_add(&writer->summary, record, writer->cursor.context);
    size_t full = FULL_ANYWHERE;
    if (record->function->opcode == REEL_OP_endFrame) {
        uint32_t end = (uint32_t)BYTES_COUNT(&writer->records, uint32_t);
        bytes_append(&writer->frame_ends, &end, sizeof end);
        full = FULL_AT_FRAME_END;
    }
    return writer->records.size >= full ? flush_records(writer, error) : REEL_OK;
}

reel_status reel_writer_tick(reel_writer *writer, reel_error *error) {
    reel_status status = check_writable(writer, error);
    bool is_due = clock_seconds() - writer->first_record_time >= max_wait_seconds;
    return status == REEL_OK && is_due ? flush_records(writer, error) : status;
}

static reel_status write_ending(reel_writer *writer, reel_error *error) {
    block_header end = {
        .kind = BLOCK_END,
        .context = writer->cursor.context,
        .calls = writer->cursor.calls,
        .frames = writer->cursor.frames,
        .summary_offset = writer->size,
    };
    block_seal(&end, "", 0);
    bytes json = {0};
    summary_to_json(&writer->summary, REEL_FORMAT_VERSION, &json);
    reel_status status = write_bytes_block(writer, BLOCK_SUMMARY, &json, error);
    bytes_free(&json);
    if (status == REEL_OK) {
        status = write_bytes_block(writer, BLOCK_INDEX, &writer->index, error);
    }
    return status == REEL_OK ? append(writer, &end, sizeof end, error) : status;
}

static reel_status close_file(reel_writer *writer, reel_error *error) {
    int file = writer->file;
    writer->file = -1;
    if (writer->atomic.stream) {
        return output_file_commit(&writer->atomic, error);
    }
    return close(file) == 0 ? REEL_OK : error_from_errno(error, "%s: cannot write", writer->path);
}

reel_status reel_writer_finish(reel_writer *writer, const char *lost, reel_error *error) {
    reel_status status = check_writable(writer, error);
    if (status == REEL_OK && lost && !writer->summary.is_cut) {
        reel_record last = {
            .function = reel_function_by_opcode(REEL_OP_incomplete),
            .args = {value_bytes(REEL_TYPE_STRING, lost, strlen(lost))},
        };
        status = reel_writer_add(writer, &last, error);
    }
    if (status == REEL_OK) {
        status = flush_records(writer, error);
    }
    if (status == REEL_OK) {
        status = write_ending(writer, error);
    }
    if (status == REEL_OK) {
        writer->finished = true;
        status = close_file(writer, error);
    }
    return status;
}

reel_summary reel_writer_summary(const reel_writer *writer) {
    reel_summary totals = writer->summary.totals;
    totals.file_size = writer->size;
    return totals;
}

static reel_status sink_record(void *writer, const reel_record *record, reel_error *error) {
    return reel_writer_add(writer, record, error);
}

static reel_status sink_tick(void *writer, reel_error *error) {
    return reel_writer_tick(writer, error);
}

static reel_status sink_close(void *writer, const char *lost, reel_error *error) {
    return reel_writer_finish(writer, lost, error);
}

reel_sink reel_writer_sink(reel_writer *writer) {
    return (reel_sink){.user = writer, .record = sink_record, .tick = sink_tick, .close = sink_close};
}

void reel_writer_destroy(reel_writer *writer) {
    if (!writer) {
        return;
    }
    if (writer->atomic.stream) {
        output_file_discard(&writer->atomic);
    } else if (writer->file >= 0) {
        close(writer->file);
    }
    ZSTD_freeCCtx(writer->zstd);
    packer_free(&writer->packer);
    predictor_free(&writer->predictor);
    summary_free(&writer->summary);
    bytes_free(&writer->scratch);
    bytes_free(&writer->scrubbed);
    bytes_free(&writer->records);
    bytes_free(&writer->frame_ends);
    bytes_free(&writer->index);
    free(writer->known_payloads);
    free(writer->path);
    free(writer);
}
