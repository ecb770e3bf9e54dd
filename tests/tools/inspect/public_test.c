/* The tools that describe and export a trace, through their public headers. */
#include "base/json_reader.h"
#include "script.h"
#include "support/scratch.h"

#include <glreel/describe.h>
#include <glreel/diff.h>
#include <glreel/export.h>
#include <glreel/play.h>
#include <glreel/state.h>
#include <glreel/trim.h>

#include <criterion/criterion.h>
#include <stdlib.h>

static reel_input input;
static FILE *stream;
static char *printed;
static size_t printed_size;
static cJSON *tree;

/* Two frames, of one draw and of two. */
static void set_up(void) {
    script trace = script_open("page.reel", 0);
    script_context(&trace, false);
    script_make_program(&trace, false);
    script_make_triangles(&trace);
    for (int draw = 0; draw < 3; draw++) {
        CALL(&trace, drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
        if (draw != 1) {
            script_end_frame(&trace);
        }
    }
    script_close(&trace);
    cr_assert_eq(reel_input_open(&(reel_input_desc){.path = trace.path}, &input, NULL), REEL_OK);
    stream = open_memstream(&printed, &printed_size);
}

static void tear_down(void) {
    reel_input_close(&input);
    fclose(stream);
    free(printed);
    cJSON_Delete(tree);
}

TestSuite(tools, .init = set_up, .fini = tear_down);

static const cJSON *printed_member(const char *key) {
    fflush(stream);
    cJSON_Delete(tree);
    tree = json_parse(printed, printed_size);
    cr_assert_not_null(json_member(tree, key), "%s is not in %s", key, printed);
    return json_member(tree, key);
}

Test(tools, info_gives_the_counts_that_it_writes) {
    reel_summary summary;
    cr_assert_eq(reel_info(&(reel_info_desc){&input, .json = true, .verify = true}, stream, &summary, NULL),
                 REEL_OK);
    cr_expect_eq(summary.draws, 3);
    cr_expect_eq(printed_member("draws")->valueint, 3);
    cr_expect(cJSON_IsTrue(printed_member("verified")));
}

Test(tools, dump_lists_what_passes_every_filter) {
    reel_set frames = {&(reel_range){1, 1}, 1};
    reel_dump_desc desc = {input.reader, &frames, .functions = "nothing", .json = true};
    cr_assert_eq(reel_dump(&desc, stream, NULL), REEL_ERROR_ARGUMENT);
    desc.functions = "DRAW*";
    cr_assert_eq(reel_dump(&desc, stream, NULL), REEL_END);
    cr_expect_eq(cJSON_GetArraySize(printed_member("records")), 2);
}

Test(tools, state_is_that_of_the_replayer_as_it_stands) {
    reel_replayer *replayer;
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, NULL), REEL_OK);
    cr_assert_eq(reel_play(&(reel_play_desc){.reader = input.reader, .replayer = replayer}, NULL), REEL_END);
    cr_assert_eq(reel_state_write_json(&(reel_state_desc){replayer, .context = 99}, stream, NULL),
                 REEL_ERROR_ARGUMENT);
    cr_assert_eq(reel_state_write_json(&(reel_state_desc){replayer, .frame = 1}, stream, NULL), REEL_OK);
    cr_expect_eq(cJSON_GetArraySize(printed_member("programs")), 1);
    cr_expect_eq(printed_member("frame")->valueint, 1);
    reel_replayer_destroy(replayer);
}

Test(tools, an_export_has_a_file_for_each_frame_and_reads_back) {
    reel_export_desc desc = {&input, "0-", scratch_path("out.json"), .pictures = REEL_EXPORT_NO_PICTURES,
                             .json = stream};
    cr_assert_eq(reel_export(&desc, NULL), REEL_OK);
    cr_assert_eq(reel_export(&desc, NULL), REEL_ERROR_IO, "the files exist now");
    const cJSON *second = cJSON_GetArrayItem(printed_member("captures"), 1);
    cr_expect_eq(json_member(second, "draws")->valueint, 2);

    reel_input capture;
    reel_diff_result result;
    cr_assert_eq(reel_input_open(&(reel_input_desc){.path = scratch_path("out-000000.json")}, &capture, NULL),
                 REEL_OK);
    cr_assert_eq(reel_diff(&(reel_diff_desc){{&input, &capture}}, &result, NULL), REEL_OK);
    cr_expect(result.kind == REEL_DIFF_LENGTH && result.frames == 1);
    reel_input_close(&capture);
}
