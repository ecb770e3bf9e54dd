/* `glreel run`: plays a page on a native back end. */
#include "back_end_options.h"
#include "record/record.h"

static int serve(const cli_args *args, reel_recorder_desc *desc, const reel_live *live) {
    desc->proxy.answerer = reel_live_answerer(live);
    desc->proxy.no_webgl2 = desc->proxy.answerer->webgl < 2;
    reel_recorder *recorder;
    reel_error error;
    if (reel_recorder_create(desc, &recorder, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    cli_message("pages run on %s, with WebGL 1%s", reel_live_renderer(live),
                desc->proxy.no_webgl2 ? " only" : " and 2");
    int status = record_session_run(args, desc, recorder);
    reel_recorder_destroy(recorder);
    return status;
}

static int run(const cli_args *args) {
    reel_recorder_desc desc;
    reel_live *live = NULL;
    if (record_settings_parse(args, &desc)) {
        live = back_end_open(args, (reel_live_desc){.no_webgl2 = desc.proxy.no_webgl2,
                                                    .frames = desc.proxy.frames,
                                                    .records = desc.output != NULL,
                                                    .reference_every = desc.proxy.reference_every});
    }
    int status = live ? serve(args, &desc, live) : EXIT_BAD_INPUT;
    reel_live_destroy(live);
    record_settings_free(&desc);
    return status;
}

static const cli_option options[] = {
    BACK_END_OPTIONS,
    {"--no-webgl2", NULL, NULL, "Hide WebGL 2 from the page, so that engines fall back to WebGL 1."},
    {"--output", "-o", "FILE", "Also record; later page loads and workers go to FILE-2, FILE-3 and so on."},
    {"--force", NULL, NULL, "Replace existing files."},
    {"--reference-every", NULL, "N", "Store the back end's picture of every Nth frame (0: of none)."},
    STOPPING_OPTIONS,
    SERVING_OPTIONS,
    {"--no-isolate", NULL, NULL, "Send no isolation header at all. Each answer then takes a slow request."},
    {0},
};

const cli_command cli_command_run = {
    .name = "run",
    .summary = "Play a page on a native back end",
    .usage = "[DIR|FILE.html|URL] [options]",
    .description =
        "Serves or fronts a page as record does, but the browser neither draws nor answers. Every WebGL\n"
        "call runs on a GL driver or a plug-in, and its frames appear in the page's own canvas. Open\n"
        "the address that it prints, play, and press Ctrl-C to finish.\n"
        "\n"
        "Exits with 1 if the back end failed, crashed or hung, and 2 if no page made a context.",
    .examples = "glreel run ./Build --open\n"
                "glreel run ./Build --backend tinygpu.so -o game.reel\n"
                "glreel run http://localhost:5173 --shaders arb --profile minimum",
    .options = options,
    .max_inputs = 1,
    .run = run,
};
