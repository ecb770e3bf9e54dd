/* The state of what is drawn to: renderbuffers, framebuffers and the drawing buffer. */
#ifndef WEBGL_STATE_TARGETS_H
#define WEBGL_STATE_TARGETS_H

#include "webgl/state/textures.h"

typedef struct webgl_renderbuffer {
    webgl_object object;
    webgl_image image;
} webgl_renderbuffer;

typedef struct webgl_attachment {
    webgl_object *object; /* A texture, a renderbuffer or NULL. */
    uint32_t texture_target; /* A cube map's face, or else the texture's target. 0 for a renderbuffer. */
    uint32_t level;
    uint32_t layer;      /* Of a 3D or array texture. With views, the first. */
    uint32_t view_count; /* 0 unless it was attached for multiview. */
} webgl_attachment;

/* Attachment points, after the colour ones. */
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

    /* Derived by webgl_framebuffer_status. The masks have a bit for each colour buffer that is drawn to. */
    uint64_t checked_version;
    uint32_t status;
    uint32_t drawn_mask;
    uint32_t float32_mask;
    uint32_t int_mask;
    uint32_t uint_mask;
    uint32_t view_count; /* 1 without multiview. */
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
    uint32_t draw_buffer; /* GL_BACK or GL_NONE. */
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

/* NULL when nothing is attached. */
const webgl_image *webgl_attachment_image(const webgl_attachment *attachment);

/* Of a bound framebuffer. GL_FRAMEBUFFER_COMPLETE for NULL, which is the drawing buffer. */
uint32_t webgl_framebuffer_status(webgl_context *context, webgl_framebuffer *framebuffer);

/* A colour buffer of what draws go to, and the one that reads come from. Its format is NULL when there is
 * none. */
webgl_image webgl_color_image(const webgl_context *context, uint32_t index);
webgl_image webgl_read_image(const webgl_context *context);

/* The bits of a webgl_channel in what draws go to. */
uint32_t webgl_framebuffer_bits(const webgl_context *context, uint32_t channel);

#endif
