/* Framebuffer objects, with their draw and read buffers: ES 3.0, 4.2.1, 4.3.1 and 4.4, and WebGL 5.14.6. */
#include "webgl/images/framebuffers.h"

#include "webgl/context/objects.h"

#include <string.h>

static void create_framebuffer(webgl_call *call) {
    webgl_framebuffer *framebuffer = object_create(call, REEL_KIND_FRAMEBUFFER);
    if (framebuffer) {
        framebuffer->draw_buffers[0] = GL_COLOR_ATTACHMENT0;
        framebuffer->read_buffer = GL_COLOR_ATTACHMENT0;
    }
}

/* FRAMEBUFFER binds for both drawing and reading. */
static void bind_framebuffer(webgl_call *call) {
    webgl_framebuffer *framebuffer = arg_object(call, 1);
    webgl_binding binding;
    if (has_failed(call) || !arg_framebuffer_binding(call, &binding)) {
        return;
    }
    bool was_read = true;
    if (arg_uint(call, 0) == GL_FRAMEBUFFER) {
        object_bind(call, BINDING_READ_FRAMEBUFFER, framebuffer);
        was_read = call->effect->redundant;
    }
    object_bind(call, binding, framebuffer);
    call->effect->redundant &= was_read;
}

static void check_status(webgl_call *call) {
    webgl_binding binding;
    if (arg_framebuffer_binding(call, &binding)) {
        note_layout(call->context, binding);
        answer_enum(call, webgl_framebuffer_status(call->context, framebuffer_at(call->context, binding)),
                    REEL_GROUP_ENUM);
    }
}

static bool is_buffer_name(const webgl_context *context, uint32_t name) {
    return name == GL_NONE || name == GL_BACK ||
           name - GL_COLOR_ATTACHMENT0 < context->profile.max_color_attachments;
}

static void draw_buffers_of_canvas(webgl_call *call, const uint32_t *names, size_t count) {
    uint32_t *current = &call->context->drawing_buffer.draw_buffer;
    if (require_state(call, count == 1, "the drawing buffer takes exactly one name") &&
        require_state(call, names[0] == GL_BACK || names[0] == GL_NONE,
                      "the drawing buffer takes BACK or NONE")) {
        call->effect->redundant = *current == names[0];
        *current = names[0];
        publish(call->context, call->context->id, SLOT_DRAW_BUFFERS, 0);
    }
}

/* WEBGL_draw_buffers, and WebGL 2. */
static void draw_buffers(webgl_call *call) {
    webgl_framebuffer *framebuffer = call->context->draw_framebuffer;
    const uint32_t *names = call->args[0].data;
    size_t count = call->args[0].size / sizeof *names;
    note_binding(call->context, ACCESS_READ, BINDING_DRAW_FRAMEBUFFER);
    if (arg_is_missing(call, 0)) {
        return;
    }
    for (size_t i = 0; webgl_is_2(call->context) && i < count; i++) {
        if (!require_enum(call, is_buffer_name(call->context, names[i]), "not a draw buffer")) {
            return;
        }
    }
    if (!framebuffer) {
        draw_buffers_of_canvas(call, names, count);
        return;
    }
    if (!require_value(call, count <= (size_t)call->context->profile.shaders.max_draw_buffers,
                       "there are too many buffers")) {
        return;
    }
    uint32_t buffers[WEBGL_MAX_DRAW_BUFFERS] = {GL_NONE};
    for (size_t i = 0; i < count; i++) {
        if (!require_state(call, names[i] == GL_NONE || names[i] == GL_COLOR_ATTACHMENT0 + i,
                           "buffer i is neither NONE nor attachment i")) {
            return;
        }
        buffers[i] = names[i];
    }
    call->effect->redundant = memcmp(framebuffer->draw_buffers, buffers, sizeof buffers) == 0;
    if (!call->effect->redundant) {
        note_write(call->context, framebuffer->object.id, SLOT_DRAW_BUFFERS, 0);
        memcpy(framebuffer->draw_buffers, buffers, sizeof buffers);
        framebuffer->checked_version = 0;
    }
}

static void read_buffer(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_framebuffer *framebuffer = context->read_framebuffer;
    uint32_t owner = note_bound(context, BINDING_READ_FRAMEBUFFER);
    uint32_t name = arg_uint(call, 0);
    bool suits = name == GL_NONE || (name == GL_BACK) == !framebuffer;
    if (require_state(call, suits && name < GL_COLOR_ATTACHMENT0 + context->profile.max_color_attachments,
                      "the read framebuffer has no such buffer") &&
        require_enum(call, is_buffer_name(context, name), "not a read buffer")) {
        uint32_t *current = framebuffer ? &framebuffer->read_buffer : &context->drawing_buffer.read_buffer;
        call->effect->redundant = *current == name;
        *current = name;
        note_write(context, owner, SLOT_READ_BUFFER, 0);
    }
}

const webgl_handler_row webgl_framebuffer_handlers[] = {
    {REEL_OP_bindFramebuffer, bind_framebuffer},
    {REEL_OP_checkFramebufferStatus, check_status},
    {REEL_OP_createFramebuffer, create_framebuffer},
    {REEL_OP_drawBuffers, draw_buffers},
    {REEL_OP_drawBuffersWEBGL, draw_buffers},
    {REEL_OP_readBuffer, read_buffer},
    {0},
};
