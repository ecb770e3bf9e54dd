/* What Spector.js notes about an object: its number, and the storage that it was last given. */
#ifndef EXPORT_OBJECTS_H
#define EXPORT_OBJECTS_H

#include "base/map.h"
#include "webgl/state.h"

/* Spector numbers the objects of each kind from 0, and knows those that are gone. A zeroed one is empty. */
typedef struct object_numbers {
    map by_id;  /* One more than the number. */
    map counts; /* By context and kind. */
} object_numbers;

/* Hears of every record. False when out of memory. */
bool object_numbers_follow(object_numbers *numbers, const reel_record *record);

uint32_t object_number(const object_numbers *numbers, uint32_t id);
void object_numbers_free(object_numbers *numbers);

/* The storage of a renderbuffer, or a texture's first level. NULL when the object has neither, or is NULL. */
const webgl_image *object_image(const webgl_object *object);

/* The format and type of the upload that defined that image. Its type is 0 where no such upload did. */
webgl_layout object_layout(const webgl_object *object);

static inline bool object_has_layers(const webgl_object *object) {
    return object->kind == REEL_KIND_TEXTURE && webgl_kind_has_layers(((const webgl_texture *)object)->kind);
}

/* The bytes in a buffer, or in that image on every face and layer. */
uint64_t object_length(const webgl_object *object);

#endif
