/* Framebuffer completeness (ES 3.0, 4.4.4, and WebGL 6.8), and what a framebuffer is made of. */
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

webgl_image framebuffer_image(const webgl_context *context, const webgl_framebuffer *framebuffer,
                              uint32_t point) {
    if (framebuffer) {
        const webgl_image *image = webgl_attachment_image(&framebuffer->attachments[point]);
        return image ? *image : (webgl_image){0};
    }
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    webgl_image image = {point == 0 ? canvas->format : NULL, canvas->width, canvas->height, 1};
    if (point >= WEBGL_DEPTH_POINT && (canvas->depth || canvas->stencil)) {
        image.format = webgl_find_format(WEBGL_FOR_SIZED_IMAGES, GL_DEPTH24_STENCIL8, 0);
    }
    return image;
}

webgl_image webgl_color_image(const webgl_context *context, uint32_t index) {
    return framebuffer_image(context, context->draw_framebuffer, index);
}

const webgl_attachment *webgl_read_attachment(const webgl_context *context) {
    const webgl_framebuffer *framebuffer = context->read_framebuffer;
    if (!framebuffer || framebuffer->read_buffer == GL_NONE) {
        return NULL;
    }
    const webgl_attachment *attachment =
        &framebuffer->attachments[framebuffer->read_buffer - GL_COLOR_ATTACHMENT0];
    return attachment->object ? attachment : NULL;
}

webgl_image webgl_read_image(const webgl_context *context) {
    if (!context->read_framebuffer && context->drawing_buffer.read_buffer != GL_NONE) {
        return framebuffer_image(context, NULL, 0);
    }
    const webgl_attachment *attachment = webgl_read_attachment(context);
    return attachment ? *webgl_attachment_image(attachment) : (webgl_image){0};
}

/* WebGL 1 tells of colour buffer 0, and WebGL 2 of the first that is there. */
static const webgl_format *first_color(const webgl_context *context) {
    const webgl_format *format = webgl_color_image(context, 0).format;
    for (uint32_t i = 1; !format && webgl_is_2(context) && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        format = webgl_color_image(context, i).format;
    }
    return format;
}

uint32_t webgl_framebuffer_bits(const webgl_context *context, uint32_t channel) {
    if (channel & WEBGL_RGBA) {
        return webgl_channel_bits(first_color(context), channel);
    }
    if (!context->draw_framebuffer) {
        return channel == WEBGL_DEPTH ? 24 * context->drawing_buffer.depth
                                      : 8 * context->drawing_buffer.stencil;
    }
    const webgl_attachment *attachments = context->draw_framebuffer->attachments;
    const webgl_attachment *own =
        &attachments[channel == WEBGL_DEPTH ? WEBGL_DEPTH_POINT : WEBGL_STENCIL_POINT];
    const webgl_image *image =
        webgl_attachment_image(own->object ? own : &attachments[WEBGL_DEPTH_STENCIL_POINT]);
    return image ? webgl_channel_bits(image->format, channel) : 0;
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

/* In WebGL 1 an image must have exactly the channels of its point. */
static bool suits_point(const webgl_context *context, const webgl_format *format, size_t point) {
    if (point < WEBGL_DEPTH_POINT) {
        return webgl_can_draw_to(context, format) && !context->profile.undrawable[format - webgl_formats];
    }
    static const uint32_t channels[] = {WEBGL_DEPTH, WEBGL_STENCIL, WEBGL_DEPTH | WEBGL_STENCIL};
    uint32_t needed = channels[point - WEBGL_DEPTH_POINT];
    return webgl_is_2(context) ? (format->channels & needed) != 0 : format->channels == needed;
}

static bool is_attachment_complete(const webgl_context *context, const webgl_attachment *attachment,
                                   size_t point) {
    const webgl_image *image = webgl_attachment_image(attachment);
    uint32_t layer_count = attachment->view_count ? attachment->view_count : 1;
    if (!image->format || image->width == 0 || image->height == 0 ||
        attachment->layer + layer_count > image->depth) {
        return false;
    }
    /* WebGL 6.36, and OES_fbo_render_mipmap. */
    bool is_texture = attachment->object->kind == REEL_KIND_TEXTURE;
    return (!is_texture ||
            webgl_level_is_attachable((const webgl_texture *)attachment->object, attachment->level)) &&
           suits_point(context, image->format, point);
}

/* Colour buffers must be distinct images, and in WebGL 1 have pixels of one size. */
static bool clashes_with_earlier_color(const webgl_context *context, const webgl_attachment *attachments,
                                       size_t point) {
    const webgl_image *image = webgl_attachment_image(&attachments[point]);
    for (size_t earlier = 0; earlier < point; earlier++) {
        const webgl_image *other = webgl_attachment_image(&attachments[earlier]);
        if (other && (webgl_attachments_are_equal(&attachments[earlier], &attachments[point]) ||
                      (!webgl_is_2(context) && other->format->size != image->format->size))) {
            return true;
        }
    }
    return false;
}

/* NULL when nothing is attached. */
static const webgl_attachment *first_attachment(const webgl_framebuffer *framebuffer) {
    for (size_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        if (framebuffer->attachments[point].object) {
            return &framebuffer->attachments[point];
        }
    }
    return NULL;
}

static uint32_t status_of_point(const webgl_context *context, const webgl_attachment *attachment,
                                size_t point, const webgl_attachment *first) {
    if (!is_attachment_complete(context, attachment, point)) {
        return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    }
    if (webgl_attachment_samples(attachment) != webgl_attachment_samples(first)) {
        return GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;
    }
    bool has_same_views = attachment->view_count == first->view_count &&
                          (!first->view_count || attachment->layer == first->layer);
    return has_same_views ? GL_FRAMEBUFFER_COMPLETE : GL_FRAMEBUFFER_INCOMPLETE_VIEW_TARGETS_OVR;
}

/* WebGL 1 allows one of its three points, and WebGL 2 one image. */
static bool depth_clashes_with_stencil(const webgl_context *context, const webgl_attachment *attachments) {
    int count = 0;
    for (size_t point = WEBGL_DEPTH_POINT; point < WEBGL_ATTACHMENT_POINTS; point++) {
        count += attachments[point].object != NULL;
    }
    return count > 1 &&
           !(webgl_is_2(context) &&
             webgl_attachments_are_equal(&attachments[WEBGL_DEPTH_POINT], &attachments[WEBGL_STENCIL_POINT]));
}

/* Of several faults, WebGL 1 names a clash first, and WebGL 2 last. */
static uint32_t status_by_rules(const webgl_context *context, const webgl_framebuffer *framebuffer) {
    const webgl_attachment *attachments = framebuffer->attachments;
    const webgl_attachment *first = first_attachment(framebuffer);
    if (!first) {
        return GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
    }
    const webgl_image *first_image = webgl_attachment_image(first);
    bool tests_clash = depth_clashes_with_stencil(context, attachments);
    bool colors_clash = false;
    bool sizes_differ = false;
    for (size_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_image *image = webgl_attachment_image(&attachments[point]);
        if (!webgl_is_2(context) && (tests_clash || colors_clash)) {
            return GL_FRAMEBUFFER_UNSUPPORTED;
        }
        if (!image) {
            continue;
        }
        uint32_t status = status_of_point(context, &attachments[point], point, first);
        if (status != GL_FRAMEBUFFER_COMPLETE) {
            return status;
        }
        colors_clash |= point < WEBGL_DEPTH_POINT && clashes_with_earlier_color(context, attachments, point);
        sizes_differ |= image->width != first_image->width || image->height != first_image->height;
    }
    if (sizes_differ && !tests_clash) {
        return GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS;
    }
    return tests_clash || colors_clash ? GL_FRAMEBUFFER_UNSUPPORTED : GL_FRAMEBUFFER_COMPLETE;
}

static void describe_colors(const webgl_context *context, webgl_framebuffer *framebuffer) {
    framebuffer->drawn_mask = 0;
    framebuffer->float32_mask = 0;
    framebuffer->int_mask = 0;
    framebuffer->uint_mask = 0;
    framebuffer->has_rgb_floats = false;
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        const webgl_format *format = framebuffer_image(context, framebuffer, i).format;
        if (format && framebuffer->draw_buffers[i] != GL_NONE) {
            framebuffer->drawn_mask |= 1U << i;
            framebuffer->float32_mask |= (uint32_t)(format->type == GL_FLOAT) << i;
            framebuffer->int_mask |= (uint32_t)(format->component == GL_INT) << i;
            framebuffer->uint_mask |= (uint32_t)(format->component == GL_UNSIGNED_INT) << i;
            framebuffer->has_rgb_floats |= webgl_format_is_rgb_float(format);
        }
    }
}

uint32_t webgl_framebuffer_status(webgl_context *context, webgl_framebuffer *framebuffer) {
    if (!framebuffer) {
        return GL_FRAMEBUFFER_COMPLETE;
    }
    if (framebuffer->checked_version == context->storage_version) {
        return framebuffer->status;
    }
    framebuffer->checked_version = context->storage_version;
    bool was_refused = framebuffer->refused_version == context->storage_version;
    framebuffer->status = was_refused ? GL_FRAMEBUFFER_UNSUPPORTED : status_by_rules(context, framebuffer);
    bool is_complete = framebuffer->status == GL_FRAMEBUFFER_COMPLETE;
    const webgl_attachment *first = is_complete ? first_attachment(framebuffer) : NULL;
    framebuffer->samples = first ? webgl_attachment_samples(first) : 0;
    framebuffer->is_multiview = first && first->view_count;
    framebuffer->view_count = framebuffer->is_multiview ? first->view_count : 1;
    describe_colors(context, framebuffer);
    framebuffer->is_undrawable = is_complete && !backend_of(context)->attach(context, framebuffer);
    return framebuffer->status;
}

void framebuffer_stop_at_undrawable(webgl_context *context, const webgl_framebuffer *framebuffer) {
    const webgl_format *color = framebuffer_image(context, framebuffer, 0).format;
    const char *feature = "this combination of attachments";
    if (framebuffer->is_multiview) {
        feature = api_extension_names[API_OVR_multiview2];
    } else if (color && color->drawn_with < API_EXTENSION_COUNT) {
        feature = api_extension_names[color->drawn_with];
    }
    webgl_fail(context, REEL_ERROR_UNSUPPORTED,
               "the trace uses framebuffer#%u, and the driver lacks %s; replay it on another driver",
               webgl_id(framebuffer), feature);
}

/*
 * WebGL 6.8 and the extensions promise one RGBA texture, with depth, with depth and stencil, or alone.
 * WEBGL_draw_buffers promises the same for several of bytes.
 * OES_texture_float promises no rendering, and Chromium refuses some of its textures.
 */
static bool is_guaranteed(const webgl_context *context) {
    const webgl_attachment *attachments = context->draw_framebuffer->attachments;
    const webgl_format *color = webgl_color_image(context, 0).format;
    for (uint32_t point = 1; point < WEBGL_DEPTH_POINT; point++) {
        const webgl_format *other = webgl_color_image(context, point).format;
        if (other && (other != color || other->type != GL_UNSIGNED_BYTE)) {
            return false;
        }
    }
    return color && color->format == GL_RGBA && color->size >= 4 && color->type != GL_FLOAT &&
           !attachments[WEBGL_STENCIL_POINT].object;
}

bool framebuffer_refuse(webgl_context *context, uint32_t status) {
    webgl_framebuffer *framebuffer = context->draw_framebuffer;
    if (!framebuffer || webgl_is_2(context) ||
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
