/* getParameter and isEnabled (WebGL 5.14.3). */
#include "webgl/context/settings.h"
#include "webgl/geometry/buffers.h"
#include "webgl/images/framebuffers.h"
#include "webgl/images/textures.h"

#include <string.h>

static const struct {
    uint32_t name;
    uint32_t extension;
    webgl_binding binding;
} bindings[] = {
    {GL_ARRAY_BUFFER_BINDING, WEBGL_CORE, BINDING_ARRAY_BUFFER},
    {GL_CURRENT_PROGRAM, WEBGL_CORE, BINDING_PROGRAM},
    {GL_FRAMEBUFFER_BINDING, WEBGL_CORE, BINDING_DRAW_FRAMEBUFFER},
    {GL_RENDERBUFFER_BINDING, WEBGL_CORE, BINDING_RENDERBUFFER},
    {GL_VERTEX_ARRAY_BINDING_OES, API_OES_vertex_array_object, BINDING_VERTEX_ARRAY},
    {GL_COPY_READ_BUFFER_BINDING, WEBGL_2, BINDING_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER_BINDING, WEBGL_2, BINDING_COPY_WRITE_BUFFER},
    {GL_PIXEL_PACK_BUFFER_BINDING, WEBGL_2, BINDING_PACK_BUFFER},
    {GL_PIXEL_UNPACK_BUFFER_BINDING, WEBGL_2, BINDING_UNPACK_BUFFER},
    {GL_UNIFORM_BUFFER_BINDING, WEBGL_2, BINDING_UNIFORM_BUFFER},
    {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, WEBGL_2, BINDING_FEEDBACK_BUFFER},
    {GL_TRANSFORM_FEEDBACK_BINDING, WEBGL_2, BINDING_FEEDBACK},
};

static const struct {
    uint32_t name;
    uint32_t extension;
    const char *text;
} strings[] = {
    {GL_VENDOR, WEBGL_CORE, "glreel"},
    {GL_RENDERER, WEBGL_CORE, "glreel WebGL"},
    {GL_VERSION, WEBGL_1, "WebGL 1.0 (glreel)"},
    {GL_VERSION, WEBGL_2, "WebGL 2.0 (glreel)"},
    {GL_SHADING_LANGUAGE_VERSION, WEBGL_1, "WebGL GLSL ES 1.0 (glreel)"},
    {GL_SHADING_LANGUAGE_VERSION, WEBGL_2, "WebGL GLSL ES 3.00 (glreel)"},
    {GL_UNMASKED_VENDOR_WEBGL, API_WEBGL_debug_renderer_info, "glreel"},
    {GL_UNMASKED_RENDERER_WEBGL, API_WEBGL_debug_renderer_info, "glreel WebGL"},
};

uint32_t webgl_state_parameter(size_t index) {
    static const uint32_t others[] = {
        GL_ACTIVE_TEXTURE,
        GL_ARRAY_BUFFER_BINDING,
        GL_CURRENT_PROGRAM,
        GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_FRAMEBUFFER_BINDING,
        GL_RENDERBUFFER_BINDING,
        GL_TEXTURE_BINDING_2D,
        GL_TEXTURE_BINDING_CUBE_MAP,
        GL_VERTEX_ARRAY_BINDING_OES,
        GL_COPY_READ_BUFFER_BINDING,
        GL_COPY_WRITE_BUFFER_BINDING,
        GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_READ_BUFFER,
        GL_READ_FRAMEBUFFER_BINDING,
        GL_SAMPLER_BINDING,
        GL_TEXTURE_BINDING_2D_ARRAY,
        GL_TEXTURE_BINDING_3D,
        GL_TRANSFORM_FEEDBACK_ACTIVE,
        GL_TRANSFORM_FEEDBACK_BINDING,
        GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
        GL_TRANSFORM_FEEDBACK_PAUSED,
        GL_UNIFORM_BUFFER_BINDING,
        0,
    };
    return index < STATE_PARAMETER_COUNT ? api_state_parameters[index].name
                                         : others[index - STATE_PARAMETER_COUNT];
}

void settings_answer(webgl_call *call, const api_settings *settings, const api_state_parameter *parameter) {
    const webgl_context *context = call->context;
    webgl_scalar values[API_MOST_WORDS];
    memcpy(values, (const uint32_t *)api_setting_words(settings, parameter->setting) + parameter->first_word,
           parameter->count * sizeof *values);
    note_setting(context, parameter->setting);
    int32_t whole = values->integer;
    if (parameter->type == API_AS_ENUM) {
        answer_enum(call, (uint32_t)whole, parameter->group);
    } else if (parameter->type == API_AS_MASK && (uint32_t)whole > UINT8_MAX) {
        answer_freely(call, value_integer((uint32_t)whole), FREEDOM_MASK);
    } else if (parameter->type == API_AS_REFERENCE && whole != clamp_stencil_ref(whole)) {
        answer_freely(call, value_integer(whole), FREEDOM_REFERENCE);
    } else if (parameter->type == API_AS_FLOAT || parameter->type == API_AS_UNIT) {
        answer_scalars(call, GL_FLOAT, values, parameter->count);
    } else {
        answer_scalars(call, parameter->type == API_AS_BOOL ? GL_BOOL : GL_INT, values, parameter->count);
    }
}

/* Looks among the first `count` rows. */
static bool answer_from_rows(webgl_call *call, uint32_t name, size_t count) {
    for (const api_state_parameter *row = api_state_parameters; row < api_state_parameters + count; row++) {
        if (row->name == name && webgl_has(call->context, row->extension)) {
            settings_answer(call, &call->context->settings, row);
            return true;
        }
    }
    return false;
}

static bool answer_binding(webgl_call *call, uint32_t name) {
    webgl_context *context = call->context;
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (bindings[i].name == name && webgl_has(context, bindings[i].extension)) {
            note_binding(context, ACCESS_READ, bindings[i].binding);
            answer_object(call, context->bound[bindings[i].binding]);
            return true;
        }
    }
    for (webgl_texture_kind kind = 0; kind < WEBGL_TEXTURE_KINDS; kind++) {
        if (webgl_texture_targets[kind].binding == name &&
            webgl_has(context, webgl_texture_targets[kind].extension)) {
            answer_object(call, active_texture_of(context, kind));
            return true;
        }
    }
    if (name == GL_ACTIVE_TEXTURE) {
        note_read(context, context->id, SLOT_ACTIVE_UNIT, 0);
        answer_enum(call, GL_TEXTURE0 + context->active_unit, REEL_GROUP_ENUM);
    } else if (name == GL_SAMPLER_BINDING && webgl_is_2(context)) {
        answer_object(call, active_sampler(context));
    } else if (name == GL_ELEMENT_ARRAY_BUFFER_BINDING) {
        answer_object(call, bound_element_buffer(context));
    } else if ((name == GL_TRANSFORM_FEEDBACK_ACTIVE || name == GL_TRANSFORM_FEEDBACK_PAUSED) &&
               webgl_is_2(context)) {
        const webgl_feedback *feedback = context->feedback;
        note_bound_feedback(context);
        answer(call, value_bool(name == GL_TRANSFORM_FEEDBACK_ACTIVE ? feedback->program != NULL
                                                                     : feedback->is_paused));
    } else {
        return false;
    }
    return true;
}

static void answer_compressed_formats(webgl_call *call) {
    bytes *formats = empty_scratch(call->context);
    for (const webgl_format *row = webgl_formats; row < webgl_formats + WEBGL_FORMAT_COUNT; row++) {
        if (row->use == WEBGL_FOR_COMPRESSED_TEXTURES && webgl_has(call->context, row->extension)) {
            bytes_append(formats, &row->format, sizeof row->format);
        }
    }
    answer(call, value_bytes(REEL_TYPE_UINT32, formats->data, formats->size));
    call->context->session->freedom = FREEDOM_ORDER;
}

static bool answer_about_implementation(webgl_call *call, uint32_t name) {
    const webgl_context *context = call->context;
    const webgl_profile *profile = &context->profile;
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        if (strings[i].name == name && webgl_has(context, strings[i].extension)) {
            answer_text(call, REEL_TYPE_STRING, "%s", strings[i].text);
            return true;
        }
    }
    for (size_t i = 0; i < WEBGL_NUMBER_COUNT; i++) {
        if (webgl_numbers[i].name == name && webgl_has(context, webgl_numbers[i].extension)) {
            answer_freely(call, value_number(profile->numbers[i]), FREEDOM_ANY);
            return true;
        }
    }
    const webgl_limit *limit = webgl_find_limit(name);
    bool has_timers = webgl_has_timers(context);
    if (limit && webgl_has(context, limit->extension)) {
        answer_freely(call, value_number(webgl_get_limit(profile, limit)), FREEDOM_LIMIT);
    } else if (name == GL_MAX_VIEWPORT_DIMS) {
        answer_freely(call, value_bytes(REEL_TYPE_INT32, profile->max_viewport, sizeof profile->max_viewport),
                      FREEDOM_ANY);
    } else if (name == GL_ALIASED_LINE_WIDTH_RANGE || name == GL_ALIASED_POINT_SIZE_RANGE) {
        const float *range = name == GL_ALIASED_LINE_WIDTH_RANGE ? profile->line_width : profile->point_size;
        answer_freely(call, value_bytes(REEL_TYPE_FLOAT32, range, 2 * sizeof *range), FREEDOM_ANY);
    } else if (has_timers && (name == GL_GPU_DISJOINT_EXT || name == GL_TIMESTAMP_EXT)) {
        /* Browsers give no timestamp here either. */
        answer_freely(call, name == GL_TIMESTAMP_EXT ? value_integer(0) : value_bool(false), FREEDOM_ANY);
    } else if (name == GL_COMPRESSED_TEXTURE_FORMATS) {
        answer_compressed_formats(call);
    } else {
        return false;
    }
    return true;
}

static bool answer_parameter(webgl_call *call, uint32_t name) {
    return answer_from_rows(call, name, STATE_PARAMETER_COUNT) || answer_binding(call, name) ||
           answer_about_implementation(call, name) || answer_about_framebuffer(call, name);
}

bool webgl_get_parameter(webgl_context *context, uint32_t name) {
    webgl_call call = {.context = context, .effect = &context->session->effect};
    *call.effect = (reel_effect){.answer = REEL_ANSWER_COMPUTED};
    return answer_parameter(&call, name);
}

static void get_parameter(webgl_call *call) {
    require_enum(call, answer_parameter(call, arg_uint(call, 0)),
                 "not a parameter, or its extension is not enabled");
}

static void is_enabled(webgl_call *call) {
    require_enum(call, answer_from_rows(call, arg_uint(call, 0), SWITCH_COUNT), "not a capability");
}

const webgl_handler_row webgl_parameter_handlers[] = {
    {REEL_OP_getParameter, get_parameter},
    {REEL_OP_isEnabled, is_enabled},
    {0},
};
