/* The trigonometric functions, from what each stage has. Constants are folded exactly. */
#ifndef ARB_LOWER_TRIGONOMETRY_H
#define ARB_LOWER_TRIGONOMETRY_H

#include "arb/ir/fold.h"

ir_ref lower_sin(ir_graph *graph, ir_ref x);
ir_ref lower_cos(ir_graph *graph, ir_ref x);
ir_ref lower_asin(ir_graph *graph, ir_ref x);
ir_ref lower_acos(ir_graph *graph, ir_ref x);
ir_ref lower_atan(ir_graph *graph, ir_ref y, ir_ref x);

#endif
