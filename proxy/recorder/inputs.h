/* The player's input in an earlier trace, gathered to be played again. */
#ifndef RECORDER_INPUTS_H
#define RECORDER_INPUTS_H

#include "base/json_writer.h"

/* What the player's browser was like. In a zeroed one, nothing is known. */
typedef struct player_window {
    uint32_t width; /* Of the page, in CSS pixels. */
    uint32_t height;
    bool has_touch;
} player_window;

typedef struct played_input {
    json_writer entries; /* Its text is the list. */
    player_window window;
    uint64_t frames;
    reel_error lost; /* Set if the trace ends early. */
} played_input;

/* Fails for a trace that holds no input. Free it after a failure too. */
reel_status played_input_read(played_input *input, const char *path, reel_error *error);

void played_input_free(played_input *input);

#endif
