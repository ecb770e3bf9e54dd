/*
 * Stands for what an image or a buffer holds, with no driver. Its hash is made of all that went into it, so
 * two with equal hashes hold the same, whatever calls and objects brought that about.
 */
#ifndef DIFF_TRACK_CONTENT_H
#define DIFF_TRACK_CONTENT_H

#include <glreel/set.h>

#include <xxhash.h>

enum {
    CONTENT_RUNS = 16
};

typedef struct content {
    uint64_t hash;
    uint64_t frame; /* Of the last change, as is the next. */
    uint64_t call;

    /* The frames that must be drawn for a driver to have it, or a few more. An upload needs none. */
    reel_range needs[CONTENT_RUNS];
    size_t need_count;

    uint64_t last_area; /* So that replacing one area again and again leaves no history. */
    uint64_t hash_under_area;
} content;

/* What a write changes. Any other value is the hash of an area that it replaces. */
enum {
    AREA_MIXED, /* The outcome depends on what was there. */
    AREA_WHOLE,
};

static inline uint64_t hash_data(uint64_t hash, const void *data, size_t size) {
    return XXH3_64bits_withSeed(data, size, hash);
}

/* Adds whole numbers to a hash. */
#define HASH(hash, ...)                                                                                      \
    hash_data(hash, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

static inline bool content_is_drawn(const content *self) {
    return self->need_count > 0;
}

void content_need(content *self, uint64_t frame);

/* Makes `sum` depend on `part` too. */
void content_take(content *sum, const content *part);

void content_write(content *self, const content *written, uint64_t area);

/* Adds to runs that are in order and apart. Where there is no room, the two nearest become one. */
void runs_add(reel_range *runs, size_t *count, size_t capacity, reel_range added);

#endif
