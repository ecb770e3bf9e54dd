/* Lowers statements: both sides of an `if` are run, and every case of a `switch`. */
#include "arb/lower/state.h"

static void lower_statement(lowering *state, const glsl_statement *statement);

static void lower_scoped(lowering *state, const glsl_statement *first) {
    size_t cell_count = flow_cell_count(state);
    lower_statements(state, first);
    flow_pop(state, cell_count);
}

static void lower_declaration(lowering *state, const glsl_statement *statement) {
    const glsl_variable *variable = statement->variable;
    if (variable->storage == GLSL_CONST) {
        return;
    }
    const ir_ref *value = statement->expression ? lower_expression(state, statement->expression) : NULL;
    state->homes[variable->index].cell = flow_push(state, variable->type, value);
}

static void lower_if(lowering *state, const glsl_statement *statement) {
    const ir_ref *condition = lower_expression(state, statement->expression);
    if (!condition) {
        return;
    }
    if (ir_is_constant(state->graph, *condition)) {
        lower_scoped(state, *condition == IR_ZERO ? statement->otherwise : statement->body);
        return;
    }
    flow_frame frame;
    flow_begin_branch(state, &frame, *condition);
    lower_statements(state, statement->body);
    flow_switch_sides(state, &frame);
    lower_statements(state, statement->otherwise);
    flow_end_branch(state, &frame);
}

static ir_ref equals_label(lowering *state, ir_ref value, const glsl_statement *label) {
    const ir_ref *constant = lower_expression(state, label->expression);
    return constant ? lower_compare(state->graph, GLSL_EQUAL, value, *constant) : IR_ZERO;
}

/* Whether the switch jumps to this label. */
static ir_ref jumps_to(lowering *state, const glsl_statement *statement, ir_ref value,
                       const glsl_statement *label) {
    if (label->expression) {
        return equals_label(state, value, label);
    }
    ir_ref has_match = IR_ZERO;
    for (const glsl_statement *at = statement->body; at; at = at->next) {
        if (at->kind == GLSL_CASE && at->expression) {
            has_match = ir_or(state->graph, has_match, equals_label(state, value, at));
        }
    }
    return ir_not(state->graph, has_match);
}

/* Runs the statements up to the next label. The switch has declared their variables. */
static void lower_case(lowering *state, const glsl_statement *at) {
    for (; at && at->kind != GLSL_CASE && !state->ended && lower_enter(state); at = at->next) {
        if (at->kind != GLSL_DECLARATION) {
            lower_statement(state, at);
        } else if (at->expression && at->variable->storage != GLSL_CONST) {
            place variable = {.type = at->variable->type, .offset = state->homes[at->variable->index].cell};
            lower_store(state, &variable, lower_expression(state, at->expression));
        }
        lower_leave(state);
    }
}

/* Each case is an `if`, entered by those who jump to it or fall through to it. */
static void lower_cases(lowering *state, const glsl_statement *statement, ir_ref value) {
    ir_ref enters = IR_ZERO;
    for (const glsl_statement *at = statement->body; at && !state->ended && lower_spend(state, 1);
         at = at->next) {
        if (at->kind != GLSL_CASE) {
            continue;
        }
        lower_next_vector(state);
        enters = ir_or(state->graph, enters, jumps_to(state, statement, value, at));
        if (enters == IR_ONE) {
            lower_case(state, at->next);
        } else if (enters != IR_ZERO && at->next && at->next->kind != GLSL_CASE) {
            flow_frame frame;
            flow_begin_branch(state, &frame, enters);
            lower_case(state, at->next);
            enters = state->ended ? IR_ZERO : enters;
            flow_switch_sides(state, &frame);
            flow_end_branch(state, &frame);
        }
    }
}

static void lower_switch(lowering *state, const glsl_statement *statement) {
    const ir_ref *value = lower_expression(state, statement->expression);
    if (!value) {
        return;
    }
    flow_frame frame;
    flow_begin_scope(state, &frame, FRAME_BREAKABLE);
    for (const glsl_statement *at = statement->body; at && lower_spend(state, 1); at = at->next) {
        if (at->kind == GLSL_DECLARATION && at->variable->storage != GLSL_CONST) {
            state->homes[at->variable->index].cell = flow_push(state, at->variable->type, NULL);
        }
    }
    lower_cases(state, statement, *value);
    flow_end_scope(state, &frame);
}

static void lower_return(lowering *state, const glsl_statement *statement) {
    if (statement->expression) {
        const ir_ref *value = lower_expression(state, statement->expression);
        place result = {.type = statement->expression->type, .offset = state->result_cell};
        if (result.type.base != GLSL_VOID) {
            lower_store(state, &result, value);
        }
    }
    flow_jump(state, FRAME_FUNCTION);
}

static void lower_statement(lowering *state, const glsl_statement *statement) {
    switch (statement->kind) {
    case GLSL_BLOCK:
        lower_scoped(state, statement->body);
        break;
    case GLSL_DECLARATION:
        lower_declaration(state, statement);
        break;
    case GLSL_EXPRESSION:
        lower_expression(state, statement->expression);
        break;
    case GLSL_IF:
        lower_if(state, statement);
        break;
    case GLSL_LOOP:
        lower_loop(state, statement);
        break;
    case GLSL_RETURN:
        lower_return(state, statement);
        break;
    case GLSL_BREAK:
        flow_jump(state, FRAME_BREAKABLE);
        break;
    case GLSL_CONTINUE:
        flow_jump(state, FRAME_ITERATION);
        break;
    case GLSL_DISCARD:
        flow_discard(state);
        break;
    case GLSL_SWITCH:
        lower_switch(state, statement);
        break;
    case GLSL_CASE:
        break;
    }
}

void lower_statements(lowering *state, const glsl_statement *first) {
    for (const glsl_statement *at = first; at && !state->ended && lower_enter(state); at = at->next) {
        if (state->loop_depth == 0) {
            state->position = at->position;
        }
        lower_statement(state, at);
        lower_leave(state);
    }
}

const ir_ref *lower_function(lowering *state, const glsl_function *function) {
    size_t outer_result = state->result_cell;
    place result = {.type = function->result, .offset = flow_push(state, function->result, NULL)};
    state->result_cell = result.offset;

    flow_frame frame;
    flow_begin_scope(state, &frame, FRAME_FUNCTION);
    lower_statements(state, function->body);
    flow_end_scope(state, &frame);

    const ir_ref *value = lower_load(state, &result);
    flow_pop(state, result.offset);
    state->result_cell = outer_result;
    return value;
}
