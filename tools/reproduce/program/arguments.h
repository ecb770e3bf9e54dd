/* What the arguments of GL calls mean, which decides how they are written. */
#ifndef PROGRAM_ARGUMENTS_H
#define PROGRAM_ARGUMENTS_H

#include "reproduce/program/transcript.h"

/* The kind, its C type, and the member of an `argument` that holds it. */
// clang-format off
#define ARGUMENT_KINDS(X) \
    X(BOOL, GLboolean, integer) \
    X(INT, GLint, integer) \
    X(UINT, GLuint, integer) \
    X(BITS, GLuint, integer) \
    X(POSITION, GLintptr, integer) \
    X(FLOAT, GLfloat, real) \
    /* Constants. The first names 0 NONE, and a FACTOR names it ZERO. */ \
    X(ENUM, GLenum, integer) \
    X(FACTOR, GLenum, integer) \
    X(INTERNAL_FORMAT, GLint, integer) \
    X(PRIMITIVE, GLenum, integer) \
    X(UNIT, GLenum, integer) \
    X(BUFFER_BITS, GLbitfield, integer) \
    X(ACCESS, GLbitfield, integer) \
    /* A texture's parameter, and a value that is a number or a constant, as that says. */ \
    X(PARAMETER, GLenum, integer) \
    X(INT_SETTING, GLint, integer) \
    X(FLOAT_SETTING, GLfloat, real) \
    /* Objects. */ \
    X(BUFFER, GLuint, integer) \
    X(FRAMEBUFFER, GLuint, integer) \
    X(PROGRAM, GLuint, integer) \
    X(QUERY, GLuint, integer) \
    X(RENDERBUFFER, GLuint, integer) \
    X(SAMPLER, GLuint, integer) \
    X(SHADER, GLuint, integer) \
    X(TEXTURE, GLuint, integer) \
    X(VERTEX_ARRAY, GLuint, integer) \
    X(LOCATION, GLint, integer) \
    /* These tell how much a pointer of the same call points to. */ \
    X(WIDTH, GLsizei, integer) \
    X(HEIGHT, GLsizei, integer) \
    X(DEPTH, GLsizei, integer) \
    X(FORMAT, GLenum, integer) \
    X(TYPE, GLenum, integer) \
    X(SIZE, GLsizeiptr, integer) \
    X(IMAGE_SIZE, GLsizei, integer) \
    X(COUNT, GLsizei, integer) \
    X(CLEARED, GLenum, integer) \
    /* Pointers. */ \
    X(OFFSET, const void *, pointer) \
    X(DATA, const void *, pointer) \
    X(PIXELS, const void *, pointer) \
    X(READ_PIXELS, void *, pointer) \
    X(ANSWER, GLuint *, pointer) \
    X(LONG_ANSWER, GLuint64 *, pointer) \
    X(FLOATS, const GLfloat *, pointer) \
    X(INTS, const GLint *, pointer) \
    X(UINTS, const GLuint *, pointer) \
    X(ENUMS, const GLenum *, pointer) \
    X(NAME, const GLchar *, pointer) \
    X(NAMES, const GLchar *const *, pointer)
// clang-format on

typedef enum argument_kind {
#define X(kind, type, member) KIND_##kind,
    ARGUMENT_KINDS(X)
#undef X
} argument_kind;

typedef struct argument {
    argument_kind kind;
    int64_t integer;
    float real;
    const void *pointer;
} argument;

#define X(kind, type, member)                                                                                \
    typedef type kind##_type;                                                                                \
    static inline argument kind##_argument(kind##_type value) {                                              \
        return (argument){KIND_##kind, .member = value};                                                     \
    }
ARGUMENT_KINDS(X)
#undef X

typedef struct gl_call {
    size_t function;  /* Its GL_FUNCTION_INDEX. */
    const char *name; /* In the core of OpenGL ES. */
    const argument *arguments;
    size_t argument_count;
    /* Of one element of an array of numbers. By default it is one column of four. */
    uint32_t rows;
    uint32_t columns;
} gl_call;

/* What the program calls the function. If it is an extension's, the first use adds a statement to find it. */
const char *call_name(transcript *self, size_t function, const char *core_name);

/* Writes it as a statement. */
void call_write(transcript *self, const gl_call *call);

#endif
