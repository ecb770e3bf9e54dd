/* Writes the parameters and bindings of a context, and chooses the objects to list. */
#include "api/describe.h"
#include "inspect/state/state_objects.h"

#include <stdlib.h>

typedef const webgl_object *object_pointer;

static const struct {
    reel_kind kind;
    const char *key;
} object_lists[] = {
    {REEL_KIND_PROGRAM, "programs"},          {REEL_KIND_SHADER, "shaders"},
    {REEL_KIND_VERTEXARRAY, "vertex_arrays"}, {REEL_KIND_BUFFER, "buffers"},
    {REEL_KIND_TEXTURE, "textures"},          {REEL_KIND_RENDERBUFFER, "renderbuffers"},
    {REEL_KIND_FRAMEBUFFER, "framebuffers"},  {REEL_KIND_QUERY, "queries"},
};

static void write_drawing_buffer(json_writer *json, const webgl_context *context,
                                 const state_options *options) {
    const webgl_drawing_buffer *buffer = &context->drawing_buffer;
    json_begin_object(json, "drawing_buffer");
    json_integer(json, "width", buffer->width);
    json_integer(json, "height", buffer->height);
    state_write_enum(json, "format", buffer->format->format, REEL_GROUP_ENUM);
    json_integer(json, "samples", buffer->samples);
    json_bool(json, "alpha", buffer->alpha);
    json_bool(json, "depth", buffer->depth);
    json_bool(json, "stencil", buffer->stencil);
    json_bool(json, "premultiplied_alpha", buffer->premultiplied_alpha);
    if (options->write_picture) {
        options->write_picture(options->user, json, NULL, 0, 0);
    }
    json_end_object(json);
}

static void write_extensions_and_errors(json_writer *json, const webgl_context *context) {
    json_begin_array(json, "extensions");
    for (uint32_t i = 0; i < API_EXTENSION_COUNT; i++) {
        if (webgl_has(context, i)) {
            json_string(json, NULL, api_extension_names[i]);
        }
    }
    json_end_array(json);
    json_begin_array(json, "errors");
    for (uint32_t i = 0; context->errors.pending >> i; i++) {
        if (context->errors.pending >> i & 1) {
            state_write_enum(json, NULL, GL_INVALID_ENUM + i, REEL_GROUP_ERROR);
        }
    }
    json_end_array(json);
}

static void write_parameters(json_writer *json, webgl_context *context) {
    const reel_effect *effect = &context->session->effect;
    json_begin_object(json, "parameters");
    for (size_t i = 0; webgl_state_parameter(i); i++) {
        uint32_t name = webgl_state_parameter(i);
        const char *key = reel_enum_name(name, REEL_GROUP_ENUM);
        if (key && webgl_get_parameter(context, name)) {
            reel_parameter answer = {.kind = REEL_KIND_ANY, .group = effect->result_group};
            describe_value_json(json, key, &answer, &effect->result, DESCRIBE_FULL);
        }
    }
    json_end_object(json);
}

static void write_inputs(json_writer *json, const webgl_context *context) {
    json_begin_array(json, "texture_units");
    for (uint32_t i = 0; i < WEBGL_MAX_TEXTURE_UNITS; i++) {
        const webgl_texture_unit *unit = &context->units[i];
        if (unit->textures[WEBGL_TEXTURE_2D] || unit->textures[WEBGL_TEXTURE_CUBE]) {
            json_begin_object(json, NULL);
            json_integer(json, "unit", i);
            state_write_id(json, "texture_2d", unit->textures[WEBGL_TEXTURE_2D]);
            state_write_id(json, "texture_cube", unit->textures[WEBGL_TEXTURE_CUBE]);
            json_end_object(json);
        }
    }
    json_end_array(json);
    json_integer(json, "vertex_array", webgl_id(context->vertex_array));
    json_begin_array(json, "attribute_values");
    for (int i = 0; i < context->profile.shaders.max_vertex_attribs; i++) {
        json_begin_array(json, NULL);
        for (size_t component = 0; component < COUNT_OF(context->attribute_values[i]); component++) {
            json_float(json, NULL, context->attribute_values[i][component]);
        }
        json_end_array(json);
    }
    json_end_array(json);
}

static void add_object(bytes *objects, const void *object) {
    if (object) {
        bytes_append(objects, &object, sizeof(object_pointer));
    }
}

static void gather_all(bytes *objects, const webgl_context *context) {
    add_object(objects, &context->default_vertex_array);
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&context->session->objects, &cursor));) {
        if (((object_pointer)entry->value)->context == context) {
            add_object(objects, entry->value);
        }
    }
}

static void gather_bound(bytes *objects, const webgl_context *context) {
    const webgl_vertex_array *array = context->vertex_array;
    add_object(objects, array);
    add_object(objects, array->element_buffer);
    for (uint32_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        add_object(objects, array->enabled_mask >> i & 1 ? array->attributes[i].buffer : NULL);
    }
    add_object(objects, context->draw_framebuffer);
    for (size_t point = 0; context->draw_framebuffer && point < WEBGL_ATTACHMENT_POINTS; point++) {
        add_object(objects, context->draw_framebuffer->attachments[point].object);
    }
    add_object(objects, context->program);
    const webgl_executable *executable = context->program ? context->program->executable : NULL;
    for (uint32_t i = 0; executable && i < executable->sampler_count; i++) {
        for (uint32_t element = 0; element < executable->samplers[i]->glsl->size; element++) {
            add_object(objects, webgl_sampler_texture(context, executable->samplers[i], element));
        }
    }
}

static int by_id(const void *a, const void *b) {
    uint32_t a_id = (*(const object_pointer *)a)->id;
    uint32_t b_id = (*(const object_pointer *)b)->id;
    return (a_id > b_id) - (a_id < b_id);
}

static void write_objects(json_writer *json, const webgl_context *context, const state_options *options) {
    bytes gathered = {0};
    (options->only_bound ? gather_bound : gather_all)(&gathered, context);
    json->text.failed |= gathered.failed;
    object_pointer *objects = BYTES_ITEMS(&gathered, object_pointer);
    size_t count = BYTES_COUNT(&gathered, object_pointer);
    if (count > 1) {
        qsort(objects, count, sizeof(object_pointer), by_id);
    }
    for (size_t list = 0; list < COUNT_OF(object_lists); list++) {
        json_begin_array(json, object_lists[list].key);
        for (size_t i = 0; i < count; i++) {
            if (objects[i]->kind == object_lists[list].kind && (i == 0 || objects[i] != objects[i - 1])) {
                json_begin_object(json, NULL);
                state_write_object(json, objects[i], options);
                json_end_object(json);
            }
        }
        json_end_array(json);
    }
    bytes_free(&gathered);
}

void state_write_json(json_writer *json, webgl_session *session, const state_options *options) {
    webgl_context *context = session->context;
    if (!context) {
        json_null(json, "context");
        return;
    }
    json_integer(json, "context", context->id);
    json_bool(json, "lost", context->is_lost);
    if (context->is_lost) {
        return;
    }
    write_drawing_buffer(json, context, options);
    state_write_enum(json, "framebuffer_status", webgl_framebuffer_status(context, context->draw_framebuffer),
                     REEL_GROUP_ENUM);
    write_extensions_and_errors(json, context);
    write_parameters(json, context);
    write_inputs(json, context);
    write_objects(json, context, options);
}
