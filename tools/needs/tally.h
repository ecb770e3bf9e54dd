/* Counts, for each thing that is used, the draws of each title. A zeroed tally is empty. */
#ifndef NEEDS_TALLY_H
#define NEEDS_TALLY_H

#include "base/arena.h"
#include "base/bytes.h"
#include "base/map.h"

#include <glreel/needs.h>

/* The piece of work that is being counted. */
typedef struct tally_place {
    const reel_needs_title *title;
    uint64_t frame;
    uint64_t call;
    uint64_t serial; /* Rises with each piece, so that a row counts it once. */
    bool is_draw;
} tally_place;

typedef struct tally_row tally_row;

typedef struct tally {
    const tally_place *place;
    bool counts_every_value; /* Otherwise only the draws with a row's largest value count. */
    arena memory;
    map by_name;
    map by_key;
    bytes rows; /* Pointers. */
    bytes name;
    bool out_of_memory;
} tally;

enum {
    TALLY_KEY_WORDS = 7
};

/* What a row's name is made from. Names are written once, since a draw has dozens of rows. */
typedef struct tally_key {
    reel_need_kind kind;
    uint32_t words[TALLY_KEY_WORDS];
} tally_key;

/* Writes the row's name. Rows of a kind are listed by the rank that it returns, then by their draws. */
typedef uint32_t tally_namer(bytes *name, const uint32_t *words);

/* These two give NULL when out of memory, which the tally remembers. */
tally_row *tally_row_named(tally *counts, reel_need_kind kind, const char *name, uint32_t rank);
tally_row *tally_row_keyed(tally *counts, tally_namer *namer, tally_key key);

/* The row may be NULL. */
void tally_count(tally *counts, tally_row *row, uint32_t value);

static inline void tally_add(tally *counts, tally_namer *namer, tally_key key) {
    tally_count(counts, tally_row_keyed(counts, namer, key), 0);
}

/* Copies the rows into `memory`. False when out of memory, now or earlier. */
bool tally_publish(tally *counts, arena *memory, reel_need_list *list);

void tally_free(tally *counts);

#endif
