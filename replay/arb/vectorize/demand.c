/*
 * Reorders each phase so that a value is computed just before it is needed, which shortens lives where the
 * source computes everything up front. It is a depth-first walk from what nothing else in the phase reads.
 * The operand with the longest chain behind it goes first, while the fewest other values are waiting.
 */
#include "arb/vectorize/steps.h"

#include <stdlib.h>

typedef struct demand {
    uint32_t height; /* The longest chain of groups that leads to this one. */
    bool is_read_in_phase;
    bool is_placed;
} demand;

static void measure(const machine *code, demand *demands) {
    for (uint32_t position = 0; position < code->order_count; position++) {
        const machine_group *group = &code->groups[code->order[position]];
        demand *own = &demands[position];
        machine_group *producers[MACHINE_MAX_PRODUCERS];
        own->height = 1;
        for (uint32_t i = machine_list_producers(code, group, producers); i-- > 0;) {
            demand *operand = &demands[producers[i]->position];
            operand->is_read_in_phase |= producers[i]->phase == group->phase;
            own->height = operand->height >= own->height ? operand->height + 1 : own->height;
        }
    }
}

/* NULL when all that the group reads is placed. */
static machine_group *next_producer(const machine *code, const demand *demands, const machine_group *group) {
    machine_group *producers[MACHINE_MAX_PRODUCERS];
    machine_group *best = NULL;
    for (uint32_t i = machine_list_producers(code, group, producers); i-- > 0;) {
        const demand *operand = &demands[producers[i]->position];
        if (!operand->is_placed && (!best || operand->height >= demands[best->position].height)) {
            best = producers[i];
        }
    }
    return best;
}

static void walk(machine *code, demand *demands, uint32_t *stack) {
    uint32_t placed = 0;
    for (uint32_t root = 0; root < code->order_count; root++) {
        stack[0] = code->order[root];
        for (uint32_t depth = !demands[root].is_read_in_phase; depth > 0;) {
            const machine_group *group = &code->groups[stack[depth - 1]];
            const machine_group *producer = next_producer(code, demands, group);
            if (producer) {
                stack[depth++] = code->order[producer->position];
            } else {
                demands[group->position].is_placed = true;
                code->scratch[placed++] = stack[--depth];
            }
        }
    }
    for (uint32_t position = 0; position < code->order_count; position++) {
        code->order[position] = code->scratch[position];
        code->groups[code->order[position]].position = position;
    }
}

bool machine_order_by_demand(machine *code) {
    demand *demands = calloc(code->order_count + 1, sizeof *demands);
    uint32_t *stack = calloc(code->order_count + 1, sizeof *stack);
    bool done = demands && stack;
    if (done) {
        measure(code, demands);
        walk(code, demands, stack);
    }
    free(demands);
    free(stack);
    return done;
}
