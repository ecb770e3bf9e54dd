/* Writes the parameters and bindings of a context. */
#include "inspect/state/writer.h"
#include "webgl/context/settings.h"

static void write_extensions_and_errors(const state_writer *out) {
    const webgl_context *context = out->context;
    json_begin_array(out->json, "extensions");
    for (uint32_t i = 0; i < API_EXTENSION_COUNT; i++) {
        bool is_core = webgl_is_2(context) && api_extension_offers[i] == API_OFFER_PROMOTED;
        if (webgl_has(context, i) && !is_core) {
            json_string(out->json, NULL, api_extension_names[i]);
        }
    }
    json_end_array(out->json);
    json_begin_array(out->json, "errors");
    for (uint32_t i = 0; context->errors.pending >> i; i++) {
        if (context->errors.pending >> i & 1) {
            state_write_constant(out, NULL, GL_INVALID_ENUM + i, REEL_GROUP_ERROR);
        }
    }
    json_end_array(out->json);
}

static void write_parameters(const state_writer *out) {
    json_begin_object(out->json, "parameters");
    for (size_t i = 0; webgl_state_parameter(i); i++) {
        if (webgl_get_parameter(out->context, webgl_state_parameter(i))) {
            state_write_answer(out, webgl_state_parameter(i));
        }
    }
    json_end_object(out->json);
}

/* OES_draw_buffers_indexed. */
static void write_buffer_parameters(const state_writer *out) {
    webgl_context *context = out->context;
    webgl_call call = {.context = context, .effect = &context->session->effect};
    json_begin_array(out->json, "draw_buffer_parameters");
    for (int buffer = 0; buffer < context->profile.shaders.max_draw_buffers; buffer++) {
        json_begin_object(out->json, NULL);
        for (size_t i = 0; i < STATE_PARAMETER_COUNT; i++) {
            if (is_buffer_setting(api_state_parameters[i].setting)) {
                *call.effect = (reel_effect){0};
                settings_answer(&call, &context->buffer_settings[buffer], &api_state_parameters[i]);
                state_write_answer(out, api_state_parameters[i].name);
            }
        }
        json_end_object(out->json);
    }
    json_end_array(out->json);
}

static void write_units(const state_writer *out) {
    static const webgl_texture_unit empty;
    json_begin_array(out->json, "texture_units");
    for (uint32_t i = 0; i < WEBGL_MAX_TEXTURE_UNITS; i++) {
        const webgl_texture_unit *unit = &out->context->units[i];
        if (memcmp(unit, &empty, sizeof empty) == 0) {
            continue;
        }
        json_begin_object(out->json, NULL);
        json_integer(out->json, "unit", i);
        state_write_id(out, "texture_2d", unit->textures[WEBGL_TEXTURE_2D]);
        state_write_id(out, "texture_cube", unit->textures[WEBGL_TEXTURE_CUBE]);
        if (webgl_is_2(out->context)) {
            state_write_id(out, "texture_3d", unit->textures[WEBGL_TEXTURE_3D]);
            state_write_id(out, "texture_2d_array", unit->textures[WEBGL_TEXTURE_ARRAY]);
            state_write_id(out, "sampler", unit->sampler);
        }
        json_end_object(out->json);
    }
    json_end_array(out->json);
}

static void write_vertex_inputs(const state_writer *out) {
    const webgl_context *context = out->context;
    json_integer(out->json, "vertex_array", webgl_id(context->vertex_array));
    json_begin_array(out->json, "attribute_values");
    for (uint32_t i = 0; i < (uint32_t)context->profile.shaders.max_vertex_attribs; i++) {
        webgl_scalar values[COUNT_OF(context->attribute_values[i])];
        memcpy(values, context->attribute_values[i], sizeof values);
        json_begin_array(out->json, NULL);
        for (size_t component = 0; component < COUNT_OF(values); component++) {
            state_write_scalar(out, webgl_marked_base(context->integer_values, i), values[component]);
        }
        json_end_array(out->json);
    }
    json_end_array(out->json);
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
    const state_writer *out = &(state_writer){json, context, options};
    json_integer(json, "version", context->profile.version);
    json_begin_object(json, "drawing_buffer");
    state_write_drawing_buffer(out);
    json_end_object(json);
    state_write_enum(out, "framebuffer_status", webgl_framebuffer_status(context, context->draw_framebuffer));
    if (webgl_is_2(context)) {
        state_write_enum(out, "read_framebuffer_status",
                         webgl_framebuffer_status(context, context->read_framebuffer));
    }
    write_extensions_and_errors(out);
    write_parameters(out);
    if (context->has_buffer_settings) {
        write_buffer_parameters(out);
    }
    write_units(out);
    write_vertex_inputs(out);
    if (webgl_is_2(context)) {
        state_write_ranges(out, "uniform_buffers", context->uniform_ranges, WEBGL_MAX_UNIFORM_BINDINGS);
        json_integer(json, "transform_feedback", webgl_id(context->feedback));
    }
    state_write_lists(out);
}
