/* When a query's result or a fence is ready is the implementation's choice. These let a caller make it. */
#ifndef WEBGL_QUERIES_H
#define WEBGL_QUERIES_H

#include "webgl/call.h"

/* getQueryParameter. What was ready once stays so, whatever `is_ready` says. */
void query_answer(webgl_call *call, bool is_ready);

/* getSyncParameter and clientWaitSync, likewise. */
void sync_answer(webgl_call *call, bool is_signaled);

/* Sets the flag of a query or a fence that says that the page has been told. */
static inline void learn_readiness(const webgl_context *context, const webgl_object *object, bool *known,
                                   bool is_ready) {
    note_read(context, object->id, SLOT_READY, 0);
    if (is_ready && !*known) {
        note_modify(context, object->id, SLOT_READY, 0);
        *known = true;
    }
}

#endif
