/* What the calls on texture objects share with those on their images, and with framebuffers. */
#ifndef WEBGL_TEXTURES_H
#define WEBGL_TEXTURES_H

#include "webgl/call.h"

static inline bool is_cube_face(uint32_t target) {
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

/* The kind of texture for GL_TEXTURE_2D or a cube face. WEBGL_TEXTURE_KINDS after an error. */
webgl_texture_kind require_image_target(const webgl_call *call, uint32_t target);

static inline bool is_power_of_two(uint32_t side) {
    return (side & (side - 1)) == 0;
}

/* The largest side of a level at any image target; 0 when there is no such level. */
static inline uint32_t largest_side(const webgl_context *context, uint32_t target, uint32_t level) {
    const webgl_profile *profile = &context->profile;
    uint32_t largest = target == GL_TEXTURE_3D ? profile->max_3d_texture_size : profile->max_texture_size;
    largest = is_cube_face(target) || target == GL_TEXTURE_CUBE_MAP ? profile->max_cube_map_size : largest;
    return level < WEBGL_MAX_LEVELS ? largest >> level : 0;
}

static inline webgl_sampling initial_sampling(void) {
    return (webgl_sampling){
        .min_filter = GL_NEAREST_MIPMAP_LINEAR,
        .mag_filter = GL_LINEAR,
        .wrap_s = GL_REPEAT,
        .wrap_t = GL_REPEAT,
        .wrap_r = GL_REPEAT,
        .compare_mode = GL_NONE,
        .compare_func = GL_LEQUAL,
        .min_lod = -1000,
        .max_lod = 1000,
        .max_anisotropy = 1,
    };
}

/* What a texture that has a format gives to a shader. */
static inline webgl_sample_kind texture_sample_kind(const webgl_texture *texture,
                                                    const webgl_sampling *sampling) {
    const webgl_format *format = texture->format;
    if (format->channels & WEBGL_STENCIL && texture->depth_stencil_mode == GL_STENCIL_INDEX_WEBGL) {
        return WEBGL_SAMPLE_UINT;
    }
    if (format->channels & WEBGL_DEPTH) {
        return sampling->compare_mode == GL_NONE ? WEBGL_SAMPLE_FLOAT : WEBGL_SAMPLE_SHADOW;
    }
    if (format->component == GL_INT) {
        return WEBGL_SAMPLE_INT;
    }
    return format->component == GL_UNSIGNED_INT ? WEBGL_SAMPLE_UINT : WEBGL_SAMPLE_FLOAT;
}

/* The kind whose target is the first argument. WEBGL_TEXTURE_KINDS after an error. */
webgl_texture_kind arg_texture_kind(const webgl_call *call);

/* The same for a call that takes only the kinds with layers, or only the others. */
webgl_texture_kind arg_kind_with_layers(const webgl_call *call, bool has_layers);

/* Checks the size of a level that exists, at any target. A negative side counts as a huge one. */
bool require_size(const webgl_call *call, uint32_t target, uint32_t level, const webgl_image *size);

/* The enabled sized or compressed format that a texture can have under this name, or NULL. */
const webgl_format *texture_sized_format(const webgl_context *context, uint32_t name);

/* The sampler of the active unit, or NULL. */
webgl_sampler *active_sampler(const webgl_context *context);

/* The texture of that kind on the active unit, or NULL. */
webgl_texture *active_texture_of(const webgl_context *context, webgl_texture_kind kind);

/* The same, but NULL comes after an error. So does the kind WEBGL_TEXTURE_KINDS. */
webgl_texture *bound_texture(const webgl_call *call, webgl_texture_kind kind);

/* Gives a level a new format and size. False, after stopping the replay, when that is past a limit. */
bool texture_define(webgl_texture *texture, uint32_t face, uint32_t level, webgl_image image);

/* These renew what is derived: after a change of the base or max level, and of any other parameter. */
void texture_update_levels(webgl_texture *texture);
void texture_update_completeness(webgl_texture *texture);

#endif
