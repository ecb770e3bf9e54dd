/* What other calls need to know of buffers. */
#ifndef WEBGL_BUFFERS_H
#define WEBGL_BUFFERS_H

#include "webgl/call.h"

/* The highest of `count` indices from byte `offset` on, which lie inside the element buffer. */
uint32_t buffer_highest_index(webgl_buffer *buffer, uint32_t type, uint32_t offset, uint32_t count);

/* For pixels. The range lies inside the buffer. Reading is false after stopping the replay. */
bool buffer_read(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                 void *data);
void buffer_write(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                  uint32_t size);

/* That of the bound vertex array, or NULL. */
webgl_buffer *bound_element_buffer(const webgl_context *context);

/* The buffer at the target that an argument names. NULL after an error. */
webgl_buffer *arg_bound_buffer(const webgl_call *call, size_t index);

/* Whether it is bound for transform feedback and for something else too, which makes it unusable. */
bool buffer_is_bound_twice(const webgl_context *context, const webgl_buffer *buffer);

static inline bool require_not_captured(const webgl_call *call, const webgl_buffer *buffer) {
    if (is_noting(call->context) && webgl_is_2(call->context)) {
        note_read(call->context, note_bound(call->context, BINDING_FEEDBACK), SLOT_FEEDBACK_RANGE,
                  SLOT_EVERY);
    }
    return require_state(
        call, !call->context->feedback->range_mask || !buffer_is_bound_twice(call->context, buffer),
        "a buffer is bound for transform feedback and for something else");
}

/* getIndexedParameter. False for a name that is not about an indexed buffer binding. */
bool answer_about_range(const webgl_call *call, uint32_t name, uint32_t index);

#endif
