/* The parts of `glreel record`, most of which `glreel run` has too. Those that give false have said why. */
#ifndef CLI_RECORD_H
#define CLI_RECORD_H

#include "cli.h"

#include <glreel/recorder.h>

#include <signal.h>
#include <string.h>

// clang-format off
#define STOPPING_OPTIONS \
    {"--frames", NULL, "N", "Stop when a page has drawn N frames."}, \
    {"--seconds", NULL, "N", "Stop N seconds after the first WebGL context is made."}, \
    {"--timeout", NULL, "N", "Stop after N seconds without a WebGL call (--headless: 30; 0: never)."}

#define SERVING_OPTIONS \
    {"--open", NULL, NULL, "Open the page in your browser."}, \
    {"--headless", NULL, NULL, "Run the page in a headless Chromium."}, \
    {"--browser", NULL, "PROGRAM", "The browser for --headless or --open."}, \
    {"--browser-arg", NULL, "FLAG", "Give the headless browser another flag; may be repeated."}, \
    {"--swiftshader", NULL, NULL, "Make the headless browser draw with SwiftShader, not the EGL driver."}, \
    {"--window-size", NULL, "WxH", "The headless browser's window (default: 1280x720)."}, \
    {"--port", NULL, "N", "The port to listen on (default: 8642; 0: any free one)."}, \
    {"--listen", NULL, "ADDR", "The IP address to listen on (default: 127.0.0.1); others need a token."}, \
    {"--keep-host", NULL, NULL, "Stay on the printed host, and clear what other targets stored there."}, \
    {"--token", NULL, NULL, "Require a token on loopback too, as on a shared machine."}, \
    {"--allow-host", NULL, "NAME", "Also answer to this host name; may be repeated."}, \
    {"--allow-origin", NULL, "ORIGIN", "Also accept pages from this origin; may be repeated."}, \
    {"--isolate", NULL, NULL, "Send the COOP and COEP headers that SharedArrayBuffer needs."}, \
    {"--insecure", NULL, NULL, "Do not verify the certificate of an https URL."}, \
    {"--json", NULL, NULL, "Print the address, and at the end the traces, each as a line of JSON."}
// clang-format on

static inline bool record_is_run(const cli_args *args) {
    return strcmp(args->command->name, "run") == 0;
}

/* settings.c. Free the settings after a failure too. */

bool record_settings_parse(const cli_args *args, reel_recorder_desc *desc);
void record_settings_free(reel_recorder_desc *desc);

/* session.c */

/* Set by Ctrl-C and the like, from the start of the session. */
extern volatile sig_atomic_t record_is_interrupted;

/* Prints the address, records until the end, and says how it went. Gives the exit status. */
int record_session_run(const cli_args *args, const reel_recorder_desc *desc, reel_recorder *recorder);

/* live.c. A zeroed one has started no check. */

typedef struct live_checks {
    const reel_recorded_trace *newest;
    pid_t *processes;
    size_t count;
} live_checks;

bool live_checks_read_options(const cli_args *args);

/* With --live, starts following the traces that are new. */
void live_checks_step(live_checks *self, const cli_args *args, const reel_recording *recording);

/* Waits until the checks have caught up, or for Ctrl-C. Gives the exit status of `record`. */
int live_checks_finish(live_checks *self, const reel_recording *recording, int recording_status);

/* spector.c */

/* Finds out before anyone plays whether the capture can be written. */
bool record_spector_check(const cli_args *args);

/* Gives the exit status of `record`. */
int record_spector_finish(const cli_args *args, const reel_recording *recording, int recording_status);

#endif
