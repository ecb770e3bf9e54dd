/* What the proxy serves over HTTP. Read-only once made, so threads share it. */
#ifndef SERVER_SITE_H
#define SERVER_SITE_H

#include "forward/forward.h"
#include "server/guard.h"

typedef struct site {
    guard rules;
    char *root;              /* Of the served folder, or NULL. */
    upstream_target *target; /* Or NULL. */
    bytes first_page;        /* Its path, query and fragment. */
    bytes script;
    const char *common_fields;
    char nonce[GUARD_SECRET_SIZE];
} site;

/* A site is freed even when this fails. */
reel_status site_open(site *served, const reel_proxy_desc *desc, reel_error *error);

/* Wraps the shim in its settings, which needs the guard's token. */
reel_status site_make_script(site *served, const reel_proxy_desc *desc, reel_error *error);

void site_free(site *served);

/* Answers the request, unless it is the shim's websocket handshake and is let in: then gives false. */
bool site_answer(const site *served, http_exchange *exchange);

#endif
