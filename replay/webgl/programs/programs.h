/* What the calls on shaders, programs and uniforms share. */
#ifndef WEBGL_PROGRAMS_H
#define WEBGL_PROGRAMS_H

#include "webgl/call.h"

#include <string.h>

enum {
    MAX_NAME_LENGTH = GLSL_MAX_TOKEN_LENGTH_WEBGL2
};

void compilation_release(webgl_compilation *compilation);

/* Links the program's shaders into a new executable. NULL when that fails, with the reason in its log. */
webgl_executable *executable_link(webgl_context *context, webgl_program *program);
void executable_free(webgl_context *context, webgl_executable *executable);

/* Moves an attribute that nothing has fixed yet to this location, if that is free. Where it goes is a free
 * choice. */
void executable_choose_location(webgl_context *context, webgl_executable *executable, size_t attribute,
                                int64_t location);

/* Whether samplers of different types name one texture unit. */
bool executable_has_sampler_clash(const webgl_executable *executable);

/* Copies the attribute's or uniform's name at argument `index`. False after an error, or if missing. */
bool arg_name(const webgl_call *call, size_t index, char name[MAX_NAME_LENGTH + 1]);

/* WebGL limits only the names of uniforms and attributes. Any other that is so long names nothing, like "".
 */
bool arg_name_of_any_length(const webgl_call *call, size_t index, char name[MAX_NAME_LENGTH + 1]);

/* The executable of the program at argument 0, or NULL after an error. */
webgl_executable *arg_executable(const webgl_call *call);

/* The program or shader at argument 0 of a query, which reads all of it. NULL after an error. */
void *arg_asked_object(const webgl_call *call);

/* An attribute or a uniform, as getActiveAttrib and getActiveUniform describe it. */
typedef struct webgl_variable {
    const char *name;
    uint32_t type;
    uint32_t size;
    bool is_reached; /* By main, which makes it active here. */
} webgl_variable;

/* Of the attributes or the uniforms that a program declares. */
uint32_t executable_variable_count(const webgl_executable *executable, bool of_uniforms);
webgl_variable executable_variable(const webgl_executable *executable, bool of_uniforms, uint32_t index);
uint32_t executable_active_count(const webgl_executable *executable, bool of_uniforms);

/* The variable that is listed at an index, or GL_INVALID_INDEX. */
uint32_t executable_active_variable(const webgl_executable *executable, bool of_uniforms, uint32_t index);
void answer_variable(const webgl_call *call, webgl_variable variable);

/* A declared variable that a call names. */
typedef struct named_variable {
    webgl_executable *executable;
    uint32_t index;
    uint32_t element;
} named_variable;

/* For the arguments of getAttribLocation or getUniformLocation. False after an error, or for none. */
bool arg_variable(const webgl_call *call, bool of_uniforms, named_variable *variable);

/* Answers with the location of a uniform, under the call's new id. */
void answer_location(const webgl_call *call, const named_variable *variable);

/* Whether `name` is this one, or its element "name[N]" when it is an array of `array_size`. */
bool names_element(const char *name, const char *declared, size_t length, uint32_t array_size,
                   uint32_t *element);

/* Parses the list of names at an argument. The caller deletes it. NULL when it is missing or malformed. */
struct cJSON *arg_names(const webgl_call *call, size_t index);

/* WebGL 6.17. */
static inline bool is_reserved_name(const char *name) {
    return strncmp(name, "gl_", 3) == 0 || strncmp(name, "webgl_", 6) == 0 ||
           strncmp(name, "_webgl_", 7) == 0;
}

static inline bool is_completion_status(const webgl_call *call, uint32_t name) {
    return name == GL_COMPLETION_STATUS_KHR && webgl_has(call->context, API_KHR_parallel_shader_compile);
}

#endif
