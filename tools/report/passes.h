/*
 * The two passes that need a driver. Each replays only its frames and the calls that trimming finds they
 * depend on, so the cost of drawing does not grow with the trace. They are apart because measuring prefers
 * desktop GL, whose pixels can differ from those of the browser and of `replay`.
 */
#ifndef REPORT_PASSES_H
#define REPORT_PASSES_H

#include "analysis/passes.h"
#include "report/movie.h"

typedef struct report_job {
    analysis_pass pass; /* With the frames of the pass that is running. */
    reel_report_result *result;
    report_document document;
    shader_part shaders;
    overview overview;
    filmstrip strip;
    movie movie;
    char renderer[256];
} report_job;

/* Adds the filmstrip's thumbnails, and the calls, pictures and states of its detailed frames. */
reel_status report_take_pictures(report_job *job, const selection *needed, reel_error *error);

/* Adds the block "measures-N" and the heat maps of each detailed frame. */
reel_status report_measure(report_job *job, const selection *needed, reel_error *error);

#endif
