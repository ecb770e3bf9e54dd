/* The file's header and its blocks. See docs/format.md. */
#ifndef CONTAINER_BLOCK_H
#define CONTAINER_BLOCK_H

#include "base/bytes.h"
#include "codec/codec.h"

#include <zstd.h>

typedef struct file_header {
    uint32_t skippable_magic;
    uint32_t skippable_size;
    char magic[8];
    uint32_t version;
    uint32_t version_complement;
} file_header;

typedef enum block_kind {
    BLOCK_SIGNATURES = 1,
    BLOCK_RECORDS = 2,
    BLOCK_PAYLOAD = 3,
    BLOCK_SUMMARY = 4,
    BLOCK_INDEX = 5,
    BLOCK_END = 6,
    BLOCK_PICTURE = 7,
    BLOCK_FIRST_OPTIONAL = 0x8000,
} block_kind;

typedef struct block_header {
    uint32_t skippable_magic;
    uint32_t skippable_size;
    uint32_t kind;
    uint32_t context;
    uint32_t stored_size;
    uint32_t raw_size;
    uint64_t calls;
    uint64_t frames;
    uint64_t summary_offset;
    uint64_t body_checksum;
    uint64_t header_checksum;
} block_header;

_Static_assert(sizeof(file_header) == 24 && sizeof(block_header) == 64,
               "these are read from the file as they are");

typedef struct index_entry {
    uint64_t offset;
    uint64_t calls;
    uint64_t frames;
} index_entry;

file_header file_header_current(void);

/* Sets the magic, the stored size and both checksums. */
void block_seal(block_header *header, const void *body, size_t stored_size);

/* Reads blocks from an open file. */
typedef struct block_source {
    int file;
    uint32_t format_version;
    ZSTD_DCtx *zstd;
    bytes stored;
    bool hit_end; /* The last failure was the end of the file. */
} block_source;

/* Opens the file and checks its header. Close the source after a failure too. */
reel_status block_source_open(block_source *source, const char *path, reel_error *error);
void block_source_close(block_source *source);

uint64_t block_source_size(const block_source *source);

/* These return REEL_ERROR_INCOMPLETE for a block that is cut short or damaged. `offset` is the header's. */
reel_status block_read_header(block_source *source, uint64_t offset, block_header *header, reel_error *error);
reel_status block_verify(block_source *source, uint64_t offset, const block_header *header,
                         reel_error *error);

/* Verifies the body, and replaces the contents of `body` with it, decompressed. */
reel_status block_read_body(block_source *source, uint64_t offset, const block_header *header, bytes *body,
                            reel_error *error);

static inline uint64_t block_next_offset(uint64_t offset, const block_header *header) {
    return offset + sizeof *header + header->stored_size;
}

#endif
