/* Queries about uniform blocks and their members, and the blocks' bindings (ES 3.0, 2.12.6). */
#include "webgl/programs/blocks.h"

#include "base/json_reader.h"
#include "webgl/context/objects.h"

#include <inttypes.h>

/* The first element of an array may be named without its subscript. */
static bool is_called(const char *declared, const char *name) {
    size_t length = strlen(name);
    return strncmp(declared, name, length) == 0 &&
           (!declared[length] || strcmp(declared + length, "[0]") == 0);
}

static uint32_t index_of(const webgl_executable *executable, const glsl_block *block) {
    uint32_t index = 0;
    while (executable->blocks[index].glsl != block) {
        index++;
    }
    return index;
}

uint32_t block_index(const webgl_executable *executable, const char *name) {
    for (uint32_t i = 0; i < executable->glsl->block_count; i++) {
        if (is_called(executable->blocks[i].glsl->name, name)) {
            return i;
        }
    }
    return GL_INVALID_INDEX;
}

bool block_choose_index(webgl_executable *executable, uint32_t index, uint32_t chosen) {
    webgl_block *blocks = executable->blocks;
    size_t count = executable->glsl->block_count;
    if (index >= count || chosen >= count || blocks[index].is_placed || blocks[chosen].is_placed) {
        return index == chosen;
    }
    webgl_block moved = blocks[index];
    blocks[index] = blocks[chosen];
    blocks[chosen] = moved;
    return true;
}

void block_place(const webgl_context *context, webgl_executable *executable, uint32_t index) {
    if (!executable->blocks[index].is_placed) {
        note_modify(context, executable->program_id, SLOT_BUILD, 0);
        executable->blocks[index].is_placed = true;
    }
}

static void get_block_index(webgl_call *call) {
    char name[MAX_NAME_LENGTH + 1];
    webgl_program *program = arg_asked_object(call);
    if (!program || !arg_name_of_any_length(call, 1, name)) {
        return;
    }
    uint32_t index = program->executable ? block_index(program->executable, name) : GL_INVALID_INDEX;
    answer(call, value_integer(index));
    if (index != GL_INVALID_INDEX) {
        block_place(call->context, program->executable, index);
        call->effect->answer = REEL_ANSWER_ALLOWED;
    }
}

/* The block that arguments 0 and 1 name. NULL after an error. */
static webgl_block *arg_block(const webgl_call *call, webgl_executable **executable) {
    *executable = arg_executable(call);
    uint32_t index = arg_uint(call, 1);
    if (!*executable ||
        !require_value(call, index < (*executable)->glsl->block_count, "the block's index is out of range")) {
        return NULL;
    }
    return &(*executable)->blocks[index];
}

static void get_block_name(webgl_call *call) {
    webgl_executable *executable;
    webgl_block *block = arg_block(call, &executable);
    if (block) {
        block_place(call->context, executable, arg_uint(call, 1));
        answer_allowed(call, value_bytes(REEL_TYPE_STRING, block->glsl->name, strlen(block->glsl->name)));
    }
}

static void bind_block(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_executable *executable;
    webgl_block *block = arg_block(call, &executable);
    uint32_t binding = arg_uint(call, 2);
    if (!block || !require_value(call, binding < context->profile.max_uniform_bindings,
                                 "the binding point is out of range")) {
        return;
    }
    note_write(context, executable->program_id, SLOT_BLOCK_BINDING, arg_uint(call, 1));
    call->effect->redundant = block->binding == binding;
    if (!call->effect->redundant) {
        block->binding = binding;
        block_place(context, executable, arg_uint(call, 1));
    }
}

/* Where getActiveUniform lists a declared uniform, or GL_INVALID_INDEX. */
static uint32_t listed_index(const webgl_executable *executable, uint32_t variable) {
    if (variable == GL_INVALID_INDEX || !executable_variable(executable, true, variable).is_reached) {
        return GL_INVALID_INDEX;
    }
    uint32_t index = 0;
    for (uint32_t i = 0; i < variable; i++) {
        index += executable_variable(executable, true, i).is_reached;
    }
    return index;
}

static void answer_members(const webgl_call *call, const webgl_executable *executable,
                           const glsl_block *block) {
    uint32_t *indices = take_scratch(call->context, block->uniform_count * sizeof *indices);
    uint32_t first = listed_index(executable, block->first_uniform);
    for (uint32_t i = 0; indices && i < block->uniform_count; i++) {
        indices[i] = first + i;
    }
    if (indices) {
        answer_allowed(call, value_bytes(REEL_TYPE_UINT32, indices, block->uniform_count * sizeof *indices));
    }
}

static void get_block_parameter(webgl_call *call) {
    webgl_executable *executable;
    const webgl_block *block = arg_block(call, &executable);
    uint32_t name = arg_uint(call, 2);
    if (!block) {
        return;
    }
    if (name == GL_UNIFORM_BLOCK_BINDING) {
        note_read(call->context, executable->program_id, SLOT_BLOCK_BINDING, arg_uint(call, 1));
        answer(call, value_integer(block->binding));
    } else if (name == GL_UNIFORM_BLOCK_DATA_SIZE) {
        answer(call, value_integer(block->glsl->size));
    } else if (name == GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS) {
        answer(call, value_integer(block->glsl->uniform_count));
    } else if (name == GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES) {
        answer_members(call, executable, block->glsl);
    } else if (require_enum(call,
                            name == GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER ||
                                name == GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER,
                            "not a uniform block's parameter")) {
        bool is_vertex = name == GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER;
        answer(call, value_bool(block->glsl->is_used_by[is_vertex ? REEL_VERTEX : REEL_FRAGMENT]));
    }
}

void list_add(const webgl_call *call, int64_t value) {
    bytes *list = &call->context->session->scratch;
    bytes_puts(list, list->size ? "," : "[");
    if (call_is(call, REEL_OP_getActiveUniforms) && arg_uint(call, 2) == GL_UNIFORM_IS_ROW_MAJOR) {
        bytes_puts(list, value ? "true" : "false");
    } else {
        bytes_printf(list, "%" PRId64, value);
    }
}

void answer_list(const webgl_call *call) {
    bytes *list = &call->context->session->scratch;
    bytes_puts(list, list->size ? "]" : "[]");
    answer(call, value_bytes(REEL_TYPE_JSON, bytes_text(list), list->size));
}

uint32_t uniform_variable(const webgl_executable *executable, const char *name) {
    for (uint32_t i = 0; i < executable_variable_count(executable, true); i++) {
        if (is_called(executable_variable(executable, true, i).name, name)) {
            return i;
        }
    }
    return GL_INVALID_INDEX;
}

static void get_uniform_indices(webgl_call *call) {
    const webgl_program *program = arg_asked_object(call);
    cJSON *names = program ? arg_names(call, 1) : NULL;
    if (!names) {
        return;
    }
    const webgl_executable *executable = program->executable;
    const cJSON *name;
    empty_scratch(call->context);
    cJSON_ArrayForEach(name, names) {
        list_add(call, executable ? listed_index(executable, uniform_variable(executable, name->valuestring))
                                  : GL_INVALID_INDEX);
    }
    answer_list(call);
    call->effect->answer = REEL_ANSWER_ALLOWED;
    cJSON_Delete(names);
}

int64_t uniform_property(const webgl_executable *executable, uint32_t variable, uint32_t name) {
    static const glsl_uniform built_in = {
        .block = -1, .byte_offset = -1, .array_stride = -1, .matrix_stride = -1};
    const glsl_program *glsl = executable->glsl;
    const glsl_uniform *uniform = variable < glsl->uniform_count ? &glsl->uniforms[variable] : &built_in;
    switch (name) {
    case GL_UNIFORM_TYPE:
        return executable_variable(executable, true, variable).type;
    case GL_UNIFORM_SIZE:
        return executable_variable(executable, true, variable).size;
    case GL_UNIFORM_BLOCK_INDEX:
        return uniform->block < 0 ? -1 : (int64_t)index_of(executable, &glsl->blocks[uniform->block]);
    case GL_UNIFORM_OFFSET:
        return uniform->byte_offset;
    case GL_UNIFORM_ARRAY_STRIDE:
        return uniform->array_stride;
    case GL_UNIFORM_MATRIX_STRIDE:
        return uniform->matrix_stride;
    default:
        return uniform->is_row_major;
    }
}

webgl_executable *arg_property_query(const webgl_call *call) {
    const webgl_program *program = arg_asked_object(call);
    uint32_t name = arg_uint(call, 2);
    bool is_property = name == GL_UNIFORM_TYPE || name == GL_UNIFORM_SIZE ||
                       (name >= GL_UNIFORM_BLOCK_INDEX && name <= GL_UNIFORM_IS_ROW_MAJOR);
    if (!program || !require_enum(call, is_property, "not a uniform's parameter") ||
        arg_is_missing(call, 1)) {
        return NULL;
    }
    if (!program->executable && require_value(call, call->args[1].size == 0, "the program is not linked")) {
        empty_scratch(call->context);
        answer_list(call);
    }
    return program->executable;
}

static void get_active_uniforms(webgl_call *call) {
    const webgl_executable *executable = arg_property_query(call);
    const uint32_t *indices = call->args[1].data;
    if (!executable) {
        return;
    }
    empty_scratch(call->context);
    for (size_t i = 0; i < call->args[1].size / sizeof *indices; i++) {
        uint32_t variable = executable_active_variable(executable, true, indices[i]);
        if (!require_value(call, variable != GL_INVALID_INDEX, "an index is out of range")) {
            return;
        }
        list_add(call, uniform_property(executable, variable, arg_uint(call, 2)));
    }
    answer_list(call);
}

const webgl_handler_row webgl_block_handlers[] = {
    {REEL_OP_getActiveUniformBlockName, get_block_name},
    {REEL_OP_getActiveUniformBlockParameter, get_block_parameter},
    {REEL_OP_getActiveUniforms, get_active_uniforms},
    {REEL_OP_getUniformBlockIndex, get_block_index},
    {REEL_OP_getUniformIndices, get_uniform_indices},
    {REEL_OP_uniformBlockBinding, bind_block},
    {0},
};
