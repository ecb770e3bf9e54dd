/* The results of `check` as text, JSON, JUnit XML and HTML. */
#ifndef CHECK_REPORT_H
#define CHECK_REPORT_H

#include "base/json_writer.h"
#include "check/list.h"

#include <stdio.h>

/* How many traces came to each end. */
typedef struct check_totals {
    size_t passed; /* With those whose goldens were updated. */
    size_t failed;
    size_t known_failures;
    size_t unexpected_passes;
    size_t incomplete;
    size_t unchecked;
    size_t errors;
} check_totals;

check_totals check_count_totals(const check_list *list);

/* "passed", "failed", "crashed" and so on. */
const char *check_verdict_name(check_verdict verdict);

/* These append text that is not yet escaped. Only the details have several lines. */
void check_describe_difference(bytes *out, const check_difference *difference);
void check_describe_outcome(bytes *out, const check_trace *trace);
void check_describe_details(bytes *out, const check_trace *trace);

void check_print_log(const check_trace *trace);
void check_print_trace(const check_trace *trace);
void check_print_totals(const check_list *list);

void check_write_trace_json(json_writer *json, const char *key, const check_trace *trace);
void check_print_json(const check_list *list);
void check_write_junit(const check_list *list, FILE *stream);

/* Replaces the contents of `path`, and gives them. */
const char *check_page_path(bytes *path, const check_trace *trace);

/* Writes the page of a trace that has differences. A failure is only told: the verdict stands. */
void check_write_page(check_trace *trace);

#endif
