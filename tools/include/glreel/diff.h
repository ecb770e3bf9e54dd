/* Finds the first place at which two traces differ. See docs/inspect.md. */
#ifndef GLREEL_DIFF_H
#define GLREEL_DIFF_H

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

#endif
