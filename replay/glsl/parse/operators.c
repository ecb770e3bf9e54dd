/* The types of operators, and what may be assigned to. */
#include "glsl/parse/parser.h"

static bool is_numeric(glsl_type type) {
    return glsl_is_basic(type) && type.base != GLSL_BOOL;
}

static bool is_copyable(const glsl_parser *parser, glsl_type type) {
    return type.base != GLSL_VOID && (!glsl_has_array(type) || glsl_parses_300(parser)) &&
           !glsl_has_sampler(type) && !glsl_is_block(type);
}

/* NULL for a variable that can be written. */
static const char *read_only_kind(const glsl_parser *parser, const glsl_variable *variable) {
    if (variable->is_loop_index) {
        return "a loop's index";
    }
    switch (variable->storage) {
    case GLSL_CONST:
        return "a constant";
    case GLSL_ATTRIBUTE:
        return "an attribute";
    case GLSL_UNIFORM:
    case GLSL_BLOCK_UNIFORM:
    case GLSL_BUILTIN_UNIFORM:
        return "a uniform";
    case GLSL_BUILTIN_INPUT:
        return "an input";
    case GLSL_VARYING:
        return parser->shader->stage == REEL_FRAGMENT ? "an input" : NULL;
    default:
        return ((const variable_record *)variable)->is_const_parameter ? "a const parameter" : NULL;
    }
}

static bool repeats_component(const glsl_expression *swizzle) {
    unsigned seen = 0;
    for (unsigned i = 0; i < swizzle->type.rows; i++) {
        if (seen & (1u << swizzle->swizzle[i])) {
            return true;
        }
        seen |= 1u << swizzle->swizzle[i];
    }
    return false;
}

/* A vector is one row on the left, and one column on the right. */
static glsl_type product_type(glsl_type left, glsl_type right) {
    if ((left.columns > 1 ? left.columns : left.rows) != right.rows) {
        return glsl_basic_type(GLSL_VOID, 1, 1);
    }
    return left.columns > 1 ? glsl_basic_type(GLSL_FLOAT, left.rows, right.columns)
                            : glsl_basic_type(GLSL_FLOAT, right.columns, 1);
}

/* The type of an operator that can join an assignment, or void. */
static glsl_type arithmetic_type(glsl_operator op, glsl_type left, glsl_type right) {
    bool allowed = op >= GLSL_REMAINDER ? glsl_is_integer(left) && glsl_is_integer(right)
                                        : is_numeric(left) && is_numeric(right);
    if (allowed && op >= GLSL_SHIFT_LEFT) {
        return right.rows == 1 || right.rows == left.rows ? left : glsl_basic_type(GLSL_VOID, 1, 1);
    }
    if (allowed && left.base == right.base) {
        if (glsl_is_matrix_product(op, left, right)) {
            return product_type(left, right);
        }
        if (right.rows == 1 || glsl_type_equal(left, right)) {
            return left;
        }
        if (left.rows == 1) {
            return right;
        }
    }
    return glsl_basic_type(GLSL_VOID, 1, 1);
}

/* GLSL ES 1.00 sections 5.9 and 5.11. */
static glsl_type binary_type(const glsl_parser *parser, glsl_operator op, glsl_type left, glsl_type right) {
    if (op <= GLSL_DIVIDE || op >= GLSL_REMAINDER) {
        return arithmetic_type(op, left, right);
    }
    bool allowed;
    if (op <= GLSL_GREATER_EQUAL) {
        allowed = is_numeric(left) && left.rows == 1;
    } else if (op <= GLSL_NOT_EQUAL) {
        allowed = is_copyable(parser, left);
    } else {
        allowed = glsl_is_scalar(left, GLSL_BOOL);
    }
    return glsl_basic_type(allowed && glsl_type_equal(left, right) ? GLSL_BOOL : GLSL_VOID, 1, 1);
}

static bool takes_operand(glsl_operator op, glsl_type type) {
    if (op == GLSL_NOT) {
        return glsl_is_scalar(type, GLSL_BOOL);
    }
    return op == GLSL_COMPLEMENT ? glsl_is_integer(type) : is_numeric(type);
}

/* WebGL 2.0, "Disallowed variants of GLSL ES 3.00 operators". */
static void check_sequence_operand(glsl_parser *parser, reel_position position, glsl_type type) {
    if (type.base == GLSL_VOID || glsl_has_array(type) || glsl_is_block(type)) {
        PARSE_FAIL(parser, position, "',' does not take void, blocks or what holds an array in WebGL 2");
    }
}

/* Only then does the browser drop the other side of a decided '?:' before it derives precisions. */
static bool is_temporary(const glsl_expression *node) {
    return !node->is_constant && (node->kind != GLSL_VARIABLE || node->variable->storage == GLSL_LOCAL);
}

static noreturn void fail_operands(glsl_parser *parser, const glsl_expression *node) {
    PARSE_FAIL(parser, node->position, "'%s%s' does not take %s and %s", glsl_operator_text(node->op),
               node->kind == GLSL_ASSIGN ? "=" : "", glsl_describe_type(parser, node->operands[0]->type),
               glsl_describe_type(parser, node->operands[1]->type));
}

static glsl_expression *new_pair(glsl_parser *parser, glsl_expression_kind kind, reel_position position,
                                 const glsl_expression *left, const glsl_expression *right) {
    const glsl_expression *operands[] = {left, right};
    glsl_expression *node = glsl_new_node(parser, kind, position, operands, 2);
    /* A driver spells out each element. Only GLSL ES 3.00 compares or assigns arrays. */
    if (kind != GLSL_SEQUENCE && glsl_has_array(left->type)) {
        uint64_t scalars = glsl_type_scalars(left->type);
        node->size =
            glsl_saturate(node->size + scalars + (kind == GLSL_BINARY ? glsl_chain_size(scalars) : 0));
    }
    return node;
}

/* GLSL ES 1.00 section 5.8. */
void glsl_check_writable(glsl_parser *parser, const glsl_expression *target) {
    const glsl_variable *variable = glsl_root_variable(target);
    if (!variable) {
        PARSE_FAIL(parser, target->position, "only a variable or a part of one can be written");
    }
    for (const glsl_expression *part = target; part->kind != GLSL_VARIABLE; part = part->operands[0]) {
        if (part->kind == GLSL_SWIZZLE && repeats_component(part)) {
            PARSE_FAIL(parser, part->position, "a swizzle that repeats a component cannot be written");
        }
    }
    const char *kind = read_only_kind(parser, variable);
    if (kind) {
        PARSE_FAIL(parser, target->position, "'%s' is %s and cannot be written", variable->name, kind);
    }
    ((glsl_variable *)variable)->is_written = true;
}

void glsl_check_copy(glsl_parser *parser, reel_position position, glsl_type to, glsl_type from) {
    if (!glsl_type_equal(to, from)) {
        PARSE_FAIL(parser, position, "expected %s, not %s; GLSL ES converts only through constructors",
                   glsl_describe_type(parser, to), glsl_describe_type(parser, from));
    }
    if (!is_copyable(parser, to)) {
        PARSE_FAIL(parser, position, "%s cannot be assigned: it is or holds %s or a sampler",
                   glsl_describe_type(parser, to), glsl_parses_300(parser) ? "a block" : "an array");
    }
}

void glsl_check_condition(glsl_parser *parser, const glsl_expression *condition) {
    if (!glsl_is_scalar(condition->type, GLSL_BOOL)) {
        PARSE_FAIL(parser, condition->position, "a condition must be a bool, not %s",
                   glsl_describe_type(parser, condition->type));
    }
}

const glsl_expression *glsl_make_unary(glsl_parser *parser, reel_position position, glsl_operator op,
                                       const glsl_expression *operand) {
    if (!takes_operand(op, operand->type)) {
        PARSE_FAIL(parser, position, "'%s' does not take %s", glsl_operator_text(op),
                   glsl_describe_type(parser, operand->type));
    }
    glsl_expression *node =
        glsl_new_node(parser, op == GLSL_ADD ? GLSL_CONSTRUCT : GLSL_UNARY, position, &operand, 1);
    node->op = op;
    node->type = operand->type;
    if (op >= GLSL_PRE_INCREMENT && op <= GLSL_POST_DECREMENT) {
        glsl_check_writable(parser, operand);
        node->has_side_effects = true;
    }
    return glsl_finish_node(parser, node);
}

const glsl_expression *glsl_make_binary(glsl_parser *parser, reel_position position, glsl_operator op,
                                        const glsl_expression *left, const glsl_expression *right) {
    glsl_expression *node = new_pair(parser, GLSL_BINARY, position, left, right);
    node->op = op;
    node->type = binary_type(parser, op, left->type, right->type);
    if (node->type.base == GLSL_VOID) {
        fail_operands(parser, node);
    }
    if (op < GLSL_SHIFT_LEFT) {
        glsl_derive_precision(node); /* A shift has its left side's. */
    }
    return glsl_finish_node(parser, node);
}

const glsl_expression *glsl_make_assignment(glsl_parser *parser, reel_position position, glsl_operator op,
                                            const glsl_expression *left, const glsl_expression *right) {
    glsl_check_writable(parser, left);
    glsl_expression *node = new_pair(parser, GLSL_ASSIGN, position, left, right);
    node->op = op;
    node->type = left->type;
    node->has_side_effects = true;
    if (!op) {
        glsl_check_copy(parser, position, left->type, right->type);
    } else if (!glsl_type_equal(arithmetic_type(op, left->type, right->type), left->type)) {
        fail_operands(parser, node);
    }
    return node;
}

const glsl_expression *glsl_make_conditional(glsl_parser *parser, reel_position position,
                                             const glsl_expression *const operands[3]) {
    glsl_check_condition(parser, operands[0]);
    glsl_type type = operands[1]->type;
    if (!glsl_type_equal(type, operands[2]->type)) {
        PARSE_FAIL(parser, position, "'?:' needs one type on both sides, not %s and %s",
                   glsl_describe_type(parser, type), glsl_describe_type(parser, operands[2]->type));
    }
    if (type.base == GLSL_VOID && parser->shader->webgl2) {
        PARSE_FAIL(parser, position, "'?:' does not take void in WebGL 2");
    }
    if (!glsl_is_basic(type) && type.base != GLSL_VOID) {
        PARSE_FAIL(parser, position, "'?:' does not take arrays, structs or samplers in WebGL");
    }
    glsl_expression *node = glsl_new_node(parser, GLSL_CONDITIONAL, position, operands, 3);
    node->type = type;
    glsl_derive_precision(node);
    const glsl_expression *chosen = operands[0]->value ? operands[operands[0]->value->i ? 1 : 2] : NULL;
    if (chosen && chosen->type.precision && (node->is_constant || is_temporary(chosen))) {
        node->type.precision = chosen->type.precision;
    }
    return glsl_finish_node(parser, node);
}

const glsl_expression *glsl_make_sequence(glsl_parser *parser, reel_position position,
                                          const glsl_expression *left, const glsl_expression *right) {
    if (parser->shader->webgl2) {
        check_sequence_operand(parser, position, left->type);
        check_sequence_operand(parser, position, right->type);
    }
    glsl_expression *node = new_pair(parser, GLSL_SEQUENCE, position, left, right);
    node->is_constant &= !glsl_parses_300(parser);
    node->type = right->type;
    return glsl_finish_node(parser, node);
}
