/* The pictures in a capture. Like Spector, this reads an image through a framebuffer of its own. */
#include "export/writer.h"

#include "base/json_reader.h"

#include <stdlib.h>
#include <string.h>

#define RUN(writer, name, ...)                                                                               \
    run(writer, (reel_record){.function = reel_function_by_opcode(REEL_OP_##name), __VA_ARGS__})

static void run(spector_writer *writer, reel_record record) {
    webgl_session *session = writer->replayer->session;
    record.context = session->context->id;
    if (writer->failure.status == REEL_OK) {
        writer->failure.status = recorded_execute(session, &record, &writer->failure);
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

static void clamp_to_bytes(void *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (char *)pixels + i * sizeof value, sizeof value);
        ((uint8_t *)pixels)[i] = value >= 1 ? UINT8_MAX : value > 0 ? (uint8_t)(value * UINT8_MAX) : 0;
    }
}

static bool read_attached(spector_writer *writer, const webgl_image *image) {
    webgl_context *context = writer->context;
    if (writer->failure.status != REEL_OK ||
        webgl_framebuffer_status(context, context->draw_framebuffer) != GL_FRAMEBUFFER_COMPLETE) {
        return false;
    }
    bool is_float = webgl_format_is_float(image->format);
    size_t count = (size_t)image->width * image->height * 4;
    if (!bytes_reserve(&writer->pixels, count * (is_float ? sizeof(float) : 1))) {
        error_out_of_memory(&writer->failure);
        return false;
    }
    webgl_rectangle whole = {0, 0, (int32_t)image->width, (int32_t)image->height};
    context->session->backend->read_pixels(context, whole, webgl_plain_read_layout(image->format),
                                           writer->pixels.data);
    if (is_float) {
        clamp_to_bytes(writer->pixels.data, count);
    }
    return true;
}

/* The highest id of all is the shim's mark for another context's object. */
static uint32_t unused_id(const webgl_session *session) {
    uint32_t id = UINT32_MAX - 1;
    while (map_get(&session->objects, id)) {
        id--;
    }
    return id;
}

/* `pixels` is valid until the next read. */
static bool read_image(spector_writer *writer, const webgl_attachment *attachment, picture *pixels) {
    webgl_context *context = writer->context;
    const webgl_image *image = webgl_attachment_image(attachment);
    if (writer->pictures == REEL_EXPORT_NO_PICTURES || !image || !image->format ||
        !webgl_format_is_color(image->format) || attachment->object->is_deleted) {
        return false;
    }
    reel_value target = value_integer(GL_FRAMEBUFFER);
    reel_value point = value_integer(GL_COLOR_ATTACHMENT0);
    reel_value object = value_object(attachment->object->id);
    reel_value bound = value_object(webgl_id(context->draw_framebuffer));
    reel_value own = value_object(unused_id(context->session));
    RUN(writer, createFramebuffer, .result = own);
    RUN(writer, bindFramebuffer, .args = {target, own});
    if (attachment->object->kind == REEL_KIND_TEXTURE) {
        RUN(writer, framebufferTexture2D,
            .args = {target, point, value_integer(attachment->texture_target), object,
                     value_integer(attachment->level)});
    } else {
        RUN(writer, framebufferRenderbuffer, .args = {target, point, value_integer(GL_RENDERBUFFER), object});
    }
    bool is_read = read_attached(writer, image);
    RUN(writer, bindFramebuffer, .args = {target, bound});
    RUN(writer, deleteFramebuffer, .args = {own});
    *pixels = (picture){(int)image->width, (int)image->height, (uint8_t *)writer->pixels.data};
    return is_read;
}

const char *writer_attachment_url(spector_writer *writer, int index) {
    const webgl_attachment *attachment = &writer->context->draw_framebuffer->attachments[index];
    picture pixels;
    return read_image(writer, attachment, &pixels) ? encode(writer, index, &pixels, true, &writer->target_url)
                                                   : NULL;
}

static uint64_t face_key(uint32_t id, uint32_t face) {
    return (uint64_t)id * WEBGL_CUBE_FACES + face;
}

const char *writer_texture_url(spector_writer *writer, webgl_texture *texture, uint32_t face) {
    uint64_t key = face_key(texture->object.id, face);
    bytes *url = map_get(&writer->texture_urls, key);
    if (!url) {
        url = calloc(1, sizeof *url);
        if (!url || !map_put(&writer->texture_urls, key, url)) {
            free(url);
            error_out_of_memory(&writer->failure);
            return NULL;
        }
        uint32_t target = webgl_face_target(texture, face);
        picture pixels;
        if (read_image(writer, &(webgl_attachment){&texture->object, target}, &pixels)) {
            encode(writer, WEBGL_MAX_DRAW_BUFFERS, &pixels, texture->sampling.mag_filter != GL_NEAREST, url);
        }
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
    for (uint32_t face = 0; id && face < WEBGL_CUBE_FACES; face++) {
        free_url(map_remove(&writer->texture_urls, face_key(id, face)));
    }
}

void writer_forget_changed_textures(spector_writer *writer, const reel_record *record) {
    const reel_function *function = record->function;
    const webgl_context *context = writer->replayer->session->context;
    if (!context) {
        return;
    }
    if (function->flags & REEL_FLAG_UPLOAD && strstr(function->name, "Image2D")) {
        const webgl_texture_unit *unit = &context->units[context->active_unit];
        forget_texture(writer, webgl_id(record->args[0].integer == GL_TEXTURE_2D
                                            ? unit->textures[WEBGL_TEXTURE_2D]
                                            : unit->textures[WEBGL_TEXTURE_CUBE]));
    } else if (function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR | REEL_FLAG_EVENT) &&
               context->draw_framebuffer) {
        for (size_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
            forget_texture(writer, webgl_id(context->draw_framebuffer->attachments[i].object));
        }
    }
}

void writer_forget_textures(spector_writer *writer) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&writer->texture_urls, &cursor));) {
        free_url(entry->value);
    }
    map_free(&writer->texture_urls);
}
