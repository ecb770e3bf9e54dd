/* The payloads and pictures that a reader has loaded lately, by the offsets of their blocks. */
#ifndef CONTAINER_PAYLOADS_H
#define CONTAINER_PAYLOADS_H

#include "base/map.h"
#include "container/block.h"

/* A zeroed one is empty. */
typedef struct payload_cache {
    map entries;
    size_t size;
} payload_cache;

/* Gives the bytes of a payload or picture block, which last until the cache is cleared. */
reel_status payload_cache_get(payload_cache *cache, block_source *source, uint64_t offset, const bytes **data,
                              reel_error *error);

void payload_cache_clear(payload_cache *cache);

#endif
