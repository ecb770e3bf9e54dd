#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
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
    return block->bytes;
}

void *arena_alloc(arena *pool, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size_t alignment = alignof(max_align_t);
    size = size ? (size + alignment - 1) & ~(alignment - 1) : alignment;
    if (size > BLOCK_SIZE / 4) {
        char *own_block = add_block(pool, size);
        return own_block ? memset(own_block, 0, size) : NULL;
    }
    if (size > pool->available) {
        char *block = add_block(pool, BLOCK_SIZE);
        if (!block) {
            return NULL;
        }
        pool->next = block;
        pool->available = BLOCK_SIZE;
    }
    char *memory = pool->next;
    pool->next += size;
    pool->available -= size;
    return memset(memory, 0, size);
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
