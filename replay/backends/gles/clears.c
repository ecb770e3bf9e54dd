/* The page's clears, and those that give renderbuffers their initial contents. */
#include "gles/context.h"

static void clear_color(const gl_functions *gl, GLint index, const reel_gpu_constant *color) {
    const void *value = color->value;
    if (color->type == GL_FLOAT) {
        gl->ClearBufferfv(GL_COLOR, index, value);
    } else if (color->type == GL_INT) {
        gl->ClearBufferiv(GL_COLOR, index, value);
    } else {
        gl->ClearBufferuiv(GL_COLOR, index, value);
    }
}

/* One call clears all colour buffers that are drawn to, if they hold no integers. WebGL 1 needs no other. */
static void send_clear(const gl_functions *gl, const reel_gpu_clear *clear, uint32_t drawn_mask) {
    const reel_gpu_scalar *color = clear->color.value;
    GLbitfield mask =
        (clear->clears_depth ? GL_DEPTH_BUFFER_BIT : 0) | (clear->clears_stencil ? GL_STENCIL_BUFFER_BIT : 0);
    if (clear->color_mask && clear->color_mask == drawn_mask && clear->color.type == GL_FLOAT) {
        gl->ClearColor(color[0].real, color[1].real, color[2].real, color[3].real);
        mask |= GL_COLOR_BUFFER_BIT;
    } else {
        for (uint32_t rest = clear->color_mask; rest; rest &= rest - 1) {
            clear_color(gl, __builtin_ctz(rest), &clear->color);
        }
    }
    if (mask) {
        gl->ClearDepthf(clear->depth);
        gl->ClearStencil(clear->stencil);
        gl->Clear(mask);
    }
}

void gles_clear(reel_gpu *gpu, const reel_gpu_clear *clear) {
    gles_bind_draw_framebuffer(gles_of(gpu), gles_name(&clear->target->object));
    gles_use_state(gpu, clear->state, clear->target);
    send_clear(gl_of(gpu), clear, clear->target->drawn_mask);
}

void gles_reset(reel_gpu *gpu, const reel_gpu_format *format) {
    bool is_color = !format->bits[REEL_GPU_DEPTH] && !format->bits[REEL_GPU_STENCIL];
    bool is_integer = format->component == GL_INT || format->component == GL_UNSIGNED_INT;
    reel_gpu_clear clear = {
        .color_mask = is_color, .clears_depth = !is_color, .clears_stencil = !is_color, .depth = 1};
    clear.color.type = is_integer ? format->component : GL_FLOAT;
    clear.color.value[3].real = gles_is_widened(gpu, format);
    reel_settings plain = REEL_INITIAL_SETTINGS;
    plain.dither = false;
    gles_use_own_settings(gpu, &plain);
    send_clear(gl_of(gpu), &clear, 1);
}
