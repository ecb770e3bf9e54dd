/* A context's drawing buffer as a picture of the caller's own. */
#ifndef INSPECT_STATE_CANVAS_H
#define INSPECT_STATE_CANVAS_H

#include "base/picture.h"

#include <glreel/replay.h>

typedef enum canvas_alpha {
    CANVAS_AS_STORED,
    CANVAS_STRAIGHT, /* As PNG files have it. */
} canvas_alpha;

/* The picture is empty for a lost context, and after a failure. */
reel_status canvas_read_picture(reel_replayer *replayer, uint32_t context, canvas_alpha alpha, picture *image,
                                reel_error *error);

#endif
