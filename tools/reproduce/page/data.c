/* Stores a page's arrays and pictures. */
#include "reproduce/page/data.h"

#include <xxhash.h>

enum {
    BLOCK_SIZE = 8 << 20, /* A block becomes one string, whose length browsers limit. */
    ALIGNMENT = 4,
};

typedef struct stored_bytes {
    XXH128_hash_t hash;
    uint64_t offset;
} stored_bytes;

void page_data_finish(page_data *self) {
    if (self->unpacked.size || self->unpacked.failed) {
        document_add(&self->document, "data", self->block_count++, &self->unpacked);
        self->unpacked.size = 0;
    }
}

static void append(page_data *self, const char *data, size_t size) {
    self->size += size;
    while (size > 0) {
        size_t room = BLOCK_SIZE - self->unpacked.size;
        size_t part = size < room ? size : room;
        bytes_append(&self->unpacked, data, part);
        if (part == room) {
            page_data_finish(self);
        }
        data += part;
        size -= part;
    }
}

uint64_t page_data_add(page_data *self, const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    stored_bytes *stored = map_get(&self->stored, hash.low64);
    if (stored && XXH128_isEqual(stored->hash, hash)) {
        return stored->offset;
    }
    stored = arena_alloc(&self->memory, sizeof *stored);
    if (!stored || !map_put(&self->stored, hash.low64, stored)) {
        self->document.blocks.failed = true;
        return 0;
    }
    *stored = (stored_bytes){hash, self->size};
    append(self, data, size);
    append(self, (const char[ALIGNMENT]){0}, (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT);
    return stored->offset;
}

void page_data_free(page_data *self) {
    document_free(&self->document);
    bytes_free(&self->unpacked);
    map_free(&self->stored);
    arena_free(&self->memory);
}
