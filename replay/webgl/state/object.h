/* What every kind of object has. */
#ifndef WEBGL_STATE_OBJECT_H
#define WEBGL_STATE_OBJECT_H

#include "webgl/profile.h"

#include <glreel/backend_work.h>

typedef struct webgl_context webgl_context;

/* The first member of each kind of object. */
typedef struct webgl_object {
    uint32_t id; /* As the caller gave it; 0 for a context's own vertex array. */
    reel_kind kind;
    webgl_context *context; /* NULL once its context was lost. */
    uint32_t uses;          /* Bindings and attachments, which keep a deleted object alive. */
    bool is_deleted;
    bool was_bound;
    void *native; /* For the back end. */
} webgl_object;

/* The id of any kind of object, or 0 for NULL. */
static inline uint32_t webgl_id(const void *object) {
    return object ? ((const webgl_object *)object)->id : 0;
}

#endif
