/* Makes a page load the shim before its own scripts. */
#ifndef INJECT_INJECT_H
#define INJECT_INJECT_H

#include "base/bytes.h"

#define SHIM_SCRIPT_PATH "/glreel.js"
#define SHIM_WORKER_PATH "/glreel-worker.js"
#define SHIM_WORKER_PARAMETER "glreel-worker"
#define SHIM_SOCKET_PATH "/glreel-socket"

enum {
    INJECT_MAX_START = 1 << 20 /* How much of a page is searched for the tag's place and for policies. */
};

typedef struct injection {
    const char *authority; /* The proxy's host and port, as the browser names them. */
    const char *nonce;
} injection;

/* Appends the start of an HTML document, with the script tag added and the policies in meta tags widened. */
void inject_html(bytes *out, const char *html, size_t size, const injection *shim);

/* Whether the start of a document reaches into its body, so that what follows needs no change. */
bool inject_has_whole_head(const char *html, size_t size);

/* Appends a Content-Security-Policy that also allows the shim's script, worker and socket. */
void inject_policy(bytes *out, const char *policy, const injection *shim);

#endif
