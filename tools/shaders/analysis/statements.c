/* Follows the data flow through statements and functions. */
#include "shaders/analysis/flow.h"

#include <stdlib.h>

static void run_statement(flow *run, const glsl_statement *statement);

void flow_run_statements(flow *run, const glsl_statement *first) {
    for (const glsl_statement *each = first; each && run->is_reached; each = each->next) {
        run_statement(run, each);
    }
}

void flow_run_scope(flow *run, const glsl_statement *first) {
    uint32_t outer_cells = run->variable_cells;
    flow_run_statements(run, first);
    run->variable_cells = outer_cells;
}

static void declare(flow *run, const glsl_variable *variable) {
    if (variable->storage != GLSL_CONST) {
        flow_push_variable(run, variable);
    }
}

static void initialise(flow *run, const glsl_statement *declaration) {
    const glsl_variable *variable = declaration->variable;
    if (variable->storage != GLSL_CONST && declaration->expression) {
        size_t scratch_before = run->scratch_used;
        const cell *value = flow_evaluate(run, declaration->expression);
        flow_write(run, flow_slot_of(run, variable), value, cell_count(variable->type));
        run->scratch_used = scratch_before;
    }
}

static void visit_if_side(flow *run, bool side, void *user) {
    const glsl_statement *statement = *(const glsl_statement **)user;
    flow_run_scope(run, side ? statement->body : statement->otherwise);
}

static void run_if(flow *run, const glsl_statement *statement) {
    cell condition = *flow_evaluate(run, statement->expression);
    flow_fork(run, condition, branch_of_statement(run->found, statement), true, visit_if_side, &statement);
}

/* The conditions between a jump and its target decide who leaves, and so how each loop on the way varies. */
void flow_jump_out(flow *run, region_kind target_kind, const glsl_expression *result) {
    const cell *value = result ? flow_evaluate(run, result) : NULL;
    if (!run->is_reached) {
        return;
    }
    cell guard = {0};
    region *each = run->innermost;
    for (;; each = each->outer) {
        flow_spend(run, 1);
        guard = cell_join(guard, each->guard);
        if (each->branch) {
            flow_raise_kind(each->branch, guard);
        }
        if (each->kind == target_kind) {
            break;
        }
    }
    if (value) {
        flow_write(run, each->result_slot, value, cell_count(result->type));
    }
    each->guard = guard;
    /* A function's only `return` need not save the variables, since nothing runs between it and the end. */
    each->has_sole_exit = target_kind == REGION_FUNCTION && each == run->innermost && !each->exits.is_reached;
    if (!each->has_sole_exit) {
        flow_merge_into(run, &each->exits, guard);
    }
    run->is_reached = false;
}

/* The statements of a switch on `value`, in its region. False unless it is sure to find a label. */
static bool run_cases(flow *run, const glsl_statement *statement, cell value, const snapshot *start) {
    const glsl_statement *chosen = value.is_known ? glsl_find_label(statement, value.constant) : NULL;
    bool finds_label = chosen != NULL;
    region *function = flow_function(run);
    cell guard_before = function->guard;
    cell any_return = guard_before;
    for (const glsl_statement *each = statement->body; each; each = each->next) {
        flow_spend(run, 1);
        if (each->kind == GLSL_CASE && (!value.is_known || each == chosen)) {
            finds_label |= !each->expression;
            /* Unless a case falls through, its jumps do not bear on who runs the next. */
            if (!run->is_reached) {
                any_return = cell_join(any_return, function->guard);
                function->guard = guard_before;
                run->innermost->guard = value;
            }
            flow_spend(run, start->count / CELLS_PER_STEP);
            flow_merge_from(run, start, value);
        } else if (run->is_reached && each->kind == GLSL_DECLARATION) {
            initialise(run, each);
        } else if (run->is_reached) {
            run_statement(run, each);
        }
    }
    function->guard = cell_join(function->guard, any_return);
    return finds_label;
}

static void run_switch(flow *run, const glsl_statement *statement) {
    cell value = *flow_evaluate(run, statement->expression);
    found_branch *record = branch_of_statement(run->found, statement);
    if (!record || !run->is_reached) {
        return;
    }
    record->is_live = record->branch.may_be_taken = record->branch.may_be_skipped = true;
    flow_raise_kind(&record->branch, value);

    /* A later case can use a variable that an earlier one declares. */
    uint32_t outer_cells = run->variable_cells;
    for (const glsl_statement *each = statement->body; each; each = each->next) {
        if (each->kind == GLSL_DECLARATION) {
            declare(run, each->variable);
        }
    }
    snapshot start = flow_new_snapshot(run);
    flow_merge_into(run, &start, value);
    run->is_reached = false;
    region cases;
    flow_enter(run, &cases, REGION_BREAKABLE, value);
    if (!run_cases(run, statement, value, &start)) {
        flow_merge_from(run, &start, value);
    }
    flow_leave(run);
    run->variable_cells = outer_cells;
}

static void run_statement(flow *run, const glsl_statement *statement) {
    size_t scratch_before = run->scratch_used;
    flow_descend(run);
    switch (statement->kind) {
    case GLSL_BLOCK:
        flow_run_scope(run, statement->body);
        break;
    case GLSL_DECLARATION:
        declare(run, statement->variable);
        initialise(run, statement);
        break;
    case GLSL_EXPRESSION:
        flow_evaluate(run, statement->expression);
        break;
    case GLSL_IF:
        run_if(run, statement);
        break;
    case GLSL_LOOP:
        flow_run_loop(run, statement);
        break;
    case GLSL_RETURN:
        flow_jump_out(run, REGION_FUNCTION, statement->expression);
        break;
    case GLSL_BREAK:
        flow_jump_out(run, REGION_BREAKABLE, NULL);
        break;
    case GLSL_CONTINUE:
        flow_jump_out(run, REGION_ITERATION, NULL);
        break;
    case GLSL_DISCARD:
        note_discard(run->found, statement);
        run->is_reached = false;
        break;
    case GLSL_SWITCH:
        run_switch(run, statement);
        break;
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
        if (glsl_is_any_uniform(variable)) {
            run->values[i] = flow_input_cells(REEL_SHADER_UNIFORM);
        } else if (glsl_is_input(variable, shader->stage)) {
            run->values[i] = flow_input_cells(REEL_SHADER_DIVERGENT);
        } else if (glsl_is_output(variable, shader->stage) && variable->is_used) {
            flow_push_variable(run, variable);
        } else {
            run->values[i] = run->variables; /* Until it is declared. */
        }
    }
    flow_run_statements(run, shader->globals);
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
    flow_run_scope(run, function->body);
    flow_leave(run);
    run->found->function = caller;
    run->scratch_used = scratch_before;
}

bool flow_follow(findings *found) {
    flow *run = arena_alloc(&found->memory, sizeof *run);
    const cell **values = arena_array(&found->memory, found->shader->variables.count, sizeof(cell *));
    /* Not from the arena, which would clear all of it: only the pages that a shader needs are touched. */
    cell *cells = malloc((MAX_VARIABLE_CELLS + MAX_SCRATCH_CELLS) * sizeof *cells);
    bool is_followed = false;
    if (run && values && cells) {
        run->found = found;
        run->values = values;
        run->variables = cells;
        run->scratch = cells + MAX_VARIABLE_CELLS;
        run->is_reached = true;
        run->has_integers = found->shader->version == 300;
        run->unrolled = 1;
        is_followed = run_within_limits(run);
    } else {
        found->out_of_memory = true;
    }
    free(cells);
    return is_followed;
}
