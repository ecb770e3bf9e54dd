/* The kinds of input behind shader_collection_add_input. */
#ifndef SHADERS_INPUT_INPUT_H
#define SHADERS_INPUT_INPUT_H

#include "shaders/collection.h"

enum {
    SHADER_INPUT_MAX_LIMIT = 1 << 20
};

/* Asks for each limit by its name in getParameter. 0 is the answer for an unknown one. */
glsl_limits shader_input_limits(int (*read_limit)(const void *parameters, const char *name),
                                const void *parameters);

reel_status shader_collection_add_trace(shader_collection *collection, const char *path, reel_error *error);
reel_status shader_collection_add_capture(shader_collection *collection, const char *path, reel_error *error);

/*
 * `contents` is the file if the caller has read it, or else empty. A file that is no shader is an error, or
 * with `in_folder` is counted as skipped.
 */
reel_status shader_collection_add_file(shader_collection *collection, const char *path, bytes *contents,
                                       bool in_folder, const shader_input_options *options,
                                       reel_error *error);

#endif
