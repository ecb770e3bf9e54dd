/* Finds XPD in a MAD of three lanes whose addends are products, however the source wrote it. */
#include "arb/vectorize/steps.h"

/* Sorts the values by lane. False if some lane of x, y and z is not theirs to have. */
static bool take_lanes(const machine *code, const machine_group *group, uint32_t by_lane[3]) {
    const machine_bundle *bundle = &code->bundles[code->values[group->values[0]].bundle];
    unsigned taken = 0;
    for (uint32_t i = 0; i < 3; i++) {
        unsigned lanes = bundle->file == FILE_OUTPUT ? code->values[group->values[i]].lanes : 1u << i;
        if (lanes != 1 && lanes != 2 && lanes != 4) {
            return false;
        }
        by_lane[lanes >> 1] = group->values[i];
    }
    for (uint32_t i = 0; i < bundle->count && bundle->file == FILE_TEMPORARY; i++) {
        taken |= code->values[bundle->values[i]].lanes;
    }
    return (taken & 7) == 0;
}

/* Whether the addend is minus the product of `a` and `b`, and nothing else reads it. */
static bool subtracts_product(const machine *code, ir_ref addend, ir_ref a, ir_ref b) {
    const machine_value *value = machine_value_of(code, addend);
    const ir_ref *in = value->node.operands;
    if (value->node.op != IR_MAD || value->node.saturate || in[2] != IR_ZERO || value->uses != 1) {
        return false;
    }
    bool same_factors = (ir_index(in[0]) == ir_index(a) && ir_index(in[1]) == ir_index(b)) ||
                        (ir_index(in[0]) == ir_index(b) && ir_index(in[1]) == ir_index(a));
    return same_factors && ir_is_negated(addend ^ in[0] ^ in[1] ^ a ^ b);
}

static void remove_from(uint32_t *values, uint32_t *count, uint32_t value) {
    for (uint32_t i = 0; i < *count; i++) {
        if (values[i] == value) {
            values[i] = values[--*count];
        }
    }
}

static void remove_value(machine *code, uint32_t index) {
    machine_group *group = &code->groups[code->values[index].group];
    machine_bundle *bundle = &code->bundles[code->values[index].bundle];
    remove_from(group->values, &group->count, index);
    remove_from(bundle->values, &bundle->count, index);
}

/* Lane i of XPD is a[i + 1] * b[i + 2] - a[i + 2] * b[i + 1]. `side` says which factor comes from `a`. */
static bool match(machine *code, const uint32_t by_lane[3], int side) {
    ir_ref a[3];
    ir_ref b[3];
    for (int lane = 0; lane < 3; lane++) {
        a[(lane + 1) % 3] = code->values[by_lane[lane]].node.operands[side];
        b[(lane + 2) % 3] = code->values[by_lane[lane]].node.operands[1 - side];
    }
    for (int lane = 0; lane < 3; lane++) {
        ir_ref addend = code->values[by_lane[lane]].node.operands[2];
        if (!subtracts_product(code, addend, a[(lane + 2) % 3], b[(lane + 1) % 3])) {
            return false;
        }
    }
    for (int lane = 0; lane < 3; lane++) {
        machine_value *value = &code->values[by_lane[lane]];
        remove_value(code, ir_index(value->node.operands[2]));
        value->node = (ir_node){IR_XPD, 2, .saturate = value->node.saturate, .operands = {a[lane], b[lane]}};
        value->lanes = 1 << lane;
    }
    return true;
}

void machine_match_cross_products(machine *code) {
    for (uint32_t position = 0; position < code->order_count; position++) {
        const machine_group *group = &code->groups[code->order[position]];
        uint32_t by_lane[3];
        if (group->count == 3 && machine_first_node(code, group)->op == IR_MAD &&
            take_lanes(code, group, by_lane) && !match(code, by_lane, 0)) {
            match(code, by_lane, 1);
        }
    }
}
