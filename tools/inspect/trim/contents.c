/* Reads images and buffers from a replay, and puts the pixels into the layout that uploads them unchanged. */
#include "inspect/trim/contents.h"

#include "inspect/trim/passes.h"
#include "play/replayer.h"
#include "resolve/context.h"
#include "resolve/readback.h"
#include "webgl/geometry/buffers.h"
#include "webgl/images/pixels.h"

/* All are in memory at once. Past this many bytes, the calls that made them are kept. */
static const uint64_t most_stored = 1 << 30;

typedef struct collector {
    reel_replayer *replayer;
    const built_slot *slots;
    size_t remaining;
    bytes *contents;
    uint64_t size;
    bytes values;
} collector;

webgl_image contents_image(const webgl_context *context, const webgl_object *object, slot_access slot) {
    static const webgl_image none = {0};
    if (!object) {
        const webgl_drawing_buffer *canvas = &context->drawing_buffer;
        return canvas->samples ? none : (webgl_image){canvas->format, canvas->width, canvas->height, 1};
    }
    if (object->kind == REEL_KIND_RENDERBUFFER) {
        const webgl_renderbuffer *renderbuffer = (const webgl_renderbuffer *)object;
        return renderbuffer->samples ? none : renderbuffer->image;
    }
    const webgl_texture *texture = (const webgl_texture *)object;
    return object->kind == REEL_KIND_TEXTURE && !texture->is_missing
               ? content_texture_image(texture, content_of_slot(slot))
               : none;
}

/* A renderbuffer or a canvas is drawn to, from a texture in this layout. Its format is 0 when none will do.
 */
static webgl_layout layout_for(const webgl_format *format, bool is_texture) {
    static const webgl_layout none = {0};
    bool is_read_as_bytes = webgl_read_pixel_size(format) == 4;
    if ((is_read_as_bytes && (format->bits[0] > 8 || format->component != GL_UNSIGNED_NORMALIZED)) ||
        format->type == GL_UNSIGNED_INT_2_10_10_10_REV) {
        return none;
    }
    if (!is_texture) {
        bool is_drawn_exactly = !webgl_format_is_integer(format) && !webgl_format_is_srgb(format);
        return is_drawn_exactly ? webgl_plain_read_layout(format) : none;
    }
    webgl_layout layout = webgl_own_layout(format);
    layout.type = layout.type == GL_UNSIGNED_INT_10F_11F_11F_REV ? GL_HALF_FLOAT : layout.type;
    return layout;
}

/* For the types of 16 bits that hold a whole pixel, with red in the highest bits. */
static void append_packed(bytes *out, const webgl_format *format, const uint8_t rgba[4]) {
    uint16_t packed = 0;
    for (size_t i = 0; i < 4; i++) {
        uint32_t highest = (1U << format->bits[i]) - 1;
        packed = (uint16_t)(packed << format->bits[i] | (rgba[i] * highest + UINT8_MAX / 2) / UINT8_MAX);
    }
    bytes_append(out, &packed, sizeof packed);
}

/* `values` are RGBA bytes, floats or 32-bit integers. Memory is little-endian, so integers are cut short. */
static void convert(const bytes *values, const webgl_format *format, webgl_layout layout, bytes *out) {
    size_t from_size = webgl_read_pixel_size(format) / 4;
    size_t to_size = webgl_pixel_type_size(layout.type);
    size_t channels = webgl_layout_size(layout) / to_size;
    for (size_t start = 0; start < values->size; start += 4 * from_size) {
        const char *pixel = values->data + start;
        if (to_size > from_size) {
            append_packed(out, format, (const uint8_t *)pixel);
            continue;
        }
        for (size_t i = 0; i < channels; i++) {
            const void *value = pixel + i * from_size;
            bool is_half = webgl_format_is_float(format) && to_size < from_size;
            uint16_t half = is_half ? pixels_half_from_float(*(const float *)value) : 0;
            bytes_append(out, is_half ? &half : value, to_size);
        }
    }
}

static reel_status read_image(collector *self, webgl_context *context, const webgl_object *object,
                              stored_contents *stored, reel_error *error) {
    slot_access slot = stored->place.slot;
    stored->image = contents_image(context, object, slot);
    const webgl_format *format = stored->image.format;
    if (!format || !webgl_format_is_color(format) || (object && !webgl_can_draw_to(context, format))) {
        return REEL_OK;
    }
    stored->layout = layout_for(format, object && object->kind == REEL_KIND_TEXTURE);
    if (!stored->layout.format) {
        return REEL_OK;
    }
    content_name name = content_of_slot(slot);
    reel_status status = readback_values(context, object, name.slice, name.level, &self->values, error);
    if (status == REEL_OK) {
        convert(&self->values, format, stored->layout, &stored->data);
    }
    return status;
}

static reel_status read_buffer(webgl_context *context, const webgl_buffer *buffer, stored_contents *stored,
                               reel_error *error) {
    bool can_be_read =
        buffer->indices || (readback_has_driver(context) && resolved(context)->backend->webgl2);
    void *data = can_be_read && !buffer->is_missing ? bytes_extend(&stored->data, buffer->size) : NULL;
    if (data) {
        buffer_read(context, buffer, 0, buffer->size, data);
    }
    return error_copy(error, &context->session->failure);
}

static reel_status read_slot(collector *self, built_slot place, reel_error *error) {
    webgl_session *session = self->replayer->session;
    const webgl_object *object = map_get(&session->objects, place.slot.owner);
    webgl_context *context = object ? object->context : map_get(&session->contexts, place.slot.owner);
    if (!context || context->is_lost || !slot_is_one_color_image(place.slot) || self->size > most_stored) {
        return REEL_OK;
    }
    uint32_t current = session->context ? session->context->id : 0;
    webgl_use_context(session, context->id);
    stored_contents stored = {place, context->id};
    reel_status status = object && object->kind == REEL_KIND_BUFFER
                             ? read_buffer(context, (const webgl_buffer *)object, &stored, error)
                             : read_image(self, context, object, &stored, error);
    webgl_use_context(session, current);
    self->size += stored.data.size;
    bool is_read = status == REEL_OK && stored.data.size > 0 && !stored.data.failed;
    if (is_read && bytes_append(self->contents, &stored, sizeof stored)) {
        return REEL_OK;
    }
    status = is_read || stored.data.failed ? error_out_of_memory(error) : status;
    bytes_free(&stored.data);
    return status;
}

static reel_status receive(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    (void)index;
    collector *self = user;
    reel_status status = REEL_OK;
    while (status == REEL_OK && self->remaining > 0 &&
           self->slots[self->remaining - 1].frame <= record->frame) {
        status = read_slot(self, self->slots[--self->remaining], error);
    }
    if (status != REEL_OK || self->remaining == 0) {
        return status == REEL_OK ? REEL_END : status;
    }
    const reel_effect *effect;
    status = reel_replayer_execute(self->replayer, record, &effect, error);
    /* What is drawn without its data must stay marked as such. */
    return status == REEL_OK && effect->missing ? REEL_END : status;
}

reel_status contents_read(const reel_trim_desc *desc, const selection *chosen, const long_history *history,
                          bytes *contents, reel_error *error) {
    collector self = {.slots = BYTES_ITEMS(&history->slots, built_slot),
                      .remaining = BYTES_COUNT(&history->slots, built_slot),
                      .contents = contents};
    reel_status status = reel_replayer_create(desc->driver, &self.replayer, error);
    if (status == REEL_OK) {
        status = trim_emit(desc, chosen, "replaying the past", receive, &self, error);
        reel_replayer_destroy(self.replayer);
    }
    bytes_free(&self.values);
    return status;
}

void contents_free(bytes *contents) {
    for (size_t i = 0; i < BYTES_COUNT(contents, stored_contents); i++) {
        bytes_free(&BYTES_ITEMS(contents, stored_contents)[i].data);
    }
    bytes_free(contents);
}
