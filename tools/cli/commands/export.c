/* `glreel export`: writes frames as Spector.js captures, or as a reproducer. */
#include "exporting.h"
#include "guard.h"
#include "replay_options.h"

#include <string.h>

typedef struct reproducer_format {
    const char *name;
    reproducer_writer *write;
    const char *output; /* What -o names. */
} reproducer_format;

static const reproducer_format reproducer_formats[] = {
    {"html", reel_reproduce_page, "page"},
    {"c", reel_reproduce_program, "folder"},
    {0},
};

static int write_reproducer(const cli_args *args, const reproducer_format *format) {
    reel_reproduce_desc desc = {
        .frames = cli_value(args, "--frames"),
        .output = cli_value(args, "--output"),
        .overwrite = cli_flag(args, "--force"),
    };
    if (!desc.output) {
        return cli_usage_error(args, "name the %s to write with -o", format->output);
    }
    if (cli_value(args, "--context") || cli_flag(args, "--full")) {
        return cli_usage_error(args, "--context and --full are for --format spector alone");
    }
    if (!replay_options_read(args, &desc.driver)) {
        return EXIT_BAD_INPUT;
    }
    desc.driver.no_gl = cli_flag(args, "--quick");
    return exporting_reproduce(args->inputs[0], format->write, desc, cli_flag(args, "--json"));
}

static int write_captures(const cli_args *args) {
    reel_export_desc desc = {
        .frames = cli_value(args, "--frames"),
        .output = cli_value(args, "--output"),
        .overwrite = cli_flag(args, "--force"),
        .json = cli_flag(args, "--json") ? stdout : NULL,
    };
    if (!desc.output) {
        return cli_usage_error(args, "name the capture to write with -o");
    }
    if (cli_flag(args, "--quick") && cli_flag(args, "--full")) {
        return cli_usage_error(args, "--quick leaves pictures out, so it cannot go with --full");
    }
    int64_t context = 0;
    if (!cli_integer(args, "--context", 1, UINT32_MAX, &context) ||
        !replay_options_read(args, &desc.driver)) {
        return EXIT_BAD_INPUT;
    }
    desc.context = (uint32_t)context;
    if (cli_flag(args, "--quick")) {
        desc.pictures = REEL_EXPORT_NO_PICTURES;
    } else if (cli_flag(args, "--full")) {
        desc.pictures = REEL_EXPORT_FULL_PICTURES;
    }
    return exporting_run(args->inputs[0], desc, true);
}

static int run(const cli_args *args) {
    const char *name = cli_value(args, "--format");
    if (!name || strcmp(name, "spector") == 0) {
        return write_captures(args);
    }
    for (const reproducer_format *format = reproducer_formats; format->name; format++) {
        if (strcmp(name, format->name) == 0) {
            return write_reproducer(args, format);
        }
    }
    return cli_usage_error(args, "--format takes spector, html or c, not '%s'", name);
}

const cli_command cli_command_export = {
    .name = "export",
    .summary = "Write frames as Spector.js captures, a web page or a C program",
    .usage = "TRACE -o OUTPUT [options]",
    .description =
        "By default it writes a frame as a file that the Spector.js viewer opens, with the state and a\n"
        "picture of each draw. The file also holds what Spector would drop, so 'glreel import' gets all of\n"
        "the frame back. With several frames, out.json becomes out-000012.json and so on.\n"
        "\n"
        "The other formats are reproducers for a bug report, which need no glreel. They hold the frames and\n"
        "only what these depend on. html is one page that replays them in any browser. c is a folder with a\n"
        "program for EGL and OpenGL ES.",
    .examples = "glreel export game.reel -o capture.json\n"
                "glreel export game.reel --frames 100-102 --quick -o capture.json\n"
                "glreel export game.reel --frames 4210 --format html -o bug.html\n"
                "glreel export game.reel --frames 4210 --format c -o bug",
    .options =
        (const cli_option[]){
            {"--output", "-o", "OUTPUT", "The file to write, or the folder of a C program."},
            {"--format", NULL, "FORMAT", "spector (the default), html or c."},
            {"--frames", NULL, "SET", "The frames, like 3 or 10-20,45. By default the last."},
            {"--context", NULL, "ID",
             "The context that a capture shows. By default the one that draws most."},
            {"--quick", NULL, NULL, "Draw no pictures. This needs no GL driver."},
            {"--full", NULL, NULL, "Keep a capture's pictures at their real size, not 256 pixels."},
            {"--force", NULL, NULL, "Replace files that exist."},
            {"--json", NULL, NULL, "Print JSON."},
            GUARD_OPTION,
            REPLAY_OPTIONS,
            {0},
        },
    .min_inputs = 1,
    .max_inputs = 1,
    .is_guarded = true,
    .run = run,
};
