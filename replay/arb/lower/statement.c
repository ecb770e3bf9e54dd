/* Lowers statements: both sides of an `if` are run, and loops are unrolled. */
#include "arb/lower/state.h"

#include "glsl/counter.h"

/* A loop that cannot be unrolled in full gets this share of the budgets, to leave some for finding others. */
enum {
    RUNAWAY_SHARE = 4
};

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

static void lower_iteration(lowering *state, const glsl_statement *statement, const glsl_counter *counter) {
    const glsl_variable *variable = counter->index;
    glsl_scalar index = counter->value;
    flow_frame frame;
    flow_begin_scope(state, &frame, FRAME_ITERATION);
    ir_ref value = ir_constant(state->graph, variable->type.base == GLSL_INT ? (float)index.i : index.f);
    state->homes[variable->index].cell = flow_push(state, variable->type, &value);
    lower_statements(state, statement->body);
    flow_end_scope(state, &frame);
}

static void lower_for(lowering *state, const glsl_statement *statement) {
    const glsl_loop *loop = statement->loop;
    uint32_t limit = arb_max_unroll(state->layout->options);
    uint32_t iterations = glsl_loop_iterations(loop, limit + 1);
    size_t step_budget = state->steps + ARB_MAX_STEPS / RUNAWAY_SHARE;
    size_t node_budget = ir_count(state->graph) + ARB_MAX_OPERATIONS / RUNAWAY_SHARE;
    lower_spend(state, iterations / 8);

    flow_frame frame;
    flow_begin_scope(state, &frame, FRAME_LOOP);
    state->loop_depth++;
    glsl_counter counter = glsl_loop_counter(loop);
    for (uint32_t done = 0; done < iterations && !state->ended && lower_spend(state, 1); done++) {
        bool over_budget = state->steps > step_budget || ir_count(state->graph) > node_budget;
        if (done == limit || (iterations > limit && over_budget)) {
            arb_finding finding = {REEL_ARB_UNBOUNDED_LOOP, statement->position, NULL, done == limit, true};
            uint32_t number = lower_note(state, &finding);
            if (!state->stopped) {
                BYTES_ITEMS(state->findings, arb_finding)[number].has_substitute &= finding.has_substitute;
            }
            break;
        }
        lower_iteration(state, statement, &counter);
        glsl_counter_advance(&counter);
    }
    state->loop_depth--;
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
        lower_for(state, statement);
        break;
    case GLSL_RETURN:
        lower_return(state, statement);
        break;
    case GLSL_BREAK:
        flow_jump(state, FRAME_LOOP);
        break;
    case GLSL_CONTINUE:
        flow_jump(state, FRAME_ITERATION);
        break;
    case GLSL_DISCARD:
        flow_discard(state);
        break;
    case GLSL_SWITCH: /* Not in GLSL ES 1.00. */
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
