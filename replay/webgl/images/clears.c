/* Clearing and invalidating what is drawn to: ES 3.0, 4.2.3 and 4.5. */
#include "webgl/images/framebuffers.h"

#include <math.h>
#include <string.h>

enum {
    COLOR_ATTACHMENT_NAMES = 32, /* That OpenGL ES has, whatever its limit. */
    DEPTH_AND_STENCIL = 1U << WEBGL_DEPTH_POINT | 1U << WEBGL_STENCIL_POINT,
};

/* A bit for each colour buffer that is drawn to and holds another kind of number than `type`. */
static uint32_t colors_not_of(const webgl_context *context, uint32_t type) {
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    uint32_t ints = framebuffer ? framebuffer->int_mask : 0;
    uint32_t uints = framebuffer ? framebuffer->uint_mask : 0;
    return type == GL_FLOAT ? ints | uints : drawn_color_mask(context) & ~(type == GL_INT ? ints : uints);
}

/* OVR_multiview2. */
static bool is_timing_views(const webgl_context *context) {
    if (!context->draw_framebuffer || context->draw_framebuffer->view_count == 1) {
        return false;
    }
    note_binding(context, ACCESS_READ, BINDING_QUERY);
    return context->query != NULL;
}

static void clear(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t mask = arg_uint(call, 0);
    if (is_noting(context)) {
        note_clear(context, mask);
    }
    uint32_t all = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    if (require_value(call, (mask & ~all) == 0, "the mask has an unknown bit") &&
        require_complete(call, context->draw_framebuffer) &&
        require_state(call, !(mask & GL_COLOR_BUFFER_BIT) || !colors_not_of(context, GL_FLOAT),
                      "a colour buffer holds integers") &&
        require_state(call, !is_timing_views(context), "several views are cleared during a timer query")) {
        backend_of(context)->clear(context, mask);
        call->effect->drew = true;
    }
}

static bool check_buffer_index(const webgl_call *call, const webgl_buffer_clear *clear) {
    webgl_context *context = call->context;
    if (clear->buffer != GL_COLOR) {
        return require_value(call, clear->index == 0, "depth and stencil have only buffer 0");
    }
    webgl_framebuffer_status(context, context->draw_framebuffer);
    return require_value(call, clear->index < (uint32_t)context->profile.shaders.max_draw_buffers,
                         "the draw buffer is out of range") &&
           require_state(call, !(colors_not_of(context, clear->color_type) >> clear->index & 1),
                         "the colour buffer holds another kind of number");
}

static void clear_one_buffer(webgl_call *call, webgl_buffer_clear *clear) {
    webgl_context *context = call->context;
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    if (!check_buffer_index(call, clear) || !require_complete(call, context->draw_framebuffer) ||
        (clear->buffer == GL_COLOR && !(drawn_color_mask(context) >> clear->index & 1))) {
        return;
    }
    if (is_noting(context)) {
        note_buffer_clear(context, clear);
    }
    clear->depth = fminf(fmaxf(clear->depth, 0), 1);
    backend_of(context)->clear_buffer(context, clear);
    call->effect->drew = true;
}

static void clear_buffer(webgl_call *call) {
    const reel_value *values = &call->args[2];
    webgl_buffer_clear clear = {arg_uint(call, 0), arg_uint(call, 1), GL_UNSIGNED_INT};
    uint32_t other_buffer = GL_COLOR;
    if (call_is(call, REEL_OP_clearBufferfv)) {
        clear.color_type = GL_FLOAT;
        other_buffer = GL_DEPTH;
    } else if (call_is(call, REEL_OP_clearBufferiv)) {
        clear.color_type = GL_INT;
        other_buffer = GL_STENCIL;
    }
    size_t size = clear.buffer == GL_COLOR ? sizeof clear.color : sizeof *clear.color;
    if (arg_is_missing(call, 2) ||
        !require_enum(call,
                      clear.buffer == GL_COLOR || clear.buffer == GL_DEPTH || clear.buffer == GL_STENCIL,
                      "not a buffer to clear") ||
        !require_value(call, values->size >= size, "there are too few values") ||
        !require_enum(call, clear.buffer == GL_COLOR || clear.buffer == other_buffer,
                      "that buffer does not take this kind of number")) {
        return;
    }
    memcpy(clear.color, values->data, size);
    clear.depth = clear.buffer == GL_DEPTH ? clear.color[0].real : 0;
    clear.stencil = clear.buffer == GL_STENCIL ? clear.color[0].integer : 0;
    clear_one_buffer(call, &clear);
}

static void clear_depth_and_stencil(webgl_call *call) {
    webgl_buffer_clear clear = {arg_uint(call, 0), arg_uint(call, 1), .depth = arg_float(call, 2),
                                .stencil = arg_int(call, 3)};
    if (require_enum(call, clear.buffer == GL_DEPTH_STENCIL, "the buffer is not DEPTH_STENCIL")) {
        clear_one_buffer(call, &clear);
    }
}

/* WEBGL_ATTACHMENT_POINTS after an error. */
static uint32_t point_to_invalidate(const webgl_call *call, const webgl_framebuffer *framebuffer,
                                    uint32_t name) {
    uint32_t point = WEBGL_ATTACHMENT_POINTS;
    if (framebuffer) {
        point = webgl_attachment_point(name, call->context->profile.max_color_attachments);
    } else if (name == GL_COLOR || name == GL_DEPTH || name == GL_STENCIL) {
        point = name == GL_COLOR ? 0 : name == GL_DEPTH ? WEBGL_DEPTH_POINT : WEBGL_STENCIL_POINT;
    }
    bool is_color = framebuffer && name - GL_COLOR_ATTACHMENT0 < COLOR_ATTACHMENT_NAMES;
    require(call, point != WEBGL_ATTACHMENT_POINTS, is_color ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
            "the framebuffer has no such attachment point");
    return point;
}

/* Gives a bit for each point that the call names. */
static bool arg_points(const webgl_call *call, const webgl_framebuffer *framebuffer, uint32_t *points) {
    const uint32_t *names = call->args[1].data;
    *points = 0;
    for (size_t i = 0; i < call->args[1].size / sizeof *names && !has_failed(call); i++) {
        uint32_t point = point_to_invalidate(call, framebuffer, names[i]);
        *points |= point == WEBGL_DEPTH_STENCIL_POINT ? DEPTH_AND_STENCIL : 1U << point;
    }
    return !has_failed(call);
}

/* Only whole images are cleared, so one with depth and stencil must be named at both its points. */
static void reset_images(webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t points,
                         webgl_rectangle area) {
    bool has_both = (points & DEPTH_AND_STENCIL) == DEPTH_AND_STENCIL &&
                    framebuffer_image(context, framebuffer, WEBGL_STENCIL_POINT).format;
    for (uint32_t point = 0; point <= WEBGL_STENCIL_POINT; point++) {
        webgl_image image = framebuffer_image(context, framebuffer, point);
        if (!(points >> point & 1) || !image.format || !rectangle_covers(area, image.width, image.height)) {
            continue;
        }
        if (image.format->channels != (WEBGL_DEPTH | WEBGL_STENCIL) ||
            (point == WEBGL_DEPTH_POINT && has_both)) {
            note_reset(context, framebuffer, point);
            backend_of(context)->reset_attachment(context, framebuffer, point);
        }
    }
}

/* WebGL 2 lets the contents either stay, or go back to their initial values. The profile chooses. */
static void invalidate(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_binding binding;
    if (!arg_framebuffer_binding(call, &binding) || arg_is_missing(call, 1)) {
        return;
    }
    webgl_framebuffer *framebuffer = framebuffer_at(context, binding);
    webgl_rectangle area = {0, 0, INT32_MAX, INT32_MAX};
    if (call_is(call, REEL_OP_invalidateSubFramebuffer)) {
        area = (webgl_rectangle){arg_int(call, 2), arg_int(call, 3), arg_int(call, 4), arg_int(call, 5)};
    }
    note_layout(context, binding);
    uint32_t points;
    bool has_size = area.width >= 0 && area.height >= 0;
    /* Only the drawing buffer's names are checked before the size. */
    if (require_value(call, has_size || !framebuffer, "the size is negative") &&
        arg_points(call, framebuffer, &points) && require_value(call, has_size, "the size is negative") &&
        context->profile.clears_invalidated &&
        webgl_framebuffer_status(context, framebuffer) == GL_FRAMEBUFFER_COMPLETE &&
        require_complete(call, framebuffer)) {
        reset_images(context, framebuffer, points, area);
    }
}

const webgl_handler_row webgl_clear_handlers[] = {
    {REEL_OP_clear, clear},
    {REEL_OP_clearBufferfi, clear_depth_and_stencil},
    {REEL_OP_clearBufferfv, clear_buffer},
    {REEL_OP_clearBufferiv, clear_buffer},
    {REEL_OP_clearBufferuiv, clear_buffer},
    {REEL_OP_invalidateFramebuffer, invalidate},
    {REEL_OP_invalidateSubFramebuffer, invalidate},
    {0},
};
