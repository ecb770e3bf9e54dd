/*
 * What the handlers of calls share. A handler checks in Chromium's order, so that a call with two faults
 * raises the same error, and changes nothing unless every check holds.
 */
#ifndef WEBGL_CALL_H
#define WEBGL_CALL_H

#include "webgl/access/notes.h"

struct webgl_call {
    webgl_context *context;
    const reel_function *function;
    const reel_value *args;
    reel_effect *effect;
    uint32_t new_id; /* For the object that it makes. */
};

typedef struct webgl_handler_row {
    reel_opcode opcode;
    webgl_handler *handle;
} webgl_handler_row;

/* Each ends with an empty row. */
extern const webgl_handler_row webgl_attachment_handlers[];
extern const webgl_handler_row webgl_blit_handlers[];
extern const webgl_handler_row webgl_buffer_handlers[];
extern const webgl_handler_row webgl_clear_handlers[];
extern const webgl_handler_row webgl_block_handlers[];
extern const webgl_handler_row webgl_buffer_binding_handlers[];
extern const webgl_handler_row webgl_buffer_setting_handlers[];
extern const webgl_handler_row webgl_feedback_handlers[];
extern const webgl_handler_row webgl_output_handlers[];
extern const webgl_handler_row webgl_sync_handlers[];
extern const webgl_handler_row webgl_context_handlers[];
extern const webgl_handler_row webgl_draw_handlers[];
extern const webgl_handler_row webgl_error_handlers[];
extern const webgl_handler_row webgl_extension_handlers[];
extern const webgl_handler_row webgl_framebuffer_handlers[];
extern const webgl_handler_row webgl_framebuffer_query_handlers[];
extern const webgl_handler_row webgl_object_handlers[];
extern const webgl_handler_row webgl_parameter_handlers[];
extern const webgl_handler_row webgl_program_handlers[];
extern const webgl_handler_row webgl_query_handlers[];
extern const webgl_handler_row webgl_read_handlers[];
extern const webgl_handler_row webgl_reflection_handlers[];
extern const webgl_handler_row webgl_renderbuffer_handlers[];
extern const webgl_handler_row webgl_shader_handlers[];
extern const webgl_handler_row webgl_texture_handlers[];
extern const webgl_handler_row webgl_texture_level_handlers[];
extern const webgl_handler_row webgl_texture_parameter_handlers[];
extern const webgl_handler_row webgl_sampler_handlers[];
extern const webgl_handler_row webgl_upload_handlers[];
extern const webgl_handler_row webgl_compressed_handlers[];
extern const webgl_handler_row webgl_copy_handlers[];
extern const webgl_handler_row webgl_uniform_handlers[];
extern const webgl_handler_row webgl_vertex_handlers[];

static inline const webgl_backend *backend_of(const webgl_context *context) {
    return context->session->backend;
}

/* Notes a write to a slot that the back end follows, and tells it. */
static inline void publish(webgl_context *context, uint32_t owner, slot_kind kind, uint32_t index) {
    note_write(context, owner, kind, index);
    backend_of(context)->state_changed(context, kind, index);
}

/* Arguments */

static inline uint32_t arg_uint(const webgl_call *call, size_t index) {
    return (uint32_t)call->args[index].integer;
}

static inline int32_t arg_int(const webgl_call *call, size_t index) {
    return (int32_t)call->args[index].integer;
}

static inline float arg_float(const webgl_call *call, size_t index) {
    return (float)call->args[index].number;
}

/* A float or an integer, by the kind of the parameter. */
static inline webgl_scalar arg_scalar(const webgl_call *call, size_t index) {
    return call->args[index].type == REEL_TYPE_NUMBER ? (webgl_scalar){.real = arg_float(call, index)}
                                                      : (webgl_scalar){.integer = arg_int(call, index)};
}

/* GL_FLOAT, GL_INT or GL_UNSIGNED_INT, for a kind of number or of list. */
static inline uint32_t base_type_of(reel_kind kind) {
    if (kind == REEL_KIND_FLOAT || kind == REEL_KIND_FLOATS) {
        return GL_FLOAT;
    }
    return kind == REEL_KIND_UINT || kind == REEL_KIND_UINTS ? GL_UNSIGNED_INT : GL_INT;
}

static inline bool call_is(const webgl_call *call, reel_opcode opcode) {
    return call->function->opcode == opcode;
}

/* Whether the caller lacks this argument. Notes it in the effect. */
static inline bool arg_is_missing(const webgl_call *call, size_t index) {
    bool missing = call->args[index].type == REEL_TYPE_MISSING;
    call->effect->missing |= missing;
    return missing;
}

/* Notes the objects that the call names. */
void note_arguments(const webgl_call *call);

/* Errors */

/* Raises `error` unless `holds`. Returns `holds`, so that checks chain with &&. */
static inline bool require(const webgl_call *call, bool holds, uint32_t error, const char *reason) {
    if (__builtin_expect(!holds, 0)) {
        call->effect->error = error;
        call->effect->reason = reason;
    }
    return holds;
}

static inline bool require_enum(const webgl_call *call, bool holds, const char *reason) {
    return require(call, holds, GL_INVALID_ENUM, reason);
}

static inline bool require_value(const webgl_call *call, bool holds, const char *reason) {
    return require(call, holds, GL_INVALID_VALUE, reason);
}

static inline bool require_state(const webgl_call *call, bool holds, const char *reason) {
    return require(call, holds, GL_INVALID_OPERATION, reason);
}

/* A 64-bit offset or size must fit a positive 32-bit integer. */
static inline bool require_offset(const webgl_call *call, int64_t offset) {
    return require_value(call, offset >= 0, "an offset or size is negative") &&
           require_state(call, offset <= INT32_MAX, "an offset or size does not fit 32 bits");
}

static inline void allow_error(const webgl_call *call, uint32_t error, const char *reason) {
    call->effect->optional_error = error;
    call->effect->reason = reason;
}

static inline bool has_failed(const webgl_call *call) {
    return call->effect->error != GL_NO_ERROR;
}

/* Stops the replay unless `allocated`. Returns `allocated`. */
bool require_memory(webgl_context *context, bool allocated);

/* Answers. Before its handler runs, a call's answer is null, false or 0. */

static inline void answer(const webgl_call *call, reel_value value) {
    call->effect->result = value;
}

static inline void answer_enum(const webgl_call *call, uint32_t value, reel_group group) {
    answer(call, value_integer(value));
    call->effect->result_group = group;
}

static inline void answer_chosen(const webgl_call *call, reel_value value) {
    answer(call, value);
    call->effect->answer = REEL_ANSWER_CHOSEN;
}

/* For an answer that is one of several right ones. */
static inline void answer_allowed(const webgl_call *call, reel_value value) {
    answer(call, value);
    call->effect->answer = REEL_ANSWER_ALLOWED;
}

/* The same, saying which the others are. */
static inline void answer_freely(const webgl_call *call, reel_value value, webgl_freedom freedom) {
    answer(call, value);
    call->effect->answer = freedom == FREEDOM_ANY ? REEL_ANSWER_CHOSEN : REEL_ANSWER_ALLOWED;
    call->context->session->freedom = freedom;
}

static inline void answer_object(const webgl_call *call, const void *object) {
    answer(call, webgl_id(object) ? value_object(webgl_id(object)) : (reel_value){0});
}

/* Answers with a copy of the bytes. */
void answer_copy(const webgl_call *call, reel_type type, const void *data, size_t size);

/* Answers with one value, or an array of several, of GL_FLOAT, GL_INT, GL_UNSIGNED_INT or GL_BOOL. */
void answer_scalars(const webgl_call *call, uint32_t type, const webgl_scalar *scalars, uint32_t count);

/* Answers with printed text, as the implementation's own choice. */
void answer_text(const webgl_call *call, reel_type type, const char *format, ...) REEL_PRINTF(3);

/* The session's scratch memory, emptied. It holds what the effect points to. */
bytes *empty_scratch(webgl_context *context);

/* `size` uninitialised bytes of scratch memory, or NULL after stopping the replay. */
void *take_scratch(webgl_context *context, size_t size);

/* Accounts for storage that changes size. False, after stopping the replay, when it is past a limit. */
bool resize_storage(webgl_context *context, uint64_t old_size, uint64_t new_size);

#endif
