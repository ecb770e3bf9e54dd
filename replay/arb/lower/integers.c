/* Integers as whole floats, and the obstacles where GLSL ES 3.00 asks more of them than that. */
#include "arb/lower/state.h"

#include "glsl/parse/fold.h"

#include <math.h>

static const double largest_exact = 1 << 24;

ir_ref lower_with_sign_of(ir_graph *graph, ir_ref magnitude, ir_ref x) {
    return ir_select(graph, ir_less(graph, x, IR_ZERO), ir_neg(magnitude), magnitude);
}

ir_ref lower_truncate(ir_graph *graph, ir_ref x) {
    return ir_has(graph, x, IR_WHOLE) ? x : lower_with_sign_of(graph, ir_floor(graph, ir_abs(graph, x)), x);
}

/* The added half keeps an exact quotient from falling just short through the rounded reciprocal. */
static ir_ref divide_integers(ir_graph *graph, ir_ref a, ir_ref b) {
    if (ir_is_constant(graph, a) && ir_is_constant(graph, b) && b != IR_ZERO) {
        return ir_constant(graph, (float)trunc((double)ir_value(graph, a) / ir_value(graph, b)));
    }
    ir_ref dividend = ir_add(graph, ir_abs(graph, a), ir_constant(graph, 0.5f));
    ir_ref quotient = ir_floor(graph, ir_div(graph, dividend, ir_abs(graph, b)));
    ir_ref sign = ir_is_constant(graph, b) ? ir_neg_if(a, ir_is_negated(b)) : ir_mul(graph, a, b);
    return lower_with_sign_of(graph, quotient, sign);
}

static ir_ref obstacle(lowering *state, reel_position position, const char *subject, ir_ref a, ir_ref b) {
    return lower_obstacle(state, &(arb_finding){REEL_ARB_INTEGERS, position, subject}, IR_ZERO,
                          (ir_ref[]){a, b}, 2);
}

/* GLSL ES 1.00 promises no more of an int than a float has. */
ir_ref lower_number(lowering *state, reel_position position, glsl_scalar scalar, glsl_base base) {
    double number = glsl_scalar_number(scalar, base);
    if (base != GLSL_FLOAT && state->shader->version == 300 && fabs(number) > largest_exact) {
        return obstacle(state, position, "a number past 2^24", IR_ZERO, IR_ZERO);
    }
    return ir_constant(state->graph, (float)number);
}

ir_ref lower_to_unsigned(lowering *state, reel_position position, ir_ref x, glsl_base from) {
    if (from == GLSL_FLOAT) {
        return ir_floor(state->graph, ir_abs(state->graph, x));
    }
    bool may_wrap = from == GLSL_INT && !ir_has(state->graph, x, IR_NOT_NEGATIVE);
    return may_wrap ? obstacle(state, position, "uint", x, x) : x;
}

static glsl_scalar constant_bits(const ir_graph *graph, ir_ref constant) {
    return (glsl_scalar){.i = (int32_t)fmax(fmin(ir_value(graph, constant), INT32_MAX), INT32_MIN)};
}

static glsl_scalar fold(glsl_operator op, glsl_base base, glsl_scalar a, glsl_scalar b) {
    if (op == GLSL_COMPLEMENT) {
        return (glsl_scalar){.u = ~b.u};
    }
    return glsl_fold_integers(op == GLSL_NEGATE ? GLSL_SUBTRACT : op, base, a, b);
}

ir_ref lower_integer_operation(lowering *state, reel_position position, glsl_operator op, glsl_base base,
                               ir_ref a, ir_ref b) {
    ir_graph *graph = state->graph;
    bool divides_by_zero = (op == GLSL_DIVIDE || op == GLSL_REMAINDER) && b == IR_ZERO;
    if (state->shader->version == 300 && ir_is_constant(graph, a) && ir_is_constant(graph, b) &&
        !divides_by_zero) {
        return lower_number(state, position, fold(op, base, constant_bits(graph, a), constant_bits(graph, b)),
                            base);
    }
    switch (op) {
    case GLSL_ADD:
        return ir_add(graph, a, b);
    case GLSL_MULTIPLY:
        return ir_mul(graph, a, b);
    case GLSL_DIVIDE:
        return divide_integers(graph, a, b);
    case GLSL_REMAINDER:
        return ir_sub(graph, a, ir_mul(graph, b, divide_integers(graph, a, b)));
    default:
        /* A uint that goes below 0 wraps round. */
        if (base == GLSL_INT && (op == GLSL_SUBTRACT || op == GLSL_NEGATE)) {
            return ir_sub(graph, a, b);
        }
        return obstacle(state, position, glsl_operator_text(op), a, b);
    }
}
