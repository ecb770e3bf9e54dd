/* Trimming to chosen draws. */
#include "scene.h"

#include <criterion/criterion.h>

/* The draws of a frame, in their order. */
typedef enum pass {
    SHADOW,
    BACKGROUND, /* These three go into the scene's target. */
    OBJECT_WITH_SHADOW,
    FOREGROUND,
    POST_PROCESS,
    OVERLAY,
    PASS_COUNT,
} pass;

static scene page;
static uint64_t calls[PASS_COUNT]; /* In the last frame. */
static bytes kept_calls;

static void note_draw(pass which) {
    calls[which] = page.trace.calls - 1;
}

static void draw_texture(uint32_t target, uint32_t texture) {
    CALL(&page.trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(target));
    CALL(&page.trace, useProgram, OBJECT(page.textured.id));
    CALL(&page.trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
    CALL(&page.trace, drawArrays, INT(GL_TRIANGLES), INT(HALF), INT(3));
}

static void set_up(void) {
    static const uint32_t picture[2 + SIDE * SIDE] = {SIDE, SIDE};
    use_quick_renderer();
    page = start_scene(true);
    script *trace = &page.trace;
    uint32_t shadow = script_make_texture(trace, 1);
    uint32_t shadow_target = script_make_target(trace, shadow);
    uint32_t colors = script_make_texture(trace, 2);
    uint32_t target = script_make_target(trace, colors);
    for (int frame = 0; frame < 3; frame++) {
        CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(shadow_target));
        CALL(trace, clear, INT(GL_COLOR_BUFFER_BIT));
        paint(&page, shadow_target, HALF);
        note_draw(SHADOW);
        paint(&page, target, HALF);
        note_draw(BACKGROUND);
        draw_texture(target, shadow);
        note_draw(OBJECT_WITH_SHADOW);
        paint(&page, target, HALF);
        note_draw(FOREGROUND);
        draw_texture(0, colors);
        note_draw(POST_PROCESS);
        paint(&page, 0, HALF);
        note_draw(OVERLAY);
        CALL(trace, getParameter, INT(GL_VIEWPORT));
        CALL(trace, present, value_bytes(REEL_TYPE_IMAGE, picture, sizeof picture));
        CALL(trace, endFrame, INT(frame));
    }
    script_close(trace);
}

static void tear_down(void) {
    bytes_free(&kept_calls);
}

TestSuite(trim_draws, .init = set_up, .fini = tear_down);

static void note_kept(void *user, uint64_t call) {
    bytes_append(user, &call, sizeof call);
}

/* Both sets have a bit for each pass. */
static reel_trim_result assert_keeps(uint32_t chosen, bool drops_inputs, uint32_t expected) {
    reel_range ranges[PASS_COUNT];
    reel_set draws = {ranges};
    for (pass i = 0; i < PASS_COUNT; i++) {
        if (chosen >> i & 1) {
            ranges[draws.count++] = (reel_range){calls[i], calls[i]};
        }
    }
    kept_calls.size = 0;
    reel_trim_result result = trim_to_scratch(
        &(reel_trim_desc){page.trace.path, .driver = steady_driver(), .add_pictures = true, .draws = &draws,
                          .drops_inputs = drops_inputs, .kept = note_kept, .user = &kept_calls});
    uint32_t kept = 0;
    for (size_t i = 0; i < BYTES_COUNT(&kept_calls, uint64_t); i++) {
        for (pass which = 0; which < PASS_COUNT; which++) {
            kept |= (uint32_t)(BYTES_ITEMS(&kept_calls, uint64_t)[i] == calls[which]) << which;
        }
    }
    cr_assert_eq(kept, expected, "it keeps the passes 0x%x", kept);
    cr_assert_eq(result.draws, (uint64_t)__builtin_popcount(expected));
    cr_assert_eq(result.frames, 1);
    return result;
}

Test(trim_draws, a_draw_alone_needs_no_other_program_and_gets_a_new_picture) {
    reel_trim_result result = assert_keeps(1 << OVERLAY, false, 1 << OVERLAY);
    cr_assert_eq(trimmed_count(REEL_OP_linkProgram), 1);
    cr_assert_eq(trimmed_count(REEL_OP_texImage2D), 0);
    cr_assert_eq(trimmed_count(REEL_OP_getParameter), 0);
    cr_assert_eq(result.added_pictures, 1);
    cr_assert_eq(trimmed_count(REEL_OP_replayed), 1);
}

Test(trim_draws, the_draws_that_it_reads_stay_and_those_into_its_target_go) {
    uint32_t chosen = 1 << OBJECT_WITH_SHADOW | 1 << POST_PROCESS;
    cr_assert_eq(assert_keeps(chosen, false, chosen | 1 << SHADOW).input_draws, 1);
    cr_assert_eq(assert_keeps(chosen, true, chosen).input_draws, 0);
}

Test(trim_draws, calls_that_are_no_draws_are_refused) {
    reel_range range = {calls[OVERLAY] + 1, calls[OVERLAY] + 1};
    reel_error error;
    reel_trim_desc desc = {page.trace.path, .draws = &(reel_set){&range, 1}};
    cr_assert_eq(reel_trim(&desc, &(reel_sink){0}, NULL, &error), REEL_ERROR_ARGUMENT);
    cr_assert_not_null(strstr(error.message, "none of the chosen calls is a draw"));

    range = (reel_range){calls[OVERLAY], calls[OVERLAY]};
    desc.frames = &(reel_set){&(reel_range){0, 0}, 1};
    cr_assert_eq(reel_trim(&desc, &(reel_sink){0}, NULL, &error), REEL_ERROR_ARGUMENT);
}
