/* Program objects, and the queries about their attributes and uniforms. */
#include "webgl/programs.h"

#include "base/json_reader.h"
#include "base/json_writer.h"
#include "webgl/objects.h"

#include <stdlib.h>

enum {
    MAX_BINDINGS = 4096
};

void program_free(webgl_context *context, webgl_program *program) {
    executable_free(context, program->executable);
    program->executable = NULL;
    for (size_t stage = 0; stage < COUNT_OF(program->shaders); stage++) {
        object_move_use(program->shaders[stage], NULL);
        program->shaders[stage] = NULL;
    }
    for (size_t i = 0; i < BYTES_COUNT(&program->bindings, webgl_attribute_binding); i++) {
        free(BYTES_ITEMS(&program->bindings, webgl_attribute_binding)[i].name);
    }
    bytes_free(&program->bindings);
    bytes_free(&program->log);
}

static bool is_glsl_character(unsigned char character) {
    bool is_printable = character >= ' ' && character <= '~';
    return (is_printable && !strchr("\"$`@\\'", character)) || (character >= '\t' && character <= '\r');
}

bool arg_name(const webgl_call *call, size_t index, char name[MAX_NAME_LENGTH + 1]) {
    const reel_value *text = &call->args[index];
    if (arg_is_missing(call, index) ||
        !require_value(call, text->size <= MAX_NAME_LENGTH, "the name is too long")) {
        return false;
    }
    for (size_t i = 0; i < text->size; i++) {
        name[i] = ((const char *)text->data)[i];
        if (!require_value(call, is_glsl_character((unsigned char)name[i]),
                           "the name has a character that GLSL lacks")) {
            return false;
        }
    }
    name[text->size] = '\0';
    return true;
}

webgl_executable *arg_executable(const webgl_call *call) {
    const webgl_program *program = arg_object(call, 0);
    return program && require_state(call, program->executable != NULL, "the program is not linked")
               ? program->executable
               : NULL;
}

static void create_program(webgl_call *call) {
    object_create(call, REEL_KIND_PROGRAM);
}

static void attach_or_detach(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    webgl_shader *shader = program ? arg_object(call, 1) : NULL;
    if (!shader) {
        return;
    }
    webgl_shader **attached = &program->shaders[webgl_shader_stage(shader)];
    if (call_is(call, REEL_OP_detachShader)) {
        if (require_state(call, *attached == shader, "the shader is not attached")) {
            *attached = NULL;
            object_move_use(shader, NULL);
        }
    } else if (require_state(call, *attached == NULL, "a shader of that type is attached")) {
        *attached = shader;
        object_move_use(NULL, shader);
    }
}

static void store_binding(webgl_context *context, webgl_program *program, const char *name,
                          uint32_t location) {
    webgl_attribute_binding *bindings = BYTES_ITEMS(&program->bindings, webgl_attribute_binding);
    size_t count = BYTES_COUNT(&program->bindings, webgl_attribute_binding);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(bindings[i].name, name) == 0) {
            bindings[i].location = location;
            return;
        }
    }
    if (count == MAX_BINDINGS) {
        webgl_fail(context, REEL_ERROR_LIMIT, "a program binds more than the limit of %d attribute names",
                   MAX_BINDINGS);
        return;
    }
    webgl_attribute_binding binding = {strdup(name), location};
    if (!require_memory(context,
                        binding.name && bytes_append(&program->bindings, &binding, sizeof binding))) {
        free(binding.name);
    }
}

static void bind_attribute_location(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    uint32_t location = arg_uint(call, 1);
    char name[MAX_NAME_LENGTH + 1];
    if (program && arg_name(call, 2, name) &&
        require_state(call, !is_reserved_name(name), "the name is reserved") &&
        require_value(call, location < (uint32_t)call->context->limits.shaders.max_vertex_attribs,
                      "the location is out of range")) {
        store_binding(call->context, program, name, location);
    }
}

/* A failed link also ends the executable that is in use. */
static void link_program(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    if (program) {
        executable_free(call->context, program->executable);
        program->executable = NULL;
        program->is_validated = false;
        program->executable = executable_link(call->context, program);
    }
}

static void validate_program(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    if (program) {
        program->is_validated = program->executable && !executable_has_sampler_clash(program->executable);
    }
}

static void use_program(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    if (has_failed(call) ||
        !require_state(call, !program || program->executable, "the program is not linked")) {
        return;
    }
    webgl_program *previous = call->context->program;
    call->context->program = program;
    call->effect->redundant = previous == program;
    object_move_use(previous, program);
}

/* One attribute or uniform, as getActiveAttrib and getActiveUniform describe it. */
typedef struct variable_info {
    const char *name;
    uint32_t type;
    uint32_t size;
    bool is_active;
} variable_info;

/* A compiler may list these among the uniforms, although they have no locations. */
static const char *const depth_range_names[] = {"gl_DepthRange.near", "gl_DepthRange.far",
                                                "gl_DepthRange.diff"};

static size_t declared_count(const webgl_program *program, bool of_uniforms) {
    if (!program->executable) {
        return 0;
    }
    const glsl_program *glsl = program->executable->glsl;
    size_t built_in_count = glsl->uses_depth_range ? COUNT_OF(depth_range_names) : 0;
    return of_uniforms ? glsl->uniform_count + built_in_count : glsl->attribute_count;
}

static variable_info declared_variable(const webgl_program *program, bool of_uniforms, size_t index) {
    size_t uniform_count = program->executable->glsl->uniform_count;
    if (of_uniforms && index >= uniform_count) {
        return (variable_info){depth_range_names[index - uniform_count], GL_FLOAT, 1, true};
    }
    if (of_uniforms) {
        const glsl_uniform *uniform = &program->executable->glsl->uniforms[index];
        return (variable_info){uniform->name, uniform->gl_type, uniform->size, uniform->is_active};
    }
    const glsl_attribute *attribute = &program->executable->glsl->attributes[index];
    return (variable_info){attribute->name, attribute->gl_type, 1, attribute->is_active};
}

/* Which of the declared variables count as active is the compiler's choice. */
static void answer_active_count(webgl_call *call, const webgl_program *program, bool of_uniforms) {
    size_t declared = declared_count(program, of_uniforms);
    int64_t active = 0;
    for (size_t i = 0; i < declared; i++) {
        active += declared_variable(program, of_uniforms, i).is_active;
    }
    answer_in_range(call, active, 0, (int64_t)declared);
}

static void get_program_parameter(webgl_call *call) {
    const webgl_program *program = arg_object(call, 0);
    uint32_t name = arg_uint(call, 1);
    if (!program) {
        return;
    }
    if (name == GL_LINK_STATUS) {
        answer(call, value_bool(program->executable != NULL));
    } else if (name == GL_DELETE_STATUS) {
        answer(call, value_bool(program->object.is_deleted));
    } else if (name == GL_VALIDATE_STATUS) {
        answer(call, value_bool(program->is_validated));
    } else if (name == GL_ATTACHED_SHADERS) {
        answer(call, value_integer((program->shaders[GLSL_VERTEX] != NULL) +
                                   (program->shaders[GLSL_FRAGMENT] != NULL)));
    } else if (name == GL_ACTIVE_ATTRIBUTES || name == GL_ACTIVE_UNIFORMS) {
        answer_active_count(call, program, name == GL_ACTIVE_UNIFORMS);
    } else if (require_enum(call, is_completion_status(call, name), "not a program parameter")) {
        answer_chosen(call, value_bool(true));
    }
}

/* Any declared variable may stand at any index, and an array may be cut to the part that is used. */
static bool describes_a_variable(const reel_value *recorded, const webgl_program *program, bool of_uniforms) {
    cJSON *info = json_parse(recorded->data, recorded->size);
    const char *name = cJSON_GetStringValue(json_member(info, "name"));
    double type = cJSON_GetNumberValue(json_member(info, "type"));
    double size = cJSON_GetNumberValue(json_member(info, "size"));
    bool found = false;
    for (size_t i = 0; name && !found && i < declared_count(program, of_uniforms); i++) {
        variable_info variable = declared_variable(program, of_uniforms, i);
        found =
            strcmp(variable.name, name) == 0 && type == variable.type && size >= 1 && size <= variable.size;
    }
    cJSON_Delete(info);
    return found;
}

static void answer_variable(webgl_call *call, variable_info variable) {
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "name", variable.name);
    json_integer(&json, "size", variable.size);
    json_integer(&json, "type", variable.type);
    json_end_object(&json);
    answer_copy(call, REEL_TYPE_JSON, json.text.data, json.text.size);
    bytes_free(&json.text);
}

static void get_active_variable(webgl_call *call) {
    const webgl_program *program = arg_object(call, 0);
    const reel_value *recorded = &call->record->result;
    bool of_uniforms = call_is(call, REEL_OP_getActiveUniform);
    uint32_t index = arg_uint(call, 1);
    /* A recorded null means that the browser's compiler kept fewer variables. */
    if (!program ||
        !require_value(call, index < declared_count(program, of_uniforms) && recorded->type != REEL_TYPE_NULL,
                       "the index is out of range")) {
        return;
    }
    if (recorded->type == REEL_TYPE_JSON && describes_a_variable(recorded, program, of_uniforms)) {
        answer(call, *recorded);
    } else {
        answer_variable(call, declared_variable(program, of_uniforms, index));
    }
}

static void get_attribute_location(webgl_call *call) {
    int64_t recorded = call->record->result.integer;
    char name[MAX_NAME_LENGTH + 1];
    answer(call, value_integer(-1));
    if (!arg_object(call, 0) || !arg_name(call, 1, name) || is_reserved_name(name)) {
        return;
    }
    webgl_executable *executable = arg_executable(call);
    for (size_t i = 0; executable && i < executable->glsl->attribute_count; i++) {
        const glsl_attribute *attribute = &executable->glsl->attributes[i];
        if (strcmp(attribute->name, name) != 0) {
            continue;
        }
        if (attribute->is_active != (recorded >= 0)) {
            /* The compilers disagree on whether it is active. */
            answer_chosen(call, value_integer(executable->attribute_locations[i]));
            return;
        }
        if (attribute->is_active) {
            executable_adopt_location(call->context, executable, i, recorded);
        }
        answer(call, value_integer(executable->attribute_locations[i]));
    }
}

static void get_attached_shaders(webgl_call *call) {
    const webgl_program *program = arg_object(call, 0);
    if (!program) {
        return;
    }
    const reel_value *recorded = &call->record->result;
    /* Their order is open. */
    size_t first = recorded->type == REEL_TYPE_OBJECTS && recorded->size > 0 &&
                   *(const uint32_t *)recorded->data == webgl_id(program->shaders[1]);
    uint32_t ids[2];
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        ids[count] = webgl_id(program->shaders[i ^ first]);
        count += ids[count] != 0;
    }
    answer_copy(call, REEL_TYPE_OBJECTS, ids, count * sizeof *ids);
}

static void get_program_log(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    if (program) {
        answer_chosen(call, value_bytes(REEL_TYPE_STRING, bytes_text(&program->log), program->log.size));
    }
}

const webgl_handler_row webgl_program_handlers[] = {
    {REEL_OP_attachShader, attach_or_detach},
    {REEL_OP_bindAttribLocation, bind_attribute_location},
    {REEL_OP_createProgram, create_program},
    {REEL_OP_detachShader, attach_or_detach},
    {REEL_OP_getActiveAttrib, get_active_variable},
    {REEL_OP_getActiveUniform, get_active_variable},
    {REEL_OP_getAttachedShaders, get_attached_shaders},
    {REEL_OP_getAttribLocation, get_attribute_location},
    {REEL_OP_getProgramInfoLog, get_program_log},
    {REEL_OP_getProgramParameter, get_program_parameter},
    {REEL_OP_linkProgram, link_program},
    {REEL_OP_useProgram, use_program},
    {REEL_OP_validateProgram, validate_program},
    {0},
};
