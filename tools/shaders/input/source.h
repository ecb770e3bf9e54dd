/* The source of a shader file: its text with the macros, preludes and includes that belong to it. */
#ifndef SHADERS_INPUT_SOURCE_H
#define SHADERS_INPUT_SOURCE_H

#include "shaders/input/included_files.h"

typedef struct shader_source {
    reel_inventory *inventory;
    const reel_inventory_options *options; /* They have passed reel_inventory_check_options. */
    const char *path;
    const char *text;      /* Zero-terminated. */
    uint32_t lines_before; /* Of the file, ahead of `text`. */
    reel_stage stage;

    /* source_begin fills in the rest. */
    bool is_assembled; /* Otherwise `text` stands as it is. */
    glsl_assembly assembly;
    bytes code;       /* As it was last surveyed, with its comments blanked. */
    const char *host; /* As in shader_desc. */
    bool is_300;      /* Such a file has the rules of WebGL 2, and any other those of WebGL 1. */
} shader_source;

/* What the program that runs a shader puts around it. */
typedef struct host_text {
    const char *name;        /* Stands for a path in messages. */
    bool is_300;             /* Unless the shader names a version itself. */
    const char *before;      /* This and the rest may be NULL. */
    const glsl_file *shared; /* Goes between the preludes and the shader's own text. */
    const glsl_file *after;
} host_text;

/* These are false when out of memory. Free the source, or the assembly, either way. */
bool source_begin(shader_source *source);
/* Makes the source's `assembly` and `code` anew. */
bool source_survey(shader_source *source, const host_text *host);
bool source_assemble(const shader_source *source, const host_text *host, glsl_assembly *assembly);

void source_free(shader_source *source);

glsl_options source_compile_options(const shader_source *source);

/* The number of the #version that `code`, which has no comments, begins with; or 0. */
long source_version(const char *code);

bool source_is_prelude(const reel_inventory_options *options, const char *path);

#endif
