/* UNPACK_PREMULTIPLY_ALPHA_WEBGL for typed arrays (WebGL 6.10), with Chromium's rounding. */
#include "webgl/images/pixels.h"

#include <math.h>

/* One pixel. Alpha is the component after the colours. */
typedef union pixel {
    int8_t signed_bytes[4];
    uint16_t shorts[4];
    int16_t signed_shorts[4];
    uint32_t words[4];
    int32_t signed_words[4];
    float floats[4];
} pixel;

static uint32_t scale(uint32_t color, uint32_t alpha, uint32_t most) {
    return (uint32_t)((float)color * ((float)alpha / (float)most));
}

/* The most negative value counts as the next, so the product always fits. */
static int32_t scale_signed(int32_t color, int32_t alpha, int32_t most) {
    return (int32_t)(fmax(color, -most) * (fmax(alpha, -most) / most));
}

static uint16_t scale_half(uint16_t color, uint16_t alpha) {
    float product = pixels_half_to_float(color) * pixels_half_to_float(alpha);
    uint16_t nearest = pixels_half_from_float(product);
    bool was_raised = fabsf(pixels_half_to_float(nearest)) > fabsf(product) && fabsf(product) < 0x1p16F;
    return was_raised ? nearest - 1 : nearest;
}

static void premultiply_component(uint32_t type, pixel *value, size_t color, size_t alpha) {
    switch (type) {
    case GL_UNSIGNED_SHORT:
        value->shorts[color] = (uint16_t)scale(value->shorts[color], value->shorts[alpha], UINT16_MAX);
        break;
    case GL_UNSIGNED_INT:
        value->words[color] = (uint32_t)(value->words[color] * ((double)value->words[alpha] / UINT32_MAX));
        break;
    case GL_BYTE:
        value->signed_bytes[color] =
            (int8_t)scale_signed(value->signed_bytes[color], value->signed_bytes[alpha], INT8_MAX);
        break;
    case GL_SHORT:
        value->signed_shorts[color] =
            (int16_t)scale_signed(value->signed_shorts[color], value->signed_shorts[alpha], INT16_MAX);
        break;
    case GL_INT:
        value->signed_words[color] =
            scale_signed(value->signed_words[color], value->signed_words[alpha], INT32_MAX);
        break;
    case GL_FLOAT:
        value->floats[color] *= value->floats[alpha];
        break;
    default:
        value->shorts[color] = scale_half(value->shorts[color], value->shorts[alpha]);
        break;
    }
}

/* By way of 8 bits for each channel. */
static uint16_t premultiply_4444(uint16_t packed) {
    uint32_t alpha = packed & 0xFU;
    uint32_t result = alpha;
    for (uint32_t shift = 4; shift < 16; shift += 4) {
        result |= scale((packed >> shift & 0xFU) * 0x11, alpha * 0x11, UINT8_MAX) >> 4 << shift;
    }
    return (uint16_t)result;
}

static uint32_t premultiply_2_10_10_10(uint32_t packed) {
    uint32_t alpha = packed >> 30;
    uint32_t result = alpha << 30;
    for (uint32_t shift = 0; shift < 30; shift += 10) {
        result |= scale(packed >> shift & 0x3FF, alpha, 3) << shift;
    }
    return result;
}

static void premultiply_pixel(uint32_t type, pixel *value, size_t colors) {
    if (type == GL_UNSIGNED_SHORT_5_5_5_1) {
        value->shorts[0] = value->shorts[0] & 1 ? value->shorts[0] : 0;
    } else if (type == GL_UNSIGNED_SHORT_4_4_4_4) {
        value->shorts[0] = premultiply_4444(value->shorts[0]);
    } else if (type == GL_UNSIGNED_INT_2_10_10_10_REV) {
        value->words[0] = premultiply_2_10_10_10(value->words[0]);
    } else {
        for (size_t color = 0; color < colors; color++) {
            premultiply_component(type, value, color, colors);
        }
    }
}

static void premultiply_bytes(uint8_t *pixels, size_t count, size_t colors) {
    for (uint8_t *each = pixels; each < pixels + count * (colors + 1); each += colors + 1) {
        float factor = (float)each[colors] / UINT8_MAX;
        for (size_t color = 0; color < colors; color++) {
            each[color] = (uint8_t)((float)each[color] * factor);
        }
    }
}

void pixels_premultiply(webgl_layout layout, uint8_t *pixels, size_t count) {
    bool is_rgba =
        layout.format == GL_RGBA || layout.format == GL_RGBA_INTEGER || layout.format == GL_SRGB_ALPHA_EXT;
    if (!is_rgba && layout.format != GL_LUMINANCE_ALPHA) {
        return;
    }
    size_t colors = is_rgba ? 3 : 1;
    if (layout.type == GL_UNSIGNED_BYTE) {
        premultiply_bytes(pixels, count, colors);
        return;
    }
    size_t size = webgl_layout_size(layout);
    for (size_t i = 0; i < count; i++) {
        pixel value = {.words = {0}};
        memcpy(&value, pixels + i * size, size);
        premultiply_pixel(layout.type, &value, colors);
        memcpy(pixels + i * size, &value, size);
    }
}
