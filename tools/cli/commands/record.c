/* `glreel record`: records the WebGL calls of a page. */
#include "record/record.h"
#include "replay_options.h"

static int run(const cli_args *args) {
    reel_recorder_desc desc;
    int status = EXIT_BAD_INPUT;
    if (record_settings_parse(args, &desc) && live_checks_read_options(args) && record_spector_check(args)) {
        reel_recorder *recorder;
        reel_error error;
        status = reel_recorder_create(&desc, &recorder, &error) == REEL_OK
                     ? record_session_run(args, &desc, recorder)
                     : cli_fail(&error);
        reel_recorder_destroy(recorder);
    }
    record_settings_free(&desc);
    return status;
}

static const cli_option options[] = {
    {"--output", "-o", "FILE", "The trace to write; later page loads go to FILE-2, FILE-3 and so on."},
    {"--spector", NULL, "FILE", "Also write the last whole frame as a Spector.js capture."},
    {"--force", NULL, NULL, "Replace existing files."},
    STOPPING_OPTIONS,
    {"--deterministic", NULL, NULL, "Give the page a fixed clock and seeded chance, and store your input."},
    {"--inputs", NULL, "TRACE", "Play that trace's input, for as many frames; implies --deterministic."},
    {"--reference-every", NULL, "N", "Store the browser's picture of every Nth frame (0: of none)."},
    {"--digests", NULL, NULL,
     "Store a small digest of every frame, as --headless does. The page waits for each."},
    {"--check-errors", NULL, NULL, "Record the GL errors of every call, which is slow."},
    {"--no-webgl2", NULL, NULL, "Hide WebGL 2 from the page, so that engines fall back to WebGL 1."},
    {"--webgl2", NULL, NULL, "Let the page have WebGL 2, which is the default."},
    {"--profile", NULL, "FILE", "Offer the page no more than this: JSON, a plug-in's FILE.so, or minimum."},
    SERVING_OPTIONS,
    {"--live", NULL, NULL,
     "Replay while recording, and print each difference; the options below are for it."},
    {"--tolerance", NULL, "T", "How far pixels may differ, as for glreel check."},
    {"--out", NULL, "DIR", "Where the pictures of a difference go (default: glreel-check)."},
    REPLAY_OPTIONS,
    {0},
};

const cli_command cli_command_record = {
    .name = "record",
    .summary = "Record the WebGL calls of a page",
    .usage = "[DIR|FILE.html|URL] -o FILE [options]",
    .description =
        "Serves a folder, or fronts a running server, with the recording script added to each page.\n"
        "Open the address that it prints, play, and press Ctrl-C to finish the trace. With no folder\n"
        "or URL, it waits for pages that load /glreel.js from it.\n"
        "\n"
        "Exits with 1 if --live finds a difference, 2 if nothing was recorded, and 3 if a trace is "
        "incomplete.",
    .examples = "glreel record ./Build -o game.reel\n"
                "glreel record ./Build -o game.reel --headless --frames 300\n"
                "glreel record ./Build -o new.reel --headless --inputs game.reel\n"
                "glreel record http://localhost:5173 -o game.reel --open\n"
                "glreel record ./Build -o phone.reel --listen 0.0.0.0",
    .options = options,
    .max_inputs = 1,
    .run = run,
};
