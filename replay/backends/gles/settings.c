/* Sets GL's fixed-function state: a case for each row of state.api that drawing depends on. */
#include "gles/context.h"

#include "webgl/context/settings.h"

#include <math.h>
#include <string.h>

float gles_line_width(const webgl_context *context, float asked) {
    return fminf(fmaxf(asked, context->profile.line_width[0]), context->profile.line_width[1]);
}

static void send_switch(webgl_context *context, api_setting setting, bool is_on) {
    const gl_functions *gl = gl_of(context);
    const api_state_parameter *parameter = api_setting_rows[setting].words[0];
    /* It has an effect only in a polygon mode that the driver would have refused. */
    if (setting == SETTING_POLYGON_OFFSET_LINE && !gl->PolygonMode) {
        return;
    }
    (is_on ? gl->Enable : gl->Disable)(parameter->name);
    if (parameter->extension < API_EXTENSION_COUNT) {
        gles_check_errors(context, parameter->extension);
    }
}

static void send_blend_func(webgl_context *context, const api_settings *settings) {
    const uint32_t *factors = settings->blend_func;
    gl_of(context)->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    if (blends_second_source(settings)) {
        gles_check_errors(context, API_WEBGL_blend_func_extended);
    }
}

static void send_polygon_offset(webgl_context *context, const float *offset) {
    const gl_functions *gl = gl_of(context);
    if (offset[2] == 0) {
        gl->PolygonOffset(offset[0], offset[1]);
    } else if (gles_require(context, gl->PolygonOffsetClamp != NULL, API_EXT_polygon_offset_clamp)) {
        gl->PolygonOffsetClamp(offset[0], offset[1], offset[2]);
    }
}

static void send_setting(webgl_context *context, const api_settings *to, api_setting setting) {
    const gl_functions *gl = gl_of(context);
    const uint32_t *words = api_setting_words(to, setting);
    switch (setting) {
    case SETTING_BLEND_COLOR:
        gl->BlendColor(to->blend_color[0], to->blend_color[1], to->blend_color[2], to->blend_color[3]);
        break;
    case SETTING_BLEND_EQUATION:
        gl->BlendEquationSeparate(to->blend_equation[0], to->blend_equation[1]);
        break;
    case SETTING_BLEND_FUNC:
        send_blend_func(context, to);
        break;
    case SETTING_CLEAR_COLOR:
        gl->ClearColor(to->clear_color[0], to->clear_color[1], to->clear_color[2], to->clear_color[3]);
        break;
    case SETTING_CLEAR_DEPTH:
        gl->ClearDepthf(to->clear_depth);
        break;
    case SETTING_CLEAR_STENCIL:
        gl->ClearStencil(to->clear_stencil);
        break;
    case SETTING_CLIP_CONTROL:
        if (gles_require(context, gl->ClipControl != NULL, API_EXT_clip_control)) {
            gl->ClipControl(to->clip_control[0], to->clip_control[1]);
        }
        break;
    case SETTING_COLOR_MASK:
        gl->ColorMask(words[0], words[1], words[2], words[3] && !gles_of(context)->is_alpha_masked);
        break;
    case SETTING_COVERAGE_VALUE:
    case SETTING_COVERAGE_INVERT:
        gl->SampleCoverage(to->coverage_value, to->coverage_invert);
        break;
    case SETTING_CULL_FACE_MODE:
        gl->CullFace(to->cull_face_mode);
        break;
    case SETTING_DEPTH_FUNC:
        gl->DepthFunc(to->depth_func);
        break;
    case SETTING_DEPTH_MASK:
        gl->DepthMask(to->depth_mask);
        break;
    case SETTING_DEPTH_RANGE:
        gl->DepthRangef(to->depth_range[0], to->depth_range[1]);
        break;
    case SETTING_FRONT_FACE:
        gl->FrontFace(to->front_face);
        break;
    case SETTING_MIPMAP_HINT:
    case SETTING_DERIVATIVE_HINT:
        gl->Hint(api_first_setters[setting].selector, words[0]);
        break;
    case SETTING_LINE_WIDTH:
        gl->LineWidth(gles_line_width(context, to->line_width));
        break;
    case SETTING_POLYGON_MODE:
        if (gles_require(context, gl->PolygonMode != NULL, API_WEBGL_polygon_mode)) {
            gl->PolygonMode(GL_FRONT_AND_BACK, to->polygon_mode);
        }
        break;
    case SETTING_POLYGON_OFFSET:
        send_polygon_offset(context, to->polygon_offset);
        break;
    case SETTING_SCISSOR:
        gl->Scissor(to->scissor[0], to->scissor[1], to->scissor[2], to->scissor[3]);
        break;
    case SETTING_STENCIL_FUNC:
    case SETTING_STENCIL_REF:
    case SETTING_STENCIL_VALUE_MASK:
        gl->StencilFuncSeparate(GL_FRONT, to->stencil_func, clamp_stencil_ref(to->stencil_ref),
                                to->stencil_value_mask);
        break;
    case SETTING_BACK_STENCIL_FUNC:
    case SETTING_BACK_STENCIL_REF:
    case SETTING_BACK_STENCIL_VALUE_MASK:
        gl->StencilFuncSeparate(GL_BACK, to->back_stencil_func, clamp_stencil_ref(to->back_stencil_ref),
                                to->back_stencil_value_mask);
        break;
    case SETTING_STENCIL_OP:
    case SETTING_BACK_STENCIL_OP:
        gl->StencilOpSeparate(api_first_setters[setting].selector, words[0], words[1], words[2]);
        break;
    case SETTING_STENCIL_MASK:
    case SETTING_BACK_STENCIL_MASK:
        gl->StencilMaskSeparate(api_first_setters[setting].selector, words[0]);
        break;
    case SETTING_VIEWPORT:
        gl->Viewport(to->viewport[0], to->viewport[1], to->viewport[2], to->viewport[3]);
        break;
    default:
        if (setting < SWITCH_COUNT) {
            send_switch(context, setting, words[0]);
        }
    }
}

void gles_sync_buffer_settings(webgl_context *context, uint32_t draw_buffer) {
    const gl_functions *gl = gl_of(context);
    const api_settings *to = &context->buffer_settings[draw_buffer];
    const uint32_t *mask = to->color_mask;
    const uint32_t *factors = to->blend_func;
    /* A framebuffer that draws to one past the driver's last is refused. */
    if (!gles_require(context, gl->ColorMaski != NULL, API_OES_draw_buffers_indexed) ||
        draw_buffer >= (uint32_t)driver_of(context)->limits.draw_buffers) {
        return;
    }
    (to->blend ? gl->Enablei : gl->Disablei)(GL_BLEND, draw_buffer);
    gl->BlendEquationSeparatei(draw_buffer, to->blend_equation[0], to->blend_equation[1]);
    gl->BlendFuncSeparatei(draw_buffer, factors[0], factors[1], factors[2], factors[3]);
    gl->ColorMaski(draw_buffer, mask[0], mask[1], mask[2], mask[3] && !gles_of(context)->is_alpha_masked);
}

static void sync_every_buffer(webgl_context *context) {
    for (int i = 0; context->has_buffer_settings && i < context->profile.shaders.max_draw_buffers; i++) {
        gles_sync_buffer_settings(context, (uint32_t)i);
    }
}

void gles_sync_setting(webgl_context *context, api_setting setting) {
    send_setting(context, &context->settings, setting);
    if (is_buffer_setting(setting)) {
        sync_every_buffer(context);
    }
}

api_settings gles_plain_settings(uint32_t width, uint32_t height) {
    api_settings plain = api_initial_settings;
    plain.dither = false;
    plain.viewport[2] = (int32_t)width;
    plain.viewport[3] = (int32_t)height;
    return plain;
}

static void send_differences(webgl_context *context, const api_settings *from, const api_settings *to) {
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        if ((context->has_buffer_settings && is_buffer_setting(setting)) ||
            memcmp(api_setting_words(from, setting), api_setting_words(to, setting),
                   api_setting_size(setting)) != 0) {
            send_setting(context, to, setting);
        }
    }
}

void gles_use_own_settings(webgl_context *context, const api_settings *own) {
    gles_mask_alpha(context, false);
    send_differences(context, &context->settings, own);
}

void gles_end_own_settings(webgl_context *context, const api_settings *own) {
    send_differences(context, own, &context->settings);
    sync_every_buffer(context);
}
