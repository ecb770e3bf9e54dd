/* A reference that went through a 2D canvas is compared with a replay that was treated likewise. */
#ifndef CHECK_CANVAS_COPY_H
#define CHECK_CANVAS_COPY_H

#include "base/picture.h"

#include <glreel/replay.h>

/*
 * Gives both pictures premultiplied, as the canvas held them, and `actual` as a thumbnail if `expected` has
 * the size of one. The caller frees both, also after a failure.
 */
reel_status canvas_copy_prepare(const reel_canvas *expected, const reel_canvas *actual,
                                picture *expected_copy, picture *actual_copy, reel_error *error);

#endif
