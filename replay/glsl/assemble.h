/* Makes one source of several files, by following #include. WebGL's own shaders never come here. */
#ifndef GLSL_ASSEMBLE_H
#define GLSL_ASSEMBLE_H

#include "glsl/compile.h"

/* Besides these, the result may have GLSL_MAX_SOURCE_SIZE bytes. */
enum {
    GLSL_MAX_INCLUDE_DEPTH = 64,
    GLSL_MAX_INCLUDES = 100000,               /* Directives that are followed, for one shader. */
    GLSL_MAX_INCLUDED_SIZE = 64 * 1024 * 1024 /* Counting a file each time that it is read. */
};

/* A file, or some of its lines. */
typedef struct glsl_file {
    const char *path; /* For messages. Must outlive the assembly. */
    const char *text; /* Without zero bytes. */
    size_t length;
    uint32_t lines_before; /* Of the file, ahead of `text`. */
    uint64_t identity;     /* The same however the file is named. 0 for text that is in no file. */
    bool is_own;           /* Of the shader's own file. */
} glsl_file;

typedef struct glsl_include {
    const glsl_file *includer;
    const char *name;
    bool is_angled;
} glsl_include;

typedef struct glsl_assembly_desc {
    glsl_options options;   /* As for compiling the result, since conditions can ask about them. */
    const glsl_file *parts; /* Read one after another. */
    size_t part_count;
    /* Gives a file that lives until the assembly is made, with zero-terminated text; or NULL and why. */
    const glsl_file *(*find)(void *user, const glsl_include *include, reel_error *error);
    void *user;
} glsl_assembly_desc;

typedef struct glsl_assembly {
    bytes text; /* Needs no other file. After an error it holds at least all of the parts. */
    glsl_line_map map;
    /*
     * What the live text declares for the whole shader, each word between spaces: the names and keywords
     * outside brackets and initialisers, and "#NAME" for each macro.
     */
    bytes outline;
    bytes visits; /* These three hold what `map` points to. */
    bytes runs;
    bytes message;
} glsl_assembly;

/* False only when out of memory: a mistake in the files is the map's error. Free the result either way. */
bool glsl_assemble(const glsl_assembly_desc *desc, glsl_assembly *assembly);

/* Sets the map's error. False when out of memory. */
bool glsl_assembly_fail(glsl_assembly *assembly, reel_position position, const char *message);

void glsl_assembly_free(glsl_assembly *assembly);

#endif
