/* The depth of a draw's nearest fragment at each pixel, whatever other draws have put there. */
#ifndef ANALYSIS_MEASURE_SURFACE_H
#define ANALYSIS_MEASURE_SURFACE_H

#include "analysis/measure/rig.h"

/* Depths have 24 bits. The lower is the nearer, also where the page's depth test is the other way round. */
enum {
    SURFACE_BITS = 24,
    SURFACE_NOTHING = (1 << SURFACE_BITS) - 1
};

/* A depth for each pixel of the trial's area, or NULL. The caller frees them and restores the page's state.
 */
uint32_t *surface_read(const trial *test, uint32_t width, uint32_t height);

#endif
