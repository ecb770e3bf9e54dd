/* The steps of machine_vectorize, in order, and what they share. */
#ifndef ARB_VECTORIZE_STEPS_H
#define ARB_VECTORIZE_STEPS_H

#include "arb/vectorize/machine.h"

/* import.c: a group for each value, sorted by origin and depth, with the outputs in their registers. */
bool machine_import(machine *code, const ir_graph *graph);

/* shapes.c: merges what was one vector operation in the source. */
void machine_merge_shapes(machine *code);

/* cross.c */
void machine_match_cross_products(machine *code);

/* gather.c: brings each operand of a dot product or a fetch into one register. */
bool machine_gather(machine *code);

/* phases.c: sorts the groups into as few blocks of fetches as their dependencies allow. */
bool machine_sort_into_phases(machine *code, uint32_t fetches_per_block);

/* neighbours.c: merges whatever else can be merged. */
void machine_merge_neighbours(machine *code, bool strangers);

enum {
    MACHINE_MAX_PRODUCERS = 16
};

/* The groups that this one reads, with repeats. Returns how many. */
uint32_t machine_list_producers(const machine *code, const machine_group *group,
                                machine_group *producers[MACHINE_MAX_PRODUCERS]);

/* A new MOV in a group and a bundle of its own, which is not in the order yet. There is always room. */
ir_ref machine_add_copy(machine *code, ir_ref source, uint32_t origin);

/* Whether one register can hold both bundles and `extra` more values. */
bool machine_can_join(const machine *code, uint32_t a, uint32_t b, uint32_t extra);
void machine_join(machine *code, uint32_t into, uint32_t from);

typedef struct merge_plan {
    uint32_t groups[2];
    ir_ref operands[2][4][3]; /* By group, value and operand. */
    int joins;                /* How many operands have yet to be brought into one bundle. */
} merge_plan;

/* Whether two groups can be one instruction. That neither depends on the other is for the caller to check. */
bool machine_plan_merge(const machine *code, uint32_t first, uint32_t second, merge_plan *plan);

/* Moves the values of the second group into the first. */
void machine_merge(machine *code, const merge_plan *plan);

#endif
