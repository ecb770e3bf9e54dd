/* The PNG files of `glreel state`. */
#ifndef CLI_STATE_PICTURES_H
#define CLI_STATE_PICTURES_H

#include "inspect/state/state_json.h"

#include <glreel/replay.h>

typedef struct state_pictures {
    const char *path; /* Of the folder. */
    reel_replayer *replayer;
    reel_error error; /* The first failure. */
} state_pictures;

/* Writes an image's file, and names it in the JSON. `user` is a state_pictures. */
state_picture_writer state_pictures_write;

#endif
