/* What clipping and culling do to primitives, from the positions that the vertex shader gave them. */
#ifndef GLES_MEASURE_GEOMETRY_H
#define GLES_MEASURE_GEOMETRY_H

#include "shapes/shapes.h"

typedef struct geometry_fate {
    int64_t outside;
    int64_t culled;
    int64_t clipped;
    reel_gpu_area area; /* Holds the centre lines and insides of the others, in window coordinates. */
} geometry_fate;

/* `positions` has four floats for each corner of each primitive. */
geometry_fate geometry_classify(const reel_settings *settings, const float *positions, size_t primitives,
                                uint32_t corners);

#endif
