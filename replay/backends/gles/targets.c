/* Renderbuffers, and the framebuffers of targets. */
#include "gles/context.h"

#include <sys/param.h>

static GLenum draw_target(const gles_context *native) {
    return native->device->driver.is_es2 ? GL_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
}

void gles_bind_draw_framebuffer(gles_context *native, GLuint framebuffer) {
    if (native->draw_framebuffer != framebuffer) {
        native->draw_framebuffer = framebuffer;
        native->gl.BindFramebuffer(draw_target(native), framebuffer);
    }
}

void gles_bind_read_framebuffer(gles_context *native, GLuint framebuffer) {
    if (native->device->driver.is_es2) {
        gles_bind_draw_framebuffer(native, framebuffer);
    } else if (native->read_framebuffer != framebuffer) {
        native->read_framebuffer = framebuffer;
        native->gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    }
}

/* GL unbinds what is deleted, and may give its name out again. */
void gles_destroy_framebuffer(gles_context *native, GLuint framebuffer) {
    native->draw_framebuffer = native->draw_framebuffer == framebuffer ? 0 : native->draw_framebuffer;
    native->read_framebuffer = native->read_framebuffer == framebuffer ? 0 : native->read_framebuffer;
    native->gl.DeleteFramebuffers(1, &framebuffer);
}

/* To GL's draw framebuffer. A surface without an image empties the point. */
static void attach(reel_gpu *gpu, GLenum point, const reel_gpu_surface *surface, uint32_t view_count) {
    const gl_functions *gl = gl_of(gpu);
    GLenum target = draw_target(gles_of(gpu));
    const gles_image *own = surface->image ? surface->image->object.own : NULL;
    GLint level = (GLint)surface->level;
    if (!own || surface->image->target == GL_RENDERBUFFER) {
        gl->FramebufferRenderbuffer(target, point, GL_RENDERBUFFER, own ? own->name : 0);
        return;
    }
    /* Whether a level can be drawn to depends on the texture's base level. */
    if (gpu->webgl == 2) {
        gles_bind_for_writing(gpu, surface->image);
    }
    if (view_count) {
        gl->FramebufferTextureMultiview(target, point, own->name, level, (GLint)surface->layer,
                                        (GLsizei)view_count);
    } else if (gles_has_layers(surface->image)) {
        gl->FramebufferTextureLayer(target, point, own->name, level, (GLint)surface->layer);
    } else {
        gl->FramebufferTexture2D(target, point, gles_image_target(surface), own->name, level);
    }
    if (level > 0 && driver_of(gpu)->is_es2) {
        gles_check_errors(gpu, "OES_fbo_render_mipmap");
    }
}

static bool is_complete(const gles_context *native) {
    return native->gl.CheckFramebufferStatus(draw_target(native)) == GL_FRAMEBUFFER_COMPLETE;
}

/* Attaches a surface to the points for its format, or takes it off them. */
static void attach_alone(reel_gpu *gpu, const reel_gpu_format *format, const reel_gpu_surface *surface) {
    const uint8_t *bits = format->bits;
    if (bits[REEL_GPU_DEPTH]) {
        attach(gpu, GL_DEPTH_ATTACHMENT, surface, 0);
    }
    if (bits[REEL_GPU_STENCIL]) {
        attach(gpu, GL_STENCIL_ATTACHMENT, surface, 0);
    }
    if (!bits[REEL_GPU_DEPTH] && !bits[REEL_GPU_STENCIL]) {
        attach(gpu, GL_COLOR_ATTACHMENT0, surface, 0);
    }
}

void gles_define_renderbuffer(reel_gpu *gpu, const reel_gpu_surface *surface) {
    gles_context *native = gles_of(gpu);
    const gles_image *own = gles_image_of(gpu, surface->image);
    GLenum format = gles_storage_format(gpu, surface->format);
    GLsizei width = (GLsizei)surface->width;
    GLsizei height = (GLsizei)surface->height;
    if (!own || !gles_require_limit(gpu, MAX(width, height), driver_of(gpu)->limits.renderbuffer_size,
                                    "MAX_RENDERBUFFER_SIZE")) {
        return;
    }
    native->gl.BindRenderbuffer(GL_RENDERBUFFER, own->name);
    if (surface->image->samples) {
        gles_note_limit(gpu, "MAX_SAMPLES", surface->image->samples);
        native->gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, (GLsizei)surface->image->samples, format,
                                                  width, height);
    } else {
        native->gl.RenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    }
    const char *es2_extension = format == GL_DEPTH24_STENCIL8 ? "OES_packed_depth_stencil" : "OES_rgb8_rgba8";
    const char *extension = surface->format->extension;
    if (!gles_check_errors(gpu, !extension && driver_of(gpu)->is_es2 ? es2_extension : extension)) {
        return;
    }
    gles_bind_draw_framebuffer(native, native->scratch_framebuffer);
    attach_alone(gpu, surface->format, surface);
    if (is_complete(native)) {
        gles_reset(gpu, surface->format);
    }
    attach_alone(gpu, surface->format, &(reel_gpu_surface){0});
}

static void note_float_colors(const reel_gpu *gpu, const reel_gpu_target *target) {
    for (const reel_gpu_surface *color = target->colors; color < target->colors + COUNT_OF(target->colors);
         color++) {
        if (color->image && gles_is_float_color(color->format)) {
            bool is_half = color->format->bits[REEL_GPU_RED] == 16;
            gles_note_extension(gpu, is_half ? "EXT_color_buffer_half_float" : "EXT_color_buffer_float");
        }
    }
}

bool gles_prepare_target(reel_gpu *gpu, reel_gpu_target *target) {
    gles_context *native = gles_of(gpu);
    if (target->view_count && !native->gl.FramebufferTextureMultiview) {
        return false;
    }
    if (!target->object.own) {
        GLuint name = 0;
        gles_announce(gpu, &target->object);
        native->gl.GenFramebuffers(1, &name);
        target->object.own = (void *)(uintptr_t)name;
    }
    gles_bind_draw_framebuffer(native, gles_name(&target->object));
    GLint limit = MIN(driver_of(gpu)->limits.draw_buffers, REEL_GPU_MAX_DRAW_BUFFERS);
    GLenum draw_buffers[REEL_GPU_MAX_DRAW_BUFFERS];
    for (GLint i = 0; i < REEL_GPU_MAX_DRAW_BUFFERS; i++) {
        draw_buffers[i] = target->drawn_mask >> i & 1 ? GL_COLOR_ATTACHMENT0 + (GLenum)i : GL_NONE;
        if (target->colors[i].image && gles_is_decoded(gpu, target->colors[i].format)) {
            return false;
        }
        if (i < limit) {
            attach(gpu, GL_COLOR_ATTACHMENT0 + (GLenum)i, &target->colors[i], target->view_count);
        } else if (target->colors[i].image) {
            return gles_require_limit(gpu, i + 1, limit,
                                      gpu->webgl == 2 ? "MAX_DRAW_BUFFERS" : "MAX_DRAW_BUFFERS_WEBGL");
        }
    }
    if (native->gl.DrawBuffers) {
        native->gl.DrawBuffers(limit, draw_buffers);
    } else if (!target->drawn_mask && target->colors[0].image) {
        gles_require(gpu, false, "WEBGL_draw_buffers");
    }
    attach(gpu, GL_DEPTH_ATTACHMENT, &target->depth, target->view_count);
    attach(gpu, GL_STENCIL_ATTACHMENT, &target->stencil, target->view_count);
    note_float_colors(gpu, target);
    return is_complete(native);
}
