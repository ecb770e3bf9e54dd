/* Measuring and showing how two rectangles of pixels differ, in any format that readPixels gives. */
#ifndef CHECK_PIXELS_H
#define CHECK_PIXELS_H

#include "base/json_writer.h"
#include "base/picture.h"
#include "webgl/images/packing.h"

#include <glreel/check.h>

enum {
    FULL_LEVEL = 255
};

/* Red, green, blue and alpha, with 255 for 1. */
typedef struct colour {
    double levels[4];
} colour;

typedef struct pixel_rows {
    uint32_t width;
    uint32_t height;
    pixel_packing packing;
    size_t stride;
    const uint8_t *data;
} pixel_rows;

pixel_rows pixels_of_canvas(const reel_canvas *canvas);

colour colour_at(const pixel_rows *rows, uint32_t x, uint32_t y);

/* Whether the pixels at one place have the same bytes. */
bool pixels_are_same(const pixel_rows *a, const pixel_rows *b, uint32_t x, uint32_t y);

/* In levels, up to 255. Floats above 1 are measured in proportion to the expected value. */
double channel_distance(double expected, double actual);

/* From the sum of the squared distances of all four channels. */
double pixels_psnr(uint64_t pixels, double squares);

/* The two have the same size and format. */
reel_pixel_difference pixels_measure(const pixel_rows *expected, const pixel_rows *actual, double levels);

bool pixels_are_tolerated(const reel_pixel_difference *difference, const reel_tolerance *tolerance);

/* One line with the counts and the worst pixel. `levels` is what `beyond` counts from, or 0. */
void pixels_describe(bytes *out, const pixel_rows *expected, const pixel_rows *actual,
                     const reel_pixel_difference *difference, double levels);

/* The member "pixels" of an open object. */
void pixels_write_json(json_writer *json, const reel_pixel_difference *difference);

/* These leave the picture empty when there are no pixels, or no memory for them. */
void pixels_to_picture(const pixel_rows *rows, picture *image);
/* Marks the pixels that differ by more than `unmarked` levels. */
void pixels_mark(const pixel_rows *expected, const pixel_rows *actual, double unmarked, picture *image);

/* Of a pixel of that picture. The others are dim. */
static inline bool pixels_is_mark(const uint8_t *rgba) {
    return rgba[0] == FULL_LEVEL;
}

#endif
