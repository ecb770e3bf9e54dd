/*
 * Pictures in a report. Each is a patch: the pixels that differ from an earlier picture. That keeps a frame
 * of many draws small, and gives the page exact values and what each draw changed. page/patches.js reads
 * them.
 *
 *     6 words    the picture's width and height; the box's left, bottom, width and height
 *     mask       a byte for each pixel of the box, bottom row first: 1 if it changes
 *     4 planes   of the changed pixels, each less the one before: G, R - G, B - G and A
 */
#ifndef REPORT_PATCH_H
#define REPORT_PATCH_H

#include "base/picture.h"
#include "report/document.h"

enum {
    PATCH_MAX_SIDE = 2048 /* A larger target is shown smaller. */
};

/* Gives the number of a "content" block, from 1. With `before` NULL or of another size, all pixels change. */
uint32_t patch_add(report_document *document, const picture *before, const picture *after);

/* A whole picture, if it fits: see document_share. */
uint32_t patch_add_within(report_document *document, const picture *image, size_t *room);

/* Replaces a picture that has a side longer than `longest` with one that has none. */
reel_status picture_shrink(picture *image, int longest, reel_error *error);

#endif
