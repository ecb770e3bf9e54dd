/* Runs the passes. A few choices are hard to judge in advance and quick to try, so it tries them. */
#include "arb/optimize.h"

#include "arb/lower/lower.h"
#include "arb/passes/passes.h"

#include <stdlib.h>

/* Matrices are tried by rows only in shaders that are small enough to have a chance of fitting. */
enum {
    MAX_MATRIX_TRIALS = 6,
    MAX_INSTRUCTIONS_FOR_TRIALS = 512,
    MAX_NODES_FOR_TRIALS = 8192
};

static bool run_passes(ir_graph *graph) {
    return arb_substitute_obstacles(graph) && arb_match_idioms(graph) && arb_match_sums(graph) &&
           arb_choose_dot_products(graph) && arb_reassociate(graph) && arb_flatten_selections(graph) &&
           arb_fuse_multiply_adds(graph) && arb_fuse_modifiers(graph);
}

/* 0 for a program that fits the minimums; otherwise the sum of its excesses, each as a share of the limit. */
static double excess(const assembly *program) {
    reel_arb_counts limits = reel_arb_minimum_limits(program->layout->shader->stage);
    double sum = 0;
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        if (program->counts.of[resource] > limits.of[resource]) {
            sum += (double)program->counts.of[resource] / limits.of[resource] - 1;
        }
    }
    return sum;
}

static bool is_better(const assembly *a, const assembly *b) {
    if (excess(a) != excess(b)) {
        return excess(a) < excess(b);
    }
    if (asm_count(a) != asm_count(b)) {
        return asm_count(a) < asm_count(b);
    }
    return a->counts.of[REEL_ARB_TEMPORARIES] < b->counts.of[REEL_ARB_TEMPORARIES];
}

/* Keeps the better of the two in `best`, frees the other, and says whether that was the candidate. */
static bool keep_better(assembly *best, assembly *candidate) {
    bool is_kept = !best->layout || is_better(candidate, best);
    asm_free(is_kept ? best : candidate);
    if (is_kept) {
        *best = *candidate;
    }
    return is_kept;
}

static bool is_short_of_registers(const assembly *program) {
    reel_arb_counts limits = reel_arb_minimum_limits(program->layout->shader->stage);
    return reel_arb_exceeded(&program->counts, &limits) &
           (1u << REEL_ARB_TEMPORARIES | 1u << REEL_ARB_PARAMETERS);
}

static bool try_machine(const arb_layout *layout, machine *code, assembly *best) {
    assembly candidate;
    if (!asm_build(&candidate, layout, code)) {
        asm_free(&candidate);
        return false;
    }
    keep_better(best, &candidate);
    return true;
}

/* Neither order of instructions always needs fewer temporaries. `best` may be empty. */
static bool try_both_orders(const arb_layout *layout, const ir_graph *graph, machine_strategy strategy,
                            assembly *best) {
    machine by_source;
    machine by_demand = {0};
    bool done = machine_vectorize(&by_source, graph, strategy) && machine_copy(&by_demand, &by_source) &&
                machine_order_by_demand(&by_demand) && try_machine(layout, &by_source, best) &&
                try_machine(layout, &by_demand, best);
    machine_free(&by_source);
    machine_free(&by_demand);
    return done;
}

/* KIL counts as a texture instruction, but only fetches fill a block. */
static bool may_gain_from_small_blocks(const assembly *program) {
    return program->counts.of[REEL_ARB_TEXTURE_UNITS] > 0 &&
           program->counts.of[REEL_ARB_TEXTURE_INSTRUCTIONS] > 1;
}

static bool assemble(const arb_layout *layout, ir_graph *graph, assembly *best) {
    static const machine_strategy STRATEGIES[] = {{0, true}, {0, false}, {8, true}, {8, false}, {4, false}};
    *best = (assembly){0};
    if (!run_passes(graph) || !try_both_orders(layout, graph, STRATEGIES[0], best)) {
        return false;
    }
    for (size_t i = 1; i < COUNT_OF(STRATEGIES) && is_short_of_registers(best); i++) {
        if (STRATEGIES[i].fetches_per_block && !may_gain_from_small_blocks(best)) {
            break;
        }
        if (!try_both_orders(layout, graph, STRATEGIES[i], best)) {
            return false;
        }
    }
    return true;
}

/*
 * Lists the matrices that the graph reads. Those that gl_Position depends on keep their columns, so that all
 * programs round a position alike.
 */
static bool find_matrices(const arb_layout *layout, const ir_graph *graph, arb_uniform **matrices,
                          int *count) {
    bool *feeds_position = ir_find_position_nodes(graph);
    uint32_t *uses = ir_count_uses(graph);
    uint8_t *roles = calloc(BYTES_COUNT(&layout->uniforms, arb_uniform) + 1, 1);
    arb_uniform *uniforms = BYTES_ITEMS(&layout->uniforms, arb_uniform);
    bool done = feeds_position && uses && roles;
    enum {
        IS_READ = 1,
        IS_FIXED = 2
    };
    for (uint32_t index = 0; done && index < ir_count(graph); index++) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        if (uses[index] && node->op == IR_UNIFORM) {
            bool is_fixed = feeds_position[index] || node->count > 0;
            roles[arb_uniform_at(layout, node->slot) - uniforms] |= is_fixed ? IS_FIXED : IS_READ;
        }
    }
    for (size_t i = 0; done && i < BYTES_COUNT(&layout->uniforms, arb_uniform) && *count < MAX_MATRIX_TRIALS;
         i++) {
        glsl_type type = uniforms[i].type;
        if (roles[i] == IS_READ && type.columns > 1 && type.columns == type.rows && type.array_size == 0) {
            matrices[(*count)++] = &uniforms[i];
        }
    }
    free(feeds_position);
    free(uses);
    free(roles);
    return done;
}

/* By rows, a product that is needed in three components takes three DP4 instead of a MUL and three MAD. */
static bool try_by_rows(const arb_layout *layout, arb_uniform *matrix, assembly *best) {
    matrix->by_rows = true;
    ir_graph graph;
    bytes findings = {0};
    assembly candidate = {0};
    bool done = ir_init(&graph, layout->shader->stage) && arb_lower(layout, &graph, &findings) &&
                assemble(layout, &graph, &candidate);
    if (done && ir_output_count(&graph) > 0) {
        matrix->by_rows = keep_better(best, &candidate);
    } else {
        matrix->by_rows = false;
        asm_free(&candidate);
    }
    bytes_free(&findings);
    ir_free(&graph);
    return done;
}

bool arb_optimize(arb_layout *layout, ir_graph *graph, assembly *best) {
    arb_uniform *matrices[MAX_MATRIX_TRIALS];
    int count = 0;
    *best = (assembly){0};
    bool done = (ir_count(graph) > MAX_NODES_FOR_TRIALS || find_matrices(layout, graph, matrices, &count)) &&
                assemble(layout, graph, best);
    for (int i = 0; done && i < count && asm_count(best) <= MAX_INSTRUCTIONS_FOR_TRIALS; i++) {
        done = try_by_rows(layout, matrices[i], best);
    }
    return done;
}
