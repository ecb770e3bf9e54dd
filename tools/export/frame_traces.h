/* Trims each frame of an export to the trace that its capture holds. */
#ifndef EXPORT_FRAME_TRACES_H
#define EXPORT_FRAME_TRACES_H

#include "export/plan.h"

/* Fills in the plan's `traces` and `needed`, and where each of its frames has its trace. */
reel_status frame_traces_write(export_plan *plan, const reel_export_desc *desc, reel_error *error);

/* Appends the rest of one file to another. */
bool export_copy_stream(FILE *from, FILE *to);

#endif
