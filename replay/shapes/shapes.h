/* The arithmetic of primitives and rectangles, for back ends and tools alike. */
#ifndef SHAPES_SHAPES_H
#define SHAPES_SHAPES_H

#include <glreel/backend_work.h>

/* 1, 2 or 3. */
uint32_t corners_of(uint32_t mode);

uint64_t count_primitives(uint32_t mode, uint32_t count, uint32_t instances);

typedef struct shape_counts {
    uint64_t vertices;
    uint64_t primitives;
} shape_counts;

/* Of one instance of an indexed draw in WebGL 2, where the type's highest value is no vertex but a restart.
 */
shape_counts count_with_restarts(uint32_t mode, uint32_t index_type, const void *indices, uint32_t count);

/* An empty result has no width or no height. */
reel_gpu_area rectangle_intersection(reel_gpu_area first, reel_gpu_area second);
reel_gpu_area rectangle_union(reel_gpu_area first, reel_gpu_area second);

static inline bool rectangle_is_empty(reel_gpu_area area) {
    return area.width <= 0 || area.height <= 0;
}

#endif
