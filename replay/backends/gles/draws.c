/* Makes a draw. */
#include "gles/context.h"

void gles_send_draw(const gl_functions *gl, const reel_gpu_draw *draw) {
    GLsizei count = (GLsizei)draw->count;
    GLsizei instances = (GLsizei)draw->instances;
    if (draw->index_type && instances > 1) {
        gl->DrawElementsInstanced(draw->mode, count, draw->index_type, gl_offset(draw->first), instances);
    } else if (draw->index_type) {
        gl->DrawElements(draw->mode, count, draw->index_type, gl_offset(draw->first));
    } else if (instances > 1) {
        gl->DrawArraysInstanced(draw->mode, (GLint)draw->first, count, instances);
    } else {
        gl->DrawArrays(draw->mode, (GLint)draw->first, count);
    }
}

/* Transform feedback is active only for the draw, so that nothing else has to mind it. */
static void send_capturing_draw(const gl_functions *gl, const reel_gpu_draw *draw) {
    for (uint32_t i = 0; i < draw->capture_count; i++) {
        const reel_gpu_range *range = &draw->captures[i];
        gl->BindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, i, gles_name(&range->buffer->object), range->offset,
                            range->size);
    }
    gl->BeginTransformFeedback(draw->mode);
    gles_send_draw(gl, draw);
    gl->EndTransformFeedback();
    for (uint32_t i = 0; i < draw->capture_count; i++) {
        gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, i, 0);
    }
}

static void run_on_arb(reel_gpu *gpu, const reel_gpu_draw *draw, const gles_program *own) {
    const arb_loader *loader = &gles_of(gpu)->device->arb;
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        arb_enable(loader, draw->program->arb[stage], own->arb[stage]);
        arb_set_locals(loader, stage, draw->locals[stage], draw->local_counts[stage]);
    }
    gles_send_draw(gl_of(gpu), draw);
    arb_disable(loader, draw->program->arb[REEL_VERTEX]);
    arb_disable(loader, draw->program->arb[REEL_FRAGMENT]);
}

void gles_run_program(reel_gpu *gpu, const reel_gpu_draw *draw) {
    const gl_functions *gl = gl_of(gpu);
    const gles_program *own = draw->program->object.own;
    gles_use_program(gles_of(gpu), own->name);
    if (!own->name) {
        run_on_arb(gpu, draw, own);
        return;
    }
    for (const reel_gpu_change *change = draw->changes; change < draw->changes + draw->change_count;
         change++) {
        gles_send_uniform(gl, &draw->program->uniforms[change->uniform], own->locations[change->uniform],
                          change->count);
    }
    if (own->doubts_point_size && draw->mode == GL_POINTS && !gpu->is_timed) {
        gles_check_point_sizes(gpu, draw);
    }
    if (!gl->VertexAttribDivisor) {
        gles_draw_each_instance(gpu, draw);
    } else {
        (draw->capture_count ? send_capturing_draw : gles_send_draw)(gl, draw);
    }
}

void gles_bind_inputs(reel_gpu *gpu, const reel_gpu_draw *draw) {
    gles_bind_input(gpu, draw);
    gles_bind_textures(gpu, draw);
    gles_bind_blocks(gpu, draw);
}

void gles_draw(reel_gpu *gpu, const reel_gpu_draw *draw) {
    gles_context *native = gles_of(gpu);
    if (!gles_check_draw(gpu, draw)) {
        return;
    }
    gles_bind_draw_framebuffer(native, gles_name(&draw->target->object));
    gles_use_state(gpu, draw->state, draw->target);
    gles_bind_inputs(gpu, draw);
    /* A draw whose inputs were refused could read outside them. */
    if (!gpu->has_failed) {
        gles_run_program(gpu, draw);
    }
}
