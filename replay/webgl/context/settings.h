/* The fixed-function state, whose rows are in state.api. */
#ifndef WEBGL_SETTINGS_H
#define WEBGL_SETTINGS_H

#include "webgl/call.h"

/* The handler of every call that state.api names as a setter. */
void settings_set(webgl_call *call);

/* The values that a call gives one setting. False after an error. */
bool settings_take_values(const webgl_call *call, const api_setter *setter, webgl_scalar *values);

/* Answers with the value that `settings` has for a name. */
void settings_answer(webgl_call *call, const api_settings *settings, const api_state_parameter *parameter);

/* Whether each draw buffer can have its own value. */
static inline bool is_buffer_setting(api_setting setting) {
    return setting == SETTING_BLEND || setting == SETTING_BLEND_EQUATION || setting == SETTING_BLEND_FUNC ||
           setting == SETTING_COLOR_MASK;
}

/* Gives every draw buffer the context's value of such a setting. Returns whether that changed one. */
bool settings_spread(webgl_context *context, api_setting setting);

static inline bool is_constant_color(uint32_t factor) {
    return factor == GL_CONSTANT_COLOR || factor == GL_ONE_MINUS_CONSTANT_COLOR;
}

static inline bool is_constant_alpha(uint32_t factor) {
    return factor == GL_CONSTANT_ALPHA || factor == GL_ONE_MINUS_CONSTANT_ALPHA;
}

static inline bool is_second_source_factor(uint32_t factor) {
    return factor > GL_ONE_MINUS_CONSTANT_ALPHA; /* Those of WEBGL_blend_func_extended are the highest. */
}

static inline bool blends_second_source(const api_settings *settings) {
    const uint32_t *factors = settings->blend_func;
    return is_second_source_factor(factors[0]) || is_second_source_factor(factors[1]) ||
           is_second_source_factor(factors[2]) || is_second_source_factor(factors[3]);
}

/* The reference value as a stencil buffer of 8 bits sees it. */
static inline int32_t clamp_stencil_ref(int32_t ref) {
    if (ref < 0) {
        return 0;
    }
    return ref > UINT8_MAX ? UINT8_MAX : ref;
}

#endif
