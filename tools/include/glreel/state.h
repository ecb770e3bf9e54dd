/* The WebGL state of a replayer as JSON, with its images as PNG files. docs/inspect.md lists the keys. */
#ifndef GLREEL_STATE_H
#define GLREEL_STATE_H

#include <glreel/replay.h>

#include <stdio.h>

typedef struct reel_state_desc {
    reel_replayer *replayer;
    int64_t call; /* Where it stands, for the keys of these names. */
    uint64_t frame;
    uint32_t context;       /* By default the current one. */
    bool only_bound;        /* Only the objects that a draw would use now. */
    const char *png_folder; /* Optional. It must exist, and the replayer must have a driver. */
    uint64_t reserved[8];
} reel_state_desc;

/*
 * REEL_ERROR_ARGUMENT, with nothing written, is for a context that does not exist. After a picture has
 * failed, the JSON is still whole. The stream's own errors are left to ferror.
 */
REEL_API reel_status reel_state_write_json(const reel_state_desc *desc, FILE *stream, reel_error *error);

#endif
