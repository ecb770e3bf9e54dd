/* The files that go into other shader files: includes and preludes. An inventory reads each once. */
#ifndef SHADERS_INPUT_INCLUDED_FILES_H
#define SHADERS_INPUT_INCLUDED_FILES_H

#include "glsl/assemble.h"
#include "shaders/inventory.h"

/* These give a file that lives as long as the inventory, or NULL and why. */

/* The path may name a pipe. */
const glsl_file *included_file_read(reel_inventory *inventory, const char *path, reel_error *error);

/* `folders` may be NULL, and ends with NULL. */
const glsl_file *included_file_find(reel_inventory *inventory, const char *const *folders,
                                    const glsl_include *include, reel_error *error);

/* For a file that a shader may have beside it. NULL when there is none that can be read. */
const glsl_file *included_file_beside(reel_inventory *inventory, const char *path);

/* As in glsl_file. 0 when there is no such file. */
uint64_t file_identity(const char *path);

#endif
