/* ES 3.0, 3.7. */
#include "webgl/images/pixels.h"

#include <math.h>
#include <string.h>

uint64_t pixels_size(const webgl_format *format, uint32_t width, uint32_t height, uint32_t alignment) {
    if (width == 0 || height == 0) {
        return 0;
    }
    uint64_t size;
    bool overflows = __builtin_mul_overflow(pixels_row_stride(format, width, alignment), height - 1, &size) ||
                     __builtin_add_overflow(size, (uint64_t)width * format->size, &size);
    return overflows ? UINT64_MAX : size;
}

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

static bool is_packed(const webgl_format *format) {
    return format->type != GL_UNSIGNED_BYTE && !webgl_format_is_float(format);
}

static uint16_t pack_short(const webgl_format *format, const uint8_t rgba[4]) {
    uint32_t packed = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t bits = webgl_channel_bits(format, 1U << i);
        packed = packed << bits | (uint32_t)rgba[i] >> (8 - bits);
    }
    return (uint16_t)packed;
}

static void pack_pixel(const webgl_format *format, const uint8_t *source, uint8_t *packed) {
    if (is_packed(format)) {
        uint16_t word = pack_short(format, source);
        memcpy(packed, &word, sizeof word);
        return;
    }
    for (size_t i = 0; i < 4; i++) {
        if (!(format->channels >> i & 1)) {
            continue;
        }
        if (format->type == GL_UNSIGNED_BYTE) {
            *packed++ = source[i];
            continue;
        }
        float single;
        memcpy(&single, source + i * sizeof single, sizeof single);
        uint16_t half = pixels_half_from_float(single);
        packed = format->type == GL_FLOAT ? mempcpy(packed, &single, sizeof single)
                                          : mempcpy(packed, &half, sizeof half);
    }
}

void pixels_pack(const webgl_format *format, uint8_t *pixels, size_t count) {
    size_t source_size = webgl_read_pixel_size(format);
    for (size_t i = 0; i < count && format->size != source_size; i++) {
        pack_pixel(format, pixels + i * source_size, pixels + i * format->size);
    }
}
