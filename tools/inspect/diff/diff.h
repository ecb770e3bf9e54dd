/* Finds the first place at which two traces differ. */
#ifndef INSPECT_DIFF_DIFF_H
#define INSPECT_DIFF_DIFF_H

#include <glreel/trace.h>

typedef enum diff_kind {
    DIFF_NONE,
    DIFF_LENGTH, /* One trace ends, and the other goes on. */
    DIFF_FUNCTION,
    DIFF_CONTEXT,
    DIFF_ARGUMENT,
    DIFF_RESULT,
} diff_kind;

typedef struct diff_result {
    diff_kind kind;
    const reel_record *records[2]; /* Valid until the readers are next used; NULL where a trace has ended. */
    uint64_t calls;                /* That are the same, before the difference. */
    uint64_t frames;
    const reel_parameter *parameter; /* The argument or result that differs. */
    const reel_value *values[2];
    bool has_offset;   /* The values are bytes of one type. */
    uint32_t offset;   /* Of the first byte that differs. */
    reel_error damage; /* REEL_ERROR_INCOMPLETE when a trace ended early, so that its rest is unknown. */
} diff_result;

/*
 * Objects are the same when they were made at the same place, whatever their ids. Times, notes and the
 * description of the page are ignored. So is all that the browser answered, unless `with_results` is set.
 */
reel_status diff_traces(reel_reader *const readers[2], bool with_results, diff_result *result,
                        reel_error *error);

#endif
