/* What a page, the proxy and a back end's process say to each other under `glreel run`: docs/protocol.md. */
#ifndef CODEC_DIALOGUE_H
#define CODEC_DIALOGUE_H

#include <stdint.h>

/* Records for the back end's process alone. Their opcodes are optional ones, so no trace gets them. */
typedef enum dialogue_signal {
    SIGNAL_ASK = 0xFF00, /* Answer the next call. Its word is the size of the array that the call fills. */
    SIGNAL_PING,         /* Answer at once. */
    SIGNAL_PICTURE,      /* Answer with the current context's drawing buffer. */
    SIGNAL_NEW_TASK,     /* The task has ended that made the latest queries and fences. */
} dialogue_signal;

typedef enum reply_kind {
    REPLY_NONE,
    REPLY_ANSWER, /* An answer_header, and the value. */
    REPLY_BAND,   /* A band_header, and its rows. */
    REPLY_FRAME,  /* A frame's bands are all sent. If its word is 1, the ids of the objects in use follow. */
    REPLY_PROGRESS, /* Only `done`. */
    REPLY_END,      /* The last. Its text says why; it has none after a stop. */

    /* The proxy keeps these. */
    REPLY_AMENDMENT, /* A 64-bit place in the stream, and the records that stand for those from there on. */
    REPLY_WARNING,   /* Text for the user. */
} reply_kind;

/* The body follows, padded to whole words. */
typedef struct reply_header {
    uint32_t kind;
    uint32_t size;
    uint64_t done; /* The bytes of the page's stream that have been run. */
} reply_header;

static inline uint64_t reply_padded_size(uint64_t size) {
    return (size + 3) & ~(uint64_t)3;
}

/* A truth value, an id or any number is a double. */
typedef struct answer_header {
    uint32_t is_lasting; /* The page may remember it: docs/protocol.md says for how long. */
    uint32_t type;       /* A reel_type. */
    uint32_t size;
    uint32_t offset; /* These three place the value's rows in the array that the call fills. */
    uint32_t row_size;
    uint32_t stride;
    uint32_t knows_errors; /* The next is what getError would give now: a bit for each, from INVALID_ENUM. */
    uint32_t errors;
} answer_header;

/* Rows of RGBA8, counted from the bottom, that differ from the context's last frame. */
typedef struct band_header {
    uint32_t context;
    uint32_t width;
    uint32_t height;
    uint32_t y;
    uint32_t rows;
} band_header;

/* What the response to an HTTP request waits for. */
typedef enum request_wait {
    WAIT_FOR_NOTHING,
    WAIT_FOR_ANSWER,      /* And is that answer. */
    WAIT_FOR_ANSWER_SENT, /* Until `answers` have gone out, on the websocket. */
    WAIT_FOR_SOCKET,      /* Only the proxy's own: until the page's websocket has connected. */
} request_wait;

/* It begins each binary message and each request of a page. Records follow. */
typedef struct request_header {
    uint64_t page;   /* Random. */
    uint64_t offset; /* Of those records in the page's stream. */
    uint32_t wait;
    uint32_t answers;
} request_header;

#endif
