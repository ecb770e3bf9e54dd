/*
 * A WebGL implementation that stands alone: calls go in, and answers and requests to a back end come out. A
 * session holds all the contexts of one page. "WebGL 6.8" and "ES 2.0, 3.7.1" name sections of the
 * specifications.
 */
#ifndef WEBGL_SESSION_H
#define WEBGL_SESSION_H

#include "base/map.h"
#include "webgl/backend.h"

#include <glreel/replay.h>

/* A page past one of these is refused. */
enum {
    WEBGL_MAX_CONTEXTS = 64,        /* That are not lost. */
    WEBGL_MAX_OBJECTS = 1 << 20,    /* At one time, with uniform locations and lost contexts. */
    WEBGL_MAX_ALLOCATION = 1 << 30, /* Bytes in one buffer or image. */
    WEBGL_MAX_GIGABYTES = 16,       /* In all of them together. */
};

/* How else another implementation may answer the last call. */
typedef enum webgl_freedom {
    FREEDOM_NONE,
    FREEDOM_ANY,
    FREEDOM_LIMIT,     /* With any value from the least that webgl_limits allows. */
    FREEDOM_MORE_BITS, /* A channel may have more bits than its format asks for. Depth needs only 16. */
    FREEDOM_MASK,      /* It may cut a mask to as few as 8 bits, or pass it through an int. */
    FREEDOM_REFERENCE, /* It may clamp a stencil reference when it is set, or only when it is used. */
    FREEDOM_ORDER,     /* Of a list of words. */
    FREEDOM_ONE,       /* With 1 for 0: a conservative test may say that samples passed. */
    FREEDOM_WAITED,    /* A fence may have become signaled during the wait, not before it. */
    FREEDOM_ZERO,      /* With 0 where there is nothing to tell of, as Chromium does. */
} webgl_freedom;

typedef struct webgl_call webgl_call;
typedef void webgl_handler(webgl_call *call);

typedef struct webgl_session {
    const webgl_backend *backend;
    webgl_context *context; /* The current one; NULL before the first. */
    map contexts;           /* By id. */
    map objects;            /* By id: each webgl_object that is not gone. */
    reel_error failure;     /* After one, the session takes no more calls. */
    void *user;
    struct shader_edits *edits; /* For the handlers of replay/play/edits. */

    /* What the last call did. */
    reel_effect effect;
    webgl_freedom freedom;
    webgl_access access; /* Empty unless `lists_access` is set. */
    bool lists_access;

    uint64_t allocated_bytes;
    bytes scratch; /* Holds what the effect points to. */
    reel_pixels_read read;
    size_t read_offset;                        /* Of its first pixel in the page's memory. */
    webgl_handler *handlers[API_OPCODE_LIMIT]; /* Whoever drives the session may put its own in. */
    uint8_t needed_extensions[API_OPCODE_LIMIT];
} webgl_session;

/* Borrows the back end. NULL when out of memory. */
webgl_session *webgl_session_create(const webgl_backend *backend);
void webgl_session_destroy(webgl_session *session);

/* What a page asks for with getContext. */
typedef struct webgl_context_desc {
    uint32_t id;
    int64_t width;
    int64_t height;
    bool antialias;
    webgl_drawing_buffer attributes; /* Its truth values alone count. */
} webgl_context_desc;

/* These two give the status of `session->failure`. The new context becomes the current one. */
reel_status webgl_create_context(webgl_session *session, const webgl_profile *profile,
                                 const webgl_context_desc *desc);

/* Runs a call, or an event other than createContext. An object that it makes gets the id `new_id`. */
reel_status webgl_execute(webgl_session *session, const reel_function *function, const reel_value *args,
                          uint32_t new_id);

/* Makes a context the current one. NULL when there is none with that id. */
webgl_context *webgl_use_context(webgl_session *session, uint32_t id);

/* NULL unless the id names an object of that kind. */
static inline void *webgl_find(const webgl_session *session, uint32_t id, reel_kind kind) {
    webgl_object *object = map_get(&session->objects, id);
    return object && object->kind == kind ? object : NULL;
}

/*
 * getParameter without a call: no error is raised. The answer is in `session->effect`. False for a name that
 * the context does not know.
 */
bool webgl_get_parameter(webgl_context *context, uint32_t name);

/* The names of all the state that getParameter answers, without limits and strings; 0 past the last. */
uint32_t webgl_state_parameter(size_t index);

#endif
