/* Framebuffer objects, their attachments and their draw buffers: ES 2.0, 4.4, and WebGL 5.14.6. */
#include "webgl/images/framebuffers.h"

#include "webgl/context/objects.h"
#include "webgl/images/textures.h"

#include <string.h>

static void set_attachment(webgl_framebuffer *framebuffer, size_t point, webgl_attachment attachment) {
    webgl_object *previous = framebuffer->attachments[point].object;
    framebuffer->attachments[point] = attachment;
    framebuffer->checked_version = 0;
    framebuffer->refused_version = 0;
    object_move_use(previous, attachment.object);
}

void framebuffer_detach(webgl_context *context, const webgl_object *object) {
    for (webgl_binding binding = BINDING_DRAW_FRAMEBUFFER; binding <= BINDING_READ_FRAMEBUFFER; binding++) {
        webgl_framebuffer *framebuffer = (webgl_framebuffer *)context->bound[binding];
        uint32_t owner = note_bound(context, binding);
        for (uint32_t point = 0; framebuffer && point < WEBGL_ATTACHMENT_POINTS; point++) {
            if (framebuffer->attachments[point].object == object) {
                note_modify(context, owner, SLOT_ATTACHMENT, point);
                set_attachment(framebuffer, point, (webgl_attachment){0});
            }
        }
    }
}

void framebuffer_free(webgl_framebuffer *framebuffer) {
    for (size_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        set_attachment(framebuffer, point, (webgl_attachment){0});
    }
}

/* FRAMEBUFFER binds for both drawing and reading, and otherwise means the draw framebuffer. */
static bool require_target(const webgl_call *call) {
    return require_enum(call, arg_uint(call, 0) == GL_FRAMEBUFFER, "the target is not FRAMEBUFFER");
}

static void create_framebuffer(webgl_call *call) {
    webgl_framebuffer *framebuffer = object_create(call, REEL_KIND_FRAMEBUFFER);
    if (framebuffer) {
        framebuffer->draw_buffers[0] = GL_COLOR_ATTACHMENT0;
    }
}

static void bind_framebuffer(webgl_call *call) {
    webgl_framebuffer *framebuffer = arg_object(call, 1);
    if (has_failed(call) || !require_target(call)) {
        return;
    }
    object_bind(call, BINDING_READ_FRAMEBUFFER, framebuffer);
    bool was_read = call->effect->redundant;
    object_bind(call, BINDING_DRAW_FRAMEBUFFER, framebuffer);
    call->effect->redundant &= was_read;
}

/* Checks the target and the attachment that a call begins with. */
static bool arg_point(const webgl_call *call, size_t *point) {
    const webgl_context *context = call->context;
    uint32_t color_count =
        webgl_has(context, API_WEBGL_draw_buffers) ? context->profile.max_color_attachments : 1;
    *point = webgl_attachment_point(arg_uint(call, 1), color_count);
    return require_target(call) &&
           require_enum(call, *point != WEBGL_ATTACHMENT_POINTS, "not an attachment point");
}

static bool require_bound(const webgl_call *call) {
    note_binding(call->context, ACCESS_READ, BINDING_DRAW_FRAMEBUFFER);
    return require_state(call, call->context->draw_framebuffer != NULL, "no framebuffer is bound");
}

static void attach(webgl_call *call, size_t point, webgl_attachment attachment) {
    const webgl_attachment *current = &call->context->draw_framebuffer->attachments[point];
    call->effect->redundant = current->object == attachment.object &&
                              current->texture_target == attachment.texture_target &&
                              current->level == attachment.level;
    if (!call->effect->redundant) {
        note_write(call->context, webgl_id(call->context->draw_framebuffer), SLOT_ATTACHMENT,
                   (uint32_t)point);
        set_attachment(call->context->draw_framebuffer, point, attachment);
    }
}

static void attach_renderbuffer(webgl_call *call) {
    size_t point;
    if (!arg_point(call, &point) ||
        !require_enum(call, arg_uint(call, 2) == GL_RENDERBUFFER, "the target is not RENDERBUFFER")) {
        return;
    }
    webgl_object *renderbuffer = arg_object(call, 3);
    if (!has_failed(call) &&
        require_state(call, !renderbuffer || renderbuffer->was_bound, "the renderbuffer was never bound") &&
        require_bound(call)) {
        attach(call, point, (webgl_attachment){.object = renderbuffer});
    }
}

static bool check_texture_image(const webgl_call *call, const webgl_texture *texture, uint32_t target,
                                uint32_t level) {
    bool has_level = level == 0 || (webgl_has(call->context, API_OES_fbo_render_mipmap) &&
                                    largest_side(call->context, target, level));
    if (!require_value(call, has_level, "the level is out of range")) {
        return false;
    }
    webgl_texture_kind kind = require_image_target(call, target);
    return !has_failed(call) &&
           require_state(call, texture->target && texture->kind == kind, "the texture is not of that target");
}

static void attach_texture(webgl_call *call) {
    size_t point;
    if (!arg_point(call, &point)) {
        return;
    }
    webgl_texture *texture = arg_object(call, 3);
    if (has_failed(call) || !require_bound(call)) {
        return;
    }
    if (!texture) {
        attach(call, point, (webgl_attachment){0});
    } else if (check_texture_image(call, texture, arg_uint(call, 2), arg_uint(call, 4))) {
        attach(call, point, (webgl_attachment){&texture->object, arg_uint(call, 2), arg_uint(call, 4), 0, 0});
    }
}

static void check_status(webgl_call *call) {
    if (require_target(call)) {
        note_layout(call->context, BINDING_DRAW_FRAMEBUFFER);
        answer_enum(call, webgl_framebuffer_status(call->context, call->context->draw_framebuffer),
                    REEL_GROUP_ENUM);
    }
}

static void answer_about_format(webgl_call *call, size_t point, const webgl_format *format) {
    const webgl_context *context = call->context;
    uint32_t name = arg_uint(call, 2);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING_EXT && webgl_has(context, API_EXT_sRGB)) {
        answer_enum(call, format && webgl_format_is_srgb(format) ? GL_SRGB_EXT : GL_LINEAR, REEL_GROUP_ENUM);
    } else if (require_enum(call,
                            name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE_EXT &&
                                webgl_has_float_targets(context),
                            "not a parameter of this attachment") &&
               require_state(call, point != WEBGL_DEPTH_STENCIL_POINT,
                             "depth and stencil have different types")) {
        uint32_t type = format && webgl_format_is_float(format) ? GL_FLOAT : GL_UNSIGNED_NORMALIZED_EXT;
        answer_enum(call, format ? type : GL_NONE, REEL_GROUP_BUFFER);
    }
}

static void get_attachment_parameter(webgl_call *call) {
    size_t point;
    if (!arg_point(call, &point) || !require_bound(call)) {
        return;
    }
    const webgl_attachment *attachment = &call->context->draw_framebuffer->attachments[point];
    note_layout(call->context, BINDING_DRAW_FRAMEBUFFER);
    bool is_texture = attachment->texture_target != 0;
    uint32_t name = arg_uint(call, 2);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
        uint32_t type = is_texture ? GL_TEXTURE : GL_RENDERBUFFER;
        answer_enum(call, attachment->object ? type : GL_NONE, REEL_GROUP_BUFFER);
    } else if (!attachment->object) {
        require_enum(call, false, "nothing is attached");
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) {
        answer_object(call, attachment->object);
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL && is_texture) {
        answer(call, value_integer(attachment->level));
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE && is_texture) {
        answer_enum(call, is_cube_face(attachment->texture_target) ? attachment->texture_target : GL_NONE,
                    REEL_GROUP_BUFFER);
    } else {
        answer_about_format(call, point, webgl_attachment_image(attachment)->format);
    }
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

/* WEBGL_draw_buffers. */
static void draw_buffers(webgl_call *call) {
    webgl_framebuffer *framebuffer = call->context->draw_framebuffer;
    const uint32_t *names = call->args[0].data;
    size_t count = call->args[0].size / sizeof *names;
    note_binding(call->context, ACCESS_READ, BINDING_DRAW_FRAMEBUFFER);
    if (arg_is_missing(call, 0)) {
        return;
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

const webgl_handler_row webgl_framebuffer_handlers[] = {
    {REEL_OP_bindFramebuffer, bind_framebuffer},
    {REEL_OP_checkFramebufferStatus, check_status},
    {REEL_OP_createFramebuffer, create_framebuffer},
    {REEL_OP_drawBuffersWEBGL, draw_buffers},
    {REEL_OP_framebufferRenderbuffer, attach_renderbuffer},
    {REEL_OP_framebufferTexture2D, attach_texture},
    {REEL_OP_getFramebufferAttachmentParameter, get_attachment_parameter},
    {0},
};
