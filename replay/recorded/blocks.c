/* Follows the recording in the indices of uniform blocks and of their members. Their layout is computed. */
#include "webgl/programs/blocks.h"
#include "base/json_reader.h"
#include "recorded/activity.h"

#include <math.h>

/* NULL unless argument 0 is a linked program of this context. Raises nothing. */
static webgl_executable *named_executable(const webgl_call *call) {
    const webgl_program *program = webgl_find(call->context->session, arg_uint(call, 0), REEL_KIND_PROGRAM);
    return program && program->object.context == call->context ? program->executable : NULL;
}

static void choose_block(const webgl_call *call, const reel_value *name, uint32_t index) {
    webgl_executable *executable = named_executable(call);
    bytes *text = empty_scratch(call->context);
    if (executable && name->type == REEL_TYPE_STRING && bytes_append(text, name->data, name->size)) {
        block_choose_index(executable, block_index(executable, bytes_text(text)), index);
    }
}

static void get_block_index(webgl_call *call) {
    choose_block(call, &call->args[1], (uint32_t)recorded_result(call)->integer);
    run_own_handler(call);
}

static void get_block_name(webgl_call *call) {
    choose_block(call, recorded_result(call), arg_uint(call, 1));
    run_own_handler(call);
}

/* The variable that is known to be listed at an index, or GL_INVALID_INDEX. */
static uint32_t listed_at(const variable_list *list, uint32_t index) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->known->variables[i].is_listed && list->known->variables[i].index == index) {
            return i;
        }
    }
    return GL_INVALID_INDEX;
}

/* As many indices as the block has members, all different, and none of them known to be another uniform's. */
static bool are_members(const variable_list *list, const glsl_block *block, const reel_value *recorded) {
    const uint32_t *indices = recorded->data;
    if (recorded->type != REEL_TYPE_UINT32 || recorded->size / sizeof *indices != block->uniform_count) {
        return false;
    }
    bool *is_taken = take_scratch(list->call->context, list->count);
    if (!is_taken) {
        return false;
    }
    memset(is_taken, 0, list->count);
    for (uint32_t i = 0; i < block->uniform_count; i++) {
        if (indices[i] >= list->known->most_count || is_taken[indices[i]]) {
            return false;
        }
        is_taken[indices[i]] = true;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        const known_variable *known = &list->known->variables[i];
        if (known->is_listed && is_taken[known->index] != (i - block->first_uniform < block->uniform_count)) {
            return false;
        }
    }
    return true;
}

static void get_block_parameter(webgl_call *call) {
    webgl_executable *executable = named_executable(call);
    variable_list list;
    bool is_right = arg_uint(call, 2) == GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES && executable &&
                    arg_uint(call, 1) < executable->glsl->block_count &&
                    variable_list_open(&list, call, executable, true) &&
                    are_members(&list, executable->blocks[arg_uint(call, 1)].glsl, recorded_result(call));
    run_own_handler(call);
    if (is_right) {
        answer(call, *recorded_result(call));
    }
}

/* NULL unless the recorded answer is a JSON list of that length. The caller deletes it. */
static cJSON *recorded_list(const webgl_call *call, size_t length) {
    const reel_value *recorded = recorded_result(call);
    cJSON *list = recorded->type == REEL_TYPE_JSON ? json_parse(recorded->data, recorded->size) : NULL;
    if (!cJSON_IsArray(list) || (size_t)cJSON_GetArraySize(list) != length) {
        cJSON_Delete(list);
        return NULL;
    }
    return list;
}

/* A value that no right answer has, unless the item is a truth value or a whole number of 32 bits. */
static int64_t whole_number(const cJSON *item) {
    double number = cJSON_IsBool(item) ? cJSON_IsTrue(item) : cJSON_GetNumberValue(item);
    return number >= -1 && number <= UINT32_MAX && number == floor(number) ? (int64_t)number : INT64_MIN;
}

static bool claim_named(const variable_list *list, const char *name, int64_t index) {
    uint32_t variable = uniform_variable(list->executable, name);
    if (variable == GL_INVALID_INDEX || index == GL_INVALID_INDEX) {
        return index == GL_INVALID_INDEX && (variable == GL_INVALID_INDEX || claim_unlisted(list, variable));
    }
    return index >= 0 && claim_index(list, variable, (uint32_t)index);
}

static void get_uniform_indices(webgl_call *call) {
    run_own_handler(call);
    webgl_executable *executable = has_failed(call) ? NULL : named_executable(call);
    cJSON *names = executable ? arg_names(call, 1) : NULL;
    cJSON *indices = names ? recorded_list(call, (size_t)cJSON_GetArraySize(names)) : NULL;
    variable_list list;
    if (indices && variable_list_open(&list, call, executable, true)) {
        bool is_right = true;
        const cJSON *index = indices->child;
        for (const cJSON *name = names->child; name; name = name->next, index = index->next) {
            is_right &= claim_named(&list, name->valuestring, whole_number(index));
        }
        answer_as_recorded(call, is_right, (reel_value){0});
    }
    cJSON_Delete(indices);
    cJSON_Delete(names);
}

/* The value for a variable: the recorded one where that is a choice, and within the rules. */
static int64_t property_of(const variable_list *list, uint32_t variable, int64_t recorded) {
    const glsl_program *glsl = list->executable->glsl;
    uint32_t name = arg_uint(list->call, 2);
    int64_t own = uniform_property(list->executable, variable, name);
    bool is_chosen = false;
    if (name == GL_UNIFORM_SIZE && recorded > 0 && recorded < own) {
        is_chosen = claim_size(list, variable, (uint32_t)recorded);
    } else if (name == GL_UNIFORM_BLOCK_INDEX && own >= 0 && recorded >= 0 &&
               recorded < (int64_t)glsl->block_count) {
        is_chosen = block_choose_index(list->executable, (uint32_t)own, (uint32_t)recorded);
        if (is_chosen) {
            block_place(list->call->context, list->executable, (uint32_t)recorded);
        }
    }
    return is_chosen ? recorded : own;
}

/* For an index that no answer has tied to a name yet, the value of any uniform without an index will do. */
static int64_t property_of_unknown(const variable_list *list, int64_t recorded) {
    int64_t value = INT64_MIN;
    bool is_size = arg_uint(list->call, 2) == GL_UNIFORM_SIZE;
    for (uint32_t i = 0; i < list->count && value != recorded; i++) {
        if (!list->known->variables[i].is_listed) {
            value = uniform_property(list->executable, i, arg_uint(list->call, 2));
            value = is_size && recorded > 0 && recorded < value ? recorded : value;
        }
    }
    list->call->effect->answer = REEL_ANSWER_ALLOWED;
    return value;
}

static void get_active_uniforms(webgl_call *call) {
    webgl_executable *executable = arg_property_query(call);
    const uint32_t *indices = call->args[1].data;
    size_t count = call->args[1].size / sizeof *indices;
    variable_list list;
    if (!executable || !variable_list_open(&list, call, executable, true)) {
        return;
    }
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = indices[i] > highest ? indices[i] : highest;
    }
    bool was_refused = recorded_result(call)->type == REEL_TYPE_NULL;
    bool is_outside =
        count > 0 && (highest >= list.known->most_count || (was_refused && claim_count(&list, 0, highest)));
    if (!require_value(call, !is_outside, "an index is out of range")) {
        return;
    }
    cJSON *values = recorded_list(call, count);
    const cJSON *value = values ? values->child : NULL;
    empty_scratch(call->context);
    for (size_t i = 0; i < count; i++, value = value ? value->next : NULL) {
        uint32_t variable = listed_at(&list, indices[i]);
        int64_t recorded = value ? whole_number(value) : INT64_MAX;
        list_add(call, variable == GL_INVALID_INDEX ? property_of_unknown(&list, recorded)
                                                    : property_of(&list, variable, recorded));
    }
    answer_list(call);
    cJSON_Delete(values);
}

const webgl_handler_row recorded_block_handlers[] = {
    {REEL_OP_getActiveUniformBlockName, get_block_name},
    {REEL_OP_getActiveUniformBlockParameter, get_block_parameter},
    {REEL_OP_getActiveUniforms, get_active_uniforms},
    {REEL_OP_getUniformBlockIndex, get_block_index},
    {REEL_OP_getUniformIndices, get_uniform_indices},
    {0},
};
