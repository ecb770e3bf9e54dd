/*
 * Setup: the viewport, culling and polygon offset. Each kind of primitive becomes a convex outline, and
 * slopes from which a pixel gets its share of each corner. The later stages treat all kinds alike.
 */
#include "tinygpu.h"

#include <math.h>

static double snap_to_subpixel(double coordinate) {
    return rint(coordinate * (1 << SUBPIXEL_BITS)) / (1 << SUBPIXEL_BITS);
}

/* `margin` is how many pixels it may lie outside the viewport. Clipping leaves only rounding errors there. */
static corner to_window(const pipeline *self, const vertex *point, int margin) {
    const float *position = point->position.at;
    const float *range = self->settings->depth_range;
    const reel_gpu_area *viewport = &self->viewport;
    double shares[3]; /* From 0 to 1 across the view volume. */
    for (int i = X; i <= Z; i++) {
        shares[i] = 0.5 + 0.5 * position[i] / position[W];
    }
    double x = clamp(shares[X] * viewport->width, -margin, viewport->width + margin);
    double y = clamp(shares[Y] * viewport->height, -margin, viewport->height + margin);
    return (corner){
        .x = snap_to_subpixel(viewport->x + x),
        .y = snap_to_subpixel(viewport->y + y),
        .depth = (float)(range[0] + clamp(shares[Z], 0, 1) * (range[1] - range[0])),
        .inverse_w = 1 / position[W],
        .texcoords = point->texcoords,
    };
}

void set_up_point(pipeline *self, const vertex *point) {
    corner centre = to_window(self, point, MAX_POINT_SIZE);
    float size = (float)clamp(point->point_size, 1, fminf(MAX_POINT_SIZE, self->gpu->max_point_size));
    primitive shape = {.corners = {centre, centre, centre}, .point_size = size};
    double left = centre.x - size / 2;
    double bottom = centre.y - size / 2;
    double right = left + size;
    double top = bottom + size;
    rasterize(self, &shape, &(outline){4, {{left, bottom}, {right, bottom}, {right, top}, {left, top}}});
}

/*
 * A line draws a pixel when it leaves the diamond around that pixel's centre. So an end inside a diamond
 * moves back to the pixel's border: the first pixel is then drawn, and the last is not.
 */
static double end_along(int axis, const corner *end, bool goes_up) {
    double place[2] = {end->x, end->y};
    double from_centre = fabs(end->x - floor(end->x) - 0.5) + fabs(end->y - floor(end->y) - 0.5);
    return from_centre < 0.5 ? floor(place[axis]) + (goes_up ? 0 : 1) : place[axis];
}

/* A parallelogram that has `width` pixels in each column, or in each row if the line is steep. */
void set_up_line(pipeline *self, const vertex *start, const vertex *end) {
    corner first = to_window(self, start, 0);
    corner last = to_window(self, end, 0);
    double origin[2] = {first.x, first.y};
    double run[2] = {last.x - first.x, last.y - first.y};
    int major = fabs(run[X]) >= fabs(run[Y]) ? X : Y;
    int minor = major == X ? Y : X;
    if (run[major] == 0) {
        return;
    }
    primitive shape = {.corners = {first, last, last}};
    shape.shares[0] = major == X ? (slope){1 / run[X], 0} : (slope){0, 1 / run[Y]};

    double from = end_along(major, &first, run[major] > 0);
    double to = end_along(major, &last, run[major] > 0);
    double half = clamp(rintf(self->settings->line_width), 1, MAX_LINE_WIDTH) / 2;
    /* Swapping the axes mirrors the outline, and swapping its sides makes it counter-clockwise again. */
    double side = major == X ? half : -half;
    double majors[4] = {fmin(from, to), fmax(from, to), fmax(from, to), fmin(from, to)};
    double sides[4] = {-side, -side, side, side};
    outline edges = {.count = 4};
    for (int i = 0; i < 4; i++) {
        edges.points[i][major] = majors[i];
        edges.points[i][minor] =
            origin[minor] + (majors[i] - origin[major]) * run[minor] / run[major] + sides[i];
    }
    rasterize(self, &shape, &edges);
}

static bool is_culled(const reel_settings *settings, bool is_back) {
    return settings->cull_face && settings->cull_face_mode != (is_back ? GL_FRONT : GL_BACK);
}

static float polygon_offset(const pipeline *self, const primitive *shape) {
    const float *offset = self->settings->polygon_offset;
    const reel_gpu_surface *buffer = &self->draw->target->depth;
    if (!self->settings->polygon_offset_fill) {
        return 0;
    }
    slope rise = {0, 0};
    for (int i = 0; i < 2; i++) {
        double difference = shape->corners[i + 1].depth - shape->corners[0].depth;
        rise.x += difference * shape->shares[i].x;
        rise.y += difference * shape->shares[i].y;
    }
    double step = buffer->image ? depth_step(buffer->format) : 0;
    return (float)clamp(offset[0] * fmax(fabs(rise.x), fabs(rise.y)) + offset[1] * step, -1, 1);
}

void set_up_triangle(pipeline *self, const vertex *first, const vertex *second, const vertex *third) {
    corner a = to_window(self, first, 0);
    corner b = to_window(self, second, 0);
    corner c = to_window(self, third, 0);
    double area =
        (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y); /* Twice, and below 0 if clockwise. */
    bool is_back = (area > 0) != (self->settings->front_face == GL_CCW);
    if (area == 0 || is_culled(self->settings, is_back)) {
        return;
    }
    primitive shape = {
        .corners = {a, b, c},
        .shares = {{(c.y - a.y) / area, (a.x - c.x) / area}, {(a.y - b.y) / area, (b.x - a.x) / area}},
        .is_back = is_back,
    };
    shape.depth_offset = polygon_offset(self, &shape);
    outline edges = area > 0 ? (outline){3, {{a.x, a.y}, {b.x, b.y}, {c.x, c.y}}}
                             : (outline){3, {{a.x, a.y}, {c.x, c.y}, {b.x, b.y}}};
    rasterize(self, &shape, &edges);
}
