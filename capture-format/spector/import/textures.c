/* The page's own textures: their images, and which of those the trace has. */
#include "spector/import/importer.h"

void import_bind_texture(importer *self, uint32_t target, const import_texture *texture) {
    uint32_t *bound = &self->trace.textures[self->trace.unit][import_kind_of(target)];
    if (*bound != import_id(texture)) {
        *bound = import_id(texture);
        EMIT(self, bindTexture, value_integer(target), value_object(*bound));
    }
}

void import_emit_for_texture(importer *self, const import_texture *texture, const reel_record *call) {
    import_bind_texture(self, texture->target, texture);
    import_emit(self, call);
}

void import_emit_image(importer *self, const import_texture *texture, uint32_t face, uint32_t level,
                       reel_value pixels) {
    const import_surface *image = &texture->images[face][level];
    webgl_layout layout = import_surface_layout(self, image);
    bool has_layers = import_has_layers(texture->target);
    reel_record call = IMPORT_CALL_WITH(texImage2D, value_integer(import_face_target(texture->target, face)),
                                        value_integer(level), value_integer(image->format),
                                        value_integer(image->size.width), value_integer(image->size.height));
    reel_value *rest = &call.args[5];
    if (has_layers) {
        call.function = reel_function_by_opcode(REEL_OP_texImage3D);
        *rest++ = value_integer(image->layers);
    }
    *rest++ = value_integer(0);
    *rest++ = value_integer(layout.format);
    *rest++ = value_integer(layout.type);
    *rest = pixels;
    import_bind_texture(self, texture->target, texture);
    import_emit_own_upload(self, &call);
}

/* The image that is so many levels below another. Its width is 0 past the last. */
static import_surface smaller_image(const import_texture *texture, const import_surface *base,
                                    uint32_t steps) {
    bool is_3d = texture->target == GL_TEXTURE_3D;
    uint32_t longest = MAX((uint32_t)MAX(base->size.width, base->size.height), is_3d ? base->layers : 0);
    if (longest >> steps == 0) {
        return (import_surface){0};
    }
    return (import_surface){{MAX(base->size.width >> steps, 1), MAX(base->size.height >> steps, 1)},
                            base->format,
                            base->type,
                            is_3d ? MAX(base->layers >> steps, 1) : base->layers};
}

void import_allocate_texture(importer *self, import_texture *texture, bool with_mipmaps) {
    for (uint32_t face = 0; face < import_face_count(texture->target); face++) {
        for (uint32_t level = 0; level < (with_mipmaps ? IMPORT_LEVELS : 1); level++) {
            import_surface *image = &texture->images[face][level];
            if (image->size.width == 0 && !import_known_planes(import_whole(image))) {
                *image = smaller_image(texture, &texture->images[level ? face : 0][0], level);
            }
            if (!image->is_allocated && image->size.width > 0 && import_surface_layout(self, image).type) {
                image->is_allocated = true;
                import_emit_image(self, texture, face, level, (reel_value){0});
            }
        }
    }
}

import_levels import_levels_in_use(const import_texture *texture, double base, double most) {
    double last = texture->immutable_levels ? texture->immutable_levels - 1 : IMPORT_LEVELS - 1;
    double first = MIN(MAX(base, 0), last);
    import_levels levels = {(uint32_t)first, (uint32_t)MIN(MAX(most, first), last)};
    const import_surface *largest = &texture->images[0][levels.first];
    while (levels.last > levels.first && largest->size.width > 0 &&
           smaller_image(texture, largest, levels.last - levels.first).size.width == 0) {
        levels.last--;
    }
    return levels;
}

static void generate_mipmaps(importer *self, import_texture *texture, const import_command *command) {
    import_levels levels =
        import_levels_in_use(texture, import_parameter(&texture->sampling, GL_TEXTURE_BASE_LEVEL),
                             import_parameter(&texture->sampling, GL_TEXTURE_MAX_LEVEL));
    bool is_known = true;
    for (uint32_t face = 0; face < import_face_count(texture->target); face++) {
        import_surface *base = &texture->images[face][levels.first];
        is_known &= base->is_allocated && import_known_planes(import_whole(base)) & GL_COLOR_BUFFER_BIT;
    }
    for (uint32_t face = 0; face < import_face_count(texture->target); face++) {
        for (uint32_t level = levels.first + 1; level <= levels.last; level++) {
            import_surface *image = &texture->images[face][level];
            if (is_known) {
                import_renew_surface(image, smaller_image(texture, &texture->images[face][levels.first],
                                                          level - levels.first));
                image->is_allocated = true;
            } else {
                import_forget(import_whole(image), IMPORT_ALL_PLANES);
            }
        }
    }
    texture->has_generated_mipmaps = true;
    if (is_known) {
        import_emit_for_texture(self, texture, &command->call);
    }
}

static void make_storage(importer *self, import_texture *texture, const import_command *command) {
    uint32_t levels = import_integer(command, 1);
    if (texture->immutable_levels || levels == 0 || levels > IMPORT_LEVELS) {
        return;
    }
    import_surface base = {import_size_arguments(command), import_integer(command, 2),
                           .layers = (uint32_t)import_named_argument(command, "depth", 0)};
    for (uint32_t face = 0; face < IMPORT_FACES; face++) {
        for (uint32_t level = 0; level < IMPORT_LEVELS; level++) {
            import_surface *image = &texture->images[face][level];
            import_renew_surface(image,
                                 level < levels ? smaller_image(texture, &base, level) : (import_surface){0});
            image->is_allocated = level < levels;
        }
    }
    texture->immutable_levels = levels;
    import_emit_for_texture(self, texture, &command->call);
}

void import_empty_texture(import_texture *texture) {
    for (size_t face = 0; face < IMPORT_FACES; face++) {
        for (size_t level = 0; level < IMPORT_LEVELS; level++) {
            import_renew_surface(&texture->images[face][level], (import_surface){0});
        }
    }
}

import_texture *import_texture_of(importer *self, uint32_t target, node *tagged) {
    import_texture *texture = import_object_of(self, REEL_KIND_TEXTURE, tagged);
    if (!texture) {
        return NULL;
    }
    if (!texture->target) {
        texture->target = import_kind_of(target) == IMPORT_CUBE ? GL_TEXTURE_CUBE_MAP : target;
    }
    for (size_t face = 0; face < import_face_count(texture->target); face++) {
        import_surface *image = &texture->images[face][0];
        if (image->size.width == 0 && !import_known_planes(import_whole(image))) {
            import_describe_surface(image, tagged);
        }
    }
    return texture;
}

void import_follow_texture(importer *self, const import_command *command) {
    uint32_t target = import_integer(command, 0);
    uint32_t unit = node_count(node_get(command->json, "unit"), IMPORT_MAX_UNITS - 1, self->page.unit);
    texture_binding *binding = &self->page.textures[unit][import_kind_of(target)];
    reel_opcode opcode = command->call.function->opcode;
    if (opcode == REEL_OP_bindTexture) {
        *binding = (texture_binding){true, import_texture_of(self, target, command->arguments[1])};
        return;
    }
    import_texture *named = import_texture_of(self, target, node_get(command->json, "object"));
    import_texture *texture = named ? named : binding->texture;
    import_reach_snapshot(self, command->json);
    if (!texture || import_kind_of(texture->target) != import_kind_of(target)) {
        import_emit_note(self, command->json);
    } else if (opcode == REEL_OP_generateMipmap) {
        generate_mipmaps(self, texture, command);
    } else if (opcode == REEL_OP_texStorage2D || opcode == REEL_OP_texStorage3D) {
        make_storage(self, texture, command);
    } else if (opcode == REEL_OP_texParameteri || opcode == REEL_OP_texParameterf) {
        import_set_texture_parameter(self, texture, import_integer(command, 1),
                                     node_number(command->arguments[2]));
    } else {
        import_follow_upload(self, texture, command);
    }
}
