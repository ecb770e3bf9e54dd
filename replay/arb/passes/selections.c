/*
 * Both sides of a branch are computed, and the side that is not taken may hold an infinity or a NaN, so a
 * selection may not multiply it by 0. Fragment programs have CMP. Vertex programs use MIN and MAX.
 */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

#include <stdlib.h>

/* A selected value of a vertex program is limited to this magnitude. */
#define GUARD_BOUND 0x1p126f

/* A value that is negative when the old condition holds, or if `inverted` is set, when it does not. */
static ir_ref sign_test(const ir_rewriter *rewriter, ir_ref old, bool *inverted) {
    const uint32_t *uses_as_condition = rewriter->context;
    ir_node test = ir_mapped_node(rewriter, old);
    bool only_tested = uses_as_condition[ir_index(old)] == rewriter->uses[ir_index(old)];
    bool is_comparison = test.op == IR_SLT || test.op == IR_SGE;
    if (is_comparison && (only_tested || test.operands[0] == IR_ZERO || test.operands[1] == IR_ZERO)) {
        *inverted = test.op == IR_SGE;
        return ir_sub(rewriter->to, test.operands[0], test.operands[1]);
    }
    *inverted = false;
    return ir_neg(ir_mapped(rewriter, old));
}

static bool is_finite(const ir_graph *graph, ir_ref ref) {
    return ir_is_constant(graph, ref) || ir_has(graph, ir_unsigned(ref), IR_BOOLEAN);
}

static ir_ref select_in_vertex(ir_graph *graph, ir_ref condition, ir_ref if_true, ir_ref if_false) {
    if (if_true == ir_neg(if_false)) {
        return ir_mul(graph, if_false, ir_mul_add(graph, condition, ir_constant(graph, -2), IR_ONE));
    }
    if (ir_is_constant(graph, if_true) && ir_is_constant(graph, if_false)) {
        ir_ref change = ir_sub(graph, if_true, if_false);
        if (ir_add(graph, change, if_false) == if_true) {
            return ir_mul_add(graph, condition, change, if_false);
        }
    }
    if (is_finite(graph, if_true) && is_finite(graph, if_false)) {
        ir_ref rest = ir_mul_add(graph, ir_neg(condition), if_false, if_false);
        return ir_mul_add(graph, condition, if_true, rest);
    }
    /* The bound is huge for the side that is taken, and hugely negative for the other. */
    ir_ref bound =
        ir_mul_add(graph, condition, ir_constant(graph, 2 * GUARD_BOUND), ir_constant(graph, -GUARD_BOUND));
    ir_ref first = ir_make(graph, IR_GUARD, 2, bound, if_true, 0);
    return ir_max(graph, first, ir_make(graph, IR_GUARD, 2, ir_neg(bound), if_false, 0));
}

static ir_ref flatten(const ir_rewriter *rewriter, ir_ref old) {
    ir_node node = ir_mapped_node(rewriter, old);
    const ir_ref *in = node.operands;
    if (node.op != IR_SELECT) {
        return ir_build(rewriter->to, &node);
    }
    if (rewriter->to->stage == REEL_VERTEX) {
        return select_in_vertex(rewriter->to, in[0], in[1], in[2]);
    }
    bool inverted;
    ir_ref test = sign_test(rewriter, ir_at(rewriter->from, old)->operands[0], &inverted);
    ir_node compare = {.op = IR_CMP, .count = 3, .operands = {test, in[1 + inverted], in[2 - inverted]}};
    compare.facts = node.facts;
    return ir_intern(rewriter->to, &compare);
}

static void flatten_output(const ir_rewriter *rewriter, const ir_output *old) {
    ir_ref value = ir_mapped(rewriter, old->value);
    if (old->slot == IR_DISCARD) {
        if (value == IR_ZERO) {
            return;
        }
        bool inverted;
        ir_ref test = sign_test(rewriter, old->value, &inverted);
        value = inverted ? ir_neg(value) : test;
    }
    ir_add_output(rewriter->to, old->slot, old->lane, value);
}

static void count_conditions(const ir_graph *graph, const uint32_t *uses, uint32_t *uses_as_condition) {
    for (uint32_t index = 0; index < ir_count(graph); index++) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        if (uses[index] && node->op == IR_SELECT) {
            uses_as_condition[ir_index(node->operands[0])]++;
        }
    }
    for (size_t i = 0; i < ir_output_count(graph); i++) {
        const ir_output *output = &ir_outputs(graph)[i];
        uses_as_condition[ir_index(output->value)] += output->slot == IR_DISCARD;
    }
}

bool arb_flatten_selections(ir_graph *graph) {
    uint32_t *uses = ir_count_uses(graph);
    uint32_t *uses_as_condition = calloc(ir_count(graph), sizeof *uses_as_condition);
    bool done = uses && uses_as_condition;
    if (done) {
        count_conditions(graph, uses, uses_as_condition);
        done = ir_rewrite(graph, &(ir_pass){flatten, flatten_output}, uses_as_condition);
    }
    free(uses);
    free(uses_as_condition);
    return done;
}
