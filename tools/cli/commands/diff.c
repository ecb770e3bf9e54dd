/* `glreel diff`: compares the calls of two traces, and then their pictures in a process of its own. */
#include "guard.h"
#include "replay_options.h"
#include "trace_input.h"

#include <glreel/diff.h>

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

typedef struct comparison {
    const cli_args *args;
    reel_input inputs[2];
    reel_set frames;
    reel_time_limit limit;
    reel_diff_result calls;
    reel_frame_diff_desc pictures;
} comparison;

static reel_status write_outputs(const cli_args *args, const reel_diff_report *report, reel_error *error) {
    const char *junit = cli_value(args, "--junit");
    const char *page = cli_value(args, "--output");
    reel_status status = REEL_OK;
    if (cli_flag(args, "--json")) {
        status = reel_diff_report_write_json(report, stdout, error);
    } else if (report->pictures && report->calls->kind != REEL_DIFF_NONE) {
        reel_frame_diff_print(report->pictures, stdout);
    }
    status = status == REEL_OK && junit ? reel_diff_report_write_junit(report, junit, error) : status;
    return status == REEL_OK && page ? reel_diff_report_write_page(report, page, error) : status;
}

/* Without pictures, `obstacle` says why, unless they were not asked for. */
static int finish(const comparison *self, const reel_frame_diff *pictures, const char *obstacle) {
    reel_diff_report report = {&self->calls, pictures, obstacle, cli_flag(self->args, "--pictures-only")};
    reel_error error;
    cli_progress_clear();
    if (obstacle) {
        cli_message("pictures were not compared: %s", obstacle);
    }
    if (write_outputs(self->args, &report, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    if (reel_diff_report_has_failed(&report)) {
        return EXIT_FAILED;
    }
    if (obstacle) {
        return EXIT_BAD_INPUT;
    }
    const reel_error *damage = pictures ? &reel_frame_diff_get(pictures)->damage : &self->calls.damage;
    return damage->status != REEL_OK ? cli_fail(damage) : EXIT_OK;
}

static int compare_pictures(const void *user) {
    const comparison *self = user;
    reel_error error;
    reel_frame_diff *pictures;
    replay_tune_allocator();
    bool is_done = reel_frame_diff_create(&self->pictures, &pictures, &error) == REEL_OK;
    int status = finish(self, pictures, is_done ? NULL : error.message);
    reel_frame_diff_destroy(pictures);
    return status;
}

static void note_turn(void *playing, const reel_input *input) {
    *(const char **)playing = input->path;
}

/* If the driver crashes or hangs, the outputs still say so, and in which trace. */
static int guard_pictures(comparison *self) {
    const char **playing =
        mmap(NULL, sizeof *playing, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (playing == MAP_FAILED) {
        return finish(self, NULL, strerror(errno));
    }
    *playing = self->inputs[0].path;
    self->pictures.turn = note_turn;
    self->pictures.user = playing;
    reel_isolated outcome;
    int status = guard_try(*playing, self->limit, compare_pictures, self, &outcome);
    if (*outcome.message) {
        reel_error ending;
        reel_error_set(&ending, REEL_ERROR_IO, "%s: %s", *playing, outcome.message);
        finish(self, NULL, ending.message);
    }
    munmap(playing, sizeof *playing);
    return status;
}

static int compare(comparison *self) {
    const cli_args *args = self->args;
    reel_error error;
    reel_diff_desc desc = {{&self->inputs[0], &self->inputs[1]}, cli_flag(args, "--results"), &self->frames};
    if (reel_diff(&desc, &self->calls, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    if (!cli_flag(args, "--json")) {
        reel_diff_print(&self->calls, stdout);
    }
    if (cli_flag(args, "--no-gl")) {
        return finish(self, NULL, NULL);
    }
    return self->calls.kind == REEL_DIFF_NONE ? compare_pictures(self) : guard_pictures(self);
}

/* A frame is chosen from those of the longer trace. */
static bool read_frames(comparison *self) {
    const char *text = cli_value(self->args, "--frames");
    reel_summary summaries[2] = {0};
    for (size_t side = 0; text && side < 2; side++) {
        reel_reader_summary(self->inputs[side].reader, false, &summaries[side], NULL);
    }
    return !text ||
           trace_input_frames(&self->inputs[summaries[1].frames > summaries[0].frames], text, &self->frames);
}

static bool prepare_files(const cli_args *args) {
    const char *junit = cli_value(args, "--junit");
    const char *page = cli_value(args, "--output");
    reel_error error;
    if ((junit && reel_prepare_result(junit, "XML", &error) != REEL_OK) ||
        (page && reel_prepare_result(page, "page", &error) != REEL_OK)) {
        cli_fail(&error);
        return false;
    }
    if (junit && page && reel_is_same_file(junit, page)) {
        cli_usage_error(args, "--junit and --output name the same file");
        return false;
    }
    return true;
}

static bool read_options(comparison *self) {
    const cli_args *args = self->args;
    reel_suite_desc options = {0};
    if (cli_flag(args, "--no-gl") && cli_flag(args, "--pictures-only")) {
        cli_usage_error(args, "--pictures-only needs the pictures, which --no-gl leaves out");
        return false;
    }
    if (!comparison_options_read(args, &options) || !guard_read_limit(args, &self->limit)) {
        return false;
    }
    self->pictures = (reel_frame_diff_desc){
        .inputs = {&self->inputs[0], &self->inputs[1]},
        .calls = &self->calls,
        .frames = &self->frames,
        .driver = options.replayer,
        .tolerance = options.tolerance,
        .keeps_json = cli_flag(args, "--json"),
        .keeps_page = cli_flag(args, "--output"),
        .progress = cli_progress_line,
    };
    return true;
}

static int run(const cli_args *args) {
    comparison self = {args};
    bool is_ready = read_options(&self) && trace_input_open(&self.inputs[0], args->inputs[0], false) &&
                    trace_input_open(&self.inputs[1], args->inputs[1], false) && read_frames(&self) &&
                    prepare_files(args);
    int status = is_ready ? compare(&self) : EXIT_BAD_INPUT;
    reel_set_free(&self.frames);
    reel_input_close(&self.inputs[0]);
    reel_input_close(&self.inputs[1]);
    return status;
}

const cli_command cli_command_diff = {
    .name = "diff",
    .summary = "Find the frames and draws in which two traces differ",
    .usage = "OLD NEW [options]",
    .description =
        "Prints the first call at which two traces differ. It then replays both on one driver, lists the\n"
        "frames whose pictures differ, and says which of their draws were added, lost or changed, and how.\n"
        "Object ids, times and the browser's answers do not count. Exits 1 when there is a difference.",
    .examples = "glreel diff good.reel bad.reel\n"
                "glreel diff old.reel new.reel --pictures-only --junit diff.xml -o diff.html\n"
                "glreel diff chrome.reel firefox.reel --results --no-gl",
    .options =
        (const cli_option[]){
            {"--frames", NULL, "SET",
             "Compare the pictures of these frames, and the calls up to the last of them."},
            {"--pictures-only", NULL, NULL, "Pass when the calls differ but no picture does."},
            {"--tolerance", NULL, "T",
             "How far pictures may differ: exact (the default), local, 30dB, 2 or 2,0.5%."},
            {"--output", "-o", "FILE", "Write an HTML page with the pictures and the draws that differ."},
            {"--junit", NULL, "FILE", "Write JUnit XML."},
            {"--json", NULL, NULL, "Print JSON."},
            {"--results", NULL, NULL,
             "Compare the browser's answers too: results, errors, limits and pictures."},
            {"--no-gl", NULL, NULL, "Compare only the calls."},
            GUARD_OPTION,
            REPLAY_OPTIONS,
            {0},
        },
    .min_inputs = 2,
    .max_inputs = 2,
    .run = run,
};
