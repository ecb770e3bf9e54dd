/*
 * Turns a shader's tree into a graph by running it on symbols: a variable holds references to nodes, calls
 * are inlined, loops are unrolled, and both sides of a branch run and are then joined by IR_SELECT. It ends
 * because every step is charged against ARB_MAX_STEPS.
 */
#ifndef ARB_LOWER_LOWER_H
#define ARB_LOWER_LOWER_H

#include "arb/ir/graph.h"
#include "arb/layout.h"

typedef struct arb_finding {
    reel_arb_feature feature;
    reel_position position;
    const char *subject; /* The built-in's name, if there is one. */
    bool has_substitute;
    bool is_certain; /* It counts even when no live IR_OBSTACLE names it. */
} arb_finding;

/*
 * Fills an empty graph, and appends to `findings` an arb_finding for each place that ARB cannot express.
 * After REEL_ARB_TOO_LARGE the graph has no outputs. False when out of memory.
 */
bool arb_lower(const arb_layout *layout, ir_graph *graph, bytes *findings);

#endif
