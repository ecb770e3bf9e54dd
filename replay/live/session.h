/* Runs the records of one thread of a page, and replies. It knows no socket and no process. */
#ifndef LIVE_SESSION_H
#define LIVE_SESSION_H

#include "codec/dialogue.h"
#include "codec/stream.h"
#include "play/child.h"
#include "resolve/resolver.h"
#include "webgl/call.h"

#include <glreel/live.h>

#include <sys/uio.h>

enum {
    LIVE_MAX_REPLY_PARTS = 4 /* With its header and its padding. */
};

typedef struct live_session_desc {
    reel_live_desc options; /* Its `profile` is not used. */
    needs_offer offer;      /* What pages see. */
    void *user;
    /* Gets one whole reply. False when nobody listens any more. */
    bool (*send)(void *user, struct iovec *parts, int count);
    volatile uint64_t *reached; /* Optional. Follows the end of the record that is running. */
} live_session_desc;

typedef struct live_session {
    live_session_desc desc;
    resolver resolver;
    webgl_backend table; /* The resolver's, with what differs for a running page. */
    webgl_session *webgl;
    webgl_handler *own_handlers[API_OPCODE_LIMIT];
    record_stream stream;
    uint64_t reported; /* The `done` of the last reply. */
    bool is_unheard;

    bool is_asked;
    uint32_t room;    /* Of the array that the asked call fills. */
    map young;        /* The ids of the queries and fences of the page's current task. */
    map canvases;     /* live_canvas, by the id of its context. */
    uint32_t painted; /* A context whose canvas is marked as painted already. */
    double listed_at; /* When the page last heard which objects are in use. */
    bool has_new_objects;

    bytes pixels;
    bytes amendment;
    bytes scratch;
} live_session;

/* Opens the back end. The session must not move. Close it after a failure too. */
reel_status live_session_open(live_session *self, const live_session_desc *desc, reel_error *error);
void live_session_close(live_session *self);

/* Takes the next bytes of the stream. REEL_END at the limit of frames, and when nobody listens. */
reel_status live_session_feed(live_session *self, const void *data, size_t size, reel_error *error);

/* replies.c */

void live_reply(live_session *self, reply_kind kind, struct iovec head, struct iovec rest);
void live_warn(live_session *self, const char *text);

/* When recording: puts these records in the trace, in place of the one that is running. */
reel_status live_amend(live_session *self, const reel_record *records, size_t count, reel_error *error);

/* answers.c */

/* Gives a call that fills an array the size of the page's. */
void live_restore_array(const live_session *self, reel_record *call);

/* Replies with what the call did. */
reel_status live_answer(live_session *self, const reel_record *call, reel_error *error);
void live_answer_value(live_session *self, answer_header header, reel_value value);

/* handlers.c */

/* Puts in what an implementation does for a running page, and a replay does not. */
void live_replace_requests(webgl_backend *table);
void live_replace_handlers(live_session *self);

/* contexts.c */

/* What a device offers, less what `caps` leaves out. That may be NULL. */
needs_offer live_offer(const needs_offer *device, const needs_offer *caps);
uint32_t live_largest_side(const needs_offer *offer); /* Of a drawing buffer. */
reel_status live_check_size(const live_session *self, const reel_value size[2], reel_error *error);
reel_status live_create_context(live_session *self, const reel_record *event, reel_error *error);

/* frames.c */

void live_mark_painted(live_session *self);
reel_status live_present(live_session *self, const reel_record *event, reel_error *error);
void live_end_frame(live_session *self);
void live_answer_picture(live_session *self);

/* The page has lost what it had of this context's frames. */
void live_forget_canvas(live_session *self, uint32_t context);
void live_forget_canvases(live_session *self);

#endif
