/* What clears, blits and draws do to the drawing buffer and to framebuffers. */
#include "webgl/access/notes.h"

#include <sys/param.h>

/* Two triangles. A larger draw is seldom meant to fill its target. */
enum {
    MOST_PAINTING_VERTICES = 6
};

static surface attached_surface(const webgl_framebuffer *framebuffer, uint32_t point) {
    const webgl_attachment *attachment = &framebuffer->attachments[point];
    if (attachment->texture_target) {
        const webgl_texture *texture = (const webgl_texture *)attachment->object;
        uint32_t face = webgl_face_index(texture, attachment->texture_target);
        return surface_layers(texture_surface(texture, face, attachment->level), attachment->layer,
                              attachment->view_count);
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

/* Reading all of a texture's levels would tie a target to the mipmaps that were made from its past. */
static void note_attachment_storage(const webgl_context *context, const webgl_attachment *attachment) {
    uint32_t id = attachment->object->id;
    if (attachment->object->kind != REEL_KIND_TEXTURE) {
        note_read(context, id, SLOT_STORAGE, 0);
        return;
    }
    const webgl_texture *texture = (const webgl_texture *)attachment->object;
    if (webgl_is_2(context)) {
        note_read(context, id, SLOT_TEXTURE_PARAMETER, GL_TEXTURE_BASE_LEVEL);
        note_read(context, id, SLOT_TEXTURE_PARAMETER, GL_TEXTURE_MAX_LEVEL);
    }
    if (attachment->level != texture->first_level) {
        note_read(context, id, SLOT_STORAGE, SLOT_EVERY);
        return;
    }
    for (uint32_t face = 0; face < texture->face_count; face++) {
        note_read(context, id, SLOT_STORAGE, texture_surface(texture, face, attachment->level).image);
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

static void note_cleared(const webgl_context *context, surface target, aspect part, bool is_unmasked) {
    if (context->settings.rasterizer_discard) {
        return;
    }
    if (is_unmasked && context->settings.scissor_test) {
        note_area(context, target, part, rectangle_of(context->settings.scissor));
    } else {
        note_content(context, is_unmasked ? ACCESS_WRITE : ACCESS_MODIFY, target, part);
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

static bool lies_within(webgl_span span, uint32_t length) {
    return MIN(span.from, span.to) >= 0 && MAX(span.from, span.to) <= (int64_t)length;
}

/* The part of a blit's destination that the scissor test leaves. */
static webgl_rectangle blitted_area(const webgl_context *context, const webgl_span spans[2]) {
    const api_settings *settings = &context->settings;
    int64_t starts[2];
    int64_t ends[2];
    for (size_t axis = 0; axis < 2; axis++) {
        starts[axis] = MIN(spans[axis].from, spans[axis].to);
        ends[axis] = MAX(spans[axis].from, spans[axis].to);
        if (settings->scissor_test) {
            starts[axis] = MAX(starts[axis], settings->scissor[axis]);
            ends[axis] = MIN(ends[axis], (int64_t)settings->scissor[axis] + settings->scissor[axis + 2]);
        }
    }
    return (webgl_rectangle){(int32_t)starts[0], (int32_t)starts[1], (int32_t)MAX(ends[0] - starts[0], 0),
                             (int32_t)MAX(ends[1] - starts[1], 0)};
}

/* Nothing is copied from outside the source, nor from a part that the drawing buffer lacks. */
static void note_copied(const webgl_context *context, const webgl_blit *blit, surface source, surface target,
                        aspect part) {
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    bool has_part = context->read_framebuffer || part == ASPECT_COLOR ||
                    (part == ASPECT_DEPTH ? canvas->depth : canvas->stencil);
    if (!target.owner || !has_part) {
        return;
    }
    note_content(context, ACCESS_READ, source, part);
    if (lies_within(blit->source[0], source.width) && lies_within(blit->source[1], source.height) &&
        !context->settings.rasterizer_discard) {
        note_area(context, target, part, blitted_area(context, blit->destination));
    } else {
        note_content(context, ACCESS_MODIFY, target, part);
    }
}

void note_blit(const webgl_context *context, const webgl_blit *blit) {
    const webgl_framebuffer *source = context->read_framebuffer;
    for (uint32_t i = 0; blit->mask & GL_COLOR_BUFFER_BIT && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        note_copied(context, blit, read_surface(context), drawn_surface(context, i), ASPECT_COLOR);
    }
    if (blit->mask & GL_DEPTH_BUFFER_BIT) {
        note_copied(context, blit, test_surface_of(context, source, WEBGL_DEPTH_POINT),
                    test_surface(context, WEBGL_DEPTH_POINT), ASPECT_DEPTH);
    }
    if (blit->mask & GL_STENCIL_BUFFER_BIT) {
        note_copied(context, blit, test_surface_of(context, source, WEBGL_STENCIL_POINT),
                    test_surface(context, WEBGL_STENCIL_POINT), ASPECT_STENCIL);
    }
}

/* Of several views, only the first is reset. */
void note_reset(const webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point) {
    surface target = framebuffer ? attached_surface(framebuffer, point) : canvas_surface(context);
    target.last_layer = target.first_layer;
    if (point < WEBGL_DEPTH_POINT) {
        note_content(context, ACCESS_WRITE, target, ASPECT_COLOR);
    } else {
        note_content(context, ACCESS_WRITE, target, ASPECT_DEPTH);
        note_content(context, ACCESS_WRITE, target, ASPECT_STENCIL);
    }
}

static bool is_few_triangles(const webgl_draw *draw) {
    return draw && draw->instances == 1 && draw->mode >= GL_TRIANGLES &&
           draw->count <= MOST_PAINTING_VERTICES;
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
    return target.owner && target.first_layer == target.last_layer && writes_all_channels(context, 0) &&
           (!blending->blend || ignores_target) &&
           (!settings->stencil_test || !webgl_framebuffer_bits(context, WEBGL_STENCIL)) &&
           (!settings->scissor_test || covers(rectangle_of(settings->scissor), target)) &&
           covers(rectangle_of(settings->viewport), target);
}

/* The result may then fall and rise again with what the target held, so black and white do not bound it. */
static bool blends_by_target(const api_settings *settings) {
    bool does = false;
    for (size_t i = 0; settings->blend && i < COUNT_OF(settings->blend_func); i++) {
        does |= settings->blend_func[i] >= GL_DST_ALPHA && settings->blend_func[i] <= GL_SRC_ALPHA_SATURATE;
    }
    return does;
}

static bool changes_stencil(const uint32_t operations[3], uint32_t mask) {
    return mask & UINT8_MAX &&
           (operations[0] != GL_KEEP || operations[1] != GL_KEEP || operations[2] != GL_KEEP);
}

/* Engines leave the test on with settings that do nothing, in targets whose stencil they never clear. */
static void note_stencil_test(const webgl_context *context) {
    const api_settings *settings = &context->settings;
    surface stencil = test_surface(context, WEBGL_STENCIL_POINT);
    if (settings->stencil_func != GL_ALWAYS || settings->back_stencil_func != GL_ALWAYS) {
        note_content(context, ACCESS_READ, stencil, ASPECT_STENCIL);
    }
    if (changes_stencil(settings->stencil_op, settings->stencil_mask) ||
        changes_stencil(settings->back_stencil_op, settings->back_stencil_mask)) {
        note_content(context, ACCESS_MODIFY, stencil, ASPECT_STENCIL);
    }
}

void note_draw_targets(const webgl_context *context, const webgl_draw *single_draw) {
    const api_settings *settings = &context->settings;
    note_layout(context, BINDING_DRAW_FRAMEBUFFER);
    if (settings->rasterizer_discard) {
        return;
    }
    if (context->occlusion_query) {
        note_modify(context, context->occlusion_query->object.id, SLOT_RESULT, 0);
    }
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
        note_stencil_test(context);
    }
    bool paints = !tests_depth && is_few_triangles(single_draw) && may_paint_over(context);
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        surface target = drawn_surface(context, i);
        if (!target.owner || !written_channels(context, i)) {
            continue;
        }
        if (blends_by_target(webgl_buffer_settings(context, i))) {
            note_content(context, ACCESS_READ, target, ASPECT_COLOR);
        }
        note_content(context, paints ? ACCESS_PAINT : ACCESS_MODIFY, target, ASPECT_COLOR);
    }
}
