/* The pictures in a capture. */
#include "export/writer.h"

#include "resolve/readback.h"

#include <stdlib.h>
#include <string.h>

/* A data URL needs no escaping, and pictures are most of a capture. */
void writer_picture(spector_writer *writer, const char *key, const char *url) {
    if (url) {
        json_raw(&writer->json, key, "\"", 1);
        bytes_puts(&writer->json.text, url);
        bytes_puts(&writer->json.text, "\"");
    } else {
        json_null(&writer->json, key);
    }
}

static const char *encode(spector_writer *writer, int cache, const picture *image, bool smooth, bytes *url) {
    spector_size size = {image->width, image->height};
    bool is_thumbnail = writer->pictures == REEL_EXPORT_THUMBNAILS;
    if (writer->failure.status == REEL_OK) {
        band_cache_encode(&writer->bands[cache], image, is_thumbnail ? spector_thumbnail_size(size) : size,
                          is_thumbnail && smooth ? SPECTOR_BILINEAR_BY_ALPHA : SPECTOR_NEAREST, url,
                          &writer->failure);
    }
    return writer->failure.status == REEL_OK ? bytes_text(url) : NULL;
}

static const char *encode_cleared_canvas(spector_writer *writer) {
    const webgl_drawing_buffer *buffer = &writer->context->drawing_buffer;
    picture blank;
    picture_create(&blank, (int)buffer->width, (int)buffer->height, &writer->failure);
    for (size_t at = 3; !buffer->alpha && at < picture_size(&blank); at += 4) {
        blank.pixels[at] = UINT8_MAX;
    }
    const char *url = encode(writer, 0, &blank, true, &writer->target_url);
    picture_free(&blank);
    return url;
}

const char *writer_canvas_url(spector_writer *writer, bool starts_frame) {
    reel_canvas canvas = {0};
    if (writer->pictures != REEL_EXPORT_NO_PICTURES && writer->failure.status == REEL_OK) {
        reel_replayer_read_canvas(writer->replayer, writer->context->id, &canvas, &writer->failure);
    }
    if (!canvas.width || !canvas.height) {
        return NULL;
    }
    /* A trace leaves the browser's clearing out when the page's own comes next. */
    if (starts_frame && !writer->context->drawing_buffer.is_preserved) {
        return encode_cleared_canvas(writer);
    }
    picture image = {(int)canvas.width, (int)canvas.height, (uint8_t *)canvas.pixels};
    return encode(writer, 0, &image, true, &writer->target_url);
}

typedef struct shown_image {
    const webgl_object *object;
    uint32_t slice;
    uint32_t level;
} shown_image;

static const char *encode_image(spector_writer *writer, int cache, shown_image image, bool smooth,
                                bytes *url) {
    if (writer->pictures == REEL_EXPORT_NO_PICTURES || writer->failure.status != REEL_OK) {
        return NULL;
    }
    readback read;
    readback_image(writer->context, image.object, image.slice, image.level, &read, &writer->failure);
    const char *encoded = read.image.pixels ? encode(writer, cache, &read.image, smooth, url) : NULL;
    picture_free(&read.image);
    return encoded;
}

const char *writer_attachment_url(spector_writer *writer, int index) {
    const webgl_attachment *attachment = &writer->context->draw_framebuffer->attachments[index];
    shown_image image = {attachment->object, readback_slice(attachment), attachment->level};
    return encode_image(writer, index, image, true, &writer->target_url);
}

static uint64_t picture_key(uint32_t id, uint32_t place) {
    return (uint64_t)id * SPECTOR_TEXTURE_PICTURES + place;
}

const char *writer_texture_url(spector_writer *writer, const webgl_texture *texture, uint32_t place,
                               uint32_t slice) {
    uint64_t key = picture_key(texture->object.id, place);
    bytes *url = map_get(&writer->texture_urls, key);
    if (!url) {
        url = calloc(1, sizeof *url);
        if (!url || !map_put(&writer->texture_urls, key, url)) {
            free(url);
            error_out_of_memory(&writer->failure);
            return NULL;
        }
        encode_image(writer, WEBGL_MAX_DRAW_BUFFERS, (shown_image){&texture->object, slice},
                     texture->sampling.mag_filter != GL_NEAREST, url);
    }
    return url->size ? bytes_text(url) : NULL;
}

static void free_url(bytes *url) {
    if (url) {
        bytes_free(url);
        free(url);
    }
}

static void forget_texture(spector_writer *writer, uint32_t id) {
    for (uint32_t place = 0; id && place < SPECTOR_TEXTURE_PICTURES; place++) {
        free_url(map_remove(&writer->texture_urls, picture_key(id, place)));
    }
}

static void forget_attached(spector_writer *writer, const webgl_framebuffer *framebuffer) {
    for (size_t i = 0; framebuffer && i < WEBGL_ATTACHMENT_POINTS; i++) {
        forget_texture(writer, webgl_id(framebuffer->attachments[i].object));
    }
}

void writer_forget_changed_textures(spector_writer *writer, const reel_record *record) {
    const reel_function *function = record->function;
    const webgl_context *context = writer->replayer->session->context;
    if (!context) {
        return;
    }
    reel_opcode opcode = function->opcode;
    if (opcode == REEL_OP_invalidateFramebuffer || opcode == REEL_OP_invalidateSubFramebuffer) {
        forget_attached(writer, context->read_framebuffer);
        forget_attached(writer, context->draw_framebuffer);
    } else if (opcode == REEL_OP_texStorage2D || opcode == REEL_OP_texStorage3D ||
               (function->flags & REEL_FLAG_UPLOAD && strstr(function->name, "Image"))) {
        for (size_t kind = 0; kind < WEBGL_TEXTURE_KINDS; kind++) {
            forget_texture(writer, webgl_id(context->units[context->active_unit].textures[kind]));
        }
    } else if (function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR | REEL_FLAG_PAINTS | REEL_FLAG_EVENT)) {
        forget_attached(writer, context->draw_framebuffer);
    }
}

void writer_forget_textures(spector_writer *writer) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&writer->texture_urls, &cursor));) {
        free_url(entry->value);
    }
    map_free(&writer->texture_urls);
}
