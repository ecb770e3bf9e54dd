/* Runs the proxy for a recording, and decides when it stops and how long the pages are waited for. */
#include "base/clock.h"
#include "base/json_writer.h"
#include "base/map.h"
#include "recorder/browser.h"
#include "recorder/traces.h"

#include <glreel/output.h>

#include <errno.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    MAX_NOTICES = 50,
    /* How long a stop waits for silent pages: one without a context, and one that is being recorded. */
    IDLE_PAGE_SECONDS = 3,
    BUSY_PAGE_SECONDS = 10,
};

/* Times are from clock_seconds, and 0 for what has not happened. */
struct reel_recorder {
    reel_recorder_desc desc;
    reel_recording recording;
    reel_proxy *proxy;
    trace_set traces;
    headless_browser browser;
    played_input input;

    double first_record_at;
    double active_at; /* The first step, the stop, or the last time that a page sent records. */
    uint64_t bytes_received;
    map notices_shown; /* By their hash. */
};

static reel_status open_sink(void *user, reel_sink *sink, reel_error *error) {
    reel_recorder *self = user;
    if (self->first_record_at == 0) {
        self->first_record_at = clock_seconds();
    }
    return trace_set_open(&self->traces, sink, error);
}

static void show_once(reel_recorder *self, const char *source, const char *text) {
    uint64_t hash = XXH3_64bits(text, strlen(text));
    if (self->notices_shown.count < MAX_NOTICES && !map_get(&self->notices_shown, hash) &&
        map_put(&self->notices_shown, hash, self)) {
        recorder_say(&self->desc, "%s%s", source, text);
        if (self->notices_shown.count == MAX_NOTICES) {
            recorder_say(&self->desc, "further messages about pages and requests are left out");
        }
    }
}

static void on_notice(void *user, reel_notice kind, const char *text) {
    reel_recorder *self = user;
    if (kind == REEL_NOTICE_SCRIPT) {
        self->recording.script_loaded = true;
    } else if (kind == REEL_NOTICE_PAGE) {
        self->recording.page_connected = true;
    } else if (kind == REEL_NOTICE_WEBGL2) {
        self->recording.asked_for_webgl2 = true;
    } else if (kind == REEL_NOTICE_LOST) {
        self->recording.lost_back_ends++;
        show_once(self, "the page has lost its contexts: ", text);
    } else {
        show_once(self, kind == REEL_NOTICE_WARNING ? "the page warns: " : "", text);
    }
}

static bool is_headless(const reel_recorder *self) {
    return self->desc.browser.mode == REEL_BROWSER_HEADLESS;
}

static reel_status read_input(reel_recorder *self, reel_error *error) {
    reel_recorder_desc *desc = &self->desc;
    if (!desc->proxy.target) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "input is played only into a page that glreel serves");
    }
    if (reel_is_same_file(desc->inputs, desc->output)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s holds the input to play; give the new trace another name", desc->inputs);
    }
    reel_status status = played_input_read(&self->input, desc->inputs, error);
    if (status != REEL_OK) {
        return status;
    }
    if (self->input.lost.status != REEL_OK) {
        recorder_say(desc, "%s; the input before that is played", self->input.lost.message);
    }
    desc->proxy.input = bytes_text(&self->input.entries.text);
    if (desc->proxy.clock == REEL_CLOCK_REAL) {
        desc->proxy.clock = REEL_CLOCK_PACED;
    }
    if (desc->proxy.frames == 0 && desc->seconds == 0) {
        desc->proxy.frames = self->input.frames;
    }
    return REEL_OK;
}

static reel_status listen_for_pages(reel_recorder *self, reel_error *error) {
    reel_proxy_desc desc = self->desc.proxy;
    desc.user = self;
    desc.open_sink = open_sink;
    desc.notice = on_notice;
    /* The headless browser has a new profile, with nothing of another target, and nobody to press OK. */
    desc.keep_host |= is_headless(self);
    desc.answer_dialogs |= is_headless(self);
    if (is_headless(self) && desc.clock != REEL_CLOCK_REAL) {
        desc.clock = REEL_CLOCK_UNATTENDED;
    }
    reel_status status = reel_proxy_create(&desc, &self->proxy, error);
    if (status == REEL_ERROR_IO && errno == EADDRINUSE && self->desc.any_port) {
        recorder_say(&self->desc, "port %u is in use, so a free one is taken", desc.port);
        desc.port = 0;
        status = reel_proxy_create(&desc, &self->proxy, error);
    }
    self->recording.proxy = self->proxy;
    return status;
}

reel_status reel_recorder_create(const reel_recorder_desc *desc, reel_recorder **recorder,
                                 reel_error *error) {
    *recorder = NULL;
    if (!desc->output && !desc->proxy.answerer) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "a recorder needs an output");
    }
    reel_recorder *self = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->desc = *desc;
    self->traces = (trace_set){&self->desc, &self->recording};
    clock_gettime(CLOCK_REALTIME, &self->traces.started_at);
    reel_status status = desc->inputs ? read_input(self, error) : REEL_OK;
    if (status == REEL_OK && desc->output) {
        status = reel_prepare_recording(desc->output, desc->overwrite, error);
    }
    if (status == REEL_OK) {
        status = listen_for_pages(self, error);
    }
    if (status == REEL_OK && is_headless(self)) {
        status = headless_find(&self->browser, &desc->browser, error);
        self->recording.browser = bytes_text(&self->browser.path);
        self->browser.is_deterministic = self->desc.proxy.clock != REEL_CLOCK_REAL;
        self->browser.window = self->input.window;
    }
    if (status != REEL_OK) {
        reel_recorder_destroy(self);
        return status;
    }
    *recorder = self;
    return REEL_OK;
}

const reel_recording *reel_recorder_recording(const reel_recorder *recorder) {
    return &recorder->recording;
}

static reel_status start_browser(reel_recorder *self, reel_error *error) {
    const reel_browser_desc *browser = &self->desc.browser;
    const char *address = reel_proxy_address(self->proxy);
    reel_error failure;
    if (browser->mode == REEL_BROWSER_OPEN &&
        open_in_browser(browser->program, address, &failure) != REEL_OK) {
        recorder_say(&self->desc, "%s", failure.message);
    }
    return is_headless(self) ? headless_start(&self->browser, browser, address, error) : REEL_OK;
}

static bool has_reached_frame_limit(const reel_recorder *self) {
    uint64_t limit = self->desc.proxy.frames;
    for (const reel_recorded_trace *trace = self->recording.traces; trace && limit > 0; trace = trace->next) {
        if (trace->counts.frames >= limit) {
            return true;
        }
    }
    return false;
}

static reel_stop_cause find_stop_cause(reel_recorder *self, double now) {
    bool timed = self->desc.seconds > 0 && self->first_record_at > 0;
    if (self->recording.failed) {
        return REEL_STOP_FAILURE;
    }
    if (has_reached_frame_limit(self) || (timed && now - self->first_record_at >= self->desc.seconds)) {
        return REEL_STOP_ASKED;
    }
    if (is_headless(self) && !keeper_is_running(&self->browser.process)) {
        return REEL_STOP_BROWSER_EXITED;
    }
    bool quiet = self->desc.timeout > 0 && !timed && now - self->active_at >= self->desc.timeout;
    return quiet ? REEL_STOP_TIMEOUT : REEL_STOP_NOT_YET;
}

static void stop(reel_recorder *self, reel_stop_cause cause) {
    if (self->recording.cause == REEL_STOP_NOT_YET && cause != REEL_STOP_NOT_YET && self->proxy) {
        self->recording.cause = cause;
        self->active_at = clock_seconds();
        reel_proxy_stop(self->proxy);
    }
}

void reel_recorder_stop(reel_recorder *recorder) {
    stop(recorder, REEL_STOP_ASKED);
}

static bool is_waiting_for_pages(const reel_recorder *self, double now) {
    double patience = self->traces.open_count > 0 ? BUSY_PAGE_SECONDS : IDLE_PAGE_SECONDS;
    /* A short test can have drawn everything before the shim's worker has even connected. */
    bool page_expected = self->recording.script_loaded && !self->recording.page_connected;
    return (reel_proxy_page_count(self->proxy) > 0 || page_expected) && now - self->active_at < patience;
}

reel_status reel_recorder_step(reel_recorder *recorder, reel_error *error) {
    if (!recorder->proxy) {
        return REEL_END;
    }
    if (recorder->active_at == 0) {
        recorder->active_at = clock_seconds();
        reel_status status = start_browser(recorder, error);
        if (status != REEL_OK) {
            return status;
        }
    }
    reel_error failure;
    if (reel_proxy_service(recorder->proxy, &failure) != REEL_OK) {
        recorder_say(&recorder->desc, "%s", failure.message); /* What was recorded is still to be finished. */
        return REEL_END;
    }
    trace_set_count(&recorder->traces);
    double now = clock_seconds();
    if (recorder->bytes_received != reel_proxy_bytes_received(recorder->proxy)) {
        recorder->bytes_received = reel_proxy_bytes_received(recorder->proxy);
        recorder->active_at = now;
    }
    if (recorder->recording.cause != REEL_STOP_NOT_YET) {
        return is_waiting_for_pages(recorder, now) ? REEL_OK : REEL_END;
    }
    stop(recorder, find_stop_cause(recorder, now));
    return REEL_OK; /* One more step follows a stop, for the notices that came just before it. */
}

void reel_recorder_finish(reel_recorder *recorder) {
    reel_proxy_destroy(recorder->proxy);
    recorder->recording.proxy = recorder->proxy = NULL;
    headless_stop(&recorder->browser, recorder->recording.cause != REEL_STOP_BROWSER_EXITED,
                  recorder->recording.browser_log);
}

static void write_traces(json_writer *json, const reel_recorded_trace *trace) {
    json_begin_array(json, "traces");
    for (; trace; trace = trace->next) {
        json_begin_object(json, NULL);
        json_string(json, "path", trace->path);
        json_integer(json, "frames", (int64_t)trace->counts.frames);
        json_integer(json, "calls", (int64_t)trace->counts.calls);
        json_integer(json, "file_size", (int64_t)trace->counts.file_size);
        json_bool(json, "complete", !trace->counts.lost);
        json_string(json, "incomplete_reason", trace->counts.lost);
        json_end_object(json);
    }
    json_end_array(json);
}

void reel_recorder_write_json(const reel_recorder *recorder, FILE *stream) {
    json_writer json = {.stream = stream};
    json_begin_object(&json, NULL);
    if (recorder->proxy) {
        json_string(&json, "address", reel_proxy_address(recorder->proxy));
        json_string(&json, "script", reel_proxy_script_address(recorder->proxy));
    } else {
        write_traces(&json, recorder->recording.traces);
    }
    json_end_object(&json);
    json_finish(&json);
}

void reel_recorder_destroy(reel_recorder *recorder) {
    if (recorder) {
        reel_proxy_destroy(recorder->proxy);
        headless_free(&recorder->browser);
        trace_set_free(&recorder->traces);
        played_input_free(&recorder->input);
        map_free(&recorder->notices_shown);
        free(recorder);
    }
}
