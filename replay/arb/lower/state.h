/* What the files of this folder share. A value is a run of references, laid out like a glsl_scalar run. */
#ifndef ARB_LOWER_STATE_H
#define ARB_LOWER_STATE_H

#include "arb/ir/fold.h"
#include "arb/lower/lower.h"
#include "base/map.h"

typedef enum frame_kind {
    FRAME_BRANCH,
    FRAME_FUNCTION, /* This and the rest are what `return`, `break` and `continue` leave. */
    FRAME_BREAKABLE,
    FRAME_ITERATION
} frame_kind;

/* A construct that the running code is inside. */
typedef struct flow_frame {
    struct flow_frame *outer;
    frame_kind kind;
    ir_ref condition;  /* For a branch, that this side is taken. Otherwise, that nothing has left it yet. */
    size_t cell_count; /* The cells that outlive it. */
    struct flow_exit *exits;
    ir_ref *other_side; /* A branch's cells on the side that is not running. */
    bool other_side_ended;
} flow_frame;

/* Where a variable is: in `cells` from `cell` on, or if it never changes, at `fixed`. */
typedef struct variable_home {
    const ir_ref *fixed;
    size_t cell;
} variable_home;

typedef struct lowering {
    const arb_layout *layout;
    const glsl_shader *shader;
    ir_graph *graph;
    bytes *findings;
    map finding_numbers; /* By position, for those in `findings`. */
    uint32_t obstacle_count;
    arena memory;
    variable_home *homes; /* By variable index. */

    bytes cells;         /* A stack of ir_ref: the values of the variables that can change. */
    bytes vector_starts; /* For each cell, a bool: whether a vector starts there. */
    flow_frame *frame;
    size_t result_cell; /* Where the running function returns its value. */
    bool ended;         /* The running path has jumped or discarded, so its statements are skipped. */

    size_t steps;
    int nesting;
    reel_position position; /* Of the outermost running loop, or else of the running statement. */
    int loop_depth;
    bool stopped; /* Too large or out of memory. Functions that give values then give NULL. */
    bool failed;  /* Out of memory. */
} lowering;

static inline bool lower_may_use(const lowering *state, reel_arb_feature feature) {
    return state->layout->options->features >> feature & 1;
}

/* lower.c */

/* Charges for work. False when the lowering has stopped. */
bool lower_spend(lowering *state, size_t steps);

/* Bracket one level of recursion. There is nothing to leave after false. */
bool lower_enter(lowering *state);
void lower_leave(lowering *state);

void lower_out_of_memory(lowering *state);

/* Zeros that last until the end of the lowering, or NULL. */
ir_ref *lower_new_value(lowering *state, size_t scalars);

/* The nodes that follow belong to another vector operation. */
static inline void lower_next_vector(lowering *state) {
    state->graph->origin++;
}

/* The number of the finding at this position, which is added if it is new. One with no substitute prevails.
 */
uint32_t lower_note(lowering *state, const arb_finding *finding);

/* The finding of this feature at this position, or NULL. Valid until the next is added. */
const arb_finding *lower_find_note(const lowering *state, reel_arb_feature feature, reel_position position);

/* Stands for something that ARB lacks, and that would read `inputs`. */
ir_ref lower_obstacle(lowering *state, const arb_finding *finding, ir_ref substitute, const ir_ref *inputs,
                      size_t input_count);

/* flow.c */

static inline ir_ref *flow_cells(const lowering *state) {
    return BYTES_ITEMS(&state->cells, ir_ref);
}

static inline size_t flow_cell_count(const lowering *state) {
    return BYTES_COUNT(&state->cells, ir_ref);
}

/* Adds cells for a value, which may be NULL for zeros, and returns the first. */
size_t flow_push(lowering *state, glsl_type type, const ir_ref *value);
void flow_pop(lowering *state, size_t cell_count);

/* Call these three in order, with the two sides in between. */
void flow_begin_branch(lowering *state, flow_frame *frame, ir_ref condition);
void flow_switch_sides(lowering *state, flow_frame *frame);
void flow_end_branch(lowering *state, flow_frame *frame);

void flow_begin_scope(lowering *state, flow_frame *frame, frame_kind kind);
void flow_end_scope(lowering *state, flow_frame *frame);

/* Leaves the innermost scope of this kind. */
void flow_jump(lowering *state, frame_kind kind);
void flow_discard(lowering *state);

/* statement.c */

/* Runs a body whose parameters have their cells, and gives its result. */
const ir_ref *lower_function(lowering *state, const glsl_function *function);

void lower_statements(lowering *state, const glsl_statement *first);

/* loops.c */

void lower_loop(lowering *state, const glsl_statement *statement);

/* expression.c */

const ir_ref *lower_expression(lowering *state, const glsl_expression *expression);

/* place.c */

/* One of the parts that indices which are not constant may pick. */
typedef struct place_way {
    ir_ref condition;
    uint32_t shift; /* Scalars past the place's offset. */
} place_way;

/* A part of a variable or of a computed value. */
typedef struct place {
    glsl_type type;
    const ir_ref *fixed; /* NULL for cells. */
    size_t offset;
    uint8_t swizzle[4];
    bool is_swizzled;
    const place_way *ways; /* For a target with such indices. */
    size_t way_count;
} place;

/* The first is for a place that is only read. */
bool lower_place(lowering *state, const glsl_expression *expression, place *found);
bool lower_target(lowering *state, const glsl_expression *expression, place *found);
const ir_ref *lower_load(lowering *state, const place *from);
void lower_store(lowering *state, const place *to, const ir_ref *value);

/* operators.c */

/* `node` gives the position and the types: of its operands, of which an increment has only one. */
const ir_ref *lower_binary(lowering *state, const glsl_expression *node, glsl_operator op, const ir_ref *left,
                           const ir_ref *right);
const ir_ref *lower_construct(lowering *state, const glsl_expression *call, const ir_ref *const *arguments);

/* A comparison of two scalars, from GLSL_LESS to GLSL_NOT_EQUAL. */
ir_ref lower_compare(ir_graph *graph, glsl_operator op, ir_ref a, ir_ref b);

/* integers.c. Each gives an obstacle for what a float cannot stand in for. */

ir_ref lower_with_sign_of(ir_graph *graph, ir_ref magnitude, ir_ref x);
ir_ref lower_truncate(ir_graph *graph, ir_ref x);
ir_ref lower_number(lowering *state, reel_position position, glsl_scalar scalar, glsl_base base);
ir_ref lower_to_unsigned(lowering *state, reel_position position, ir_ref x, glsl_base from);

/* Arithmetic or an operator on bits. For - and ~ with one operand, that is `b`. */
ir_ref lower_integer_operation(lowering *state, reel_position position, glsl_operator op, glsl_base base,
                               ir_ref a, ir_ref b);

/* builtins.c, builtins_300.c and fetches.c */

/* Replaces each scalar of a call's result with an obstacle that reads all its arguments. */
void lower_block_call(lowering *state, const glsl_expression *call, const ir_ref *const *arguments,
                      arb_finding finding, ir_ref *result);

const ir_ref *lower_builtin(lowering *state, const glsl_expression *call, const ir_ref *const *arguments);
const ir_ref *lower_builtin_300(lowering *state, const glsl_expression *call, const ir_ref *const *arguments);
const ir_ref *lower_fetch(lowering *state, const glsl_expression *call, const ir_ref *const *arguments);

/* interface.c */

/* The value of an attribute, a uniform, a constant or another input. */
const ir_ref *lower_input(lowering *state, const glsl_expression *use);
const ir_ref *lower_constant(lowering *state, const glsl_expression *node, const glsl_scalar *scalars);
void lower_declare_outputs(lowering *state);
void lower_write_outputs(lowering *state);

#endif
