/* glreel arb: compiles shaders to ARB assembly, with options that cgc's users know. */
#include "shaders/inputs.h"

#include <glreel/arb.h>
#include <glreel/arb_driver.h>
#include <glreel/input.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_UNROLL = 1 << 20
};

static int read_limits(reel_arb_limits *limits, const cli_args *args) {
    const char *name = cli_value(args, "--limits");
    *limits = (reel_arb_limits){
        name, {reel_arb_minimum_limits(REEL_VERTEX), reel_arb_minimum_limits(REEL_FRAGMENT)}};
    reel_error error;
    if (name && strcmp(name, "driver") == 0) {
        reel_replayer_desc driver = {.device = cli_value(args, "--device"),
                                     .egl_library = cli_value(args, "--egl")};
        if (reel_arb_driver_limits(&driver, limits->stages, &error) != REEL_OK) {
            return cli_fail(&error);
        }
    } else if (name && strcmp(name, "minimum") != 0) {
        return cli_usage_error(
            args, "--limits takes minimum or driver, not \"%s\"; -po sets numbers of your own", name);
    }
    size_t cursor = 0;
    for (const char *list; (list = cli_next_value(args, "--limit", &cursor));) {
        if (reel_arb_parse_limits(list, limits, &error) != REEL_OK) {
            return cli_usage_error(args, "%s", error.message);
        }
    }
    return EXIT_OK;
}

static int read_options(reel_arb_desc *desc, const cli_args *args) {
    int64_t max_unroll = 0;
    if (!cli_integer(args, "--max-unroll", 1, MAX_UNROLL, &max_unroll)) {
        return EXIT_BAD_INPUT;
    }
    desc->max_unroll = (uint32_t)max_unroll;
    desc->approximate = cli_flag(args, "--approximate");
    const char *profile = cli_value(args, "--profile");
    const char *entry = cli_value(args, "-entry");
    if (entry && strcmp(entry, "main") != 0) {
        return cli_usage_error(args, "a GLSL shader starts at main, not at \"%s\"", entry);
    }
    if (profile && strcmp(profile, "arbvp1") != 0 && strcmp(profile, "arbfp1") != 0) {
        return cli_usage_error(args, "-profile takes arbvp1 or arbfp1, not \"%s\"", profile);
    }
    desc->has_stage = profile != NULL;
    desc->stage = profile && strcmp(profile, "arbvp1") == 0 ? REEL_VERTEX : REEL_FRAGMENT;
    return read_limits(&desc->limits, args);
}

static void show_progress(void *user, const char *activity, uint64_t done, uint64_t total) {
    (void)user;
    (void)activity;
    cli_progress("Compiling program %" PRIu64 " of %" PRIu64, done + 1, total);
}

static const reel_arb_entry_stage *first_stage(const reel_arb_entry *entry) {
    return &entry->stages[entry->stages[REEL_VERTEX].shader ? REEL_VERTEX : REEL_FRAGMENT];
}

/* What ARB cannot do for a recorded game is the answer to a question, until the user asks for limits. */
static bool has_failed(const reel_arb_batch *batch, const reel_arb_entry *entry) {
    bool is_file = first_stage(entry)->shader->from_file;
    if (entry->status == REEL_ARB_INVALID) {
        return is_file;
    }
    if (entry->status == REEL_ARB_BLOCKED) {
        return is_file || batch->has_limits;
    }
    return batch->has_limits &&
           (entry->stages[REEL_VERTEX].past_limits || entry->stages[REEL_FRAGMENT].past_limits);
}

static void print_diagnostics(const cli_args *args, const reel_arb_batch *batch,
                              const reel_arb_entry *entry) {
    reel_arb_print_diagnostics(batch, entry, stderr);
    if (entry->link_log) {
        cli_message("%s and %s do not link: %s", entry->stages[REEL_VERTEX].shader->label,
                    entry->stages[REEL_FRAGMENT].shader->label, entry->link_log);
    }
    uint32_t substitutable = 1u << REEL_ARB_DERIVATIVES | 1u << REEL_ARB_EXPLICIT_LOD |
                             1u << REEL_ARB_VERTEX_FETCH | 1u << REEL_ARB_FRONT_FACING;
    if (entry->status == REEL_ARB_BLOCKED && entry->features & substitutable &&
        !cli_flag(args, "--approximate")) {
        cli_message("--approximate substitutes for what ARB lacks");
    }
    if (entry->status == REEL_ARB_BLOCKED && entry->features & 1u << REEL_ARB_UNBOUNDED_LOOP) {
        cli_message("give the loop a smaller bound, or raise --max-unroll");
    }
}

static bool is_one_source_file(const cli_args *args, const reel_inventory *inventory) {
    struct stat input;
    return args->input_count == 1 && !(stat(args->inputs[0], &input) == 0 && S_ISDIR(input.st_mode)) &&
           inventory->shader_count > 0 && inventory->shaders[0]->from_file;
}

/* cgc's -o names a file. Ours names a folder, unless the command or the name looks like cgc's. */
static bool names_file(const cli_args *args, const char *output) {
    const char *name = basename(output); /* GNU's, which is empty after a last slash. */
    struct stat existing;
    if (stat(output, &existing) == 0) {
        return !S_ISDIR(existing.st_mode);
    }
    return *name && (strchr(name, '.') || cli_flag(args, "--profile") || cli_flag(args, "-ogles"));
}

static int write_one_shader(const cli_args *args, const char *text) {
    const char *output = cli_value(args, "--output");
    if (!output) {
        fputs(cli_flag(args, "--json") ? "" : text, stdout);
        return EXIT_OK;
    }
    if (reel_is_same_file(args->inputs[0], output)) {
        return cli_usage_error(args, "-o names the input, %s; choose another file", output);
    }
    reel_error error;
    if (reel_prepare_result(output, "assembly", &error) != REEL_OK ||
        reel_write_file(output, text, strlen(text), &error) != REEL_OK) {
        return cli_fail(&error);
    }
    return EXIT_OK;
}

static int report(const cli_args *args, reel_arb_batch *batch, bool is_one_file) {
    const char *output = cli_value(args, "--output");
    bool is_single = is_one_file && batch->entry_count == 1 && !batch->entries[0].program;
    bool has_failure = false;
    for (const reel_arb_entry *entry = batch->entries; entry < batch->entries + batch->entry_count; entry++) {
        bool failed = has_failed(batch, entry);
        if ((is_single && !cli_flag(args, "-quiet")) || (failed && first_stage(entry)->shader->from_file)) {
            print_diagnostics(args, batch, entry);
        }
        has_failure |= failed;
    }

    reel_error error;
    if (is_single && (!output || names_file(args, output))) {
        /* Like a compiler, it writes nothing after an error. */
        if (!has_failure && write_one_shader(args, first_stage(batch->entries)->result->text) != EXIT_OK) {
            return EXIT_BAD_INPUT;
        }
    } else if (output && reel_arb_write_files(batch, output, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    if (cli_flag(args, "--json")) {
        if (reel_arb_write_json(batch, stdout, &error) != REEL_OK) {
            return cli_fail(&error);
        }
    } else if (!is_single) {
        reel_arb_print_table(batch, stdout);
    }
    return has_failure ? EXIT_FAILED : EXIT_OK;
}

static int compile(const cli_args *args, reel_arb_desc *desc, reel_inventory *inventory) {
    const char *output = cli_value(args, "--output");
    bool is_one_file = is_one_source_file(args, inventory);
    bool is_one_pair = args->input_count == 2 && inventory->read_files == 2 && inventory->shader_count == 2;
    desc->inventory = inventory;
    reel_arb_batch *batch;
    reel_error error;
    /* For one file, only compiling tells what -o names, and whether anything is written. */
    if (reel_inventory_pair_files(inventory, is_one_pair, &error) != REEL_OK ||
        (output && !is_one_file && reel_prepare_folder(output, &error) != REEL_OK) ||
        reel_arb_compile(desc, &batch, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    cli_progress_clear();
    int status = batch->entry_count == 0 && desc->has_stage
                     ? cli_usage_error(args, "-profile %s needs a %s shader, and the input has none",
                                       cli_value(args, "--profile"), reel_stage_name(desc->stage))
                     : report(args, batch, is_one_file);
    reel_arb_batch_destroy(batch);
    return status;
}

static int run_arb(const cli_args *args) {
    reel_arb_desc desc = {.progress.report = show_progress};
    int input_status = read_options(&desc, args);
    /* A profile also says what a file is when its name and text do not, as --stage does elsewhere. */
    const char *stage = desc.has_stage ? reel_stage_name(desc.stage) : NULL;
    reel_inventory *inventory = input_status == EXIT_OK ? shaders_gather(args, stage, &input_status) : NULL;
    int status = inventory ? compile(args, &desc, inventory) : EXIT_OK;
    reel_inventory_destroy(inventory);
    return input_status == EXIT_BAD_INPUT || status == EXIT_OK ? input_status : status;
}

const cli_command cli_command_arb = {
    .name = "arb",
    .summary = "Compile shaders to ARB assembly, and say how much of a game it can run",
    .usage = "INPUT... [-o DIR] [options]",
    .description =
        "An INPUT is a trace, a Spector.js capture, a shader file or a folder of them.\n"
        "One shader file gives its ARB_vertex_program or ARB_fragment_program on standard output.\n"
        "Anything else gives a table of which programs compile, which fit the specifications' minimums\n"
        "and what blocks the others. To draw with the result, see glreel replay --shaders arb.",
    .examples = "glreel arb water.frag\n"
                "glreel arb effects/ -I lib --prelude host.glsl -DQUALITY=1\n"
                "glreel arb game.reel -o arb/\n"
                "glreel arb game.reel --approximate --limits minimum -po texture_units=8\n"
                "glreel arb -ogles -profile arbfp1 -po NumTemps=32 -DFOG water.glsl -o water.fp",
    .options =
        (const cli_option[]){
            {"--output", "-o", "DIR",
             "Write NAME.arbvp and NAME.arbfp there; for one shader, may be a file."},
            {"--json", NULL, NULL, "Print the bindings, counts and assembly as JSON."},
            {"--approximate", NULL, NULL, "Substitute for what ARB lacks, and list each substitution."},
            {"--limits", NULL, "SET", "Fail past these limits: minimum, or driver for the local one's."},
            {"--limit", "-po", "NAME=N", "Fail past a limit of your own, like alu=96 or NumTemps=32."},
            {"--max-unroll", NULL, "N", "Unroll a loop up to N iterations (default 1024)."},
            {"--profile", "-profile", "NAME", "arbvp1 or arbfp1: compile that stage only."},
            SHADER_FILE_OPTIONS,
            {"-ogles", "-oglsl", NULL, "Accepted as in cgc; the language is always GLSL ES."},
            {"-entry", NULL, "main", "Accepted as in cgc."},
            {"-quiet", "-q", NULL, "Print no notes for a single shader."},
            {"--device", NULL, "DEVICE", "The EGL device for --limits driver."},
            {"--egl", NULL, "LIBRARY", "The EGL library for --limits driver."},
            {0},
        },
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .run = run_arb,
};
