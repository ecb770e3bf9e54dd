/* Failures, scratch memory and the account of storage, for all handlers. */
#include "webgl/call.h"

#include <inttypes.h>

void webgl_fail(webgl_context *context, reel_status status, const char *format, ...) {
    reel_error *failure = &context->session->failure;
    if (failure->status != REEL_OK) {
        return;
    }
    bytes message = {0};
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(&message, format, arguments);
    va_end(arguments);
    reel_error_set(failure, status, "%s", bytes_text(&message));
    bytes_free(&message);
}

void webgl_out_of_memory(webgl_context *context) {
    if (context->session->failure.status == REEL_OK) {
        error_out_of_memory(&context->session->failure);
    }
}

bool require_memory(webgl_context *context, bool allocated) {
    if (!allocated) {
        webgl_out_of_memory(context);
    }
    return allocated;
}

bytes *empty_scratch(webgl_context *context) {
    context->session->scratch.size = 0;
    return &context->session->scratch;
}

void *take_scratch(webgl_context *context, size_t size) {
    void *memory = bytes_extend(empty_scratch(context), size);
    require_memory(context, memory != NULL);
    return memory;
}

void answer_copy(const webgl_call *call, reel_type type, const void *data, size_t size) {
    bytes *copy = empty_scratch(call->context);
    if (require_memory(call->context, bytes_append(copy, data, size))) {
        answer(call, value_bytes(type, copy->data, size));
    }
}

void answer_scalars(const webgl_call *call, uint32_t type, const webgl_scalar *scalars, uint32_t count) {
    if (count == 1 && type == GL_FLOAT) {
        answer(call, value_number(scalars->real));
    } else if (count == 1 && type == GL_UNSIGNED_INT) {
        answer(call, value_integer((uint32_t)scalars->integer));
    } else if (type == GL_UNSIGNED_INT) {
        answer_copy(call, REEL_TYPE_UINT32, scalars, count * sizeof *scalars);
    } else if (count == 1) {
        answer(call, type == GL_BOOL ? value_bool(scalars->integer) : value_integer(scalars->integer));
    } else if (type == GL_BOOL) {
        uint8_t truths[4];
        for (uint32_t i = 0; i < count; i++) {
            truths[i] = (uint8_t)scalars[i].integer;
        }
        answer_copy(call, REEL_TYPE_BOOLS, truths, count);
    } else {
        answer_copy(call, type == GL_FLOAT ? REEL_TYPE_FLOAT32 : REEL_TYPE_INT32, scalars,
                    count * sizeof *scalars);
    }
}

void answer_text(const webgl_call *call, reel_type type, const char *format, ...) {
    bytes *text = empty_scratch(call->context);
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(text, format, arguments);
    va_end(arguments);
    answer_freely(call, value_bytes(type, bytes_text(text), text->size), FREEDOM_ANY);
}

bool resize_storage(webgl_context *context, uint64_t old_size, uint64_t new_size) {
    uint64_t total = context->session->allocated_bytes - old_size + new_size;
    if (new_size > WEBGL_MAX_ALLOCATION) {
        webgl_fail(context, REEL_ERROR_LIMIT, "it needs %" PRIu64 " bytes in one piece; the limit is %d",
                   new_size, WEBGL_MAX_ALLOCATION);
        return false;
    }
    if (total > (uint64_t)WEBGL_MAX_GIGABYTES << 30) {
        webgl_fail(context, REEL_ERROR_LIMIT, "buffers and images are past the limit of %d GiB",
                   WEBGL_MAX_GIGABYTES);
        return false;
    }
    context->session->allocated_bytes = total;
    return true;
}
