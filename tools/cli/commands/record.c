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
    {"--spector", NULL, "FILE", "Also write the last whole frame as a Spector.js capture (WebGL 1 only)."},
    {"--force", NULL, NULL, "Replace existing files."},
    {"--frames", NULL, "N", "Stop when a page has drawn N frames."},
    {"--seconds", NULL, "N", "Stop N seconds after the first WebGL context is made."},
    {"--timeout", NULL, "N", "Stop after N seconds without a WebGL call (--headless: 30; 0: never)."},
    {"--deterministic", NULL, NULL, "Give the page a fixed clock and seeded chance, and store your input."},
    {"--inputs", NULL, "TRACE", "Play that trace's input, for as many frames; implies --deterministic."},
    {"--reference-every", NULL, "N", "Store the browser's picture of every Nth frame (0: of none)."},
    {"--digests", NULL, NULL,
     "Store a small digest of every frame, as --headless does. The page waits for each."},
    {"--check-errors", NULL, NULL, "Record the GL errors of every call, which is slow."},
    {"--no-webgl2", NULL, NULL, "Hide WebGL 2 from the page, so that engines fall back to WebGL 1."},
    {"--webgl2", NULL, NULL, "Let the page have WebGL 2, which is the default."},
    {"--profile", NULL, "FILE", "Offer the page no more than this: JSON, a plug-in's FILE.so, or minimum."},
    {"--open", NULL, NULL, "Open the page in your browser."},
    {"--headless", NULL, NULL, "Run the page in a headless Chromium."},
    {"--browser", NULL, "PROGRAM", "The browser for --headless or --open."},
    {"--browser-arg", NULL, "FLAG", "Give the headless browser another flag; may be repeated."},
    {"--swiftshader", NULL, NULL, "Make the headless browser draw with SwiftShader, not the EGL driver."},
    {"--window-size", NULL, "WxH", "The headless browser's window (default: 1280x720)."},
    {"--port", NULL, "N", "The port to listen on (default: 8642; 0: any free one)."},
    {"--listen", NULL, "ADDR", "The IP address to listen on (default: 127.0.0.1); others need a token."},
    {"--keep-host", NULL, NULL, "Stay on the printed host, and clear what other targets stored there."},
    {"--token", NULL, NULL, "Require a token on loopback too, as on a shared machine."},
    {"--allow-host", NULL, "NAME", "Also answer to this host name; may be repeated."},
    {"--allow-origin", NULL, "ORIGIN", "Also accept pages from this origin; may be repeated."},
    {"--isolate", NULL, NULL, "Send the COOP and COEP headers that SharedArrayBuffer needs."},
    {"--insecure", NULL, NULL, "Do not verify the certificate of an https URL."},
    {"--json", NULL, NULL, "Print the address, and at the end the traces, each as a line of JSON."},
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
