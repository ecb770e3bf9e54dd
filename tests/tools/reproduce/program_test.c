/* The C that a reproducer is written in. tests/cli/export-program.test.js builds and runs it. */
#include "base/file.h"
#include "reproduce/program/c_text.h"
#include "support/scratch.h"

#include <glreel/reproduce.h>

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#define ASSERT_SPELLS(append, text, expected)                                                                \
    do {                                                                                                     \
        bytes out = {0};                                                                                     \
        append(&out, text, sizeof(text) - 1);                                                                \
        cr_assert_str_eq(bytes_text(&out), expected);                                                        \
        bytes_free(&out);                                                                                    \
    } while (0)

Test(c_text, a_string_has_no_trigraph_and_no_open_escape) {
    ASSERT_SPELLS(c_append_string, "a\"\\\n", "\"a\\\"\\\\\\n\"");
    ASSERT_SPELLS(c_append_string, "?\?\?/", "\"?\\?\\?/\"");
    ASSERT_SPELLS(c_append_string, "\0001\r\303\251", "\"\\0001\\015\\303\\251\"");
}

Test(c_text, a_comment_cannot_end_or_nest) {
    ASSERT_SPELLS(c_append_comment, "*/*/", "*\\/\\*\\/");
    ASSERT_SPELLS(c_append_comment, "*\\\n/ ?\?/ \0", "*\\\\x0A/ ?\\?/ \\x00");
}

Test(c_text, a_name_has_only_letters_digits_and_single_underscores) {
    ASSERT_SPELLS(c_append_words, "_Light[12].color\303\251", "_Light_12_color");
}

Test(c_text, a_float_keeps_its_bits) {
    bytes out = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        uint32_t bits = test_random(&seed);
        float value;
        memcpy(&value, &bits, sizeof value);
        out.size = 0;
        c_append_float(&out, value);
        char *end;
        float parsed = strtof(bytes_text(&out), &end);
        bool is_literal = strcmp(end, "f") == 0 && strpbrk(out.data, ".e");
        if (isfinite(value) && !(is_literal && parsed == value)) {
            cr_assert_fail("%08x became %s", bits, out.data);
        }
    }
    out.size = 0;
    c_append_float(&out, -0.0F);
    c_append_float(&out, -INFINITY);
    cr_assert_str_eq(bytes_text(&out), "-0.0f-INFINITY");
    bytes_free(&out);
}

Test(program, has_a_function_for_each_frame_and_counts_its_files) {
    reel_input input;
    cr_assert_eq(
        reel_input_open(&(reel_input_desc){.path = TESTS_DIR "/traces/version-2.reel"}, &input, NULL),
        REEL_OK);
    reel_reproduce_desc desc = {&input, "1-2", scratch_path("program")};
    reel_reproduce_result result;
    reel_error error;
    cr_assert_eq(reel_reproduce_program(&desc, &result, &error), REEL_OK, "%s", error.message);
    reel_input_close(&input);

    path_list files = {0};
    uint64_t size = 0;
    cr_assert_eq(folder_list(desc.output, &files, NULL), REEL_OK);
    for (size_t i = 0; i < files.count; i++) {
        size += file_size(files.paths[i]);
    }
    path_list_free(&files);
    cr_assert(result.frames == 2 && result.size == size);

    bytes source = {0};
    cr_assert_eq(file_read(scratch_path("program/main.c"), SIZE_MAX, &source, NULL), REEL_OK);
    cr_assert(strstr(bytes_text(&source), "    before_frame_1();\n    frame_1();\n    frame_2();\n"));
    bytes_free(&source);
}
