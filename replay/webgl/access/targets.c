/* What clears, blits and draws do to the drawing buffer and to framebuffers. */
#include "webgl/access/notes.h"

/* Two triangles. A larger draw is seldom meant to fill its target. */
enum {
    MOST_PAINTING_VERTICES = 6
};

static surface attached_surface(const webgl_framebuffer *framebuffer, uint32_t point) {
    const webgl_attachment *attachment = &framebuffer->attachments[point];
    if (attachment->texture_target) {
        const webgl_texture *texture = (const webgl_texture *)attachment->object;
        return texture_surface(texture, webgl_face_index(texture, attachment->texture_target),
                               attachment->level);
    }
    const webgl_image *image = webgl_attachment_image(attachment);
    return image ? (surface){attachment->object->id, 0, image->width, image->height} : (surface){0};
}

static surface canvas_surface(const webgl_context *context) {
    return (surface){context->id, 0, context->drawing_buffer.width, context->drawing_buffer.height};
}

surface color_surface(const webgl_context *context, const webgl_framebuffer *framebuffer) {
    return framebuffer ? attached_surface(framebuffer, 0) : canvas_surface(context);
}

surface read_surface(const webgl_context *context) {
    const webgl_framebuffer *framebuffer = context->read_framebuffer;
    if (!framebuffer) {
        return canvas_surface(context);
    }
    bool is_read = framebuffer->read_buffer != GL_NONE;
    return is_read ? attached_surface(framebuffer, framebuffer->read_buffer - GL_COLOR_ATTACHMENT0)
                   : (surface){0};
}

static surface drawn_surface(const webgl_context *context, uint32_t index) {
    if (!context->draw_framebuffer) {
        bool is_drawn = index == 0 && context->drawing_buffer.draw_buffer != GL_NONE;
        return is_drawn ? canvas_surface(context) : (surface){0};
    }
    bool is_drawn = context->draw_framebuffer->draw_buffers[index] != GL_NONE;
    return is_drawn ? attached_surface(context->draw_framebuffer, index) : (surface){0};
}

/* `point` is that of depth or of stencil. */
static surface test_surface_of(const webgl_context *context, const webgl_framebuffer *framebuffer,
                               uint32_t point) {
    if (!framebuffer) {
        return canvas_surface(context);
    }
    surface own = attached_surface(framebuffer, point);
    return own.owner ? own : attached_surface(framebuffer, WEBGL_DEPTH_STENCIL_POINT);
}

static surface test_surface(const webgl_context *context, uint32_t point) {
    return test_surface_of(context, context->draw_framebuffer, point);
}

/* All the layers of a level are one surface, which drawing to some of them never replaces. */
static bool has_layers(const webgl_framebuffer *framebuffer) {
    for (uint32_t point = 0; framebuffer && point < WEBGL_ATTACHMENT_POINTS; point++) {
        if (webgl_attachment_is_layer(&framebuffer->attachments[point])) {
            return true;
        }
    }
    return false;
}

/* Reading all of a texture's levels would tie a target to the mipmaps that were made from its past. */
static void note_attachment_storage(const webgl_context *context, const webgl_attachment *attachment) {
    uint32_t id = attachment->object->id;
    bool is_texture = attachment->object->kind == REEL_KIND_TEXTURE;
    if (is_texture && (attachment->level > 0 || webgl_is_2(context))) {
        note_read(context, id, SLOT_STORAGE, SLOT_EVERY);
        note_read(context, id, SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
        return;
    }
    uint32_t faces = is_texture ? ((const webgl_texture *)attachment->object)->face_count : 1;
    for (uint32_t face = 0; face < faces; face++) {
        note_read(context, id, SLOT_STORAGE, face * WEBGL_MAX_LEVELS);
    }
}

void note_layout(const webgl_context *context, webgl_binding binding) {
    if (!is_noting(context)) {
        return;
    }
    const webgl_framebuffer *framebuffer = (const webgl_framebuffer *)context->bound[binding];
    uint32_t owner = note_bound(context, binding);
    note_read(context, owner, SLOT_DRAW_BUFFERS, 0);
    if (binding == BINDING_READ_FRAMEBUFFER && webgl_is_2(context)) {
        note_read(context, owner, SLOT_READ_BUFFER, 0);
    }
    if (!framebuffer) {
        note_read(context, owner, SLOT_STORAGE, 0);
        return;
    }
    note_read(context, owner, SLOT_ATTACHMENT, SLOT_EVERY);
    for (uint32_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        if (framebuffer->attachments[point].object) {
            note_attachment_storage(context, &framebuffer->attachments[point]);
        }
    }
}

static bool covers(webgl_rectangle area, surface target) {
    return rectangle_covers(area, target.width, target.height);
}

void note_area(const webgl_context *context, surface target, aspect part, webgl_rectangle area) {
    context->session->access.area = area;
    note_content(context, covers(area, target) ? ACCESS_WRITE : ACCESS_WRITE_AREA, target, part);
}

static webgl_rectangle rectangle_of(const int32_t box[4]) {
    return (webgl_rectangle){box[0], box[1], box[2], box[3]};
}

static uint32_t written_channels(const webgl_context *context, uint32_t index) {
    const uint32_t *mask = webgl_color_mask(context, index);
    uint32_t channels = 0;
    for (uint32_t i = 0; i < COUNT_OF(context->settings.color_mask); i++) {
        channels |= (uint32_t)(mask[i] != 0) << i;
    }
    return channels;
}

static bool writes_all_channels(const webgl_context *context, uint32_t index) {
    const webgl_format *format = webgl_color_image(context, index).format;
    return format && !(format->channels & WEBGL_RGBA & ~written_channels(context, index));
}

static bool can_replace(const webgl_context *context) {
    return !context->settings.rasterizer_discard && !has_layers(context->draw_framebuffer);
}

static void note_cleared(const webgl_context *context, surface target, aspect part, bool is_unmasked) {
    bool replaces = is_unmasked && can_replace(context);
    if (replaces && context->settings.scissor_test) {
        note_area(context, target, part, rectangle_of(context->settings.scissor));
    } else {
        note_content(context, replaces ? ACCESS_WRITE : ACCESS_MODIFY, target, part);
    }
}

static void note_color_cleared(const webgl_context *context, uint32_t index) {
    if (written_channels(context, index)) {
        surface target = drawn_surface(context, index);
        note_cleared(context, target, ASPECT_COLOR, target.owner && writes_all_channels(context, index));
    }
}

/* Gives the users of settings that this adds. */
static uint32_t note_tests_cleared(const webgl_context *context, bool has_depth, bool has_stencil) {
    const api_settings *settings = &context->settings;
    if (has_depth && settings->depth_mask) {
        note_cleared(context, test_surface(context, WEBGL_DEPTH_POINT), ASPECT_DEPTH, true);
    }
    if (has_stencil) {
        bool is_unmasked = (settings->stencil_mask & UINT8_MAX) == UINT8_MAX;
        note_cleared(context, test_surface(context, WEBGL_STENCIL_POINT), ASPECT_STENCIL, is_unmasked);
    }
    return (has_depth ? API_FOR_CLEAR_DEPTH : 0) | (has_stencil ? API_FOR_CLEAR_STENCIL : 0);
}

void note_clear(const webgl_context *context, uint32_t mask) {
    uint32_t users = API_FOR_CLEAR;
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    if (mask & GL_COLOR_BUFFER_BIT) {
        users |= API_FOR_CLEAR_COLOR;
        for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
            note_color_cleared(context, i);
        }
    }
    users |= note_tests_cleared(context, mask & GL_DEPTH_BUFFER_BIT, mask & GL_STENCIL_BUFFER_BIT);
    note_settings(context, users);
}

void note_buffer_clear(const webgl_context *context, const webgl_buffer_clear *clear) {
    uint32_t users = API_FOR_CLEAR_COLOR;
    if (clear->buffer == GL_COLOR) {
        note_color_cleared(context, clear->index);
    } else {
        users = note_tests_cleared(context, clear->buffer != GL_STENCIL, clear->buffer != GL_DEPTH);
    }
    note_settings(context, API_FOR_CLEAR | users);
}

static void note_test_copied(const webgl_context *context, uint32_t point, aspect part) {
    note_content(context, ACCESS_READ, test_surface_of(context, context->read_framebuffer, point), part);
    note_content(context, ACCESS_MODIFY, test_surface(context, point), part);
}

void note_blit(const webgl_context *context, uint32_t mask) {
    note_layout(context, BINDING_READ_FRAMEBUFFER);
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    note_settings(context, API_FOR_CLEAR);
    if (mask & GL_COLOR_BUFFER_BIT) {
        note_content(context, ACCESS_READ, read_surface(context), ASPECT_COLOR);
        for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
            note_content(context, ACCESS_MODIFY, drawn_surface(context, i), ASPECT_COLOR);
        }
    }
    if (mask & GL_DEPTH_BUFFER_BIT) {
        note_test_copied(context, WEBGL_DEPTH_POINT, ASPECT_DEPTH);
    }
    if (mask & GL_STENCIL_BUFFER_BIT) {
        note_test_copied(context, WEBGL_STENCIL_POINT, ASPECT_STENCIL);
    }
}

void note_reset(const webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point) {
    surface target = framebuffer ? attached_surface(framebuffer, point) : canvas_surface(context);
    access_mode mode = has_layers(framebuffer) ? ACCESS_MODIFY : ACCESS_WRITE;
    if (point < WEBGL_DEPTH_POINT) {
        note_content(context, mode, target, ASPECT_COLOR);
    } else {
        note_content(context, mode, target, ASPECT_DEPTH);
        note_content(context, mode, target, ASPECT_STENCIL);
    }
}

static bool is_few_triangles(const webgl_draw *draw) {
    return draw && !draw->is_instanced && draw->mode >= GL_TRIANGLES && draw->count <= MOST_PAINTING_VERTICES;
}

/* Whether nothing in the state lets the colour that the one target held show through. */
static bool may_paint_over(const webgl_context *context) {
    const api_settings *settings = &context->settings;
    const api_settings *blending = webgl_buffer_settings(context, 0);
    for (uint32_t i = 1; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        if (drawn_surface(context, i).owner) {
            return false;
        }
    }
    surface target = drawn_surface(context, 0);
    const uint32_t *factors = blending->blend_func;
    bool ignores_target = factors[0] == GL_ONE && factors[1] == GL_ZERO && factors[2] == GL_ONE &&
                          factors[3] == GL_ZERO && blending->blend_equation[0] == GL_FUNC_ADD &&
                          blending->blend_equation[1] == GL_FUNC_ADD;
    return target.owner && can_replace(context) && writes_all_channels(context, 0) &&
           (!blending->blend || ignores_target) &&
           (!settings->stencil_test || !webgl_framebuffer_bits(context, WEBGL_STENCIL)) &&
           (!settings->scissor_test || covers(rectangle_of(settings->scissor), target)) &&
           covers(rectangle_of(settings->viewport), target);
}

void note_draw_targets(const webgl_context *context, const webgl_draw *single_draw) {
    const api_settings *settings = &context->settings;
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    surface depth = settings->depth_test ? test_surface(context, WEBGL_DEPTH_POINT) : (surface){0};
    bool tests_depth =
        depth.owner && settings->depth_func != GL_ALWAYS && webgl_framebuffer_bits(context, WEBGL_DEPTH);
    if (tests_depth) {
        note_content(context, ACCESS_READ, depth, ASPECT_DEPTH);
    }
    if (settings->depth_mask) {
        note_content(context, ACCESS_MODIFY, depth, ASPECT_DEPTH);
    }
    if (settings->stencil_test && webgl_framebuffer_bits(context, WEBGL_STENCIL)) {
        surface stencil = test_surface(context, WEBGL_STENCIL_POINT);
        note_content(context, ACCESS_READ, stencil, ASPECT_STENCIL);
        note_content(context, ACCESS_MODIFY, stencil, ASPECT_STENCIL);
    }
    bool paints = !tests_depth && is_few_triangles(single_draw) && may_paint_over(context);
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        if (written_channels(context, i)) {
            note_content(context, paints ? ACCESS_PAINT : ACCESS_MODIFY, drawn_surface(context, i),
                         ASPECT_COLOR);
        }
    }
}
