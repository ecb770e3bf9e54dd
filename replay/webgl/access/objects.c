/* Binding and deleting objects, and timer queries. */
#include "webgl/access/lister.h"

/* The first binding decides what kind of buffer, texture or query an object is. */
static void list_first_binding(const lister *list, size_t argument) {
    const webgl_object *object = map_get(&list->session->objects, list_argument(list, argument));
    if (object && !object->was_bound) {
        list_slot(list, ACCESS_MODIFY, object->id, SLOT_LIFE, 0);
    }
}

static void list_bind(const lister *list, slot_binding binding, size_t argument) {
    list_first_binding(list, argument);
    list_binding(list, ACCESS_WRITE, binding);
}

static void list_bind_buffer(const lister *list) {
    if (list_argument(list, 0) == GL_ARRAY_BUFFER) {
        list_bind(list, BINDING_ARRAY_BUFFER, 1);
        return;
    }
    list_first_binding(list, 1);
    list_write(list, list_bound_vertex_array(list), SLOT_ELEMENT_BUFFER, 0);
}

static void list_bind_texture(const lister *list) {
    bool is_cube = list_argument(list, 0) != GL_TEXTURE_2D;
    list_first_binding(list, 1);
    list_binding(list, ACCESS_READ, BINDING_ACTIVE_UNIT);
    list_write(list, list->context->id, SLOT_UNIT, unit_slot(list->context->active_unit, is_cube));
}

/* Lists the slot as modified when it holds the object that is being deleted. */
static void list_unbinding(const lister *list, const void *held, uint32_t owner, slot_kind kind,
                           uint32_t index) {
    if (webgl_id(held) == list_argument(list, 0)) {
        list_slot(list, ACCESS_MODIFY, owner, kind, index);
    }
}

static void list_buffer_deletion(const lister *list) {
    const webgl_vertex_array *array = list->context->vertex_array;
    uint32_t owner = list_bound_vertex_array(list);
    list_unbinding(list, list->context->array_buffer, list->context->id, SLOT_BINDING, BINDING_ARRAY_BUFFER);
    list_unbinding(list, array->element_buffer, owner, SLOT_ELEMENT_BUFFER, 0);
    for (uint32_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        list_unbinding(list, array->attributes[i].buffer, owner, SLOT_ATTRIBUTE_POINTER, i);
    }
}

static void list_image_deletion(const lister *list) {
    const webgl_context *context = list->context;
    list_unbinding(list, context->renderbuffer, context->id, SLOT_BINDING, BINDING_RENDERBUFFER);
    for (uint32_t i = 0; i < WEBGL_MAX_TEXTURE_UNITS; i++) {
        list_unbinding(list, context->units[i].texture_2d, context->id, SLOT_UNIT, unit_slot(i, false));
        list_unbinding(list, context->units[i].texture_cube, context->id, SLOT_UNIT, unit_slot(i, true));
    }
    list_binding(list, ACCESS_READ, BINDING_FRAMEBUFFER);
    for (uint32_t i = 0; context->framebuffer && i < WEBGL_ATTACHMENT_POINTS; i++) {
        list_unbinding(list, context->framebuffer->attachments[i].object, webgl_id(context->framebuffer),
                       SLOT_ATTACHMENT, i);
    }
}

static void list_query_end(const lister *list) {
    list_binding(list, ACCESS_READ, BINDING_QUERY);
    list_binding(list, ACCESS_WRITE, BINDING_QUERY);
    list_binding(list, ACCESS_END, BINDING_QUERY);
}

static void list_deletion(const lister *list) {
    const webgl_context *context = list->context;
    const webgl_object *object = map_get(&list->session->objects, list_argument(list, 0));
    if (!object || object->is_deleted) {
        return;
    }
    list_slot(list, ACCESS_MODIFY, object->id, SLOT_FATE, 0);
    list_slot(list, ACCESS_END, object->id, SLOT_LIFE, 0);
    switch (object->kind) {
    case REEL_KIND_BUFFER:
        list_buffer_deletion(list);
        break;
    case REEL_KIND_TEXTURE:
    case REEL_KIND_RENDERBUFFER:
        list_image_deletion(list);
        break;
    case REEL_KIND_FRAMEBUFFER:
        list_unbinding(list, context->framebuffer, context->id, SLOT_BINDING, BINDING_FRAMEBUFFER);
        break;
    case REEL_KIND_VERTEXARRAY:
        list_unbinding(list, context->vertex_array, context->id, SLOT_BINDING, BINDING_VERTEX_ARRAY);
        break;
    case REEL_KIND_PROGRAM:
        list_binding(list, ACCESS_READ, BINDING_PROGRAM);
        list_program_release(list, (const webgl_program *)object);
        break;
    case REEL_KIND_QUERY:
        if (object->id == webgl_id(context->query)) {
            list_query_end(list);
        }
        break;
    default:
        break;
    }
}

static void list_query_use(const lister *list, size_t argument) {
    const webgl_query *query = webgl_find(list->session, list_argument(list, argument), REEL_KIND_QUERY);
    if (query && !query->target) {
        list_slot(list, ACCESS_MODIFY, webgl_id(query), SLOT_LIFE, 0);
    }
}

bool list_objects(const lister *list) {
    if (list->record->function->flags & REEL_FLAG_DELETE) {
        list_deletion(list);
        return true;
    }
    switch (list->record->function->opcode) {
    case REEL_OP_activeTexture:
        list_binding(list, ACCESS_WRITE, BINDING_ACTIVE_UNIT);
        return true;
    case REEL_OP_bindBuffer:
        list_bind_buffer(list);
        return true;
    case REEL_OP_bindTexture:
        list_bind_texture(list);
        return true;
    case REEL_OP_bindFramebuffer:
        list_bind(list, BINDING_FRAMEBUFFER, 1);
        return true;
    case REEL_OP_bindRenderbuffer:
        list_bind(list, BINDING_RENDERBUFFER, 1);
        return true;
    case REEL_OP_bindVertexArrayOES:
        list_bind(list, BINDING_VERTEX_ARRAY, 0);
        return true;
    case REEL_OP_beginQueryEXT:
        /* It need not read the binding: whatever began a query before it brings its own end. */
        list_query_use(list, 1);
        list_binding(list, ACCESS_WRITE, BINDING_QUERY);
        return true;
    case REEL_OP_queryCounterEXT:
        list_query_use(list, 0);
        return true;
    case REEL_OP_endQueryEXT:
        list_query_end(list);
        return true;
    default:
        return false;
    }
}
