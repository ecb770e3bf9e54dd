/* The passes of an analysis over a trace, which the report makes too. */
#ifndef ANALYSIS_PASSES_H
#define ANALYSIS_PASSES_H

#include "analysis/analysis.h"
#include "inspect/trim/passes.h"

#include <glreel/input.h>

typedef struct analysis_pass {
    reel_analysis *analysis;
    const reel_input *input;
    const char *name;       /* Goes before the message when a record fails. */
    const reel_set *frames; /* To count, where none means all; or to measure. */
    const reel_replayer_desc *driver;
    reel_progress progress;

    void *user;
    /* Optional. Sees each record of the counting pass, after it has run. */
    void (*observe)(void *user, const webgl_session *session, const reel_record *record);
    /* Takes each measured frame, which is valid only during the call. */
    reel_status (*take_frame)(void *user, const reel_analysis_frame *frame, reel_error *error);

    uint64_t frames_past; /* The counting pass's own: the frames that have begun after the last chosen one. */
} analysis_pass;

/* Reads the input without GL, for counts and bindings. A damaged trace is used as far as it is good. */
reel_status analysis_count(analysis_pass *pass, reel_error *error);

/* After counting, finds the slow frames. Without a driver it goes by the recorded times alone. */
reel_status analysis_time(analysis_pass *pass, bool uses_driver, reel_error *error);

/* How to trim the trace to the pass's frames, with trim_select and trim_emit. */
reel_trim_desc analysis_trimming(analysis_pass *pass);

/* Replays these records, which hold at least what the frames need, and measures the frames. */
reel_status analysis_measure(analysis_pass *pass, const selection *needed, reel_error *error);

#endif
