/*
 * One thread of a page and the process that answers it, apart from the sockets that carry them. The page's
 * bytes are held until the process has run them, and then go to the sink with its amendments.
 */
#ifndef ANSWERING_CONVERSATION_H
#define ANSWERING_CONVERSATION_H

#include "answering/desk.h"
#include "server/page_load.h"

enum {
    CONVERSATION_HEADROOM = 32 /* The bytes before a reply that its sender may overwrite. */
};

/* Set `page.desc` and `requests`, and leave the rest zero. Places count from the start of the stream. */
typedef struct conversation {
    page_load page;
    desk *requests;

    bytes held;
    uint64_t held_from;
    uint64_t stored;   /* Up to here the sink has it, */
    uint64_t written;  /* the process, */
    uint64_t received; /* and the proxy. */

    bytes replies;
    size_t sent;   /* The offset in `replies` of the next for the websocket, */
    size_t parsed; /* and of the first that has not been looked at. */
    uint32_t answers;
    visitor *waiter;

    bool is_stopping; /* It takes no more from the page. */
    bool has_ended;   /* The last reply is among `replies`. */
    bytes last_reply;
} conversation;

/* Takes a request or a binary message, which has at least a header. Gives the number of new bytes. */
size_t conversation_receive(conversation *self, const bytes *message);

/* Holds a visitor until what it waits for has happened, which may be at once. */
void conversation_await(conversation *self, visitor *guest);
void conversation_release_waiter(conversation *self);

/* What the process has yet to get. */
static inline const char *conversation_unwritten(const conversation *self, size_t *size) {
    *size = (size_t)(self->received - self->written);
    return *size ? self->held.data + (self->written - self->held_from) : NULL;
}

/* Room to read the process's replies into, or NULL after ending. Then say how much came. */
void *conversation_reply_room(conversation *self, size_t size);
void conversation_hear(conversation *self, size_t size);

/* The next reply for the websocket, or NULL. It is valid until the conversation next changes. */
void *conversation_next_reply(conversation *self, size_t *size);

static inline bool conversation_has_replies(const conversation *self) {
    return self->sent < self->parsed;
}

/* Closes the sink and tells the page, unless it has ended. `reason` is NULL when nothing went wrong. */
void conversation_end(conversation *self, const char *reason);

/* After the end. */
void conversation_free(conversation *self);

#endif
