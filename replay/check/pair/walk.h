/* Goes through a trace without a driver, and tells which images and buffers each record reads and writes. */
#ifndef CHECK_PAIR_WALK_H
#define CHECK_PAIR_WALK_H

#include "check/pair/contents.h"

/* What has happened to one content so far. Places count records from 0, events included. */
typedef struct content_history {
    content_name name;
    uint64_t writes;
    uint64_t last_write;
    uint64_t last_replacement; /* The last write that left nothing of the earlier contents... */
    uint64_t replacing_write;  /* ...and its number among the writes, from 1. */
    const reel_function *last_writer;
    bool is_drawn; /* Shaders had a part in it. */

    /* For the caller. */
    bool is_marked;
    uint64_t compared_until;
} content_history;

typedef struct walk_step {
    uint64_t place;
    const reel_record *record;
    webgl_session *session; /* As the record left it. */
    content_history *const *reads;
    size_t read_count;
    content_history *const *writes;
    size_t write_count;
} walk_step;

typedef struct walk_desc {
    const char *trace;
    /* REEL_END stops the walk. Histories keep their addresses until it is over. */
    reel_status (*visit)(void *user, const walk_step *step, reel_error *error);
    /* Optional. Called when the trace, or its good part, has ended. The step has a place and a session. */
    reel_status (*finish)(void *user, const walk_step *step, reel_error *error);
    void *user;
    reel_progress progress;
    const char *activity;
} walk_desc;

reel_status walk_trace(const walk_desc *desc, reel_error *error);

/* Like "drawArrays(TRIANGLES, 0, 3)". */
void walk_describe_call(bytes *out, const walk_step *step);

/* Like "call 12, clear(COLOR_BUFFER_BIT)", or "the discard event before call 12". */
void walk_describe_place(bytes *out, uint32_t opcode, uint64_t call, const char *call_text);

#endif
