/* Decides which calls of getError a trim keeps, so that each still finds what it found. */
#ifndef INSPECT_TRIM_PENDING_ERRORS_H
#define INSPECT_TRIM_PENDING_ERRORS_H

#include "base/arena.h"
#include "webgl/session.h"

/* A zeroed one knows of no error. */
typedef struct pending_errors {
    map origins; /* By context. */
    arena pool;
} pending_errors;

/* Follows the session's last call, and corrects `is_wanted` if that was getError. False when out of memory.
 */
bool pending_errors_follow(pending_errors *self, const webgl_session *session, const reel_record *record,
                           bool *is_wanted);

void pending_errors_free(pending_errors *self);

#endif
