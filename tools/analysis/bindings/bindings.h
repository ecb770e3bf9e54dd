/* Works out the figures of <glreel/bindings.h>, record by record. */
#ifndef ANALYSIS_BINDINGS_BINDINGS_H
#define ANALYSIS_BINDINGS_BINDINGS_H

#include "base/json_writer.h"
#include "webgl/session.h"

#include <glreel/bindings.h>

/* The members of reel_bindings_counts, which are their keys in JSON too. */
// clang-format off
#define BINDINGS_COUNTS(X) \
    X(calls) X(draws) X(state_calls) X(redundant_calls) X(unused_calls) X(compared_calls) X(repeated_calls) \
    X(identical_calls) X(pipeline_switches) X(new_pipelines) X(copies_uncached) X(copies_cached) \
    X(block_uses) X(block_switches)
// clang-format on

typedef struct bindings_analysis bindings_analysis;

/* NULL when out of memory. */
bindings_analysis *bindings_create(void);
void bindings_destroy(bindings_analysis *analysis);

/*
 * Takes each record of the trace, events too, right after the session ran it; its effect is session->effect.
 * The records of frames that are left out of the figures come with `is_counted` false.
 */
reel_status bindings_add(bindings_analysis *analysis, webgl_session *session, const reel_record *record,
                         bool is_counted, reel_error *error);

/* Call it once, last. What the result points to lives as long as the analysis. */
reel_status bindings_finish(bindings_analysis *analysis, reel_bindings_result *result, reel_error *error);

/* One object. `with_frames` adds the counts of each frame. */
void bindings_write_json(json_writer *json, const char *key, const reel_bindings_result *result,
                         bool with_frames);

/* Appends lines for a terminal. */
void bindings_write_text(bytes *out, const reel_bindings_result *result);

#endif
