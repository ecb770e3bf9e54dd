/*
 * Constant folding, in 32-bit floats and in the browser's order of operations, since the results end up in
 * pixels. Where the language leaves a result undefined it is the browser's too, which is mostly 0.
 */
#ifndef GLSL_PARSE_FOLD_H
#define GLSL_PARSE_FOLD_H

#include "glsl/front/context.h"

/* The value of a typed node, or NULL when the values of its operands do not give one. */
const glsl_scalar *glsl_fold(glsl_context *context, const glsl_expression *node);

/* For a swizzle, an operator, a constructor or a built-in whose operands have values. `result` starts as
 * zeros. */
void glsl_fold_operation(const glsl_expression *node, glsl_scalar *result);

/* The same for a built-in alone. */
void glsl_fold_builtin(const glsl_expression *call, glsl_scalar *result);

/* The same for a function or an overload that only GLSL ES 3.00 has. False, with nothing done, for another.
 */
bool glsl_fold_builtin_of_300(const glsl_expression *call, glsl_scalar *result);

/* Whether the language leaves this component of such a call undefined. */
bool glsl_fold_is_undefined(const glsl_expression *call, uint32_t index);

/* Arithmetic or an operator on bits, for two ints or two uints. */
glsl_scalar glsl_fold_integers(glsl_operator op, glsl_base base, glsl_scalar left, glsl_scalar right);

/* `op` is from GLSL_LESS to GLSL_NOT_EQUAL. */
bool glsl_fold_comparison(glsl_operator op, glsl_base base, glsl_scalar left, glsl_scalar right);

/* A scalar stands for a vector of itself. */
static inline glsl_scalar glsl_component(const glsl_expression *operand, uint32_t index) {
    return operand->value[operand->type.rows > 1 ? index : 0];
}

#endif
