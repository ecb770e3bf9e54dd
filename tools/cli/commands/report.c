/* `glreel report`. */
#include "guard.h"
#include "replay_options.h"

#include <glreel/report.h>

#include <inttypes.h>

static int run(const cli_args *args) {
    reel_report_desc desc = {.path = args->inputs[0],
                             .output = cli_value(args, "--output"),
                             .frames = cli_value(args, "--frames"),
                             .progress = cli_progress_line};
    if (!desc.output || !*desc.output) {
        return cli_usage_error(args, "say where to write the report, with -o FILE.html");
    }
    if (!replay_options_read(args, &desc.driver)) {
        return EXIT_BAD_INPUT;
    }
    reel_report_result result;
    reel_error error;
    if (reel_report_write(&desc, &result, &error) != REEL_OK) {
        cli_fail(&error);
        return EXIT_BAD_INPUT;
    }
    cli_progress_clear();
    int status = result.lack.status == REEL_OK ? EXIT_OK : cli_fail(&result.lack);
    if (cli_flag(args, "--json")) {
        reel_report_result_write_json(&result, stdout);
    } else {
        cli_result("Wrote %s (%s): %" PRIu64 " frame%s, %zu in detail, with %" PRIu64 " finding%s.",
                   desc.output, reel_format_size(result.size).text, result.frames, cli_plural(result.frames),
                   result.detailed_count, result.findings, cli_plural(result.findings));
    }
    return status;
}

const cli_command cli_command_report = {
    .name = "report",
    .summary = "Write one HTML file that shows a trace, draw by draw",
    .usage = "TRACE -o FILE.html [options]",
    .description =
        "Writes a page that works offline. It has a timeline and a film of all frames, the shaders and the\n"
        "binding analysis. For a few frames it has the calls, overdraw and findings, and the picture,\n"
        "state, geometry and textures of each draw.",
    .examples = "glreel report game.reel -o game.html\n"
                "glreel report game.reel --frames 4210-4212,last -o bug.html",
    .options =
        (const cli_option[]){
            {"--output", "-o", "FILE", "The page to write."},
            {"--frames", NULL, "SET",
             "The frames to detail, at most 64 (default: the first, middle and last, the three slowest, "
             "the one with the most draws, and the first with a GL error)."},
            {"--json", NULL, NULL, "Print what was written as JSON."},
            GUARD_OPTION,
            REPLAY_OPTIONS,
            {0},
        },
    .min_inputs = 1,
    .max_inputs = 1,
    .is_guarded = true,
    .run = run,
};
