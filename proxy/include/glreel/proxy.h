/*
 * Serves pages with the shim injected, and hands each page load's records to a sink. See docs/record.md.
 *
 * HTTP is served by threads of the proxy's own, but every callback runs inside reel_proxy_service or
 * reel_proxy_destroy. Creating a proxy has two effects on the whole process, both from libwebsockets: SIGPIPE
 * is ignored, and that library's log is switched off.
 */
#ifndef GLREEL_PROXY_H
#define GLREEL_PROXY_H

#include <glreel/answerer.h>
#include <glreel/record.h>

typedef struct reel_proxy reel_proxy;

/* Later versions may add kinds. */
typedef enum reel_notice {
    REEL_NOTICE_PAGE = 1,    /* A page's shim connected. */
    REEL_NOTICE_WEBGL2 = 2,  /* A page asked for a WebGL 2 context. */
    REEL_NOTICE_WARNING = 3, /* The shim has something to tell the user. */
    REEL_NOTICE_REQUEST = 4, /* A request or a connection was refused, or failed. */
    REEL_NOTICE_SCRIPT = 5,  /* A page loaded the shim, so its connection is to be expected. */
    REEL_NOTICE_LOST = 6,    /* A page's back end failed, crashed or hung. */
} reel_notice;

enum {
    REEL_REFERENCE_NEVER = -1
};

/* Whose time a page runs on. The fixed clock comes with seeded chance; see docs/game-tests.md. */
typedef enum reel_clock {
    REEL_CLOCK_REAL = 0,
    REEL_CLOCK_PACED = 1,      /* Fixed steps, at a player's speed. The player's input is recorded. */
    REEL_CLOCK_UNATTENDED = 2, /* Fixed steps, as fast as the page can draw. */
} reel_clock;

typedef struct reel_proxy_desc {
    /* A folder, an HTML file, or an http or https URL. NULL: only the shim is served. */
    const char *target;

    const char *listen; /* An IP address; 127.0.0.1 by default. Off loopback, requests need a token. */
    uint16_t port;      /* 0 picks a free one. */

    /* Lists that end with NULL, of what to accept besides this machine's own addresses. */
    const char *const *allowed_hosts;   /* Like "laptop.local". */
    const char *const *allowed_origins; /* Like "https://example.com". */

    bool token;    /* Requests need a token on loopback too, as behind a tunnel. */
    bool isolate;  /* Adds the COOP and COEP headers that SharedArrayBuffer needs. */
    bool insecure; /* Does not verify an https target's certificate. */

    bool check_errors;       /* Records the errors of every call. */
    bool webgl2;             /* Lets pages have WebGL 2, as by default, whatever `no_webgl2` says. */
    bool answer_dialogs;     /* Presses OK on alert, confirm and prompt, and gives their text as warnings. */
    uint64_t frames;         /* Each page stops after this many. */
    int64_t reference_every; /* Frames between reference pictures, or REEL_REFERENCE_NEVER. */

    void *user;

    /*
     * Called for a page load's first record, to fill in the zeroed `sink`. When this or the sink fails, that
     * page's connection is closed, and the sink's `close` gets the error's message as `lost`.
     */
    reel_status (*open_sink)(void *user, reel_sink *sink, reel_error *error);

    /* Optional. `text` is for people, and parts of it come from the page or the request. */
    void (*notice)(void *user, reel_notice kind, const char *text);

    bool digests; /* Records a digest of every frame. The page waits for each, so this is for when nobody
                     plays. */

    /* Unless this is nonzero, browsers on loopback are sent to a host name that is the target's own. */
    uint64_t keep_host;

    uint64_t no_webgl2; /* Nonzero hides WebGL 2, so that engines fall back to WebGL 1. */

    const char *profile; /* The most that pages are offered, as reel_profile_json gives it; or NULL. */

    uint64_t clock; /* A reel_clock. */
    const char
        *input; /* For a fixed clock to play: the entries of `input` records as a JSON list; or NULL. */

    /*
     * Optional, and borrowed. It then answers the pages' calls and draws their frames, in place of the
     * browser, and sinks get what it has run. Its own descriptor has the options that concern WebGL and
     * pictures.
     */
    const reel_answerer *answerer;
    uint32_t no_isolation; /* Nonzero leaves out the header that makes an answerer's answers quick. */
    uint32_t reserved[1];
} reel_proxy_desc;

/* Listens when it returns. REEL_ERROR_IO with errno set to EADDRINUSE means that the port is busy. */
REEL_API reel_status reel_proxy_create(const reel_proxy_desc *desc, reel_proxy **proxy, reel_error *error);

/* Closes every connection. The sinks that are still open are closed as having lost their tail. */
REEL_API void reel_proxy_destroy(reel_proxy *proxy);

/* The address to open, and that of the shim, each with the token if any. They live as long as the proxy. */
REEL_API const char *reel_proxy_address(const reel_proxy *proxy);
REEL_API const char *reel_proxy_script_address(const reel_proxy *proxy);

/* Does the work that is waiting, or waits up to a tenth of a second for some. Call it in a loop. */
REEL_API reel_status reel_proxy_service(reel_proxy *proxy, reel_error *error);

/* Asks the pages, and any that connect later, to finish their frame and send the rest. */
REEL_API void reel_proxy_stop(reel_proxy *proxy);

/* The pages that are connected, with or without a WebGL context. After a stop, service until it is 0. */
REEL_API size_t reel_proxy_page_count(const reel_proxy *proxy);

/* The bytes of records that all pages have sent. */
REEL_API uint64_t reel_proxy_bytes_received(const reel_proxy *proxy);

#endif
