/* Answers running pages from a back end, each in a process of its own. See docs/run.md. */
#ifndef GLREEL_LIVE_H
#define GLREEL_LIVE_H

#include <glreel/answerer.h>
#include <glreel/profile.h>
#include <glreel/replay.h>

typedef struct reel_live_desc {
    reel_replayer_desc replayer; /* The back end. */
    const reel_profile *profile; /* Optional. Pages are offered no more than this. */
    bool no_webgl2;
    double patience; /* The seconds that one call may take. By default 30; INFINITY for any. */
    uint64_t frames; /* A page's back end finishes after this many. */

    /* The proxy's sinks get the answers, and a picture or a digest of each frame. */
    bool records;
    int64_t reference_every; /* As for a proxy. */
    uint64_t reserved[8];
} reel_live_desc;

typedef struct reel_live reel_live;

/*
 * Fails if the back end cannot be opened. It forks, so call it before the process has other threads or an
 * open driver. SIGCHLD must not be ignored.
 */
REEL_API reel_status reel_live_create(const reel_live_desc *desc, reel_live **live, reel_error *error);

/* Ends the processes. Destroy the proxy first. */
REEL_API void reel_live_destroy(reel_live *live);

/* For a proxy's `answerer`. It lives as long as `live`, as does the next. */
REEL_API const reel_answerer *reel_live_answerer(const reel_live *live);

/* The driver's GL_RENDERER, or the plug-in's name. */
REEL_API const char *reel_live_renderer(const reel_live *live);

#endif
