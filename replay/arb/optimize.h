/* From a lowered graph to the best assembly that a few trials find. */
#ifndef ARB_OPTIMIZE_H
#define ARB_OPTIMIZE_H

#include "arb/emit/assembly.h"

/*
 * Takes a lowered graph, which it changes, to the best assembly that it can find. That may change which of
 * the layout's matrices are bound by rows. False when out of memory. The assembly needs asm_free either way.
 */
bool arb_optimize(arb_layout *layout, ir_graph *graph, assembly *best);

#endif
