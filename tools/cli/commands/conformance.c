/* `glreel conformance`: runs a Khronos suite on a back end. */
#include "back_end_options.h"

#include <glreel/conformance.h>

#include <stdlib.h>
#include <string.h>

static void warn(void *user, const char *text) {
    (void)user;
    cli_message("%s", text);
}

static void on_finished(void *user, const reel_conformance_page *page, size_t index, size_t count) {
    bool has_passed = page->verdict == REEL_PAGE_PASSED;
    /* With --json the results come at the end, and a run takes long. */
    void (*say)(const char *, ...) = cli_flag(user, "--json") ? cli_message : cli_result;
    if (has_passed && page->is_known_failure) {
        say("%s: it passes, but is listed as a known failure", page->path);
    } else if (!has_passed && !page->is_known_failure) {
        say("%s: %s: %.*s", page->path, reel_page_verdict_name(page->verdict),
            (int)strcspn(page->messages, "\n"), page->messages);
    }
    fflush(stdout);
    cli_progress("%zu of %zu pages", index + 1, count);
}

static int run_suite(const cli_args *args, const reel_conformance_desc *desc) {
    const char *junit = cli_value(args, "--junit");
    reel_conformance *run = NULL;
    reel_error error;
    reel_status status = junit ? reel_prepare_file(junit, &error) : REEL_OK;
    status = status == REEL_OK ? reel_conformance_create(desc, &run, &error) : status;
    status = status == REEL_OK ? reel_conformance_run(run, &error) : status;
    cli_progress_clear();
    reel_conformance_totals totals = {0};
    if (status == REEL_OK) {
        totals = reel_conformance_count(run);
        (cli_flag(args, "--json") ? reel_conformance_write_json : reel_conformance_write_table)(run, stdout);
        status = junit ? reel_conformance_write_junit(run, junit, &error) : REEL_OK;
    }
    reel_conformance_destroy(run);
    if (status != REEL_OK) {
        return cli_fail(&error);
    }
    return totals.failed + totals.unexpected_passes > 0 ? EXIT_FAILED : EXIT_OK;
}

static bool read_choices(const cli_args *args, reel_conformance_desc *desc) {
    const double year = 365 * 24 * 3600.0;
    int64_t webgl = 0;
    int64_t sample = 1;
    bool is_valid = cli_integer(args, "--webgl", 1, 2, &webgl) &&
                    cli_integer(args, "--sample", 1, INT32_MAX, &sample) &&
                    cli_number(args, "--timeout", 0.001, year, &desc->timeout) &&
                    cli_shard(args, &desc->shard, &desc->shard_count);
    desc->webgl = (uint32_t)webgl;
    desc->sample = (size_t)sample;
    return is_valid;
}

static bool check_conflicts(const cli_args *args, const reel_conformance_desc *desc) {
    static const cli_option of_back_end[] = {BACK_END_OPTIONS};
    bool is_in_browser = cli_flag(args, "--in-browser");
    for (size_t i = 0; is_in_browser && i < COUNT_OF(of_back_end); i++) {
        if (cli_flag(args, of_back_end[i].name)) {
            cli_usage_error(args, "--in-browser uses no back end, so it takes no %s", of_back_end[i].name);
            return false;
        }
    }
    if (desc->check_errors && !(is_in_browser && desc->traces)) {
        cli_usage_error(args, "--check-errors needs --in-browser and -o DIR");
        return false;
    }
    if (desc->traces && !*desc->traces) {
        cli_usage_error(args, "-o needs the name of a folder");
        return false;
    }
    return true;
}

static int open_and_run(const cli_args *args, reel_conformance_desc *desc) {
    if (!desc->only || !desc->skip || !desc->browser.arguments) {
        cli_message("out of memory");
        return EXIT_BAD_INPUT;
    }
    if (!read_choices(args, desc) || !check_conflicts(args, desc)) {
        return EXIT_BAD_INPUT;
    }
    if (cli_flag(args, "--in-browser")) {
        return run_suite(args, desc);
    }
    reel_live *live =
        back_end_open(args, (reel_live_desc){.records = desc->traces != NULL, .reference_every = 1});
    if (!live) {
        return EXIT_BAD_INPUT;
    }
    cli_message("pages run on %s", reel_live_renderer(live));
    desc->answerer = reel_live_answerer(live);
    int status = run_suite(args, desc);
    reel_live_destroy(live);
    return status;
}

static int run(const cli_args *args) {
    reel_conformance_desc desc = {
        .suite = args->inputs[0],
        .traces = cli_value(args, "--output"),
        .check_errors = cli_flag(args, "--check-errors"),
        .browser.program = cli_value(args, "--browser"),
        .browser.arguments = cli_all_values(args, "--browser-arg"),
        .browser.swiftshader = cli_flag(args, "--swiftshader"),
        .only = cli_all_values(args, "--only"),
        .skip = cli_all_values(args, "--skip"),
        .known_failures = cli_value(args, "--known-failures"),
        .user = (void *)args,
        .warn = warn,
        .finished = on_finished,
    };
    int status = open_and_run(args, &desc);
    free((void *)desc.browser.arguments);
    free((void *)desc.only);
    free((void *)desc.skip);
    return status;
}

static const cli_option options[] = {
    BACK_END_OPTIONS,
    {"--webgl", NULL, "N", "Only the pages of that version of WebGL: 1 or 2."},
    {"--only", NULL, "PATH", "Only this folder or page of the suite, or a shell pattern; may be repeated."},
    {"--skip", NULL, "PATH", "Leave these out; may be repeated."},
    {"--sample", NULL, "N", "Of each folder below deqp/functional/gles3, only every Nth page."},
    {"--shard", NULL, "I/N", "Run only part I of N, counting from 1."},
    {"--known-failures", NULL, "FILE", "Pages that should fail, one a line."},
    {"--timeout", NULL, "N", "The seconds that a page may take (default: 300)."},
    {"--junit", NULL, "FILE", "Also write JUnit XML."},
    {"--json", NULL, NULL, "Print JSON."},
    {"--output", "-o", "DIR", "Also record each page, replacing its earlier trace in this folder."},
    {"--in-browser", NULL, NULL,
     "Test the browser's own WebGL: bare, or with -o under the recording script."},
    {"--check-errors", NULL, NULL, "In such a recording, store the GL errors of every call, which is slow."},
    {"--browser", NULL, "PROGRAM", "The Chromium or Chrome to use."},
    {"--browser-arg", NULL, "FLAG", "Give the browser another flag; may be repeated."},
    {"--swiftshader", NULL, NULL, "Make the browser use SwiftShader, not the EGL driver."},
    {0},
};

const cli_command cli_command_conformance = {
    .name = "conformance",
    .summary = "Run the Khronos WebGL suite on a back end",
    .usage = "SUITE [options]",
    .description =
        "Runs each page of the suite in a headless Chromium as glreel run would, and prints those that\n"
        "fail by their own verdict, and the counts of each folder. SUITE is a folder of\n"
        "KhronosGroup/WebGL: sdk/tests, or one in conformance-suites.\n"
        "\n"
        "Exits with 1 if a page fails that is no known failure, or if a known failure passes.",
    .examples = "glreel conformance WebGL/conformance-suites/1.0.3 --backend tinygpu.so\n"
                "glreel conformance WebGL/sdk/tests --only conformance2 --shard 1/4 --junit junit.xml\n"
                "glreel conformance WebGL/sdk/tests --webgl 1 --in-browser -o traces",
    .options = options,
    .min_inputs = 1,
    .max_inputs = 1,
    .run = run,
};
