/* glreel replay: replays a trace, and saves its pictures or times its frames. */
#include "guard.h"
#include "replay_options.h"
#include "trace_input.h"

#include <glreel/arb.h>
#include <glreel/arb_driver.h>
#include <glreel/backend.h>
#include <glreel/playback.h>
#include <glreel/shortcut.h>

#include <inttypes.h>
#include <string.h>

enum {
    MAX_LOOPS = 1000000
};

static void print_arb_use(const reel_arb_use *use) {
    cli_result("On ARB: %zu of %zu program%s, and %" PRIu64 " of %" PRIu64 " draw%s (%.1f%%).",
               use->program_count - use->glsl_program_count, use->program_count,
               cli_plural(use->program_count), use->arb_draws, use->draws, cli_plural(use->draws),
               reel_arb_draw_percentage(use->arb_draws, use->draws));
    for (size_t i = 0; i < use->program_count; i++) {
        const reel_arb_program_use *program = &use->programs[i];
        uint64_t on_glsl = program->draws - program->arb_draws;
        if (program->reason) {
            cli_result("  program %u stayed on GLSL for %" PRIu64 " draw%s: %s", program->program_id, on_glsl,
                       cli_plural(on_glsl), program->reason);
        } else if (program->substitutions) {
            cli_result("  program %u ran with %zu substitution%s; glreel arb --approximate lists them",
                       program->program_id, program->substitutions, cli_plural(program->substitutions));
        }
    }
}

static void print_counters(const reel_playback *result, const char *const *names) {
    enum {
        WIDTH = 16
    };
    printf("%8s", "frame");
    for (size_t i = 0; i < result->counter_count; i++) {
        printf(" %*s", WIDTH, names[i]);
    }
    for (size_t i = 0; i < result->counted_frames * (result->counter_count + 1); i++) {
        bool is_frame = i % (result->counter_count + 1) == 0;
        printf("%s%*" PRIu64, is_frame ? "\n" : " ", is_frame ? 8 : WIDTH, result->counters[i]);
    }
    putchar('\n');
}

static void print_playback(const reel_playback_desc *desc, const reel_playback *result) {
    if (result->counter_count) {
        print_counters(result, reel_replayer_device(desc->replayer)->counter_names);
    }
    cli_result("Replayed %" PRIu64 " frame%s, %" PRIu64 " call%s and %" PRIu64 " draw%s in %.2f s on %s.",
               result->frames, cli_plural(result->frames), result->calls, cli_plural(result->calls),
               result->draws, cli_plural(result->draws), result->seconds,
               reel_replayer_renderer(desc->replayer));
    if (result->gl_errors) {
        cli_result("%" PRIu64 " call%s raised a GL error.", result->gl_errors, cli_plural(result->gl_errors));
    }
    if (reel_replayer_arb_use(desc->replayer)) {
        print_arb_use(reel_replayer_arb_use(desc->replayer));
    }
    if (desc->folder) {
        cli_result("Wrote %" PRIu64 " picture%s to %s.", result->pictures, cli_plural(result->pictures),
                   desc->folder);
    }
}

static int play(const cli_args *args, const reel_input *input, const reel_set *frames,
                const reel_replayer_desc *driver) {
    reel_playback_desc desc = {
        .input = input,
        .frames = frames,
        .folder = cli_value(args, "--png"),
        .draws = cli_flag(args, "--draws"),
        .progress = cli_progress_line,
        .keeps_counters = cli_flag(args, "--counters"),
    };
    reel_error error;
    reel_playback result = {0};
    /* Counters and the account of ARB programs tell of all the work. */
    bool skips = desc.folder && !desc.keeps_counters && !driver->prefers_arb && !cli_flag(args, "--draw-all");
    reel_shortcut_desc shortcut = {input->trace, skips ? frames : NULL,
                                   desc.draws ? REEL_SHORTCUT_DRAWS : REEL_SHORTCUT_FRAMES, driver,
                                   cli_progress_line};
    reel_status status = reel_shortcut_replayer(&shortcut, &desc.replayer, &error);
    if (status != REEL_OK || (desc.folder && reel_prepare_folder(desc.folder, &error) != REEL_OK) ||
        reel_playback_run(&desc, &result, &error) != REEL_OK) {
        int exit_status = cli_fail(&error);
        reel_playback_free(&result);
        reel_replayer_destroy(desc.replayer);
        return exit_status;
    }
    cli_progress_clear();
    int exit_status = result.lack.status == REEL_OK ? EXIT_OK : cli_fail(&result.lack);
    if (cli_flag(args, "--json")) {
        reel_playback_write_json(&result, desc.replayer, stdout);
    } else {
        print_playback(&desc, &result);
    }
    reel_playback_free(&result);
    reel_replayer_destroy(desc.replayer);
    return exit_status;
}

static void print_benchmark(const reel_benchmark *result) {
    cli_result("Timed %" PRIu64 " frame%s in %" PRIu64 " loop%s on %s: %.1f frames a second.",
               result->timed_frames, cli_plural(result->timed_frames), result->loops,
               cli_plural(result->loops), result->renderer, 1000 / result->mean_milliseconds);
    /* The last of them is the maximum, which is printed with its frame. */
    for (size_t i = 0; i + 1 < COUNT_OF(result->percentiles); i++) {
        cli_result("  %s %10.3f ms", result->percentiles[i].name, result->percentiles[i].milliseconds);
    }
    for (size_t i = 0; i < result->slowest_count; i++) {
        cli_result("  %s %10.3f ms in frame %" PRIu32, i ? "   " : "max", result->slowest[i].milliseconds,
                   result->slowest[i].frame);
    }
    if (result->restarts) {
        cli_result("These frames cannot repeat in place, so each loop started the trace anew.");
    }
}

static int benchmark(const cli_args *args, const reel_input *input, const reel_set *frames,
                     const reel_replayer_desc *driver) {
    int64_t loops = 0;
    if (!cli_integer(args, "--loops", 1, MAX_LOOPS, &loops)) {
        return EXIT_BAD_INPUT;
    }
    reel_benchmark_desc desc = {input, *driver, frames, (uint64_t)loops, cli_progress_line};
    reel_benchmark result;
    reel_error error;
    reel_status status = reel_benchmark_run(&desc, &result, &error);
    cli_progress_clear();
    int exit_status = result.lack.status == REEL_OK ? EXIT_OK : cli_fail(&result.lack);
    if (status != REEL_OK) {
        return cli_fail(&error);
    }
    if (cli_flag(args, "--json")) {
        reel_benchmark_write_json(&result, stdout);
    } else {
        print_benchmark(&result);
    }
    return exit_status;
}

static const char *find_conflict(const cli_args *args) {
    if (cli_flag(args, "--draws") && !cli_flag(args, "--png")) {
        return "--draws needs --png DIR";
    }
    if (cli_flag(args, "--benchmark") && (cli_flag(args, "--png") || cli_flag(args, "--counters"))) {
        return "--benchmark goes with neither --png nor --counters";
    }
    return cli_flag(args, "--loops") && !cli_flag(args, "--benchmark") ? "--loops needs --benchmark" : NULL;
}

static int run(const cli_args *args) {
    if (find_conflict(args)) {
        return cli_usage_error(args, "%s", find_conflict(args));
    }
    reel_replayer_desc driver;
    if (!replay_options_read(args, &driver)) {
        return EXIT_BAD_INPUT;
    }
    reel_input input;
    if (!trace_input_open(&input, args->inputs[0], false)) {
        return EXIT_BAD_INPUT;
    }
    replay_tune_allocator();
    const char *chosen = cli_value(args, "--frames");
    reel_set frames = {0};
    int status = EXIT_BAD_INPUT;
    if (!chosen || trace_input_frames(&input, chosen, &frames)) {
        status = (cli_flag(args, "--benchmark") ? benchmark : play)(args, &input, &frames, &driver);
    }
    reel_set_free(&frames);
    reel_input_close(&input);
    return status;
}

const cli_command cli_command_replay = {
    .name = "replay",
    .summary = "Run a trace on native GL, with no browser and no display",
    .usage = "TRACE [options]",
    .description =
        "Replays a trace headless, through EGL. Pictures are upright, with straight alpha. When several\n"
        "canvases draw in one frame, the largest is frame-000012.png and the others add -context-ID.",
    .examples = "glreel replay game.reel\n"
                "glreel replay game.reel --png frames --frames 10-20,last\n"
                "glreel replay game.reel --png steps --frames 45 --draws\n"
                "glreel replay game.reel --benchmark --frames 100-199",
    .options =
        (const cli_option[]){
            {"--png", NULL, "DIR", "Write each frame as DIR/frame-000012.png."},
            {"--frames", NULL, "SET",
             "Write or time only these frames, like 3, 10-20,45 or last, and stop after them."},
            {"--draws", NULL, NULL,
             "Also write the colour target after each draw and clear, as frame-000012-call-N.png."},
            {"--draw-all", NULL, NULL, "With --png, also make the draws that the chosen frames do not need."},
            {"--benchmark", NULL, NULL,
             "Loop the frames from memory, and report percentiles of their times."},
            {"--loops", NULL, "N", "With --benchmark, time N loops (default: as many as fit in 3 seconds)."},
            {"--counters", NULL, NULL, "List what a plug-in back end counted in each frame."},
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
