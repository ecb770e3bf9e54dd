/* The cases that GLSL ES 3.00 leaves undefined, in sections 5.4.1 and 5.9 and in chapter 8. */
#include "glsl/run/defined.h"

#include "glsl/parse/fold.h"

#include <math.h>

static double operand_at(const glsl_expression *node, uint32_t operand, uint32_t index) {
    return glsl_scalar_number(glsl_component(node->operands[operand], index),
                              node->operands[operand]->type.base);
}

static bool integer_operation_is_defined(const glsl_expression *node, uint32_t index) {
    double left = operand_at(node, 0, index);
    double right = operand_at(node, 1, index);
    switch (node->op) {
    case GLSL_DIVIDE:
        return right != 0;
    case GLSL_REMAINDER:
        return left >= 0 && right > 0;
    case GLSL_SHIFT_LEFT:
    case GLSL_SHIFT_RIGHT:
        return right >= 0 && right < 32;
    default:
        return true;
    }
}

static bool is_all_zeros(const glsl_scalar *value, glsl_type type) {
    bool is_zero = true;
    for (uint32_t i = 0; i < glsl_type_scalars(type); i++) {
        is_zero &= value[i].f == 0;
    }
    return is_zero;
}

static bool function_is_defined(const glsl_expression *call, const glsl_scalar *result, uint32_t index) {
    switch (call->builtin) {
    case GLSL_FN_CLAMP:
        return operand_at(call, 1, index) <= operand_at(call, 2, index);
    case GLSL_FN_ACOSH:
        return operand_at(call, 0, index) >= 1;
    case GLSL_FN_ATANH:
        return fabs(operand_at(call, 0, index)) < 1;
    case GLSL_FN_NORMALIZE:
    case GLSL_FN_INVERSE:
        return !is_all_zeros(result, call->type); /* Which folding gives in place of dividing by zero. */
    default:
        return !glsl_fold_is_undefined(call, index);
    }
}

static bool conversions_are_defined(const glsl_expression *node) {
    bool fits = true;
    for (glsl_source at = {node}; fits && glsl_next_source(&at);) {
        if (!at.is_identity && at.from == GLSL_FLOAT && (at.to == GLSL_INT || at.to == GLSL_UINT)) {
            float value = node->operands[at.operand]->value[at.offset].f;
            fits = at.to == GLSL_INT ? value >= -0x1p31f && value < 0x1p31f : value >= 0 && value < 0x1p32f;
        }
    }
    return fits;
}

bool glsl_result_is_defined(const glsl_expression *node, const glsl_scalar *result) {
    bool is_defined = node->kind != GLSL_CONSTRUCT || conversions_are_defined(node);
    for (uint32_t i = 0; is_defined && i < glsl_type_scalars(node->type); i++) {
        if (node->type.base == GLSL_FLOAT && !isfinite(result[i].f)) {
            is_defined = false;
        } else if (node->kind == GLSL_BUILTIN_CALL) {
            is_defined = function_is_defined(node, result, i);
        } else if (node->kind == GLSL_BINARY && glsl_type_is_integer(node->type)) {
            is_defined = integer_operation_is_defined(node, i);
        }
    }
    return is_defined;
}
