/* Draws nothing. It keeps what is put into the buffers of WebGL 2, since that can be read back. */
#include "null/backend.h"

#include <stdlib.h>
#include <string.h>

/* Doing nothing is this back end's job, so nearly every parameter is unused. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static reel_status open_device(reel_device *device, const reel_replayer_desc *options, reel_error *error) {
    *device = (reel_device){"none", "none", .profile.webgl = 2, .is_robust = true, .checks_support = true};
    return REEL_OK;
}

static void close_device(reel_device *device) {
}

static void destroy(reel_gpu *gpu, reel_gpu_object *object) {
    free(object->own);
}

static char *start_of(const reel_gpu_range *range) {
    return range->buffer->object.own ? (char *)range->buffer->object.own + range->offset : NULL;
}

static void write_buffer(reel_gpu *gpu, const reel_gpu_range *range, const void *data) {
    if (data && start_of(range)) {
        memcpy(start_of(range), data, range->size);
    }
}

static void define_buffer(reel_gpu *gpu, reel_gpu_buffer *buffer, const void *data) {
    if (gpu->webgl == 1) {
        return;
    }
    free(buffer->object.own);
    buffer->object.own = calloc((size_t)buffer->size + 1, 1);
    if (!buffer->object.own) {
        gpu->fail(gpu, REEL_ERROR_MEMORY, "out of memory");
    }
    write_buffer(gpu, &(reel_gpu_range){buffer, 0, buffer->size}, data);
}

static void define_surface(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels) {
}

static void write_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, uint32_t layers,
                          const reel_gpu_pixels *pixels) {
}

static void copy_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area,
                         reel_gpu_source source, int32_t x, int32_t y) {
}

static void generate_mipmaps(reel_gpu *gpu, const reel_gpu_surface *base, uint32_t last_level) {
}

static void link_program(reel_gpu *gpu, reel_gpu_program *program) {
}

static void clear(reel_gpu *gpu, const reel_gpu_clear *request) {
}

static void draw(reel_gpu *gpu, const reel_gpu_draw *request) {
}

static void read_pixels(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area, uint32_t type,
                        void *pixels) {
    size_t pixel_size = type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_INT_2_10_10_10_REV ? 4 : 16;
    memset(pixels, 0,
           (size_t)area.width * (size_t)area.height * (type == GL_UNSIGNED_SHORT ? 8 : pixel_size));
}

static void read_buffer(reel_gpu *gpu, const reel_gpu_range *range, void *data) {
    if (range->size > 0) {
        memcpy(data, start_of(range), range->size);
    }
}

static void copy_buffer(reel_gpu *gpu, const reel_gpu_range *from, const reel_gpu_range *to) {
    write_buffer(gpu, to, start_of(from));
}

static void blit(reel_gpu *gpu, const reel_gpu_blit *request) {
}

static void mark_query(reel_gpu *gpu, reel_gpu_query *query) {
}

static bool read_query(reel_gpu *gpu, reel_gpu_query *query, bool wait, uint64_t *result) {
    *result = 0;
    return true;
}
/* NOLINTEND(misc-unused-parameters) */

const reel_backend null_backend = {
    .version = REEL_BACKEND_VERSION,
    .open = open_device,
    .close = close_device,
    .destroy = destroy,
    .define_buffer = define_buffer,
    .write_buffer = write_buffer,
    .define_surface = define_surface,
    .write_surface = write_surface,
    .copy_surface = copy_surface,
    .generate_mipmaps = generate_mipmaps,
    .link = link_program,
    .clear = clear,
    .draw = draw,
    .read_pixels = read_pixels,
    .webgl2 = &(const reel_backend_webgl2){read_buffer, copy_buffer, blit},
    .queries = &(const reel_backend_queries){mark_query, mark_query, read_query},
};
