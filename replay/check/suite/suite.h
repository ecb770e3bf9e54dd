/* What the parts of a suite share: finding traces, checking one, and telling the results. */
#ifndef CHECK_SUITE_H
#define CHECK_SUITE_H

#include "base/arena.h"
#include "base/json_writer.h"

#include <glreel/suite.h>

#define CHECK_PAGE_NAME "report.html"

enum {
    CHECK_SUBJECTS = REEL_SUBJECT_PICTURE + 1,
    CHECK_KEPT_PER_SUBJECT = REEL_KEPT_DIFFERENCES / CHECK_SUBJECTS,
    CHECK_PICTURES = 3,
    CHECK_FURTHER_DIFFERENCES = 1000,
};

struct reel_suite {
    reel_suite_desc desc;
    reel_checked_trace *traces; /* By name. */
    size_t count;
    arena memory;
};

/* What the processes of one trace share with the suite's. */
typedef struct check_findings {
    reel_check_result result;
    reel_pixel_writers writers[REEL_KEPT_DIFFERENCES];
    size_t further_count;
    reel_kept_difference further[CHECK_FURTHER_DIFFERENCES];
} check_findings;

/* An entry in a file of masks. A byte for each pixel follows, which is 1 if it differs. */
typedef struct check_mask {
    reel_subject subject;
    uint32_t context;
    uint64_t frame;
    uint64_t call;
    uint32_t width;
    uint32_t height;
} check_mask;

/*
 * Checks one trace in this process. `findings` starts as zeros, and is kept up to date in case of a crash.
 * `masks` is an empty file, or -1.
 */
void check_work(const reel_suite_desc *desc, const reel_checked_trace *trace, int masks,
                check_findings *findings);

/* Fills in the writers for the result and the masks of that. It forks, and leaves out what it cannot find. */
void check_find_writers(const reel_suite_desc *desc, const char *path, int masks, check_findings *findings);

/* "expected", "actual" and "difference". */
extern const char *const check_picture_names[CHECK_PICTURES];

/* The path of a file in the trace's folder. Replaces the contents of `path`, and gives them. */
const char *check_path(bytes *path, const reel_checked_trace *trace, const char *file_name);

uint64_t check_compared(const reel_check_result *result);
uint64_t check_compared_pixels(const reel_check_result *result); /* Pictures and reads. */
uint64_t check_differing(const reel_check_result *result);

/* What differs, and the goldens that are lacking or left over. */
uint64_t check_faults(const reel_check_result *result);

/* A verdict that the list of known failures excuses. */
bool check_is_failure(reel_verdict verdict);

bool check_is_unexpected_pass(const reel_checked_trace *trace);

/* Replaces the contents of `out`, and gives them. */
const char *check_tolerance_text(bytes *out, const reel_check_result *result);

/* These append text that is not yet escaped. */
void check_describe_difference(bytes *out, const reel_kept_difference *difference);
void check_describe_outcome(bytes *out, const reel_checked_trace *trace);

/* Appends lines that are safe for a terminal. */
void check_describe_details(bytes *out, const reel_checked_trace *trace);

/* As an item of an array. `writers` may be NULL. */
void check_write_difference_json(json_writer *json, const reel_checked_trace *trace,
                                 const reel_kept_difference *difference, const reel_pixel_writers *writers);
void check_write_trace_json(json_writer *json, const char *key, const reel_checked_trace *trace);

#endif
