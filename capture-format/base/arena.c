/* Hands out zeroed memory from blocks that grow. */
#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    FIRST_BLOCK_SIZE = 256, /* Blocks grow from this, so that a small arena stays small. */
    BLOCK_SIZE = 32 * 1024,
    HUGE_PAGE_SIZE = 2 * 1024 * 1024,
    CLEARING_STEP = 1024 /* A block is cleared as it is used, so its unused end is never touched. */
};

struct arena_block {
    struct arena_block *previous;
    alignas(max_align_t) char bytes[];
};

/* `block` has `size` bytes after its header, or is NULL. */
static char *keep_block(arena *pool, struct arena_block *block, size_t size) {
    if (!block) {
        return NULL;
    }
    block->previous = pool->blocks;
    pool->blocks = block;
    pool->total += size;
    return block->bytes;
}

static char *add_block(arena *pool, size_t size) {
    if (pool->limit && (size > pool->limit || pool->total > pool->limit - size)) {
        return NULL;
    }
    return keep_block(pool, malloc(sizeof(struct arena_block) + size), size);
}

static bool go_on_in(arena *pool, char *block, size_t size) {
    if (block) {
        pool->next = block;
        pool->available = 0;
        pool->uncleared = size;
    }
    return block != NULL;
}

/* A huge page costs one page fault in place of hundreds. The system may refuse, and gives small ones then. */
static bool start_huge_block(arena *pool) {
    struct arena_block *block = aligned_alloc(HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
    if (block) {
        madvise(block, HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    }
    size_t size = HUGE_PAGE_SIZE - sizeof *block;
    return go_on_in(pool, keep_block(pool, block, size), size);
}

static bool start_block(arena *pool, size_t least_size) {
    /* Under a limit, the unused end of so large a block would count. */
    if (!pool->limit && pool->total >= HUGE_PAGE_SIZE / 2) {
        return start_huge_block(pool);
    }
    size_t size = FIRST_BLOCK_SIZE;
    while (size < BLOCK_SIZE && (size < 4 * pool->total || size < least_size)) {
        size *= 2;
    }
    return go_on_in(pool, add_block(pool, size), size);
}

void *arena_alloc_slowly(arena *pool, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = arena_aligned_size(size);
    bool fits = size <= pool->available + pool->uncleared;
    if (!fits && size > BLOCK_SIZE / 4) {
        char *block = add_block(pool, size);
        return block ? memset(block, 0, size) : NULL;
    }
    if (!fits && !start_block(pool, size)) {
        return NULL;
    }
    size_t cleared = size + CLEARING_STEP < pool->uncleared ? size + CLEARING_STEP : pool->uncleared;
    char *memory = pool->next;
    memset(memory + pool->available, 0, cleared);
    pool->uncleared -= cleared;
    pool->available += cleared - size;
    pool->next += size;
    return memory;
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
