/* Holds a page's contexts, and hands each call or event to the code for it. */
#include "webgl/context/context.h"
#include "webgl/context/objects.h"
#include "webgl/context/settings.h"
#include "webgl/images/framebuffers.h"

#include <stdlib.h>
#include <string.h>

/* Lost contexts are small, but each new one walks the list. */
enum {
    MAX_CONTEXTS_WITH_LOST = 1 << 14
};

webgl_session *webgl_session_create(const webgl_backend *backend) {
    static const webgl_handler_row *const tables[] = {
        // clang-format off
        webgl_buffer_handlers,
        webgl_clear_handlers,
        webgl_block_handlers,
        webgl_buffer_binding_handlers,
        webgl_buffer_setting_handlers,
        webgl_feedback_handlers,
        webgl_output_handlers,
        webgl_sync_handlers,
        webgl_context_handlers,
        webgl_draw_handlers,
        webgl_error_handlers,
        webgl_extension_handlers,
        webgl_framebuffer_handlers, webgl_framebuffer_query_handlers, webgl_attachment_handlers, webgl_blit_handlers,
        webgl_object_handlers,
        webgl_parameter_handlers,
        webgl_program_handlers,
        webgl_query_handlers,
        webgl_read_handlers,
        webgl_reflection_handlers,
        webgl_renderbuffer_handlers,
        webgl_shader_handlers,
        webgl_texture_handlers,
        webgl_texture_level_handlers,
        webgl_texture_parameter_handlers,
        webgl_sampler_handlers,
        webgl_upload_handlers,
        webgl_compressed_handlers,
        webgl_copy_handlers,
        webgl_uniform_handlers,
        webgl_vertex_handlers,
        // clang-format on
    };
    webgl_session *session = calloc(1, sizeof *session);
    if (!session) {
        return NULL;
    }
    session->backend = backend;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const webgl_handler_row *row = tables[i]; row->handle; row++) {
            session->handlers[row->opcode] = row->handle;
        }
    }
    for (const reel_function *function = api_functions; (int)function->opcode < API_OPCODE_LIMIT;
         function++) {
        const char *extension = function->extension;
        uint8_t version = function->flags & REEL_FLAG_WEBGL2 ? WEBGL_2 : WEBGL_CORE;
        session->needed_extensions[function->opcode] =
            extension ? (uint8_t)api_extension_by_name(extension, strlen(extension)) : version;
        if (api_setters[function->opcode]) {
            session->handlers[function->opcode] = settings_set;
        } else if (function->flags & REEL_FLAG_DELETE) {
            session->handlers[function->opcode] = object_delete;
        }
    }
    return session;
}

webgl_context *webgl_use_context(webgl_session *session, uint32_t id) {
    webgl_context *context = map_get(&session->contexts, id);
    if (context && context != session->context) {
        session->context = context;
        if (!context->is_lost) {
            session->backend->use_context(context);
        }
    }
    return context;
}

static void destroy_context(webgl_session *session, webgl_context *context) {
    webgl_use_context(session, context->id);
    context_lose(context);
    session->context = NULL;
    free(context);
}

void webgl_session_destroy(webgl_session *session) {
    if (!session) {
        return;
    }
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&session->contexts, &cursor));) {
        destroy_context(session, entry->value);
    }
    /* Objects of a context that is gone are only memory. */
    cursor = 0;
    for (const map_entry *entry; (entry = map_next(&session->objects, &cursor));) {
        free(entry->value);
    }
    map_free(&session->contexts);
    map_free(&session->objects);
    bytes_free(&session->scratch);
    bytes_free(&session->access.slots);
    bytes_free(&session->access.areas);
    free(session);
}

static void create_context(webgl_session *session, const webgl_profile *profile,
                           const webgl_context_desc *desc) {
    uint32_t id = desc->id;
    if (id == 0 || map_get(&session->contexts, id)) {
        reel_error_set(&session->failure, REEL_ERROR_FORMAT, "id %u cannot name a new context", id);
        return;
    }
    if (session->contexts.count >= MAX_CONTEXTS_WITH_LOST) {
        reel_error_set(&session->failure, REEL_ERROR_LIMIT,
                       "more than the limit of %d contexts, lost ones included", MAX_CONTEXTS_WITH_LOST);
        return;
    }
    webgl_context *context = calloc(1, sizeof *context);
    if (!context || !map_put(&session->contexts, id, context)) {
        free(context);
        error_out_of_memory(&session->failure);
        return;
    }
    context->id = id;
    context->session = session;
    context->is_lost = true;
    context->profile = *profile;
    context->drawing_buffer = desc->attributes;
    context->drawing_buffer.samples = desc->antialias ? profile->samples : 0;
    note_write(context, id, SLOT_LIFE, 0);
    context_start(context, desc->width, desc->height);
}

static void release(webgl_session *session, uint32_t id) {
    webgl_context *context = map_get(&session->contexts, id);
    if (session->lists_access) {
        access_add(&session->access, ACCESS_END, id, SLOT_LIFE, 0);
    }
    if (!context) {
        object_release(session, id);
        return;
    }
    uint32_t current = session->context ? session->context->id : 0;
    destroy_context(session, context);
    map_remove(&session->contexts, id);
    webgl_use_context(session, current);
}

/* A reader that skips payloads gives a picture with no data. */
static void paint(webgl_context *context, const reel_value *picture) {
    const reel_image *image = picture->type == REEL_TYPE_IMAGE ? picture->data : NULL;
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    note_content(context, ACCESS_MODIFY, color_surface(context, context->draw_framebuffer), ASPECT_COLOR);
    if (!image || image->width == 0 || image->height == 0) {
        return;
    }
    if ((uint64_t)image->width * image->height > (picture->size - sizeof *image) / 4) {
        webgl_fail(context, REEL_ERROR_FORMAT, "the picture is %ux%u, but has too few pixels", image->width,
                   image->height);
    } else if (webgl_framebuffer_status(context, context->draw_framebuffer) == GL_FRAMEBUFFER_COMPLETE &&
               webgl_color_image(context, 0).format) {
        backend_of(context)->paint(context, image);
    }
}

/* What the browser does to a context of its own accord. */
static void run_context_event(webgl_context *context, reel_opcode opcode, const reel_value *args) {
    note_read(context, context->id, SLOT_LIFE, 0);
    if (opcode == REEL_OP_contextLost || opcode == REEL_OP_contextRestored) {
        note_modify(context, context->id, SLOT_LIFE, 0);
        context_lose(context);
    }
    if (opcode == REEL_OP_contextRestored) {
        context_start(context, args[0].integer, args[1].integer);
    } else if (context->is_lost) {
        return;
    } else if (opcode == REEL_OP_resize) {
        context_resize(context, args[0].integer, args[1].integer);
    } else if (opcode == REEL_OP_discard) {
        note_read(context, context->id, SLOT_STORAGE, 0);
        note_write(context, context->id, SLOT_CONTENT, SLOT_EVERY);
        backend_of(context)->clear_drawing_buffer(context);
    } else if (opcode == REEL_OP_present) {
        note_read(context, context->id, SLOT_STORAGE, 0);
        note_content(context, ACCESS_READ, color_surface(context, NULL), ASPECT_COLOR);
        backend_of(context)->flush(context, false);
    } else {
        context->session->effect.missing = opcode == REEL_OP_standIn;
        paint(context, &args[0]);
    }
}

/* Kept out of line, since every call passes it by. */
__attribute__((noinline)) static void run_event(webgl_session *session, reel_opcode opcode,
                                                const reel_value *args) {
    uint32_t id = (uint32_t)args[0].integer;
    switch (opcode) {
    case REEL_OP_useContext:
        if (!webgl_use_context(session, id)) {
            reel_error_set(&session->failure, REEL_ERROR_FORMAT, "there is no context %u", id);
        }
        break;
    case REEL_OP_release:
        release(session, id);
        break;
    case REEL_OP_contextLost:
    case REEL_OP_contextRestored:
    case REEL_OP_resize:
    case REEL_OP_discard:
    case REEL_OP_present:
    case REEL_OP_standIn:
    case REEL_OP_earlierPicture:
        if (session->context) {
            run_context_event(session->context, opcode, args);
        }
        break;
    default:
        break;
    }
}

static void set_default_answer(reel_effect *effect, const reel_parameter *result) {
    effect->answer = REEL_ANSWER_COMPUTED;
    effect->result_group = result->group;
    if (result->kind == REEL_KIND_BOOL) {
        effect->result = value_bool(false);
    } else if (api_kind_is_object(result->kind)) {
        effect->result = value_object(0);
    } else if (result->kind < REEL_KIND_ANY) {
        effect->result = value_integer(0);
    }
}

static void run_call(webgl_session *session, const reel_function *function, const reel_value *args,
                     uint32_t new_id) {
    webgl_call call = {session->context, function, args, &session->effect, new_id};
    if (!call.context) {
        reel_error_set(&session->failure, REEL_ERROR_FORMAT, "there is no context to call");
        return;
    }
    if (function->opcode >= COUNT_OF(session->handlers) || !session->handlers[function->opcode]) {
        reel_error_set(&session->failure, REEL_ERROR_UNSUPPORTED,
                       "this version cannot replay it; update glreel");
        return;
    }
    if (function->result.kind != REEL_KIND_VOID) {
        set_default_answer(call.effect, &function->result);
    }
    if (session->lists_access) {
        note_arguments(&call);
    }
    if (call.context->is_lost) {
        context_answer_while_lost(&call);
    } else if (webgl_has(call.context, session->needed_extensions[function->opcode])) {
        session->handlers[function->opcode](&call);
    } else if (function->flags & REEL_FLAG_CREATE) {
        /* An extension object from before a loss does nothing, except make objects that nothing accepts. */
        object_create(&call, function->result.kind);
    }
    if (call.effect->error | call.effect->optional_error) {
        context_note_errors(call.context, call.effect);
    }
}

static void forget_last_call(webgl_session *session) {
    memset(&session->effect, 0, offsetof(reel_effect, reserved));
    session->freedom = FREEDOM_NONE;
    session->access.slots.size = 0;
    session->access.areas.size = 0;
}

reel_status webgl_create_context(webgl_session *session, const webgl_profile *profile,
                                 const webgl_context_desc *desc) {
    if (session->failure.status == REEL_OK) {
        forget_last_call(session);
        create_context(session, profile, desc);
    }
    return session->failure.status;
}

reel_status webgl_execute(webgl_session *session, const reel_function *function, const reel_value *args,
                          uint32_t new_id) {
    if (session->failure.status != REEL_OK) {
        return session->failure.status;
    }
    forget_last_call(session);
    if (function->flags & REEL_FLAG_EVENT) {
        run_event(session, function->opcode, args);
    } else {
        run_call(session, function, args, new_id);
    }
    if (session->lists_access) {
        access_settle(session, function);
    }
    return session->failure.status;
}
