#include "base/error.h"
#include "base/json_reader.h"

#include <criterion/criterion.h>
#include <string.h>

#define REPLACED "\xEF\xBF\xBD"

Test(json_parse, keeps_a_string_around_what_a_c_string_cannot_hold) {
    static const char *const cases[][2] = {
        {"\"a\\ud83d\"", "a" REPLACED},
        {"\"\\ude00\\ud83d\\ud83d\\ude00\\ud83d\\u0041\"", REPLACED REPLACED "😀" REPLACED "A"},
        {"\"a\\u0000b\"", "a" REPLACED "b"},
        {" \"\\\\ud83d\\\\u\"\r\n", "\\ud83d\\u"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *tree = json_parse(cases[i][0], strlen(cases[i][0]));
        cr_assert(cJSON_IsString(tree), "%s", cases[i][0]);
        cr_expect_str_eq(tree->valuestring, cases[i][1]);
        cJSON_Delete(tree);
    }
}

Test(json_parse, refuses_all_but_one_whole_value) {
    static const char *const cases[] = {"", "{}x", "1 2", "{\"a\":1,", "\"\\uZZZZ\"", "\"\\u12", "\"\\"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_null(json_parse(cases[i], strlen(cases[i])), "%s", cases[i]);
    }
    cr_expect_null(json_parse("{}\0x", 4));
    cr_expect_null(json_parse(NULL, 4));
}
