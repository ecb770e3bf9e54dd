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
    uint32_t depth; /* The layers of a 3D or array texture; else 1. */
} webgl_image;

typedef enum webgl_texture_kind {
    WEBGL_TEXTURE_2D,
    WEBGL_TEXTURE_CUBE,
    WEBGL_TEXTURE_3D,
    WEBGL_TEXTURE_ARRAY,
    WEBGL_TEXTURE_KINDS,
} webgl_texture_kind;

/* The names that go with one kind of texture. */
typedef struct webgl_texture_target {
    uint32_t target;
    uint32_t binding; /* For getParameter. */
    uint32_t extension;
    uint32_t first_face;
    uint32_t face_count;
} webgl_texture_target;

extern const webgl_texture_target webgl_texture_targets[WEBGL_TEXTURE_KINDS];

/* What a type of sampler uniform reads from its texture. */
typedef enum webgl_sample_kind {
    WEBGL_SAMPLE_FLOAT,
    WEBGL_SAMPLE_INT,
    WEBGL_SAMPLE_UINT,
    WEBGL_SAMPLE_SHADOW,
} webgl_sample_kind;

typedef struct webgl_sampler_type {
    uint32_t type;
    webgl_texture_kind texture_kind;
    webgl_sample_kind sample_kind;
} webgl_sampler_type;

/* For a type of uniform that is no sampler, a row whose kind is WEBGL_TEXTURE_KINDS. */
const webgl_sampler_type *webgl_find_sampler_type(uint32_t type);

/* The parameters that a sampler object has, and that a texture has for when no sampler is bound. */
typedef reel_gpu_sampling webgl_sampling;

typedef struct webgl_sampler {
    webgl_object object;
    webgl_sampling sampling;
} webgl_sampler;

typedef struct webgl_texture {
    webgl_object object;
    uint32_t target; /* Fixed by its first binding, as are the next three. */
    webgl_texture_kind kind;
    uint32_t face_count;
    webgl_image (*images)[WEBGL_MAX_LEVELS]; /* By face and level. */
    uint32_t immutable_levels;               /* 0 unless texStorage made its images. */
    webgl_sampling sampling;
    uint32_t base_level; /* As the page set it, as is the next. */
    uint32_t max_level;
    uint32_t depth_stencil_mode;
    bool is_missing;

    /* Derived from the images, and from the base and max level. */
    const webgl_format *format; /* Of the first level, or NULL. */
    uint32_t first_level;       /* The base level in effect. It may be past all images. */
    uint32_t last_level;        /* That mipmaps reach. */
    bool has_base;              /* The first level is there, and alike on all faces. */
    bool has_mipmaps;           /* So are all up to the last. */
    bool is_complete; /* With its own sampling, apart from filtering; see webgl_texture_is_sampled. */
} webgl_texture;

typedef struct webgl_texture_unit {
    webgl_texture *textures[WEBGL_TEXTURE_KINDS];
    webgl_sampler *sampler;
} webgl_texture_unit;

static inline bool webgl_kind_has_layers(webgl_texture_kind kind) {
    return kind == WEBGL_TEXTURE_3D || kind == WEBGL_TEXTURE_ARRAY;
}

static inline uint32_t webgl_face_index(const webgl_texture *texture, uint32_t image_target) {
    return image_target - webgl_texture_targets[texture->kind].first_face;
}

static inline uint32_t webgl_face_target(const webgl_texture *texture, uint32_t face) {
    return webgl_texture_targets[texture->kind].first_face + face;
}

/* The image target of a texture that is no cube map is its target. */
static inline webgl_image *webgl_texture_image(const webgl_texture *texture, uint32_t image_target,
                                               uint32_t level) {
    return &texture->images[webgl_face_index(texture, image_target)][level];
}

/* The sampler may be NULL. */
static inline const webgl_sampling *webgl_sampling_of(const webgl_texture *texture,
                                                      const webgl_sampler *sampler) {
    return sampler ? &sampler->sampling : &texture->sampling;
}

static inline bool webgl_sampling_interpolates(const webgl_sampling *sampling) {
    return sampling->mag_filter != GL_NEAREST ||
           (sampling->min_filter != GL_NEAREST && sampling->min_filter != GL_NEAREST_MIPMAP_NEAREST);
}

static inline bool webgl_sampling_uses_mipmaps(const webgl_sampling *sampling) {
    return sampling->min_filter != GL_NEAREST && sampling->min_filter != GL_LINEAR;
}

/* False for a texture that samples as opaque black, and for NULL. The sampler may be NULL. */
bool webgl_texture_is_sampled(const webgl_context *context, const webgl_texture *texture,
                              const webgl_sampler *sampler);

/* Whether the texture's other images, and its base and max level, let a framebuffer use this level. */
bool webgl_level_is_attachable(const webgl_texture *texture, uint32_t level);

/* Whether the format can be a colour buffer, by the extensions that are enabled. */
bool webgl_can_draw_to(const webgl_context *context, const webgl_format *format);

#endif
