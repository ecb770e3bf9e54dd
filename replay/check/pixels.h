/* Measuring and showing how two rectangles of pixels differ, in any format that readPixels gives. */
#ifndef CHECK_PIXELS_H
#define CHECK_PIXELS_H

#include "base/picture.h"

#include <glreel/check.h>

typedef struct pixel_rows {
    uint32_t width;
    uint32_t height;
    uint32_t format;
    uint32_t type;
    uint32_t pixel_size;
    size_t stride;
    const uint8_t *data;
} pixel_rows;

pixel_rows pixels_of_canvas(const reel_canvas *canvas);

/* The two have the same size and format. Floats above 1 are compared in proportion to the expected value. */
reel_pixel_difference pixels_measure(const pixel_rows *expected, const pixel_rows *actual, double levels);

bool pixels_are_tolerated(const reel_pixel_difference *difference, const reel_tolerance *tolerance);

/* One line with the counts and the worst pixel. */
void pixels_describe(bytes *out, const pixel_rows *expected, const pixel_rows *actual,
                     const reel_pixel_difference *difference, const reel_tolerance *tolerance);

/* These leave the picture empty when there are no pixels, or no memory for them. */
void pixels_to_picture(const pixel_rows *rows, picture *image);
void pixels_mark(const pixel_rows *expected, const pixel_rows *actual, picture *image);

#endif
