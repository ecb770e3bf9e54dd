/* The state of textures, samplers and texture units. */
#ifndef WEBGL_STATE_TEXTURES_H
#define WEBGL_STATE_TEXTURES_H

#include "webgl/state/object.h"

enum {
    WEBGL_CUBE_FACES = 6
};

/* A level of a texture, or the storage of a renderbuffer. */
typedef struct webgl_image {
    const webgl_format *format; /* NULL until it is defined. */
    uint32_t width;
    uint32_t height;
} webgl_image;

typedef enum webgl_texture_kind {
    WEBGL_TEXTURE_2D,
    WEBGL_TEXTURE_CUBE,
    WEBGL_TEXTURE_KINDS,
} webgl_texture_kind;

/* The names that go with one kind of texture. */
typedef struct webgl_texture_target {
    uint32_t target;
    uint32_t binding; /* For getParameter. */
    uint32_t sampler; /* The type of uniform. */
    uint32_t first_face;
    uint32_t face_count;
} webgl_texture_target;

extern const webgl_texture_target webgl_texture_targets[WEBGL_TEXTURE_KINDS];

typedef struct webgl_texture {
    webgl_object object;
    uint32_t target; /* Fixed by its first binding, as are the next three. */
    webgl_texture_kind kind;
    uint32_t face_count;
    webgl_image (*images)[WEBGL_MAX_LEVELS]; /* By face and level. */
    uint32_t min_filter;
    uint32_t mag_filter;
    uint32_t wrap_s;
    uint32_t wrap_t;
    float max_anisotropy;
    bool is_complete; /* Apart from filtering floats; see webgl_texture_is_sampled. */
    bool is_missing;
} webgl_texture;

typedef struct webgl_texture_unit {
    webgl_texture *textures[WEBGL_TEXTURE_KINDS];
} webgl_texture_unit;

static inline uint32_t webgl_face_index(const webgl_texture *texture, uint32_t image_target) {
    return image_target - webgl_texture_targets[texture->kind].first_face;
}

static inline uint32_t webgl_face_target(const webgl_texture *texture, uint32_t face) {
    return webgl_texture_targets[texture->kind].first_face + face;
}

static inline webgl_image *webgl_texture_image(const webgl_texture *texture, uint32_t image_target,
                                               uint32_t level) {
    return &texture->images[webgl_face_index(texture, image_target)][level];
}

static inline bool webgl_texture_interpolates(const webgl_texture *texture) {
    return texture->mag_filter != GL_NEAREST ||
           (texture->min_filter != GL_NEAREST && texture->min_filter != GL_NEAREST_MIPMAP_NEAREST);
}

/* False for a texture that samples as opaque black, and for NULL. */
bool webgl_texture_is_sampled(const webgl_context *context, const webgl_texture *texture);

#endif
