/* The passes over the graph, in the order in which they run. Each returns false when out of memory. */
#ifndef ARB_PASSES_PASSES_H
#define ARB_PASSES_PASSES_H

#include "arb/ir/graph.h"

/* Puts its substitute in the place of each IR_OBSTACLE, and folds what follows from that. */
bool arb_substitute_obstacles(ir_graph *graph);

/* Finds POW, LRP and TXP where the source spells them out. */
bool arb_match_idioms(ir_graph *graph);

/* Makes an IR_DOT of a sum of products from two registers. */
bool arb_match_sums(ir_graph *graph);

/* Turns each IR_DOT into DP3, DP4 or DPH, or into a chain of products where that takes fewer instructions. */
bool arb_choose_dot_products(ir_graph *graph);

/* Regroups products and sums so that their constants meet and their MULs can fuse. */
bool arb_reassociate(ir_graph *graph);

/* Turns each IR_SELECT, and the conditions for discarding, into what the stage has. */
bool arb_flatten_selections(ir_graph *graph);

bool arb_fuse_multiply_adds(ir_graph *graph);

/* Moves saturation, and the negation of outputs, into the instructions that compute the values. */
bool arb_fuse_modifiers(ir_graph *graph);

#endif
