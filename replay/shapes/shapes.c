#include "shapes/shapes.h"

#include <string.h>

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

/* The place of the next restart, or `count`. All its bytes are 0xFF, so memchr finds where one may be. */
static uint32_t find_restart(const uint8_t *indices, size_t size, uint32_t from, uint32_t count) {
    static const uint8_t restart[] = {0xFF, 0xFF, 0xFF, 0xFF};
    while (from < count) {
        const uint8_t *byte = memchr(indices + from * size, 0xFF, (count - from) * size);
        from = byte ? (uint32_t)((size_t)(byte - indices) / size) : count;
        if (from == count || memcmp(indices + from * size, restart, size) == 0) {
            return from;
        }
        from++;
    }
    return count;
}

shape_counts count_with_restarts(uint32_t mode, uint32_t index_type, const void *indices, uint32_t count) {
    size_t size = index_type == GL_UNSIGNED_INT ? 4 : 1 + (index_type == GL_UNSIGNED_SHORT);
    shape_counts counts = {0};
    for (uint32_t start = 0; start < count;) {
        uint32_t end = find_restart(indices, size, start, count);
        counts.vertices += end - start;
        counts.primitives += count_primitives(mode, end - start, 1);
        start = end + 1;
    }
    return counts;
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
