/* The functions that stand in for the driver's. Each writes its call down, and makes it. */
#include "reproduce/program/arguments.h"
#include "reproduce/program/c_text.h"
#include "reproduce/program/call_list.h"

/* GL's functions take no pointer of the caller's, so this belongs to the thread, as a GL context does. */
static _Thread_local transcript *current;

#define DRIVER (current->driver->gl)
#define NAME_OF(name) call_name(current, GL_FUNCTION_INDEX(name), "gl" #name)

#define WRITE_ELEMENTS(name, rows, columns, ...)                                                             \
    do {                                                                                                     \
        const argument arguments[] = {__VA_ARGS__};                                                          \
        call_write(current, &(gl_call){GL_FUNCTION_INDEX(name), "gl" #name, arguments, COUNT_OF(arguments),  \
                                       rows, columns});                                                      \
    } while (0)
#define WRITE(name, ...) WRITE_ELEMENTS(name, 0, 0, __VA_ARGS__)

#define AS_PARAMETER(kind, name) kind##_type name
#define AS_ARGUMENT(kind, name) kind##_argument(name)
#define AS_NAME(kind, name) name

#define X(name, ...)                                                                                         \
    static void write_##name(EACH(AS_PARAMETER, __VA_ARGS__)) {                                              \
        WRITE(name, EACH(AS_ARGUMENT, __VA_ARGS__));                                                         \
        DRIVER.name(EACH(AS_NAME, __VA_ARGS__));                                                             \
    }
PLAIN_CALLS(X)
#undef X

#define X(name)                                                                                              \
    static void write_##name(void) {                                                                         \
        statement_write(current, "%s()", NAME_OF(name));                                                     \
        DRIVER.name();                                                                                       \
    }
CALLS_WITHOUT_ARGUMENTS(X)
#undef X

#define X(name, kind, rows)                                                                                  \
    static void write_##name(GLint location, GLsizei count, kind##_type values) {                            \
        WRITE_ELEMENTS(name, rows, 1, LOCATION_argument(location), COUNT_argument(count),                    \
                       kind##_argument(values));                                                             \
        DRIVER.name(variable_of_uniform(current, location).location, count, values);                         \
    }
VECTOR_UNIFORM_CALLS(X)
#undef X

#define X(name, columns, rows)                                                                               \
    static void write_##name(GLint location, GLsizei count, GLboolean transpose, const GLfloat *values) {    \
        WRITE_ELEMENTS(name, rows, columns, LOCATION_argument(location), COUNT_argument(count),              \
                       BOOL_argument(transpose), FLOATS_argument(values));                                   \
        DRIVER.name(variable_of_uniform(current, location).location, count, transpose, values);              \
    }
MATRIX_UNIFORM_CALLS(X)
#undef X

static void write_made(const char *function, object_kind kind, GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; i < count; i++) {
        statement_write(current, "%s(1, &%s)", function, variable_for_new_object(current, kind, names[i]));
    }
}

#define X(name, kind)                                                                                        \
    static void write_##name(GLsizei count, GLuint *names) {                                                 \
        DRIVER.name(count, names);                                                                           \
        write_made(NAME_OF(name), OBJECT_##kind, count, names);                                              \
    }
GEN_CALLS(X)
#undef X

static void write_deleted(const char *function, object_kind kind, GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; i < count; i++) {
        if (names[i]) {
            statement_write(current, "%s(1, &%s)", function, variable_of_object(current, kind, names[i]));
        }
    }
}

#define X(name, kind)                                                                                        \
    static void write_##name(GLsizei count, const GLuint *names) {                                           \
        write_deleted(NAME_OF(name), OBJECT_##kind, count, names);                                           \
        DRIVER.name(count, names);                                                                           \
    }
DELETE_CALLS(X)
#undef X

/* Programs */

static GLuint write_CreateProgram(void) {
    GLuint program = DRIVER.CreateProgram();
    current->program = variable_for_new_object(current, OBJECT_PROGRAM, program);
    statement_write(current, "%s = glCreateProgram()", current->program);
    return program;
}

static GLuint write_CreateShader(GLenum type) {
    GLuint shader = DRIVER.CreateShader(type);
    statement_write(current, "%s = glCreateShader(GL_%s)", variable_for_new_shader(current, type, shader),
                    reel_enum_name(type, REEL_GROUP_ENUM));
    return shader;
}

/* The back end gives one string, which ends with a zero. */
static void write_ShaderSource(GLuint shader, GLsizei count, const GLchar *const *strings,
                               const GLint *lengths) {
    statement_write(current, "glShaderSource(%s, 1, &%s, NULL)",
                    variable_of_object(current, OBJECT_SHADER, shader), data_add_shader(current, strings[0]));
    DRIVER.ShaderSource(shader, count, strings, lengths);
}

static void write_GetShaderiv(GLuint shader, GLenum name, GLint *value) {
    if (name == GL_COMPILE_STATUS) {
        statement_write(current, "CHECK_COMPILED(%s)", variable_of_object(current, OBJECT_SHADER, shader));
    }
    DRIVER.GetShaderiv(shader, name, value);
}

static void write_GetProgramiv(GLuint program, GLenum name, GLint *value) {
    if (name == GL_LINK_STATUS) {
        statement_write(current, "CHECK_LINKED(%s)", variable_of_object(current, OBJECT_PROGRAM, program));
    }
    DRIVER.GetProgramiv(program, name, value);
}

/* Another driver may keep what this one drops, so to the back end every uniform and block seems to be there.
 */
static GLint write_GetUniformLocation(GLuint program, const GLchar *name) {
    GLint location =
        variable_for_new_uniform(current, program, name, DRIVER.GetUniformLocation(program, name));
    bytes *out = statement_begin(current);
    bytes_printf(out, "%s = glGetUniformLocation(%s, ", variable_of_uniform(current, location).name,
                 variable_of_object(current, OBJECT_PROGRAM, program));
    c_append_string(out, name, strlen(name));
    bytes_puts(out, ")");
    statement_end(current);
    return location;
}

static GLuint write_GetUniformBlockIndex(GLuint program, const GLchar *name) {
    (void)program;
    current->block_name = name;
    return 0;
}

static void write_UniformBlockBinding(GLuint program, GLuint index, GLuint binding) {
    bytes *out = statement_begin(current);
    bytes_printf(out, "bind_uniform_block(%s, ", variable_of_object(current, OBJECT_PROGRAM, program));
    c_append_string(out, current->block_name, strlen(current->block_name));
    bytes_printf(out, ", %u)", binding);
    statement_end(current);
    index = DRIVER.GetUniformBlockIndex(program, current->block_name);
    if (index != GL_INVALID_INDEX) {
        DRIVER.UniformBlockBinding(program, index, binding);
    }
}

/* Framebuffers. The back end sets every colour buffer that this driver has, and another may have fewer. */

static void write_FramebufferRenderbuffer(GLenum target, GLenum point, GLenum kind, GLuint renderbuffer) {
    GLint attached = GL_NONE;
    DRIVER.GetFramebufferAttachmentParameteriv(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
                                               &attached);
    if (renderbuffer || attached != GL_NONE) {
        WRITE(FramebufferRenderbuffer, ENUM_argument(target), ENUM_argument(point), ENUM_argument(kind),
              RENDERBUFFER_argument(renderbuffer));
        DRIVER.FramebufferRenderbuffer(target, point, kind, renderbuffer);
    }
}

static void write_DrawBuffers(GLsizei count, const GLenum *buffers) {
    while (count > 1 && buffers[count - 1] == GL_NONE) {
        count--;
    }
    WRITE(DrawBuffers, COUNT_argument(count), ENUMS_argument(buffers));
    DRIVER.DrawBuffers(count, buffers);
}

/* Nothing is drawn to one that is incomplete here. */
static GLenum write_CheckFramebufferStatus(GLenum target) {
    GLenum status = DRIVER.CheckFramebufferStatus(target);
    if (status == GL_FRAMEBUFFER_COMPLETE) {
        statement_write(current, "CHECK_FRAMEBUFFER(GL_%s)", reel_enum_name(target, REEL_GROUP_ENUM));
    }
    return status;
}

/* The rest */

static GLenum write_GetError(void) {
    if (current->has_unchecked_calls) {
        current->has_unchecked_calls = false;
        statement_write(current, "CHECK_ERRORS()");
    }
    return DRIVER.GetError();
}

static void *write_MapBufferRange(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    WRITE(MapBufferRange, ENUM_argument(target), POSITION_argument(offset), SIZE_argument(size),
          ACCESS_argument(access));
    return DRIVER.MapBufferRange(target, offset, size, access);
}

static GLboolean write_UnmapBuffer(GLenum target) {
    WRITE(UnmapBuffer, ENUM_argument(target));
    return DRIVER.UnmapBuffer(target);
}

#define X(name, ...) LISTED_##name,
enum {
    WRITTEN_CALLS(X) UNWRITTEN_CALLS(X) LISTED_COUNT
};
#undef X

void calls_listen(transcript *self) {
    _Static_assert((int)LISTED_COUNT == GL_FUNCTION_COUNT, "call_list.h has every function of gles/gl.h");
    current = self;
    gl_functions *gl = &self->listener.gl;
    *gl = self->driver->gl;
    /* The back end tells what the driver lacks by NULL. */
#define X(name, ...) gl->name = gl->name ? write_##name : NULL;
    WRITTEN_CALLS(X)
#undef X
}
