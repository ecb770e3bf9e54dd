/*
 * Clipping to the view volume, in which x, y and z lie between -w and w. A primitive with a position that is
 * not finite is dropped.
 */
#include "tinygpu.h"

#include <math.h>
#include <string.h>

enum {
    SIDE_COUNT = 6,
    NEAR_AND_FAR = 3 << 2 * Z,
    NOT_FINITE = 1 << SIDE_COUNT,
    /*
     * Each side adds one corner at most to a convex polygon. Rounding can spoil convexity, and then a side
     * adds half as many again at most: 3, 4, 6, 9, 13, 19, 28.
     */
    MAX_CORNERS = 28,
};

typedef struct polygon {
    int count;
    vertex corners[MAX_CORNERS];
} polygon;

/* Negative outside. Sides 0 and 1 are those of x, and so on. */
static double distance_to(int side, const vertex *point) {
    const float *position = point->position.at;
    return (double)position[W] + (side % 2 ? -position[side / 2] : position[side / 2]);
}

/* Bit n: it is outside side n. */
static unsigned sides_outside(const vertex *point) {
    unsigned sides = 0;
    for (int side = 0; side < SIDE_COUNT; side++) {
        double distance = distance_to(side, point);
        sides |= !isfinite(distance) ? NOT_FINITE : distance < 0 ? 1u << side : 0;
    }
    return sides;
}

/* Always measured from the inside, so two triangles that share an edge cut it at the very same point. */
static vertex cut_edge(const pipeline *self, int side, const vertex *inside, const vertex *outside) {
    double share = distance_to(side, inside) / (distance_to(side, inside) - distance_to(side, outside));
    vertex cut = *inside;
    for (int i = 0; i < 4; i++) {
        double from = inside->position.at[i];
        cut.position.at[i] = (float)(from + share * (outside->position.at[i] - from));
    }
    for (uint32_t i = 0; i < self->texcoord_count; i++) {
        cut.texcoords[i] = mix(inside->texcoords[i], outside->texcoords[i], (float)share);
    }
    return cut;
}

/* Browsers differ on a wide point whose centre is off the screen, so this follows the recording. */
void clip_point(pipeline *self, const vertex *point) {
    unsigned sides = sides_outside(point);
    if (!(self->gpu->clips_points ? sides : sides & (NEAR_AND_FAR | NOT_FINITE))) {
        set_up_point(self, point);
    }
}

void clip_line(pipeline *self, const vertex ends[2]) {
    if ((sides_outside(&ends[0]) | sides_outside(&ends[1])) & NOT_FINITE) {
        return;
    }
    vertex start = ends[0];
    vertex end = ends[1];
    for (int side = 0; side < SIDE_COUNT; side++) {
        bool loses_start = distance_to(side, &start) < 0;
        bool loses_end = distance_to(side, &end) < 0;
        if (loses_start && loses_end) {
            return;
        }
        if (loses_start) {
            start = cut_edge(self, side, &end, &start);
        } else if (loses_end) {
            end = cut_edge(self, side, &start, &end);
        }
    }
    set_up_line(self, &start, &end);
}

/* Sutherland and Hodgman's way: walk round, keep the corners inside, and add one at each crossing. */
static void cut_polygon(const pipeline *self, int side, const polygon *whole, polygon *rest) {
    rest->count = 0;
    for (int i = 0; i < whole->count; i++) {
        const vertex *here = &whole->corners[i];
        const vertex *next = &whole->corners[(i + 1) % whole->count];
        bool is_inside = distance_to(side, here) >= 0;
        if (is_inside) {
            rest->corners[rest->count++] = *here;
        }
        if (is_inside != (distance_to(side, next) >= 0)) {
            rest->corners[rest->count++] =
                is_inside ? cut_edge(self, side, here, next) : cut_edge(self, side, next, here);
        }
    }
}

void clip_triangle(pipeline *self, const vertex corners[3]) {
    unsigned outside_any = 0;
    unsigned outside_all = ~0u;
    for (int i = 0; i < 3; i++) {
        unsigned sides = sides_outside(&corners[i]);
        outside_any |= sides;
        outside_all &= sides;
    }
    if (outside_all || outside_any & NOT_FINITE) {
        return;
    }
    polygon both[2];
    polygon *shape = &both[0];
    shape->count = 3;
    memcpy(shape->corners, corners, 3 * sizeof *corners);
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (outside_any >> side & 1) {
            polygon *rest = shape == &both[0] ? &both[1] : &both[0];
            cut_polygon(self, side, shape, rest);
            shape = rest;
        }
    }
    for (int last = 2; last < shape->count; last++) {
        set_up_triangle(self, &shape->corners[0], &shape->corners[last - 1], &shape->corners[last]);
    }
}
