#include "container/payloads.h"

#include "container/prediction.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct payload {
    bytes data;
    bool can_be_base;
} payload;

/* A picture is loaded with its base, which has none of its own. So the work for one is bounded. */
typedef enum payload_role {
    AS_VALUE,
    AS_BASE
} payload_role;

static reel_status find_or_load(payload_cache *cache, block_source *source, uint64_t offset,
                                payload_role role, const payload **found, reel_error *error);

static reel_status refuse_base(uint64_t offset, reel_error *error) {
    return reel_error_set(error, REEL_ERROR_FORMAT, "byte %" PRIu64 " cannot be a picture's base", offset);
}

/* Replaces the block's body with the picture. */
static reel_status decode_picture(payload_cache *cache, block_source *source, uint64_t offset,
                                  payload_role role, payload *loaded, reel_error *error) {
    uint64_t base_offset = prediction_base_offset(&loaded->data);
    const payload *base = NULL;
    reel_status status = REEL_OK;
    if (base_offset && role == AS_BASE) {
        return refuse_base(offset, error);
    }
    if (base_offset) {
        status = base_offset < offset ? find_or_load(cache, source, base_offset, AS_BASE, &base, error)
                                      : refuse_base(base_offset, error);
    }
    bytes picture = {0};
    if (status == REEL_OK) {
        status = prediction_decode(&loaded->data, base ? &base->data : NULL, &picture, error);
    }
    if (status == REEL_ERROR_FORMAT) {
        reel_error_prefix(error, "the picture at byte %" PRIu64 " is damaged", offset);
    }
    bytes_free(&loaded->data);
    *loaded = (payload){picture, .can_be_base = !base_offset};
    return status;
}

static reel_status load(payload_cache *cache, block_source *source, uint64_t offset, payload_role role,
                        payload *loaded, reel_error *error) {
    block_header header;
    reel_status status = block_read_header(source, offset, &header, error);
    if (status != REEL_OK) {
        return status;
    }
    if (header.kind != BLOCK_PAYLOAD && header.kind != BLOCK_PICTURE) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "byte %" PRIu64 " holds no payload", offset);
    }
    status = block_read_body(source, offset, &header, &loaded->data, error);
    bool is_picture = status == REEL_OK && header.kind == BLOCK_PICTURE;
    return is_picture ? decode_picture(cache, source, offset, role, loaded, error) : status;
}

static void payload_destroy(payload *entry) {
    bytes_free(&entry->data);
    free(entry);
}

static reel_status find_or_load(payload_cache *cache, block_source *source, uint64_t offset,
                                payload_role role, const payload **found, reel_error *error) {
    payload *entry = map_get(&cache->entries, offset);
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry) {
            return error_out_of_memory(error);
        }
        reel_status status = load(cache, source, offset, role, entry, error);
        if (status != REEL_OK || !map_put(&cache->entries, offset, entry)) {
            payload_destroy(entry);
            return status != REEL_OK ? status : error_out_of_memory(error);
        }
        cache->size += entry->data.size + sizeof *entry;
    }
    *found = entry;
    return role == AS_BASE && !entry->can_be_base ? refuse_base(offset, error) : REEL_OK;
}

reel_status payload_cache_get(payload_cache *cache, block_source *source, uint64_t offset, const bytes **data,
                              reel_error *error) {
    const payload *found = NULL;
    reel_status status = find_or_load(cache, source, offset, AS_VALUE, &found, error);
    *data = found ? &found->data : NULL;
    return status;
}

void payload_cache_clear(payload_cache *cache) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&cache->entries, &cursor));) {
        payload_destroy(entry->value);
    }
    map_free(&cache->entries);
    cache->size = 0;
}
