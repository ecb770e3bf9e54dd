/* Pixels in the page's memory: their layout, and the conversions that WebGL adds to GL. */
#ifndef WEBGL_PIXELS_H
#define WEBGL_PIXELS_H

#include "api/formats.h"

/* The pack or unpack parameters. A row length or image height of 0 stands for the area's own. */
typedef struct pixels_store {
    uint32_t alignment;
    uint32_t row_length;
    uint32_t image_height;
    uint32_t skip_pixels;
    uint32_t skip_rows;
    uint32_t skip_images;
} pixels_store;

/* Where an area's pixels lie, in bytes. Sums saturate instead of overflowing. All are 0 for an empty area. */
typedef struct pixels_placement {
    uint64_t skip;
    uint64_t row_stride;
    uint64_t image_stride;
    uint64_t size; /* From the start of the skipped bytes to the end of the last pixel. */
} pixels_placement;

pixels_placement pixels_place(uint32_t pixel_size, uint32_t width, uint32_t height, uint32_t depth,
                              pixels_store store);

/* Whether a typed array is the one that goes with a type of pixel. */
bool pixels_array_suits(reel_type array, uint32_t type);

/* Multiplies colour by alpha in place. Integer formats truncate, as Chromium does for typed arrays. */
void pixels_premultiply(webgl_layout layout, uint8_t *pixels, size_t count);

float pixels_half_to_float(uint16_t half);
uint16_t pixels_half_from_float(float value);

#endif
