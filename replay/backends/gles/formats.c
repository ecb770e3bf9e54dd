/* The driver's texture formats for WebGL's. */
#include "gles/context.h"

static GLenum sized_float_format(const reel_gpu_format *format) {
    bool is_half = format->type == GL_HALF_FLOAT_OES;
    switch (format->name) {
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
        return (gl_format){sized_float_format(format), layout,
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
