/* What a page can ask about framebuffers and their attachments: ES 3.0, 6.1.13, and WebGL 5.14.6. */
#include "webgl/images/framebuffers.h"
#include "webgl/images/textures.h"

static const char not_a_parameter[] = "not a parameter of this attachment";

static bool is_size_name(uint32_t name) {
    return name >= GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE && name <= GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE;
}

/* The names are in the order of the webgl_channel bits. */
static uint32_t channel_of_size_name(uint32_t name) {
    return 1U << (name - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
}

static bool is_view_name(const webgl_context *context, uint32_t name) {
    return webgl_has(context, API_OVR_multiview2) &&
           (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR ||
            name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR);
}

static void answer_encoding(const webgl_call *call, const webgl_format *format) {
    answer_enum(call, format && webgl_format_is_srgb(format) ? GL_SRGB : GL_LINEAR, REEL_GROUP_ENUM);
}

static uint32_t component_type(const webgl_context *context, const webgl_format *format) {
    if (!format) {
        return GL_NONE;
    }
    if (webgl_is_2(context)) {
        return format->component;
    }
    return webgl_format_is_float(format) ? GL_FLOAT : GL_UNSIGNED_NORMALIZED;
}

static void answer_about_format(webgl_call *call, const webgl_format *format) {
    const webgl_context *context = call->context;
    bool is_2 = webgl_is_2(context);
    uint32_t name = arg_uint(call, 2);
    if (is_2 && is_size_name(name)) {
        answer_bits(call, webgl_channel_bits(format, channel_of_size_name(name)));
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING &&
               (is_2 || webgl_has(context, API_EXT_sRGB))) {
        answer_encoding(call, format);
    } else if (require_enum(call,
                            name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE &&
                                (is_2 || webgl_has_float_targets(context)),
                            not_a_parameter) &&
               require_state(call, arg_uint(call, 1) != GL_DEPTH_STENCIL_ATTACHMENT,
                             "depth and stencil have different types")) {
        answer_enum(call, component_type(context, format), REEL_GROUP_BUFFER);
    }
}

static void answer_about_attachment(webgl_call *call, const webgl_attachment *attachment) {
    bool is_2 = webgl_is_2(call->context);
    bool is_texture = attachment->texture_target != 0;
    uint32_t name = arg_uint(call, 2);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
        uint32_t type = is_texture ? GL_TEXTURE : GL_RENDERBUFFER;
        answer_enum(call, attachment->object ? type : GL_NONE, REEL_GROUP_BUFFER);
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && (attachment->object || is_2)) {
        answer_object(call, attachment->object);
    } else if (!attachment->object) {
        require(call, false, is_2 ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "nothing is attached");
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL && is_texture) {
        answer(call, value_integer(attachment->level));
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER && is_texture && is_2) {
        answer(call, value_integer(attachment->layer));
    } else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE && is_texture) {
        answer_enum(call, is_cube_face(attachment->texture_target) ? attachment->texture_target : GL_NONE,
                    REEL_GROUP_BUFFER);
    } else if (is_view_name(call->context, name)) {
        uint32_t first_view = attachment->view_count ? attachment->layer : 0;
        bool is_count = name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR;
        answer(call, value_integer(is_count ? attachment->view_count : first_view));
    } else {
        answer_about_format(call, webgl_attachment_image(attachment)->format);
    }
}

static void answer_about_canvas(webgl_call *call) {
    const webgl_context *context = call->context;
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    uint32_t buffer = arg_uint(call, 1);
    uint32_t name = arg_uint(call, 2);
    if (!require_enum(call, buffer == GL_BACK || buffer == GL_DEPTH || buffer == GL_STENCIL,
                      "not a part of the drawing buffer")) {
        return;
    }
    bool is_there = buffer == GL_BACK || (buffer == GL_DEPTH ? canvas->depth : canvas->stencil);
    uint32_t channels = buffer == GL_BACK ? WEBGL_RGBA : buffer == GL_DEPTH ? WEBGL_DEPTH : WEBGL_STENCIL;
    const webgl_format *format =
        framebuffer_image(context, NULL, buffer == GL_BACK ? 0 : WEBGL_DEPTH_POINT).format;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
        answer_enum(call, is_there ? GL_FRAMEBUFFER_DEFAULT : GL_NONE, REEL_GROUP_BUFFER);
    } else if (!require_state(call, is_there, "the drawing buffer lacks that part")) {
        return;
    } else if (is_view_name(context, name) ||
               (is_size_name(name) && !(channel_of_size_name(name) & channels))) {
        answer(call, value_integer(0));
    } else {
        answer_about_format(call, format);
    }
}

static void get_attachment_parameter(webgl_call *call) {
    webgl_binding binding;
    uint32_t point;
    if (!arg_framebuffer_binding(call, &binding)) {
        return;
    }
    bool is_2 = webgl_is_2(call->context);
    const webgl_framebuffer *framebuffer = framebuffer_at(call->context, binding);
    note_layout(call->context, binding);
    if (!framebuffer && is_2) {
        answer_about_canvas(call);
        return;
    }
    if (!arg_attachment_point(call, &point) ||
        !require_state(call, framebuffer != NULL, "no framebuffer is bound")) {
        return;
    }
    const webgl_attachment *attachments = framebuffer->attachments;
    /* The specification asks for one image, but the conformance suite wants an answer for two layers too. */
    bool is_one_object = attachments[WEBGL_DEPTH_POINT].object == attachments[WEBGL_STENCIL_POINT].object;
    if (point != WEBGL_DEPTH_STENCIL_POINT || !is_2) {
        answer_about_attachment(call, &attachments[point]);
    } else if (require_state(call, is_one_object, "depth and stencil have different objects")) {
        answer_about_attachment(call, &attachments[WEBGL_DEPTH_POINT]);
    } else {
        answer_freely(call, (reel_value){0}, FREEDOM_ZERO);
    }
}

static void answer_framebuffer_bits(webgl_call *call, uint32_t name) {
    if (webgl_framebuffer_status(call->context, call->context->draw_framebuffer) != GL_FRAMEBUFFER_COMPLETE) {
        answer_chosen(call, value_integer(0));
        return;
    }
    /* The names are in the order of the webgl_channel bits. */
    answer_bits(call, webgl_framebuffer_bits(call->context, 1U << (name - GL_RED_BITS)));
}

static void answer_samples(webgl_call *call, uint32_t name) {
    webgl_framebuffer *framebuffer = call->context->draw_framebuffer;
    webgl_framebuffer_status(call->context, framebuffer);
    uint32_t samples = framebuffer_samples(call->context, framebuffer);
    answer(call, value_integer(name == GL_SAMPLES ? samples : samples > 0));
    /* The profile chooses whether the drawing buffer has samples, and how a renderbuffer's are rounded up. */
    bool is_chosen = !framebuffer || (samples && name == GL_SAMPLES);
    call->effect->answer = is_chosen ? REEL_ANSWER_ALLOWED : REEL_ANSWER_COMPUTED;
}

static void answer_read_layout(webgl_call *call, uint32_t name) {
    webgl_context *context = call->context;
    bool is_readable =
        webgl_framebuffer_status(context, context->read_framebuffer) == GL_FRAMEBUFFER_COMPLETE &&
        webgl_read_image(context).format;
    note_layout(context, BINDING_READ_FRAMEBUFFER);
    if (!require_state(call, is_readable, "there is no colour buffer to read")) {
        call->effect->answer = REEL_ANSWER_CHOSEN;
        return;
    }
    webgl_layout own = usual_read_layout(context);
    answer_chosen(call, value_integer(name == GL_IMPLEMENTATION_COLOR_READ_FORMAT ? own.format : own.type));
    call->effect->result_group = REEL_GROUP_ENUM;
}

static bool answer_about_read_framebuffer(webgl_call *call, uint32_t name) {
    const webgl_context *context = call->context;
    const webgl_framebuffer *framebuffer = context->read_framebuffer;
    if (name == GL_IMPLEMENTATION_COLOR_READ_FORMAT || name == GL_IMPLEMENTATION_COLOR_READ_TYPE) {
        answer_read_layout(call, name);
    } else if (name == GL_READ_FRAMEBUFFER_BINDING && webgl_is_2(context)) {
        note_binding(context, ACCESS_READ, BINDING_READ_FRAMEBUFFER);
        answer_object(call, framebuffer);
    } else if (name == GL_READ_BUFFER && webgl_is_2(context)) {
        note_read(context, note_bound(context, BINDING_READ_FRAMEBUFFER), SLOT_READ_BUFFER, 0);
        answer_enum(call, framebuffer ? framebuffer->read_buffer : context->drawing_buffer.read_buffer,
                    REEL_GROUP_BUFFER);
    } else {
        return false;
    }
    return true;
}

bool answer_about_framebuffer(webgl_call *call, uint32_t name) {
    const webgl_context *context = call->context;
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    uint32_t draw_buffer = name - GL_DRAW_BUFFER0;
    if (name >= GL_RED_BITS && name <= GL_STENCIL_BITS) {
        answer_framebuffer_bits(call, name);
    } else if (name == GL_SAMPLES || name == GL_SAMPLE_BUFFERS) {
        answer_samples(call, name);
    } else if (draw_buffer < (uint32_t)context->profile.shaders.max_draw_buffers &&
               webgl_has(context, API_WEBGL_draw_buffers)) {
        uint32_t of_canvas = draw_buffer == 0 ? context->drawing_buffer.draw_buffer : GL_NONE;
        answer_enum(call, framebuffer ? framebuffer->draw_buffers[draw_buffer] : of_canvas,
                    REEL_GROUP_BUFFER);
    } else {
        return answer_about_read_framebuffer(call, name);
    }
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    return true;
}

const webgl_handler_row webgl_framebuffer_query_handlers[] = {
    {REEL_OP_getFramebufferAttachmentParameter, get_attachment_parameter},
    {0},
};
