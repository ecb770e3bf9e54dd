/* Values of one origin and depth lie side by side in the order, and none of them depends on another. */
#include "arb/vectorize/steps.h"

enum {
    LONGEST_RUN = 24
};

static bool same_step(const machine *code, uint32_t a, uint32_t b) {
    return code->values[a].node.origin == code->values[b].node.origin &&
           code->values[a].depth == code->values[b].depth;
}

/* Merges that join no bundles go first, because they cannot stand in the way of others. */
static void merge_run(machine *code, const uint32_t *groups, uint32_t count) {
    for (int joins = 0; joins <= 3; joins += 3) {
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t j = i + 1; j < count; j++) {
                merge_plan plan;
                if (machine_plan_merge(code, groups[i], groups[j], &plan) && plan.joins <= joins) {
                    machine_merge(code, &plan);
                }
            }
        }
    }
}

void machine_merge_shapes(machine *code) {
    for (uint32_t start = 0, end = 0; start < code->order_count; start = end) {
        while (end < code->order_count && end - start < LONGEST_RUN &&
               same_step(code, code->order[start], code->order[end])) {
            end++;
        }
        merge_run(code, code->order + start, end - start);
    }
}
