/* Type specifiers, structs, array sizes and precision. */
#include "glsl/parse/parser.h"

#include <string.h>

/* The browser's limits, in bytes. */
enum {
    MAX_PRIVATE_VARIABLE_SIZE = 64 * 1024,
    MAX_TOTAL_PRIVATE_SIZE = 16 * 1024 * 1024
};

static glsl_precision accept_precision(glsl_parser *parser) {
    const glsl_name *name = parser->token.name;
    return glsl_accept_keyword(parser, KEYWORD_PRECISION) ? name->word->value : GLSL_NO_PRECISION;
}

static noreturn void fail_too_large(glsl_parser *parser, reel_position position) {
    PARSE_FAIL(parser, position, "this type is larger than the limit of %d scalars", GLSL_MAX_TYPE_SCALARS);
}

static uint64_t field_key(const glsl_struct *structure, const glsl_name *name) {
    return (uint64_t)structure->index * GLSL_MAX_SOURCE_SIZE + name->number;
}

/*
 * field: NAME ["[" constant "]"]
 * GLSL ES 1.00 section 4.1.8, and WebGL 1.0, "Maximum Nesting of Structures in GLSL Shaders".
 */
static void parse_field(glsl_parser *parser, glsl_struct *structure, glsl_list *fields, glsl_type type) {
    glsl_token name = glsl_expect_identifier(parser);
    glsl_check_not_reserved(parser, &name);
    type = glsl_parse_array_suffix(parser, type);
    if (type.base == GLSL_VOID) {
        PARSE_FAIL(parser, name.position, "a field cannot be void");
    }
    if (glsl_find_field(parser, structure, name.name) >= 0) {
        PARSE_FAIL(parser, name.position, "the struct has two fields named '%s'", name.name->text);
    }
    if (fields->count == GLSL_MAX_FIELDS) {
        PARSE_FAIL(parser, name.position, "the struct has more than the limit of %d fields", GLSL_MAX_FIELDS);
    }
    if (type.structure && type.structure->depth >= structure->depth) {
        structure->depth = type.structure->depth + 1;
    }
    if (structure->depth > GLSL_MAX_STRUCT_DEPTH) {
        PARSE_FAIL(parser, name.position, "structs nest deeper than WebGL's limit of %d",
                   GLSL_MAX_STRUCT_DEPTH);
    }
    int *number = glsl_alloc(parser->context, sizeof *number);
    *number = (int)fields->count;
    if (!map_put(&parser->context->field_numbers, field_key(structure, name.name), number)) {
        PARSE_FAIL(parser, name.position, "out of memory");
    }
    LIST_ADD(parser->context, *fields, glsl_field) = (glsl_field){name.name->text, type, structure->scalars};
    structure->scalars += glsl_type_scalars(type);
    structure->samplers += glsl_type_samplers(type);
    structure->has_array |= glsl_has_array(type);
    if (structure->scalars > GLSL_MAX_TYPE_SCALARS) {
        fail_too_large(parser, name.position);
    }
}

glsl_struct *glsl_begin_struct(glsl_parser *parser, const glsl_name *name) {
    glsl_struct *structure = glsl_alloc(parser->context, sizeof *structure);
    *structure = (glsl_struct){.name = name ? name->text : "",
                               .index = parser->structs.count,
                               .depth = 1,
                               .is_global = parser->scope.level == 0};
    return structure;
}

/* fields: type field {"," field} ";" */
void glsl_parse_fields(glsl_parser *parser, glsl_struct *structure, glsl_list *fields) {
    bool has_precision = glsl_keyword_of(&parser->token) == KEYWORD_PRECISION;
    if (glsl_keyword_of(has_precision ? glsl_peek(parser) : &parser->token) == KEYWORD_STRUCT) {
        PARSE_FAIL(parser, parser->token.position, "define this struct before the one that contains it");
    }
    glsl_type type = glsl_parse_array_suffix(parser, glsl_parse_type(parser));
    do {
        parse_field(parser, structure, fields, type);
    } while (glsl_accept(parser, ','));
    glsl_expect(parser, ';');
}

glsl_type glsl_end_struct(glsl_parser *parser, glsl_struct *structure, glsl_list fields) {
    structure->fields = fields.items;
    structure->field_count = fields.count;
    LIST_ADD(parser->context, parser->structs, glsl_struct *) = structure;
    return (glsl_type){.base = GLSL_STRUCT, .rows = 1, .columns = 1, .structure = structure};
}

/* struct: "struct" [NAME] "{" {fields} "}", from after the keyword. */
static glsl_type parse_struct(glsl_parser *parser) {
    glsl_token name = parser->token.kind == '{' ? (glsl_token){0} : glsl_expect_identifier(parser);
    glsl_struct *structure = glsl_begin_struct(parser, name.name);
    glsl_list fields = {0};
    glsl_expect(parser, '{');
    do {
        glsl_parse_fields(parser, structure, &fields);
    } while (!glsl_accept(parser, '}'));
    if (name.name) {
        glsl_declare(parser, &name, SYMBOL_STRUCT)->structure = structure;
    }
    return glsl_end_struct(parser, structure, fields);
}

int glsl_find_field(const glsl_parser *parser, const glsl_struct *structure, const glsl_name *name) {
    bool is_built_in = structure->index == UINT32_MAX;
    for (uint32_t i = 0; is_built_in && i < structure->field_count; i++) {
        if (strcmp(structure->fields[i].name, name->text) == 0) {
            return (int)i;
        }
    }
    const int *number = map_get(&parser->context->field_numbers, field_key(structure, name));
    return number ? *number : -1;
}

glsl_type glsl_with_precision(glsl_parser *parser, reel_position position, glsl_type type,
                              glsl_precision precision) {
    if (precision && !glsl_takes_precision(type)) {
        PARSE_FAIL(parser, position, "%s cannot have a precision", glsl_type_name(type));
    }
    type.precision = precision
                         ? precision
                         : parser->scope.default_precisions[type.base == GLSL_UINT ? GLSL_INT : type.base];
    if (!type.precision && glsl_takes_precision(type)) {
        PARSE_FAIL(parser, position, "%s has no precision; give it one, or add \"precision mediump %s;\"",
                   glsl_type_name(type), glsl_type_is_sampler(type) ? glsl_type_name(type) : "float");
    }
    return type;
}

/* type: [PRECISION] (TYPE_NAME | struct) */
glsl_type glsl_parse_type(glsl_parser *parser) {
    glsl_precision precision = accept_precision(parser);
    reel_position position = parser->token.position;
    glsl_type type;
    if (glsl_accept_keyword(parser, KEYWORD_STRUCT)) {
        type = parse_struct(parser);
    } else if (glsl_starts_type(&parser->token)) {
        type = glsl_named_type(&parser->token);
        glsl_advance(parser);
    } else {
        glsl_fail_unexpected(parser, "a type");
    }
    return glsl_with_precision(parser, position, type, precision);
}

glsl_type glsl_array_type(glsl_parser *parser, reel_position position, glsl_type element, uint32_t size) {
    if ((uint64_t)size * glsl_type_scalars(element) > GLSL_MAX_TYPE_SCALARS) {
        fail_too_large(parser, position);
    }
    element.array_size = size;
    return element;
}

/* Section 4.1.9 of both versions. */
static glsl_type parse_array_size(glsl_parser *parser, glsl_type type, bool may_be_open) {
    if (type.array_size) {
        PARSE_FAIL(parser, parser->token.position, "GLSL ES %d.00 has no arrays of arrays",
                   parser->shader->version / 100);
    }
    glsl_advance(parser);
    if (may_be_open && glsl_accept(parser, ']')) {
        type.array_size = OPEN_ARRAY_SIZE;
        return type;
    }
    const glsl_expression *size = glsl_parse_conditional(parser);
    if (!size->is_constant || !glsl_is_scalar_integer(size->type) || size->value->i <= 0) {
        PARSE_FAIL(parser, size->position, "an array's size must be a constant int above 0");
    }
    glsl_forget_references(parser, size);
    type = glsl_array_type(parser, size->position, type, size->value->u);
    glsl_expect(parser, ']');
    return type;
}

glsl_type glsl_parse_array_suffix(glsl_parser *parser, glsl_type type) {
    return parser->token.kind == '[' ? parse_array_size(parser, type, false) : type;
}

glsl_type glsl_parse_open_array_suffix(glsl_parser *parser, glsl_type type) {
    return parser->token.kind == '[' ? parse_array_size(parser, type, glsl_parses_300(parser)) : type;
}

/* "precision" PRECISION TYPE_NAME ";", from after the keyword. GLSL ES 1.00 section 4.5.3. */
void glsl_parse_default_precision(glsl_parser *parser) {
    reel_position position = parser->token.position;
    if (glsl_keyword_of(&parser->token) != KEYWORD_PRECISION) {
        glsl_fail_unexpected(parser, "lowp, mediump or highp");
    }
    glsl_type type = glsl_parse_type(parser);
    if (type.rows > 1 || type.base == GLSL_UINT) {
        PARSE_FAIL(parser, position, "only float, int and the samplers have a default precision");
    }
    parser->scope.default_precisions[type.base] = type.precision;
    glsl_expect(parser, ';');
}

void glsl_check_variable_size(glsl_parser *parser, const glsl_variable *variable) {
    uint64_t size = glsl_type_scalars(variable->type) * sizeof(glsl_scalar);
    parser->private_size += size;
    if (size >= MAX_PRIVATE_VARIABLE_SIZE) {
        PARSE_FAIL(parser, variable->position, "'%s' reaches the limit of %d KiB for one variable",
                   variable->name, MAX_PRIVATE_VARIABLE_SIZE >> 10);
    }
    if (parser->private_size > MAX_TOTAL_PRIVATE_SIZE) {
        PARSE_FAIL(parser, variable->position, "the variables together pass the limit of %d MiB",
                   MAX_TOTAL_PRIVATE_SIZE >> 20);
    }
}
