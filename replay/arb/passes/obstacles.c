/* Puts its substitute in the place of each obstacle. */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

static ir_ref substitute(const ir_rewriter *rewriter, ir_ref old) {
    ir_node node = ir_mapped_node(rewriter, old);
    const ir_ref *in = node.operands;
    switch (node.op) {
    case IR_OBSTACLE:
        return in[0];
    case IR_DOT:
        return ir_dot(rewriter->to, in, in + node.count / 2, node.count / 2);
    case IR_LRP:
        return ir_mix(rewriter->to, in[2], in[1], in[0]);
    default:
        return ir_build(rewriter->to, &node);
    }
}

bool arb_substitute_obstacles(ir_graph *graph) {
    return ir_rewrite(graph, &(ir_pass){substitute}, NULL);
}
