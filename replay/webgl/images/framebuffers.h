/* What the calls that draw to a framebuffer, read it or ask about it share. NULL is the drawing buffer. */
#ifndef WEBGL_FRAMEBUFFERS_H
#define WEBGL_FRAMEBUFFERS_H

#include "webgl/call.h"

/* The binding that the first argument names. FRAMEBUFFER stands for the draw framebuffer. */
static inline bool arg_framebuffer_binding(const webgl_call *call, webgl_binding *binding) {
    uint32_t target = arg_uint(call, 0);
    bool is_one_side = target == GL_DRAW_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER;
    *binding = target == GL_READ_FRAMEBUFFER ? BINDING_READ_FRAMEBUFFER : BINDING_DRAW_FRAMEBUFFER;
    return require_enum(call, target == GL_FRAMEBUFFER || (is_one_side && webgl_is_2(call->context)),
                        "not a framebuffer target");
}

static inline webgl_framebuffer *framebuffer_at(const webgl_context *context, webgl_binding binding) {
    return (webgl_framebuffer *)context->bound[binding];
}

/* The attachment point that the second argument names. */
static inline bool arg_attachment_point(const webgl_call *call, uint32_t *point) {
    const webgl_context *context = call->context;
    uint32_t color_count =
        webgl_has(context, API_WEBGL_draw_buffers) ? context->profile.max_color_attachments : 1;
    *point = webgl_attachment_point(arg_uint(call, 1), color_count);
    return require_enum(call, *point != WEBGL_ATTACHMENT_POINTS, "not an attachment point");
}

/* Its format is NULL when there is none. The drawing buffer keeps depth and stencil in one image. */
webgl_image framebuffer_image(const webgl_context *context, const webgl_framebuffer *framebuffer,
                              uint32_t point);

/* Of a framebuffer whose status is known, as is the next. */
static inline uint32_t framebuffer_samples(const webgl_context *context,
                                           const webgl_framebuffer *framebuffer) {
    return framebuffer ? framebuffer->samples : context->drawing_buffer.samples;
}

/* A bit for each colour buffer that draws reach. */
static inline uint32_t drawn_color_mask(const webgl_context *context) {
    return context->draw_framebuffer ? context->draw_framebuffer->drawn_mask
                                     : context->drawing_buffer.draw_buffer != GL_NONE;
}

/* Stops the replay, and names what the driver lacks. */
void framebuffer_stop_at_undrawable(webgl_context *context, const webgl_framebuffer *framebuffer);

/* Pages try formats that they never use, so only a use stops the replay for one that the driver lacks. */
static inline bool require_complete(const webgl_call *call, webgl_framebuffer *framebuffer) {
    if (!framebuffer) {
        return true;
    }
    bool is_complete = webgl_framebuffer_status(call->context, framebuffer) == GL_FRAMEBUFFER_COMPLETE;
    if (framebuffer->is_undrawable) {
        framebuffer_stop_at_undrawable(call->context, framebuffer);
        return false;
    }
    return require(call, is_complete, GL_INVALID_FRAMEBUFFER_OPERATION, "the framebuffer is incomplete");
}

/* OVR_multiview2. */
static inline bool require_one_read_view(const webgl_call *call) {
    const webgl_framebuffer *framebuffer = call->context->read_framebuffer;
    return require(call, !framebuffer || framebuffer->view_count == 1, GL_INVALID_FRAMEBUFFER_OPERATION,
                   "the read framebuffer has several views");
}

/* WebGL 6.28, and ES 3.0, 4.3.2. Only the drawing buffer's samples are resolved without being asked. */
static inline bool require_readable_framebuffer(const webgl_call *call) {
    const webgl_context *context = call->context;
    note_layout(context, BINDING_READ_FRAMEBUFFER);
    note_content(context, ACCESS_READ, read_surface(context), ASPECT_COLOR);
    return require_complete(call, context->read_framebuffer) &&
           require_state(call, !context->read_framebuffer || !context->read_framebuffer->samples,
                         "the read framebuffer is multisampled") &&
           require_state(call, webgl_read_image(context).format != NULL,
                         "the framebuffer has no colour to read") &&
           require_one_read_view(call);
}

/* No implementation gives bits to a channel that the format lacks. */
static inline void answer_bits(const webgl_call *call, uint32_t bits) {
    answer(call, value_integer(bits));
    if (bits) {
        answer_freely(call, value_integer(bits), FREEDOM_MORE_BITS);
    }
}

/* For getParameter. False for a name that is not about the bound framebuffers. */
bool answer_about_framebuffer(webgl_call *call, uint32_t name);

/* The part of `area` inside webgl_read_image. Its width is 0 when there is none. */
webgl_rectangle clip_to_framebuffer(const webgl_context *context, webgl_rectangle area);

/* The second layout that readPixels takes: the colour buffer's own. */
webgl_layout usual_read_layout(const webgl_context *context);

/* NULL unless the context's renderbuffers can have this format. */
const webgl_format *renderbuffer_format(const webgl_context *context, uint32_t name);

/*
 * Makes the implementation refuse the draw framebuffer from now on, as one that calls it `status` would.
 * False when the specification leaves it no such choice, as WebGL 2's never does.
 */
bool framebuffer_refuse(webgl_context *context, uint32_t status);

#endif
