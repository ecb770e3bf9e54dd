/* Takes every request, and does nothing. */
#include "null/backend.h"

#include <string.h>

/* Doing nothing is this back end's job, so nearly every parameter is unused. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static void create_context(void *user, webgl_context *context) {
}

static void for_context(webgl_context *context) {
}

static void read_drawing_buffer(webgl_context *context, uint8_t *rgba) {
    memset(rgba, 0, (size_t)context->drawing_buffer.width * context->drawing_buffer.height * 4);
}

static void flush(webgl_context *context, bool wait) {
}

static void for_object(webgl_context *context, webgl_object *object) {
}

static void state_changed(webgl_context *context, slot_kind kind, uint32_t index) {
}

static void allocate_buffer(webgl_context *context, webgl_buffer *buffer, const void *data) {
}

static void update_buffer(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                          uint32_t size) {
}

static void write_image(webgl_context *context, const webgl_texture_region *region,
                        const webgl_pixels *pixels) {
}

static void copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y) {
}

static void for_texture(webgl_context *context, webgl_texture *texture) {
}

static void set_sampler_parameter(webgl_context *context, webgl_sampler *sampler, uint32_t name) {
}

static void set_texture_parameter(webgl_context *context, webgl_texture *texture, uint32_t name) {
}

static void allocate_renderbuffer(webgl_context *context, webgl_renderbuffer *renderbuffer) {
}

static bool attach(webgl_context *context, const webgl_framebuffer *framebuffer) {
    return true;
}

static void read_buffer(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                        void *data) {
    memset(data, 0, size);
}

static void copy_buffer(webgl_context *context, const webgl_buffer_range *source,
                        const webgl_buffer_range *target) {
}

static void bind_block(webgl_context *context, const webgl_executable *executable, const webgl_block *block) {
}

static void for_executable(webgl_context *context, webgl_executable *executable) {
}

static void set_uniform(webgl_context *context, const webgl_location *location, uint32_t count) {
}

static void clear(webgl_context *context, uint32_t mask) {
}

static void clear_buffer(webgl_context *context, const webgl_buffer_clear *request) {
}

static void blit(webgl_context *context, const webgl_blit *request) {
}

static void reset_attachment(webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point) {
}

static void draw(webgl_context *context, const webgl_draw *request) {
}

static void for_query(webgl_context *context, webgl_query *query) {
}

static bool read_query(webgl_context *context, const webgl_query *query, bool wait, uint64_t *result) {
    *result = 0;
    return true;
}

static void paint(webgl_context *context, const reel_image *image) {
}

static void read_pixels(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels) {
    memset(pixels, 0, (size_t)area.width * (size_t)area.height * webgl_layout_size(layout));
}

static void read_color_buffer(webgl_context *context, uint8_t *rgba) {
    webgl_image image = webgl_color_image(context, 0);
    memset(rgba, 0, (size_t)image.width * image.height * 4);
}
/* NOLINTEND(misc-unused-parameters) */

const webgl_backend null_backend = {
    .is_robust = true,
    .create_context = create_context,
    .use_context = for_context,
    .destroy_context = for_context,
    .allocate_drawing_buffer = for_context,
    .clear_drawing_buffer = for_context,
    .read_drawing_buffer = read_drawing_buffer,
    .flush = flush,
    .create_object = for_object,
    .destroy_object = for_object,
    .state_changed = state_changed,
    .allocate_buffer = allocate_buffer,
    .update_buffer = update_buffer,
    .read_buffer = read_buffer,
    .copy_buffer = copy_buffer,
    .allocate_image = write_image,
    .update_image = write_image,
    .copy_image = copy_image,
    .generate_mipmap = for_texture,
    .allocate_storage = for_texture,
    .set_sampler_parameter = set_sampler_parameter,
    .set_texture_parameter = set_texture_parameter,
    .allocate_renderbuffer = allocate_renderbuffer,
    .attach = attach,
    .link = for_executable,
    .unlink = for_executable,
    .set_uniform = set_uniform,
    .bind_block = bind_block,
    .clear = clear,
    .clear_buffer = clear_buffer,
    .blit = blit,
    .reset_attachment = reset_attachment,
    .draw = draw,
    .begin_query = for_query,
    .end_query = for_query,
    .read_query = read_query,
    .paint = paint,
    .read_pixels = read_pixels,
    .read_color_buffer = read_color_buffer,
};
