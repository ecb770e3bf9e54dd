#include "tools/inspect/script.h"

#include <glreel/diff.h>

#include <criterion/criterion.h>

static script traces[2];
static uint32_t textures[2][2];
static reel_input inputs[2];
static uint64_t shared_calls;

/* The same page twice, with other ids. */
static void set_up(void) {
    for (size_t side = 0; side < 2; side++) {
        traces[side] = script_open(side ? "b.reel" : "a.reel", side ? 500 : 0);
        script_context(&traces[side], false);
        script_make_program(&traces[side], true);
        textures[side][0] = script_make_texture(&traces[side], 0);
        textures[side][1] = script_make_texture(&traces[side], 0);
        CALL(&traces[side], endFrame, INT(side));
    }
    shared_calls = traces[0].calls;
}

static void tear_down(void) {
    reel_input_close(&inputs[0]);
    reel_input_close(&inputs[1]);
}

TestSuite(diff, .init = set_up, .fini = tear_down);

static reel_diff_result compare(bool with_results) {
    for (size_t side = 0; side < 2; side++) {
        script_close(&traces[side]);
        cr_assert_eq(reel_input_open(&(reel_input_desc){.path = traces[side].path}, &inputs[side], NULL),
                     REEL_OK);
    }
    reel_diff_result result;
    cr_assert_eq(reel_diff(&(reel_diff_desc){{&inputs[0], &inputs[1]}, with_results}, &result, NULL),
                 REEL_OK);
    return result;
}

static void add_other_answers(void) {
    for (size_t side = 0; side < 2; side++) {
        reel_record *asked = RECORD_GIVING(INT(1024 << side), getParameter, INT(GL_MAX_TEXTURE_SIZE));
        cr_assert_eq(reel_writer_add(traces[side].writer, asked, NULL), REEL_OK);
    }
}

Test(diff, ignores_ids_times_notes_and_answers) {
    CALL(&traces[0], note, STRING("only here"));
    add_other_answers();
    reel_diff_result result = compare(false);
    cr_assert_eq(result.kind, REEL_DIFF_NONE);
    cr_assert_eq(result.calls, shared_calls + 1);
}

Test(diff, compares_answers_on_request) {
    add_other_answers();
    cr_assert_eq(compare(true).kind, REEL_DIFF_RESULT);
}

Test(diff, tells_two_objects_apart) {
    CALL(&traces[0], bindTexture, INT(GL_TEXTURE_2D), OBJECT(textures[0][0]));
    CALL(&traces[1], bindTexture, INT(GL_TEXTURE_2D), OBJECT(textures[1][1]));
    reel_diff_result result = compare(false);
    cr_assert_eq(result.kind, REEL_DIFF_ARGUMENT);
    cr_assert_str_eq(result.parameter->name, "texture");
    cr_assert_eq(result.calls, shared_calls);
    cr_assert_eq(result.frames, 1);
}

Test(diff, finds_the_byte_in_data) {
    for (size_t side = 0; side < 2; side++) {
        CALL(&traces[side], bufferData, INT(GL_ARRAY_BUFFER), SHORTS(1, 2, 3 + side), INT(GL_STATIC_DRAW));
    }
    reel_diff_result result = compare(false);
    cr_assert(result.has_offset);
    cr_assert_eq(result.offset, 4);
}

Test(diff, sees_a_frame_that_ends_sooner) {
    CALL(&traces[0], flush);
    CALL(&traces[1], endFrame, INT(5));
    cr_assert_eq(compare(false).kind, REEL_DIFF_FUNCTION);
}

Test(diff, sees_a_call_on_another_context) {
    for (size_t side = 0; side < 2; side++) {
        script_context(&traces[side], false);
    }
    CALL(&traces[0], useContext, OBJECT(1));
    CALL(&traces[0], flush);
    CALL(&traces[1], flush);
    cr_assert_eq(compare(false).kind, REEL_DIFF_CONTEXT);
}

Test(diff, sees_other_context_attributes) {
    script_context(&traces[0], false);
    script_context(&traces[1], true);
    cr_assert_eq(compare(false).kind, REEL_DIFF_ARGUMENT);
}

Test(diff, sees_one_trace_end) {
    CALL(&traces[1], flush);
    reel_diff_result result = compare(false);
    cr_assert_eq(result.kind, REEL_DIFF_LENGTH);
    cr_assert_null(result.records[0]);
    cr_assert_eq(result.records[1]->call, shared_calls);
}
