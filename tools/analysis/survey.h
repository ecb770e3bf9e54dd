/* The draws, targets and findings of the frame that is being measured. */
#ifndef ANALYSIS_SURVEY_H
#define ANALYSIS_SURVEY_H

#include "analysis/findings/batches.h"
#include "analysis/measure/layers.h"

/* A zeroed one is empty. */
typedef struct frame_survey {
    bytes draws;   /* analysis_draw items. */
    bytes targets; /* analysis_target items. */
    bytes images;  /* Beside the targets: pointers to what is kept about each. */
    uint64_t mapped_pixels;
    layer_run run;
    batch_finder batches;
    finding_set findings;
} frame_survey;

/* Makes a draw and measures it. `gear` is NULL without a driver. Returns its entry, or NULL after webgl_fail.
 */
const analysis_draw *survey_draw(frame_survey *survey, webgl_context *context, rig *gear,
                                 const reel_record *record, const webgl_draw *draw);

/* These take each record, before and after it runs. */
void survey_before_record(frame_survey *survey, const reel_record *record);
void survey_after_record(frame_survey *survey, const webgl_context *context, const reel_record *record,
                         const reel_effect *effect);

/* Fills in the measured part of the frame, which lasts until the survey is freed. False when out of memory.
 */
bool survey_finish(frame_survey *survey, analysis_frame *frame);

void survey_free(frame_survey *survey);

#endif
