#include "container/summary.h"
#include "support/records.h"

#include <criterion/criterion.h>

/* The summary of one frame, in `count` contexts that have the given description. */
static bytes summarise(const char *info, int count) {
    summary_builder summary = {0};
    summary_add(&summary, RECORD(page, JSON(info)), 0);
    for (int id = 1; id <= count; id++) {
        summary_add(&summary, RECORD(createContext, OBJECT(id), INT(4), INT(3), JSON(info)), id);
    }
    summary_add(&summary, RECORD(present, NONE), 1);
    summary_add(&summary, RECORD(endFrame, INT(0)), 1);
    bytes json = {0};
    cr_assert(summary_to_json(&summary, REEL_FORMAT_VERSION, &json));
    summary_free(&summary);
    return json;
}

static void expect_readable(const char *info, int count) {
    bytes json = summarise(info, count);
    reel_summary totals;
    bytes lost = {0};
    cr_expect(summary_parse(&json, &totals, &lost));
    cr_expect(totals.frames == 1 && totals.contexts == (uint64_t)count);
    bytes_free(&json);
}

static void expect_listed(const char *info, const char *expected) {
    bytes json = summarise(info, 1);
    cr_expect(strstr(bytes_text(&json), expected), "%s", bytes_text(&json));
    bytes_free(&json);
}

static void repeat(bytes *out, const char *text, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bytes_puts(out, text);
    }
}

Test(summary, reads_back_however_deep_a_description_is) {
    bytes info = {0};
    repeat(&info, "{\"a\":", CJSON_NESTING_LIMIT - 1);
    bytes_puts(&info, "0");
    repeat(&info, "}", CJSON_NESTING_LIMIT - 1);
    expect_readable(bytes_text(&info), 1);
    bytes_free(&info);
}

Test(summary, reads_back_however_much_descriptions_grow_by_escaping) {
    bytes info = {0};
    bytes_puts(&info, "{\"a\":\"");
    repeat(&info, "<", 65000);
    bytes_puts(&info, "\"}");
    expect_readable(bytes_text(&info), 70);
    bytes_free(&info);
}

Test(summary, too_large_to_be_ours_is_not_parsed) {
    bytes json = {0};
    bytes_puts(&json, "{\"a\":[");
    repeat(&json, "0,", 3 << 20);
    bytes_puts(&json, "0]}");
    reel_summary totals;
    bytes lost = {0};
    cr_expect_not(summary_parse(&json, &totals, &lost));
    bytes_free(&json);
}

Test(summary, has_seconds_that_are_a_duration) {
    static const char *const cases[] = {"{}", "{\"seconds\":1e999}", "{\"seconds\":-1}"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bytes json = {.data = (char *)cases[i], .size = strlen(cases[i])};
        reel_summary totals;
        bytes lost = {0};
        cr_expect(summary_parse(&json, &totals, &lost) && totals.seconds == 0, "%s", cases[i]);
    }
}

Test(summary, keeps_its_own_counts_when_a_description_repeats_their_keys) {
    expect_listed("{\"id\":7,\"id\":8,\"frames\":5,\"frames\":6}",
                  "\"contexts\":[{\"id\":1,\"version\":1,\"frames\":1,\"width\":4,\"height\":3}]");
}

Test(summary, keeps_a_page_whose_title_was_cut_inside_a_character) {
    expect_listed("{\"title\":\"a\\ud83d\",\"checkErrors\":true}",
                  "\"page\":{\"title\":\"a\xEF\xBF\xBD\",\"checkErrors\":true}");
}
