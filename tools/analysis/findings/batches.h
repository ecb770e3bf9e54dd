/* Finds draws that could be one with the draw before. */
#ifndef ANALYSIS_FINDINGS_BATCHES_H
#define ANALYSIS_FINDINGS_BATCHES_H

#include "analysis/findings/findings.h"
#include "webgl/backend.h"

/* The draw before, as hashes. A zeroed one has seen none. */
typedef struct batch_finder {
    uint64_t call;
    uint64_t material; /* 0 when nothing can join it. */
    uint64_t uniforms;
    uint64_t vertices;
} batch_finder;

/* Takes each record that did something, and is not a draw. */
void batches_add_record(batch_finder *finder, const webgl_context *context, const reel_record *record);

void batches_add_draw(batch_finder *finder, const webgl_context *context, const webgl_draw *draw,
                      const reel_analysis_draw *entry, finding_set *findings);

#endif
