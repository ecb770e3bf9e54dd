/* Folds saturation and negation into the instructions that they follow. */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

/* A bit for each operand that has to change sign for the result to; 0 if there is no such way. */
static unsigned signed_operands(const ir_node *node) {
    if (node->saturate) {
        return 0;
    }
    switch (node->op) {
    case IR_ADD:
        return 0x3;
    case IR_MUL:
        return 0x2;
    case IR_MAD:
    case IR_CMP:
    case IR_LRP:
        return 0x6;
    case IR_RCP:
    case IR_SIN:
        return 0x1;
    case IR_DOT:
        return 0xFFu << node->count / 2;
    default:
        return 0;
    }
}

/* A node that computes the value with its sign, if an instruction of its own can. */
static bool as_instruction(const ir_graph *graph, ir_ref value, ir_node *node) {
    *node = *ir_at(graph, value);
    node->facts = 0;
    if (ir_op_is_leaf(node->op) || ir_op_is_fetch(node->op)) {
        return false;
    }
    unsigned negated = ir_is_negated(value) ? signed_operands(node) : 0;
    for (int i = 0; i < node->count; i++) {
        node->operands[i] = ir_neg_if(node->operands[i], negated >> i & 1);
    }
    return negated || !ir_is_negated(value);
}

static ir_ref fuse_saturation(const ir_rewriter *rewriter, ir_ref old) {
    ir_node node = ir_mapped_node(rewriter, old);
    ir_node fused;
    if (node.op == IR_SAT && as_instruction(rewriter->to, node.operands[0], &fused) &&
        (ir_op_is_per_lane(fused.op) || ir_used_once(rewriter, ir_at(rewriter->from, old)->operands[0]))) {
        fused.saturate = true;
        return ir_intern(rewriter->to, &fused);
    }
    return ir_intern(rewriter->to, &node);
}

static void fuse_negation(const ir_rewriter *rewriter, const ir_output *old) {
    ir_ref value = ir_mapped(rewriter, old->value);
    ir_node negated;
    if (old->slot != IR_DISCARD && ir_is_negated(value) && ir_used_once(rewriter, old->value) &&
        as_instruction(rewriter->to, value, &negated)) {
        value = ir_intern(rewriter->to, &negated);
    }
    ir_add_output(rewriter->to, old->slot, old->lane, value);
}

bool arb_fuse_modifiers(ir_graph *graph) {
    return ir_rewrite(graph, &(ir_pass){fuse_saturation, fuse_negation}, NULL);
}
