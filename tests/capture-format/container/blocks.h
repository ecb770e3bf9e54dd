/* For tests that put a file together block by block. */
#ifndef TESTS_CONTAINER_BLOCKS_H
#define TESTS_CONTAINER_BLOCKS_H

#include "container/block.h"

static inline void append_block(bytes *file, uint32_t kind, const void *body, size_t size) {
    char stored[512];
    size_t stored_size = ZSTD_compress(stored, sizeof stored, body, size, 1);
    block_header header = {.kind = kind, .raw_size = (uint32_t)size};
    block_seal(&header, stored, stored_size);
    bytes_append(file, &header, sizeof header);
    bytes_append(file, stored, stored_size);
}

#endif
