/* Framebuffer completeness (ES 2.0, 4.4.5, and WebGL 6.8), and what a framebuffer is made of. */
#include "webgl/images/framebuffers.h"
#include "webgl/images/textures.h"

const webgl_image *webgl_attachment_image(const webgl_attachment *attachment) {
    if (!attachment->object) {
        return NULL;
    }
    if (attachment->object->kind == REEL_KIND_RENDERBUFFER) {
        return &((const webgl_renderbuffer *)attachment->object)->image;
    }
    return webgl_texture_image((const webgl_texture *)attachment->object, attachment->texture_target,
                               attachment->level);
}

static webgl_image color_image(const webgl_context *context, const webgl_framebuffer *framebuffer,
                               uint32_t index) {
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    if (!framebuffer) {
        return (webgl_image){index == 0 ? canvas->format : NULL, canvas->width, canvas->height, 1};
    }
    const webgl_image *image = webgl_attachment_image(&framebuffer->attachments[index]);
    return image ? *image : (webgl_image){0};
}

webgl_image webgl_color_image(const webgl_context *context, uint32_t index) {
    return color_image(context, context->draw_framebuffer, index);
}

webgl_image webgl_read_image(const webgl_context *context) {
    return color_image(context, context->read_framebuffer, 0);
}

uint32_t webgl_framebuffer_bits(const webgl_context *context, uint32_t channel) {
    if (channel & WEBGL_RGBA) {
        return webgl_channel_bits(webgl_color_image(context, 0).format, channel);
    }
    if (!context->draw_framebuffer) {
        return channel == WEBGL_DEPTH ? 24 * context->drawing_buffer.depth
                                      : 8 * context->drawing_buffer.stencil;
    }
    for (size_t point = WEBGL_DEPTH_POINT; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_image *image = webgl_attachment_image(&context->draw_framebuffer->attachments[point]);
        if (image) {
            return webgl_channel_bits(image->format, channel);
        }
    }
    return 0;
}

webgl_rectangle clip_to_framebuffer(const webgl_context *context, webgl_rectangle area) {
    webgl_image image = webgl_read_image(context);
    int64_t left = area.x > 0 ? area.x : 0;
    int64_t bottom = area.y > 0 ? area.y : 0;
    int64_t right = (int64_t)area.x + area.width;
    int64_t top = (int64_t)area.y + area.height;
    right = right < image.width ? right : image.width;
    top = top < image.height ? top : image.height;
    if (left >= right || bottom >= top) {
        return (webgl_rectangle){0};
    }
    return (webgl_rectangle){(int32_t)left, (int32_t)bottom, (int32_t)(right - left),
                             (int32_t)(top - bottom)};
}

static bool is_attachment_complete(const webgl_context *context, const webgl_attachment *attachment,
                                   size_t point) {
    const webgl_image *image = webgl_attachment_image(attachment);
    if (!image->format || image->width == 0 || image->height == 0) {
        return false;
    }
    /* WebGL 6.36, and OES_fbo_render_mipmap. */
    if (attachment->object->kind == REEL_KIND_TEXTURE) {
        const webgl_texture *texture = (const webgl_texture *)attachment->object;
        if (!webgl_level_is_attachable(texture, attachment->level)) {
            return false;
        }
    }
    switch (point) {
    case WEBGL_DEPTH_POINT:
        return image->format->channels == WEBGL_DEPTH;
    case WEBGL_STENCIL_POINT:
        return image->format->channels == WEBGL_STENCIL;
    case WEBGL_DEPTH_STENCIL_POINT:
        return image->format->channels == (WEBGL_DEPTH | WEBGL_STENCIL);
    default:
        return webgl_has(context, image->format->drawn_with) &&
               !context->profile.undrawable[image->format - webgl_formats];
    }
}

/* Colour buffers must be distinct images with pixels of one size. */
static bool clashes_with_earlier_color(const webgl_framebuffer *framebuffer, size_t point) {
    const webgl_image *image = webgl_attachment_image(&framebuffer->attachments[point]);
    for (size_t earlier = 0; earlier < point; earlier++) {
        const webgl_image *other = webgl_attachment_image(&framebuffer->attachments[earlier]);
        if (other && (other == image || other->format->size != image->format->size)) {
            return true;
        }
    }
    return false;
}

static uint32_t status_by_rules(const webgl_context *context, const webgl_framebuffer *framebuffer) {
    const webgl_attachment *attachments = framebuffer->attachments;
    int depth_or_stencil_count = 0;
    for (size_t point = WEBGL_DEPTH_POINT; point < WEBGL_ATTACHMENT_POINTS; point++) {
        depth_or_stencil_count += attachments[point].object != NULL;
    }
    if (depth_or_stencil_count > 1) {
        return GL_FRAMEBUFFER_UNSUPPORTED;
    }
    const webgl_image *first = NULL;
    bool sizes_differ = false;
    for (size_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_image *image = webgl_attachment_image(&attachments[point]);
        if (!image) {
            continue;
        }
        if (!is_attachment_complete(context, &attachments[point], point)) {
            return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
        }
        if (point < WEBGL_DEPTH_POINT && clashes_with_earlier_color(framebuffer, point)) {
            return GL_FRAMEBUFFER_UNSUPPORTED;
        }
        first = first ? first : image;
        sizes_differ |= image->width != first->width || image->height != first->height;
    }
    if (!first) {
        return GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
    }
    return sizes_differ ? GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS : GL_FRAMEBUFFER_COMPLETE;
}

uint32_t webgl_framebuffer_status(webgl_context *context, webgl_framebuffer *framebuffer) {
    if (!framebuffer) {
        return GL_FRAMEBUFFER_COMPLETE;
    }
    if (framebuffer->checked_version == context->storage_version) {
        return framebuffer->status;
    }
    framebuffer->checked_version = context->storage_version;
    framebuffer->status = status_by_rules(context, framebuffer);
    framebuffer->drawn_mask = 0;
    framebuffer->float32_mask = 0;
    framebuffer->view_count = 1;
    framebuffer->has_rgb_floats = false;
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        const webgl_format *format = color_image(context, framebuffer, i).format;
        if (format && framebuffer->draw_buffers[i] != GL_NONE) {
            framebuffer->drawn_mask |= 1U << i;
            framebuffer->float32_mask |= (uint32_t)(format->type == GL_FLOAT) << i;
            framebuffer->has_rgb_floats |= webgl_format_is_rgb_float(format);
        }
    }
    if (framebuffer->refused_version == context->storage_version) {
        framebuffer->status = GL_FRAMEBUFFER_UNSUPPORTED;
    }
    framebuffer->is_undrawable =
        framebuffer->status == GL_FRAMEBUFFER_COMPLETE && !backend_of(context)->attach(context, framebuffer);
    return framebuffer->status;
}

void framebuffer_stop_at_undrawable(webgl_context *context, const webgl_framebuffer *framebuffer) {
    const webgl_format *color = color_image(context, framebuffer, 0).format;
    const char *feature = "this combination of attachments";
    if (color && webgl_format_is_float(color)) {
        feature = api_extension_names[color->drawn_with];
    }
    webgl_fail(context, REEL_ERROR_UNSUPPORTED,
               "the trace uses framebuffer#%u, and the driver lacks %s; replay it on another driver",
               webgl_id(framebuffer), feature);
}

/*
 * WebGL 6.8 and the extensions promise one RGBA texture, with depth, with depth and stencil, or alone.
 * OES_texture_float promises no rendering, and Chromium refuses some of its textures.
 */
static bool is_guaranteed(const webgl_context *context) {
    const webgl_attachment *attachments = context->draw_framebuffer->attachments;
    const webgl_format *color = webgl_color_image(context, 0).format;
    for (size_t point = 1; point < WEBGL_DEPTH_POINT; point++) {
        if (attachments[point].object) {
            return false;
        }
    }
    return color && color->format == GL_RGBA && color->size >= 4 && color->type != GL_FLOAT &&
           !attachments[WEBGL_STENCIL_POINT].object;
}

bool framebuffer_refuse(webgl_context *context, uint32_t status) {
    webgl_framebuffer *framebuffer = context->draw_framebuffer;
    if (!framebuffer ||
        (status != GL_FRAMEBUFFER_UNSUPPORTED && status != GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT)) {
        return false;
    }
    note_modify(context, context->id, SLOT_LIFE, 0);
    bool is_complete = status_by_rules(context, framebuffer) == GL_FRAMEBUFFER_COMPLETE;
    bool has_undrawable = false;
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        const webgl_format *format = webgl_color_image(context, i).format;
        if (webgl_format_is_rgb_float(format)) {
            context->profile.undrawable[format - webgl_formats] |= is_complete;
            has_undrawable |= context->profile.undrawable[format - webgl_formats];
        }
    }
    if (has_undrawable) {
        context->storage_version += is_complete;
        return true;
    }
    if (is_complete && status == GL_FRAMEBUFFER_UNSUPPORTED && !is_guaranteed(context)) {
        framebuffer->refused_version = context->storage_version;
        framebuffer->checked_version = 0;
        return true;
    }
    return false;
}
