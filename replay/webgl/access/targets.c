/* The drawing buffer, framebuffers and renderbuffers, and what clears and draws do to them. */
#include "webgl/access/surface.h"

/* Two triangles. A larger draw is seldom meant to fill its target. */
enum {
    MOST_PAINTING_VERTICES = 6
};

static surface attached_surface(const webgl_context *context, uint32_t point) {
    const webgl_attachment *attachment = &context->framebuffer->attachments[point];
    const webgl_image *image = webgl_attachment_image(attachment);
    if (!image) {
        return (surface){0};
    }
    bool is_texture = attachment->object->kind == REEL_KIND_TEXTURE;
    uint32_t slot =
        is_texture ? image_slot(webgl_face_index(attachment->texture_target), attachment->level) : 0;
    return (surface){attachment->object->id, slot, image->width, image->height};
}

static surface canvas_surface(const webgl_context *context) {
    return (surface){context->id, 0, context->drawing_buffer.width, context->drawing_buffer.height};
}

surface read_surface(const webgl_context *context) {
    return context->framebuffer ? attached_surface(context, 0) : canvas_surface(context);
}

static surface drawn_surface(const webgl_context *context, uint32_t index) {
    if (!context->framebuffer) {
        bool is_drawn = index == 0 && context->drawing_buffer.draw_buffer != GL_NONE;
        return is_drawn ? canvas_surface(context) : (surface){0};
    }
    bool is_drawn = context->framebuffer->draw_buffers[index] != GL_NONE;
    return is_drawn ? attached_surface(context, index) : (surface){0};
}

/* `point` is that of depth or of stencil. */
static surface test_surface(const webgl_context *context, uint32_t point) {
    if (!context->framebuffer) {
        return canvas_surface(context);
    }
    surface own = attached_surface(context, point);
    return own.owner ? own : attached_surface(context, WEBGL_DEPTH_STENCIL_POINT);
}

/* Reading all of a texture's levels would tie a target to the mipmaps that were made from its past. */
static void list_attachment_storage(const lister *list, const webgl_attachment *attachment) {
    uint32_t id = attachment->object->id;
    bool is_texture = attachment->object->kind == REEL_KIND_TEXTURE;
    if (is_texture && attachment->level > 0) {
        list_read(list, id, SLOT_STORAGE, SLOT_EVERY);
        list_read(list, id, SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
        return;
    }
    uint32_t faces = is_texture && attachment->texture_target != GL_TEXTURE_2D ? WEBGL_CUBE_FACES : 1;
    for (uint32_t face = 0; face < faces; face++) {
        list_read(list, id, SLOT_STORAGE, image_slot(face, 0));
    }
}

static uint32_t list_bound_framebuffer(const lister *list) {
    list_binding(list, ACCESS_READ, BINDING_FRAMEBUFFER);
    return list->context->framebuffer ? webgl_id(list->context->framebuffer) : list->context->id;
}

void list_target_layout(const lister *list) {
    const webgl_framebuffer *framebuffer = list->context->framebuffer;
    uint32_t owner = list_bound_framebuffer(list);
    list_read(list, owner, SLOT_DRAW_BUFFERS, 0);
    if (!framebuffer) {
        list_read(list, owner, SLOT_STORAGE, 0);
        return;
    }
    list_read(list, owner, SLOT_ATTACHMENT, SLOT_EVERY);
    for (uint32_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        if (framebuffer->attachments[point].object) {
            list_attachment_storage(list, &framebuffer->attachments[point]);
        }
    }
}

static void list_attach(const lister *list) {
    uint32_t point = webgl_attachment_point(list_argument(list, 1), WEBGL_MAX_DRAW_BUFFERS);
    list_write(list, list_bound_framebuffer(list), SLOT_ATTACHMENT, point);
}

void list_framebuffer_read(const lister *list) {
    list_target_layout(list);
    list_content(list, ACCESS_READ, read_surface(list->context), ASPECT_COLOR);
}

static webgl_rectangle rectangle_of(const int32_t box[4]) {
    return (webgl_rectangle){box[0], box[1], box[2], box[3]};
}

static uint32_t written_channels(const webgl_settings *settings) {
    uint32_t channels = 0;
    for (uint32_t i = 0; i < COUNT_OF(settings->color_mask); i++) {
        channels |= (uint32_t)(settings->color_mask[i] != 0) << i;
    }
    return channels;
}

static bool writes_all_channels(const webgl_context *context, uint32_t index) {
    const webgl_format *format = webgl_color_image(context, index).format;
    return format && !(format->channels & WEBGL_RGBA & ~written_channels(&context->settings));
}

static void list_cleared(const lister *list, surface target, aspect part, bool is_unmasked) {
    const webgl_settings *settings = &list->context->settings;
    access_mode mode = is_unmasked ? ACCESS_WRITE : ACCESS_MODIFY;
    if (is_unmasked && settings->enabled[WEBGL_SCISSOR_TEST]) {
        mode = area_mode(list, rectangle_of(settings->scissor), target);
    }
    list_content(list, mode, target, part);
}

static void list_clear(const lister *list) {
    const webgl_context *context = list->context;
    const webgl_settings *settings = &context->settings;
    uint32_t mask = list_argument(list, 0);
    list_target_layout(list);
    list_read(list, context->id, SLOT_CAPABILITY, WEBGL_DITHER);
    list_read(list, context->id, SLOT_CAPABILITY, WEBGL_SCISSOR_TEST);
    if (settings->enabled[WEBGL_SCISSOR_TEST]) {
        LIST_SETTING(list, ACCESS_READ, scissor);
    }
    if (mask & GL_COLOR_BUFFER_BIT) {
        LIST_SETTING(list, ACCESS_READ, clear_color);
        LIST_SETTING(list, ACCESS_READ, color_mask);
        for (uint32_t i = 0; written_channels(settings) && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
            surface target = drawn_surface(context, i);
            list_cleared(list, target, ASPECT_COLOR, target.owner && writes_all_channels(context, i));
        }
    }
    if (mask & GL_DEPTH_BUFFER_BIT) {
        LIST_SETTING(list, ACCESS_READ, clear_depth);
        LIST_SETTING(list, ACCESS_READ, depth_mask);
        if (settings->depth_mask) {
            list_cleared(list, test_surface(context, WEBGL_DEPTH_POINT), ASPECT_DEPTH, true);
        }
    }
    if (mask & GL_STENCIL_BUFFER_BIT) {
        LIST_SETTING(list, ACCESS_READ, clear_stencil);
        LIST_SETTING(list, ACCESS_READ, stencil[0].write_mask);
        LIST_SETTING(list, ACCESS_READ, stencil[1].write_mask);
        bool is_unmasked = (settings->stencil[0].write_mask & UINT8_MAX) == UINT8_MAX;
        list_cleared(list, test_surface(context, WEBGL_STENCIL_POINT), ASPECT_STENCIL, is_unmasked);
    }
}

static bool is_few_triangles(const lister *list) {
    reel_opcode opcode = list->record->function->opcode;
    uint32_t mode = list_argument(list, 0);
    if (opcode != REEL_OP_drawArrays && opcode != REEL_OP_drawElements) {
        return false;
    }
    return (mode == GL_TRIANGLES || mode == GL_TRIANGLE_STRIP || mode == GL_TRIANGLE_FAN) &&
           list_argument(list, opcode == REEL_OP_drawArrays ? 2 : 1) <= MOST_PAINTING_VERTICES;
}

/* Whether nothing in the state lets the colour that the one target held show through. */
static bool may_paint_over(const lister *list) {
    const webgl_context *context = list->context;
    const webgl_settings *settings = &context->settings;
    for (uint32_t i = 1; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        if (drawn_surface(context, i).owner) {
            return false;
        }
    }
    surface target = drawn_surface(context, 0);
    const uint32_t *factors = settings->blend_func;
    bool ignores_target = factors[0] == GL_ONE && factors[1] == GL_ZERO && factors[2] == GL_ONE &&
                          factors[3] == GL_ZERO && settings->blend_equation[0] == GL_FUNC_ADD &&
                          settings->blend_equation[1] == GL_FUNC_ADD;
    return target.owner && writes_all_channels(context, 0) &&
           (!settings->enabled[WEBGL_BLEND] || ignores_target) &&
           (!settings->enabled[WEBGL_STENCIL_TEST] || !webgl_framebuffer_bits(context, WEBGL_STENCIL)) &&
           (!settings->enabled[WEBGL_SCISSOR_TEST] || covers(rectangle_of(settings->scissor), target)) &&
           covers(rectangle_of(settings->viewport), target);
}

void list_draw_targets(const lister *list) {
    const webgl_context *context = list->context;
    const webgl_settings *settings = &context->settings;
    list_target_layout(list);
    surface depth =
        settings->enabled[WEBGL_DEPTH_TEST] ? test_surface(context, WEBGL_DEPTH_POINT) : (surface){0};
    bool tests_depth =
        depth.owner && settings->depth_func != GL_ALWAYS && webgl_framebuffer_bits(context, WEBGL_DEPTH);
    if (tests_depth) {
        list_content(list, ACCESS_READ, depth, ASPECT_DEPTH);
    }
    if (settings->depth_mask) {
        list_content(list, ACCESS_MODIFY, depth, ASPECT_DEPTH);
    }
    if (settings->enabled[WEBGL_STENCIL_TEST] && webgl_framebuffer_bits(context, WEBGL_STENCIL)) {
        surface stencil = test_surface(context, WEBGL_STENCIL_POINT);
        list_content(list, ACCESS_READ, stencil, ASPECT_STENCIL);
        list_content(list, ACCESS_MODIFY, stencil, ASPECT_STENCIL);
    }
    bool paints = !tests_depth && is_few_triangles(list) && may_paint_over(list);
    for (uint32_t i = 0; written_channels(settings) && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        list_content(list, paints ? ACCESS_PAINT : ACCESS_MODIFY, drawn_surface(context, i), ASPECT_COLOR);
    }
}

bool list_targets(const lister *list) {
    const webgl_context *context = list->context;
    switch (list->record->function->opcode) {
    case REEL_OP_resize:
    case REEL_OP_drawingBufferStorage:
        list_definition(list, canvas_surface(context));
        return true;
    case REEL_OP_discard:
        list_read(list, context->id, SLOT_STORAGE, 0);
        list_write(list, context->id, SLOT_CONTENT, SLOT_EVERY);
        return true;
    case REEL_OP_present:
        list_read(list, context->id, SLOT_STORAGE, 0);
        list_content(list, ACCESS_READ, canvas_surface(context), ASPECT_COLOR);
        return true;
    case REEL_OP_standIn:
    case REEL_OP_earlierPicture:
        list_target_layout(list);
        list_content(list, ACCESS_MODIFY, read_surface(context), ASPECT_COLOR);
        return true;
    case REEL_OP_clear:
        list_clear(list);
        return true;
    case REEL_OP_readPixels:
        LIST_SETTING(list, ACCESS_READ, pack_alignment);
        list_read(list, context->id, SLOT_READ_FORMAT, SLOT_EVERY);
        list_framebuffer_read(list);
        return true;
    case REEL_OP_renderbufferStorage:
        list_binding(list, ACCESS_READ, BINDING_RENDERBUFFER);
        list_definition(list, (surface){.owner = webgl_id(context->renderbuffer)});
        return true;
    case REEL_OP_framebufferRenderbuffer:
    case REEL_OP_framebufferTexture2D:
        list_attach(list);
        return true;
    case REEL_OP_drawBuffersWEBGL:
        list_write(list, list_bound_framebuffer(list), SLOT_DRAW_BUFFERS, 0);
        return true;
    default:
        return false;
    }
}
