/* Many small allocations that are freed together. A zeroed arena is ready to use. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdalign.h>
#include <stddef.h>

typedef struct arena {
    struct arena_block *blocks;
    char *next;
    size_t available; /* Cleared bytes from `next` on. */
    size_t uncleared; /* The rest of that block. */
    size_t total;     /* Bytes taken from the system. */
    size_t limit;     /* Allocation fails once `total` would pass this; 0 for no limit. */
} arena;

/* These two serve arena_alloc, which is inline because compiling a shader calls it for every node. */
void *arena_alloc_slowly(arena *pool, size_t size);

static inline size_t arena_aligned_size(size_t size) {
    size_t alignment = alignof(max_align_t);
    return size ? (size + alignment - 1) & ~(alignment - 1) : alignment;
}

/* These return zeroed memory aligned for any type, or NULL past the limit or out of memory. */
static inline void *arena_alloc(arena *pool, size_t size) {
    if (size > pool->available || pool->available == 0) {
        return arena_alloc_slowly(pool, size);
    }
    /* What is available is a multiple of the alignment, so the rounded size fits too. */
    size = arena_aligned_size(size);
    pool->next += size;
    pool->available -= size;
    return pool->next - size;
}

void *arena_array(arena *pool, size_t count, size_t item_size);

/* A zero-terminated copy of `length` bytes. */
char *arena_string(arena *pool, const char *text, size_t length);

/* Frees everything. The arena keeps its limit and can be used again. */
void arena_free(arena *pool);

#endif
