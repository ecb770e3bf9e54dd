#include "base/text.h"

#include <criterion/criterion.h>

static void expect_escaped_at(int before, int after, const char *raw, const char *escaped) {
    static const char filler[] = "abcdefghijklmnopqrstuvwxyz";
    bytes text = {0};
    bytes expected = {0};
    bytes written = {0};
    bytes_printf(&text, "%.*s%s%.*s", before, filler, raw, after, filler);
    bytes_printf(&expected, "\"%.*s%s%.*s\"", before, filler, escaped, after, filler);
    text_append_json(&written, text.data, text.size);
    cr_assert_str_eq(bytes_text(&written), bytes_text(&expected));
    bytes_free(&text);
    bytes_free(&expected);
    bytes_free(&written);
}

Test(text, json_escapes_a_character_wherever_it_is) {
    static const char *const cases[][2] = {{"\"", "\\\""},      {"\\", "\\\\"},      {"<", "\\u003c"},
                                           {"\x1F", "\\u001f"}, {"\x7F", "\\u007f"}, {"\xFF", "\xEF\xBF\xBD"},
                                           {"~", "~"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int before = 0; before < 20; before++) {
            for (int after = 0; after < 20; after++) {
                expect_escaped_at(before, after, cases[i][0], cases[i][1]);
            }
        }
    }
}
