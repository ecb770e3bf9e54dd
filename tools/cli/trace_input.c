/* Opens a command's input, and turns what the library says of it into messages and an exit status. */
#include "trace_input.h"

static bool succeeds(reel_status status, const reel_error *error) {
    cli_progress_clear();
    if (status != REEL_OK) {
        cli_fail(error);
    }
    return status == REEL_OK;
}

bool trace_input_open(reel_input *input, const char *path, bool skip_payloads) {
    reel_error error;
    reel_input_desc desc = {.path = path, .skip_payloads = skip_payloads, .progress = cli_progress_line};
    return succeeds(reel_input_open(&desc, input, &error), &error);
}

bool trace_input_frames(const reel_input *input, const char *text, reel_set *frames) {
    reel_error error;
    return succeeds(reel_input_frames(input, text, frames, &error), &error);
}

bool trace_input_calls(const reel_input *input, const char *text, reel_set *calls) {
    reel_error error;
    return succeeds(reel_input_calls(input, text, calls, &error), &error);
}

int trace_input_exit_status(const reel_input *input, reel_status status, const reel_error *error) {
    if (status != REEL_OK && status != REEL_END) {
        return cli_fail(error);
    }
    reel_error lack;
    return reel_input_judge(input, status, &lack) == REEL_OK ? EXIT_OK : cli_fail(&lack);
}
