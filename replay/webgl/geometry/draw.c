/* Drawing. Nothing reaches the back end that could make a driver read outside a buffer. */
#include "webgl/context/settings.h"
#include "webgl/geometry/buffers.h"
#include "webgl/images/framebuffers.h"
#include "webgl/images/sampling.h"
#include "webgl/programs/programs.h"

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

/* EXT_float_blend and WEBGL_blend_func_extended. */
static bool check_blending(const webgl_call *call, const glsl_program *program, uint32_t drawn_mask,
                           bool writes_color) {
    const webgl_context *context = call->context;
    bool uses_second_source = blends_second_source(&context->settings);
    bool has_float32 = context->draw_framebuffer && context->draw_framebuffer->float32_mask;
    return require_state(call, !has_float32 || webgl_has(context, API_EXT_float_blend),
                         "blending 32-bit floats needs EXT_float_blend") &&
           require_state(call,
                         !uses_second_source ||
                             drawn_mask >> context->profile.shaders.max_dual_source_draw_buffers == 0,
                         "there are too many draw buffers for dual-source blending") &&
           require_state(
               call, !uses_second_source || !writes_color || !drawn_mask || program->writes_secondary_color,
               "the blend function needs a second colour that the shader does not write");
}

/* WebGL 6.38. */
static bool check_outputs(const webgl_call *call, const glsl_program *program) {
    const webgl_context *context = call->context;
    const uint32_t *mask = context->settings.color_mask;
    bool writes_color = mask[0] | mask[1] | mask[2] | mask[3];
    uint32_t drawn_mask = context->draw_framebuffer ? context->draw_framebuffer->drawn_mask
                                                    : context->drawing_buffer.draw_buffer != GL_NONE;
    return require_state(call, !writes_color || (drawn_mask & ~program->color_output_mask) == 0,
                         "the fragment shader writes no colour for an active draw buffer") &&
           (!context->settings.blend || check_blending(call, program, drawn_mask, writes_color));
}

static bool enabled_attributes_have_buffers(const webgl_vertex_array *array) {
    for (uint32_t rest = array->enabled_mask; rest; rest &= rest - 1) {
        if (!array->attributes[__builtin_ctz(rest)].buffer) {
            return false;
        }
    }
    return true;
}

/* What is checked before the call's own numbers: WebGL 6.6 and 6.37. */
static bool check_bindings(const webgl_call *call, const webgl_draw *draw) {
    const webgl_context *context = call->context;
    bool is_index_type =
        draw->index_type == GL_UNSIGNED_SHORT || draw->index_type == GL_UNSIGNED_BYTE ||
        (draw->index_type == GL_UNSIGNED_INT && webgl_has(context, API_OES_element_index_uint));
    return require_enum(call, is_index_type || !(call->function->flags & REEL_FLAG_INDEXED),
                        "not an index type") &&
           require_enum(call, draw->mode <= GL_TRIANGLE_FAN, "not a primitive") &&
           require_complete(call, call->context->draw_framebuffer) &&
           require_state(call, context->program != NULL, "no program is in use") &&
           require_state(call, enabled_attributes_have_buffers(context->vertex_array),
                         "an enabled attribute has no buffer");
}

static bool check_pipeline(const webgl_call *call) {
    const webgl_executable *executable = call->context->program->executable;
    return require_state(call, executable != NULL, "the program's last link failed") &&
           require_state(call, stencil_faces_agree(call->context),
                         "front and back stencil masks or references differ") &&
           require_sampling(call, executable) && check_outputs(call, executable->glsl);
}

/* ANGLE_instanced_arrays. */
static bool has_per_vertex_attribute(const webgl_context *context) {
    for (uint32_t rest = context->program->executable->attribute_mask; rest; rest &= rest - 1) {
        if (context->vertex_array->attributes[__builtin_ctz(rest)].divisor == 0) {
            return true;
        }
    }
    return false;
}

static bool check_signs(const webgl_call *call, const webgl_draw *draw) {
    return require_value(call, (draw->first | draw->count | draw->instances) <= INT32_MAX,
                         "a count or an offset is negative");
}

/* WebGL 6.5 and 6.7. */
static bool check_range(const webgl_call *call, const webgl_draw *draw) {
    if (!draw->index_type) {
        return require_state(call, draw->count == 0 || draw->first + draw->count - 1 <= INT32_MAX,
                             "the last vertex does not fit 32 bits");
    }
    const webgl_buffer *buffer = call->context->vertex_array->element_buffer;
    uint64_t index_size = api_type_size(draw->index_type);
    return require_state(call, (draw->first & (index_size - 1)) == 0,
                         "the offset is not a multiple of the index size") &&
           require_state(call, buffer != NULL, "no ELEMENT_ARRAY_BUFFER is bound") &&
           require_state(call,
                         buffer->is_missing || draw->count == 0 || draw->instances == 0 ||
                             draw->first + draw->count * index_size <= buffer->size,
                         "the indices run past the end of their buffer");
}

typedef enum vertex_supply {
    VERTICES_INSIDE,
    VERTICES_OUTSIDE,
    VERTICES_MISSING,
} vertex_supply;

/* WebGL 6.6. */
static vertex_supply find_vertices(const webgl_context *context, const webgl_draw *draw) {
    const webgl_vertex_array *array = context->vertex_array;
    if (draw->index_type && array->element_buffer->is_missing) {
        return VERTICES_MISSING;
    }
    uint32_t last_vertex = draw->index_type ? buffer_highest_index(array->element_buffer, draw->index_type,
                                                                   draw->first, draw->count)
                                            : draw->first + draw->count - 1;
    vertex_supply supply = VERTICES_INSIDE;
    for (uint32_t rest = array->enabled_mask & context->program->executable->attribute_mask; rest;
         rest &= rest - 1) {
        const webgl_attribute *attribute = &array->attributes[__builtin_ctz(rest)];
        const webgl_attribute_format *format = &attribute->format;
        uint64_t size = (uint64_t)format->size * api_type_size(format->type);
        uint64_t last = attribute->divisor ? (draw->instances - 1) / attribute->divisor : last_vertex;
        if (attribute->buffer->is_missing) {
            return VERTICES_MISSING;
        }
        if (format->offset + last * (format->stride ? format->stride : size) + size >
            attribute->buffer->size) {
            supply = VERTICES_OUTSIDE;
        }
    }
    return supply;
}

static void submit(webgl_call *call, const webgl_draw *draw) {
    webgl_context *context = call->context;
    const webgl_session *session = context->session;
    if (draw->count == 0 || draw->instances == 0) {
        return;
    }
    vertex_supply supply = find_vertices(context, draw);
    call->effect->missing |= supply == VERTICES_MISSING;
    if (supply == VERTICES_OUTSIDE) {
        allow_error(call, GL_INVALID_OPERATION, "a vertex lies outside its buffer");
    }
    if (supply == VERTICES_MISSING || (supply == VERTICES_OUTSIDE && !session->backend->is_robust)) {
        return;
    }
    call->effect->drew = true;
    session->backend->draw(context, draw);
}

/* `single_draw` is NULL for a multi-draw call. */
static void note_draw(const webgl_call *call, const webgl_draw *single_draw) {
    if (is_noting(call->context)) {
        note_draw_inputs(call->context, call->function->flags & REEL_FLAG_INDEXED);
        note_draw_targets(call->context, single_draw);
    }
}

static void draw_once(webgl_call *call, const webgl_draw *draw) {
    note_draw(call, draw);
    if (check_bindings(call, draw) && check_signs(call, draw) && check_pipeline(call) &&
        check_range(call, draw) &&
        require_state(call, !draw->is_instanced || has_per_vertex_attribute(call->context),
                      "no active attribute has a divisor of 0")) {
        submit(call, draw);
    }
}

static void draw_arrays(webgl_call *call) {
    bool is_instanced = call->function->flags & REEL_FLAG_INSTANCED;
    webgl_draw draw = {
        .mode = arg_uint(call, 0),
        .first = arg_uint(call, 1),
        .count = arg_uint(call, 2),
        .instances = is_instanced ? arg_uint(call, 3) : 1,
        .is_instanced = is_instanced,
    };
    draw_once(call, &draw);
}

static void draw_elements(webgl_call *call) {
    bool is_instanced = call->function->flags & REEL_FLAG_INSTANCED;
    webgl_draw draw = {
        .mode = arg_uint(call, 0),
        .count = arg_uint(call, 1),
        .index_type = arg_uint(call, 2),
        .first = arg_uint(call, 3),
        .instances = is_instanced ? arg_uint(call, 4) : 1,
        .is_instanced = is_instanced,
    };
    if (require_offset(call, call->args[3].integer)) {
        draw_once(call, &draw);
    }
}

/* The part of the list at argument `index` that the offset after it selects. NULL when it cannot be used. */
static const uint32_t *arg_list(const webgl_call *call, size_t index, int32_t count) {
    int64_t length = call->args[index].size / 4;
    int64_t offset = call->args[index + 1].integer;
    if (has_failed(call) || arg_is_missing(call, index) ||
        !require_state(call, offset >= 0 && offset <= length - count,
                       "a list is too short for its offset and drawcount")) {
        return NULL;
    }
    return (const uint32_t *)call->args[index].data + offset;
}

/* WEBGL_multi_draw. */
static void multi_draw(webgl_call *call) {
    bool is_indexed = call->function->flags & REEL_FLAG_INDEXED;
    bool is_instanced = call->function->flags & REEL_FLAG_INSTANCED;
    size_t last = call->function->parameter_count - 1;
    int32_t draw_count = arg_int(call, last);
    note_draw(call, NULL);
    if (!require_value(call, draw_count >= 0, "drawcount is negative")) {
        return;
    }
    const uint32_t *firsts = arg_list(call, is_indexed ? 4 : 1, draw_count);
    const uint32_t *counts = arg_list(call, is_indexed ? 1 : 3, draw_count);
    const uint32_t *instances = is_instanced ? arg_list(call, last - 2, draw_count) : NULL;
    webgl_draw draw = {.mode = arg_uint(call, 0),
                       .index_type = is_indexed ? arg_uint(call, 3) : 0,
                       .is_instanced = is_instanced};
    if (!firsts || !counts || (is_instanced && !instances) || !check_bindings(call, &draw) ||
        !check_pipeline(call)) {
        return;
    }
    /* One bad draw cancels them all, so the first pass only checks. */
    for (int pass = 0; pass < 2; pass++) {
        for (draw.draw_id = 0; draw.draw_id < (uint32_t)draw_count; draw.draw_id++) {
            draw.first = firsts[draw.draw_id];
            draw.count = counts[draw.draw_id];
            draw.instances = instances ? instances[draw.draw_id] : 1;
            if (pass == 1) {
                submit(call, &draw);
            } else if (!check_signs(call, &draw) || !check_range(call, &draw)) {
                return;
            }
        }
    }
}

const webgl_handler_row webgl_draw_handlers[] = {
    {REEL_OP_drawArrays, draw_arrays},
    {REEL_OP_drawArraysInstancedANGLE, draw_arrays},
    {REEL_OP_drawElements, draw_elements},
    {REEL_OP_drawElementsInstancedANGLE, draw_elements},
    {REEL_OP_multiDrawArraysInstancedWEBGL, multi_draw},
    {REEL_OP_multiDrawArraysWEBGL, multi_draw},
    {REEL_OP_multiDrawElementsInstancedWEBGL, multi_draw},
    {REEL_OP_multiDrawElementsWEBGL, multi_draw},
    {0},
};
