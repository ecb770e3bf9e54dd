#include "blocks.h"
#include "container/payloads.h"
#include "container/prediction.h"
#include "support/records.h"
#include "support/scratch.h"

#include <glreel/output.h>
#include <glreel/trace.h>

#include <criterion/criterion.h>

enum {
    FRAMES = 60
};

/* A ramp with a noisy square that moves over it. The size changes now and then, down to a single column. */
static void paint(bytes *picture, uint32_t frame) {
    static const reel_image sizes[] = {{131, 97}, {131, 97}, {131, 97}, {1, 9000}, {9000, 1}, {97, 131}};
    reel_image size = sizes[frame / 10];
    uint64_t seed = frame + 1;
    picture->size = 0;
    bytes_append(picture, &size, sizeof size);
    for (uint32_t y = 0; y < size.height; y++) {
        for (uint32_t x = 0; x < size.width; x++) {
            bool is_noise = frame % 25 == 24 || (x - frame % 10 < 20 && y - frame % 7 < 20);
            uint32_t pixel = is_noise ? test_random(&seed) : 0xFF000000 | (x * 3 + (y * 5 << 8));
            bytes_append(picture, &pixel, sizeof pixel);
        }
    }
}

static void expect_frames(const char *path) {
    reel_reader *reader;
    const reel_record *record;
    bytes expected = {0};
    uint32_t frame = 0;
    cr_assert_eq(reel_reader_open(&(reel_reader_desc){.path = path}, &reader, NULL), REEL_OK);
    while (reel_reader_next(reader, &record, NULL) == REEL_OK) {
        if (record->function->opcode == REEL_OP_present) {
            paint(&expected, frame++);
            cr_assert_eq(record->args[0].size, expected.size);
            cr_assert(memcmp(record->args[0].data, expected.data, expected.size) == 0, "frame %u", frame - 1);
        }
    }
    cr_assert_eq(frame, FRAMES);
    reel_reader_destroy(reader);
    bytes_free(&expected);
}

static uint64_t write_frames(const char *path, uint32_t count) {
    reel_writer *writer;
    bytes picture = {0};
    cr_assert_eq(reel_writer_open(&(reel_writer_desc){path, .overwrite = true}, &writer, NULL), REEL_OK);
    for (uint32_t frame = 0; frame < count; frame++) {
        paint(&picture, frame);
        reel_value image = value_bytes(REEL_TYPE_IMAGE, picture.data, picture.size);
        cr_assert_eq(reel_writer_add(writer, RECORD(present, image), NULL), REEL_OK);
        cr_assert_eq(reel_writer_add(writer, RECORD(endFrame, INT(frame)), NULL), REEL_OK);
    }
    cr_assert_eq(reel_writer_finish(writer, NULL, NULL), REEL_OK);
    uint64_t size = reel_writer_summary(writer).file_size;
    reel_writer_destroy(writer);
    bytes_free(&picture);
    return size;
}

Test(pictures, come_back_exactly_through_changes_of_scene_and_size) {
    const char *path = scratch_path("pictures.reel");
    write_frames(path, FRAMES);
    expect_frames(path);
}

Test(pictures, take_little_more_room_than_their_noise) {
    const char *path = scratch_path("small.reel");
    uint64_t noise_size = 20 * 20 * 4;
    cr_assert_lt(write_frames(path, 20) - write_frames(path, 0), 20 * noise_size * 3 / 2);
}

/* A body for two by two pixels. */
typedef struct small_body {
    prediction_head head;
    uint8_t marks_and_residuals[16];
    size_t count;
} small_body;

enum {
    BLOCK_BEFORE = 1, /* As a base's offset: replaced by that of the block before. */
    THIS_BLOCK = 2,
};

static const small_body first = {
    {2, 2}, {15, 2, 1, 0, /* R */ 10, 200, /* G */ 20, 5, /* B */ 30, /* A */ 255}, 10};
static const small_body second = {{2, 2, BLOCK_BEFORE}, {16, 16, 4, 16, /* B */ 1}, 5};

/* Writes the blocks, and loads only the last. */
static reel_status load_last(const small_body *bodies, size_t count, uint8_t pixels[16], reel_error *error) {
    bytes file = {0};
    file_header header = file_header_current();
    bytes_append(&file, &header, sizeof header);
    uint64_t offset = 0;
    for (size_t i = 0; i < count; i++) {
        small_body body = bodies[i];
        const uint64_t bases[] = {0, [BLOCK_BEFORE] = offset, [THIS_BLOCK] = file.size};
        body.head.base_offset = bases[body.head.base_offset];
        offset = file.size;
        append_block(&file, BLOCK_PICTURE, &body, sizeof body.head + body.count);
    }
    const char *path = scratch_path("blocks.reel");
    cr_assert_eq(reel_write_file(path, file.data, file.size, NULL), REEL_OK);
    block_source source;
    payload_cache cache = {0};
    const bytes *picture;
    cr_assert_eq(block_source_open(&source, path, NULL), REEL_OK);
    reel_status status = payload_cache_get(&cache, &source, offset, &picture, error);
    if (status == REEL_OK) {
        cr_assert_eq(picture->size, sizeof(reel_image) + 16);
        memcpy(pixels, picture->data + sizeof(reel_image), 16);
    }
    payload_cache_clear(&cache);
    block_source_close(&source);
    bytes_free(&file);
    return status;
}

Test(pictures, are_read_as_the_format_says) {
    uint8_t pixels[16];
    cr_assert_eq(load_last(&first, 1, pixels, NULL), REEL_OK);
    const uint8_t alone[] = {30, 20, 50, 255, 35, 25, 55, 255, 230, 20, 50, 255, 230, 25, 55, 255};
    cr_assert_arr_eq(pixels, alone, sizeof alone);

    cr_assert_eq(load_last((small_body[]){first, second}, 2, pixels, NULL), REEL_OK);
    const uint8_t over_base[] = {30, 20, 50, 255, 35, 25, 55, 255, 30, 20, 51, 255, 230, 25, 55, 255};
    cr_assert_arr_eq(pixels, over_base, sizeof over_base);
}

Test(pictures, that_are_malformed_are_refused_with_the_cause) {
    const struct {
        small_body bodies[3];
        size_t count;
        const char *cause;
    } cases[] = {
        {{{{0, 2}, {0}, 4}}, 1, "its size does not fit"},
        {{{{UINT32_MAX, UINT32_MAX}, {0}, 4}}, 1, "its size does not fit"},
        {{{{2, 2}, {1, 0, 0, 0}, 4}}, 1, "do not fit its residuals"},
        {{{{2, 2}, {0, 0, 0, 0, 7}, 5}}, 1, "do not fit its residuals"},
        {{{{2, 2}, {16, 0, 0, 0}, 4}}, 1, "do not fit its residuals"},
        {{first, {{2, 2, BLOCK_BEFORE}, {17, 0, 0, 0, 7}, 5}}, 2, "do not fit its residuals"},
        {{first, {{4, 1, BLOCK_BEFORE}, {0}, 4}}, 2, "another size"},
        {{{{2, 2, THIS_BLOCK}, {0}, 4}}, 1, "cannot be a picture's base"},
        {{first, second, second}, 3, "cannot be a picture's base"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t pixels[16];
        reel_error error = {0};
        cr_expect_eq(load_last(cases[i].bodies, cases[i].count, pixels, &error), REEL_ERROR_FORMAT, "%zu", i);
        cr_expect_not_null(strstr(error.message, cases[i].cause), "%zu: %s", i, error.message);
    }
}
