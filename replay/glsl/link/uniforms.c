/* Matches and lists the uniforms, and counts those outside blocks against the limits. */
#include "glsl/link/linker.h"

static bool list_basic_part(glsl_linker *link, glsl_uniform entry, glsl_type type) {
    bytes_puts(&link->name, type.array_size ? "[0]" : "");
    bytes_puts(&link->native_name, type.array_size ? "[0]" : "");
    entry.name = glsl_link_keep(link, bytes_text(&link->name));
    entry.native_name = glsl_link_keep(link, bytes_text(&link->native_name));
    entry.type = type;
    entry.gl_type = glsl_type_gl_enum(type);
    entry.size = glsl_type_elements(type);
    if (entry.block >= 0) {
        glsl_place_in_block(link, &entry);
    }
    bytes_append(&link->uniforms, &entry, sizeof entry);
    return BYTES_COUNT(&link->uniforms, glsl_uniform) <= GLSL_MAX_UNIFORMS ||
           glsl_link_refuse(link, "the program has more than the limit of %d uniforms", GLSL_MAX_UNIFORMS);
}

bool glsl_list_uniform_parts(glsl_linker *link, glsl_uniform entry, glsl_type type) {
    if (!type.structure) {
        return list_basic_part(link, entry, type);
    }
    size_t name_size = link->name.size;
    size_t native_size = link->native_name.size;
    uint32_t field_count = type.structure->field_count;
    for (uint32_t i = 0; i < glsl_type_elements(type) * field_count; i++) {
        const glsl_field *field = &type.structure->fields[i % field_count];
        link->name.size = name_size;
        link->native_name.size = native_size;
        if (type.array_size) {
            bytes_printf(&link->name, "[%u]", i / field_count);
            bytes_printf(&link->native_name, "[%u]", i / field_count);
        }
        if (i % field_count == 0) {
            glsl_align_block_to_vector(link);
        }
        glsl_link_add_field_name(link, field->name);
        if (!glsl_list_uniform_parts(link, entry, field->type)) {
            return false;
        }
        entry.offset += glsl_type_scalars(field->type);
    }
    glsl_align_block_to_vector(link);
    return true;
}

/* One of the two may be NULL. */
static bool list_uniform(glsl_linker *link, const glsl_variable *in_vertex,
                         const glsl_variable *in_fragment) {
    const glsl_variable *first = in_vertex ? in_vertex : in_fragment;
    const glsl_variable *last = in_fragment ? in_fragment : in_vertex;
    const char *difference =
        first == last ? NULL : glsl_type_difference(first->type, last->type, first->is_used && last->is_used);
    if (difference) {
        return glsl_link_refuse(link, "uniform '%s' differs in %s between the shaders", first->name,
                                difference);
    }
    glsl_link_start_name(link, GLSL_NATIVE_PREFIX, first->name);
    glsl_uniform entry = {.is_used = first->is_used || last->is_used,
                          .is_active = first->is_active || last->is_active,
                          .variables = {in_vertex, in_fragment},
                          .block = -1,
                          .byte_offset = -1,
                          .array_stride = -1,
                          .matrix_stride = -1};
    return glsl_list_uniform_parts(link, entry, first->type);
}

static bool list_uniforms(glsl_linker *link, const glsl_shader *vertex, const glsl_shader *fragment) {
    glsl_name_index fragment_uniforms = glsl_index_names(link, fragment->uniforms);
    glsl_name_index vertex_uniforms = glsl_index_names(link, vertex->uniforms);
    bool listed = true;
    for (size_t i = 0; i < vertex->uniforms.count && listed; i++) {
        const glsl_variable *variable = vertex->uniforms.items[i];
        listed = list_uniform(link, variable, glsl_find_named(fragment_uniforms, variable->name));
    }
    for (size_t i = 0; i < fragment->uniforms.count && listed; i++) {
        const glsl_variable *variable = fragment->uniforms.items[i];
        listed = glsl_find_named(vertex_uniforms, variable->name) || list_uniform(link, NULL, variable);
    }
    return listed;
}

static size_t uniform_vectors(glsl_type type) {
    size_t each = type.structure || glsl_type_is_sampler(type) ? 0 : type.columns;
    for (uint32_t i = 0; type.structure && i < type.structure->field_count; i++) {
        each += uniform_vectors(type.structure->fields[i].type);
    }
    return each * glsl_type_elements(type);
}

/* The browser does not pack uniforms: each scalar, vector or column takes a whole vector. */
static bool check_uniform_count(glsl_linker *link, const glsl_shader *shader) {
    size_t limit = (size_t)(shader->stage == REEL_VERTEX ? shader->limits.max_vertex_uniform_vectors
                                                         : shader->limits.max_fragment_uniform_vectors);
    size_t count = 0;
    for (size_t i = 0; i < shader->variables.count && count <= limit; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (variable->is_active && glsl_is_uniform(variable)) {
            count += uniform_vectors(variable->type);
        }
    }
    return count <= limit ||
           glsl_link_refuse(link, "the %s shader's uniforms take more than the limit of %zu vectors",
                            reel_stage_name(shader->stage), limit);
}

static bool check_sampler_counts(glsl_linker *link, const glsl_limits *limits) {
    int stage_limits[] = {limits->max_vertex_texture_image_units, limits->max_texture_image_units};
    size_t total = 0;
    for (int stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        size_t count = 0;
        for (size_t i = 0; i < BYTES_COUNT(&link->uniforms, glsl_uniform); i++) {
            const glsl_uniform *uniform = &BYTES_ITEMS(&link->uniforms, glsl_uniform)[i];
            const glsl_variable *variable = uniform->variables[stage];
            count +=
                glsl_type_is_sampler(uniform->type) && variable && variable->is_active ? uniform->size : 0;
        }
        if (count > (size_t)stage_limits[stage]) {
            return glsl_link_refuse(link, "the %s shader has %zu samplers, and the limit is %d",
                                    reel_stage_name(stage), count, stage_limits[stage]);
        }
        total += count;
    }
    return total <= (size_t)limits->max_combined_texture_image_units ||
           glsl_link_refuse(link, "the shaders have %zu samplers together, and the limit is %d", total,
                            limits->max_combined_texture_image_units);
}

bool glsl_link_uniforms(glsl_linker *link) {
    return list_uniforms(link, link->vertex, link->fragment) && check_uniform_count(link, link->vertex) &&
           check_uniform_count(link, link->fragment) && check_sampler_counts(link, &link->vertex->limits);
}
