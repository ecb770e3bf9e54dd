/* Goes through the expressions of a shader. */
#ifndef NEEDS_WALK_H
#define NEEDS_WALK_H

#include "glsl/compile.h"

typedef void needs_visitor(void *user, const glsl_expression *node);

/* Each visits a node before its operands, and leaves out the operands of one that was folded. */
void needs_walk_expression(const glsl_expression *node, needs_visitor *visit, void *user);
void needs_walk_shader(const glsl_shader *shader, needs_visitor *visit, void *user); /* What main reaches. */

#endif
