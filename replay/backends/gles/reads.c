/* Taking pixels out of targets. GL's read buffer is set only here, just before it is used. */
#include "gles/context.h"

static void bind_source(reel_gpu *gpu, reel_gpu_source source) {
    gles_bind_read_framebuffer(gles_of(gpu), gles_name(&source.target->object));
    if (gpu->webgl == 2) {
        gl_of(gpu)->ReadBuffer(GL_COLOR_ATTACHMENT0 + source.color);
    }
}

void gles_copy_area(reel_gpu *gpu, reel_gpu_area area, GLbitfield buffers) {
    GLint right = area.x + area.width;
    GLint top = area.y + area.height;
    gles_turn_off_scissor(gpu);
    gl_of(gpu)->BlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top, buffers, GL_NEAREST);
}

/* Binds a framebuffer without samples for drawing, of the surface's size and format. */
static void bind_resolved(reel_gpu *gpu, const reel_gpu_surface *like) {
    gles_context *native = gles_of(gpu);
    const gl_functions *gl = &native->gl;
    reel_gpu_surface *shape = &native->resolved_shape;
    if (!native->resolved_framebuffer) {
        gl->GenFramebuffers(1, &native->resolved_framebuffer);
        gl->GenRenderbuffers(1, &native->resolved_color);
    }
    gles_bind_draw_framebuffer(native, native->resolved_framebuffer);
    if (shape->format != like->format || shape->width != like->width || shape->height != like->height) {
        *shape = (reel_gpu_surface){.format = like->format, .width = like->width, .height = like->height};
        gl->BindRenderbuffer(GL_RENDERBUFFER, native->resolved_color);
        gl->RenderbufferStorage(GL_RENDERBUFFER, gles_storage_format(gpu, like->format), (GLsizei)like->width,
                                (GLsizei)like->height);
        gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                    native->resolved_color);
    }
}

void gles_begin_read(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area) {
    bind_source(gpu, source);
    if (source.target->samples) {
        bind_resolved(gpu, &source.target->colors[source.color]);
        gles_copy_area(gpu, area, GL_COLOR_BUFFER_BIT);
        gles_bind_read_framebuffer(gles_of(gpu), gles_of(gpu)->resolved_framebuffer);
    }
}

void gles_read_pixels(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area, uint32_t type,
                      void *pixels) {
    const reel_gpu_format *format = source.target->colors[source.color].format;
    bool is_integer = format->component == GL_INT || format->component == GL_UNSIGNED_INT;
    gles_begin_read(gpu, source, area);
    gl_of(gpu)->ReadPixels(area.x, area.y, area.width, area.height, is_integer ? GL_RGBA_INTEGER : GL_RGBA,
                           type, pixels);
    gles_check_errors(gpu, driver_of(gpu)->is_es2 && type == GL_FLOAT ? "WEBGL_color_buffer_float" : NULL);
}

void gles_blit(reel_gpu *gpu, const reel_gpu_blit *blit) {
    const int32_t *from = blit->from;
    const int32_t *to = blit->to;
    bind_source(gpu, blit->source);
    gles_bind_draw_framebuffer(gles_of(gpu), gles_name(&blit->target->object));
    gles_use_state(gpu, blit->state, blit->target);
    gl_of(gpu)->BlitFramebuffer(from[0], from[1], from[2], from[3], to[0], to[1], to[2], to[3], blit->mask,
                                blit->filter);
}
