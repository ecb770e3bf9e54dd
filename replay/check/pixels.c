/* Decodes pixels to levels, and measures, describes and marks their differences. */
#include "check/pixels.h"

#include "api/api.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    RED_FROM_LEVEL = 32, /* In a marked picture. */
};

static const uint8_t *pixel_at(const pixel_rows *rows, uint32_t x, uint32_t y) {
    return rows->data + y * rows->stride + (size_t)x * rows->packing.size;
}

bool pixels_are_same(const pixel_rows *a, const pixel_rows *b, uint32_t x, uint32_t y) {
    /* A constant size makes it one comparison. */
    return a->packing.size == 4 ? memcmp(pixel_at(a, x, y), pixel_at(b, x, y), 4) == 0
                                : memcmp(pixel_at(a, x, y), pixel_at(b, x, y), a->packing.size) == 0;
}

/* An integer counts as that many levels. */
colour colour_at(const pixel_rows *rows, uint32_t x, uint32_t y) {
    const uint8_t *pixel = pixel_at(rows, x, y);
    const pixel_packing *packing = &rows->packing;
    if (packing->size == 4 && packing->bits[3] == 8 && packing->number == PACKED_NORMALIZED) {
        return (colour){{pixel[0], pixel[1], pixel[2], pixel[3]}};
    }
    colour result = {{0, 0, 0, FULL_LEVEL}};
    for (uint32_t i = 0; i < 4; i++) {
        if (packing->bits[i]) {
            result.levels[i] = packing_value(packing, pixel, i, FULL_LEVEL);
        }
    }
    return result;
}

double channel_distance(double expected, double actual) {
    if (expected == actual || (isnan(expected) && isnan(actual))) {
        return 0;
    }
    double distance = fabs(expected - actual);
    if (fabs(expected) > FULL_LEVEL) {
        distance *= FULL_LEVEL / fabs(expected);
    }
    return distance < FULL_LEVEL ? distance : FULL_LEVEL; /* Also for NaN. */
}

/* The largest difference among a pixel's channels. Adds their squares to `squares`. */
static double pixel_distance(colour expected, colour actual, double *squares) {
    double largest = 0;
    for (int i = 0; i < 4; i++) {
        double distance = channel_distance(expected.levels[i], actual.levels[i]);
        largest = distance > largest ? distance : largest;
        *squares += distance * distance;
    }
    return largest;
}

pixel_rows pixels_of_canvas(const reel_canvas *canvas) {
    return (pixel_rows){
        .width = canvas->width,
        .height = canvas->height,
        .packing = packing_of(GL_RGBA, GL_UNSIGNED_BYTE),
        .stride = (size_t)canvas->width * 4,
        .data = canvas->pixels,
    };
}

double pixels_psnr(uint64_t pixels, double squares) {
    double peak = (double)pixels * 4 * FULL_LEVEL * FULL_LEVEL;
    return squares > 0 ? 10 * log10(peak / squares) : INFINITY;
}

reel_pixel_difference pixels_measure(const pixel_rows *expected, const pixel_rows *actual, double levels) {
    reel_pixel_difference result = {.pixels = (uint64_t)actual->width * actual->height};
    size_t row_size = (size_t)actual->width * actual->packing.size;
    double squares = 0;
    for (uint32_t y = 0; y < actual->height && row_size > 0; y++) {
        if (memcmp(pixel_at(expected, 0, y), pixel_at(actual, 0, y), row_size) == 0) {
            continue;
        }
        for (uint32_t x = 0; x < actual->width; x++) {
            if (pixels_are_same(expected, actual, x, y)) {
                continue;
            }
            double distance = pixel_distance(colour_at(expected, x, y), colour_at(actual, x, y), &squares);
            result.differing += distance > 0;
            result.beyond += distance > levels;
            if (distance > result.largest) {
                result.largest = distance;
                result.x = x;
                result.y = y;
            }
        }
    }
    result.psnr = pixels_psnr(result.pixels, squares);
    return result;
}

bool pixels_are_tolerated(const reel_pixel_difference *difference, const reel_tolerance *tolerance) {
    if (tolerance->min_psnr > 0) {
        return difference->psnr >= tolerance->min_psnr;
    }
    return (double)difference->beyond * 100 <= tolerance->percent * (double)difference->pixels;
}

static void describe_pixel(bytes *out, const pixel_rows *rows, uint32_t x, uint32_t y) {
    pixel_packing packing = rows->packing;
    bool is_fraction =
        packing.number == PACKED_FLOAT || (packing.number == PACKED_NORMALIZED && packing.bits[0] > 8);
    colour pixel = colour_at(rows, x, y);
    for (int i = 0; i < 4; i++) {
        bytes_puts(out, i ? ", " : "[");
        bytes_printf(out, is_fraction ? "%.9g" : "%.0f", pixel.levels[i] / (is_fraction ? FULL_LEVEL : 1));
    }
    bytes_puts(out, "]");
}

void pixels_describe(bytes *out, const pixel_rows *expected, const pixel_rows *actual,
                     const reel_pixel_difference *difference, double levels) {
    bytes_printf(out, "%" PRIu64 " of %" PRIu64 " pixel%s differ%s", difference->differing,
                 difference->pixels, text_plural(difference->pixels), difference->differing == 1 ? "s" : "");
    if (levels > 0) {
        bytes_printf(out, ", %" PRIu64 " by more than %g", difference->beyond, levels);
    }
    bytes_printf(out, " (%.1f dB); the worst, at %u,%u, is ", difference->psnr, difference->x, difference->y);
    describe_pixel(out, actual, difference->x, difference->y);
    bytes_puts(out, " instead of ");
    describe_pixel(out, expected, difference->x, difference->y);
}

void pixels_write_json(json_writer *json, const reel_pixel_difference *difference) {
    json_begin_object(json, "pixels");
    json_integer(json, "total", (int64_t)difference->pixels);
    json_integer(json, "differing", (int64_t)difference->differing);
    json_number(json, "largest", difference->largest);
    json_number(json, "psnr", round(difference->psnr * 1000) / 1000);
    json_integer(json, "x", difference->x);
    json_integer(json, "y", difference->y);
    json_end_object(json);
}

static uint8_t to_byte(double level) {
    return level > 0 ? (uint8_t)(level < FULL_LEVEL ? lrint(level) : FULL_LEVEL) : 0;
}

void pixels_to_picture(const pixel_rows *rows, picture *image) {
    if (picture_create(image, (int)rows->width, (int)rows->height, NULL) != REEL_OK) {
        return;
    }
    uint8_t *out = image->pixels;
    for (uint32_t y = 0; y < rows->height; y++) {
        for (uint32_t x = 0; x < rows->width; x++) {
            colour pixel = colour_at(rows, x, y);
            for (int i = 0; i < 4; i++) {
                *out++ = to_byte(pixel.levels[i]);
            }
        }
    }
}

void pixels_mark(const pixel_rows *expected, const pixel_rows *actual, double unmarked, picture *image) {
    if (picture_create(image, (int)actual->width, (int)actual->height, NULL) != REEL_OK) {
        return;
    }
    uint8_t *out = image->pixels;
    double squares = 0;
    for (uint32_t y = 0; y < actual->height; y++) {
        for (uint32_t x = 0; x < actual->width; x++, out += 4) {
            colour pixel = colour_at(expected, x, y);
            double distance = pixel_distance(pixel, colour_at(actual, x, y), &squares);
            uint8_t dim = to_byte((pixel.levels[0] + pixel.levels[1] + pixel.levels[2]) / 3) / 3;
            uint8_t green = to_byte(FULL_LEVEL * (1 - distance / RED_FROM_LEVEL));
            const uint8_t same[4] = {dim, dim, dim, FULL_LEVEL};
            const uint8_t different[4] = {FULL_LEVEL, green, 0, FULL_LEVEL};
            memcpy(out, distance > unmarked ? different : same, 4);
        }
    }
}
