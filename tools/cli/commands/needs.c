/* `glreel needs`: what titles really use, and whether a profile has it. */
#include "profile_option.h"

#include <glreel/input.h>
#include <glreel/needs.h>

#include <stdlib.h>
#include <string.h>

/* Finds out before the work whether the files can be written. */
static bool prepare_files(const cli_args *args) {
    const char *least = cli_value(args, "--output");
    const char *page = cli_value(args, "--html");
    const char *given = cli_value(args, "--profile");
    reel_error error;
    if ((least && reel_prepare_result(least, "profile", &error) != REEL_OK) ||
        (page && reel_prepare_result(page, "page", &error) != REEL_OK)) {
        cli_fail(&error);
        return false;
    }
    if ((least && page && reel_is_same_file(least, page)) ||
        (given && least && reel_is_same_file(given, least)) ||
        (given && page && reel_is_same_file(given, page))) {
        cli_usage_error(args, "--profile, -o and --html each need a file of their own");
        return false;
    }
    return true;
}

static reel_status write_least(const reel_needs *needs, const char *path, reel_error *error) {
    char *json = reel_profile_json(needs->least);
    reel_status status = json ? reel_write_file(path, json, strlen(json), error)
                              : reel_error_set(error, REEL_ERROR_MEMORY, "out of memory");
    free(json);
    return status;
}

/* False when a title is incomplete, or when none did any work, which would pass every profile. */
static bool explain_gaps(const reel_needs *needs) {
    bool is_whole = needs->used.count > 0;
    for (size_t i = 0; i < needs->title_count; i++) {
        const reel_needs_title *title = &needs->titles[i];
        if (title->lack) {
            cli_message("%s", title->lack);
            is_whole = false;
        } else if (title->draws == 0) {
            cli_message("%s has no valid draw, so it shows little of what the page needs", title->path);
        }
    }
    return is_whole;
}

static int report(const cli_args *args, const reel_needs *needs) {
    const char *least = cli_value(args, "--output");
    const char *page = cli_value(args, "--html");
    reel_error error;
    if ((least && write_least(needs, least, &error) != REEL_OK) ||
        (page && reel_needs_write_page(needs, page, &error) != REEL_OK) ||
        (cli_flag(args, "--json") ? reel_needs_write_json : reel_needs_write_text)(needs, stdout, &error) !=
            REEL_OK) {
        return cli_fail(&error);
    }
    fflush(stdout);
    bool is_whole = explain_gaps(needs);
    if (least) {
        cli_message("wrote the least profile to %s", least);
    }
    if (page) {
        cli_message("wrote %s", page);
    }
    if (needs->is_given && needs->exceeded.count > 0) {
        return EXIT_FAILED;
    }
    return is_whole ? EXIT_OK : EXIT_INCOMPLETE;
}

static int run(const cli_args *args) {
    reel_profile *profile;
    if (!profile_option_read(args, &profile) || !prepare_files(args)) {
        reel_profile_free(profile);
        return EXIT_BAD_INPUT;
    }
    reel_needs_desc desc = {args->inputs, args->input_count, profile, cli_progress_line};
    reel_needs *needs;
    reel_error error;
    reel_status found = reel_needs_find(&desc, &needs, &error);
    cli_progress_clear();
    int status = found == REEL_OK ? report(args, needs) : cli_fail(&error);
    reel_needs_destroy(needs);
    reel_profile_free(profile);
    return status;
}

const cli_command cli_command_needs = {
    .name = "needs",
    .summary = "Say what titles really use of a GPU, and what to build next",
    .usage = "TRACE|DIR... [--profile FILE] [-o FILE] [options]",
    .description =
        "Lists the extensions, limits, formats, modes, shader features and ARB instructions that draws\n"
        "use, each with its titles, its share of the draws and its first call. Each trace or Spector.js\n"
        "capture is a title. It needs no driver. With --profile, exits with 1 if a title goes past it.",
    .examples = "glreel needs traces/ --html needs.html\n"
                "glreel needs traces/ -o least.json\n"
                "glreel needs game.reel --profile my-gpu.json",
    .options =
        (const cli_option[]){
            {"--profile", NULL, "FILE",
             "Fail if a title needs more than this: JSON, a plug-in's FILE.so, or minimum."},
            {"--output", "-o", "FILE", "Write the least profile that runs them all."},
            {"--html", NULL, "FILE", "Write the results as a page too."},
            {"--json", NULL, NULL, "Print JSON."},
            {0},
        },
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .run = run,
};
