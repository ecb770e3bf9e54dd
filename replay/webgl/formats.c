#include "webgl/formats.h"

#include "base/error.h"

// clang-format off
#define TEXTURE(format, type, extension, channels, size) \
    {WEBGL_FOR_TEXTURES, GL_##format, GL_##type, extension, channels, size, 1, 1}
#define TEXTURES_OF_TYPE(type, extension, size) \
    TEXTURE(ALPHA, type, extension, WEBGL_ALPHA, size), \
    TEXTURE(LUMINANCE, type, extension, WEBGL_RED, size), \
    TEXTURE(LUMINANCE_ALPHA, type, extension, WEBGL_RED | WEBGL_ALPHA, 2 * (size)), \
    TEXTURE(RGB, type, extension, WEBGL_RGB, 3 * (size)), \
    TEXTURE(RGBA, type, extension, WEBGL_RGBA, 4 * (size))
#define RENDERBUFFER(format, type, extension, channels, size) \
    {WEBGL_FOR_RENDERBUFFERS, GL_##format, GL_##type, extension, channels, size, 1, 1}
#define BLOCKS(format, extension, size, width, height) \
    {WEBGL_FOR_COMPRESSED_TEXTURES, GL_COMPRESSED_##format, 0, API_##extension, WEBGL_RGBA, size, width, height}
#define ASTC(width, height) \
    BLOCKS(RGBA_ASTC_##width##x##height##_KHR, WEBGL_compressed_texture_astc, 16, width, height), \
    BLOCKS(SRGB8_ALPHA8_ASTC_##width##x##height##_KHR, WEBGL_compressed_texture_astc, 16, width, height)
// clang-format on

const webgl_format webgl_formats[] = {
    TEXTURES_OF_TYPE(UNSIGNED_BYTE, WEBGL_CORE, 1),
    TEXTURE(RGB, UNSIGNED_SHORT_5_6_5, WEBGL_CORE, WEBGL_RGB, 2),
    TEXTURE(RGBA, UNSIGNED_SHORT_4_4_4_4, WEBGL_CORE, WEBGL_RGBA, 2),
    TEXTURE(RGBA, UNSIGNED_SHORT_5_5_5_1, WEBGL_CORE, WEBGL_RGBA, 2),
    TEXTURES_OF_TYPE(FLOAT, API_OES_texture_float, 4),
    TEXTURES_OF_TYPE(HALF_FLOAT_OES, API_OES_texture_half_float, 2),
    TEXTURE(SRGB_EXT, UNSIGNED_BYTE, API_EXT_sRGB, WEBGL_RGB, 3),
    TEXTURE(SRGB_ALPHA_EXT, UNSIGNED_BYTE, API_EXT_sRGB, WEBGL_RGBA, 4),
    TEXTURE(DEPTH_COMPONENT, UNSIGNED_SHORT, API_WEBGL_depth_texture, WEBGL_DEPTH, 2),
    TEXTURE(DEPTH_COMPONENT, UNSIGNED_INT, API_WEBGL_depth_texture, WEBGL_DEPTH, 4),
    TEXTURE(DEPTH_STENCIL, UNSIGNED_INT_24_8_WEBGL, API_WEBGL_depth_texture, WEBGL_DEPTH | WEBGL_STENCIL, 4),

    RENDERBUFFER(RGBA4, UNSIGNED_SHORT_4_4_4_4, WEBGL_CORE, WEBGL_RGBA, 2),
    RENDERBUFFER(RGB5_A1, UNSIGNED_SHORT_5_5_5_1, WEBGL_CORE, WEBGL_RGBA, 2),
    RENDERBUFFER(RGB565, UNSIGNED_SHORT_5_6_5, WEBGL_CORE, WEBGL_RGB, 2),
    RENDERBUFFER(DEPTH_COMPONENT16, UNSIGNED_SHORT, WEBGL_CORE, WEBGL_DEPTH, 2),
    RENDERBUFFER(STENCIL_INDEX8, UNSIGNED_BYTE, WEBGL_CORE, WEBGL_STENCIL, 1),
    RENDERBUFFER(DEPTH_STENCIL, UNSIGNED_INT_24_8_WEBGL, WEBGL_CORE, WEBGL_DEPTH | WEBGL_STENCIL, 4),
    RENDERBUFFER(SRGB8_ALPHA8_EXT, UNSIGNED_BYTE, API_EXT_sRGB, WEBGL_RGBA, 4),
    RENDERBUFFER(RGBA32F_EXT, FLOAT, API_WEBGL_color_buffer_float, WEBGL_RGBA, 16),
    RENDERBUFFER(RGBA16F_EXT, HALF_FLOAT_OES, API_EXT_color_buffer_half_float, WEBGL_RGBA, 8),
    RENDERBUFFER(RGB16F_EXT, HALF_FLOAT_OES, API_EXT_color_buffer_half_float, WEBGL_RGB, 6),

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
};

const size_t webgl_format_count = COUNT_OF(webgl_formats);

const webgl_format *webgl_find_format(webgl_format_use use, uint32_t format, uint32_t type) {
    for (size_t i = 0; i < webgl_format_count; i++) {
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

uint32_t webgl_channel_bits(const webgl_format *format, uint32_t channel) {
    if (!format || !(format->channels & channel)) {
        return 0;
    }
    switch (format->type) {
    case GL_UNSIGNED_SHORT_4_4_4_4:
        return 4;
    case GL_UNSIGNED_SHORT_5_5_5_1:
        return channel == WEBGL_ALPHA ? 1 : 5;
    case GL_UNSIGNED_SHORT_5_6_5:
        return channel == WEBGL_GREEN ? 6 : 5;
    case GL_UNSIGNED_INT_24_8_WEBGL:
        return channel == WEBGL_DEPTH ? 24 : 8;
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT_OES:
        return 16;
    case GL_UNSIGNED_INT:
    case GL_FLOAT:
        return 32;
    default:
        return 8;
    }
}
