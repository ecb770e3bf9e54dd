/* The built-in functions that GLSL ES 3.00 adds, apart from fetches and modf. */
#include "arb/lower/state.h"

#include <math.h>

static ir_ref half_of(ir_graph *graph, ir_ref x) {
    return ir_mul(graph, x, ir_constant(graph, 0.5f));
}

static ir_ref exponential(ir_graph *graph, ir_ref x) {
    return ir_function(graph, IR_EX2, ir_mul(graph, x, ir_constant(graph, (float)M_LOG2E)));
}

static ir_ref logarithm(ir_graph *graph, ir_ref x) {
    return ir_mul(graph, ir_function(graph, IR_LG2, x), ir_constant(graph, (float)M_LN2));
}

/* (e^x + sign * e^-x) / 2 */
static ir_ref hyperbolic(ir_graph *graph, ir_ref x, bool subtracts) {
    ir_ref rising = exponential(graph, x);
    return half_of(graph, ir_add(graph, rising, ir_neg_if(ir_rcp(graph, rising), subtracts)));
}

/* This form stays finite where e^2x does not. */
static ir_ref hyperbolic_tangent(ir_graph *graph, ir_ref x) {
    ir_ref sum = ir_add(graph, exponential(graph, ir_add(graph, x, x)), IR_ONE);
    return ir_sub(graph, IR_ONE, ir_div(graph, ir_constant(graph, 2), sum));
}

/* log(x + sqrt(x * x + term)) */
static ir_ref area(ir_graph *graph, ir_ref x, ir_ref term) {
    return logarithm(graph, ir_add(graph, x, ir_sqrt(graph, ir_mul_add(graph, x, x, term))));
}

static ir_ref area_sine(ir_graph *graph, ir_ref x) {
    return lower_with_sign_of(graph, area(graph, ir_abs(graph, x), IR_ONE), x);
}

static ir_ref area_tangent(ir_graph *graph, ir_ref x) {
    ir_ref above = ir_add(graph, IR_ONE, x);
    return half_of(graph, logarithm(graph, ir_div(graph, above, ir_sub(graph, IR_ONE, x))));
}

/* Adding a half first would round 0.49999997 up. */
static ir_ref round_to_even(ir_graph *graph, ir_ref x) {
    ir_ref half = ir_constant(graph, 0.5f);
    ir_ref below = ir_floor(graph, x);
    ir_ref rest = ir_fract(graph, x);
    ir_ref is_odd = ir_less(graph, IR_ZERO, ir_fract(graph, half_of(graph, below)));
    ir_ref tie_goes_up = ir_and(graph, is_odd, ir_greater_equal(graph, rest, half));
    return ir_add(graph, below, ir_or(graph, tie_goes_up, ir_less(graph, half, rest)));
}

/* The functions from sinh to roundEven. */
static ir_ref component(ir_graph *graph, glsl_builtin_function function, ir_ref x) {
    switch (function) {
    case GLSL_FN_SINH:
    case GLSL_FN_COSH:
        return hyperbolic(graph, x, function == GLSL_FN_SINH);
    case GLSL_FN_TANH:
        return hyperbolic_tangent(graph, x);
    case GLSL_FN_ASINH:
        return area_sine(graph, x);
    case GLSL_FN_ACOSH:
        return area(graph, x, ir_neg(IR_ONE));
    case GLSL_FN_ATANH:
        return area_tangent(graph, x);
    case GLSL_FN_TRUNC:
        return lower_truncate(graph, x);
    default:
        return round_to_even(graph, x);
    }
}

/* Of the part of a matrix whose columns and rows have a bit in the masks. Equal minors become one node. */
static ir_ref determinant(ir_graph *graph, const ir_ref *matrix, int size, unsigned columns, unsigned rows) {
    if (!columns) {
        return IR_ONE;
    }
    int column = __builtin_ctz(columns);
    ir_ref sum = IR_ZERO;
    bool is_negative = false;
    for (int row = 0; row < size; row++) {
        if (rows >> row & 1) {
            ir_ref minor = determinant(graph, matrix, size, columns & ~(1u << column), rows & ~(1u << row));
            sum = ir_mul_add(graph, ir_neg_if(matrix[column * size + row], is_negative), minor, sum);
            is_negative = !is_negative;
        }
    }
    return sum;
}

/* One scalar of the functions from outerProduct to inverse. */
static ir_ref matrix_scalar(ir_graph *graph, const glsl_expression *call, const ir_ref *const *arguments,
                            int column, int row) {
    const ir_ref *first = arguments[0];
    int size = call->operands[0]->type.rows;
    if (call->builtin == GLSL_FN_OUTER_PRODUCT) {
        return ir_mul(graph, first[row], arguments[1][column]);
    }
    if (call->builtin == GLSL_FN_TRANSPOSE) {
        return first[row * size + column];
    }
    unsigned all = (1u << size) - 1;
    ir_ref whole = determinant(graph, first, size, all, all);
    if (call->builtin == GLSL_FN_DETERMINANT) {
        return whole;
    }
    ir_ref minor = determinant(graph, first, size, all & ~(1u << row), all & ~(1u << column));
    return ir_div(graph, ir_neg_if(minor, (column + row) % 2), whole);
}

const ir_ref *lower_builtin_300(lowering *state, const glsl_expression *call,
                                const ir_ref *const *arguments) {
    glsl_builtin_function function = call->builtin;
    int rows = call->type.rows;
    ir_ref *result = lower_new_value(state, glsl_type_scalars(call->type));
    if (!result) {
        return NULL;
    }
    if (function == GLSL_FN_ISNAN || function == GLSL_FN_ISINF) {
        lower_block_call(state, call, arguments, (arb_finding){REEL_ARB_NAN_TEST, .has_substitute = true},
                         result);
    } else if (glsl_works_on_bits(function)) {
        lower_block_call(state, call, arguments, (arb_finding){REEL_ARB_INTEGERS}, result);
    } else if (glsl_is_interpolation(function)) {
        memcpy(result, arguments[0], (size_t)rows * sizeof *result);
        lower_block_call(state, call, arguments,
                         (arb_finding){REEL_ARB_INTERPOLATION, .has_substitute = true}, result);
    } else {
        for (int i = 0; i < rows * call->type.columns; i++) {
            if (i % rows == 0) {
                lower_next_vector(state);
            }
            result[i] = function >= GLSL_FN_OUTER_PRODUCT
                            ? matrix_scalar(state->graph, call, arguments, i / rows, i % rows)
                            : component(state->graph, function, arguments[0][i]);
        }
    }
    return result;
}
