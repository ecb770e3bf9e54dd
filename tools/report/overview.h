/* What a report says of the whole trace: its timeline, its slow frames and its errors. */
#ifndef REPORT_OVERVIEW_H
#define REPORT_OVERVIEW_H

#include "analysis/passes.h"
#include "report/shader_part.h"

typedef enum frame_metric {
    METRIC_MICROSECONDS, /* As the analysis judges it. */
    METRIC_CALLS,
    METRIC_DRAWS,
    METRIC_PRIMITIVES,
    METRIC_UPLOADED,
    METRIC_ERRORS,
    METRIC_COUNT,
} frame_metric;

typedef struct frame_outline {
    uint64_t metrics[METRIC_COUNT];
    uint64_t first_call;
    uint64_t step_pixels; /* The areas of the targets of its draws, clears and blits, summed. */
} frame_outline;

/* A zeroed one is empty. */
typedef struct overview {
    bytes frames; /* frame_outline items. Calls after the last frame's end are one more, if any draws. */
    const frame_times *times; /* The analysis's. */
    bytes errors;             /* The kinds of GL error, each with its first call. */
} overview;

/*
 * Runs the counting pass, tells `shaders` of each link, and finds the slow frames, with a timed replay if
 * `replays`. Free the overview after a failure too.
 */
reel_status overview_build(overview *self, analysis_pass counting, shader_part *shaders, bool replays,
                           reel_error *error);
void overview_free(overview *self);

static inline uint64_t overview_frame_count(const overview *self) {
    return BYTES_COUNT(&self->frames, frame_outline);
}

static inline const frame_outline *overview_frame(const overview *self, uint64_t frame) {
    return &BYTES_ITEMS(&self->frames, frame_outline)[frame];
}

/* The members "timeline" and "errors" of an open object, and those of times_write_json. */
void overview_write_json(const overview *self, json_writer *json);

/* One object, with a member for each metric. */
void frame_outline_write_json(const frame_outline *outline, json_writer *json, const char *key);

#endif
