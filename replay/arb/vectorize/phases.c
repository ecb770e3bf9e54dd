/*
 * Hardware of this kind runs a block of fetches, then a block of arithmetic, and counts each such pair as an
 * indirection. Even phases are fetches and odd ones arithmetic. The longest chain of dependent fetches fixes
 * their number, and each group then goes into the last phase that it can.
 *
 * The results of a block are all live together. To save temporaries, blocks can be kept small instead, and
 * what reads a result then follows its block at once.
 */
#include "arb/vectorize/steps.h"

#include <stdlib.h>

typedef struct block_filler {
    uint32_t capacity; /* 0 for no limit. */
    uint32_t phase;
    uint32_t count;
} block_filler;

static bool is_texture_instruction(const machine *code, const machine_group *group) {
    return ir_op_is_texture_instruction(machine_first_node(code, group)->op);
}

static uint32_t block_for_fetch(block_filler *block, uint32_t earliest) {
    if (earliest > block->phase || block->count == block->capacity) {
        block->phase = earliest > block->phase ? earliest : block->phase + 2;
        block->count = 0;
    }
    block->count++;
    return block->phase;
}

/* Says which groups are to stay there, and returns the last phase. */
static uint32_t assign_earliest(machine *code, block_filler block, bool *stays) {
    uint32_t last = 1;
    for (uint32_t position = 0; position < code->order_count; position++) {
        uint32_t index = code->order[position];
        machine_group *group = &code->groups[index];
        bool is_texture = is_texture_instruction(code, group);
        machine_group *producers[MACHINE_MAX_PRODUCERS];
        group->phase = is_texture ? 0 : 1;
        for (uint32_t i = machine_list_producers(code, group, producers); i-- > 0;) {
            uint32_t after = (producers[i]->phase | 1) + is_texture;
            group->phase = after > group->phase ? after : group->phase;
            stays[index] |= stays[producers[i] - code->groups];
        }
        if (block.capacity && ir_op_is_fetch(machine_first_node(code, group)->op)) {
            group->phase = block_for_fetch(&block, group->phase);
            stays[index] = true;
        }
        last = (group->phase | 1) > last ? group->phase | 1 : last;
    }
    return last;
}

static void assign_latest(machine *code, uint32_t last, const bool *stays) {
    for (uint32_t position = 0; position < code->order_count; position++) {
        machine_group *group = &code->groups[code->order[position]];
        group->phase = stays[code->order[position]] ? group->phase | 1 : last;
    }
    for (uint32_t position = code->order_count; position-- > 0;) {
        machine_group *group = &code->groups[code->order[position]];
        bool is_texture = is_texture_instruction(code, group);
        machine_group *producers[MACHINE_MAX_PRODUCERS];
        group->phase -= is_texture;
        for (uint32_t i = machine_list_producers(code, group, producers); i-- > 0;) {
            uint32_t before = group->phase - is_texture;
            producers[i]->phase = before < producers[i]->phase ? before : producers[i]->phase;
        }
    }
}

static bool sort_by_phase(machine *code, uint32_t last) {
    uint32_t *starts = calloc((size_t)last + 2, sizeof *starts);
    if (!starts) {
        return false;
    }
    for (uint32_t position = 0; position < code->order_count; position++) {
        code->scratch[position] = code->order[position];
        starts[code->groups[code->order[position]].phase + 1]++;
    }
    for (uint32_t phase = 1; phase <= last; phase++) {
        starts[phase] += starts[phase - 1];
    }
    for (uint32_t position = 0; position < code->order_count; position++) {
        code->order[starts[code->groups[code->scratch[position]].phase]++] = code->scratch[position];
    }
    free(starts);
    return true;
}

bool machine_sort_into_phases(machine *code, uint32_t fetches_per_block) {
    bool *stays = calloc(code->count, sizeof *stays);
    if (!stays) {
        return false;
    }
    uint32_t last = assign_earliest(code, (block_filler){fetches_per_block}, stays);
    assign_latest(code, last, stays);
    free(stays);
    return sort_by_phase(code, last);
}
