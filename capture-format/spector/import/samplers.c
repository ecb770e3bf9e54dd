/*
 * A snapshot shows what each sampler reads, but not which texture that is. The page's own texture is used
 * when the trace has all of it. Otherwise a texture is made from the snapshot's picture.
 */
#include "spector/import/importer.h"

#include <string.h>

typedef struct sampler {
    node *json; /* NULL where old versions describe no texture. */
    uint32_t target;
    uint32_t unit;
    spector_size size;
    bool reads_mipmaps;
    import_texture_kind kind;
    uint32_t base_level;
} sampler;

uint32_t import_sampled_target(uint32_t type) {
    const char *name = api_find_variable_type(type) ? reel_enum_name(type, REEL_GROUP_ENUM) : NULL;
    if (!name || !strstr(name, "SAMPLER")) {
        return 0;
    }
    if (strstr(name, "CUBE") || strstr(name, "3D")) {
        return strstr(name, "CUBE") ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_3D;
    }
    return strstr(name, "ARRAY") ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

static uint32_t sampled_plane(const importer *self, const import_texture *texture,
                              const import_surface *image) {
    uint32_t format = import_surface_layout(self, image).format;
    if (format != GL_DEPTH_COMPONENT && format != GL_DEPTH_STENCIL) {
        return GL_COLOR_BUFFER_BIT;
    }
    bool is_depth =
        import_parameter(&texture->sampling, GL_DEPTH_STENCIL_TEXTURE_MODE_WEBGL) == GL_DEPTH_COMPONENT;
    return is_depth ? GL_DEPTH_BUFFER_BIT : GL_STENCIL_BUFFER_BIT;
}

static bool is_whole(const importer *self, import_texture *texture, const sampler *wanted) {
    uint32_t most =
        wanted->reads_mipmaps ? node_count(node_get(wanted->json, "maxLevel"), INT32_MAX, INT32_MAX) : 0;
    import_levels levels = import_levels_in_use(texture, wanted->base_level, most);
    for (uint32_t face = 0; face < import_face_count(wanted->target); face++) {
        for (uint32_t level = levels.first; level <= levels.last; level++) {
            import_surface *image = &texture->images[face][level];
            if (!(import_known_planes(import_whole(image)) & sampled_plane(self, texture, image))) {
                return false;
            }
        }
    }
    return texture->target == wanted->target;
}

/* Whether each pixel of `large` is the texel under its centre. One between two texels may be either. */
static bool is_enlarged_copy(const picture *large, const picture *texels) {
    for (int64_t y = 0; y < large->height; y++) {
        for (int64_t x = 0; x < large->width; x++) {
            int64_t column = (2 * x + 1) * texels->width;
            int64_t row = (2 * y + 1) * texels->height;
            bool is_on_edge = column % (2 * large->width) == 0 || row % (2 * large->height) == 0;
            int64_t texel = row / (2 * large->height) * texels->width + column / (2 * large->width);
            if (!is_on_edge &&
                memcmp(large->pixels + (y * large->width + x) * 4, texels->pixels + texel * 4, 4) != 0) {
                return false;
            }
        }
    }
    return true;
}

/* Gives whether the picture is the texels themselves. One that was made smaller stays so. */
static bool read_face(importer *self, const sampler *wanted, const char *name, picture *image) {
    import_read_pixels(self, image, node_get(node_get(wanted->json, "visualPixels"), name));
    if (image->pixels && spector_same_size((spector_size){image->width, image->height}, wanted->size)) {
        return true;
    }
    picture_free(image);
    import_read_picture(self, image, node_text(node_get(node_get(wanted->json, "visual"), name)));
    if (!image->pixels || wanted->size.width == 0 || wanted->size.height == 0 ||
        image->width < wanted->size.width || image->height < wanted->size.height) {
        return false;
    }
    if (spector_same_size((spector_size){image->width, image->height}, wanted->size)) {
        return spector_picture_is_opaque(image);
    }
    picture large = *image;
    reel_error error;
    bool is_exact =
        import_check(self, spector_picture_resize(image, &large, wanted->size, SPECTOR_NEAREST, &error),
                     &error) &&
        spector_picture_is_opaque(&large) && is_enlarged_copy(&large, image);
    picture_free(&large);
    return is_exact;
}

static bool is_power_of_two(int side) {
    return (side & (side - 1)) == 0;
}

/* Spector's picture of an sRGB texture has its bytes as they are. A texStorage call leaves it no type. */
static void fill_from_pictures(importer *self, const sampler *wanted, picture_texture *made) {
    uint32_t type = spector_constant(node_get(wanted->json, "textureType"), GL_UNSIGNED_BYTE);
    uint32_t stored = spector_constant(node_get(wanted->json, "internalFormat"), GL_RGBA);
    const webgl_format *sized = self->is_webgl2 ? webgl_find_format(WEBGL_FOR_SIZED_IMAGES, stored, 0) : NULL;
    uint32_t format = sized && webgl_format_is_srgb(sized) ? GL_SRGB8_ALPHA8 : GL_RGBA;
    made->lacks = (sized ? sized->type : type) == GL_UNSIGNED_BYTE ? 0 : REEL_LACK_EXACT_TEXTURES;
    for (uint32_t face = 0; face < import_face_count(wanted->target); face++) {
        uint32_t target = import_face_target(wanted->target, face);
        picture image;
        made->lacks |= read_face(self, wanted, reel_enum_name(target, REEL_GROUP_ENUM), &image)
                           ? 0
                           : REEL_LACK_EXACT_TEXTURES;
        reel_value texels =
            image.pixels ? import_image_value(self, &image) : (reel_value){.type = REEL_TYPE_MISSING};
        made->lacks |= image.pixels ? 0 : REEL_LACK_TEXTURES;
        import_emit_own_upload(self,
                               &IMPORT_CALL_WITH(texImage2D_image, value_integer(target), value_integer(0),
                                                 value_integer(format), value_integer(GL_RGBA),
                                                 value_integer(GL_UNSIGNED_BYTE), texels));
        picture_free(&image);
    }
    if (made->lacks & REEL_LACK_TEXTURES) {
        made->lacks = REEL_LACK_TEXTURES;
    } else if (wanted->reads_mipmaps && (self->is_webgl2 || (is_power_of_two(wanted->size.width) &&
                                                             is_power_of_two(wanted->size.height)))) {
        made->has_mipmaps = wanted->size.width > 1 || wanted->size.height > 1;
        EMIT(self, generateMipmap, value_integer(wanted->target));
    }
}

/* Spector has pictures only of the first level, and of at most six layers. */
static void mark_missing(importer *self, picture_texture *made) {
    made->lacks = REEL_LACK_TEXTURES;
    made->texture.images[0][0] = (import_surface){{1, 1}, GL_RGBA, GL_UNSIGNED_BYTE, 1};
    import_emit_image(self, &made->texture, 0, 0, (reel_value){.type = REEL_TYPE_MISSING});
}

static picture_texture *find_picture_texture(importer *self, const sampler *wanted) {
    uint64_t key = node_hash(wanted->json, wanted->target);
    picture_texture *found = self->picture_textures;
    for (picture_texture *each = found; each < self->picture_textures + IMPORT_KEPT_PICTURE_TEXTURES;
         each++) {
        if (each->last_use && each->key == key) {
            each->last_use = ++self->picture_uses;
            return each;
        }
        found = each->last_use < found->last_use ? each : found;
    }
    if (found->last_use) {
        EMIT(self, deleteTexture, value_object(found->texture.object.id));
    }
    *found =
        (picture_texture){.key = key, .last_use = ++self->picture_uses, .texture.target = wanted->target};
    found->texture.object.id = import_emit_create(self, IMPORT_CALL(createTexture));
    import_bind_texture(self, wanted->target, &found->texture);
    if (import_has_layers(wanted->target) || wanted->base_level > 0) {
        mark_missing(self, found);
    } else {
        fill_from_pictures(self, wanted, found);
    }
    return found;
}

/* What the page bound before it named a unit is taken for a sampler's texture when it has that size. */
static import_texture *find_page_texture(const importer *self, const sampler *wanted) {
    const texture_binding *binding = &self->page.textures[wanted->unit][wanted->kind];
    if (binding->is_known) {
        return binding->texture;
    }
    import_texture *guess = self->page.textures[IMPORT_UNKNOWN_UNIT][wanted->kind].texture;
    if (!guess || wanted->size.width == 0) {
        return NULL;
    }
    spector_size size = guess->images[0][0].size;
    return size.width == 0 || spector_same_size(size, wanted->size) ? guess : NULL;
}

static void reach_texture(importer *self, const sampler *wanted, import_texture *texture) {
    import_bind_texture(self, wanted->target, texture);
    import_reach_sampling(self, texture, wanted->json);
}

static uint32_t reach_sampler(importer *self, const sampler *wanted, bool may_guess) {
    if (self->trace.unit != wanted->unit) {
        self->trace.unit = wanted->unit;
        EMIT(self, activeTexture, value_integer(GL_TEXTURE0 + wanted->unit));
    }
    bool is_certain = self->page.textures[wanted->unit][wanted->kind].is_known;
    import_texture *own = is_certain || may_guess ? find_page_texture(self, wanted) : NULL;
    bool is_unbound = wanted->json ? !node_text(node_get(wanted->json, "magFilter")) : is_certain && !own;
    if (is_unbound) {
        reach_texture(self, wanted, NULL);
        return 0;
    }
    if (own) {
        import_settle_texture(self, own, wanted->size);
    }
    bool can_use_own = own && is_whole(self, own, wanted);
    if (can_use_own && (is_certain || !node_first(node_get(wanted->json, "visual")))) {
        reach_texture(self, wanted, own);
        return 0;
    }
    picture_texture *made = find_picture_texture(self, wanted);
    bool guesses_mipmaps = made->has_mipmaps && !(own && own->has_generated_mipmaps);
    uint32_t lacks = made->lacks | (guesses_mipmaps ? REEL_LACK_EXACT_TEXTURES : 0);
    reach_texture(self, wanted, lacks && can_use_own ? own : &made->texture);
    return can_use_own ? 0 : lacks;
}

static sampler read_sampler(uint32_t target, node *value, node *texture) {
    uint32_t filter = spector_constant(node_get(texture, "minFilter"), GL_NEAREST_MIPMAP_LINEAR);
    filter = spector_constant(node_get(texture, "samplerMinFilter"), filter);
    return (sampler){
        .json = texture,
        .target = target,
        .unit = node_count(value, IMPORT_MAX_UNITS - 1, 0),
        .size = import_read_size(texture),
        .reads_mipmaps = filter != GL_NEAREST && filter != GL_LINEAR,
        .kind = import_kind_of(target),
        .base_level = node_count(node_get(texture, "baseLevel"), INT32_MAX, 0),
    };
}

static size_t read_samplers(node *snapshot, sampler *samplers, size_t limit) {
    size_t count = 0;
    NODE_FOR_EACH(entry, node_get(snapshot, "uniforms")) {
        uint32_t target = import_sampled_target(spector_constant(node_get(entry, "type"), 0));
        if (!target) {
            continue;
        }
        if (node_get(entry, "value") && count < limit) {
            samplers[count++] = read_sampler(target, node_get(entry, "value"), node_get(entry, "texture"));
        }
        node *texture = node_first(node_get(entry, "textures"));
        for (node *item = node_first(node_get(entry, "values")); item && count < limit; item = item->next) {
            samplers[count++] = read_sampler(target, node_get(item, "value"), texture);
            texture = texture ? texture->next : NULL;
        }
    }
    return count;
}

uint32_t import_prepare_samplers(importer *self, node *snapshot) {
    sampler samplers[IMPORT_KEPT_PICTURE_TEXTURES];
    size_t count = read_samplers(snapshot, samplers, COUNT_OF(samplers));

    /* A guess needs there to be one unit that it fits. */
    const sampler *fitting = NULL;
    bool may_guess = true;
    for (const sampler *each = samplers; each < samplers + count; each++) {
        if (!self->page.textures[each->unit][each->kind].is_known && find_page_texture(self, each)) {
            may_guess &= !fitting || fitting->unit == each->unit;
            fitting = each;
        }
    }
    uint32_t lacks = 0;
    for (size_t i = 0; i < count; i++) {
        lacks |= reach_sampler(self, &samplers[i], may_guess);
    }
    return lacks;
}
