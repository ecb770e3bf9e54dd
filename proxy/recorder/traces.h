/* The files of one recording: game.reel for the first page load, game-2.reel for the second, and so on. */
#ifndef RECORDER_TRACES_H
#define RECORDER_TRACES_H

#include "base/error.h"

#include <glreel/recorder.h>

#include <time.h>

/* Set the first three members and leave the rest zero. */
typedef struct trace_set {
    const reel_recorder_desc *desc;
    reel_recording *recording; /* Its `traces` and `failed` are kept up to date here. */
    struct timespec started_at;
    unsigned last_number;
    size_t open_count;
} trace_set;

/* Makes the next file, and a sink that writes to it. With no `output`, the sink only counts. */
reel_status trace_set_open(trace_set *set, reel_sink *sink, reel_error *error);

/* Updates the counts of the open traces. */
void trace_set_count(trace_set *set);

void trace_set_free(trace_set *set);

/* Gives a line to the descriptor's `message`. */
void recorder_say(const reel_recorder_desc *desc, const char *format, ...) REEL_PRINTF(2);

#endif
