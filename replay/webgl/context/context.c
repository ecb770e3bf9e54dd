/* WebGL 2.1 to 2.3, 5.14.2 and 5.15, and WEBGL_lose_context. */
#include "webgl/context/context.h"

#include "base/picture.h"
#include "webgl/context/objects.h"
#include "webgl/images/framebuffers.h"

#include <inttypes.h>
#include <string.h>

static uint64_t drawing_buffer_bytes(const webgl_drawing_buffer *buffer) {
    return (uint64_t)buffer->width * buffer->height * 4;
}

void context_resize(webgl_context *context, int64_t width, int64_t height) {
    if (width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE) {
        webgl_fail(context, REEL_ERROR_LIMIT,
                   "a drawing buffer of %" PRId64 "x%" PRId64 "; the limit is %d a side", width, height,
                   PICTURE_MAX_SIDE);
        return;
    }
    webgl_drawing_buffer resized = context->drawing_buffer;
    resized.width = width < 1 ? 1 : (uint32_t)width;
    resized.height = height < 1 ? 1 : (uint32_t)height;
    if (resize_storage(context, drawing_buffer_bytes(&context->drawing_buffer),
                       drawing_buffer_bytes(&resized))) {
        context->drawing_buffer = resized;
        note_definition(context, color_surface(context, NULL), true);
        backend_of(context)->allocate_drawing_buffer(context);
    }
}

static size_t count_running(const webgl_session *session) {
    size_t count = 0;
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&session->contexts, &cursor));) {
        count += !((const webgl_context *)entry->value)->is_lost;
    }
    return count;
}

static void reset_bindings(webgl_context *context) {
    memset(context->bound, 0, sizeof context->bound);
    context->active_unit = 0;
    memset(context->units, 0, sizeof context->units);
    context->default_vertex_array = (webgl_vertex_array){
        .object = {.kind = REEL_KIND_VERTEXARRAY, .context = context, .uses = 1},
    };
    vertex_array_init(&context->default_vertex_array);
    context->vertex_array = &context->default_vertex_array;
    context->default_feedback =
        (webgl_feedback){.object = {.kind = REEL_KIND_FEEDBACK, .context = context, .uses = 1}};
    context->feedback = &context->default_feedback;
    memset(context->uniform_ranges, 0, sizeof context->uniform_ranges);
}

static uint64_t version_features(uint32_t version) {
    uint64_t features = (uint64_t)1 << (version == 2 ? WEBGL_2 : WEBGL_1);
    for (api_extension extension = 0; version == 2 && extension < API_EXTENSION_COUNT; extension++) {
        features |= (uint64_t)(api_extension_offers[extension] == API_OFFER_PROMOTED) << extension;
    }
    return features;
}

void context_start(webgl_context *context, int64_t width, int64_t height) {
    context->session->context = context;
    reset_bindings(context);
    if (count_running(context->session) >= WEBGL_MAX_CONTEXTS) {
        webgl_fail(context, REEL_ERROR_LIMIT, "more than the limit of %d contexts are alive",
                   WEBGL_MAX_CONTEXTS);
        return;
    }
    context->extensions &= (uint64_t)1 << API_WEBGL_lose_context;
    context->extensions |= version_features(context->profile.version);
    context->errors = (webgl_errors){.optional = context->errors.optional};
    context->storage_version++;
    for (size_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        memcpy(context->attribute_values[i], (float[]){0, 0, 0, 1}, sizeof context->attribute_values[i]);
    }
    webgl_drawing_buffer *buffer = &context->drawing_buffer;
    buffer->format =
        webgl_find_format(WEBGL_FOR_TEXTURES, buffer->alpha ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE);
    buffer->draw_buffer = GL_BACK;
    buffer->read_buffer = GL_BACK;
    context->settings = api_initial_settings;
    context->has_buffer_settings = false;
    context->integer_values = (webgl_integer_masks){0};
    int32_t whole[4] = {0, 0, width < 1 ? 1 : (int32_t)width, height < 1 ? 1 : (int32_t)height};
    memcpy(context->settings.viewport, whole, sizeof whole);
    memcpy(context->settings.scissor, whole, sizeof whole);

    backend_of(context)->create_context(backend_of(context)->user, context);
    if (context->session->failure.status == REEL_OK) {
        context->is_lost = false;
        context_resize(context, width, height);
    }
}

void context_lose(webgl_context *context) {
    if (context->is_lost) {
        return;
    }
    objects_invalidate(context);
    backend_of(context)->destroy_context(context);
    reset_bindings(context);
    resize_storage(context, drawing_buffer_bytes(&context->drawing_buffer), 0);
    context->drawing_buffer.width = 0;
    context->drawing_buffer.height = 0;
    context->errors = (webgl_errors){.optional = context->errors.pending, .context_lost = true};
    context->is_lost = true;
    context->was_lost = true;
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void get_attributes(webgl_call *call) {
    const webgl_drawing_buffer *buffer = &call->context->drawing_buffer;
    answer_text(call, REEL_TYPE_JSON,
                "{\"alpha\":%s,\"antialias\":%s,\"depth\":%s,\"premultipliedAlpha\":%s,"
                "\"preserveDrawingBuffer\":%s,\"stencil\":%s}",
                truth(buffer->alpha), truth(buffer->samples), truth(buffer->depth),
                truth(buffer->premultiplied_alpha), truth(buffer->is_preserved), truth(buffer->stencil));
}

static void is_context_lost(webgl_call *call) {
    answer(call, value_bool(call->context->is_lost));
}

static void lose_context(webgl_call *call) {
    note_modify(call->context, call->context->id, SLOT_LIFE, 0);
    if (require_state(call, !call->context->is_lost, "the context is lost already")) {
        context_lose(call->context);
    }
}

/* The restoration itself comes later, as an event. */
static void restore_context(webgl_call *call) {
    note_modify(call->context, call->context->id, SLOT_LIFE, 0);
    if (require_state(call, call->context->is_lost, "the context is not lost")) {
        allow_error(call, GL_INVALID_OPERATION,
                    "the page may not have asked for restoration in its event handler");
    }
}

static void flush(webgl_call *call) {
    backend_of(call->context)->flush(call->context, call_is(call, REEL_OP_finish));
}

static void drawing_buffer_storage(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t name = arg_uint(call, 0);
    const webgl_format *format = NULL;
    if (name == GL_RGBA8) {
        format = webgl_find_format(WEBGL_FOR_TEXTURES, GL_RGBA, GL_UNSIGNED_BYTE);
    } else if (name == GL_SRGB8_ALPHA8_EXT || name == GL_RGBA16F_EXT) {
        format = renderbuffer_format(context, name);
    }
    uint32_t largest = context->profile.max_renderbuffer_size;
    if (require_value(call, arg_uint(call, 1) <= largest && arg_uint(call, 2) <= largest,
                      "the size is too large") &&
        require_state(call, context->drawing_buffer.alpha, "the context has no alpha") &&
        require_enum(call, format != NULL, "not a format for the drawing buffer")) {
        note_modify(context, context->id, SLOT_LIFE, 0);
        context->drawing_buffer.format = format;
        context_resize(context, arg_uint(call, 1), arg_uint(call, 2));
    }
}

/* WebGL 5.14, the steps that begin every method. */
void context_answer_while_lost(webgl_call *call) {
    const reel_function *function = call->function;
    switch (function->opcode) {
    case REEL_OP_getError:
    case REEL_OP_isContextLost:
    case REEL_OP_loseContext:
    case REEL_OP_restoreContext:
        call->context->session->handlers[function->opcode](call);
        break;
    case REEL_OP_checkFramebufferStatus:
        answer(call, value_integer(GL_FRAMEBUFFER_UNSUPPORTED));
        break;
    case REEL_OP_clientWaitSync:
        answer(call, value_integer(GL_WAIT_FAILED));
        break;
    case REEL_OP_getAttribLocation:
    case REEL_OP_getFragDataLocation:
        answer(call, value_integer(-1));
        break;
    case REEL_OP_getProgramParameter:
    case REEL_OP_getShaderParameter:
        if (arg_uint(call, 1) == GL_COMPLETION_STATUS_KHR) {
            answer_chosen(call, value_bool(true));
        }
        break;
    default:
        if (function->flags & REEL_FLAG_CREATE && function->result.kind != REEL_KIND_LOCATION) {
            object_create(call, function->result.kind);
        }
    }
}

const webgl_handler_row webgl_context_handlers[] = {
    {REEL_OP_drawingBufferStorage, drawing_buffer_storage},
    {REEL_OP_finish, flush},
    {REEL_OP_flush, flush},
    {REEL_OP_getContextAttributes, get_attributes},
    {REEL_OP_isContextLost, is_context_lost},
    {REEL_OP_loseContext, lose_context},
    {REEL_OP_restoreContext, restore_context},
    {0},
};
