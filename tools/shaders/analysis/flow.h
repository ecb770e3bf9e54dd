/*
 * An abstract interpreter: it runs main with cells in place of numbers, entering each call, and taking both
 * sides of a branch unless the condition is known. Where paths meet, a variable that they left different
 * varies at least as much as the conditions that chose between them. That is control dependence, and it
 * leaves a value uniform inside a divergent branch for as long as no paths have met.
 *
 * A loop is repeated until its variables stop rising, which they soon must. Calls can still multiply the work
 * without bound, so steps, depth and memory are limited, and passing a limit abandons the run.
 */
#ifndef SHADERS_ANALYSIS_FLOW_H
#define SHADERS_ANALYSIS_FLOW_H

#include "shaders/analysis/cells.h"
#include "shaders/analysis/evidence.h"

#include <setjmp.h>
#include <stdalign.h>

enum {
    MAX_FLOW_DEPTH = 1024, /* Statements, expressions and calls inside one another. */
    MAX_VARIABLE_CELLS = 32 * 1024,
    MAX_SCRATCH_CELLS = 512 * 1024,
    CELLS_PER_STEP = 4 /* Copying so many costs about as much as visiting a node. */
};

/* The variables as some paths left them. */
typedef struct snapshot {
    cell *cells;
    uint32_t count;
    bool is_reached;
} snapshot;

typedef enum region_kind {
    REGION_BRANCH,
    REGION_ITERATION, /* What `continue` leaves. */
    REGION_BREAKABLE, /* A loop or a switch. */
    REGION_FUNCTION   /* What `return` leaves. */
} region_kind;

/* Code that not every invocation need reach the end of together. */
typedef struct region {
    region_kind kind;
    cell guard;                 /* What decides who is still inside. */
    snapshot exits;             /* Of the paths that have jumped to its end. */
    reel_shader_branch *branch; /* Of a loop. */
    uint32_t result_slot;       /* Of a function. */
    bool has_sole_exit;         /* All paths left by one jump, so the variables are as it left them. */
    struct region *outer;
} region;

typedef struct flow {
    findings *found;
    cell *variables; /* A stack: the globals, then the locals of each call in progress. */
    uint32_t variable_cells;
    const cell **values; /* By variable: its cells, which lie among those above if it can be written. */
    cell *scratch; /* A stack of temporaries and snapshots, which a statement gives back when it ends. */
    size_t scratch_used;
    bool is_reached;   /* Some path leads to the current point. */
    bool has_integers; /* The shader's version has operations that a float cannot stand in for. */
    region *innermost;
    uint32_t last_version;
    uint32_t unrolled; /* Copies of the current point that the unrolled loops around it make. */
    uint32_t depth;
    size_t steps;
    jmp_buf abandon;
} flow;

_Noreturn void flow_abandon(flow *run);

static inline void flow_spend(flow *run, size_t steps) {
    run->steps += steps;
    if (run->steps > SHADER_MAX_FLOW_STEPS) {
        flow_abandon(run);
    }
}

static inline uint32_t flow_new_version(flow *run) {
    if (++run->last_version >> VERSION_BITS) {
        flow_abandon(run);
    }
    return run->last_version;
}

/* With flow_ascend, brackets each recursive step. */
static inline void flow_descend(flow *run) {
    flow_spend(run, 1);
    if (++run->depth > MAX_FLOW_DEPTH) {
        flow_abandon(run);
    }
}

static inline void flow_ascend(flow *run) {
    run->depth--;
}

/* Uninitialised scratch memory. */
static inline cell *flow_cells(flow *run, size_t count) {
    if (count > MAX_SCRATCH_CELLS - run->scratch_used) {
        flow_abandon(run);
    }
    flow_spend(run, count / CELLS_PER_STEP);
    run->scratch_used += count;
    return run->scratch + run->scratch_used - count;
}

static inline void *flow_bytes(flow *run, size_t size) {
    size_t alignment = alignof(void *);
    char *memory = (char *)flow_cells(run, (size + alignment) / sizeof(cell) + 1);
    return memory + (alignment - (uintptr_t)memory % alignment) % alignment;
}

/* Where the cells of a variable that can be written begin. */
static inline uint32_t flow_slot_of(const flow *run, const glsl_variable *variable) {
    return (uint32_t)(run->values[variable->index] - run->variables);
}

static inline void flow_write(flow *run, uint32_t slot, const cell *values, uint32_t count) {
    uint32_t version = flow_new_version(run);
    cell *written = run->variables + slot;
    for (uint32_t i = 0; i < count; i++) {
        cell value = values[i];
        value.version = version;
        written[i] = value;
    }
}

static inline void flow_raise_kind(reel_shader_branch *branch, cell condition) {
    branch->kind = condition.variation > branch->kind ? condition.variation : branch->kind;
}

/* state.c */

cell *flow_repeat(flow *run, cell value, uint32_t count);

/* These add cells that hold nothing yet to the variables, and give the first one's slot. */
uint32_t flow_push_cells(flow *run, uint32_t count);
uint32_t flow_push_variable(flow *run, const glsl_variable *variable);

/* An unreached snapshot with room for the present variables. */
snapshot flow_new_snapshot(flow *run);

/* Both make the one stand for either, as `selector` decides. */
void flow_merge_into(flow *run, snapshot *paths, cell selector);
void flow_merge_from(flow *run, const snapshot *paths, cell selector);

void flow_restore(flow *run, const snapshot *paths);

void flow_enter(flow *run, region *entered, region_kind kind, cell guard);

/* Leaves the innermost region, and meets the paths that jumped to its end. */
void flow_leave(flow *run);

/* The region of the function that is running. */
region *flow_function(const flow *run);

/* How much it varies whether an invocation is at the current point. */
reel_shader_variation flow_control(flow *run);

/* Runs `visit` for each side that the condition allows, then merges them. `record` may be NULL. */
typedef void side_visitor(flow *run, bool side, void *user);
void flow_fork(flow *run, cell condition, found_branch *record, bool may_write, side_visitor *visit,
               void *user);

/* expressions.c */

/* The cells of any value that is only read. */
const cell *flow_input_cells(reel_shader_variation variation);

/* The cells last until the statement ends, or until a variable is written. */
const cell *flow_evaluate(flow *run, const glsl_expression *expression);

/* places.c */

/* What an assignment writes. An index that is not known leaves several ways, of which it writes one. */
typedef struct place {
    uint32_t *slots; /* `count` for each way. */
    uint32_t ways;
    uint32_t count;
    cell selector;
    bool is_summarised; /* One cell stands for the whole variable. */
} place;

void flow_find_target(flow *run, const glsl_expression *expression, place *found);
cell *flow_load(flow *run, const place *from);

/* `values` must not overlap the place. */
void flow_store(flow *run, const place *to, const cell *values);

/* The index of a GLSL_INDEX, clamped as WebGL clamps it. */
cell flow_evaluate_index(flow *run, const glsl_expression *expression, bool is_written);
uint32_t flow_field_offset(flow *run, const glsl_expression *expression);

/* statements.c */

/* The function's parameters are the last variables. */
void flow_run_function(flow *run, const glsl_function *function, uint32_t result_slot);

/* Of these two, a scope gives back the variables that its statements declare. */
void flow_run_statements(flow *run, const glsl_statement *first);
void flow_run_scope(flow *run, const glsl_statement *first);

/* Leaves the innermost region of that kind. `result` may be NULL. */
void flow_jump_out(flow *run, region_kind target_kind, const glsl_expression *result);

/* loops.c */

void flow_run_loop(flow *run, const glsl_statement *statement);

#endif
