/* Pixels in the page's memory: their types and sizes, and the formats that take them (ES 3.0, table 3.2). */
#include "api/formats.h"

typedef struct pixel_type {
    uint32_t type;
    uint8_t size;
    bool is_packed; /* One value holds a whole pixel. */
    reel_type array;
} pixel_type;

static const pixel_type pixel_types[] = {
    {GL_UNSIGNED_BYTE, 1, false, REEL_TYPE_UINT8},
    {GL_FLOAT, 4, false, REEL_TYPE_FLOAT32},
    {GL_BYTE, 1, false, REEL_TYPE_INT8},
    {GL_UNSIGNED_SHORT, 2, false, REEL_TYPE_UINT16},
    {GL_SHORT, 2, false, REEL_TYPE_INT16},
    {GL_UNSIGNED_INT, 4, false, REEL_TYPE_UINT32},
    {GL_INT, 4, false, REEL_TYPE_INT32},
    {GL_HALF_FLOAT, 2, false, REEL_TYPE_UINT16},
    {GL_HALF_FLOAT_OES, 2, false, REEL_TYPE_UINT16},
    {GL_UNSIGNED_SHORT_5_6_5, 2, true, REEL_TYPE_UINT16},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, true, REEL_TYPE_UINT16},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, true, REEL_TYPE_UINT16},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, true, REEL_TYPE_UINT32},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, true, REEL_TYPE_UINT32},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, true, REEL_TYPE_UINT32},
    {GL_UNSIGNED_INT_24_8, 4, true, REEL_TYPE_UINT32},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, true, REEL_TYPE_NULL},
    {0, 0, false, REEL_TYPE_NULL},
};

// clang-format off
#define TAKES(sized, format, type) {GL_##sized, {GL_##format, GL_##type}}
/* With one to four channels. */
#define FAMILY(suffix, kind, type) \
    TAKES(R##suffix, RED##kind, type), TAKES(RG##suffix, RG##kind, type), \
    TAKES(RGB##suffix, RGB##kind, type), TAKES(RGBA##suffix, RGBA##kind, type)
// clang-format on

const webgl_combination webgl_combinations[] = {
    FAMILY(8, , UNSIGNED_BYTE),
    FAMILY(8_SNORM, , BYTE),
    FAMILY(16_EXT, , UNSIGNED_SHORT),
    FAMILY(16_SNORM_EXT, , SHORT),
    FAMILY(16F, , HALF_FLOAT),
    FAMILY(16F, , FLOAT),
    FAMILY(32F, , FLOAT),
    FAMILY(8I, _INTEGER, BYTE),
    FAMILY(8UI, _INTEGER, UNSIGNED_BYTE),
    FAMILY(16I, _INTEGER, SHORT),
    FAMILY(16UI, _INTEGER, UNSIGNED_SHORT),
    FAMILY(32I, _INTEGER, INT),
    FAMILY(32UI, _INTEGER, UNSIGNED_INT),
    TAKES(SRGB8, RGB, UNSIGNED_BYTE),
    TAKES(SRGB8_ALPHA8, RGBA, UNSIGNED_BYTE),
    TAKES(RGB565, RGB, UNSIGNED_SHORT_5_6_5),
    TAKES(RGB565, RGB, UNSIGNED_BYTE),
    TAKES(RGBA4, RGBA, UNSIGNED_SHORT_4_4_4_4),
    TAKES(RGBA4, RGBA, UNSIGNED_BYTE),
    TAKES(RGB5_A1, RGBA, UNSIGNED_SHORT_5_5_5_1),
    TAKES(RGB5_A1, RGBA, UNSIGNED_BYTE),
    TAKES(RGB5_A1, RGBA, UNSIGNED_INT_2_10_10_10_REV),
    TAKES(RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV),
    TAKES(RGB10_A2UI, RGBA_INTEGER, UNSIGNED_INT_2_10_10_10_REV),
    TAKES(R11F_G11F_B10F, RGB, UNSIGNED_INT_10F_11F_11F_REV),
    TAKES(R11F_G11F_B10F, RGB, HALF_FLOAT),
    TAKES(R11F_G11F_B10F, RGB, FLOAT),
    TAKES(RGB9_E5, RGB, UNSIGNED_INT_5_9_9_9_REV),
    TAKES(RGB9_E5, RGB, HALF_FLOAT),
    TAKES(RGB9_E5, RGB, FLOAT),
    TAKES(DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_SHORT),
    TAKES(DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_INT),
    TAKES(DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT),
    TAKES(DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT),
    TAKES(DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8),
    TAKES(DEPTH32F_STENCIL8, DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV),
    {0},
};

static const pixel_type *find_pixel_type(uint32_t type) {
    const pixel_type *row = pixel_types;
    while (row->type && row->type != type) {
        row++;
    }
    return row;
}

static uint32_t component_count(uint32_t format) {
    switch (format) {
    case GL_RGBA:
    case GL_RGBA_INTEGER:
    case GL_SRGB_ALPHA_EXT:
        return 4;
    case GL_RGB:
    case GL_RGB_INTEGER:
    case GL_SRGB_EXT:
        return 3;
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
    case GL_DEPTH_STENCIL:
        return 2;
    case GL_RED:
    case GL_RED_INTEGER:
    case GL_LUMINANCE:
    case GL_ALPHA:
    case GL_DEPTH_COMPONENT:
        return 1;
    default:
        return 0;
    }
}

uint32_t webgl_pixel_type_size(uint32_t type) {
    return find_pixel_type(type)->size;
}

reel_type api_array_type(uint32_t type) {
    return find_pixel_type(type)->array;
}

uint32_t webgl_layout_size(webgl_layout layout) {
    const pixel_type *type = find_pixel_type(layout.type);
    uint32_t count = component_count(layout.format);
    return count && type->is_packed ? type->size : count * type->size;
}

bool webgl_format_takes(const webgl_format *format, webgl_layout layout) {
    if (format->use == WEBGL_FOR_TEXTURES) {
        /* What both the unsized format and the sized one that it stands for take. */
        return layout.format == format->format &&
               (layout.type == format->type || layout.type == GL_UNSIGNED_BYTE);
    }
    for (const webgl_combination *row = webgl_combinations; row->sized; row++) {
        if (row->sized == format->sized && row->layout.format == layout.format &&
            row->layout.type == layout.type) {
            return true;
        }
    }
    return false;
}

webgl_layout webgl_own_layout(const webgl_format *format) {
    if (format->use == WEBGL_FOR_TEXTURES) {
        return (webgl_layout){format->format, format->type};
    }
    const webgl_combination *row = webgl_combinations;
    while (row->sized && row->sized != format->sized) {
        row++;
    }
    return (webgl_layout){row->layout.format, format->type};
}
