/* Checks that two shaders fit together, and lists the attributes and uniforms of their program. */
#include "glsl/link.h"

#include "base/arena.h"
#include "glsl/front/packing.h"
#include "glsl/translate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct linker {
    glsl_program program;
    char log[400];
    arena pool;
    bytes uniforms;
    bytes attributes;
    bool out_of_memory;
    /* The uniform that is being listed, as far as the walk into its type has come. */
    bytes name;
    bytes native_name;
} linker;

/* A variable list in order of name. */
typedef struct name_index {
    const glsl_variable **items;
    size_t count;
} name_index;

REEL_PRINTF(2) static bool refuse(linker *link, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(link->log, sizeof link->log, format, arguments);
    va_end(arguments);
    return false;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const glsl_variable *const *)a)->name, (*(const glsl_variable *const *)b)->name);
}

static name_index index_names(linker *link, glsl_variable_list list) {
    name_index index = {.items = arena_array(&link->pool, list.count, sizeof(glsl_variable *))};
    link->out_of_memory |= !index.items;
    if (index.items && list.count) {
        index.count = list.count;
        memcpy(index.items, list.items, list.count * sizeof(glsl_variable *));
        qsort(index.items, index.count, sizeof(glsl_variable *), compare_names);
    }
    return index;
}

static const glsl_variable *find_namesake(name_index index, const glsl_variable *variable) {
    const glsl_variable **found =
        index.count ? bsearch(&variable, index.items, index.count, sizeof(glsl_variable *), compare_names)
                    : NULL;
    return found ? *found : NULL;
}

static const char *keep_text(linker *link, const char *prefix, const char *text) {
    size_t size = strlen(prefix) + strlen(text) + 1;
    char *copy = arena_alloc(&link->pool, size);
    link->out_of_memory |= !copy;
    if (copy) {
        snprintf(copy, size, "%s%s", prefix, text);
    }
    return copy;
}

/* What differs between two shaders' declarations, or NULL. */
static const char *type_difference(glsl_type a, glsl_type b, bool precision_counts) {
    if (a.base != b.base || a.rows != b.rows || a.columns != b.columns) {
        return "type";
    }
    if (a.array_size != b.array_size) {
        return "array size";
    }
    if (!a.structure) {
        return precision_counts && a.precision != b.precision ? "precision" : NULL;
    }
    if (strcmp(a.structure->name, b.structure->name) != 0 ||
        a.structure->field_count != b.structure->field_count) {
        return "struct";
    }
    const char *difference = NULL;
    for (uint32_t i = 0; i < a.structure->field_count && !difference; i++) {
        const glsl_field *x = &a.structure->fields[i];
        const glsl_field *y = &b.structure->fields[i];
        difference =
            strcmp(x->name, y->name) != 0 ? "struct" : type_difference(x->type, y->type, precision_counts);
    }
    return difference;
}

static bool is_invariant(const glsl_shader *shader, glsl_builtin_variable builtin) {
    return shader->builtins[builtin] && shader->builtins[builtin]->is_invariant;
}

/* GLSL ES 1.00 section 4.6.4. */
static bool match_builtins(linker *link, const glsl_shader *vertex, const glsl_shader *fragment) {
    if (is_invariant(fragment, GLSL_FRAG_COORD) && !is_invariant(vertex, GLSL_POSITION)) {
        return refuse(link, "gl_FragCoord is invariant, so gl_Position must be");
    }
    if (is_invariant(fragment, GLSL_POINT_COORD) && !is_invariant(vertex, GLSL_POINT_SIZE)) {
        return refuse(link, "gl_PointCoord is invariant, so gl_PointSize must be");
    }
    return true;
}

/* GLSL ES 1.00 section 4.3.5. */
static bool match_varyings(linker *link, const glsl_shader *vertex, const glsl_shader *fragment) {
    name_index outputs = index_names(link, vertex->varyings);
    for (size_t i = 0; i < fragment->varyings.count; i++) {
        const glsl_variable *input = fragment->varyings.items[i];
        const glsl_variable *output = find_namesake(outputs, input);
        if (!output) {
            if (input->is_used) {
                return refuse(link, "the vertex shader does not declare varying '%s'", input->name);
            }
            continue;
        }
        const char *difference = type_difference(output->type, input->type, false);
        if (difference || output->is_invariant != input->is_invariant) {
            return refuse(link, "varying '%s' differs in %s between the shaders", input->name,
                          difference ? difference : "invariance");
        }
    }
    return true;
}

/* WebGL 1.0, "Packing Restrictions for Uniforms and Varyings". */
static bool check_varying_count(linker *link, const glsl_shader *vertex, const glsl_shader *fragment) {
    uint32_t limit = (uint32_t)fragment->limits.max_varying_vectors;
    glsl_packer packer = {0};
    for (size_t i = 0; i < fragment->varyings.count; i++) {
        if (fragment->varyings.items[i]->is_used) {
            glsl_packer_add(&packer, fragment->varyings.items[i]->type, limit);
        }
    }
    if (glsl_active_builtin(vertex, GLSL_POINT_SIZE)) {
        glsl_packer_add(&packer, vertex->builtins[GLSL_POINT_SIZE]->type, limit);
    }
    for (int i = GLSL_FRAG_COORD; i <= GLSL_POINT_COORD; i++) {
        if (glsl_active_builtin(fragment, i)) {
            glsl_packer_add(&packer, fragment->builtins[i]->type, limit);
        }
    }
    return glsl_packer_finish(&packer, limit) ||
           refuse(link, "the varyings do not fit in the limit of %u vectors", limit);
}

static bool list_attributes(linker *link, const glsl_shader *vertex) {
    size_t locations = 0;
    for (size_t i = 0; i < vertex->attributes.count; i++) {
        const glsl_variable *variable = vertex->attributes.items[i];
        glsl_attribute attribute = {.name = keep_text(link, "", variable->name),
                                    .native_name = keep_text(link, GLSL_NATIVE_PREFIX, variable->name),
                                    .gl_type = glsl_type_gl_enum(variable->type),
                                    .locations = variable->type.columns,
                                    .location = -1,
                                    .is_used = variable->is_used,
                                    .is_active = variable->is_active,
                                    .variable = variable};
        bytes_append(&link->attributes, &attribute, sizeof attribute);
        locations += attribute.is_active ? attribute.locations : 0;
    }
    return locations <= (size_t)vertex->limits.max_vertex_attribs ||
           refuse(link, "the attributes take %zu locations, and the limit is %d", locations,
                  vertex->limits.max_vertex_attribs);
}

/* `entry` has what the parts of one variable share, and the offset of this part. */
static bool list_uniform_parts(linker *link, glsl_uniform entry, glsl_type type) {
    if (!type.structure) {
        bytes_puts(&link->name, type.array_size ? "[0]" : "");
        bytes_puts(&link->native_name, type.array_size ? "[0]" : "");
        entry.name = keep_text(link, "", bytes_text(&link->name));
        entry.native_name = keep_text(link, "", bytes_text(&link->native_name));
        entry.type = type;
        entry.gl_type = glsl_type_gl_enum(type);
        entry.size = glsl_type_elements(type);
        bytes_append(&link->uniforms, &entry, sizeof entry);
        return BYTES_COUNT(&link->uniforms, glsl_uniform) <= GLSL_MAX_UNIFORMS ||
               refuse(link, "the program has more than the limit of %d uniforms", GLSL_MAX_UNIFORMS);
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
        bytes_printf(&link->name, ".%s", field->name);
        bytes_printf(&link->native_name, "." GLSL_NATIVE_PREFIX "%s", field->name);
        if (!list_uniform_parts(link, entry, field->type)) {
            return false;
        }
        entry.offset += glsl_type_scalars(field->type);
    }
    return true;
}

/* One of the two may be NULL. */
static bool list_uniform(linker *link, const glsl_variable *in_vertex, const glsl_variable *in_fragment) {
    const glsl_variable *first = in_vertex ? in_vertex : in_fragment;
    const glsl_variable *last = in_fragment ? in_fragment : in_vertex;
    const char *difference =
        first == last ? NULL : type_difference(first->type, last->type, first->is_used && last->is_used);
    if (difference) {
        return refuse(link, "uniform '%s' differs in %s between the shaders", first->name, difference);
    }
    link->name.size = 0;
    link->native_name.size = 0;
    bytes_puts(&link->name, first->name);
    bytes_printf(&link->native_name, GLSL_NATIVE_PREFIX "%s", first->name);
    glsl_uniform entry = {.is_used = first->is_used || last->is_used,
                          .is_active = first->is_active || last->is_active,
                          .variables = {in_vertex, in_fragment},
                          .block = -1,
                          .byte_offset = -1,
                          .array_stride = -1,
                          .matrix_stride = -1};
    return list_uniform_parts(link, entry, first->type);
}

static bool list_uniforms(linker *link, const glsl_shader *vertex, const glsl_shader *fragment) {
    name_index fragment_uniforms = index_names(link, fragment->uniforms);
    name_index vertex_uniforms = index_names(link, vertex->uniforms);
    bool listed = true;
    for (size_t i = 0; i < vertex->uniforms.count && listed; i++) {
        const glsl_variable *variable = vertex->uniforms.items[i];
        listed = list_uniform(link, variable, find_namesake(fragment_uniforms, variable));
    }
    for (size_t i = 0; i < fragment->uniforms.count && listed; i++) {
        const glsl_variable *variable = fragment->uniforms.items[i];
        listed = find_namesake(vertex_uniforms, variable) || list_uniform(link, NULL, variable);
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
static bool check_uniform_count(linker *link, const glsl_shader *shader) {
    size_t limit = (size_t)(shader->stage == REEL_VERTEX ? shader->limits.max_vertex_uniform_vectors
                                                         : shader->limits.max_fragment_uniform_vectors);
    size_t count = 0;
    for (size_t i = 0; i < shader->variables.count && count <= limit; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (variable->is_active && glsl_is_uniform(variable)) {
            count += uniform_vectors(variable->type);
        }
    }
    return count <= limit || refuse(link, "the %s shader's uniforms take more than the limit of %zu vectors",
                                    reel_stage_name(shader->stage), limit);
}

static bool check_sampler_counts(linker *link, const glsl_limits *limits) {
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
            return refuse(link, "the %s shader has %zu samplers, and the limit is %d", reel_stage_name(stage),
                          count, stage_limits[stage]);
        }
        total += count;
    }
    return total <= (size_t)limits->max_combined_texture_image_units ||
           refuse(link, "the shaders have %zu samplers together, and the limit is %d", total,
                  limits->max_combined_texture_image_units);
}

static bool check_shader(linker *link, const glsl_shader *shader, reel_stage stage) {
    return (shader && shader->valid && shader->stage == stage) ||
           refuse(link, "the program has no compiled %s shader", reel_stage_name(stage));
}

static bool link_shaders(linker *link, const glsl_shader *vertex, const glsl_shader *fragment) {
    if (!check_shader(link, vertex, REEL_VERTEX) || !check_shader(link, fragment, REEL_FRAGMENT)) {
        return false;
    }
    return match_builtins(link, vertex, fragment) && match_varyings(link, vertex, fragment) &&
           check_varying_count(link, vertex, fragment) && list_attributes(link, vertex) &&
           list_uniforms(link, vertex, fragment) && check_uniform_count(link, vertex) &&
           check_uniform_count(link, fragment) && check_sampler_counts(link, &vertex->limits);
}

static void publish(linker *link, const glsl_shader *vertex, const glsl_shader *fragment) {
    glsl_program *program = &link->program;
    program->linked = true;
    program->version = vertex->version;
    program->uniforms = BYTES_ITEMS(&link->uniforms, glsl_uniform);
    program->uniform_count = BYTES_COUNT(&link->uniforms, glsl_uniform);
    program->attributes = BYTES_ITEMS(&link->attributes, glsl_attribute);
    program->attribute_count = BYTES_COUNT(&link->attributes, glsl_attribute);
    program->color_output_mask = fragment->color_output_mask;
    program->writes_secondary_color = glsl_active_builtin(fragment, GLSL_SECONDARY_FRAG_COLOR) ||
                                      glsl_active_builtin(fragment, GLSL_SECONDARY_FRAG_DATA);
    program->uses_depth_range =
        glsl_active_builtin(vertex, GLSL_DEPTH_RANGE) || glsl_active_builtin(fragment, GLSL_DEPTH_RANGE);
    program->uses_draw_id = glsl_active_builtin(vertex, GLSL_DRAW_ID);
}

glsl_program *glsl_link(const glsl_shader *vertex, const glsl_shader *fragment,
                        const glsl_link_options *options) {
    (void)options;
    linker *link = calloc(1, sizeof *link);
    if (!link) {
        return NULL;
    }
    link->program.log = link->log;
    if (link_shaders(link, vertex, fragment)) {
        publish(link, vertex, fragment);
    }
    bool failed = link->out_of_memory || link->uniforms.failed || link->attributes.failed ||
                  link->name.failed || link->native_name.failed;
    bytes_free(&link->name);
    bytes_free(&link->native_name);
    if (failed) {
        glsl_program_free(&link->program);
        return NULL;
    }
    return &link->program;
}

void glsl_program_free(glsl_program *program) {
    linker *link = (linker *)program;
    if (link) {
        arena_free(&link->pool);
        bytes_free(&link->uniforms);
        bytes_free(&link->attributes);
        free(link);
    }
}
