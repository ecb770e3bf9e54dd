/* Follows the data flow through loops: step by step where that tells more, and then until it settles. */
#include "shaders/analysis/flow.h"

#include "glsl/counter.h"

#include <math.h>

enum {
    STEPPED_ITERATIONS = 256,
    MAX_UNROLLED = 32,                             /* Enough for a loop over all draw buffers. */
    MAX_STEPPING_COST = SHADER_MAX_FLOW_STEPS / 64 /* Of one loop that has no counter. */
};

/* Of a loop that has run for a while, and so is too long to step through. */
static uint32_t estimate_iterations(glsl_counter counter) {
    glsl_base base = counter.index->type.base;
    double distance = glsl_scalar_number(counter.limit, base) - glsl_scalar_number(counter.value, base);
    double step = glsl_scalar_number(counter.step, base == GLSL_UINT ? GLSL_INT : base);
    double steps = step != 0 ? distance / step : 0;
    bool includes_limit = counter.comparison == GLSL_LESS_EQUAL || counter.comparison == GLSL_GREATER_EQUAL;
    bool misses_limit = counter.comparison == GLSL_NOT_EQUAL && steps != floor(steps);
    double count = includes_limit ? floor(steps) + 1 : ceil(steps);
    return steps > 0 && !misses_limit && count < REEL_SHADER_OPEN_ENDED ? (uint32_t)count
                                                                        : REEL_SHADER_OPEN_ENDED;
}

uint32_t count_iterations(const glsl_loop *loop) {
    uint32_t iterations = glsl_loop_iterations(loop, STEPPED_ITERATIONS + 1);
    return iterations > STEPPED_ITERATIONS ? estimate_iterations(glsl_loop_counter(loop)) : iterations;
}

static void run_body(flow *run, const glsl_statement *statement) {
    size_t scratch_before = run->scratch_used;
    region iteration;
    flow_enter(run, &iteration, REGION_ITERATION, (cell){0});
    flow_run_scope(run, statement->body);
    flow_leave(run);
    run->scratch_used = scratch_before;
}

static void run_with_index(flow *run, const glsl_statement *statement, cell index) {
    flow_write(run, flow_slot_of(run, statement->loop->init->variable), &index, 1);
    run_body(run, statement);
}

static void leave_if_false(flow *run, bool side, void *user) {
    (void)user;
    if (!side) {
        flow_jump_out(run, REGION_BREAKABLE, NULL);
    }
}

/* Those for whom the condition is false leave the loop. True if it is known, and yet no constant. */
static bool run_test(flow *run, const glsl_expression *condition) {
    if (!condition || !run->is_reached) {
        return false;
    }
    size_t scratch_before = run->scratch_used;
    cell holds = *flow_evaluate(run, condition);
    flow_fork(run, holds, NULL, true, leave_if_false, NULL);
    run->scratch_used = scratch_before;
    return holds.is_known && !condition->value;
}

/* From the start of the body to its next start, with run_test's result. */
static bool run_round(flow *run, const glsl_statement *statement) {
    const glsl_loop *loop = statement->loop;
    if (loop->is_counted) {
        run_with_index(run, statement, (cell){0});
        return false;
    }
    run_body(run, statement);
    if (loop->step && run->is_reached) {
        size_t scratch_before = run->scratch_used;
        flow_evaluate(run, loop->step);
        run->scratch_used = scratch_before;
    }
    return run_test(run, loop->condition);
}

/* Raises the state at the top of a loop by that at its bottom. False when it held all of it already. */
static bool widen(flow *run, snapshot *top) {
    bool has_risen = false;
    for (uint32_t i = 0; i < top->count; i++) {
        cell *before = &top->cells[i];
        if (before->version != run->variables[i].version) {
            cell either = cell_select(*before, run->variables[i], (cell){0});
            has_risen |= either.variation != before->variation || either.fetch_depth != before->fetch_depth ||
                         either.is_known != before->is_known;
            *before = either;
            before->version = flow_new_version(run);
            /* A jump may have left in any iteration, so it does not share this value. */
            run->variables[i].version = flow_new_version(run);
        }
    }
    flow_spend(run, top->count / CELLS_PER_STEP);
    return has_risen;
}

/* A jump makes the control of later iterations vary, so its guard must settle like the variables. */
static void run_until_settled(flow *run, const glsl_statement *statement, uint32_t most_passes) {
    snapshot top = flow_new_snapshot(run);
    flow_merge_into(run, &top, (cell){0});
    for (uint32_t pass = 1;; pass++) {
        cell guard = run->innermost->guard;
        reel_shader_variation control = flow_control(run);
        run_round(run, statement);
        if (!run->is_reached) {
            return;
        }
        bool has_risen = widen(run, &top) || flow_control(run) != control ||
                         run->innermost->guard.variation != guard.variation;
        if (!has_risen || pass == most_passes) {
            return;
        }
        flow_restore(run, &top);
    }
}

static void run_unrolled(flow *run, const glsl_statement *statement, uint32_t iterations) {
    uint32_t outer_copies = run->unrolled;
    run->unrolled *= iterations;
    glsl_counter counter = glsl_loop_counter(statement->loop);
    for (uint32_t i = 0; i < iterations && run->is_reached; i++) {
        run_with_index(run, statement, cell_known(counter.value));
        glsl_counter_advance(&counter);
    }
    run->unrolled = outer_copies;
}

/* These two give the most iterations that there can be. */
static uint32_t run_counted(flow *run, const glsl_statement *statement, const found_branch *record) {
    uint32_t iterations = record->branch.iterations;
    /* Unrolling is slower, and pays when it tells the elements of a variable apart. */
    if (iterations == 0 || (record->indexes_variables && iterations * run->unrolled <= MAX_UNROLLED)) {
        run_unrolled(run, statement, iterations);
    } else {
        run_until_settled(run, statement, iterations);
    }
    return iterations;
}

static uint32_t run_uncounted(flow *run, const glsl_statement *statement) {
    uint32_t outer_copies = run->unrolled;
    size_t last_step = run->steps + MAX_STEPPING_COST;
    bool is_known = !statement->loop->tests_last && run_test(run, statement->loop->condition);
    uint32_t done = 0;
    /* The end may be in sight for as long as the test is known, or nobody has left. */
    while (run->is_reached && (is_known || !run->innermost->exits.is_reached) &&
           (done + 1) * outer_copies <= MAX_UNROLLED && run->steps < last_step) {
        run->unrolled = ++done * outer_copies;
        is_known = run_round(run, statement);
    }
    run->unrolled = outer_copies;
    if (!run->is_reached) {
        return done;
    }
    run_until_settled(run, statement, UINT32_MAX);
    if (!run->is_reached) {
        return done + 1;
    }
    /* Only jumps leave this loop. One more round shows what differs between those of two iterations. */
    if (flow_control(run) != REEL_SHADER_STATIC) {
        run_round(run, statement);
    }
    run->is_reached = false;
    return REEL_SHADER_OPEN_ENDED;
}

void flow_run_loop(flow *run, const glsl_statement *statement) {
    uint32_t outer_cells = run->variable_cells;
    found_branch *record = branch_of_statement(run->found, statement);
    flow_run_statements(run, statement->loop->init);
    if (record && run->is_reached) {
        reel_shader_branch *branch = &record->branch;
        region loop;
        flow_enter(run, &loop, REGION_BREAKABLE, (cell){0});
        loop.branch = branch;
        uint32_t iterations =
            statement->loop->is_counted ? run_counted(run, statement, record) : run_uncounted(run, statement);
        flow_leave(run);

        record->is_live = true;
        branch->iterations = iterations > branch->iterations ? iterations : branch->iterations;
        branch->may_be_taken |= iterations > 0;
        branch->may_be_skipped |=
            iterations == 0 || (!statement->loop->is_counted && !statement->loop->tests_last);
        if (iterations > 0) {
            note_loop(run->found, record);
        }
    }
    run->variable_cells = outer_cells;
}
