#ifndef ARB_OBSTACLES_H
#define ARB_OBSTACLES_H

#include "arb/lower/lower.h"

/*
 * Fills in the result's obstacles from the findings that matter to the graph's outputs, and sets `compiled`
 * if none of them blocks it. False when out of memory.
 */
bool arb_report_obstacles(arb_shader *result, const ir_graph *graph, bytes *findings,
                          const arb_options *options);

#endif
