/* Clearing what is drawn to. */
#include "webgl/images/framebuffers.h"

/* ES 2.0, 4.2.3. */
static void clear(webgl_call *call) {
    uint32_t mask = arg_uint(call, 0);
    if (is_noting(call->context)) {
        note_clear(call->context, mask);
    }
    uint32_t all = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    if (require_value(call, (mask & ~all) == 0, "the mask has an unknown bit") &&
        require_complete(call, call->context->draw_framebuffer)) {
        backend_of(call->context)->clear(call->context, mask);
        call->effect->drew = true;
    }
}

const webgl_handler_row webgl_clear_handlers[] = {
    {REEL_OP_clear, clear},
    {0},
};
