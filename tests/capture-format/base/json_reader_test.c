#include "base/bytes.h"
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

static bool texts_are_equal(const char *first, const char *second) {
    cJSON *a = json_parse(first, strlen(first));
    cJSON *b = json_parse(second, strlen(second));
    bool equal = json_equal(a, b);
    cJSON_Delete(a);
    cJSON_Delete(b);
    return equal;
}

Test(json_equal, ignores_only_the_order_of_members) {
    static const char *const values[] = {
        "null",
        "false",
        "true",
        "0",
        "1e999",
        "\"0\"",
        "[]",
        "{}",
        "[1,2]",
        "[2,1]",
        "[[]]",
        "{\"a\":1}",
        "{\"A\":1}",
        "{\"a\":1,\"a\":2}",
        "{\"a\":1,\"b\":2}",
        "{\"a\":2,\"b\":1}",
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            cr_expect_eq(texts_are_equal(values[i], values[j]), i == j, "%s, %s", values[i], values[j]);
        }
    }
    cr_expect(texts_are_equal("{\"a\":-0,\"b\":[1]}", "{\"b\":[1.0],\"a\":0}"));
    cr_expect_not(texts_are_equal("x", "x"));
}

Test(json_equal, finishes_on_deep_objects) {
    bytes text = {0};
    for (int i = 0; i < 200; i++) {
        bytes_puts(&text, "{\"a\":");
    }
    bytes_puts(&text, "0");
    for (int i = 0; i < 200; i++) {
        bytes_puts(&text, "}");
    }
    cr_expect(texts_are_equal(bytes_text(&text), bytes_text(&text)));
    bytes_free(&text);
}
