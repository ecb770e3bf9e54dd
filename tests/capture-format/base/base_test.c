#include "base/arena.h"
#include "base/file.h"
#include "base/json_writer.h"
#include "base/map.h"
#include "base/picture.h"
#include "base/text.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

Test(arena, stops_at_its_limit) {
    arena pool = {.limit = 100 * 1000};
    cr_assert_not_null(arena_alloc(&pool, 60 * 1000));
    cr_assert_null(arena_alloc(&pool, 60 * 1000));
    cr_assert_null(arena_array(&pool, SIZE_MAX / 2, 4));
    arena_free(&pool);
}

Test(arena, hands_out_zeros_also_from_memory_that_was_used) {
    uint64_t seed = 3;
    for (int round = 0; round < 3; round++) {
        arena pool = {0};
        /* Enough to go on in blocks of a huge page. */
        for (int i = 0; i < 20000; i++) {
            size_t size = test_random(&seed) % (i % 16 ? 100 : 10000) + 1;
            char *memory = arena_alloc(&pool, size);
            if (memory[0] || memcmp(memory, memory + 1, size - 1) != 0) {
                cr_assert_fail("allocation %d of round %d is not zeroed", i, round);
            }
            memset(memory, 0xFF, size);
        }
        arena_free(&pool);
    }
}

Test(file, is_read_whole_whatever_size_was_expected) {
    const char *path = scratch_path("sized");
    cr_assert_eq(reel_write_file(path, "12345", 5, NULL), REEL_OK);
    for (size_t expected = 0; expected < 8; expected++) {
        bytes contents = {0};
        FILE *file = fopen(path, "rb");
        cr_assert_eq(file_read_open(fileno(file), path, expected, 5, &contents, NULL), REEL_OK);
        fclose(file);
        cr_assert_str_eq(bytes_text(&contents), "12345");
        bytes_free(&contents);
    }
}

Test(map, agrees_with_an_array) {
    static char values[500];
    bool present[COUNT_OF(values)] = {0};
    map table = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 20000; step++) {
        uint32_t key = test_random(&seed) % COUNT_OF(values);
        if (map_get(&table, key) != (present[key] ? &values[key] : NULL)) {
            cr_assert_fail("wrong entry for key %u at step %d", key, step);
        }
        present[key] = test_random(&seed) % 2;
        if (present[key]) {
            map_put(&table, key, &values[key]);
        } else {
            map_remove(&table, key);
        }
    }
    map_free(&table);
}

Test(json_writer, keeps_text_as_text) {
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "a\"", "</script>\n\x01\xff");
    json_float(&json, "tenth", 0.1F);
    json_number(&json, "nan", NAN);
    json_end_object(&json);
    cr_assert(json_finish(&json));
    cr_assert_str_eq(bytes_text(&json.text),
                     "{\"a\\\"\":\"\\u003c/script>\\n\\u0001\xEF\xBF\xBD\",\"tenth\":0.1,\"nan\":null}\n");
    bytes_free(&json.text);
}

Test(json_writer, escapes_a_key_of_any_length) {
    static const char *const cases[][2] = {{"", ""},
                                           {"abc", "abc"},
                                           {"ab<", "ab\\u003c"},
                                           {"abcd\n", "abcd\\n"},
                                           {"\"bcdefghijk", "\\\"bcdefghijk"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_writer json = {.indented_depth = 1};
        bytes expected = {0};
        json_begin_object(&json, NULL);
        json_bool(&json, cases[i][0], true);
        json_end_object(&json);
        bytes_printf(&expected, "{\n  \"%s\": true\n}", cases[i][1]);
        cr_expect_str_eq(bytes_text(&json.text), bytes_text(&expected));
        bytes_free(&json.text);
        bytes_free(&expected);
    }
}

Test(text, escapes_markup_and_terminal_controls) {
    bytes out = {0};
    text_append_markup(&out, "<a b=\"&\">\x1b", 10);
    text_append_printable(&out, "\x1b[2J\xc3\xa9", 6);
    cr_assert_str_eq(bytes_text(&out), "&lt;a b=&#34;&amp;&#34;&gt;\xEF\xBF\xBD\\x1b[2J\xc3\xa9");
    bytes_free(&out);
}

Test(text, a_size_that_rounds_up_takes_the_next_unit) {
    reel_size_text sizes[] = {reel_format_size(999), reel_format_size(999949), reel_format_size(999960)};
    cr_expect_str_eq(sizes[0].text, "999 B");
    cr_expect_str_eq(sizes[1].text, "999.9 kB");
    cr_expect_str_eq(sizes[2].text, "1.0 MB");
}

Test(file, a_discarded_output_leaves_the_earlier_file) {
    const char *path = scratch_path("kept");
    cr_assert_eq(reel_write_file(path, "old", 3, NULL), REEL_OK);
    output_file file;
    cr_assert_eq(output_file_open(&file, path, NULL), REEL_OK);
    fputs("half", file.stream);
    output_file_discard(&file);

    bytes contents = {0};
    cr_assert_eq(file_read(path, 3, &contents, NULL), REEL_OK);
    cr_assert_str_eq(bytes_text(&contents), "old");
    cr_assert_eq(file_read(path, 2, &contents, NULL), REEL_ERROR_LIMIT);
    bytes_free(&contents);
}

Test(file, an_output_does_not_replace_a_recording_that_began_meanwhile) {
    const char *path = scratch_path("game.reel");
    output_file file;
    cr_assert_eq(output_file_open(&file, path, NULL), REEL_OK);
    FILE *recording = fopen(path, "w");
    cr_assert(file_claim(fileno(recording)));
    cr_assert_eq(output_file_commit(&file, NULL), REEL_ERROR_IO);
    fclose(recording);
    cr_assert_eq(reel_write_file(path, "new", 3, NULL), REEL_OK);
}

Test(file, a_replaced_file_keeps_its_permissions) {
    const char *path = scratch_path("private");
    umask(022);
    cr_assert_eq(reel_write_file(path, "old", 3, NULL), REEL_OK);
    cr_assert_eq(chmod(path, 0600), 0);
    cr_assert_eq(reel_write_file(path, "new", 3, NULL), REEL_OK);
    struct stat info;
    cr_assert_eq(stat(path, &info), 0);
    cr_assert_eq(info.st_mode & ACCESSPERMS, 0600);
}

Test(picture, survives_png_exactly) {
    picture original;
    cr_assert_eq(picture_create(&original, 7, 5, NULL), REEL_OK);
    uint64_t seed = 2;
    for (size_t i = 0; i < picture_size(&original); i++) {
        original.pixels[i] = (uint8_t)test_random(&seed);
    }
    picture copy;
    cr_assert_eq(picture_write_png(&original, scratch_path("a.png"), NULL), REEL_OK);
    cr_assert_eq(picture_read_png(&copy, scratch_path("a.png"), NULL), REEL_OK);
    cr_assert_arr_eq(copy.pixels, original.pixels, picture_size(&original));
    picture_free(&original);
    picture_free(&copy);
}
