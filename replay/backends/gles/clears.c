/* The page's clears, and those that give images their initial contents. */
#include "gles/context.h"

enum {
    DEPTH_AND_STENCIL_BITS = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
};

void gles_clear(webgl_context *context, uint32_t mask) {
    gles_protect_alpha(context);
    gl_of(context)->Clear(mask);
}

void gles_clear_buffer(webgl_context *context, const webgl_buffer_clear *clear) {
    const gl_functions *gl = gl_of(context);
    GLint index = (GLint)clear->index;
    if (clear->buffer == GL_DEPTH_STENCIL) {
        gl->ClearBufferfi(GL_DEPTH_STENCIL, 0, clear->depth, clear->stencil);
    } else if (clear->buffer == GL_DEPTH) {
        gl->ClearBufferfv(GL_DEPTH, 0, &clear->depth);
    } else if (clear->buffer == GL_STENCIL) {
        gl->ClearBufferiv(GL_STENCIL, 0, &clear->stencil);
    } else if (clear->color_type == GL_FLOAT) {
        gl->ClearBufferfv(GL_COLOR, index, (const GLfloat *)clear->color);
    } else if (clear->color_type == GL_INT) {
        gl->ClearBufferiv(GL_COLOR, index, (const GLint *)clear->color);
    } else {
        gl->ClearBufferuiv(GL_COLOR, index, (const GLuint *)clear->color);
    }
}

/* Of GL's draw framebuffer, whose colour has this format. */
static void reset_buffers(webgl_context *context, const webgl_format *format, GLbitfield mask) {
    api_settings own = gles_plain_settings(0, 0);
    own.clear_color[3] = gles_is_widened(format);
    gles_use_own_settings(context, &own);
    if (webgl_format_is_integer(format)) {
        gles_clear_buffer(context, &(webgl_buffer_clear){GL_COLOR, 0, format->component});
    } else {
        gl_of(context)->Clear(mask);
    }
    gles_end_own_settings(context, &own);
}

static void reset_canvas(webgl_context *context, GLbitfield mask) {
    const gl_functions *gl = gl_of(context);
    gl->BindFramebuffer(GL_FRAMEBUFFER, gles_of(context)->canvas_framebuffer);
    gl->DrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    reset_buffers(context, context->drawing_buffer.format, mask);
    gles_sync(context, SLOT_DRAW_BUFFERS, 0);
    gles_sync_framebuffers(context);
}

void gles_clear_drawing_buffer(webgl_context *context) {
    reset_canvas(context, GL_COLOR_BUFFER_BIT | DEPTH_AND_STENCIL_BITS);
}

static GLenum point_for_channels(uint32_t channels) {
    switch (channels) {
    case WEBGL_DEPTH:
        return GL_DEPTH_ATTACHMENT;
    case WEBGL_STENCIL:
        return GL_STENCIL_ATTACHMENT;
    case WEBGL_DEPTH | WEBGL_STENCIL:
        return GL_DEPTH_STENCIL_ATTACHMENT;
    default:
        return GL_COLOR_ATTACHMENT0;
    }
}

bool gles_reset_image(webgl_context *context, const webgl_attachment *image, const webgl_format *format) {
    const gl_functions *gl = gl_of(context);
    GLenum point = point_for_channels(format->channels);
    gl->BindFramebuffer(GL_FRAMEBUFFER, gles_of(context)->scratch_framebuffer);
    gles_attach_image(gl, point, image);
    bool is_complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    if (is_complete) {
        reset_buffers(context, format, GL_COLOR_BUFFER_BIT | DEPTH_AND_STENCIL_BITS);
    }
    gles_attach_image(gl, point, &(webgl_attachment){0});
    gles_sync_framebuffers(context);
    return is_complete;
}

void gles_reset_attachment(webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point) {
    if (framebuffer) {
        const webgl_attachment *attachment = &framebuffer->attachments[point];
        gles_reset_image(context, attachment, webgl_attachment_image(attachment)->format);
    } else {
        reset_canvas(context, point == 0 ? GL_COLOR_BUFFER_BIT : DEPTH_AND_STENCIL_BITS);
    }
}
