/* Aligns the steps of a frame, and finds the facts in which a pair of them differs. */
#include "diff/explain/changes.h"

#include "base/text.h"
#include "diff/explain/align.h"

#include <stdlib.h>

enum {
    MOST_SCORES = 4 << 20,
    CHANCE_LIKENESS = 5, /* What two steps may have in common and still have nothing to do with each other. */
};

typedef struct frame_pair {
    const step_log *const *logs;
    uint64_t frame;
    size_t *partners[2]; /* By step: the other side's, or ALIGN_NONE. */
    size_t *twins[2];    /* For a step without one: an equal step at another place, or ALIGN_NONE. */
    map named[2];        /* The facts of the two steps that are being compared. */
    bool failed;
} frame_pair;

static size_t step_count(const frame_pair *pair, size_t side) {
    return BYTES_COUNT(&pair->logs[side]->steps, step);
}

static const step *step_at(const frame_pair *pair, size_t side, size_t index) {
    return index == ALIGN_NONE ? NULL : &BYTES_ITEMS(&pair->logs[side]->steps, step)[index];
}

static uint32_t likeness(const void *user, size_t first, size_t second) {
    static const uint32_t weights[FACT_GROUPS] = {
        [FACT_SHADER] = 4,  [FACT_ARGUMENT] = 1,  [FACT_SETTING] = 1, [FACT_UNIFORM] = 2,
        [FACT_TEXTURE] = 2, [FACT_ATTRIBUTE] = 3, [FACT_TARGET] = 2,
    };
    const step *a = step_at(user, 0, first);
    const step *b = step_at(user, 1, second);
    if (a->own_hash == b->own_hash) {
        return ALIGN_SAME;
    }
    uint32_t sum = 0;
    for (fact_group group = 0; a->kind == b->kind && group < FACT_GROUPS; group++) {
        sum += a->group_hashes[group] == b->group_hashes[group] ? weights[group] : 0;
    }
    return sum > CHANCE_LIKENESS ? sum - CHANCE_LIKENESS : 0;
}

/* The step of this frame that made the last change to what a fact describes, or ALIGN_NONE. */
static size_t writer_of(const frame_pair *pair, size_t side, const fact *read) {
    size_t low = 0;
    size_t high = read->is_drawn && read->frame == pair->frame ? step_count(pair, side) : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (step_at(pair, side, middle)->call <= read->call) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && step_at(pair, side, low - 1)->call == read->call ? low - 1 : ALIGN_NONE;
}

/* Whether the facts differ because an earlier step of this frame does. Only that one is listed. */
static bool is_consequence(const frame_pair *pair, const fact *const facts[2]) {
    size_t writers[2];
    for (size_t side = 0; side < 2; side++) {
        writers[side] = writer_of(pair, side, facts[side]);
        if (writers[side] != ALIGN_NONE && pair->partners[side][writers[side]] == ALIGN_NONE) {
            return true;
        }
    }
    return writers[0] != ALIGN_NONE && writers[1] != ALIGN_NONE &&
           pair->partners[0][writers[0]] == writers[1] &&
           step_at(pair, 0, writers[0])->whole_hash != step_at(pair, 1, writers[1])->whole_hash;
}

static uint64_t key_of(const fact *named) {
    return hash_data(named->group, named->name, strlen(named->name));
}

static const fact *facts_of(const frame_pair *pair, size_t side, const step *of) {
    return BYTES_ITEMS(&pair->logs[side]->facts, fact) + of->first_fact;
}

/* Gives the two facts with the name of one. False where they were given before, or are the same. */
static bool pair_facts(const frame_pair *pair, size_t side, const fact *one, const fact *facts[2]) {
    uint64_t key = key_of(one);
    facts[0] = map_get(&pair->named[0], key);
    facts[1] = map_get(&pair->named[1], key);
    return facts[side] == one && (side == 0 || !facts[0]) &&
           !(facts[0] && facts[1] && facts[0]->hash == facts[1]->hash);
}

/* When a batch gains or loses vertices, all its attributes do. The soonest to differ tells where. */
static const fact *telling_attribute(const frame_pair *pair, const step *old) {
    const fact *telling = NULL;
    size_t soonest = SIZE_MAX;
    for (size_t i = 0; i < old->fact_count; i++) {
        const fact *one = &facts_of(pair, 0, old)[i];
        const fact *facts[2];
        if (one->item && pair_facts(pair, 0, one, facts) && shared_vertices(facts) < soonest) {
            soonest = shared_vertices(facts);
            telling = one;
        }
    }
    return telling;
}

static void compare_facts(frame_pair *pair, const fact *const facts[2], const fact *telling, change *out) {
    const fact *one = facts[0] ? facts[0] : facts[1];
    if (!facts[0] || !facts[1]) {
        /* A setting is absent while its switch is off, and what a buffer held while that is replaced. */
        if (one->group == FACT_SETTING || one->is_content) {
            return;
        }
    } else if (is_consequence(pair, facts) || (facts[0] != telling && shared_vertices(facts) != SIZE_MAX)) {
        return;
    }
    uint64_t before = out->difference_count + out->more_differences;
    if (facts[0] && facts[1] && one->source) {
        pair->failed |= !compare_sources(out, facts);
    } else {
        compare_values(out, facts);
    }
    if (out->difference_count + out->more_differences > before) {
        out->shape = HASH(out->shape, key_of(one));
        for (size_t side = 0; side < 2; side++) {
            out->reads_earlier |= facts[side] && facts[side]->is_drawn;
        }
    }
}

static void compare_steps(frame_pair *pair, const step *const steps[2], change *out) {
    for (size_t side = 0; side < 2; side++) {
        map_free(&pair->named[side]);
        for (size_t i = steps[side]->fact_count; i > 0; i--) {
            const fact *one = &facts_of(pair, side, steps[side])[i - 1];
            pair->failed |= !map_put(&pair->named[side], key_of(one), (void *)one);
        }
    }
    const fact *telling = telling_attribute(pair, steps[0]);
    for (fact_group group = 0; group < FACT_GROUPS; group++) {
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; i < steps[side]->fact_count; i++) {
                const fact *one = &facts_of(pair, side, steps[side])[i];
                const fact *facts[2];
                if (one->group == group && pair_facts(pair, side, one, facts)) {
                    compare_facts(pair, facts, telling, out);
                }
            }
        }
    }
}

static void add_change(frame_pair *pair, change_kind kind, const step *const steps[2], frame_changes *found) {
    if (BYTES_COUNT(&found->changes, change) == MOST_CHANGES) {
        found->more_changes += kind != CHANGE_CHANGED || steps[0]->own_hash != steps[1]->own_hash;
        return;
    }
    const step *named = steps[1] ? steps[1] : steps[0];
    change one = {kind, named->kind, pair->frame, .shape = HASH(0, kind, named->kind)};
    if (kind == CHANGE_CHANGED) {
        compare_steps(pair, steps, &one);
        if (one.difference_count == 0) {
            return;
        }
    }
    for (size_t side = 0; side < 2; side++) {
        one.calls[side] = steps[side] ? steps[side]->call : 0;
        one.numbers[side] = steps[side] ? steps[side]->number : 0;
    }
    COPY_TEXT(one.program, named->program ? named->program : "");
    COPY_TEXT(one.summary, named->summary);
    one.shape = hash_data(one.shape, one.program, strlen(one.program));
    bytes_append(&found->changes, &one, sizeof one);
}

static void add_place(frame_pair *pair, aligned place, frame_changes *found) {
    const step *steps[2] = {step_at(pair, 0, place.items[0]), step_at(pair, 1, place.items[1])};
    if (steps[0] && steps[1]) {
        if (steps[0]->whole_hash != steps[1]->whole_hash) {
            add_change(pair, CHANGE_CHANGED, steps, found);
        }
    } else if (steps[1]) {
        steps[0] = step_at(pair, 0, pair->twins[1][place.items[1]]);
        add_change(pair, steps[0] ? CHANGE_MOVED : CHANGE_ADDED, steps, found);
    } else if (steps[0] && pair->twins[0][place.items[0]] == ALIGN_NONE) {
        add_change(pair, CHANGE_LOST, steps, found);
    }
}

static void find_twins(frame_pair *pair) {
    map lost = {0}; /* Their indices, from 1. */
    for (size_t i = step_count(pair, 0); i > 0; i--) {
        if (pair->partners[0][i - 1] == ALIGN_NONE) {
            pair->failed |= !map_put(&lost, step_at(pair, 0, i - 1)->own_hash, (void *)i);
        }
    }
    for (size_t i = 0; i < step_count(pair, 1); i++) {
        size_t twin =
            pair->partners[1][i] == ALIGN_NONE ? (size_t)map_remove(&lost, step_at(pair, 1, i)->own_hash) : 0;
        if (twin) {
            pair->twins[1][i] = twin - 1;
            pair->twins[0][twin - 1] = i;
        }
    }
    map_free(&lost);
}

static void list_changes(frame_pair *pair, const aligned *places, size_t count, frame_changes *found) {
    for (size_t i = 0; i < count; i++) {
        for (size_t side = 0; side < 2; side++) {
            size_t item = places[i].items[side];
            if (item != ALIGN_NONE) {
                pair->partners[side][item] = places[i].items[1 - side];
                pair->twins[side][item] = ALIGN_NONE;
            }
        }
    }
    find_twins(pair);
    for (size_t i = 0; i < count; i++) {
        add_place(pair, places[i], found);
    }
}

bool changes_find(const step_log *const logs[2], uint64_t frame, frame_changes *found) {
    frame_pair pair = {logs, frame};
    found->changes.size = 0;
    found->more_changes = 0;
    found->is_too_large = logs[0]->has_overflowed || logs[1]->has_overflowed;
    if (found->is_too_large) {
        return true;
    }
    align_desc desc = {{step_count(&pair, 0), step_count(&pair, 1)}, likeness, &pair, MOST_SCORES};
    size_t count;
    aligned *places = align(&desc, &count);
    size_t *indices = calloc(2 * (desc.counts[0] + desc.counts[1]) + 1, sizeof *indices);
    pair.failed = !places || !indices;
    if (!pair.failed) {
        for (size_t side = 0; side < 2; side++) {
            pair.partners[side] = indices + 2 * side * desc.counts[0];
            pair.twins[side] = pair.partners[side] + desc.counts[side];
        }
        list_changes(&pair, places, count, found);
    }
    free(places);
    free(indices);
    map_free(&pair.named[0]);
    map_free(&pair.named[1]);
    return !pair.failed && !found->changes.failed;
}
