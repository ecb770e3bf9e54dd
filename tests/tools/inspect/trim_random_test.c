/* Random pages, with mistakes in them, trimmed to random frames. GLREEL_TEST_SEEDS=13-500 asks for others. */
#include "random_page.h"
#include "trimmed.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum {
    MOST_SEEDS = 1000000
};

static void trim_random_pages(bool is_webgl2) {
    static const char *const frame_sets[] = {"last", "7", "2,8", "4-5,9", "6", NULL};
    const char *asked = getenv("GLREEL_TEST_SEEDS");
    reel_set chosen = {0};
    cr_assert_eq(reel_set_parse(&chosen, asked ? asked : "1-12", MOST_SEEDS, "seed", NULL), REEL_OK);
    reel_range seeds = chosen.ranges[0];
    reel_set_free(&chosen);
    uint64_t setup_draws = 0;
    for (uint64_t seed = seeds.first; seed <= seeds.last; seed++) {
        char label[32];
        snprintf(label, sizeof label, "seed %zu", (size_t)seed);
        const char *frames = frame_sets[seed % COUNT_OF(frame_sets)];
        trimming options = {frames, .drop_redundant = !frames || seed % 5 == 0, .label = label};
        /* With a history of one frame, much is stored. */
        options.history = seed / COUNT_OF(frame_sets) % 2;
        setup_draws += assert_trims(write_random_page(seed, is_webgl2), options).setup_draws;
    }
    cr_assert_gt(setup_draws, seeds.last - seeds.first, "the pages should depend on their earlier frames");
}

Test(trim, random_pages_give_the_same_pixels_errors_and_answers, .init = use_quick_renderer) {
    trim_random_pages(false);
}

Test(trim, random_pages_of_webgl2_do_too, .init = use_quick_renderer) {
    trim_random_pages(true);
}
