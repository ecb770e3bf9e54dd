/* Counts the resources that a program uses, as the specifications count them. */
#include "arb/emit/assembly.h"
#include <stdlib.h>

/* For each temporary, the last indirection in which it was written, and in which arithmetic touched it. */
typedef struct temporary_history {
    uint32_t written;
    uint32_t touched;
} temporary_history;

static bool is_texture_instruction(reel_arb_opcode opcode) {
    return asm_is_fetch(opcode) || opcode == REEL_ARB_KIL;
}

/* By the rule in ARB_fragment_program's notes on texture indirections, which ignores write masks. */
static uint32_t count_indirections(const assembly *program, temporary_history *history) {
    uint32_t count = 1;
    for (size_t i = 0; i < asm_count(program); i++) {
        const asm_instruction *instruction = asm_at(program, i);
        const asm_source *sources = instruction->sources;
        temporary_history unused = {0};
        temporary_history *result =
            instruction->file == FILE_TEMPORARY ? &history[instruction->index] : &unused;
        if (is_texture_instruction(instruction->opcode)) {
            bool is_dependent =
                sources[0].file == FILE_TEMPORARY && history[sources[0].index].written == count;
            count += is_dependent || result->touched == count;
        } else {
            result->touched = count;
            for (int j = 0; j < instruction->source_count; j++) {
                if (sources[j].file == FILE_TEMPORARY) {
                    history[sources[j].index].touched = count;
                }
            }
        }
        result->written = count;
    }
    return count;
}

static void raise_to(uint32_t *count, uint32_t value) {
    *count = value > *count ? value : *count;
}

static bool count_instruction(assembly *program, const asm_instruction *instruction) {
    uint32_t *counts = program->counts.of;
    counts[is_texture_instruction(instruction->opcode) ? REEL_ARB_TEXTURE_INSTRUCTIONS
                                                       : REEL_ARB_ALU_INSTRUCTIONS]++;
    counts[REEL_ARB_ADDRESS_REGISTERS] |= instruction->opcode == REEL_ARB_ARL;
    if (asm_is_fetch(instruction->opcode)) {
        raise_to(&counts[REEL_ARB_TEXTURE_UNITS], program->registers[instruction->sampler] + 1);
    }
    if (instruction->file == FILE_OUTPUT && instruction->index >= IR_TEXCOORD) {
        raise_to(&counts[REEL_ARB_TEXTURE_COORDINATES], instruction->index - IR_TEXCOORD + 1);
    } else if (instruction->file == FILE_OUTPUT && instruction->index >= IR_COLOR) {
        raise_to(&counts[REEL_ARB_DRAW_BUFFERS], instruction->index - IR_COLOR + 1);
    }
    for (int i = 0; i < instruction->source_count; i++) {
        const asm_source *source = &instruction->sources[i];
        if (source->file != FILE_INPUT) {
            continue;
        }
        if (program->layout->shader->stage == REEL_FRAGMENT && source->index < IR_FRAG_COORD) {
            raise_to(&counts[REEL_ARB_TEXTURE_COORDINATES], source->index + 1);
        }
        if (!map_put(&program->inputs, source->index, program)) {
            return false;
        }
    }
    return true;
}

bool asm_count_resources(assembly *program) {
    uint32_t *counts = program->counts.of;
    temporary_history *history = calloc(program->temporaries + 1, sizeof *history);
    bool done = history != NULL;
    for (size_t i = 0; done && i < asm_count(program); i++) {
        done = count_instruction(program, asm_at(program, i));
    }
    if (done && program->layout->shader->stage == REEL_FRAGMENT) {
        counts[REEL_ARB_INDIRECTIONS] = count_indirections(program, history);
    }
    counts[REEL_ARB_INSTRUCTIONS] = asm_count(program);
    counts[REEL_ARB_TEMPORARIES] = program->temporaries;
    counts[REEL_ARB_LOCAL_PARAMETERS] = program->locals;
    counts[REEL_ARB_PARAMETERS] = program->locals + BYTES_COUNT(&program->constants, asm_constant);
    counts[REEL_ARB_ATTRIBUTES] = program->inputs.count;
    free(history);
    return done;
}
