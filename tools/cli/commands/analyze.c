/* `glreel analyze`. */
#include "guard.h"
#include "replay_options.h"

#include <glreel/analysis.h>

#include <inttypes.h>

static int print(const cli_args *args, const reel_analysis *analysis) {
    const reel_analysis_summary *results = reel_analysis_results(analysis);
    int status = results->lack.status == REEL_OK ? EXIT_OK : cli_fail(&results->lack);
    bool is_json = cli_flag(args, "--json");
    reel_error error;
    if (is_json ? reel_analysis_write_json(analysis, stdout, &error) != REEL_OK
                : reel_analysis_write_text(analysis, cli_flag(args, "--draws"), stdout, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    if (!is_json && cli_flag(args, "--png")) {
        putchar('\n');
        cli_result("Wrote %" PRIu64 " heat map%s to %s.", results->heat_maps, cli_plural(results->heat_maps),
                   cli_value(args, "--png"));
    }
    return status;
}

static int run(const cli_args *args) {
    reel_analysis_desc desc = {
        .path = args->inputs[0],
        .frames = cli_value(args, "--frames"),
        .only_last_draws = !cli_flag(args, "--json") && !cli_flag(args, "--draws"),
        .heat_map_folder = cli_value(args, "--png"),
        .progress = cli_progress_line,
    };
    int64_t most_measured = 0;
    if (!cli_integer(args, "--measure", 0, INT32_MAX, &most_measured) ||
        !replay_options_read(args, &desc.driver)) {
        return EXIT_BAD_INPUT;
    }
    desc.most_measured = (uint32_t)most_measured;
    desc.driver.no_gl = cli_flag(args, "--measure") && most_measured == 0;
    reel_analysis *analysis;
    reel_error error;
    if (reel_analyze(&desc, &analysis, &error) != REEL_OK) {
        cli_fail(&error);
        return EXIT_BAD_INPUT;
    }
    cli_progress_clear();
    int status = print(args, analysis);
    reel_analysis_destroy(analysis);
    return status;
}

const cli_command cli_command_analyze = {
    .name = "analyze",
    .summary = "Find the slow frames and their causes, and measure each pipeline stage",
    .usage = "TRACE [options]",
    .description =
        "Counts the calls, uploads and bindings of every frame, and says which frames are slow and why.\n"
        "In those and a few others, measures each draw on the driver: vertices, primitives, fragments,\n"
        "overdraw and time. Findings name the draws that could be cheaper or may look wrong. TRACE may be\n"
        "a Spector.js capture.",
    .examples = "glreel analyze game.reel\n"
                "glreel analyze game.reel --frames 4210 --draws --png heat\n"
                "glreel analyze game.reel --measure 0 --json",
    .options =
        (const cli_option[]){
            {"--frames", NULL, "SET", "Analyse only these frames, like 3, 10-20,45 or last."},
            {"--measure", NULL, "N",
             "Measure at most N: the slowest, and an even spread (default 8). 0 needs no driver."},
            {"--draws", NULL, NULL, "List every measured draw and target. JSON always does."},
            {"--png", NULL, "DIR", "Write each target's heat map as DIR/frame-000012-overdraw-0.png."},
            GUARD_OPTION,
            REPLAY_OPTIONS,
            {"--json", NULL, NULL, "Print JSON."},
            {0},
        },
    .min_inputs = 1,
    .max_inputs = 1,
    .is_guarded = true,
    .run = run,
};
