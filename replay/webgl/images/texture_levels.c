/* A texture's levels: their storage, completeness and mipmaps (ES 3.0, 3.8.4, 3.8.10 and 3.8.13). */
#include "webgl/context/objects.h"
#include "webgl/images/upload.h"

static uint32_t least(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

static uint32_t halve(uint32_t side, uint32_t times) {
    return side >> times ? side >> times : 1;
}

/* The levels from this one down to a single texel. */
static uint32_t level_count(webgl_texture_kind kind, const webgl_image *base) {
    uint32_t sides = base->width | base->height | (kind == WEBGL_TEXTURE_3D ? base->depth : 0) | 1;
    return 32 - (uint32_t)__builtin_clz(sides);
}

static webgl_image mipmap_of(webgl_texture_kind kind, const webgl_image *base, uint32_t steps) {
    return (webgl_image){base->format, halve(base->width, steps), halve(base->height, steps),
                         halve(base->depth, kind == WEBGL_TEXTURE_3D ? steps : 0)};
}

/* An unsized format of WebGL 2 stands for a sized one. */
static bool is_same_format(const webgl_format *one, const webgl_format *other) {
    return one == other || (one && other && one->sized && one->sized == other->sized);
}

static bool level_follows_base(const webgl_texture *texture, uint32_t level) {
    uint32_t first = texture->first_level;
    webgl_image expected = mipmap_of(texture->kind, &texture->images[0][first], level - first);
    for (uint32_t face = 0; face < texture->face_count; face++) {
        const webgl_image *image = &texture->images[face][level];
        if (!is_same_format(image->format, expected.format) || image->width != expected.width ||
            image->height != expected.height || image->depth != expected.depth) {
            return false;
        }
    }
    return true;
}

static bool has_power_of_two_sides(const webgl_image *image) {
    return is_power_of_two(image->width) && is_power_of_two(image->height);
}

/* ES 2.0, 3.8.2. */
static bool suits_size(const webgl_texture *texture, const webgl_sampling *sampling) {
    bool wraps = sampling->wrap_s != GL_CLAMP_TO_EDGE || sampling->wrap_t != GL_CLAMP_TO_EDGE;
    return has_power_of_two_sides(&texture->images[0][0]) ||
           !(webgl_sampling_uses_mipmaps(sampling) || wraps);
}

/* WebGL 2 interpolates the results of comparing depths, but neither depth nor stencil itself. */
static bool suits_depth(const webgl_texture *texture, const webgl_sampling *sampling) {
    return !(texture->format->channels & WEBGL_DEPTH) || !webgl_sampling_interpolates(sampling) ||
           texture_sample_kind(texture, sampling) == WEBGL_SAMPLE_SHADOW;
}

static bool is_complete_with(const webgl_texture *texture, const webgl_sampling *sampling) {
    return (webgl_sampling_uses_mipmaps(sampling) ? texture->has_mipmaps : texture->has_base) &&
           (webgl_is_2(texture->object.context) ? suits_depth(texture, sampling)
                                                : suits_size(texture, sampling));
}

void texture_update_completeness(webgl_texture *texture) {
    texture->is_complete = is_complete_with(texture, &texture->sampling);
}

void texture_update_levels(webgl_texture *texture) {
    uint32_t first = texture->base_level;
    uint32_t last = texture->max_level;
    if (texture->immutable_levels) {
        first = least(first, texture->immutable_levels - 1);
        last = least(last > first ? last : first, texture->immutable_levels - 1);
    }
    texture->format = first < WEBGL_MAX_LEVELS ? texture->images[0][first].format : NULL;
    texture->first_level = first;
    texture->last_level = least(
        last, texture->format ? first + level_count(texture->kind, &texture->images[0][first]) - 1 : first);
    texture->has_base = texture->format && level_follows_base(texture, first);
    texture->has_mipmaps = texture->has_base && first <= last && texture->last_level < WEBGL_MAX_LEVELS;
    for (uint32_t level = first + 1; texture->has_mipmaps && level <= texture->last_level; level++) {
        texture->has_mipmaps = level_follows_base(texture, level);
    }
    texture->object.context->storage_version++;
    texture_update_completeness(texture);
}

bool webgl_texture_is_sampled(const webgl_context *context, const webgl_texture *texture,
                              const webgl_sampler *sampler) {
    return texture && (sampler ? is_complete_with(texture, &sampler->sampling) : texture->is_complete) &&
           (webgl_has(context, texture->format->filtered_with) ||
            !webgl_sampling_interpolates(webgl_sampling_of(texture, sampler)));
}

/* ES 3.0, 4.4.4.1. For WebGL 1, its 6.36 and OES_fbo_render_mipmap. */
bool webgl_level_is_attachable(const webgl_texture *texture, uint32_t level) {
    if (texture->immutable_levels) {
        return level < texture->immutable_levels;
    }
    return level >= texture->first_level && level <= texture->last_level &&
           (level == texture->first_level ? texture->has_base : texture->has_mipmaps);
}

bool webgl_can_draw_to(const webgl_context *context, const webgl_format *format) {
    bool is_half_target = format->type == GL_HALF_FLOAT && format->drawn_with == API_EXT_color_buffer_float;
    return webgl_has(context, format->drawn_with) ||
           (is_half_target && webgl_has(context, API_EXT_color_buffer_half_float));
}

bool texture_define(webgl_texture *texture, uint32_t face, uint32_t level, webgl_image image) {
    webgl_context *context = texture->object.context;
    if (!resize_storage(context, image_bytes(&texture->images[face][level]), image_bytes(&image))) {
        return false;
    }
    const webgl_format *earlier = texture->images[face][level].format;
    bool has_depth =
        format_has_aspect(earlier, ASPECT_DEPTH) || format_has_aspect(image.format, ASPECT_DEPTH);
    texture->images[face][level] = image;
    note_definition(context, texture_surface(texture, face, level), has_depth);
    texture_update_levels(texture);
    return true;
}

/* Gives every face the levels from `first` to `last`, which follow `base` at `base_level`. */
static bool define_levels(webgl_texture *texture, webgl_image base, uint32_t base_level, uint32_t first,
                          uint32_t last) {
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = first; level <= last; level++) {
            if (!texture_define(texture, face, level, mipmap_of(texture->kind, &base, level - base_level))) {
                return false;
            }
        }
    }
    return true;
}

bool require_size(const webgl_call *call, uint32_t target, uint32_t level, const webgl_image *size) {
    uint32_t largest = largest_side(call->context, target, level);
    uint32_t deepest = target == GL_TEXTURE_2D_ARRAY ? call->context->profile.max_array_layers : largest;
    return require_value(call, size->width <= largest && size->height <= largest && size->depth <= deepest,
                         "the size is negative or too large");
}

const webgl_format *texture_sized_format(const webgl_context *context, uint32_t name) {
    const webgl_format *format = webgl_find_format(WEBGL_FOR_SIZED_IMAGES, name, 0);
    format = format ? format : webgl_find_format(WEBGL_FOR_COMPRESSED_TEXTURES, name, 0);
    return format && format->channels != WEBGL_STENCIL && webgl_has(context, format->extension) ? format
                                                                                                : NULL;
}

static bool check_storage(const webgl_call *call, const webgl_texture *texture, const webgl_image *base) {
    int32_t levels = arg_int(call, 1);
    if (!require_state(call, !texture->immutable_levels, "the texture is immutable") ||
        !require_enum(call, base->format != NULL, "not a sized internal format")) {
        return false;
    }
    bool is_compressed = base->format->use == WEBGL_FOR_COMPRESSED_TEXTURES;
    return (!is_compressed || require_compressed_kind(call, base->format, texture->kind)) &&
           require_state(call, webgl_format_is_color(base->format) || texture->kind != WEBGL_TEXTURE_3D,
                         "a 3D texture cannot hold depth") &&
           require_value(call, base->width && base->height && base->depth, "a side is 0") &&
           require_size(call, texture->target, 0, base) &&
           require_value(call, texture->kind != WEBGL_TEXTURE_CUBE || base->width == base->height,
                         "a cube face is not square") &&
           (!is_compressed || require_compressed_size(call, base, 0)) &&
           require_value(call, levels > 0, "there are no levels") &&
           require_state(call, (uint32_t)levels <= level_count(texture->kind, base),
                         "there are too many levels for the size");
}

/* ES 3.0, 3.8.4. */
static void allocate_storage(webgl_call *call) {
    webgl_context *context = call->context;
    bool has_layers = call_is(call, REEL_OP_texStorage3D);
    webgl_texture *texture = bound_texture(call, arg_kind_with_layers(call, has_layers));
    webgl_image base = {texture_sized_format(context, arg_uint(call, 2)), arg_uint(call, 3),
                        arg_uint(call, 4), has_layers ? arg_uint(call, 5) : 1};
    if (!texture || !check_storage(call, texture, &base)) {
        return;
    }
    note_modify(context, texture->object.id, SLOT_LIFE, 0);
    texture->immutable_levels = arg_uint(call, 1);
    texture->is_missing = false;
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = texture->immutable_levels; level < WEBGL_MAX_LEVELS; level++) {
            if (texture->images[face][level].format) {
                texture_define(texture, face, level, (webgl_image){0});
            }
        }
    }
    if (define_levels(texture, base, 0, 0, texture->immutable_levels - 1)) {
        backend_of(context)->allocate_storage(context, texture);
    }
}

static bool can_have_mipmaps_made(const webgl_context *context, const webgl_format *format) {
    if (format->use == WEBGL_FOR_SIZED_IMAGES) {
        return webgl_can_draw_to(context, format) && webgl_has(context, format->filtered_with);
    }
    bool is_unfiltered_float =
        format->type == GL_FLOAT && format->format == GL_RGBA && !webgl_has(context, format->filtered_with);
    return format->use == WEBGL_FOR_TEXTURES && webgl_format_is_color(format) &&
           !webgl_format_is_srgb(format) && !is_unfiltered_float;
}

/* The levels of an immutable texture are there already, and only get new contents. */
static bool define_mipmaps(webgl_texture *texture) {
    uint32_t first = texture->first_level;
    uint32_t last = least(texture->last_level, WEBGL_MAX_LEVELS - 1);
    if (!texture->immutable_levels) {
        return define_levels(texture, texture->images[0][first], first, first + 1, last);
    }
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = first + 1; level <= last; level++) {
            note_content(texture->object.context, ACCESS_WRITE, texture_surface(texture, face, level),
                         ASPECT_COLOR);
        }
    }
    return true;
}

/* ES 2.0, 3.7.11, and ES 3.0, 3.8.10.5. */
static void generate_mipmap(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_texture *texture = bound_texture(call, arg_texture_kind(call));
    if (!texture) {
        return;
    }
    uint32_t first = texture->first_level;
    note_settings(context, API_FOR_MIPMAP);
    for (uint32_t face = 0; face < texture->face_count && first < WEBGL_MAX_LEVELS; face++) {
        surface base = texture_surface(texture, face, first);
        note_read(context, base.owner, SLOT_STORAGE, base.image);
        note_content(context, ACCESS_READ, base, ASPECT_COLOR);
    }
    if (webgl_is_2(context)) {
        note_read(context, texture->object.id, SLOT_TEXTURE_PARAMETER, GL_TEXTURE_BASE_LEVEL);
        note_read(context, texture->object.id, SLOT_TEXTURE_PARAMETER, GL_TEXTURE_MAX_LEVEL);
    }
    if (!require_state(call, texture->has_base, "the base level is absent, or differs between faces")) {
        return;
    }
    webgl_image base = texture->images[0][first];
    if (require_state(call, webgl_is_2(context) || has_power_of_two_sides(&base),
                      "the size is not a power of two") &&
        require_state(call, can_have_mipmaps_made(context, base.format),
                      "mipmaps cannot be made in this format") &&
        define_mipmaps(texture)) {
        if (webgl_format_is_float(base.format) && !webgl_is_2(context)) {
            allow_error(call, GL_INVALID_OPERATION, "WebGL 1's extensions promise no mipmaps of floats");
        }
        backend_of(context)->generate_mipmap(context, texture);
    }
}

const webgl_handler_row webgl_texture_level_handlers[] = {
    {REEL_OP_generateMipmap, generate_mipmap},
    {REEL_OP_texStorage2D, allocate_storage},
    {REEL_OP_texStorage3D, allocate_storage},
    {0},
};
