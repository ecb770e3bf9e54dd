/*
 * A linear scan over lanes. When a bundle is first written it takes the lowest register in which each of its
 * values finds a lane that is free from its own definition on, so unrelated scalars share registers.
 */
#include "arb/emit/assembly.h"

#include <stdlib.h>

/* Searching further back would make programs with thousands of live values slow to compile. */
enum {
    SEARCH_LIMIT = 512
};

typedef struct physical_register {
    uint32_t busy_until[4];   /* The last position that reads what the lane holds or is promised to. */
    uint32_t last_coordinate; /* The last position at which a texture instruction reads the register. */
} physical_register;

typedef struct value_life {
    uint32_t last_read;
    uint32_t last_coordinate;
} value_life;

typedef struct allocator {
    machine *code;
    value_life *lives;
    bool *is_placed; /* By bundle. */
    bytes registers;
} allocator;

static void measure_lives(const machine *code, value_life *lives) {
    for (uint32_t position = 0; position < code->order_count; position++) {
        const machine_group *group = &code->groups[code->order[position]];
        for (uint32_t i = 0; i < group->count; i++) {
            const ir_node *node = &code->values[group->values[i]].node;
            for (int j = 0; j < node->count; j++) {
                const machine_value *producer = machine_producer(code, node->operands[j]);
                if (!producer) {
                    continue;
                }
                value_life *life = &lives[producer - code->values];
                life->last_read = position;
                if (ir_op_is_texture_instruction(node->op)) {
                    life->last_coordinate = position;
                }
            }
        }
    }
}

/* Finds lanes for the values from `next` on. An instruction reads before it writes, so lives may touch. */
static bool find_lanes(const machine *code, const machine_bundle *bundle, const physical_register *candidate,
                       uint32_t next, unsigned taken, int lanes[4]) {
    if (next == bundle->count) {
        return true;
    }
    const machine_value *value = &code->values[bundle->values[next]];
    for (int lane = 0; lane < 4; lane++) {
        bool is_allowed = !(taken >> lane & 1) && (value->lanes == 0 || value->lanes >> lane & 1);
        lanes[next] = lane;
        if (is_allowed && candidate->busy_until[lane] <= code->groups[value->group].position &&
            find_lanes(code, bundle, candidate, next + 1, taken | 1u << lane, lanes)) {
            return true;
        }
    }
    return false;
}

static bool place_bundle(allocator *state, machine_bundle *bundle, const machine_group *writer) {
    machine *code = state->code;
    bool is_fetch = ir_op_is_fetch(machine_first_node(code, writer)->op);
    uint32_t count = BYTES_COUNT(&state->registers, physical_register);
    physical_register *chosen = NULL;
    int lanes[4];
    for (uint32_t index = count > SEARCH_LIMIT ? count - SEARCH_LIMIT : 0; !chosen; index++) {
        if (index == count && !bytes_append(&state->registers, &(physical_register){0}, sizeof *chosen)) {
            return false;
        }
        physical_register *candidate = &BYTES_ITEMS(&state->registers, physical_register)[index];
        /* Fetching into the register of a coordinate that is still to be used would add an indirection. */
        if (!(is_fetch && candidate->last_coordinate > writer->position) &&
            find_lanes(code, bundle, candidate, 0, 0, lanes)) {
            chosen = candidate;
            bundle->slot = index;
        }
    }
    for (uint32_t i = 0; i < bundle->count; i++) {
        const value_life *life = &state->lives[bundle->values[i]];
        code->values[bundle->values[i]].lanes = 1 << lanes[i];
        chosen->busy_until[lanes[i]] = life->last_read;
        if (life->last_coordinate > chosen->last_coordinate) {
            chosen->last_coordinate = life->last_coordinate;
        }
    }
    return true;
}

bool asm_allocate_registers(assembly *program, machine *code) {
    allocator state = {code, calloc(code->count, sizeof *state.lives), calloc(code->count, sizeof(bool))};
    bool done = state.lives && state.is_placed;
    if (done) {
        measure_lives(code, state.lives);
    }
    for (uint32_t position = 0; done && position < code->order_count; position++) {
        const machine_group *group = &code->groups[code->order[position]];
        uint32_t bundle = code->values[group->values[0]].bundle;
        if (code->bundles[bundle].file == FILE_TEMPORARY && !state.is_placed[bundle]) {
            state.is_placed[bundle] = true;
            done = place_bundle(&state, &code->bundles[bundle], group);
        }
    }
    program->temporaries = BYTES_COUNT(&state.registers, physical_register);
    bytes_free(&state.registers);
    free(state.lives);
    free(state.is_placed);
    return done;
}
