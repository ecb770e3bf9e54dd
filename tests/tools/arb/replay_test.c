/* Replaying with ARB programs, through the public headers. */
#include <glreel/arb_driver.h>
#include <glreel/play.h>

#include <criterion/criterion.h>
#include <string.h>

Test(arb_replay, accounts_for_each_program_and_draw) {
    reel_play_desc desc = {.path = TESTS_DIR "/traces/version-1.reel"};
    reel_error error;
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){.prefers_arb = true}, &desc.replayer, &error),
                 REEL_OK, "%s", error.message);
    cr_expect_eq(reel_play(&desc, &error), REEL_END, "%s", error.message);
    const reel_arb_use *use = reel_replayer_arb_use(desc.replayer);
    cr_assert_eq(use->program_count, 6);
    cr_expect_eq(use->glsl_program_count, 0);
    cr_expect(use->draws == 18 && use->arb_draws == 18 && use->programs[5].arb_draws == 3);
    reel_replayer_destroy(desc.replayer);
}

Test(arb_replay, is_accounted_for_only_when_it_is_asked_for) {
    reel_replayer *replayer;
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){0}, &replayer, NULL), REEL_OK);
    cr_expect_null(reel_replayer_arb_use(replayer));
    reel_replayer_destroy(replayer);
}

Test(arb_replay, a_driver_allows_at_least_the_minimums) {
    reel_arb_counts limits[2];
    cr_assert_eq(reel_arb_driver_limits(&(reel_replayer_desc){0}, limits, NULL), REEL_OK);
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        reel_arb_counts minimums = reel_arb_minimum_limits(stage);
        cr_expect_eq(reel_arb_exceeded(&minimums, &limits[stage]), 0);
    }
    cr_expect_neq(reel_arb_driver_limits(&(reel_replayer_desc){.egl_library = "absent.so"}, limits, NULL),
                  REEL_OK);
}
