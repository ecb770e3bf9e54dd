/* What the handlers that follow a recording share. They stand in the session's table, in front of its own. */
#ifndef RECORDED_FOLLOWER_H
#define RECORDED_FOLLOWER_H

#include "recorded/recorded.h"
#include "webgl/call.h"

/* The session's `user`. */
typedef struct follower {
    const reel_value *result; /* Of the record that is running. */
    map infos;                /* cJSON trees, by the id of their context. */
    bool proves_activity;
    webgl_handler *own_handlers[API_OPCODE_LIMIT];
} follower;

/* Each ends with an empty row. */
extern const webgl_handler_row recorded_block_handlers[], recorded_choice_handlers[],
    recorded_reflection_handlers[];

static inline follower *follower_of(const webgl_context *context) {
    return context->session->user;
}

static inline const reel_value *recorded_result(const webgl_call *call) {
    return follower_of(call->context)->result;
}

static inline void run_own_handler(webgl_call *call) {
    follower_of(call->context)->own_handlers[call->function->opcode](call);
}

/* The recorded answer if it is among the right ones, and otherwise `own`, which is. */
static inline void answer_as_recorded(const webgl_call *call, bool recorded_is_right, reel_value own) {
    answer_allowed(call, recorded_is_right ? *recorded_result(call) : own);
}

/* NaN for a value that is no number. */
double number_of(const reel_value *value);

/* For a profile's sets of sample counts. 0 for a number that they cannot hold. */
static inline uint64_t sample_count_bit(double samples) {
    return samples >= 1 && samples <= WEBGL_MAX_SAMPLES ? (uint64_t)1 << (int)samples : 0;
}

/* Makes the recorded answer the session's, if the freedom that the last call left includes it. */
void follow_freedom(webgl_session *session, const reel_record *record);

/* `info` may be NULL. */
webgl_profile profile_from_info(const cJSON *info);
webgl_context_desc context_desc_from_info(const cJSON *info);

#endif
