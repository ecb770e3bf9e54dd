/* `glreel import`: turns a Spector.js capture into a trace. */
#include "trace_input.h"

#include <glreel/describe.h>

static int report(const cli_args *args, const char *path) {
    reel_input input;
    if (!trace_input_open(&input, path, true)) {
        return EXIT_BAD_INPUT;
    }
    reel_summary summary;
    reel_error error;
    reel_info_desc desc = {.input = &input, .json = cli_flag(args, "--json"), .as_import = true};
    if (reel_info(&desc, stdout, &summary, &error) != REEL_OK) {
        reel_input_close(&input);
        return cli_fail(&error);
    }
    if (summary.lost) {
        cli_message("%s: the trace is incomplete: %s", path, summary.lost);
    }
    reel_input_close(&input);
    return summary.lost || summary.missing_draws || summary.missing_values ? EXIT_INCOMPLETE : EXIT_OK;
}

static int run(const cli_args *args) {
    const char *capture = args->inputs[0];
    const char *output = cli_value(args, "--output");
    if (!output) {
        return cli_usage_error(args, "name the trace to write with -o");
    }
    if (reel_is_same_file(capture, output)) {
        return cli_usage_error(args, "%s is the capture itself; name another file with -o", output);
    }
    if (reel_is_trace(capture)) {
        return cli_usage_error(args, "%s is a trace already, and needs no import", capture);
    }
    reel_error error;
    reel_writer_desc desc = {.path = output, .overwrite = cli_flag(args, "--force"), .atomic = true};
    if (reel_prepare_file(output, &error) != REEL_OK ||
        reel_import_to_file(capture, &desc, cli_progress_line, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    return report(args, output);
}

const cli_command cli_command_import = {
    .name = "import",
    .summary = "Turn a Spector.js capture into a trace",
    .usage = "CAPTURE -o TRACE [options]",
    .description =
        "Rebuilds each draw of a capture from Spector.js 0.9.0 or later, and says how many are really\n"
        "replayed. Spector leaves out nearly all geometry, so its picture stands in for the other draws, "
        "and\n"
        "the exit status is 3. 'glreel companion' prints a script that makes Spector's captures complete.",
    .examples = "glreel import capture.json -o frame.reel",
    .options =
        (const cli_option[]){
            {"--output", "-o", "TRACE", "The trace to write."},
            {"--force", NULL, NULL, "Replace the trace if it exists."},
            {"--json", NULL, NULL, "Print the trace's summary as JSON, as info does."},
            {0},
        },
    .min_inputs = 1,
    .max_inputs = 1,
    .run = run,
};
