/* Follows the recording in which attributes and uniforms are active, their order and their locations. */
#include "base/json_reader.h"
#include "recorded/activity.h"

#include <math.h>

static bool is_whole_number(double number) {
    return number >= 0 && number <= INT32_MAX && number == floor(number);
}

static void get_program_parameter(webgl_call *call) {
    run_own_handler(call);
    uint32_t name = arg_uint(call, 1);
    if (has_failed(call) || (name != GL_ACTIVE_ATTRIBUTES && name != GL_ACTIVE_UNIFORMS)) {
        return;
    }
    const webgl_program *program = webgl_find(call->context->session, arg_uint(call, 0), REEL_KIND_PROGRAM);
    variable_list list;
    if (!program->executable ||
        !variable_list_open(&list, call, program->executable, name == GL_ACTIVE_UNIFORMS) ||
        list.count == 0) {
        return;
    }
    double recorded = number_of(recorded_result(call));
    bool is_right = is_whole_number(recorded) && claim_count(&list, (uint32_t)recorded, (uint32_t)recorded);
    uint32_t own = variable_list_likely_count(&list);
    own = own < list.known->least_count ? list.known->least_count : own;
    answer_as_recorded(call, is_right,
                       value_integer(own < list.known->most_count ? own : list.known->most_count));
}

/* Any declared variable may stand at any index, and an array may be cut to the part that is used. */
static bool claim_described(const variable_list *list, uint32_t index, const reel_value *recorded) {
    cJSON *info = json_parse(recorded->data, recorded->size);
    const char *name = cJSON_GetStringValue(json_member(info, "name"));
    double type = cJSON_GetNumberValue(json_member(info, "type"));
    double size = cJSON_GetNumberValue(json_member(info, "size"));
    bool is_right = false;
    for (uint32_t i = 0; name && i < list->count; i++) {
        webgl_variable variable = variable_at(list, i);
        if (strcmp(variable.name, name) == 0) {
            is_right = type == variable.type && is_whole_number(size) && size >= 1 &&
                       claim_listed(list, i, index, (uint32_t)size);
            break;
        }
    }
    cJSON_Delete(info);
    return is_right;
}

/* The variable that was listed at the index, or else one that has no place yet, an active one if possible. */
static uint32_t own_choice(const variable_list *list, uint32_t index) {
    uint32_t choice = index;
    int best_rank = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const known_variable *known = &list->known->variables[i];
        int rank = known->is_listed ? 3 * (known->index == index) : 1 + variable_at(list, i).is_reached;
        if (rank > best_rank || (rank == best_rank && i == index)) {
            choice = i;
            best_rank = rank;
        }
    }
    return choice;
}

static void get_active_variable(webgl_call *call) {
    const webgl_program *program = arg_asked_object(call);
    const reel_value *recorded = recorded_result(call);
    uint32_t index = arg_uint(call, 1);
    variable_list list;
    if (!program || !require_value(call, program->executable != NULL, "the program is not linked") ||
        !variable_list_open(&list, call, program->executable, call_is(call, REEL_OP_getActiveUniform)) ||
        !require_value(call, index < list.known->most_count, "the index is out of range")) {
        return;
    }
    call->effect->answer = REEL_ANSWER_ALLOWED;
    if (recorded->type == REEL_TYPE_NULL && claim_count(&list, 0, index)) {
        require_value(call, false, "the index is out of range");
    } else if (recorded->type == REEL_TYPE_JSON && claim_described(&list, index, recorded)) {
        answer(call, *recorded);
    } else {
        answer_variable(call, variable_at(&list, own_choice(&list, index)));
    }
}

/* The replay gives no place to an attribute that main never reads, so any that exists will do. */
static bool claim_attribute_location(const variable_list *list, uint32_t attribute, int64_t location) {
    webgl_context *context = list->call->context;
    webgl_executable *executable = list->executable;
    known_variable *known = &list->known->variables[attribute];
    if (location < 0) {
        return location == -1 && claim_location(list, attribute, 0, false);
    }
    if (!claim_location(list, attribute, 0, true)) {
        return false;
    }
    if (variable_at(list, attribute).is_reached) {
        executable_choose_location(context, executable, attribute, location);
        known->location = executable->attribute_locations[attribute];
    } else if (known->location < 0 && location < context->profile.shaders.max_vertex_attribs) {
        known->location = (int32_t)location;
    }
    return known->location == location;
}

static void get_attribute_location(webgl_call *call) {
    named_variable attribute;
    variable_list list;
    answer(call, value_integer(-1));
    if (arg_variable(call, false, &attribute) &&
        variable_list_open(&list, call, attribute.executable, false)) {
        const known_variable *known = &list.known->variables[attribute.index];
        bool is_right = claim_attribute_location(&list, attribute.index, recorded_result(call)->integer);
        int32_t own = known->location >= 0 ? known->location
                                           : attribute.executable->attribute_locations[attribute.index];
        answer_as_recorded(call, is_right, value_integer(known->denied_from > 0 ? own : -1));
    }
}

/* A location that the recording should not have had is made all the same, so that one fault is told once. */
static void get_uniform_location(webgl_call *call) {
    named_variable uniform;
    variable_list list;
    if (!arg_variable(call, true, &uniform) || !variable_list_open(&list, call, uniform.executable, true)) {
        return;
    }
    bool has_location = call->new_id != 0;
    if (has_location) {
        answer_location(call, &uniform);
    }
    bool is_right = claim_location(&list, uniform.index, uniform.element, has_location);
    webgl_uniform *known = &uniform.executable->uniforms[uniform.index];
    if (is_right && !has_location && uniform.element == 0 && known->texture_kind != WEBGL_TEXTURE_KINDS) {
        known->is_dropped = true;
        note_modify(call->context, uniform.executable->program_id, SLOT_BUILD, 0);
    }
    answer_as_recorded(call, is_right, value_object(has_location ? 0 : UINT32_MAX));
}

const webgl_handler_row recorded_reflection_handlers[] = {
    {REEL_OP_getActiveAttrib, get_active_variable},      {REEL_OP_getActiveUniform, get_active_variable},
    {REEL_OP_getAttribLocation, get_attribute_location}, {REEL_OP_getProgramParameter, get_program_parameter},
    {REEL_OP_getUniformLocation, get_uniform_location},  {0},
};
