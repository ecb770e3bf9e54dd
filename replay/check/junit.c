#include "check/junit.h"

#include "base/file.h"
#include "base/text.h"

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

static void append_stream(bytes *out, const char *element, const bytes *content) {
    if (content->size > 0) {
        bytes_printf(out, "      <%s", element);
        append_content(out, element, content);
    }
}

static void append_case(bytes *out, const char *command, junit_case *one) {
    bytes_printf(out, "    <testcase classname=\"glreel.%s\"", command);
    append_attribute(out, "name", one->name);
    append_attribute(out, "file", one->file);
    bytes_printf(out, " time=\"%.3f\">\n", one->seconds);
    if (one->mark) {
        bytes_printf(out, "      <%s", one->mark);
        append_attribute(out, "message", bytes_text(&one->message));
        if (one->type) {
            append_attribute(out, "type", one->type);
        }
        append_content(out, one->mark, &one->details);
    }
    append_stream(out, "system-out", &one->output);
    append_stream(out, "system-err", &one->log);
    bytes_puts(out, "    </testcase>\n");
}

static void free_case(junit_case *one) {
    bytes_free(&one->message);
    bytes_free(&one->details);
    bytes_free(&one->output);
    bytes_free(&one->log);
}

static bool has_mark(const junit_case *one, const char *mark) {
    return one->mark && strcmp(one->mark, mark) == 0;
}

static void append_head(bytes *out, const junit_suite *suite) {
    size_t failures = 0;
    size_t errors = 0;
    size_t skipped = 0;
    double seconds = 0;
    for (size_t i = 0; i < suite->count; i++) {
        junit_case one;
        suite->describe(suite->user, i, &one);
        failures += has_mark(&one, "failure");
        errors += has_mark(&one, "error");
        skipped += has_mark(&one, "skipped");
        seconds += one.seconds;
        free_case(&one);
    }
    bytes counts = {0};
    bytes_printf(&counts, "name=\"glreel %s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
                 suite->command, suite->count, failures, errors, seconds);
    bytes_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    bytes_printf(out, "<testsuites %s>\n", bytes_text(&counts));
    bytes_printf(out, "  <testsuite %s skipped=\"%zu\">\n", bytes_text(&counts), skipped);
    bytes_free(&counts);
}

reel_status junit_write(const junit_suite *suite, const char *path, reel_error *error) {
    bytes text = {0};
    append_head(&text, suite);
    for (size_t i = 0; i < suite->count; i++) {
        junit_case one;
        suite->describe(suite->user, i, &one);
        append_case(&text, suite->command, &one);
        free_case(&one);
    }
    bytes_puts(&text, "  </testsuite>\n</testsuites>\n");
    reel_status status =
        text.failed ? error_out_of_memory(error) : reel_write_file(path, text.data, text.size, error);
    bytes_free(&text);
    return status;
}
