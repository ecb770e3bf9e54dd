/* The requests that only change what an image or a buffer holds, as ones that do nothing. */
#include "play/skipping.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static void skip_draw(webgl_context *context, const webgl_draw *draw) {
}

static void skip_clear(webgl_context *context, uint32_t mask) {
}

static void skip_clear_buffer(webgl_context *context, const webgl_buffer_clear *clear) {
}

static void skip_clear_drawing_buffer(webgl_context *context) {
}

static void skip_blit(webgl_context *context, const webgl_blit *blit) {
}

static void skip_copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x,
                            int32_t y) {
}

static void skip_update_image(webgl_context *context, const webgl_texture_region *region,
                              const webgl_pixels *pixels) {
}

static void skip_flush(webgl_context *context, bool wait) {
}

static void skip_update_buffer(webgl_context *context, webgl_buffer *buffer, uint32_t offset,
                               const void *data, uint32_t size) {
}

void skip_drawing_in(webgl_backend *table) {
    table->draw = skip_draw;
    table->clear = skip_clear;
    table->clear_buffer = skip_clear_buffer;
    table->blit = skip_blit;
}

void skip_buffer_updates_in(webgl_backend *table) {
    table->update_buffer = skip_update_buffer;
}

/* Buffers are still written, since the rules look at their indices. Mipmaps define levels. */
void skipping_begin(skipping *self, const webgl_session *session, uint8_t *needed, uint64_t count) {
    *self = (skipping){needed, count, .whole = session->backend, .sparing = *session->backend};
    skip_drawing_in(&self->sparing);
    self->sparing.clear_drawing_buffer = skip_clear_drawing_buffer;
    self->sparing.copy_image = skip_copy_image;
    self->sparing.update_image = skip_update_image;
    self->sparing.flush = skip_flush;
}

void skipping_enter(skipping *self, webgl_session *session) {
    uint64_t index = self->next++;
    if (!(self->needed[index / 8] >> (index % 8) & 1)) {
        session->backend = &self->sparing;
    }
}
