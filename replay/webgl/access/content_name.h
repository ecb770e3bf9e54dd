/* What a slot of contents stands for. It reads back the index that access_add_content makes. */
#ifndef WEBGL_ACCESS_CONTENT_NAME_H
#define WEBGL_ACCESS_CONTENT_NAME_H

#include "webgl/access/notes.h"

typedef struct content_name {
    uint32_t owner; /* The id of a texture, a renderbuffer or a buffer, or of a context for its canvas. */
    uint32_t slice; /* A face or a layer. */
    uint32_t level;
    aspect part; /* A buffer's is colour. */
} content_name;

static inline content_name content_of_slot(slot_access slot) {
    uint32_t image = slot.index / ASPECT_COUNT;
    return (content_name){slot.owner, image / WEBGL_MAX_LEVELS, image % WEBGL_MAX_LEVELS,
                          slot.index % ASPECT_COUNT};
}

/* Equal names have the same, and no others. */
static inline uint64_t content_key(content_name name) {
    uint32_t index = (name.slice * WEBGL_MAX_LEVELS + name.level) * ASPECT_COUNT + name.part;
    return (uint64_t)name.owner << 32 | index;
}

/* A zeroed image when the texture has no such face, level or layer. */
static inline webgl_image content_texture_image(const webgl_texture *texture, content_name name) {
    uint32_t face = webgl_kind_has_layers(texture->kind) ? 0 : name.slice;
    bool is_there = texture->images && face < texture->face_count &&
                    name.slice - face < texture->images[face][name.level].depth;
    return is_there ? texture->images[face][name.level] : (webgl_image){0};
}

#endif
