/* Compares each draw's surface with those before it: the wrong order, and depths that are too close. */
#ifndef ANALYSIS_FINDINGS_ORDER_H
#define ANALYSIS_FINDINGS_ORDER_H

#include "analysis/findings/findings.h"
#include "resolve/measure.h"

/* What the draws to one target have left at each pixel. With only its size set, it is empty. */
typedef struct order_map {
    uint32_t width;
    uint32_t height;
    struct order_pixel *pixels; /* Made for the first draw that needs them. */
    bytes draws;
} order_map;

/* Takes a draw between measure_begin and measure_end. */
void order_add_draw(order_map *order, webgl_context *context, const reel_measurement *measured, uint64_t call,
                    finding_set *findings);

/* Forgets what a clear of this area removes. */
void order_clear(order_map *order, webgl_rectangle area, bool clears_depth);

void order_set_unavailable(finding_set *findings);
void order_free(order_map *order);

#endif
