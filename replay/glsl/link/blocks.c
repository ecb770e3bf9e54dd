/* Matches uniform blocks, and lays them out by std140: OpenGL ES 3.0 section 2.12.6.4. */
#include "glsl/link/linker.h"

#include <string.h>

enum {
    SCALAR_SIZE = 4,
    VECTOR_SIZE = 16
};

static void align_block(glsl_linker *link, uint32_t alignment) {
    link->block_offset = (link->block_offset + alignment - 1) / alignment * alignment;
}

void glsl_align_block_to_vector(glsl_linker *link) {
    align_block(link, VECTOR_SIZE);
}

void glsl_place_in_block(glsl_linker *link, glsl_uniform *member) {
    glsl_type type = member->type;
    bool is_matrix = type.columns > 1;
    member->is_row_major &= is_matrix;
    uint32_t vectors = member->is_row_major ? type.rows : type.columns;
    bool takes_whole_vectors = is_matrix || type.array_size;
    align_block(link, takes_whole_vectors || type.rows > 2 ? VECTOR_SIZE : type.rows * SCALAR_SIZE);
    member->byte_offset = (int32_t)link->block_offset;
    member->array_stride = type.array_size ? (int32_t)vectors * VECTOR_SIZE : 0;
    member->matrix_stride = is_matrix ? VECTOR_SIZE : 0;
    link->block_offset +=
        takes_whole_vectors ? member->size * vectors * VECTOR_SIZE : type.rows * SCALAR_SIZE;
}

/* 0 when it is not an array. */
static uint32_t array_size_of(const glsl_block_declaration *block) {
    return block->instance ? block->instance->type.array_size : 0;
}

static uint32_t element_count(const glsl_block_declaration *block) {
    return block->instance ? glsl_type_elements(block->instance->type) : 1;
}

/* The limit on blocks keeps this search short. */
static const glsl_block_declaration *find_namesake(const glsl_shader *shader,
                                                   const glsl_block_declaration *block) {
    for (size_t i = 0; i < shader->block_count; i++) {
        if (strcmp(shader->blocks[i].members->name, block->members->name) == 0) {
            return &shader->blocks[i];
        }
    }
    return NULL;
}

static bool check_block_counts(glsl_linker *link) {
    const glsl_limits *limits = &link->vertex->limits;
    uint64_t total = 0;
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        const glsl_shader *shader = stage == REEL_VERTEX ? link->vertex : link->fragment;
        int limit =
            stage == REEL_VERTEX ? limits->max_vertex_uniform_blocks : limits->max_fragment_uniform_blocks;
        uint64_t count = 0;
        for (size_t i = 0; i < shader->block_count; i++) {
            count += element_count(&shader->blocks[i]);
        }
        if (count > (uint64_t)limit) {
            return glsl_link_refuse(link, "the %s shader has more than the limit of %d uniform blocks",
                                    reel_stage_name(stage), limit);
        }
        total += count;
    }
    return total <= (uint64_t)limits->max_combined_uniform_blocks ||
           glsl_link_refuse(link, "the shaders together have more than the limit of %d uniform blocks",
                            limits->max_combined_uniform_blocks);
}

static const char *block_difference(const glsl_block_declaration *a, const glsl_block_declaration *b) {
    if (!a->instance != !b->instance) {
        return "having an instance name";
    }
    glsl_type left = {.base = GLSL_STRUCT, .array_size = array_size_of(a), .structure = a->members};
    glsl_type right = {.base = GLSL_STRUCT, .array_size = array_size_of(b), .structure = b->members};
    const char *difference = glsl_type_difference(left, right, true);
    for (uint32_t i = 0; !difference && i < a->members->field_count; i++) {
        if (a->members->fields[i].is_row_major != b->members->fields[i].is_row_major ||
            a->is_row_major != b->is_row_major) {
            difference = "the order of matrices";
        }
    }
    return difference;
}

static bool list_members(glsl_linker *link, const glsl_block_declaration *block) {
    const glsl_struct *members = block->members;
    link->block_offset = 0;
    for (uint32_t i = 0; i < members->field_count; i++) {
        const glsl_field *field = &members->fields[i];
        if (block->instance) {
            glsl_link_start_name(link, GLSL_NATIVE_BLOCK_PREFIX, members->name);
            glsl_link_add_field_name(link, field->name);
        } else {
            glsl_link_start_name(link, GLSL_NATIVE_PREFIX, field->name);
        }
        glsl_uniform entry = {.is_used = true,
                              .is_active = true,
                              .block = (int32_t)BYTES_COUNT(&link->blocks, glsl_block),
                              .is_row_major = field->is_row_major};
        if (!glsl_list_uniform_parts(link, entry, field->type)) {
            return false;
        }
    }
    glsl_align_block_to_vector(link);
    int limit = link->vertex->limits.max_uniform_block_size;
    return link->block_offset <= (uint32_t)limit ||
           glsl_link_refuse(link, "block '%s' takes %u bytes, and the limit is %d", members->name,
                            link->block_offset, limit);
}

/* One of the two may be NULL. */
static bool list_block(glsl_linker *link, const glsl_block_declaration *in_vertex,
                       const glsl_block_declaration *in_fragment) {
    const glsl_block_declaration *block = in_vertex ? in_vertex : in_fragment;
    const char *difference = in_vertex && in_fragment ? block_difference(in_vertex, in_fragment) : NULL;
    if (difference) {
        return glsl_link_refuse(link, "block '%s' differs in %s between the shaders", block->members->name,
                                difference);
    }
    glsl_block entry = {
        .first_uniform = (uint32_t)BYTES_COUNT(&link->uniforms, glsl_uniform),
        .is_active = true,
        .is_used_by = {in_vertex && in_vertex->is_active, in_fragment && in_fragment->is_active}};
    if (!list_members(link, block)) {
        return false;
    }
    entry.size = link->block_offset;
    entry.uniform_count = (uint32_t)BYTES_COUNT(&link->uniforms, glsl_uniform) - entry.first_uniform;
    for (uint32_t i = 0; i < element_count(block); i++) {
        glsl_link_start_name(link, GLSL_NATIVE_BLOCK_PREFIX, block->members->name);
        if (array_size_of(block)) {
            bytes_printf(&link->name, "[%u]", i);
            bytes_printf(&link->native_name, "[%u]", i);
        }
        entry.name = glsl_link_keep(link, bytes_text(&link->name));
        entry.native_name = glsl_link_keep(link, bytes_text(&link->native_name));
        bytes_append(&link->blocks, &entry, sizeof entry);
    }
    return true;
}

/* The members of a block with no instance. */
static glsl_variable_list loose_members(const glsl_shader *shader, const glsl_block_declaration *block) {
    return block->instance ? (glsl_variable_list){0} : glsl_block_variables(shader, block);
}

static bool check_names_differ(glsl_linker *link, glsl_variable_list members, glsl_name_index others) {
    for (size_t i = 0; i < members.count; i++) {
        if (glsl_find_named(others, members.items[i]->name)) {
            return glsl_link_refuse(link, "uniform '%s' is in different blocks in the two shaders",
                                    members.items[i]->name);
        }
    }
    return true;
}

/* Loose members share one space of names with each other and with plain uniforms, across both stages. */
static bool check_loose_names(glsl_linker *link, const glsl_shader *shader, const glsl_shader *other) {
    glsl_name_index plain = glsl_index_names(link, other->uniforms);
    for (size_t i = 0; i < shader->block_count; i++) {
        glsl_variable_list members = loose_members(shader, &shader->blocks[i]);
        if (!check_names_differ(link, members, plain)) {
            return false;
        }
        if (shader->stage == REEL_FRAGMENT || find_namesake(other, &shader->blocks[i])) {
            continue;
        }
        glsl_name_index own = glsl_index_names(link, members);
        for (size_t k = 0; k < other->block_count; k++) {
            if (!check_names_differ(link, loose_members(other, &other->blocks[k]), own)) {
                return false;
            }
        }
    }
    return true;
}

bool glsl_link_blocks(glsl_linker *link) {
    const glsl_shader *vertex = link->vertex;
    const glsl_shader *fragment = link->fragment;
    if (!vertex->block_count && !fragment->block_count) {
        return true;
    }
    bool listed = check_block_counts(link);
    for (size_t i = 0; i < vertex->block_count && listed; i++) {
        listed = list_block(link, &vertex->blocks[i], find_namesake(fragment, &vertex->blocks[i]));
    }
    for (size_t i = 0; i < fragment->block_count && listed; i++) {
        listed = find_namesake(vertex, &fragment->blocks[i]) || list_block(link, NULL, &fragment->blocks[i]);
    }
    return listed && check_loose_names(link, vertex, fragment) && check_loose_names(link, fragment, vertex);
}
