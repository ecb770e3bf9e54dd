/* Draws that cover a target together end its past. assert_trims sees to it that the pixels stay. */
#include "inspect/trim/passes.h"
#include "scene.h"

#include <criterion/criterion.h>

enum {
    FRAMES = 12,
    SKY_INSTANCES = 3,
};

TestSuite(trim_cover, .init = use_quick_renderer);

/* An object, then a sky behind it, in a target of which only the depth is ever cleared. */
static scene sky_scene(int sky, int frames) {
    scene page = start_webgl2_scene(false);
    script *trace = &page.trace;
    uint32_t texture = script_make_texture(trace, 7);
    uint32_t target = script_make_target(trace, texture);
    uint32_t depth = CREATE(trace, createRenderbuffer);
    CALL(trace, bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(depth));
    CALL(trace, renderbufferStorage, INT(GL_RENDERBUFFER), INT(GL_DEPTH24_STENCIL8), INT(SIDE), INT(SIDE));
    CALL(trace, framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(GL_DEPTH_STENCIL_ATTACHMENT),
         INT(GL_RENDERBUFFER), OBJECT(depth));
    CALL(trace, enable, INT(GL_STENCIL_TEST));
    for (int frame = 0; frame < frames; frame++) {
        CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(target));
        CALL(trace, clear, INT(GL_DEPTH_BUFFER_BIT));
        CALL(trace, enable, INT(GL_DEPTH_TEST));
        CALL(trace, depthRange, NUMBER(0), NUMBER(0.5));
        paint(&page, target, HALF);
        CALL(trace, depthRange, NUMBER(0.75), NUMBER(1));
        script_set_color(trace, &page.plain, 0, (float)frame / (float)frames, 1);
        CALL(trace, drawArraysInstanced, INT(GL_TRIANGLES), INT(sky), INT(3), INT(SKY_INSTANCES));
        CALL(trace, disable, INT(GL_DEPTH_TEST));
        show(&page, texture);
        CALL(trace, discard);
    }
    return page;
}

Test(trim_cover, an_object_and_the_sky_behind_it_end_the_past_together) {
    scene page = sky_scene(WHOLE, FRAMES);
    reel_trim_result result = finish(&page, "last");

    /* The frame before shows between the object and the sky. */
    cr_assert_eq(result.setup_draws, 2);
    cr_assert_geq(result.covered_images, 1);
    cr_assert_eq(result.stored_images, 0);
    cr_assert_eq(assert_trims(page.trace.path, (trimming){"4,last"}).setup_draws, 2 * 2);
}

Test(trim_cover, a_sky_with_a_hole_does_not) {
    scene page = sky_scene(HALF, FRAMES);
    reel_trim_result result = finish(&page, "last");
    cr_assert_eq(result.setup_draws, 0);
    cr_assert_eq(result.stored_images, 1);

    result = assert_trims(page.trace.path, (trimming){"last", .history = UINT32_MAX});
    cr_assert_eq(result.setup_draws, 2 * (FRAMES - 1));
    cr_assert_eq(result.stored_images, 0);
}

/* Each frame draws into a part of a target. The rest was drawn once, and shows too. */
static uint64_t draws_kept_for_viewport(int first_vertex) {
    scene page = start_scene(false);
    uint32_t texture = script_make_texture(&page.trace, 7);
    uint32_t target = script_make_target(&page.trace, texture);
    paint(&page, target, WHOLE);
    for (int frame = 0; frame < 6; frame++) {
        CALL(&page.trace, viewport, INT(1), INT(2), INT(5), INT(4));
        paint(&page, target, first_vertex);
        CALL(&page.trace, viewport, INT(0), INT(0), INT(SIDE), INT(SIDE));
        show(&page, texture);
    }
    return finish(&page, "last").setup_draws;
}

Test(trim_cover, a_viewport_that_is_drawn_over_needs_only_what_lies_around_it) {
    cr_assert_eq(draws_kept_for_viewport(WHOLE), 2);
    cr_assert_eq(draws_kept_for_viewport(HALF), 6);
}

Test(trim_cover, a_blend_that_leaves_the_same_on_black_and_on_white_is_no_cover) {
    scene page = start_scene(false);
    script *trace = &page.trace;
    uint32_t texture = script_make_texture(trace, 7);
    uint32_t target = script_make_target(trace, texture);
    CALL(trace, blendFunc, INT(GL_ZERO), INT(GL_ONE_MINUS_DST_COLOR));
    for (int frame = 0; frame < 4; frame++) {
        CALL(trace, enable, INT(GL_BLEND));
        paint(&page, target, WHOLE);
        CALL(trace, disable, INT(GL_BLEND));
        show(&page, texture);
    }
    cr_assert_eq(finish(&page, "last").setup_draws, 3);
}

Test(trim_cover, a_target_is_not_blamed_for_showing_one_that_is_not_covered) {
    scene page = start_scene(false);
    script *trace = &page.trace;
    uint32_t trail = script_make_texture(trace, 7);
    uint32_t trail_target = script_make_target(trace, trail);
    uint32_t copy = script_make_texture(trace, 9);
    uint32_t copy_target = script_make_target(trace, copy);
    for (int frame = 0; frame < 6; frame++) {
        paint(&page, trail_target, HALF);
        CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(copy_target));
        CALL(trace, useProgram, OBJECT(page.textured.id));
        CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(trail));
        CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(WHOLE), INT(3));
        show(&page, copy);
    }
    cr_assert_eq(finish(&page, "last").setup_draws, 5);
}

static uint64_t draws_needed_for(const scene *page, trim_goal goal) {
    reel_range last = {page->trace.frames - 1, page->trace.frames - 1};
    reel_trim_desc desc = {page->trace.path, &(reel_set){&last, 1}, .driver = steady_driver()};
    selection chosen;
    cr_assert_eq(trim_find_needed(&desc, goal, &chosen, NULL, NULL), REEL_OK);
    uint64_t draws = chosen.setup_draws;
    selection_free(&chosen);
    return draws;
}

Test(trim_cover, a_replay_needs_only_the_earlier_draws_of_its_goal) {
    scene page = sky_scene(WHOLE, 100);
    script_close(&page.trace);
    cr_assert_eq(draws_needed_for(&page, TRIM_FOR_FRAMES), 0);
    cr_assert_eq(draws_needed_for(&page, TRIM_FOR_DRAWS), 2);

    /* The frame begins with the canvas as the one before left it. */
    cr_assert_eq(draws_needed_for(&page, TRIM_FOR_STATE), 3);
}

Test(trim_cover, the_state_needs_even_an_image_that_no_frame_shows) {
    scene page = start_scene(false);
    paint(&page, script_make_target(&page.trace, script_make_texture(&page.trace, 7)), HALF);
    script_end_frame(&page.trace);
    script_end_frame(&page.trace);
    script_close(&page.trace);
    cr_assert_eq(draws_needed_for(&page, TRIM_FOR_DRAWS), 0);
    cr_assert_eq(draws_needed_for(&page, TRIM_FOR_STATE), 1);
}

Test(trim_cover, a_replay_tries_nothing_where_that_would_cost_more_than_it_saves) {
    scene page = sky_scene(WHOLE, 4);
    script_close(&page.trace);
    cr_assert_eq(draws_needed_for(&page, TRIM_FOR_FRAMES), 2 * 3);
}
