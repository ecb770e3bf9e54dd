/* The driver's texture formats for WebGL's, and the pixels of those that it stores in another. */
#include "gles/context.h"

#include <math.h>

static GLenum sized_float_format(GLenum layout, GLenum type) {
    bool is_half = type == GL_HALF_FLOAT_OES;
    switch (layout) {
    case GL_ALPHA:
        return is_half ? GL_ALPHA16F_EXT : GL_ALPHA32F_EXT;
    case GL_LUMINANCE:
        return is_half ? GL_LUMINANCE16F_EXT : GL_LUMINANCE32F_EXT;
    case GL_LUMINANCE_ALPHA:
        return is_half ? GL_LUMINANCE_ALPHA16F_EXT : GL_LUMINANCE_ALPHA32F_EXT;
    default:
        return is_half ? GL_RGBA16F : GL_RGBA32F;
    }
}

/* ES 3 renders only to sized floats, but has luminance floats only unsized. */
static gl_format float_format(const reel_gpu *gpu, const reel_gpu_format *format) {
    const gles_driver *driver = driver_of(gpu);
    GLenum layout = gles_is_widened(gpu, format) ? GL_RGBA : format->name;
    if (driver->is_desktop || (layout == GL_RGBA && !driver->is_es2)) {
        return (gl_format){sized_float_format(layout, format->type), layout,
                           format->type == GL_FLOAT ? GL_FLOAT : GL_HALF_FLOAT};
    }
    return (gl_format){layout, layout, format->type};
}

/* Browsers keep all 32 bits where the driver can, and shadow maps show it. ES has them only unsized. */
static GLenum depth_format(const gles_driver *driver, const reel_gpu_format *format) {
    if (driver->has_unsized_depth || driver->is_es2) {
        return format->name;
    }
    return driver->is_desktop && format->type == GL_UNSIGNED_INT ? GL_DEPTH_COMPONENT32_OES : format->sized;
}

gl_format gles_texture_format(const reel_gpu *gpu, const reel_gpu_format *format) {
    const gles_driver *driver = driver_of(gpu);
    if (!format->layout) {
        /* ETC2 reads ETC1 data, and every ES 3 driver has it. */
        bool is_etc1 = format->name == GL_COMPRESSED_RGB_ETC1_WEBGL;
        return (gl_format){is_etc1 && !driver->is_es2 ? GL_COMPRESSED_RGB8_ETC2 : format->name};
    }
    if (gpu->webgl == 2 || gles_is_sized(format)) {
        /* Sized and unsized levels may be mixed, and drivers compare the names. */
        return (gl_format){format->sized ? format->sized : format->name, format->layout, format->type};
    }
    if (gles_is_decoded(gpu, format)) {
        return (gl_format){GL_RGBA, GL_RGBA, GL_FLOAT};
    }
    if (gles_is_float_color(format)) {
        return float_format(gpu, format);
    }
    if (format->bits[REEL_GPU_DEPTH]) {
        return (gl_format){depth_format(driver, format), format->name, format->type};
    }
    if ((format->name == GL_SRGB_EXT || format->name == GL_SRGB_ALPHA_EXT) && !driver->is_es2) {
        return (gl_format){format->sized, format->name == GL_SRGB_EXT ? GL_RGB : GL_RGBA, format->type};
    }
    return (gl_format){format->name, format->name, format->type};
}

static uint8_t *widen(reel_gpu *gpu, const reel_gpu_format *format, reel_gpu_area area,
                      const reel_gpu_pixels *pixels) {
    static const float absent_floats[] = {0, 0, 0, 1};
    static const uint16_t absent_halves[] = {0, 0, 0, 0x3C00};
    bool is_half = format->type != GL_FLOAT;
    const uint8_t *absent = is_half ? (const void *)absent_halves : absent_floats;
    size_t channel_size = is_half ? sizeof *absent_halves : sizeof *absent_floats;
    uint8_t *wide = gles_allocate(gpu, (size_t)area.width * (size_t)area.height * 4 * channel_size);
    uint8_t *out = wide;
    for (size_t y = 0; wide && y < (size_t)area.height; y++) {
        const uint8_t *in = (const uint8_t *)pixels->data + y * pixels->row_stride;
        for (size_t i = 0; i < 4 * (size_t)area.width; i++) {
            bool is_given = format->bits[i % 4];
            out = mempcpy(out, is_given ? in : absent + i % 4 * channel_size, channel_size);
            in += is_given ? channel_size : 0;
        }
    }
    return wide;
}

static float *decode(reel_gpu *gpu, const reel_gpu_format *format, reel_gpu_area area,
                     const reel_gpu_pixels *pixels) {
    float linear[UINT8_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(linear); i++) {
        float encoded = (float)i / UINT8_MAX;
        linear[i] = encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
    }
    float *decoded = gles_allocate(gpu, (size_t)area.width * (size_t)area.height * 4 * sizeof *decoded);
    float *out = decoded;
    for (size_t y = 0; decoded && y < (size_t)area.height; y++) {
        const uint8_t *texel = (const uint8_t *)pixels->data + y * pixels->row_stride;
        for (int32_t x = 0; x < area.width; x++, texel += format->size) {
            for (size_t channel = 0; channel < 3; channel++) {
                *out++ = linear[texel[channel]];
            }
            *out++ = format->bits[REEL_GPU_ALPHA] ? (float)texel[3] / UINT8_MAX : 1;
        }
    }
    return decoded;
}

void *gles_convert(reel_gpu *gpu, const reel_gpu_format *format, reel_gpu_area area,
                   const reel_gpu_pixels *pixels) {
    return gles_is_decoded(gpu, format) ? (void *)decode(gpu, format, area, pixels)
                                        : widen(gpu, format, area, pixels);
}
