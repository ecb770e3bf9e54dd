/* The trace or capture that a command works on. These say what went wrong themselves. */
#ifndef CLI_TRACE_INPUT_H
#define CLI_TRACE_INPUT_H

#include "cli.h"

#include <glreel/input.h>

/* Close it with reel_input_close. */
bool trace_input_open(reel_input *input, const char *path, bool skip_payloads);

bool trace_input_frames(const reel_input *input, const char *text, reel_set *frames);
bool trace_input_calls(const reel_input *input, const char *text, reel_set *calls);

/* The exit status for what reel_input_judge says of the status that ended reading. */
int trace_input_exit_status(const reel_input *input, reel_status status, const reel_error *error);

#endif
