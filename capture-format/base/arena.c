#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BLOCK_SIZE = 1024, /* Blocks double from this, so that a small arena stays small. */
    BLOCK_SIZE = 32 * 1024
};

struct arena_block {
    struct arena_block *previous;
    alignas(max_align_t) char bytes[];
};

static char *add_block(arena *pool, size_t size) {
    if (pool->limit && (size > pool->limit || pool->total > pool->limit - size)) {
        return NULL;
    }
    struct arena_block *block = malloc(sizeof *block + size);
    if (!block) {
        return NULL;
    }
    block->previous = pool->blocks;
    pool->blocks = block;
    pool->total += size;
    return memset(block->bytes, 0, size);
}

void *arena_alloc_in_new_block(arena *pool, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = arena_aligned_size(size);
    if (size > BLOCK_SIZE / 4) {
        return add_block(pool, size);
    }
    size_t block_size = FIRST_BLOCK_SIZE;
    while (block_size < BLOCK_SIZE && (block_size < pool->total || block_size < size)) {
        block_size *= 2;
    }
    char *block = add_block(pool, block_size);
    if (block) {
        pool->next = block + size;
        pool->available = block_size - size;
    }
    return block;
}

void *arena_array(arena *pool, size_t count, size_t item_size) {
    size_t size;
    return __builtin_mul_overflow(count, item_size, &size) ? NULL : arena_alloc(pool, size);
}

char *arena_string(arena *pool, const char *text, size_t length) {
    char *copy = arena_alloc(pool, length + 1);
    if (copy && length) {
        memcpy(copy, text, length);
    }
    return copy;
}

void arena_free(arena *pool) {
    while (pool->blocks) {
        struct arena_block *previous = pool->blocks->previous;
        free(pool->blocks);
        pool->blocks = previous;
    }
    *pool = (arena){.limit = pool->limit};
}
