/* Seals the blocks of a file, and reads them back with their checksums tested. */
#include "container/block.h"

#include "container/packing.h"

#include <glreel/trace.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    FILE_MAGIC = 0x184D2A5E,
    BLOCK_MAGIC = 0x184D2A5C,
    SKIPPABLE_PREFIX_SIZE = 8
};

file_header file_header_current(void) {
    return (file_header){
        .skippable_magic = FILE_MAGIC,
        .skippable_size = sizeof(file_header) - SKIPPABLE_PREFIX_SIZE,
        .magic = {'g', 'l', 'r', 'e', 'e', 'l', '\r', '\n'},
        .version = REEL_FORMAT_VERSION,
        .version_complement = ~(uint32_t)REEL_FORMAT_VERSION,
    };
}

static uint64_t header_checksum(const block_header *header) {
    return XXH3_64bits(header, offsetof(block_header, header_checksum));
}

void block_seal(block_header *header, const void *body, size_t stored_size) {
    header->skippable_magic = BLOCK_MAGIC;
    header->skippable_size = sizeof *header - SKIPPABLE_PREFIX_SIZE;
    header->stored_size = (uint32_t)stored_size;
    header->body_checksum = XXH3_64bits(body, stored_size);
    header->header_checksum = header_checksum(header);
}

static reel_status cut_short(block_source *source, reel_error *error) {
    source->hit_end = true;
    return reel_error_set(error, REEL_ERROR_INCOMPLETE, "the trace is cut short at byte %" PRIu64,
                          block_source_size(source));
}

static reel_status damaged(uint64_t offset, const char *cause, reel_error *error) {
    return reel_error_set(error, REEL_ERROR_INCOMPLETE, "the block at byte %" PRIu64 " is damaged (%s)",
                          offset, cause);
}

static reel_status read_at(block_source *source, uint64_t offset, void *data, size_t size,
                           reel_error *error) {
    source->hit_end = false;
    if (offset > INT64_MAX / 2) {
        return damaged(offset, "it is outside the file", error);
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(source->file, (char *)data + done, size - done, (off_t)(offset + done));
        if (count == 0) {
            return cut_short(source, error);
        }
        if (count < 0 && errno != EINTR) {
            return error_from_errno(error, "cannot read byte %" PRIu64, offset + done);
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return REEL_OK;
}

static reel_status open_and_read_header(block_source *source, const char *path, file_header *header,
                                        reel_error *error) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    *source = (block_source){.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat info;
    if (source->file < 0 || fstat(source->file, &info) != 0) {
        return error_from_errno(error, "cannot open");
    }
    if (!S_ISREG(info.st_mode)) {
        return reel_error_set(error, REEL_ERROR_IO, "%s; give the path of a trace file",
                              S_ISDIR(info.st_mode) ? "this is a folder" : "not a regular file");
    }
    file_header expected = file_header_current();
    if (read_at(source, 0, header, sizeof *header, NULL) != REEL_OK ||
        memcmp(header, &expected, offsetof(file_header, version)) != 0) {
        return reel_error_set(
            error, REEL_ERROR_FORMAT,
            "not a glreel trace%s; 'glreel record' makes one, and 'glreel import' converts a "
            "Spector.js capture",
            info.st_size == 0 ? " (the file is empty)" : "");
    }
    return REEL_OK;
}

bool reel_is_trace(const char *path) {
    block_source source;
    file_header header;
    bool is_trace = open_and_read_header(&source, path, &header, NULL) == REEL_OK;
    block_source_close(&source);
    return is_trace;
}

reel_status block_source_open(block_source *source, const char *path, reel_error *error) {
    file_header header = {0};
    reel_status status = open_and_read_header(source, path, &header, error);
    if (status != REEL_OK) {
        return status;
    }
    if (header.version != ~header.version_complement || header.version == 0) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "the file's header is damaged at byte 16");
    }
    if (header.version > REEL_FORMAT_VERSION) {
        return reel_error_set(error, REEL_ERROR_UNSUPPORTED,
                              "the trace has format version %u and this glreel reads up to %d; update glreel",
                              header.version, REEL_FORMAT_VERSION);
    }
    source->format_version = header.version;
    source->zstd = ZSTD_createDCtx();
    return source->zstd ? REEL_OK : error_out_of_memory(error);
}

void block_source_close(block_source *source) {
    if (source->file >= 0) {
        close(source->file);
    }
    ZSTD_freeDCtx(source->zstd);
    bytes_free(&source->stored);
    *source = (block_source){.file = -1};
}

uint64_t block_source_size(const block_source *source) {
    struct stat info;
    return fstat(source->file, &info) == 0 ? (uint64_t)info.st_size : 0;
}

reel_status block_read_header(block_source *source, uint64_t offset, block_header *header,
                              reel_error *error) {
    reel_status status = read_at(source, offset, header, sizeof *header, error);
    if (status != REEL_OK) {
        return status;
    }
    if (header->skippable_magic != BLOCK_MAGIC || header->header_checksum != header_checksum(header)) {
        return damaged(offset, "its header has a wrong checksum", error);
    }
    uint32_t limit = header->kind == BLOCK_PAYLOAD ? CODEC_MAX_PAYLOAD : PACKING_MAX_SIZE;
    if (header->raw_size > limit || header->stored_size > ZSTD_compressBound(limit)) {
        return reel_error_set(error, REEL_ERROR_LIMIT,
                              "the block at byte %" PRIu64 " is past the limit of %u bytes", offset, limit);
    }
    return REEL_OK;
}

reel_status block_verify(block_source *source, uint64_t offset, const block_header *header,
                         reel_error *error) {
    if (block_next_offset(offset, header) > block_source_size(source)) {
        return cut_short(source, error);
    }
    source->stored.size = 0;
    char *stored = bytes_extend(&source->stored, header->stored_size);
    if (!stored) {
        return error_out_of_memory(error);
    }
    reel_status status = read_at(source, offset + sizeof *header, stored, header->stored_size, error);
    if (status == REEL_OK && XXH3_64bits(stored, header->stored_size) != header->body_checksum) {
        return damaged(offset, "its body has a wrong checksum", error);
    }
    return status;
}

/* zstd would go on to further frames, and hand those of its formats before 0.8 to their old decoders. */
static bool is_one_frame(const bytes *stored) {
    const uint32_t magic = ZSTD_MAGICNUMBER;
    return stored->size >= sizeof magic && memcmp(stored->data, &magic, sizeof magic) == 0 &&
           ZSTD_findFrameCompressedSize(stored->data, stored->size) == stored->size;
}

reel_status block_read_body(block_source *source, uint64_t offset, const block_header *header, bytes *body,
                            reel_error *error) {
    body->size = 0;
    reel_status status = block_verify(source, offset, header, error);
    if (status != REEL_OK) {
        return status;
    }
    if (!is_one_frame(&source->stored)) {
        return damaged(offset, "its body is not one zstd frame", error);
    }
    if (!bytes_reserve(body, header->raw_size)) {
        return error_out_of_memory(error);
    }
    size_t size = ZSTD_decompressDCtx(source->zstd, body->data, header->raw_size, source->stored.data,
                                      source->stored.size);
    if (ZSTD_isError(size)) {
        return damaged(offset, ZSTD_getErrorName(size), error);
    }
    if (size != header->raw_size) {
        return damaged(offset, "it is smaller than its header says", error);
    }
    body->size = size;
    return REEL_OK;
}
