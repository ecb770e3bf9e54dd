/* Constructors, and the choice among overloads, which is by exact types. */
#include "glsl/parse/parser.h"

#include <stdio.h>
#include <string.h>

/* GLSL ES 1.00 section 5.4.3. */
static void check_struct_arguments(glsl_parser *parser, const glsl_expression *node) {
    const glsl_struct *structure = node->type.structure;
    if (node->operand_count != structure->field_count) {
        PARSE_FAIL(parser, node->position, "%s has %u fields, not %u", structure->name,
                   structure->field_count, node->operand_count);
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const glsl_field *field = &structure->fields[i];
        const glsl_expression *argument = node->operands[i];
        if (!glsl_type_equal(field->type, argument->type)) {
            PARSE_FAIL(parser, argument->position, "field '%s' is %s, not %s", field->name,
                       glsl_describe_type(parser, field->type), glsl_describe_type(parser, argument->type));
        }
    }
}

/* GLSL ES 1.00 sections 5.4.1 and 5.4.2. */
static void check_basic_arguments(glsl_parser *parser, const glsl_expression *node) {
    const char *name = glsl_type_name(node->type);
    uint32_t needed = glsl_type_scalars(node->type);
    uint32_t given = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const glsl_expression *argument = node->operands[i];
        if (!glsl_is_basic(argument->type)) {
            PARSE_FAIL(parser, argument->position, "%s cannot be made from %s", name,
                       glsl_describe_type(parser, argument->type));
        }
        if (given >= needed) {
            PARSE_FAIL(parser, argument->position, "%s has no use for this argument", name);
        }
        if (node->type.columns > 1 && argument->type.columns > 1) {
            if (node->operand_count > 1) {
                PARSE_FAIL(parser, argument->position, "a matrix made from a matrix takes no other argument");
            }
            return;
        }
        given += glsl_type_scalars(argument->type);
    }
    if (given != 1 && given < needed) {
        PARSE_FAIL(parser, node->position, "%s needs %u components, not %u", name, needed, given);
    }
}

/* GLSL ES 3.00 section 5.4.4. */
static void check_array_arguments(glsl_parser *parser, const glsl_expression *node) {
    glsl_type element = glsl_type_element(node->type);
    if (node->operand_count != node->type.array_size) {
        PARSE_FAIL(parser, node->position, "%s needs an argument for each element, not %u",
                   glsl_describe_type(parser, node->type), node->operand_count);
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        glsl_check_copy(parser, node->operands[i]->position, element, node->operands[i]->type);
    }
}

const glsl_expression *glsl_make_constructor(glsl_parser *parser, reel_position position, glsl_type type,
                                             const glsl_expression *const *arguments, uint32_t count) {
    if (type.array_size == OPEN_ARRAY_SIZE) {
        type = glsl_array_type(parser, position, glsl_type_element(type), count ? count : 1);
    }
    if (type.base == GLSL_VOID || glsl_has_sampler(type)) {
        PARSE_FAIL(parser, position, "%s has no constructor", glsl_type_name(type));
    }
    glsl_expression *node = glsl_new_node(parser, GLSL_CONSTRUCT, position, arguments, count);
    node->type = type;
    if (type.array_size) {
        check_array_arguments(parser, node);
    } else if (type.structure) {
        check_struct_arguments(parser, node);
    } else {
        check_basic_arguments(parser, node);
    }
    glsl_derive_precision(node);
    return glsl_finish_node(parser, node);
}

static void make_user_call(glsl_parser *parser, glsl_expression *node, const glsl_function *function) {
    node->function = function;
    node->type = function->result;
    node->is_constant = false;
    node->is_arithmetic = false;
    node->has_side_effects = true;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (function->parameters[i]->storage != GLSL_PARAMETER_IN) {
            glsl_check_writable(parser, node->operands[i]);
        }
    }
    if (parser->function) {
        LIST_ADD(parser->context, parser->function->calls, const glsl_expression *) = node;
    }
}

static void derive_builtin_precision(glsl_expression *node) {
    glsl_builtin_function function = node->builtin;
    if (function == GLSL_FN_UNPACK_HALF) {
        node->type.precision = GLSL_MEDIUMP;
    } else if (function == GLSL_FN_TEXTURE_SIZE ||
               (function >= GLSL_FN_FLOAT_BITS_TO_INT && function <= GLSL_FN_PACK_HALF)) {
        node->type.precision = GLSL_HIGHP;
    } else if (glsl_is_fetch(function) || glsl_is_interpolation(function)) {
        node->type.precision = node->operands[0]->type.precision;
    } else {
        glsl_derive_precision(node);
    }
}

/* OES_shader_multisample_interpolation: an input, or an element of one. */
static void check_interpolant(glsl_parser *parser, const glsl_expression *argument) {
    const glsl_expression *whole = argument;
    while (whole->kind == GLSL_INDEX) {
        whole = whole->operands[0];
    }
    if (whole->kind != GLSL_VARIABLE || whole->variable->storage != GLSL_VARYING) {
        PARSE_FAIL(parser, argument->position, "only an input, or an element of one, can be interpolated");
    }
}

static void make_builtin_call(glsl_parser *parser, glsl_expression *node, const glsl_builtin_match *match) {
    node->kind = GLSL_BUILTIN_CALL;
    node->builtin = match->function;
    node->type = match->result;
    node->is_constant &= !glsl_is_derivative(match->function);
    node->is_arithmetic &= !glsl_is_fetch(match->function);
    derive_builtin_precision(node);
    if (match->function == GLSL_FN_MODF) {
        glsl_check_writable(parser, node->operands[1]);
        node->has_side_effects = true;
    } else if (glsl_is_interpolation(match->function)) {
        check_interpolant(parser, node->operands[0]);
    } else if (match->function >= GLSL_FN_TEXTURE) {
        glsl_check_fetch_offset(parser, node);
    }
}

static noreturn void fail_no_overload(glsl_parser *parser, const glsl_token *name, const glsl_type *types,
                                      uint32_t count) {
    char list[GLSL_MAX_MESSAGE] = "";
    for (uint32_t i = 0; i < count && i < GLSL_MAX_PARAMETERS; i++) {
        size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "",
                 glsl_describe_type(parser, types[i]));
    }
    PARSE_FAIL(parser, name->position, "no function %s(%s) is declared for a %s shader", name->name->text,
               list, reel_stage_name(parser->shader->stage));
}

static void resolve_call(glsl_parser *parser, glsl_expression *node, const glsl_token *name) {
    const glsl_symbol *symbol = name->name->symbol;
    uint32_t count = node->operand_count;
    if (symbol && symbol->kind != SYMBOL_FUNCTION) {
        PARSE_FAIL(parser, name->position, "'%s' is a variable here, not a function", name->name->text);
    }
    glsl_type *types = glsl_alloc(parser->context, count * sizeof *types);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = node->operands[i]->type;
    }
    const function_record *record = glsl_find_overload(symbol, types, count);
    glsl_builtin_match match;
    if (record) {
        make_user_call(parser, node, &record->function);
    } else if (glsl_match_builtin(parser, name->name, types, count, &match)) {
        glsl_use_extension(parser, match.extension, name);
        make_builtin_call(parser, node, &match);
    } else {
        fail_no_overload(parser, name, types, count);
    }
}

function_record *glsl_find_overload(const glsl_symbol *symbol, const glsl_type *types, uint32_t count) {
    for (function_record *record = symbol ? symbol->overloads : NULL; record;
         record = record->next_overload) {
        bool matches = record->function.parameter_count == count;
        for (uint32_t i = 0; matches && i < count; i++) {
            matches = glsl_type_equal(record->function.parameters[i]->type, types[i]);
        }
        if (matches) {
            return record;
        }
    }
    return NULL;
}

const glsl_expression *glsl_make_call(glsl_parser *parser, const glsl_token *name,
                                      const glsl_expression *const *arguments, uint32_t count) {
    glsl_expression *node = glsl_new_node(parser, GLSL_CALL, name->position, arguments, count);
    resolve_call(parser, node, name);
    return glsl_finish_node(parser, node);
}
