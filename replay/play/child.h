/* A child process that replays, and the shared memory in which it shows its parent where it is. */
#ifndef PLAY_CHILD_H
#define PLAY_CHILD_H

#include "base/bytes.h"

#include <glreel/isolate.h>
#include <glreel/record.h>

#include <sys/types.h>

enum {
    CHILD_DEFAULT_PATIENCE = 120 /* In seconds. */
};

typedef enum watch_stage {
    WATCH_OPENING_DRIVER,
    WATCH_REPLAYING,
    WATCH_CLOSING_DRIVER,
} watch_stage;

typedef struct replay_watch {
    uint64_t heartbeat; /* Grows with each record, and each change of stage. */
    int open_drivers;
    watch_stage stage;
    uint32_t opcode; /* These are of the last record begun. */
    uint64_t frame;
    uint64_t call;
    bool is_waiting;  /* For a page, which is not the driver's time. */
    bool is_finished; /* Only the exit is left, in which a driver runs once more. */
} replay_watch;

/* NULL but in a child. The functions below take NULL. */
extern volatile replay_watch *watch_of_this_process;

static inline void watch_show_life(volatile replay_watch *watch) {
    if (watch) {
        watch->heartbeat++;
    }
}

static inline void watch_show_stage(volatile replay_watch *watch, watch_stage stage, int opened_drivers) {
    if (watch) {
        watch->heartbeat++;
        watch->stage = stage;
        watch->open_drivers += opened_drivers;
    }
}

static inline void watch_show_waiting(volatile replay_watch *watch, bool is_waiting) {
    if (watch) {
        watch->heartbeat++;
        watch->is_waiting = is_waiting;
    }
}

static inline void watch_show_record(volatile replay_watch *watch, const reel_record *record) {
    if (watch) {
        watch_show_stage(watch, WATCH_REPLAYING, 0);
        watch->opcode = record->function->opcode;
        watch->frame = record->frame;
        watch->call = record->call;
    }
}

typedef struct child_desc {
    reel_isolate_desc job;
    size_t shared_size; /* Of more shared memory, for the work's results. */
    bool logs_errors;   /* Its standard error goes to the log... */
    bool logs_output;   /* ...and its standard output. */
    /* Where it is while no driver is open. If this is NULL, no patience runs out there. */
    const char *place_without_driver;
    /* For messages: what runs, and what sets its time limit. By default "the replay" and "--timeout". */
    const char *subject;
    const char *limit_option;
} child_desc;

/* A zeroed one is free. */
typedef struct child {
    child_desc desc;
    pid_t process;
    volatile replay_watch *watch;
    void *shared; /* Starts as zeros. */
    int pipe;     /* Brings the log, and closes as the child exits; then it is -1. */
    bytes log;    /* The end of what it printed. */

    double looked_at;
    double seconds;
    double seconds_in_call;
    uint64_t heartbeat;

    bool has_ended;
    int status;            /* From waitpid. */
    double exceeded_limit; /* The time limit that it was killed for, or 0. */
} child;

/* Renumbers one that a child will use, since it may have taken the number of a closed standard stream. */
int child_lift_descriptor(int descriptor);

reel_status child_start(child *self, const child_desc *desc, reel_error *error);

/* Waits a moment for news of those that are not free, and kills any that is out of time. */
void children_tend(child *children, size_t count);

/* The same for one child, but it also stops waiting when a descriptor has these events of poll's. */
void child_tend_until(child *self, int descriptor, short events);

/* Says how and where a child ended that did not finish its work. */
void child_describe_end(const child *self, char *message, size_t capacity);

/* Kills it if it still runs. */
void child_free(child *self);

#endif
