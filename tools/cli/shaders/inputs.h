/* The inputs of a command that takes shaders. */
#ifndef CLI_SHADERS_INPUTS_H
#define CLI_SHADERS_INPUTS_H

#include "cli.h"

#include <glreel/shaders.h>

/* clang-format off */
#define SHADER_FILE_OPTIONS \
    {"--include-dir", "-I", "DIR", "Look there for what shader files #include; may be repeated."}, \
    {"--define", "-D", "NAME[=VALUE]", "Define a macro in shader files; may be repeated."}, \
    {"--prelude", NULL, "FILE", "Put this text ahead of each shader file; may be repeated."}, \
    {"--without", NULL, "EXTENSION", "Compile shader files without this extension, or without all."}
/* clang-format on */

/*
 * Gathers every input, with those options, and says what goes wrong. `stage` is a value of --stage, or
 * NULL. The status is EXIT_BAD_INPUT if one could not be read, else EXIT_INCOMPLETE if one was cut short.
 * Gives NULL when that leaves nothing to work on.
 */
reel_inventory *shaders_gather(const cli_args *args, const char *stage, int *exit_status);

#endif
