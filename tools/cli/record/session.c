/* What the user sees of a recording, and what Ctrl-C does to it. */
#include "record/record.h"

#include <inttypes.h>

enum {
    WEBGL2_HINT_SECONDS = 3,
    OFFER_SECONDS = 1,
};

/* Times are from cli_seconds, and 0 for what has not happened. */
typedef struct session {
    const reel_recorder_desc *desc;
    const reel_recording *recording;
    double stopped_at;
    bool offered_to_give_up;
    double webgl2_asked_at;
    bool webgl2_explained;
} session;

volatile sig_atomic_t record_is_interrupted;

static void on_interruption(int number) {
    (void)number;
    record_is_interrupted = 1;
}

static void catch_signals(void) {
    struct sigaction action = {.sa_handler = on_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { /* Unless under nohup. */
        sigaction(SIGHUP, &action, NULL);
    }
}

static void print_address(const session *self, const reel_recorder *recorder, bool as_json) {
    const reel_recorder_desc *desc = self->desc;
    if (as_json) {
        reel_recorder_write_json(recorder, stdout);
    } else {
        cli_result("%s", reel_proxy_address(self->recording->proxy));
    }
    fflush(stdout);
    if (!desc->proxy.target) {
        cli_message("put <script src=\"%s\"></script> before the page's own scripts; Ctrl-C finishes",
                    reel_proxy_script_address(self->recording->proxy));
    } else if (desc->browser.mode != REEL_BROWSER_HEADLESS) {
        cli_message("open that address and %s; Ctrl-C finishes", desc->inputs ? "watch" : "play");
    } else if (desc->proxy.frames == 0 && desc->seconds == 0 && !desc->inputs) {
        cli_message("there is no --frames or --seconds, so Ctrl-C finishes");
    }
}

static bool was_denied_webgl2(const session *self) {
    return self->recording->asked_for_webgl2 && self->desc->proxy.no_webgl2;
}

static void explain_webgl2(session *self) {
    if (!self->webgl2_explained) {
        self->webgl2_explained = true;
        cli_message("the page asked for WebGL 2 and has made no WebGL 1 context; if it cannot fall back, "
                    "%s",
                    self->desc->proxy.answerer  ? "it needs a back end and a profile that offer WebGL 2"
                    : self->desc->proxy.profile ? "it needs a profile whose \"webgl\" is 2"
                                                : "record without --no-webgl2");
    }
}

static void explain_nothing_recorded(session *self) {
    const reel_recording *recording = self->recording;
    bool is_headless = self->desc->browser.mode == REEL_BROWSER_HEADLESS;
    const char *outcome = self->desc->proxy.answerer ? "nothing was run" : "nothing was recorded";
    if (recording->cause == REEL_STOP_BROWSER_EXITED) {
        cli_message("%s: the browser %s exited; check that it runs, or name another with --browser", outcome,
                    recording->browser);
    } else if (was_denied_webgl2(self)) {
        explain_webgl2(self);
        cli_message("%s", outcome);
    } else if (recording->page_connected) {
        cli_message("%s: the page made no WebGL context; %s", outcome,
                    is_headless ? "if it needs a click, leave out --headless; if it loads slowly, raise "
                                  "--timeout; if this machine has no EGL driver, try --swiftshader"
                                : "look for errors in the browser's console");
    } else if (recording->script_loaded) {
        cli_message("%s: a page loaded the shim, which never connected; look for errors in the browser's "
                    "console",
                    outcome);
    } else {
        cli_message("%s: no page with the shim connected; %s", outcome,
                    is_headless ? "check that the address is an HTML page with a WebGL context"
                                : "open the address that glreel prints while it runs");
    }
    for (const char *const *line = recording->browser_log; *line; line++) {
        cli_message("%s: %s", recording->cause == REEL_STOP_BROWSER_EXITED ? "browser" : "console", *line);
    }
}

static void show_status(const reel_recording *recording) {
    reel_summary total = {0};
    bool is_recording = false;
    bool has_file = false;
    for (const reel_recorded_trace *trace = recording->traces; trace; trace = trace->next) {
        if (trace->is_open) {
            is_recording = true;
            has_file = trace->path != NULL;
            total.frames += trace->counts.frames;
            total.calls += trace->counts.calls;
            total.file_size += trace->counts.file_size;
        }
    }
    if (!is_recording) {
        cli_progress("waiting for %s",
                     reel_proxy_page_count(recording->proxy) > 0 ? "a WebGL context" : "a page");
        return;
    }
    const char *activity = has_file ? "recording" : "running";
    cli_progress("%s: %" PRIu64 " frame%s, %" PRIu64 " call%s%s%s",
                 recording->cause == REEL_STOP_NOT_YET ? activity : "finishing", total.frames,
                 cli_plural(total.frames), total.calls, cli_plural(total.calls), has_file ? ", " : "",
                 has_file ? reel_format_size(total.file_size).text : "");
}

/* After each step. False when the user gives up waiting for the pages. */
static bool follow(session *self) {
    const reel_recording *recording = self->recording;
    double now = cli_seconds();
    if (was_denied_webgl2(self) && self->webgl2_asked_at == 0) {
        self->webgl2_asked_at = now;
    }
    if (!recording->traces && was_denied_webgl2(self) && now - self->webgl2_asked_at >= WEBGL2_HINT_SECONDS) {
        explain_webgl2(self);
    }
    if (recording->cause != REEL_STOP_NOT_YET && self->stopped_at == 0) {
        self->stopped_at = now;
        if (recording->cause == REEL_STOP_TIMEOUT && recording->traces) {
            cli_message("stopping, since the page made no WebGL call for %g s; --timeout sets that time",
                        self->desc->timeout);
        }
    }
    show_status(recording);
    /* One Ctrl-C may arrive twice, as under timeout or npm, so only one after this offer gives up. */
    if (self->stopped_at > 0 && !self->offered_to_give_up && now - self->stopped_at >= OFFER_SECONDS) {
        self->offered_to_give_up = true;
        record_is_interrupted = 0;
        cli_message("waiting for the page's last frames; Ctrl-C gives them up");
    }
    return !(self->offered_to_give_up && record_is_interrupted);
}

static int judge(session *self) {
    const reel_recording *recording = self->recording;
    int status = recording->traces ? EXIT_OK : EXIT_BAD_INPUT;
    for (const reel_recorded_trace *trace = recording->traces; trace; trace = trace->next) {
        if (trace->counts.lost || recording->failed) {
            status = EXIT_INCOMPLETE;
        }
    }
    if (recording->lost_back_ends > 0) {
        return EXIT_FAILED;
    }
    if (!recording->traces && !recording->failed) {
        explain_nothing_recorded(self);
    } else if (recording->cause == REEL_STOP_BROWSER_EXITED) {
        cli_message("the browser exited before the recording was finished");
        status = EXIT_INCOMPLETE;
    }
    return status;
}

int record_session_run(const cli_args *args, const reel_recorder_desc *desc, reel_recorder *recorder) {
    session self = {desc, reel_recorder_recording(recorder)};
    live_checks live = {0};
    catch_signals();
    print_address(&self, recorder, cli_flag(args, "--json"));
    reel_error error;
    reel_status step;
    do {
        step = reel_recorder_step(recorder, &error);
        if (record_is_interrupted) {
            reel_recorder_stop(recorder);
        }
        live_checks_step(&live, args, self.recording);
    } while (step == REEL_OK && follow(&self));
    if (step != REEL_OK && step != REEL_END) {
        return cli_fail(&error);
    }
    reel_recorder_finish(recorder);
    cli_progress_clear();
    int status = judge(&self);
    if (cli_flag(args, "--json")) {
        reel_recorder_write_json(recorder, stdout);
    }
    fflush(stdout);
    live_checks_step(&live, args, self.recording);
    return record_spector_finish(args, self.recording, live_checks_finish(&live, self.recording, status));
}
