/* Texture objects: bindings, parameters, completeness and mipmaps. */
#include "webgl/textures.h"

#include "webgl/objects.h"

#include <math.h>

static uint32_t level_count(const webgl_image *base) {
    return 32 - (uint32_t)__builtin_clz(base->width | base->height);
}

static webgl_image mipmap_of(const webgl_image *base, uint32_t level) {
    uint32_t width = base->width >> level;
    uint32_t height = base->height >> level;
    return (webgl_image){base->format, width ? width : 1, height ? height : 1};
}

static bool level_follows_base(const webgl_texture *texture, uint32_t level) {
    webgl_image expected = mipmap_of(&texture->images[0][0], level);
    for (uint32_t face = 0; face < webgl_face_count(texture); face++) {
        const webgl_image *image = &texture->images[face][level];
        if (image->format != expected.format || image->width != expected.width ||
            image->height != expected.height) {
            return false;
        }
    }
    return true;
}

bool texture_has_base(const webgl_texture *texture) {
    return texture->images[0][0].format && level_follows_base(texture, 0);
}

bool texture_has_mipmaps(const webgl_texture *texture) {
    bool has_all = texture_has_base(texture);
    for (uint32_t level = 1; has_all && level < level_count(&texture->images[0][0]); level++) {
        has_all = level_follows_base(texture, level);
    }
    return has_all;
}

static bool has_power_of_two_sides(const webgl_image *image) {
    return is_power_of_two(image->width) && is_power_of_two(image->height);
}

static void update_completeness(webgl_texture *texture) {
    bool wraps = texture->wrap_s != GL_CLAMP_TO_EDGE || texture->wrap_t != GL_CLAMP_TO_EDGE;
    bool has_levels = uses_mipmaps(texture) ? texture_has_mipmaps(texture) : texture_has_base(texture);
    texture->is_complete =
        has_levels && (has_power_of_two_sides(&texture->images[0][0]) || !(uses_mipmaps(texture) || wraps));
}

static bool is_filterable(const webgl_context *context, const webgl_format *format) {
    if (format->type == GL_FLOAT) {
        return webgl_has(context, API_OES_texture_float_linear);
    }
    return format->type != GL_HALF_FLOAT_OES || webgl_has(context, API_OES_texture_half_float_linear);
}

bool webgl_texture_is_sampled(const webgl_context *context, const webgl_texture *texture) {
    return texture && texture->is_complete &&
           (is_filterable(context, texture->images[0][0].format) || !webgl_texture_interpolates(texture));
}

bool texture_define(webgl_texture *texture, uint32_t face, uint32_t level, webgl_image image) {
    webgl_context *context = texture->object.context;
    if (!resize_storage(context, image_bytes(&texture->images[face][level]), image_bytes(&image))) {
        return false;
    }
    texture->images[face][level] = image;
    context->storage_version++;
    update_completeness(texture);
    return true;
}

void texture_free(webgl_context *context, webgl_texture *texture) {
    for (uint32_t face = 0; face < webgl_face_count(texture); face++) {
        for (uint32_t level = 0; level < WEBGL_MAX_LEVELS; level++) {
            resize_storage(context, image_bytes(&texture->images[face][level]), 0);
        }
    }
}

static webgl_texture **unit_binding(webgl_texture_unit *unit, uint32_t target) {
    return target == GL_TEXTURE_2D ? &unit->texture_2d : &unit->texture_cube;
}

void texture_unbind(webgl_context *context, webgl_texture *texture) {
    framebuffer_detach(context, &texture->object);
    for (size_t i = 0; i < WEBGL_MAX_TEXTURE_UNITS && texture->object.uses > 0; i++) {
        webgl_texture **binding = unit_binding(&context->units[i], texture->target);
        if (*binding == texture) {
            *binding = NULL;
            object_move_use(texture, NULL);
        }
    }
}

static webgl_texture **active_binding(const webgl_call *call, uint32_t target) {
    if (!require_enum(call, target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP,
                      "not a texture target")) {
        return NULL;
    }
    return unit_binding(&call->context->units[call->context->active_unit], target);
}

webgl_texture *bound_texture(const webgl_call *call, uint32_t target) {
    webgl_texture **binding = active_binding(call, target);
    return binding && require_state(call, *binding != NULL, "no texture is bound") ? *binding : NULL;
}

static void create_texture(webgl_call *call) {
    webgl_texture *texture = object_create(call, REEL_KIND_TEXTURE);
    if (texture) {
        texture->min_filter = GL_NEAREST_MIPMAP_LINEAR;
        texture->mag_filter = GL_LINEAR;
        texture->wrap_s = GL_REPEAT;
        texture->wrap_t = GL_REPEAT;
        texture->max_anisotropy = 1;
    }
}

static void active_texture(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t unit = arg_uint(call, 0) - GL_TEXTURE0;
    if (require_enum(call, unit < (uint32_t)context->limits.shaders.max_combined_texture_image_units,
                     "not a texture unit")) {
        call->effect->redundant = context->active_unit == unit;
        context->active_unit = unit;
    }
}

static void bind_texture(webgl_call *call) {
    uint32_t target = arg_uint(call, 0);
    webgl_texture *texture = arg_object(call, 1);
    if (has_failed(call) || !require_state(call, !texture || !texture->target || texture->target == target,
                                           "the texture was bound to another target before")) {
        return;
    }
    webgl_texture **binding = active_binding(call, target);
    if (!binding) {
        return;
    }
    if (texture) {
        texture->target = target;
    }
    webgl_texture *previous = *binding;
    *binding = texture;
    call->effect->redundant = previous == texture;
    object_move_use(previous, texture);
}

static bool is_anisotropy(const webgl_call *call, uint32_t name) {
    return name == GL_TEXTURE_MAX_ANISOTROPY_EXT &&
           webgl_has(call->context, API_EXT_texture_filter_anisotropic);
}

/* The member for a parameter that holds an enum, or NULL after an error. */
static uint32_t *enum_parameter(const webgl_call *call, webgl_texture *texture, uint32_t name) {
    switch (name) {
    case GL_TEXTURE_MIN_FILTER:
        return &texture->min_filter;
    case GL_TEXTURE_MAG_FILTER:
        return &texture->mag_filter;
    case GL_TEXTURE_WRAP_S:
        return &texture->wrap_s;
    case GL_TEXTURE_WRAP_T:
        return &texture->wrap_t;
    default:
        require_enum(call, false, "not a texture parameter");
        return NULL;
    }
}

static bool suits_parameter(const webgl_context *context, uint32_t name, uint32_t value) {
    if (name == GL_TEXTURE_WRAP_S || name == GL_TEXTURE_WRAP_T) {
        return value == GL_REPEAT || value == GL_CLAMP_TO_EDGE || value == GL_MIRRORED_REPEAT ||
               (value == GL_MIRROR_CLAMP_TO_EDGE_EXT &&
                webgl_has(context, API_EXT_texture_mirror_clamp_to_edge));
    }
    bool is_mipmap_filter = value >= GL_NEAREST_MIPMAP_NEAREST && value <= GL_LINEAR_MIPMAP_LINEAR;
    return value == GL_NEAREST || value == GL_LINEAR || (is_mipmap_filter && name == GL_TEXTURE_MIN_FILTER);
}

static void texture_parameter(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_texture *texture = bound_texture(call, arg_uint(call, 0));
    uint32_t name = arg_uint(call, 1);
    double value = call_is(call, REEL_OP_texParameterf) ? call->args[2].number : arg_int(call, 2);
    if (!texture) {
        return;
    }
    if (is_anisotropy(call, name)) {
        if (!require_value(call, value >= 1, "the anisotropy is less than 1")) {
            return;
        }
        float anisotropy = fminf((float)value, context->limits.max_anisotropy);
        call->effect->redundant = texture->max_anisotropy == anisotropy;
        texture->max_anisotropy = anisotropy;
    } else {
        uint32_t *parameter = enum_parameter(call, texture, name);
        uint32_t mode = value >= 0 && value <= UINT16_MAX ? (uint32_t)lround(value) : GL_NONE;
        if (!parameter ||
            !require_enum(call, suits_parameter(context, name, mode), "not a value of this parameter")) {
            return;
        }
        call->effect->redundant = *parameter == mode;
        *parameter = mode;
    }
    if (!call->effect->redundant) {
        update_completeness(texture);
        backend_of(context)->set_texture_parameter(context, texture, name);
    }
}

static void get_texture_parameter(webgl_call *call) {
    webgl_texture *texture = bound_texture(call, arg_uint(call, 0));
    if (!texture) {
        return;
    }
    if (is_anisotropy(call, arg_uint(call, 1))) {
        answer(call, value_number(texture->max_anisotropy));
        return;
    }
    const uint32_t *parameter = enum_parameter(call, texture, arg_uint(call, 1));
    if (parameter) {
        answer_enum(call, *parameter, REEL_GROUP_ENUM);
    }
}

static bool can_have_mipmaps_made(const webgl_context *context, const webgl_format *format) {
    bool is_unfiltered_float =
        format->type == GL_FLOAT && format->format == GL_RGBA && !is_filterable(context, format);
    return format->use == WEBGL_FOR_TEXTURES && webgl_format_is_color(format) &&
           !webgl_format_is_srgb(format) && !is_unfiltered_float;
}

static void generate_mipmap(webgl_call *call) {
    webgl_texture *texture = bound_texture(call, arg_uint(call, 0));
    if (!texture) {
        return;
    }
    const webgl_image *base = &texture->images[0][0];
    if (!require_state(call, texture_has_base(texture), "level 0 is absent, or differs between faces") ||
        !require_state(call, has_power_of_two_sides(base), "the size is not a power of two") ||
        !require_state(call, can_have_mipmaps_made(call->context, base->format),
                       "mipmaps cannot be made in this format")) {
        return;
    }
    for (uint32_t face = 0; face < webgl_face_count(texture); face++) {
        for (uint32_t level = 1; level < level_count(base); level++) {
            if (!texture_define(texture, face, level, mipmap_of(base, level))) {
                return;
            }
        }
    }
    backend_of(call->context)->generate_mipmap(call->context, texture);
}

const webgl_handler_row webgl_texture_handlers[] = {
    {REEL_OP_activeTexture, active_texture},          {REEL_OP_bindTexture, bind_texture},
    {REEL_OP_createTexture, create_texture},          {REEL_OP_generateMipmap, generate_mipmap},
    {REEL_OP_getTexParameter, get_texture_parameter}, {REEL_OP_texParameterf, texture_parameter},
    {REEL_OP_texParameteri, texture_parameter},       {0},
};
