/* The kinds of input behind reel_inventory_add. */
#ifndef SHADERS_INPUT_INPUT_H
#define SHADERS_INPUT_INPUT_H

#include "shaders/inventory.h"

reel_status inventory_add_trace(reel_inventory *inventory, const char *path, reel_error *error);
reel_status inventory_add_capture(reel_inventory *inventory, const char *path, reel_error *error);

/* False when the file's name does not tell. */
bool stage_from_name(const char *path, reel_stage *stage);

/*
 * `contents` is the file if the caller has read it, or else zeroed. A file that is no shader is an error, or
 * with `in_folder` is counted as skipped.
 */
reel_status inventory_add_file(reel_inventory *inventory, const char *path, bytes *contents, bool in_folder,
                               const reel_inventory_options *options, reel_error *error);

#endif
