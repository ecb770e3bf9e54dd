/*
 * The distinct shaders of some inputs, and the programs that link them. Nothing is compiled while gathering.
 * A zeroed collection is empty, and owns all that it points to.
 */
#ifndef SHADERS_COLLECTION_H
#define SHADERS_COLLECTION_H

#include "base/arena.h"
#include "base/map.h"
#include "glsl/compile.h"

/* One input in which a shader was met. */
typedef struct shader_origin {
    const char *path;
    int64_t call; /* The first call or command that compiled it; negative in a shader file. */
    struct shader_origin *next;
} shader_origin;

/* What the browser said of a shader, if the page asked. */
typedef enum shader_verdict {
    SHADER_VERDICT_UNKNOWN,
    SHADER_VERDICT_ACCEPTED,
    SHADER_VERDICT_REJECTED
} shader_verdict;

/* Two shaders are one when they agree in stage, in bytes, and in the extensions that can matter to them. */
typedef struct collected_shader {
    size_t index;
    glsl_stage stage;
    const char *source; /* What to compile, zero-terminated. */
    size_t source_length;
    const char *original; /* The bytes as they were met; `source`, unless a file was recoded or split. */
    size_t original_length;
    uint32_t extensions; /* The glsl_extension bits that were on when it was first compiled. */
    glsl_limits limits;
    bool from_file;
    shader_verdict verdict;

    const char
        *file_name;    /* Like "3fa9c2d1e0b4.frag": from the stage and the bytes, so the same in any run. */
    const char *label; /* For messages: the path of a shader file, otherwise `file_name`. */
    const char *title; /* From `#define SHADER_NAME`, or NULL. */
    shader_origin origin; /* The first of a list. */

    uint64_t draws; /* Summed over its programs. */
    uint64_t instanced_draws;
    shader_origin *last_origin;
    struct collected_shader *same_hash;
} collected_shader;

/* One pair of shaders, however many program objects linked it. */
typedef struct collected_program {
    size_t index;
    collected_shader *shaders[2]; /* By glsl_stage. NULL for one that was not attached, or never compiled. */
    uint64_t draws;               /* Draw calls, the instanced ones included. A multi-draw call is one. */
    uint64_t instanced_draws;
} collected_program;

typedef struct shader_collection {
    collected_shader **shaders; /* In order of first appearance, like the programs. */
    size_t shader_count;
    collected_program **programs;
    size_t program_count;
    uint64_t draws; /* With those that had no program. */
    uint64_t instanced_draws;
    size_t read_files;    /* With the skipped ones. */
    size_t skipped_files; /* In folders: neither shaders nor recordings. */

    arena memory;
    bytes shader_list;
    bytes program_list;
    map shaders_by_hash;
    map programs_by_pair;
    map later_origins; /* All but the first of each shader, by a hash of the shader and the path. */
} shader_collection;

typedef struct shader_desc {
    glsl_stage stage;
    const char *source;
    size_t source_length;
    const char *original; /* NULL when it is `source`. */
    size_t original_length;
    uint32_t extensions;
    glsl_limits limits;
    bool from_file;
    const char *path;
    int64_t call; /* Ignored for a file. */
} shader_desc;

/* These give the entry, new or known, which lives as long as the collection; NULL when out of memory. */
collected_shader *shader_collection_add_shader(shader_collection *collection, const shader_desc *desc);
collected_program *shader_collection_add_program(shader_collection *collection, collected_shader *vertex,
                                                 collected_shader *fragment);

/* Counts one draw call. `program` may be NULL. */
void shader_collection_add_draw(shader_collection *collection, collected_program *program, bool instanced);

/* For shader files, which say less about themselves than a recording does. */
typedef struct shader_input_options {
    bool has_stage; /* Use `stage` for a file whose name and text do not tell. */
    glsl_stage stage;
    uint32_t disabled_extensions; /* All others are available. */

    /* Optional. Hears of each file in a folder that could not be read, but for the one that is returned. */
    void (*warn)(void *user, const reel_error *problem);
    void *user;
} shader_input_options;

/*
 * Adds a trace, a shader file or a folder of them, recognised by content. `options` may be NULL. What was
 * gathered before a failure stays: after REEL_ERROR_INCOMPLETE it is all that the input holds. A folder goes
 * on past a bad file, and returns the gravest failure.
 */
reel_status shader_collection_add_input(shader_collection *collection, const char *path,
                                        const shader_input_options *options, reel_error *error);

void shader_collection_free(shader_collection *collection);

/* The options that compile a shader as its context did. */
glsl_options collected_shader_options(const collected_shader *shader);

/* The caller frees the result, which is NULL only when out of memory. */
glsl_shader *collected_shader_compile(const collected_shader *shader);

#endif
