/* Program objects: ES 2.0, 2.10.3, and WebGL 5.14.9. */
#include "webgl/programs/programs.h"

#include "base/json_reader.h"
#include "webgl/context/objects.h"
#include "webgl/geometry/feedback.h"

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
    bytes_free(&program->captured_names);
    bytes_free(&program->log);
}

/* A deleted program that goes away lets go of its shaders. */
void program_note_end(const webgl_context *context, const webgl_program *program) {
    note_read(context, program->object.id, SLOT_ATTACHMENT, SLOT_EVERY);
    if (program->feedback_uses > 0) {
        note_read(context, program->object.id, SLOT_FEEDBACK_USE, 0);
    }
    for (size_t stage = 0; stage < COUNT_OF(program->shaders); stage++) {
        if (program->shaders[stage]) {
            note_modify(context, webgl_id(program->shaders[stage]), SLOT_FATE, 0);
        }
    }
}

void program_note_release(const webgl_context *context, const webgl_program *deleted) {
    note_read(context, deleted->object.id, SLOT_FATE, 0);
    note_modify(context, deleted->object.id, SLOT_FATE, 0);
    program_note_end(context, deleted);
}

void *arg_asked_object(const webgl_call *call) {
    uint32_t id = arg_uint(call, 0);
    note_read(call->context, id, SLOT_SOURCE, 0);
    note_read(call->context, id, SLOT_ATTACHMENT, SLOT_EVERY);
    note_read(call->context, id, SLOT_BUILD, 0);
    note_read(call->context, id, SLOT_VALIDATION, 0);
    return arg_object(call, 0);
}

/* WebGL 6.21. */
static bool is_glsl_character(unsigned char character) {
    bool is_printable = character >= ' ' && character <= '~';
    return (is_printable && !strchr("\"$`@\\'", character)) || (character >= '\t' && character <= '\r');
}

bool arg_name(const webgl_call *call, size_t index, char name[MAX_NAME_LENGTH + 1]) {
    const reel_value *text = &call->args[index];
    size_t longest = webgl_is_2(call->context) ? MAX_NAME_LENGTH : GLSL_MAX_TOKEN_LENGTH;
    if (arg_is_missing(call, index) || !require_value(call, text->size <= longest, "the name is too long")) {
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

bool arg_name_of_any_length(const webgl_call *call, size_t index, char name[MAX_NAME_LENGTH + 1]) {
    *name = '\0';
    return call->args[index].size > MAX_NAME_LENGTH || arg_name(call, index, name);
}

cJSON *arg_names(const webgl_call *call, size_t index) {
    if (arg_is_missing(call, index)) {
        return NULL;
    }
    cJSON *names = json_parse(call->args[index].data, call->args[index].size);
    bool is_list = cJSON_IsArray(names);
    const cJSON *name;
    cJSON_ArrayForEach(name, names) {
        is_list &= cJSON_IsString(name);
    }
    if (!is_list) {
        webgl_fail(call->context, REEL_ERROR_FORMAT, "the names are not a list of strings");
        cJSON_Delete(names);
    }
    return is_list ? names : NULL;
}

webgl_executable *arg_executable(const webgl_call *call) {
    const webgl_program *program = arg_object(call, 0);
    note_read(call->context, webgl_id(program), SLOT_BUILD, 0);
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
    reel_stage stage = webgl_shader_stage(shader);
    note_read(call->context, program->object.id, SLOT_ATTACHMENT, stage);
    note_write(call->context, program->object.id, SLOT_ATTACHMENT, stage);
    note_modify(call->context, shader->object.id, SLOT_FATE, 0);
    webgl_shader **attached = &program->shaders[stage];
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
        require_value(call, location < (uint32_t)call->context->profile.shaders.max_vertex_attribs,
                      "the location is out of range")) {
        note_modify(call->context, program->object.id, SLOT_SOURCE, 0);
        store_binding(call->context, program, name, location);
    }
}

static void note_link(const webgl_context *context, const webgl_program *program) {
    uint32_t id = program->object.id;
    for (size_t stage = 0; stage < COUNT_OF(program->shaders); stage++) {
        note_read(context, webgl_id(program->shaders[stage]), SLOT_BUILD, 0);
    }
    note_read(context, id, SLOT_ATTACHMENT, SLOT_EVERY);
    note_read(context, id, SLOT_SOURCE, 0);
    note_write(context, id, SLOT_BUILD, 0);
    note_write(context, id, SLOT_VALIDATION, 0);
    note_write(context, id, SLOT_UNIFORM, SLOT_EVERY);
    note_write(context, id, SLOT_INACTIVE_UNIFORM, SLOT_EVERY);
    if (webgl_is_2(context)) {
        note_write(context, id, SLOT_BLOCK_BINDING, SLOT_EVERY);
    }
}

/* A failed link also ends the executable that is in use (WebGL 6.43). */
static void link_program(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    if (program && require_unheld(call, &program->object, program->feedback_uses,
                                  "transform feedback is using the program")) {
        note_link(call->context, program);
        executable_free(call->context, program->executable);
        program->executable = NULL;
        program->is_validated = false;
        program->executable = executable_link(call->context, program);
    }
}

static void validate_program(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    if (program) {
        note_read(call->context, program->object.id, SLOT_BUILD, 0);
        note_read(call->context, program->object.id, SLOT_UNIFORM, SLOT_EVERY);
        note_write(call->context, program->object.id, SLOT_VALIDATION, 0);
        program->is_validated = program->executable && !executable_has_sampler_clash(program->executable);
    }
}

static void use_program(webgl_call *call) {
    webgl_program *program = arg_object(call, 0);
    note_read(call->context, webgl_id(program), SLOT_BUILD, 0);
    if (webgl_is_2(call->context)) {
        note_bound_feedback(call->context);
    }
    if (has_failed(call) ||
        !require_state(call, !program || program->executable, "the program is not linked") ||
        !require_state(call, !webgl_is_capturing(call->context->feedback), "transform feedback is active")) {
        return;
    }
    const webgl_program *previous = call->context->program;
    if (previous && previous->object.is_deleted) {
        program_note_release(call->context, previous);
    }
    object_bind(call, BINDING_PROGRAM, program);
}

/* False for a name that WebGL 2 does not add. */
static bool answer_about_interface(const webgl_call *call, const webgl_program *program, uint32_t name) {
    const glsl_program *glsl = program->executable ? program->executable->glsl : &(glsl_program){0};
    if (name == GL_ACTIVE_UNIFORM_BLOCKS) {
        answer(call, value_integer((int64_t)glsl->block_count));
    } else if (name == GL_TRANSFORM_FEEDBACK_VARYINGS) {
        answer(call, value_integer((int64_t)glsl->captured_count));
    } else if (name == GL_TRANSFORM_FEEDBACK_BUFFER_MODE) {
        uint32_t mode = glsl->captures_separately ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS;
        answer_enum(call, mode, REEL_GROUP_ENUM);
        if (glsl->captured_count == 0) {
            answer_freely(call, value_integer(mode), FREEDOM_ZERO);
        }
    } else {
        return false;
    }
    return true;
}

static void get_program_parameter(webgl_call *call) {
    const webgl_program *program = arg_asked_object(call);
    uint32_t name = arg_uint(call, 1);
    if (!program || (webgl_is_2(call->context) && answer_about_interface(call, program, name))) {
        return;
    }
    if (name == GL_LINK_STATUS) {
        answer(call, value_bool(program->executable != NULL));
    } else if (name == GL_DELETE_STATUS) {
        answer(call, value_bool(program->object.is_deleted));
    } else if (name == GL_VALIDATE_STATUS) {
        answer(call, value_bool(program->is_validated));
    } else if (name == GL_ATTACHED_SHADERS) {
        answer(call, value_integer((program->shaders[REEL_VERTEX] != NULL) +
                                   (program->shaders[REEL_FRAGMENT] != NULL)));
    } else if (name == GL_ACTIVE_ATTRIBUTES || name == GL_ACTIVE_UNIFORMS) {
        const webgl_executable *executable = program->executable;
        answer(call, value_integer(
                         executable ? executable_active_count(executable, name == GL_ACTIVE_UNIFORMS) : 0));
    } else if (require_enum(call, is_completion_status(call, name), "not a program parameter")) {
        answer_chosen(call, value_bool(true));
    }
}

static void get_attached_shaders(webgl_call *call) {
    const webgl_program *program = arg_asked_object(call);
    if (!program) {
        return;
    }
    uint32_t ids[2];
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        ids[count] = webgl_id(program->shaders[i]);
        count += ids[count] != 0;
    }
    answer_copy(call, REEL_TYPE_OBJECTS, ids, count * sizeof *ids);
    call->context->session->freedom = FREEDOM_ORDER;
}

static void get_program_log(webgl_call *call) {
    webgl_program *program = arg_asked_object(call);
    if (program) {
        answer_chosen(call, value_bytes(REEL_TYPE_STRING, bytes_text(&program->log), program->log.size));
    }
}

const webgl_handler_row webgl_program_handlers[] = {
    {REEL_OP_attachShader, attach_or_detach},
    {REEL_OP_bindAttribLocation, bind_attribute_location},
    {REEL_OP_createProgram, create_program},
    {REEL_OP_detachShader, attach_or_detach},
    {REEL_OP_getAttachedShaders, get_attached_shaders},
    {REEL_OP_getProgramInfoLog, get_program_log},
    {REEL_OP_getProgramParameter, get_program_parameter},
    {REEL_OP_linkProgram, link_program},
    {REEL_OP_useProgram, use_program},
    {REEL_OP_validateProgram, validate_program},
    {0},
};
