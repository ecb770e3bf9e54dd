/* The first difference between two traces, as a part of a larger output. */
#ifndef DIFF_CALLS_PRINT_H
#define DIFF_CALLS_PRINT_H

#include "base/json_writer.h"

#include <glreel/diff.h>

/* The members of an open object. */
void calls_write_json(json_writer *json, const reel_diff_result *result);

/* What reel_diff_print prints. */
void calls_describe(bytes *out, const reel_diff_result *result);

#endif
