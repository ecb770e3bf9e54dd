/* The kinds of input behind shader_collection_add_input. */
#ifndef SHADERS_INPUT_INPUT_H
#define SHADERS_INPUT_INPUT_H

#include "shaders/collection.h"

reel_status shader_collection_add_trace(shader_collection *collection, const char *path, reel_error *error);

/* A file that is no shader is an error, or with `in_folder` is counted as skipped. */
reel_status shader_collection_add_file(shader_collection *collection, const char *path, bool in_folder,
                                       const shader_input_options *options, reel_error *error);

#endif
