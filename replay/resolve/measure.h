/*
 * Has the back end count and time a draw, in the current context.
 *
 *     measure_begin;  measure_layers and measure_depths, if wanted;  measure_end
 */
#ifndef RESOLVE_MEASURE_H
#define RESOLVE_MEASURE_H

#include "webgl/backend.h"

#include <glreel/backend.h>

/* Borrows the result until measure_end. False after webgl_fail. */
bool measure_begin(webgl_context *context, const webgl_draw *draw, reel_measurement *result);

/* These two need a device that counts fragments. The map must stay until measure_collect_layers. */
void measure_layers(webgl_context *context, reel_layer_map *layers);
uint32_t *measure_depths(webgl_context *context); /* NULL, or for the caller to free. */

/* Makes the draw itself. */
void measure_end(webgl_context *context);

/* The next two are harmless for NULL, and for a context that is lost or has measured nothing. */

/* Call it before the context changes or ends, and before a map is read. */
void measure_collect_layers(webgl_context *context);

/* Call it when anything but a draw may have changed the target's depth or stencil. */
void measure_forget_depth(webgl_context *context);

#endif
