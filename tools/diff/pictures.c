/* Judges the two pictures of one canvas. */
#include "check/outliers.h"
#include "diff/frame_diff.h"
#include "webgl/images/pixels.h"

#include <inttypes.h>

pixel_rows showing_rows(const showing *shown) {
    const picture *image = &shown->image;
    return pixels_of_canvas(
        &(reel_canvas){(uint32_t)image->width, (uint32_t)image->height, .pixels = image->pixels});
}

static bool pixels_agree(const showing *const pair[2], const picture_rule *rule, differing_frame *frame) {
    const pixel_rows old = showing_rows(pair[0]);
    const pixel_rows new = showing_rows(pair[1]);
    frame->has_pixels = true;
    frame->unmarked_levels = rule->is_local ? OUTLIER_MARGIN : rule->tolerance.levels;
    frame->pixels = pixels_measure(&old, &new, frame->unmarked_levels);
    outliers found = {.are_too_many = true};
    if (frame->pixels.differing == 0 ||
        (rule->is_local ? outliers_find(&old, &new, &found) && !found.are_too_many
                        : pixels_are_tolerated(&frame->pixels, &rule->tolerance))) {
        return true;
    }
    pixels_describe(&frame->message, &old, &new, &frame->pixels, frame->unmarked_levels);
    return false;
}

bool pictures_agree(const showing *const pair[2], const picture_rule *rule, differing_frame *frame) {
    uint64_t rank = pair[pair[0] ? 0 : 1]->rank;
    frame->canvases[0] = pair[0];
    frame->canvases[1] = pair[1];
    frame->has_pixels = false;
    frame->message.size = 0;
    if (rank > 1) {
        bytes_printf(&frame->message, "canvas %" PRIu64 ": ", rank);
    }
    if (!pair[0] || !pair[1]) {
        bytes_printf(&frame->message, "only the %s trace draws on the canvas", pair[0] ? "old" : "new");
        return false;
    }
    const picture *old = &pair[0]->image;
    const picture *new = &pair[1]->image;
    if (old->width != new->width || old->height != new->height) {
        bytes_printf(&frame->message, "the picture was %dx%d, is %dx%d", old->width, old->height, new->width,
                     new->height);
        return false;
    }
    /* The page would show equal values differently. */
    if (pair[0]->is_premultiplied != pair[1]->is_premultiplied) {
        const picture *straight = pair[0]->is_premultiplied ? new : old;
        pixels_premultiply((webgl_layout){GL_RGBA, GL_UNSIGNED_BYTE}, straight->pixels,
                           picture_size(straight) / 4);
    }
    return pixels_agree(pair, rule, frame);
}
