/* What the targets that get records share. */
#ifndef FUZZ_RECORDS_H
#define FUZZ_RECORDS_H

#include "target.h"

#include <glreel/record.h>

static inline uint64_t digest_word(uint64_t digest, uint64_t word) {
    return (digest ^ word) * 0x100000001B3u;
}

/* Reads both ends of the data, so that ASan sees a value that overstates its size. */
static inline uint64_t digest_value(uint64_t digest, const reel_value *value) {
    digest = digest_word(digest, value->type);
    if (value->type >= REEL_TYPE_STRING && value->data && value->size > 0) {
        const uint8_t *data = value->data;
        must_hold((uintptr_t)data % 4 == 0, "data is aligned");
        return digest_word(digest, (uint64_t)value->size << 16 | data[0] << 8 | data[value->size - 1]);
    }
    bool is_whole_number =
        value->type == REEL_TYPE_BOOL || value->type == REEL_TYPE_OBJECT || value->type == REEL_TYPE_INTEGER;
    return is_whole_number ? digest_word(digest, (uint64_t)value->integer) : digest;
}

static inline uint64_t digest_record(uint64_t digest, const reel_record *record) {
    digest = digest_word(digest, record->function->opcode);
    digest = digest_word(digest_word(digest_word(digest, record->call), record->frame), record->context);
    for (uint32_t i = 0; i < record->function->parameter_count; i++) {
        digest = digest_value(digest, &record->args[i]);
    }
    return record->function->result.kind == REEL_KIND_VOID ? digest : digest_value(digest, &record->result);
}

#endif
