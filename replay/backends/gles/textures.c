/* Textures: the driver's formats for WebGL's, uploads, copies and parameters. */
#include "gles/context.h"

#include "webgl/images/pixels.h"

#include <stdlib.h>
#include <string.h>

enum {
    ZEROS_AT_ONCE = 4 << 20
};

typedef struct gl_format {
    GLenum internal_format;
    GLenum format;
    GLenum type;
} gl_format;

static GLenum sized_float_format(const webgl_format *format) {
    bool is_half = format->type == GL_HALF_FLOAT_OES;
    switch (format->format) {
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

/* ES renders only to sized floats, but has luminance floats only unsized. */
static gl_format float_format(const gles_driver *driver, const webgl_format *format) {
    GLenum layout = gles_is_widened(format) ? GL_RGBA : format->format;
    if (driver->is_desktop || layout == GL_RGBA) {
        return (gl_format){sized_float_format(format), layout,
                           format->type == GL_FLOAT ? GL_FLOAT : GL_HALF_FLOAT};
    }
    return (gl_format){format->format, format->format, format->type};
}

/* Browsers keep all 32 bits where the driver can, and shadow maps show it. ES 3 has them only unsized. */
static GLenum depth_format(const gles_driver *driver, const webgl_format *format) {
    if (driver->has_unsized_depth) {
        return format->format;
    }
    return driver->is_desktop && format->type == GL_UNSIGNED_INT ? GL_DEPTH_COMPONENT32_OES : format->sized;
}

static gl_format gles_format(const gles_driver *driver, const webgl_format *format) {
    if (webgl_format_is_float(format)) {
        return float_format(driver, format);
    }
    switch (format->format) {
    case GL_SRGB_EXT:
    case GL_SRGB_ALPHA_EXT:
        return (gl_format){format->sized, format->channels == WEBGL_RGB ? GL_RGB : GL_RGBA, format->type};
    case GL_DEPTH_STENCIL:
    case GL_DEPTH_COMPONENT:
        return (gl_format){depth_format(driver, format), format->format, format->type};
    case GL_COMPRESSED_RGB_ETC1_WEBGL:
        /* ETC2 reads ETC1 data, and every ES 3 driver has it. */
        return (gl_format){GL_COMPRESSED_RGB8_ETC2, 0, 0};
    default:
        return (gl_format){format->format, format->format, format->type};
    }
}

void gles_bind_texture(gles_context *native, uint32_t unit, webgl_texture_kind kind, GLuint texture) {
    if (native->active_unit != unit) {
        native->active_unit = unit;
        native->gl.ActiveTexture(GL_TEXTURE0 + unit);
    }
    GLuint *bound = &native->bound_textures[unit][kind];
    if (*bound != texture) {
        *bound = texture;
        native->gl.BindTexture(webgl_texture_targets[kind].target, texture);
    }
}

static void bind_for_writing(webgl_context *context, const webgl_texture *texture) {
    gles_context *native = gles_of(context);
    gles_bind_texture(native, native->active_unit, texture->kind, texture->object.native);
}

void gles_set_unpack_alignment(gles_context *native, uint32_t alignment) {
    if (native->unpack_alignment != alignment) {
        native->unpack_alignment = alignment;
        native->gl.PixelStorei(GL_UNPACK_ALIGNMENT, (GLint)alignment);
    }
}

static const webgl_format *format_at(const webgl_texture_region *region) {
    return webgl_texture_image(region->texture, region->target, region->level)->format;
}

/* Tightly packed RGBA with an alpha of 1, which the caller frees. */
static uint8_t *widen(webgl_context *context, const webgl_texture_region *region, const uint8_t *pixels,
                      uint32_t alignment) {
    static const float one = 1;
    static const uint16_t half_one = 0x3C00;
    const webgl_format *format = format_at(region);
    size_t channel_size = format->size / 3;
    size_t stride = pixels_row_stride(format, (uint32_t)region->area.width, alignment);
    uint8_t *wide = malloc((size_t)region->area.width * (size_t)region->area.height * 4 * channel_size + 1);
    if (!wide) {
        webgl_out_of_memory(context);
        return NULL;
    }
    uint8_t *out = wide;
    for (size_t y = 0; y < (size_t)region->area.height; y++) {
        for (size_t x = 0; x < (size_t)region->area.width; x++) {
            out = mempcpy(out, pixels + y * stride + x * format->size, format->size);
            out = mempcpy(out, format->type == GL_FLOAT ? (const void *)&one : &half_one, channel_size);
        }
    }
    return wide;
}

void gles_update_image(webgl_context *context, const webgl_texture_region *region, const void *pixels,
                       uint32_t alignment) {
    const gl_functions *gl = gl_of(context);
    const webgl_format *format = format_at(region);
    gl_format native = gles_format(driver_of(context), format);
    webgl_rectangle area = region->area;
    GLint level = (GLint)region->level;
    bind_for_writing(context, region->texture);
    uint8_t *wide = NULL;
    if (gles_is_widened(format)) {
        pixels = wide = widen(context, region, pixels, alignment);
        alignment = 1;
    }
    gles_set_unpack_alignment(gles_of(context), alignment);
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        GLsizei size = (GLsizei)webgl_image_size(format, (uint32_t)area.width, (uint32_t)area.height);
        gl->CompressedTexSubImage2D(region->target, level, area.x, area.y, area.width, area.height,
                                    native.internal_format, size, pixels);
    } else if (pixels) {
        gl->TexSubImage2D(region->target, level, area.x, area.y, area.width, area.height, native.format,
                          native.type, pixels);
    }
    free(wide);
}

/* The initial contents: zeros, but a depth of 1. The caller frees them. */
static void *initial_pixels(webgl_context *context, const webgl_format *format, size_t size) {
    uint32_t *words = calloc(size / sizeof *words + 1, sizeof *words);
    if (!words) {
        webgl_out_of_memory(context);
    }
    for (size_t i = 0; words && (format->channels & WEBGL_DEPTH) && i <= size / sizeof *words; i++) {
        words[i] = format->channels & WEBGL_STENCIL ? UINT32_MAX << 8 : UINT32_MAX;
    }
    return words;
}

/* Strip by strip, so that a huge texture needs no second copy. */
static void initialise_image(webgl_context *context, const webgl_texture_region *whole) {
    const webgl_format *format = format_at(whole);
    int32_t row_size = whole->area.width * format->size;
    if (row_size == 0 || whole->area.height == 0) {
        return;
    }
    int32_t rows =
        ZEROS_AT_ONCE / row_size < whole->area.height ? ZEROS_AT_ONCE / row_size : whole->area.height;
    void *pixels = initial_pixels(context, format, (size_t)rows * (size_t)row_size);
    webgl_texture_region strip = *whole;
    for (; pixels && strip.area.y < whole->area.height; strip.area.y += rows) {
        int32_t remaining = whole->area.height - strip.area.y;
        strip.area.height = remaining < rows ? remaining : rows;
        gles_update_image(context, &strip, pixels, 1);
    }
    free(pixels);
}

static void allocate_compressed(webgl_context *context, const webgl_texture_region *whole, const void *data) {
    const webgl_format *format = format_at(whole);
    size_t size = webgl_image_size(format, (uint32_t)whole->area.width, (uint32_t)whole->area.height);
    void *zeros = data ? NULL : initial_pixels(context, format, size);
    if (data || zeros) {
        gl_of(context)->CompressedTexImage2D(
            whole->target, (GLint)whole->level, gles_format(driver_of(context), format).internal_format,
            whole->area.width, whole->area.height, 0, (GLsizei)size, data ? data : zeros);
    }
    free(zeros);
}

/* ES 3 samples a sized depth texture as black unless it is NEAREST, which WebGL lets stand for any filter. */
static void set_filters(const webgl_context *context, const webgl_texture *texture) {
    const gles_driver *driver = driver_of(context);
    const webgl_format *format = texture->images[0][0].format;
    bool is_nearest =
        format && format->channels & WEBGL_DEPTH && !driver->is_desktop && !driver->has_unsized_depth;
    gl_of(context)->TexParameteri(texture->target, GL_TEXTURE_MIN_FILTER,
                                  is_nearest ? GL_NEAREST : (GLint)texture->sampling.min_filter);
    gl_of(context)->TexParameteri(texture->target, GL_TEXTURE_MAG_FILTER,
                                  is_nearest ? GL_NEAREST : (GLint)texture->sampling.mag_filter);
}

/* WebGL 1 samples depth as luminance, and ES 3 as red. A copy into widened floats may bring an alpha. */
static void set_swizzle(const gl_functions *gl, GLenum target, const webgl_format *format) {
    bool is_depth = format->channels & WEBGL_DEPTH;
    gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_G, is_depth ? GL_RED : GL_GREEN);
    gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_B, is_depth ? GL_RED : GL_BLUE);
    gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_A, gles_is_widened(format) ? GL_ONE : GL_ALPHA);
}

void gles_allocate_image(webgl_context *context, const webgl_texture_region *whole, const void *pixels,
                         uint32_t alignment) {
    const gl_functions *gl = gl_of(context);
    const gles_driver *driver = driver_of(context);
    const webgl_format *format = format_at(whole);
    bool is_2d = whole->target == GL_TEXTURE_2D;
    int64_t side = whole->area.width > whole->area.height ? whole->area.width : whole->area.height;
    if (!gles_require_limit(context, side << whole->level,
                            is_2d ? driver->limits.texture_size : driver->limits.cube_map_size,
                            is_2d ? "MAX_TEXTURE_SIZE" : "MAX_CUBE_MAP_TEXTURE_SIZE")) {
        return;
    }
    bind_for_writing(context, whole->texture);
    gles_set_unpack_alignment(gles_of(context), alignment);
    if (whole->level == 0) {
        set_swizzle(gl, whole->texture->target, format);
        set_filters(context, whole->texture);
    }
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        allocate_compressed(context, whole, pixels);
    } else {
        gl_format native = gles_format(driver, format);
        gl->TexImage2D(whole->target, (GLint)whole->level, (GLint)native.internal_format, whole->area.width,
                       whole->area.height, 0, native.format, native.type,
                       gles_is_widened(format) ? NULL : pixels);
        if (!pixels) {
            initialise_image(context, whole);
        } else if (gles_is_widened(format)) {
            gles_update_image(context, whole, pixels, alignment);
        }
    }
    gles_check_errors(context, format->extension);
}

void gles_copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y) {
    webgl_rectangle area = region->area;
    gles_begin_read(context, (webgl_rectangle){x, y, area.width, area.height});
    bind_for_writing(context, region->texture);
    gl_of(context)->CopyTexSubImage2D(region->target, (GLint)region->level, area.x, area.y, x, y, area.width,
                                      area.height);
    gles_sync_framebuffers(context);
}

void gles_generate_mipmap(webgl_context *context, webgl_texture *texture) {
    bind_for_writing(context, texture);
    gl_of(context)->GenerateMipmap(texture->target);
    gles_check_errors(context, texture->images[0][0].format->extension);
}

void gles_set_texture_parameter(webgl_context *context, webgl_texture *texture, uint32_t name) {
    const gl_functions *gl = gl_of(context);
    bind_for_writing(context, texture);
    if (name == GL_TEXTURE_MAX_ANISOTROPY_EXT) {
        gl->TexParameterf(texture->target, name, texture->sampling.max_anisotropy);
        gles_check_errors(context, API_EXT_texture_filter_anisotropic);
    } else if (name == GL_TEXTURE_MIN_FILTER || name == GL_TEXTURE_MAG_FILTER) {
        set_filters(context, texture);
    } else {
        uint32_t wrap = name == GL_TEXTURE_WRAP_S ? texture->sampling.wrap_s : texture->sampling.wrap_t;
        gl->TexParameteri(texture->target, name, (GLint)wrap);
        if (wrap == GL_MIRROR_CLAMP_TO_EDGE_EXT) {
            gles_check_errors(context, API_EXT_texture_mirror_clamp_to_edge);
        }
    }
}
