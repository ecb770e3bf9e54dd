/* Takes the pictures of one detailed frame: of its targets as they change, and of its textures. */
#ifndef REPORT_CAMERA_H
#define REPORT_CAMERA_H

#include "play/replayer.h"
#include "report/patch.h"

enum {
    CAMERA_NO_TARGET = -1,
    CAMERA_MAX_TARGETS = 40, /* Of one step. */
};

/* Zeroed apart from its first two members, it is ready to use. */
typedef struct camera {
    reel_replayer *replayer;
    report_document *document;
    bytes targets;
    map target_numbers;     /* From 1, by image. */
    map previews;           /* The pictures of textures that have not changed since. */
    map versions;           /* By texture: rises with each change. */
    bool may_preview;       /* Without it, only the previews that it has are given. */
    uint64_t pixels;        /* Read so far. */
    uint64_t picture_bytes; /* That its pictures have added to the document. */
    reel_error error;       /* The first failure. */
} camera;

/*
 * Gives the indices of the images to picture for a step, and their number: the colour buffers that are drawn
 * to, or else depth; and depth for a blit of it. The first is the one to show.
 */
size_t camera_targets(camera *self, const reel_record *step, int targets[CAMERA_MAX_TARGETS]);

/* The index of the image that a blit reads for one of its targets. */
int camera_source(camera *self, int index);

bool camera_has_seen(const camera *self, int index);

/* Adds a patch against a target's last picture, and gives its number or 0. It is 0 unless the target is
 * bound. */
uint32_t camera_shoot(camera *self, int index);

/* The number of a small picture of one face or layer of a texture's base level, or 0. */
uint32_t camera_preview(camera *self, const webgl_texture *texture, uint32_t slice);

/* Rises with each record that may change the texture's images. */
uint64_t camera_version(const camera *self, const webgl_texture *texture);

/* Call it after each record, so that previews of what it changed are taken anew. */
void camera_notice(camera *self, const reel_record *record);

/* An array with an object for each target. */
void camera_write_targets(const camera *self, json_writer *json, const char *key);

void camera_free(camera *self);

#endif
