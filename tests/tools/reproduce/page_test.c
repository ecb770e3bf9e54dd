/* Writing the page. tests/browser/reproducer-page.test.js runs it. */
#include "base/file.h"
#include "support/scratch.h"

#include <glreel/reproduce.h>

#include <criterion/criterion.h>

static reel_status write_page(const char *trace, const char *frames, reel_reproduce_result *result,
                              reel_error *error) {
    reel_input input;
    cr_assert_eq(reel_input_open(&(reel_input_desc){.path = trace}, &input, NULL), REEL_OK);
    reel_reproduce_desc desc = {&input, frames, scratch_path("bug.html"), .driver.no_gl = true};
    reel_status status = reel_reproduce_page(&desc, result, error);
    reel_input_close(&input);
    return status;
}

static size_t count_in(bytes *text, const char *words) {
    size_t count = 0;
    for (const char *at = bytes_text(text); (at = strstr(at, words)); at++) {
        count++;
    }
    return count;
}

Test(page, has_a_function_for_each_frame_and_both_kinds_of_context) {
    reel_reproduce_result result;
    reel_error error;
    cr_assert_eq(write_page(TESTS_DIR "/traces/version-2.reel", "0-", &result, &error), REEL_OK, "%s",
                 error.message);
    bytes text = {0};
    cr_assert_eq(file_read(scratch_path("bug.html"), SIZE_MAX, &text, NULL), REEL_OK);
    cr_assert_eq(text.size, result.size);
    cr_assert_eq(count_in(&text, "\n  *draw() {\n"), result.frames);
    cr_assert_eq(count_in(&text, "\n  setUp() {\n"), 0);
    cr_assert(count_in(&text, ", \"webgl\", ") > 0 && count_in(&text, ", \"webgl2\", ") > 0);
    bytes_free(&text);
}

Test(page, a_later_frame_has_a_set_up_and_its_own_number) {
    cr_assert_eq(write_page(TESTS_DIR "/traces/version-1.reel", "1", NULL, NULL), REEL_OK);
    bytes text = {0};
    cr_assert_eq(file_read(scratch_path("bug.html"), SIZE_MAX, &text, NULL), REEL_OK);
    cr_assert_eq(count_in(&text, "\n  number: 1,\n  setUp() {\n"), 1);
    bytes_free(&text);
}

Test(page, a_frame_that_is_not_there_leaves_no_file) {
    cr_assert_eq(write_page(TESTS_DIR "/traces/version-1.reel", "9000", NULL, NULL), REEL_ERROR_ARGUMENT);
    cr_assert_eq(file_size(scratch_path("bug.html")), 0);
}
