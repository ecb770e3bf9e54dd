/* The draws, targets and findings of the frame that is being measured. */
#ifndef ANALYSIS_MEASURED_FRAME_H
#define ANALYSIS_MEASURED_FRAME_H

#include "analysis/findings/batches.h"
#include "resolve/measure.h"
#include "webgl/session.h"

/* With only its device set, it is empty. */
typedef struct measured_frame {
    const reel_device *device; /* NULL when nothing is drawn. */
    bytes draws;               /* reel_analysis_draw items. */
    bytes targets;             /* reel_analysis_target items. */
    bytes images;              /* Beside the targets: pointers to what is kept about each. */
    uint64_t mapped_pixels;
    batch_finder batches;
    finding_set findings;
} measured_frame;

/* Makes a draw and measures it. Returns its entry, or NULL after webgl_fail. */
const reel_analysis_draw *measured_frame_draw(measured_frame *self, webgl_context *context,
                                              const reel_record *record, const webgl_draw *draw);

/* These take each record, before and after it runs. The context is the current one, or NULL. */
void measured_frame_before_record(webgl_context *context, const reel_record *record);
void measured_frame_after_record(measured_frame *self, webgl_session *session, const reel_record *record);

/* Fills in the measured part of `frame`, which lasts until `self` is freed. False when out of memory. */
bool measured_frame_finish(measured_frame *self, webgl_context *context, reel_analysis_frame *frame);

void measured_frame_free(measured_frame *self);

#endif
