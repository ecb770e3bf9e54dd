/* Making, binding and deleting objects: WebGL 3 and 5.3, and ES 2.0, appendix C.2. */
#include "webgl/context/objects.h"

#include <stdlib.h>

static size_t object_size(reel_kind kind) {
    static const size_t sizes[REEL_KIND_ANY] = {
        [REEL_KIND_BUFFER] = sizeof(webgl_buffer),     [REEL_KIND_FRAMEBUFFER] = sizeof(webgl_framebuffer),
        [REEL_KIND_PROGRAM] = sizeof(webgl_program),   [REEL_KIND_RENDERBUFFER] = sizeof(webgl_renderbuffer),
        [REEL_KIND_SHADER] = sizeof(webgl_shader),     [REEL_KIND_TEXTURE] = sizeof(webgl_texture),
        [REEL_KIND_LOCATION] = sizeof(webgl_location), [REEL_KIND_VERTEXARRAY] = sizeof(webgl_vertex_array),
        [REEL_KIND_QUERY] = sizeof(webgl_query),       [REEL_KIND_SYNC] = sizeof(webgl_sync),
        [REEL_KIND_FEEDBACK] = sizeof(webgl_feedback), [REEL_KIND_SAMPLER] = sizeof(webgl_sampler),
    };
    return sizes[kind];
}

void *object_create(const webgl_call *call, reel_kind kind) {
    webgl_context *context = call->context;
    map *objects = &context->session->objects;
    uint32_t id = call->new_id;
    if (id == 0) {
        /* A browser gives no object when it has lost the context without saying so yet. */
        answer_chosen(call, value_object(0));
        return NULL;
    }
    if (map_get(objects, id)) {
        webgl_fail(context, REEL_ERROR_FORMAT, "id %u already names an object", id);
        return NULL;
    }
    if (objects->count >= WEBGL_MAX_OBJECTS) {
        webgl_fail(context, REEL_ERROR_LIMIT, "more than the limit of %d objects are alive",
                   WEBGL_MAX_OBJECTS);
        return NULL;
    }
    webgl_object *object = calloc(1, object_size(kind));
    if (!object || !map_put(objects, id, object)) {
        free(object);
        webgl_out_of_memory(context);
        return NULL;
    }
    uint32_t extension = context->session->needed_extensions[call->function->opcode];
    bool is_valid = !context->is_lost && webgl_has(context, extension);
    *object = (webgl_object){.id = id, .kind = kind, .context = is_valid ? context : NULL};
    answer(call, value_object(id));
    if (object->context) {
        backend_of(context)->create_object(context, object);
    }
    return object;
}

static bool is_program_or_shader(reel_kind kind) {
    return kind == REEL_KIND_PROGRAM || kind == REEL_KIND_SHADER;
}

static bool require_own(const webgl_call *call, const webgl_object *object) {
    return require_state(call, object->context == call->context,
                         "the object is from another or a lost context");
}

/* The shim gives this id to any object of a context that it does not record. */
static bool require_recorded(const webgl_call *call, uint32_t id) {
    return require_state(call, id != UINT32_MAX, "the object is from another context");
}

void *arg_object(const webgl_call *call, size_t index) {
    const reel_parameter *parameter = &call->function->parameters[index];
    uint32_t id = arg_uint(call, index);
    if (id == 0) {
        require_value(call, parameter->nullable, "the object is null");
        return NULL;
    }
    if (!require_recorded(call, id)) {
        return NULL;
    }
    webgl_object *object = webgl_find(call->context->session, id, parameter->kind);
    /* A deleted program or shader can still be asked about while something uses it. */
    bool outlives_deletion = is_program_or_shader(parameter->kind) && !call_is(call, REEL_OP_useProgram) &&
                             !call_is(call, REEL_OP_bindAttribLocation);
    bool exists = object && (outlives_deletion || !object->is_deleted);
    uint32_t error = outlives_deletion ? GL_INVALID_VALUE : GL_INVALID_OPERATION;
    return require(call, exists, error, "the object was deleted") && require_own(call, object) ? object
                                                                                               : NULL;
}

/* Frees what the object holds, and leaves it without a context. */
static void retire(webgl_object *object) {
    webgl_context *context = object->context;
    object->context = NULL;
    switch (object->kind) {
    case REEL_KIND_BUFFER:
        buffer_free(context, (webgl_buffer *)object);
        break;
    case REEL_KIND_TEXTURE:
        texture_free(context, (webgl_texture *)object);
        break;
    case REEL_KIND_RENDERBUFFER:
        resize_storage(context, renderbuffer_bytes((webgl_renderbuffer *)object), 0);
        break;
    case REEL_KIND_FRAMEBUFFER:
        framebuffer_free((webgl_framebuffer *)object);
        break;
    case REEL_KIND_VERTEXARRAY:
        vertex_array_free((webgl_vertex_array *)object);
        break;
    case REEL_KIND_FEEDBACK:
        feedback_free((webgl_feedback *)object);
        break;
    case REEL_KIND_SHADER:
        shader_free((webgl_shader *)object);
        break;
    case REEL_KIND_PROGRAM:
        program_free(context, (webgl_program *)object);
        break;
    default:
        break;
    }
    backend_of(context)->destroy_object(context, object);
}

void object_destroy(webgl_session *session, webgl_object *object) {
    map_remove(&session->objects, object->id);
    if (object->context) {
        retire(object);
    }
    free(object);
}

void object_move_use(void *previous, void *next) {
    webgl_object *released = previous;
    webgl_object *held = next;
    if (held) {
        held->uses++;
        held->was_bound = true;
    }
    if (released && --released->uses == 0 && released->is_deleted) {
        object_destroy(released->context->session, released);
    }
}

void objects_invalidate(webgl_context *context) {
    webgl_session *session = context->session;
    /* Retiring a program removes its locations from the map, so the ids are listed first. */
    bytes ids = {0};
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&session->objects, &cursor));) {
        webgl_object *object = entry->value;
        if (object->context == context) {
            object->is_deleted = false;
            bytes_append(&ids, &object->id, sizeof object->id);
        }
    }
    require_memory(context, !ids.failed);
    for (size_t i = 0; i < BYTES_COUNT(&ids, uint32_t); i++) {
        webgl_object *object = map_get(&session->objects, BYTES_ITEMS(&ids, uint32_t)[i]);
        if (object) {
            retire(object);
        }
    }
    bytes_free(&ids);
}

void object_release(webgl_session *session, uint32_t id) {
    webgl_object *object = map_get(&session->objects, id);
    /* One that is in use can come back through a query, so it stays. */
    if (!object || (object->context && object->uses > 0)) {
        return;
    }
    webgl_context *current = session->context;
    if (object->context) {
        webgl_use_context(session, object->context->id);
    }
    object_destroy(session, object);
    if (current) {
        webgl_use_context(session, current->id);
    }
}

static void set_binding(webgl_context *context, webgl_binding binding, webgl_object *object) {
    webgl_object *previous = context->bound[binding];
    context->bound[binding] = object;
    backend_of(context)->state_changed(context, SLOT_BINDING, binding);
    object_move_use(previous, object);
}

void object_bind(const webgl_call *call, webgl_binding binding, void *object) {
    webgl_context *context = call->context;
    call->effect->redundant = context->bound[binding] == object;
    if (!call->effect->redundant) {
        note_first_binding(context, webgl_id(object) && binding != BINDING_PROGRAM ? object : NULL);
        note_binding(context, ACCESS_WRITE, binding);
        set_binding(context, binding, object);
    }
}

static webgl_object *default_object(webgl_context *context, webgl_binding binding) {
    if (binding == BINDING_FEEDBACK) {
        return &context->default_feedback.object;
    }
    return binding == BINDING_VERTEX_ARRAY ? &context->default_vertex_array.object : NULL;
}

/* A deleted object leaves the context's bindings, the bound vertex array and the bound framebuffers. */
static void unbind(webgl_context *context, webgl_object *object) {
    if (object->kind == REEL_KIND_PROGRAM) {
        /* It stays in use, though (ES 2.0, 2.10.3). */
        note_binding(context, ACCESS_READ, BINDING_PROGRAM);
        program_note_end(context, (webgl_program *)object);
        return;
    }
    if (object->kind == REEL_KIND_BUFFER) {
        buffer_unbind(context, (webgl_buffer *)object);
    } else if (object->kind == REEL_KIND_TEXTURE) {
        texture_unbind(context, (webgl_texture *)object);
    } else if (object->kind == REEL_KIND_SAMPLER) {
        sampler_unbind(context, (webgl_sampler *)object);
    } else if (object->kind == REEL_KIND_RENDERBUFFER) {
        framebuffer_detach(context, object);
    } else if (object->kind == REEL_KIND_QUERY) {
        query_end(context, (webgl_query *)object);
    }
    for (webgl_binding binding = 0; binding < BINDING_COUNT; binding++) {
        if (context->bound[binding] == object) {
            note_binding(context, ACCESS_MODIFY, binding);
            set_binding(context, binding, default_object(context, binding));
        }
    }
}

static webgl_object *find_argument(const webgl_call *call) {
    return webgl_find(call->context->session, arg_uint(call, 0), call->function->parameters[0].kind);
}

static bool require_idle(const webgl_call *call, const webgl_object *object) {
    if (object->kind != REEL_KIND_FEEDBACK) {
        return true;
    }
    const webgl_feedback *feedback = (const webgl_feedback *)object;
    note_feedback(call->context, object->id, feedback);
    return require_state(call, !feedback->program, "the transform feedback is active");
}

void object_delete(webgl_call *call) {
    webgl_object *object = find_argument(call);
    if (!object && arg_uint(call, 0) &&
        (call->context->session->contexts.count > 1 || call->context->was_lost)) {
        allow_error(call, GL_INVALID_OPERATION, "the object, which is gone, may have been another context's");
    }
    if (require_recorded(call, arg_uint(call, 0)) && object && require_own(call, object) &&
        !object->is_deleted && require_idle(call, object)) {
        note_modify(call->context, object->id, SLOT_FATE, 0);
        note(call->context, ACCESS_END, object->id, SLOT_LIFE, 0);
        unbind(call->context, object);
        object->is_deleted = true;
        if (object->uses == 0) {
            object_destroy(call->context->session, object);
        }
    }
}

static void is_object(webgl_call *call) {
    const webgl_object *object = find_argument(call);
    bool is_own = object && object->context == call->context;
    answer(call, value_bool(is_own && (is_program_or_shader(object->kind) ||
                                       (object->was_bound && !object->is_deleted))));
}

const webgl_handler_row webgl_object_handlers[] = {
    {REEL_OP_isBuffer, is_object},         {REEL_OP_isFramebuffer, is_object},
    {REEL_OP_isProgram, is_object},        {REEL_OP_isQueryEXT, is_object},
    {REEL_OP_isRenderbuffer, is_object},   {REEL_OP_isShader, is_object},
    {REEL_OP_isSampler, is_object},        {REEL_OP_isTexture, is_object},
    {REEL_OP_isVertexArrayOES, is_object}, {REEL_OP_isQuery, is_object},
    {REEL_OP_isSync, is_object},           {REEL_OP_isTransformFeedback, is_object},
    {REEL_OP_isVertexArray, is_object},    {0},
};
