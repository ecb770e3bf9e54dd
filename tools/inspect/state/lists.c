/* Chooses the objects to write, and lists them by kind and id. */
#include "inspect/state/writer.h"

#include <stdlib.h>

typedef const webgl_object *object_pointer;

static const struct {
    const char *key;
    reel_kind kind;
    uint32_t extension;
} lists[] = {
    {"programs", REEL_KIND_PROGRAM, WEBGL_CORE},
    {"shaders", REEL_KIND_SHADER, WEBGL_CORE},
    {"vertex_arrays", REEL_KIND_VERTEXARRAY, WEBGL_CORE},
    {"buffers", REEL_KIND_BUFFER, WEBGL_CORE},
    {"textures", REEL_KIND_TEXTURE, WEBGL_CORE},
    {"samplers", REEL_KIND_SAMPLER, WEBGL_2},
    {"renderbuffers", REEL_KIND_RENDERBUFFER, WEBGL_CORE},
    {"framebuffers", REEL_KIND_FRAMEBUFFER, WEBGL_CORE},
    {"transform_feedbacks", REEL_KIND_FEEDBACK, WEBGL_2},
    {"queries", REEL_KIND_QUERY, WEBGL_CORE},
    {"syncs", REEL_KIND_SYNC, WEBGL_2},
};

static void add_object(bytes *objects, const void *object) {
    if (object) {
        bytes_append(objects, &object, sizeof(object_pointer));
    }
}

static void gather_all(bytes *objects, const webgl_context *context) {
    add_object(objects, &context->default_vertex_array);
    add_object(objects, &context->default_feedback);
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&context->session->objects, &cursor));) {
        if (((object_pointer)entry->value)->context == context) {
            add_object(objects, entry->value);
        }
    }
}

static void gather_framebuffer(bytes *objects, const webgl_framebuffer *framebuffer) {
    add_object(objects, framebuffer);
    for (size_t point = 0; framebuffer && point < WEBGL_ATTACHMENT_POINTS; point++) {
        add_object(objects, framebuffer->attachments[point].object);
    }
}

static void gather_program_inputs(bytes *objects, const webgl_context *context,
                                  const webgl_executable *executable) {
    for (uint32_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            add_object(objects, webgl_sampler_texture(context, sampler, element));
            add_object(objects, context->units[sampler->values[element].integer].sampler);
        }
    }
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        add_object(objects, context->uniform_ranges[executable->blocks[i].binding].buffer);
    }
}

static void gather_bound(bytes *objects, const webgl_context *context) {
    const webgl_vertex_array *array = context->vertex_array;
    add_object(objects, array);
    add_object(objects, array->element_buffer);
    for (uint32_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        add_object(objects, array->enabled_mask >> i & 1 ? array->attributes[i].buffer : NULL);
    }
    gather_framebuffer(objects, context->draw_framebuffer);
    gather_framebuffer(objects, context->read_framebuffer);
    add_object(objects, context->program);
    if (context->program && context->program->executable) {
        gather_program_inputs(objects, context, context->program->executable);
    }
    if (context->feedback->program) {
        add_object(objects, context->feedback);
        for (size_t i = 0; i < WEBGL_MAX_FEEDBACK_BUFFERS; i++) {
            add_object(objects, context->feedback->ranges[i].buffer);
        }
    }
    add_object(objects, context->occlusion_query);
    add_object(objects, context->feedback_query);
}

static int by_id(const void *a, const void *b) {
    uint32_t a_id = (*(const object_pointer *)a)->id;
    uint32_t b_id = (*(const object_pointer *)b)->id;
    return (a_id > b_id) - (a_id < b_id);
}

void state_write_lists(const state_writer *out) {
    json_writer *json = out->json;
    bytes gathered = {0};
    (out->options->only_bound ? gather_bound : gather_all)(&gathered, out->context);
    json->text.failed |= gathered.failed;
    object_pointer *objects = BYTES_ITEMS(&gathered, object_pointer);
    size_t count = BYTES_COUNT(&gathered, object_pointer);
    if (count > 1) {
        qsort(objects, count, sizeof(object_pointer), by_id);
    }
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        if (!webgl_has(out->context, lists[list].extension)) {
            continue;
        }
        json_begin_array(json, lists[list].key);
        for (size_t i = 0; i < count; i++) {
            if (objects[i]->kind == lists[list].kind && (i == 0 || objects[i] != objects[i - 1])) {
                json_begin_object(json, NULL);
                state_write_object(out, objects[i]);
                json_end_object(json);
            }
        }
        json_end_array(json);
    }
    bytes_free(&gathered);
}
