/* The frame of a pass: builds a new graph from the live nodes of an old one, which drops dead components. */
#ifndef ARB_IR_REWRITE_H
#define ARB_IR_REWRITE_H

#include "arb/ir/fold.h"

typedef struct ir_rewriter {
    const ir_graph *from;
    ir_graph *to;
    const uint32_t *uses; /* Of the old nodes. */
    const ir_ref *mapped; /* What the old nodes so far have become. */
    void *context;
} ir_rewriter;

typedef struct ir_pass {
    /* Builds what an old node becomes. */
    ir_ref (*node)(const ir_rewriter *rewriter, ir_ref old);
    /* Adds what an old output becomes. NULL keeps them as they are. */
    void (*output)(const ir_rewriter *rewriter, const ir_output *old);
} ir_pass;

/* Replaces the graph. False, with the graph unchanged, when out of memory. */
bool ir_rewrite(ir_graph *graph, const ir_pass *pass, void *context);

static inline ir_ref ir_mapped(const ir_rewriter *rewriter, ir_ref old) {
    return ir_neg_if(rewriter->mapped[ir_index(old)], ir_is_negated(old));
}

static inline bool ir_used_once(const ir_rewriter *rewriter, ir_ref old) {
    return rewriter->uses[ir_index(old)] == 1;
}

/* An old node with the new operands. */
ir_node ir_mapped_node(const ir_rewriter *rewriter, ir_ref old);

/* The rule for a node that a pass leaves alone. */
ir_ref ir_keep(const ir_rewriter *rewriter, ir_ref old);

#endif
