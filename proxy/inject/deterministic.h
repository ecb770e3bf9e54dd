/* What pages get in addition when they run on a fixed clock. */
#ifndef INJECT_DETERMINISTIC_H
#define INJECT_DETERMINISTIC_H

#include "base/json_writer.h"
#include "http/head.h"

#include <glreel/proxy.h>

/* A policy that forbids nothing. Its reports tell js-shim/deterministic/loading/modules.js of each
 * `import()`. */
#define DETERMINISTIC_POLICY_MARK "glreel.invalid"
#define DETERMINISTIC_POLICY_FIELD                                                                           \
    "Content-Security-Policy-Report-Only: script-src " DETERMINISTIC_POLICY_MARK                             \
    " 'unsafe-inline' 'unsafe-eval' blob: data:; worker-src * blob: data:\r\n"

/* Whether a request for the shim comes from a page that glreel serves. */
bool inject_may_have_input(const http_head *request);

/* Adds members to the shim's settings. `input` may be NULL. */
void inject_clock_settings(json_writer *settings, reel_clock clock, const char *input);

#endif
