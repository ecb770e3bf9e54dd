/* Makes a page load the shim before its own scripts. */
#ifndef INJECT_INJECT_H
#define INJECT_INJECT_H

#include "http/url.h"

#define SHIM_SCRIPT_PATH "/glreel.js"
#define SHIM_WORKER_PATH "/glreel-worker.js"
#define SHIM_WORKER_PARAMETER "glreel-worker"
#define SHIM_AWAIT_PARAMETER "glreel-await"
#define SHIM_SOCKET_PATH "/glreel-socket"
#define SHIM_PAGE_PATH "/glreel-page"

#define XHTML_TYPE "application/xhtml+xml"

enum {
    INJECT_MAX_START = 1 << 20 /* How much of a page is searched for the tag's place and for policies. */
};

typedef struct injection {
    const char *authority; /* The proxy's host and port, as the browser names them. */
    const char *nonce;
    const url *fronted;     /* The origin that policies were written for. NULL for a folder. */
    bool is_service_worker; /* The response is the script of one. */
    bool is_xhtml;          /* The page must stay well-formed XML. */
    bool is_answered;       /* The shim also sends requests to the socket's address. */
} injection;

/* Appends the start of an HTML document, with the script tag added and the policies in meta tags widened. */
void inject_html(bytes *out, const char *html, size_t size, const injection *shim);

/* Whether the start of a document reaches into its body, so that what follows needs no change. */
bool inject_has_whole_head(const char *html, size_t size);

/* Appends what goes after a service worker's script, so that the pages it answers with get the shim. */
void inject_service_worker_ending(bytes *out, const injection *shim);

/* Appends a Content-Security-Policy that holds on the proxy's origin, and allows what the shim needs. */
void inject_policy(bytes *out, const char *policy, const injection *shim);

#endif
