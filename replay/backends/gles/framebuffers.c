/* The drawing buffer, which is a framebuffer of the back end's own, and the page's framebuffers. */
#include "gles/context.h"

static bool allocate(webgl_context *context, GLuint renderbuffer, GLenum format, uint32_t samples,
                     webgl_image size) {
    uint32_t side = size.width > size.height ? size.width : size.height;
    if (!gles_require_limit(context, side, driver_of(context)->limits.renderbuffer_size,
                            "MAX_RENDERBUFFER_SIZE")) {
        return false;
    }
    gl_of(context)->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl_of(context)->RenderbufferStorageMultisample(GL_RENDERBUFFER, (GLsizei)samples, format,
                                                   (GLsizei)size.width, (GLsizei)size.height);
    return gles_check_errors(context, size.format->extension);
}

static void attach_renderbuffer(const gl_functions *gl, GLenum point, GLuint renderbuffer) {
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
}

void gles_allocate_drawing_buffer(webgl_context *context) {
    const gles_context *native = gles_of(context);
    const gl_functions *gl = &native->gl;
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    webgl_image size = {canvas->format, canvas->width, canvas->height, 1};
    GLenum format = gles_storage_format(canvas->format);
    uint32_t samples = gles_canvas_samples(context);
    if (!allocate(context, native->canvas_color, format, samples, size) ||
        (samples && !allocate(context, native->resolved_color, format, 0, size)) ||
        ((canvas->depth || canvas->stencil) &&
         !allocate(context, native->canvas_depth_stencil, GL_DEPTH24_STENCIL8, samples, size))) {
        return;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, native->resolved_framebuffer);
    attach_renderbuffer(gl, GL_COLOR_ATTACHMENT0, samples ? native->resolved_color : 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, native->canvas_framebuffer);
    attach_renderbuffer(gl, GL_COLOR_ATTACHMENT0, native->canvas_color);
    attach_renderbuffer(gl, GL_DEPTH_ATTACHMENT, canvas->depth ? native->canvas_depth_stencil : 0);
    attach_renderbuffer(gl, GL_STENCIL_ATTACHMENT, canvas->stencil ? native->canvas_depth_stencil : 0);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED,
                   "the driver cannot make a drawing buffer of %ux%u with %u samples", canvas->width,
                   canvas->height, samples);
        return;
    }
    gles_clear_drawing_buffer(context);
}

void gles_allocate_renderbuffer(webgl_context *context, webgl_renderbuffer *renderbuffer) {
    const webgl_image *image = &renderbuffer->image;
    if (allocate(context, renderbuffer->object.native, gles_storage_format(image->format),
                 gles_samples(context, renderbuffer->samples), *image)) {
        gles_reset_image(context, &(webgl_attachment){.object = &renderbuffer->object}, image->format);
    }
}

void gles_attach_image(const gl_functions *gl, GLenum point, const webgl_attachment *attachment) {
    GLuint name = attachment->object ? attachment->object->native : 0;
    GLint level = (GLint)attachment->level;
    if (attachment->view_count) {
        gl->FramebufferTextureMultiview(GL_DRAW_FRAMEBUFFER, point, name, level, (GLint)attachment->layer,
                                        (GLsizei)attachment->view_count);
    } else if (webgl_attachment_is_layer(attachment)) {
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, name, level, (GLint)attachment->layer);
    } else if (attachment->texture_target) {
        gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, attachment->texture_target, name, level);
    } else {
        attach_renderbuffer(gl, point, name);
    }
}

bool gles_attach(webgl_context *context, const webgl_framebuffer *framebuffer) {
    const gl_functions *gl = gl_of(context);
    if (framebuffer->is_multiview && !gl->FramebufferTextureMultiview) {
        return false;
    }
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer->object.native);
    GLint limit = driver_of(context)->limits.draw_buffers;
    GLenum draw_buffers[WEBGL_MAX_DRAW_BUFFERS];
    GLint count = 0;
    for (GLint i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        if (i < limit) {
            gles_attach_image(gl, GL_COLOR_ATTACHMENT0 + (GLenum)i, &framebuffer->attachments[i]);
            draw_buffers[count++] =
                framebuffer->drawn_mask >> i & 1 ? GL_COLOR_ATTACHMENT0 + (GLenum)i : GL_NONE;
        } else if (framebuffer->attachments[i].object) {
            return gles_require_limit(context, i + 1, limit,
                                      webgl_is_2(context) ? "MAX_DRAW_BUFFERS" : "MAX_DRAW_BUFFERS_WEBGL");
        }
    }
    gl->DrawBuffers(count, draw_buffers);
    attach_renderbuffer(gl, GL_DEPTH_STENCIL_ATTACHMENT, 0);
    for (uint32_t point = WEBGL_DEPTH_POINT; point < WEBGL_ATTACHMENT_POINTS; point++) {
        if (framebuffer->attachments[point].object) {
            gles_attach_image(gl, webgl_attachment_name(point), &framebuffer->attachments[point]);
        }
    }
    bool is_complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    gles_sync_framebuffers(context);
    return is_complete;
}
