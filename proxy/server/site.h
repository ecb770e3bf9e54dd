/* What the proxy serves over HTTP. Read-only once made, so threads share it. */
#ifndef SERVER_SITE_H
#define SERVER_SITE_H

#include "answering/desk.h"
#include "base/json_reader.h"
#include "folder/folder.h"
#include "forward/forward.h"
#include "server/guard.h"
#include "server/visit.h"

typedef struct site {
    guard rules;
    target_name name;
    served_folder folder;    /* Its root is NULL if there is none. */
    upstream_target *target; /* Or NULL. */
    bytes first_page;        /* Its path, query and fragment. */
    reel_proxy_desc options; /* Its strings were only borrowed, and are not used. */
    cJSON *profile;          /* Or NULL. */
    char *input;             /* Or NULL. */
    char common_fields[320];
    char nonce[GUARD_SECRET_SIZE];
    desk *requests; /* NULL without an answerer. */

    /* Optional. Gets each request that was let in, on its thread, and says whether it has responded. */
    bool (*own_pages)(void *user, http_exchange *exchange);
    void *user;
    bool has_no_shim; /* Pages get an empty script. */
} site;

/* A site is freed even when this fails. */
reel_status site_open(site *served, const reel_proxy_desc *desc, reel_error *error);

void site_free(site *served);

typedef enum site_outcome {
    SITE_ANSWERED,
    SITE_SCRIPT,    /* The request is for the shim, which site_send_script gives. */
    SITE_HANDSHAKE, /* The shim's websocket was let in, and is still to be answered. */
} site_outcome;

site_outcome site_answer(const site *served, http_exchange *exchange);

void site_send_script(const site *served, http_exchange *exchange);

#endif
