/* The drawing buffer, which is a framebuffer of the back end's own, and the page's framebuffers. */
#include "gles/context.h"

#include <math.h>
#include <stdlib.h>

static GLenum storage_format(const webgl_format *format) {
    return gles_is_widened(format) ? GL_RGBA16F : format->sized;
}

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

/* Gives GL's bound framebuffer its initial contents. */
static void clear_everything(webgl_context *context, const webgl_format *format) {
    api_settings own = gles_plain_settings(0, 0);
    own.clear_color[3] = gles_is_widened(format);
    gles_use_own_settings(context, &own);
    gl_of(context)->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    gles_end_own_settings(context, &own);
}

void gles_clear_drawing_buffer(webgl_context *context) {
    const gl_functions *gl = gl_of(context);
    gl->BindFramebuffer(GL_FRAMEBUFFER, gles_of(context)->canvas_framebuffer);
    gl->DrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    clear_everything(context, context->drawing_buffer.format);
    gles_sync(context, SLOT_DRAW_BUFFERS, 0);
    gles_sync_framebuffers(context);
}

/* Antialiasing is only a request, so a driver with fewer samples uses what it has. */
static uint32_t canvas_samples(const webgl_context *context) {
    uint32_t most = (uint32_t)driver_of(context)->limits.samples;
    uint32_t samples = context->drawing_buffer.samples < most ? context->drawing_buffer.samples : most;
    return samples > 1 ? samples : 0;
}

static void attach_renderbuffer(const gl_functions *gl, GLenum point, GLuint renderbuffer) {
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
}

void gles_allocate_drawing_buffer(webgl_context *context) {
    const gles_context *native = gles_of(context);
    const gl_functions *gl = &native->gl;
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    webgl_image size = {canvas->format, canvas->width, canvas->height, 1};
    GLenum format = storage_format(canvas->format);
    uint32_t samples = canvas_samples(context);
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

static void begin_canvas_read(webgl_context *context, webgl_rectangle area) {
    const gles_context *native = gles_of(context);
    const gl_functions *gl = &native->gl;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, native->canvas_framebuffer);
    if (canvas_samples(context) == 0) {
        return;
    }
    GLint right = area.x + area.width;
    GLint top = area.y + area.height;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, native->resolved_framebuffer);
    gl->Disable(GL_SCISSOR_TEST);
    gl->BlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    gles_sync_setting(context, SETTING_SCISSOR_TEST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, native->resolved_framebuffer);
}

void gles_begin_read(webgl_context *context, webgl_rectangle area) {
    if (!context->read_framebuffer) {
        begin_canvas_read(context, area);
    }
}

static void finish_read(webgl_context *context, const webgl_format *format, webgl_rectangle area,
                        void *pixels) {
    GLenum type = webgl_format_is_float(format) ? GL_FLOAT : GL_UNSIGNED_BYTE;
    gl_of(context)->ReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, type, pixels);
    gles_sync_framebuffers(context);
    gles_check_errors(context, WEBGL_CORE);
}

void gles_read_pixels(webgl_context *context, webgl_rectangle area, void *pixels) {
    gles_begin_read(context, area);
    finish_read(context, webgl_read_image(context).format, area, pixels);
}

void gles_read_drawing_buffer(webgl_context *context, uint8_t *rgba) {
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    webgl_rectangle area = {0, 0, (int32_t)canvas->width, (int32_t)canvas->height};
    if (!webgl_format_is_float(canvas->format)) {
        begin_canvas_read(context, area);
        finish_read(context, canvas->format, area, rgba);
        return;
    }
    size_t count = (size_t)canvas->width * canvas->height * 4;
    float *floats = calloc(count, sizeof *floats);
    if (!floats) {
        webgl_out_of_memory(context);
        return;
    }
    begin_canvas_read(context, area);
    finish_read(context, canvas->format, area, floats);
    for (size_t i = 0; i < count; i++) {
        rgba[i] = (uint8_t)lrintf(fminf(fmaxf(floats[i], 0), 1) * UINT8_MAX);
    }
    free(floats);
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

void gles_allocate_renderbuffer(webgl_context *context, webgl_renderbuffer *renderbuffer) {
    const gl_functions *gl = gl_of(context);
    const webgl_image *image = &renderbuffer->image;
    if (!allocate(context, renderbuffer->object.native, storage_format(image->format), 0, *image)) {
        return;
    }
    GLenum point = point_for_channels(image->format->channels);
    gl->BindFramebuffer(GL_FRAMEBUFFER, gles_of(context)->scratch_framebuffer);
    attach_renderbuffer(gl, point, renderbuffer->object.native);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) {
        clear_everything(context, image->format);
    }
    attach_renderbuffer(gl, point, 0);
    gles_sync_framebuffers(context);
}

static void attach(const gl_functions *gl, GLenum point, const webgl_attachment *attachment) {
    if (attachment->texture_target) {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, point, attachment->texture_target,
                                 attachment->object->native, (GLint)attachment->level);
    } else {
        attach_renderbuffer(gl, point, attachment->object ? attachment->object->native : 0);
    }
}

bool gles_attach(webgl_context *context, const webgl_framebuffer *framebuffer) {
    const gl_functions *gl = gl_of(context);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer->object.native);
    GLint limit = driver_of(context)->limits.draw_buffers;
    GLenum draw_buffers[WEBGL_MAX_DRAW_BUFFERS];
    GLint count = 0;
    for (GLint i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        if (i < limit) {
            attach(gl, GL_COLOR_ATTACHMENT0 + (GLenum)i, &framebuffer->attachments[i]);
            draw_buffers[count++] =
                framebuffer->drawn_mask >> i & 1 ? GL_COLOR_ATTACHMENT0 + (GLenum)i : GL_NONE;
        } else if (framebuffer->attachments[i].object) {
            return gles_require_limit(context, i + 1, limit, "MAX_DRAW_BUFFERS_WEBGL");
        }
    }
    gl->DrawBuffers(count, draw_buffers);
    attach_renderbuffer(gl, GL_DEPTH_STENCIL_ATTACHMENT, 0);
    for (size_t point = WEBGL_DEPTH_POINT; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_image *image = webgl_attachment_image(&framebuffer->attachments[point]);
        if (image) {
            attach(gl, point_for_channels(image->format->channels), &framebuffer->attachments[point]);
        }
    }
    bool is_complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    gles_sync_framebuffers(context);
    return is_complete;
}
