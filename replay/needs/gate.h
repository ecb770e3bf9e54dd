/*
 * Keeps work that is outside a profile from a back end. A trace that `glreel needs` passes gets
 * through. Antialiasing is only a request, so it passes.
 */
#ifndef NEEDS_GATE_H
#define NEEDS_GATE_H

#include "needs/use.h"

typedef struct needs_gate {
    needs_demand allowed; /* From demand_allowed. The rest starts zeroed. */
    needs_finder finder;
} needs_gate;

void needs_gate_free(needs_gate *gate);

/* These fail the replay with REEL_ERROR_UNSUPPORTED, naming what the profile lacks, and return false. */
bool needs_admit_draw(webgl_context *context, const webgl_draw *draw, needs_gate *gate);

/* Before a clear, a read, a copy or a blit. The framebuffer is complete, or NULL for the drawing buffer. */
bool needs_admit_framebuffer(webgl_context *context, const webgl_framebuffer *framebuffer,
                             const needs_gate *gate);

/*
 * Whether the back end can hold an image that is defined. These never fail: pages probe formats and upload
 * textures that they never use. Withhold such an image, and the functions above refuse its first use.
 */
bool needs_holds_image(const webgl_texture *texture, uint32_t image_target, uint32_t level,
                       const needs_gate *gate);
bool needs_holds_renderbuffer(const webgl_renderbuffer *renderbuffer, const needs_gate *gate);

#endif
