/* Checks one trace, in the process that was made for it, and comes to its verdict. */
#include "base/file.h"
#include "base/picture.h"
#include "base/text.h"
#include "check/checker.h"
#include "check/suite/differences.h"
#include "check/suite/golden.h"
#include "container/summary.h"
#include "play/replayer.h"

#include <glreel/input.h>
#include <glreel/play.h>

#include <inttypes.h>

typedef struct worker {
    const reel_suite_desc *desc;
    const reel_checked_trace *trace;
    reel_check_result *result;
    reel_input input;
    reel_replayer *replayer;
    reel_checker *checker;
    golden_set goldens;
    difference_keeper differences;
    bool page_failed;
    bool has_unrecorded;
    uint64_t last_call;
    reel_verdict stopped; /* Set when a record could not be checked. */
} worker;

static void share_counts(const worker *self) {
    self->result->counts = *reel_checker_counts(self->checker);
    self->result->tolerance = *reel_checker_tolerance(self->checker);
    self->result->is_local = reel_checker_is_local(self->checker);
    COPY_TEXT(self->result->recorded_renderer, reel_checker_recorded_renderer(self->checker));
}

static void on_difference(void *user, const reel_difference *found) {
    worker *self = user;
    if (self->desc->follow) {
        reel_kept_difference difference = differences_summarise(found);
        bytes line = {0};
        check_describe_difference(&line, &difference);
        self->desc->follow(self->desc->user, self->trace, bytes_text(&line));
        bytes_free(&line);
    }
    differences_keep(&self->differences, found);
    share_counts(self);
}

static void on_withdrawal(void *user, uint32_t context, uint64_t first_frame) {
    worker *self = user;
    differences_withdraw(&self->differences, context, first_frame);
    if (self->desc->follow) {
        self->desc->follow(self->desc->user, self->trace,
                           "the browser lost its context, so the differences just before that do not count");
    }
}

/* A golden that is lacking or left over counts as a picture that differs. */
static void report_golden(worker *self, reel_difference difference, const reel_error *why) {
    difference.subject = REEL_SUBJECT_PICTURE;
    difference.function = reel_function_by_opcode(REEL_OP_present);
    difference.call_text = "";
    difference.message = why->message;
    on_difference(self, &difference);
}

static void report_unused_goldens(worker *self) {
    size_t cursor = 0;
    uint64_t frame = 0;
    for (const char *path; (path = golden_next_unused(&self->goldens, &cursor, &frame));) {
        self->result->goldens_unused++;
        reel_error why;
        reel_error_set(&why, REEL_ERROR_FORMAT, "the trace draws no picture for %s; --update removes it",
                       path);
        report_golden(self, (reel_difference){.frame = frame, .call = self->last_call}, &why);
    }
}

static reel_status use_golden(worker *self, const reel_record *present, reel_error *error) {
    const char *path = golden_next(&self->goldens, present);
    if (!path) {
        return REEL_OK;
    }
    picture golden;
    reel_error why;
    if (!self->desc->update && picture_read_png(&golden, path, &why) == REEL_OK) {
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
    if (!self->desc->update) {
        self->result->goldens_lacking++;
        reel_error lack;
        reel_error_set(&lack, why.status, "there is no golden to compare with (%s); --update makes it",
                       why.message);
        reel_difference difference = checker_difference_at(present, REEL_SUBJECT_PICTURE);
        difference.actual = canvas;
        report_golden(self, difference, &lack);
        return REEL_OK;
    }
    self->result->goldens_written++;
    return golden_stage(&self->goldens, &canvas, error);
}

static reel_verdict stop(const worker *self, reel_verdict verdict, const reel_error *error) {
    /* The reader's messages start with the path, which the report gives anyway. */
    size_t length = strlen(self->trace->path);
    bool has_path = strncmp(error->message, self->trace->path, length) == 0 &&
                    strncmp(error->message + length, ": ", 2) == 0;
    COPY_TEXT(self->result->message, error->message + (has_path ? length + 2 : 0));
    return verdict;
}

static reel_status check_record(void *user, const reel_record *record, reel_error *error) {
    worker *self = user;
    reel_opcode opcode = record->function->opcode;
    self->last_call = record->call;
    self->page_failed |= opcode == REEL_OP_pageFailed;
    self->has_unrecorded |= opcode == REEL_OP_unrecorded;
    reel_status status = reel_checker_execute(self->checker, record, error);
    if (status == REEL_OK && opcode == REEL_OP_present && self->desc->golden) {
        status = use_golden(self, record, error);
    }
    if (opcode == REEL_OP_endFrame || opcode == REEL_OP_createContext) {
        share_counts(self);
    }
    if (status != REEL_OK) {
        bool is_lacking = status == REEL_ERROR_UNSUPPORTED || status == REEL_ERROR_MEMORY;
        self->stopped = is_lacking ? REEL_VERDICT_UNSUPPORTED : REEL_VERDICT_ERROR;
    }
    return status;
}

/* A pass here means only that the whole trace was replayed. */
static reel_verdict replay(worker *self) {
    reel_error error;
    reel_play_desc play = {.reader = self->input.reader,
                           .follow = self->desc->follow != NULL,
                           .user = self,
                           .before = check_record};
    reel_status status = reel_play(&play, &error);
    if (self->stopped) {
        return stop(self, self->stopped, &error);
    }
    if (status != REEL_END) {
        return stop(self, status == REEL_ERROR_INCOMPLETE ? REEL_VERDICT_INCOMPLETE : REEL_VERDICT_ERROR,
                    &error);
    }
    reel_checker_finish(self->checker);
    report_unused_goldens(self);
    return REEL_VERDICT_PASSED;
}

static void describe_missing(const worker *self, uint64_t calls) {
    reel_summary summary;
    reel_missing missing = {0};
    if (reel_reader_summary(self->input.reader, false, &summary, NULL) == REEL_OK) {
        reel_reader_missing(self->input.reader, &missing);
    }
    if (!*missing.line) {
        snprintf(missing.line, sizeof missing.line, "the trace lacks the data of %" PRIu64 " call%s", calls,
                 text_plural(calls));
    }
    COPY_TEXT(self->result->message, missing.line);
}

static void describe_unrecorded(const worker *self) {
    reel_summary summary;
    if (reel_reader_summary(self->input.reader, false, &summary, NULL) == REEL_OK && summary.unrecorded) {
        COPY_TEXT(self->result->message, summary.unrecorded);
    }
}

/* NULL when what was compared is enough for a pass. */
static const char *why_unchecked(const worker *self) {
    const reel_check_result *result = self->result;
    if (result->counts.frames == 0 && self->page_failed) {
        return "the page failed before its first frame; look for the error in the browser's console";
    }
    if (self->desc->update) {
        return result->goldens_written > 0 ? NULL : "it draws no frame, so there is no golden to write";
    }
    if (result->counts.frames > 0 && check_compared_pixels(result) == 0) {
        return "no pixel of its frames could be compared; record it with reference pictures, or use --golden";
    }
    return check_compared(result) > 0 ? NULL : "nothing could be compared: it has no frame, result or error";
}

/* Goldens are what every later run is held to, so only a whole and right replay makes them. */
static reel_status update_goldens(worker *self, bool is_whole, reel_error *error) {
    reel_check_result *result = self->result;
    result->goldens_were_kept = !is_whole || (check_differing(result) > 0 && !self->desc->force);
    if (result->goldens_were_kept) {
        result->goldens_written = 0;
        return REEL_OK;
    }
    return golden_commit(&self->goldens, error);
}

/* Pixels that differ from antialiased ones show no fault in a driver that cannot antialias. */
static reel_verdict judge_faults(const worker *self) {
    reel_check_result *result = self->result;
    const uint64_t *differing = result->counts.differing;
    bool only_pixels =
        check_faults(result) == differing[REEL_SUBJECT_PICTURE] + differing[REEL_SUBJECT_PIXELS];
    if (!only_pixels || self->desc->golden || !self->replayer->resolver.lacked_samples) {
        return REEL_VERDICT_FAILED;
    }
    reel_error why;
    reel_error_set(&why, REEL_ERROR_UNSUPPORTED,
                   "the trace uses antialiasing, which %s lacks, and its pixels differ; record it under a "
                   "--profile with SAMPLES 0",
                   result->renderer);
    return stop(self, REEL_VERDICT_UNSUPPORTED, &why);
}

static reel_verdict judge(worker *self, reel_verdict replayed) {
    reel_check_result *result = self->result;
    const reel_check_counts *counts = &result->counts;
    share_counts(self);
    reel_error error;
    if (replayed != REEL_VERDICT_PASSED && replayed != REEL_VERDICT_INCOMPLETE) {
        result->goldens_written = 0;
        return replayed == REEL_VERDICT_ERROR && check_faults(result) > 0 ? REEL_VERDICT_FAILED : replayed;
    }
    if (self->desc->update && update_goldens(self, replayed == REEL_VERDICT_PASSED, &error) != REEL_OK) {
        return stop(self, REEL_VERDICT_ERROR, &error);
    }
    if (replayed == REEL_VERDICT_PASSED && self->has_unrecorded) {
        describe_unrecorded(self);
    } else if (replayed == REEL_VERDICT_PASSED && counts->missing > 0) {
        describe_missing(self, counts->missing);
    } else if (replayed == REEL_VERDICT_PASSED && counts->withdrawn > 0) {
        COPY_TEXT(result->message, "the browser lost its context, as when its GPU process dies, and what it "
                                   "drew or answered just before that cannot be checked");
    }
    uint64_t overruled = result->goldens_written > 0 ? counts->differing[REEL_SUBJECT_PICTURE] : 0;
    if (check_faults(result) > overruled) {
        return judge_faults(self);
    }
    if (replayed == REEL_VERDICT_INCOMPLETE || self->has_unrecorded || counts->missing > 0 ||
        counts->withdrawn > 0) {
        return REEL_VERDICT_INCOMPLETE;
    }
    if (why_unchecked(self)) {
        COPY_TEXT(result->message, why_unchecked(self));
        return REEL_VERDICT_UNCHECKED;
    }
    return self->desc->update ? REEL_VERDICT_UPDATED : REEL_VERDICT_PASSED;
}

static reel_status open_goldens(worker *self, reel_error *error) {
    const reel_suite_desc *desc = self->desc;
    reel_summary summary;
    reel_status status = reel_reader_summary(self->input.reader, false, &summary, error);
    if (status != REEL_OK) {
        return status;
    }
    self->goldens.frame_count = summary_is_cut(&summary) ? UINT64_MAX : summary.frames;
    self->goldens.is_update = desc->update;
    if (desc->frames) {
        status = reel_set_parse(&self->goldens.frames, desc->frames, summary.frames, "frame", error);
    }
    const char *renderer = desc->renderer_name ? desc->renderer_name : self->result->renderer;
    return status == REEL_OK ? golden_open(&self->goldens, desc->golden, renderer, self->trace->name, error)
                             : status;
}

static reel_verdict run(worker *self) {
    const reel_suite_desc *desc = self->desc;
    reel_check_result *result = self->result;
    reel_error error;
    reel_tolerance tolerance;
    bool always_local;
    if (reel_tolerance_parse(desc->tolerance, &tolerance, &always_local, &error) != REEL_OK ||
        reel_input_open(&(reel_input_desc){.path = self->trace->path}, &self->input, &error) != REEL_OK) {
        COPY_TEXT(result->message, error.message);
        return REEL_VERDICT_ERROR;
    }
    if (reel_replayer_create(&desc->replayer, &self->replayer, &error) != REEL_OK) {
        return stop(self, REEL_VERDICT_NO_DRIVER, &error);
    }
    COPY_TEXT(result->renderer, reel_replayer_renderer(self->replayer));
    COPY_TEXT(result->version, reel_replayer_version(self->replayer));
    reel_checker_desc checker = {
        .replayer = self->replayer,
        .tolerance = desc->tolerance && !always_local ? &tolerance : NULL,
        .own_pictures = desc->golden && !desc->update,
        .user = self,
        .difference = on_difference,
        .withdraw = on_withdrawal,
        .always_local = always_local,
    };
    if (reel_checker_create(&checker, &self->checker, &error) != REEL_OK ||
        (desc->golden && open_goldens(self, &error) != REEL_OK)) {
        return stop(self, REEL_VERDICT_ERROR, &error);
    }
    /* Pictures from an earlier run would pass for this one's. */
    folder_remove_files(self->trace->folder, "frame-[0-9]*-@(expected|actual|difference).png");
    folder_remove_files(self->trace->folder, CHECK_PAGE_NAME);
    return judge(self, replay(self));
}

void check_work(const reel_suite_desc *desc, const reel_checked_trace *trace, int masks,
                check_findings *findings) {
    worker self = {desc, trace, &findings->result, .differences = {trace, findings, masks}};
    reel_verdict verdict = run(&self);
    golden_close(&self.goldens);
    reel_checker_destroy(self.checker);
    reel_replayer_destroy(self.replayer);
    reel_input_close(&self.input);
    findings->result.verdict = verdict;
}
