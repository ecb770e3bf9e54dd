/*
 * Hardware of this kind runs a block of fetches, then a block of arithmetic, and counts each such pair as an
 * indirection. Even phases are fetches and odd ones arithmetic. The longest chain of dependent fetches fixes
 * their number, and each group then goes into the last phase that it can, which keeps values short-lived.
 */
#include "arb/vectorize/steps.h"

#include <stdlib.h>

static bool is_texture_instruction(const machine *code, const machine_group *group) {
    ir_op op = machine_first_node(code, group)->op;
    return ir_op_is_fetch(op) || op == IR_KIL;
}

/* Returns the last phase. */
static uint32_t assign_earliest(machine *code) {
    uint32_t last = 1;
    for (uint32_t position = 0; position < code->order_count; position++) {
        machine_group *group = &code->groups[code->order[position]];
        bool is_texture = is_texture_instruction(code, group);
        machine_group *producers[MACHINE_MAX_PRODUCERS];
        group->phase = is_texture ? 0 : 1;
        for (uint32_t i = machine_list_producers(code, group, producers); i-- > 0;) {
            uint32_t after = (producers[i]->phase | 1) + is_texture;
            group->phase = after > group->phase ? after : group->phase;
        }
        last = (group->phase | 1) > last ? group->phase | 1 : last;
    }
    return last;
}

static void assign_latest(machine *code, uint32_t last) {
    for (uint32_t position = 0; position < code->order_count; position++) {
        code->groups[code->order[position]].phase = last;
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

bool machine_sort_into_phases(machine *code) {
    uint32_t last = assign_earliest(code);
    assign_latest(code, last);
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
