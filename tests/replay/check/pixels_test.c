#include "api/api.h"
#include "check/pixels.h"

#include <criterion/criterion.h>
#include <math.h>

static pixel_rows row(const void *data, uint32_t width, uint32_t type, uint32_t pixel_size) {
    bool lacks_alpha = type == GL_UNSIGNED_SHORT_5_6_5 || type == GL_UNSIGNED_INT_10F_11F_11F_REV;
    uint32_t format = type == GL_INT || type == GL_UNSIGNED_INT ? GL_RGBA_INTEGER : GL_RGBA;
    return (pixel_rows){width, 1, packing_of(lacks_alpha ? GL_RGB : format, type), (size_t)width * pixel_size,
                        data};
}

static reel_pixel_difference measure_one(const void *a, const void *b, uint32_t type, uint32_t pixel_size) {
    pixel_rows expected = row(a, 1, type, pixel_size);
    pixel_rows actual = row(b, 1, type, pixel_size);
    return pixels_measure(&expected, &actual, 0);
}

Test(pixels, each_tolerance_has_its_edge) {
    uint8_t black[100][4] = {0};
    uint8_t changed[100][4] = {[7] = {0, 2, 0, 0}, [40] = {0, 0, 0, 51}};
    pixel_rows expected = row(black, 100, GL_UNSIGNED_BYTE, 4);
    pixel_rows actual = row(changed, 100, GL_UNSIGNED_BYTE, 4);

    reel_pixel_difference found = pixels_measure(&expected, &actual, 2);
    cr_assert(found.differing == 2 && found.beyond == 1 && found.largest == 51 && found.x == 40);
    cr_assert_float_eq(found.psnr, 39.993, 0.001); /* 10 log10(255² / ((2² + 51²) / 400)) */
    cr_assert(pixels_are_tolerated(&found, &(reel_tolerance){.min_psnr = 39.9}));
    cr_assert_not(pixels_are_tolerated(&found, &(reel_tolerance){.min_psnr = 40}));
    cr_assert(pixels_are_tolerated(&found, &(reel_tolerance){.levels = 2, .percent = 1}));
    cr_assert_not(pixels_are_tolerated(&found, &(reel_tolerance){.levels = 2, .percent = 0.99}));

    found = pixels_measure(&expected, &expected, 0);
    cr_assert(isinf(found.psnr) && pixels_are_tolerated(&found, &(reel_tolerance){0}));
}

Test(pixels, row_padding_is_ignored) {
    const uint8_t padded[] = {1, 2, 3, 99, 4, 5, 6, 99};
    const uint8_t tight[] = {1, 2, 3, 4, 5, 7};
    pixel_rows expected = {1, 2, packing_of(GL_RGB, GL_UNSIGNED_BYTE), 4, padded};
    pixel_rows actual = {1, 2, packing_of(GL_RGB, GL_UNSIGNED_BYTE), 3, tight};
    reel_pixel_difference found = pixels_measure(&expected, &actual, 0);
    cr_assert(found.differing == 1 && found.y == 1 && found.largest == 1);
}

Test(pixels, floats_are_exact_and_scale_above_one) {
    const float base[] = {0.5f, 1000, NAN, 0};
    cr_assert_eq(measure_one(base, (float[]){0.5f, 1000, -NAN, -0.0f}, GL_FLOAT, 16).differing, 0);
    cr_assert_eq(measure_one(base, (float[]){0.50000006f, 1000, NAN, 0}, GL_FLOAT, 16).beyond, 1);
    cr_assert_float_eq(measure_one(base, (float[]){0.5f, 1010, NAN, 0}, GL_FLOAT, 16).largest, 2.55, 1e-9);
    cr_assert_eq(measure_one(base, (float[]){0.5f, 1000, 0, 0}, GL_FLOAT, 16).largest, 255);
    cr_assert_eq(measure_one(base, (float[]){INFINITY, 1000, NAN, 0}, GL_FLOAT, 16).largest, 255);
}

Test(pixels, small_formats_are_measured_in_levels) {
    const uint16_t one[] = {0x3C00, 0, 0, 0};
    const uint16_t three_quarters[] = {0x3A00, 0, 0, 0};
    cr_assert_eq(measure_one(one, three_quarters, GL_HALF_FLOAT_OES, 8).largest, 63.75);
    const uint16_t zero = 0;
    cr_assert_eq(measure_one(&zero, &(uint16_t){0x0100}, GL_UNSIGNED_SHORT_4_4_4_4, 2).largest, 17);
    cr_assert_eq(measure_one(&zero, &(uint16_t){0x0001}, GL_UNSIGNED_SHORT_5_5_5_1, 2).largest, 255);
    cr_assert_eq(measure_one(&zero, &(uint16_t){21 << 5}, GL_UNSIGNED_SHORT_5_6_5, 2).largest, 85);
}

Test(pixels, packed_words_are_measured_in_levels) {
    const uint32_t zero = 0;
    cr_assert_eq(measure_one(&zero, &(uint32_t){341 << 10}, GL_UNSIGNED_INT_2_10_10_10_REV, 4).largest, 85);
    cr_assert_eq(measure_one(&zero, &(uint32_t){14U << 27}, GL_UNSIGNED_INT_10F_11F_11F_REV, 4).largest,
                 127.5);
}

Test(pixels, integers_are_exact_and_count_as_levels) {
    cr_assert_eq(measure_one((int32_t[]){-2, 0, 0, 1}, (int32_t[]){3, 0, 0, 1}, GL_INT, 16).largest, 5);
    const uint32_t large[] = {UINT32_MAX, 0, 0, 1};
    reel_pixel_difference found =
        measure_one(large, (uint32_t[]){UINT32_MAX - 1, 0, 0, 1}, GL_UNSIGNED_INT, 16);
    cr_assert(found.beyond == 1 && found.largest < 1);
}

Test(pixels, marking_tells_slight_from_gross) {
    pixel_rows expected = row((uint8_t[]){90, 90, 90, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 3, GL_UNSIGNED_BYTE, 4);
    pixel_rows actual = row((uint8_t[]){90, 90, 90, 0, 1, 0, 0, 0, 0, 0, 0, 200}, 3, GL_UNSIGNED_BYTE, 4);
    picture marked;
    pixels_mark(&expected, &actual, 0, &marked);
    cr_assert_arr_eq(marked.pixels, ((uint8_t[]){30, 30, 30, 255, 255, 247, 0, 255, 255, 0, 0, 255}), 12);
    picture_free(&marked);
}
