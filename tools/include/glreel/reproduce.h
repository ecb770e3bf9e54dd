/* Writes frames of a trace as a reproducer, which runs without glreel. See docs/reproduce.md. */
#ifndef GLREEL_REPRODUCE_H
#define GLREEL_REPRODUCE_H

#include <glreel/input.h>
#include <glreel/replay.h>

#include <stdio.h>

typedef struct reel_reproduce_desc {
    const reel_input *input; /* Its reader is not moved. */
    const char *frames;      /* A set, like "10-20,45". By default the last whole frame. */
    const char *output;
    bool overwrite; /* Without it, an existing file is an error. */

    /* For trimming, and for the reference pictures that the trace lacks. It may have `no_gl`. */
    reel_replayer_desc driver;
    reel_progress progress;
    uint64_t reserved[8];
} reel_reproduce_desc;

typedef struct reel_reproduce_result {
    uint64_t frames;
    uint64_t calls; /* This and the next include those of the set-up. */
    uint64_t draws;
    uint64_t setup_calls; /* From frames that were not chosen. */
    uint64_t setup_draws;
    uint64_t size; /* Of all that was written. */
    uint64_t reserved[8];
} reel_reproduce_result;

REEL_API void reel_reproduce_write_json(const reel_reproduce_result *result, const char *output,
                                        FILE *stream);

/* Each of the following writes whole files or none. The thread must have no replayer meanwhile. */

/* One HTML file that replays the frames in any browser, and loads nothing else. `result` may be NULL. */
REEL_API reel_status reel_reproduce_page(const reel_reproduce_desc *desc, reel_reproduce_result *result,
                                         reel_error *error);

/*
 * A C program for EGL and OpenGL ES, in the folder `output`. It has the GL calls of a replay on `driver`,
 * which must be an OpenGL ES one. `overwrite` replaces only the files of an earlier export.
 */
REEL_API reel_status reel_reproduce_program(const reel_reproduce_desc *desc, reel_reproduce_result *result,
                                            reel_error *error);

#endif
