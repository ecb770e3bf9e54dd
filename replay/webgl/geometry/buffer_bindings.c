/* Where buffers are bound: WebGL 6.1, and "Buffer Object Binding" in WebGL 2. */
#include "webgl/context/objects.h"
#include "webgl/geometry/buffers.h"

/* ELEMENT_ARRAY_BUFFER is not among these: it belongs to the vertex array. */
static const struct {
    uint32_t target;
    uint32_t extension;
    webgl_binding binding;
} targets[] = {
    {GL_ARRAY_BUFFER, WEBGL_CORE, BINDING_ARRAY_BUFFER},
    {GL_UNIFORM_BUFFER, WEBGL_2, BINDING_UNIFORM_BUFFER},
    {GL_COPY_READ_BUFFER, WEBGL_2, BINDING_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER, WEBGL_2, BINDING_COPY_WRITE_BUFFER},
    {GL_PIXEL_PACK_BUFFER, WEBGL_2, BINDING_PACK_BUFFER},
    {GL_PIXEL_UNPACK_BUFFER, WEBGL_2, BINDING_UNPACK_BUFFER},
    {GL_TRANSFORM_FEEDBACK_BUFFER, WEBGL_2, BINDING_FEEDBACK_BUFFER},
};

/* The binding that an argument names. BINDING_COUNT for the element buffer, and after an error. */
static webgl_binding arg_binding(const webgl_call *call, size_t index) {
    uint32_t target = arg_uint(call, index);
    for (size_t i = 0; target != GL_ELEMENT_ARRAY_BUFFER && i < COUNT_OF(targets); i++) {
        if (targets[i].target == target && webgl_has(call->context, targets[i].extension)) {
            return targets[i].binding;
        }
    }
    require_enum(call, target == GL_ELEMENT_ARRAY_BUFFER, "not a buffer target");
    return BINDING_COUNT;
}

webgl_buffer *bound_element_buffer(const webgl_context *context) {
    note_read(context, note_bound(context, BINDING_VERTEX_ARRAY), SLOT_ELEMENT_BUFFER, 0);
    return context->vertex_array->element_buffer;
}

webgl_buffer *arg_bound_buffer(const webgl_call *call, size_t index) {
    webgl_binding binding = arg_binding(call, index);
    if (has_failed(call)) {
        return NULL;
    }
    webgl_buffer *buffer = NULL;
    if (binding == BINDING_COUNT) {
        buffer = bound_element_buffer(call->context);
    } else {
        note_binding(call->context, ACCESS_READ, binding);
        buffer = (webgl_buffer *)call->context->bound[binding];
    }
    return require_state(call, buffer != NULL, "no buffer is bound") ? buffer : NULL;
}

static bool has_range_of(const webgl_buffer_range *ranges, size_t count, const webgl_buffer *buffer) {
    for (size_t i = 0; i < count; i++) {
        if (ranges[i].buffer == buffer) {
            return true;
        }
    }
    return false;
}

/* WebGL 2, "Preventing undefined behavior with Transform Feedback". */
bool buffer_is_bound_twice(const webgl_context *context, const webgl_buffer *buffer) {
    if (!has_range_of(context->feedback->ranges, WEBGL_MAX_FEEDBACK_BUFFERS, buffer)) {
        return false;
    }
    note_read(context, context->id, SLOT_UNIFORM_RANGE, SLOT_EVERY);
    note_read(context, note_bound(context, BINDING_VERTEX_ARRAY), SLOT_ATTRIBUTE_POINTER, SLOT_EVERY);
    bool is_elsewhere = has_range_of(context->uniform_ranges, context->profile.max_uniform_bindings, buffer);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        note_binding(context, ACCESS_READ, targets[i].binding);
        is_elsewhere |= targets[i].binding != BINDING_FEEDBACK_BUFFER &&
                        context->bound[targets[i].binding] == &buffer->object;
    }
    for (size_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        is_elsewhere |= context->vertex_array->attributes[i].buffer == buffer;
    }
    return is_elsewhere;
}

static void set_element_buffer(webgl_context *context, webgl_buffer *buffer) {
    webgl_buffer *previous = context->vertex_array->element_buffer;
    context->vertex_array->element_buffer = buffer;
    backend_of(context)->state_changed(context, SLOT_ELEMENT_BUFFER, 0);
    object_move_use(previous, buffer);
}

static void set_uniform_range(webgl_context *context, uint32_t index, webgl_buffer_range range) {
    webgl_buffer *previous = context->uniform_ranges[index].buffer;
    context->uniform_ranges[index] = range;
    publish(context, context->id, SLOT_UNIFORM_RANGE, index);
    object_move_use(previous, range.buffer);
}

static void set_feedback_range(webgl_context *context, uint32_t index, webgl_buffer_range range) {
    webgl_feedback *feedback = context->feedback;
    webgl_buffer *previous = feedback->ranges[index].buffer;
    note_write(context, note_bound(context, BINDING_FEEDBACK), SLOT_FEEDBACK_RANGE, index);
    feedback->ranges[index] = range;
    feedback->range_mask = (feedback->range_mask & ~(1U << index)) | (uint32_t)(range.buffer != NULL)
                                                                         << index;
    object_move_use(previous, range.buffer);
}

void buffer_unbind(webgl_context *context, webgl_buffer *buffer) {
    webgl_vertex_array *array = context->vertex_array;
    uint32_t owner = note_bound(context, BINDING_VERTEX_ARRAY);
    if (array->element_buffer == buffer) {
        note_modify(context, owner, SLOT_ELEMENT_BUFFER, 0);
        set_element_buffer(context, NULL);
    }
    for (uint32_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        if (array->attributes[i].buffer == buffer) {
            note_modify(context, owner, SLOT_ATTRIBUTE_POINTER, i);
            array->attributes[i].buffer = NULL;
            object_move_use(buffer, NULL);
        }
    }
    for (uint32_t i = 0; buffer->object.uses > 0 && i < context->profile.max_uniform_bindings; i++) {
        if (context->uniform_ranges[i].buffer == buffer) {
            note_read(context, context->id, SLOT_UNIFORM_RANGE, i);
            set_uniform_range(context, i, (webgl_buffer_range){0});
        }
    }
    owner = note_bound(context, BINDING_FEEDBACK);
    for (uint32_t i = 0; i < WEBGL_MAX_FEEDBACK_BUFFERS; i++) {
        if (context->feedback->ranges[i].buffer == buffer) {
            note_read(context, owner, SLOT_FEEDBACK_RANGE, i);
            set_feedback_range(context, i, (webgl_buffer_range){0});
        }
    }
}

/* A buffer holds indices or other data, never both. The targets for copying take either. */
static bool claim_for(const webgl_call *call, webgl_buffer *buffer, uint32_t target) {
    if (!buffer) {
        return true;
    }
    uint32_t use = target == GL_ELEMENT_ARRAY_BUFFER ? target : GL_ARRAY_BUFFER;
    buffer->target = buffer->target ? buffer->target : use;
    return require_state(
        call, buffer->target == use || target == GL_COPY_READ_BUFFER || target == GL_COPY_WRITE_BUFFER,
        "the buffer was bound to the other target before");
}

static void bind_buffer(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_buffer *buffer = arg_object(call, 1);
    webgl_binding binding = has_failed(call) ? BINDING_COUNT : arg_binding(call, 0);
    if (has_failed(call) || !claim_for(call, buffer, arg_uint(call, 0))) {
        return;
    }
    if (binding != BINDING_COUNT) {
        object_bind(call, binding, buffer);
        return;
    }
    note_write(context, note_bound(context, BINDING_VERTEX_ARRAY), SLOT_ELEMENT_BUFFER, 0);
    call->effect->redundant = context->vertex_array->element_buffer == buffer;
    if (!call->effect->redundant) {
        note_first_binding(context, buffer);
        set_element_buffer(context, buffer);
    }
}

/* NULL after an error. */
static const webgl_buffer_range *indexed_range(const webgl_call *call, bool is_uniform, uint32_t index) {
    const webgl_context *context = call->context;
    uint32_t count = is_uniform ? context->profile.max_uniform_bindings
                                : (uint32_t)context->profile.shaders.max_transform_feedback_separate_attribs;
    if (!require_value(call, index < count, "the index is out of range")) {
        return NULL;
    }
    return is_uniform ? &context->uniform_ranges[index] : &context->feedback->ranges[index];
}

static bool check_range(const webgl_call *call, const webgl_buffer_range *range, bool is_uniform) {
    bool is_aligned = is_uniform ? range->offset % call->context->profile.uniform_alignment == 0
                                 : (range->offset | range->size) % 4 == 0;
    return !range->buffer || (require_value(call, range->size > 0, "the size is 0") &&
                              require_value(call, is_aligned, "the range is not aligned"));
}

static void bind_indexed(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t target = arg_uint(call, 0);
    uint32_t index = arg_uint(call, 1);
    bool is_uniform = target == GL_UNIFORM_BUFFER;
    bool is_part = call_is(call, REEL_OP_bindBufferRange);
    webgl_buffer_range range = {arg_object(call, 2)};
    if (is_part && range.buffer) {
        range = (webgl_buffer_range){range.buffer, arg_uint(call, 3), arg_uint(call, 4)};
    }
    if (!is_uniform) {
        note_bound_feedback(context);
    }
    if (has_failed(call) ||
        !require_state(call, target != GL_TRANSFORM_FEEDBACK_BUFFER || !context->feedback->program,
                       "transform feedback is active") ||
        (is_part &&
         !(require_offset(call, call->args[3].integer) && require_offset(call, call->args[4].integer))) ||
        !require_enum(call, is_uniform || target == GL_TRANSFORM_FEEDBACK_BUFFER, "not an indexed target")) {
        return;
    }
    const webgl_buffer_range *bound = indexed_range(call, is_uniform, index);
    if (!bound || (is_part && !check_range(call, &range, is_uniform)) ||
        !claim_for(call, range.buffer, target)) {
        return;
    }
    object_bind(call, is_uniform ? BINDING_UNIFORM_BUFFER : BINDING_FEEDBACK_BUFFER, range.buffer);
    if (bound->buffer != range.buffer || bound->offset != range.offset || bound->size != range.size) {
        call->effect->redundant = false;
        (is_uniform ? set_uniform_range : set_feedback_range)(context, index, range);
    }
}

bool answer_about_range(const webgl_call *call, uint32_t name, uint32_t index) {
    const webgl_context *context = call->context;
    bool is_uniform = name >= GL_UNIFORM_BUFFER_BINDING && name <= GL_UNIFORM_BUFFER_SIZE;
    bool is_start = name == GL_UNIFORM_BUFFER_START || name == GL_TRANSFORM_FEEDBACK_BUFFER_START;
    bool is_size = name == GL_UNIFORM_BUFFER_SIZE || name == GL_TRANSFORM_FEEDBACK_BUFFER_SIZE;
    if (!is_uniform && !is_start && !is_size && name != GL_TRANSFORM_FEEDBACK_BUFFER_BINDING) {
        return false;
    }
    note_read(context, is_uniform ? context->id : note_bound(context, BINDING_FEEDBACK),
              is_uniform ? SLOT_UNIFORM_RANGE : SLOT_FEEDBACK_RANGE, index);
    const webgl_buffer_range *range = indexed_range(call, is_uniform, index);
    if (!is_start && !is_size) {
        answer_object(call, range ? range->buffer : NULL);
    } else if (range) {
        answer(call, value_integer(is_start ? range->offset : range->size));
    } else {
        /* With the error, Chromium gives whatever number it had at hand. */
        answer_chosen(call, (reel_value){0});
    }
    return true;
}

const webgl_handler_row webgl_buffer_binding_handlers[] = {
    {REEL_OP_bindBuffer, bind_buffer},
    {REEL_OP_bindBufferBase, bind_indexed},
    {REEL_OP_bindBufferRange, bind_indexed},
    {0},
};
