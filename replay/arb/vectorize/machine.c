/* Runs the steps of vectorising in order, and copies and frees a machine. */
#include "arb/vectorize/steps.h"

#include <stdlib.h>
#include <string.h>

bool machine_vectorize(machine *code, const ir_graph *graph, machine_strategy strategy) {
    if (!machine_import(code, graph)) {
        return false;
    }
    machine_merge_shapes(code);
    machine_match_cross_products(code);
    if (!machine_gather(code) || !machine_sort_into_phases(code, strategy.fetches_per_block)) {
        return false;
    }
    machine_merge_neighbours(code, strategy.merge_strangers);
    return true;
}

static void *copy_of(const void *items, size_t count, size_t item_size) {
    void *copy = malloc(count * item_size);
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

bool machine_copy(machine *copy, const machine *code) {
    *copy = *code;
    copy->values = copy_of(code->values, code->count, sizeof *code->values);
    copy->groups = copy_of(code->groups, code->count, sizeof *code->groups);
    copy->bundles = copy_of(code->bundles, code->count, sizeof *code->bundles);
    copy->order = copy_of(code->order, code->count, sizeof *code->order);
    copy->scratch = calloc(code->count, sizeof *code->scratch);
    return copy->values && copy->groups && copy->bundles && copy->order && copy->scratch;
}

void machine_free(machine *code) {
    free(code->values);
    free(code->groups);
    free(code->bundles);
    free(code->order);
    free(code->scratch);
    *code = (machine){0};
}

ir_ref machine_address(const machine *code, const machine_group *group) {
    for (uint32_t i = 0; i < group->count; i++) {
        const ir_node *node = &code->values[group->values[i]].node;
        for (int j = 0; j < node->count; j++) {
            ir_ref address = machine_bundle_of(code, node->operands[j])->address;
            if (address != IR_ZERO) {
                return address;
            }
        }
    }
    return IR_ZERO;
}

bool machine_is_one_operand(const machine *code, const ir_ref *refs, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        if (machine_value_of(code, refs[i])->bundle != machine_value_of(code, refs[0])->bundle ||
            (!machine_is_constant(code, refs[0]) && ir_is_negated(refs[i]) != ir_is_negated(refs[0]))) {
            return false;
        }
    }
    return true;
}

uint32_t machine_list_producers(const machine *code, const machine_group *group,
                                machine_group *producers[MACHINE_MAX_PRODUCERS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        const ir_node *node = &code->values[group->values[i]].node;
        for (int j = 0; j < node->count; j++) {
            const machine_value *producer = machine_producer(code, node->operands[j]);
            if (producer) {
                producers[count++] = &code->groups[producer->group];
            }
        }
    }
    return count;
}
