/* Every row of state.api, and the rules that rows cannot state. */
#include "replay/webgl/alone.h"

#include <math.h>

static bool was_told[SETTING_COUNT];

static void note_change(webgl_context *context, slot_kind kind, uint32_t index) {
    (void)context;
    if (kind == SLOT_SETTING) {
        was_told[index] = true;
    }
}

static void start(void) {
    alone_start();
    alone_backend.state_changed = note_change;
}

TestSuite(settings, .init = start, .fini = player_stop);

static double word_of(const reel_value *answer, uint32_t index, uint32_t count) {
    if (count > 1) {
        return api_element(answer, index);
    }
    return answer->type == REEL_TYPE_NUMBER ? answer->number : (double)answer->integer;
}

static double asked_word(api_setting setting, uint32_t word) {
    const api_state_parameter *parameter = api_setting_rows[setting].words[word];
    return word_of(&RUN(getParameter, INT(parameter->name))->result, word - parameter->first_word,
                   parameter->count);
}

/* A valid value that is not the present one. */
static double other_value(api_setting setting, uint32_t word) {
    const api_state_parameter *parameter = api_setting_rows[setting].words[word];
    double present = asked_word(setting, word);
    if (parameter->choices) {
        return parameter->choices[parameter->choices[0].value == present].value;
    }
    if (parameter->type == API_AS_BOOL) {
        return present == 0;
    }
    return parameter->type == API_AS_FLOAT || parameter->type == API_AS_UNIT ? 0.125 * (word + 1) : word + 1;
}

/* A call that gives the setting other values, and valid ones to the settings that it sets along with it. */
static reel_record call_of(const api_setter *wanted) {
    reel_record call = {.function = reel_function_by_opcode(wanted->opcode), .args = {INT(wanted->selector)}};
    for (const api_setter *setter = api_setters[wanted->opcode]; setter->opcode; setter++) {
        for (uint32_t word = 0;
             setter->selector == wanted->selector && word < api_setting_rows[setter->setting].count; word++) {
            int8_t place = setter->arguments[word];
            if (place != API_CONSTANT) {
                double value = other_value(setter->setting, word);
                bool is_real = call.function->parameters[place].kind == REEL_KIND_FLOAT;
                call.args[place] = is_real ? NUMBER(value) : INT((int64_t)value);
            }
        }
    }
    return call;
}

static void restart_with_all_extensions(void) {
    alone_session->context->profile.version = 2;
    RUN(contextRestored, INT(PLAYER_SIDE), INT(PLAYER_SIDE));
    for (uint32_t i = 0; i < API_EXTENSION_COUNT; i++) {
        if (api_extension_offers[i] == API_OFFER_BOTH || api_extension_offers[i] == API_OFFER_WEBGL2) {
            player_enable(api_extension_names[i]);
        }
    }
    memset(was_told, 0, sizeof was_told);
}

static void check_setter(const api_setter *setter) {
    restart_with_all_extensions();
    reel_record call = call_of(setter);
    double before = asked_word(setter->setting, 0);
    bool changes = api_setter_value(setter, call.args, 0) != before;
    cr_assert_eq(player_run(&call, GL_NO_ERROR, __FILE__, __LINE__)->redundant, !changes, "%s",
                 call.function->name);
    cr_assert_eq(was_told[setter->setting], changes, "%s", call.function->name);
    for (uint32_t word = 0; word < api_setting_rows[setter->setting].count; word++) {
        cr_assert_eq(asked_word(setter->setting, word), api_setter_value(setter, call.args, word),
                     "%s, value %u", call.function->name, word);
    }
    was_told[setter->setting] = false;
    cr_assert(player_run(&call, GL_NO_ERROR, __FILE__, __LINE__)->redundant && !was_told[setter->setting]);
}

Test(settings, each_setter_reaches_the_answers_and_the_back_end) {
    size_t count = 0;
    for (size_t opcode = 0; opcode < API_OPCODE_LIMIT; opcode++) {
        for (const api_setter *setter = api_setters[opcode]; setter && setter->opcode; setter++, count++) {
            check_setter(setter);
        }
    }
    cr_assert_gt(count, SETTING_COUNT);
}

Test(settings, a_value_that_is_no_choice_changes_nothing) {
    restart_with_all_extensions();
    const api_settings before = alone_session->context->settings;
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        const api_setter *setter = &api_first_setters[setting];
        uint32_t last = api_setting_rows[setting].count - 1;
        if (api_setting_rows[setting].words[last]->choices) {
            reel_record call = call_of(setter);
            call.args[setter->arguments[last]] = INT(0x7777);
            player_run(&call, setter->opcode == REEL_OP_pixelStorei ? GL_INVALID_VALUE : GL_INVALID_ENUM,
                       __FILE__, __LINE__);
        }
    }
    cr_assert_arr_eq(&before, &alone_session->context->settings, sizeof before);
}

Test(settings, a_name_needs_its_extension) {
    for (size_t i = 0; i < STATE_PARAMETER_COUNT; i++) {
        const api_state_parameter *parameter = &api_state_parameters[i];
        RAISES(parameter->extension == WEBGL_CORE ? GL_NO_ERROR : GL_INVALID_ENUM, getParameter,
               INT(parameter->name));
    }
    RAISES(GL_INVALID_ENUM, enable, INT(GL_DEPTH_CLAMP_EXT));
    RAISES(GL_INVALID_ENUM, isEnabled, INT(GL_DEPTH_CLAMP_EXT));
    RAISES(GL_INVALID_ENUM, isEnabled, INT(GL_DEPTH_WRITEMASK));
    RAISES(GL_INVALID_ENUM, hint, INT(GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES), INT(GL_NICEST));
}

Test(settings, start_as_the_specification_says) {
    static const uint32_t expected[][2] = {
        {GL_BLEND, 0},
        {GL_DITHER, 1},
        {GL_BLEND_SRC_ALPHA, GL_ONE},
        {GL_BLEND_DST_RGB, GL_ZERO},
        {GL_CULL_FACE_MODE, GL_BACK},
        {GL_DEPTH_FUNC, GL_LESS},
        {GL_DEPTH_WRITEMASK, 1},
        {GL_FRONT_FACE, GL_CCW},
        {GL_PACK_ALIGNMENT, 4},
        {GL_STENCIL_BACK_FUNC, GL_ALWAYS},
        {GL_STENCIL_PASS_DEPTH_PASS, GL_KEEP},
        {GL_STENCIL_WRITEMASK, UINT32_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        cr_expect_eq(ANSWER(getParameter, INT(expected[i][0])), expected[i][1], "%s",
                     reel_enum_name(expected[i][0], REEL_GROUP_ENUM));
    }
}

Test(settings, a_face_is_set_alone_or_with_the_other) {
    RUN(stencilFuncSeparate, INT(GL_BACK), INT(GL_EQUAL), INT(3), INT(7));
    cr_assert_eq(ANSWER(getParameter, INT(GL_STENCIL_REF)), 0);
    cr_assert_eq(ANSWER(getParameter, INT(GL_STENCIL_BACK_REF)), 3);
    RUN(stencilOpSeparate, INT(GL_FRONT_AND_BACK), INT(GL_ZERO), INT(GL_INCR), INT(GL_DECR));
    cr_assert_eq(ANSWER(getParameter, INT(GL_STENCIL_PASS_DEPTH_FAIL)), GL_INCR);
    cr_assert_eq(ANSWER(getParameter, INT(GL_STENCIL_BACK_PASS_DEPTH_PASS)), GL_DECR);
    RAISES(GL_INVALID_ENUM, stencilMaskSeparate, INT(GL_CW), INT(1));
}

Test(settings, are_clamped_where_the_specification_says) {
    RUN(clearDepth, NUMBER(2));
    cr_assert_eq(asked_word(SETTING_CLEAR_DEPTH, 0), 1);
    RUN(clearColor, NUMBER(NAN), NUMBER(2), NUMBER(0), NUMBER(NAN));
    cr_assert_arr_eq(alone_session->context->settings.clear_color, ((float[]){0, 2, 0, 1}), 16);
    RUN(viewport, INT(0), INT(0), INT(INT32_MAX), INT(1));
    cr_assert_eq(asked_word(SETTING_VIEWPORT, 2), alone_session->context->profile.max_viewport[0]);
    RAISES(GL_INVALID_VALUE, scissor, INT(0), INT(0), INT(1), INT(-1));
    RAISES(GL_INVALID_VALUE, lineWidth, NUMBER(NAN));

    RUN(blendColor, NUMBER(2), NUMBER(0), NUMBER(0), NUMBER(0));
    cr_assert_eq(asked_word(SETTING_BLEND_COLOR, 0), 1);
    ENABLE(WEBGL_color_buffer_float);
    RUN(blendColor, NUMBER(2), NUMBER(0), NUMBER(0), NUMBER(0));
    cr_assert_eq(asked_word(SETTING_BLEND_COLOR, 0), 2);
}

Test(settings, saturation_is_a_source_factor_unless_an_extension_says_more) {
    RUN(blendFunc, INT(GL_SRC_ALPHA_SATURATE), INT(GL_ONE));
    RAISES(GL_INVALID_ENUM, blendFunc, INT(GL_ONE), INT(GL_SRC_ALPHA_SATURATE));
    RAISES(GL_INVALID_ENUM, blendFunc, INT(GL_SRC1_COLOR_WEBGL), INT(GL_ONE));
    ENABLE(WEBGL_blend_func_extended);
    RUN(blendFunc, INT(GL_SRC1_COLOR_WEBGL), INT(GL_SRC_ALPHA_SATURATE));
}
