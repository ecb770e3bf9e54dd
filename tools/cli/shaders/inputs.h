/* The inputs of a command that takes shaders. */
#ifndef CLI_SHADERS_INPUTS_H
#define CLI_SHADERS_INPUTS_H

#include "cli.h"
#include "shaders/collection.h"

/*
 * Gathers every input, with the option --without, and says what goes wrong. `stage` is a value of --stage, or
 * NULL. Returns EXIT_BAD_INPUT if one could not be read, else EXIT_INCOMPLETE if one was cut short.
 */
int shaders_gather_inputs(shader_collection *collection, const cli_args *args, const char *stage);

#endif
