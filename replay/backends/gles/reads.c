/* Taking pixels out of framebuffers. GL's read buffer is set only here, just before it is used. */
#include "gles/context.h"

#include <math.h>
#include <stdlib.h>

/* Copies an area of GL's read framebuffer into this one, and reads from there. */
static void resolve(webgl_context *context, GLuint framebuffer, webgl_rectangle area) {
    const gl_functions *gl = gl_of(context);
    GLint right = area.x + area.width;
    GLint top = area.y + area.height;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl->Disable(GL_SCISSOR_TEST);
    gl->BlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    gles_sync_setting(context, SETTING_SCISSOR_TEST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
}

static void begin_canvas_read(webgl_context *context, webgl_rectangle area) {
    const gles_context *native = gles_of(context);
    native->gl.BindFramebuffer(GL_READ_FRAMEBUFFER, native->canvas_framebuffer);
    if (gles_canvas_samples(context)) {
        resolve(context, native->resolved_framebuffer, area);
    }
}

void gles_begin_read(webgl_context *context, webgl_rectangle area) {
    if (context->read_framebuffer) {
        gl_of(context)->ReadBuffer(context->read_framebuffer->read_buffer);
    } else {
        begin_canvas_read(context, area);
    }
}

static void finish_read(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels) {
    gl_of(context)->ReadPixels(area.x, area.y, area.width, area.height, layout.format, layout.type, pixels);
    gles_sync_framebuffers(context);
    gles_check_errors(context, WEBGL_CORE);
}

void gles_read_pixels(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels) {
    gles_begin_read(context, area);
    finish_read(context, area, layout, pixels);
}

static uint8_t cut_to_byte(webgl_scalar value, uint32_t type) {
    if (type == GL_FLOAT) {
        return (uint8_t)lrintf(fminf(fmaxf(value.real, 0), 1) * UINT8_MAX);
    }
    if (type == GL_INT && value.integer < 0) {
        return 0;
    }
    return (uint32_t)value.integer < UINT8_MAX ? (uint8_t)value.integer : UINT8_MAX;
}

static void finish_read_as_bytes(webgl_context *context, const webgl_format *format, webgl_rectangle area,
                                 uint8_t *rgba) {
    webgl_layout layout = webgl_plain_read_layout(format);
    if (layout.type == GL_UNSIGNED_BYTE) {
        finish_read(context, area, layout, rgba);
        return;
    }
    size_t count = (size_t)area.width * (size_t)area.height * 4;
    webgl_scalar *values = calloc(count, sizeof *values);
    if (!values) {
        webgl_out_of_memory(context);
        return;
    }
    finish_read(context, area, layout, values);
    for (size_t i = 0; i < count; i++) {
        rgba[i] = cut_to_byte(values[i], layout.type);
    }
    free(values);
}

void gles_read_drawing_buffer(webgl_context *context, uint8_t *rgba) {
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    webgl_rectangle area = {0, 0, (int32_t)canvas->width, (int32_t)canvas->height};
    begin_canvas_read(context, area);
    finish_read_as_bytes(context, canvas->format, area, rgba);
}

/* Of several views, it reads the first. */
void gles_read_color_buffer(webgl_context *context, uint8_t *rgba) {
    const gl_functions *gl = gl_of(context);
    if (!context->draw_framebuffer) {
        gles_read_drawing_buffer(context, rgba);
        return;
    }
    webgl_attachment attachment = context->draw_framebuffer->attachments[0];
    attachment.view_count = 0;
    const webgl_image *image = webgl_attachment_image(&attachment);
    webgl_rectangle area = {0, 0, (int32_t)image->width, (int32_t)image->height};
    GLuint framebuffers[2];
    GLuint resolved = 0;
    gl->GenFramebuffers(COUNT_OF(framebuffers), framebuffers);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    gles_attach_image(gl, GL_COLOR_ATTACHMENT0, &attachment);
    if (context->draw_framebuffer->samples) {
        gl->GenRenderbuffers(1, &resolved);
        gl->BindRenderbuffer(GL_RENDERBUFFER, resolved);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, gles_storage_format(image->format), area.width,
                                           area.height);
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
        gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, resolved);
        resolve(context, framebuffers[1], area);
    }
    finish_read_as_bytes(context, image->format, area, rgba);
    gl->DeleteFramebuffers(COUNT_OF(framebuffers), framebuffers);
    gl->DeleteRenderbuffers(1, &resolved);
}

void gles_blit(webgl_context *context, const webgl_blit *blit) {
    const gl_functions *gl = gl_of(context);
    const webgl_span *source = blit->source;
    const webgl_span *destination = blit->destination;
    if (context->read_framebuffer && blit->mask & GL_COLOR_BUFFER_BIT) {
        gl->ReadBuffer(context->read_framebuffer->read_buffer);
    }
    gl->BlitFramebuffer(source[0].from, source[1].from, source[0].to, source[1].to, destination[0].from,
                        destination[1].from, destination[0].to, destination[1].to, blit->mask, blit->filter);
}
