/* The one server that the proxy fronts, and connections to it. */
#ifndef FORWARD_UPSTREAM_H
#define FORWARD_UPSTREAM_H

#include "http/exchange.h"
#include "http/url.h"

/* Its name is resolved once, so nothing that happens later can lead the proxy elsewhere. */
typedef struct upstream_target {
    url address;
    struct addrinfo *resolved;
    struct ssl_ctx_st *tls; /* NULL for http. */
} upstream_target;

/* Fails unless the server can be reached now. Appends the URL's path, query and fragment to `first_page`. */
reel_status upstream_target_create(const char *text, bool insecure, upstream_target **target,
                                   bytes *first_page, reel_error *error);
void upstream_target_destroy(upstream_target *target);

typedef struct upstream {
    int socket;
    struct ssl_st *tls;
    int browser;    /* Its socket. When that closes, every wait here ends. */
    bytes outgoing; /* Waiting to go to the server. */
    bool deaf;      /* The server takes no more. */
    bytes input;    /* Received from the server and not yet used. */
} upstream;

/* A connection is closed even when this fails. */
reel_status upstream_open(upstream *server, const upstream_target *target, int browser, reel_error *error);
void upstream_close(upstream *server);

typedef enum upstream_result {
    UPSTREAM_DATA,
    UPSTREAM_CLOSED,
    UPSTREAM_FAILED,
    UPSTREAM_BROWSER_LEFT,
} upstream_result;

/*
 * Waits for more `input`. Meanwhile it sends `outgoing`, and then whatever the browser sends, unchanged: that
 * carries a request's body in any framing, and a websocket's frames.
 */
upstream_result upstream_receive(upstream *server);

#endif
