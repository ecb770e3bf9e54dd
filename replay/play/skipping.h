/* Lets a replayer run every record for its state, errors and answers, but change contents only for some. */
#ifndef PLAY_SKIPPING_H
#define PLAY_SKIPPING_H

#include "webgl/session.h"

/* These put requests that do nothing into a table. Drawing is draws, clears and blits. */
void skip_drawing_in(webgl_backend *table);
void skip_buffer_updates_in(webgl_backend *table);

/* A zeroed one skips nothing. */
typedef struct skipping {
    uint8_t *needed; /* A bit for each of the first `count` records. Later ones are all needed. */
    uint64_t count;
    uint64_t next;
    const webgl_backend *whole;
    webgl_backend sparing;
} skipping;

/* Takes `needed`, which is from malloc. The session has run no record yet. */
void skipping_begin(skipping *self, const webgl_session *session, uint8_t *needed, uint64_t count);

/* Call these around each record while `next < count`. */
void skipping_enter(skipping *self, webgl_session *session);

static inline void skipping_leave(const skipping *self, webgl_session *session) {
    session->backend = self->whole;
}

#endif
