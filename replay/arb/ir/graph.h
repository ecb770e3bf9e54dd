/*
 * The compiler's IR: a graph of scalar float operations, with no control flow and no variables. Booleans are
 * 0 and 1, and integers are whole floats. A node comes after its operands, and equal nodes are stored once.
 * A pass reads one graph and builds the next.
 */
#ifndef ARB_IR_GRAPH_H
#define ARB_IR_GRAPH_H

#include "base/bytes.h"
#include "glsl/tree.h"

/* A node's index times two, plus one for its negation, which ARB gives every operand for free. */
typedef uint32_t ir_ref;

enum {
    IR_ZERO = 0,
    IR_ONE = 2,
    IR_MAX_OPERANDS = 8
};

typedef enum ir_op {
    /* Leaves: what an instruction can read directly. */
    IR_CONSTANT, /* `value`, never negative. */
    IR_INPUT,    /* `component` of the attribute or varying register `slot`. */
    IR_UNIFORM,  /* `component` of `slot`; with an operand, of that many slots further on. */

    /* These work on each lane of a register, as the instructions of the same names do. */
    IR_ADD,
    IR_MUL,
    IR_MAD,
    IR_MIN,
    IR_MAX,
    IR_ABS,
    IR_FLR,
    IR_FRC,
    IR_SLT,
    IR_SGE,
    IR_CMP,
    IR_LRP,
    IR_DDX,
    IR_DDY,
    IR_GUARD, /* A MIN whose operands keep their order, so that a NaN in the second gives the first. */
    IR_KIL,   /* This and the next are made while vectorising. */
    IR_XPD,

    /* These give one scalar for each instruction. */
    IR_RCP,
    IR_RSQ,
    IR_EX2,
    IR_LG2,
    IR_POW,
    IR_SIN,
    IR_COS,
    IR_DOT, /* Of the first half of the operands and the second. An odd last operand is added, as by DPH. */

    /* `component` of a fetch from the sampler in `slot`. All but TEX have their w as the last operand. */
    IR_TEX,
    IR_TXP,
    IR_TXL,
    IR_TXB,

    /* Passes replace these. */
    IR_SAT,
    IR_SELECT,  /* A boolean, the value if it is true, and the value if it is false. */
    IR_OBSTACLE /* Obstacle number `slot`. The first operand is its substitute, and the rest what it reads. */
} ir_op;

/* What is known about a value. */
enum {
    IR_NOT_NEGATIVE = 1,
    IR_AT_MOST_ONE = 2, /* In magnitude. */
    IR_WHOLE = 4,
    IR_UNIT = IR_NOT_NEGATIVE | IR_AT_MOST_ONE,
    IR_BOOLEAN = IR_UNIT | IR_WHOLE
};

typedef struct ir_node {
    uint8_t op;
    uint8_t count; /* Of operands. */
    uint8_t component;
    bool saturate;
    union {
        float value;
        uint32_t slot;
    };
    ir_ref operands[IR_MAX_OPERANDS];
    /* The rest is no part of a node's identity. */
    uint32_t facts;
    uint32_t origin; /* Nodes from one vector operation of the source share this. It never decreases. */
} ir_node;

/* The `slot` of an output, and of the inputs that are not numbered. */
enum {
    IR_POSITION = 0,
    IR_POINT_SIZE = 1,
    IR_DEPTH = 2,
    IR_DISCARD = 3, /* Any number of these. A boolean at first; later, a value that discards when negative. */
    IR_COLOR = 4,   /* Plus the draw buffer. */
    IR_TEXCOORD = IR_COLOR + 32,
    IR_FRAG_COORD = 1 << 30,
    IR_FACING
};

typedef struct ir_output {
    uint32_t slot;
    uint32_t lane;
    ir_ref value;
} ir_output;

typedef struct ir_graph {
    reel_stage stage;
    bytes nodes;
    bytes outputs;
    uint32_t *table; /* Node indices plus one, by hash. */
    size_t table_size;
    uint32_t origin; /* For the nodes that are made next. */
    bool failed;     /* Out of memory. Whatever is built from then on is IR_ZERO. */
} ir_graph;

/* False when out of memory. The graph needs ir_free either way. */
bool ir_init(ir_graph *graph, reel_stage stage);
void ir_free(ir_graph *graph);

static inline uint32_t ir_count(const ir_graph *graph) {
    return (uint32_t)BYTES_COUNT(&graph->nodes, ir_node);
}

static inline uint32_t ir_index(ir_ref ref) {
    return ref >> 1;
}

static inline ir_ref ir_ref_of(uint32_t index) {
    return index << 1;
}

static inline bool ir_is_negated(ir_ref ref) {
    return ref & 1;
}

static inline ir_ref ir_unsigned(ir_ref ref) {
    return ref & ~1u;
}

static inline ir_ref ir_neg(ir_ref ref) {
    return ref == IR_ZERO ? ref : ref ^ 1;
}

static inline ir_ref ir_neg_if(ir_ref ref, bool negate) {
    return negate ? ir_neg(ref) : ref;
}

/* Valid until the graph grows. */
static inline const ir_node *ir_at(const ir_graph *graph, ir_ref ref) {
    return &BYTES_ITEMS(&graph->nodes, ir_node)[ir_index(ref)];
}

/* Whether the reference is to such a node, and not negated. */
static inline bool ir_is(const ir_graph *graph, ir_ref ref, ir_op op) {
    return !ir_is_negated(ref) && ir_at(graph, ref)->op == op;
}

static inline bool ir_is_constant(const ir_graph *graph, ir_ref ref) {
    return ir_at(graph, ref)->op == IR_CONSTANT;
}

static inline float ir_value(const ir_graph *graph, ir_ref constant) {
    float value = ir_at(graph, constant)->value;
    return ir_is_negated(constant) ? -value : value;
}

static inline uint32_t ir_facts(const ir_graph *graph, ir_ref ref) {
    uint32_t facts = ir_at(graph, ref)->facts;
    return ir_is_negated(ref) ? facts & ~(uint32_t)IR_NOT_NEGATIVE : facts;
}

static inline bool ir_has(const ir_graph *graph, ir_ref ref, uint32_t facts) {
    return (ir_facts(graph, ref) & facts) == facts;
}

static inline bool ir_op_is_leaf(ir_op op) {
    return op <= IR_UNIFORM;
}

static inline bool ir_op_is_per_lane(ir_op op) {
    return op >= IR_ADD && op <= IR_KIL;
}

static inline bool ir_op_is_fetch(ir_op op) {
    return op >= IR_TEX && op <= IR_TXB;
}

/* KIL counts as one, in the limits and in the rule for indirections. */
static inline bool ir_op_is_texture_instruction(ir_op op) {
    return ir_op_is_fetch(op) || op == IR_KIL;
}

/* Whether two values likely share a register: inputs that do, or results of one vector operation. */
static inline bool ir_share_register(const ir_node *a, const ir_node *b) {
    if (ir_op_is_leaf(a->op) || ir_op_is_leaf(b->op)) {
        return a->op == b->op && a->slot == b->slot && a->operands[0] == b->operands[0];
    }
    return a->origin == b->origin;
}

static inline size_t ir_output_count(const ir_graph *graph) {
    return BYTES_COUNT(&graph->outputs, ir_output);
}

static inline const ir_output *ir_outputs(const ir_graph *graph) {
    return BYTES_ITEMS(&graph->outputs, ir_output);
}

/* The node as it is given, or the equal one that the graph has. fold.h has the functions that simplify. */
ir_ref ir_intern(ir_graph *graph, const ir_node *node);

/* Looks for an equal node without adding it. */
bool ir_find(const ir_graph *graph, const ir_node *node, ir_ref *found);

void ir_add_output(ir_graph *graph, uint32_t slot, uint32_t lane, ir_ref value);

/* For each node, how many outputs and live nodes read it; 0 for a dead one. The caller frees it. */
uint32_t *ir_count_uses(const ir_graph *graph);

/* For each node, whether gl_Position depends on it. The caller frees it. */
bool *ir_find_position_nodes(const ir_graph *graph);

#endif
