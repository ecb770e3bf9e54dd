/* Random pages that lose a few calls. GLREEL_TEST_SEEDS=13-500 asks for others. */
#include "compared.h"
#include "tools/inspect/random_page.h"
#include "tools/inspect/trimmed.h"

#include <glreel/play.h>

#include <criterion/criterion.h>
#include <stdlib.h>

typedef struct lossy_copy {
    reel_writer *writer;
    uint64_t seed;
    uint32_t rarity;
} lossy_copy;

static reel_status copy_record(void *user, const reel_record *record, reel_error *error) {
    lossy_copy *copy = user;
    bool is_spared = record->frame == 0 || record->function->flags & (REEL_FLAG_EVENT | REEL_FLAG_CREATE) ||
                     record->function->opcode == REEL_OP_loseContext;
    return is_spared || test_random(&copy->seed) % copy->rarity ? reel_writer_add(copy->writer, record, error)
                                                                : REEL_OK;
}

static const char *lose_calls(const char *path, uint64_t seed) {
    char name[64];
    snprintf(name, sizeof name, "lossy-%u.reel", (unsigned)seed);
    reel_writer_desc desc = {.path = scratch_path(name), .overwrite = true};
    lossy_copy copy = {.seed = seed, .rarity = seed % 2 ? 15 : 60};
    cr_assert_eq(reel_writer_open(&desc, &copy.writer, NULL), REEL_OK);
    cr_assert_eq(reel_play(&(reel_play_desc){.path = path, .user = &copy, .before = copy_record}, NULL),
                 REEL_END);
    cr_assert_eq(reel_writer_finish(copy.writer, NULL, NULL), REEL_OK);
    reel_writer_destroy(copy.writer);
    return desc.path;
}

static void compare_random_pages(bool is_webgl2) {
    const char *asked = getenv("GLREEL_TEST_SEEDS");
    reel_set seeds;
    cr_assert_eq(reel_set_parse(&seeds, asked ? asked : "1-6", UINT32_MAX, "seed", NULL), REEL_OK);
    uint64_t differing = 0;
    uint64_t undrawn = 0;
    for (uint64_t seed = 0; reel_set_next(&seeds, seed, &seed); seed++) {
        const char *path = write_random_page(seed, is_webgl2);
        compared outcome = compare_traces(path, lose_calls(path, seed), seed % 3 ? NULL : "4,8");
        cr_assert(outcome.differing_frames == 0 || count_change_lines(&outcome) > 0, "seed %u: %s",
                  (unsigned)seed, outcome.text);
        differing += outcome.differing_frames;
        undrawn += outcome.result.frame_counts[0] - outcome.result.drawn_frames;
    }
    cr_expect(differing > 0 && undrawn > 0);
    reel_set_free(&seeds);
}

Test(random, the_frames_that_differ_are_found_and_explained, .init = use_quick_renderer) {
    compare_random_pages(false);
}

Test(random, in_webgl2_too, .init = use_quick_renderer) {
    compare_random_pages(true);
}
