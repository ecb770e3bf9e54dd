/* The options of `record`, checked and parsed. */
#include "profile_option.h"
#include "record/record.h"

#include <stdlib.h>

enum {
    DEFAULT_PORT = 8642,
    HEADLESS_TIMEOUT = 30,
    MAX_WINDOW_SIDE = 16384,
};

static bool parse_numbers(const cli_args *args, reel_recorder_desc *desc) {
    bool is_headless = desc->browser.mode == REEL_BROWSER_HEADLESS;
    const double year = 365 * 24 * 3600.0;
    int64_t port = is_headless && desc->proxy.target ? 0 : DEFAULT_PORT;
    int64_t frames = 0;
    int64_t reference_every = -1;
    desc->timeout = is_headless ? HEADLESS_TIMEOUT : 0;
    if (!cli_integer(args, "--port", 0, UINT16_MAX, &port) ||
        !cli_integer(args, "--frames", 1, INT32_MAX, &frames) ||
        !cli_integer(args, "--reference-every", 0, INT32_MAX, &reference_every) ||
        !cli_number(args, "--seconds", 0.001, year, &desc->seconds) ||
        !cli_number(args, "--timeout", 0, year, &desc->timeout)) {
        return false;
    }
    /* With no target, pages name the port themselves, so another would be of no use. */
    desc->any_port = !cli_value(args, "--port") && desc->proxy.target;
    desc->proxy.port = (uint16_t)port;
    desc->proxy.frames = (uint64_t)frames;
    if (reference_every >= 0) {
        desc->proxy.reference_every = reference_every > 0 ? reference_every : REEL_REFERENCE_NEVER;
    }
    desc->proxy.digests = cli_flag(args, "--digests") || (is_headless && reference_every != 0);
    return true;
}

static bool parse_window_size(const cli_args *args, reel_recorder_desc *desc) {
    const char *text = cli_value(args, "--window-size");
    if (!text) {
        return true;
    }
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == ',' ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || width < 1 || height < 1 || width > MAX_WINDOW_SIDE || height > MAX_WINDOW_SIDE) {
        cli_usage_error(args, "--window-size takes a size like 1280x720, not \"%s\"", text);
        return false;
    }
    desc->browser.width = (uint32_t)width;
    desc->browser.height = (uint32_t)height;
    return true;
}

static const char *find_conflict(const cli_args *args, const reel_recorder_desc *desc) {
    bool is_headless = cli_flag(args, "--headless");
    bool opens = cli_flag(args, "--open");
    if (desc->output ? !*desc->output : !record_is_run(args)) {
        return "name the trace to write with -o FILE";
    }
    if (desc->proxy.webgl2 && desc->proxy.no_webgl2) {
        return "--webgl2 and --no-webgl2 are opposites; choose one";
    }
    if (desc->proxy.isolate && desc->proxy.no_isolation) {
        return "--isolate and --no-isolate are opposites; choose one";
    }
    if (is_headless && opens) {
        return "--headless and --open each start a browser; choose one";
    }
    if ((is_headless || opens) && !desc->proxy.target) {
        return "--headless and --open need a folder, an HTML file or a URL to open";
    }
    if (!is_headless &&
        (desc->browser.swiftshader || cli_value(args, "--window-size") || cli_value(args, "--browser-arg"))) {
        return "--swiftshader, --window-size and --browser-arg need --headless";
    }
    if (desc->inputs && cli_value(args, "--window-size")) {
        return "--inputs gives the window the player's size; leave out --window-size";
    }
    if (desc->inputs && !desc->proxy.target) {
        return "--inputs needs a folder, an HTML file or a URL to play them into";
    }
    if (desc->browser.program && !is_headless && !opens) {
        return "--browser needs --headless or --open";
    }
    return NULL;
}

static bool parse_profile(const cli_args *args, reel_proxy_desc *proxy) {
    reel_profile *profile;
    if (!profile_option_read(args, &profile)) {
        return false;
    }
    if (!profile) {
        return true;
    }
    bool is_webgl1 = profile->webgl == 1;
    proxy->no_webgl2 |= is_webgl1;
    proxy->profile = reel_profile_json(profile);
    reel_profile_free(profile);
    if (!proxy->profile) {
        cli_message("out of memory");
        return false;
    }
    if (is_webgl1 && proxy->webgl2) {
        cli_usage_error(args, "--webgl2 needs a profile whose \"webgl\" is 2");
        return false;
    }
    return true;
}

static void print_message(void *user, const char *text) {
    (void)user;
    cli_message("%s", text);
}

bool record_settings_parse(const cli_args *args, reel_recorder_desc *desc) {
    *desc = (reel_recorder_desc){
        .output = cli_value(args, "--output"),
        .overwrite = cli_flag(args, "--force"),
        .message = print_message,
        .inputs = cli_value(args, "--inputs"),
    };
    desc->browser = (reel_browser_desc){
        .mode = cli_flag(args, "--headless") ? REEL_BROWSER_HEADLESS
                : cli_flag(args, "--open")   ? REEL_BROWSER_OPEN
                                             : REEL_BROWSER_NONE,
        .program = cli_value(args, "--browser"),
        .arguments = cli_all_values(args, "--browser-arg"),
        .swiftshader = cli_flag(args, "--swiftshader"),
    };
    desc->proxy = (reel_proxy_desc){
        .target = args->input_count > 0 ? args->inputs[0] : NULL,
        .listen = cli_value(args, "--listen"),
        .allowed_hosts = cli_all_values(args, "--allow-host"),
        .allowed_origins = cli_all_values(args, "--allow-origin"),
        .token = cli_flag(args, "--token"),
        .isolate = cli_flag(args, "--isolate"),
        .no_isolation = cli_flag(args, "--no-isolate"),
        .insecure = cli_flag(args, "--insecure"),
        .check_errors = cli_flag(args, "--check-errors"),
        .clock = cli_flag(args, "--deterministic") ? REEL_CLOCK_PACED : REEL_CLOCK_REAL,
        .webgl2 = cli_flag(args, "--webgl2"),
        .no_webgl2 = cli_flag(args, "--no-webgl2"),
        .keep_host = cli_flag(args, "--keep-host"),
    };
    if (!desc->browser.arguments || !desc->proxy.allowed_hosts || !desc->proxy.allowed_origins) {
        cli_message("out of memory");
        return false;
    }
    const char *conflict = find_conflict(args, desc);
    if (conflict) {
        cli_usage_error(args, "%s", conflict);
        return false;
    }
    return parse_numbers(args, desc) && parse_window_size(args, desc) &&
           (record_is_run(args) || parse_profile(args, &desc->proxy));
}

void record_settings_free(reel_recorder_desc *desc) {
    free((void *)desc->browser.arguments);
    free((void *)desc->proxy.allowed_hosts);
    free((void *)desc->proxy.allowed_origins);
    free((void *)desc->proxy.profile);
}
