/* Vertex attributes (ES 2.0, 2.7 and 2.8), and vertex arrays. */
#include "webgl/context/objects.h"
#include "webgl/geometry/buffers.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_STRIDE = 255
};

void vertex_array_init(webgl_vertex_array *array) {
    for (size_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        array->attributes[i].format = (webgl_attribute_format){.size = 4, .type = GL_FLOAT, .bytes = 16};
    }
}

void vertex_array_free(webgl_vertex_array *array) {
    object_move_use(array->element_buffer, NULL);
    array->element_buffer = NULL;
    for (size_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        object_move_use(array->attributes[i].buffer, NULL);
        array->attributes[i].buffer = NULL;
    }
}

static void create_vertex_array(webgl_call *call) {
    webgl_vertex_array *array = object_create(call, REEL_KIND_VERTEXARRAY);
    if (array) {
        vertex_array_init(array);
    }
}

static void bind_vertex_array(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_vertex_array *array = arg_object(call, 0);
    if (!has_failed(call)) {
        object_bind(call, BINDING_VERTEX_ARRAY, array ? array : &context->default_vertex_array);
    }
}

static void publish_attribute(const webgl_call *call, slot_kind kind) {
    const webgl_vertex_array *array = call->context->vertex_array;
    publish(call->context, webgl_id(array) ? webgl_id(array) : call->context->id, kind, arg_uint(call, 0));
}

static bool require_index(const webgl_call *call) {
    bool exists = arg_uint(call, 0) < (uint32_t)call->context->profile.shaders.max_vertex_attribs;
    return require_value(call, exists, "the attribute's index is out of range");
}

/* The attribute that the first argument names, or NULL after an error. */
static webgl_attribute *arg_attribute(const webgl_call *call) {
    note_binding(call->context, ACCESS_READ, BINDING_VERTEX_ARRAY);
    return require_index(call) ? &call->context->vertex_array->attributes[arg_uint(call, 0)] : NULL;
}

static void enable_attribute(webgl_call *call) {
    if (!arg_attribute(call)) {
        return;
    }
    uint32_t *mask = &call->context->vertex_array->enabled_mask;
    uint32_t bit = 1U << arg_uint(call, 0);
    call->effect->redundant = ((*mask & bit) != 0) == call_is(call, REEL_OP_enableVertexAttribArray);
    if (!call->effect->redundant) {
        *mask ^= bit;
        publish_attribute(call, SLOT_ATTRIBUTE_ENABLED);
    }
}

typedef struct vertex_type {
    uint32_t type;
    uint32_t extension;
    uint32_t size;
    uint32_t integers; /* What the shader can get it as, besides floats; or 0. */
    bool is_packed;    /* Four components share its bytes. */
} vertex_type;

static const vertex_type vertex_types[] = {
    {GL_FLOAT, WEBGL_CORE, 4},
    {GL_BYTE, WEBGL_CORE, 1, GL_INT},
    {GL_UNSIGNED_BYTE, WEBGL_CORE, 1, GL_UNSIGNED_INT},
    {GL_SHORT, WEBGL_CORE, 2, GL_INT},
    {GL_UNSIGNED_SHORT, WEBGL_CORE, 2, GL_UNSIGNED_INT},
    {GL_INT, WEBGL_2, 4, GL_INT},
    {GL_UNSIGNED_INT, WEBGL_2, 4, GL_UNSIGNED_INT},
    {GL_HALF_FLOAT, WEBGL_2, 2},
    {GL_INT_2_10_10_10_REV, WEBGL_2, 4, .is_packed = true},
    {GL_UNSIGNED_INT_2_10_10_10_REV, WEBGL_2, 4, .is_packed = true},
};

/* NULL unless the context takes the format's type. */
static const vertex_type *type_of(const webgl_context *context, const webgl_attribute_format *format) {
    for (const vertex_type *row = vertex_types; row < vertex_types + COUNT_OF(vertex_types); row++) {
        if (row->type == format->type) {
            return webgl_has(context, row->extension) && (row->integers || !format->is_integer) ? row : NULL;
        }
    }
    return NULL;
}

/* WebGL 6.2, 6.5, 6.13 and 6.16. */
static void attribute_pointer(webgl_call *call) {
    webgl_attribute *attribute = arg_attribute(call);
    webgl_buffer *buffer = call->context->array_buffer;
    bool is_integer = call_is(call, REEL_OP_vertexAttribIPointer);
    size_t last = is_integer ? 4 : 5;
    webgl_attribute_format format = {
        .size = arg_uint(call, 1),
        .type = arg_uint(call, 2),
        .normalized = !is_integer && arg_uint(call, 3),
        .stride = arg_uint(call, last - 1),
        .offset = arg_uint(call, last),
        .is_integer = is_integer,
    };
    note_binding(call->context, ACCESS_READ, BINDING_ARRAY_BUFFER);
    const vertex_type *type = type_of(call->context, &format);
    if (!attribute || !require_offset(call, call->args[last].integer) ||
        !require_state(call, buffer || format.offset == 0,
                       "no ARRAY_BUFFER is bound, and the offset is not 0") ||
        !require_value(call, format.size >= 1 && format.size <= 4, "the size is not 1, 2, 3 or 4") ||
        !require_enum(call, type != NULL, "not a vertex type") ||
        !require_state(call, !type->is_packed || format.size == 4, "a packed type needs a size of 4") ||
        !require_value(call, format.stride <= MAX_STRIDE, "the stride is not from 0 to 255") ||
        !require_state(call, ((format.offset | format.stride) & (type->size - 1)) == 0,
                       "the offset or stride is not a multiple of the type's size")) {
        return;
    }
    format.bytes = type->is_packed ? type->size : type->size * format.size;
    webgl_buffer *previous = attribute->buffer;
    call->effect->redundant = previous == buffer && memcmp(&attribute->format, &format, sizeof format) == 0;
    if (!call->effect->redundant) {
        attribute->buffer = buffer;
        attribute->format = format;
        webgl_mark_integers(&call->context->vertex_array->integers, 1U << arg_uint(call, 0),
                            is_integer ? type->integers : GL_FLOAT);
        publish_attribute(call, SLOT_ATTRIBUTE_POINTER);
        object_move_use(previous, buffer);
    }
}

static void attribute_divisor(webgl_call *call) {
    webgl_attribute *attribute = arg_attribute(call);
    if (!attribute) {
        return;
    }
    call->effect->redundant = attribute->divisor == arg_uint(call, 1);
    if (!call->effect->redundant) {
        attribute->divisor = arg_uint(call, 1);
        publish_attribute(call, SLOT_ATTRIBUTE_DIVISOR);
    }
}

static void store_value(webgl_call *call, const void *components, size_t count) {
    if (!require_index(call)) {
        return;
    }
    webgl_context *context = call->context;
    uint32_t index = arg_uint(call, 0);
    uint32_t base = base_type_of(call->function->parameters[1].kind);
    float value[4] = {0, 0, 0, 1};
    memcpy(value, components, count * sizeof *value);
    void *current = context->attribute_values[index];
    const void *bits = value;
    call->effect->redundant =
        memcmp(current, bits, sizeof value) == 0 && webgl_marked_base(context->integer_values, index) == base;
    if (!call->effect->redundant) {
        memcpy(current, value, sizeof value);
        webgl_mark_integers(&context->integer_values, 1U << index, base);
        publish(context, context->id, SLOT_ATTRIBUTE_VALUE, index);
    }
}

static void attribute_value(webgl_call *call) {
    webgl_scalar components[4];
    size_t count = call->function->parameter_count - 1;
    for (size_t i = 0; i < count; i++) {
        components[i] = arg_scalar(call, i + 1);
    }
    store_value(call, components, count);
}

static void attribute_value_list(webgl_call *call) {
    bool are_floats = call->function->parameters[1].kind == REEL_KIND_FLOATS;
    size_t count = are_floats ? call->function->opcode - REEL_OP_vertexAttrib1fv + 1 : 4;
    if (!arg_is_missing(call, 1) &&
        require_value(call, call->args[1].size / 4 >= count, "the list is too short")) {
        store_value(call, call->args[1].data, count);
    }
}

/* As arg_attribute, for a query. It reads broadly: precision here would save a trimmed trace few calls. */
static const webgl_attribute *arg_asked_attribute(const webgl_call *call) {
    const webgl_context *context = call->context;
    uint32_t owner = note_bound(context, BINDING_VERTEX_ARRAY);
    for (slot_kind kind = SLOT_ATTRIBUTE_ENABLED; kind <= SLOT_ATTRIBUTE_DIVISOR; kind++) {
        note_read(context, owner, kind, arg_uint(call, 0));
    }
    note_read(context, context->id, SLOT_ATTRIBUTE_VALUE, arg_uint(call, 0));
    return arg_attribute(call);
}

static void get_attribute(webgl_call *call) {
    const webgl_context *context = call->context;
    const webgl_attribute *attribute = arg_asked_attribute(call);
    uint32_t index = arg_uint(call, 0);
    uint32_t name = arg_uint(call, 1);
    if (!attribute) {
        return;
    }
    if (name == GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING) {
        answer_object(call, attribute->buffer);
    } else if (name == GL_VERTEX_ATTRIB_ARRAY_ENABLED) {
        answer(call, value_bool(context->vertex_array->enabled_mask >> index & 1));
    } else if (name == GL_VERTEX_ATTRIB_ARRAY_NORMALIZED) {
        answer(call, value_bool(attribute->format.normalized));
    } else if (name == GL_VERTEX_ATTRIB_ARRAY_SIZE) {
        answer(call, value_integer(attribute->format.size));
    } else if (name == GL_VERTEX_ATTRIB_ARRAY_STRIDE) {
        answer(call, value_integer(attribute->format.stride));
    } else if (name == GL_VERTEX_ATTRIB_ARRAY_TYPE) {
        answer_enum(call, attribute->format.type, REEL_GROUP_ENUM);
    } else if (name == GL_CURRENT_VERTEX_ATTRIB) {
        answer_scalars(call, webgl_marked_base(context->integer_values, index),
                       (const webgl_scalar *)context->attribute_values[index], 4);
    } else if (name == GL_VERTEX_ATTRIB_ARRAY_INTEGER && webgl_is_2(context)) {
        answer(call, value_bool(attribute->format.is_integer));
    } else if (require_enum(call,
                            name == GL_VERTEX_ATTRIB_ARRAY_DIVISOR_ANGLE &&
                                webgl_has(context, API_ANGLE_instanced_arrays),
                            "not an attribute's parameter")) {
        answer(call, value_integer(MIN(attribute->divisor, INT32_MAX)));
    }
}

static void get_attribute_offset(webgl_call *call) {
    const webgl_attribute *attribute = arg_asked_attribute(call);
    if (attribute && require_enum(call, arg_uint(call, 1) == GL_VERTEX_ATTRIB_ARRAY_POINTER,
                                  "not VERTEX_ATTRIB_ARRAY_POINTER")) {
        answer(call, value_integer(attribute->format.offset));
    }
}

const webgl_handler_row webgl_vertex_handlers[] = {
    {REEL_OP_bindVertexArrayOES, bind_vertex_array},
    {REEL_OP_createVertexArrayOES, create_vertex_array},
    {REEL_OP_disableVertexAttribArray, enable_attribute},
    {REEL_OP_enableVertexAttribArray, enable_attribute},
    {REEL_OP_getVertexAttrib, get_attribute},
    {REEL_OP_getVertexAttribOffset, get_attribute_offset},
    {REEL_OP_vertexAttrib1f, attribute_value},
    {REEL_OP_vertexAttrib2f, attribute_value},
    {REEL_OP_vertexAttrib3f, attribute_value},
    {REEL_OP_vertexAttrib4f, attribute_value},
    {REEL_OP_vertexAttrib1fv, attribute_value_list},
    {REEL_OP_vertexAttrib2fv, attribute_value_list},
    {REEL_OP_vertexAttrib3fv, attribute_value_list},
    {REEL_OP_vertexAttrib4fv, attribute_value_list},
    {REEL_OP_vertexAttribDivisorANGLE, attribute_divisor},
    {REEL_OP_vertexAttribPointer, attribute_pointer},
    {REEL_OP_bindVertexArray, bind_vertex_array},
    {REEL_OP_createVertexArray, create_vertex_array},
    {REEL_OP_vertexAttribDivisor, attribute_divisor},
    {REEL_OP_vertexAttribI4i, attribute_value},
    {REEL_OP_vertexAttribI4ui, attribute_value},
    {REEL_OP_vertexAttribI4iv, attribute_value_list},
    {REEL_OP_vertexAttribI4uiv, attribute_value_list},
    {REEL_OP_vertexAttribIPointer, attribute_pointer},
    {0},
};
