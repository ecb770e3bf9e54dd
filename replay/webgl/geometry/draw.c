/* Drawing. Nothing reaches the back end that could make a driver read outside a buffer. */
#include "webgl/geometry/buffers.h"
#include "webgl/geometry/feedback.h"
#include "webgl/geometry/pipeline.h"
#include "webgl/images/framebuffers.h"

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

/* ANGLE_instanced_arrays. WebGL 2 has no such rule. */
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

/* WebGL 2, "Range Checking". The highest value of all restarts a primitive. */
static bool passes_index_limit(const webgl_context *context, const webgl_draw *draw) {
    uint32_t limit = context->profile.max_element_index;
    webgl_buffer *buffer = context->vertex_array->element_buffer;
    return draw->index_type == GL_UNSIGNED_INT && webgl_is_2(context) && limit < UINT32_MAX - 1 &&
           !buffer->is_missing && draw->count > 0 && draw->instances > 0 &&
           buffer_highest_index(buffer, draw->index_type, draw->first, draw->count) > limit;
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
                         "the indices run past the end of their buffer") &&
           require_state(call, !passes_index_limit(call->context, draw),
                         "an index is above MAX_ELEMENT_INDEX");
}

static uint64_t captured_vertices(const webgl_context *context, const webgl_draw *draw) {
    return context->feedback->program ? feedback_vertices(context->feedback, draw) : 0;
}

static bool check_room(const webgl_call *call, uint64_t captured) {
    return captured == 0 || require_feedback_room(call, captured);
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
        uint64_t size = format->bytes;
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
    (context->feedback->program ? feedback_draw : session->backend->draw)(context, draw);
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
    if (check_bindings(call, draw) && check_signs(call, draw) && require_pipeline(call, draw) &&
        check_range(call, draw) && check_room(call, captured_vertices(call->context, draw)) &&
        require_state(
            call, !draw->is_instanced || webgl_is_2(call->context) || has_per_vertex_attribute(call->context),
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

/* The range is only a hint, which WebGL does not hold the indices to. */
static void draw_range(webgl_call *call) {
    webgl_draw draw = {
        .mode = arg_uint(call, 0),
        .count = arg_uint(call, 3),
        .index_type = arg_uint(call, 4),
        .first = arg_uint(call, 5),
        .instances = 1,
    };
    if (require_offset(call, call->args[5].integer) &&
        require_value(call, arg_uint(call, 1) <= arg_uint(call, 2), "the range ends before it starts")) {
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
        !require_pipeline(call, &draw)) {
        return;
    }
    uint64_t captured = 0;
    /* One bad draw cancels them all, so the first pass only checks. */
    for (int pass = 0; pass < 2; pass++) {
        for (draw.draw_id = 0; draw.draw_id < (uint32_t)draw_count; draw.draw_id++) {
            draw.first = firsts[draw.draw_id];
            draw.count = counts[draw.draw_id];
            draw.instances = instances ? instances[draw.draw_id] : 1;
            if (pass == 1) {
                submit(call, &draw);
                continue;
            }
            captured += captured_vertices(call->context, &draw);
            if (!check_signs(call, &draw) || !check_range(call, &draw) || !check_room(call, captured)) {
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
    {REEL_OP_drawArraysInstanced, draw_arrays},
    {REEL_OP_drawElementsInstanced, draw_elements},
    {REEL_OP_drawRangeElements, draw_range},
    {0},
};
