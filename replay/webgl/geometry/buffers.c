/* The contents of buffers: ES 2.0, 2.9, and WebGL 5.14.5. */
#include "webgl/geometry/buffers.h"

#include "webgl/context/objects.h"
#include "webgl/geometry/feedback.h"

#include <stdlib.h>
#include <string.h>

enum {
    KNOWN_RANGES = 61,
    QUICK_SCAN = 96, /* Fewer indices than this are not worth remembering. */
};

/* With `restarts`, the highest value of the type starts a new primitive, and names no vertex. */
static inline uint32_t scan_of_size(const uint8_t *indices, uint32_t count, size_t size, bool restarts) {
    uint32_t all_ones = UINT32_MAX >> (32 - 8 * size);
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        /* Adding one wraps that value round to 0. */
        uint32_t index = (api_index_at(indices, size, i) + restarts) & all_ones;
        highest = index > highest ? index : highest;
    }
    return highest - (restarts && highest > 0);
}

static uint32_t scan(const webgl_buffer *buffer, uint32_t type, uint32_t offset, uint32_t count) {
    const uint8_t *indices = buffer->indices + offset;
    bool restarts = webgl_is_2(buffer->object.context);
    if (type == GL_UNSIGNED_SHORT) {
        return scan_of_size(indices, count, 2, restarts);
    }
    return type == GL_UNSIGNED_INT ? scan_of_size(indices, count, 4, restarts)
                                   : scan_of_size(indices, count, 1, restarts);
}

uint32_t buffer_highest_index(webgl_buffer *buffer, uint32_t type, uint32_t offset, uint32_t count) {
    if (count >= QUICK_SCAN && !buffer->known_ranges) {
        buffer->known_ranges = calloc(KNOWN_RANGES, sizeof *buffer->known_ranges);
    }
    if (count < QUICK_SCAN || !buffer->known_ranges) {
        return scan(buffer, type, offset, count);
    }
    webgl_index_range *known = &buffer->known_ranges[(offset + count) % KNOWN_RANGES];
    if (known->type != type || known->offset != offset || known->count != count) {
        *known = (webgl_index_range){type, offset, count, scan(buffer, type, offset, count)};
    }
    return known->highest;
}

static void forget_ranges(webgl_buffer *buffer) {
    free(buffer->known_ranges);
    buffer->known_ranges = NULL;
}

void buffer_free(webgl_context *context, webgl_buffer *buffer) {
    resize_storage(context, buffer->size, 0);
    forget_ranges(buffer);
    free(buffer->indices);
    buffer->indices = NULL;
}

static void create_buffer(webgl_call *call) {
    webgl_buffer *buffer = object_create(call, REEL_KIND_BUFFER);
    if (buffer) {
        buffer->usage = GL_STATIC_DRAW;
    }
}

/* WebGL 6.6 needs the indices, to know which vertices a draw reads. */
static bool keep_indices(webgl_context *context, webgl_buffer *buffer, const void *data, uint32_t size) {
    uint8_t *indices = calloc((size_t)size + 1, 1);
    if (!indices) {
        webgl_out_of_memory(context);
        return false;
    }
    if (data && size) {
        memcpy(indices, data, size);
    }
    free(buffer->indices);
    buffer->indices = indices;
    forget_ranges(buffer);
    return true;
}

static bool is_usage(const webgl_context *context, uint32_t usage) {
    /* Each DRAW is followed by its READ and its COPY, and then a gap. */
    uint32_t place = usage - GL_STREAM_DRAW;
    return usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && place % 4 < (webgl_is_2(context) ? 3 : 1);
}

static void buffer_data(webgl_call *call) {
    webgl_context *context = call->context;
    const reel_value *source = &call->args[1];
    bool is_size = call_is(call, REEL_OP_bufferData_size);
    int64_t size = is_size ? source->integer : source->size;
    uint32_t usage = arg_uint(call, 2);
    if (!require_value(call, is_size || source->type != REEL_TYPE_NULL, "there is no data")) {
        return;
    }
    webgl_buffer *buffer = arg_bound_buffer(call, 0);
    if (!buffer || !require_enum(call, is_usage(context, usage), "not a usage") ||
        !require_offset(call, size) || !require_not_captured(call, buffer) ||
        !require_unheld(call, &buffer->object, buffer->captures,
                        "active transform feedback writes to the buffer") ||
        !resize_storage(context, buffer->size, (uint64_t)size)) {
        return;
    }
    note_write(context, buffer->object.id, SLOT_STORAGE, 0);
    note_write(context, buffer->object.id, SLOT_CONTENT, 0);
    buffer->size = (uint32_t)size;
    buffer->usage = usage;
    buffer->is_missing = arg_is_missing(call, 1);
    buffer->is_drawn = false;
    const void *data = is_size || buffer->is_missing ? NULL : source->data;
    if (buffer->target != GL_ELEMENT_ARRAY_BUFFER || keep_indices(context, buffer, data, buffer->size)) {
        backend_of(context)->allocate_buffer(context, buffer, data);
    }
}

static void store(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                  uint32_t size) {
    buffer->is_missing &= size < buffer->size;
    if (buffer->indices) {
        memcpy(buffer->indices + offset, data, size);
        forget_ranges(buffer);
    }
    backend_of(context)->update_buffer(context, buffer, offset, data, size);
}

void buffer_write(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                  uint32_t size) {
    note_buffer_written(context, buffer, offset, size);
    if (size > 0) {
        buffer->is_drawn = true;
        store(context, buffer, offset, data, size);
    }
}

bool buffer_read(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                 void *data) {
    note_buffer(context, buffer);
    context->session->effect.missing |= buffer->is_missing;
    if (size > 0 && buffer->indices) {
        memcpy(data, buffer->indices + offset, size);
    } else if (size > 0) {
        backend_of(context)->read_buffer(context, buffer, offset, size, data);
    }
    return context->session->failure.status == REEL_OK;
}

static bool require_inside(const webgl_call *call, const webgl_buffer *buffer, int64_t offset, int64_t size) {
    return require_value(call, offset + size <= buffer->size, "the data runs past the buffer's end");
}

/* A range that the page named outside its array is recorded as null. */
static bool require_array_range(const webgl_call *call) {
    return require_value(call, call->args[2].type != REEL_TYPE_NULL, "the range lies outside the array");
}

static void buffer_sub_data(webgl_call *call) {
    int64_t offset = call->args[1].integer;
    const reel_value *source = &call->args[2];
    webgl_buffer *buffer = require_array_range(call) ? arg_bound_buffer(call, 0) : NULL;
    if (!buffer || !require_offset(call, offset)) {
        return;
    }
    note_buffer_written(call->context, buffer, offset, source->size);
    if (arg_is_missing(call, 2)) {
        buffer->is_missing = true;
    } else if (source->size == 0) {
        require_inside(call, buffer, offset, 0);
    } else if (require_not_captured(call, buffer) && require_inside(call, buffer, offset, source->size)) {
        store(call->context, buffer, (uint32_t)offset, source->data, source->size);
    }
}

/* WebGL 2, "Copying Buffers". */
static void copy_buffer_sub_data(webgl_call *call) {
    webgl_context *context = call->context;
    int64_t from = call->args[2].integer;
    int64_t to = call->args[3].integer;
    int64_t size = call->args[4].integer;
    if (!require_offset(call, from) || !require_offset(call, to) || !require_offset(call, size)) {
        return;
    }
    webgl_buffer *source = arg_bound_buffer(call, 0);
    webgl_buffer *target = source ? arg_bound_buffer(call, 1) : NULL;
    if (!target) {
        return;
    }
    note_buffer(context, source);
    note_buffer_written(context, target, to, size);
    if (!require_inside(call, source, from, size) || !require_inside(call, target, to, size) ||
        !require_state(call, source->target == target->target, "only one of the buffers holds indices") ||
        !require_not_captured(call, source) || !require_not_captured(call, target) ||
        !require_value(call, source != target || llabs(from - to) >= size, "the ranges overlap") ||
        size == 0) {
        return;
    }
    target->is_missing |= source->is_missing;
    target->is_drawn |= source->is_drawn;
    if (target->indices) {
        memcpy(target->indices + to, source->indices + from, (size_t)size);
        forget_ranges(target);
    }
    backend_of(context)->copy_buffer(context, &(webgl_buffer_range){source, (uint32_t)from, (uint32_t)size},
                                     &(webgl_buffer_range){target, (uint32_t)to, (uint32_t)size});
}

/* The answer is what the page's array gets. */
static void get_buffer_sub_data(webgl_call *call) {
    int64_t offset = call->args[1].integer;
    const reel_value *array = &call->args[2];
    const webgl_buffer *buffer =
        require_array_range(call) && require_offset(call, offset) ? arg_bound_buffer(call, 0) : NULL;
    note_read(call->context, webgl_id(buffer), SLOT_STORAGE, 0);
    note_bound_feedback(call->context);
    if (!buffer || !require_inside(call, buffer, offset, array->size) || array->size == 0 ||
        !require_state(call,
                       arg_uint(call, 0) != GL_TRANSFORM_FEEDBACK_BUFFER || !call->context->feedback->program,
                       "transform feedback is active") ||
        !require_not_captured(call, buffer) || arg_is_missing(call, 2)) {
        return;
    }
    void *data = take_scratch(call->context, array->size);
    if (data && buffer_read(call->context, buffer, (uint32_t)offset, array->size, data)) {
        answer(call, value_bytes(array->type, data, array->size));
        call->effect->answer = REEL_ANSWER_COMPUTED;
        call->effect->is_drawn = buffer->is_drawn;
    }
}

static void get_buffer_parameter(webgl_call *call) {
    uint32_t name = arg_uint(call, 1);
    if (!require_enum(call, name == GL_BUFFER_SIZE || name == GL_BUFFER_USAGE, "not a buffer parameter")) {
        return;
    }
    const webgl_buffer *buffer = arg_bound_buffer(call, 0);
    note_read(call->context, webgl_id(buffer), SLOT_STORAGE, 0);
    if (buffer && name == GL_BUFFER_SIZE) {
        answer(call, value_integer(buffer->size));
    } else if (buffer) {
        answer_enum(call, buffer->usage, REEL_GROUP_ENUM);
    } else if (call->effect->error == GL_INVALID_OPERATION) {
        answer_freely(call, (reel_value){0}, FREEDOM_ZERO);
    }
}

const webgl_handler_row webgl_buffer_handlers[] = {
    {REEL_OP_bufferData, buffer_data},
    {REEL_OP_bufferData_size, buffer_data},
    {REEL_OP_bufferSubData, buffer_sub_data},
    {REEL_OP_bufferSubData_range, buffer_sub_data},
    {REEL_OP_copyBufferSubData, copy_buffer_sub_data},
    {REEL_OP_getBufferSubData, get_buffer_sub_data},
    {REEL_OP_createBuffer, create_buffer},
    {REEL_OP_getBufferParameter, get_buffer_parameter},
    {0},
};
