#include "captures.h"

#include "spector/capture.h"

#include <cJSON.h>
#include <criterion/criterion.h>
#include <iconv.h>
#include <math.h>
#include <stdlib.h>

static const char sample[] = "{\n"
                             "  'canvas': {'width': '32.5', 'height': 1.6e1},\n"
                             "  'commands': [\n"
                             "    {'name': 'LOG', 'text': 'é\\u00e9 \\ud83d\\ude00 \\ud800\\t\\/'},\n"
                             "    {'n\\u0061me': 'depthMask', 'commandArguments': [false, null, -0.5]}\n"
                             "  ]\n"
                             "}";

static void expect_sample(const void *data, size_t size) {
    imported result = import_file(write_scratch(data, size));
    expect_lines(&result, "createContext(context#1, 32, 16\n"
                          "éé 😀 \xEF\xBF\xBD\n"
                          "depthMask(false)");
}

Test(spector_json, reads_every_encoding_with_and_without_a_mark) {
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    bytes json = json_of(sample);
    for (size_t i = 0; i < 2 * COUNT_OF(encodings); i++) {
        bytes text = {0};
        bytes_printf(&text, "%s%s\r\n", i % 2 ? "\xEF\xBB\xBF" : "", bytes_text(&json));
        char recoded[4 * sizeof sample + 32];
        char *in = text.data;
        char *out = recoded;
        size_t left = text.size;
        size_t room = sizeof recoded;
        iconv_t converter = iconv_open(encodings[i / 2], "UTF-8");
        cr_assert_eq(iconv(converter, &in, &left, &out, &room), 0);
        iconv_close(converter);
        expect_sample(recoded, sizeof recoded - room);
        cr_expect_eq(spector_capture_sniff(write_scratch(recoded, sizeof recoded - room)),
                     SPECTOR_LIKE_A_CAPTURE);
        bytes_free(&text);
    }
    bytes_free(&json);
}

Test(spector_json, reads_the_same_wherever_a_read_ends) {
    bytes json = json_of(sample);
    bytes padded = {0};
    for (size_t shift = 0; shift < json.size; shift++) {
        padded.size = 0;
        memset(bytes_extend(&padded, JSON_FIRST_READ_SIZE - shift), ' ', JSON_FIRST_READ_SIZE - shift);
        bytes_append(&padded, json.data, json.size);
        expect_sample(padded.data, padded.size);
    }
    bytes_free(&padded);
    bytes_free(&json);
}

Test(spector_json, says_where_any_cut_is) {
    bytes json = json_of(sample);
    for (size_t size = 1; size < json.size; size++) {
        imported result = import_file(write_scratch(json.data, size));
        char place[64];
        snprintf(place, sizeof place, "(byte %zu): the JSON is cut off", size);
        cr_assert_eq(result.error.status, REEL_ERROR_FORMAT);
        cr_assert(strstr(result.error.message, place), "%s", result.error.message);
        cr_assert_eq(result.dump.size, 0);
    }
    bytes_free(&json);
}

static void expect_refusal(const char *text, reel_status status, const char *message) {
    bytes json = json_of(text);
    const char *path = write_scratch(json.data, json.size);
    imported result = import_file(path);
    cr_expect_eq(result.error.status, status, "%s: %s", text, result.error.message);
    cr_expect(strstr(result.error.message, message), "%s: %s", text, result.error.message);
    cr_expect_eq(strncmp(result.error.message, path, strlen(path)), 0);
    bytes_free(&result.dump);
    bytes_free(&json);
}

Test(spector_json, gives_the_place_and_cause_of_wrong_json) {
    static const char *const cases[][2] = {
        {"{\n 'é': [1,]}", "line 2, column 10 (byte 12): invalid JSON: expected a value"},
        {"{'a': [[1 2]]}", "column 11 (byte 10): invalid JSON: expected ',' or ']'"},
        {"{'a': {'b': 1 'c': 2}}", "expected ',' or '}'"},
        {"{'a': 1,}", "expected a key in double quotes"},
        {"{'a' 1}", "expected ':' after a key"},
        {"{'a': NaN}", "(byte 6): invalid JSON: expected a value"},
        {"{'a': nil}", "expected true, false or null"},
        {"{'a': 1.e3}", "expected a digit"},
        {"{'a': 'x\ny'}", "a line break or control character in a string"},
        {"{'a': '\\x'}", "an unknown escape"},
        {"{'a': '\\u12g4'}", "four hexadecimal digits"},
        {"{'commands': []} {}", "(byte 17): invalid JSON: more text follows"},
        {"{'commands': [{'name': 'flush'}, 7]}", "command 1: it has no \"name\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i][0], REEL_ERROR_FORMAT, cases[i][1]);
    }
    char deep[1000] = "{'a':";
    memset(deep + strlen(deep), '[', 900);
    expect_refusal(deep, REEL_ERROR_FORMAT, "nested more than 200 deep");
}

Test(spector_json, refuses_what_is_no_capture) {
    expect_refusal("", REEL_ERROR_ARGUMENT, "the file is empty");
    expect_refusal("[1]", REEL_ERROR_ARGUMENT, "does not begin with '{'");
    expect_refusal("{'commands': {}}", REEL_ERROR_ARGUMENT, "no \"commands\" array");
    expect_refusal("{'commands': [], 'glreel': {'version': 2}}", REEL_ERROR_UNSUPPORTED, "update glreel");
    expect_refusal("{'commands': [], 'glreel': {'trace': ['AAAA']}}", REEL_ERROR_FORMAT, "export it again");
    expect_refusal("{'commands': [], 'glreel': {'trace': ['?']}}", REEL_ERROR_FORMAT, "not valid base64");
}

static size_t allocations;

static void *count_allocation(size_t size) {
    allocations++;
    return malloc(size);
}

Test(spector_json, builds_no_tree_from_a_string_that_stands_for_a_number) {
    cJSON_InitHooks(&(cJSON_Hooks){count_allocation, free});
    char text[] = "[0,0,0]";
    cr_expect(isnan(node_number(&(node){.type = NODE_STRING, .text = text, .length = strlen(text)})));
    cr_expect_eq(allocations, 0);
}
