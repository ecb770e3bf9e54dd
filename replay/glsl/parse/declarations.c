/* Declarations of variables, with their initialisers. */
#include "glsl/parse/parser.h"

#include <string.h>

static bool is_interface(glsl_storage storage) {
    return storage >= GLSL_ATTRIBUTE && storage <= GLSL_FRAGMENT_OUTPUT;
}

static bool can_be_invariant(const glsl_parser *parser, const glsl_variable *variable) {
    if (glsl_is_output(variable, parser->shader->stage)) {
        return true;
    }
    return !glsl_parses_300(parser) &&
           (variable->storage == GLSL_VARYING || variable->builtin == GLSL_FRAG_COORD ||
            variable->builtin == GLSL_POINT_COORD);
}

/* NAME ";", after "invariant". GLSL ES 1.00 section 4.6.1. */
static void parse_invariant_redeclaration(glsl_parser *parser) {
    glsl_token name = glsl_expect_identifier(parser);
    glsl_variable *variable = glsl_find_variable(parser, &name);
    if (parser->scope.level) {
        PARSE_FAIL(parser, name.position, "'invariant' belongs outside functions");
    }
    if (!can_be_invariant(parser, variable)) {
        PARSE_FAIL(parser, name.position, "'%s' cannot be invariant", variable->name);
    }
    variable->is_invariant = true;
    glsl_expect(parser, ';');
}

/* The language wants a constant here. For 1.00, WebGL takes more in "GLSL ES Global Variable Initialization".
 */
static void check_global_initializer(glsl_parser *parser, const glsl_expression *node) {
    if (node->value) {
        return;
    }
    if (glsl_parses_300(parser)) {
        PARSE_FAIL(parser, node->position, "a global's initialiser must be a constant expression");
    }
    bool allowed = !node->has_side_effects;
    if (node->kind == GLSL_VARIABLE) {
        glsl_storage storage = node->variable->storage;
        allowed = storage == GLSL_GLOBAL || storage == GLSL_UNIFORM;
    } else if (node->kind == GLSL_BUILTIN_CALL) {
        allowed &= !glsl_is_fetch(node->builtin) && !glsl_is_derivative(node->builtin);
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        check_global_initializer(parser, node->operands[i]);
    }
    if (!allowed) {
        PARSE_FAIL(parser, node->position,
                   "a global's initialiser may use only constants, uniforms and globals");
    }
}

/* Gives an array with "[]" its size. */
static const glsl_expression *parse_initializer(glsl_parser *parser, glsl_storage storage, glsl_type *type) {
    reel_position position = parser->token.position;
    if (!glsl_accept(parser, '=')) {
        if (storage == GLSL_CONST) {
            PARSE_FAIL(parser, position, "a constant needs an initialiser");
        }
        if (type->array_size == OPEN_ARRAY_SIZE) {
            PARSE_FAIL(parser, position, "an array needs a size or an initialiser");
        }
        return NULL;
    }
    if (is_interface(storage)) {
        PARSE_FAIL(parser, position, "attributes, uniforms and varyings cannot be initialised");
    }
    const glsl_expression *initializer = glsl_parse_assignment(parser);
    if (type->array_size == OPEN_ARRAY_SIZE) {
        type->array_size = glsl_type_elements(initializer->type);
    }
    glsl_check_copy(parser, position, *type, initializer->type);
    if (storage == GLSL_CONST && !initializer->is_constant) {
        PARSE_FAIL(parser, position, "a constant's initialiser must be a constant expression");
    }
    if (storage == GLSL_GLOBAL) {
        check_global_initializer(parser, initializer);
    }
    return initializer;
}

/* declarator: NAME ["[" [constant] "]"] ["=" assignment], from after the name. */
static void parse_declarator(glsl_parser *parser, const glsl_qualifiers *shared, glsl_type type,
                             const glsl_token *name, glsl_statement_list *list) {
    type = glsl_parse_open_array_suffix(parser, type);
    if (glsl_parses_300(parser) && strncmp(name->name->text, "gl_", strlen("gl_")) == 0) {
        glsl_redeclare_builtin(parser, shared, name, type);
        return;
    }
    if (type.base == GLSL_VOID) {
        PARSE_FAIL(parser, name->position, "a variable cannot be void");
    }
    if (glsl_has_sampler(type) && shared->storage != GLSL_UNIFORM) {
        PARSE_FAIL(parser, name->position, "a sampler must be a uniform or a parameter");
    }
    const glsl_expression *initializer = parse_initializer(parser, shared->storage, &type);
    glsl_variable *variable =
        glsl_new_variable(parser, name->name->text, name->position, type, shared->storage);
    glsl_declare(parser, name, SYMBOL_VARIABLE)->variable = variable;
    if (is_interface(shared->storage)) {
        glsl_qualify_variable(parser, shared, variable);
        return;
    }
    glsl_check_variable_size(parser, variable);
    if (initializer && initializer->value && glsl_is_scalar(type, GLSL_BOOL)) {
        ((variable_record *)variable)->starts_true = initializer->value->i;
    }
    if (initializer && shared->storage == GLSL_CONST) {
        variable->value = initializer->value;
    }
    glsl_statement *statement = glsl_add_statement(parser, list, GLSL_DECLARATION, name->position);
    statement->variable = variable;
    statement->expression = initializer;
}

bool glsl_starts_declaration(glsl_parser *parser) {
    if (glsl_starts_type(&parser->token)) {
        return glsl_peek(parser)->kind != '(';
    }
    glsl_keyword keyword = glsl_keyword_of(&parser->token);
    return keyword == KEYWORD_PRECISION || (keyword >= KEYWORD_INVARIANT && keyword <= KEYWORD_STRUCT);
}

/* type NAME function | type [declarator] {"," declarator} ";", from after the type. */
static void parse_declarators(glsl_parser *parser, const glsl_qualifiers *shared, glsl_type type,
                              glsl_statement_list *list) {
    if (parser->token.kind != ';' && parser->token.kind != ',') {
        glsl_token name = glsl_expect_identifier(parser);
        if (parser->token.kind == '(') {
            if (shared->storage != GLSL_GLOBAL) {
                PARSE_FAIL(parser, name.position, "a function is declared outside others, with no qualifier");
            }
            glsl_parse_function(parser, type, &name);
            return;
        }
        parse_declarator(parser, shared, type, &name, list);
    } else if (type.array_size == OPEN_ARRAY_SIZE) {
        PARSE_FAIL(parser, parser->token.position, "an array needs a size or an initialiser");
    }
    while (glsl_accept(parser, ',')) {
        glsl_token name = glsl_expect_identifier(parser);
        if (shared->layout.has_location) {
            PARSE_FAIL(parser, name.position, "a location is for one variable");
        }
        parse_declarator(parser, shared, type, &name, list);
    }
    glsl_expect(parser, ';');
}

/* In GLSL ES 3.00 a type may have an array size, and a statement that starts so may be a constructor. */
static void parse_typed_declaration(glsl_parser *parser, const glsl_qualifiers *shared,
                                    glsl_statement_list *list) {
    glsl_type type;
    if (!glsl_parses_300(parser)) {
        type = glsl_parse_type(parser);
    } else if (parser->function && glsl_has_no_qualifier(shared) && glsl_starts_type(&parser->token)) {
        type = glsl_named_type(&parser->token);
        glsl_advance(parser);
        type = glsl_parse_open_array_suffix(parser, type);
        if (parser->token.kind == '(') {
            parser->first_operand = glsl_parse_constructor(parser, shared->position, type);
            glsl_parse_expression_statement(parser, list);
            return;
        }
        type = glsl_with_precision(parser, shared->position, type, GLSL_NO_PRECISION);
    } else {
        type = glsl_parse_open_array_suffix(parser, glsl_parse_type(parser));
    }
    glsl_check_qualifiers(parser, shared, type);
    parse_declarators(parser, shared, type, list);
}

/*
 * declaration: "precision" ... | "invariant" NAME ";" | qualifiers (";" | block)
 *            | qualifiers type (NAME function | [declarator] {"," declarator} ";")
 */
void glsl_parse_declaration(glsl_parser *parser, glsl_statement_list *list) {
    if (glsl_accept_keyword(parser, KEYWORD_DEFAULT_PRECISION)) {
        glsl_parse_default_precision(parser);
        return;
    }
    glsl_qualifiers shared;
    glsl_parse_qualifiers(parser, &shared);
    bool is_at_name = glsl_keyword_of(&parser->token) == KEYWORD_NONE;
    if (shared.is_invariant && !shared.storage_keyword && !shared.is_interpolated &&
        !shared.layout.is_given && is_at_name) {
        parse_invariant_redeclaration(parser);
    } else if (shared.layout.is_given && parser->token.kind == ';') {
        glsl_parse_default_layout(parser, &shared);
    } else if (glsl_parses_300(parser) && is_at_name && shared.storage_keyword &&
               glsl_peek(parser)->kind == '{') {
        glsl_parse_uniform_block(parser, &shared);
    } else {
        parse_typed_declaration(parser, &shared, list);
    }
}

/* ["const"] type NAME "=" assignment */
const glsl_expression *glsl_parse_declared_condition(glsl_parser *parser, glsl_statement_list *list) {
    bool is_const = glsl_accept_keyword(parser, KEYWORD_CONST);
    glsl_type type = glsl_parse_type(parser);
    glsl_token name = glsl_expect_identifier(parser);
    if (is_const) {
        parse_declarator(parser, &(glsl_qualifiers){.storage = GLSL_CONST}, type, &name, list);
        return glsl_make_reference(parser, &name);
    }
    reel_position position = parser->token.position;
    glsl_expect(parser, '=');
    const glsl_expression *value = glsl_parse_assignment(parser);
    glsl_variable *variable = glsl_new_variable(parser, name.name->text, name.position, type, GLSL_LOCAL);
    glsl_declare(parser, &name, SYMBOL_VARIABLE)->variable = variable;
    glsl_add_statement(parser, list, GLSL_DECLARATION, name.position)->variable = variable;
    return glsl_make_assignment(parser, position, GLSL_NO_OPERATOR, glsl_make_reference(parser, &name),
                                value);
}
