/* Whether and how two groups can be one instruction. */
#include "arb/vectorize/steps.h"

#include <string.h>

/* Ways to write a * b + c, as bits. Only the first applies to MIN and MAX. */
enum {
    SWAP_FACTORS = 1,
    NEGATE_FACTORS = 2,
    SWAP_TERMS = 4, /* When b is 1 or -1. */
    VARIANT_COUNT = 8
};

static unsigned pinned_lanes(const machine *code, const machine_bundle *bundle) {
    unsigned lanes = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        lanes |= code->values[bundle->values[i]].lanes;
    }
    return lanes;
}

bool machine_can_join(const machine *code, uint32_t a, uint32_t b, uint32_t extra) {
    const machine_bundle *first = &code->bundles[a];
    const machine_bundle *second = &code->bundles[b];
    if (a == b) {
        return first->count + extra <= 4;
    }
    return first->count + second->count + extra <= 4 &&
           (pinned_lanes(code, first) & pinned_lanes(code, second)) == 0;
}

void machine_join(machine *code, uint32_t into, uint32_t from) {
    machine_bundle *target = &code->bundles[into];
    machine_bundle *source = &code->bundles[from];
    if (into == from) {
        return;
    }
    for (uint32_t i = 0; i < source->count; i++) {
        code->values[source->values[i]].bundle = into;
        target->values[target->count++] = source->values[i];
    }
    source->count = 0;
}

/*
 * Joins on trial: the result and three operands of two groups make eight bundles at most. One is cleared for
 * every way of merging that is tried, so its size decides much of the compiler's speed.
 */
typedef struct trial {
    struct {
        uint32_t bundle;
        uint8_t leader;
        uint8_t count;
        uint8_t lanes;
    } entries[8];
    int count;
} trial;

static int trial_leader(const machine *code, trial *joins, uint32_t bundle) {
    int at = 0;
    while (at < joins->count && joins->entries[at].bundle != bundle) {
        at++;
    }
    if (at == joins->count) {
        joins->entries[at].bundle = bundle;
        joins->entries[at].leader = joins->count++;
        joins->entries[at].count = code->bundles[bundle].count;
        joins->entries[at].lanes = pinned_lanes(code, &code->bundles[bundle]);
    }
    while (joins->entries[at].leader != at) {
        at = joins->entries[at].leader;
    }
    return at;
}

static bool trial_join(const machine *code, trial *joins, uint32_t a, uint32_t b) {
    if (a == b) {
        return true;
    }
    if (code->bundles[a].file != FILE_TEMPORARY || code->bundles[b].file != FILE_TEMPORARY) {
        return false;
    }
    int first = trial_leader(code, joins, a);
    int second = trial_leader(code, joins, b);
    if (first == second) {
        return true;
    }
    bool lanes_clash = joins->entries[first].lanes & joins->entries[second].lanes;
    joins->entries[first].count += joins->entries[second].count;
    joins->entries[first].lanes |= joins->entries[second].lanes;
    joins->entries[second].leader = first;
    return joins->entries[first].count <= 4 && !lanes_clash;
}

static bool write_variant(const machine *code, const machine_group *group, int variant, ir_ref out[4][3]) {
    for (uint32_t i = 0; i < group->count; i++) {
        const ir_ref *in = code->values[group->values[i]].node.operands;
        ir_ref a = in[0];
        ir_ref b = in[1];
        out[i][2] = in[2];
        if (variant & SWAP_TERMS) {
            if (ir_unsigned(b) != IR_ONE) {
                return false;
            }
            out[i][2] = ir_neg_if(a, ir_is_negated(b));
            a = in[2];
            b = IR_ONE;
        }
        out[i][variant & SWAP_FACTORS] = ir_neg_if(a, variant & NEGATE_FACTORS);
        out[i][1 - (variant & SWAP_FACTORS)] = ir_neg_if(b, variant & NEGATE_FACTORS);
    }
    return true;
}

static bool has_plain_operands(const machine *code, const machine_group *group, const ir_ref operands[4][3]) {
    for (int operand = 0; operand < machine_first_node(code, group)->count; operand++) {
        ir_ref column[4];
        for (uint32_t i = 0; i < group->count; i++) {
            column[i] = operands[i][operand];
        }
        if (!machine_is_one_operand(code, column, group->count)) {
            return false;
        }
    }
    return true;
}

static uint32_t result_bundle(const machine *code, uint32_t group) {
    return code->values[code->groups[group].values[0]].bundle;
}

/* Checks the operands that the plan holds, and counts its joins. */
static bool is_feasible(const machine *code, merge_plan *plan) {
    trial joins = {0};
    plan->joins = 0;
    for (int operand = 0; operand < machine_first_node(code, &code->groups[plan->groups[0]])->count;
         operand++) {
        ir_ref a = plan->operands[0][0][operand];
        ir_ref b = plan->operands[1][0][operand];
        uint32_t first = machine_value_of(code, a)->bundle;
        uint32_t second = machine_value_of(code, b)->bundle;
        if ((!machine_is_constant(code, a) && ir_is_negated(a) != ir_is_negated(b)) ||
            !trial_join(code, &joins, first, second)) {
            return false;
        }
        plan->joins += first != second;
    }
    for (int side = 0; side < 2; side++) {
        if (!has_plain_operands(code, &code->groups[plan->groups[side]],
                                (const ir_ref(*)[3])plan->operands[side])) {
            return false;
        }
    }
    return trial_join(code, &joins, result_bundle(code, plan->groups[0]),
                      result_bundle(code, plan->groups[1]));
}

/* SWZ copies from one register with a sign for each lane, and can write 0, 1 and -1 beside it. */
static bool plan_extended_swizzle(const machine *code, merge_plan *plan) {
    const machine_bundle *source = NULL;
    for (int side = 0; side < 2; side++) {
        const machine_group *group = &code->groups[plan->groups[side]];
        for (uint32_t i = 0; i < group->count; i++) {
            const ir_ref *in = code->values[group->values[i]].node.operands;
            if (ir_unsigned(in[1]) != IR_ONE || in[2] != IR_ZERO) {
                return false;
            }
            if (ir_unsigned(in[0]) > IR_ONE) {
                const machine_bundle *bundle = machine_bundle_of(code, in[0]);
                if (source && source != bundle) {
                    return false;
                }
                source = bundle;
            }
        }
        write_variant(code, group, 0, plan->operands[side]);
    }
    trial joins = {0};
    plan->joins = 0;
    return trial_join(code, &joins, result_bundle(code, plan->groups[0]),
                      result_bundle(code, plan->groups[1]));
}

static bool are_alike(const machine *code, const machine_group *a, const machine_group *b) {
    if (a == b || a->count == 0 || b->count == 0 || a->count + b->count > 4 || a->phase != b->phase) {
        return false;
    }
    const ir_node *first = machine_first_node(code, a);
    const ir_node *second = machine_first_node(code, b);
    if (first->op != second->op || first->saturate != second->saturate || !ir_op_is_per_lane(first->op)) {
        return false;
    }
    ir_ref addresses[2] = {machine_address(code, a), machine_address(code, b)};
    return addresses[0] == addresses[1] || addresses[0] == IR_ZERO || addresses[1] == IR_ZERO;
}

bool machine_plan_merge(const machine *code, uint32_t first, uint32_t second, merge_plan *plan) {
    const machine_group *a = &code->groups[first];
    const machine_group *b = &code->groups[second];
    trial joins = {0};
    if (!are_alike(code, a, b) ||
        !trial_join(code, &joins, result_bundle(code, first), result_bundle(code, second))) {
        return false;
    }
    ir_op op = machine_first_node(code, a)->op;
    int variants = op == IR_MAD ? VARIANT_COUNT : op == IR_MIN || op == IR_MAX ? 2 : 1;
    merge_plan candidate = {.groups = {first, second}};
    bool found = false;
    for (int own = 0; own < variants && write_variant(code, a, own, candidate.operands[0]);
         own += SWAP_TERMS) {
        for (int other = 0; other < variants && write_variant(code, b, other, candidate.operands[1]);
             other++) {
            if (is_feasible(code, &candidate) && (!found || candidate.joins < plan->joins)) {
                *plan = candidate;
                found = true;
            }
            if (found && plan->joins == 0) {
                return true;
            }
        }
    }
    if (!found && op == IR_MAD && plan_extended_swizzle(code, &candidate)) {
        *plan = candidate;
        found = true;
    }
    return found;
}

static void join_temporaries(machine *code, uint32_t a, uint32_t b) {
    if (code->bundles[a].file == FILE_TEMPORARY && code->bundles[b].file == FILE_TEMPORARY) {
        machine_join(code, a, b);
    }
}

void machine_merge(machine *code, const merge_plan *plan) {
    machine_group *first = &code->groups[plan->groups[0]];
    machine_group *second = &code->groups[plan->groups[1]];
    for (int operand = 0; operand < machine_first_node(code, first)->count; operand++) {
        join_temporaries(code, machine_value_of(code, plan->operands[0][0][operand])->bundle,
                         machine_value_of(code, plan->operands[1][0][operand])->bundle);
    }
    join_temporaries(code, result_bundle(code, plan->groups[0]), result_bundle(code, plan->groups[1]));
    for (int side = 0; side < 2; side++) {
        const machine_group *group = side == 0 ? first : second;
        for (uint32_t i = 0; i < group->count; i++) {
            machine_value *value = &code->values[group->values[i]];
            memcpy(value->node.operands, plan->operands[side][i], sizeof plan->operands[side][i]);
            value->group = plan->groups[0];
        }
    }
    memcpy(first->values + first->count, second->values, second->count * sizeof *second->values);
    first->count += second->count;
    second->count = 0;
}
