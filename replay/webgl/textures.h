/* What the calls on texture objects share with those on their images, and with framebuffers. */
#ifndef WEBGL_TEXTURES_H
#define WEBGL_TEXTURES_H

#include "webgl/call.h"

static inline bool is_cube_face(uint32_t target) {
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

static inline bool require_image_target(const webgl_call *call, uint32_t target) {
    return require_enum(call, target == GL_TEXTURE_2D || is_cube_face(target),
                        "not a texture image's target");
}

/* The target of the textures that have an image at GL_TEXTURE_2D or this cube face. */
static inline uint32_t texture_target_of(uint32_t image_target) {
    return is_cube_face(image_target) ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

static inline bool is_power_of_two(uint32_t side) {
    return (side & (side - 1)) == 0;
}

static inline bool uses_mipmaps(const webgl_texture *texture) {
    return texture->min_filter != GL_NEAREST && texture->min_filter != GL_LINEAR;
}

/* The largest side of a level for GL_TEXTURE_2D or a cube face; 0 when there is no such level. */
static inline uint32_t largest_side(const webgl_context *context, uint32_t target, uint32_t level) {
    uint32_t largest =
        is_cube_face(target) ? context->limits.max_cube_map_size : context->limits.max_texture_size;
    return level < WEBGL_MAX_LEVELS ? largest >> level : 0;
}

/* The texture bound for GL_TEXTURE_2D or GL_TEXTURE_CUBE_MAP on the active unit, or NULL after an error. */
webgl_texture *bound_texture(const webgl_call *call, uint32_t target);

/* Gives a level a new format and size. False, after stopping the replay, when that is past a limit. */
bool texture_define(webgl_texture *texture, uint32_t face, uint32_t level, webgl_image image);

/* Whether level 0 is there, and alike on all faces. */
bool texture_has_base(const webgl_texture *texture);

/* Whether every level down to 1x1 is there too. */
bool texture_has_mipmaps(const webgl_texture *texture);

#endif
