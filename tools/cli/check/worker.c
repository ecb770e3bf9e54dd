#include "check/worker.h"

#include "base/file.h"
#include "base/picture.h"
#include "base/text.h"
#include "check/golden.h"
#include "check/report.h"
#include "missing.h"
#include "replay_options.h"
#include "trace_input.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    FOLLOW_INTERVAL_MICROSECONDS = 100000
};

typedef struct worker {
    const check_settings *settings;
    const check_trace *trace;
    check_result *result;
    trace_input input;
    reel_replayer *replayer;
    reel_checker *checker;
    golden_set goldens;
    size_t kept[CHECK_SUBJECTS];
    bool has_pictures[CHECK_SUBJECTS];
} worker;

static void copy_text(char *to, size_t capacity, const char *text) {
    if ((size_t)snprintf(to, capacity, "%s", text) >= capacity) {
        memcpy(to + capacity - sizeof "...", "...", sizeof "...");
    }
}

#define COPY_TEXT(array, text) copy_text(array, sizeof(array), text)

static void share_counts(const worker *self) {
    self->result->counts = *reel_checker_counts(self->checker);
    self->result->tolerance = *reel_checker_tolerance(self->checker);
    COPY_TEXT(self->result->recorded_renderer, reel_checker_recorded_renderer(self->checker));
}

static void write_pictures(const worker *self, const reel_difference *found, check_difference *difference) {
    const reel_canvas *canvases[CHECK_PICTURES] = {&found->expected, &found->actual, &found->marked};
    bytes path = {0};
    reel_error error;
    reel_status status = folder_create(self->trace->pictures, &error);
    for (check_picture which = 0; status == REEL_OK && which < CHECK_PICTURES; which++) {
        const reel_canvas *canvas = canvases[which];
        picture image = {(int)canvas->width, (int)canvas->height, (uint8_t *)canvas->pixels};
        if (image.pixels) {
            check_picture_path(&path, self->trace, difference, which);
            status = picture_write_png(&image, bytes_text(&path), &error);
            difference->has_picture[which] = status == REEL_OK;
        }
    }
    if (status != REEL_OK) {
        cli_message("%s; name another folder with --out", error.message);
    }
    bytes_free(&path);
}

static void print_at_once(const worker *self, const check_difference *difference) {
    bytes line = {0};
    /* `record` may have a status line on the terminal. */
    fputs(isatty(STDOUT_FILENO) ? "\r\033[K" : "", stdout);
    check_describe_difference(&line, difference);
    cli_result("%s: %s", self->trace->path, bytes_text(&line));
    fflush(stdout);
    bytes_free(&line);
}

static void on_difference(void *user, const reel_difference *found) {
    worker *self = user;
    check_difference difference = {
        .subject = found->subject,
        .frame = found->frame,
        .call = found->call,
        .context = found->context,
        .opcode = found->function->opcode,
        .pixels = found->pixels,
    };
    COPY_TEXT(difference.call_text, found->call_text);
    COPY_TEXT(difference.message, found->message);
    if (self->settings->follow) {
        print_at_once(self, &difference);
    }
    if (self->kept[found->subject] < CHECK_KEPT_PER_SUBJECT) {
        if ((found->expected.pixels || found->actual.pixels) && !self->has_pictures[found->subject]) {
            self->has_pictures[found->subject] = true;
            write_pictures(self, found, &difference);
        }
        self->kept[found->subject]++;
        self->result->differences[self->result->difference_count++] = difference;
    }
    share_counts(self);
}

static void report_lacking_golden(worker *self, const reel_record *present, const reel_canvas *canvas,
                                  const char *why) {
    self->result->goldens_lacking++;
    bytes message = {0};
    bytes_printf(&message, "there is no golden to compare with (%s); --update makes it", why);
    reel_difference difference = {
        .subject = REEL_SUBJECT_PICTURE,
        .frame = present->frame,
        .call = present->call - (present->call > 0),
        .context = present->context,
        .function = present->function,
        .call_text = "",
        .message = bytes_text(&message),
        .actual = *canvas,
    };
    on_difference(self, &difference);
    bytes_free(&message);
}

static reel_status use_golden(worker *self, const reel_record *present, reel_error *error) {
    const char *path = golden_next(&self->goldens, present);
    if (!path) {
        return REEL_OK;
    }
    picture golden;
    reel_error why;
    if (!self->settings->update && picture_read_png(&golden, path, &why) == REEL_OK) {
        reel_canvas expected = {(uint32_t)golden.width, (uint32_t)golden.height, false, golden.pixels};
        reel_status status = reel_checker_compare_picture(self->checker, present, &expected, error);
        picture_free(&golden);
        return status;
    }
    reel_canvas canvas;
    reel_status status = reel_replayer_read_canvas(self->replayer, present->context, &canvas, error);
    if (status != REEL_OK || canvas.width == 0 || canvas.height == 0) {
        return status;
    }
    if (!self->settings->update) {
        report_lacking_golden(self, present, &canvas, why.message);
        return REEL_OK;
    }
    self->result->goldens_written++;
    return golden_stage(&self->goldens, &canvas, error);
}

static reel_status next_record(const worker *self, const reel_record **record, reel_error *error) {
    reel_reader *reader = self->input.reader;
    for (;;) {
        self->result->heartbeat++;
        reel_status status = reel_reader_next(reader, record, error);
        if (status != REEL_ERROR_INCOMPLETE || !self->settings->follow || !reel_reader_is_waiting(reader)) {
            return status;
        }
        usleep(FOLLOW_INTERVAL_MICROSECONDS);
    }
}

static reel_status check_record(worker *self, const reel_record *record, reel_error *error) {
    check_result *result = self->result;
    result->opcode = record->function->opcode;
    result->frame = record->frame;
    result->call = record->call;
    reel_status status = reel_checker_execute(self->checker, record, error);
    if (status == REEL_OK && result->opcode == REEL_OP_present && self->settings->golden) {
        status = use_golden(self, record, error);
    }
    if (result->opcode == REEL_OP_endFrame || result->opcode == REEL_OP_createContext) {
        share_counts(self);
    }
    return status;
}

static check_verdict stop(const worker *self, check_verdict verdict, const reel_error *error) {
    /* The reader's messages start with the path, which the report gives anyway. */
    size_t length = strlen(self->trace->path);
    bool has_path = strncmp(error->message, self->trace->path, length) == 0 &&
                    strncmp(error->message + length, ": ", 2) == 0;
    COPY_TEXT(self->result->message, error->message + (has_path ? length + 2 : 0));
    return verdict;
}

/* CHECK_PASSED here means only that the whole trace was replayed. */
static check_verdict replay(worker *self) {
    reel_error error;
    const reel_record *record = NULL;
    reel_status status;
    while ((status = next_record(self, &record, &error)) == REEL_OK) {
        status = check_record(self, record, &error);
        if (status != REEL_OK) {
            bool is_lacking = status == REEL_ERROR_UNSUPPORTED || status == REEL_ERROR_MEMORY;
            return stop(self, is_lacking ? CHECK_UNSUPPORTED : CHECK_ERROR, &error);
        }
    }
    if (status != REEL_END) {
        return stop(self, status == REEL_ERROR_INCOMPLETE ? CHECK_INCOMPLETE : CHECK_ERROR, &error);
    }
    reel_checker_finish(self->checker);
    return CHECK_PASSED;
}

static void describe_missing(const worker *self, uint64_t calls) {
    bytes message = {0};
    reel_summary summary;
    if (reel_reader_summary(self->input.reader, false, &summary, NULL) == REEL_OK) {
        missing_describe(&message, reel_reader_summary_json(self->input.reader));
    }
    if (message.size == 0) {
        bytes_printf(&message, "the trace lacks the data of %" PRIu64 " call%s", calls, text_plural(calls));
    }
    COPY_TEXT(self->result->message, bytes_text(&message));
    bytes_free(&message);
}

static check_verdict judge(worker *self, check_verdict replayed) {
    check_result *result = self->result;
    share_counts(self);
    reel_error error;
    if (replayed != CHECK_PASSED && replayed != CHECK_INCOMPLETE) {
        result->goldens_written = 0;
        return replayed == CHECK_ERROR && result->difference_count > 0 ? CHECK_FAILED : replayed;
    }
    if (self->settings->update && golden_commit(&self->goldens, &error) != REEL_OK) {
        return stop(self, CHECK_ERROR, &error);
    }
    uint64_t missing = result->counts.missing;
    if (replayed == CHECK_PASSED && missing > 0) {
        describe_missing(self, missing);
    }
    if (result->difference_count > 0) {
        return CHECK_FAILED;
    }
    if (replayed == CHECK_INCOMPLETE || missing > 0) {
        return CHECK_INCOMPLETE;
    }
    if (result->goldens_written > 0) {
        return CHECK_UPDATED;
    }
    return check_compared(result) > 0 ? CHECK_PASSED : CHECK_UNCHECKED;
}

static reel_status open_goldens(worker *self, reel_error *error) {
    const check_settings *settings = self->settings;
    reel_summary summary;
    reel_status status = reel_reader_summary(self->input.reader, false, &summary, error);
    if (status != REEL_OK) {
        return status;
    }
    self->goldens.last_frame = summary.frames - 1;
    if (settings->frames) {
        status = number_set_parse(&self->goldens.frames, settings->frames, summary.frames, "frame", error);
    }
    const char *renderer = settings->renderer_name ? settings->renderer_name : self->result->renderer;
    return status == REEL_OK
               ? golden_open(&self->goldens, settings->golden, renderer, self->trace->name, error)
               : status;
}

static check_verdict run(worker *self) {
    const check_settings *settings = self->settings;
    check_result *result = self->result;
    if (!trace_input_open(&self->input, self->trace->path, false)) {
        return CHECK_ERROR; /* The reason is in the log. */
    }
    reel_error error;
    result->stage = CHECK_OPENING_DRIVER;
    replay_tune_allocator();
    if (reel_replayer_create(&settings->replayer, &self->replayer, &error) != REEL_OK) {
        return stop(self, CHECK_NO_DRIVER, &error);
    }
    COPY_TEXT(result->renderer, reel_replayer_renderer(self->replayer));
    COPY_TEXT(result->version, reel_replayer_version(self->replayer));
    reel_checker_desc desc = {
        .replayer = self->replayer,
        .tolerance = settings->has_tolerance ? &settings->tolerance : NULL,
        .own_pictures = settings->golden != NULL,
        .user = self,
        .difference = on_difference,
    };
    if (reel_checker_create(&desc, &self->checker, &error) != REEL_OK ||
        (settings->golden && open_goldens(self, &error) != REEL_OK)) {
        return stop(self, CHECK_ERROR, &error);
    }
    /* Pictures from an earlier run would pass for this one's. */
    check_remove_files(self->trace->pictures, "frame-[0-9]*-@(expected|actual|difference).png");
    check_remove_files(self->trace->pictures, CHECK_PAGE_NAME);
    result->stage = CHECK_REPLAYING;
    return judge(self, replay(self));
}

void check_work(const check_settings *settings, const check_trace *trace, check_result *result) {
    worker self = {.settings = settings, .trace = trace, .result = result};
    check_verdict verdict = run(&self);
    result->stage = CHECK_CLOSING;
    golden_close(&self.goldens);
    reel_checker_destroy(self.checker);
    reel_replayer_destroy(self.replayer);
    trace_input_close(&self.input);
    result->verdict = verdict;
}
