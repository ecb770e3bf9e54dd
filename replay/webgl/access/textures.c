/* Textures: their parameters, uploads, copies and mipmaps. */
#include "webgl/access/surface.h"

const webgl_texture *list_bound_texture(const lister *list, uint32_t target) {
    const webgl_context *context = list->context;
    const webgl_texture_unit *unit = &context->units[context->active_unit];
    list_binding(list, ACCESS_READ, BINDING_ACTIVE_UNIT);
    list_read(list, context->id, SLOT_UNIT, unit_slot(context->active_unit, target != GL_TEXTURE_2D));
    return target == GL_TEXTURE_2D ? unit->texture_2d : unit->texture_cube;
}

/* The image that a call's first two arguments name. */
static surface list_named_image(const lister *list) {
    const webgl_texture *texture = list_bound_texture(list, list_argument(list, 0));
    uint32_t face = webgl_face_index(list_argument(list, 0));
    uint32_t level = list_argument(list, 1);
    if (!texture || face >= WEBGL_CUBE_FACES || level >= WEBGL_MAX_LEVELS) {
        return (surface){0};
    }
    const webgl_image *image = &texture->images[face][level];
    return (surface){webgl_id(texture), image_slot(face, level), image->width, image->height};
}

static void list_unpacking(const lister *list) {
    LIST_SETTING(list, ACCESS_READ, unpack_alignment);
    LIST_SETTING(list, ACCESS_READ, unpack_flip_y);
    LIST_SETTING(list, ACCESS_READ, unpack_premultiply_alpha);
    LIST_SETTING(list, ACCESS_READ, unpack_colorspace_conversion);
}

/* The offset is in arguments 2 and 3 of every such call. */
static void list_update(const lister *list, uint32_t width, uint32_t height, bool fills_area) {
    surface target = list_named_image(list);
    webgl_rectangle area = {(int32_t)list_argument(list, 2), (int32_t)list_argument(list, 3), (int32_t)width,
                            (int32_t)height};
    list_read(list, target.owner, SLOT_STORAGE, target.image);
    list_content(list, fills_area ? area_mode(list, area, target) : ACCESS_MODIFY, target, ASPECT_COLOR);
}

static void list_update_from_image(const lister *list) {
    const reel_value *source = &list->record->args[6];
    const reel_image *image = source->type == REEL_TYPE_IMAGE ? source->data : NULL;
    bool has_pixels = image && source->size > sizeof *image;
    list_update(list, has_pixels ? image->width : 0, has_pixels ? image->height : 0, has_pixels);
}

/* Texels whose source lies outside the framebuffer keep their value. */
static void list_update_by_copy(const lister *list) {
    const reel_value *args = list->record->args;
    surface source = read_surface(list->context);
    bool is_inside = args[4].integer >= 0 && args[5].integer >= 0 &&
                     args[4].integer + args[6].integer <= source.width &&
                     args[5].integer + args[7].integer <= source.height;
    list_framebuffer_read(list);
    list_update(list, list_argument(list, 6), list_argument(list, 7), is_inside);
}

static void list_mipmaps(const lister *list) {
    const webgl_texture *texture = list_bound_texture(list, list_argument(list, 0));
    LIST_SETTING(list, ACCESS_READ, mipmap_hint);
    if (!texture) {
        return;
    }
    uint32_t sides = texture->images[0][0].width | texture->images[0][0].height;
    for (uint32_t face = 0; face < webgl_face_count(texture); face++) {
        surface base = {.owner = webgl_id(texture), .image = image_slot(face, 0)};
        list_read(list, base.owner, SLOT_STORAGE, base.image);
        list_content(list, ACCESS_READ, base, ASPECT_COLOR);
        for (uint32_t level = 1; level < WEBGL_MAX_LEVELS && sides >> level; level++) {
            list_definition(list, (surface){.owner = base.owner, .image = image_slot(face, level)});
        }
    }
}

bool list_textures(const lister *list) {
    switch (list->record->function->opcode) {
    case REEL_OP_texParameterf:
    case REEL_OP_texParameteri:
        /* Every parameter's name fits an index. */
        list_write(list, webgl_id(list_bound_texture(list, list_argument(list, 0))), SLOT_TEXTURE_PARAMETER,
                   list_argument(list, 1));
        return true;
    case REEL_OP_texImage2D:
    case REEL_OP_texImage2D_image:
    case REEL_OP_compressedTexImage2D:
        list_unpacking(list);
        list_definition(list, list_named_image(list));
        return true;
    case REEL_OP_copyTexImage2D:
        list_framebuffer_read(list);
        list_definition(list, list_named_image(list));
        return true;
    case REEL_OP_texSubImage2D:
    case REEL_OP_compressedTexSubImage2D:
        list_unpacking(list);
        list_update(list, list_argument(list, 4), list_argument(list, 5), true);
        return true;
    case REEL_OP_texSubImage2D_image:
        list_unpacking(list);
        list_update_from_image(list);
        return true;
    case REEL_OP_copyTexSubImage2D:
        list_update_by_copy(list);
        return true;
    case REEL_OP_generateMipmap:
        list_mipmaps(list);
        return true;
    default:
        return false;
    }
}
