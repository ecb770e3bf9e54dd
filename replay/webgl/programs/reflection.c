/* Queries about a program's attributes and uniforms (ES 2.0, 2.10.4). Those that main reaches are active. */
#include "webgl/context/objects.h"
#include "webgl/programs/programs.h"

#include <stdlib.h>

/* These count among the uniforms and the attributes, although they have no locations. */
static const char *const depth_range_names[] = {"gl_DepthRange.near", "gl_DepthRange.far",
                                                "gl_DepthRange.diff"};
static const char *const counter_names[] = {"gl_VertexID", "gl_InstanceID"};

uint32_t executable_variable_count(const webgl_executable *executable, bool of_uniforms) {
    const glsl_program *glsl = executable->glsl;
    if (of_uniforms) {
        return (uint32_t)(glsl->uniform_count + (glsl->uses_depth_range ? COUNT_OF(depth_range_names) : 0));
    }
    return (uint32_t)glsl->attribute_count + glsl->uses_vertex_id + glsl->uses_instance_id;
}

webgl_variable executable_variable(const webgl_executable *executable, bool of_uniforms, uint32_t index) {
    const glsl_program *glsl = executable->glsl;
    if (!of_uniforms && index >= glsl->attribute_count) {
        return (webgl_variable){counter_names[index - glsl->attribute_count + !glsl->uses_vertex_id], GL_INT,
                                1, true};
    }
    if (!of_uniforms) {
        const glsl_attribute *attribute = &glsl->attributes[index];
        return (webgl_variable){attribute->name, attribute->gl_type, 1, attribute->is_active};
    }
    if (index >= glsl->uniform_count) {
        return (webgl_variable){depth_range_names[index - glsl->uniform_count], GL_FLOAT, 1, true};
    }
    const glsl_uniform *uniform = &glsl->uniforms[index];
    return (webgl_variable){uniform->name, uniform->gl_type, uniform->size, uniform->is_active};
}

uint32_t executable_active_variable(const webgl_executable *executable, bool of_uniforms, uint32_t index) {
    for (uint32_t i = 0; i < executable_variable_count(executable, of_uniforms); i++) {
        if (executable_variable(executable, of_uniforms, i).is_reached && index-- == 0) {
            return i;
        }
    }
    return GL_INVALID_INDEX;
}

uint32_t executable_active_count(const webgl_executable *executable, bool of_uniforms) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < executable_variable_count(executable, of_uniforms); i++) {
        count += executable_variable(executable, of_uniforms, i).is_reached;
    }
    return count;
}

/* No GLSL name has a character that JSON escapes. */
void answer_variable(const webgl_call *call, webgl_variable variable) {
    bytes *json = empty_scratch(call->context);
    bytes_printf(json, "{\"name\":\"%s\",\"size\":%u,\"type\":%u}", variable.name, variable.size,
                 variable.type);
    answer_allowed(call, value_bytes(REEL_TYPE_JSON, bytes_text(json), json->size));
}

static void get_active_variable(webgl_call *call) {
    const webgl_program *program = arg_asked_object(call);
    if (!program || !require_value(call, program->executable != NULL, "the program is not linked")) {
        return;
    }
    bool of_uniforms = call_is(call, REEL_OP_getActiveUniform);
    uint32_t variable = executable_active_variable(program->executable, of_uniforms, arg_uint(call, 1));
    if (require_value(call, variable != GL_INVALID_INDEX, "the index is out of range")) {
        answer_variable(call, executable_variable(program->executable, of_uniforms, variable));
    }
}

bool names_element(const char *name, const char *declared, size_t length, uint32_t array_size,
                   uint32_t *element) {
    *element = 0;
    if (strncmp(name, declared, length) != 0) {
        return false;
    }
    const char *subscript = name + length;
    if (*subscript != '[') {
        return *subscript == '\0';
    }
    size_t digits = strspn(subscript + 1, "0123456789");
    if (digits == 0 || (digits > 1 && subscript[1] == '0') || strcmp(subscript + 1 + digits, "]") != 0) {
        return false;
    }
    unsigned long long index = strtoull(subscript + 1, NULL, 10);
    *element = (uint32_t)index;
    return index < array_size;
}

/* An array is called "u[0]". A member of a block has no location. */
static bool names_uniform(const char *name, const glsl_uniform *uniform, uint32_t *element) {
    uint32_t array_size = uniform->type.array_size ? uniform->size : 0;
    size_t length = strlen(uniform->name) - (array_size ? strlen("[0]") : 0);
    return uniform->block < 0 && names_element(name, uniform->name, length, array_size, element);
}

bool arg_variable(const webgl_call *call, bool of_uniforms, named_variable *variable) {
    char name[MAX_NAME_LENGTH + 1];
    *variable =
        (named_variable){arg_object(call, 0) && arg_name(call, 1, name) ? arg_executable(call) : NULL};
    if (!variable->executable) {
        return false;
    }
    const glsl_program *glsl = variable->executable->glsl;
    for (; variable->index < (of_uniforms ? glsl->uniform_count : glsl->attribute_count); variable->index++) {
        if (of_uniforms ? names_uniform(name, &glsl->uniforms[variable->index], &variable->element)
                        : strcmp(name, glsl->attributes[variable->index].name) == 0) {
            return true;
        }
    }
    return false;
}

static void get_attribute_location(webgl_call *call) {
    named_variable attribute;
    answer(call, value_integer(-1));
    if (arg_variable(call, false, &attribute)) {
        answer_allowed(call, value_integer(attribute.executable->attribute_locations[attribute.index]));
    }
}

void answer_location(const webgl_call *call, const named_variable *variable) {
    webgl_executable *executable = variable->executable;
    webgl_uniform *uniform = &executable->uniforms[variable->index];
    webgl_location *location = webgl_find(call->context->session, call->new_id, REEL_KIND_LOCATION);
    if (location && location->uniform == uniform && location->element == variable->element) {
        answer(call, value_object(call->new_id));
        return;
    }
    location = object_create(call, REEL_KIND_LOCATION);
    if (location) {
        *location = (webgl_location){location->object, executable, uniform, variable->element};
        if (!require_memory(call->context,
                            bytes_append(&executable->location_ids, &call->new_id, sizeof call->new_id))) {
            object_destroy(call->context->session, &location->object);
        }
    }
}

static void get_uniform_location(webgl_call *call) {
    named_variable uniform;
    if (arg_variable(call, true, &uniform) && uniform.executable->glsl->uniforms[uniform.index].is_active) {
        answer_location(call, &uniform);
    }
}

const webgl_handler_row webgl_reflection_handlers[] = {
    {REEL_OP_getActiveAttrib, get_active_variable},
    {REEL_OP_getActiveUniform, get_active_variable},
    {REEL_OP_getAttribLocation, get_attribute_location},
    {REEL_OP_getUniformLocation, get_uniform_location},
    {0},
};
