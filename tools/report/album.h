/* The textures that a detailed frame samples, with every level, face and layer at full size. */
#ifndef REPORT_ALBUM_H
#define REPORT_ALBUM_H

#include "report/camera.h"

/* Zeroed apart from its first two members, it is ready to use. */
typedef struct album {
    camera *camera; /* Knows when a texture changes, and keeps the first failure. */
    size_t room;    /* The bytes that it may still add to the document. */
    json_writer textures;
    uint32_t texture_count;
    map numbers;     /* From 1, by a texture's id and version. */
    bytes uses;      /* By the draws. */
    uint64_t texels; /* Read so far. */
} album;

/* Adds the textures of the current program. One that has changed since its last use is added anew. */
void album_add_draw(album *self, uint64_t call);

/* The members "textures" and "texture_uses" of an open object. */
void album_write(album *self, json_writer *json);

void album_free(album *self);

#endif
