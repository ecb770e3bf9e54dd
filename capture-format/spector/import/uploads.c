/* An upload to a texture is carried over where the command holds its texels. Any other makes them unknown. */
#include "spector/import/importer.h"

#include <string.h>

enum {
    WAITING_IMAGE_DATA = 0 /* In a texture's `held`. */
};

typedef struct upload {
    reel_record call;
    bool defines; /* It replaces the level, with its size and format. */
    bool is_known;
    import_surface part;
} upload;

void import_settle_texture(importer *self, import_texture *texture, spector_size size) {
    bytes *kept = &texture->object.held[WAITING_IMAGE_DATA];
    import_surface *image = &texture->images[0][0];
    uint32_t format = import_surface_layout(self, image).format;
    reel_value value;
    if (import_take_image_data(self, kept, size, format, &value)) {
        import_renew_surface(image, (import_surface){size, image->format, image->type, .is_allocated = true});
        import_bind_texture(self, texture->target, texture);
        import_emit_own_upload(self,
                               &IMPORT_CALL_WITH(texImage2D_image, value_integer(GL_TEXTURE_2D),
                                                 value_integer(0), value_integer(image->format),
                                                 value_integer(format), value_integer(image->type), value));
    }
}

/* A call that gives a size takes a part of its source, which only the companion has cut out. */
static bool read_source(importer *self, const import_command *command, upload *result) {
    uint32_t last = command->call.function->parameter_count - 1;
    if (!import_read_image(self, command, last, &result->call.args[last])) {
        return false;
    }
    const reel_image *image = result->call.args[last].data;
    import_surface *part = &result->part;
    if (command->call.function->flags & REEL_FLAG_WEBGL2) {
        return image->width == (uint32_t)part->size.width &&
               image->height == (uint64_t)part->size.height * MAX(part->layers, 1);
    }
    part->size = (spector_size){(int)image->width, (int)image->height};
    return true;
}

static upload read_upload(importer *self, const import_command *command) {
    const reel_function *function = command->call.function;
    uint32_t last = function->parameter_count - 1;
    upload result = {
        .call = command->call,
        .defines = strstr(function->name, "Sub") == NULL,
        .part = {import_size_arguments(command), import_integer(command, 2),
                 (uint32_t)import_named_argument(command, "type", 0),
                 (uint32_t)import_named_argument(command, "depth", 0)},
    };
    if (function->flags & REEL_FLAG_READS) {
        result.is_known =
            import_known_planes(import_use_source(self, GL_COLOR_BUFFER_BIT)) & GL_COLOR_BUFFER_BIT;
        result.part.type = GL_UNSIGNED_BYTE;
    } else if (function->parameters[last].kind == REEL_KIND_VIEW) {
        uint32_t type = result.part.type ? result.part.type : GL_UNSIGNED_BYTE;
        result.is_known =
            (node_is(command->arguments[last], NODE_NULL) && function->parameters[last].nullable) ||
            (!command->has_range &&
             import_read_view(self, command->arguments[last], type, &result.call.args[last]));
    } else if (function->parameters[last].kind == REEL_KIND_IMAGE) {
        result.is_known = read_source(self, command, &result);
    }
    return result;
}

void import_follow_upload(importer *self, import_texture *texture, const import_command *command) {
    upload given = read_upload(self, command);
    uint32_t target = import_integer(command, 0);
    uint32_t level = import_integer(command, 1);
    if (level >= IMPORT_LEVELS || (given.defines && texture->immutable_levels)) {
        import_emit_note(self, command->json);
        return;
    }
    import_surface *image = &texture->images[import_face_index(target)][level];
    import_place place = {image, (uint32_t)import_named_argument(command, "zoffset", 0), given.part.layers};
    bool is_whole = given.defines || spector_same_size(given.part.size, image->size);
    if (given.defines) {
        *image = given.part;
        image->is_allocated = given.is_known;
    } else if (given.is_known && is_whole) {
        import_allocate_texture(self, texture, level > 0);
    }
    if (level > 0) {
        texture->has_generated_mipmaps = false;
    } else {
        bytes_free(&texture->object.held[WAITING_IMAGE_DATA]);
    }
    if (command->call.function->opcode == REEL_OP_texImage2D_image && target == GL_TEXTURE_2D && level == 0 &&
        given.part.type == GL_UNSIGNED_BYTE) {
        import_keep_image_data(self, &texture->object.held[WAITING_IMAGE_DATA],
                               node_get(command->arguments[5], "data"));
    }
    if (given.is_known && image->is_allocated) {
        import_learn(place, is_whole ? IMPORT_ALL_PLANES : 0);
        import_forget(
            place, node_is(node_get(command->json, "lacksStencil"), NODE_TRUE) ? GL_STENCIL_BUFFER_BIT : 0);
        import_emit_for_texture(self, texture, &given.call);
    } else {
        import_forget(place, IMPORT_ALL_PLANES);
        import_emit_note(self, command->json);
    }
}
