/*
 * A side replays a trace in a process of its own, as far as it is told, and shows its images and buffers. Two
 * drivers can then run in step, even if they cannot share a process, and one that crashes costs only its own.
 */
#ifndef CHECK_PAIR_SIDE_H
#define CHECK_PAIR_SIDE_H

#include "check/pair/contents.h"
#include "play/child.h"

typedef enum side_action {
    SIDE_RUN,       /* Only runs, and waits for the driver. */
    SIDE_READ,      /* content_read, without draws... */
    SIDE_READ_ANY,  /* ...and with them. */
    SIDE_TEST_READ, /* content_read_is_sound. */
    SIDE_WRITE,
} side_action;

typedef struct side_request {
    side_action action;
    uint64_t until; /* It first runs the records before this place. It cannot go back. */
    content_name name;
} side_request;

typedef struct side_desc {
    const char *trace;
    const reel_replayer_desc *driver; /* NULL for llvmpipe. */
    double patience;                  /* As in a reel_time_limit. */
    bool is_careful;                  /* It waits for the driver after each call... */
    uint64_t careful_frame;           /* ...from this frame on. */
} side_desc;

/* What a side says of its driver. */
typedef struct side_driver {
    char renderer[256];
    char version[256];
    double canvas_samples; /* The most that it has. */
    double buffer_samples;
} side_driver;

typedef enum side_end {
    SIDE_GOES_ON,
    SIDE_FAILED, /* It says why. */
    SIDE_CRASHED,
    SIDE_TIMED_OUT,
} side_end;

/* A zeroed one is stopped. It must not move. */
typedef struct side {
    side_desc desc;
    child process;
    int socket;
    side_driver driver;
    const side_driver *partner; /* Optional. It uses no more samples than that has. */

    /* Of the last request. */
    contents read;
    bool is_sound;

    side_end end; /* After one, requests do nothing. */
    reel_error failure;
} side;

/* Its first side_await gives `driver`. */
reel_status side_start(side *self, const side_desc *desc, reel_error *error);
void side_stop(side *self);

/* Each request needs a side_await before the next. `given` is for SIDE_WRITE. */
void side_ask(side *self, side_request request, const contents *given);

/* False when the side has ended. */
bool side_await(side *self);

/* The place of the last record that it began. */
uint64_t side_place(const side *self);

/* The inside: side.c is the parent's half, and side_process.c the child's. */

typedef struct side_message {
    side_request request;
    double canvas_samples;
    double buffer_samples;
    size_t size; /* Of the data that follows. */
} side_message;

typedef struct side_reply {
    reel_error failure;
    side_driver driver;
    content_shape shape; /* The data follows. */
    bool is_sound;
} side_reply;

/* The work of the child. `user` is its side. */
int side_serve(void *user);

#endif
