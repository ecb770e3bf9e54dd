/* The figures that need no driver. */
#ifndef ANALYSIS_COUNTS_H
#define ANALYSIS_COUNTS_H

#include "shapes/shapes.h"
#include "webgl/session.h"

#include <glreel/analysis.h>

/* The members of reel_analysis_counts, which are their keys in JSON too. */
// clang-format off
#define ANALYSIS_COUNTS(X) \
    X(calls) X(draws) X(clears) X(redundant_calls) X(buffer_bytes) X(texture_bytes) X(uniform_bytes) \
    X(vertices) X(primitives) X(blits) X(captured_bytes) X(copied_bytes) X(read_bytes)
// clang-format on

/* Whether the last record did its work: it raised no error, in a context that runs and has its function. */
static inline bool call_has_run(const webgl_session *session, const reel_record *record) {
    const webgl_context *context = session->context;
    return context && !context->is_lost && !session->effect.error &&
           (webgl_is_2(context) || !(record->function->flags & REEL_FLAG_WEBGL2));
}

/* Adds a call that has just run. */
void counts_add_call(reel_analysis_counts *counts, const webgl_session *session, const reel_record *record);
void counts_add_draw(reel_analysis_counts *counts, const webgl_context *context, const webgl_draw *draw);
void counts_add(reel_analysis_counts *sum, const reel_analysis_counts *part);

/* With all instances. */
shape_counts count_shapes(const webgl_context *context, const webgl_draw *draw);
int64_t count_unique_vertices(const webgl_context *context, const webgl_draw *draw);

/* Of a call with the flag `upload`. */
uint64_t count_uploaded_bytes(const reel_record *record);

/* Of a valid readPixels or getBufferSubData that has just run. */
uint64_t count_read_bytes(const webgl_session *session, const reel_record *record);

/* A bit for each colour buffer that the current state lets a draw change, and for those of them that blend.
 */
uint32_t written_colors(const webgl_context *context);
uint32_t blended_colors(const webgl_context *context);

/* A sum that stays unavailable once a part is, and stops at INT64_MAX. */
int64_t figure_sum(int64_t sum, int64_t part);
void figures_add(reel_analysis_figures *sum, const reel_analysis_figures *part);

#endif
