/* Runs each trace in a process of its own, so that a driver that crashes or hangs costs one trace. */
#include "base/clock.h"
#include "base/leftovers.h"
#include "check/pair/drivers.h"
#include "check/suite/suite.h"
#include "play/child.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static_assert((int)REEL_MAX_JOBS <= LEFTOVERS_MAX_WORKERS,
              "every job's process must fit the list of leftovers");

typedef struct job {
    const reel_suite_desc *desc;
    reel_checked_trace *trace;
    child *process;
    double started_at;
    int masks;          /* A file in memory, or -1. */
    bool seeks_writers; /* The verdict is in, and a second process looks for the calls behind it. */
} job;

static int work(void *user) {
    const job *self = user;
    check_findings *findings = self->process->shared;
    if (self->seeks_writers) {
        findings->result = self->trace->result;
        check_find_writers(self->desc, self->trace->path, self->masks, findings);
    } else {
        check_work(self->desc, self->trace, self->masks, findings);
    }
    fflush(stdout);
    _exit(0); /* The verdict is in, and the caller's exit handlers are not the child's to run. */
}

static reel_status start_job(job *self, reel_error *error) {
    child_desc desc = {
        .job = {.name = self->trace->path, .limit = self->desc->time_limit, .work = work, .user = self},
        .shared_size = sizeof(check_findings),
        .logs_errors = true,
        .logs_output = !self->desc->follow, /* What a driver prints must stay out of the caller's JSON. */
        .place_without_driver = self->seeks_writers ? NULL : "while opening the trace",
    };
    reel_error why;
    return child_start(self->process, &desc, &why) == REEL_OK
               ? REEL_OK
               : reel_error_set(error, why.status, "%s; try fewer --jobs", why.message);
}

#define TERMINATE(array) ((array)[sizeof(array) - 1] = '\0')

/* A driver that crashed may have written anywhere first. */
static void mend_difference(reel_kept_difference *difference) {
    difference->subject %= CHECK_SUBJECTS;
    TERMINATE(difference->call_text);
    TERMINATE(difference->message);
    for (int which = 0; which < CHECK_PICTURES; which++) {
        TERMINATE(difference->pictures[which]);
    }
}

static void take_result(reel_check_result *result, const child *process) {
    *result = ((const check_findings *)process->shared)->result;
    TERMINATE(result->message);
    TERMINATE(result->warning);
    TERMINATE(result->renderer);
    TERMINATE(result->version);
    TERMINATE(result->recorded_renderer);
    if (result->verdict > REEL_VERDICT_NO_DRIVER ||
        result->difference_count > COUNT_OF(result->differences)) {
        *result = (reel_check_result){0};
    }
    for (size_t i = 0; i < result->difference_count; i++) {
        mend_difference(&result->differences[i]);
    }
    result->opcode = process->watch->opcode;
    result->frame = process->watch->frame;
    result->call = process->watch->call;
    if (result->verdict == REEL_VERDICT_NOT_FINISHED) {
        child_describe_end(process, result->message, sizeof result->message);
        result->verdict = process->exceeded_limit > 0 ? REEL_VERDICT_TIMED_OUT : REEL_VERDICT_CRASHED;
        result->goldens_written = 0;
    }
}

static void take_further(reel_suite *suite, reel_checked_trace *trace, const check_findings *findings) {
    size_t count = findings->further_count <= COUNT_OF(findings->further) ? findings->further_count : 0;
    reel_kept_difference *further = count ? arena_array(&suite->memory, count, sizeof *further) : NULL;
    for (size_t i = 0; further && i < count; i++) {
        further[i] = findings->further[i];
        mend_difference(&further[i]);
    }
    trace->further = further;
    trace->further_count = further ? count : 0;
}

static const char *make_command(reel_suite *suite, const char *name, const char *path,
                                const char *tolerance) {
    bytes text = {0};
    drivers_append_command(&text, name, path, &suite->desc.replayer);
    drivers_append_option(&text, "--tolerance", tolerance);
    const char *command = text.failed ? NULL : arena_string(&suite->memory, text.data, text.size);
    bytes_free(&text);
    return command;
}

static void suggest_commands(reel_suite *suite, reel_checked_trace *trace) {
    const reel_check_result *result = &trace->result;
    bool has_stopped = result->verdict == REEL_VERDICT_CRASHED || result->verdict == REEL_VERDICT_TIMED_OUT;
    bool has_other_pixels =
        result->counts.differing[REEL_SUBJECT_PICTURE] + result->counts.differing[REEL_SUBJECT_PIXELS] > 0;
    if (result->difference_count > 0) {
        trace->report_command = make_command(suite, "report", trace->path, NULL);
    }
    if ((has_stopped || has_other_pixels) && *result->renderer &&
        !drivers_is_reference(&suite->desc.replayer, result->renderer)) {
        trace->bisect_command = make_command(suite, "bisect", trace->path, suite->desc.tolerance);
    }
}

static void take_verdict(reel_suite *suite, const job *self) {
    reel_checked_trace *trace = self->trace;
    bytes *log = &self->process->log;
    take_result(&trace->result, self->process);
    take_further(suite, trace, self->process->shared);
    suggest_commands(suite, trace);
    trace->seconds = clock_seconds() - self->started_at;
    trace->log = arena_string(&suite->memory, bytes_text(log), log->size);
    trace->log_size = trace->log ? log->size : 0;
}

static void take_writers(reel_suite *suite, const job *self) {
    const check_findings *findings = self->process->shared;
    size_t size = self->trace->result.difference_count * sizeof *findings->writers;
    reel_pixel_writers *writers =
        self->process->exceeded_limit > 0 ? NULL : arena_alloc(&suite->memory, size);
    self->trace->writers = writers ? memcpy(writers, findings->writers, size) : NULL;
}

static void end_job(job *self) {
    if (self->trace) {
        child_free(self->process);
        close(self->masks);
        *self = (job){0};
    }
}

/* The verdict stands, whatever becomes of the second process. */
static void advance_job(reel_suite *suite, job *self) {
    if (self->seeks_writers) {
        take_writers(suite, self);
        end_job(self);
        return;
    }
    take_verdict(suite, self);
    child_free(self->process);
    self->seeks_writers = self->trace->result.verdict == REEL_VERDICT_FAILED &&
                          !self->trace->is_known_failure && lseek(self->masks, 0, SEEK_END) > 0;
    if (!self->seeks_writers || start_job(self, NULL) != REEL_OK) {
        end_job(self);
    }
}

static bool is_in_hand(const job *jobs, size_t job_count, const reel_checked_trace *trace) {
    for (size_t i = 0; i < job_count; i++) {
        if (jobs[i].trace == trace) {
            return true;
        }
    }
    return false;
}

/* Hands over the traces whose turn has come. */
static reel_status report_finished(reel_suite *suite, const job *jobs, size_t job_count, size_t *reported,
                                   reel_error *error) {
    for (; *reported < suite->count; ++*reported) {
        reel_checked_trace *trace = &suite->traces[*reported];
        if (trace->result.verdict == REEL_VERDICT_NOT_FINISHED || is_in_hand(jobs, job_count, trace)) {
            break;
        }
        if (trace->result.verdict == REEL_VERDICT_NO_DRIVER) {
            return reel_error_set(error, REEL_ERROR_UNSUPPORTED, "%s", trace->result.message);
        }
        if (suite->desc.finished) {
            suite->desc.finished(suite->desc.user, trace);
        }
    }
    return REEL_OK;
}

static void show_progress(const job *self, size_t left) {
    char activity[100];
    snprintf(activity, sizeof activity, "%zu to go; %.50s", left, self->trace->name);
    progress_report(self->desc->progress, activity, self->process->watch->frame, 0);
}

static reel_status run_jobs(reel_suite *suite, job *jobs, child *processes, size_t job_count,
                            reel_error *error) {
    reel_status status = REEL_OK;
    for (size_t started = 0, reported = 0; status == REEL_OK && reported < suite->count;) {
        for (size_t i = 0; status == REEL_OK && i < job_count && started < suite->count; i++) {
            if (!processes[i].process) {
                jobs[i] = (job){&suite->desc, &suite->traces[started++], &processes[i], clock_seconds(),
                                child_lift_descriptor(memfd_create("masks", MFD_CLOEXEC))};
                status = start_job(&jobs[i], error);
            }
        }
        children_tend(processes, job_count);
        for (size_t i = 0; i < job_count; i++) {
            if (processes[i].has_ended) {
                advance_job(suite, &jobs[i]);
            } else if (jobs[i].trace == &suite->traces[reported] && processes[i].process) {
                show_progress(&jobs[i], suite->count - reported);
            }
        }
        status = status == REEL_OK ? report_finished(suite, jobs, job_count, &reported, error) : status;
    }
    return status;
}

reel_status reel_suite_run(reel_suite *suite, reel_error *error) {
    size_t job_count = suite->desc.jobs ? suite->desc.jobs : 1;
    job jobs[REEL_MAX_JOBS] = {0};
    child *processes = calloc(job_count, sizeof *processes);
    if (!processes) {
        return error_out_of_memory(error);
    }
    reel_status status = run_jobs(suite, jobs, processes, job_count, error);
    for (size_t i = 0; i < job_count; i++) {
        end_job(&jobs[i]);
    }
    free(processes);
    return status;
}
