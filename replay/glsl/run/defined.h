/* Tells a result that every driver must give from one that constant folding only makes up. */
#ifndef GLSL_RUN_DEFINED_H
#define GLSL_RUN_DEFINED_H

#include "glsl/tree.h"

/* Whether the language defines `result` of this operation, and it is finite. The operands have values. */
bool glsl_result_is_defined(const glsl_expression *node, const glsl_scalar *result);

#endif
