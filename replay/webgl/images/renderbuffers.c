/* Renderbuffer objects: ES 2.0, 4.4.3, and WebGL 5.14.7. */
#include "webgl/context/objects.h"
#include "webgl/images/framebuffers.h"

static bool require_target(const webgl_call *call) {
    return require_enum(call, arg_uint(call, 0) == GL_RENDERBUFFER, "the target is not RENDERBUFFER");
}

static webgl_renderbuffer *bound_renderbuffer(const webgl_call *call) {
    webgl_renderbuffer *renderbuffer = call->context->renderbuffer;
    note_binding(call->context, ACCESS_READ, BINDING_RENDERBUFFER);
    return require_target(call) && require_state(call, renderbuffer != NULL, "no renderbuffer is bound")
               ? renderbuffer
               : NULL;
}

static void create_renderbuffer(webgl_call *call) {
    object_create(call, REEL_KIND_RENDERBUFFER);
}

static void bind_renderbuffer(webgl_call *call) {
    webgl_renderbuffer *renderbuffer = arg_object(call, 1);
    if (!has_failed(call) && require_target(call)) {
        object_bind(call, BINDING_RENDERBUFFER, renderbuffer);
    }
}

static void renderbuffer_storage(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_renderbuffer *renderbuffer = bound_renderbuffer(call);
    webgl_image image = {webgl_find_format(WEBGL_FOR_RENDERBUFFERS, arg_uint(call, 1), 0), arg_uint(call, 2),
                         arg_uint(call, 3), 1};
    uint32_t largest = context->profile.max_renderbuffer_size;
    if (renderbuffer &&
        require_value(call, image.width <= largest && image.height <= largest,
                      "the size is negative or too large") &&
        require_enum(call, image.format && webgl_has(context, image.format->extension),
                     "not a renderbuffer format") &&
        resize_storage(context, image_bytes(&renderbuffer->image), image_bytes(&image))) {
        renderbuffer->image = image;
        note_definition(context, (surface){.owner = renderbuffer->object.id});
        context->storage_version++;
        backend_of(context)->allocate_renderbuffer(context, renderbuffer);
    }
}

static void get_renderbuffer_parameter(webgl_call *call) {
    const webgl_renderbuffer *renderbuffer = bound_renderbuffer(call);
    if (!renderbuffer) {
        return;
    }
    note_read(call->context, renderbuffer->object.id, SLOT_STORAGE, 0);
    const webgl_image *image = &renderbuffer->image;
    uint32_t name = arg_uint(call, 1);
    if (name == GL_RENDERBUFFER_WIDTH || name == GL_RENDERBUFFER_HEIGHT) {
        answer(call, value_integer(name == GL_RENDERBUFFER_WIDTH ? image->width : image->height));
    } else if (name == GL_RENDERBUFFER_INTERNAL_FORMAT) {
        answer_enum(call, image->format ? image->format->format : GL_RGBA4, REEL_GROUP_ENUM);
    } else if (require_enum(call, name >= GL_RENDERBUFFER_RED_SIZE && name <= GL_RENDERBUFFER_STENCIL_SIZE,
                            "not a renderbuffer parameter")) {
        /* The names are in the order of the webgl_channel bits. */
        answer_bits(call, webgl_channel_bits(image->format, 1U << (name - GL_RENDERBUFFER_RED_SIZE)));
    }
}

const webgl_handler_row webgl_renderbuffer_handlers[] = {
    {REEL_OP_bindRenderbuffer, bind_renderbuffer},
    {REEL_OP_createRenderbuffer, create_renderbuffer},
    {REEL_OP_getRenderbufferParameter, get_renderbuffer_parameter},
    {REEL_OP_renderbufferStorage, renderbuffer_storage},
    {0},
};
