/* Runs an export, and says what it wrote. */
#include "exporting.h"

#include "trace_input.h"

#include <inttypes.h>

/* `user` points to cli_result, cli_message or NULL. */
static void report(void *user, const reel_export_result *result) {
    void (*print)(const char *, ...) = *(void (**)(const char *, ...))user;
    cli_progress_clear();
    if (print) {
        print("%s: frame %" PRIu64 ", %" PRIu64 " command%s with %" PRIu64 " draw%s (%s)", result->path,
              result->frame, result->commands, cli_plural(result->commands), result->draws,
              cli_plural(result->draws), reel_format_size(result->size).text);
    }
    if (result->other_contexts) {
        cli_message("%s shows context %" PRIu32
                    " only; 'glreel export --context' chooses one of the other %" PRIu32,
                    result->path, result->context, result->other_contexts);
    }
}

int exporting_run(const char *trace, reel_export_desc desc, bool wants_results) {
    reel_input input;
    if (!trace_input_open(&input, trace, true)) {
        return EXIT_BAD_INPUT;
    }
    void (*print)(const char *, ...) = desc.json ? NULL : cli_result;
    if (!wants_results || reel_is_same_file("/dev/stdout", desc.output)) {
        print = cli_message;
        desc.json = NULL;
    }
    desc.input = &input;
    desc.progress = cli_progress_line;
    desc.written = report;
    desc.user = (void *)&print;
    reel_error error;
    int status = trace_input_exit_status(&input, reel_export(&desc, &error), &error);
    reel_input_close(&input);
    return status;
}

static void report_reproducer(const reel_reproduce_result *result, const char *output, bool as_json) {
    bool is_piped = reel_is_same_file("/dev/stdout", output);
    if (as_json && !is_piped) {
        reel_reproduce_write_json(result, output, stdout);
        return;
    }
    void (*print)(const char *, ...) = is_piped ? cli_message : cli_result;
    uint64_t calls = result->calls - result->setup_calls;
    uint64_t draws = result->draws - result->setup_draws;
    print("%s: %" PRIu64 " frame%s, %" PRIu64 " call%s with %" PRIu64 " draw%s (%s)", output, result->frames,
          cli_plural(result->frames), calls, cli_plural(calls), draws, cli_plural(draws),
          reel_format_size(result->size).text);
    if (result->setup_calls) {
        print("  kept from other frames: %" PRIu64 " call%s, with %" PRIu64 " draw%s", result->setup_calls,
              cli_plural(result->setup_calls), result->setup_draws, cli_plural(result->setup_draws));
    }
}

int exporting_reproduce(const char *trace, reproducer_writer *write, reel_reproduce_desc desc, bool as_json) {
    reel_input input;
    if (!trace_input_open(&input, trace, true)) {
        return EXIT_BAD_INPUT;
    }
    desc.input = &input;
    desc.progress = cli_progress_line;
    reel_reproduce_result result;
    reel_error error;
    reel_status status = write(&desc, &result, &error);
    cli_progress_clear();
    if (status == REEL_OK) {
        report_reproducer(&result, desc.output, as_json);
    }
    int exit_status = trace_input_exit_status(&input, status, &error);
    reel_input_close(&input);
    return exit_status;
}
