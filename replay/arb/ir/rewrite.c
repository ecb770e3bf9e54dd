/* Builds a new graph from an old one, node by node, for a pass. */
#include "arb/ir/rewrite.h"

#include <stdlib.h>

static void apply(const ir_rewriter *rewriter, const ir_pass *pass, ir_ref *mapped) {
    const ir_graph *from = rewriter->from;
    mapped[ir_index(IR_ONE)] = IR_ONE; /* A pass may name it although the old graph does not use it. */
    for (uint32_t index = 0; index < ir_count(from); index++) {
        if (rewriter->uses[index]) {
            rewriter->to->origin = ir_at(from, ir_ref_of(index))->origin;
            mapped[index] = pass->node(rewriter, ir_ref_of(index));
        }
    }
    rewriter->to->origin = from->origin + 1;
    for (size_t i = 0; i < ir_output_count(from); i++) {
        const ir_output *output = &ir_outputs(from)[i];
        if (pass->output) {
            pass->output(rewriter, output);
        } else {
            ir_add_output(rewriter->to, output->slot, output->lane, ir_mapped(rewriter, output->value));
        }
    }
}

bool ir_rewrite(ir_graph *graph, const ir_pass *pass, void *context) {
    ir_graph to;
    uint32_t *uses = ir_count_uses(graph);
    ir_ref *mapped = calloc(ir_count(graph), sizeof *mapped);
    bool done = ir_init(&to, graph->stage) && uses && mapped;
    if (done) {
        apply(&(ir_rewriter){graph, &to, uses, mapped, context}, pass, mapped);
        done = !to.failed;
    }
    ir_free(done ? graph : &to);
    if (done) {
        *graph = to;
    }
    free(uses);
    free(mapped);
    return done;
}

ir_node ir_mapped_node(const ir_rewriter *rewriter, ir_ref old) {
    ir_node node = *ir_at(rewriter->from, old);
    for (int i = 0; i < node.count; i++) {
        node.operands[i] = ir_mapped(rewriter, node.operands[i]);
    }
    return node;
}

ir_ref ir_keep(const ir_rewriter *rewriter, ir_ref old) {
    ir_node node = ir_mapped_node(rewriter, old);
    return ir_build(rewriter->to, &node);
}
