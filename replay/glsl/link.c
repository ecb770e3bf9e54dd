/* One link from start to end, and the lists of attributes and outputs. */
#include "glsl/link/linker.h"

#include <stdlib.h>

/* In GLSL ES 3.00 an attribute takes its locations even when it is not active. */
static bool list_attributes(glsl_linker *link) {
    const glsl_shader *vertex = link->vertex;
    size_t locations = 0;
    for (size_t i = 0; i < vertex->attributes.count; i++) {
        const glsl_variable *variable = vertex->attributes.items[i];
        if (variable->location >= 0 &&
            variable->location > vertex->limits.max_vertex_attribs - variable->type.columns) {
            return glsl_link_refuse(link, "attribute '%s' lies past the limit of %d locations",
                                    variable->name, vertex->limits.max_vertex_attribs);
        }
        glsl_link_start_name(link, GLSL_NATIVE_PREFIX, variable->name);
        glsl_attribute attribute = {.name = glsl_link_keep(link, variable->name),
                                    .native_name = glsl_link_keep(link, bytes_text(&link->native_name)),
                                    .gl_type = glsl_type_gl_enum(variable->type),
                                    .locations = variable->type.columns,
                                    .location = variable->location,
                                    .is_used = variable->is_used,
                                    .is_active = variable->is_active,
                                    .variable = variable};
        bytes_append(&link->attributes, &attribute, sizeof attribute);
        locations += attribute.is_active || vertex->version == 300 ? attribute.locations : 0;
    }
    return locations <= (size_t)vertex->limits.max_vertex_attribs ||
           glsl_link_refuse(link, "the attributes take %zu locations, and the limit is %d", locations,
                            vertex->limits.max_vertex_attribs);
}

static void list_output(glsl_linker *link, const glsl_variable *variable) {
    glsl_program *program = &link->program;
    glsl_output output = {.name = glsl_link_keep(link, variable->name),
                          .gl_type = glsl_type_gl_enum(variable->type),
                          .location = (uint32_t)variable->location,
                          .index = variable->blend_index,
                          .array_size = variable->type.array_size};
    bytes_append(&link->outputs, &output, sizeof output);
    uint32_t mask = (uint32_t)((UINT64_C(1) << glsl_type_elements(variable->type)) - 1) << output.location;
    program->int_output_mask |= variable->type.base == GLSL_INT ? mask : 0;
    program->uint_output_mask |= variable->type.base == GLSL_UINT ? mask : 0;
    program->writes_secondary_color |= output.index == 1;
}

static bool check_shader(glsl_linker *link, const glsl_shader *shader, reel_stage stage) {
    return (shader && shader->valid && shader->stage == stage) ||
           glsl_link_refuse(link, "the program has no compiled %s shader", reel_stage_name(stage));
}

static bool link_shaders(glsl_linker *link, const glsl_link_options *options) {
    if (!check_shader(link, link->vertex, REEL_VERTEX) ||
        !check_shader(link, link->fragment, REEL_FRAGMENT)) {
        return false;
    }
    if (link->vertex->version != link->fragment->version) {
        return glsl_link_refuse(link, "the shaders differ in #version");
    }
    return glsl_link_varyings(link, options) && list_attributes(link) && glsl_link_uniforms(link) &&
           glsl_link_blocks(link);
}

static void describe_shaders(glsl_linker *link) {
    const glsl_shader *vertex = link->vertex;
    const glsl_shader *fragment = link->fragment;
    glsl_program *program = &link->program;
    program->version = vertex->version;
    program->color_output_mask = fragment->color_output_mask;
    program->view_count = vertex->view_count;
    program->writes_secondary_color = glsl_active_builtin(fragment, GLSL_SECONDARY_FRAG_COLOR) ||
                                      glsl_active_builtin(fragment, GLSL_SECONDARY_FRAG_DATA);
    program->uses_depth_range =
        glsl_active_builtin(vertex, GLSL_DEPTH_RANGE) || glsl_active_builtin(fragment, GLSL_DEPTH_RANGE);
    program->uses_draw_id = glsl_active_builtin(vertex, GLSL_DRAW_ID);
    program->uses_vertex_id = glsl_active_builtin(vertex, GLSL_VERTEX_ID);
    program->uses_instance_id = glsl_active_builtin(vertex, GLSL_INSTANCE_ID);
    for (size_t i = 0; i < fragment->outputs.count; i++) {
        if (fragment->outputs.items[i]->is_active) {
            list_output(link, fragment->outputs.items[i]);
        }
    }
}

static void publish(glsl_linker *link) {
    glsl_program *program = &link->program;
    program->linked = true;
    program->uniforms = BYTES_ITEMS(&link->uniforms, glsl_uniform);
    program->uniform_count = BYTES_COUNT(&link->uniforms, glsl_uniform);
    program->attributes = BYTES_ITEMS(&link->attributes, glsl_attribute);
    program->attribute_count = BYTES_COUNT(&link->attributes, glsl_attribute);
    program->blocks = BYTES_ITEMS(&link->blocks, glsl_block);
    program->block_count = BYTES_COUNT(&link->blocks, glsl_block);
    program->outputs = BYTES_ITEMS(&link->outputs, glsl_output);
    program->output_count = BYTES_COUNT(&link->outputs, glsl_output);
    program->captured = BYTES_ITEMS(&link->captured, glsl_captured);
    program->captured_count = BYTES_COUNT(&link->captured, glsl_captured);
}

glsl_program *glsl_link(const glsl_shader *vertex, const glsl_shader *fragment,
                        const glsl_link_options *options) {
    glsl_linker *link = calloc(1, sizeof *link);
    if (!link) {
        return NULL;
    }
    link->vertex = vertex;
    link->fragment = fragment;
    link->program.log = link->log;
    link->program.captures_separately = options && options->captures_separately;
    if (link_shaders(link, options)) {
        describe_shaders(link);
        publish(link);
    }
    bool failed = link->out_of_memory || link->uniforms.failed || link->attributes.failed ||
                  link->blocks.failed || link->outputs.failed || link->captured.failed || link->name.failed ||
                  link->native_name.failed;
    bytes_free(&link->name);
    bytes_free(&link->native_name);
    if (failed) {
        glsl_program_free(&link->program);
        return NULL;
    }
    return &link->program;
}

void glsl_program_free(glsl_program *program) {
    glsl_linker *link = (glsl_linker *)program;
    if (link) {
        arena_free(&link->pool);
        bytes_free(&link->uniforms);
        bytes_free(&link->attributes);
        bytes_free(&link->blocks);
        bytes_free(&link->outputs);
        bytes_free(&link->captured);
        free(link);
    }
}
