/* Many small allocations that are freed together. A zeroed arena is ready to use. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

typedef struct arena {
    struct arena_block *blocks;
    char *next;
    size_t available;
    size_t total; /* Bytes taken from the system. */
    size_t limit; /* Allocation fails once `total` would pass this; 0 for no limit. */
} arena;

/* These return zeroed memory aligned for any type, or NULL past the limit or out of memory. */
void *arena_alloc(arena *pool, size_t size);
void *arena_array(arena *pool, size_t count, size_t item_size);

/* A zero-terminated copy of `length` bytes. */
char *arena_string(arena *pool, const char *text, size_t length);

/* Frees everything. The arena keeps its limit and can be used again. */
void arena_free(arena *pool);

#endif
