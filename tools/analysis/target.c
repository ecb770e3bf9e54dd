/* Finds the images of the bound framebuffers, and the objects that a call writes. */
#include "analysis/target.h"

#include "shapes/shapes.h"
#include "webgl/images/framebuffers.h"

#include <math.h>

enum {
    DEPTH_POINTS = 1 << WEBGL_DEPTH_POINT,
    STENCIL_POINTS = 1 << WEBGL_STENCIL_POINT,
};

bound_image attached_image(const webgl_context *context, const webgl_framebuffer *framebuffer,
                           uint32_t point) {
    bool is_shared = framebuffer && point >= WEBGL_DEPTH_POINT && !framebuffer->attachments[point].object;
    uint32_t place = is_shared ? WEBGL_DEPTH_STENCIL_POINT : point;
    webgl_image image = framebuffer_image(context, framebuffer, place);
    if (!image.format) {
        return (bound_image){0};
    }
    bound_image found = {.key = {context->id, .width = image.width, .height = image.height},
                         .format = image.format,
                         .point = point,
                         .samples = context->drawing_buffer.samples,
                         .views = 1};
    if (framebuffer) {
        const webgl_attachment *attachment = &framebuffer->attachments[place];
        found.object = attachment->object;
        found.key.owner = attachment->object->id;
        found.key.level = attachment->level;
        found.key.layer = attachment->layer;
        found.samples = webgl_attachment_samples(attachment);
        found.views = attachment->view_count ? attachment->view_count : 1;
        if (attachment->texture_target) {
            found.key.face =
                webgl_face_index((const webgl_texture *)found.object, attachment->texture_target);
        }
    }
    found.samples = found.samples ? found.samples : 1;
    return found;
}

static uint32_t with_images(const webgl_context *context, uint32_t points) {
    for (uint32_t rest = points; rest; rest &= rest - 1) {
        if (!attached_image(context, context->draw_framebuffer, (uint32_t)__builtin_ctz(rest)).format) {
            points &= ~(rest & -rest);
        }
    }
    return points;
}

/* The framebuffer's own mask is right only while it is complete. */
static uint32_t drawn_points(const webgl_context *context) {
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    uint32_t points = !framebuffer && context->drawing_buffer.draw_buffer != GL_NONE;
    for (uint32_t i = 0; framebuffer && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        points |= (uint32_t)(framebuffer->draw_buffers[i] != GL_NONE) << i;
    }
    return with_images(context, points);
}

uint32_t target_points(const webgl_context *context) {
    if (!context || context->is_lost) {
        return 0;
    }
    uint32_t drawn = context->draw_framebuffer ? drawn_points(context) : 1;
    if (drawn) {
        return drawn;
    }
    uint32_t others = with_images(context, DEPTH_POINTS | STENCIL_POINTS);
    others = others ? others : with_images(context, COLOR_POINTS);
    return others & -others;
}

static bound_image first_image(const webgl_context *context, uint32_t points) {
    return points ? attached_image(context, context->draw_framebuffer, (uint32_t)__builtin_ctz(points))
                  : (bound_image){0};
}

bound_image bound_target(const webgl_context *context) {
    uint32_t points = target_points(context);
    uint32_t colors = points & ~COLOR_POINTS ? with_images(context, COLOR_POINTS) : 0;
    return first_image(context, colors ? colors : points);
}

image_key bound_depth(const webgl_context *context) {
    bool is_running = context && !context->is_lost;
    return first_image(context, is_running ? with_images(context, DEPTH_POINTS | STENCIL_POINTS) : 0).key;
}

bound_image source_image(const webgl_context *context, uint32_t point) {
    const webgl_framebuffer *framebuffer = context->read_framebuffer;
    if (point >= WEBGL_DEPTH_POINT || !framebuffer) {
        return attached_image(context, framebuffer, point >= WEBGL_DEPTH_POINT ? point : 0);
    }
    return framebuffer->read_buffer == GL_NONE
               ? (bound_image){0}
               : attached_image(context, framebuffer, framebuffer->read_buffer - GL_COLOR_ATTACHMENT0);
}

static uint32_t points_of(bool has_depth, bool has_stencil, uint32_t colors) {
    return (has_depth ? DEPTH_POINTS : 0) | (has_stencil ? STENCIL_POINTS : 0) | colors;
}

static uint32_t named_points(const webgl_context *context, const reel_record *record) {
    uint32_t drawn = drawn_points(context);
    if (record->function->flags & REEL_FLAG_DRAW) {
        return points_of(context->settings.depth_test, context->settings.stencil_test, drawn);
    }
    if (record->function->flags & REEL_FLAG_CLEAR || is_blit(record)) {
        int64_t mask = record->args[is_blit(record) ? 8 : 0].integer;
        return points_of(mask & GL_DEPTH_BUFFER_BIT, mask & GL_STENCIL_BUFFER_BIT,
                         mask & GL_COLOR_BUFFER_BIT ? drawn : 0);
    }
    int64_t buffer = record->args[0].integer;
    uint64_t index = (uint64_t)record->args[1].integer;
    if (buffer == GL_COLOR) {
        return index < WEBGL_MAX_DRAW_BUFFERS ? drawn & 1U << index : 0;
    }
    return points_of(buffer != GL_STENCIL, buffer != GL_DEPTH, 0);
}

uint32_t aimed_points(const webgl_context *context, const reel_record *record) {
    return with_images(context, named_points(context, record));
}

/* The pixels along one axis of a blit's destination that have a source. `ends` is x0, y0, x1, y1, twice. */
static void blitted_span(const reel_value *ends, uint32_t source_size, int32_t *start, int32_t *length) {
    double from[] = {(double)ends[0].integer, (double)ends[2].integer};
    double to[] = {(double)ends[4].integer, (double)ends[6].integer};
    double edges[2];
    for (size_t i = 0; i < 2; i++) {
        double inside = fmin(fmax(from[i], 0), source_size);
        double place = to[0] + (inside - from[0]) * (to[1] - to[0]) / (from[1] - from[0]);
        edges[i] = fmin(fmax(round(place), 0), INT32_MAX);
    }
    *start = (int32_t)fmin(edges[0], edges[1]);
    *length = (int32_t)fabs(edges[1] - edges[0]);
}

webgl_rectangle painted_area(const webgl_context *context, const reel_record *record) {
    const api_settings *settings = &context->settings;
    image_key size = bound_target(context).key;
    webgl_rectangle area = {0, 0, (int32_t)size.width, (int32_t)size.height};
    if (is_blit(record)) {
        uint32_t points = aimed_points(context, record);
        image_key source = source_image(context, points ? (uint32_t)__builtin_ctz(points) : 0).key;
        webgl_rectangle copied;
        blitted_span(&record->args[0], source.width, &copied.x, &copied.width);
        blitted_span(&record->args[1], source.height, &copied.y, &copied.height);
        area = rectangle_intersection(area, copied);
    } else if (settings->rasterizer_discard) {
        return (webgl_rectangle){0};
    }
    const int32_t *box = settings->scissor;
    return settings->scissor_test
               ? rectangle_intersection(area, (webgl_rectangle){box[0], box[1], box[2], box[3]})
               : area;
}

uint64_t image_bytes(const bound_image *image, uint64_t pixels) {
    uint32_t size = image->format->size;
    if (image->point >= WEBGL_DEPTH_POINT) {
        size = webgl_channel_bits(image->format,
                                  image->point == WEBGL_DEPTH_POINT ? WEBGL_DEPTH : WEBGL_STENCIL) /
               8;
    }
    return pixels * size * image->samples * image->views;
}

const webgl_buffer *buffer_at(const webgl_context *context, uint32_t target) {
    switch (target) {
    case GL_ARRAY_BUFFER:
        return context->array_buffer;
    case GL_ELEMENT_ARRAY_BUFFER:
        return context->vertex_array->element_buffer;
    case GL_UNIFORM_BUFFER:
        return context->uniform_buffer;
    case GL_COPY_READ_BUFFER:
        return context->copy_read_buffer;
    case GL_COPY_WRITE_BUFFER:
        return context->copy_write_buffer;
    case GL_PIXEL_PACK_BUFFER:
        return context->pack_buffer;
    case GL_PIXEL_UNPACK_BUFFER:
        return context->unpack_buffer;
    case GL_TRANSFORM_FEEDBACK_BUFFER:
        return context->feedback_buffer;
    default:
        return NULL;
    }
}

static const webgl_texture *texture_at(const webgl_context *context, uint32_t target) {
    for (webgl_texture_kind kind = 0; kind < WEBGL_TEXTURE_KINDS; kind++) {
        const webgl_texture_target *names = &webgl_texture_targets[kind];
        if (target == names->target || target - names->first_face < names->face_count) {
            return context->units[context->active_unit].textures[kind];
        }
    }
    return NULL;
}

const webgl_buffer *written_buffer(const webgl_context *context, const reel_record *record) {
    reel_opcode opcode = record->function->opcode;
    if (opcode == REEL_OP_readPixels_buffer) {
        return context->pack_buffer;
    }
    if (opcode == REEL_OP_copyBufferSubData) {
        return buffer_at(context, (uint32_t)record->args[1].integer);
    }
    return record->function->flags & REEL_FLAG_UPLOAD ? buffer_at(context, (uint32_t)record->args[0].integer)
                                                      : NULL;
}

const webgl_texture *written_texture(const webgl_context *context, const reel_record *record) {
    reel_opcode opcode = record->function->opcode;
    bool writes = record->function->flags & REEL_FLAG_UPLOAD || opcode == REEL_OP_generateMipmap ||
                  opcode == REEL_OP_texStorage2D || opcode == REEL_OP_texStorage3D;
    return writes ? texture_at(context, (uint32_t)record->args[0].integer) : NULL;
}
