/*
 * Packs scalar operations into vector instructions. A group is up to four values that one instruction
 * computes, and a bundle is up to four that share a register. Any operand can be swizzled, so two groups can
 * merge when their results, and each pair of their operands, can share a bundle. Merging therefore never
 * costs a MOV. Only dot products, fetches and outputs can force one.
 *
 * MOV, ADD and MUL are all kept as an IR_MAD with constants of 1 and 0, which lets them merge with each
 * other.
 */
#ifndef ARB_VECTORIZE_MACHINE_H
#define ARB_VECTORIZE_MACHINE_H

#include "arb/ir/graph.h"

typedef enum register_file {
    FILE_NONE, /* The result of KIL. */
    FILE_CONSTANT,
    FILE_INPUT,
    FILE_UNIFORM,
    FILE_TEMPORARY,
    FILE_OUTPUT
} register_file;

typedef struct machine_value {
    ir_node node;
    uint32_t uses;
    uint32_t depth; /* Within its origin. */
    uint32_t group;
    uint32_t bundle;
    uint8_t lanes; /* A mask: 0 while any lane will do, and several only in an output. */
} machine_value;

typedef struct machine_group {
    uint32_t values[4];
    uint32_t count;    /* 0 for a leaf, and once it has been merged into another. */
    uint32_t position; /* In `order`. */
    uint32_t phase;    /* Groups of different phases do not merge. */
    uint32_t mark;
} machine_group;

typedef struct machine_bundle {
    register_file file;
    uint32_t slot;  /* For a temporary, its register once it has one. */
    ir_ref address; /* Of a uniform; IR_ZERO when it is not relative. */
    uint32_t values[4];
    uint32_t count; /* Temporaries and outputs only. */
} machine_bundle;

/* Values keep the graph's indices, and each starts in the group, and usually the bundle, of its own index. */
typedef struct machine {
    reel_stage stage;
    machine_value *values;
    machine_group *groups;
    machine_bundle *bundles;
    uint32_t count;
    uint32_t *order; /* Groups, each after those that it reads. Empty ones stay in it. */
    uint32_t order_count;
    uint32_t *scratch; /* As long as `order` can get. */
    uint32_t mark;
} machine;

typedef struct machine_strategy {
    uint32_t fetches_per_block; /* 0 for the fewest indirections. A limit saves temporaries. */
    bool merge_strangers;       /* Merges operations that have nothing to do with each other, too. */
} machine_strategy;

/* These three give false when out of memory. The machine needs machine_free either way. */

/* The groups keep the order of the source, as far as their phases allow. */
bool machine_vectorize(machine *code, const ir_graph *graph, machine_strategy strategy);

/* Of a vectorised machine, since the copy has no room for more values. */
bool machine_copy(machine *copy, const machine *code);

/* Moves each group to just before the first that needs it. */
bool machine_order_by_demand(machine *code);

void machine_free(machine *code);

static inline machine_value *machine_value_of(const machine *code, ir_ref ref) {
    return &code->values[ir_index(ref)];
}

static inline machine_bundle *machine_bundle_of(const machine *code, ir_ref ref) {
    return &code->bundles[machine_value_of(code, ref)->bundle];
}

static inline bool machine_is_constant(const machine *code, ir_ref ref) {
    return machine_value_of(code, ref)->node.op == IR_CONSTANT;
}

static inline const ir_node *machine_first_node(const machine *code, const machine_group *group) {
    return &code->values[group->values[0]].node;
}

/* The computed value that reading an operand needs, which may be an address; NULL if there is none. */
static inline machine_value *machine_producer(const machine *code, ir_ref ref) {
    machine_value *value = machine_value_of(code, ref);
    if (value->node.op == IR_UNIFORM) {
        value = machine_value_of(code, value->node.operands[0]);
    }
    return ir_op_is_leaf(value->node.op) ? NULL : value;
}

/* The one address that a group's operands are relative to, or IR_ZERO. */
ir_ref machine_address(const machine *code, const machine_group *group);

/* Whether the values are in one register with one sign, or are all constants. */
bool machine_is_one_operand(const machine *code, const ir_ref *refs, uint32_t count);

#endif
