#include "shapes/shapes.h"

uint32_t corners_of(uint32_t mode) {
    if (mode == GL_POINTS) {
        return 1;
    }
    return mode < GL_TRIANGLES ? 2 : 3;
}

uint64_t count_primitives(uint32_t mode, uint32_t count, uint32_t instances) {
    uint32_t corners = corners_of(mode);
    uint64_t each = count;
    if (count < corners) {
        each = 0;
    } else if (mode == GL_LINES || mode == GL_TRIANGLES) {
        each /= corners;
    } else if (mode != GL_LINE_LOOP) {
        each -= corners - 1;
    }
    return each * instances;
}

static int64_t lower(int64_t first, int64_t second) {
    return first < second ? first : second;
}

static int64_t higher(int64_t first, int64_t second) {
    return first > second ? first : second;
}

reel_gpu_area rectangle_intersection(reel_gpu_area first, reel_gpu_area second) {
    int64_t left = higher(first.x, second.x);
    int64_t bottom = higher(first.y, second.y);
    int64_t right = lower((int64_t)first.x + first.width, (int64_t)second.x + second.width);
    int64_t top = lower((int64_t)first.y + first.height, (int64_t)second.y + second.height);
    if (right <= left || top <= bottom) {
        return (reel_gpu_area){0};
    }
    return (reel_gpu_area){(int32_t)left, (int32_t)bottom, (int32_t)(right - left), (int32_t)(top - bottom)};
}

reel_gpu_area rectangle_union(reel_gpu_area first, reel_gpu_area second) {
    if (rectangle_is_empty(first) || rectangle_is_empty(second)) {
        return rectangle_is_empty(first) ? second : first;
    }
    int64_t left = lower(first.x, second.x);
    int64_t bottom = lower(first.y, second.y);
    int64_t right = higher(first.x + first.width, second.x + second.width);
    int64_t top = higher(first.y + first.height, second.y + second.height);
    return (reel_gpu_area){(int32_t)left, (int32_t)bottom, (int32_t)(right - left), (int32_t)(top - bottom)};
}
