/* Turns the compiler's instructions, which name slots, into the public ones, which name registers. */
#include "api/api.h"
#include "arb/emit/assembly.h"

#include <string.h>

static bool takes_scalars(reel_arb_opcode opcode) {
    return opcode == REEL_ARB_ARL || opcode == REEL_ARB_RCP || opcode == REEL_ARB_RSQ ||
           opcode == REEL_ARB_EX2 || opcode == REEL_ARB_LG2 || opcode == REEL_ARB_POW ||
           opcode == REEL_ARB_SIN || opcode == REEL_ARB_COS;
}

/* The lanes that do not matter get whatever makes the text shortest. */
static void fill_swizzle(reel_arb_source *listed, const asm_source *source, reel_arb_opcode opcode) {
    bool is_extended = opcode == REEL_ARB_SWZ;
    bool in_order = !is_extended && !takes_scalars(opcode);
    for (int lane = 0; lane < 4; lane++) {
        in_order &= !(source->read >> lane & 1) || source->swizzle[lane] == lane;
    }
    uint8_t filler = is_extended ? REEL_ARB_SWIZZLE_ZERO : source->swizzle[__builtin_ctz(source->read)];
    for (int lane = 0; lane < 4; lane++) {
        listed->swizzle[lane] = in_order ? lane : source->read >> lane & 1 ? source->swizzle[lane] : filler;
    }
    listed->negated = source->negated && !is_extended ? 0xF : source->negated;
}

static reel_arb_source input_register(reel_stage stage, uint32_t slot, uint32_t point_coord_set) {
    if (stage == REEL_VERTEX) {
        return (reel_arb_source){REEL_ARB_FILE_ATTRIBUTE, slot};
    }
    if (slot == IR_FRAG_COORD) {
        return (reel_arb_source){REEL_ARB_FILE_POSITION};
    }
    if (slot == IR_FACING) {
        return (reel_arb_source){REEL_ARB_FILE_FACING};
    }
    if (slot == point_coord_set) {
        return (reel_arb_source){REEL_ARB_FILE_POINT_COORD};
    }
    return (reel_arb_source){REEL_ARB_FILE_TEXCOORD, slot};
}

static reel_arb_source source_register(const assembly *program, const asm_source *source,
                                       uint32_t point_coord_set) {
    switch (source->file) {
    case FILE_TEMPORARY:
        return (reel_arb_source){REEL_ARB_FILE_TEMPORARY, source->index};
    case FILE_CONSTANT:
        return (reel_arb_source){REEL_ARB_FILE_CONSTANT, source->index};
    case FILE_UNIFORM:
        return (reel_arb_source){REEL_ARB_FILE_LOCAL, program->registers[source->index],
                                 .is_relative = source->is_relative};
    default:
        return input_register(program->layout->shader->stage, source->index, point_coord_set);
    }
}

static reel_arb_destination destination_of(const asm_instruction *instruction) {
    static const reel_arb_file SINGLE_RESULTS[] = {[IR_POSITION] = REEL_ARB_FILE_POSITION,
                                                   [IR_POINT_SIZE] = REEL_ARB_FILE_POINT_SIZE,
                                                   [IR_DEPTH] = REEL_ARB_FILE_DEPTH};
    if (instruction->opcode == REEL_ARB_ARL) {
        return (reel_arb_destination){REEL_ARB_FILE_ADDRESS, .mask = 1};
    }
    if (instruction->file == FILE_NONE) {
        return (reel_arb_destination){REEL_ARB_FILE_NONE};
    }
    reel_arb_destination listed = {.mask = instruction->mask, .saturate = instruction->saturate};
    if (instruction->file == FILE_TEMPORARY) {
        listed.file = REEL_ARB_FILE_TEMPORARY;
        listed.index = instruction->index;
    } else if (instruction->index >= IR_TEXCOORD) {
        listed.file = REEL_ARB_FILE_TEXCOORD;
        listed.index = instruction->index - IR_TEXCOORD;
    } else if (instruction->index >= IR_COLOR) {
        listed.file = REEL_ARB_FILE_COLOR;
        listed.index = instruction->index - IR_COLOR;
    } else {
        listed.file = SINGLE_RESULTS[instruction->index];
    }
    return listed;
}

static reel_arb_instruction list_instruction(const assembly *program, const asm_instruction *instruction,
                                             uint32_t point_coord_set) {
    reel_arb_instruction listed = {instruction->opcode, destination_of(instruction),
                                   .source_count = instruction->source_count};
    for (int i = 0; i < instruction->source_count; i++) {
        listed.sources[i] = source_register(program, &instruction->sources[i], point_coord_set);
        fill_swizzle(&listed.sources[i], &instruction->sources[i], instruction->opcode);
    }
    if (asm_is_fetch(instruction->opcode)) {
        glsl_base sampler = arb_uniform_at(program->layout, instruction->sampler)->type.base;
        listed.texture_unit = program->registers[instruction->sampler];
        listed.texture_target = sampler == GLSL_SAMPLER_CUBE ? GL_TEXTURE_CUBE_MAP
                                : sampler == GLSL_SAMPLER_3D ? GL_TEXTURE_3D
                                                             : GL_TEXTURE_2D;
    }
    return listed;
}

static uint32_t features_of(const reel_arb_instruction *instruction) {
    bool is_derivative = instruction->opcode == REEL_ARB_DDX || instruction->opcode == REEL_ARB_DDY;
    uint32_t features = (uint32_t)is_derivative << REEL_ARB_DERIVATIVES;
    features |= (uint32_t)(instruction->opcode == REEL_ARB_TXL) << REEL_ARB_VERTEX_FETCH;
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        features |= (uint32_t)(instruction->sources[i].file == REEL_ARB_FILE_FACING) << REEL_ARB_FRONT_FACING;
    }
    return features;
}

static uint32_t find_point_coord_set(const reel_arb_shader *shader) {
    for (size_t i = 0; i < shader->binding_count; i++) {
        if (strcmp(shader->bindings[i].name, REEL_ARB_POINT_COORD_NAME) == 0) {
            return shader->bindings[i].index;
        }
    }
    return ASM_UNUSED;
}

bool asm_list_instructions(const assembly *program, arena *memory, reel_arb_shader *result) {
    result->instruction_count = asm_count(program);
    result->constant_count = BYTES_COUNT(&program->constants, asm_constant);
    reel_arb_instruction *instructions =
        arena_array(memory, result->instruction_count + 1, sizeof *instructions);
    float(*constants)[4] = arena_array(memory, result->constant_count + 1, sizeof *constants);
    if (!instructions || !constants) {
        return false;
    }
    uint32_t point_coord_set = find_point_coord_set(result);
    for (size_t i = 0; i < result->instruction_count; i++) {
        instructions[i] = list_instruction(program, asm_at(program, i), point_coord_set);
        result->features |= features_of(&instructions[i]);
    }
    /* ARB fills a short constant from (0, 0, 0, 1). */
    for (size_t i = 0; i < result->constant_count; i++) {
        const asm_constant *constant = &BYTES_ITEMS(&program->constants, asm_constant)[i];
        for (uint32_t lane = 0; lane < 4; lane++) {
            constants[i][lane] = lane < constant->count ? constant->values[lane] : (float)(lane == 3);
        }
    }
    result->instructions = instructions;
    result->constants = (const float(*)[4])constants;
    return true;
}
