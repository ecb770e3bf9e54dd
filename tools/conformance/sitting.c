/*
 * Runs pages in one browser, until a page leaves it unfit; then in a new one. The browser shows
 * page/harness.js, which comes back for each page's address with the results of the one before.
 */
#include "conformance/run.h"

#include "base/clock.h"
#include "base/file.h"
#include "recorder/browser.h"
#include "recorder/traces.h"
#include "server/proxy.h"

#include <math.h>

#define HARNESS_PATH "/glreel-harness"

enum {
    DEFAULT_TIMEOUT = 300,
    START_SECONDS = 120,
    AFTER_LOSS_SECONDS = 5, /* A page that has lost its back end may never finish. */
    QUIET_SECONDS = 10,     /* For a page that has finished, and whose shim has not. */
    WINDOW_WIDTH = 1000,
    WINDOW_HEIGHT = 800,
};

extern const char glreel_harness_script[];

typedef struct sitting {
    reel_conformance *run;
    reel_proxy *proxy;
    headless_browser browser;
    desk harness;
    visitor *report; /* The harness, while it waits for its next page. */

    /* Of the page that is running. */
    reel_recorder_desc files;
    reel_recording recording;
    trace_set traces;
    bytes messages;
    double deadline;
    bool has_connected;
    bool has_lost;
} sitting;

static bool answer_harness(void *user, http_exchange *exchange) {
    sitting *self = user;
    if (!url_path_is(exchange->request.target, HARNESS_PATH)) {
        return false;
    }
    if (strcmp(exchange->request.method, "POST") == 0) {
        desk_answer_request(&self->harness, exchange, 0);
        return true;
    }
    bytes page = {0};
    bytes_printf(&page, "<!doctype html><link rel=icon href=data:,><body><script type=module>%s</script>",
                 glreel_harness_script);
    http_respond(exchange, 200, "text/html; charset=utf-8", &page, "");
    bytes_free(&page);
    return true;
}

static reel_status open_sink(void *user, reel_sink *sink, reel_error *error) {
    return trace_set_open(&((sitting *)user)->traces, sink, error);
}

static void add_message(sitting *self, const char *text) {
    for (; *text; text++) {
        bytes_append(&self->messages, *text == '\n' ? " " : text, 1);
    }
    bytes_puts(&self->messages, "\n");
}

static void on_notice(void *user, reel_notice kind, const char *text) {
    sitting *self = user;
    self->has_connected |= kind == REEL_NOTICE_PAGE;
    if (kind == REEL_NOTICE_LOST && !self->has_lost) {
        self->has_lost = true;
        self->deadline = fmin(self->deadline, clock_seconds() + AFTER_LOSS_SECONDS);
        add_message(self, text);
    }
}

static void on_file_message(void *user, const char *text) {
    const sitting *self = user;
    if (self->recording.failed && self->run->desc.warn) {
        self->run->desc.warn(self->run->desc.user, text);
    }
}

static void await_report(sitting *self) {
    while (!(self->report = desk_take(&self->harness)) && clock_seconds() < self->deadline &&
           keeper_is_running(&self->browser.process) && reel_proxy_service(self->proxy, NULL) == REEL_OK) {
    }
}

/* Lets the page's trace or its back end finish, so that the next page starts clean. */
static void await_shim(sitting *self) {
    bool is_expected = !proxy_site(self->proxy)->has_no_shim;
    uint64_t received = reel_proxy_bytes_received(self->proxy);
    double active_at = clock_seconds();
    reel_proxy_stop(self->proxy);
    while ((reel_proxy_page_count(self->proxy) > 0 || (is_expected && !self->has_connected)) &&
           clock_seconds() - active_at < QUIET_SECONDS && reel_proxy_service(self->proxy, NULL) == REEL_OK) {
        active_at = received == reel_proxy_bytes_received(self->proxy) ? active_at : clock_seconds();
        received = reel_proxy_bytes_received(self->proxy);
    }
    proxy_resume(self->proxy);
}

static uint64_t count_of(const cJSON *results, const char *key) {
    double count = cJSON_GetNumberValue(json_member(results, key));
    return count >= 1 ? (uint64_t)fmin(count, UINT32_MAX) : 0;
}

static reel_page_verdict judge(sitting *self, reel_conformance_page *page) {
    if (!self->report) {
        bool is_late = keeper_is_running(&self->browser.process);
        add_message(self, is_late ? "the page did not finish" : "the browser exited");
        return is_late && !self->has_lost ? REEL_PAGE_TIMEOUT : REEL_PAGE_CRASHED;
    }
    cJSON *results = json_parse(self->report->request.data, self->report->request.size);
    page->passed = count_of(results, "passed");
    page->failed = count_of(results, "failed");
    const cJSON *message;
    cJSON_ArrayForEach(message, json_member(results, "messages")) {
        add_message(self, cJSON_IsString(message) ? message->valuestring : "");
    }
    cJSON_Delete(results);
    if (page->passed + page->failed == 0) {
        add_message(self, "the page tested nothing");
    }
    if (self->has_lost) {
        return REEL_PAGE_CRASHED;
    }
    if (!self->has_connected && !proxy_site(self->proxy)->has_no_shim) {
        add_message(self, "the shim did not run in the page, so the browser answered it");
        return REEL_PAGE_FAILED;
    }
    return page->passed > 0 && page->failed == 0 ? REEL_PAGE_PASSED : REEL_PAGE_FAILED;
}

/* With `quiet`, a page does not list the thousands of things that pass. */
static void append_address(bytes *out, const reel_conformance_page *page) {
    bytes path = {0};
    bytes_puts(&path, page->path);
    for (char *rest = bytes_append(&path, "", 1) ? path.data : NULL; rest;) {
        bytes_puts(out, "/");
        url_append_segment(out, strsep(&rest, "/"));
    }
    bytes_puts(out, page->webgl == 2 ? "?webglVersion=2&quiet=1" : "");
    bytes_free(&path);
}

static void prepare_traces(sitting *self, const reel_conformance_page *page, bytes *path) {
    const char *folder = self->run->desc.traces;
    if (folder) {
        bytes_printf(path, "%s/%.*s.reel", folder, (int)(path_extension(page->path) - page->path),
                     page->path);
    }
    self->files = (reel_recorder_desc){.output = folder ? bytes_text(path) : NULL,
                                       .overwrite = true,
                                       .message = on_file_message,
                                       .user = self};
    self->traces.last_number = 0;
    clock_gettime(CLOCK_REALTIME, &self->traces.started_at);
}

static void run_page(sitting *self, reel_conformance_page *page) {
    const reel_conformance_desc *desc = &self->run->desc;
    double start = clock_seconds();
    bytes trace = {0};
    prepare_traces(self, page, &trace);
    self->messages.size = 0;
    self->has_connected = self->has_lost = false;
    self->deadline = start + (desc->timeout > 0 ? desc->timeout : DEFAULT_TIMEOUT);
    append_address(&self->report->reply, page);
    desk_release(&self->harness, self->report);
    await_report(self);
    if (self->report) {
        await_shim(self);
    }
    page->verdict = judge(self, page);
    page->seconds = clock_seconds() - start;
    const char *messages = arena_string(&self->run->memory, bytes_text(&self->messages), self->messages.size);
    page->messages = messages ? messages : "";
    self->files.output = NULL;
    bytes_free(&trace);
}

/* A browser whose GPU process has died a few times gives no more contexts, and only a failure shows that. */
static bool is_fit(const sitting *self, const reel_conformance_page *page) {
    return self->report && self->traces.open_count == 0 &&
           (page->verdict == REEL_PAGE_PASSED || self->run->desc.answerer);
}

static reel_status run_pages(sitting *self, reel_error *error) {
    reel_conformance *run = self->run;
    self->deadline = clock_seconds() + START_SECONDS;
    await_report(self);
    if (!self->report) {
        const char *lines[BROWSER_LOG_LINES + 1] = {""};
        headless_stop(&self->browser, false, lines);
        return reel_error_set(error, REEL_ERROR_IO, "the browser %s did not start: %s",
                              bytes_text(&self->browser.path), lines[0]);
    }
    for (bool may_go_on = true; may_go_on && run->next < run->count; run->next++) {
        reel_conformance_page *page = &run->pages[run->next];
        run_page(self, page);
        if (self->recording.failed) {
            return reel_error_set(error, REEL_ERROR_IO, "the trace of %s could not be written", page->path);
        }
        if (run->desc.finished) {
            run->desc.finished(run->desc.user, page, run->next, run->count);
        }
        may_go_on = is_fit(self, page);
    }
    return REEL_OK;
}

static reel_status start(sitting *self, reel_error *error) {
    const reel_conformance_desc *desc = &self->run->desc;
    reel_proxy_desc serving = {
        .target = desc->suite,
        .check_errors = desc->check_errors,
        .answer_dialogs = true,
        .reference_every = 1,
        .user = self,
        .open_sink = open_sink,
        .notice = on_notice,
        .keep_host = true,
        .answerer = desc->answerer,
    };
    reel_status status = headless_find(&self->browser, &desc->browser, error);
    status = status == REEL_OK ? reel_proxy_create(&serving, &self->proxy, error) : status;
    desk_init(&self->harness, proxy_wake, self->proxy);
    if (status != REEL_OK) {
        return status;
    }
    site *served = proxy_site(self->proxy);
    served->own_pages = answer_harness;
    served->user = self;
    served->has_no_shim = !desc->answerer && !desc->traces;

    url origin;
    url_parse(reel_proxy_address(self->proxy), &origin);
    bytes address = {0};
    url_append_origin(&address, &origin);
    bytes_puts(&address, HARNESS_PATH);
    reel_browser_desc browser = desc->browser;
    browser.width = WINDOW_WIDTH;
    browser.height = WINDOW_HEIGHT;
    status = headless_start(&self->browser, &browser, bytes_text(&address), error);
    bytes_free(&address);
    return status;
}

static reel_status sit(reel_conformance *run, reel_error *error) {
    sitting self = {run};
    self.traces = (trace_set){&self.files, &self.recording};
    reel_status status = start(&self, error);
    status = status == REEL_OK ? run_pages(&self, error) : status;
    headless_free(&self.browser);
    desk_close(&self.harness);
    if (self.report) {
        desk_release(&self.harness, self.report);
    }
    reel_proxy_destroy(self.proxy);
    desk_destroy(&self.harness);
    trace_set_free(&self.traces);
    bytes_free(&self.messages);
    return status;
}

reel_status reel_conformance_run(reel_conformance *run, reel_error *error) {
    reel_status status = REEL_OK;
    while (status == REEL_OK && run->next < run->count) {
        status = sit(run, error);
    }
    return status;
}
