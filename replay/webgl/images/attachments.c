/* Attaching images to framebuffers: ES 3.0, 4.4.2, WebGL 5.14.6, and OVR_multiview2. */
#include "webgl/context/objects.h"
#include "webgl/images/framebuffers.h"
#include "webgl/images/textures.h"

/* What the first two arguments of an attaching call name. */
typedef struct place {
    webgl_binding binding;
    uint32_t point;
} place;

static void set_attachment(webgl_framebuffer *framebuffer, uint32_t point, webgl_attachment attachment) {
    webgl_object *previous = framebuffer->attachments[point].object;
    framebuffer->attachments[point] = attachment;
    framebuffer->checked_version = 0;
    framebuffer->refused_version = 0;
    object_move_use(previous, attachment.object);
}

void framebuffer_detach(webgl_context *context, const webgl_object *object) {
    for (webgl_binding binding = BINDING_DRAW_FRAMEBUFFER; binding <= BINDING_READ_FRAMEBUFFER; binding++) {
        webgl_framebuffer *framebuffer = framebuffer_at(context, binding);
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
    for (uint32_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        set_attachment(framebuffer, point, (webgl_attachment){0});
    }
}

static bool arg_place(const webgl_call *call, place *at) {
    return arg_framebuffer_binding(call, &at->binding) && arg_attachment_point(call, &at->point);
}

static bool require_bound(const webgl_call *call, place at) {
    note_binding(call->context, ACCESS_READ, at.binding);
    return require_state(call, call->context->bound[at.binding] != NULL, "no framebuffer is bound");
}

static void attach(webgl_call *call, place at, webgl_attachment attachment) {
    webgl_framebuffer *framebuffer = framebuffer_at(call->context, at.binding);
    bool is_alias = at.point == WEBGL_DEPTH_STENCIL_POINT && webgl_is_2(call->context);
    uint32_t first = is_alias ? WEBGL_DEPTH_POINT : at.point;
    uint32_t last = is_alias ? WEBGL_STENCIL_POINT : at.point;
    call->effect->redundant = webgl_attachments_are_equal(&framebuffer->attachments[first], &attachment) &&
                              webgl_attachments_are_equal(&framebuffer->attachments[last], &attachment);
    for (uint32_t point = first; point <= last && !call->effect->redundant; point++) {
        note_write(call->context, framebuffer->object.id, SLOT_ATTACHMENT, point);
        set_attachment(framebuffer, point, attachment);
    }
}

static void attach_renderbuffer(webgl_call *call) {
    place at;
    if (!arg_place(call, &at) ||
        !require_enum(call, arg_uint(call, 2) == GL_RENDERBUFFER, "the target is not RENDERBUFFER")) {
        return;
    }
    webgl_object *renderbuffer = arg_object(call, 3);
    if (!has_failed(call) &&
        require_state(call, !renderbuffer || renderbuffer->was_bound, "the renderbuffer was never bound") &&
        require_bound(call, at)) {
        attach(call, at, (webgl_attachment){.object = renderbuffer});
    }
}

static bool require_level(const webgl_call *call, uint32_t target, uint32_t level) {
    bool has_level = level == 0 || (webgl_has(call->context, API_OES_fbo_render_mipmap) &&
                                    largest_side(call->context, target, level));
    return require_value(call, has_level, "the level is out of range");
}

static bool check_texture_image(const webgl_call *call, const webgl_texture *texture, uint32_t target,
                                uint32_t level) {
    if (!require_level(call, target, level)) {
        return false;
    }
    webgl_texture_kind kind = require_image_target(call, target);
    return !has_failed(call) &&
           require_state(call, texture->target && texture->kind == kind, "the texture is not of that target");
}

static void attach_texture(webgl_call *call) {
    place at;
    if (!arg_place(call, &at)) {
        return;
    }
    webgl_texture *texture = arg_object(call, 3);
    if (has_failed(call) || !require_bound(call, at)) {
        return;
    }
    if (!texture) {
        attach(call, at, (webgl_attachment){0});
    } else if (check_texture_image(call, texture, arg_uint(call, 2), arg_uint(call, 4))) {
        attach(call, at, (webgl_attachment){&texture->object, arg_uint(call, 2), arg_uint(call, 4)});
    }
}

static bool check_layers(const webgl_call *call, const webgl_attachment *attachment, bool is_multiview) {
    const webgl_profile *profile = &call->context->profile;
    uint32_t target = attachment->texture_target;
    uint32_t most = target == GL_TEXTURE_3D ? profile->max_3d_texture_size : profile->max_array_layers;
    uint32_t count = is_multiview ? attachment->view_count : 1;
    return require_state(call, target == GL_TEXTURE_2D_ARRAY || (target == GL_TEXTURE_3D && !is_multiview),
                         "the texture is not of a target with such layers") &&
           require_value(call, !is_multiview || (count >= 1 && count <= profile->max_views),
                         "the number of views is out of range") &&
           require_value(call, (uint64_t)attachment->layer + count <= most, "the layer is out of range") &&
           require_level(call, target, attachment->level);
}

static bool require_uncompressed(const webgl_call *call, const webgl_attachment *attachment) {
    const webgl_format *format = webgl_attachment_image(attachment)->format;
    note_read(call->context, attachment->object->id, SLOT_STORAGE, attachment->level);
    return require_state(call, !format || format->use != WEBGL_FOR_COMPRESSED_TEXTURES,
                         "the texture is compressed");
}

static void attach_layers(webgl_call *call) {
    place at;
    if (!arg_place(call, &at)) {
        return;
    }
    webgl_texture *texture = arg_object(call, 2);
    if (has_failed(call)) {
        return;
    }
    if (!texture) {
        if (require_bound(call, at)) {
            attach(call, at, (webgl_attachment){0});
        }
        return;
    }
    bool is_multiview = call_is(call, REEL_OP_framebufferTextureMultiviewOVR);
    webgl_attachment attachment = {
        .object = &texture->object,
        .texture_target = texture->target,
        .level = arg_uint(call, 3),
        .layer = arg_uint(call, 4),
        .view_count = is_multiview ? arg_uint(call, 5) : 0,
    };
    if (check_layers(call, &attachment, is_multiview) && require_bound(call, at) &&
        require_uncompressed(call, &attachment)) {
        attach(call, at, attachment);
    }
}

const webgl_handler_row webgl_attachment_handlers[] = {
    {REEL_OP_framebufferRenderbuffer, attach_renderbuffer},
    {REEL_OP_framebufferTexture2D, attach_texture},
    {REEL_OP_framebufferTextureLayer, attach_layers},
    {REEL_OP_framebufferTextureMultiviewOVR, attach_layers},
    {0},
};
