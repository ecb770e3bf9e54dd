/* A row for each format, with the extensions that allow each use of it. */
#include "api/formats.h"

enum {
    GL_NO_SIZED = 0
};

// clang-format off
#define COLOR(r, g, b, a) \
    !!(r) * WEBGL_RED | !!(g) * WEBGL_GREEN | !!(b) * WEBGL_BLUE | !!(a) * WEBGL_ALPHA, {r, g, b, a}, \
    ((r) + (g) + (b) + (a)) / 8, 1, 1
#define DEPTH(depth, stencil) \
    !!(depth) * WEBGL_DEPTH | !!(stencil) * WEBGL_STENCIL, {0, 0, 0, 0, depth, stencil}, \
    ((depth) + (stencil)) / 8, 1, 1
#define COMPONENT(type) \
    (GL_##type == GL_FLOAT || GL_##type == GL_HALF_FLOAT_OES ? GL_FLOAT : GL_UNSIGNED_NORMALIZED)
#define TEXTURE(format, type, sized, extension, drawn, filtered, layout) \
    {WEBGL_FOR_TEXTURES, GL_##format, GL_##type, GL_##sized, COMPONENT(type), extension, \
     drawn, filtered, layout}
#define PLAIN(format, type, sized, extension, drawn, layout) \
    {WEBGL_FOR_TEXTURES, GL_##format, GL_##type, GL_##sized, COMPONENT(type), extension, \
     drawn, WEBGL_CORE, layout}
#define TEXTURES_OF_TYPE(type, rgb, rgba, extension, drawn, filtered, bits) \
    TEXTURE(ALPHA, type, NO_SIZED, extension, WEBGL_NEVER, filtered, COLOR(0, 0, 0, bits)), \
    TEXTURE(LUMINANCE, type, NO_SIZED, extension, WEBGL_NEVER, filtered, COLOR(bits, 0, 0, 0)), \
    TEXTURE(LUMINANCE_ALPHA, type, NO_SIZED, extension, WEBGL_NEVER, filtered, COLOR(bits, 0, 0, bits)), \
    TEXTURE(RGB, type, rgb, extension, drawn, filtered, COLOR(bits, bits, bits, 0)), \
    TEXTURE(RGBA, type, rgba, extension, drawn, filtered, COLOR(bits, bits, bits, bits))
#define RENDERBUFFER(format, type, sized, extension, drawn, layout) \
    {WEBGL_FOR_RENDERBUFFERS, GL_##format, GL_##type, GL_##sized, COMPONENT(type), extension, \
     drawn, WEBGL_NEVER, layout}
#define BLOCKS(format, extension, size, width, height) \
    {WEBGL_FOR_COMPRESSED_TEXTURES, GL_COMPRESSED_##format, 0, GL_COMPRESSED_##format, \
     GL_UNSIGNED_NORMALIZED, API_##extension, WEBGL_NEVER, WEBGL_CORE, WEBGL_RGBA, {8, 8, 8, 8}, size, width, height}
#define ASTC(width, height) \
    BLOCKS(RGBA_ASTC_##width##x##height##_KHR, WEBGL_compressed_texture_astc, 16, width, height), \
    BLOCKS(SRGB8_ALPHA8_ASTC_##width##x##height##_KHR, WEBGL_compressed_texture_astc, 16, width, height)
#define SIZED(name, type, component, extension, drawn, filtered, ...) \
    {WEBGL_FOR_SIZED_IMAGES, GL_##name, GL_##type, GL_##name, GL_##component, extension, drawn, filtered, \
     __VA_ARGS__}
#define PACKED(name, type, component, drawn, layout) \
    SIZED(name, type, component, WEBGL_2, drawn, WEBGL_CORE, layout)
#define NOT_COLOR(name, type, component, layout) \
    SIZED(name, type, component, WEBGL_2, WEBGL_NEVER, WEBGL_CORE, layout)
/* With one to four channels. */
#define FAMILY(suffix, type, component, extension, drawn, rgb_drawn, filtered, bits) \
    SIZED(R##suffix, type, component, extension, drawn, filtered, COLOR(bits, 0, 0, 0)), \
    SIZED(RG##suffix, type, component, extension, drawn, filtered, COLOR(bits, bits, 0, 0)), \
    SIZED(RGB##suffix, type, component, extension, rgb_drawn, filtered, COLOR(bits, bits, bits, 0)), \
    SIZED(RGBA##suffix, type, component, extension, drawn, filtered, COLOR(bits, bits, bits, bits))
#define INTEGERS(suffix, type, component, bits) \
    FAMILY(suffix, type, component, WEBGL_2, WEBGL_CORE, WEBGL_NEVER, WEBGL_NEVER, bits)
#define SHARED_EXPONENT WEBGL_RGB, {9, 9, 9}, 4, 1, 1
#define PADDED_DEPTH(depth, stencil, size) \
    WEBGL_DEPTH | !!(stencil) * WEBGL_STENCIL, {0, 0, 0, 0, depth, stencil}, size, 1, 1
// clang-format on

const webgl_format webgl_formats[] = {
    TEXTURES_OF_TYPE(UNSIGNED_BYTE, RGB8, RGBA8, WEBGL_CORE, WEBGL_CORE, WEBGL_CORE, 8),
    PLAIN(RGB, UNSIGNED_SHORT_5_6_5, RGB565, WEBGL_CORE, WEBGL_CORE, COLOR(5, 6, 5, 0)),
    PLAIN(RGBA, UNSIGNED_SHORT_4_4_4_4, RGBA4, WEBGL_CORE, WEBGL_CORE, COLOR(4, 4, 4, 4)),
    PLAIN(RGBA, UNSIGNED_SHORT_5_5_5_1, RGB5_A1, WEBGL_CORE, WEBGL_CORE, COLOR(5, 5, 5, 1)),
    TEXTURES_OF_TYPE(FLOAT, RGB32F, RGBA32F_EXT, API_OES_texture_float, API_WEBGL_color_buffer_float,
                     API_OES_texture_float_linear, 32),
    TEXTURES_OF_TYPE(HALF_FLOAT_OES, RGB16F_EXT, RGBA16F_EXT, API_OES_texture_half_float,
                     API_EXT_color_buffer_half_float, API_OES_texture_half_float_linear, 16),
    PLAIN(SRGB_EXT, UNSIGNED_BYTE, SRGB8, API_EXT_sRGB, WEBGL_NEVER, COLOR(8, 8, 8, 0)),
    PLAIN(SRGB_ALPHA_EXT, UNSIGNED_BYTE, SRGB8_ALPHA8_EXT, API_EXT_sRGB, WEBGL_CORE, COLOR(8, 8, 8, 8)),
    PLAIN(DEPTH_COMPONENT, UNSIGNED_SHORT, DEPTH_COMPONENT16, API_WEBGL_depth_texture, WEBGL_NEVER,
          DEPTH(16, 0)),
    PLAIN(DEPTH_COMPONENT, UNSIGNED_INT, DEPTH_COMPONENT24, API_WEBGL_depth_texture, WEBGL_NEVER,
          DEPTH(32, 0)),
    PLAIN(DEPTH_STENCIL, UNSIGNED_INT_24_8_WEBGL, DEPTH24_STENCIL8, API_WEBGL_depth_texture, WEBGL_NEVER,
          DEPTH(24, 8)),

    RENDERBUFFER(RGBA4, UNSIGNED_SHORT_4_4_4_4, RGBA4, WEBGL_CORE, WEBGL_CORE, COLOR(4, 4, 4, 4)),
    RENDERBUFFER(RGB5_A1, UNSIGNED_SHORT_5_5_5_1, RGB5_A1, WEBGL_CORE, WEBGL_CORE, COLOR(5, 5, 5, 1)),
    RENDERBUFFER(RGB565, UNSIGNED_SHORT_5_6_5, RGB565, WEBGL_CORE, WEBGL_CORE, COLOR(5, 6, 5, 0)),
    RENDERBUFFER(DEPTH_COMPONENT16, UNSIGNED_SHORT, DEPTH_COMPONENT16, WEBGL_CORE, WEBGL_NEVER, DEPTH(16, 0)),
    RENDERBUFFER(STENCIL_INDEX8, UNSIGNED_BYTE, STENCIL_INDEX8, WEBGL_CORE, WEBGL_NEVER, DEPTH(0, 8)),
    RENDERBUFFER(DEPTH_STENCIL, UNSIGNED_INT_24_8_WEBGL, DEPTH24_STENCIL8, WEBGL_CORE, WEBGL_NEVER,
                 DEPTH(24, 8)),
    RENDERBUFFER(SRGB8_ALPHA8_EXT, UNSIGNED_BYTE, SRGB8_ALPHA8_EXT, API_EXT_sRGB, WEBGL_CORE,
                 COLOR(8, 8, 8, 8)),
    RENDERBUFFER(RGBA32F_EXT, FLOAT, RGBA32F_EXT, API_WEBGL_color_buffer_float, API_WEBGL_color_buffer_float,
                 COLOR(32, 32, 32, 32)),
    RENDERBUFFER(RGBA16F_EXT, HALF_FLOAT_OES, RGBA16F_EXT, API_EXT_color_buffer_half_float,
                 API_EXT_color_buffer_half_float, COLOR(16, 16, 16, 16)),
    RENDERBUFFER(RGB16F_EXT, HALF_FLOAT_OES, RGB16F_EXT, API_EXT_color_buffer_half_float,
                 API_EXT_color_buffer_half_float, COLOR(16, 16, 16, 0)),

    BLOCKS(RGB_S3TC_DXT1_EXT, WEBGL_compressed_texture_s3tc, 8, 4, 4),
    BLOCKS(RGBA_S3TC_DXT1_EXT, WEBGL_compressed_texture_s3tc, 8, 4, 4),
    BLOCKS(RGBA_S3TC_DXT3_EXT, WEBGL_compressed_texture_s3tc, 16, 4, 4),
    BLOCKS(RGBA_S3TC_DXT5_EXT, WEBGL_compressed_texture_s3tc, 16, 4, 4),
    BLOCKS(SRGB_S3TC_DXT1_EXT, WEBGL_compressed_texture_s3tc_srgb, 8, 4, 4),
    BLOCKS(SRGB_ALPHA_S3TC_DXT1_EXT, WEBGL_compressed_texture_s3tc_srgb, 8, 4, 4),
    BLOCKS(SRGB_ALPHA_S3TC_DXT3_EXT, WEBGL_compressed_texture_s3tc_srgb, 16, 4, 4),
    BLOCKS(SRGB_ALPHA_S3TC_DXT5_EXT, WEBGL_compressed_texture_s3tc_srgb, 16, 4, 4),
    BLOCKS(RED_RGTC1_EXT, EXT_texture_compression_rgtc, 8, 4, 4),
    BLOCKS(SIGNED_RED_RGTC1_EXT, EXT_texture_compression_rgtc, 8, 4, 4),
    BLOCKS(RED_GREEN_RGTC2_EXT, EXT_texture_compression_rgtc, 16, 4, 4),
    BLOCKS(SIGNED_RED_GREEN_RGTC2_EXT, EXT_texture_compression_rgtc, 16, 4, 4),
    BLOCKS(RGBA_BPTC_UNORM_EXT, EXT_texture_compression_bptc, 16, 4, 4),
    BLOCKS(SRGB_ALPHA_BPTC_UNORM_EXT, EXT_texture_compression_bptc, 16, 4, 4),
    BLOCKS(RGB_BPTC_SIGNED_FLOAT_EXT, EXT_texture_compression_bptc, 16, 4, 4),
    BLOCKS(RGB_BPTC_UNSIGNED_FLOAT_EXT, EXT_texture_compression_bptc, 16, 4, 4),
    BLOCKS(RGB_ETC1_WEBGL, WEBGL_compressed_texture_etc1, 8, 4, 4),
    BLOCKS(R11_EAC, WEBGL_compressed_texture_etc, 8, 4, 4),
    BLOCKS(SIGNED_R11_EAC, WEBGL_compressed_texture_etc, 8, 4, 4),
    BLOCKS(RG11_EAC, WEBGL_compressed_texture_etc, 16, 4, 4),
    BLOCKS(SIGNED_RG11_EAC, WEBGL_compressed_texture_etc, 16, 4, 4),
    BLOCKS(RGB8_ETC2, WEBGL_compressed_texture_etc, 8, 4, 4),
    BLOCKS(SRGB8_ETC2, WEBGL_compressed_texture_etc, 8, 4, 4),
    BLOCKS(RGB8_PUNCHTHROUGH_ALPHA1_ETC2, WEBGL_compressed_texture_etc, 8, 4, 4),
    BLOCKS(SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, WEBGL_compressed_texture_etc, 8, 4, 4),
    BLOCKS(RGBA8_ETC2_EAC, WEBGL_compressed_texture_etc, 16, 4, 4),
    BLOCKS(SRGB8_ALPHA8_ETC2_EAC, WEBGL_compressed_texture_etc, 16, 4, 4),
    BLOCKS(RGB_PVRTC_4BPPV1_IMG, WEBGL_compressed_texture_pvrtc, 8, 4, 4),
    BLOCKS(RGBA_PVRTC_4BPPV1_IMG, WEBGL_compressed_texture_pvrtc, 8, 4, 4),
    BLOCKS(RGB_PVRTC_2BPPV1_IMG, WEBGL_compressed_texture_pvrtc, 8, 8, 4),
    BLOCKS(RGBA_PVRTC_2BPPV1_IMG, WEBGL_compressed_texture_pvrtc, 8, 8, 4),
    ASTC(4, 4),
    ASTC(5, 4),
    ASTC(5, 5),
    ASTC(6, 5),
    ASTC(6, 6),
    ASTC(8, 5),
    ASTC(8, 6),
    ASTC(8, 8),
    ASTC(10, 5),
    ASTC(10, 6),
    ASTC(10, 8),
    ASTC(10, 10),
    ASTC(12, 10),
    ASTC(12, 12),

    /* Tables 3.13 and 3.14 of ES 3.0. */
    FAMILY(8, UNSIGNED_BYTE, UNSIGNED_NORMALIZED, WEBGL_2, WEBGL_CORE, WEBGL_CORE, WEBGL_CORE, 8),
    FAMILY(8_SNORM, BYTE, SIGNED_NORMALIZED, WEBGL_2, WEBGL_NEVER, WEBGL_NEVER, WEBGL_CORE, 8),
    FAMILY(16_EXT, UNSIGNED_SHORT, UNSIGNED_NORMALIZED, API_EXT_texture_norm16, API_EXT_texture_norm16,
           WEBGL_NEVER, WEBGL_CORE, 16),
    FAMILY(16_SNORM_EXT, SHORT, SIGNED_NORMALIZED, API_EXT_texture_norm16, WEBGL_NEVER, WEBGL_NEVER,
           WEBGL_CORE, 16),
    FAMILY(16F, HALF_FLOAT, FLOAT, WEBGL_2, API_EXT_color_buffer_float, WEBGL_NEVER, WEBGL_CORE, 16),
    FAMILY(32F, FLOAT, FLOAT, WEBGL_2, API_EXT_color_buffer_float, WEBGL_NEVER, API_OES_texture_float_linear,
           32),
    INTEGERS(8I, BYTE, INT, 8),
    INTEGERS(8UI, UNSIGNED_BYTE, UNSIGNED_INT, 8),
    INTEGERS(16I, SHORT, INT, 16),
    INTEGERS(16UI, UNSIGNED_SHORT, UNSIGNED_INT, 16),
    INTEGERS(32I, INT, INT, 32),
    INTEGERS(32UI, UNSIGNED_INT, UNSIGNED_INT, 32),
    PACKED(SRGB8, UNSIGNED_BYTE, UNSIGNED_NORMALIZED, WEBGL_NEVER, COLOR(8, 8, 8, 0)),
    PACKED(SRGB8_ALPHA8, UNSIGNED_BYTE, UNSIGNED_NORMALIZED, WEBGL_CORE, COLOR(8, 8, 8, 8)),
    PACKED(RGB565, UNSIGNED_SHORT_5_6_5, UNSIGNED_NORMALIZED, WEBGL_CORE, COLOR(5, 6, 5, 0)),
    PACKED(RGBA4, UNSIGNED_SHORT_4_4_4_4, UNSIGNED_NORMALIZED, WEBGL_CORE, COLOR(4, 4, 4, 4)),
    PACKED(RGB5_A1, UNSIGNED_SHORT_5_5_5_1, UNSIGNED_NORMALIZED, WEBGL_CORE, COLOR(5, 5, 5, 1)),
    PACKED(RGB10_A2, UNSIGNED_INT_2_10_10_10_REV, UNSIGNED_NORMALIZED, WEBGL_CORE, COLOR(10, 10, 10, 2)),
    PACKED(R11F_G11F_B10F, UNSIGNED_INT_10F_11F_11F_REV, FLOAT, API_EXT_color_buffer_float,
           COLOR(11, 11, 10, 0)),
    PACKED(RGB9_E5, UNSIGNED_INT_5_9_9_9_REV, FLOAT, WEBGL_NEVER, SHARED_EXPONENT),
    SIZED(RGB10_A2UI, UNSIGNED_INT_2_10_10_10_REV, UNSIGNED_INT, WEBGL_2, WEBGL_CORE, WEBGL_NEVER,
          COLOR(10, 10, 10, 2)),
    NOT_COLOR(DEPTH_COMPONENT16, UNSIGNED_SHORT, UNSIGNED_NORMALIZED, DEPTH(16, 0)),
    NOT_COLOR(DEPTH_COMPONENT24, UNSIGNED_INT, UNSIGNED_NORMALIZED, PADDED_DEPTH(24, 0, 4)),
    NOT_COLOR(DEPTH_COMPONENT32F, FLOAT, FLOAT, DEPTH(32, 0)),
    NOT_COLOR(DEPTH24_STENCIL8, UNSIGNED_INT_24_8, UNSIGNED_NORMALIZED, DEPTH(24, 8)),
    NOT_COLOR(DEPTH32F_STENCIL8, FLOAT_32_UNSIGNED_INT_24_8_REV, FLOAT, PADDED_DEPTH(32, 8, 8)),
    NOT_COLOR(STENCIL_INDEX8, UNSIGNED_BYTE, UNSIGNED_INT, DEPTH(0, 8)),
};

const webgl_format *webgl_find_format(webgl_format_use use, uint32_t format, uint32_t type) {
    for (size_t i = 0; i < WEBGL_FORMAT_COUNT; i++) {
        const webgl_format *row = &webgl_formats[i];
        if (row->format == format && row->use == use && (use != WEBGL_FOR_TEXTURES || row->type == type)) {
            return row;
        }
    }
    return NULL;
}

uint64_t webgl_image_size(const webgl_format *format, uint32_t width, uint32_t height) {
    uint64_t columns = ((uint64_t)width + format->block_width - 1) / format->block_width;
    uint64_t rows = ((uint64_t)height + format->block_height - 1) / format->block_height;
    if (format->extension == API_WEBGL_compressed_texture_pvrtc) {
        columns = columns < 2 ? 2 : columns;
        rows = rows < 2 ? 2 : rows;
    }
    return columns * rows * format->size;
}
