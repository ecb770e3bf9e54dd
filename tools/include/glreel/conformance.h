/* Runs the pages of a Khronos WebGL conformance suite in a headless browser. See docs/conformance.md. */
#ifndef GLREEL_CONFORMANCE_H
#define GLREEL_CONFORMANCE_H

#include <glreel/recorder.h>

typedef enum reel_page_verdict {
    REEL_PAGE_NOT_RUN = 0,
    REEL_PAGE_PASSED = 1,
    REEL_PAGE_FAILED = 2, /* By its own word, or it tested nothing. */
    REEL_PAGE_TIMEOUT = 3,
    REEL_PAGE_CRASHED = 4, /* The back end or the browser was lost. */
} reel_page_verdict;

typedef struct reel_conformance_page {
    const char *path; /* Within the suite. */
    uint32_t webgl;
    bool is_known_failure;
    reel_page_verdict verdict;
    uint64_t passed; /* Of its assertions. */
    uint64_t failed;
    double seconds;
    const char *messages; /* The first failures, a line each. They come from the page. */
    uint64_t reserved[4];
} reel_conformance_page;

/* What this points to must outlive the run. */
typedef struct reel_conformance_desc {
    const char *suite;             /* A folder that has 00_test_list.txt. */
    const reel_answerer *answerer; /* Without one, the browser's own WebGL is tested. */
    const char *traces;            /* Optional. A folder that gets a trace of each page. */
    bool check_errors;             /* For traces of the browser's own WebGL. */
    reel_browser_desc browser;     /* It is always headless. */
    double timeout;                /* The seconds that a page may take. By default 300. */

    /* Which pages. By default all for the versions of WebGL that are offered. */
    uint32_t webgl;          /* Only those that were first written for this version. */
    const char *const *only; /* Lists that end with NULL, of folders, pages or shell patterns. */
    const char *const *skip;
    size_t sample; /* Of each folder below deqp/functional/gles3, the first and every Nth after it. */
    size_t shard;  /* From 0. */
    size_t shard_count;
    const char *known_failures; /* Optional. A file. */

    /* Optional. */
    void *user;
    void (*warn)(void *user, const char *text);
    void (*finished)(void *user, const reel_conformance_page *page, size_t index, size_t count);
    uint64_t reserved[8];
} reel_conformance_desc;

typedef struct reel_conformance_totals {
    size_t pages;
    size_t passed;
    size_t failed; /* Without the next. */
    size_t known_failures;
    size_t unexpected_passes; /* Of `passed`. */
    uint64_t reserved[4];
} reel_conformance_totals;

typedef struct reel_conformance reel_conformance;

/* Reads the suite's lists. */
REEL_API reel_status reel_conformance_create(const reel_conformance_desc *desc, reel_conformance **run,
                                             reel_error *error);
REEL_API void reel_conformance_destroy(reel_conformance *run);

/* Fails only when pages cannot be run at all. It forks, so the process must have no other threads. */
REEL_API reel_status reel_conformance_run(reel_conformance *run, reel_error *error);

REEL_API reel_conformance_totals reel_conformance_count(const reel_conformance *run);

/* "passed", "failed", "timeout" or "crashed". */
REEL_API const char *reel_page_verdict_name(reel_page_verdict verdict);

/* The counts of each folder, as a Markdown table. */
REEL_API void reel_conformance_write_table(const reel_conformance *run, FILE *stream);
REEL_API void reel_conformance_write_json(const reel_conformance *run, FILE *stream);
REEL_API reel_status reel_conformance_write_junit(const reel_conformance *run, const char *path,
                                                  reel_error *error);

#endif
