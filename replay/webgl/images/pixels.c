/* ES 3.0, 3.7. */
#include "webgl/images/pixels.h"

#include <math.h>

/* base + count * size, or UINT64_MAX. */
static uint64_t advance(uint64_t base, uint64_t count, uint64_t size) {
    uint64_t sum;
    bool overflows = __builtin_mul_overflow(count, size, &sum) || __builtin_add_overflow(sum, base, &sum);
    return overflows ? UINT64_MAX : sum;
}

pixels_placement pixels_place(uint32_t pixel_size, uint32_t width, uint32_t height, uint32_t depth,
                              pixels_store store) {
    if (width == 0 || height == 0 || depth == 0) {
        return (pixels_placement){0};
    }
    uint64_t row_size = (uint64_t)(store.row_length ? store.row_length : width) * pixel_size;
    uint64_t row_stride = (row_size + store.alignment - 1) / store.alignment * store.alignment;
    uint64_t image_stride = advance(0, store.image_height ? store.image_height : height, row_stride);
    uint64_t skip = advance((uint64_t)store.skip_pixels * pixel_size, store.skip_rows, row_stride);
    skip = advance(skip, store.skip_images, image_stride);
    uint64_t last_row = advance(advance(skip, depth - 1, image_stride), height - 1, row_stride);
    return (pixels_placement){skip, row_stride, image_stride, advance(last_row, width, pixel_size)};
}

bool pixels_array_suits(reel_type array, uint32_t type) {
    return (array == REEL_TYPE_UINT8_CLAMPED ? REEL_TYPE_UINT8 : array) == api_array_type(type);
}

float pixels_half_to_float(uint16_t half) {
    int exponent = half >> 10 & 0x1F;
    int fraction = half & 0x3FF;
    float magnitude = ldexpf((float)(exponent ? fraction + 0x400 : 2 * fraction), exponent - 25);
    if (exponent == 0x1F) {
        magnitude = fraction ? NAN : INFINITY;
    }
    return half & 0x8000 ? -magnitude : magnitude;
}

uint16_t pixels_half_from_float(float value) {
    uint16_t sign = signbit(value) ? 0x8000 : 0;
    float magnitude = fabsf(value);
    if (!(magnitude < 65520)) {
        return sign | (isnan(value) ? 0x7E00 : 0x7C00);
    }
    int exponent = magnitude < 0x1p-14F ? -14 : ilogbf(magnitude);
    /* The leading bit of the fraction carries into the exponent's field. */
    return sign | (uint16_t)(((exponent + 14) << 10) + lrintf(ldexpf(magnitude, 10 - exponent)));
}
