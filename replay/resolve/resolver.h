/* Stands between the WebGL implementation and a back end: it resolves state into the work of
 * <glreel/backend.h>. */
#ifndef RESOLVE_RESOLVER_H
#define RESOLVE_RESOLVER_H

#include "base/arena.h"
#include "needs/gate.h"
#include "needs/offer.h"

#include <glreel/arb_driver.h>
#include <glreel/backend.h>

/* How much of a replay ran on ARB programs. */
typedef struct arb_account {
    reel_arb_use use;
    bytes programs; /* Those of `use`. */
    map by_sources; /* Their numbers, from 1. */
    arena reasons;
} arb_account;

typedef struct resolver {
    webgl_backend table;         /* For a session. */
    const reel_backend *backend; /* NULL until it is open. */
    const reel_backend *idle;    /* Takes the contexts that the device lacks, until they draw. */
    reel_device device;
    needs_offer offer;
    needs_gate gate; /* Unless the device checks support itself. */
    reel_precision precision;
    bool uses_arb;
    bool approximates;
    bool is_timed;
    bool lacked_samples; /* An antialiased image was made plain, since the device has no multisampling. */
    arb_account arb;
    reel_gpu_format formats[WEBGL_FORMAT_COUNT];
} resolver;

/* `idle` is a back end that does nothing. The resolver must not move. Close it after a failure too. */
reel_status resolver_open(resolver *self, const reel_backend *backend, const reel_backend *idle,
                          const reel_replayer_desc *options, reel_error *error);
void resolver_close(resolver *self);

#endif
