/* The built-in functions that both versions of the language have, apart from fetches. */
#include "arb/lower/state.h"
#include "arb/lower/trigonometry.h"

#include <math.h>

static ir_ref times(ir_graph *graph, ir_ref x, double factor) {
    return ir_mul(graph, x, ir_constant(graph, (float)factor));
}

static ir_ref sign(ir_graph *graph, ir_ref x) {
    ir_ref is_positive = ir_less(graph, IR_ZERO, x);
    ir_ref is_negative = ir_less(graph, x, IR_ZERO);
    if (graph->stage == REEL_FRAGMENT) {
        return ir_select(graph, is_negative, ir_neg(IR_ONE), is_positive);
    }
    return ir_sub(graph, is_positive, is_negative);
}

static ir_ref modulo(ir_graph *graph, ir_ref x, ir_ref y) {
    ir_ref quotient = ir_div(graph, x, y);
    return ir_sub(graph, x, ir_mul(graph, y, ir_floor(graph, quotient)));
}

static ir_ref smoothstep(ir_graph *graph, ir_ref low, ir_ref high, ir_ref x) {
    ir_ref offset = ir_sub(graph, x, low);
    ir_ref t = ir_saturate(graph, ir_div(graph, offset, ir_sub(graph, high, low)));
    ir_ref slope = ir_add(graph, times(graph, t, -2), ir_constant(graph, 3));
    return ir_mul(graph, ir_mul(graph, t, t), slope);
}

static ir_ref tangent(ir_graph *graph, ir_ref x) {
    ir_ref sine = lower_sin(graph, x);
    return ir_div(graph, sine, lower_cos(graph, x));
}

/* One component of a function that works on each by itself. A second operand that is absent is 1. */
static ir_ref component(ir_graph *graph, glsl_builtin_function function, const ir_ref in[3]) {
    switch (function) {
    case GLSL_FN_RADIANS:
        return times(graph, in[0], M_PI / 180);
    case GLSL_FN_DEGREES:
        return times(graph, in[0], 180 / M_PI);
    case GLSL_FN_SIN:
        return lower_sin(graph, in[0]);
    case GLSL_FN_COS:
        return lower_cos(graph, in[0]);
    case GLSL_FN_TAN:
        return tangent(graph, in[0]);
    case GLSL_FN_ASIN:
        return lower_asin(graph, in[0]);
    case GLSL_FN_ACOS:
        return lower_acos(graph, in[0]);
    case GLSL_FN_ATAN:
        return lower_atan(graph, in[0], in[1]);
    case GLSL_FN_POW:
        return ir_pow(graph, in[0], in[1]);
    case GLSL_FN_EXP:
        return ir_pow(graph, ir_constant(graph, (float)M_E), in[0]);
    case GLSL_FN_LOG:
        return times(graph, ir_function(graph, IR_LG2, in[0]), M_LN2);
    case GLSL_FN_EXP2:
        return ir_function(graph, IR_EX2, in[0]);
    case GLSL_FN_LOG2:
        return ir_function(graph, IR_LG2, in[0]);
    case GLSL_FN_SQRT:
        return ir_sqrt(graph, in[0]);
    case GLSL_FN_INVERSESQRT:
        return ir_function(graph, IR_RSQ, in[0]);
    case GLSL_FN_ABS:
        return ir_abs(graph, in[0]);
    case GLSL_FN_SIGN:
        return sign(graph, in[0]);
    case GLSL_FN_FLOOR:
        return ir_floor(graph, in[0]);
    case GLSL_FN_CEIL:
        return ir_neg(ir_floor(graph, ir_neg(in[0])));
    case GLSL_FN_FRACT:
        return ir_fract(graph, in[0]);
    case GLSL_FN_MOD:
        return modulo(graph, in[0], in[1]);
    case GLSL_FN_MIN:
        return ir_min(graph, in[0], in[1]);
    case GLSL_FN_MAX:
        return ir_max(graph, in[0], in[1]);
    case GLSL_FN_CLAMP:
        return ir_min(graph, ir_max(graph, in[0], in[1]), in[2]);
    case GLSL_FN_MIX:
        return ir_mix(graph, in[0], in[1], in[2]);
    case GLSL_FN_STEP:
        return ir_greater_equal(graph, in[1], in[0]);
    case GLSL_FN_SMOOTHSTEP:
        return smoothstep(graph, in[0], in[1], in[2]);
    case GLSL_FN_MATRIX_COMP_MULT:
        return ir_mul(graph, in[0], in[1]);
    case GLSL_FN_NOT:
        return ir_not(graph, in[0]);
    default:
        return lower_compare(graph, glsl_relation(function), in[0], in[1]);
    }
}

static ir_ref derivative(lowering *state, const glsl_expression *call, ir_ref value) {
    if (!lower_may_use(state, REEL_ARB_DERIVATIVES)) {
        const char *name = glsl_builtin_function_name(call->builtin, state->shader->stage);
        arb_finding finding = {REEL_ARB_DERIVATIVES, call->position, name, true};
        return lower_obstacle(state, &finding, IR_ZERO, &value, 1);
    }
    ir_graph *graph = state->graph;
    if (call->builtin != GLSL_FN_FWIDTH) {
        return ir_make(graph, call->builtin == GLSL_FN_DFDX ? IR_DDX : IR_DDY, 1, value, 0, 0);
    }
    ir_ref across = ir_abs(graph, ir_make(graph, IR_DDX, 1, value, 0, 0));
    ir_ref up = ir_abs(graph, ir_make(graph, IR_DDY, 1, value, 0, 0));
    return ir_add(graph, across, up);
}

static void each_component(lowering *state, const glsl_expression *call, const ir_ref *const *arguments,
                           ir_ref *result) {
    for (uint32_t i = 0; i < glsl_type_scalars(call->type); i++) {
        ir_ref in[3] = {IR_ZERO, IR_ONE, IR_ZERO};
        for (uint32_t j = 0; j < call->operand_count; j++) {
            in[j] = arguments[j][i % glsl_type_scalars(call->operands[j]->type)];
        }
        if (i % call->type.rows == 0) {
            lower_next_vector(state);
        }
        if (call->builtin == GLSL_FN_MIX && call->operands[2]->type.base == GLSL_BOOL) {
            result[i] = ir_select(state->graph, in[2], in[1], in[0]);
        } else if (!glsl_is_derivative(call->builtin)) {
            result[i] = component(state->graph, call->builtin, in);
        } else if (!ir_is_constant(state->graph, in[0])) {
            result[i] = derivative(state, call, in[0]);
        }
    }
}

/* result = a * scale + b, where b may be NULL. */
static void scale_and_add(lowering *state, ir_ref *result, const ir_ref *a, ir_ref scale, const ir_ref *b,
                          int size) {
    lower_next_vector(state);
    for (int i = 0; i < size; i++) {
        result[i] = ir_mul_add(state->graph, a[i], scale, b ? b[i] : IR_ZERO);
    }
    lower_next_vector(state);
}

static ir_ref length(ir_graph *graph, const ir_ref *v, int size) {
    return size == 1 ? ir_abs(graph, v[0]) : ir_sqrt(graph, ir_dot(graph, v, v, size));
}

static void cross(ir_graph *graph, ir_ref *result, const ir_ref *a, const ir_ref *b) {
    for (int i = 0; i < 3; i++) {
        ir_ref positive = ir_mul(graph, a[(i + 1) % 3], b[(i + 2) % 3]);
        result[i] = ir_sub(graph, positive, ir_mul(graph, a[(i + 2) % 3], b[(i + 1) % 3]));
    }
}

static void select_each(lowering *state, ir_ref *result, ir_ref condition, const ir_ref *if_true,
                        const ir_ref *if_false, int size) {
    lower_next_vector(state);
    for (int i = 0; i < size; i++) {
        result[i] = ir_select(state->graph, condition, if_true[i], if_false[i]);
    }
}

static void refract(lowering *state, ir_ref *result, const ir_ref *const *arguments, int size) {
    static const ir_ref ZEROS[4] = {IR_ZERO};
    ir_graph *graph = state->graph;
    ir_ref eta = arguments[2][0];
    ir_ref cosine = ir_dot(graph, arguments[1], arguments[0], size);
    ir_ref sine_squared = ir_sub(graph, IR_ONE, ir_mul(graph, cosine, cosine));
    ir_ref k = ir_sub(graph, IR_ONE, ir_mul(graph, ir_mul(graph, eta, eta), sine_squared));
    ir_ref bend = ir_mul_add(graph, eta, cosine, ir_sqrt(graph, k));
    scale_and_add(state, result, arguments[0], eta, NULL, size);
    scale_and_add(state, result, arguments[1], ir_neg(bend), result, size);
    ir_ref passes = ir_greater_equal(graph, k, IR_ZERO);
    if (graph->stage == REEL_VERTEX) {
        /* RSQ takes the magnitude of k, so the side that is not taken is finite. */
        scale_and_add(state, result, result, passes, NULL, size);
    } else {
        select_each(state, result, passes, result, ZEROS, size);
    }
}

/* Whether any component is true, or with `invert`, whether any is false. */
static ir_ref any(lowering *state, const ir_ref *v, int size, bool invert) {
    static const ir_ref ONES[4] = {IR_ONE, IR_ONE, IR_ONE, IR_ONE};
    ir_graph *graph = state->graph;
    if (size == 2) {
        return invert ? ir_not(graph, ir_and(graph, v[0], v[1])) : ir_or(graph, v[0], v[1]);
    }
    ir_ref count = ir_dot(graph, v, ONES, size);
    return invert ? ir_less(graph, count, ir_constant(graph, (float)size)) : ir_less(graph, IR_ZERO, count);
}

const ir_ref *lower_builtin(lowering *state, const glsl_expression *call, const ir_ref *const *arguments) {
    ir_graph *graph = state->graph;
    ir_ref *result = lower_new_value(state, glsl_type_scalars(call->type));
    if (!result) {
        return NULL;
    }
    const ir_ref *first = arguments[0];
    int size = call->operands[0]->type.rows;
    ir_ref scratch[4];
    switch (call->builtin) {
    case GLSL_FN_LENGTH:
        result[0] = length(graph, first, size);
        break;
    case GLSL_FN_DISTANCE:
        scale_and_add(state, scratch, arguments[1], ir_neg(IR_ONE), first, size);
        result[0] = length(graph, scratch, size);
        break;
    case GLSL_FN_DOT:
        result[0] = ir_dot(graph, first, arguments[1], size);
        break;
    case GLSL_FN_CROSS:
        cross(graph, result, first, arguments[1]);
        break;
    case GLSL_FN_NORMALIZE:
        scale_and_add(state, result, first, ir_function(graph, IR_RSQ, ir_dot(graph, first, first, size)),
                      NULL, size);
        break;
    case GLSL_FN_FACEFORWARD:
        for (int i = 0; i < size; i++) {
            scratch[i] = ir_neg(first[i]);
        }
        select_each(state, result, ir_less(graph, ir_dot(graph, arguments[2], arguments[1], size), IR_ZERO),
                    first, scratch, size);
        break;
    case GLSL_FN_REFLECT:
        scale_and_add(state, result, arguments[1], times(graph, ir_dot(graph, arguments[1], first, size), -2),
                      first, size);
        break;
    case GLSL_FN_REFRACT:
        refract(state, result, arguments, size);
        break;
    case GLSL_FN_ANY:
        result[0] = any(state, first, size, false);
        break;
    case GLSL_FN_ALL:
        result[0] = ir_not(graph, any(state, first, size, true));
        break;
    default:
        each_component(state, call, arguments, result);
    }
    return result;
}
