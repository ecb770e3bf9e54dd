/* The index and the bounds of a loop that `is_counted`. */
#ifndef GLSL_COUNTER_H
#define GLSL_COUNTER_H

#include "glsl/tree.h"

/* for (T index = value; index `comparison` limit; index += step) */
typedef struct glsl_counter {
    const glsl_variable *index; /* A scalar number, whose type says how to read the three scalars. */
    glsl_scalar value;
    glsl_scalar limit;
    glsl_scalar step;         /* Negative for `--` and `-=`. May be 0. */
    glsl_operator comparison; /* From GLSL_LESS to GLSL_NOT_EQUAL. */
} glsl_counter;

/* As it stands before the first iteration. */
glsl_counter glsl_loop_counter(const glsl_loop *loop);

/* Whether the body runs with the index at its present value. */
bool glsl_counter_continues(const glsl_counter *counter);
void glsl_counter_advance(glsl_counter *counter);

/* How often the body runs when nothing leaves it early, or `cap` if that is less. Takes up to `cap` steps. */
uint32_t glsl_loop_iterations(const glsl_loop *loop, uint32_t cap);

#endif
