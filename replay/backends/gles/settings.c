/* Sets GL's fixed-function state: a line for each row of state.api that drawing depends on. */
#include "gles/context.h"

#include <stddef.h>

/* By bits, so that a NaN equals itself. */
static bool bits_differ(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) != 0;
}

// clang-format off
#define DIFFERS(field) bits_differ(&from->field, &to->field, sizeof to->field)
#define SWITCH(field, name, extension) {offsetof(reel_settings, field), GL_##name, extension}
#define CLIP_DISTANCE(n) SWITCH(clip_distance##n, CLIP_DISTANCE##n##_WEBGL, "WEBGL_clip_cull_distance")
// clang-format on

static const struct {
    size_t offset;
    GLenum name;
    const char *extension;
} switches[] = {
    SWITCH(blend, BLEND, NULL),
    SWITCH(cull_face, CULL_FACE, NULL),
    SWITCH(depth_test, DEPTH_TEST, NULL),
    SWITCH(dither, DITHER, NULL),
    SWITCH(polygon_offset_fill, POLYGON_OFFSET_FILL, NULL),
    SWITCH(sample_alpha_to_coverage, SAMPLE_ALPHA_TO_COVERAGE, NULL),
    SWITCH(sample_coverage, SAMPLE_COVERAGE, NULL),
    SWITCH(scissor_test, SCISSOR_TEST, NULL),
    SWITCH(stencil_test, STENCIL_TEST, NULL),
    SWITCH(depth_clamp, DEPTH_CLAMP_EXT, "EXT_depth_clamp"),
    SWITCH(polygon_offset_line, POLYGON_OFFSET_LINE_WEBGL, "WEBGL_polygon_mode"),
    SWITCH(rasterizer_discard, RASTERIZER_DISCARD, NULL),
    CLIP_DISTANCE(0),
    CLIP_DISTANCE(1),
    CLIP_DISTANCE(2),
    CLIP_DISTANCE(3),
    CLIP_DISTANCE(4),
    CLIP_DISTANCE(5),
    CLIP_DISTANCE(6),
    CLIP_DISTANCE(7),
};

static void send_switches(reel_gpu *gpu, const reel_settings *from, const reel_settings *to) {
    const gl_functions *gl = gl_of(gpu);
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        uint32_t is_on = *(const uint32_t *)((const char *)to + switches[i].offset);
        /* The offset of lines has an effect only in a polygon mode that the driver would have refused. */
        if (is_on == *(const uint32_t *)((const char *)from + switches[i].offset) ||
            (switches[i].name == GL_POLYGON_OFFSET_LINE_WEBGL && !gl->PolygonMode)) {
            continue;
        }
        (is_on ? gl->Enable : gl->Disable)(switches[i].name);
        if (switches[i].extension) {
            gles_check_errors(gpu, switches[i].extension);
        }
    }
}

/* Whether it has a factor of WEBGL_blend_func_extended's. */
static bool has_extended_factor(const uint32_t factors[4]) {
    bool has_one = factors[1] == GL_SRC_ALPHA_SATURATE || factors[3] == GL_SRC_ALPHA_SATURATE;
    for (size_t i = 0; i < 4; i++) {
        has_one |= factors[i] > GL_ONE_MINUS_CONSTANT_ALPHA;
    }
    return has_one;
}

static void send_blending(reel_gpu *gpu, const reel_settings *from, const reel_settings *to) {
    const gl_functions *gl = gl_of(gpu);
    if (DIFFERS(blend_color)) {
        gl->BlendColor(to->blend_color[0], to->blend_color[1], to->blend_color[2], to->blend_color[3]);
    }
    if (DIFFERS(blend_equation)) {
        gl->BlendEquationSeparate(to->blend_equation[0], to->blend_equation[1]);
        if (driver_of(gpu)->is_es2) {
            gles_check_errors(gpu, "EXT_blend_minmax");
        }
    }
    if (DIFFERS(blend_func)) {
        gl->BlendFuncSeparate(to->blend_func[0], to->blend_func[1], to->blend_func[2], to->blend_func[3]);
        if (has_extended_factor(to->blend_func)) {
            gles_check_errors(gpu, "WEBGL_blend_func_extended");
        }
    }
    if (DIFFERS(color_mask)) {
        gl->ColorMask(to->color_mask[0], to->color_mask[1], to->color_mask[2], to->color_mask[3]);
    }
    if (DIFFERS(coverage_value) || DIFFERS(coverage_invert)) {
        gl->SampleCoverage(to->coverage_value, to->coverage_invert);
    }
}

static void send_depth_and_stencil(const gl_functions *gl, const reel_settings *from,
                                   const reel_settings *to) {
    if (DIFFERS(depth_func)) {
        gl->DepthFunc(to->depth_func);
    }
    if (DIFFERS(depth_mask)) {
        gl->DepthMask(to->depth_mask);
    }
    if (DIFFERS(stencil_func) || DIFFERS(stencil_ref) || DIFFERS(stencil_value_mask)) {
        gl->StencilFuncSeparate(GL_FRONT, to->stencil_func, to->stencil_ref, to->stencil_value_mask);
    }
    if (DIFFERS(back_stencil_func) || DIFFERS(back_stencil_ref) || DIFFERS(back_stencil_value_mask)) {
        gl->StencilFuncSeparate(GL_BACK, to->back_stencil_func, to->back_stencil_ref,
                                to->back_stencil_value_mask);
    }
    if (DIFFERS(stencil_op)) {
        gl->StencilOpSeparate(GL_FRONT, to->stencil_op[0], to->stencil_op[1], to->stencil_op[2]);
    }
    if (DIFFERS(back_stencil_op)) {
        gl->StencilOpSeparate(GL_BACK, to->back_stencil_op[0], to->back_stencil_op[1],
                              to->back_stencil_op[2]);
    }
    if (DIFFERS(stencil_mask)) {
        gl->StencilMaskSeparate(GL_FRONT, to->stencil_mask);
    }
    if (DIFFERS(back_stencil_mask)) {
        gl->StencilMaskSeparate(GL_BACK, to->back_stencil_mask);
    }
}

static void send_polygon_offset(reel_gpu *gpu, const float *offset) {
    const gl_functions *gl = gl_of(gpu);
    if (offset[2] == 0) {
        gl->PolygonOffset(offset[0], offset[1]);
    } else if (gles_require(gpu, gl->PolygonOffsetClamp != NULL, "EXT_polygon_offset_clamp")) {
        gl->PolygonOffsetClamp(offset[0], offset[1], offset[2]);
    }
}

static void send_rasterizing(reel_gpu *gpu, const reel_settings *from, const reel_settings *to) {
    const gl_functions *gl = gl_of(gpu);
    if (DIFFERS(viewport)) {
        gl->Viewport(to->viewport[0], to->viewport[1], to->viewport[2], to->viewport[3]);
    }
    if (DIFFERS(scissor)) {
        gl->Scissor(to->scissor[0], to->scissor[1], to->scissor[2], to->scissor[3]);
    }
    if (DIFFERS(depth_range)) {
        gl->DepthRangef(to->depth_range[0], to->depth_range[1]);
    }
    if (DIFFERS(cull_face_mode)) {
        gl->CullFace(to->cull_face_mode);
    }
    if (DIFFERS(front_face)) {
        gl->FrontFace(to->front_face);
    }
    if (DIFFERS(line_width)) {
        gl->LineWidth(to->line_width);
    }
    if (DIFFERS(polygon_offset)) {
        send_polygon_offset(gpu, to->polygon_offset);
    }
    if (DIFFERS(clip_control) && gles_require(gpu, gl->ClipControl != NULL, "EXT_clip_control")) {
        gl->ClipControl(to->clip_control[0], to->clip_control[1]);
    }
    if (DIFFERS(polygon_mode) && gles_require(gpu, gl->PolygonMode != NULL, "WEBGL_polygon_mode")) {
        gl->PolygonMode(GL_FRONT_AND_BACK, to->polygon_mode);
    }
    if (DIFFERS(derivative_hint)) {
        gl->Hint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, to->derivative_hint);
        gles_check_errors(gpu, "OES_standard_derivatives");
    }
}

static void send_settings(reel_gpu *gpu, const reel_settings *to) {
    gles_context *native = gles_of(gpu);
    reel_settings *from = &native->settings;
    /* The draw buffers have their own, so these must be sent whatever they are. */
    if (native->has_buffer_settings) {
        from->blend = !to->blend;
        from->color_mask[0] = !to->color_mask[0];
        from->blend_equation[0] = from->blend_func[0] = UINT32_MAX;
        native->has_buffer_settings = false;
    }
    send_switches(gpu, from, to);
    send_blending(gpu, from, to);
    send_depth_and_stencil(&native->gl, from, to);
    send_rasterizing(gpu, from, to);
    *from = *to;
}

static void send_buffer_settings(reel_gpu *gpu, const reel_settings *settings) {
    const gl_functions *gl = gl_of(gpu);
    if (!gles_require(gpu, gl->ColorMaski != NULL, "OES_draw_buffers_indexed")) {
        return;
    }
    for (GLuint i = 0; i < REEL_GPU_MAX_DRAW_BUFFERS && i < (GLuint)driver_of(gpu)->limits.draw_buffers;
         i++) {
        const reel_settings *to = &settings[i];
        (to->blend ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
        gl->BlendEquationSeparatei(i, to->blend_equation[0], to->blend_equation[1]);
        gl->BlendFuncSeparatei(i, to->blend_func[0], to->blend_func[1], to->blend_func[2], to->blend_func[3]);
        gl->ColorMaski(i, to->color_mask[0], to->color_mask[1], to->color_mask[2], to->color_mask[3]);
    }
    gles_of(gpu)->has_buffer_settings = true;
}

/* If one colour buffer that is drawn to is widened, all are. */
static bool has_widened_color(const reel_gpu *gpu, const reel_gpu_target *target) {
    return target && target->drawn_mask &&
           gles_is_widened(gpu, target->colors[__builtin_ctz(target->drawn_mask)].format);
}

void gles_use_state(reel_gpu *gpu, const reel_gpu_state *state, const reel_gpu_target *target) {
    gles_context *native = gles_of(gpu);
    bool masks_alpha = has_widened_color(gpu, target);
    if (state->version == native->state_version && masks_alpha == native->is_alpha_masked) {
        return;
    }
    if (masks_alpha) {
        reel_settings masked = state->settings;
        masked.color_mask[3] = false;
        send_settings(gpu, &masked);
    } else {
        send_settings(gpu, &state->settings);
    }
    if (state->buffer_settings) {
        send_buffer_settings(gpu, state->buffer_settings);
    }
    native->state_version = state->version;
    native->is_alpha_masked = masks_alpha;
}

void gles_use_own_settings(reel_gpu *gpu, const reel_settings *own) {
    send_settings(gpu, own);
    gles_of(gpu)->state_version = 0;
}

void gles_turn_off_scissor(reel_gpu *gpu) {
    reel_settings own = gles_of(gpu)->settings;
    own.scissor_test = false;
    gles_use_own_settings(gpu, &own);
}
