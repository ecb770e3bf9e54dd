/* How WebGL 2 moves data without drawing: blits, and copies that involve a buffer. */
#include "needs/rows/rows.h"
#include "webgl/images/framebuffers.h"

#include <stdlib.h>

static int64_t length_of(webgl_span span) {
    return (int64_t)span.to - span.from;
}

static bool converts(const webgl_context *context) {
    uint32_t drawn = drawn_color_mask(context);
    for (; drawn; drawn &= drawn - 1) {
        if (webgl_color_image(context, __builtin_ctz(drawn)).format->sized !=
            webgl_read_image(context).format->sized) {
            return true;
        }
    }
    return false;
}

void rows_of_blit(tally *counts, const webgl_context *context, const webgl_blit *blit) {
    bool resolves = framebuffer_samples(context, context->read_framebuffer);
    bool has_color = blit->mask & GL_COLOR_BUFFER_BIT;
    bool scales = false;
    bool mirrors = false;
    for (size_t axis = 0; axis < 2; axis++) {
        int64_t from = length_of(blit->source[axis]);
        int64_t to = length_of(blit->destination[axis]);
        scales |= llabs(from) != llabs(to);
        mirrors |= (from < 0) != (to < 0);
    }
    const needs_phrase phrases[] = {
        {has_color, resolves ? "a resolve of colour" : "a blit of colour"},
        {blit->mask & GL_DEPTH_BUFFER_BIT, resolves ? "a resolve of depth" : "a blit of depth"},
        {blit->mask & GL_STENCIL_BUFFER_BIT, resolves ? "a resolve of stencil" : "a blit of stencil"},
        {scales, blit->filter == GL_LINEAR ? "a blit that scales, LINEAR" : "a blit that scales, NEAREST"},
        {mirrors, "a blit that mirrors"},
        {has_color && converts(context), "a blit to another format"},
    };
    tally_phrases(counts, REEL_NEED_TRANSFER, phrases, COUNT_OF(phrases));
}

void rows_of_transfer(tally *counts, const webgl_context *context, const reel_record *record) {
    const reel_function *function = record->function;
    /* Of the uploads, only those from a pixel buffer end with an offset. */
    bool unpacks = function->flags & REEL_FLAG_UPLOAD && context->unpack_buffer &&
                   function->parameters[function->parameter_count - 1].kind == REEL_KIND_INT64;
    const needs_phrase phrases[] = {
        {unpacks, "a pixel buffer to a texture"},
        {function->opcode == REEL_OP_readPixels_buffer, "a target to a pixel buffer"},
        {function->opcode == REEL_OP_copyBufferSubData, "a buffer to a buffer"},
        {function->opcode == REEL_OP_getBufferSubData, "a buffer to the page"},
    };
    tally_phrases(counts, REEL_NEED_TRANSFER, phrases, COUNT_OF(phrases));
}
