/*
 * A plug-in that draws nothing and reads as red. It counts draws. The macro FAULT gives it one of these:
 *   OLD, NO_DRAW, WEBGL2, BAD_LIMIT   A table or a device that is not whole.
 *   REFUSES, CRASHES, HANGS           On opening; on a draw, like the last.
 */
#include <glreel/backend.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#ifndef FAULT
#define FAULT NONE
#endif

enum {
    NONE,
    OLD,
    NO_DRAW,
    WEBGL2,
    BAD_LIMIT,
    REFUSES,
    CRASHES,
    HANGS,
};

static const int fault = FAULT;
static uint64_t draws;

static reel_status open_device(reel_device *device, const reel_replayer_desc *options, reel_error *error) {
    static const char *const names[] = {"draws", NULL};
    static const reel_limit limits[] = {{FAULT == BAD_LIMIT ? "MAX_COLOURS" : "MAX_TEXTURE_SIZE", 64}, {0}};
    *device = (reel_device){
        .name = "Stub",
        .profile = {fault == WEBGL2 ? 2 : 1, limits},
        .languages = REEL_LANGUAGE_GLSL_100,
        .counter_names = names,
        .counters = &draws,
    };
    snprintf(error->message, sizeof error->message, "the board is unplugged");
    return fault == REFUSES ? REEL_ERROR_IO : REEL_OK;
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
    draws++;
    if (fault == CRASHES) {
        raise(SIGSEGV);
    }
    while (fault == HANGS) {
        pause();
    }
}

static void read_pixels(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area, uint32_t type,
                        void *pixels) {
    for (size_t i = 0; i < (size_t)area.width * (size_t)area.height; i++) {
        memcpy((uint8_t *)pixels + 4 * i, (uint8_t[]){255, 0, 0, 255}, 4);
    }
}
/* NOLINTEND(misc-unused-parameters) */

const reel_backend glreel_backend = {
    .version = FAULT == OLD ? 0 : REEL_BACKEND_VERSION,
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
    .draw = FAULT == NO_DRAW ? NULL : draw,
    .read_pixels = read_pixels,
};
