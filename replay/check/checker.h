/* The inside of a reel_checker, which checker.c, answers.c and pictures.c share. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "api/describe.h"
#include "base/bytes.h"

#include <glreel/check.h>

enum {
    ERROR_KINDS = GL_INVALID_FRAMEBUFFER_OPERATION - GL_INVALID_ENUM + 1
};

/* What a replayed call raised. */
typedef struct raised_error {
    const reel_function *function; /* NULL for no call. */
    uint64_t frame;
    uint64_t call;
    uint32_t context;
    uint32_t error;
    uint32_t optional_error;
    const char *reason;
} raised_error;

/* What the events before a `present` said of its picture and its digest. */
typedef struct picture_origin {
    bool is_canvas_copy;
    bool is_replayed;
    bool is_from_this_driver; /* Of a replayed one. */
} picture_origin;

struct reel_checker {
    reel_checker_desc desc;
    reel_check_counts counts;
    reel_tolerance tolerance;
    bool used_local_rule;
    bool is_other_renderer; /* Some context was recorded on another driver than the replay's. */
    char recorded_renderer[256];
    bool has_call_errors; /* The trace holds the errors of every call. */
    bool has_stand_ins;

    picture_origin next_origin;
    picture_origin digest_origin; /* Of a digest that follows the last `present`. */
    bool digest_is_needless;      /* That `present` had a picture of the same origin. */
    uint64_t first_uncompared_frame;

    raised_error unsettled;           /* The next record tells what this call raised in the browser. */
    raised_error latest[ERROR_KINDS]; /* To explain a getError that differs. */
    bytes recent_differences;         /* Of this frame and the one before. */
    bytes call_text;
    bytes message;
};

/* checker.c */

reel_difference checker_difference_at(const reel_record *record, reel_subject subject);

/* Counts a comparison, and gives `equal`. It also empties the message. */
bool checker_count(reel_checker *self, reel_subject subject, bool equal);

/* How to spell the current context's values. */
describe_style checker_style(const reel_checker *self);

void checker_describe_call(reel_checker *self, const reel_record *record);

/* Adds the call's text and the message, and tells the caller. */
void checker_report(reel_checker *self, reel_difference *difference);

/* answers.c */

void checker_compare_answers(reel_checker *self, const reel_record *record, const reel_effect *effect);

/* `event` is the `errors` event that followed the last call, or NULL when none did. */
void checker_settle_errors(reel_checker *self, const reel_record *event);

/* pictures.c */

reel_status checker_compare_read(reel_checker *self, const reel_record *record, const reel_pixels_read *read,
                                 reel_error *error);
reel_status checker_compare_reference(reel_checker *self, const reel_record *present, reel_error *error);
reel_status checker_compare_digest(reel_checker *self, const reel_record *event, reel_error *error);

#endif
