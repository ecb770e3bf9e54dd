/* Writes textures, samplers, renderbuffers, framebuffers and the drawing buffer. */
#include "inspect/state/writer.h"

static void write_picture(const state_writer *out, const webgl_object *object, uint32_t slice,
                          uint32_t level) {
    if (out->options->write_picture) {
        out->options->write_picture(out->options->user, out->json, object, slice, level);
    }
}

void state_write_drawing_buffer(const state_writer *out) {
    json_writer *json = out->json;
    const webgl_drawing_buffer *buffer = &out->context->drawing_buffer;
    json_integer(json, "width", buffer->width);
    json_integer(json, "height", buffer->height);
    state_write_enum(out, "format", buffer->format->format);
    json_integer(json, "samples", buffer->samples);
    json_bool(json, "alpha", buffer->alpha);
    json_bool(json, "depth", buffer->depth);
    json_bool(json, "stencil", buffer->stencil);
    json_bool(json, "premultiplied_alpha", buffer->premultiplied_alpha);
    if (webgl_is_2(out->context)) {
        json_bool(json, "drawn", buffer->draw_buffer != GL_NONE);
        json_bool(json, "read", buffer->read_buffer != GL_NONE);
    }
    write_picture(out, NULL, 0, 0);
}

static void write_image(const state_writer *out, const webgl_image *image) {
    json_integer(out->json, "width", image->width);
    json_integer(out->json, "height", image->height);
    state_write_enum(out, "format", image->format ? image->format->format : 0);
    state_write_enum(out, "type", image->format ? image->format->type : 0);
}

void state_write_sampling(const state_writer *out, const webgl_sampling *sampling) {
    state_write_enum(out, "min_filter", sampling->min_filter);
    state_write_enum(out, "mag_filter", sampling->mag_filter);
    state_write_enum(out, "wrap_s", sampling->wrap_s);
    state_write_enum(out, "wrap_t", sampling->wrap_t);
    if (webgl_is_2(out->context)) {
        state_write_enum(out, "wrap_r", sampling->wrap_r);
        state_write_constant(out, "compare_mode", sampling->compare_mode, REEL_GROUP_BUFFER);
        state_write_enum(out, "compare_func", sampling->compare_func);
        json_float(out->json, "min_lod", sampling->min_lod);
        json_float(out->json, "max_lod", sampling->max_lod);
    }
    json_float(out->json, "max_anisotropy", sampling->max_anisotropy);
}

static void write_layers(const state_writer *out, const webgl_texture *texture, uint32_t level) {
    uint32_t depth = texture->images[0][level].depth;
    json_integer(out->json, "depth", depth);
    if (!out->options->write_picture) {
        return;
    }
    json_begin_array(out->json, "layers");
    for (uint32_t layer = 0; layer < depth; layer++) {
        json_begin_object(out->json, NULL);
        json_integer(out->json, "layer", layer);
        write_picture(out, &texture->object, layer, level);
        json_end_object(out->json);
    }
    json_end_array(out->json);
}

static void write_level(const state_writer *out, const webgl_texture *texture, uint32_t face,
                        uint32_t level) {
    json_begin_object(out->json, NULL);
    state_write_enum(out, "target", webgl_face_target(texture, face));
    json_integer(out->json, "level", level);
    write_image(out, &texture->images[face][level]);
    if (webgl_kind_has_layers(texture->kind)) {
        write_layers(out, texture, level);
    } else {
        write_picture(out, &texture->object, face, level);
    }
    json_end_object(out->json);
}

void state_write_texture(const state_writer *out, const webgl_texture *texture) {
    json_writer *json = out->json;
    state_write_enum(out, "target", texture->target);
    state_write_sampling(out, &texture->sampling);
    if (webgl_is_2(out->context)) {
        json_integer(json, "base_level", texture->base_level);
        json_integer(json, "max_level", texture->max_level);
        json_integer(json, "immutable_levels", texture->immutable_levels);
    }
    if (webgl_has(out->context, API_WEBGL_stencil_texturing)) {
        state_write_enum(out, "depth_stencil_mode", texture->depth_stencil_mode);
    }
    json_bool(json, "complete", webgl_texture_is_sampled(out->context, texture, NULL));
    json_bool(json, "missing", texture->is_missing);
    json_begin_array(json, "images");
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = 0; level < WEBGL_MAX_LEVELS; level++) {
            if (texture->images[face][level].format) {
                write_level(out, texture, face, level);
            }
        }
    }
    json_end_array(json);
}

void state_write_renderbuffer(const state_writer *out, const webgl_renderbuffer *renderbuffer) {
    write_image(out, &renderbuffer->image);
    if (webgl_is_2(out->context)) {
        json_integer(out->json, "samples", renderbuffer->samples);
    }
    if (renderbuffer->image.format) {
        write_picture(out, &renderbuffer->object, 0, 0);
    }
}

static uint32_t attachment_enum(uint32_t point) {
    switch (point) {
    case WEBGL_DEPTH_POINT:
        return GL_DEPTH_ATTACHMENT;
    case WEBGL_STENCIL_POINT:
        return GL_STENCIL_ATTACHMENT;
    case WEBGL_DEPTH_STENCIL_POINT:
        return GL_DEPTH_STENCIL_ATTACHMENT;
    default:
        return GL_COLOR_ATTACHMENT0 + point;
    }
}

static void write_attachment(const state_writer *out, const webgl_attachment *attachment) {
    state_write_id(out, api_object_kind_name(attachment->object->kind), attachment->object);
    if (attachment->object->kind == REEL_KIND_TEXTURE) {
        state_write_enum(out, "target", attachment->texture_target);
        json_integer(out->json, "level", attachment->level);
    }
    if (webgl_attachment_is_layer(attachment)) {
        json_integer(out->json, "layer", attachment->layer);
    }
    if (attachment->view_count) {
        json_integer(out->json, "views", attachment->view_count);
    }
}

void state_write_framebuffer(const state_writer *out, const webgl_framebuffer *framebuffer) {
    json_writer *json = out->json;
    if (webgl_is_2(out->context)) {
        state_write_constant(out, "read_buffer", framebuffer->read_buffer, REEL_GROUP_BUFFER);
    }
    json_begin_array(json, "attachments");
    for (uint32_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        if (!framebuffer->attachments[point].object) {
            continue;
        }
        json_begin_object(json, NULL);
        state_write_enum(out, "point", attachment_enum(point));
        write_attachment(out, &framebuffer->attachments[point]);
        if (point < WEBGL_MAX_DRAW_BUFFERS) {
            json_bool(json, "drawn", framebuffer->draw_buffers[point] != GL_NONE);
        }
        json_end_object(json);
    }
    json_end_array(json);
}
