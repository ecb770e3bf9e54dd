/* What passes from the vertex shader to the fragment shader, or to transform feedback. */
#include "glsl/front/packing.h"
#include "glsl/link/linker.h"

#include <string.h>

/* Some output of the vertex shader, or a field of one. */
typedef struct capture {
    const glsl_variable *variable;
    glsl_type type;
} capture;

static bool is_invariant(const glsl_shader *shader, glsl_builtin_variable builtin) {
    return shader->builtins[builtin] && shader->builtins[builtin]->is_invariant;
}

/* GLSL ES 1.00 section 4.6.4, and EXT_clip_cull_distance. */
static bool match_builtins(glsl_linker *link) {
    if (is_invariant(link->fragment, GLSL_FRAG_COORD) && !is_invariant(link->vertex, GLSL_POSITION)) {
        return glsl_link_refuse(link, "gl_FragCoord is invariant, so gl_Position must be");
    }
    if (is_invariant(link->fragment, GLSL_POINT_COORD) && !is_invariant(link->vertex, GLSL_POINT_SIZE)) {
        return glsl_link_refuse(link, "gl_PointCoord is invariant, so gl_PointSize must be");
    }
    for (int i = GLSL_CLIP_DISTANCE; i <= GLSL_CULL_DISTANCE; i++) {
        const glsl_variable *input = glsl_active_builtin(link->fragment, i);
        const glsl_variable *output = glsl_active_builtin(link->vertex, i);
        if (input && (!output || output->type.array_size != input->type.array_size)) {
            return glsl_link_refuse(link, "%s differs in array size between the shaders", input->name);
        }
    }
    return true;
}

static const char *varying_difference(int version, const glsl_variable *output, const glsl_variable *input) {
    if (output->interpolation != input->interpolation ||
        (output->sampling == GLSL_AT_SAMPLE) != (input->sampling == GLSL_AT_SAMPLE)) {
        return "interpolation";
    }
    const char *difference = glsl_type_difference(output->type, input->type, false);
    return !difference && version == 100 && output->is_invariant != input->is_invariant ? "invariance"
                                                                                        : difference;
}

/* GLSL ES 1.00 section 4.3.5, and 3.00 section 4.3.10. */
static bool match_varyings(glsl_linker *link, glsl_name_index outputs) {
    for (size_t i = 0; i < link->fragment->varyings.count; i++) {
        const glsl_variable *input = link->fragment->varyings.items[i];
        const glsl_variable *output = glsl_find_named(outputs, input->name);
        if (!output && input->is_used) {
            return glsl_link_refuse(link, "the vertex shader does not declare varying '%s'", input->name);
        }
        const char *difference = output ? varying_difference(link->vertex->version, output, input) : NULL;
        if (difference) {
            return glsl_link_refuse(link, "varying '%s' differs in %s between the shaders", input->name,
                                    difference);
        }
    }
    return true;
}

static const glsl_variable *find_builtin_output(const glsl_shader *vertex, const char *name) {
    for (int i = GLSL_POSITION; i <= GLSL_POINT_SIZE; i++) {
        const glsl_variable *output = glsl_active_builtin(vertex, i);
        if (output && strcmp(name, output->name) == 0) {
            return output;
        }
    }
    return NULL;
}

/* Finds "output" or "output.field", and leaves its names in the linker. The variable is NULL for neither. */
static capture find_capture(glsl_linker *link, glsl_name_index outputs, const char *name) {
    const glsl_variable *variable = find_builtin_output(link->vertex, name);
    if (variable) {
        glsl_link_start_name(link, "", name);
        return (capture){variable, variable->type};
    }
    size_t length = strcspn(name, ".");
    link->name.size = 0;
    bytes_append(&link->name, name, length);
    variable = glsl_find_named(outputs, bytes_text(&link->name));
    if (!variable) {
        return (capture){0};
    }
    glsl_link_start_name(link, GLSL_NATIVE_PREFIX, variable->name);
    if (!name[length]) {
        return (capture){variable, variable->type};
    }
    const glsl_struct *structure = variable->type.structure;
    for (uint32_t i = 0; structure && i < structure->field_count; i++) {
        if (strcmp(structure->fields[i].name, name + length + 1) == 0) {
            glsl_link_add_field_name(link, structure->fields[i].name);
            return (capture){variable, structure->fields[i].type};
        }
    }
    return (capture){0};
}

/* `earlier` is the number of names before it. The limit on components keeps that small. */
static bool check_capture(glsl_linker *link, const glsl_link_options *options, size_t earlier,
                          capture found) {
    const char *name = options->captured[earlier];
    const glsl_limits *limits = &link->vertex->limits;
    if (!found.variable) {
        return glsl_link_refuse(link, "the vertex shader has no output '%s' to capture", name);
    }
    if (found.type.array_size || found.type.structure) {
        return glsl_link_refuse(link, "'%s' is an array or a struct, which cannot be captured", name);
    }
    size_t components = glsl_type_scalars(found.type);
    for (size_t i = 0; i < earlier; i++) {
        if (strcmp(options->captured[i], name) == 0) {
            return glsl_link_refuse(link, "'%s' is captured twice", name);
        }
        components +=
            options->captures_separately ? 0 : BYTES_ITEMS(&link->captured, glsl_captured)[i].components;
    }
    int limit = options->captures_separately ? limits->max_transform_feedback_separate_components
                                             : limits->max_transform_feedback_interleaved_components;
    return components <= (size_t)limit ||
           glsl_link_refuse(link, "capturing '%s' passes the limit of %d components", name, limit);
}

/* What is captured takes space like a varying, unless the fragment shader's use of it already does. */
static bool list_captured(glsl_linker *link, glsl_name_index outputs, const glsl_link_options *options,
                          glsl_packer *packer) {
    const glsl_limits *limits = &link->vertex->limits;
    if (options->captures_separately &&
        options->captured_count > (size_t)limits->max_transform_feedback_separate_attribs) {
        return glsl_link_refuse(link, "at most %d outputs can be captured separately",
                                limits->max_transform_feedback_separate_attribs);
    }
    glsl_name_index inputs = glsl_index_names(link, link->fragment->varyings);
    for (size_t i = 0; i < options->captured_count && !link->captured.failed; i++) {
        capture found = find_capture(link, outputs, options->captured[i]);
        if (!check_capture(link, options, i, found)) {
            return false;
        }
        glsl_captured entry = {.name = glsl_link_keep(link, options->captured[i]),
                               .native_name = glsl_link_keep(link, bytes_text(&link->native_name)),
                               .gl_type = glsl_type_gl_enum(found.type),
                               .size = 1,
                               .components = glsl_type_scalars(found.type)};
        bytes_append(&link->captured, &entry, sizeof entry);
        const glsl_variable *input = glsl_find_named(inputs, found.variable->name);
        if (!found.variable->builtin && !(input && input->is_used)) {
            glsl_packer_add(packer, found.type, (uint32_t)limits->max_varying_vectors);
        }
    }
    return true;
}

/* WebGL 1.0, "Packing Restrictions for Uniforms and Varyings". */
static void pack_varyings(const glsl_linker *link, glsl_packer *packer, uint32_t limit) {
    const glsl_shader *fragment = link->fragment;
    for (size_t i = 0; i < fragment->varyings.count; i++) {
        if (fragment->varyings.items[i]->is_used) {
            glsl_packer_add(packer, fragment->varyings.items[i]->type, limit);
        }
    }
    if (glsl_active_builtin(link->vertex, GLSL_POINT_SIZE)) {
        glsl_packer_add(packer, link->vertex->builtins[GLSL_POINT_SIZE]->type, limit);
    }
    for (int i = GLSL_FRAG_COORD; i <= GLSL_POINT_COORD; i++) {
        if (glsl_active_builtin(fragment, i)) {
            glsl_packer_add(packer, fragment->builtins[i]->type, limit);
        }
    }
}

bool glsl_link_varyings(glsl_linker *link, const glsl_link_options *options) {
    glsl_name_index outputs = glsl_index_names(link, link->vertex->varyings);
    if (!match_builtins(link) || !match_varyings(link, outputs)) {
        return false;
    }
    uint32_t limit = (uint32_t)link->fragment->limits.max_varying_vectors;
    glsl_packer packer = {0};
    pack_varyings(link, &packer, limit);
    bool is_listed = !options || list_captured(link, outputs, options, &packer);
    bool fits = glsl_packer_finish(&packer, limit);
    return is_listed &&
           (fits || glsl_link_refuse(link, "the varyings do not fit in the limit of %u vectors", limit));
}
