/* What ANGLE on Linux does to a blit that reaches far outside a framebuffer, to spare its driver. */
#ifndef WEBGL_LONG_BLITS_H
#define WEBGL_LONG_BLITS_H

#include "webgl/backend.h"

/*
 * Halves both rectangles along an axis until neither is over twice as long as its image. That moves the
 * picture, by rounding or by more. False when nothing is left to copy.
 */
bool blit_shorten(webgl_blit *blit, const webgl_image *source, const webgl_image *destination);

#endif
