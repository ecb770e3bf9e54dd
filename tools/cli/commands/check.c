/* glreel check: runs a suite of traces, and prints its verdicts. */
#include "guard.h"
#include "replay_options.h"

#include <glreel/check_page.h>
#include <glreel/input.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void warn(void *user, const char *message) {
    (void)user;
    cli_message("%s", message);
}

static void print_at_once(void *user, const reel_checked_trace *trace, const char *line) {
    (void)user;
    /* `record` may have a status line on the terminal. */
    fputs(isatty(STDOUT_FILENO) ? CLI_ERASE_LINE : "", stdout);
    cli_result("%s: %s", trace->path, line);
    fflush(stdout);
}

static void print_log(const reel_checked_trace *trace) {
    for (size_t at = 0; at < trace->log_size;) {
        const char *line = trace->log + at;
        const char *newline = memchr(line, '\n', trace->log_size - at);
        size_t length = newline ? (size_t)(newline - line) : trace->log_size - at;
        cli_message("%s: the driver says: %.*s", trace->path, (int)length, line);
        at += length + 1;
    }
}

static void on_finished(void *args, reel_checked_trace *trace) {
    const reel_check_result *result = &trace->result;
    print_log(trace);
    if (*result->warning) {
        cli_message("%s", result->warning);
    }
    reel_error error;
    if (reel_check_write_page(trace, &error) != REEL_OK) {
        cli_message("%s; name another folder with --out", error.message);
    }
    cli_progress_clear();
    if (result->verdict == REEL_VERDICT_ERROR) {
        bool names_path = strstr(result->message, trace->path);
        cli_message("%s%s%s", names_path ? "" : trace->path, names_path ? "" : ": ", result->message);
    } else if (!cli_flag(args, "--json")) {
        reel_check_write_text(trace, stdout);
        fflush(stdout);
    }
}

static void print_totals(const reel_suite_totals *totals) {
    const struct {
        size_t count;
        const char *words;
    } parts[] = {
        {totals->failed, "failed"},
        {totals->known_failures, "failed as known"},
        {totals->unexpected_passes, "passed unexpectedly"},
        {totals->incomplete, "incomplete"},
        {totals->unchecked, "unchecked"},
        {totals->errors, "could not be checked"},
    };
    printf("%zu trace%s: %zu passed", totals->traces, cli_plural(totals->traces), totals->passed);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count > 0) {
            printf(", %zu %s", parts[i].count, parts[i].words);
        }
    }
    putchar('\n');
}

/* A failure outranks an unreadable trace, which outranks an incomplete one. */
static int exit_status(const reel_suite_totals *totals) {
    if (totals->failed || totals->unexpected_passes) {
        return EXIT_FAILED;
    }
    if (totals->errors) {
        return EXIT_BAD_INPUT;
    }
    return totals->incomplete || totals->unchecked ? EXIT_INCOMPLETE : EXIT_OK;
}

/* A trace that is being followed may not have its shaders yet, and they may all be in another shard. */
static bool match_shaders(const cli_args *args, const reel_suite *suite) {
    bool is_part = cli_flag(args, "--follow") || cli_flag(args, "--shard");
    size_t count = is_part ? 0 : reel_suite_count(suite).traces;
    const char **paths = calloc(count + 1, sizeof *paths);
    for (size_t i = 0; paths && i < count; i++) {
        paths[i] = reel_suite_trace(suite, i)->path;
    }
    bool matches = replay_options_match_shaders(args, paths, paths ? count : 0);
    free(paths);
    return matches;
}

static int check(const cli_args *args, const reel_suite_desc *desc, reel_suite *suite) {
    const char *junit = cli_value(args, "--junit");
    reel_error error;
    if (!match_shaders(args, suite)) {
        return EXIT_BAD_INPUT;
    }
    replay_tune_allocator();
    if ((junit && reel_prepare_result(junit, "XML", &error) != REEL_OK) ||
        (desc->update && reel_prepare_folder(desc->golden, &error) != REEL_OK) ||
        reel_suite_run(suite, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    cli_progress_clear();
    reel_suite_totals totals = reel_suite_count(suite);
    if (cli_flag(args, "--json")) {
        reel_suite_write_json(suite, stdout);
    } else if (totals.traces != 1) {
        print_totals(&totals);
    }
    if (junit && reel_suite_write_junit(suite, junit, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    return exit_status(&totals);
}

static const char *find_conflict(const cli_args *args, const reel_suite_desc *desc) {
    if (!desc->golden && (desc->update || desc->frames || desc->renderer_name)) {
        return "--update, --frames and --renderer-name need --golden DIR";
    }
    if (desc->force && !desc->update) {
        return "--force needs --update";
    }
    if ((desc->out && !*desc->out) || (desc->golden && !*desc->golden)) {
        return "--out and --golden need the name of a folder";
    }
    struct stat input;
    if (desc->follow &&
        (desc->path_count > 1 || (stat(desc->paths[0], &input) == 0 && S_ISDIR(input.st_mode)))) {
        return "--follow takes one trace";
    }
    if (desc->follow && (desc->golden || cli_flag(args, "--json"))) {
        return "--follow does not go with --golden or --json";
    }
    return NULL;
}

static int run(const cli_args *args) {
    bool follows = cli_flag(args, "--follow");
    reel_suite_desc desc = {
        .paths = args->inputs,
        .path_count = args->input_count,
        .known_failures = cli_value(args, "--known-failures"),
        .out = cli_value(args, "--out"),
        .golden = cli_value(args, "--golden"),
        .renderer_name = cli_value(args, "--renderer-name"),
        .frames = cli_value(args, "--frames"),
        .update = cli_flag(args, "--update"),
        .force = cli_flag(args, "--force"),
        .user = (void *)args,
        .warn = warn,
        .finished = on_finished,
        .follow = follows ? print_at_once : NULL,
        .progress = follows ? (reel_progress){0} : cli_progress_line,
    };
    const char *conflict = find_conflict(args, &desc);
    if (conflict) {
        return cli_usage_error(args, "%s", conflict);
    }
    int64_t jobs = 1;
    if (!cli_shard(args, &desc.shard, &desc.shard_count) ||
        !cli_integer(args, "--jobs", 1, REEL_MAX_JOBS, &jobs) || !guard_read_limit(args, &desc.time_limit) ||
        !comparison_options_read(args, &desc)) {
        return EXIT_BAD_INPUT;
    }
    desc.jobs = (size_t)jobs;
    reel_suite *suite;
    reel_error error;
    int status =
        reel_suite_create(&desc, &suite, &error) == REEL_OK ? check(args, &desc, suite) : cli_fail(&error);
    reel_suite_destroy(suite);
    return status;
}

static const cli_option options[] = {
    {"--tolerance", NULL, "T",
     "How far pixels may differ: exact, local, a PSNR like 30dB, levels like 2, or levels and the share of "
     "pixels beyond them like 2,0.5%. Default: exact on the recording's driver and for goldens, else local."},
    {"--out", NULL, "DIR", "Where the pictures and the page of a difference go (default: glreel-check)."},
    {"--golden", NULL, "DIR", "Compare pictures with DIR/RENDERER/TRACE/*.png instead of the browser's."},
    {"--update", NULL, NULL, "Write the goldens, if the replay agrees with the trace."},
    {"--force", NULL, NULL, "Write them even if it does not."},
    {"--frames", NULL, "SET",
     "The frames that have goldens (default: every 60th, the last, and any that have one already)."},
    {"--renderer-name", NULL, "NAME", "The goldens' RENDERER folder (default: from GL_RENDERER)."},
    {"--known-failures", NULL, "FILE", "Names of traces that should fail, one a line."},
    {"--junit", NULL, "FILE", "Also write JUnit XML."},
    {"--json", NULL, NULL, "Print JSON."},
    {"--jobs", "-j", "N", "Check N traces at a time (default: 1)."},
    {"--shard", NULL, "I/N", "Check only part I of N, counting from 1."},
    GUARD_OPTION,
    {"--follow", NULL, NULL, "Follow a trace that is being recorded, and print each difference at once."},
    REPLAY_OPTIONS,
    {0},
};

const cli_command cli_command_check = {
    .name = "check",
    .summary = "Replay traces and compare them with what the browser did",
    .usage = "TRACE|DIR... [options]",
    .description =
        "Replays each trace in a process of its own, and compares every error, result, readPixels and\n"
        "reference picture with the browser's. A failure names the first frame and call that differ, and\n"
        "writes expected, actual and difference pictures, and a page that shows them.\n"
        "\n"
        "Exits with 1 if a trace fails, else 2 if one cannot be read, else 3 if one is incomplete or has\n"
        "too little to compare.",
    .examples = "glreel check game.reel\n"
                "glreel check traces --golden goldens --update\n"
                "glreel check traces --golden goldens --junit check.xml --jobs 4 --shard 1/3\n"
                "glreel check game.reel --egl ./libEGL.so --gles ./libGLESv2.so --tolerance 35dB",
    .options = options,
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .run = run,
};
