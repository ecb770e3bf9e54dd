/* What must be known of each frame before it is replayed. */
#ifndef EXPORT_PLAN_H
#define EXPORT_PLAN_H

#include "base/file.h"
#include "inspect/trim/selection.h"

#include <glreel/export.h>

typedef struct planned_frame {
    uint64_t frame;
    uint64_t first_call;
    uint32_t context;
    uint32_t other_contexts;
    double milliseconds;
    uint64_t trace_offset; /* Of the frame as a trace of its own, in the plan's `traces`. */
    uint64_t trace_size;
} planned_frame;

typedef struct export_plan {
    bytes frames; /* planned_frame items, in order. */
    temporary_file traces;
    selection needed; /* The records of the input that these frames depend on. */
} export_plan;

/* Trimming may use the driver, so the thread must have no replayer. Free the plan after a failure too. */
reel_status export_plan_make(export_plan *plan, const reel_export_desc *desc, const reel_set *frames,
                             reel_error *error);
void export_plan_free(export_plan *plan);

#endif
