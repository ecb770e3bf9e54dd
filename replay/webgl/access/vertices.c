/* Buffers and vertex attributes. */
#include "webgl/access/lister.h"

uint32_t list_bound_vertex_array(const lister *list) {
    list_binding(list, ACCESS_READ, BINDING_VERTEX_ARRAY);
    uint32_t id = webgl_id(list->context->vertex_array);
    return id ? id : list->context->id;
}

const webgl_buffer *list_bound_buffer(const lister *list, uint32_t target) {
    if (target == GL_ARRAY_BUFFER) {
        list_binding(list, ACCESS_READ, BINDING_ARRAY_BUFFER);
        return list->context->array_buffer;
    }
    list_read(list, list_bound_vertex_array(list), SLOT_ELEMENT_BUFFER, 0);
    return list->context->vertex_array->element_buffer;
}

static void list_buffer_upload(const lister *list) {
    const webgl_buffer *buffer = list_bound_buffer(list, list_argument(list, 0));
    if (!buffer) {
        return;
    }
    if (list->record->function->opcode != REEL_OP_bufferSubData) {
        list_write(list, webgl_id(buffer), SLOT_STORAGE, 0);
        list_write(list, webgl_id(buffer), SLOT_CONTENT, 0);
        return;
    }
    uint32_t size = list->record->args[2].size;
    list->access->area = (webgl_rectangle){(int32_t)list_argument(list, 1), 0, (int32_t)size, 1};
    list_read(list, webgl_id(buffer), SLOT_STORAGE, 0);
    list_slot(list, size == buffer->size ? ACCESS_WRITE : ACCESS_WRITE_AREA, webgl_id(buffer), SLOT_CONTENT,
              0);
}

static void write_attribute(const lister *list, slot_kind kind) {
    list_write(list, list_bound_vertex_array(list), kind, list_argument(list, 0));
}

bool list_vertices(const lister *list) {
    reel_opcode opcode = list->record->function->opcode;
    switch (opcode) {
    case REEL_OP_bufferData:
    case REEL_OP_bufferData_size:
    case REEL_OP_bufferSubData:
        list_buffer_upload(list);
        return true;
    case REEL_OP_enableVertexAttribArray:
    case REEL_OP_disableVertexAttribArray:
        write_attribute(list, SLOT_ATTRIBUTE_ENABLED);
        return true;
    case REEL_OP_vertexAttribPointer:
        list_binding(list, ACCESS_READ, BINDING_ARRAY_BUFFER);
        write_attribute(list, SLOT_ATTRIBUTE_POINTER);
        return true;
    case REEL_OP_vertexAttribDivisorANGLE:
        write_attribute(list, SLOT_ATTRIBUTE_DIVISOR);
        return true;
    default:
        break;
    }
    bool sets_value = opcode >= REEL_OP_vertexAttrib1f && opcode <= REEL_OP_vertexAttrib4fv;
    if (sets_value) {
        list_write(list, list->context->id, SLOT_ATTRIBUTE_VALUE, list_argument(list, 0));
    }
    return sets_value;
}

static void read_buffer(const lister *list, const webgl_buffer *buffer) {
    if (buffer) {
        list_read(list, webgl_id(buffer), SLOT_STORAGE, 0);
        list_read(list, webgl_id(buffer), SLOT_CONTENT, 0);
    }
}

void list_draw_vertices(const lister *list, const webgl_executable *executable) {
    const webgl_vertex_array *array = list->context->vertex_array;
    uint32_t owner = list_bound_vertex_array(list);
    uint32_t consumed = executable ? executable->attribute_mask : 0;

    /* An enabled attribute is validated whether the program reads it or not. */
    list_read(list, owner, SLOT_ATTRIBUTE_ENABLED, SLOT_EVERY);
    for (uint32_t rest = array->enabled_mask | consumed; rest; rest &= rest - 1) {
        uint32_t index = (uint32_t)__builtin_ctz(rest);
        list_read(list, owner, SLOT_ATTRIBUTE_DIVISOR, index);
        if (!(array->enabled_mask >> index & 1)) {
            list_read(list, list->context->id, SLOT_ATTRIBUTE_VALUE, index);
            continue;
        }
        list_read(list, owner, SLOT_ATTRIBUTE_POINTER, index);
        if (consumed >> index & 1) {
            read_buffer(list, array->attributes[index].buffer);
        }
    }
    if (webgl_draws_with_indices(list->record->function->opcode)) {
        list_read(list, owner, SLOT_ELEMENT_BUFFER, 0);
        read_buffer(list, array->element_buffer);
    }
}
