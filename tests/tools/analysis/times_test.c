/* The verdict on frames whose times are given, so that nothing here depends on this machine's speed. */
#include "analysis/times/times.h"

#include <criterion/criterion.h>

enum {
    FRAMES = 60
};

static frame_times times;

/* Each takes 16 ms, in which the page waits for the display, and has a replay of `replayed` ms. */
static void add_frames(size_t count, bool has_page_time, float replayed) {
    frame_time usual = {.is_chosen = true,
                        .draws = 10,
                        .has_page_time = has_page_time,
                        .recorded[REEL_CAUSE_OTHER] = 16,
                        .is_drawn = replayed > 0,
                        .is_spread = replayed > 0,
                        .replayed[REEL_CAUSE_DRAWS] = replayed};
    for (size_t i = 0; i < count; i++) {
        cr_assert(bytes_append(&times.frames, &usual, sizeof usual));
    }
}

static frame_time *frame(size_t number) {
    return times_at(&times, number);
}

static void judge(size_t expected_entries) {
    cr_assert(times_end_counting(&times) && times_judge(&times));
    cr_assert_eq(times.result.slowest_count, expected_entries, "there are %zu", times.result.slowest_count);
}

static void expect_slow(size_t place, uint64_t first, uint64_t last, reel_time_cause cause,
                        double milliseconds) {
    const reel_slow_frame *slow = &times.result.slowest[place];
    cr_expect(slow->first_frame == first && slow->last_frame == last && slow->cause == cause,
              "entry %zu is %d-%d, %s", place, (int)slow->first_frame, (int)slow->last_frame,
              time_cause_names[slow->cause]);
    cr_expect_float_eq(slow->milliseconds, milliseconds, 0.01, "entry %zu has %f ms", place,
                       slow->milliseconds);
}

static void tear_down(void) {
    bytes_free(&times.frames);
}

TestSuite(times, .fini = tear_down);

Test(times, late_gpu_work_goes_to_the_frames_that_asked_for_it) {
    add_frames(FRAMES, true, 4);
    for (size_t i = 0; i < 3; i++) {
        frame(10 + i)->replayed[REEL_CAUSE_DRAWS] += 50;
        frame(12 + i)->recorded[REEL_CAUSE_OTHER] += 100;
    }
    frame(20)->replayed[REEL_CAUSE_DRAWS] += 50;
    frame(22)->recorder = 40;
    frame(23)->recorded[REEL_CAUSE_OTHER] += 30;
    frame(23)->recorded[REEL_CAUSE_SCRIPT] = 20;
    frame(30)->replayed[REEL_CAUSE_DRAWS] += 50;
    frame(31)->recorded[REEL_CAUSE_SCRIPT] = 80;
    frame(40)->replayed[REEL_CAUSE_DRAWS] += 50;
    frame(41)->recorded[REEL_CAUSE_READS] = 70;
    judge(4);
    expect_slow(0, 10, 12, REEL_CAUSE_DRAWS, 116);
    expect_slow(1, 20, 20, REEL_CAUSE_DRAWS, 106);
    expect_slow(2, 30, 30, REEL_CAUSE_DRAWS, 96);
    expect_slow(3, 40, 40, REEL_CAUSE_DRAWS, 86);
    cr_expect_eq(times.result.slow_frames, 6);
}

Test(times, a_stall_just_after_heavy_draws_stays_the_scripts) {
    add_frames(FRAMES, true, 4);
    frame(10)->replayed[REEL_CAUSE_DRAWS] += 50;
    frame(10)->recorder = 60;
    frame(11)->recorded[REEL_CAUSE_SCRIPT] = 200;
    judge(2);
    expect_slow(0, 11, 11, REEL_CAUSE_SCRIPT, 216);
    expect_slow(1, 10, 10, REEL_CAUSE_DRAWS, 76);
}

Test(times, a_frame_that_links_keeps_its_waits_from_heavy_neighbours) {
    add_frames(FRAMES, true, 1);
    frame(19)->replayed[REEL_CAUSE_DRAWS] += 6;
    frame(20)->links = 1;
    frame(20)->replayed[REEL_CAUSE_COMPILES] = 4;
    frame(21)->recorded[REEL_CAUSE_OTHER] += 100;
    judge(1);
    expect_slow(0, 20, 20, REEL_CAUSE_COMPILES, 116);
}

Test(times, noise_in_the_replay_does_not_choose_among_equal_frames) {
    add_frames(FRAMES, true, 4);
    for (size_t i = 0; i < 3; i++) {
        frame(10 + i)->replayed[REEL_CAUSE_DRAWS] += 48 + 2 * (float)i;
    }
    judge(1);
    expect_slow(0, 10, 12, REEL_CAUSE_DRAWS, 66);
    cr_expect_eq(times.result.slowest[0].frame, 10);
}

Test(times, the_recorders_own_time_makes_no_frame_slow) {
    add_frames(FRAMES, true, 4);
    frame(30)->recorder = 500;
    judge(0);
    cr_expect_eq(times.result.usual_milliseconds, 16);
}

Test(times, a_slower_replay_is_scaled_to_the_recording) {
    add_frames(FRAMES, true, 160);
    frame(10)->replayed[REEL_CAUSE_DRAWS] += 400;
    frame(30)->recorded[REEL_CAUSE_SCRIPT] = 100;
    judge(2);
    expect_slow(0, 30, 30, REEL_CAUSE_SCRIPT, 116);
    expect_slow(1, 10, 10, REEL_CAUSE_DRAWS, 56);
}

Test(times, without_recorded_times_the_replays_count) {
    add_frames(FRAMES, false, 20);
    for (size_t i = 0; i < FRAMES; i++) {
        frame(i)->recorded[REEL_CAUSE_OTHER] = 0;
    }
    frame(10)->replayed[REEL_CAUSE_COMPILES] = 100;
    judge(1);
    expect_slow(0, 10, 10, REEL_CAUSE_COMPILES, 120);
}

Test(times, a_long_run_is_one_entry_and_the_list_has_an_end) {
    add_frames(200, true, 0);
    for (size_t i = 10; i < 40; i++) {
        frame(i)->recorded[REEL_CAUSE_UPLOADS] = i < 15 ? 60 : 500;
    }
    for (size_t i = 0; i < 15; i++) {
        frame(50 + 2 * i)->recorded[REEL_CAUSE_READS] = 20 + (float)i;
    }
    judge(REEL_SLOWEST_FRAMES);
    expect_slow(0, 15, 39, REEL_CAUSE_UPLOADS, 516);
    expect_slow(1, 78, 78, REEL_CAUSE_READS, 50);
    expect_slow(REEL_SLOWEST_FRAMES - 1, 62, 62, REEL_CAUSE_READS, 42);
}

Test(times, an_old_trace_gets_the_likeliest_causes_and_its_pauses_are_left_out) {
    add_frames(FRAMES, false, 4);
    frame(12)->links = 1;
    frame(12)->recorded[REEL_CAUSE_OTHER] = 3000;
    frame(20)->uploaded_bytes = 8000000;
    frame(20)->recorded[REEL_CAUSE_OTHER] = 300;
    frame(30)->recorded[REEL_CAUSE_OTHER] = 200;
    frame(40)->recorded[REEL_CAUSE_OTHER] = 60000;
    judge(3);
    expect_slow(0, 12, 12, REEL_CAUSE_COMPILES, 3000);
    expect_slow(1, 20, 20, REEL_CAUSE_UPLOADS, 300);
    expect_slow(2, 30, 30, REEL_CAUSE_SCRIPT, 200);
}

Test(times, an_old_deterministic_trace_is_not_blamed_for_the_recorders_waits) {
    add_frames(FRAMES, false, 4);
    times.is_deterministic = true;
    frame(30)->recorded[REEL_CAUSE_OTHER] = 200;
    judge(0);
}

Test(times, a_page_is_known_as_deterministic_though_its_title_ends_in_half_a_character) {
    static const char info[] = "{\"title\":\"cut \\ud83d\",\"deterministic\":true}";
    reel_record page = {.function = reel_function_by_opcode(REEL_OP_page),
                        .args[0] = {.size = sizeof info - 1, .data = info}};
    cr_assert(times_add(&times, NULL, &page, true));
    cr_expect(times.is_deterministic);
}

Test(times, loading_behind_a_splash_screen_is_neither_slow_nor_late) {
    add_frames(FRAMES, true, 0);
    for (size_t i = 0; i < 20; i++) {
        frame(i)->draws = 1;
    }
    frame(8)->recorded[REEL_CAUSE_SCRIPT] = 50;
    frame(20)->links = frame(40)->links = 1;
    frame(20)->recorded[REEL_CAUSE_COMPILES] = 900;
    frame(40)->recorded[REEL_CAUSE_COMPILES] = 100;
    judge(2);
    expect_slow(0, 40, 40, REEL_CAUSE_COMPILES, 116);
    expect_slow(1, 8, 8, REEL_CAUSE_SCRIPT, 66);
    cr_expect_eq(times.result.loading_frames, 8);
    cr_assert_eq(times.result.late_load_count, 1);
    cr_expect(times.late_loads[0].frame == 40 && times.late_loads[0].milliseconds == 116);
}

Test(times, a_long_trace_is_drawn_around_its_jumps_and_in_a_spread) {
    add_frames(10000, true, 0);
    frame(1234)->recorder = 100;
    frame(4321)->drawn_area = 1 << 20;
    cr_assert(times_end_counting(&times) && times_choose_drawn(&times));
    size_t drawn = 0;
    for (size_t i = 0; i < times_count(&times); i++) {
        drawn += frame(i)->is_drawn;
    }
    cr_expect(frame(1234 - QUEUED_FRAMES)->is_drawn && frame(4321)->is_drawn && frame(9999)->is_spread);
    cr_expect_lt(drawn, 100);
}
