/* Names, writes and closes the trace of each page load. */
#include "recorder/traces.h"

#include "base/file.h"
#include "base/text.h"
#include "recorder/rescue.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct recorded_trace {
    reel_recorded_trace shown; /* First, so that the recording's list leads here. */
    trace_set *set;
    bytes path;
    reel_writer *writer; /* NULL once the trace is closed. */
    int file;            /* Open until then, in case its name is deleted; -1 for a device or a pipe. */
    bytes lost;          /* Why it is incomplete; empty for a whole one. */
} recorded_trace;

void recorder_say(const reel_recorder_desc *desc, const char *format, ...) {
    bytes line = {0};
    va_list arguments;
    va_start(arguments, format);
    if (desc->message && bytes_vprintf(&line, format, arguments)) {
        desc->message(desc->user, bytes_text(&line));
    }
    va_end(arguments);
    bytes_free(&line);
}

static bool exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* Overwriting is about the files that were there at the start, not what another recording has made since. */
static bool is_taken(const trace_set *set, const char *path) {
    if (!set->desc->overwrite) {
        return exists(path);
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct stat info;
    bool is_new = stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0 &&
                  is_before(set->started_at, info.st_mtim) && !is_before(now, info.st_mtim);
    return is_new || file_check_unclaimed(path, NULL) != REEL_OK;
}

/* Skips the numbers that are taken. */
static void choose_path(trace_set *set, bytes *path) {
    const char *output = set->desc->output;
    const char *extension = path_extension(output);
    do {
        path->size = 0;
        if (++set->last_number == 1) {
            bytes_puts(path, output);
        } else {
            bytes_printf(path, "%.*s-%u%s", (int)(extension - output), output, set->last_number, extension);
        }
    } while (is_taken(set, bytes_text(path)));
}

static reel_status note_failure(trace_set *set, reel_status status, const reel_error *error) {
    if (status != REEL_OK && !set->recording->failed) {
        set->recording->failed = true;
        recorder_say(set->desc, "the recording stops: %s", error->message);
    }
    return status;
}

static reel_status add_record(void *user, const reel_record *record, reel_error *error) {
    recorded_trace *trace = user;
    return note_failure(trace->set, reel_writer_add(trace->writer, record, error), error);
}

static reel_status tick(void *user, reel_error *error) {
    recorded_trace *trace = user;
    return note_failure(trace->set, reel_writer_tick(trace->writer, error), error);
}

/* After a failed write the file holds less than the writer was given. */
static void count_from_file(recorded_trace *trace) {
    reel_reader *reader = NULL;
    reel_reader_desc desc = {.path = bytes_text(&trace->path), .skip_payloads = true};
    if (reel_reader_open(&desc, &reader, NULL) != REEL_OK ||
        reel_reader_summary(reader, false, &trace->shown.counts, NULL) != REEL_OK) {
        trace->shown.counts = (reel_summary){0};
    }
    reel_reader_destroy(reader);
}

/* False when the trace is gone. */
static bool keep_file(recorded_trace *trace) {
    if (trace->file < 0) {
        return true;
    }
    reel_error error;
    bytes news = {0};
    reel_status status =
        note_failure(trace->set, rescue_trace(trace->file, &trace->path, &news, &error), &error);
    close(trace->file);
    if (news.size > 0) {
        recorder_say(trace->set->desc, "%s", bytes_text(&news));
    }
    bytes_free(&news);
    if (status != REEL_OK) {
        trace->shown.counts = (reel_summary){0};
        trace->lost.size = 0;
        bytes_puts(&trace->lost, error.message);
    }
    return status == REEL_OK;
}

static reel_status finish(void *user, const char *lost, reel_error *error) {
    recorded_trace *trace = user;
    reel_summary *counts = &trace->shown.counts;
    reel_status status = note_failure(trace->set, reel_writer_finish(trace->writer, lost, error), error);
    *counts = reel_writer_summary(trace->writer);
    lost = counts->lost ? counts->lost : lost;
    if (lost || status != REEL_OK) {
        bytes_puts(&trace->lost, lost ? lost : error->message);
    }
    reel_writer_destroy(trace->writer);
    trace->writer = NULL;
    trace->shown.is_open = false;
    trace->set->open_count--;
    bool is_kept = keep_file(trace);
    if (is_kept && status != REEL_OK) {
        count_from_file(trace);
    }
    trace->shown.path = bytes_text(&trace->path);
    counts->lost = lost = trace->lost.size > 0 ? bytes_text(&trace->lost) : NULL;
    counts->unrecorded = NULL;
    if (is_kept) {
        recorder_say(trace->set->desc, "wrote %s: %" PRIu64 " frame%s, %" PRIu64 " call%s, %s%s%s",
                     trace->shown.path, counts->frames, text_plural(counts->frames), counts->calls,
                     text_plural(counts->calls), reel_format_size(counts->file_size).text,
                     lost ? "; incomplete: " : "", lost ? lost : "");
    }
    return REEL_OK;
}

reel_status reel_prepare_recording(const char *path, bool overwrite, reel_error *error) {
    if (path_is_folder(path) || *basename(path) == '\0') {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s is a folder; give -o a file's name, like game.reel", path);
    }
    if (file_check_unclaimed(path, error) != REEL_OK) {
        return REEL_ERROR_IO;
    }
    if (exists(path) && !overwrite) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s exists; choose another name, or replace it with --force", path);
    }
    /* A recording replaces a file in place, so then the folder does not matter. */
    if (exists(path)) {
        return access(path, W_OK) == 0 ? REEL_OK : error_from_errno(error, "cannot write %s", path);
    }
    return reel_prepare_file(path, error);
}

static reel_status open_writer(trace_set *set, recorded_trace *trace, reel_error *error) {
    for (;;) {
        choose_path(set, &trace->path);
        reel_writer_desc desc = {.path = bytes_text(&trace->path), .overwrite = set->desc->overwrite};
        if (!exists(desc.path)) {
            reel_prepare_file(desc.path, NULL); /* Its folder may have been deleted since the start. */
        }
        reel_status status = reel_writer_open(&desc, &trace->writer, error);
        /* Another recording may have chosen the same name at the same moment. */
        if (status == REEL_OK || file_check_unclaimed(desc.path, NULL) == REEL_OK) {
            return status;
        }
    }
}

static reel_status count_record(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    reel_summary *counts = &((recorded_trace *)user)->shown.counts;
    counts->calls += !(record->function->flags & REEL_FLAG_EVENT);
    counts->frames += record->function->opcode == REEL_OP_endFrame;
    return REEL_OK;
}

static reel_status finish_counting(void *user, const char *lost, reel_error *error) {
    (void)error;
    recorded_trace *trace = user;
    trace->shown.counts.lost = lost && bytes_puts(&trace->lost, lost) ? bytes_text(&trace->lost) : NULL;
    trace->shown.is_open = false;
    trace->set->open_count--;
    return REEL_OK;
}

reel_status trace_set_open(trace_set *set, reel_sink *sink, reel_error *error) {
    recorded_trace *trace = calloc(1, sizeof *trace);
    if (!trace) {
        return note_failure(set, error_out_of_memory(error), error);
    }
    reel_status status = set->desc->output ? open_writer(set, trace, error) : REEL_OK;
    if (status != REEL_OK) {
        bytes_free(&trace->path);
        free(trace);
        return note_failure(set, status, error);
    }
    const reel_recorded_trace **link = &set->recording->traces;
    while (*link) {
        link = &((recorded_trace *)*link)->shown.next;
    }
    *link = &trace->shown;
    trace->shown.is_open = true;
    trace->set = set;
    set->open_count++;
    if (!trace->writer) {
        *sink = (reel_sink){.user = trace, .record = count_record, .close = finish_counting};
        return REEL_OK;
    }
    const char *path = bytes_text(&trace->path);
    trace->shown.path = path;
    struct stat info;
    trace->file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    *sink = (reel_sink){.user = trace, .record = add_record, .tick = tick, .close = finish};
    recorder_say(set->desc, "recording to %s", path);
    return REEL_OK;
}

void trace_set_count(trace_set *set) {
    for (const reel_recorded_trace *each = set->recording->traces; each; each = each->next) {
        recorded_trace *trace = (recorded_trace *)each;
        if (trace->writer) {
            trace->shown.counts = reel_writer_summary(trace->writer);
        }
    }
}

void trace_set_free(trace_set *set) {
    while (set->recording->traces) {
        recorded_trace *trace = (recorded_trace *)set->recording->traces;
        set->recording->traces = trace->shown.next;
        bytes_free(&trace->path);
        bytes_free(&trace->lost);
        free(trace);
    }
}
