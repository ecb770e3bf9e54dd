/* `glreel trim`: cuts frames out of a trace. */
#include "guard.h"
#include "replay_options.h"
#include "trace_input.h"

#include <glreel/trim.h>

#include <inttypes.h>
#include <sys/stat.h>

static reel_size_text size_of(const char *path) {
    struct stat file;
    return reel_format_size(stat(path, &file) == 0 ? (uint64_t)file.st_size : 0);
}

static void print_text(const reel_trim_result *result, const reel_trim_desc *desc, const char *input,
                       const char *output) {
    cli_result("%s: %" PRIu64 " frame%s, %" PRIu64 " call%s, %s (the original has %s)", output,
               result->frames, cli_plural(result->frames), result->calls, cli_plural(result->calls),
               size_of(output).text, size_of(input).text);
    if (desc->draws) {
        uint64_t chosen = result->draws - result->setup_draws - result->input_draws;
        cli_result(
            "  kept of the chosen frames: %" PRIu64 " chosen draw%s, and %" PRIu64 " whose result%s needed",
            chosen, cli_plural(chosen), result->input_draws, result->input_draws == 1 ? " is" : "s are");
    }
    if (result->setup_calls) {
        cli_result("  kept from other frames: %" PRIu64 " call%s, with %" PRIu64 " draw%s",
                   result->setup_calls, cli_plural(result->setup_calls), result->setup_draws,
                   cli_plural(result->setup_draws));
    }
    if (result->covered_images) {
        cli_result("  proved to be drawn over: the past of %" PRIu64 " image%s", result->covered_images,
                   cli_plural(result->covered_images));
    }
    if (result->stored_images || result->stored_buffers) {
        cli_result("  stored from a replay, in place of their past: %" PRIu64 " image%s and %" PRIu64
                   " buffer%s",
                   result->stored_images, cli_plural(result->stored_images), result->stored_buffers,
                   cli_plural(result->stored_buffers));
    }
    if (result->added_pictures) {
        cli_result("  added from a replay: %" PRIu64 " picture%s to check against", result->added_pictures,
                   cli_plural(result->added_pictures));
    }
    if (desc->drop_redundant) {
        cli_result("  dropped: %" PRIu64 " redundant call%s", result->redundant_calls,
                   cli_plural(result->redundant_calls));
    }
}

/* Frames that are chosen by number are whole even if the trace ends early, but its last is another one. */
static int judge_source(const reel_input *source, const reel_trim_desc *desc) {
    reel_summary summary;
    reel_error error;
    if (reel_reader_summary(source->reader, false, &summary, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    if (summary.unrecorded || (summary.lost && desc->frames && desc->frames->names_end)) {
        cli_message("%s: the trace is incomplete: %s", source->path, summary.lost);
        return EXIT_INCOMPLETE;
    }
    return EXIT_OK;
}

static int trim(const cli_args *args, const reel_input *source, const reel_trim_desc *desc,
                const char *output) {
    const char *input = source->path;
    reel_error error;
    reel_writer *writer;
    reel_writer_desc file = {.path = output, .overwrite = cli_flag(args, "--force"), .atomic = true};
    if (reel_prepare_file(output, &error) != REEL_OK || reel_writer_open(&file, &writer, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    reel_sink sink = reel_writer_sink(writer);
    reel_trim_result result;
    reel_status status = reel_trim(desc, &sink, &result, &error);
    reel_summary written = reel_writer_summary(writer);
    reel_writer_destroy(writer);
    cli_progress_clear();
    if (status != REEL_OK) {
        return cli_fail(&error);
    }
    if (cli_flag(args, "--json")) {
        reel_trim_write_json(&result, input, output, stdout);
    } else {
        print_text(&result, desc, input, output);
    }
    if (result.needed_driver && desc->driver) {
        cli_message(
            "no GL driver could replay the frames, so every earlier draw that may show through was kept");
    } else if (result.has_long_past && desc->driver) {
        cli_message(
            "the frames build on an image that cannot be stored, such as a multisampled one or depth, "
            "so the draws that made it were kept");
    }
    if (result.bare_pictures && result.driver_failure.status != REEL_OK) {
        cli_message("some frames have no picture to be checked against: %s", result.driver_failure.message);
    }
    if (result.damage.status != REEL_OK) {
        return cli_fail(&result.damage);
    }
    if (written.missing_values || written.missing_draws) {
        cli_message("%s: these frames need data that the trace lacks", input);
        return EXIT_INCOMPLETE;
    }
    return judge_source(source, desc);
}

static int run(const cli_args *args) {
    const char *output = cli_value(args, "--output");
    const char *frames_text = cli_value(args, "--frames");
    const char *draws_text = cli_value(args, "--draws");
    reel_replayer_desc driver;
    reel_trim_desc desc = {.drop_redundant = cli_flag(args, "--drop-redundant"),
                           .driver = cli_flag(args, "--no-gl") ? NULL : &driver,
                           .add_pictures = frames_text || draws_text,
                           .history = cli_flag(args, "--no-store") ? UINT32_MAX : 0,
                           .drops_inputs = cli_flag(args, "--drop-inputs"),
                           .progress = cli_progress_line};
    if (!output) {
        return cli_usage_error(args, "say where to write the trimmed trace, with -o FILE");
    }
    if (!frames_text && !draws_text && !desc.drop_redundant) {
        return cli_usage_error(args,
                               "say what to keep with --frames SET or --draws SET, or pass --drop-redundant");
    }
    if (desc.drops_inputs && !draws_text) {
        return cli_usage_error(args, "--drop-inputs needs --draws SET");
    }
    if (reel_is_same_file(args->inputs[0], output)) {
        return cli_usage_error(args, "%s is the trace to be trimmed; write to another file", output);
    }
    reel_input input;
    if (!replay_options_read(args, &driver) || !trace_input_open(&input, args->inputs[0], true)) {
        return EXIT_BAD_INPUT;
    }
    reel_set frames = {0};
    reel_set draws = {0};
    bool is_usable = (!frames_text || trace_input_frames(&input, frames_text, &frames)) &&
                     (!draws_text || trace_input_calls(&input, draws_text, &draws));
    desc.draws = draws_text ? &draws : NULL;
    desc.path = input.trace;
    desc.frames = frames_text ? &frames : NULL;
    int status = is_usable ? trim(args, &input, &desc, output) : EXIT_BAD_INPUT;
    reel_set_free(&frames);
    reel_set_free(&draws);
    reel_input_close(&input);
    return status;
}

const cli_command cli_command_trim = {
    .name = "trim",
    .summary = "Cut frames out of a trace, with only what they need",
    .usage = "TRACE --frames SET -o FILE [options]",
    .description =
        "Writes a standalone trace that draws the chosen frames with identical pixels. Of the other frames "
        "it\n"
        "keeps only the calls that they depend on: resources, state, and draws whose results still show.\n"
        "In the new trace the chosen frames count from 0.",
    .examples = "glreel trim game.reel --frames 4210 -o bug.reel\n"
                "glreel trim game.reel --frames 100-110,last -o sample.reel\n"
                "glreel trim game.reel --draws 88120,88164 -o two-draws.reel\n"
                "glreel trim game.reel --drop-redundant -o lean.reel",
    .options =
        (const cli_option[]){
            {"--frames", NULL, "SET", "The frames to keep, like 3, 10-20,45 or last."},
            {"--draws", NULL, "SET",
             "Keep only these draws, by call number, and the draws that they read from."},
            {"--drop-inputs", NULL, NULL, "With --draws, leave out even the draws that they read from."},
            {"--output", "-o", "FILE", "The trace to write."},
            {"--drop-redundant", NULL, NULL, "Leave out the calls that set state to the value that it has."},
            {"--no-store", NULL, NULL,
             "Keep the calls that built up an image or a buffer, however many they are."},
            {"--force", NULL, NULL, "Replace FILE if it exists."},
            {"--no-gl", NULL, NULL,
             "Use no GL driver. The result may keep more draws, and gains no pictures."},
            {"--json", NULL, NULL, "Print the counts as JSON."},
            GUARD_OPTION,
            REPLAY_OPTIONS,
            {0},
        },
    .min_inputs = 1,
    .max_inputs = 1,
    .is_guarded = true,
    .run = run,
};
