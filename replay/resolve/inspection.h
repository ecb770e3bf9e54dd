/* More ways to look into a back end that may be faulty: at stencil, and at whether looking itself works. */
#ifndef RESOLVE_INSPECTION_H
#define RESOLVE_INSPECTION_H

#include "base/picture.h"
#include "webgl/session.h"

/*
 * Reads the stencil of a renderbuffer or of a level of a 2D texture, or with `object` NULL of the drawing
 * buffer, as grey. The picture stays empty when the back end has no way to show it.
 */
reel_status inspect_stencil(webgl_context *context, const webgl_object *object, uint32_t level, picture *grey,
                            reel_error *error);

/*
 * Some images are read by a draw or a blit, so a fault in those would pass for a fault in the image. These
 * try each way on known contents.
 */
bool inspect_copies_by_drawing(webgl_context *context);
bool inspect_resolves_samples(webgl_context *context);
bool inspect_reads_stencil(webgl_context *context);

#endif
