/* A hash map from 64-bit keys to pointers that are not NULL. A zeroed map is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <glreel/base.h>

typedef struct map_entry {
    uint64_t key;
    void *value; /* NULL in an empty slot. */
} map_entry;

typedef struct map {
    map_entry *entries;
    size_t capacity; /* Zero or a power of two. */
    size_t count;
} map;

static inline size_t map_home_slot(const map *table, uint64_t key) {
    uint64_t mixed = (key ^ (key >> 32)) * 0x9E3779B97F4A7C15u;
    return (size_t)(mixed >> 32) & (table->capacity - 1);
}

static inline void *map_get(const map *table, uint64_t key) {
    if (table->count == 0) {
        return NULL;
    }
    size_t slot = map_home_slot(table, key);
    while (table->entries[slot].value && table->entries[slot].key != key) {
        slot = (slot + 1) & (table->capacity - 1);
    }
    return table->entries[slot].value;
}

/* Adds or replaces. False when out of memory. */
bool map_put(map *table, uint64_t key, void *value);

/* Returns the value that was removed, or NULL. */
void *map_remove(map *table, uint64_t key);

/* Iterates in no particular order, from a cursor that starts at 0. The map must not change meanwhile. */
const map_entry *map_next(const map *table, size_t *cursor);

/* Frees the table, not the values. */
void map_free(map *table);

#endif
