/* Finds dot products that are written out, like a.x * b.x + a.y * b.y + a.z * b.z, or v.x + v.y + v.z. */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

#include <stdlib.h>

typedef struct sum_terms {
    ir_ref factors[2][4];
    int count;
} sum_terms;

static bool share_operand(const ir_graph *graph, ir_ref a, ir_ref b) {
    if (ir_is_constant(graph, a) || ir_is_constant(graph, b)) {
        return ir_is_constant(graph, a) && ir_is_constant(graph, b);
    }
    return ir_is_negated(a) == ir_is_negated(b) && ir_share_register(ir_at(graph, a), ir_at(graph, b));
}

/* False unless the factors are in the same two registers as those of the first term. */
static bool add_term(const ir_graph *graph, sum_terms *terms, ir_ref a, ir_ref b) {
    for (int swap = 0; swap < 2 && terms->count < 4; swap++) {
        terms->factors[swap][terms->count] = a;
        terms->factors[1 - swap][terms->count] = b;
        if (share_operand(graph, terms->factors[0][0], terms->factors[0][terms->count]) &&
            share_operand(graph, terms->factors[1][0], terms->factors[1][terms->count])) {
            terms->count++;
            return true;
        }
    }
    return false;
}

static bool collect(const ir_rewriter *rewriter, sum_terms *terms, ir_ref old, int depth) {
    const ir_node *node = ir_at(rewriter->from, old);
    bool negated = ir_is_negated(old);
    bool is_private = depth == 0 || ir_used_once(rewriter, old);
    if (node->op == IR_ADD && is_private) {
        return depth < 3 && collect(rewriter, terms, ir_neg_if(node->operands[0], negated), depth + 1) &&
               collect(rewriter, terms, ir_neg_if(node->operands[1], negated), depth + 1);
    }
    if (node->op == IR_MUL && is_private) {
        return add_term(rewriter->from, terms, node->operands[0], ir_neg_if(node->operands[1], negated));
    }
    return add_term(rewriter->from, terms, ir_unsigned(old), ir_neg_if(IR_ONE, negated));
}

static ir_ref match(const ir_rewriter *rewriter, ir_ref old) {
    const bool *feeds_position = rewriter->context;
    sum_terms terms = {0};
    if (!ir_is(rewriter->from, old, IR_ADD) || feeds_position[ir_index(old)] ||
        !collect(rewriter, &terms, old, 0) || terms.count < 3) {
        return ir_keep(rewriter, old);
    }
    for (int i = 0; i < terms.count; i++) {
        terms.factors[0][i] = ir_mapped(rewriter, terms.factors[0][i]);
        terms.factors[1][i] = ir_mapped(rewriter, terms.factors[1][i]);
    }
    return ir_dot(rewriter->to, terms.factors[0], terms.factors[1], terms.count);
}

bool arb_match_sums(ir_graph *graph) {
    bool *feeds_position = ir_find_position_nodes(graph);
    bool done = feeds_position && ir_rewrite(graph, &(ir_pass){match}, feeds_position);
    free(feeds_position);
    return done;
}
