#include "null/backend.h"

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
}

static void define_buffer(reel_gpu *gpu, reel_gpu_buffer *buffer, const void *data) {
}

static void write_buffer(reel_gpu *gpu, const reel_gpu_range *range, const void *data) {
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
    memset(data, 0, range->size);
}

static void copy_buffer(reel_gpu *gpu, const reel_gpu_range *from, const reel_gpu_range *to) {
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
