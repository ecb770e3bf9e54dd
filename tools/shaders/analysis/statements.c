/* Follows the data flow through statements, loops and functions. */
#include "shaders/analysis/flow.h"

#include "glsl/counter.h"

#include <stdlib.h>

enum {
    MAX_UNROLLED = 32 /* Enough for a loop over all draw buffers. */
};

static void run_statement(flow *run, const glsl_statement *statement);

/* Gives back the variables that the statements declare. */
static void run_scope(flow *run, const glsl_statement *first) {
    uint32_t outer_cells = run->variable_cells;
    for (const glsl_statement *each = first; each && run->is_reached; each = each->next) {
        run_statement(run, each);
    }
    run->variable_cells = outer_cells;
}

static void run_declaration(flow *run, const glsl_statement *statement) {
    const glsl_variable *variable = statement->variable;
    if (variable->storage == GLSL_CONST) {
        return;
    }
    uint32_t slot = flow_push_variable(run, variable->type);
    run->slots[variable->index] = slot;
    if (statement->expression) {
        flow_write(run, slot, flow_evaluate(run, statement->expression), cell_count(variable->type));
    }
}

static void visit_if_side(flow *run, bool side, void *user) {
    const glsl_statement *statement = *(const glsl_statement **)user;
    run_scope(run, side ? statement->body : statement->otherwise);
}

static void run_if(flow *run, const glsl_statement *statement) {
    cell condition = *flow_evaluate(run, statement->expression);
    flow_fork(run, condition, branch_of_statement(run->found, statement), true, visit_if_side, &statement);
}

/* The conditions between a jump and its target decide who leaves, and so how each loop on the way varies. */
static void jump(flow *run, region_kind target_kind, const glsl_expression *result) {
    const cell *value = result ? flow_evaluate(run, result) : NULL;
    if (!run->is_reached) {
        return;
    }
    cell guard = {0};
    region *each = run->innermost;
    for (;; each = each->outer) {
        flow_spend(run, 1);
        guard = cell_join(guard, each->guard);
        if (each->branch && guard.variation > each->branch->kind) {
            each->branch->kind = guard.variation;
        }
        if (each->kind == target_kind) {
            break;
        }
    }
    if (value) {
        flow_write(run, each->result_slot, value, cell_count(result->type));
    }
    each->guard = guard;
    flow_merge_into(run, &each->exits, guard);
    run->is_reached = false;
}

static void run_iteration(flow *run, const glsl_statement *loop, cell index) {
    size_t scratch_before = run->scratch_used;
    flow_write(run, run->slots[glsl_loop_counter(loop->loop).index->index], &index, 1);
    region iteration;
    flow_enter(run, &iteration, REGION_ITERATION, (cell){0});
    run_scope(run, loop->body);
    flow_leave(run);
    run->scratch_used = scratch_before;
}

static void run_unrolled(flow *run, const glsl_statement *loop, uint32_t iterations) {
    uint32_t outer_copies = run->unrolled;
    run->unrolled *= iterations;
    glsl_counter counter = glsl_loop_counter(loop->loop);
    for (uint32_t i = 0; i < iterations && run->is_reached; i++) {
        run_iteration(run, loop, cell_known(counter.value));
        glsl_counter_advance(&counter);
    }
    run->unrolled = outer_copies;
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
static void run_until_settled(flow *run, const glsl_statement *loop, uint32_t iterations) {
    snapshot top = flow_new_snapshot(run);
    flow_merge_into(run, &top, (cell){0});
    for (uint32_t pass = 1;; pass++) {
        cell guard = run->innermost->guard;
        reel_shader_variation control = flow_control(run);
        run_iteration(run, loop, (cell){0});
        if (!run->is_reached) {
            return;
        }
        bool has_risen = widen(run, &top) || flow_control(run) != control ||
                         run->innermost->guard.variation != guard.variation;
        if (!has_risen || pass == iterations) {
            return;
        }
        flow_restore(run, &top);
    }
}

static void run_for(flow *run, const glsl_statement *statement) {
    found_branch *record = branch_of_statement(run->found, statement);
    if (!record) {
        return;
    }
    uint32_t iterations = record->branch.iterations;
    record->is_live = true;
    record->branch.may_be_taken = iterations > 0;
    record->branch.may_be_skipped = iterations == 0;
    if (iterations == 0) {
        return;
    }
    note_loop(run->found, statement);

    const glsl_variable *index = glsl_loop_counter(statement->loop).index;
    uint32_t index_slot = flow_push_variable(run, index->type);
    run->slots[index->index] = index_slot;
    region loop;
    flow_enter(run, &loop, REGION_LOOP, (cell){0});
    loop.branch = &record->branch;
    /* Unrolling is slower, and pays when it tells the elements of a variable apart. */
    if (record->indexes_variables && iterations * run->unrolled <= MAX_UNROLLED) {
        run_unrolled(run, statement, iterations);
    } else {
        run_until_settled(run, statement, iterations);
    }
    flow_leave(run);
    run->variable_cells = index_slot;
}

static void run_statement(flow *run, const glsl_statement *statement) {
    size_t scratch_before = run->scratch_used;
    flow_descend(run);
    switch (statement->kind) {
    case GLSL_BLOCK:
        run_scope(run, statement->body);
        break;
    case GLSL_DECLARATION:
        run_declaration(run, statement);
        break;
    case GLSL_EXPRESSION:
        flow_evaluate(run, statement->expression);
        break;
    case GLSL_IF:
        run_if(run, statement);
        break;
    case GLSL_LOOP:
        run_for(run, statement);
        break;
    case GLSL_RETURN:
        jump(run, REGION_FUNCTION, statement->expression);
        break;
    case GLSL_BREAK:
        jump(run, REGION_LOOP, NULL);
        break;
    case GLSL_CONTINUE:
        jump(run, REGION_ITERATION, NULL);
        break;
    case GLSL_DISCARD:
        note_discard(run->found, statement);
        run->is_reached = false;
        break;
    case GLSL_SWITCH: /* Not in GLSL ES 1.00. */
    case GLSL_CASE:
        break;
    }
    flow_ascend(run);
    run->scratch_used = scratch_before;
}

static void run_shader(flow *run) {
    const glsl_shader *shader = run->found->shader;
    for (size_t i = 0; i < shader->variables.count; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (glsl_is_output(variable, shader->stage) && variable->is_used) {
            run->slots[i] = flow_push_variable(run, variable->type);
        }
    }
    for (const glsl_statement *global = shader->globals; global; global = global->next) {
        run_statement(run, global);
    }
    flow_run_function(run, shader->main, 0);
}

static bool run_within_limits(flow *run) {
    if (setjmp(run->abandon)) {
        return false;
    }
    run_shader(run);
    return true;
}

void flow_run_function(flow *run, const glsl_function *function, uint32_t result_slot) {
    size_t scratch_before = run->scratch_used;
    const glsl_function *caller = run->found->function;
    run->found->function = function;
    region body;
    flow_enter(run, &body, REGION_FUNCTION, (cell){0});
    body.result_slot = result_slot;
    run_scope(run, function->body);
    flow_leave(run);
    run->found->function = caller;
    run->scratch_used = scratch_before;
}

bool flow_follow(findings *found) {
    flow *run = arena_alloc(&found->memory, sizeof *run);
    uint32_t *slots = arena_array(&found->memory, found->shader->variables.count, sizeof *slots);
    /* Not from the arena, which would clear all of it: only the pages that a shader needs are touched. */
    cell *cells = malloc((MAX_VARIABLE_CELLS + MAX_SCRATCH_CELLS) * sizeof *cells);
    bool is_followed = false;
    if (run && slots && cells) {
        run->found = found;
        run->slots = slots;
        run->variables = cells;
        run->scratch = cells + MAX_VARIABLE_CELLS;
        run->is_reached = true;
        run->unrolled = 1;
        is_followed = run_within_limits(run);
    } else {
        found->out_of_memory = true;
    }
    free(cells);
    return is_followed;
}
