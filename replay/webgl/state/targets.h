/* The state of what is drawn to: renderbuffers, framebuffers and the drawing buffer. */
#ifndef WEBGL_STATE_TARGETS_H
#define WEBGL_STATE_TARGETS_H

#include "webgl/state/textures.h"

typedef struct webgl_renderbuffer {
    webgl_object object;
    webgl_image image;
    uint32_t format_name; /* As the page gave it. 0 until then. */
    uint32_t samples;     /* As the implementation rounded them up. 0 without multisampling. */
} webgl_renderbuffer;

typedef struct webgl_attachment {
    webgl_object *object;    /* A texture, a renderbuffer or NULL. */
    uint32_t texture_target; /* A cube map's face, or else the texture's target. 0 for a renderbuffer. */
    uint32_t level;
    uint32_t layer;      /* Of a 3D or array texture. With views, the first. */
    uint32_t view_count; /* 0 unless it was attached for multiview. */
} webgl_attachment;

/* Attachment points, after the colour ones. In WebGL 2 the last stands for the two before it, and is empty.
 */
enum {
    WEBGL_DEPTH_POINT = WEBGL_MAX_DRAW_BUFFERS,
    WEBGL_STENCIL_POINT,
    WEBGL_DEPTH_STENCIL_POINT,
    WEBGL_ATTACHMENT_POINTS,
};

typedef struct webgl_framebuffer {
    webgl_object object;
    webgl_attachment attachments[WEBGL_ATTACHMENT_POINTS];
    uint32_t draw_buffers[WEBGL_MAX_DRAW_BUFFERS];
    uint32_t read_buffer; /* A colour attachment's name, or GL_NONE. */

    /* Derived by webgl_framebuffer_status. The masks have a bit for each colour buffer that is drawn to. */
    uint64_t checked_version;
    uint32_t status;
    uint32_t drawn_mask;
    uint32_t float32_mask;
    uint32_t int_mask;
    uint32_t uint_mask;
    uint32_t view_count; /* 1 without multiview. */
    uint32_t samples;
    bool is_multiview;
    bool has_rgb_floats; /* In a colour buffer that is drawn to. Then all have. */
    bool is_undrawable;  /* It is complete, but the back end cannot draw to it. */

    uint64_t refused_version; /* The storage version at which it was called unsupported. */
} webgl_framebuffer;

typedef struct webgl_drawing_buffer {
    uint32_t width;
    uint32_t height;
    const webgl_format *format; /* Of its colour. */
    uint32_t samples;           /* 0 without antialiasing. */
    bool alpha;
    bool depth;
    bool stencil;
    bool premultiplied_alpha;
    bool is_preserved;
    uint32_t draw_buffer; /* GL_BACK or GL_NONE, as is the next. */
    uint32_t read_buffer;
} webgl_drawing_buffer;

/* WEBGL_ATTACHMENT_POINTS for a name that is none, given the number of colour attachments. */
static inline uint32_t webgl_attachment_point(uint32_t name, uint32_t color_count) {
    switch (name) {
    case GL_DEPTH_ATTACHMENT:
        return WEBGL_DEPTH_POINT;
    case GL_STENCIL_ATTACHMENT:
        return WEBGL_STENCIL_POINT;
    case GL_DEPTH_STENCIL_ATTACHMENT:
        return WEBGL_DEPTH_STENCIL_POINT;
    default:
        return name - GL_COLOR_ATTACHMENT0 < color_count ? name - GL_COLOR_ATTACHMENT0
                                                         : WEBGL_ATTACHMENT_POINTS;
    }
}

static inline bool webgl_attachments_are_equal(const webgl_attachment *a, const webgl_attachment *b) {
    return a->object == b->object && a->texture_target == b->texture_target && a->level == b->level &&
           a->layer == b->layer && a->view_count == b->view_count;
}

static inline bool webgl_attachment_is_layer(const webgl_attachment *attachment) {
    return attachment->texture_target == GL_TEXTURE_3D || attachment->texture_target == GL_TEXTURE_2D_ARRAY;
}

static inline uint32_t webgl_attachment_samples(const webgl_attachment *attachment) {
    bool is_renderbuffer = attachment->object && !attachment->texture_target;
    return is_renderbuffer ? ((const webgl_renderbuffer *)attachment->object)->samples : 0;
}

/* The layout that every colour buffer of the format's kind can be read in. See webgl_read_pixel_size. */
static inline webgl_layout webgl_plain_read_layout(const webgl_format *format) {
    if (webgl_format_is_integer(format)) {
        return (webgl_layout){GL_RGBA_INTEGER, format->component};
    }
    return (webgl_layout){GL_RGBA, webgl_format_is_float(format) ? GL_FLOAT : GL_UNSIGNED_BYTE};
}

/* NULL when nothing is attached. */
const webgl_image *webgl_attachment_image(const webgl_attachment *attachment);

/* Of a bound framebuffer. GL_FRAMEBUFFER_COMPLETE for NULL, which is the drawing buffer. */
uint32_t webgl_framebuffer_status(webgl_context *context, webgl_framebuffer *framebuffer);

/* A colour buffer of what draws go to, and the one that reads come from. Its format is NULL when there is
 * none. */
webgl_image webgl_color_image(const webgl_context *context, uint32_t index);
webgl_image webgl_read_image(const webgl_context *context);

/* What reads come from. NULL for the drawing buffer, and when nothing is there. */
const webgl_attachment *webgl_read_attachment(const webgl_context *context);

/* The bits of a webgl_channel in what draws go to. */
uint32_t webgl_framebuffer_bits(const webgl_context *context, uint32_t channel);

#endif
