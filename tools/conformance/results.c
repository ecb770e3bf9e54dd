/* The results of a run: counted, as a table, as JSON and as JUnit XML. */
#include "conformance/run.h"

#include "base/json_writer.h"
#include "base/text.h"
#include "check/junit.h"

const char *reel_page_verdict_name(reel_page_verdict verdict) {
    static const char *const names[] = {"not run", "passed", "failed", "timeout", "crashed"};
    return (size_t)verdict < COUNT_OF(names) ? names[verdict] : "unknown";
}

static reel_conformance_totals count_pages(const reel_conformance_page *pages, size_t count) {
    reel_conformance_totals totals = {count};
    for (const reel_conformance_page *page = pages; page < pages + count; page++) {
        bool has_passed = page->verdict == REEL_PAGE_PASSED;
        totals.passed += has_passed;
        totals.unexpected_passes += has_passed && page->is_known_failure;
        totals.known_failures += !has_passed && page->is_known_failure;
        totals.failed += !has_passed && !page->is_known_failure;
    }
    return totals;
}

reel_conformance_totals reel_conformance_count(const reel_conformance *run) {
    return count_pages(run->pages, run->count);
}

/* Of its first two folders, with the slash. */
static size_t group_length(const char *path) {
    const char *first = strchr(path, '/');
    const char *second = first ? strchr(first + 1, '/') : NULL;
    return first ? (size_t)((second ? second : first) - path) + 1 : 0;
}

static bool share_group(const char *a, const char *b) {
    return group_length(a) == group_length(b) && strncmp(a, b, group_length(a)) == 0;
}

static void write_row(FILE *stream, const char *name, size_t length, reel_conformance_totals totals) {
    bytes printable = {0};
    text_append_printable(&printable, name, length);
    fprintf(stream, "| %s | %zu | %zu | %zu | %zu |\n", bytes_text(&printable), totals.pages, totals.passed,
            totals.failed, totals.known_failures);
    bytes_free(&printable);
}

/* The lists name a folder's pages together. */
void reel_conformance_write_table(const reel_conformance *run, FILE *stream) {
    fputs("| Folder | Pages | Pass | Fail | Known failures |\n|---|---:|---:|---:|---:|\n", stream);
    for (size_t first = 0, end = 0; first < run->count; first = end) {
        const char *path = run->pages[first].path;
        while (end < run->count && share_group(path, run->pages[end].path)) {
            end++;
        }
        size_t length = group_length(path);
        write_row(stream, path, length - (length > 0), count_pages(run->pages + first, end - first));
    }
    write_row(stream, "All", strlen("All"), reel_conformance_count(run));
}

static void write_page(json_writer *json, const reel_conformance_page *page) {
    json_begin_object(json, NULL);
    json_string(json, "page", page->path);
    json_integer(json, "webgl", page->webgl);
    json_string(json, "verdict", reel_page_verdict_name(page->verdict));
    json_bool(json, "known_failure", page->is_known_failure);
    json_integer(json, "passed", (int64_t)page->passed);
    json_integer(json, "failed", (int64_t)page->failed);
    json_float(json, "seconds", (float)page->seconds);
    json_begin_array(json, "messages");
    for (const char *line = page->messages; *line; line += strcspn(line, "\n") + 1) {
        json_text(json, NULL, line, strcspn(line, "\n"));
    }
    json_end_array(json);
    json_end_object(json);
}

void reel_conformance_write_json(const reel_conformance *run, FILE *stream) {
    reel_conformance_totals totals = reel_conformance_count(run);
    json_writer json = {.stream = stream, .indented_depth = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "passed", (int64_t)totals.passed);
    json_integer(&json, "failed", (int64_t)totals.failed);
    json_integer(&json, "known_failures", (int64_t)totals.known_failures);
    json_integer(&json, "unexpected_passes", (int64_t)totals.unexpected_passes);
    json_begin_array(&json, "pages");
    for (size_t i = 0; i < run->count; i++) {
        write_page(&json, &run->pages[i]);
    }
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
}

static void describe_case(const void *user, size_t index, junit_case *described) {
    const reel_conformance_page *page = &((const reel_conformance *)user)->pages[index];
    bool has_passed = page->verdict == REEL_PAGE_PASSED;
    *described = (junit_case){page->path, page->path, page->seconds};
    if (has_passed && page->is_known_failure) {
        described->mark = "failure";
        described->type = "unexpected pass";
        bytes_puts(&described->message, "it passes, but is listed as a known failure");
    } else if (!has_passed) {
        described->mark = page->is_known_failure ? "skipped" : "failure";
        described->type = page->is_known_failure ? NULL : reel_page_verdict_name(page->verdict);
        bytes_puts(&described->message, page->is_known_failure ? "known failure: " : "");
        bytes_append(&described->message, page->messages, strcspn(page->messages, "\n"));
        bytes_puts(&described->details, page->messages);
    }
}

reel_status reel_conformance_write_junit(const reel_conformance *run, const char *path, reel_error *error) {
    return junit_write(&(junit_suite){"conformance", run->count, describe_case, run}, path, error);
}
