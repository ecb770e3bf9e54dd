/* What tells one pipeline state from another. */
#include "analysis/bindings/pipeline_key.h"

#include "webgl/images/framebuffers.h"

#include <string.h>
#include <xxhash.h>

typedef struct input_element {
    uint32_t size;
    uint32_t type;
    uint32_t normalized;
    uint32_t divisor;
    uint32_t is_integer;
} input_element;

/* Every member is a word. What is switched off stays zero, so that it tells no two states apart. */
typedef struct pipeline_state {
    uint32_t context;
    uint32_t topology;
    api_settings settings;
    uint32_t color_formats[WEBGL_MAX_DRAW_BUFFERS][2];
    uint32_t depth_bits;
    uint32_t stencil_bits;
    uint32_t samples;
    uint32_t views;
    input_element inputs[WEBGL_MAX_ATTRIBUTES];
} pipeline_state;

static api_settings baked_settings(const api_settings *settings) {
    api_settings baked = {0};
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (api_setting_is_used(settings, setting, API_FOR_PIPELINE)) {
            memcpy((char *)&baked + api_setting_rows[setting].offset, api_setting_words(settings, setting),
                   api_setting_size(setting));
        }
    }
    return baked;
}

/* The context's baked settings, with the blending and colour mask of one draw buffer. */
static api_settings with_blending(const webgl_context *context, const api_settings *buffer) {
    api_settings settings = context->settings;
    settings.blend = buffer->blend;
    memcpy(settings.blend_equation, buffer->blend_equation, sizeof settings.blend_equation);
    memcpy(settings.blend_func, buffer->blend_func, sizeof settings.blend_func);
    memcpy(settings.color_mask, buffer->color_mask, sizeof settings.color_mask);
    return baked_settings(&settings);
}

/* Adds each draw buffer whose blending or colour mask is not that of the first. */
static uint64_t with_buffer_settings(uint64_t hash, const webgl_context *context, const api_settings *first) {
    uint32_t drawn = context->has_buffer_settings ? drawn_color_mask(context) : 0;
    for (; drawn; drawn &= drawn - 1) {
        api_settings own =
            with_blending(context, webgl_buffer_settings(context, (uint32_t)__builtin_ctz(drawn)));
        if (memcmp((const void *)&own, (const void *)first, sizeof own) != 0) {
            hash = XXH3_64bits_withSeed(&own, sizeof own, hash + drawn);
        }
    }
    return hash;
}

static uint64_t with_captures(uint64_t hash, const glsl_program *program) {
    for (size_t i = 0; i < program->captured_count; i++) {
        const char *name = program->captured[i].name;
        hash = XXH3_64bits_withSeed(name, strlen(name), hash + program->captures_separately);
    }
    return hash;
}

static void add_targets(pipeline_state *state, const webgl_context *context) {
    for (uint32_t i = 0; i < (context->draw_framebuffer ? WEBGL_MAX_DRAW_BUFFERS : 1); i++) {
        const webgl_format *format = webgl_color_image(context, i).format;
        if (format && (!context->draw_framebuffer || context->draw_framebuffer->draw_buffers[i] != GL_NONE)) {
            state->color_formats[i][0] = format->channels | (uint32_t)webgl_format_is_srgb(format) << 8;
            state->color_formats[i][1] = format->type << 16 | format->component;
        }
    }
    state->depth_bits = webgl_framebuffer_bits(context, WEBGL_DEPTH);
    state->stencil_bits = webgl_framebuffer_bits(context, WEBGL_STENCIL);
    state->samples = framebuffer_samples(context, context->draw_framebuffer);
    state->views = context->draw_framebuffer ? context->draw_framebuffer->view_count : 1;
}

uint64_t pipeline_key(const webgl_context *context, uint64_t code_key, uint32_t mode) {
    pipeline_state state = {.context = context->id};
    state.topology = mode == GL_POINTS ? GL_POINTS : mode < GL_TRIANGLES ? GL_LINES : GL_TRIANGLES;
    state.settings = with_blending(context, webgl_buffer_settings(context, 0));
    add_targets(&state, context);
    const webgl_vertex_array *array = context->vertex_array;
    uint32_t fetched = context->program->executable->attribute_mask & array->enabled_mask;
    for (uint32_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        const webgl_attribute *attribute = &array->attributes[i];
        if (fetched >> i & 1) {
            bool is_normalized = attribute->format.normalized && attribute->format.type != GL_FLOAT;
            state.inputs[i] = (input_element){attribute->format.size, attribute->format.type, is_normalized,
                                              attribute->divisor, attribute->format.is_integer};
        }
    }
    uint64_t hash = XXH3_64bits_withSeed(&state, sizeof state, code_key);
    return with_captures(with_buffer_settings(hash, context, &state.settings),
                         context->program->executable->glsl);
}
