/* Writes an object of any kind, and the kinds that are small: those of geometry, queries and fences. */
#include "inspect/state/writer.h"
#include "resolve/readback.h"

static void write_buffer(const state_writer *out, const webgl_buffer *buffer) {
    state_write_enum(out, "target", buffer->target);
    state_write_enum(out, "usage", buffer->usage);
    json_integer(out->json, "bytes", buffer->size);
    json_bool(out->json, "missing", buffer->is_missing);
    if (webgl_is_2(out->context)) {
        json_bool(out->json, "drawn", buffer->is_drawn);
    }
}

static void write_vertex_array(const state_writer *out, const webgl_vertex_array *array) {
    json_writer *json = out->json;
    state_write_id(out, "element_buffer", array->element_buffer);
    json_begin_array(json, "attributes");
    for (uint32_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        const webgl_attribute *attribute = &array->attributes[i];
        bool is_enabled = array->enabled_mask >> i & 1;
        if (!is_enabled && !attribute->buffer && !attribute->divisor) {
            continue;
        }
        json_begin_object(json, NULL);
        json_integer(json, "index", i);
        json_bool(json, "enabled", is_enabled);
        state_write_id(out, "buffer", attribute->buffer);
        json_integer(json, "size", attribute->format.size);
        state_write_enum(out, "type", attribute->format.type);
        json_bool(json, "normalized", attribute->format.normalized);
        if (webgl_is_2(out->context)) {
            json_bool(json, "integer", attribute->format.is_integer);
        }
        json_integer(json, "stride", attribute->format.stride);
        json_integer(json, "offset", attribute->format.offset);
        json_integer(json, "divisor", attribute->divisor);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_feedback(const state_writer *out, const webgl_feedback *feedback) {
    json_bool(out->json, "active", feedback->program != NULL);
    json_bool(out->json, "paused", feedback->is_paused);
    if (feedback->program) {
        state_write_id(out, "program", feedback->program);
        state_write_constant(out, "mode", feedback->mode, REEL_GROUP_PRIMITIVE);
        json_integer(out->json, "vertices", feedback->vertices);
    }
    state_write_ranges(out, "buffers", feedback->ranges, WEBGL_MAX_FEEDBACK_BUFFERS);
}

/* A time would be this replay's, not the page's, so it is left out. */
static void write_query(const state_writer *out, const webgl_query *query) {
    webgl_context *context = out->context;
    bool is_running =
        query == context->query || query == context->occlusion_query || query == context->feedback_query;
    bool is_occlusion =
        query->target == GL_ANY_SAMPLES_PASSED || query->target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
    state_write_enum(out, "target", query->target);
    json_bool(out->json, "running", is_running);
    json_bool(out->json, "available", query->is_ready);
    uint64_t result = query->primitives;
    if (query->target == GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN ||
        (is_occlusion && !is_running && readback_has_driver(context) &&
         context->session->backend->read_query(context, query, true, &result))) {
        json_integer(out->json, "result", (int64_t)result);
    } else {
        json_null(out->json, "result");
    }
}

void state_write_object(const state_writer *out, const webgl_object *object) {
    json_integer(out->json, "id", object->id);
    json_bool(out->json, "deleted", object->is_deleted);
    switch (object->kind) {
    case REEL_KIND_BUFFER:
        write_buffer(out, (const webgl_buffer *)object);
        break;
    case REEL_KIND_TEXTURE:
        state_write_texture(out, (const webgl_texture *)object);
        break;
    case REEL_KIND_SAMPLER:
        state_write_sampling(out, &((const webgl_sampler *)object)->sampling);
        break;
    case REEL_KIND_RENDERBUFFER:
        state_write_renderbuffer(out, (const webgl_renderbuffer *)object);
        break;
    case REEL_KIND_FRAMEBUFFER:
        state_write_framebuffer(out, (const webgl_framebuffer *)object);
        break;
    case REEL_KIND_VERTEXARRAY:
        write_vertex_array(out, (const webgl_vertex_array *)object);
        break;
    case REEL_KIND_FEEDBACK:
        write_feedback(out, (const webgl_feedback *)object);
        break;
    case REEL_KIND_SHADER:
        state_write_shader(out, (const webgl_shader *)object);
        break;
    case REEL_KIND_PROGRAM:
        state_write_program(out, (const webgl_program *)object);
        break;
    case REEL_KIND_QUERY:
        write_query(out, (const webgl_query *)object);
        break;
    case REEL_KIND_SYNC:
        json_bool(out->json, "signaled", ((const webgl_sync *)object)->is_signaled);
        break;
    default:
        break;
    }
}
