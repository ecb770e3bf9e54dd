/* What a shader's inputs and outputs may be: section 4.3 of both versions. */
#include "glsl/parse/parser.h"

static bool has_field_of(glsl_type type, glsl_base base) {
    for (uint32_t i = 0; type.structure && i < type.structure->field_count; i++) {
        if (type.structure->fields[i].type.base == base) {
            return true;
        }
    }
    return false;
}

static bool is_or_has(glsl_type type, glsl_base base) {
    return type.base == base || has_field_of(type, base);
}

/* GLSL ES 3.00 sections 4.3.4 and 4.3.6. */
static void check_type_in_300(glsl_parser *parser, const glsl_qualifiers *qualifiers, glsl_type type) {
    reel_position position = qualifiers->position;
    glsl_storage storage = qualifiers->storage;
    if (is_or_has(type, GLSL_BOOL)) {
        PARSE_FAIL(parser, position, "an input or output cannot be made of bools");
    }
    if (storage != GLSL_VARYING && type.structure) {
        PARSE_FAIL(parser, position,
                   "a vertex shader's input or a fragment shader's output cannot be a struct");
    }
    if (storage == GLSL_FRAGMENT_OUTPUT && type.columns > 1) {
        PARSE_FAIL(parser, position, "a fragment shader's output cannot be a matrix");
    }
    if (type.structure && (type.structure->has_array || type.structure->depth > 1)) {
        PARSE_FAIL(parser, position, "a struct between the shaders cannot hold an array or a struct");
    }
    if (storage == GLSL_VARYING && qualifiers->interpolation != GLSL_FLAT &&
        (is_or_has(type, GLSL_INT) || is_or_has(type, GLSL_UINT))) {
        PARSE_FAIL(parser, position, "integers between the shaders must be flat");
    }
}

static void check_array(glsl_parser *parser, reel_position position, glsl_storage storage, glsl_type type) {
    if (type.array_size && storage == GLSL_ATTRIBUTE) {
        PARSE_FAIL(parser, position, "an attribute cannot be an array");
    }
    if (type.array_size && type.structure && storage == GLSL_VARYING) {
        PARSE_FAIL(parser, position, "an array of structs cannot pass between the shaders");
    }
}

static void check_layout(glsl_parser *parser, const glsl_qualifiers *qualifiers) {
    const glsl_layout *layout = &qualifiers->layout;
    bool is_output = qualifiers->storage == GLSL_FRAGMENT_OUTPUT;
    if (layout->has_order || layout->is_std140 || layout->view_count) {
        PARSE_FAIL(parser, qualifiers->position, "this layout is not for a variable");
    }
    if (!is_output && (qualifiers->storage != GLSL_ATTRIBUTE || layout->has_index || layout->has_depth)) {
        PARSE_FAIL(parser, qualifiers->position, "this layout is for a fragment shader's output%s",
                   layout->has_index || layout->has_depth ? "" : " or a vertex shader's input");
    }
    if (layout->has_index && !layout->has_location) {
        PARSE_FAIL(parser, qualifiers->position, "an output with an index needs a location");
    }
}

void glsl_check_qualifiers(glsl_parser *parser, const glsl_qualifiers *qualifiers, glsl_type type) {
    reel_position position = qualifiers->position;
    glsl_storage storage = qualifiers->storage;
    bool is_in_or_out =
        storage == GLSL_ATTRIBUTE || storage == GLSL_VARYING || storage == GLSL_FRAGMENT_OUTPUT;
    if ((is_in_or_out || storage == GLSL_UNIFORM) && parser->scope.level) {
        PARSE_FAIL(parser, position, "attributes, uniforms and varyings are declared outside functions");
    }
    if (storage == GLSL_ATTRIBUTE && parser->shader->stage != REEL_VERTEX) {
        PARSE_FAIL(parser, position, "only a vertex shader has attributes");
    }
    if (!glsl_parses_300(parser)) {
        if (qualifiers->is_invariant && storage != GLSL_VARYING) {
            PARSE_FAIL(parser, position, "only a varying can be declared invariant");
        }
        if (is_in_or_out && type.base != GLSL_FLOAT) {
            PARSE_FAIL(parser, position, "attributes and varyings are made of floats, not %s",
                       glsl_type_name(type));
        }
        return;
    }
    if (qualifiers->is_invariant && qualifiers->storage_keyword != KEYWORD_OUT) {
        PARSE_FAIL(parser, position, "only an output can be declared invariant");
    }
    if (qualifiers->is_interpolated && storage != GLSL_VARYING) {
        PARSE_FAIL(parser, position, "only what passes between the shaders is interpolated");
    }
    if (qualifiers->layout.is_given) {
        check_layout(parser, qualifiers);
    }
    if (is_in_or_out) {
        check_type_in_300(parser, qualifiers, type);
        check_array(parser, position, storage, type);
    }
}

void glsl_qualify_variable(glsl_parser *parser, const glsl_qualifiers *qualifiers, glsl_variable *variable) {
    const glsl_layout *layout = &qualifiers->layout;
    check_array(parser, variable->position, variable->storage, variable->type);
    if (layout->has_depth) {
        PARSE_FAIL(parser, variable->position, "this layout is for gl_FragDepth");
    }
    int limit = parser->shader->limits.max_vertex_attribs;
    if (variable->storage == GLSL_ATTRIBUTE && layout->has_location && layout->location >= limit) {
        PARSE_FAIL(parser, variable->position, "'%s' lies past the limit of %d locations", variable->name,
                   limit);
    }
    if (variable->storage == GLSL_VARYING && parser->shader->webgl2) {
        glsl_check_variable_size(parser, variable);
    }
    variable->is_invariant = qualifiers->is_invariant;
    variable->interpolation = qualifiers->interpolation;
    variable->sampling = qualifiers->interpolation == GLSL_FLAT ? GLSL_AT_CENTER : qualifiers->sampling;
    variable->location = layout->has_location ? layout->location : -1;
    variable->blend_index = (uint8_t)layout->index;
}

/* A depth layout is only a hint to the driver, so the tree does not keep it. */
void glsl_redeclare_builtin(glsl_parser *parser, const glsl_qualifiers *qualifiers, const glsl_token *name,
                            glsl_type type) {
    uint32_t variable_count = parser->variables.count;
    glsl_variable *variable = glsl_find_builtin_variable(parser, name);
    variable_record *record = (variable_record *)variable;
    if (variable->builtin == GLSL_FRAG_DEPTH) {
        glsl_use_extension(parser, GLSL_EXT_CONSERVATIVE_DEPTH, name);
    } else if (!record->is_unsized || qualifiers->layout.is_given) {
        PARSE_FAIL(parser, name->position, "'%s' cannot be declared", variable->name);
    }
    if (variable->index < variable_count) {
        PARSE_FAIL(parser, name->position, "'%s' can be declared only before any other mention",
                   variable->name);
    }
    glsl_keyword direction = variable->storage == GLSL_BUILTIN_OUTPUT ? KEYWORD_OUT : KEYWORD_IN;
    bool is_open = type.array_size == OPEN_ARRAY_SIZE;
    if (qualifiers->storage_keyword != direction || type.base != GLSL_FLOAT || type.rows != 1 ||
        !type.array_size != !variable->type.array_size) {
        PARSE_FAIL(parser, name->position, "this is not the type or the direction of '%s'", variable->name);
    }
    if (!is_open && type.array_size > variable->type.array_size) {
        PARSE_FAIL(parser, name->position, "'%s' has at most %u elements", variable->name,
                   variable->type.array_size);
    }
    if (!is_open) {
        variable->type.array_size = type.array_size;
        record->is_unsized = false;
    }
    variable->is_invariant = qualifiers->is_invariant;
}

static uint32_t low_bits(uint32_t count) {
    return (uint32_t)((UINT64_C(1) << count) - 1);
}

static const glsl_variable *first_used(const glsl_shader *shader, glsl_builtin_variable one,
                                       glsl_builtin_variable other) {
    const glsl_variable *variable = shader->builtins[one];
    if (!variable || !variable->is_used) {
        variable = shader->builtins[other];
    }
    return variable && variable->is_used ? variable : NULL;
}

/* GLSL ES 1.00 section 7.2. */
static void describe_builtin_colors(glsl_parser *parser) {
    glsl_shader *shader = parser->shader;
    const glsl_variable *color = first_used(shader, GLSL_FRAG_COLOR, GLSL_SECONDARY_FRAG_COLOR);
    const glsl_variable *data = first_used(shader, GLSL_FRAG_DATA, GLSL_SECONDARY_FRAG_DATA);
    if (color && data) {
        PARSE_FAIL(parser, data->position, "a shader cannot use both %s and %s", color->name, data->name);
    }
    bool has_many = shader->extensions_enabled & GLSL_EXT_DRAW_BUFFERS || shader->frag_data_mask > 1;
    uint32_t all_buffers = has_many ? low_bits((uint32_t)shader->limits.max_draw_buffers) : 1;
    if (shader->frag_data_is_dynamic) {
        shader->frag_data_mask = all_buffers;
    }
    if (shader->frag_data_mask > 1) {
        shader->extensions_used |= GLSL_EXT_DRAW_BUFFERS;
    }
    const glsl_variable *primary = first_used(shader, GLSL_FRAG_COLOR, GLSL_FRAG_DATA);
    shader->color_output_mask = primary && primary->is_active ? all_buffers : 0;
}

static int output_location_count(const glsl_shader *shader) {
    for (size_t i = 0; i < shader->outputs.count; i++) {
        if (shader->outputs.items[i]->blend_index) {
            return shader->limits.max_dual_source_draw_buffers;
        }
    }
    return shader->limits.max_draw_buffers;
}

/* GLSL ES 3.00 section 4.3.8.2. */
static void place_outputs(glsl_parser *parser) {
    glsl_shader *shader = parser->shader;
    int limit = output_location_count(shader);
    uint32_t taken[2] = {0}; /* By blend index. */
    uint32_t by_base[GLSL_UINT + 1] = {0};
    for (size_t i = 0; i < shader->outputs.count; i++) {
        glsl_variable *output = (glsl_variable *)shader->outputs.items[i];
        if (output->location < 0 && shader->outputs.count > 1) {
            PARSE_FAIL(parser, output->position, "'%s' needs a location, since it is not the only output",
                       output->name);
        }
        output->location = output->location < 0 ? 0 : output->location;
        if ((int64_t)output->location + glsl_type_elements(output->type) > limit) {
            PARSE_FAIL(parser, output->position, "'%s' lies past the limit of %d draw buffers", output->name,
                       limit);
        }
        uint32_t mask = low_bits(glsl_type_elements(output->type)) << output->location;
        if (mask & taken[output->blend_index]) {
            PARSE_FAIL(parser, output->position, "another output has the location of '%s'", output->name);
        }
        if (mask & taken[!output->blend_index] & ~by_base[output->type.base]) {
            PARSE_FAIL(parser, output->position, "the other output at the location of '%s' has another type",
                       output->name);
        }
        taken[output->blend_index] |= mask;
        by_base[output->type.base] |= mask;
        shader->color_output_mask |= output->is_active && !output->blend_index ? mask : 0;
    }
}

static void size_distances(glsl_parser *parser) {
    int limit = parser->shader->limits.max_combined_clip_and_cull_distances;
    uint32_t total = 0;
    for (int i = GLSL_CLIP_DISTANCE; i <= GLSL_CULL_DISTANCE; i++) {
        variable_record *record = (variable_record *)parser->shader->builtins[i];
        if (!record || (record->is_unsized && !record->indexed_size)) {
            continue;
        }
        if (record->is_unsized) {
            record->variable.type.array_size = record->indexed_size;
        }
        total += record->variable.type.array_size;
        if (total > (uint32_t)limit && i == GLSL_CULL_DISTANCE) {
            PARSE_FAIL(parser, record->variable.position,
                       "the clip and cull distances together pass the limit of %d", limit);
        }
    }
}

void glsl_finish_outputs(glsl_parser *parser) {
    if (glsl_parses_300(parser)) {
        place_outputs(parser);
        size_distances(parser);
    } else {
        describe_builtin_colors(parser);
    }
}
