/* Prototypes and definitions of functions: GLSL ES 1.00 section 6.1. */
#include "glsl/parse/parser.h"

#include <string.h>

typedef struct signature {
    glsl_type result;
    glsl_list names;     /* Of glsl_token, with a NULL name where there is none. */
    glsl_list variables; /* Of glsl_variable pointers. */
    glsl_list types;
} signature;

static bool is_const_parameter(const glsl_variable *parameter) {
    return ((const variable_record *)parameter)->is_const_parameter;
}

static glsl_storage parse_direction(glsl_parser *parser) {
    if (glsl_accept_keyword(parser, KEYWORD_OUT)) {
        return GLSL_PARAMETER_OUT;
    }
    if (glsl_accept_keyword(parser, KEYWORD_INOUT)) {
        return GLSL_PARAMETER_INOUT;
    }
    glsl_accept_keyword(parser, KEYWORD_IN);
    return GLSL_PARAMETER_IN;
}

/* parameter: ["const"] ["in" | "out" | "inout"] type [NAME] ["[" constant "]"] */
static void parse_parameter(glsl_parser *parser, signature *declared) {
    glsl_token name = {.position = parser->token.position};
    bool is_const = glsl_accept_keyword(parser, KEYWORD_CONST);
    glsl_storage storage = parse_direction(parser);
    if (glsl_keyword_of(&parser->token) == KEYWORD_STRUCT) {
        PARSE_FAIL(parser, parser->token.position, "define this struct before the function");
    }
    glsl_type type = glsl_parse_array_suffix(parser, glsl_parse_type(parser));
    if (parser->token.name) {
        name = glsl_expect_identifier(parser);
        glsl_check_not_reserved(parser, &name);
        type = glsl_parse_array_suffix(parser, type);
    }
    if (type.base == GLSL_VOID) {
        PARSE_FAIL(parser, name.position, "a parameter cannot be void");
    }
    if (storage != GLSL_PARAMETER_IN && (is_const || glsl_has_sampler(type))) {
        PARSE_FAIL(parser, name.position, "a const or sampler parameter cannot be out or inout");
    }
    if (declared->types.count == GLSL_MAX_PARAMETERS) {
        PARSE_FAIL(parser, name.position, "a function takes at most %d parameters", GLSL_MAX_PARAMETERS);
    }
    glsl_variable *variable =
        glsl_new_variable(parser, name.name ? name.name->text : "", name.position, type, storage);
    ((variable_record *)variable)->is_const_parameter = is_const;
    LIST_ADD(parser->context, declared->names, glsl_token) = name;
    LIST_ADD(parser->context, declared->variables, glsl_variable *) = variable;
    LIST_ADD(parser->context, declared->types, glsl_type) = type;
}

/* "(" ["void" | parameter {"," parameter}] ")" */
static void parse_parameters(glsl_parser *parser, signature *declared) {
    glsl_expect(parser, '(');
    if (glsl_starts_type(&parser->token) && glsl_named_type(&parser->token).base == GLSL_VOID &&
        glsl_peek(parser)->kind == ')') {
        glsl_advance(parser);
    } else if (parser->token.kind != ')') {
        do {
            parse_parameter(parser, declared);
        } while (glsl_accept(parser, ','));
    }
    glsl_expect(parser, ')');
}

static bool matches_builtin(glsl_parser *parser, const signature *declared, const glsl_token *name) {
    glsl_builtin_match match;
    return glsl_match_builtin(parser, name->name, declared->types.items, declared->types.count, &match) &&
           !(match.extension & ~parser->context->extensions);
}

static void check_signature(glsl_parser *parser, const signature *declared, const glsl_token *name) {
    bool is_300 = glsl_parses_300(parser);
    if (declared->result.array_size == OPEN_ARRAY_SIZE ||
        (declared->result.array_size && declared->result.base == GLSL_VOID)) {
        PARSE_FAIL(parser, name->position, "an array that a function returns needs a type and a size");
    }
    if ((glsl_has_array(declared->result) && !is_300) || glsl_has_sampler(declared->result)) {
        PARSE_FAIL(parser, name->position, "a function cannot return what holds %sa sampler",
                   is_300 ? "" : "an array or ");
    }
    if (strcmp(name->name->text, "main") == 0 &&
        (declared->result.base != GLSL_VOID || declared->types.count)) {
        PARSE_FAIL(parser, name->position, "main must be declared as \"void main()\"");
    }
    if (is_300 ? glsl_is_reserved_for_builtin(parser, name->name) : matches_builtin(parser, declared, name)) {
        PARSE_FAIL(parser, name->position, "the built-in function '%s' cannot be redefined",
                   name->name->text);
    }
}

static void check_redeclaration(glsl_parser *parser, const glsl_function *earlier, const signature *declared,
                                const glsl_token *name) {
    bool same = glsl_type_equal(earlier->result, declared->result);
    for (uint32_t i = 0; i < earlier->parameter_count; i++) {
        const glsl_variable *parameter = LIST_ITEMS(declared->variables, glsl_variable *)[i];
        same &= parameter->storage == earlier->parameters[i]->storage &&
                is_const_parameter(parameter) == is_const_parameter(earlier->parameters[i]);
    }
    if (!same) {
        PARSE_FAIL(parser, name->position, "'%s' has another result or other qualifiers on %s", earlier->name,
                   glsl_name_line(parser->shader->line_map, earlier->position).text);
    }
}

static void adopt_signature(glsl_function *function, const signature *declared, const glsl_token *name) {
    function->name = name->name->text;
    function->position = name->position;
    function->result = declared->result;
    function->parameters = declared->variables.items;
    function->parameter_count = declared->variables.count;
}

static function_record *declare_function(glsl_parser *parser, const signature *declared,
                                         const glsl_token *name) {
    glsl_symbol *symbol = name->name->symbol;
    if (!symbol || symbol->kind != SYMBOL_FUNCTION) {
        symbol = glsl_declare(parser, name, SYMBOL_FUNCTION);
    }
    function_record *record = glsl_find_overload(symbol, declared->types.items, declared->types.count);
    if (record) {
        check_redeclaration(parser, &record->function, declared, name);
        return record;
    }
    function_record **end = &symbol->overloads;
    for (int count = 1; *end; end = &(*end)->next_overload) {
        if (++count > GLSL_MAX_OVERLOADS) {
            PARSE_FAIL(parser, name->position, "this passes the limit of %d overloads", GLSL_MAX_OVERLOADS);
        }
    }
    record = glsl_alloc(parser->context, sizeof *record);
    adopt_signature(&record->function, declared, name);
    record->function.index = parser->functions.count;
    LIST_ADD(parser->context, parser->functions, glsl_function *) = &record->function;
    *end = record;
    return record;
}

/* In WebGL the parameters and the body share one scope. */
static void parse_body(glsl_parser *parser, function_record *record, const signature *declared) {
    glsl_function *function = &record->function;
    glsl_scope outer = glsl_enter_scope(parser);
    for (uint32_t i = 0; i < declared->names.count; i++) {
        const glsl_token *name = &LIST_ITEMS(declared->names, glsl_token)[i];
        glsl_variable *parameter = LIST_ITEMS(declared->variables, glsl_variable *)[i];
        glsl_check_variable_size(parser, parameter);
        if (name->name) {
            glsl_declare(parser, name, SYMBOL_VARIABLE)->variable = parameter;
        }
    }
    parser->function = record;
    parser->return_count = 0;
    function->body = glsl_parse_block(parser);
    parser->function = NULL;
    glsl_leave_scope(parser, outer);
    if (function->result.base != GLSL_VOID && !parser->return_count) {
        PARSE_FAIL(parser, function->position, "'%s' never returns a value", function->name);
    }
}

/* function: parameters (";" | block) */
void glsl_parse_function(glsl_parser *parser, glsl_type result, const glsl_token *name) {
    signature declared = {.result = result};
    parse_parameters(parser, &declared);
    check_signature(parser, &declared, name);
    function_record *record = declare_function(parser, &declared, name);
    if (glsl_accept(parser, ';')) {
        if (record->has_prototype && !glsl_parses_300(parser)) {
            PARSE_FAIL(parser, name->position, "'%s' already has a prototype", name->name->text);
        }
        record->has_prototype = true;
        return;
    }
    if (record->function.body) {
        PARSE_FAIL(parser, name->position, "'%s' is already defined on %s", name->name->text,
                   glsl_name_line(parser->shader->line_map, record->function.position).text);
    }
    adopt_signature(&record->function, &declared, name);
    parse_body(parser, record, &declared);
    if (strcmp(name->name->text, "main") == 0) {
        parser->shader->main = &record->function;
    }
}
