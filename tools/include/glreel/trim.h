/* Cuts frames out of a trace, with the earlier calls that they depend on. See docs/inspect.md. */
#ifndef GLREEL_TRIM_H
#define GLREEL_TRIM_H

#include <glreel/replay.h>
#include <glreel/set.h>

#include <stdio.h>

typedef struct reel_trim_desc {
    const char *path;       /* A trace, which is read several times. */
    const reel_set *frames; /* Frames that the trace has. NULL for the whole trace. */
    bool drop_redundant;    /* Leave out the calls that set state to the value that it has. */

    /*
     * Optional. With it, draws that seem to cover a whole target are tried on this driver, so that what
     * the target held before can be left out. The thread must have no other replayer meanwhile.
     */
    const reel_replayer_desc *driver;
    bool add_pictures; /* Frames with no picture of the browser's get one from that driver, marked as such. */

    reel_progress progress;

    /*
     * Optional. Call numbers: of the chosen frames, only these draws are kept, with what they need. That
     * includes draws into other targets that they read. The browser's pictures no longer hold, and are left
     * out. With no `frames`, the frames that have these draws are the chosen ones.
     */
    const reel_set *draws;
    uint32_t drops_inputs; /* With `draws`: no other draw is kept, whatever the chosen ones then read. */

    /*
     * With a driver, what draws built up over more earlier frames than this gets its contents from a replay,
     * in place of their calls. So does what uploads patched in eight times as many. 0 stands for 8, and
     * UINT32_MAX stores nothing.
     */
    uint32_t history;

    const char *note; /* Optional. The text that marks where a chosen frame starts; "" for no mark. */

    /* Optional. Hears of each call that is written, by its number in the original, or UINT64_MAX for none. */
    void (*kept)(void *user, uint64_t call);
    void *user;
    uint64_t reserved[3];
} reel_trim_desc;

typedef struct reel_trim_result {
    uint64_t frames;
    uint64_t calls;            /* All that were written. */
    uint64_t setup_calls;      /* Those of them that come from other frames. */
    uint64_t setup_draws;      /* The draws among those. */
    uint64_t redundant_calls;  /* Left out of the chosen frames. */
    uint64_t added_pictures;   /* With digests. */
    uint64_t bare_pictures;    /* Those that are left with nothing to be checked against. */
    reel_error driver_failure; /* The reason for that, if it is the driver. */
    bool needed_driver; /* The result might be smaller with a driver, but none was given or it failed. */
    reel_error damage;  /* REEL_ERROR_INCOMPLETE when the trace ended before the chosen frames did. */

    uint64_t draws;          /* All that were written. */
    uint64_t input_draws;    /* With `draws`: others of the chosen frames, which the chosen ones need. */
    uint64_t covered_images; /* Draws were proved to cover them, so their past is left out. */
    uint64_t stored_images;  /* Their pixels come from the driver. */
    uint64_t stored_buffers;
    uint32_t has_long_past; /* Draws of more frames than `history` are kept, and not stored. */
    uint64_t reserved[2];
} reel_trim_result;

/*
 * Gives the sink a standalone trace, in which the chosen frames count from 0, and closes it. After a failure
 * the sink is not closed. A damaged trace is used as far as it is good, and is a failure when that includes
 * no chosen frame. `result` may be NULL.
 */
REEL_API reel_status reel_trim(const reel_trim_desc *desc, const reel_sink *sink, reel_trim_result *result,
                               reel_error *error);

/* The counts, with the sizes of the two files. */
REEL_API void reel_trim_write_json(const reel_trim_result *result, const char *input, const char *output,
                                   FILE *stream);

#endif
