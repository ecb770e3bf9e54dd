/* Reads the arguments and the result of a record from its words, in place. */
#include "codec/codec.h"

#include "api_plain_calls.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Records are read in place, which needs a little-endian machine."
#endif

typedef struct decoder {
    const reel_function *function;
    const uint32_t *end;
    const payload_store *store;
    reel_error *error;
    reel_status status;
} decoder;

/* Each step returns the first word that it left unread, or NULL after setting the status. */

static const uint32_t *fail(decoder *state, const reel_parameter *parameter, const char *problem) {
    state->status = reel_error_set(state->error, REEL_ERROR_FORMAT, "%s: %s %s", state->function->name,
                                   parameter->name, problem);
    return NULL;
}

static const uint32_t *fail_short(decoder *state, const reel_parameter *parameter) {
    return fail(state, parameter, "runs past the end of its record");
}

/* Turns the bytes of a small tagged value into the value itself. False when their size is wrong. */
static bool unpack_small(reel_value *value, const uint32_t *words) {
    uint32_t size = value->size;
    value->size = 0;
    value->integer = 0;
    if (size != codec_small_size(value->type)) {
        return false;
    }
    memcpy(&value->integer, words, size);
    return value->type != REEL_TYPE_BOOL || value->integer <= 1;
}

static const uint32_t *decode_tagged(decoder *state, const reel_parameter *parameter, const uint32_t *at,
                                     reel_value *value) {
    if (state->end - at < 2) {
        return fail_short(state, parameter);
    }
    bool is_stored = at[0] & CODEC_STORED;
    *value = (reel_value){.type = at[0] & ~(uint32_t)CODEC_STORED, .size = at[1]};
    at += 2;
    state->status = codec_check_tagged(state->function, parameter, value, state->error);
    if (state->status != REEL_OK) {
        return NULL;
    }
    if (is_stored && (!state->store || value->type < REEL_TYPE_STRING)) {
        return fail(state, parameter, "cannot be a stored value");
    }
    if (value->type == REEL_TYPE_MISSING) {
        return at;
    }
    size_t word_count = is_stored ? 2 : (value->size + 3) / 4;
    if (word_count > (size_t)(state->end - at)) {
        return fail_short(state, parameter);
    }
    if (is_stored) {
        uint64_t offset;
        memcpy(&offset, at, sizeof offset);
        state->status = state->store->load(state->store->user, offset, value, state->error);
    } else if (value->type >= REEL_TYPE_STRING) {
        value->data = at;
    } else if (!unpack_small(value, at)) {
        return fail(state, parameter, "is malformed");
    }
    return state->status == REEL_OK ? at + word_count : NULL;
}

static inline int scalar_length(reel_kind kind) {
    return kind == REEL_KIND_INT64 ? 2 : 1;
}

static inline __attribute__((always_inline)) reel_value decode_scalar(reel_kind kind, const uint32_t *at) {
    if (kind >= REEL_KIND_OBJECT) {
        return value_object(*at);
    }
    if (kind == REEL_KIND_FLOAT) {
        float number;
        memcpy(&number, at, sizeof number);
        return value_number(number);
    }
    if (kind == REEL_KIND_INT64) {
        return value_integer((int64_t)((uint64_t)at[1] << 32 | at[0]));
    }
    if (kind == REEL_KIND_BOOL) {
        return value_bool(*at != 0);
    }
    return value_integer(kind == REEL_KIND_INT ? (int64_t)(int32_t)*at : *at);
}

static inline const uint32_t *decode_value(decoder *state, const reel_parameter *parameter,
                                           const uint32_t *at, reel_value *value) {
    reel_kind kind = parameter->kind;
    if (kind >= REEL_KIND_ANY) {
        return decode_tagged(state, parameter, at, value);
    }
    if (state->end - at < scalar_length(kind)) {
        return fail_short(state, parameter);
    }
    *value = decode_scalar(kind, at);
    return at + scalar_length(kind);
}

/* Kept out of line, so that a plain call does not pay for its registers. */
__attribute__((noinline)) static reel_status decode_by_row(reel_record *record, const uint32_t *body,
                                                           size_t body_words, const payload_store *store,
                                                           reel_error *error) {
    const reel_function *function = record->function;
    decoder state = {function, body + body_words, store, error, REEL_OK};
    const uint32_t *at = body;
    for (size_t i = 0; at && i < function->parameter_count; i++) {
        at = decode_value(&state, &function->parameters[i], at, &record->args[i]);
    }
    if (at && function->result.kind != REEL_KIND_VOID) {
        decode_value(&state, &function->result, at, &record->result);
    }
    return state.status;
}

static inline __attribute__((always_inline)) void decode_scalars(const reel_kind *kinds, size_t count,
                                                                 const uint32_t *at, reel_value *values) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        values[i] = decode_scalar(kinds[i], at);
        at += scalar_length(kinds[i]);
    }
}

/* Most calls have no result and no tagged argument. With their kinds known, each argument is a few moves. */
#define DECODE_PLAIN_CALL(opcode, length, ...)                                                               \
    case opcode:                                                                                             \
        if (body_words >= (length)) {                                                                        \
            static const reel_kind kinds[] = {__VA_ARGS__};                                                  \
            decode_scalars(kinds, COUNT_OF(kinds), body, record->args);                                      \
            return REEL_OK;                                                                                  \
        }                                                                                                    \
        break;

reel_status codec_decode(reel_record *record, const uint32_t *body, size_t body_words,
                         const payload_store *store, reel_error *error) {
    record->result = (reel_value){0};
    switch (record->function->opcode) {
        API_PLAIN_CALLS(DECODE_PLAIN_CALL)
    default:
        break;
    }
    return decode_by_row(record, body, body_words, store, error);
}
