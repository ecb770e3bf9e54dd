/* Sets the fixed-function state by its rows, with the few rules that a row cannot state. */
#include "webgl/context/settings.h"

#include <math.h>
#include <string.h>

/* Checks the values that a call gives a setting, and may change them. */
typedef bool setting_rule(const webgl_call *call, webgl_scalar *values);

static float clamp_to_unit(float value) {
    return fminf(fmaxf(value, 0), 1);
}

/* WebGL 2, WEBGL_color_buffer_float and EXT_color_buffer_half_float lift the clamp. */
static bool clamp_blend_color(const webgl_call *call, webgl_scalar *color) {
    for (size_t i = 0; i < 4 && !webgl_has_float_targets(call->context) && !webgl_is_2(call->context); i++) {
        color[i].real = clamp_to_unit(color[i].real);
    }
    return true;
}

/* WebGL 6.15, and table 4.1 of ES 2.0. */
static bool check_blend_factors(const webgl_call *call, webgl_scalar *factors) {
    bool mixes_constants = (is_constant_color(factors[0].integer) && is_constant_alpha(factors[1].integer)) ||
                           (is_constant_alpha(factors[0].integer) && is_constant_color(factors[1].integer));
    bool saturates_destination =
        factors[1].integer == GL_SRC_ALPHA_SATURATE || factors[3].integer == GL_SRC_ALPHA_SATURATE;
    return require_state(call, !mixes_constants, "constant colour and constant alpha are used together") &&
           require_enum(call,
                        !saturates_destination || webgl_is_2(call->context) ||
                            webgl_has(call->context, API_WEBGL_blend_func_extended),
                        "not a blend factor");
}

/* The specification is silent, and Chromium does this. */
static bool replace_nan_color(const webgl_call *call, webgl_scalar *color) {
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        color[i].real = isnan(color[i].real) ? (float)(i == 3) : color[i].real;
    }
    return true;
}

/* WebGL 6.14. */
static bool check_depth_range(const webgl_call *call, webgl_scalar *range) {
    return require_state(call, !(range[0].real > range[1].real), "zNear is greater than zFar");
}

/* ES 2.0, 3.4, and WebGL 6.30. */
static bool check_line_width(const webgl_call *call, webgl_scalar *width) {
    return require_value(call, width->real > 0, "the width is not positive");
}

/* ES 2.0, 4.1.2. */
static bool check_box(const webgl_call *call, webgl_scalar *box) {
    return require_value(call, box[2].integer >= 0 && box[3].integer >= 0, "the size is negative");
}

/* ES 2.0, 2.12.1. */
static bool clamp_viewport(const webgl_call *call, webgl_scalar *box) {
    for (size_t i = 0; i < 2; i++) {
        int32_t largest = (int32_t)call->context->profile.max_viewport[i];
        box[2 + i].integer = box[2 + i].integer < largest ? box[2 + i].integer : largest;
    }
    return check_box(call, box);
}

static setting_rule *const rules[SETTING_COUNT] = {
    [SETTING_BLEND_COLOR] = clamp_blend_color, [SETTING_BLEND_FUNC] = check_blend_factors,
    [SETTING_CLEAR_COLOR] = replace_nan_color, [SETTING_DEPTH_RANGE] = check_depth_range,
    [SETTING_LINE_WIDTH] = check_line_width,   [SETTING_SCISSOR] = check_box,
    [SETTING_VIEWPORT] = clamp_viewport,
};

static bool check_choice(const webgl_call *call, const api_state_parameter *parameter, uint32_t value,
                         reel_kind kind) {
    for (const api_choice *choice = parameter->choices; choice < parameter->choices + parameter->choice_count;
         choice++) {
        if (choice->value == value && webgl_has(call->context, choice->extension)) {
            return true;
        }
    }
    return require(call, false, kind == REEL_KIND_ENUM ? GL_INVALID_ENUM : GL_INVALID_VALUE,
                   parameter->refusal);
}

bool settings_take_values(const webgl_call *call, const api_setter *setter, webgl_scalar *values) {
    const api_setting_row *row = &api_setting_rows[setter->setting];
    for (uint32_t i = 0; i < row->count; i++) {
        double given = api_setter_value(setter, call->args, i);
        bool is_real = row->words[i]->type == API_AS_FLOAT || row->words[i]->type == API_AS_UNIT;
        values[i] = is_real ? (webgl_scalar){.real = (float)given}
                            : (webgl_scalar){.integer = (int32_t)(int64_t)given};
    }
    if (rules[setter->setting] && !rules[setter->setting](call, values)) {
        return false;
    }
    for (uint32_t i = 0; i < row->count; i++) {
        const api_state_parameter *parameter = row->words[i];
        if (parameter->type == API_AS_BOOL) {
            values[i].integer = values[i].integer != 0;
        } else if (parameter->type == API_AS_UNIT) {
            values[i].real = clamp_to_unit(values[i].real);
        } else if (parameter->type == API_AS_COUNT) {
            return require_value(call, values[i].integer >= 0, "the value is negative");
        } else if (parameter->choices &&
                   !check_choice(call, parameter, (uint32_t)values[i].integer,
                                 call->function->parameters[setter->arguments[i]].kind)) {
            return false;
        }
    }
    return true;
}

void settings_set(webgl_call *call) {
    webgl_context *context = call->context;
    api_setting settings[MOST_SETTINGS_A_CALL];
    webgl_scalar values[MOST_SETTINGS_A_CALL][API_MOST_WORDS];
    size_t count = 0;
    for (const api_setter *setter = api_setters[call->function->opcode]; setter->opcode; setter++) {
        if (!api_setter_is_selected(setter, call->args) ||
            !webgl_has(context, api_setting_rows[setter->setting].words[0]->extension)) {
            continue;
        }
        if (!settings_take_values(call, setter, values[count])) {
            return;
        }
        settings[count++] = setter->setting;
    }
    uint32_t changed = 0;
    for (size_t i = 0; i < count; i++) {
        void *field = (char *)&context->settings + api_setting_rows[settings[i]].offset;
        changed |= (uint32_t)(memcmp(field, values[i], api_setting_size(settings[i])) != 0) << i;
        memcpy(field, values[i], api_setting_size(settings[i]));
        if (context->has_buffer_settings) {
            changed |= (uint32_t)settings_spread(context, settings[i]) << i;
        }
        note_write(context, context->id, setting_slot(settings[i]), settings[i]);
    }
    call->effect->redundant =
        require_enum(call, count > 0, "the first argument names nothing that it sets") && !changed;
    for (; changed; changed &= changed - 1) {
        backend_of(context)->state_changed(context, SLOT_SETTING, settings[__builtin_ctz(changed)]);
    }
}
