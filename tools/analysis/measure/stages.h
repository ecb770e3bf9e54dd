/* Counts what each stage of the pipeline lets through, by repeating a draw with its writes turned off. */
#ifndef ANALYSIS_MEASURE_STAGES_H
#define ANALYSIS_MEASURE_STAGES_H

#include "analysis/analysis.h"
#include "analysis/measure/rig.h"

/*
 * Measures as far as the stencil test, and narrows the trial's area. Returns a hash of the positions that the
 * vertex shader gave, or 0. The page's state needs restoring afterwards.
 */
uint64_t stages_rehearse(trial *test, analysis_figures *figures);

/* Makes the draw itself, in the page's state, and measures the rest. */
void stages_perform(const trial *test, analysis_figures *figures);

/* Whether the current state lets a draw change a colour buffer. */
bool draw_writes_color(const webgl_context *context);

#endif
