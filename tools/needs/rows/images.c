/* The formats and sizes of textures and targets, and how textures are sampled. */
#include "needs/rows/rows.h"

static bool is_power_of_two(uint32_t number) {
    return (number & (number - 1)) == 0;
}

static uint32_t name_format(bytes *name, const uint32_t *words) {
    const webgl_format *format = &webgl_formats[words[0]];
    bool is_canvas = words[1];
    bytes_puts(name, is_canvas ? "canvas " : "");
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        bytes_puts(name, reel_enum_name(format->format, REEL_GROUP_ENUM));
        return 0;
    }
    name_constant(name, format->format, REEL_GROUP_ENUM);
    if (format->use == WEBGL_FOR_TEXTURES) {
        bytes_puts(name, " ");
        name_constant(name, format->type, REEL_GROUP_ENUM);
    }
    return 0;
}

/* The words are the kind of texture, or one past them for a target; and the bits of the side, or 0. */
static uint32_t name_size(bytes *name, const uint32_t *words) {
    static const char *const kinds[WEBGL_TEXTURE_KINDS + 1] = {"2D, ", "cube, ", "3D, ", "2D array, ", ""};
    bytes_puts(name, kinds[words[0]]);
    if (words[1]) {
        bytes_printf(name, "sides up to %u", 1U << (words[1] - 1));
    } else {
        bytes_puts(name, "not a power of two");
    }
    return words[0] * 64 + (words[1] ? words[1] : 63);
}

static void add_size(tally *counts, reel_need_kind kind, uint32_t shape, const webgl_image *image) {
    uint32_t side = image->width > image->height ? image->width : image->height;
    tally_add(counts, name_size, (tally_key){kind, {shape, needs_bit_span(side - 1) + 1}});
    if (!is_power_of_two(image->width) || !is_power_of_two(image->height)) {
        tally_add(counts, name_size, (tally_key){kind, {shape, 0}});
    }
}

static uint32_t format_index(const webgl_format *format) {
    return (uint32_t)(format - webgl_formats);
}

static void add_attachment(tally *counts, const webgl_attachment *attachment) {
    const needs_phrase phrases[] = {
        {attachment->texture_target == GL_TEXTURE_3D, "a layer of a 3D texture"},
        {attachment->texture_target == GL_TEXTURE_2D_ARRAY, "a layer of an array texture"},
    };
    tally_phrases(counts, REEL_NEED_TARGET_SIZE, phrases, COUNT_OF(phrases));
}

void rows_of_targets(tally *counts, const needs_use *use, const webgl_framebuffer *framebuffer) {
    for (size_t point = 0; framebuffer && point < WEBGL_ATTACHMENT_POINTS; point++) {
        add_attachment(counts, &framebuffer->attachments[point]);
    }
    for (uint32_t i = 0; i < use->target_count; i++) {
        const webgl_image *image = &use->targets[i];
        tally_add(counts, name_format,
                  (tally_key){REEL_NEED_TARGET_FORMAT, {format_index(image->format), !framebuffer}});
        add_size(counts, REEL_NEED_TARGET_SIZE, WEBGL_TEXTURE_KINDS, image);
    }
}

static uint32_t name_filter(bytes *name, const uint32_t *words) {
    bytes_puts(name, words[0] == GL_TEXTURE_MIN_FILTER   ? "minify "
                     : words[0] == GL_TEXTURE_MAG_FILTER ? "magnify "
                                                         : "compare ");
    name_constant(name, words[1], REEL_GROUP_ENUM);
    return words[0];
}

static uint32_t name_wrap(bytes *name, const uint32_t *words) {
    name_constant(name, words[0], REEL_GROUP_ENUM);
    return 0;
}

static void add_sampling(tally *counts, const webgl_texture *texture, const webgl_sampling *sampling) {
    tally_add(counts, name_filter,
              (tally_key){REEL_NEED_FILTER, {GL_TEXTURE_MIN_FILTER, sampling->min_filter}});
    tally_add(counts, name_filter,
              (tally_key){REEL_NEED_FILTER, {GL_TEXTURE_MAG_FILTER, sampling->mag_filter}});
    if (sampling->compare_mode != GL_NONE && texture->format->channels & WEBGL_DEPTH) {
        tally_add(counts, name_filter,
                  (tally_key){REEL_NEED_FILTER, {GL_TEXTURE_COMPARE_FUNC, sampling->compare_func}});
    }
    float last_lod = (float)(texture->last_level - texture->first_level);
    bool has_mipmaps = webgl_sampling_uses_mipmaps(sampling);
    const needs_phrase phrases[] = {
        {sampling->max_anisotropy > 1, "anisotropic"},
        {sampling != &texture->sampling, "a sampler object"},
        {texture->first_level > 0, "a base level"},
        {sampling->min_lod > 0 || (has_mipmaps && sampling->max_lod < last_lod), "a clamped level of detail"},
    };
    tally_phrases(counts, REEL_NEED_FILTER, phrases, COUNT_OF(phrases));
    tally_add(counts, name_wrap, (tally_key){REEL_NEED_WRAP, {sampling->wrap_s}});
    tally_add(counts, name_wrap, (tally_key){REEL_NEED_WRAP, {sampling->wrap_t}});
    if (texture->kind == WEBGL_TEXTURE_3D) {
        tally_add(counts, name_wrap, (tally_key){REEL_NEED_WRAP, {sampling->wrap_r}});
    }
}

void rows_of_textures(tally *counts, const needs_use *use) {
    for (uint32_t i = 0; i < use->sampled_count; i++) {
        const webgl_texture *texture = use->sampled[i].texture;
        tally_add(counts, name_format,
                  (tally_key){REEL_NEED_TEXTURE_FORMAT, {format_index(texture->format)}});
        add_size(counts, REEL_NEED_TEXTURE_SIZE, texture->kind, &texture->images[0][texture->first_level]);
        add_sampling(counts, texture, use->sampled[i].sampling);
    }
}
