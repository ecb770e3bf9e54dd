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

/* The key's entry, or the empty one that it would take. The table has some capacity. */
static inline map_entry *map_find_slot(const map *table, uint64_t key) {
    uint64_t mixed = (key ^ (key >> 32)) * 0x9E3779B97F4A7C15u;
    size_t slot = (size_t)(mixed >> 32) & (table->capacity - 1);
    while (table->entries[slot].value && table->entries[slot].key != key) {
        slot = (slot + 1) & (table->capacity - 1);
    }
    return &table->entries[slot];
}

static inline void *map_get(const map *table, uint64_t key) {
    return table->count ? map_find_slot(table, key)->value : NULL;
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
