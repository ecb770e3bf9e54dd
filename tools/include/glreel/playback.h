/* Replays a whole input to count it, save its pictures or time its frames. See docs/replay.md. */
#ifndef GLREEL_PLAYBACK_H
#define GLREEL_PLAYBACK_H

#include <glreel/input.h>
#include <glreel/replay.h>

#include <stdio.h>

typedef struct reel_playback_desc {
    const reel_input *input; /* Not yet read, and with its payloads. */
    reel_replayer *replayer; /* A fresh one. */
    const reel_set *frames;  /* Optional. Only these get pictures, and replaying stops after them. */
    const char *folder;      /* Optional. It exists, and gets each frame as frame-000012.png. */
    bool draws;              /* It also gets the colour target after each draw and clear. */
    reel_progress progress;
    bool keeps_counters; /* Of the back end, for each chosen frame. It must have some. */
    uint64_t reserved[8];
} reel_playback_desc;

typedef struct reel_playback {
    uint64_t frames;
    uint64_t calls;
    uint64_t draws;
    uint64_t gl_errors;
    uint64_t pictures;
    double seconds;
    reel_error lack; /* REEL_ERROR_INCOMPLETE when the input lacks data or its end, which is no failure. */

    /* With `keeps_counters`, a row for each frame: its number, then a value for each of the device's names.
     */
    uint64_t *counters;
    size_t counter_count;
    size_t counted_frames;
    uint64_t reserved[4];
} reel_playback;

REEL_API reel_status reel_playback_run(const reel_playback_desc *desc, reel_playback *result,
                                       reel_error *error);
REEL_API void reel_playback_free(reel_playback *result); /* After a failure too. */
REEL_API void reel_playback_write_json(const reel_playback *result, const reel_replayer *replayer,
                                       FILE *stream);

typedef struct reel_benchmark_desc {
    const reel_input *input; /* Not yet read, and with its payloads. */
    reel_replayer_desc driver;
    const reel_set *frames; /* By default all. */
    uint64_t loops;         /* By default as many as fit in 3 seconds. */
    reel_progress progress;
    uint64_t reserved[8];
} reel_benchmark_desc;

typedef struct reel_percentile {
    const char *name; /* "min", "p50", "p90", "p95", "p99" or "max". The string is static. */
    double milliseconds;
} reel_percentile;

typedef struct reel_timed_frame {
    uint32_t frame;
    float milliseconds; /* Its longest time in any loop. */
} reel_timed_frame;

typedef struct reel_benchmark {
    char renderer[256];
    uint64_t loops;
    bool restarts; /* The frames cannot repeat in place, so each loop started the trace anew. */
    uint64_t timed_frames;
    double mean_milliseconds;
    reel_percentile percentiles[6];
    reel_error lack;             /* As for a playback. It is set after a failure too. */
    reel_timed_frame slowest[3]; /* The first has the maximum. */
    uint32_t slowest_count;
    uint32_t reserved[1];
} reel_benchmark;

/* Loops frames from memory, and times each one until the driver has finished it. */
REEL_API reel_status reel_benchmark_run(const reel_benchmark_desc *desc, reel_benchmark *result,
                                        reel_error *error);
REEL_API void reel_benchmark_write_json(const reel_benchmark *result, FILE *stream);

#endif
