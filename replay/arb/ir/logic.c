/* The part of fold.h that deals with booleans. Like GLSL, it takes no care of how a NaN compares. */
#include "arb/ir/fold.h"

/* Whether `x` is like min(y, 8), and `bound` a constant of 8 or more. This ends a loop that runs up to `x`.
 */
static bool is_capped_by(const ir_graph *graph, ir_ref x, ir_ref bound) {
    ir_ref cap = ir_at(graph, x)->operands[1];
    return ir_is(graph, x, IR_MIN) && ir_is_constant(graph, cap) && ir_is_constant(graph, bound) &&
           ir_value(graph, cap) <= ir_value(graph, bound);
}

/* Whether a < b is the same for all that is known about the two. */
static bool is_decided(const ir_graph *graph, ir_ref a, ir_ref b, bool *less) {
    if (ir_is_constant(graph, a) && ir_is_constant(graph, b)) {
        *less = ir_value(graph, a) < ir_value(graph, b);
        return true;
    }
    *less = false;
    return a == b || is_capped_by(graph, b, a) ||
           (ir_has(graph, a, IR_NOT_NEGATIVE) && ir_has(graph, ir_neg(b), IR_NOT_NEGATIVE));
}

/* A comparison of a constant with a boolean or its negative is that boolean, its opposite or a constant. */
static bool compares_boolean(ir_graph *graph, ir_ref a, ir_ref b, ir_ref *less) {
    bool is_first = ir_is_constant(graph, b);
    ir_ref boolean = is_first ? a : b;
    ir_ref constant = is_first ? b : a;
    if (!ir_is_constant(graph, constant) || !ir_has(graph, ir_unsigned(boolean), IR_BOOLEAN)) {
        return false;
    }
    float bound = ir_value(graph, constant);
    float when_set = ir_is_negated(boolean) ? -1 : 1;
    bool if_true = is_first ? when_set < bound : bound < when_set;
    bool if_false = is_first ? 0 < bound : bound < 0;
    *less = ir_select(graph, ir_unsigned(boolean), if_true ? IR_ONE : IR_ZERO, if_false ? IR_ONE : IR_ZERO);
    return true;
}

ir_ref ir_less(ir_graph *graph, ir_ref a, ir_ref b) {
    bool is_less;
    if (is_decided(graph, a, b, &is_less)) {
        return is_less ? IR_ONE : IR_ZERO;
    }
    ir_ref result;
    return compares_boolean(graph, a, b, &result) ? result : ir_make(graph, IR_SLT, 2, a, b, 0);
}

ir_ref ir_greater_equal(ir_graph *graph, ir_ref a, ir_ref b) {
    bool is_less;
    if (is_decided(graph, a, b, &is_less)) {
        return is_less ? IR_ZERO : IR_ONE;
    }
    ir_ref less;
    return compares_boolean(graph, a, b, &less) ? ir_not(graph, less) : ir_make(graph, IR_SGE, 2, a, b, 0);
}

ir_ref ir_not_equal(ir_graph *graph, ir_ref a, ir_ref b) {
    if (ir_has(graph, a, IR_BOOLEAN) && ir_has(graph, b, IR_BOOLEAN) && (a == IR_ONE || b == IR_ONE)) {
        return ir_not(graph, a == IR_ONE ? b : a);
    }
    return ir_less(graph, ir_neg(ir_abs(graph, ir_sub(graph, a, b))), IR_ZERO);
}

ir_ref ir_not(ir_graph *graph, ir_ref x) {
    ir_node node = *ir_at(graph, x);
    if (node.op == IR_CONSTANT) {
        return x == IR_ZERO ? IR_ONE : IR_ZERO;
    }
    if (ir_is(graph, x, IR_SLT)) {
        return ir_greater_equal(graph, node.operands[0], node.operands[1]);
    }
    if (ir_is(graph, x, IR_SGE)) {
        return ir_less(graph, node.operands[0], node.operands[1]);
    }
    return ir_make(graph, IR_SGE, 2, ir_neg(x), IR_ZERO, 0);
}

ir_ref ir_and(ir_graph *graph, ir_ref a, ir_ref b) {
    return ir_mul(graph, a, b);
}

ir_ref ir_or(ir_graph *graph, ir_ref a, ir_ref b) {
    return ir_max(graph, a, b);
}

/* The side that `value` takes when it selects on the same condition. */
static ir_ref given(const ir_graph *graph, ir_ref value, ir_ref condition, bool holds) {
    const ir_node *node = ir_at(graph, value);
    if (value == condition) {
        return holds ? IR_ONE : IR_ZERO;
    }
    if (node->op == IR_SELECT && node->operands[0] == condition) {
        return ir_neg_if(node->operands[holds ? 1 : 2], ir_is_negated(value));
    }
    return value;
}

static ir_ref select_boolean(ir_graph *graph, ir_ref condition, ir_ref if_true, ir_ref if_false) {
    if (if_false == IR_ZERO) {
        return ir_and(graph, condition, if_true);
    }
    if (if_true == IR_ONE) {
        return ir_or(graph, condition, if_false);
    }
    if (if_true == IR_ZERO) {
        return ir_and(graph, ir_not(graph, condition), if_false);
    }
    if (if_false == IR_ONE) {
        return ir_or(graph, ir_not(graph, condition), if_true);
    }
    return ir_make(graph, IR_SELECT, 3, condition, if_true, if_false);
}

ir_ref ir_select(ir_graph *graph, ir_ref condition, ir_ref if_true, ir_ref if_false) {
    if (ir_is_constant(graph, condition)) {
        return condition == IR_ZERO ? if_false : if_true;
    }
    if_true = given(graph, if_true, condition, true);
    if_false = given(graph, if_false, condition, false);
    if (if_true == if_false) {
        return if_true;
    }
    if (ir_has(graph, if_true, IR_BOOLEAN) && ir_has(graph, if_false, IR_BOOLEAN)) {
        return select_boolean(graph, condition, if_true, if_false);
    }
    ir_node test = *ir_at(graph, condition);
    if (test.op == IR_SLT || test.op == IR_SGE) {
        ir_ref if_less = test.op == IR_SLT ? if_true : if_false;
        ir_ref otherwise = test.op == IR_SLT ? if_false : if_true;
        ir_ref a = test.operands[0];
        ir_ref b = test.operands[1];
        if (if_less == a && otherwise == b) {
            return ir_min(graph, a, b);
        }
        if (if_less == b && otherwise == a) {
            return ir_max(graph, a, b);
        }
        if (b == IR_ZERO && if_less == ir_neg(a) && otherwise == a) {
            return ir_abs(graph, a);
        }
    }
    return ir_make(graph, IR_SELECT, 3, condition, if_true, if_false);
}
