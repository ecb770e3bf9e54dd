/*
 * The two passes that need a driver. Each replays only its frames and the calls that trimming finds they
 * depend on, so the cost of drawing does not grow with the trace. They are apart because measuring prefers
 * desktop GL, whose pixels can differ from those of the browser and of `replay`.
 */
#ifndef REPORT_PASSES_H
#define REPORT_PASSES_H

#include "inspect/trim/passes.h"
#include "report/filmstrip.h"

typedef struct report_job {
    const report_desc *desc;
    report_result *result;
    report_document document;
    shader_part shaders;
    overview overview;
    filmstrip strip;
    char renderer[256];
    char clock[16]; /* How draws were timed. */
} report_job;

/* Adds the filmstrip's thumbnails, and the calls, pictures and states of its detailed frames. */
reel_status report_take_pictures(report_job *job, reel_error *error);

/* Adds the block "measures-N" and the heat maps of each detailed frame. */
reel_status report_measure(report_job *job, reel_error *error);

static inline trim_desc report_trim_desc(const report_desc *desc, const number_set *frames) {
    return (trim_desc){.path = desc->path,
                       .frames = frames,
                       .driver = &desc->driver,
                       .progress = desc->progress,
                       .user = desc->user};
}

#endif
