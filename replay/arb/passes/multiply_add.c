/* A product fuses with every sum that reads it: that never costs an instruction, and keeps lanes alike. */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

#include <stdlib.h>

static ir_ref fuse(const ir_rewriter *rewriter, ir_ref old) {
    const bool *feeds_position = rewriter->context;
    ir_node sum = ir_mapped_node(rewriter, old);
    if (sum.op != IR_ADD) {
        return ir_intern(rewriter->to, &sum);
    }
    int side = ir_at(rewriter->to, sum.operands[1])->op == IR_MUL;
    /* Of two products, one that is needed anyway is the addend, unless that would make positions vary. */
    bool second_is_shared = !ir_used_once(rewriter, ir_at(rewriter->from, old)->operands[1]);
    if (ir_at(rewriter->to, sum.operands[0])->op == IR_MUL && second_is_shared &&
        !feeds_position[ir_index(old)]) {
        side = 0;
    }
    ir_node product = *ir_at(rewriter->to, sum.operands[side]);
    if (product.op != IR_MUL) {
        return ir_intern(rewriter->to, &sum);
    }
    ir_ref second = ir_neg_if(product.operands[1], ir_is_negated(sum.operands[side]));
    return ir_make(rewriter->to, IR_MAD, 3, product.operands[0], second, sum.operands[1 - side]);
}

bool arb_fuse_multiply_adds(ir_graph *graph) {
    bool *feeds_position = ir_find_position_nodes(graph);
    bool done = feeds_position && ir_rewrite(graph, &(ir_pass){fuse}, feeds_position);
    free(feeds_position);
    return done;
}
