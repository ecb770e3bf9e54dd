/* The interpreter's memory, and how paths part and meet. */
#include "shaders/analysis/flow.h"

#include <string.h>

_Noreturn void flow_abandon(flow *run) {
    longjmp(run->abandon, 1);
}

static void merge(flow *run, cell *into, const cell *from, uint32_t count, cell selector) {
    flow_spend(run, count / CELLS_PER_STEP);
    uint32_t version = flow_new_version(run);
    for (uint32_t i = 0; i < count; i++) {
        if (into[i].version != from[i].version) {
            into[i] = cell_select(into[i], from[i], selector);
            into[i].version = version;
        }
    }
}

region *flow_function(const flow *run) {
    region *each = run->innermost;
    while (each->kind != REGION_FUNCTION) {
        each = each->outer;
    }
    return each;
}

/* A `return` on one side does not bear on who runs the other, so it counts only once they have met. */
static void visit_both_sides(flow *run, cell condition, side_visitor *visit, void *user) {
    snapshot before = flow_new_snapshot(run);
    snapshot first_side = flow_new_snapshot(run);
    region *function = flow_function(run);
    cell guard_before = function->guard;
    flow_merge_into(run, &before, condition);

    visit(run, true, user);
    flow_merge_into(run, &first_side, condition);
    cell first_guard = function->guard;

    function->guard = guard_before;
    flow_restore(run, &before);
    visit(run, false, user);
    function->guard = cell_join(function->guard, first_guard);
    flow_merge_from(run, &first_side, condition);
}

cell *flow_repeat(flow *run, cell value, uint32_t count) {
    cell *result = flow_cells(run, count);
    for (uint32_t i = 0; i < count; i++) {
        result[i] = value;
    }
    return result;
}

uint32_t flow_push_cells(flow *run, uint32_t count) {
    uint32_t slot = run->variable_cells;
    if (count > MAX_VARIABLE_CELLS - slot) {
        flow_abandon(run);
    }
    flow_spend(run, count / CELLS_PER_STEP);
    run->variable_cells += count;
    uint32_t version = flow_new_version(run);
    cell *added = run->variables + slot;
    for (uint32_t i = 0; i < count; i++) {
        added[i] = (cell){.version = version};
    }
    return slot;
}

uint32_t flow_push_variable(flow *run, const glsl_variable *variable) {
    run->values[variable->index] = run->variables + run->variable_cells;
    return flow_push_cells(run, cell_count(variable->type));
}

snapshot flow_new_snapshot(flow *run) {
    return (snapshot){.cells = flow_cells(run, run->variable_cells), .count = run->variable_cells};
}

void flow_merge_into(flow *run, snapshot *paths, cell selector) {
    if (run->is_reached && paths->is_reached) {
        merge(run, paths->cells, run->variables, paths->count, selector);
    } else if (run->is_reached) {
        memcpy(paths->cells, run->variables, paths->count * sizeof(cell));
        paths->is_reached = true;
    }
}

void flow_merge_from(flow *run, const snapshot *paths, cell selector) {
    if (paths->is_reached && run->is_reached) {
        merge(run, run->variables, paths->cells, paths->count, selector);
    } else if (paths->is_reached) {
        flow_restore(run, paths);
    }
}

void flow_restore(flow *run, const snapshot *paths) {
    memcpy(run->variables, paths->cells, paths->count * sizeof(cell));
    run->is_reached = true;
}

void flow_enter(flow *run, region *entered, region_kind kind, cell guard) {
    *entered = (region){.kind = kind, .guard = guard, .outer = run->innermost};
    if (kind != REGION_BRANCH) {
        entered->exits = flow_new_snapshot(run);
    }
    run->innermost = entered;
}

void flow_leave(flow *run) {
    region *left = run->innermost;
    flow_merge_from(run, &left->exits, left->guard);
    run->is_reached |= left->has_sole_exit;
    run->innermost = left->outer;
}

reel_shader_variation flow_control(flow *run) {
    cell guard = {0};
    for (const region *each = run->innermost; each; each = each->outer) {
        flow_spend(run, 1);
        guard = cell_join(guard, each->guard);
    }
    return guard.variation;
}

void flow_fork(flow *run, cell condition, found_branch *record, bool may_write, side_visitor *visit,
               void *user) {
    if (!run->is_reached) {
        return;
    }
    bool may_be_true = !condition.is_known || condition.constant.i;
    bool may_be_false = !condition.is_known || !condition.constant.i;
    if (record) {
        reel_shader_branch *branch = &record->branch;
        record->is_live = true;
        flow_raise_kind(branch, condition);
        branch->may_be_taken |= may_be_true;
        branch->may_be_skipped |= may_be_false;
    }
    region inside;
    flow_enter(run, &inside, REGION_BRANCH, condition);
    if (condition.is_known) {
        visit(run, may_be_true, user);
    } else if (may_write) {
        visit_both_sides(run, condition, visit, user);
    } else {
        visit(run, true, user);
        visit(run, false, user);
    }
    flow_leave(run);
}
