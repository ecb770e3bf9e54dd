/* Records to and from their encoding, which the wire and the file share. */
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "api/api.h"
#include "base/bytes.h"

enum {
    CODEC_MAX_PAYLOAD = 512 << 20,
    CODEC_MAX_RECORD = CODEC_MAX_PAYLOAD + (1 << 20),
    CODEC_MAX_JSON = 1 << 20,
    CODEC_LONG_RECORD = 0xFFFF,   /* In the length field: the length is in the next word. */
    CODEC_STORED = 0x100,         /* In a value's tag: its bytes are elsewhere in the file. */
    CODEC_STORED_SIZE = 32 << 10, /* The writer stores values of this size or more apart, once each. */
};

typedef struct record_header {
    uint32_t opcode;
    uint32_t header_words;
    uint32_t body_words;
} record_header;

/* False when `available` words do not hold the whole header. */
static inline bool codec_read_header(const uint32_t *words, size_t available, record_header *header) {
    if (available < 1) {
        return false;
    }
    *header = (record_header){words[0] & 0xFFFF, 1, words[0] >> 16};
    if (header->body_words == CODEC_LONG_RECORD) {
        if (available < 2) {
            return false;
        }
        header->header_words = 2;
        header->body_words = words[1];
    }
    return true;
}

static inline const reel_function *codec_function(uint32_t opcode) {
    return opcode < API_OPCODE_LIMIT ? api_required_functions[opcode] : reel_function_by_opcode(opcode);
}

/* The stored size of a tagged value of a type below REEL_TYPE_STRING. */
static inline uint32_t codec_small_size(reel_type type) {
    if (type == REEL_TYPE_NUMBER || type == REEL_TYPE_INTEGER) {
        return 8;
    }
    return type == REEL_TYPE_BOOL || type == REEL_TYPE_OBJECT ? 4 : 0;
}

/* How a file keeps large values apart from the records. The wire has none. */
typedef struct payload_store {
    void *user;
    /* Sets the data of `value`, whose type and size are known, from the block at `offset`. */
    reel_status (*load)(void *user, uint64_t offset, reel_value *value, reel_error *error);
    reel_status (*save)(void *user, const reel_value *value, uint64_t *offset, reel_error *error);
} payload_store;

/* Fills in the arguments and result of `record`, whose function is set. They point into `body`. */
reel_status codec_decode(reel_record *record, const uint32_t *body, size_t body_words,
                         const payload_store *store, reel_error *error);

/* Appends the record. After a failure `out` is as it was. */
reel_status codec_encode(const reel_record *record, bytes *out, const payload_store *store,
                         reel_error *error);

/* Whether a value suits a parameter of a kind that is stored with its type and size. */
reel_status codec_check_tagged(const reel_function *function, const reel_parameter *parameter,
                               const reel_value *value, reel_error *error);

/* The place in a stream of records. */
typedef struct record_cursor {
    uint64_t calls;
    uint64_t frames;
    uint32_t context;
} record_cursor;

/* Moves past a record. */
static inline void record_cursor_advance(record_cursor *cursor, const reel_record *record) {
    reel_opcode opcode = record->function->opcode;
    if (!(record->function->flags & REEL_FLAG_EVENT)) {
        cursor->calls++;
    } else if (opcode == REEL_OP_endFrame) {
        cursor->frames++;
    } else if (opcode == REEL_OP_createContext || opcode == REEL_OP_useContext) {
        cursor->context = (uint32_t)record->args[0].integer;
    }
}

/* Gives a decoded record its place, and moves past it. */
static inline void record_cursor_place(record_cursor *cursor, reel_record *record) {
    record->call = cursor->calls;
    record->frame = cursor->frames;
    record_cursor_advance(cursor, record);
    record->context = cursor->context;
}

#endif
