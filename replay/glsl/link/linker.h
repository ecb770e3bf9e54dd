/* What the parts of the linker share. A part that returns false has written the log. */
#ifndef GLSL_LINK_LINKER_H
#define GLSL_LINK_LINKER_H

#include "base/arena.h"
#include "glsl/front/native_names.h"
#include "glsl/link.h"

typedef struct glsl_linker {
    glsl_program program;
    const glsl_shader *vertex; /* These two only while it links. */
    const glsl_shader *fragment;
    char log[400];
    arena pool;
    bytes uniforms;
    bytes attributes;
    bytes blocks;
    bytes outputs;
    bytes captured;
    bool out_of_memory;
    /* The uniform that is being listed, as far as the walk into its type has come. */
    bytes name;
    bytes native_name;
    uint32_t block_offset;
} glsl_linker;

/* A variable list in order of name. */
typedef struct glsl_name_index {
    const glsl_variable **items;
    size_t count;
} glsl_name_index;

/* linker.c */

bool glsl_link_refuse(glsl_linker *link, const char *format, ...) REEL_PRINTF(2);

/* A copy that the program owns. NULL when out of memory, which fails the whole link at its end. */
const char *glsl_link_keep(glsl_linker *link, const char *text);

/* Sets `name` and `native_name` to those of something global. */
void glsl_link_start_name(glsl_linker *link, const char *native_prefix, const char *name);

/* Adds ".field" to both. */
void glsl_link_add_field_name(glsl_linker *link, const char *field);

glsl_name_index glsl_index_names(glsl_linker *link, glsl_variable_list list);
const glsl_variable *glsl_find_named(glsl_name_index index, const char *name);

/* What differs between two shaders' declarations, or NULL. */
const char *glsl_type_difference(glsl_type a, glsl_type b, bool precision_counts);

/* varyings.c: matches them, lists those that are captured, and checks that all fit. */
bool glsl_link_varyings(glsl_linker *link, const glsl_link_options *options);

/* uniforms.c */

/* Those outside blocks, with their limits. */
bool glsl_link_uniforms(glsl_linker *link);

/* Lists the parts of the present name. `entry` has what they share, and the offset of the first. */
bool glsl_list_uniform_parts(glsl_linker *link, glsl_uniform entry, glsl_type type);

/* blocks.c */

bool glsl_link_blocks(glsl_linker *link);

/* Gives a member of a basic type its place at or after block_offset, and moves that past it. */
void glsl_place_in_block(glsl_linker *link, glsl_uniform *member);

/* For the start and the end of a struct. */
void glsl_align_block_to_vector(glsl_linker *link);

#endif
