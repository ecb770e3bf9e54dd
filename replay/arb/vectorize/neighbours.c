/*
 * Works from the outputs back. Groups that write to one bundle are tried first; merging them brings their
 * operands into one bundle, so the merging spreads towards the inputs. Scalar source is vectorised this way.
 */
#include "arb/vectorize/steps.h"

/* How far apart in the order two groups may be. These bound the work for each group. */
enum {
    BUNDLE_REACH = 256,
    STRANGER_REACH = 48,
    ROUNDS = 2
};

static void mark_producers(machine *code, const machine_group *group) {
    machine_group *producers[MACHINE_MAX_PRODUCERS];
    for (uint32_t i = machine_list_producers(code, group, producers); i-- > 0;) {
        producers[i]->mark = code->mark;
    }
}

/* Marks what the later group needs between the two, and says whether the earlier one is among it. */
static bool depends_on(machine *code, const machine_group *later, const machine_group *earlier) {
    code->mark++;
    mark_producers(code, later);
    for (uint32_t position = later->position - 1; position > earlier->position; position--) {
        const machine_group *between = &code->groups[code->order[position]];
        if (between->mark == code->mark) {
            mark_producers(code, between);
        }
    }
    return earlier->mark == code->mark;
}

/* Moves the marked groups in front of the one at `start`. */
static void hoist_marked(machine *code, uint32_t start, uint32_t end) {
    uint32_t next = start;
    uint32_t waiting = 0;
    for (uint32_t position = start; position < end; position++) {
        uint32_t group = code->order[position];
        if (code->groups[group].mark == code->mark) {
            code->order[next++] = group;
        } else {
            code->scratch[waiting++] = group;
        }
    }
    for (uint32_t i = 0; i < waiting; i++) {
        code->order[next++] = code->scratch[i];
    }
    for (uint32_t position = start; position < end; position++) {
        code->groups[code->order[position]].position = position;
    }
}

static bool try_merge(machine *code, uint32_t a, uint32_t b, int max_joins) {
    bool in_order = code->groups[a].position < code->groups[b].position;
    uint32_t first = in_order ? a : b;
    uint32_t second = in_order ? b : a;
    uint32_t start = code->groups[first].position;
    uint32_t end = code->groups[second].position;
    merge_plan plan;
    if (end - start > BUNDLE_REACH || !machine_plan_merge(code, first, second, &plan) ||
        plan.joins > max_joins || depends_on(code, &code->groups[second], &code->groups[first])) {
        return false;
    }
    machine_merge(code, &plan);
    hoist_marked(code, start, end);
    return true;
}

static bool merge_within_bundle(machine *code, uint32_t group) {
    const machine_bundle *bundle = &code->bundles[code->values[code->groups[group].values[0]].bundle];
    for (uint32_t i = 0; i < bundle->count; i++) {
        if (try_merge(code, group, code->values[bundle->values[i]].group, 3)) {
            return true;
        }
    }
    return false;
}

static bool merge_with_stranger(machine *code, uint32_t group, int max_joins) {
    uint32_t position = code->groups[group].position;
    for (uint32_t distance = 1; distance <= STRANGER_REACH && distance <= position; distance++) {
        if (try_merge(code, group, code->order[position - distance], max_joins)) {
            return true;
        }
    }
    return false;
}

static void compact(machine *code) {
    uint32_t kept = 0;
    for (uint32_t position = 0; position < code->order_count; position++) {
        machine_group *group = &code->groups[code->order[position]];
        if (group->count) {
            group->position = kept;
            code->order[kept++] = code->order[position];
        }
    }
    code->order_count = kept;
}

/* With `max_joins` below 0, strangers are left alone. Each merge empties a group, so this ends. */
static void sweep(machine *code, int max_joins) {
    compact(code);
    for (uint32_t position = code->order_count; position > 0;) {
        uint32_t group = code->order[position - 1];
        bool can_grow = code->groups[group].count > 0 && code->groups[group].count < 4 &&
                        ir_op_is_per_lane(machine_first_node(code, &code->groups[group])->op);
        if (!can_grow || !(merge_within_bundle(code, group) ||
                           (max_joins >= 0 && merge_with_stranger(code, group, max_joins)))) {
            position--;
        }
    }
}

void machine_merge_neighbours(machine *code, bool strangers) {
    sweep(code, -1);
    for (int round = 0; round < ROUNDS; round++) {
        sweep(code, strangers ? 3 : -1);
    }
    compact(code);
}
