/* The images and buffers that calls go to, told apart from all others of a trace. */
#ifndef ANALYSIS_TARGET_H
#define ANALYSIS_TARGET_H

#include "api/describe.h"
#include "webgl/access.h"
#include "webgl/state.h"

#include <glreel/record.h>

enum {
    COLOR_POINTS = (1 << WEBGL_MAX_DRAW_BUFFERS) - 1 /* In a mask with a bit for each attachment point. */
};

/* Every member is a word, so two can be compared with memcmp. */
typedef struct image_key {
    uint32_t owner; /* The id of a texture or renderbuffer, or of the context for its canvas. 0 for none. */
    uint32_t face;
    uint32_t level;
    uint32_t layer;
    uint32_t width;
    uint32_t height;
} image_key;

typedef struct bound_image {
    image_key key;
    const webgl_object *object; /* NULL for a canvas. */
    const webgl_format *format;
    uint32_t point;   /* Of attachment: a colour, depth or stencil. */
    uint32_t samples; /* 1 or more, as is the next. */
    uint32_t views;   /* The layers from the key's on. */
} bound_image;

/* Of a framebuffer, or of the canvas for NULL. Zeroed when nothing is there. */
bound_image attached_image(const webgl_context *context, const webgl_framebuffer *framebuffer,
                           uint32_t point);

/* These three take NULL and lost contexts too. */

/* The points of the colour images that are drawn to; or else that of depth, stencil or any colour. */
uint32_t target_points(const webgl_context *context);

/* The first of those, but any colour before depth: a pass for depth alone belongs with the one that follows.
 */
bound_image bound_target(const webgl_context *context);

/* Or else stencil. */
image_key bound_depth(const webgl_context *context);

/* What a blit or a read takes for this point of its destination. */
bound_image source_image(const webgl_context *context, uint32_t point);

/* The points with images that a draw, clear or blit is aimed at, whatever the write masks. */
uint32_t aimed_points(const webgl_context *context, const reel_record *record);

/* What a valid clear or blit reaches. It is empty for a clear that the rasterizer discards. */
webgl_rectangle painted_area(const webgl_context *context, const reel_record *record);

/* How the context spells its constants. It may be NULL. */
static inline describe_style naming_of(const webgl_context *context) {
    return context && webgl_is_2(context) ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF;
}

/* Of the image's own part, such as the depth of depth and stencil, with all samples and views. */
uint64_t image_bytes(const bound_image *image, uint64_t pixels);

/* What is bound to a target like GL_UNIFORM_BUFFER, or NULL. */
const webgl_buffer *buffer_at(const webgl_context *context, uint32_t target);

/* The buffer that a valid upload, copy or read into a pixel buffer writes. NULL for other records. */
const webgl_buffer *written_buffer(const webgl_context *context, const reel_record *record);

/* The texture whose images a valid upload, copy or generateMipmap writes. NULL for other records. */
const webgl_texture *written_texture(const webgl_context *context, const reel_record *record);

static inline bool same_image(image_key first, image_key second) {
    return memcmp(&first, &second, sizeof first) == 0;
}

static inline bool is_blit(const reel_record *record) {
    return record->function->opcode == REEL_OP_blitFramebuffer;
}

static inline bool is_clear(const reel_record *record) {
    return record->function->flags & (REEL_FLAG_CLEAR | REEL_FLAG_PAINTS) && !is_blit(record);
}

/* A draw, a clear or a blit. */
static inline bool is_painting(const reel_record *record) {
    return record->function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR | REEL_FLAG_PAINTS);
}

static inline bool is_invalidation(const reel_record *record) {
    return record->function->opcode == REEL_OP_invalidateFramebuffer ||
           record->function->opcode == REEL_OP_invalidateSubFramebuffer;
}

#endif
