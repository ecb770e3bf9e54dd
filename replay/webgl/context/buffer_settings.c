/* OES_draw_buffers_indexed. Each of its calls is a plain setter, with that one's rules, for one draw buffer.
 */
#include "webgl/context/settings.h"
#include "webgl/geometry/buffers.h"

#include <string.h>

static bool store(api_settings *settings, api_setting setting, const void *values) {
    void *field = (char *)settings + api_setting_rows[setting].offset;
    bool changes = memcmp(field, values, api_setting_size(setting)) != 0;
    memcpy(field, values, api_setting_size(setting));
    return changes;
}

bool settings_spread(webgl_context *context, api_setting setting) {
    bool changes = false;
    for (uint32_t i = 0; is_buffer_setting(setting) && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        note_write(context, context->id, SLOT_BUFFER_SETTING, buffer_setting_slot(i, setting));
        changes |=
            store(&context->buffer_settings[i], setting, api_setting_words(&context->settings, setting));
    }
    return changes;
}

static bool require_draw_buffer(const webgl_call *call, uint32_t index) {
    return require_value(call, index < (uint32_t)call->context->profile.shaders.max_draw_buffers,
                         "the draw buffer is out of range");
}

static void set_for_buffer(const webgl_call *call, uint32_t index, api_setting setting, const void *values) {
    webgl_context *context = call->context;
    for (size_t i = 0; !context->has_buffer_settings && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        context->buffer_settings[i] = context->settings;
    }
    context->has_buffer_settings = true;
    if (index == 0) {
        store(&context->settings, setting, values);
    }
    note_write(context, context->id, SLOT_BUFFER_SETTING, buffer_setting_slot(index, setting));
    call->effect->redundant = !store(&context->buffer_settings[index], setting, values);
    if (!call->effect->redundant) {
        backend_of(context)->state_changed(context, SLOT_BUFFER_SETTING, index);
    }
}

static void enable_blending(webgl_call *call) {
    if (require_enum(call, arg_uint(call, 0) == GL_BLEND, "not BLEND") &&
        require_draw_buffer(call, arg_uint(call, 1))) {
        set_for_buffer(call, arg_uint(call, 1), SETTING_BLEND,
                       &(uint32_t){call_is(call, REEL_OP_enableiOES)});
    }
}

static void set_indexed(webgl_call *call) {
    /* In the order of the extension's opcodes. */
    static const reel_opcode plain_setters[] = {REEL_OP_blendEquation, REEL_OP_blendEquationSeparate,
                                                REEL_OP_blendFunc, REEL_OP_blendFuncSeparate,
                                                REEL_OP_colorMask};
    reel_opcode opcode = plain_setters[call->function->opcode - REEL_OP_blendEquationiOES];
    webgl_call plain = {call->context, reel_function_by_opcode(opcode), call->args + 1, call->effect};
    webgl_scalar values[API_MOST_WORDS];
    if (require_draw_buffer(call, arg_uint(call, 0)) &&
        settings_take_values(&plain, api_setters[opcode], values)) {
        set_for_buffer(call, arg_uint(call, 0), api_setters[opcode]->setting, values);
    }
}

static void get_indexed_parameter(webgl_call *call) {
    const webgl_context *context = call->context;
    uint32_t name = arg_uint(call, 0);
    uint32_t index = arg_uint(call, 1);
    for (size_t i = SWITCH_COUNT;
         webgl_has(context, API_OES_draw_buffers_indexed) && i < STATE_PARAMETER_COUNT; i++) {
        const api_state_parameter *row = &api_state_parameters[i];
        if (row->name == name && is_buffer_setting(row->setting)) {
            if (require_draw_buffer(call, index)) {
                settings_answer(call, webgl_buffer_settings(context, index), row);
            }
            return;
        }
    }
    require_enum(call, answer_about_range(call, name, index), "not an indexed parameter");
}

const webgl_handler_row webgl_buffer_setting_handlers[] = {
    {REEL_OP_blendEquationSeparateiOES, set_indexed},
    {REEL_OP_blendEquationiOES, set_indexed},
    {REEL_OP_blendFuncSeparateiOES, set_indexed},
    {REEL_OP_blendFunciOES, set_indexed},
    {REEL_OP_colorMaskiOES, set_indexed},
    {REEL_OP_disableiOES, enable_blending},
    {REEL_OP_enableiOES, enable_blending},
    {REEL_OP_getIndexedParameter, get_indexed_parameter},
    {0},
};
