/* Checks many traces, each in a process of its own, against the browser or goldens. See docs/check.md. */
#ifndef GLREEL_SUITE_H
#define GLREEL_SUITE_H

#include <glreel/check.h>
#include <glreel/isolate.h>

#include <stdio.h>

enum {
    REEL_MAX_JOBS = 256,
    REEL_KEPT_DIFFERENCES = 20, /* The first five of each subject. */
};

typedef enum reel_verdict {
    REEL_VERDICT_NOT_FINISHED = 0,
    REEL_VERDICT_PASSED = 1,
    REEL_VERDICT_UPDATED = 2, /* Its goldens were written. */
    REEL_VERDICT_FAILED = 3,
    REEL_VERDICT_CRASHED = 4,
    REEL_VERDICT_TIMED_OUT = 5,
    REEL_VERDICT_UNSUPPORTED = 6, /* It needs something that the driver lacks. */
    REEL_VERDICT_INCOMPLETE = 7,
    REEL_VERDICT_UNCHECKED = 8,  /* What it holds does not show that the page was drawn right. */
    REEL_VERDICT_ERROR = 9,      /* It cannot be read, or its goldens cannot be written. */
    REEL_VERDICT_NO_DRIVER = 10, /* No trace can be checked, so reel_suite_run fails. */
} reel_verdict;

/* A reel_difference whose pictures have gone to files. */
typedef struct reel_kept_difference {
    reel_subject subject;
    uint64_t frame;
    uint64_t call;
    uint32_t context;
    uint32_t opcode;
    char call_text[256];
    char message[512];
    reel_pixel_difference pixels;
    /* Expected, actual and marked: names in the trace's `folder`, or empty. A subject's first has them. */
    char pictures[3][72];
} reel_kept_difference;

/* What the process that replayed a trace found, up to its end or its crash. */
typedef struct reel_check_result {
    reel_verdict verdict;
    char message[1100]; /* Why the replay stopped early, what the trace lacks, or why it is unchecked. */
    char warning[1100]; /* Why pictures could not be written. The verdict stands. */
    char renderer[256];
    char version[256];
    char recorded_renderer[256];
    reel_tolerance tolerance;
    bool is_local; /* The local rule took the tolerance's place. */
    reel_check_counts counts;
    uint64_t goldens_written;
    uint64_t goldens_lacking;
    uint64_t goldens_unused;
    bool goldens_were_kept; /* An update was refused. */
    uint32_t opcode;        /* These are of the last record begun. */
    uint64_t frame;
    uint64_t call;
    size_t difference_count;
    reel_kept_difference differences[REEL_KEPT_DIFFERENCES];
    uint64_t reserved[8];
} reel_check_result;

/* A draw, clear, blit or event that was the last to write some of the pixels that differ. */
typedef struct reel_pixel_writer {
    uint64_t frame;
    uint64_t call;
    uint32_t opcode;
    uint32_t program; /* Of a draw; otherwise 0. */
    uint64_t pixels;
    char call_text[160];
} reel_pixel_writer;

typedef struct reel_pixel_writers {
    size_t count;
    reel_pixel_writer calls[5]; /* Those with the most pixels, in that order. */
    uint64_t other_pixels;
} reel_pixel_writers;

/* It lives as long as its suite. */
typedef struct reel_checked_trace {
    const char *path;
    const char *name;   /* Within the folder that it was found in, without ".reel". */
    const char *folder; /* For the pictures of its differences. */
    bool is_known_failure;
    bool has_page; /* reel_check_write_page has written report.html there. */
    double seconds;
    const char *log; /* The end of what its driver printed. It may hold any bytes. */
    size_t log_size;
    reel_check_result result;

    const reel_pixel_writers *writers;   /* Beside the result's differences. NULL if they were not sought. */
    const reel_kept_difference *further; /* The differences after those, up to a thousand. */
    size_t further_count;
    /* For a shell, on the same driver. The first wants --frames. The second is NULL for llvmpipe itself. */
    const char *report_command;
    const char *bisect_command;
} reel_checked_trace;

/* Its strings must outlive the suite. Most members are the options of `glreel check`. */
typedef struct reel_suite_desc {
    const char *const *paths; /* Traces, captures, and folders of them. */
    size_t path_count;
    const char *known_failures; /* A file of names. */
    size_t shard;               /* From 0. */
    size_t shard_count;

    reel_replayer_desc replayer;
    const char *tolerance; /* For reel_tolerance_parse. NULL for the checker's default. */
    const char *out;       /* By default "glreel-check". */
    size_t jobs;
    reel_time_limit time_limit;

    const char *golden; /* A folder. NULL to compare with the browser's pixels. */
    const char *renderer_name;
    const char *frames; /* A set. */
    bool update;
    bool force;

    /* All of these are optional. */
    void *user;
    void (*warn)(void *user, const char *message);
    void (*finished)(void *user, reel_checked_trace *trace); /* In order of name. */
    /* With it, traces are followed as they grow. It hears each difference, in the child process. */
    void (*follow)(void *user, const reel_checked_trace *trace, const char *line);
    reel_progress progress;
    uint64_t reserved[8];
} reel_suite_desc;

typedef struct reel_suite_totals {
    size_t traces;
    size_t passed; /* With those whose goldens were updated. */
    size_t failed;
    size_t known_failures;
    size_t unexpected_passes;
    size_t incomplete;
    size_t unchecked;
    size_t errors;
    size_t reserved[4];
} reel_suite_totals;

typedef struct reel_suite reel_suite;

/* Finds and names the traces. */
REEL_API reel_status reel_suite_create(const reel_suite_desc *desc, reel_suite **suite, reel_error *error);
REEL_API void reel_suite_destroy(reel_suite *suite);

/* Checks them, once. A verdict is no failure. It forks, so what reel_isolate asks of the caller holds. */
REEL_API reel_status reel_suite_run(reel_suite *suite, reel_error *error);

REEL_API reel_suite_totals reel_suite_count(const reel_suite *suite);

/* In order of name. NULL past the last. */
REEL_API reel_checked_trace *reel_suite_trace(const reel_suite *suite, size_t index);

/* "passed", "failed", "crashed" and so on. The string is static. */
REEL_API const char *reel_verdict_name(reel_verdict verdict);

/* The verdict and its details, safe for a terminal. */
REEL_API void reel_check_write_text(const reel_checked_trace *trace, FILE *stream);

REEL_API void reel_suite_write_json(const reel_suite *suite, FILE *stream);
REEL_API reel_status reel_suite_write_junit(const reel_suite *suite, const char *path, reel_error *error);

#endif
