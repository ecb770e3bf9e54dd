/* Which frames differ, what is drawn to find that out, and how the changes are named. */
#include "compared.h"

#include <criterion/criterion.h>

enum {
    FRAMES = 12,
    WHOLE = 0, /* The first vertex of each triangle. */
    HALF = 3,
};

static script_program start(script *trace, bool is_textured) {
    script_context(trace, false);
    script_make_triangles(trace);
    script_program program = script_make_program(trace, is_textured);
    script_set_color(trace, &program, 1, 0.5f, 0.25f);
    return program;
}

static void draw(script *trace, int first) {
    CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(first), INT(3));
}

static void clear(script *trace) {
    CALL(trace, clear, INT(GL_COLOR_BUFFER_BIT));
}

static void bind_target(script *trace, uint32_t framebuffer) {
    CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
}

static void plain_frames(script *trace, int count) {
    for (int frame = 0; frame < count; frame++) {
        clear(trace);
        draw(trace, HALF);
        script_end_frame(trace);
    }
}

static void wrong_uniform(script *trace, bool is_new) {
    script_program program = start(trace, false);
    for (int frame = 0; frame < 10000; frame++) {
        float blue = is_new && (frame == 73 || frame == 9000) ? 0.5f : 0;
        clear(trace);
        CALL(trace, uniform4f, OBJECT(program.colors[1]), NUMBER(0), NUMBER(0), NUMBER(blue), NUMBER(0));
        draw(trace, HALF);
        script_end_frame(trace);
    }
}

Test(frames, of_ten_thousand_only_those_that_differ_are_drawn) {
    compared outcome = compare_builds(wrong_uniform, NULL);
    EXPECT_LINE(outcome, "pictures differ in 2 of 10000 frames: 73,9000");
    EXPECT_LINE(outcome, "frame 73, draw 0 of program #503: colors[1] was (0, 0, 0, 0), is (0, 0, 0.5, 0)");
    cr_expect_eq(outcome.result.draws, 4);
}

static void lost_added_and_moved(script *trace, bool is_new) {
    script_program program = start(trace, false);
    static const int reds[][2][5] = {{{1, 2, 3}, {1, 3}}, {{1, 3}, {1, 3, 2}}, {{1, 2, 3, 4}, {2, 3, 4, 1}}};
    for (size_t frame = 0; frame < COUNT_OF(reds); frame++) {
        clear(trace);
        for (const int *red = reds[frame][is_new]; *red; red++) {
            script_set_color(trace, &program, (float)*red / 4, 0, 0);
            draw(trace, *red % 2 ? HALF : WHOLE);
        }
        script_end_frame(trace);
    }
}

Test(frames, draws_are_aligned) {
    compared outcome = compare_builds(lost_added_and_moved, NULL);
    EXPECT_LINE(outcome, "frame 0, draw 1 of program #3: lost: drawArrays(TRIANGLES, 0, 3) on the canvas");
    EXPECT_LINE(outcome, "frame 1, draw 2 of program #503: added: drawArrays(TRIANGLES, 0, 3) on the canvas");
    EXPECT_LINE(outcome, "frame 2, draw 3 of program #503: moved: it was draw 0");
    cr_expect_eq(count_change_lines(&outcome), 3, "%s", outcome.text);
}

static void failing_draw(script *trace, bool is_new) {
    start(trace, false);
    if (is_new) {
        CALL(trace, enableVertexAttribArray, INT(1));
    }
    plain_frames(trace, 1);
}

Test(frames, a_draw_that_now_fails_says_why) {
    compared outcome = compare_builds(failing_draw, NULL);
    EXPECT_TEXT(outcome, "which fails with INVALID_OPERATION: an enabled attribute has no buffer");
}

/* Other ids, units, locations, offsets and order, a probing context, and state that is switched off. */
static void refactored(script *trace, bool is_new) {
    if (is_new) {
        script_context(trace, false);
    }
    script_program program = start(trace, true);
    for (int i = 0; i < 2; i++) {
        int sampler = is_new ? 1 - i : i;
        CALL(trace, activeTexture, INT(GL_TEXTURE0 + i));
        script_make_texture(trace, (uint8_t)(100 * sampler));
        CALL(trace, uniform1i, OBJECT(program.samplers[sampler]), INT(i));
    }
    if (is_new) {
        CALL(trace, bufferData, INT(GL_ARRAY_BUFFER), FLOATS(9, -1, 1, 7, 1, -1, 7, -1, -1),
             INT(GL_STATIC_DRAW));
        CALL(trace, vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(12), INT(4));
        CALL(trace, bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(CREATE(trace, createBuffer)));
        CALL(trace, bufferData, INT(GL_ELEMENT_ARRAY_BUFFER), SHORTS(2, 1, 0), INT(GL_STATIC_DRAW));
        CALL(trace, blendFunc, INT(GL_ONE), INT(GL_ONE));
    }
    clear(trace);
    script_add(trace, is_new ? RECORD(drawElements, INT(GL_TRIANGLES), INT(3), INT(GL_UNSIGNED_SHORT), INT(0))
                             : RECORD(drawArrays, INT(GL_TRIANGLES), INT(HALF), INT(3)));
    script_end_frame(trace);
}

Test(frames, a_refactor_needs_no_drawing) {
    compared outcome = compare_builds(refactored, NULL);
    cr_expect_str_eq(outcome.text,
                     "no picture differs in 1 frame: their draws get the same state and data\n");
    cr_expect_eq(outcome.result.drawn_frames, 0);
}

static void hidden_change(script *trace, bool is_new) {
    script_program program = start(trace, false);
    clear(trace);
    script_set_color(trace, &program, is_new, 0, 0);
    draw(trace, HALF);
    script_set_color(trace, &program, 0, 1, 0);
    draw(trace, HALF);
    script_end_frame(trace);
}

Test(frames, a_change_that_does_not_show_is_no_difference) {
    compared outcome = compare_builds(hidden_change, NULL);
    cr_expect_str_eq(outcome.text, "no picture differs in 1 frame, though the draws of 1 do\n");
}

static void earlier_upload(script *trace, bool is_new) {
    start(trace, true);
    uint32_t late = script_make_texture(trace, is_new ? 90 : 0);
    script_make_texture(trace, 7);
    plain_frames(trace, FRAMES - 1);
    CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(late));
    plain_frames(trace, 1);
}

Test(frames, an_earlier_upload_shows_in_a_frame_of_equal_calls) {
    compared outcome = compare_builds(earlier_upload, NULL);
    EXPECT_TEXT(outcome, "frame 11, draw 0 of program #503: texture first was 8x8 RGBA #");
    EXPECT_TEXT(outcome, "(given in frame 0, call ");
    cr_expect_eq(outcome.result.drawn_frames, 1);
}

static void earlier_target(script *trace, bool is_new) {
    script_program program = start(trace, true);
    uint32_t baked = script_make_texture(trace, 0);
    uint32_t target = script_make_target(trace, baked);
    script_make_texture(trace, 100);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == 3) {
            bind_target(trace, target);
            script_set_color(trace, &program, is_new ? 0.5f : 1, 1, 1);
            draw(trace, HALF);
            script_set_color(trace, &program, 1, 1, 1);
        } else if (frame == 9) {
            CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(baked));
        }
        bind_target(trace, 0);
        plain_frames(trace, 1);
    }
}

Test(frames, an_earlier_target_is_traced_to_its_draw) {
    for (int is_chosen = 0; is_chosen < 2; is_chosen++) {
        compared outcome = compare_builds(earlier_target, is_chosen ? "2,9" : NULL);
        EXPECT_LINE(outcome,
                    "frame 3, draw 0 of program #503: colors[0] was (1, 1, 1, 1), is (0.5, 1, 1, 1)");
        EXPECT_TEXT(outcome, "frame 9, draw 0 of program #503: texture first was 8x8 RGBA #");
        cr_expect_eq(outcome.differing_frames, is_chosen ? 1 : 3);
        cr_expect_eq(outcome.result.drawn_frames, outcome.differing_frames + 1);
    }
}

static uint32_t fill_mode;
static reel_value fill_corners;
static bool fill_is_culled;

/* A target that is never cleared, of which frame 2 differs. */
static void post_processed(script *trace, bool is_new) {
    script_program program = start(trace, true);
    uint32_t filled = script_make_texture(trace, 0);
    uint32_t target = script_make_target(trace, filled);
    uint32_t source = script_make_texture(trace, 100);
    CALL(trace, bufferData, INT(GL_ARRAY_BUFFER), fill_corners, INT(GL_STATIC_DRAW));
    CALL(trace, cullFace, INT(fill_is_culled ? GL_FRONT : GL_BACK));
    CALL(trace, enable, INT(GL_CULL_FACE));
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int pass = 0; pass < 2; pass++) {
            bind_target(trace, pass ? 0 : target);
            CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(pass ? filled : source));
            script_set_color(trace, &program, is_new && frame == 2 && !pass ? 0.5f : 1, 1, 1);
            CALL(trace, drawArrays, INT(fill_mode), INT(0), INT(fill_corners.size / 8));
        }
        script_end_frame(trace);
    }
}

Test(frames, a_draw_that_fills_its_target_ends_the_past_of_that) {
    const struct {
        uint32_t mode;
        reel_value corners;
        bool fills;
        bool is_culled;
    } cases[] = {
        {GL_TRIANGLES, FLOATS(-1, -1, 3, -1, -1, 3), true},
        {GL_TRIANGLES, FLOATS(-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1), true},
        {GL_TRIANGLE_STRIP, FLOATS(-1, -1, 1, -1, -1, 1, 1, 1), true},
        {GL_TRIANGLE_FAN, FLOATS(-1, -1, 1, -1, 1, 1, -1, 1), true},
        {GL_TRIANGLE_FAN, FLOATS(-1, -1, 1, -1, 1, 1, -1, 1), false, true},
        {GL_TRIANGLES, FLOATS(-1, -1, 2, -1, -1, 3)},
        {GL_TRIANGLES, FLOATS(-1, -1, 5, -1, -1, 5)}, /* The far plane cuts it. */
        {GL_TRIANGLES, FLOATS(-1, -1, 1, -1, 1, 1, -1, -1, 1, -1, 1, 1)},
        {GL_TRIANGLE_STRIP, FLOATS(-1, -1, 1, -1, -1, 1, 1, 0.5f)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fill_mode = cases[i].mode;
        fill_corners = cases[i].corners;
        fill_is_culled = cases[i].is_culled;
        compared outcome = compare_builds(post_processed, NULL);
        cr_expect_eq(outcome.result.drawn_frames, cases[i].fills ? 1 : FRAMES, "case %zu", i);
        cr_expect_eq(count_change_lines(&outcome), !cases[i].is_culled, "case %zu: %s", i, outcome.text);
    }
}

static void swapped_targets(script *trace, bool is_new) {
    start(trace, true);
    uint32_t textures[2];
    for (int i = 0; i < 2; i++) {
        textures[i] = script_make_texture(trace, 0);
        script_make_target(trace, textures[i]);
        CALL(trace, clearColor, NUMBER(i), NUMBER(1), NUMBER(0), NUMBER(1));
        clear(trace);
    }
    bind_target(trace, 0);
    CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(textures[is_new]));
    plain_frames(trace, 1);
}

Test(frames, another_target_of_the_same_frame_is_a_change) {
    compared outcome = compare_builds(swapped_targets, NULL);
    EXPECT_TEXT(outcome, "frame 0, draw 0 of program #503: texture first was 8x8 RGBA #");
}

static void other_machine(script *trace, bool is_new) {
    const char *info = is_new ? "{\"parameters\":{\"SAMPLES\":8},\"mediumpBits\":16}"
                              : "{\"parameters\":{\"SAMPLES\":4},\"mediumpBits\":32}";
    CALL(trace, createContext, OBJECT(++trace->last_id), INT(SIDE), INT(SIDE), JSON(info));
    clear(trace);
    script_end_frame(trace);
}

Test(frames, what_the_recording_machine_chose_does_not_count) {
    cr_expect_eq(compare_builds(other_machine, NULL).result.drawn_frames, 0);
}

static void shorter_and_smaller(script *trace, bool is_new) {
    start(trace, false);
    plain_frames(trace, 2);
    CALL(trace, resize, INT(SIDE), INT(is_new ? 4 : SIDE));
    plain_frames(trace, is_new ? 1 : 5);
}

Test(frames, lengths_and_sizes_count) {
    compared outcome = compare_builds(shorter_and_smaller, NULL);
    EXPECT_LINE(outcome,
                "the old trace has 7 frames and the new one has 3; pictures differ in 1 of 3 frames: 2");
    EXPECT_LINE(outcome, "frame 2: the picture was 8x8, is 8x4");
    cr_expect(outcome.result.lacks_frames);
    cr_expect_not(compare_builds(shorter_and_smaller, "0-1").result.lacks_frames);
}
