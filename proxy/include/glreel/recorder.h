/*
 * A whole recording: a proxy, a trace file for each page load, the rules for stopping and, if you like, a
 * browser. Create it, step it while that gives REEL_OK, and finish it. See docs/record.md.
 */
#ifndef GLREEL_RECORDER_H
#define GLREEL_RECORDER_H

#include <glreel/proxy.h>
#include <glreel/trace.h>

#include <stdio.h>

typedef enum reel_browser_mode {
    REEL_BROWSER_NONE = 0,
    REEL_BROWSER_OPEN = 1, /* The user's own, which is left running. */
    /* A Chromium with a new profile. Both go when this process does, however it ends. */
    REEL_BROWSER_HEADLESS = 2,
} reel_browser_mode;

typedef struct reel_browser_desc {
    reel_browser_mode mode;
    const char *program; /* By default xdg-open, or a Chromium on PATH. */

    /* For a headless one. */
    const char *const *arguments; /* A list that ends with NULL. */
    bool swiftshader;             /* Draw with that, and not with the system's EGL driver. */
    uint32_t width;               /* Of the window: by default 1280 by 720. */
    uint32_t height;
    uint64_t reserved[4];
} reel_browser_desc;

/* What this points to must outlive the recorder. */
typedef struct reel_recorder_desc {
    reel_proxy_desc proxy; /* Its callbacks are the recorder's own. Its `frames` stop the recording too. */
    bool any_port;         /* If its port is busy, take a free one. */
    const char *output;    /* After game.reel come game-2.reel and so on. With an answerer it may be NULL. */
    bool overwrite;
    double seconds; /* Stop this long after the first record. */
    double timeout; /* Otherwise, stop after this long without a record. */
    reel_browser_desc browser;

    /* Optional. A line for people about a file, a page or a request. Parts of it may come from the page. */
    void (*message)(void *user, const char *text);
    void *user;

    /*
     * Optional. A trace whose input is played into the page, on a fixed clock. It also gives the size of a
     * headless window, and the frame limit unless `frames` or `seconds` is set.
     */
    const char *inputs;
    uint64_t reserved[7];
} reel_recorder_desc;

typedef struct reel_recorded_trace {
    const struct reel_recorded_trace *next;
    const char *path; /* NULL with no `output`. At the close, it follows a file that was moved or rescued. */
    bool is_open;
    reel_summary counts;
    uint64_t reserved[4];
} reel_recorded_trace;

typedef enum reel_stop_cause {
    REEL_STOP_NOT_YET = 0,
    REEL_STOP_ASKED = 1, /* By reel_recorder_stop, `frames` or `seconds`. */
    REEL_STOP_FAILURE = 2,
    REEL_STOP_TIMEOUT = 3,
    REEL_STOP_BROWSER_EXITED = 4,
} reel_stop_cause;

/* How a recording stands. */
typedef struct reel_recording {
    const reel_proxy *proxy;           /* For its addresses. NULL after the finish. */
    const reel_recorded_trace *traces; /* In order of their start. */
    reel_stop_cause cause;
    bool failed; /* A file could not be written. */

    /* To explain why nothing was recorded. */
    bool script_loaded;
    bool page_connected;
    bool asked_for_webgl2;
    const char *browser; /* The path of the headless one. */
    /* After the finish: the last lines of its console, or of its own log if it exited. NULL ends them. */
    const char *browser_log[6];
    uint64_t lost_back_ends; /* The times that an answerer failed, crashed or hung. */
    uint64_t reserved[7];
} reel_recording;

typedef struct reel_recorder reel_recorder;

/* Finds out before anyone plays whether a recording could be written to `path`, and creates its folder. */
REEL_API reel_status reel_prepare_recording(const char *path, bool overwrite, reel_error *error);

/* Prepares the output, finds the browser, and listens when it returns. */
REEL_API reel_status reel_recorder_create(const reel_recorder_desc *desc, reel_recorder **recorder,
                                          reel_error *error);
REEL_API void reel_recorder_destroy(reel_recorder *recorder);

/* This points into the recorder, and changes as it goes on. */
REEL_API const reel_recording *reel_recorder_recording(const reel_recorder *recorder);

/*
 * Works for up to a tenth of a second. Returns REEL_END once the recording has stopped and the pages have
 * sent the rest. The first step starts the browser, and fails if it cannot; for a headless one it forks, so
 * take it before the process has other threads.
 */
REEL_API reel_status reel_recorder_step(reel_recorder *recorder, reel_error *error);

/* Asks the pages to finish their frame. Keep stepping to get it. */
REEL_API void reel_recorder_stop(reel_recorder *recorder);

/* Closes the traces and ends a headless browser. Pages that are still connected lose their tail. */
REEL_API void reel_recorder_finish(reel_recorder *recorder);

/* One line of JSON: the addresses before the finish, and the traces after it. */
REEL_API void reel_recorder_write_json(const reel_recorder *recorder, FILE *stream);

#endif
