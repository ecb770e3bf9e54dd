/*
 * What the WebGL implementation asks of whatever draws. Every request is valid, and the context's state
 * already holds its outcome. Whoever cannot comply calls webgl_fail. replay/resolve turns these requests into
 * the work of <glreel/backend.h>.
 */
#ifndef WEBGL_BACKEND_H
#define WEBGL_BACKEND_H

#include "webgl/access.h"
#include "webgl/state.h"

/* A place in one image of a texture. */
typedef struct webgl_texture_region {
    webgl_texture *texture;
    uint32_t target; /* The texture's, or a cube face. */
    uint32_t level;
    webgl_rectangle area;
    int32_t layer;
    int32_t depth; /* 1 in a texture without layers. */
} webgl_texture_region;

/* An image of the region's size. */
static inline webgl_image webgl_region_image(const webgl_texture_region *region, const webgl_format *format) {
    return (webgl_image){format, (uint32_t)region->area.width, (uint32_t)region->area.height,
                         (uint32_t)region->depth};
}

static inline bool webgl_region_is_empty(const webgl_texture_region *region) {
    return region->area.width == 0 || region->area.height == 0 || region->depth == 0;
}

/* What goes into a region: rows with no gaps but their alignment, or the blocks of a compressed format. */
typedef struct webgl_pixels {
    const void *data; /* When it is NULL, the rest does not count. */
    webgl_layout layout;
    uint32_t alignment;
} webgl_pixels;

typedef struct webgl_draw {
    uint32_t mode;
    uint32_t index_type; /* 0 for a draw without indices. */
    uint32_t first;      /* The first vertex, or the byte offset of the first index. */
    uint32_t count;
    uint32_t instances;
    uint32_t draw_id; /* Its place in a multi-draw call. */
    bool is_instanced;

    /* Transform feedback: the ranges that it fills exactly, in the order of the program's outputs. */
    const webgl_buffer_range *captures;
    uint32_t capture_count;
} webgl_draw;

/* One buffer of what is drawn to, and its new value. */
typedef struct webgl_buffer_clear {
    uint32_t buffer; /* GL_COLOR, GL_DEPTH, GL_STENCIL or GL_DEPTH_STENCIL. */
    uint32_t index;
    uint32_t color_type; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
    webgl_scalar color[4];
    float depth;
    int32_t stencil;
} webgl_buffer_clear;

/* The edges of a blit's rectangle along one axis. With `from` above `to`, it is mirrored. */
typedef struct webgl_span {
    int32_t from;
    int32_t to;
} webgl_span;

typedef struct webgl_blit {
    webgl_span source[2]; /* Across, then up. They may reach outside their framebuffers. */
    webgl_span destination[2];
    uint32_t mask;
    uint32_t filter;
} webgl_blit;

/* A tool may give the session a copy in which it has replaced some functions. */
typedef struct webgl_backend {
    void *user;
    /* Vertex fetches past the end of a buffer are safe. Without this, such a draw never reaches `draw`. */
    bool is_robust;

    /* The context has its initial state. All other requests are for the one that was created or used last. */
    void (*create_context)(void *user, webgl_context *context);
    void (*use_context)(webgl_context *context);
    void (*destroy_context)(webgl_context *context); /* After all its objects. */
    void (*allocate_drawing_buffer)(webgl_context *context);
    void (*clear_drawing_buffer)(webgl_context *context);
    void (*read_drawing_buffer)(webgl_context *context, uint8_t *rgba);
    void (*flush)(webgl_context *context, bool wait);

    void (*create_object)(webgl_context *context, webgl_object *object);
    void (*destroy_object)(webgl_context *context, webgl_object *object);

    /* For a setting, a binding, the canvas's draw buffers, and the slots of an attribute or the bound vertex
     * array. */
    void (*state_changed)(webgl_context *context, slot_kind kind, uint32_t index);

    /* NULL data means zeros, and a depth of 1. */
    void (*allocate_buffer)(webgl_context *context, webgl_buffer *buffer, const void *data);
    void (*update_buffer)(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                          uint32_t size);
    void (*read_buffer)(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                        void *data);
    void (*copy_buffer)(webgl_context *context, const webgl_buffer_range *source,
                        const webgl_buffer_range *target);
    void (*allocate_image)(webgl_context *context, const webgl_texture_region *whole,
                           const webgl_pixels *pixels);
    void (*allocate_storage)(webgl_context *context, webgl_texture *texture); /* All its immutable levels. */
    void (*update_image)(webgl_context *context, const webgl_texture_region *region,
                         const webgl_pixels *pixels);
    void (*copy_image)(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y);
    void (*generate_mipmap)(webgl_context *context, webgl_texture *texture);
    void (*allocate_renderbuffer)(webgl_context *context, webgl_renderbuffer *renderbuffer);

    /* Takes a bound framebuffer's attachments, which are complete by WebGL's rules. False: unsupported. */
    bool (*attach)(webgl_context *context, const webgl_framebuffer *framebuffer);

    /* Also called again for an executable whose attribute locations changed, before it draws. */
    void (*link)(webgl_context *context, webgl_executable *executable);
    void (*unlink)(webgl_context *context, webgl_executable *executable);
    void (*set_uniform)(webgl_context *context, const webgl_location *location, uint32_t count);

    void (*clear)(webgl_context *context, uint32_t mask);
    void (*clear_buffer)(webgl_context *context, const webgl_buffer_clear *clear);
    void (*blit)(webgl_context *context, const webgl_blit *blit);

    /* Gives the image at a point of a complete framebuffer, or of the drawing buffer, its initial contents.
     */
    void (*reset_attachment)(webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point);
    void (*draw)(webgl_context *context, const webgl_draw *draw);

    /* For timers and occlusion. A timestamp has only an end. Reading is false until the result is there. */
    void (*begin_query)(webgl_context *context, webgl_query *query);
    void (*end_query)(webgl_context *context, webgl_query *query);
    bool (*read_query)(webgl_context *context, const webgl_query *query, bool wait, uint64_t *result);

    /* Stretches an RGBA8 picture over colour buffer 0, whatever the state. */
    void (*paint)(webgl_context *context, const reel_image *image);

    /* Tightly packed RGBA from webgl_read_image, in a layout that OpenGL ES 3 promises for its format. */
    void (*read_pixels)(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels);

    /* All of colour buffer 0 of what is drawn to, which is complete, with its values cut to bytes. */
    void (*read_color_buffer)(webgl_context *context, uint8_t *rgba);
} webgl_backend;

/* Stops the replay with this error, unless it has one already. */
void webgl_fail(webgl_context *context, reel_status status, const char *format, ...) REEL_PRINTF(3);
void webgl_out_of_memory(webgl_context *context);

#endif
