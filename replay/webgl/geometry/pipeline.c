/* Holds a draw's program against its inputs, its targets and the settings. Each fault is INVALID_OPERATION.
 */
#include "webgl/geometry/pipeline.h"

#include "webgl/context/settings.h"
#include "webgl/geometry/buffers.h"
#include "webgl/geometry/feedback.h"
#include "webgl/images/sampling.h"

/* WebGL 6.12. */
static bool stencil_faces_agree(const webgl_context *context) {
    const api_settings *settings = &context->settings;
    if (!settings->stencil_test || webgl_framebuffer_bits(context, WEBGL_STENCIL) == 0) {
        return true;
    }
    uint32_t differing = (settings->stencil_value_mask ^ settings->back_stencil_value_mask) |
                         (settings->stencil_mask ^ settings->back_stencil_mask);
    return (differing & UINT8_MAX) == 0 &&
           clamp_stencil_ref(settings->stencil_ref) == clamp_stencil_ref(settings->back_stencil_ref);
}

/* A bit for each draw buffer, among those that are drawn to. */
typedef struct buffer_uses {
    uint32_t written; /* Its colour mask lets something through. */
    uint32_t blended;
    uint32_t second_source;
    bool names_second_source; /* In any buffer's factors, whether it blends or not. */
    bool has_constant_color;
    bool has_constant_alpha;
} buffer_uses;

static inline void add_uses(buffer_uses *uses, const api_settings *settings, uint32_t buffers) {
    const uint32_t *mask = settings->color_mask;
    const uint32_t *factors = settings->blend_func;
    uses->written |= mask[0] | mask[1] | mask[2] | mask[3] ? buffers : 0;
    uses->names_second_source |= blends_second_source(settings);
    if (settings->blend) {
        uses->blended |= buffers;
        uses->second_source |= blends_second_source(settings) ? buffers : 0;
        uses->has_constant_color |= is_constant_color(factors[0]) || is_constant_color(factors[1]);
        uses->has_constant_alpha |= is_constant_alpha(factors[0]) || is_constant_alpha(factors[1]);
    }
}

static buffer_uses find_uses(const webgl_context *context, uint32_t drawn_mask) {
    buffer_uses uses = {0};
    if (!context->has_buffer_settings) {
        add_uses(&uses, &context->settings, drawn_mask);
        return uses;
    }
    for (int i = 0; i < context->profile.shaders.max_draw_buffers; i++) {
        add_uses(&uses, &context->buffer_settings[i], drawn_mask & 1U << i);
    }
    return uses;
}

/* EXT_float_blend, WEBGL_blend_func_extended and OES_draw_buffers_indexed. */
static bool check_blending(const webgl_call *call, const glsl_program *program, uint32_t drawn_mask,
                           const buffer_uses *uses) {
    const webgl_context *context = call->context;
    bool has_float32 = context->draw_framebuffer && context->draw_framebuffer->float32_mask & uses->blended;
    return require_state(call, !has_float32 || webgl_has(context, API_EXT_float_blend),
                         "blending 32-bit floats needs EXT_float_blend") &&
           require_state(call, !uses->has_constant_color || !uses->has_constant_alpha,
                         "constant colour and constant alpha are used together") &&
           require_state(call,
                         !uses->names_second_source ||
                             drawn_mask >> context->profile.shaders.max_dual_source_draw_buffers == 0,
                         "there are too many draw buffers for dual-source blending") &&
           require_state(call, !(uses->second_source & uses->written) || program->writes_secondary_color,
                         "the blend function needs a second colour that the shader does not write");
}

/* WebGL 6.38, and "Draw Buffers" in WebGL 2. */
static bool check_outputs(const webgl_call *call, const glsl_program *program) {
    const webgl_context *context = call->context;
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    uint32_t drawn_mask =
        framebuffer ? framebuffer->drawn_mask : context->drawing_buffer.draw_buffer != GL_NONE;
    buffer_uses uses = find_uses(context, drawn_mask);
    uint32_t written = context->settings.rasterizer_discard ? 0 : uses.written;
    uint32_t unlike = (program->int_output_mask ^ (framebuffer ? framebuffer->int_mask : 0)) |
                      (program->uint_output_mask ^ (framebuffer ? framebuffer->uint_mask : 0));
    return require_state(call, (written & ~program->color_output_mask) == 0,
                         "the fragment shader writes no colour for an active draw buffer") &&
           require_state(call, (written & unlike) == 0,
                         "an output and its draw buffer are of different types") &&
           (!(uses.blended || uses.names_second_source) || check_blending(call, program, drawn_mask, &uses));
}

/* WebGL 2, "VertexAttrib function must match shader attribute type". */
static bool check_attributes(const webgl_call *call, const webgl_executable *executable) {
    const webgl_context *context = call->context;
    const webgl_vertex_array *array = context->vertex_array;
    uint32_t enabled = array->enabled_mask;
    uint32_t ints = (array->integers.ints & enabled) | (context->integer_values.ints & ~enabled);
    uint32_t uints = (array->integers.uints & enabled) | (context->integer_values.uints & ~enabled);
    uint32_t unlike = (ints ^ executable->integers.ints) | (uints ^ executable->integers.uints);
    uint32_t fetched = context->feedback->range_mask ? enabled & executable->attribute_mask : 0;
    for (; fetched; fetched &= fetched - 1) {
        if (!require_not_captured(call, array->attributes[__builtin_ctz(fetched)].buffer)) {
            return false;
        }
    }
    return require_state(call, (unlike & executable->attribute_mask) == 0,
                         "an attribute is of another type than in the shader");
}

/* WebGL 2, "Active Uniform Block Backing". */
static bool check_blocks(const webgl_call *call, const webgl_executable *executable) {
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        const webgl_block *block = &executable->blocks[i];
        const webgl_buffer_range *range = &call->context->uniform_ranges[block->binding];
        if (!require_state(call, range->buffer != NULL, "a uniform block has no buffer") ||
            !require_state(call, webgl_range_size(range) >= block->glsl->size,
                           "a uniform block's buffer is too small") ||
            !require_not_captured(call, range->buffer)) {
            return false;
        }
        call->effect->missing |= range->buffer->is_missing;
    }
    return true;
}

/* OVR_multiview2. */
static bool check_views(const webgl_call *call, const glsl_program *program) {
    const webgl_context *context = call->context;
    uint32_t views = context->draw_framebuffer ? context->draw_framebuffer->view_count : 1;
    return require_state(call, views == (program->view_count ? program->view_count : 1),
                         "the program and the framebuffer have different numbers of views") &&
           require_state(call, views == 1 || !(webgl_is_capturing(context->feedback) || context->query),
                         "several views are drawn during transform feedback or a timer query");
}

static bool check_webgl2(const webgl_call *call, const webgl_executable *executable, const webgl_draw *draw) {
    return check_attributes(call, executable) && check_blocks(call, executable) &&
           check_views(call, executable->glsl) &&
           (!call->context->feedback->program || require_feedback_state(call, draw));
}

bool require_pipeline(const webgl_call *call, const webgl_draw *draw) {
    const webgl_executable *executable = call->context->program->executable;
    return require_state(call, executable != NULL, "the program's last link failed") &&
           require_state(call, stencil_faces_agree(call->context),
                         "front and back stencil masks or references differ") &&
           require_sampling(call, executable) && check_outputs(call, executable->glsl) &&
           (!webgl_is_2(call->context) || check_webgl2(call, executable, draw));
}
