/* What a program puts out: colours for the draw buffers, and the varyings that transform feedback captures.
 */
#include "base/json_reader.h"
#include "webgl/context/objects.h"
#include "webgl/programs/programs.h"

static void get_frag_data_location(webgl_call *call) {
    char name[MAX_NAME_LENGTH + 1];
    answer(call, value_integer(-1));
    const webgl_executable *executable =
        arg_object(call, 0) && arg_name_of_any_length(call, 1, name) ? arg_executable(call) : NULL;
    for (size_t i = 0; executable && i < executable->glsl->output_count; i++) {
        const glsl_output *output = &executable->glsl->outputs[i];
        uint32_t element;
        if (names_element(name, output->name, strlen(output->name), output->array_size, &element)) {
            answer(call, value_integer(output->location + element));
        }
    }
}

static void set_captured(webgl_call *call) {
    const webgl_context *context = call->context;
    webgl_program *program = arg_object(call, 0);
    bool is_separate = arg_uint(call, 2) == GL_SEPARATE_ATTRIBS;
    cJSON *names = program ? arg_names(call, 1) : NULL;
    int most = is_separate ? context->profile.shaders.max_transform_feedback_separate_attribs : INT32_MAX;
    if (names &&
        require_enum(call, is_separate || arg_uint(call, 2) == GL_INTERLEAVED_ATTRIBS, "not a buffer mode") &&
        require_value(call, cJSON_GetArraySize(names) <= most, "there are too many varyings")) {
        note_modify(context, program->object.id, SLOT_SOURCE, 0);
        program->captures_separately = is_separate;
        bytes_free(&program->captured_names);
        const cJSON *name;
        cJSON_ArrayForEach(name, names) {
            bytes_append(&program->captured_names, name->valuestring, strlen(name->valuestring) + 1);
        }
        require_memory(call->context, !program->captured_names.failed);
    }
    cJSON_Delete(names);
}

static void get_captured(webgl_call *call) {
    const webgl_executable *executable = arg_executable(call);
    uint32_t index = arg_uint(call, 1);
    if (executable &&
        require_value(call, index < executable->glsl->captured_count, "the index is out of range")) {
        const glsl_captured *captured = &executable->glsl->captured[index];
        answer_variable(call, (webgl_variable){captured->name, captured->gl_type, captured->size});
        call->effect->answer = REEL_ANSWER_COMPUTED;
    }
}

const webgl_handler_row webgl_output_handlers[] = {
    {REEL_OP_getFragDataLocation, get_frag_data_location},
    {REEL_OP_getTransformFeedbackVarying, get_captured},
    {REEL_OP_transformFeedbackVaryings, set_captured},
    {0},
};
