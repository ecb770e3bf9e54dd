/* Turns the findings of lowering into the obstacles of a result. */
#ifndef ARB_OBSTACLES_H
#define ARB_OBSTACLES_H

#include "arb/lower/lower.h"

/*
 * Fills in the result's obstacles from the findings that matter to the graph's outputs, and sets `compiled`
 * if none of them blocks it. False when out of memory.
 */
bool arb_report_obstacles(reel_arb_shader *result, arena *memory, const ir_graph *graph, bytes *findings,
                          const arb_options *options);

#endif
