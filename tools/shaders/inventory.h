/* How the inputs fill an inventory, and what other tools need of it beyond the public header. */
#ifndef SHADERS_INVENTORY_H
#define SHADERS_INVENTORY_H

#include "base/arena.h"
#include "base/json_writer.h"
#include "base/map.h"
#include "glsl/compile.h"

#include <glreel/shaders.h>

typedef struct shader_desc {
    reel_stage stage;
    const char *source;
    size_t source_length;
    const char *original; /* NULL when it is `source`. */
    size_t original_length;
    uint32_t extensions;
    glsl_limits limits;
    bool webgl2;
    bool from_file;
    const char *title; /* For a source that does not name itself. May be NULL. */
    const char *path;
    int64_t call; /* Ignored for a file. */

    /* For a source that was put together. Its paths and the host's name outlive the inventory. */
    const glsl_line_map *line_map;
    const char *host;
} shader_desc;

/* These give the entry, new or known, which lives as long as the inventory; NULL when out of memory. */
reel_shader *inventory_add_shader(reel_inventory *inventory, const shader_desc *desc);
/* `recording` is a path, or NULL for a program of shader files. */
reel_shader_program *inventory_add_program(reel_inventory *inventory, reel_shader *vertex,
                                           reel_shader *fragment, const char *recording);

/* Notes a file in a folder that is neither a shader nor a recording. */
reel_status inventory_pass_over(reel_inventory *inventory, const char *path, reel_skip_reason reason,
                                reel_error *error);

/* Counts one draw call, of the recording that added the program last. `program` may be NULL. */
void inventory_add_draw(reel_inventory *inventory, reel_shader_program *program, bool instanced);

/* Is freed with the inventory. */
arena *inventory_memory(reel_inventory *inventory);

/* Private to input/included_files.c. */
map *inventory_included_files(reel_inventory *inventory);

/* Notes a varying that transform feedback captures; the first is kept. False when out of memory. */
bool inventory_note_captured(reel_inventory *inventory, reel_shader_program *program, const char *name);

/* That varying, or NULL. */
const char *inventory_program_captured(const reel_shader_program *program);

/* The options that compile a shader as its context did. */
glsl_options inventory_shader_options(const reel_shader *shader);

/* Writes the members "shaders", "programs" and "game" into an open object. */
void inventory_write_members(const reel_inventory *inventory, json_writer *json);

/* Writes "line" and "column", and "path" for a place outside the shader's own file. */
void shader_position_write_json(const reel_shader *shader, reel_position position, json_writer *json);

/* The skipped files by reason: as a clause for those from `first` on, as lines, and as "passed_over". */
void passed_over_describe(bytes *out, const reel_inventory *inventory, size_t first);
void passed_over_print(const reel_inventory *inventory, FILE *out);
void passed_over_write_json(const reel_inventory *inventory, json_writer *json);

/* These write one member: the names as an array, and "gate". */
void unity_set_write_json(reel_unity_set values, json_writer *json, const char *key);
void gate_write_json(const reel_gate *gate, const reel_inventory *inventory, json_writer *json);

#endif
