/* Counts, at each pixel, the fragments that pass every test. */
#ifndef ANALYSIS_MEASURE_LAYERS_H
#define ANALYSIS_MEASURE_LAYERS_H

#include "analysis/analysis.h"
#include "analysis/measure/rig.h"

/* One target's counts for a frame, bottom row first. */
typedef struct layer_map {
    uint16_t *counts; /* NULL when they are unavailable. */
    uint32_t width;
    uint32_t height;
} layer_map;

/* Consecutive draws to one target, whose counts are still in the rig's pad. A zeroed one has none. */
typedef struct layer_run {
    rig *rig;
    layer_map *map;
    pad_shape shape;
    webgl_rectangle touched;
    bool has_current_depth; /* Clear it when anything but a draw may have changed depth or stencil. */
} layer_run;

/* Repeats the draw in the pad, before the draw itself is made. The page's state needs restoring afterwards.
 */
void layers_add_draw(layer_run *run, layer_map *layers, const trial *test);

/* Adds the run's counts to its map, and leaves the page's state in GL. Its context is the current one. */
void layers_end_run(layer_run *run);

/* Fills in the target's layers, histogram and overdraw. */
void layers_summarize(const layer_map *layers, analysis_target *target);

#endif
