/*
 * The rasteriser. A pixel is covered when its centre is inside the outline. A centre that is exactly on an
 * edge counts for a left or a bottom edge only, so triangles that share an edge neither overlap nor leave a
 * gap. It works in whole subpixels, which makes that test exact.
 */
#include "tinygpu.h"

#include <math.h>

enum {
    PIXEL = 1 << SUBPIXEL_BITS,
    CENTRE = PIXEL / 2
};

typedef struct subpixel {
    int64_t x;
    int64_t y;
} subpixel;

/* The pixels of one row, up to and not including `end`. */
typedef struct span {
    int start;
    int end;
} span;

box intersect(box bounds, reel_gpu_area area) {
    return (box){
        (int)clamp(area.x, bounds.left, bounds.right),
        (int)clamp(area.y, bounds.bottom, bounds.top),
        (int)clamp((double)area.x + area.width, bounds.left, bounds.right),
        (int)clamp((double)area.y + area.height, bounds.bottom, bounds.top),
    };
}

box scissored_target(const reel_gpu_target *target, const reel_settings *settings) {
    const int32_t *scissor = settings->scissor;
    box whole = {0, 0, (int)target->width, (int)target->height};
    reel_gpu_area area = {scissor[0], scissor[1], scissor[2], scissor[3]};
    return settings->scissor_test ? intersect(whole, area) : whole;
}

/* The first pixel whose centre is at or after a coordinate, which is in subpixels and may be a fraction. */
static int first_pixel_from(int64_t numerator, int64_t denominator, int low, int high) {
    int64_t distance = numerator - CENTRE * denominator;
    int64_t unit = PIXEL * denominator;
    int64_t rounded_up = distance / unit + (distance % unit > 0);
    return rounded_up < low ? low : rounded_up > high ? high : (int)rounded_up;
}

/* Going counter-clockwise, the edges that fall are on the left, and those that rise are on the right. */
static span span_of_row(const subpixel *points, int count, box bounds, int row) {
    span covered = {bounds.left, row >= bounds.bottom && row < bounds.top ? bounds.right : bounds.left};
    int64_t y = (int64_t)row * PIXEL + CENTRE;
    for (int i = 0; i < count && covered.start < covered.end; i++) {
        subpixel from = points[i];
        subpixel to = points[(i + 1) % count];
        int64_t rise = to.y - from.y;
        int64_t crossing = from.x * rise + (y - from.y) * (to.x - from.x); /* Its x, times the rise. */
        if (rise < 0) {
            covered.start = first_pixel_from(-crossing, -rise, covered.start, covered.end);
        } else if (rise > 0) {
            covered.end = first_pixel_from(crossing, rise, covered.start, covered.end);
        }
    }
    return covered;
}

static void rasterize_two_rows(pipeline *self, const primitive *shape, const span rows[2], int y) {
    int start = rows[0].start < rows[1].start ? rows[0].start : rows[1].start;
    int end = rows[0].end > rows[1].end ? rows[0].end : rows[1].end;
    for (int x = start & ~1; x < end; x += 2) {
        unsigned covered = 0;
        for (int thread = 0; thread < THREADS; thread++) {
            span row = rows[thread / 2];
            int column = x + thread % 2;
            covered |= (unsigned)(column >= row.start && column < row.end) << thread;
        }
        if (covered) {
            shade_quad(self, shape, x, y, covered);
        }
    }
}

void rasterize(pipeline *self, const primitive *shape, const outline *edges) {
    subpixel points[4];
    subpixel low = {INT64_MAX, INT64_MAX};
    subpixel high = {INT64_MIN, INT64_MIN};
    for (int i = 0; i < edges->count; i++) {
        subpixel point = {llrint(edges->points[i][X] * PIXEL), llrint(edges->points[i][Y] * PIXEL)};
        low = (subpixel){point.x < low.x ? point.x : low.x, point.y < low.y ? point.y : low.y};
        high = (subpixel){point.x > high.x ? point.x : high.x, point.y > high.y ? point.y : high.y};
        points[i] = point;
    }
    /* The box around the outline also does the work of its level edges. */
    box allowed = self->bounds;
    box bounds = {
        first_pixel_from(low.x, 1, allowed.left, allowed.right),
        first_pixel_from(low.y, 1, allowed.bottom, allowed.top),
        first_pixel_from(high.x, 1, allowed.left, allowed.right),
        first_pixel_from(high.y, 1, allowed.bottom, allowed.top),
    };
    for (int y = bounds.bottom & ~1; y < bounds.top; y += 2) {
        span rows[2] = {span_of_row(points, edges->count, bounds, y),
                        span_of_row(points, edges->count, bounds, y + 1)};
        rasterize_two_rows(self, shape, rows, y);
    }
}
