/* The inside of a reel_replayer, for the project's own tools. */
#ifndef PLAY_REPLAYER_H
#define PLAY_REPLAYER_H

#include "play/skipping.h"
#include "recorded/recorded.h"
#include "resolve/resolver.h"

struct reel_replayer {
    webgl_session *session;
    resolver resolver;
    bytes canvas;
    skipping skipping;
    volatile struct replay_watch *watch; /* NULL with `no_gl`, or when nobody watches. */
};

/* Opens the driver or the plug-in that `desc` names. Close the resolver after a failure too. */
reel_status replayer_open_backend(resolver *self, const reel_replayer_desc *desc, reel_error *error);

/* Returns when the driver has finished the work of the current context. */
void replayer_wait_for_driver(const reel_replayer *replayer);

/* 0 for a context that is lost or gone. */
uint64_t replayer_canvas_area(const reel_replayer *replayer, uint32_t id);

/* The place in the list of the context whose canvas is a frame's main picture. */
size_t replayer_largest_canvas(const reel_replayer *replayer, const uint32_t *ids, size_t count);

#endif
