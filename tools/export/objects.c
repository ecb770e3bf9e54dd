/* The numbers and the storage of objects, as Spector.js counts them. */
#include "export/objects.h"

bool object_numbers_follow(object_numbers *numbers, const reel_record *record) {
    uint64_t id = record->function->flags & REEL_FLAG_CREATE ? (uint64_t)record->result.integer : 0;
    if (!id || map_get(&numbers->by_id, id)) {
        return true;
    }
    uint64_t key = (uint64_t)record->context << 8 | record->function->result.kind;
    void *count = (void *)((uintptr_t)map_get(&numbers->counts, key) + 1);
    return map_put(&numbers->counts, key, count) && map_put(&numbers->by_id, id, count);
}

uint32_t object_number(const object_numbers *numbers, uint32_t id) {
    uintptr_t count = (uintptr_t)map_get(&numbers->by_id, id);
    return count ? (uint32_t)count - 1 : 0;
}

void object_numbers_free(object_numbers *numbers) {
    map_free(&numbers->by_id);
    map_free(&numbers->counts);
}

const webgl_image *object_image(const webgl_object *object) {
    const webgl_image *image = NULL;
    if (object && object->kind == REEL_KIND_RENDERBUFFER) {
        image = &((const webgl_renderbuffer *)object)->image;
    } else if (object && object->kind == REEL_KIND_TEXTURE && ((const webgl_texture *)object)->images) {
        image = &((const webgl_texture *)object)->images[0][0];
    }
    return image && image->format ? image : NULL;
}

webgl_layout object_layout(const webgl_object *object) {
    const webgl_image *image = object_image(object);
    bool was_uploaded = image && image->format->type && object->kind == REEL_KIND_TEXTURE &&
                        !((const webgl_texture *)object)->immutable_levels;
    return was_uploaded ? webgl_own_layout(image->format) : (webgl_layout){0};
}

uint64_t object_length(const webgl_object *object) {
    if (object->kind == REEL_KIND_BUFFER) {
        return ((const webgl_buffer *)object)->size;
    }
    const webgl_image *image = object_image(object);
    uint32_t faces = object->kind == REEL_KIND_TEXTURE ? ((const webgl_texture *)object)->face_count : 1;
    return image ? webgl_image_size(image->format, image->width, image->height) * faces * image->depth : 0;
}
