/* Textures: the driver's formats for WebGL's, storage, uploads and copies. */
#include "gles/context.h"

#include "webgl/images/pixels.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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

static gl_format gles_format(const webgl_context *context, const webgl_format *format) {
    const gles_driver *driver = driver_of(context);
    if (webgl_is_2(context) && format->use != WEBGL_FOR_COMPRESSED_TEXTURES) {
        /* Sized and unsized levels may be mixed, and drivers compare the names. */
        webgl_layout own = webgl_own_layout(format);
        return (gl_format){format->sized ? format->sized : format->format, own.format, own.type};
    }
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
    size_t stride =
        pixels_place(format->size, (uint32_t)region->area.width, 1, 1, (pixels_store){.alignment = alignment})
            .row_stride;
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

/* In WebGL 2 the pixels have a layout of their own, which the driver converts. */
static gl_format upload_format(const webgl_context *context, const webgl_format *format,
                               const webgl_pixels *pixels) {
    gl_format native = gles_format(context, format);
    if (webgl_is_2(context) && pixels->data) {
        native.format = pixels->layout.format;
        native.type = pixels->layout.type;
    }
    return native;
}

static size_t compressed_size(const webgl_texture_region *region) {
    webgl_image part = webgl_region_image(region, format_at(region));
    return webgl_image_size(part.format, part.width, part.height) * part.depth;
}

static void update_compressed(webgl_context *context, const webgl_texture_region *region, const void *data) {
    const gl_functions *gl = gl_of(context);
    GLenum format = gles_format(context, format_at(region)).internal_format;
    GLsizei size = (GLsizei)compressed_size(region);
    webgl_rectangle area = region->area;
    GLint level = (GLint)region->level;
    if (webgl_kind_has_layers(region->texture->kind)) {
        gl->CompressedTexSubImage3D(region->target, level, area.x, area.y, region->layer, area.width,
                                    area.height, region->depth, format, size, data);
    } else {
        gl->CompressedTexSubImage2D(region->target, level, area.x, area.y, area.width, area.height, format,
                                    size, data);
    }
}

void gles_update_image(webgl_context *context, const webgl_texture_region *region,
                       const webgl_pixels *pixels) {
    const gl_functions *gl = gl_of(context);
    const webgl_format *format = format_at(region);
    gles_bind_for_writing(context, region->texture);
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        update_compressed(context, region, pixels->data);
        return;
    }
    gl_format native = upload_format(context, format, pixels);
    webgl_rectangle area = region->area;
    GLint level = (GLint)region->level;
    bool is_widened = gles_is_widened(format);
    uint8_t *wide = is_widened ? widen(context, region, pixels->data, pixels->alignment) : NULL;
    const void *data = is_widened ? wide : pixels->data;
    gles_set_unpack_alignment(gles_of(context), is_widened ? 1 : pixels->alignment);
    if (webgl_kind_has_layers(region->texture->kind)) {
        gl->TexSubImage3D(region->target, level, area.x, area.y, region->layer, area.width, area.height,
                          region->depth, native.format, native.type, data);
    } else if (data) {
        gl->TexSubImage2D(region->target, level, area.x, area.y, area.width, area.height, native.format,
                          native.type, data);
    }
    free(wide);
}

/* The initial contents: zeros, but a depth of 1. The caller frees them. */
static void *initial_pixels(webgl_context *context, const webgl_format *format, size_t size) {
    static const uint32_t float_one = 0x3F800000;
    uint32_t *words = calloc(size / sizeof *words + 1, sizeof *words);
    if (!words) {
        webgl_out_of_memory(context);
    }
    uint32_t fixed_one = format->channels & WEBGL_STENCIL ? UINT32_MAX << 8 : UINT32_MAX;
    size_t step = format->type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV ? 2 : 1;
    for (size_t i = 0; words && (format->channels & WEBGL_DEPTH) && i <= size / sizeof *words; i += step) {
        words[i] = format->component == GL_FLOAT ? float_one : fixed_one;
    }
    return words;
}

/* Some layers, or some rows of one, at a time, so that a huge texture needs no second copy. */
static void initialise_image(webgl_context *context, const webgl_texture_region *whole) {
    const webgl_format *format = format_at(whole);
    if (webgl_region_is_empty(whole)) {
        return;
    }
    uint32_t width = (uint32_t)whole->area.width;
    int32_t height = whole->area.height;
    int32_t rows = (int32_t)(ZEROS_AT_ONCE / webgl_image_size(format, width, 1)) * format->block_height;
    rows = format->extension == API_WEBGL_compressed_texture_pvrtc ? height : MIN(rows, height);
    size_t strip_size = webgl_image_size(format, width, (uint32_t)rows);
    int32_t layers = rows < height ? 1 : MIN(MAX((int32_t)(ZEROS_AT_ONCE / strip_size), 1), whole->depth);
    void *data = initial_pixels(context, format, strip_size * (size_t)layers);
    webgl_pixels pixels = {data, webgl_own_layout(format), 1};
    webgl_texture_region strip = *whole;
    for (; data && strip.layer < whole->depth; strip.layer += layers) {
        strip.depth = MIN(layers, whole->depth - strip.layer);
        for (strip.area.y = 0; strip.area.y < height; strip.area.y += rows) {
            strip.area.height = MIN(rows, height - strip.area.y);
            gles_update_image(context, &strip, &pixels);
        }
    }
    free(data);
}

static void allocate_compressed(webgl_context *context, const webgl_texture_region *whole,
                                const void *given) {
    const gl_functions *gl = gl_of(context);
    GLenum format = gles_format(context, format_at(whole)).internal_format;
    size_t size = compressed_size(whole);
    void *zeros = given ? NULL : initial_pixels(context, format_at(whole), size);
    const void *data = given ? given : zeros;
    GLint level = (GLint)whole->level;
    if (data && webgl_kind_has_layers(whole->texture->kind)) {
        gl->CompressedTexImage3D(whole->target, level, format, whole->area.width, whole->area.height,
                                 whole->depth, 0, (GLsizei)size, data);
    } else if (data) {
        gl->CompressedTexImage2D(whole->target, level, format, whole->area.width, whole->area.height, 0,
                                 (GLsizei)size, data);
    }
    free(zeros);
}

static void allocate_plain(webgl_context *context, const webgl_texture_region *whole,
                           const webgl_pixels *pixels) {
    const gl_functions *gl = gl_of(context);
    const webgl_format *format = format_at(whole);
    gl_format native = upload_format(context, format, pixels);
    const void *data = gles_is_widened(format) ? NULL : pixels->data;
    GLint level = (GLint)whole->level;
    if (data) {
        gles_set_unpack_alignment(gles_of(context), pixels->alignment);
    }
    if (webgl_kind_has_layers(whole->texture->kind)) {
        gl->TexImage3D(whole->target, level, (GLint)native.internal_format, whole->area.width,
                       whole->area.height, whole->depth, 0, native.format, native.type, data);
    } else {
        gl->TexImage2D(whole->target, level, (GLint)native.internal_format, whole->area.width,
                       whole->area.height, 0, native.format, native.type, data);
    }
    if (!pixels->data) {
        initialise_image(context, whole);
    } else if (!data) {
        gles_update_image(context, whole, pixels);
    }
}

/* WebGL 1 samples depth as luminance, and ES 3 as red. A copy into widened floats may bring an alpha. */
static void set_swizzle(const gl_functions *gl, GLenum target, const webgl_format *format) {
    bool is_depth = format->channels & WEBGL_DEPTH;
    gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_G, is_depth ? GL_RED : GL_GREEN);
    gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_B, is_depth ? GL_RED : GL_BLUE);
    gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_A, gles_is_widened(format) ? GL_ONE : GL_ALPHA);
}

/* Desktop GL samples depth as luminance unless it is told otherwise, and WebGL 2 as red. */
static void prepare_sampling(const webgl_context *context, const webgl_texture_region *whole) {
    enum {
        DEPTH_TEXTURE_MODE = 0x884B
    };
    const webgl_format *format = format_at(whole);
    if (!webgl_is_2(context) && whole->level == 0) {
        set_swizzle(gl_of(context), whole->texture->target, format);
        gles_set_filters(context, whole->texture);
    } else if (webgl_is_2(context) && driver_of(context)->is_desktop && format->channels & WEBGL_DEPTH) {
        gl_of(context)->TexParameteri(whole->texture->target, DEPTH_TEXTURE_MODE, GL_RED);
    }
    if (whole->texture->depth_stencil_mode == GL_STENCIL_INDEX_WEBGL) {
        gles_set_stencil_mode(context, whole->texture);
    }
}

static bool require_size(webgl_context *context, const webgl_texture_region *whole) {
    const driver_limits *limits = &driver_of(context)->limits;
    int64_t side = MAX(whole->area.width, whole->area.height);
    switch (whole->texture->kind) {
    case WEBGL_TEXTURE_CUBE:
        return gles_require_limit(context, side << whole->level, limits->cube_map_size,
                                  "MAX_CUBE_MAP_TEXTURE_SIZE");
    case WEBGL_TEXTURE_3D:
        return gles_require_limit(context, MAX(side, whole->depth) << whole->level, limits->texture_3d_size,
                                  "MAX_3D_TEXTURE_SIZE");
    default:
        return gles_require_limit(context, side << whole->level, limits->texture_size, "MAX_TEXTURE_SIZE") &&
               gles_require_limit(context, whole->depth, limits->array_layers, "MAX_ARRAY_TEXTURE_LAYERS");
    }
}

/* The formats of WebGL 2 itself are no extension to blame. */
static bool check_errors(webgl_context *context, const webgl_format *format) {
    return gles_check_errors(context, format->extension == WEBGL_2 ? WEBGL_CORE : format->extension);
}

void gles_allocate_image(webgl_context *context, const webgl_texture_region *whole,
                         const webgl_pixels *pixels) {
    const webgl_format *format = format_at(whole);
    if (!require_size(context, whole)) {
        return;
    }
    gles_bind_for_writing(context, whole->texture);
    prepare_sampling(context, whole);
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        allocate_compressed(context, whole, pixels->data);
    } else {
        allocate_plain(context, whole, pixels);
    }
    check_errors(context, format);
}

static webgl_texture_region whole_level(webgl_texture *texture, uint32_t face, uint32_t level) {
    const webgl_image *image = &texture->images[face][level];
    return (webgl_texture_region){
        .texture = texture,
        .target = webgl_face_target(texture, face),
        .level = level,
        .area = {0, 0, (int32_t)image->width, (int32_t)image->height},
        .depth = (int32_t)image->depth,
    };
}

void gles_allocate_storage(webgl_context *context, webgl_texture *texture) {
    const gl_functions *gl = gl_of(context);
    webgl_texture_region base = whole_level(texture, 0, 0);
    GLenum format = gles_format(context, texture->format).internal_format;
    GLsizei levels = (GLsizei)texture->immutable_levels;
    if (!require_size(context, &base)) {
        return;
    }
    gles_bind_for_writing(context, texture);
    prepare_sampling(context, &base);
    if (webgl_kind_has_layers(texture->kind)) {
        gl->TexStorage3D(texture->target, levels, format, base.area.width, base.area.height, base.depth);
    } else {
        gl->TexStorage2D(texture->target, levels, format, base.area.width, base.area.height);
    }
    if (!check_errors(context, texture->format)) {
        return;
    }
    gles_set_levels(context, texture);
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = 0; level < texture->immutable_levels; level++) {
            webgl_texture_region whole = whole_level(texture, face, level);
            initialise_image(context, &whole);
        }
    }
    check_errors(context, texture->format);
}

void gles_copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y) {
    const gl_functions *gl = gl_of(context);
    webgl_rectangle area = region->area;
    GLint level = (GLint)region->level;
    gles_begin_read(context, (webgl_rectangle){x, y, area.width, area.height});
    gles_bind_for_writing(context, region->texture);
    if (webgl_kind_has_layers(region->texture->kind)) {
        gl->CopyTexSubImage3D(region->target, level, area.x, area.y, region->layer, x, y, area.width,
                              area.height);
    } else {
        gl->CopyTexSubImage2D(region->target, level, area.x, area.y, x, y, area.width, area.height);
    }
    gles_sync_framebuffers(context);
}

void gles_generate_mipmap(webgl_context *context, webgl_texture *texture) {
    gles_bind_for_writing(context, texture);
    gl_of(context)->GenerateMipmap(texture->target);
    check_errors(context, texture->format);
}
