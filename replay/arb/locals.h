/* Puts the values of uniforms into a compiled shader's program.local. */
#ifndef ARB_LOCALS_H
#define ARB_LOCALS_H

#include "glsl/link.h"

#include <glreel/arb_program.h>

/* The program's uniform that a binding is for; NULL for a built-in one. */
const glsl_uniform *arb_find_uniform(const glsl_program *program, const reel_arb_binding *binding);

/* The block that holds that uniform; NULL outside blocks. */
const glsl_block *arb_find_block(const glsl_program *program, const reel_arb_binding *binding);

/* How many local parameters the shader's bindings reach. */
uint32_t arb_local_count(const reel_arb_shader *shader);

/*
 * For a REEL_ARB_UNIFORM binding. `values` holds the whole uniform as GL does: floats or 32-bit integers,
 * every element, and matrices by columns.
 */
void arb_fill_locals(const reel_arb_binding *binding, const void *values, float (*locals)[4]);

#endif
