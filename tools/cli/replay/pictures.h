/* The PNG files of `glreel replay`. */
#ifndef CLI_REPLAY_PICTURES_H
#define CLI_REPLAY_PICTURES_H

#include "base/bytes.h"

#include <glreel/replay.h>

typedef struct picture_folder {
    const char *path;
    uint64_t written;
    bytes presented; /* The ids of the contexts that drew in this frame. */
} picture_folder;

/* Takes each `present` and `endFrame` of a frame, and writes its pictures at the end. */
reel_status pictures_add_frame_event(picture_folder *folder, reel_replayer *replayer,
                                     const reel_record *record, reel_error *error);

/* Writes what the current context's colour target holds after a draw or clear. */
reel_status pictures_write_draw(picture_folder *folder, reel_replayer *replayer, const reel_record *record,
                                reel_error *error);

#endif
