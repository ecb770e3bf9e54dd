/* Clips each primitive against the planes of the view volume, one after another. */
#include "gles/measure/geometry.h"

#include <math.h>
#include <string.h>

enum {
    X,
    Y,
    Z,
    W
};

enum {
    SIDE_PLANES = 4,
    ALL_PLANES = 6,
    MOST_CORNERS = 16,     /* Each plane adds one at most, unless rounding bends the polygon. */
    FAR_OUTSIDE = 1 << 20, /* Pixels. No target is this large. */
};

typedef struct polygon {
    double corners[MOST_CORNERS][4];
    uint32_t count;
} polygon;

typedef struct bounds {
    double low[2];
    double high[2];
} bounds;

/* Planes come in pairs for x, y and z, the lower one first. Negative is outside. */
static double distance(const reel_settings *settings, const double corner[4], uint32_t plane) {
    double along = corner[plane / 2];
    if (plane % 2) {
        return corner[W] - along;
    }
    return plane / 2 == Z && settings->clip_control[1] == GL_ZERO_TO_ONE_EXT ? along : corner[W] + along;
}

/* Returns whether the plane cut anything off. What only touches the plane from outside is gone. */
static bool clip(const reel_settings *settings, polygon *shape, uint32_t plane) {
    double distances[MOST_CORNERS];
    bool is_cut = false;
    for (uint32_t i = 0; i < shape->count; i++) {
        distances[i] = distance(settings, shape->corners[i], plane);
        is_cut |= !(distances[i] >= 0);
    }
    if (!is_cut) {
        return false;
    }
    polygon kept = {0};
    for (uint32_t i = 0; i < shape->count && kept.count + 2 <= MOST_CORNERS; i++) {
        uint32_t next = (i + 1) % shape->count;
        if (distances[i] > 0) {
            memcpy(kept.corners[kept.count++], shape->corners[i], sizeof *shape->corners);
        }
        if ((distances[i] > 0) != (distances[next] > 0)) {
            double share = distances[i] / (distances[i] - distances[next]);
            for (size_t axis = X; axis <= W; axis++) {
                kept.corners[kept.count][axis] =
                    shape->corners[i][axis] + share * (shape->corners[next][axis] - shape->corners[i][axis]);
            }
            kept.count++;
        }
    }
    *shape = kept;
    return true;
}

/* The determinant of x, y and w has the sign of the area on screen, also for corners behind the eye. */
static bool is_culled(const reel_settings *settings, const polygon *triangle) {
    const double *a = triangle->corners[0];
    const double *b = triangle->corners[1];
    const double *c = triangle->corners[2];
    double turn = (b[X] * c[Y] - c[X] * b[Y]) * a[W] + (c[X] * a[Y] - a[X] * c[Y]) * b[W] +
                  (a[X] * b[Y] - b[X] * a[Y]) * c[W];
    bool is_front = (turn > 0) == (settings->front_face == GL_CCW);
    return turn == 0 || (settings->cull_face && settings->cull_face_mode != (is_front ? GL_BACK : GL_FRONT));
}

static void widen(bounds *box, const polygon *shape) {
    for (uint32_t i = 0; i < shape->count; i++) {
        for (size_t axis = X; axis <= Y; axis++) {
            /* For a corner at the eye this is NaN, which widens the box fully. */
            double place = shape->corners[i][axis] / shape->corners[i][W];
            box->low[axis] = fmin(box->low[axis], fmax(place, -1));
            box->high[axis] = fmax(box->high[axis], fmin(place, 1));
        }
    }
}

static double to_window(const reel_settings *settings, size_t axis, double place) {
    double pixel = settings->viewport[axis] + (place + 1) / 2 * settings->viewport[2 + axis];
    return fmin(fmax(pixel, -FAR_OUTSIDE), FAR_OUTSIDE);
}

static reel_gpu_area window_area(const reel_settings *settings, bounds box) {
    if (box.low[X] > box.high[X]) {
        return (reel_gpu_area){0};
    }
    if (settings->clip_control[0] == GL_UPPER_LEFT_EXT) {
        box = (bounds){{box.low[X], -box.high[Y]}, {box.high[X], -box.low[Y]}};
    }
    int32_t left = (int32_t)floor(to_window(settings, X, box.low[X])) - 1;
    int32_t bottom = (int32_t)floor(to_window(settings, Y, box.low[Y])) - 1;
    int32_t right = (int32_t)ceil(to_window(settings, X, box.high[X])) + 1;
    int32_t top = (int32_t)ceil(to_window(settings, Y, box.high[Y])) + 1;
    return (reel_gpu_area){left, bottom, right - left, top - bottom};
}

geometry_fate geometry_classify(const reel_settings *settings, const float *positions, size_t primitives,
                                uint32_t corners) {
    uint32_t planes = settings->depth_clamp ? SIDE_PLANES : ALL_PLANES;
    geometry_fate fate = {0};
    bounds box = {{1, 1}, {-1, -1}};
    polygon shape = {0};
    for (size_t i = 0; i < primitives; i++) {
        shape.count = corners;
        for (uint32_t value = 0; value < corners * 4; value++) {
            shape.corners[value / 4][value % 4] = *positions++;
        }
        bool faces_away = corners == 3 && is_culled(settings, &shape);
        bool is_cut = false;
        for (uint32_t plane = 0; plane < planes; plane++) {
            is_cut |= clip(settings, &shape, plane);
        }
        if (shape.count == 0) {
            fate.outside++;
        } else if (faces_away) {
            fate.culled++;
        } else {
            fate.clipped += is_cut;
            widen(&box, &shape);
        }
    }
    fate.area = window_area(settings, box);
    return fate;
}
