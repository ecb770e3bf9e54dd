/*
 * Flattens control flow. A jump saves the variables with the condition for getting there and ends its path.
 * A side of a branch that has ended adds nothing to the join, and the saved variables are joined when the
 * scope that they left ends, the earliest jump winning. So statements never need a predicate of their own.
 */
#include "arb/lower/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct flow_exit {
    struct flow_exit *earlier;
    ir_ref condition; /* Given that the scope is entered and no earlier exit is taken. */
    const ir_ref *cells;
} flow_exit;

static void mark_vectors(bool *starts, glsl_type type) {
    uint32_t scalars = glsl_type_scalars(type);
    if (!type.structure) {
        for (uint32_t i = 0; i < scalars; i++) {
            starts[i] = i % type.rows == 0;
        }
        return;
    }
    for (uint32_t element = 0; element < scalars; element += type.structure->scalars) {
        for (uint32_t i = 0; i < type.structure->field_count; i++) {
            const glsl_field *field = &type.structure->fields[i];
            mark_vectors(starts + element + field->offset, field->type);
        }
    }
}

size_t flow_push(lowering *state, glsl_type type, const ir_ref *value) {
    size_t first = flow_cell_count(state);
    size_t count = glsl_type_scalars(type);
    if (count == 0 || !lower_spend(state, count)) {
        return first;
    }
    ir_ref *cells = bytes_extend(&state->cells, count * sizeof *cells);
    bool *starts = bytes_extend(&state->vector_starts, count * sizeof *starts);
    if (!cells || !starts) {
        lower_out_of_memory(state);
        return first;
    }
    for (size_t i = 0; i < count; i++) {
        cells[i] = value ? value[i] : IR_ZERO;
    }
    mark_vectors(starts, type);
    return first;
}

void flow_pop(lowering *state, size_t cell_count) {
    if (!state->stopped) {
        state->cells.size = cell_count * sizeof(ir_ref);
        state->vector_starts.size = cell_count * sizeof(bool);
    }
}

static void copy_cells(ir_ref *to, const ir_ref *from, size_t count) {
    if (count) {
        memcpy(to, from, count * sizeof *to);
    }
}

/* Joins another path, which is taken on `condition`, with the running one. */
static void join(lowering *state, ir_ref condition, const ir_ref *other, size_t count) {
    ir_ref *cells = flow_cells(state);
    if (state->ended) {
        copy_cells(cells, other, count);
        state->ended = false;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (BYTES_ITEMS(&state->vector_starts, bool)[i]) {
            lower_next_vector(state);
        }
        if (other[i] != cells[i] && lower_spend(state, 1)) {
            cells[i] = ir_select(state->graph, condition, other[i], cells[i]);
        }
    }
}

void flow_begin_scope(lowering *state, flow_frame *frame, frame_kind kind) {
    *frame = (flow_frame){state->frame, kind, IR_ONE, flow_cell_count(state)};
    state->frame = frame;
}

void flow_end_scope(lowering *state, flow_frame *frame) {
    state->frame = frame->outer;
    flow_pop(state, frame->cell_count);
    for (const flow_exit *exit = frame->exits; exit && lower_spend(state, 1); exit = exit->earlier) {
        join(state, exit->condition, exit->cells, frame->cell_count);
    }
}

void flow_begin_branch(lowering *state, flow_frame *frame, ir_ref condition) {
    flow_begin_scope(state, frame, FRAME_BRANCH);
    frame->condition = condition;
    frame->other_side_ended = state->ended;
    /* Copying is quick and the memory comes back, so it is charged at a lower rate. */
    if (!lower_spend(state, frame->cell_count / 8)) {
        return;
    }
    frame->other_side = calloc(frame->cell_count + 1, sizeof(ir_ref));
    if (frame->other_side) {
        copy_cells(frame->other_side, flow_cells(state), frame->cell_count);
    } else {
        lower_out_of_memory(state);
    }
}

void flow_switch_sides(lowering *state, flow_frame *frame) {
    if (state->stopped) {
        return;
    }
    flow_pop(state, frame->cell_count);
    for (size_t i = 0; i < frame->cell_count; i++) {
        ir_ref first_side = flow_cells(state)[i];
        flow_cells(state)[i] = frame->other_side[i];
        frame->other_side[i] = first_side;
    }
    bool first_side_ended = state->ended;
    state->ended = frame->other_side_ended;
    frame->other_side_ended = first_side_ended;
    lower_next_vector(state);
    frame->condition = ir_not(state->graph, frame->condition);
}

void flow_end_branch(lowering *state, flow_frame *frame) {
    flow_end_scope(state, frame);
    if (!state->stopped && !frame->other_side_ended) {
        join(state, ir_not(state->graph, frame->condition), frame->other_side, frame->cell_count);
    }
    free(frame->other_side);
}

/* The condition for getting here from the start of `target`, or of the shader, but for exits to `target`. */
static ir_ref path_condition(lowering *state, const flow_frame *frame, const flow_frame *target) {
    if (frame == target) {
        return IR_ONE;
    }
    /* From the outside in, so that neighbouring paths share the first terms. */
    ir_ref outer = path_condition(state, frame->outer, target);
    lower_spend(state, 1);
    return ir_and(state->graph, outer, frame->condition);
}

void flow_jump(lowering *state, frame_kind kind) {
    flow_frame *target = state->frame;
    while (target->kind != kind) {
        target = target->outer;
    }
    ir_ref *cells = lower_new_value(state, target->cell_count);
    flow_exit *exit = arena_alloc(&state->memory, sizeof *exit);
    if (!exit) {
        lower_out_of_memory(state);
    }
    if (!exit || !cells || state->ended) {
        return;
    }
    copy_cells(cells, flow_cells(state), target->cell_count);
    lower_next_vector(state);
    *exit = (flow_exit){target->exits, path_condition(state, state->frame, target), cells};
    target->exits = exit;
    target->condition = ir_and(state->graph, target->condition, ir_not(state->graph, exit->condition));
    state->ended = true;
}

void flow_discard(lowering *state) {
    lower_next_vector(state);
    ir_add_output(state->graph, IR_DISCARD, 0, path_condition(state, state->frame, NULL));
    state->ended = true;
}
