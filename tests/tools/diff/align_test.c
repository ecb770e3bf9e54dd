/* Aligning two lists, whole and in a band. */
#include "diff/explain/align.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static uint32_t same_letter(const void *user, size_t first, size_t second) {
    const char *const *words = user;
    return words[0][first] == words[1][second] ? ALIGN_SAME : 0;
}

/* The letters that are paired, after testing that each letter has one place, in order. */
static size_t count_pairs(const char *const words[2], size_t most_scores) {
    align_desc desc = {{strlen(words[0]), strlen(words[1])}, same_letter, words, most_scores};
    size_t count;
    aligned *places = align(&desc, &count);
    size_t next[2] = {0, 0};
    bool is_sound = places != NULL;
    for (size_t i = 0; is_sound && i < count; i++) {
        const size_t *items = places[i].items;
        for (size_t side = 0; side < 2; side++) {
            is_sound &= items[side] == ALIGN_NONE || items[side] == next[side]++;
        }
        is_sound &=
            items[0] == ALIGN_NONE || items[1] == ALIGN_NONE || same_letter(words, items[0], items[1]);
    }
    free(places);
    cr_assert(is_sound && next[0] == desc.counts[0] && next[1] == desc.counts[1], "%s, %s", words[0],
              words[1]);
    return next[0] + next[1] - count;
}

Test(align, finds_the_longest_common_part) {
    cr_expect_eq(count_pairs((const char *[]){"abcbdab", "bdcaba"}, 1000), 4);
    cr_expect_eq(count_pairs((const char *[]){"", "abc"}, 1000), 0);
    cr_expect_eq(count_pairs((const char *[]){"aaxbb", "aabb"}, 0), 4);
}

Test(align, stays_sound_in_any_band) {
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        char words[2][40] = {0};
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = test_random(&seed) % sizeof words[side]; i > 0; i--) {
                words[side][i - 1] = (char)('a' + test_random(&seed) % 3);
            }
        }
        const char *const pair[] = {words[0], words[1]};
        cr_assert_leq(count_pairs(pair, test_random(&seed) % 200), count_pairs(pair, 4000));
    }
}
