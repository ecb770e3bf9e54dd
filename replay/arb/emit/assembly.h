/* A program as a list of instructions, and the steps from a vectorised machine to its text. */
#ifndef ARB_EMIT_ASSEMBLY_H
#define ARB_EMIT_ASSEMBLY_H

#include "arb/layout.h"
#include "arb/vectorize/machine.h"
#include "base/map.h"

typedef struct asm_source {
    register_file file;
    uint32_t index; /* A slot, or for a constant its place in `constants` once they are packed. */
    bool is_relative;
    uint8_t read;    /* The lanes that matter. */
    uint8_t negated; /* By lane. Only SWZ has some and not others. */
    uint8_t swizzle[4];
    float values[4]; /* Of a constant, by lane. */
} asm_source;

typedef struct asm_instruction {
    reel_arb_opcode opcode;
    bool saturate;
    register_file file;
    uint32_t index;
    uint8_t mask;
    uint8_t source_count;
    asm_source sources[3];
    uint32_t sampler; /* The slot, in a fetch. */
} asm_instruction;

typedef struct asm_constant {
    float values[4];
    uint32_t count;
} asm_constant;

#define ASM_UNUSED UINT32_MAX

typedef struct assembly {
    const arb_layout *layout;
    bytes instructions; /* Of asm_instruction. */
    bytes constants;    /* Of asm_constant. */
    uint32_t temporaries;
    /* By slot: the local parameter or the texture unit, or ASM_UNUSED. */
    uint32_t *registers;
    bool *in_array;         /* By slot: its variable is addressed relatively, and so is bound whole. */
    uint32_t direct_locals; /* These come first, and then the arrays. */
    uint32_t locals;
    reel_arb_counts counts;
    map inputs; /* The slots of the input registers that it reads, as keys. */
} assembly;

static inline size_t asm_count(const assembly *program) {
    return BYTES_COUNT(&program->instructions, asm_instruction);
}

static inline asm_instruction *asm_at(const assembly *program, size_t i) {
    return &BYTES_ITEMS(&program->instructions, asm_instruction)[i];
}

static inline bool asm_is_fetch(reel_arb_opcode opcode) {
    return opcode == REEL_ARB_TEX || opcode == REEL_ARB_TXB || opcode == REEL_ARB_TXP ||
           opcode == REEL_ARB_TXL;
}

/*
 * Runs the steps below, after which the machine is good only for machine_free. False when out of memory. The
 * assembly needs asm_free either way.
 */
bool asm_build(assembly *program, const arb_layout *layout, machine *code);
void asm_free(assembly *program);

/* registers.c: gives each temporary bundle a register, and its values their lanes. */
bool asm_allocate_registers(assembly *program, machine *code);

/* instructions.c */
bool asm_write_instructions(assembly *program, const machine *code);

/* constants.c */
bool asm_pack_constants(assembly *program);

/* bindings.c */
bool asm_number_uniforms(assembly *program);

/* counts.c */
bool asm_count_resources(assembly *program);

/* Appends an reel_arb_binding for all that the program uses. The names are the layout's. */
bool asm_list_bindings(const assembly *program, bytes *bindings);

/* list.c: gives the result, which has its bindings, its instructions and constants. */
bool asm_list_instructions(const assembly *program, arena *memory, reel_arb_shader *result);

/* text.c: the result has its bindings, obstacles and instructions. */
bool asm_print(const assembly *program, const reel_arb_shader *result, bytes *out);

#endif
