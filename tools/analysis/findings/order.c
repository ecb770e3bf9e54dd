/* Keeps the nearest solid and blended draw at each pixel, and counts where a new draw conflicts with them. */
#include "analysis/findings/order.h"

#include "analysis/counts.h"
#include "shapes/shapes.h"

#include <stdlib.h>

enum {
    CLOSE_STEPS = 4,   /* Of the depth buffer. */
    SUBPIXELS = 64,    /* Corners snap to a grid, which moves a sloped surface by up to a part of a pixel. */
    FEWEST_PIXELS = 4, /* That a conflict needs. */
};

typedef struct mark {
    uint32_t depth;
    uint32_t draw; /* Counted from 1 among the map's draws; 0 for none. */
} mark;

typedef struct order_pixel {
    mark solid;   /* The nearest that wrote depth. */
    mark blended; /* The nearest whose blending depends on order. */
} order_pixel;

typedef struct order_draw {
    uint64_t call;
    uint64_t positions;
    float depth_offset[2];
    bool compares_depth; /* Its depth test asks which is nearer. */
    bool is_solid;       /* It does that, and writes depth. */
    bool is_opaque;      /* It is solid, and writes colour without blending. */
    bool is_sorted;      /* It blends in a way that depends on order. */
} order_draw;

/* Counts pixels, and finds the earlier draw that most of them belong to by Boyer and Moore's vote. */
typedef struct tally {
    int64_t pixels;
    uint32_t draw;
    int64_t lead;
} tally;

typedef struct comparison {
    order_map *order;
    order_draw current;
    uint32_t number;
    int64_t closeness;
    tally hidden; /* Opaque pixels that it paints over. */
    tally coplanar;
    tally misordered;
    int64_t not_hidden; /* Opaque pixels that it is not in front of. */
    int64_t well_ordered;
} comparison;

static void vote(tally *count, uint32_t draw) {
    count->pixels++;
    if (count->lead == 0) {
        count->draw = draw;
    }
    count->lead += count->draw == draw ? 1 : -1;
}

static const order_draw *draw_of(const order_map *order, uint32_t number) {
    return &BYTES_ITEMS(&order->draws, order_draw)[number - 1];
}

/* Adding, multiplying, and taking the least or the most give the same colour in any order. */
static bool blending_depends_on_order(const api_settings *settings) {
    uint32_t source = settings->blend_func[0];
    uint32_t destination = settings->blend_func[1];
    bool multiplies = source == GL_ZERO || (source == GL_DST_COLOR && destination == GL_ZERO);
    bool screens = source == GL_ONE && destination == GL_ONE_MINUS_SRC_COLOR;
    return destination != GL_ONE && !multiplies && !screens && settings->blend_equation[0] != GL_MIN_EXT &&
           settings->blend_equation[0] != GL_MAX_EXT;
}

static order_draw describe(const webgl_context *context, const reel_measurement *measured, uint64_t call) {
    const api_settings *settings = &context->settings;
    uint32_t function = settings->depth_func;
    bool writes_color = written_colors(context);
    bool blends = false;
    bool needs_order = false;
    for (uint32_t rest = blended_colors(context); rest; rest &= rest - 1) {
        const api_settings *blending = webgl_buffer_settings(context, (uint32_t)__builtin_ctz(rest));
        bool replaces = blending->blend_func[0] == GL_ONE && blending->blend_func[1] == GL_ZERO;
        blends |= !replaces;
        needs_order |= !replaces && blending_depends_on_order(blending);
    }
    order_draw draw = {.call = call, .positions = measured->positions};
    if (settings->polygon_offset_fill) {
        memcpy(draw.depth_offset, settings->polygon_offset, sizeof draw.depth_offset);
    }
    draw.compares_depth = measured->tests_depth && (function == GL_LESS || function == GL_LEQUAL ||
                                                    function == GL_GREATER || function == GL_GEQUAL);
    draw.is_solid = draw.compares_depth && settings->depth_mask;
    draw.is_opaque = draw.is_solid && writes_color && !blends;
    draw.is_sorted = needs_order;
    return draw;
}

/* An offset is the cure, and another pass over the very same positions gets the very same depths. */
static bool may_fight(const order_draw *earlier, const order_draw *later) {
    bool is_another_pass = later->positions && later->positions == earlier->positions &&
                           !(earlier->is_opaque && later->is_opaque);
    return later->compares_depth && !is_another_pass && earlier->call != later->call &&
           earlier->depth_offset[0] == later->depth_offset[0] &&
           earlier->depth_offset[1] == later->depth_offset[1];
}

static int64_t gap(uint32_t first, uint32_t second) {
    return llabs((int64_t)first - second);
}

/* Surfaces that only cross are close along a line. So the pixels to the right and above must be close too. */
static bool is_coplanar(const comparison *with, const order_pixel *pixel, const uint32_t *depth,
                        size_t stride) {
    const mark *marks[] = {&pixel->solid, &pixel[1].solid, &pixel[with->order->width].solid};
    uint32_t depths[] = {depth[0], depth[1], depth[stride]};
    int64_t tolerance = with->closeness + (gap(depths[0], depths[1]) + gap(depths[0], depths[2])) / SUBPIXELS;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (depths[i] == REEL_NO_DEPTH || marks[i]->draw != pixel->solid.draw ||
            gap(depths[i], marks[i]->depth) > tolerance) {
            return false;
        }
    }
    return true;
}

static void compare_blended(comparison *with, mark *blended, uint32_t depth) {
    /* Depths mean something else in an overlay, which is drawn without the test. */
    bool is_comparable =
        blended->draw && draw_of(with->order, blended->draw)->compares_depth == with->current.compares_depth;
    if (is_comparable && depth > blended->depth + with->closeness) {
        vote(&with->misordered, blended->draw);
        return;
    }
    with->well_ordered += is_comparable;
    *blended = (mark){depth, with->number};
}

static void compare_pixel(comparison *with, order_pixel *pixel, uint32_t depth, bool is_close) {
    const order_draw *current = &with->current;
    const order_draw *solid = pixel->solid.draw ? draw_of(with->order, pixel->solid.draw) : NULL;
    bool is_nearest = !solid || depth < pixel->solid.depth;
    if (solid && is_close && may_fight(solid, current)) {
        vote(&with->coplanar, pixel->solid.draw);
    }
    if (solid && solid->is_opaque && current->is_opaque) {
        if (!is_close && depth + with->closeness < pixel->solid.depth) {
            vote(&with->hidden, pixel->solid.draw);
        } else {
            with->not_hidden++;
        }
    }
    if (current->is_sorted && (is_nearest || !current->compares_depth || solid->is_sorted)) {
        compare_blended(with, &pixel->blended, depth);
    }
    if (current->is_solid && is_nearest) {
        pixel->solid = (mark){depth, with->number};
        pixel->blended = current->is_opaque ? (mark){0} : pixel->blended;
    }
}

/* A pixel changes only after those that look at it as a neighbour are done. */
static void compare_surface(comparison *with, webgl_rectangle area, const uint32_t *depth) {
    for (int32_t y = 0; y < area.height; y++) {
        order_pixel *pixel = with->order->pixels + (size_t)(area.y + y) * with->order->width + area.x;
        for (int32_t x = 0; x < area.width; x++, pixel++, depth++) {
            if (*depth != REEL_NO_DEPTH) {
                bool is_close = pixel->solid.draw && x + 1 < area.width && y + 1 < area.height &&
                                is_coplanar(with, pixel, depth, (size_t)area.width);
                compare_pixel(with, pixel, *depth, is_close);
            }
        }
    }
}

static void report(const comparison *with, reel_analysis_finding_kind kind, const tally *count,
                   int64_t against, finding_set *findings) {
    if (count->pixels >= FEWEST_PIXELS && count->pixels > against) {
        finding_set_add(findings, kind, with->current.call, draw_of(with->order, count->draw)->call,
                        count->pixels);
    }
}

void order_add_draw(order_map *order, webgl_context *context, const reel_measurement *measured, uint64_t call,
                    finding_set *findings) {
    comparison with = {.order = order, .current = describe(context, measured, call)};
    if (!with.current.compares_depth && !with.current.is_sorted) {
        return;
    }
    if (!order->pixels) {
        order->pixels = calloc((size_t)order->width * order->height, sizeof *order->pixels);
    }
    uint32_t *depths = order->pixels ? measure_depths(context) : NULL;
    if (!depths || !bytes_append(&order->draws, &with.current, sizeof with.current)) {
        order_set_unavailable(findings);
        free(depths);
        return;
    }
    uint32_t bits = webgl_framebuffer_bits(context, WEBGL_DEPTH);
    with.closeness = (int64_t)CLOSE_STEPS << (bits && bits < REEL_DEPTH_BITS ? REEL_DEPTH_BITS - bits : 0);
    with.number = (uint32_t)BYTES_COUNT(&order->draws, order_draw);
    compare_surface(&with, measured->area, depths);
    free(depths);
    report(&with, REEL_FINDING_OPAQUE_ORDER, &with.hidden, with.not_hidden, findings);
    report(&with, REEL_FINDING_BLENDED_ORDER, &with.misordered, with.well_ordered, findings);
    report(&with, REEL_FINDING_COPLANAR, &with.coplanar, 0, findings);
}

void order_clear(order_map *order, webgl_rectangle area, bool clears_depth) {
    area =
        rectangle_intersection(area, (webgl_rectangle){0, 0, (int32_t)order->width, (int32_t)order->height});
    for (int32_t y = area.y; order->pixels && y < area.y + area.height; y++) {
        order_pixel *row = order->pixels + (size_t)y * order->width;
        for (int32_t x = area.x; x < area.x + area.width; x++) {
            row[x] = (order_pixel){.solid = clears_depth ? (mark){0} : row[x].solid};
        }
    }
}

void order_set_unavailable(finding_set *findings) {
    findings->lists[REEL_FINDING_OPAQUE_ORDER].is_unavailable = true;
    findings->lists[REEL_FINDING_BLENDED_ORDER].is_unavailable = true;
    findings->lists[REEL_FINDING_COPLANAR].is_unavailable = true;
}

void order_free(order_map *order) {
    free(order->pixels);
    bytes_free(&order->draws);
}
