#include "check/report.h"

#include "base/text.h"

#include <string.h>

static void append_attribute(bytes *out, const char *name, const char *value) {
    bytes_printf(out, " %s=\"", name);
    text_append_markup(out, value, strlen(value));
    bytes_puts(out, "\"");
}

/* Ends the start tag, and adds the content and the end tag. */
static void append_content(bytes *out, const char *element, const bytes *content) {
    bytes_puts(out, ">");
    text_append_markup(out, content->data, content->size);
    bytes_printf(out, "</%s>\n", element);
}

/* The element that marks a case which is no plain pass, or NULL. */
static const char *mark_of(const check_trace *trace) {
    switch (check_exit_status(trace)) {
    case EXIT_OK:
        return check_is_failure(trace->result.verdict) ? "skipped" : NULL;
    case EXIT_FAILED:
        return "failure";
    default:
        return "error";
    }
}

static void append_mark(bytes *out, const check_trace *trace, const bytes *details) {
    const char *mark = mark_of(trace);
    bool is_skipped = strcmp(mark, "skipped") == 0;
    bytes outcome = {0};
    bytes_puts(&outcome, is_skipped ? "known failure: " : "");
    check_describe_outcome(&outcome, trace);
    bytes_printf(out, "      <%s", mark);
    append_attribute(out, "message", bytes_text(&outcome));
    if (!is_skipped) {
        bool unexpected = check_is_unexpected_pass(trace);
        append_attribute(out, "type",
                         unexpected ? "unexpected pass" : check_verdict_name(trace->result.verdict));
    }
    append_content(out, mark, details);
    bytes_free(&outcome);
}

/* Jenkins and GitLab show the files that standard output names in this way. */
static void append_attachments(bytes *out, const check_trace *trace) {
    bytes path = {0};
    for (size_t i = 0; i < trace->result.difference_count; i++) {
        const check_difference *difference = &trace->result.differences[i];
        for (int which = CHECK_PICTURES - 1; which >= 0; which--) {
            if (difference->has_picture[which]) {
                bytes_printf(out, "[[ATTACHMENT|%s]]\n", check_picture_path(&path, trace, difference, which));
            }
        }
    }
    bytes_free(&path);
}

static void append_case(bytes *out, const check_trace *trace) {
    bytes_puts(out, "    <testcase classname=\"glreel.check\"");
    append_attribute(out, "name", trace->name);
    append_attribute(out, "file", trace->path);
    bytes_printf(out, " time=\"%.3f\">\n", trace->seconds);
    bytes text = {0};
    check_describe_details(&text, trace);
    if (mark_of(trace)) {
        append_mark(out, trace, &text);
        text.size = 0;
        append_attachments(&text, trace);
    }
    if (text.size > 0) {
        bytes_puts(out, "      <system-out");
        append_content(out, "system-out", &text);
    }
    if (trace->log.size > 0) {
        bytes_puts(out, "      <system-err");
        append_content(out, "system-err", &trace->log);
    }
    bytes_puts(out, "    </testcase>\n");
    bytes_free(&text);
}

void check_write_junit(const check_list *list, FILE *stream) {
    check_totals totals = check_count_totals(list);
    double seconds = 0;
    for (size_t i = 0; i < list->count; i++) {
        seconds += list->traces[i].seconds;
    }
    bytes text = {0};
    bytes_printf(&text, "name=\"glreel check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
                 list->count, totals.failed + totals.unexpected_passes,
                 totals.errors + totals.incomplete + totals.unchecked, seconds);
    const char *counts = bytes_text(&text);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    fprintf(stream, "<testsuites %s>\n  <testsuite %s skipped=\"%zu\">\n", counts, counts,
            totals.known_failures);
    for (size_t i = 0; i < list->count; i++) {
        text.size = 0;
        append_case(&text, &list->traces[i]);
        fputs(bytes_text(&text), stream);
    }
    fputs("  </testsuite>\n</testsuites>\n", stream);
    bytes_free(&text);
}
