/* The comparison of the calls and that of the pictures, as two cases of JUnit. */
#include "check/junit.h"
#include "diff/calls/print.h"
#include "diff/frame_diff.h"

static void mark_damage(junit_case *described, const reel_error *damage) {
    if (!described->mark && damage->status != REEL_OK) {
        described->mark = "error";
        described->type = "incomplete";
        bytes_puts(&described->message, damage->message);
    }
}

static void describe_calls(const reel_diff_report *report, junit_case *described) {
    bool has_failed = report->calls->kind != REEL_DIFF_NONE && !report->pictures_only;
    calls_describe(has_failed ? &described->details : &described->output, report->calls);
    if (has_failed) {
        const char *text = bytes_text(&described->details);
        described->mark = "failure";
        bytes_append(&described->message, text, strcspn(text, "\n"));
    }
    mark_damage(described, &report->calls->damage);
}

static void describe_pictures(const reel_diff_report *report, junit_case *described) {
    if (!report->pictures) {
        described->mark = report->obstacle ? "error" : "skipped";
        bytes_puts(&described->message, report->obstacle ? report->obstacle : "pictures were not compared");
        return;
    }
    const reel_frame_diff_result *result = &report->pictures->result;
    described->mark = result->frames.count > 0 || result->lacks_frames ? "failure" : NULL;
    text_describe_verdict(described->mark ? &described->message : &described->output, report->pictures);
    text_describe_frames(&described->details, report->pictures);
    mark_damage(described, &result->damage);
}

static void describe_case(const void *user, size_t index, junit_case *described) {
    const reel_diff_report *report = user;
    *described = (junit_case){index == 0 ? "calls" : "pictures", report->calls->paths[1]};
    (index == 0 ? describe_calls : describe_pictures)(report, described);
}

reel_status reel_diff_report_write_junit(const reel_diff_report *report, const char *path,
                                         reel_error *error) {
    return junit_write(&(junit_suite){"diff", 2, describe_case, report}, path, error);
}
