/* What answers a page's WebGL calls in place of its browser. <glreel/live.h> makes one for a proxy. */
#ifndef GLREEL_ANSWERER_H
#define GLREEL_ANSWERER_H

#include <glreel/base.h>

typedef struct reel_answerer {
    void *user;
    uint32_t webgl;        /* The highest version that it offers. */
    uint32_t largest_side; /* Of a drawing buffer. */

    /*
     * Starts answering for one thread of a page. The caller owns the stream socket, writes the page's records
     * to it, and reads the replies of docs/protocol.md.
     */
    reel_status (*open)(void *user, int *socket, reel_error *error);
    uint64_t reserved[4];
} reel_answerer;

#endif
