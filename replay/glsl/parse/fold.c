/* Constant folding of everything but built-in functions: GLSL ES 1.00 section 5.10, and 3.00 section 4.3.3.
 */
#include "glsl/parse/fold.h"

static int32_t wrap(int64_t value) {
    return (int32_t)(uint32_t)value;
}

static int32_t int_arithmetic(glsl_operator op, int64_t left, int64_t right) {
    switch (op) {
    case GLSL_ADD:
        return wrap(left + right);
    case GLSL_SUBTRACT:
        return wrap(left - right);
    case GLSL_MULTIPLY:
        return wrap(left * right);
    case GLSL_DIVIDE:
        return right == 0 || left / right > INT32_MAX ? INT32_MAX : wrap(left / right);
    case GLSL_REMAINDER:
        if (right == 0) {
            return INT32_MAX;
        }
        return left < 0 || right < 0 ? 0 : wrap(left % right);
    case GLSL_BIT_AND:
        return wrap(left & right);
    case GLSL_BIT_OR:
        return wrap(left | right);
    case GLSL_BIT_XOR:
        return wrap(left ^ right);
    case GLSL_SHIFT_LEFT:
        return right < 0 || right > 31 ? 0 : wrap((uint32_t)left << right);
    default:
        return right < 0 || right > 31 ? 0 : wrap(left >> right);
    }
}

static uint32_t uint_arithmetic(glsl_operator op, glsl_scalar left, glsl_scalar right) {
    switch (op) {
    case GLSL_DIVIDE:
        return right.u ? left.u / right.u : UINT32_MAX;
    case GLSL_REMAINDER:
        return right.u ? left.u % right.u : UINT32_MAX;
    case GLSL_SHIFT_RIGHT:
        return right.u > 31 ? 0 : left.u >> right.u;
    default:
        return (uint32_t)int_arithmetic(op, left.i, right.i);
    }
}

static float float_arithmetic(glsl_operator op, float left, float right) {
    switch (op) {
    case GLSL_ADD:
        return left + right;
    case GLSL_SUBTRACT:
        return left - right;
    case GLSL_MULTIPLY:
        return left * right;
    default:
        return left / right;
    }
}

/* A vector is one row on the left, and one column on the right. */
static void multiply_matrices(const glsl_expression *left, const glsl_expression *right,
                              glsl_scalar *result) {
    unsigned size = right->type.rows;
    unsigned rows = left->type.columns > 1 ? left->type.rows : 1;
    for (unsigned column = 0; column < right->type.columns; column++) {
        for (unsigned row = 0; row < rows; row++) {
            for (unsigned i = 0; i < size; i++) {
                result[column * rows + row].f +=
                    left->value[i * rows + row].f * right->value[column * size + i].f;
            }
        }
    }
}

static void fold_arithmetic(const glsl_expression *node, glsl_scalar *result) {
    const glsl_expression *left = node->operands[0];
    const glsl_expression *right = node->operands[1];
    if (glsl_is_matrix_product(node->op, left->type, right->type)) {
        multiply_matrices(left, right, result);
        return;
    }
    for (uint32_t i = 0; i < glsl_type_scalars(node->type); i++) {
        if (node->type.base == GLSL_FLOAT) {
            result[i].f = float_arithmetic(node->op, glsl_component(left, i).f, glsl_component(right, i).f);
        } else {
            result[i] = glsl_fold_integers(node->op, node->type.base, glsl_component(left, i),
                                           glsl_component(right, i));
        }
    }
}

static bool values_equal(glsl_type type, const glsl_scalar *left, const glsl_scalar *right) {
    bool equal = true;
    if (type.structure && type.array_size) {
        for (uint32_t i = 0; equal && i < glsl_type_scalars(type); i += type.structure->scalars) {
            equal = values_equal(glsl_type_element(type), left + i, right + i);
        }
    } else if (type.structure) {
        for (uint32_t i = 0; equal && i < type.structure->field_count; i++) {
            const glsl_field *field = &type.structure->fields[i];
            equal = values_equal(field->type, left + field->offset, right + field->offset);
        }
    } else {
        for (uint32_t i = 0; equal && i < glsl_type_scalars(type); i++) {
            equal = glsl_fold_comparison(GLSL_EQUAL, type.base, left[i], right[i]);
        }
    }
    return equal;
}

static bool fold_boolean(const glsl_expression *node) {
    glsl_type type = node->operands[0]->type;
    const glsl_scalar *left = node->operands[0]->value;
    const glsl_scalar *right = node->operands[1]->value;
    switch (node->op) {
    case GLSL_AND:
        return left->i && right->i;
    case GLSL_OR:
        return left->i || right->i;
    case GLSL_EQUAL:
        return values_equal(type, left, right);
    case GLSL_XOR:
    case GLSL_NOT_EQUAL:
        return !values_equal(type, left, right);
    default:
        return glsl_fold_comparison(node->op, type.base, *left, *right);
    }
}

static void fold_unary(const glsl_expression *node, glsl_scalar *result) {
    const glsl_scalar *operand = node->operands[0]->value;
    for (uint32_t i = 0; i < glsl_type_scalars(node->type); i++) {
        if (node->type.base == GLSL_FLOAT) {
            result[i].f = -operand[i].f;
        } else if (node->op == GLSL_COMPLEMENT) {
            result[i].u = ~operand[i].u;
        } else {
            result[i].i = node->op == GLSL_NOT ? !operand[i].i : wrap(-(int64_t)operand[i].i);
        }
    }
}

static glsl_scalar convert(glsl_scalar value, glsl_base from, glsl_base to) {
    if (from == to) {
        return value;
    }
    if (to == GLSL_FLOAT) {
        return (glsl_scalar){.f = from == GLSL_UINT ? (float)value.u : (float)value.i};
    }
    if (to == GLSL_BOOL) {
        return (glsl_scalar){.i = from == GLSL_FLOAT ? value.f != 0.0f : value.i != 0};
    }
    if (from != GLSL_FLOAT) {
        return value;
    }
    if (to == GLSL_UINT && value.f >= 0.0f) {
        return (glsl_scalar){.u = value.f < 0x1p63f ? (uint32_t)(int64_t)value.f : 0};
    }
    return (glsl_scalar){.i = value.f >= -0x1p31f && value.f < 0x1p31f ? (int32_t)value.f : INT32_MIN};
}

static void fold_constructor(const glsl_expression *node, glsl_scalar *result) {
    for (glsl_source at = {node}; glsl_next_source(&at);) {
        result[at.index] = at.is_identity
                               ? (glsl_scalar){.f = at.identity}
                               : convert(node->operands[at.operand]->value[at.offset], at.from, at.to);
    }
}

void glsl_fold_operation(const glsl_expression *node, glsl_scalar *result) {
    switch (node->kind) {
    case GLSL_SWIZZLE:
        for (unsigned i = 0; i < node->type.rows; i++) {
            result[i] = node->operands[0]->value[node->swizzle[i]];
        }
        break;
    case GLSL_UNARY:
        fold_unary(node, result);
        break;
    case GLSL_BINARY:
        if (node->type.base == GLSL_BOOL) {
            result->i = fold_boolean(node);
        } else {
            fold_arithmetic(node, result);
        }
        break;
    case GLSL_CONSTRUCT:
        fold_constructor(node, result);
        break;
    default:
        glsl_fold_builtin(node, result);
    }
}

static const glsl_scalar *compute(glsl_context *context, const glsl_expression *node) {
    /* Comparing large structs takes time but no memory, so the memory limit does not bound it. */
    context->folded_scalars += glsl_type_scalars(node->operands[0]->type);
    if (context->folded_scalars > GLSL_MAX_FOLDED_SCALARS) {
        glsl_fail(context, node->position, "constant expressions read more than the limit of %d scalars",
                  GLSL_MAX_FOLDED_SCALARS);
    }
    glsl_scalar *result = glsl_alloc(context, glsl_type_scalars(node->type) * sizeof *result);
    glsl_fold_operation(node, result);
    return result;
}

glsl_scalar glsl_fold_integers(glsl_operator op, glsl_base base, glsl_scalar left, glsl_scalar right) {
    return base == GLSL_UINT ? (glsl_scalar){.u = uint_arithmetic(op, left, right)}
                             : (glsl_scalar){.i = int_arithmetic(op, left.i, right.i)};
}

bool glsl_fold_comparison(glsl_operator op, glsl_base base, glsl_scalar left, glsl_scalar right) {
    double a = glsl_scalar_number(left, base);
    double b = glsl_scalar_number(right, base);
    switch (op) {
    case GLSL_LESS:
        return a < b;
    case GLSL_GREATER:
        return a > b;
    case GLSL_LESS_EQUAL:
        return a <= b;
    case GLSL_GREATER_EQUAL:
        return a >= b;
    case GLSL_EQUAL:
        return a == b;
    default:
        return a != b;
    }
}

const glsl_scalar *glsl_fold(glsl_context *context, const glsl_expression *node) {
    const glsl_expression *const *operands = node->operands;
    if (node->kind == GLSL_CALL) {
        return NULL;
    }
    if (node->kind == GLSL_CONDITIONAL) {
        return operands[0]->value ? operands[operands[0]->value->i ? 1 : 2]->value : NULL;
    }
    if (node->kind == GLSL_SEQUENCE) {
        return operands[0]->has_side_effects ? NULL : operands[1]->value;
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (!operands[i]->value) {
            return NULL;
        }
    }
    if (node->kind == GLSL_INDEX) {
        return operands[0]->value + (size_t)operands[1]->value->i * glsl_type_scalars(node->type);
    }
    if (node->kind == GLSL_FIELD) {
        return operands[0]->value + operands[0]->type.structure->fields[node->field].offset;
    }
    return compute(context, node);
}
