/* Brings each operand of a dot product or a fetch into one register. */
#include "arb/vectorize/steps.h"
#include "base/arena.h"
#include "base/map.h"

#include <string.h>

/* What an operand became, for the next instruction that reads the same values. */
typedef struct gathered {
    ir_ref before[4];
    ir_ref after[4];
} gathered;

typedef struct gatherer {
    machine *code;
    uint32_t order_count; /* Of the new order, which is in code->scratch. */
    map known;
    arena memory;
} gatherer;

static bool is_temporary(const machine *code, ir_ref ref) {
    return machine_bundle_of(code, ref)->file == FILE_TEMPORARY;
}

/* How many different values would need a copy beside these two bundles. */
static uint32_t count_outsiders(const machine *code, const ir_ref *refs, uint32_t count, bool negated,
                                uint32_t a, uint32_t b) {
    uint32_t outsiders = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bundle = machine_value_of(code, refs[i])->bundle;
        bool is_outside = ir_is_negated(refs[i]) != negated || (bundle != a && bundle != b);
        for (uint32_t j = 0; j < i; j++) {
            is_outside &= refs[j] != refs[i];
        }
        outsiders += is_outside;
    }
    return outsiders;
}

/* Joins as many of the values' own bundles as leave room for copies of the rest. 0 if that is none. */
static uint32_t find_host(machine *code, const ir_ref *refs, uint32_t count, bool negated) {
    uint32_t host = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bundle = machine_value_of(code, refs[i])->bundle;
        uint32_t into = host ? host : bundle;
        if (is_temporary(code, refs[i]) && ir_is_negated(refs[i]) == negated &&
            machine_can_join(code, into, bundle, count_outsiders(code, refs, count, negated, into, bundle))) {
            machine_join(code, into, bundle);
            host = into;
        }
    }
    return host;
}

static void append_copy(gatherer *state, uint32_t first_copy, uint32_t copy) {
    machine *code = state->code;
    for (uint32_t earlier = first_copy; earlier < copy; earlier++) {
        merge_plan plan;
        if (machine_plan_merge(code, earlier, copy, &plan)) {
            machine_merge(code, &plan);
            return;
        }
    }
    code->scratch[state->order_count++] = copy;
}

static void bring_together(gatherer *state, ir_ref *refs, uint32_t count) {
    machine *code = state->code;
    int votes = 0;
    for (uint32_t i = 0; i < count; i++) {
        votes += is_temporary(code, refs[i]) ? (ir_is_negated(refs[i]) ? 1 : -1) : 0;
    }
    bool negated = votes > 0;
    uint32_t host = find_host(code, refs, count, negated);
    uint32_t first_copy = code->count;
    for (uint32_t i = 0; i < count; i++) {
        ir_ref source = refs[i];
        if (host && machine_value_of(code, source)->bundle == host && ir_is_negated(source) == negated) {
            continue;
        }
        ir_ref copy = machine_add_copy(code, ir_neg_if(source, negated), 0);
        host = host ? host : ir_index(copy);
        machine_join(code, host, ir_index(copy));
        for (uint32_t j = i; j < count; j++) {
            refs[j] = refs[j] == source ? ir_neg_if(copy, negated) : refs[j];
        }
    }
    for (uint32_t copy = first_copy; copy < code->count; copy++) {
        append_copy(state, first_copy, copy);
    }
}

static bool gather_operand(gatherer *state, ir_ref *refs, uint32_t count) {
    if (machine_is_one_operand(state->code, refs, count)) {
        return true;
    }
    gathered wanted;
    uint64_t key = 0;
    for (uint32_t i = 0; i < 4; i++) {
        wanted.before[i] = refs[i < count ? i : count - 1];
        key = key * 0x100000001B3u + wanted.before[i];
    }
    gathered *entry = map_get(&state->known, key);
    if (entry && memcmp(entry->before, wanted.before, sizeof wanted.before) == 0) {
        memcpy(refs, entry->after, count * sizeof *refs);
        return true;
    }
    bring_together(state, refs, count);
    for (uint32_t i = 0; i < 4; i++) {
        wanted.after[i] = refs[i < count ? i : count - 1];
    }
    entry = arena_alloc(&state->memory, sizeof *entry);
    if (entry) {
        *entry = wanted;
    }
    return entry && map_put(&state->known, key, entry);
}

static bool gather_group(gatherer *state, const machine_group *group) {
    ir_node *node = &state->code->values[group->values[0]].node;
    if (node->op == IR_DOT) {
        uint32_t half = node->count / 2;
        return gather_operand(state, node->operands, half) &&
               gather_operand(state, node->operands + half, node->count - half);
    }
    if (!ir_op_is_fetch(node->op)) {
        return true;
    }
    bool done = gather_operand(state, node->operands, node->count);
    for (uint32_t i = 1; i < group->count; i++) {
        memcpy(state->code->values[group->values[i]].node.operands, node->operands, sizeof node->operands);
    }
    return done;
}

bool machine_gather(machine *code) {
    gatherer state = {code};
    bool done = true;
    for (uint32_t position = 0; done && position < code->order_count; position++) {
        const machine_group *group = &code->groups[code->order[position]];
        if (group->count) {
            done = gather_group(&state, group);
            code->scratch[state.order_count++] = code->order[position];
        }
    }
    memcpy(code->order, code->scratch, state.order_count * sizeof *code->order);
    code->order_count = state.order_count;
    map_free(&state.known);
    arena_free(&state.memory);
    return done;
}
