/* Uniform blocks and default layouts: GLSL ES 3.00 sections 4.3.7 and 4.3.8.3. */
#include "glsl/parse/parser.h"

#include <string.h>

/* Returns whether matrices are row major, which is `inherited` unless the layout says. */
static bool check_block_qualifiers(glsl_parser *parser, const glsl_qualifiers *qualifiers, bool inherited) {
    const glsl_layout *layout = &qualifiers->layout;
    if (parser->scope.level) {
        PARSE_FAIL(parser, qualifiers->position, "blocks and their layouts are declared outside functions");
    }
    if (qualifiers->is_invariant || qualifiers->is_interpolated || layout->has_location ||
        layout->has_index || layout->has_depth || layout->view_count) {
        PARSE_FAIL(parser, qualifiers->position, "this qualifier is not for a uniform block");
    }
    return layout->has_order ? layout->is_row_major : inherited;
}

/* members: "{" {qualifiers fields} "}" */
static glsl_type parse_members(glsl_parser *parser, const glsl_token *name, bool is_row_major) {
    glsl_struct *members = glsl_begin_struct(parser, name->name);
    members->is_block = true;
    glsl_list fields = {0};
    glsl_expect(parser, '{');
    do {
        glsl_qualifiers own;
        glsl_parse_qualifiers(parser, &own);
        if ((own.storage_keyword && own.storage != GLSL_UNIFORM) || own.layout.is_std140) {
            PARSE_FAIL(parser, own.position, "this qualifier is not for a member of a block");
        }
        own.layout.has_location = false; /* The browser ignores it. */
        bool own_is_row_major = check_block_qualifiers(parser, &own, is_row_major);
        uint32_t first = fields.count;
        glsl_parse_fields(parser, members, &fields);
        for (uint32_t i = first; i < fields.count; i++) {
            LIST_ITEMS(fields, glsl_field)[i].is_row_major = own_is_row_major;
        }
        if (members->samplers) {
            PARSE_FAIL(parser, own.position, "a block cannot hold a sampler");
        }
    } while (!glsl_accept(parser, '}'));
    return glsl_end_struct(parser, members, fields);
}

static glsl_variable *declare_uniform(glsl_parser *parser, const glsl_token *name, glsl_type type) {
    glsl_variable *variable =
        glsl_new_variable(parser, name->name->text, name->position, type, GLSL_BLOCK_UNIFORM);
    glsl_declare(parser, name, SYMBOL_VARIABLE)->variable = variable;
    return variable;
}

/* block: NAME members [NAME ["[" constant "]"]] ";" */
void glsl_parse_uniform_block(glsl_parser *parser, const glsl_qualifiers *qualifiers) {
    if (qualifiers->storage != GLSL_UNIFORM) {
        PARSE_FAIL(parser, qualifiers->position, "GLSL ES 3.00 has only uniform blocks");
    }
    bool is_row_major = check_block_qualifiers(parser, qualifiers, parser->blocks_are_row_major);
    glsl_token name = glsl_expect_identifier(parser);
    glsl_type type = parse_members(parser, &name, is_row_major);
    glsl_declare(parser, &name, SYMBOL_BLOCK);
    glsl_block_declaration block = {
        .members = type.structure, .first_variable = parser->variables.count, .is_row_major = is_row_major};
    if (parser->token.kind != ';') {
        glsl_token instance = glsl_expect_identifier(parser);
        block.instance = declare_uniform(parser, &instance, glsl_parse_array_suffix(parser, type));
    }
    for (uint32_t i = 0; !block.instance && i < block.members->field_count; i++) {
        const glsl_field *field = &block.members->fields[i];
        name.name = glsl_intern(parser->context, field->name);
        declare_uniform(parser, &name, field->type);
    }
    LIST_ADD(parser->context, parser->blocks, glsl_block_declaration) = block;
    glsl_expect(parser, ';');
}

static void set_view_count(glsl_parser *parser, const glsl_qualifiers *qualifiers) {
    glsl_shader *shader = parser->shader;
    uint32_t count = (uint32_t)qualifiers->layout.view_count;
    if (qualifiers->storage != GLSL_ATTRIBUTE || parser->scope.level) {
        PARSE_FAIL(parser, qualifiers->position,
                   "num_views goes with a vertex shader's 'in', outside functions");
    }
    if (shader->view_count && shader->view_count != count) {
        PARSE_FAIL(parser, qualifiers->position, "num_views is already %u", shader->view_count);
    }
    shader->view_count = count;
}

/* layout ("uniform" | "in") ";" */
void glsl_parse_default_layout(glsl_parser *parser, const glsl_qualifiers *qualifiers) {
    if (qualifiers->layout.view_count) {
        set_view_count(parser, qualifiers);
    } else if (qualifiers->storage == GLSL_UNIFORM) {
        parser->blocks_are_row_major =
            check_block_qualifiers(parser, qualifiers, parser->blocks_are_row_major);
    } else {
        PARSE_FAIL(parser, qualifiers->position, "only uniform blocks have a default layout");
    }
    glsl_expect(parser, ';');
}
