/* The results of a suite as JUnit XML. */
#include "check/suite/suite.h"

#include "check/junit.h"

#include <string.h>

/* The element that marks a case which is no plain pass, or NULL. */
static const char *mark_of(const reel_checked_trace *trace) {
    reel_verdict verdict = trace->result.verdict;
    if (check_is_failure(verdict)) {
        return trace->is_known_failure ? "skipped" : "failure";
    }
    if (check_is_unexpected_pass(trace)) {
        return "failure";
    }
    return verdict == REEL_VERDICT_PASSED || verdict == REEL_VERDICT_UPDATED ? NULL : "error";
}

/* Jenkins and GitLab show the files that standard output names in this way. */
static void append_attachments(bytes *out, const reel_checked_trace *trace) {
    bytes path = {0};
    for (size_t i = 0; i < trace->result.difference_count; i++) {
        const reel_kept_difference *difference = &trace->result.differences[i];
        for (int which = CHECK_PICTURES - 1; which >= 0; which--) {
            if (*difference->pictures[which]) {
                bytes_printf(out, "[[ATTACHMENT|%s]]\n",
                             check_path(&path, trace, difference->pictures[which]));
            }
        }
    }
    bytes_free(&path);
}

static void describe_case(const void *user, size_t index, junit_case *described) {
    const reel_checked_trace *trace = &((const reel_suite *)user)->traces[index];
    *described = (junit_case){trace->name, trace->path, trace->seconds, mark_of(trace)};
    check_describe_details(described->mark ? &described->details : &described->output, trace);
    if (described->mark) {
        bool is_skipped = strcmp(described->mark, "skipped") == 0;
        bytes_puts(&described->message, is_skipped ? "known failure: " : "");
        check_describe_outcome(&described->message, trace);
        const char *type =
            check_is_unexpected_pass(trace) ? "unexpected pass" : reel_verdict_name(trace->result.verdict);
        described->type = is_skipped ? NULL : type;
        append_attachments(&described->output, trace);
    }
    bytes_append(&described->log, trace->log, trace->log_size);
    if (*trace->result.warning) {
        bytes_printf(&described->log, "glreel: %s\n", trace->result.warning);
    }
}

reel_status reel_suite_write_junit(const reel_suite *suite, const char *path, reel_error *error) {
    return junit_write(&(junit_suite){"check", suite->count, describe_case, suite}, path, error);
}
