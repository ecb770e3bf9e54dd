/* Finds the first call at which two traces differ, and the frames whose pictures do. See docs/diff.md. */
#ifndef GLREEL_DIFF_H
#define GLREEL_DIFF_H

#include <glreel/check.h>
#include <glreel/input.h>

#include <stdio.h>

typedef struct reel_diff_desc {
    const reel_input *inputs[2]; /* With their payloads. Each is read from where it stands. */
    bool with_results;           /* Compare what the browser answered too. */
    const reel_set *frames;      /* Optional. Comparing stops after the last of these. */
    uint64_t reserved[7];
} reel_diff_desc;

typedef enum reel_diff_kind {
    REEL_DIFF_NONE = 0,
    REEL_DIFF_LENGTH = 1, /* One trace ends, and the other goes on. */
    REEL_DIFF_FUNCTION = 2,
    REEL_DIFF_CONTEXT = 3,
    REEL_DIFF_ARGUMENT = 4,
    REEL_DIFF_RESULT = 5,
} reel_diff_kind;

typedef struct reel_diff_result {
    reel_diff_kind kind;
    const char *paths[2];
    const reel_record *records[2]; /* Valid until the inputs are next used; NULL where a trace has ended. */
    uint64_t calls;                /* That are the same, before the difference. */
    uint64_t frames;
    const reel_parameter *parameter; /* The argument or result that differs. */
    const reel_value *values[2];
    bool has_offset;   /* The values are bytes of one type. */
    uint32_t offset;   /* Of the first byte that differs. */
    bool is_cut;       /* A trace ended early, so that its rest is unknown. */
    reel_error damage; /* REEL_ERROR_INCOMPLETE then, and when a context could not be recorded. */
    bool is_webgl2[2]; /* Of the records' contexts. */
    uint64_t reserved[7];
} reel_diff_result;

/*
 * Objects are the same when they were made at the same place, whatever their ids. Times, notes and the
 * description of the page are ignored. A difference is no failure.
 */
REEL_API reel_status reel_diff(const reel_diff_desc *desc, reel_diff_result *result, reel_error *error);

REEL_API void reel_diff_print(const reel_diff_result *result, FILE *stream);
REEL_API void reel_diff_write_json(const reel_diff_result *result, FILE *stream);

/* Pictures */

typedef struct reel_frame_diff_desc {
    const reel_input *inputs[2];   /* The old one and the new one. Their readers stay where they are. */
    const reel_diff_result *calls; /* Optional. If it found no difference, nothing is read. */
    const reel_set *frames;        /* By default all. */
    reel_replayer_desc driver;     /* Opened only if some frame must be drawn. */
    const char *tolerance;         /* For reel_tolerance_parse. By default "exact". */
    bool keeps_json;               /* The changes of every frame, in a temporary file. */
    bool keeps_page;
    reel_progress progress;
    /* Optional. Hears which trace the driver works for next, so that a crash can be placed. */
    void (*turn)(void *user, const reel_input *input);
    void *user;
    uint64_t reserved[8];
} reel_frame_diff_desc;

typedef struct reel_frame_diff_result {
    reel_set frames;          /* Those whose pictures differ. */
    uint64_t compared_frames; /* The chosen ones that both traces have. */
    uint64_t frame_counts[2];
    bool lacks_frames;     /* A whole trace ends before a chosen frame of the other. */
    uint64_t drawn_frames; /* Of each trace. */
    uint64_t draws;        /* That the driver made, for both. */
    reel_error damage;     /* REEL_ERROR_INCOMPLETE when a trace lacks data. */
    uint64_t reserved[8];
} reel_frame_diff_result;

typedef struct reel_frame_diff reel_frame_diff;

/* Does the comparison. A difference is no failure. */
REEL_API reel_status reel_frame_diff_create(const reel_frame_diff_desc *desc, reel_frame_diff **diff,
                                            reel_error *error);
REEL_API void reel_frame_diff_destroy(reel_frame_diff *diff);

/* It lives as long as the comparison. */
REEL_API const reel_frame_diff_result *reel_frame_diff_get(const reel_frame_diff *diff);

/* The frames, and the changes to the draws of the first ones. Safe for a terminal. */
REEL_API void reel_frame_diff_print(const reel_frame_diff *diff, FILE *stream);

/* Both comparisons together */

typedef struct reel_diff_report {
    const reel_diff_result *calls;
    const reel_frame_diff *pictures; /* NULL when they were not compared... */
    const char *obstacle;            /* ...and then why not, or NULL if that was not asked for. */
    bool pictures_only;              /* Calls that differ are no failure. */
    uint64_t reserved[8];
} reel_diff_report;

REEL_API bool reel_diff_report_has_failed(const reel_diff_report *report);

REEL_API reel_status reel_diff_report_write_json(const reel_diff_report *report, FILE *stream,
                                                 reel_error *error);
REEL_API reel_status reel_diff_report_write_junit(const reel_diff_report *report, const char *path,
                                                  reel_error *error);
REEL_API reel_status reel_diff_report_write_page(const reel_diff_report *report, const char *path,
                                                 reel_error *error);

#endif
