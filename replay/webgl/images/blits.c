/* blitFramebuffer: ES 3.0, 4.3.3, with WebGL 2's rules for missing attachments and large rectangles. */
#include "webgl/images/framebuffers.h"
#include "webgl/images/long_blits.h"

#include <string.h>

static bool length_fits(webgl_span span) {
    int64_t length = (int64_t)span.to - span.from;
    return length >= -INT32_MAX && length <= INT32_MAX;
}

static bool is_empty(const webgl_span spans[2]) {
    return spans[0].from == spans[0].to || spans[1].from == spans[1].to;
}

/* Either attachment is NULL for the drawing buffer. */
static bool require_other_image(const webgl_call *call, const webgl_attachment *source,
                                const webgl_attachment *destination) {
    return require_state(call, !source || !destination || !webgl_attachments_are_equal(source, destination),
                         "the source and the destination are one image");
}

static const webgl_attachment *attachment_of(const webgl_framebuffer *framebuffer, uint32_t point) {
    return framebuffer ? &framebuffer->attachments[point] : NULL;
}

static bool require_plain_resolve(const webgl_call *call, const webgl_blit *blit, const webgl_format *source,
                                  const webgl_format *destination) {
    bool is_plain = source->sized == destination->sized &&
                    memcmp(blit->source, blit->destination, sizeof blit->source) == 0;
    return require_state(call,
                         is_plain || !framebuffer_samples(call->context, call->context->read_framebuffer),
                         "samples resolve only to the same format and the same rectangle");
}

static bool numbers_convert(const webgl_context *context, const webgl_format *source,
                            const webgl_format *destination) {
    return source->component == destination->component ||
           (!webgl_format_is_integer(source) && !webgl_format_is_integer(destination) &&
            webgl_has(context, API_EXT_color_buffer_float));
}

/* This and the next take a buffer that is missing from the destination out of the mask. */
static bool check_color(const webgl_call *call, webgl_blit *blit) {
    const webgl_context *context = call->context;
    const webgl_format *source = webgl_read_image(context).format;
    uint32_t drawn = drawn_color_mask(context);
    if (!drawn) {
        blit->mask &= ~(uint32_t)GL_COLOR_BUFFER_BIT;
    }
    if (!source) {
        return require_state(call, !drawn, "the read framebuffer has no colour to read");
    }
    for (uint32_t i = 0; drawn >> i; i++) {
        const webgl_format *destination = webgl_color_image(context, i).format;
        if (drawn >> i & 1 && !(require_state(call, numbers_convert(context, source, destination),
                                              "the colour buffers hold different kinds of number") &&
                                require_plain_resolve(call, blit, source, destination) &&
                                require_other_image(call, webgl_read_attachment(context),
                                                    attachment_of(context->draw_framebuffer, i)))) {
            return false;
        }
    }
    return require_state(call, blit->filter == GL_NEAREST || !webgl_format_is_integer(source),
                         "integers cannot be filtered");
}

static bool check_depth_or_stencil(const webgl_call *call, webgl_blit *blit, uint32_t bit, uint32_t point) {
    const webgl_context *context = call->context;
    const webgl_format *source = framebuffer_image(context, context->read_framebuffer, point).format;
    const webgl_format *destination = framebuffer_image(context, context->draw_framebuffer, point).format;
    if (!(blit->mask & bit) || !destination) {
        blit->mask &= ~bit;
        return true;
    }
    return require_state(call, source != NULL, "the read framebuffer lacks depth or stencil") &&
           require_state(call, source->sized == destination->sized, "the depth or stencil formats differ") &&
           require_plain_resolve(call, blit, source, destination) &&
           require_other_image(call, attachment_of(context->read_framebuffer, point),
                               attachment_of(context->draw_framebuffer, point));
}

static bool check_framebuffers(const webgl_call *call) {
    const webgl_context *context = call->context;
    return require_complete(call, context->read_framebuffer) &&
           require_complete(call, context->draw_framebuffer) &&
           require_state(call, context->read_framebuffer != context->draw_framebuffer,
                         "one framebuffer is bound for reading and for drawing") &&
           require_state(call, !framebuffer_samples(context, context->draw_framebuffer),
                         "the draw framebuffer is multisampled");
}

static bool check_blit(const webgl_call *call, webgl_blit *blit) {
    const webgl_framebuffer *drawn = call->context->draw_framebuffer;
    uint32_t tests = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    return require_enum(call, blit->filter == GL_NEAREST || blit->filter == GL_LINEAR, "not a filter") &&
           require_value(call, !(blit->mask & ~(tests | GL_COLOR_BUFFER_BIT)),
                         "the mask has an unknown bit") &&
           require_state(call, blit->filter == GL_NEAREST || !(blit->mask & tests),
                         "depth and stencil cannot be filtered") &&
           check_framebuffers(call) &&
           require_value(call,
                         length_fits(blit->source[0]) && length_fits(blit->source[1]) &&
                             length_fits(blit->destination[0]) && length_fits(blit->destination[1]),
                         "a rectangle's size does not fit 32 bits") &&
           (!(blit->mask & GL_COLOR_BUFFER_BIT) || check_color(call, blit)) &&
           check_depth_or_stencil(call, blit, GL_DEPTH_BUFFER_BIT, WEBGL_DEPTH_POINT) &&
           check_depth_or_stencil(call, blit, GL_STENCIL_BUFFER_BIT, WEBGL_STENCIL_POINT) &&
           require_one_read_view(call) &&
           require(call, !drawn || !drawn->is_multiview, GL_INVALID_FRAMEBUFFER_OPERATION,
                   "the draw framebuffer has views");
}

/* All the images of a complete framebuffer have one size. */
static webgl_image any_image(const webgl_context *context, const webgl_framebuffer *framebuffer) {
    webgl_image image = {0};
    for (uint32_t point = 0; !image.format && point < WEBGL_ATTACHMENT_POINTS; point++) {
        image = framebuffer_image(context, framebuffer, point);
    }
    return image;
}

/* False when the blit copies nothing. */
static bool fit_to_profile(const webgl_context *context, webgl_blit *blit) {
    if (!blit->mask || is_empty(blit->source) || is_empty(blit->destination)) {
        return false;
    }
    webgl_image source = any_image(context, context->read_framebuffer);
    webgl_image destination = any_image(context, context->draw_framebuffer);
    return !context->profile.shortens_blits || blit_shorten(blit, &source, &destination);
}

static void blit_framebuffer(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_blit blit = {
        .source = {{arg_int(call, 0), arg_int(call, 2)}, {arg_int(call, 1), arg_int(call, 3)}},
        .destination = {{arg_int(call, 4), arg_int(call, 6)}, {arg_int(call, 5), arg_int(call, 7)}},
        .mask = arg_uint(call, 8),
        .filter = arg_uint(call, 9),
    };
    note_layout(context, BINDING_READ_FRAMEBUFFER);
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    if (!check_blit(call, &blit) || !fit_to_profile(context, &blit)) {
        return;
    }
    if (is_noting(context)) {
        note_settings(context, API_FOR_CLEAR);
        note_blit(context, &blit);
    }
    backend_of(context)->blit(context, &blit);
    call->effect->drew = true;
}

const webgl_handler_row webgl_blit_handlers[] = {
    {REEL_OP_blitFramebuffer, blit_framebuffer},
    {0},
};
