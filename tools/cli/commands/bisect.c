/* glreel bisect: finds the first call at which a driver departs from llvmpipe. */
#include "replay_options.h"
#include "trace_input.h"

#include <glreel/bisect.h>

#include <math.h>

/* The writer refuses even a device without --force, so it is tried before the long search. */
static reel_status prepare_output(const reel_input *input, const reel_writer_desc *output,
                                  reel_error *error) {
    reel_writer *trial = NULL;
    reel_status status = reel_input_prepare_output(input, output->path, output->overwrite, error);
    status = status == REEL_OK && !output->overwrite ? reel_writer_open(output, &trial, error) : status;
    reel_writer_destroy(trial);
    return status;
}

/* The call is named even if its files cannot be written. */
static int report(const cli_args *args, reel_bisect *found, const reel_writer_desc *output) {
    const char *folder = cli_value(args, "--out");
    bool differs = reel_bisect_get(found)->verdict != REEL_BISECT_SAME;
    reel_error error;
    if (reel_bisect_write_files(found, folder ? folder : "glreel-bisect", &error) != REEL_OK) {
        cli_message("%s; name another folder with --out", error.message);
    }
    if (differs && output->path && reel_bisect_shrink(found, output, &error) != REEL_OK) {
        cli_message("%s", error.message);
    } else if (!differs && output->path) {
        cli_message("%s is not written, because the drivers agree", output->path);
    }
    cli_progress_clear();
    (cli_flag(args, "--json") ? reel_bisect_write_json : reel_bisect_write_text)(found, stdout);
    return differs ? EXIT_FAILED : EXIT_OK;
}

static int run(const cli_args *args) {
    const double year = 365 * 24 * 3600.0;
    reel_writer_desc output = {cli_value(args, "--output"), cli_flag(args, "--force"), .atomic = true};
    reel_suite_desc options = {0};
    reel_input input;
    double patience = 0;
    if (!cli_number(args, "--timeout", 0, year, &patience) || !comparison_options_read(args, &options) ||
        !trace_input_open(&input, args->inputs[0], true)) {
        return EXIT_BAD_INPUT;
    }
    patience = cli_value(args, "--timeout") && patience == 0 ? INFINITY : patience;
    reel_bisect_desc desc = {&input, options.replayer, options.tolerance, patience, cli_progress_line};
    reel_bisect *found = NULL;
    reel_error error;
    replay_tune_allocator();
    bool is_searched = (!output.path || prepare_output(&input, &output, &error) == REEL_OK) &&
                       reel_bisect_create(&desc, &found, &error) == REEL_OK;
    int status = is_searched ? report(args, found, &output) : cli_fail(&error);
    status = status == EXIT_OK ? trace_input_exit_status(&input, REEL_OK, &error) : status;
    reel_bisect_destroy(found);
    reel_input_close(&input);
    return status;
}

const cli_command cli_command_bisect = {
    .name = "bisect",
    .summary = "Find the first call at which a driver departs from llvmpipe",
    .usage = "TRACE [driver options] [-o FILE]",
    .description =
        "Replays a trace on a driver and on llvmpipe in step, and names the first draw, clear or upload "
        "after\n"
        "which they differ, or at which the driver crashes. It writes both pictures and the draw's shaders.\n"
        "The options and the environment choose the driver to test. Exits with 1 if there is such a call.",
    .examples = "glreel bisect game.reel --egl ./libEGL.so --gles ./libGLESv2.so\n"
                "glreel bisect game.reel --backend ./mygpu.so -o bug.reel",
    .options =
        (const cli_option[]){
            {"--output", "-o", "FILE", "Write a small trace in which the same call goes wrong."},
            {"--force", NULL, NULL, "Replace FILE if it exists."},
            {"--out", NULL, "DIR", "Where the pictures and the shaders go (default: glreel-bisect)."},
            {"--tolerance", NULL, "T",
             "How far pixels may differ, as for check. Default: exact if the driver has llvmpipe's name and "
             "version, else local."},
            {"--timeout", NULL, "N", "The seconds that one call may take (default: 120; 0: any)."},
            {"--json", NULL, NULL, "Print JSON."},
            REPLAY_OPTIONS,
            {0},
        },
    .min_inputs = 1,
    .max_inputs = 1,
    .run = run,
};
