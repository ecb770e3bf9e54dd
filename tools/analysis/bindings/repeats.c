/* Counts the calls of two frames by their hashes. */
#include "analysis/bindings/repeats.h"

#include "analysis/bindings/bindings.h"

#include <string.h>
#include <xxhash.h>

static uint64_t hash_value(const reel_value *value, uint64_t seed) {
    if (value->type >= REEL_TYPE_STRING && value->data) {
        return XXH3_64bits_withSeed(value->data, value->size, seed);
    }
    bool is_scalar = value->type >= REEL_TYPE_BOOL && value->type < REEL_TYPE_STRING;
    int64_t bits = is_scalar ? value->integer : value->type;
    return XXH3_64bits_withSeed(&bits, sizeof bits, seed);
}

/* What an engine would write into a buffer, with its commands unchanged. */
static bool is_data(const reel_function *function, size_t index) {
    reel_kind kind = function->parameters[index].kind;
    reel_opcode opcode = function->opcode;
    bool sets_value = (function->flags & REEL_FLAG_UNIFORM) ||
                      (opcode >= REEL_OP_vertexAttrib1f && opcode <= REEL_OP_vertexAttrib4fv) ||
                      (opcode >= REEL_OP_vertexAttribI4i && opcode <= REEL_OP_vertexAttribI4uiv);
    return (sets_value && index > 0) || kind == REEL_KIND_VIEW || kind == REEL_KIND_DATA ||
           kind == REEL_KIND_IMAGE;
}

call_hashes repeats_hash_call(const reel_record *record) {
    const reel_function *function = record->function;
    uint64_t command =
        hash_value(&(reel_value){.type = REEL_TYPE_INTEGER, .integer = function->opcode}, record->context);
    uint64_t data = 0;
    for (size_t i = 0; i < function->parameter_count; i++) {
        if (!is_data(function, i)) {
            command = hash_value(&record->args[i], command);
        } else if (!(function->flags & REEL_FLAG_QUERY)) {
            data = hash_value(&record->args[i], data);
        }
    }
    return (call_hashes){command, command ^ data};
}

bool repeats_add(repeat_finder *finder, uint64_t hash, bool *is_repeat) {
    uintptr_t count = (uintptr_t)map_get(&finder->current, hash) + 1;
    *is_repeat = count <= (uintptr_t)map_get(&finder->previous, hash);
    if (count == 1 && finder->current.count >= REEL_BINDINGS_MAX_DISTINCT) {
        return true;
    }
    return map_put(&finder->current, hash, (void *)count);
}

void repeats_end_frame(repeat_finder *finder) {
    map spare = finder->previous;
    finder->previous = finder->current;

    /* Wiping the table that one huge frame left would slow every frame after it. */
    if (spare.capacity > 8 * finder->previous.count) {
        map_free(&spare);
    } else if (spare.capacity) {
        memset(spare.entries, 0, spare.capacity * sizeof *spare.entries);
        spare.count = 0;
    }
    finder->current = spare;
}

void repeats_free(repeat_finder *finder) {
    map_free(&finder->previous);
    map_free(&finder->current);
}
