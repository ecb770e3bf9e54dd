/* Packs constants into few parameters: the operands with the most values first, each where it adds least. */
#include "arb/emit/assembly.h"

/* Looking at the latest vectors only keeps the work linear in a program with thousands of them. */
enum {
    SEARCH_LIMIT = 256
};

static uint32_t lane_of(const asm_constant *constant, float value) {
    uint32_t lane = 0;
    while (lane < constant->count && constant->values[lane] != value) {
        lane++;
    }
    return lane;
}

/* Adds the source's values, or their negatives, and sets its swizzle. False when they do not fit. */
static bool add_values(asm_constant *constant, asm_source *source, bool negate) {
    for (int lane = 0; lane < 4; lane++) {
        if (source->read >> lane & 1) {
            float value = negate && source->values[lane] != 0 ? -source->values[lane] : source->values[lane];
            uint32_t found = lane_of(constant, value);
            if (found == 4) {
                return false;
            }
            constant->values[found] = value;
            constant->count += found == constant->count;
            source->swizzle[lane] = found;
        }
    }
    source->negated = negate ? source->read : 0;
    return true;
}

static uint32_t count_values(const asm_source *source) {
    asm_constant alone = {0};
    asm_source copy = *source;
    add_values(&alone, &copy, false);
    return alone.count;
}

static bool place(bytes *constants, asm_source *source) {
    uint32_t count = BYTES_COUNT(constants, asm_constant);
    uint32_t best = count;
    uint32_t least_added = 5;
    bool best_negated = false;
    for (uint32_t index = count > SEARCH_LIMIT ? count - SEARCH_LIMIT : 0; index < count && least_added;
         index++) {
        const asm_constant *existing = &BYTES_ITEMS(constants, asm_constant)[index];
        for (int negate = 0; negate < 2; negate++) {
            asm_constant trial = *existing;
            if (add_values(&trial, source, negate) && trial.count - existing->count < least_added) {
                least_added = trial.count - existing->count;
                best = index;
                best_negated = negate;
            }
        }
    }
    if (best == count && !bytes_append(constants, &(asm_constant){0}, sizeof(asm_constant))) {
        return false;
    }
    source->index = best;
    return add_values(&BYTES_ITEMS(constants, asm_constant)[best], source, best_negated);
}

bool asm_pack_constants(assembly *program) {
    for (uint32_t width = 4; width > 0; width--) {
        for (size_t i = 0; i < asm_count(program); i++) {
            asm_instruction *instruction = asm_at(program, i);
            for (int j = 0; j < instruction->source_count; j++) {
                asm_source *source = &instruction->sources[j];
                if (source->file == FILE_CONSTANT && count_values(source) == width &&
                    !place(&program->constants, source)) {
                    return false;
                }
            }
        }
    }
    return true;
}
