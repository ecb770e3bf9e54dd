/* The rows of a tally: found, counted and sorted. */
#include "needs/tally.h"

#include <stdlib.h>
#include <xxhash.h>

struct tally_row {
    reel_need need;
    uint32_t rank;
    uint64_t serial;
    bytes uses;
};

tally_row *tally_row_named(tally *counts, reel_need_kind kind, const char *name, uint32_t rank) {
    uint64_t hash = XXH3_64bits_withSeed(name, strlen(name), kind);
    tally_row *row = map_get(&counts->by_name, hash);
    if (row) {
        return row;
    }
    row = arena_alloc(&counts->memory, sizeof *row);
    const char *kept = arena_string(&counts->memory, name, strlen(name));
    if (!row || !kept || !bytes_append(&counts->rows, &row, sizeof(tally_row *)) ||
        !map_put(&counts->by_name, hash, row)) {
        counts->out_of_memory = true;
        return NULL;
    }
    *row = (tally_row){.need = {kind, kept}, .rank = rank};
    return row;
}

tally_row *tally_row_keyed(tally *counts, tally_namer *namer, tally_key key) {
    uint64_t hash = XXH3_64bits_withSeed(&key, sizeof key, (uintptr_t)namer);
    tally_row *row = map_get(&counts->by_key, hash);
    if (row) {
        return row;
    }
    counts->name.size = 0;
    uint32_t rank = namer(&counts->name, key.words);
    row = tally_row_named(counts, key.kind, bytes_text(&counts->name), rank);
    counts->out_of_memory |= counts->name.failed || !row || !map_put(&counts->by_key, hash, row);
    return row;
}

void tally_count(tally *counts, tally_row *row, uint32_t value) {
    const tally_place *place = counts->place;
    if (!row || row->serial == place->serial) {
        return;
    }
    row->serial = place->serial;
    reel_need_use first = {place->title, value, 0, place->frame, place->call};
    size_t count = BYTES_COUNT(&row->uses, reel_need_use);
    if (count == 0 || BYTES_ITEMS(&row->uses, reel_need_use)[count - 1].title != place->title) {
        if (!bytes_append(&row->uses, &first, sizeof first)) {
            counts->out_of_memory = true;
            return;
        }
        count++;
    }
    reel_need_use *use = &BYTES_ITEMS(&row->uses, reel_need_use)[count - 1];
    if (value > use->value) {
        *use = counts->counts_every_value ? *use : first;
        use->value = value;
    }
    use->draws += place->is_draw && (counts->counts_every_value || value == use->value);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_uses(const void *left, const void *right) {
    const reel_need_use *a = left;
    const reel_need_use *b = right;
    int order = compare_numbers(b->value, a->value);
    return order ? order : (a->title > b->title) - (a->title < b->title);
}

static int compare_rows(const void *left, const void *right) {
    const tally_row *a = *(tally_row *const *)left;
    const tally_row *b = *(tally_row *const *)right;
    int order = compare_numbers(a->need.kind, b->need.kind);
    order = order ? order : compare_numbers(a->rank, b->rank);
    order = order ? order : compare_numbers(b->need.draws, a->need.draws);
    return order ? order : strcmp(a->need.name, b->need.name);
}

static bool finish_row(const tally *counts, tally_row *row, arena *memory) {
    reel_need *need = &row->need;
    need->use_count = BYTES_COUNT(&row->uses, reel_need_use);
    reel_need_use *uses = arena_array(memory, need->use_count, sizeof *uses);
    need->name = arena_string(memory, need->name, strlen(need->name));
    if (!uses || !need->name) {
        return false;
    }
    if (need->use_count > 0) {
        memcpy(uses, row->uses.data, row->uses.size);
        qsort(uses, need->use_count, sizeof *uses, compare_uses);
        need->value = uses[0].value;
    }
    need->uses = uses;
    for (size_t i = 0; i < need->use_count; i++) {
        need->draws += counts->counts_every_value || uses[i].value == need->value ? uses[i].draws : 0;
    }
    return true;
}

bool tally_publish(tally *counts, arena *memory, reel_need_list *list) {
    tally_row **rows = BYTES_ITEMS(&counts->rows, tally_row *);
    size_t count = BYTES_COUNT(&counts->rows, tally_row *);
    reel_need *items = counts->out_of_memory ? NULL : arena_array(memory, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++) {
        items = finish_row(counts, rows[i], memory) ? items : NULL;
    }
    if (!items) {
        return false;
    }
    if (count > 0) {
        qsort(rows, count, sizeof(tally_row *), compare_rows);
    }
    *list = (reel_need_list){items, 0};
    for (size_t i = 0; i < count; i++) {
        if (rows[i]->need.use_count > 0) {
            items[list->count++] = rows[i]->need;
        }
    }
    return true;
}

void tally_free(tally *counts) {
    for (size_t i = 0; i < BYTES_COUNT(&counts->rows, tally_row *); i++) {
        bytes_free(&BYTES_ITEMS(&counts->rows, tally_row *)[i]->uses);
    }
    bytes_free(&counts->rows);
    bytes_free(&counts->name);
    map_free(&counts->by_name);
    map_free(&counts->by_key);
    arena_free(&counts->memory);
}
