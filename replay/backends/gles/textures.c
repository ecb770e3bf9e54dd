/* The storage of textures, uploads and copies. */
#include "gles/context.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    ZEROS_AT_ONCE = 4 << 20
};

static size_t row_size(const reel_gpu_format *format, int32_t width) {
    return (size_t)howmany(width, format->block_width) * format->size;
}

/* Rows have no gaps but their alignment, so the largest that the stride allows is right. */
static void set_row_stride(gles_context *native, size_t stride) {
    uint32_t alignment = 1U << __builtin_ctzl(stride | 8);
    if (native->unpack_alignment != alignment) {
        native->unpack_alignment = alignment;
        native->gl.PixelStorei(GL_UNPACK_ALIGNMENT, (GLint)alignment);
    }
}

/* In WebGL 2 the pixels have a layout of their own, which the driver converts. */
static gl_format upload_format(const reel_gpu *gpu, const reel_gpu_format *format,
                               const reel_gpu_pixels *pixels) {
    gl_format native = gles_texture_format(gpu, format);
    return gpu->webgl == 2 && pixels ? (gl_format){native.internal_format, pixels->format, pixels->type}
                                     : native;
}

static void write_compressed(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area,
                             uint32_t layers, const reel_gpu_pixels *pixels) {
    const gl_functions *gl = gl_of(gpu);
    GLenum format = gles_texture_format(gpu, surface->format).internal_format;
    GLsizei size = (GLsizei)(pixels->image_stride * layers);
    GLint level = (GLint)surface->level;
    if (gles_has_layers(surface->image)) {
        gl->CompressedTexSubImage3D(surface->image->target, level, area.x, area.y, (GLint)surface->layer,
                                    area.width, area.height, (GLsizei)layers, format, size, pixels->data);
    } else {
        gl->CompressedTexSubImage2D(gles_image_target(surface), level, area.x, area.y, area.width,
                                    area.height, format, size, pixels->data);
    }
}

void gles_write_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, uint32_t layers,
                        const reel_gpu_pixels *pixels) {
    const gl_functions *gl = gl_of(gpu);
    if (!gles_bind_for_writing(gpu, surface->image)) {
        return;
    }
    if (!surface->format->layout) {
        write_compressed(gpu, surface, area, layers, pixels);
        return;
    }
    gl_format native = upload_format(gpu, surface->format, pixels);
    GLint level = (GLint)surface->level;
    bool is_converted = gles_is_converted(gpu, surface->format);
    void *converted = is_converted ? gles_convert(gpu, surface->format, area, pixels) : NULL;
    const void *data = is_converted ? converted : pixels->data;
    set_row_stride(gles_of(gpu), is_converted ? 1 : pixels->row_stride);
    if (gles_has_layers(surface->image)) {
        gl->TexSubImage3D(surface->image->target, level, area.x, area.y, (GLint)surface->layer, area.width,
                          area.height, (GLsizei)layers, native.format, native.type, data);
    } else if (data) {
        gl->TexSubImage2D(gles_image_target(surface), level, area.x, area.y, area.width, area.height,
                          native.format, native.type, data);
    }
    free(converted);
}

/* The initial contents: zeros, but a depth of 1. The caller frees them. */
static void *initial_pixels(reel_gpu *gpu, const reel_gpu_format *format, size_t size) {
    static const uint32_t float_one = 0x3F800000;
    uint32_t *words = gles_allocate(gpu, size + sizeof *words);
    uint32_t fixed_one = format->bits[REEL_GPU_STENCIL] ? UINT32_MAX << 8 : UINT32_MAX;
    size_t step = format->type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV ? 2 : 1;
    for (size_t i = 0; words && format->bits[REEL_GPU_DEPTH] && i <= size / sizeof *words; i += step) {
        words[i] = format->component == GL_FLOAT ? float_one : fixed_one;
    }
    return words;
}

/* Some layers, or some rows of one, at a time, so that a huge texture needs no second copy. */
static void initialise(reel_gpu *gpu, const reel_gpu_surface *surface) {
    const reel_gpu_format *format = surface->format;
    int32_t height = (int32_t)surface->height;
    size_t stride = row_size(format, (int32_t)surface->width);
    if (stride == 0 || height == 0) {
        return;
    }
    /* PVRTC is written only whole. */
    bool is_whole = format->extension && strstr(format->extension, "pvrtc");
    int32_t rows = is_whole ? height : MIN((int32_t)(ZEROS_AT_ONCE / stride) * format->block_height, height);
    size_t strip_size = stride * (size_t)howmany(rows, format->block_height);
    uint32_t layers = rows < height ? 1 : (uint32_t)MIN(MAX(ZEROS_AT_ONCE / strip_size, 1), surface->depth);
    /* A PVRTC image is at least two blocks each way. */
    void *data = initial_pixels(gpu, format, is_whole ? 4 * strip_size : strip_size * layers);
    for (reel_gpu_surface part = *surface; data && part.layer < surface->depth; part.layer += layers) {
        for (reel_gpu_area strip = {.width = (int32_t)surface->width}; strip.y < height; strip.y += rows) {
            strip.height = MIN(rows, height - strip.y);
            size_t size = stride * (size_t)howmany(strip.height, format->block_height);
            gles_write_surface(gpu, &part, strip, MIN(layers, surface->depth - part.layer),
                               &(reel_gpu_pixels){data, format->layout, format->type, stride, size});
        }
    }
    free(data);
}

static void define_compressed(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels) {
    const gl_functions *gl = gl_of(gpu);
    const reel_gpu_format *format = surface->format;
    GLenum name = gles_texture_format(gpu, format).internal_format;
    GLsizei width = (GLsizei)surface->width;
    GLsizei height = (GLsizei)surface->height;
    size_t size = (pixels ? pixels->image_stride
                          : row_size(format, width) * (size_t)howmany(height, format->block_height)) *
                  surface->depth;
    void *zeros = pixels ? NULL : initial_pixels(gpu, format, size);
    const void *data = pixels ? pixels->data : zeros;
    GLint level = (GLint)surface->level;
    if (data && gles_has_layers(surface->image)) {
        gl->CompressedTexImage3D(surface->image->target, level, name, width, height, (GLsizei)surface->depth,
                                 0, (GLsizei)size, data);
    } else if (data) {
        gl->CompressedTexImage2D(gles_image_target(surface), level, name, width, height, 0, (GLsizei)size,
                                 data);
    }
    free(zeros);
}

/* Even OpenGL ES 3 has floats and depth without a size only by an extension. */
static const char *unsized_extension(gl_format native) {
    if (native.internal_format != native.format) {
        return NULL;
    }
    if (native.format == GL_DEPTH_COMPONENT || native.format == GL_DEPTH_STENCIL) {
        return "GL_OES_depth_texture";
    }
    if (native.type == GL_HALF_FLOAT_OES) {
        return "GL_OES_texture_half_float";
    }
    return native.type == GL_FLOAT ? "GL_OES_texture_float" : NULL;
}

static void define_plain(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels) {
    const gl_functions *gl = gl_of(gpu);
    gl_format native = upload_format(gpu, surface->format, pixels);
    const void *data = pixels && !gles_is_converted(gpu, surface->format) ? pixels->data : NULL;
    reel_gpu_area whole = {0, 0, (int32_t)surface->width, (int32_t)surface->height};
    GLint level = (GLint)surface->level;
    gles_note_native_extension(gpu, unsized_extension(native));
    if (data) {
        set_row_stride(gles_of(gpu), pixels->row_stride);
    }
    if (gles_has_layers(surface->image)) {
        gl->TexImage3D(surface->image->target, level, (GLint)native.internal_format, whole.width,
                       whole.height, (GLsizei)surface->depth, 0, native.format, native.type, data);
    } else {
        gl->TexImage2D(gles_image_target(surface), level, (GLint)native.internal_format, whole.width,
                       whole.height, 0, native.format, native.type, data);
    }
    if (!pixels) {
        initialise(gpu, surface);
    } else if (!data) {
        gles_write_surface(gpu, surface, whole, 1, pixels);
    }
}

static void define_fixed(reel_gpu *gpu, const reel_gpu_surface *surface) {
    const reel_gpu_image *image = surface->image;
    GLenum format = gles_texture_format(gpu, surface->format).internal_format;
    GLsizei levels = (GLsizei)image->fixed_levels;
    bool is_first = surface->face == 0 && surface->level == 0;
    if (is_first && gles_has_layers(image)) {
        gl_of(gpu)->TexStorage3D(image->target, levels, format, (GLsizei)surface->width,
                                 (GLsizei)surface->height, (GLsizei)surface->depth);
    } else if (is_first) {
        gl_of(gpu)->TexStorage2D(image->target, levels, format, (GLsizei)surface->width,
                                 (GLsizei)surface->height);
    }
    if (gles_check_errors(gpu, surface->format->extension)) {
        initialise(gpu, surface);
    }
}

/*
 * WebGL 1 samples depth as luminance, as ES 2.0 and desktop GL do, and WebGL 2 as red, as ES 3 does. Widened
 * floats have their luminance in red, and a copy into them may bring channels that they lack.
 */
static void set_channels(const reel_gpu *gpu, const reel_gpu_surface *surface) {
    enum {
        DEPTH_TEXTURE_MODE = 0x884B
    };
    const gl_functions *gl = gl_of(gpu);
    GLenum target = surface->image->target;
    const uint8_t *bits = surface->format->bits;
    bool is_depth = bits[REEL_GPU_DEPTH];
    bool is_widened = gles_is_widened(gpu, surface->format);
    gles_image *own = surface->image->object.own;
    if (gpu->webgl == 1 && surface->level == 0 && !driver_of(gpu)->is_es2 &&
        (is_depth || is_widened || own->is_swizzled)) {
        own->is_swizzled = is_depth || is_widened;
        bool is_grey = is_depth || (is_widened && !bits[REEL_GPU_BLUE]);
        GLint red = is_widened && !bits[REEL_GPU_RED] ? GL_ZERO : GL_RED;
        gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_R, red);
        gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_G, is_grey ? red : GL_GREEN);
        gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_B, is_grey ? red : GL_BLUE);
        gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_A,
                          is_widened && !bits[REEL_GPU_ALPHA] ? GL_ONE : GL_ALPHA);
    } else if (gpu->webgl == 2 && driver_of(gpu)->is_desktop && is_depth) {
        gl->TexParameteri(target, DEPTH_TEXTURE_MODE, GL_RED);
    }
}

static bool require_size(reel_gpu *gpu, const reel_gpu_surface *surface) {
    const driver_limits *limits = &driver_of(gpu)->limits;
    int64_t side = MAX(surface->width, surface->height);
    switch (surface->image->target) {
    case GL_TEXTURE_CUBE_MAP:
        return gles_require_limit(gpu, side << surface->level, limits->cube_map_size,
                                  "MAX_CUBE_MAP_TEXTURE_SIZE");
    case GL_TEXTURE_3D:
        return gles_require_limit(gpu, MAX(side, surface->depth) << surface->level, limits->texture_3d_size,
                                  "MAX_3D_TEXTURE_SIZE");
    default:
        return gles_require_limit(gpu, side << surface->level, limits->texture_size, "MAX_TEXTURE_SIZE") &&
               (!gles_has_layers(surface->image) ||
                gles_require_limit(gpu, surface->depth, limits->array_layers, "MAX_ARRAY_TEXTURE_LAYERS"));
    }
}

void gles_define_texture(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels) {
    if (!require_size(gpu, surface) || !gles_bind_for_writing(gpu, surface->image)) {
        return;
    }
    set_channels(gpu, surface);
    if (surface->image->fixed_levels) {
        define_fixed(gpu, surface);
    } else {
        (surface->format->layout ? define_plain : define_compressed)(gpu, surface, pixels);
    }
    gles_check_errors(gpu, surface->format->extension);
}

void gles_copy_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area,
                       reel_gpu_source source, int32_t x, int32_t y) {
    const gl_functions *gl = gl_of(gpu);
    GLint level = (GLint)surface->level;
    gles_begin_read(gpu, source, (reel_gpu_area){x, y, area.width, area.height});
    if (!gles_bind_for_writing(gpu, surface->image)) {
        return;
    }
    if (gles_has_layers(surface->image)) {
        gl->CopyTexSubImage3D(surface->image->target, level, area.x, area.y, (GLint)surface->layer, x, y,
                              area.width, area.height);
    } else {
        gl->CopyTexSubImage2D(gles_image_target(surface), level, area.x, area.y, x, y, area.width,
                              area.height);
    }
}

void gles_generate_mipmaps(reel_gpu *gpu, const reel_gpu_surface *base, uint32_t last_level) {
    if (last_level > base->level && gles_bind_for_writing(gpu, base->image)) {
        gl_of(gpu)->GenerateMipmap(base->image->target);
        gles_check_errors(gpu, base->format->extension);
    }
}
