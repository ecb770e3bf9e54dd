/* Judges what the two sides read from one image or buffer. */
#include "bisect/search.h"

#include "base/text.h"
#include "check/digest.h"
#include "check/outliers.h"

#include <inttypes.h>
#include <math.h>

enum {
    LIGHTEST_DEPTH = 223, /* The grey that readback_image gives the farthest depth below 1. */
    STENCIL_STRIDE = 149,
};

static const float least_depth_span = 1.0F / 256;
static const double captured_share = 0.01; /* By which the floats of transform feedback may differ. */

void evidence_free(evidence *self) {
    bytes_free(&self->message);
    for (size_t i = 0; i < COUNT_OF(self->pictures); i++) {
        picture_free(&self->pictures[i]);
    }
    *self = (evidence){0};
}

static double depth_of(const content_shape *shape, uint8_t grey) {
    return grey == UINT8_MAX
               ? 1
               : shape->nearest + (double)(shape->farthest - shape->nearest) * grey / LIGHTEST_DEPTH;
}

/* Each side stretched its depths over its own range. This gives both the same. */
static void align_depths(contents *const pair[2]) {
    content_shape joint = {.nearest = fminf(pair[0]->shape.nearest, pair[1]->shape.nearest)};
    joint.farthest = joint.nearest + least_depth_span;
    for (size_t i = 0; i < 2; i++) {
        joint.farthest =
            pair[i]->shape.nearest < 1 ? fmaxf(joint.farthest, pair[i]->shape.farthest) : joint.farthest;
    }
    for (size_t i = 0; i < 2; i++) {
        uint8_t *pixels = (uint8_t *)pair[i]->data.data;
        for (size_t at = 0; at < pair[i]->data.size; at += 4) {
            double share =
                (depth_of(&pair[i]->shape, pixels[at]) - joint.nearest) / (joint.farthest - joint.nearest);
            if (pixels[at] != UINT8_MAX) {
                memset(pixels + at, (int)lrint(share * LIGHTEST_DEPTH), 3);
            }
        }
        pair[i]->shape.nearest = joint.nearest;
        pair[i]->shape.farthest = joint.farthest;
    }
}

/* Stencil values that are next to each other are not alike. Red keeps the value. */
static void spread_stencil(contents *read) {
    uint8_t *pixels = (uint8_t *)read->data.data;
    for (size_t at = 0; at < read->data.size; at += 4) {
        pixels[at + 1] = pixels[at + 2] = (uint8_t)(pixels[at] * STENCIL_STRIDE);
    }
}

/* In their own terms, and not as the colours that show them. */
static void describe_depth_or_stencil(contents *const pair[2], evidence *found) {
    const reel_pixel_difference *pixels = &found->pixels;
    double values[2];
    for (size_t i = 0; i < 2; i++) {
        uint8_t red = (uint8_t)pair[i]->data.data[((size_t)pixels->y * pair[i]->shape.width + pixels->x) * 4];
        values[i] = pair[i]->shape.is_depth ? depth_of(&pair[i]->shape, red) : red;
    }
    found->message.size = 0;
    bytes_printf(&found->message,
                 "%" PRIu64 " of %" PRIu64 " values differ; the one at %u,%u is %.5g instead of %.5g",
                 pixels->differing, pixels->pixels, pixels->x, pixels->y, values[1], values[0]);
}

/* The local rule's second test, which sees a tint of a busy picture. */
static bool has_stray_cells(const pixel_rows *expected, const pixel_rows *actual, evidence *found) {
    bytes cells = {0};
    digest made;
    stray_square stray = {0};
    found->message.failed |=
        !digest_make(&(reel_canvas){expected->width, expected->height, false, expected->data}, &cells,
                     &made) ||
        !digest_find_stray(&made, &(reel_canvas){actual->width, actual->height, false, actual->data}, &stray);
    bytes_free(&cells);
    return stray.side > 0;
}

static bool images_differ(const comparison_rule *rule, const pixel_rows *expected, const pixel_rows *actual,
                          evidence *found) {
    double levels = rule->is_local ? OUTLIER_MARGIN : rule->tolerance.levels;
    found->pixels = pixels_measure(expected, actual, levels);
    bool differ = !rule->is_local && !pixels_are_tolerated(&found->pixels, &rule->tolerance);
    if (rule->is_local && found->pixels.differing > 0) {
        outliers strays;
        found->message.failed |= !outliers_find(expected, actual, &strays);
        differ =
            strays.are_too_many || (expected->packing.size == 4 && has_stray_cells(expected, actual, found));
    }
    if (differ) {
        pixels_describe(&found->message, expected, actual, &found->pixels, levels);
    }
    return differ;
}

static bool words_are_near(const char *expected, const char *actual) {
    float numbers[2];
    memcpy(&numbers[0], expected, sizeof(float));
    memcpy(&numbers[1], actual, sizeof(float));
    return memcmp(expected, actual, sizeof(float)) == 0 || (isnan(numbers[0]) && isnan(numbers[1])) ||
           fabsf(numbers[0] - numbers[1]) <= captured_share * fmaxf(fabsf(numbers[0]), 1);
}

/* Between drivers, what shaders computed is taken for floats. Uploaded bytes are always exact. */
static bool buffers_differ(bool is_rounded, const bytes *expected, const bytes *actual, evidence *found) {
    size_t unit = is_rounded ? sizeof(float) : 1;
    size_t differing = 0;
    size_t first = 0;
    for (size_t at = 0; at + unit <= expected->size; at += unit) {
        if (is_rounded ? !words_are_near(expected->data + at, actual->data + at)
                       : expected->data[at] != actual->data[at]) {
            first = differing++ ? first : at;
        }
    }
    bytes_printf(&found->message, "%zu of %zu %s%s differ%s, the first at offset %zu", differing,
                 expected->size / unit, is_rounded ? "float" : "byte", text_plural(expected->size / unit),
                 differing == 1 ? "s" : "", first);
    return differing > 0;
}

static likeness judge(search *self, const content_history *history, evidence *found) {
    contents *const pair[2] = {&self->pair.reference.read, &self->pair.tested.read};
    const content_shape *shape = &pair[0]->shape;
    if (!shape->width || shape->width != pair[1]->shape.width || shape->height != pair[1]->shape.height ||
        memcmp(&shape->layout, &pair[1]->shape.layout, sizeof shape->layout) != 0) {
        return LIKENESS_UNKNOWN;
    }
    if (shape->is_depth) {
        align_depths(pair);
    } else if (history->name.part == ASPECT_STENCIL) {
        spread_stencil(pair[0]);
        spread_stencil(pair[1]);
    }
    if (memcmp(pair[0]->data.data, pair[1]->data.data, pair[0]->data.size) == 0) {
        return LIKENESS_SAME;
    }
    if (shape->layout.format) {
        pixel_rows rows[] = {content_rows(pair[0]), content_rows(pair[1])};
        bool differ = images_differ(&self->rule, &rows[0], &rows[1], found);
        if (differ && history->name.part != ASPECT_COLOR) {
            describe_depth_or_stencil(pair, found);
        }
        return differ ? LIKENESS_DIFFERENT : LIKENESS_SAME;
    }
    bool is_rounded = history->is_drawn && !self->rule.is_exact;
    if (is_rounded && history->last_writer->flags & REEL_FLAG_READS) {
        return LIKENESS_UNKNOWN; /* It holds pixels of some format. */
    }
    return buffers_differ(is_rounded, &pair[0]->data, &pair[1]->data, found) ? LIKENESS_DIFFERENT
                                                                             : LIKENESS_SAME;
}

static void take_pictures(const search *self, evidence *found) {
    if (self->pair.tested.read.shape.layout.format) {
        pixel_rows expected = content_rows(&self->pair.reference.read);
        pixel_rows actual = content_rows(&self->pair.tested.read);
        pixels_to_picture(&expected, &found->pictures[0]);
        pixels_to_picture(&actual, &found->pictures[1]);
        pixels_mark(&expected, &actual, self->rule.is_local ? OUTLIER_MARGIN : 0, &found->pictures[2]);
    }
}

static likeness read_and_judge(search *self, const content_history *history, side_request request,
                               evidence *found) {
    evidence_free(found);
    return pair_ask(&self->pair, request) ? judge(self, history, found) : LIKENESS_UNKNOWN;
}

reel_status search_compare(search *self, const content_history *history, uint64_t until, bool may_draw,
                           likeness *result, evidence *found, reel_error *error) {
    side *tested = &self->pair.tested;
    side_request request = {may_draw ? SIDE_READ_ANY : SIDE_READ, until, history->name};
    evidence fresh = {0};
    *result = read_and_judge(self, history, request, &fresh);
    /* A fault that strikes now and then may have struck the draw that read it. */
    if (*result == LIKENESS_DIFFERENT && may_draw) {
        *result = read_and_judge(self, history, request, &fresh);
    }
    if (*result == LIKENESS_DIFFERENT) {
        if (found) {
            take_pictures(self, &fresh);
        }
        side_ask(tested, (side_request){SIDE_TEST_READ, until, history->name}, NULL);
        *result = side_await(tested) && tested->is_sound ? LIKENESS_DIFFERENT : LIKENESS_UNKNOWN;
    }
    bool is_out_of_memory = fresh.message.failed;
    if (*result == LIKENESS_DIFFERENT && found) {
        evidence_free(found);
        *found = fresh;
    } else {
        evidence_free(&fresh);
    }
    return is_out_of_memory ? error_out_of_memory(error) : search_fail(self, error);
}
