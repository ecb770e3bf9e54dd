/* Makes the nodes of arithmetic, with constants folded and identities applied on the way. */
#include "arb/ir/fold.h"

#include <float.h>
#include <math.h>

static uint32_t infer_facts(const ir_graph *graph, const ir_node *node) {
    uint32_t a = ir_facts(graph, node->operands[0]);
    uint32_t b = ir_facts(graph, node->operands[1]);
    switch (node->op) {
    case IR_ADD:
        return a & b & (IR_NOT_NEGATIVE | IR_WHOLE);
    case IR_MUL:
    case IR_MIN:
        return a & b;
    case IR_MAX:
        return (a & b) | ((a | b) & IR_NOT_NEGATIVE);
    case IR_ABS:
        return a | IR_NOT_NEGATIVE;
    case IR_FLR:
        return a | IR_WHOLE;
    case IR_SLT:
    case IR_SGE:
        return IR_BOOLEAN;
    case IR_SAT:
        return IR_UNIT;
    case IR_FRC: /* Not IR_UNIT, which also promises that there is no NaN. */
    case IR_RSQ:
    case IR_EX2:
    case IR_POW:
        return IR_NOT_NEGATIVE;
    case IR_RCP:
        return a & IR_NOT_NEGATIVE;
    case IR_SELECT:
        return b & ir_facts(graph, node->operands[2]);
    default:
        return 0;
    }
}

ir_ref ir_make(ir_graph *graph, ir_op op, int count, ir_ref a, ir_ref b, ir_ref c) {
    ir_node node = {.op = op, .count = count, .operands = {a, count > 1 ? b : 0, count > 2 ? c : 0}};
    node.facts = infer_facts(graph, &node);
    return ir_intern(graph, &node);
}

static ir_ref unary(ir_graph *graph, ir_op op, ir_ref x) {
    return ir_make(graph, op, 1, x, 0, 0);
}

static ir_ref binary(ir_graph *graph, ir_op op, ir_ref a, ir_ref b) {
    return ir_make(graph, op, 2, a, b, 0);
}

static ir_ref operand(const ir_graph *graph, ir_ref ref, int i) {
    return ir_at(graph, ref)->operands[i];
}

ir_ref ir_constant(ir_graph *graph, float value) {
    float size = isnan(value) ? 0 : fminf(fabsf(value), FLT_MAX);
    ir_node node = {.op = IR_CONSTANT, .value = size, .facts = IR_NOT_NEGATIVE};
    node.facts |= (size <= 1 ? IR_AT_MOST_ONE : 0) | (floorf(size) == size ? IR_WHOLE : 0);
    return ir_neg_if(ir_intern(graph, &node), value < 0);
}

/* Puts a constant second. True when both are constants. */
static bool constant_last(const ir_graph *graph, ir_ref *a, ir_ref *b) {
    if (!ir_is_constant(graph, *a)) {
        return false;
    }
    ir_ref first = *a;
    *a = *b;
    *b = first;
    return ir_is_constant(graph, *a);
}

/* Whether `x` minus `subtrahend` is x - floor(x). */
static bool is_floor_of(const ir_graph *graph, ir_ref subtrahend, ir_ref x) {
    return ir_is(graph, subtrahend, IR_FLR) && operand(graph, subtrahend, 0) == x;
}

ir_ref ir_add(ir_graph *graph, ir_ref a, ir_ref b) {
    if (constant_last(graph, &a, &b)) {
        return ir_constant(graph, ir_value(graph, a) + ir_value(graph, b));
    }
    if (b == IR_ZERO) {
        return a;
    }
    if (a == ir_neg(b)) {
        return IR_ZERO;
    }
    if (is_floor_of(graph, ir_neg(b), a)) {
        return ir_fract(graph, a);
    }
    if (is_floor_of(graph, ir_neg(a), b)) {
        return ir_fract(graph, b);
    }
    ir_ref opposite;
    if (ir_find(graph, &(ir_node){.op = IR_ADD, .count = 2, .operands = {ir_neg(a), ir_neg(b)}}, &opposite)) {
        return ir_neg(opposite);
    }
    return binary(graph, IR_ADD, a, b);
}

ir_ref ir_sub(ir_graph *graph, ir_ref a, ir_ref b) {
    return ir_add(graph, a, ir_neg(b));
}

/* The sign goes into the constant, so that the lanes of `v * vec2(2, -2)` stay alike. */
static ir_ref scale(ir_graph *graph, ir_ref x, ir_ref constant) {
    constant = ir_neg_if(constant, ir_is_negated(x));
    x = ir_unsigned(x);
    if (constant == IR_ZERO) {
        return IR_ZERO;
    }
    if (ir_unsigned(constant) == IR_ONE) {
        return ir_neg_if(x, ir_is_negated(constant));
    }
    return binary(graph, IR_MUL, x, constant);
}

ir_ref ir_mul(ir_graph *graph, ir_ref a, ir_ref b) {
    if (constant_last(graph, &a, &b)) {
        return ir_constant(graph, ir_value(graph, a) * ir_value(graph, b));
    }
    if (ir_is_constant(graph, b)) {
        return scale(graph, a, b);
    }
    bool negate = ir_is_negated(a) != ir_is_negated(b);
    a = ir_unsigned(a);
    b = ir_unsigned(b);
    if (a == b && ir_has(graph, a, IR_BOOLEAN)) {
        return ir_neg_if(a, negate);
    }
    if (a == b && ir_is(graph, a, IR_ABS)) {
        a = b = operand(graph, a, 0);
    }
    return ir_neg_if(binary(graph, IR_MUL, a, b), negate);
}

ir_ref ir_div(ir_graph *graph, ir_ref a, ir_ref b) {
    if (ir_is_constant(graph, a) && ir_is_constant(graph, b)) {
        return ir_constant(graph, ir_value(graph, a) / ir_value(graph, b));
    }
    return ir_mul(graph, a, ir_rcp(graph, b));
}

ir_ref ir_mul_add(ir_graph *graph, ir_ref a, ir_ref b, ir_ref c) {
    return ir_add(graph, ir_mul(graph, a, b), c);
}

static bool is_bounded_by(const ir_graph *graph, ir_ref ref, ir_op op, ir_ref bound) {
    return ir_is(graph, ref, op) && operand(graph, ref, 1) == bound;
}

ir_ref ir_min(ir_graph *graph, ir_ref a, ir_ref b) {
    if (constant_last(graph, &a, &b)) {
        return ir_constant(graph, fminf(ir_value(graph, a), ir_value(graph, b)));
    }
    if (a == b || (b == IR_ONE && ir_has(graph, a, IR_AT_MOST_ONE))) {
        return a;
    }
    if (b == IR_ONE && graph->stage == REEL_FRAGMENT && ir_has(graph, a, IR_NOT_NEGATIVE)) {
        return ir_saturate(graph, a);
    }
    ir_node node = {.op = IR_MIN, .count = 2, .operands = {a, b}};
    node.facts = infer_facts(graph, &node);
    if (b == IR_ONE && ir_has(graph, a, IR_NOT_NEGATIVE)) {
        node.facts |= IR_UNIT;
    }
    return ir_intern(graph, &node);
}

ir_ref ir_max(ir_graph *graph, ir_ref a, ir_ref b) {
    if (constant_last(graph, &a, &b)) {
        return ir_constant(graph, fmaxf(ir_value(graph, a), ir_value(graph, b)));
    }
    /* Shaders use max(x, 0.0) to be rid of a NaN too, so it takes more than a sign to drop it. */
    if (a == b || (b == IR_ZERO && ir_has(graph, a, IR_UNIT)) || is_bounded_by(graph, a, IR_MAX, b)) {
        return a;
    }
    if (b == IR_ONE && ir_has(graph, a, IR_AT_MOST_ONE)) {
        return IR_ONE;
    }
    if (b == IR_ZERO && graph->stage == REEL_FRAGMENT && is_bounded_by(graph, a, IR_MIN, IR_ONE)) {
        return ir_saturate(graph, operand(graph, a, 0));
    }
    return binary(graph, IR_MAX, a, b);
}

ir_ref ir_saturate(ir_graph *graph, ir_ref x) {
    if (ir_has(graph, x, IR_UNIT)) {
        return x;
    }
    if (graph->stage == REEL_VERTEX || ir_is_constant(graph, x)) {
        return ir_min(graph, ir_has(graph, x, IR_NOT_NEGATIVE) ? x : ir_max(graph, x, IR_ZERO), IR_ONE);
    }
    if (is_bounded_by(graph, x, IR_MAX, IR_ZERO) || is_bounded_by(graph, x, IR_MIN, IR_ONE)) {
        return ir_saturate(graph, operand(graph, x, 0));
    }
    return unary(graph, IR_SAT, x);
}

ir_ref ir_abs(ir_graph *graph, ir_ref x) {
    x = ir_unsigned(x);
    return ir_has(graph, x, IR_NOT_NEGATIVE) ? x : unary(graph, IR_ABS, x);
}

ir_ref ir_floor(ir_graph *graph, ir_ref x) {
    if (ir_is_constant(graph, x)) {
        return ir_constant(graph, floorf(ir_value(graph, x)));
    }
    return ir_has(graph, x, IR_WHOLE) ? x : unary(graph, IR_FLR, x);
}

ir_ref ir_fract(ir_graph *graph, ir_ref x) {
    if (ir_is_constant(graph, x)) {
        return ir_constant(graph, ir_value(graph, x) - floorf(ir_value(graph, x)));
    }
    return ir_has(graph, x, IR_WHOLE) ? IR_ZERO : unary(graph, IR_FRC, x);
}

ir_ref ir_rcp(ir_graph *graph, ir_ref x) {
    if (ir_is_constant(graph, x)) {
        return ir_constant(graph, 1 / ir_value(graph, x));
    }
    if (ir_at(graph, x)->op == IR_RCP) {
        return ir_neg_if(operand(graph, x, 0), ir_is_negated(x));
    }
    return unary(graph, IR_RCP, x);
}

/* Unlike x * RSQ(x), this is right at 0. */
ir_ref ir_sqrt(ir_graph *graph, ir_ref x) {
    if (ir_is_constant(graph, x)) {
        return ir_constant(graph, sqrtf(fabsf(ir_value(graph, x))));
    }
    return ir_rcp(graph, ir_function(graph, IR_RSQ, x));
}

static float evaluate_function(ir_op op, float x) {
    switch (op) {
    case IR_RSQ:
        return 1 / sqrtf(fabsf(x));
    case IR_EX2:
        return exp2f(x);
    case IR_LG2:
        return log2f(x);
    case IR_SIN:
        return sinf(x);
    default:
        return cosf(x);
    }
}

ir_ref ir_function(ir_graph *graph, ir_op op, ir_ref x) {
    if (ir_is_constant(graph, x)) {
        return ir_constant(graph, evaluate_function(op, ir_value(graph, x)));
    }
    return unary(graph, op, x);
}

ir_ref ir_pow(ir_graph *graph, ir_ref base, ir_ref exponent) {
    if (base == IR_ONE || exponent == IR_ZERO) {
        return IR_ONE;
    }
    if (ir_is_constant(graph, exponent)) {
        float power = ir_value(graph, exponent);
        if (ir_is_constant(graph, base)) {
            return ir_constant(graph, powf(ir_value(graph, base), power));
        }
        if (power == 1) {
            return base;
        }
        if (power == 2) {
            return ir_mul(graph, base, base);
        }
    }
    return binary(graph, IR_POW, base, exponent);
}

ir_ref ir_mix(ir_graph *graph, ir_ref from, ir_ref to, ir_ref amount) {
    if (amount == IR_ZERO || from == to) {
        return from;
    }
    if (amount == IR_ONE) {
        return to;
    }
    if (from == IR_ZERO) {
        return ir_mul(graph, to, amount);
    }
    bool has_constant_ends = ir_is_constant(graph, from) && ir_is_constant(graph, to);
    if (has_constant_ends) {
        ir_ref span = ir_sub(graph, to, from);
        /* A huge `from` would swallow `to`. */
        if (fabsf(ir_value(graph, span) + ir_value(graph, from) - ir_value(graph, to)) <=
            1e-6f * fabsf(ir_value(graph, to))) {
            return ir_mul_add(graph, amount, span, from);
        }
    }
    if (graph->stage == REEL_FRAGMENT && to != IR_ZERO &&
        !(has_constant_ends && ir_is_constant(graph, amount))) {
        return ir_make(graph, IR_LRP, 3, amount, to, from);
    }
    ir_ref rest = ir_is_constant(graph, amount) ? ir_mul(graph, from, ir_sub(graph, IR_ONE, amount))
                                                : ir_mul_add(graph, ir_neg(from), amount, from);
    return ir_mul_add(graph, to, amount, rest);
}

/* Terms that are zero keep their places, so that the rows of a matrix stay aligned. */
ir_ref ir_dot(ir_graph *graph, const ir_ref *a, const ir_ref *b, int count) {
    ir_node node = {.op = IR_DOT, .count = count * 2, .facts = IR_NOT_NEGATIVE};
    int terms = 0;
    int variable_terms = 0;
    int negated[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        if (a[i] != IR_ZERO && b[i] != IR_ZERO) {
            node.operands[i] = a[i];
            node.operands[count + i] = b[i];
            node.facts = a[i] == b[i] ? node.facts : 0;
            terms++;
            variable_terms += !ir_is_constant(graph, a[i]) || !ir_is_constant(graph, b[i]);
            negated[0] += ir_is_negated(a[i]);
            negated[1] += ir_is_negated(b[i]);
        }
    }
    if (variable_terms < 2) {
        ir_ref sums[2] = {IR_ZERO, IR_ZERO};
        for (int i = 0; i < count; i++) {
            ir_ref term = ir_mul(graph, a[i], b[i]);
            ir_ref *sum = &sums[ir_is_constant(graph, term)];
            *sum = ir_add(graph, *sum, term);
        }
        return ir_add(graph, sums[0], sums[1]);
    }
    ir_node swapped = node;
    for (int i = 0; i < count * 2; i++) {
        node.operands[i] = ir_neg_if(node.operands[i], negated[i / count] == terms);
        swapped.operands[(i + count) % (count * 2)] = node.operands[i];
    }
    ir_ref result;
    if (!ir_find(graph, &swapped, &result)) {
        result = ir_intern(graph, &node);
    }
    return ir_neg_if(result, (negated[0] == terms) != (negated[1] == terms));
}

ir_ref ir_build(ir_graph *graph, const ir_node *node) {
    const ir_ref *in = node->operands;
    if (node->saturate) {
        return ir_intern(graph, node);
    }
    switch (node->op) {
    case IR_ADD:
        return ir_add(graph, in[0], in[1]);
    case IR_MUL:
        return ir_mul(graph, in[0], in[1]);
    case IR_MIN:
        return ir_min(graph, in[0], in[1]);
    case IR_MAX:
        return ir_max(graph, in[0], in[1]);
    case IR_ABS:
        return ir_abs(graph, in[0]);
    case IR_FLR:
        return ir_floor(graph, in[0]);
    case IR_FRC:
        return ir_fract(graph, in[0]);
    case IR_SLT:
        return ir_less(graph, in[0], in[1]);
    case IR_SGE:
        return ir_greater_equal(graph, in[0], in[1]);
    case IR_RCP:
        return ir_rcp(graph, in[0]);
    case IR_RSQ:
    case IR_EX2:
    case IR_LG2:
    case IR_SIN:
    case IR_COS:
        return ir_function(graph, node->op, in[0]);
    case IR_POW:
        return ir_pow(graph, in[0], in[1]);
    case IR_SAT:
        return ir_saturate(graph, in[0]);
    case IR_SELECT:
        return ir_select(graph, in[0], in[1], in[2]);
    default:
        return ir_intern(graph, node);
    }
}
