/* Reads any texture or target back as a picture, and changes none of them. */
#ifndef RESOLVE_READBACK_H
#define RESOLVE_READBACK_H

#include "base/picture.h"
#include "webgl/session.h"

typedef struct readback {
    picture image; /* The caller frees it. Empty when the image has nothing to show, such as stencil alone. */
    bool is_depth;
    float nearest; /* For depth: the values that black and the lightest grey stand for. */
    float farthest;
} readback;

/* False where nothing is drawn, so that no image can be read. The context may be NULL. */
bool readback_has_driver(const webgl_context *context);

/*
 * Reads an image of a texture or a renderbuffer of the current context. `slice` is the face of a cube map, or
 * the layer of a 3D or array texture. Colours are as a shader samples them, cut to the range 0 to 1, and sRGB
 * stays encoded. Integers are cut to the range 0 to 255, and samples are averaged. Depth is grey, stretched
 * over the values below 1; 1 is white. A back end without WebGL 2 shows no depth renderbuffer, and no level
 * but the first. With `object` NULL, reads the drawing buffer's depth; reel_replayer_read_canvas gives its
 * colour.
 */
reel_status readback_image(webgl_context *context, const webgl_object *object, uint32_t slice, uint32_t level,
                           readback *result, reel_error *error);

/*
 * Replaces `values` with the exact RGBA pixels of a colour image that can be drawn to, in the layout of
 * webgl_plain_read_layout. It is left empty for any other. With `object` NULL, reads the drawing buffer.
 */
reel_status readback_values(webgl_context *context, const webgl_object *object, uint32_t slice,
                            uint32_t level, bytes *values, reel_error *error);

/*
 * Replaces `words` with the exact texels of any image of a texture, as a shader samples them: a float or an
 * integer for each channel in the mask of webgl_channel colours. Depth is red. It is left empty when the
 * image has nothing to show, and on a back end without WebGL 2.
 */
reel_status readback_words(webgl_context *context, const webgl_texture *texture, uint32_t slice,
                           uint32_t level, uint32_t channels, bytes *words, reel_error *error);

static inline uint32_t readback_slice(const webgl_attachment *attachment) {
    bool is_face = attachment->texture_target && !webgl_attachment_is_layer(attachment);
    return is_face ? webgl_face_index((const webgl_texture *)attachment->object, attachment->texture_target)
                   : attachment->layer;
}

#endif
