/* Builds nodes, folding constants and applying the identities that GLSL allows on the way. */
#ifndef ARB_IR_FOLD_H
#define ARB_IR_FOLD_H

#include "arb/ir/graph.h"

/* Assembly has no way to write them, so an infinity becomes the largest float and a NaN becomes 0. */
ir_ref ir_constant(ir_graph *graph, float value);

ir_ref ir_add(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_sub(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_mul(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_div(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_min(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_max(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_pow(ir_graph *graph, ir_ref base, ir_ref exponent);
ir_ref ir_abs(ir_graph *graph, ir_ref x);
ir_ref ir_floor(ir_graph *graph, ir_ref x);
ir_ref ir_fract(ir_graph *graph, ir_ref x);
ir_ref ir_rcp(ir_graph *graph, ir_ref x);
ir_ref ir_sqrt(ir_graph *graph, ir_ref x);
ir_ref ir_saturate(ir_graph *graph, ir_ref x);

/* IR_RSQ, IR_EX2, IR_LG2, IR_SIN or IR_COS. */
ir_ref ir_function(ir_graph *graph, ir_op op, ir_ref x);

/* a * b + c, as two nodes that a later pass may fuse. */
ir_ref ir_mul_add(ir_graph *graph, ir_ref a, ir_ref b, ir_ref c);

/* GLSL's mix(). */
ir_ref ir_mix(ir_graph *graph, ir_ref from, ir_ref to, ir_ref amount);

/* Of up to four terms. */
ir_ref ir_dot(ir_graph *graph, const ir_ref *a, const ir_ref *b, int count);

/* A node with these operands exactly; `c` is ignored unless `count` is 3, and so on. */
ir_ref ir_make(ir_graph *graph, ir_op op, int count, ir_ref a, ir_ref b, ir_ref c);

/* These take or give booleans, and are in logic.c. */
ir_ref ir_less(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_greater_equal(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_not_equal(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_not(ir_graph *graph, ir_ref x);
ir_ref ir_and(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_or(ir_graph *graph, ir_ref a, ir_ref b);
ir_ref ir_select(ir_graph *graph, ir_ref condition, ir_ref if_true, ir_ref if_false);

/* Any node, through the function above that suits its operation. */
ir_ref ir_build(ir_graph *graph, const ir_node *node);

#endif
