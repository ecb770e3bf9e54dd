/* What all expression nodes share, and the nodes that name a variable or a part of a value. */
#include "glsl/parse/fold.h"
#include "glsl/parse/parser.h"

#include <limits.h>

/* A deeper constant becomes a literal, so that constant expressions may be of any length. */
enum {
    MAX_CONSTANT_DEPTH = 8
};

static const glsl_expression *index_in_range(glsl_parser *parser, const glsl_expression *operand,
                                             const glsl_expression *index) {
    int32_t value = index->value->i;
    int32_t length = (int32_t)glsl_type_length(operand->type);
    if (value >= 0 && value < length) {
        return index;
    }
    if (index->is_constant) {
        PARSE_FAIL(parser, index->position, "index %d is outside %s", value,
                   glsl_describe_type(parser, operand->type));
    }
    glsl_forget_references(parser, index);
    glsl_expression *clamped =
        glsl_make_literal(parser, index->position, GLSL_INT, (glsl_scalar){.i = value < 0 ? 0 : length - 1});
    clamped->is_constant = false;
    return clamped;
}

static void check_frag_data_index(glsl_parser *parser, const glsl_expression *index) {
    if (index->value->i > 0 && !parser->shader->webgl2 &&
        !(parser->shader->extensions_enabled & GLSL_EXT_DRAW_BUFFERS)) {
        PARSE_FAIL(parser, index->position, "gl_FragData[%d] needs \"#extension %s : enable\"",
                   index->value->i, glsl_extension_name(GLSL_EXT_DRAW_BUFFERS));
    }
}

/* What an operand is when only a constant may index it, or NULL. */
static const char *needs_constant_index(const glsl_expression *operand, bool is_300) {
    if (glsl_is_block(operand->type)) {
        return "an array of blocks";
    }
    if (is_300 && glsl_type_is_sampler(operand->type)) {
        return "an array of samplers";
    }
    if (operand->kind != GLSL_VARIABLE) {
        return NULL;
    }
    const glsl_variable *variable = operand->variable;
    if (variable->storage == GLSL_FRAGMENT_OUTPUT || variable->builtin == GLSL_FRAG_DATA ||
        variable->builtin == GLSL_SECONDARY_FRAG_DATA) {
        return "a fragment shader's output";
    }
    return ((const variable_record *)variable)->is_unsized ? "an array of distances with no declared size"
                                                           : NULL;
}

static void check_webgl2_index(glsl_parser *parser, const glsl_expression *operand,
                               const glsl_expression *index) {
    const char *kind = index->is_constant ? NULL : needs_constant_index(operand, glsl_parses_300(parser));
    if (kind) {
        PARSE_FAIL(parser, index->position, "%s takes only a constant index", kind);
    }
    variable_record *record = operand->kind == GLSL_VARIABLE ? (variable_record *)operand->variable : NULL;
    if (record && record->is_unsized && index->value->u >= record->indexed_size) {
        record->indexed_size = index->value->u + 1;
    }
}

static void select_field(glsl_parser *parser, glsl_expression *node, const glsl_token *name) {
    glsl_type type = node->operands[0]->type;
    int number = glsl_find_field(parser, type.structure, name->name);
    if (number < 0) {
        PARSE_FAIL(parser, name->position, "%s has no field '%s'", glsl_type_name(type), name->name->text);
    }
    node->field = (uint32_t)number;
    node->type = type.structure->fields[number].type;
}

/* GLSL ES 1.00 section 5.5. */
static void select_components(glsl_parser *parser, glsl_expression *node, const glsl_token *name) {
    /* Counting from 1, in three sets of four. */
    static const uint8_t places[UCHAR_MAX + 1] = {
        ['x'] = 1, ['y'] = 2, ['z'] = 3, ['w'] = 4,  ['r'] = 5,  ['g'] = 6,
        ['b'] = 7, ['a'] = 8, ['s'] = 9, ['t'] = 10, ['p'] = 11, ['q'] = 12};
    glsl_type type = node->operands[0]->type;
    size_t first_set = 0;
    for (size_t i = 0; i < name->length; i++) {
        size_t letter = places[(unsigned char)name->text[i]];
        size_t place = letter ? letter - 1 : 0;
        if (i == 0) {
            first_set = place / 4;
        }
        if (!letter || i == 4 || place / 4 != first_set || place % 4 >= type.rows) {
            PARSE_FAIL(parser, name->position, "'%s' is not a swizzle of %s", name->name->text,
                       glsl_type_name(type));
        }
        node->swizzle[i] = (uint8_t)(place % 4);
    }
    node->type = type;
    node->type.rows = (uint8_t)name->length;
}

const glsl_expression *glsl_finish_node(glsl_parser *parser, glsl_expression *node) {
    /* Only a sequence can have a value that its first operand lacks. */
    if (node->operand_count && !node->operands[0]->value && node->kind != GLSL_SEQUENCE) {
        return node;
    }
    node->value = glsl_fold(parser->context, node);
    if (node->value) {
        node->has_side_effects = false;
    }
    if (node->is_constant && node->depth > MAX_CONSTANT_DEPTH) {
        glsl_forget_references(parser, node);
        node->kind = GLSL_LITERAL;
        node->operand_count = 0;
        node->depth = 1;
    }
    return node;
}

void glsl_derive_precision(glsl_expression *node) {
    uint8_t highest = GLSL_NO_PRECISION;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        uint8_t precision = node->operands[i]->type.precision;
        highest = precision > highest ? precision : highest;
    }
    node->type.precision = glsl_takes_precision(node->type) ? highest : GLSL_NO_PRECISION;
}

glsl_expression *glsl_make_literal(glsl_parser *parser, reel_position position, glsl_base base,
                                   glsl_scalar value) {
    glsl_expression *node = glsl_new_node(parser, GLSL_LITERAL, position, NULL, 0);
    glsl_scalar *stored = glsl_alloc(parser->context, sizeof *stored);
    *stored = value;
    node->type = glsl_basic_type(base, 1, 1);
    node->value = stored;
    return node;
}

const glsl_expression *glsl_make_reference(glsl_parser *parser, const glsl_token *name) {
    const glsl_expression *constant = name->name->symbol ? NULL : glsl_make_builtin_constant(parser, name);
    if (constant) {
        return constant;
    }
    glsl_variable *variable = glsl_find_variable(parser, name);
    if (((variable_record *)variable)->is_unsized && parser->token.kind != '[') {
        PARSE_FAIL(parser, name->position, "declare '%s' with a size to use it whole", variable->name);
    }
    variable->is_used = true;
    LIST_ADD(parser->context, parser->references, glsl_reference) =
        (glsl_reference){variable, parser->function};
    parser->loose_frag_data += variable->builtin == GLSL_FRAG_DATA;
    glsl_expression *node = glsl_new_node(parser, GLSL_VARIABLE, name->position, NULL, 0);
    node->variable = variable;
    node->type = variable->type;
    node->value = variable->value;
    node->is_constant = variable->value != NULL;
    return node;
}

const glsl_expression *glsl_make_index(glsl_parser *parser, reel_position position,
                                       const glsl_expression *operand, const glsl_expression *index) {
    if (!operand->type.array_size && operand->type.rows == 1) {
        PARSE_FAIL(parser, position, "%s cannot be indexed", glsl_type_name(operand->type));
    }
    if (!glsl_is_scalar_integer(index->type)) {
        PARSE_FAIL(parser, index->position, "an index must be an int, not %s",
                   glsl_describe_type(parser, index->type));
    }
    if (parser->shader->webgl2) {
        check_webgl2_index(parser, operand, index);
    }
    if (!glsl_parses_300(parser)) {
        glsl_limit_index(parser, operand, index);
    }
    if (index->value) {
        bool is_frag_data = operand->kind == GLSL_VARIABLE && operand->variable->builtin == GLSL_FRAG_DATA;
        if (is_frag_data) {
            check_frag_data_index(parser, index);
        }
        index = index_in_range(parser, operand, index);
        if (is_frag_data) {
            parser->shader->frag_data_mask |= 1u << index->value->i;
            parser->loose_frag_data--;
        }
    }
    const glsl_expression *operands[] = {operand, index};
    glsl_expression *node = glsl_new_node(parser, GLSL_INDEX, position, operands, 2);
    node->type = glsl_type_element(operand->type);
    const glsl_expression *picked = glsl_picked_argument(node);
    if (picked && picked->type.precision) {
        node->type.precision = picked->type.precision; /* The browser drops the others first. */
    }
    return glsl_finish_node(parser, node);
}

const glsl_expression *glsl_make_selection(glsl_parser *parser, const glsl_expression *operand,
                                           const glsl_token *name) {
    glsl_type type = operand->type;
    if (type.array_size || (!type.structure && (type.rows == 1 || type.columns > 1))) {
        PARSE_FAIL(parser, name->position, "%s has no '.%s'", glsl_describe_type(parser, type),
                   name->name->text);
    }
    glsl_expression *node =
        glsl_new_node(parser, type.structure ? GLSL_FIELD : GLSL_SWIZZLE, name->position, &operand, 1);
    if (type.structure) {
        select_field(parser, node, name);
    } else {
        select_components(parser, node, name);
    }
    return glsl_finish_node(parser, node);
}

/* GLSL ES 3.00 section 5.9: the array is evaluated, which matters only when that has side effects. */
const glsl_expression *glsl_make_length(glsl_parser *parser, reel_position position,
                                        const glsl_expression *array) {
    if (!array->type.array_size) {
        PARSE_FAIL(parser, position, "%s has no length()", glsl_type_name(array->type));
    }
    glsl_expression *length =
        glsl_make_literal(parser, position, GLSL_INT, (glsl_scalar){.u = array->type.array_size});
    length->type.precision = GLSL_HIGHP;
    if (!array->has_side_effects) {
        glsl_forget_references(parser, array);
        return length;
    }
    const glsl_expression *operands[] = {array, length};
    glsl_expression *node = glsl_new_node(parser, GLSL_SEQUENCE, position, operands, 2);
    node->type = length->type;
    node->is_constant = false;
    return node;
}
