/* A target that includes this has its input, a page's stream, mutated one whole record at a time. */
#ifndef FUZZ_RECORD_MUTATOR_H
#define FUZZ_RECORD_MUTATOR_H

#include "codec/codec.h"

#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum {
    SMALL = 20 /* Ids, sizes and offsets below this are the likely valid ones. */
};

static uint32_t likely_word(reel_group group, unsigned *seed) {
    if (group != REEL_GROUP_NONE && rand_r(seed) % 8) {
        return api_constants[rand_r(seed) % api_constant_count].value;
    }
    return rand_r(seed) % 16 ? rand_r(seed) % SMALL : (uint32_t)INT32_MAX * (1 + rand_r(seed) % 2);
}

static reel_value likely_value(const reel_parameter *parameter, unsigned *seed) {
    static const uint32_t words[SMALL] = {1, 1, 2, 0, 3};
    static const reel_type types[] = {
        [REEL_KIND_ANY] = REEL_TYPE_BOOLS,   [REEL_KIND_STRING] = REEL_TYPE_STRING,
        [REEL_KIND_JSON] = REEL_TYPE_JSON,   [REEL_KIND_FLOATS] = REEL_TYPE_FLOAT32,
        [REEL_KIND_INTS] = REEL_TYPE_INT32,  [REEL_KIND_ENUMS] = REEL_TYPE_UINT32,
        [REEL_KIND_VIEW] = REEL_TYPE_UINT8,  [REEL_KIND_DATA] = REEL_TYPE_UINT8,
        [REEL_KIND_IMAGE] = REEL_TYPE_IMAGE, [REEL_KIND_UINTS] = REEL_TYPE_UINT32,
    };
    static const char names[] = "[\"gl_Position\",\"a[1]\"]";
    if (parameter->kind == REEL_KIND_STRINGS) {
        return value_bytes(REEL_TYPE_JSON, names, strlen(names));
    }
    if (parameter->kind >= REEL_KIND_ANY) {
        return value_bytes(types[parameter->kind], words, rand_r(seed) % SMALL * sizeof *words);
    }
    uint32_t word = likely_word(parameter->group, seed);
    return parameter->kind == REEL_KIND_FLOAT ? value_number(word) : value_integer(word);
}

static void append_new_record(bytes *out, unsigned *seed) {
    reel_record record = {.function = &api_functions[rand_r(seed) % api_function_count]};
    for (size_t i = 0; i < record.function->parameter_count; i++) {
        record.args[i] = likely_value(&record.function->parameters[i], seed);
    }
    record.result = likely_value(&record.function->result, seed);
    codec_encode(&record, out, NULL, NULL);
}

/* The size of the record at `at`; 0 when there is no whole one. */
static size_t record_size(const uint8_t *data, size_t size, size_t at) {
    uint32_t header = 0;
    memcpy(&header, data + at, size - at < sizeof header ? 0 : sizeof header);
    size_t length = (1 + (size_t)(header >> 16)) * sizeof header;
    return length <= size - at ? length : 0;
}

static size_t choose_record(const uint8_t *data, size_t size, unsigned *seed) {
    size_t chosen = 0;
    size_t count = 0;
    for (size_t at = 0, length; (length = record_size(data, size, at)) > 0; at += length) {
        chosen = rand_r(seed) % ++count == 0 ? at : chosen;
    }
    return chosen;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    size_t at = choose_record(data, size, &seed);
    size_t length = record_size(data, size, at);
    size_t body_words = length / 4 - 1;
    size_t other = choose_record(data, size, &seed);
    bytes out = {0};
    bytes_append(&out, data, at + length);
    switch (length > 4 ? rand_r(&seed) % 7 : 0) {
    case 0:
        append_new_record(&out, &seed);
        break;
    case 1:
        bytes_append(&out, data + other, record_size(data, size, other));
        break;
    case 2:
        out.size = at;
        break;
    case 3: {
        uint32_t word = likely_word(rand_r(&seed) % 2 ? REEL_GROUP_ENUM : REEL_GROUP_NONE, &seed);
        memcpy(out.data + at + 4 * (1 + rand_r(&seed) % body_words), &word, sizeof word);
        break;
    }
    case 4: {
        /* Of the many constants, those that the input has already are the likeliest to suit. */
        size_t word = rand_r(&seed) % (size / 4);
        memcpy(out.data + at + 4 * (1 + rand_r(&seed) % body_words), data + 4 * word, 4);
        break;
    }
    default:
        LLVMFuzzerMutate((uint8_t *)out.data + at + 4, length - 4, length - 4);
    }
    bytes_append(&out, data + at + length, size - at - length);
    if (out.size > 0 && out.size <= max_size) {
        size = out.size;
        memcpy(data, out.data, size);
    }
    bytes_free(&out);
    return size;
}

#endif
