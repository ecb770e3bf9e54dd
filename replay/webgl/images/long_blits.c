/* The arithmetic is not exact, and must stay so: it decides what such a browser shows. */
#include "webgl/images/long_blits.h"

typedef struct stretch {
    int64_t start;
    int64_t length;
} stretch;

static stretch stretch_of(webgl_span span) {
    int64_t length = (int64_t)span.to - span.from;
    return length < 0 ? (stretch){span.to, -length} : (stretch){span.from, length};
}

/* Keeps the span's direction. False when it does not fit. */
static bool set_span(webgl_span *span, stretch to) {
    if (to.start < INT32_MIN || to.start + to.length > INT32_MAX) {
        return false;
    }
    int32_t start = (int32_t)to.start;
    int32_t end = (int32_t)(to.start + to.length);
    *span = span->from > span->to ? (webgl_span){end, start} : (webgl_span){start, end};
    return true;
}

/* Keeps the end of `own` that lies inside its image, or else its middle. `other` follows. */
static void shorten(stretch *own, int64_t side, stretch *other, bool is_mirrored) {
    int halvings = 0;
    while (own->length >> halvings > 2 * side) {
        halvings++;
    }
    int64_t cut = own->length - (own->length >> halvings);
    int64_t end = own->start + own->length;
    int64_t cut_before = 0;
    int64_t slack = 0;
    if (own->start < 0 || own->start >= side) {
        bool ends_inside = end > 0 && end <= side;
        cut_before = ends_inside ? cut : cut / 2;
        slack = ends_inside ? 0 : cut_before / 2;
    }
    int64_t shift = is_mirrored ? cut - cut_before + slack : cut_before - slack;
    *own = (stretch){own->start + cut_before, own->length - cut};
    *other = (stretch){other->start + (shift >> halvings), other->length >> halvings};
}

static bool shorten_axis(webgl_span *source, int64_t source_side, webgl_span *destination,
                         int64_t destination_side) {
    bool is_mirrored = (source->from > source->to) != (destination->from > destination->to);
    stretch from = stretch_of(*source);
    stretch to = stretch_of(*destination);
    if (to.start >= destination_side || to.start + to.length <= 0) {
        return false;
    }
    shorten(&to, destination_side, &from, is_mirrored);
    from.length = from.length ? from.length : 1;
    shorten(&from, source_side, &to, is_mirrored);
    return to.length > 0 && set_span(source, from) && set_span(destination, to);
}

bool blit_shorten(webgl_blit *blit, const webgl_image *source, const webgl_image *destination) {
    return shorten_axis(&blit->source[0], source->width, &blit->destination[0], destination->width) &&
           shorten_axis(&blit->source[1], source->height, &blit->destination[1], destination->height);
}
