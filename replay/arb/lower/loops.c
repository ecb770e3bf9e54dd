/* Unrolls a loop until its test is a constant false, or every path has left it. */
#include "arb/lower/state.h"

#include "glsl/counter.h"

/* A loop that may not end gets this share of what is left of the budgets, to leave some for finding others.
 */
enum {
    RUNAWAY_SHARE = 4
};

typedef struct unrolling {
    const glsl_statement *statement;
    glsl_counter counter; /* Of a loop that is counted. */
    uint32_t done;
} unrolling;

/* Lets those paths leave on which the test fails. False if none goes on. */
static bool goes_on(lowering *state, const unrolling *self) {
    const glsl_loop *loop = self->statement->loop;
    if (state->ended || !lower_spend(state, 1)) {
        return false;
    }
    if (loop->is_counted) {
        return glsl_counter_continues(&self->counter);
    }
    if (!loop->condition || (loop->tests_last && self->done == 0)) {
        return true;
    }
    const ir_ref *holds = lower_expression(state, loop->condition);
    if (holds && !ir_is_constant(state->graph, *holds)) {
        flow_frame frame;
        flow_begin_branch(state, &frame, ir_not(state->graph, *holds));
        flow_jump(state, FRAME_BREAKABLE);
        flow_switch_sides(state, &frame);
        flow_end_branch(state, &frame);
    }
    return holds && *holds != IR_ZERO && !state->ended;
}

static void lower_iteration(lowering *state, unrolling *self) {
    const glsl_loop *loop = self->statement->loop;
    flow_frame frame;
    flow_begin_scope(state, &frame, FRAME_ITERATION);
    if (loop->is_counted) {
        const glsl_variable *index = self->counter.index;
        ir_ref value = lower_number(state, index->position, self->counter.value, index->type.base);
        state->homes[index->index].cell = flow_push(state, index->type, &value);
        glsl_counter_advance(&self->counter);
    }
    lower_statements(state, self->statement->body);
    flow_end_scope(state, &frame);
    if (!loop->is_counted && loop->step && !state->ended) {
        lower_expression(state, loop->step);
    }
    self->done++;
}

/* Whether an earlier run of this loop has settled that the shader is refused. */
static bool is_known_obstacle(const lowering *state, const glsl_statement *statement) {
    const arb_finding *earlier = lower_find_note(state, REEL_ARB_UNBOUNDED_LOOP, statement->position);
    return earlier && !(earlier->has_substitute && state->layout->options->approximate);
}

static size_t runaway_budget(size_t used, size_t most) {
    return used < most ? used + (most - used) / RUNAWAY_SHARE : used;
}

static void unroll(lowering *state, const glsl_statement *statement, const flow_frame *frame) {
    const glsl_loop *loop = statement->loop;
    uint32_t limit = arb_max_unroll(state->layout->options);
    uint32_t counted = loop->is_counted ? glsl_loop_iterations(loop, limit + 1) : 0;
    lower_spend(state, counted / 8);
    bool is_hopeless = is_known_obstacle(state, statement);
    size_t step_budget = runaway_budget(state->steps, ARB_MAX_STEPS);
    size_t node_budget = runaway_budget(ir_count(state->graph), ARB_MAX_OPERATIONS);

    unrolling self = {statement, loop->is_counted ? glsl_loop_counter(loop) : (glsl_counter){0}};
    while (goes_on(state, &self)) {
        bool may_not_end = loop->is_counted ? counted > limit : frame->exits != NULL;
        bool is_over_budget =
            is_hopeless ? self.done > 0 : state->steps > step_budget || ir_count(state->graph) > node_budget;
        if (self.done == limit || (may_not_end && is_over_budget)) {
            lower_note(state, &(arb_finding){REEL_ARB_UNBOUNDED_LOOP, statement->position,
                                             .has_substitute = self.done == limit, .is_certain = true});
            return;
        }
        lower_iteration(state, &self);
    }
}

void lower_loop(lowering *state, const glsl_statement *statement) {
    flow_frame frame;
    flow_begin_scope(state, &frame, FRAME_BREAKABLE);
    state->loop_depth++;
    if (!statement->loop->is_counted) {
        lower_statements(state, statement->loop->init);
    }
    unroll(state, statement, &frame);
    state->loop_depth--;
    flow_end_scope(state, &frame);
}
