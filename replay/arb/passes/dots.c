/*
 * The dot products of one source operation are the rows of a matrix times a vector. A DP for each row wants
 * every row in a register; a MUL and some MADs want every column in one. This pass estimates both costs.
 */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

#include <stdlib.h>
#include <string.h>

typedef struct chooser {
    uint8_t *lanes_by_origin; /* How many per-lane nodes each origin has, up to 2. */
    bool has_choice;
    uint32_t origin; /* What the choice is for. */
    bool use_chains;
} chooser;

/* The operands of one instruction: sides[1] has one more than `count` for a DPH. */
typedef struct dot_form {
    ir_ref sides[2][4];
    int count;
    bool has_addend;
} dot_form;

static bool all_constant(const ir_graph *graph, const ir_ref *refs, int count) {
    for (int i = 0; i < count; i++) {
        if (!ir_is_constant(graph, refs[i])) {
            return false;
        }
    }
    return true;
}

/* Drops the zero terms, and puts the constants of a term on the second side. */
static dot_form collect_terms(const ir_graph *graph, const ir_node *node) {
    dot_form form = {0};
    for (int i = 0; i < node->count / 2; i++) {
        ir_ref a = node->operands[i];
        ir_ref b = node->operands[node->count / 2 + i];
        if (a != IR_ZERO && b != IR_ZERO) {
            form.sides[0][form.count] = a;
            form.sides[1][form.count++] = b;
        }
    }
    bool has_one = false;
    for (int i = 0; i < form.count; i++) {
        has_one |= form.sides[1][i] == IR_ONE;
    }
    if (all_constant(graph, form.sides[0], form.count) ||
        (has_one && !all_constant(graph, form.sides[1], form.count))) {
        dot_form swapped = form;
        memcpy(form.sides[0], swapped.sides[1], sizeof form.sides[0]);
        memcpy(form.sides[1], swapped.sides[0], sizeof form.sides[1]);
    }
    return form;
}

/* False when the terms make no DP: two can only be filled out with a constant 0. */
static bool instruction_form(const ir_graph *graph, const ir_node *node, dot_form *form) {
    dot_form terms = collect_terms(graph, node);
    bool is_constant = all_constant(graph, terms.sides[1], terms.count);
    ir_ref addend = IR_ZERO;
    *form = (dot_form){0};
    for (int i = 0; i < terms.count; i++) {
        ir_ref a = terms.sides[0][i];
        ir_ref b = terms.sides[1][i];
        if (a == IR_ONE && !form->has_addend && (terms.count == 4 || is_constant)) {
            form->has_addend = true;
            addend = b;
        } else {
            form->sides[0][form->count] = is_constant ? ir_unsigned(a) : a;
            form->sides[1][form->count++] = ir_neg_if(b, is_constant && ir_is_negated(a));
        }
    }
    if (form->count == 2 && is_constant) {
        form->sides[0][form->count++] = form->sides[0][1];
    }
    if (form->has_addend) {
        form->sides[1][3] = addend;
    }
    return form->count >= 3;
}

/* Identifies the register that a value will be in, with its sign; 0 for a scalar that can go anywhere. */
static uint64_t home(const ir_rewriter *rewriter, ir_ref ref) {
    const chooser *state = rewriter->context;
    const ir_node *node = ir_at(rewriter->from, ref);
    uint64_t place = (uint64_t)(node->op + 1) << 1 | ir_is_negated(ref);
    if (node->op == IR_CONSTANT) {
        return 1;
    }
    if (ir_op_is_leaf(node->op)) {
        return place | (uint64_t)node->slot << 8 | (uint64_t)node->operands[0] << 40;
    }
    return state->lanes_by_origin[node->origin] > 1 ? ir_is_negated(ref) | (uint64_t)(node->origin + 1) << 8
                                                    : 0;
}

typedef struct spread {
    int fixed;     /* Registers that cannot be written, the constants being one. */
    int temporary; /* Computed vectors. */
    bool has_scalars;
} spread;

static spread spread_of(const ir_rewriter *rewriter, const ir_ref *refs, int count) {
    spread result = {0};
    for (int i = 0; i < count; i++) {
        uint64_t place = home(rewriter, refs[i]);
        bool is_new = place != 0;
        for (int j = 0; j < i; j++) {
            is_new &= home(rewriter, refs[j]) != place;
        }
        result.has_scalars |= place == 0;
        *(ir_op_is_leaf(ir_at(rewriter->from, refs[i])->op) ? &result.fixed : &result.temporary) += is_new;
    }
    return result;
}

/* The MOVs that it takes to bring the values into one register. */
static int gather_cost(const ir_rewriter *rewriter, const ir_ref *refs, int count) {
    spread where = spread_of(rewriter, refs, count);
    if (where.fixed == 1 && where.temporary == 0 && !where.has_scalars) {
        return 0;
    }
    return where.fixed + (where.temporary > 1 ? where.temporary - 1 : 0);
}

/* The instructions that an operation on the values falls into. */
static int split_cost(const ir_rewriter *rewriter, const ir_ref *refs, int count) {
    spread where = spread_of(rewriter, refs, count);
    return where.fixed + (where.temporary ? where.temporary : where.has_scalars);
}

static int dot_cost(const ir_rewriter *rewriter, const ir_node *const *rows, int row_count) {
    int cost = 0;
    dot_form previous = {0};
    for (int row = 0; row < row_count; row++) {
        dot_form form;
        if (!instruction_form(rewriter->from, rows[row], &form)) {
            cost += 2;
            continue;
        }
        cost++;
        for (int side = 0; side < 2; side++) {
            bool is_gathered = memcmp(form.sides[side], previous.sides[side], sizeof form.sides[side]) == 0 ||
                               (side == 1 && memcmp(form.sides[0], form.sides[1], sizeof form.sides[0]) == 0);
            int width = form.count + (side == 1 && form.has_addend);
            cost += is_gathered ? 0 : gather_cost(rewriter, form.sides[side], width);
        }
        previous = form;
    }
    return cost;
}

/* A term that needs no instruction of its own when the chain starts with it. */
static bool is_plain_term(const ir_graph *graph, ir_ref a, ir_ref b) {
    return ir_unsigned(a) == IR_ONE || ir_unsigned(b) == IR_ONE ||
           (ir_is_constant(graph, a) && ir_is_constant(graph, b));
}

static int chain_cost(const ir_rewriter *rewriter, const ir_node *const *rows, int row_count) {
    int terms = rows[0]->count / 2;
    int cost = 0;
    bool starts_free = false;
    for (int term = 0; term < terms; term++) {
        ir_ref columns[2][4];
        int count = 0;
        bool is_plain = true;
        for (int row = 0; row < row_count; row++) {
            columns[0][count] = rows[row]->operands[term];
            columns[1][count] = rows[row]->operands[terms + term];
            if (columns[0][count] != IR_ZERO) {
                is_plain &= is_plain_term(rewriter->from, columns[0][count], columns[1][count]);
                count++;
            }
        }
        int first = split_cost(rewriter, columns[0], count);
        int second = split_cost(rewriter, columns[1], count);
        cost += first > second ? first : second;
        starts_free |= count > 0 && is_plain;
    }
    return cost - starts_free;
}

static void choose(const ir_rewriter *rewriter, ir_ref first) {
    chooser *state = rewriter->context;
    const ir_node *rows[4] = {ir_at(rewriter->from, first)};
    int row_count = 1;
    for (uint32_t index = ir_index(first) + 1; index < ir_count(rewriter->from) && row_count < 4; index++) {
        const ir_node *node = ir_at(rewriter->from, ir_ref_of(index));
        if (node->origin != rows[0]->origin) {
            break;
        }
        if (rewriter->uses[index] && node->op == IR_DOT && node->count == rows[0]->count) {
            rows[row_count++] = node;
        }
    }
    int by_dots = dot_cost(rewriter, rows, row_count);
    int by_chains = chain_cost(rewriter, rows, row_count);
    state->has_choice = true;
    state->origin = rows[0]->origin;
    state->use_chains = by_chains <= by_dots;
}

static ir_ref build_chain(ir_graph *graph, const ir_node *node) {
    int terms = node->count / 2;
    ir_ref sum = IR_ZERO;
    for (int plain = 1; plain >= 0; plain--) {
        for (int i = 0; i < terms; i++) {
            ir_ref a = node->operands[i];
            ir_ref b = node->operands[terms + i];
            if (is_plain_term(graph, a, b) == plain) {
                sum = ir_add(graph, sum, ir_mul(graph, a, b));
            }
        }
    }
    return sum;
}

static ir_ref rewrite_dot(const ir_rewriter *rewriter, ir_ref old) {
    const chooser *state = rewriter->context;
    ir_node node = ir_mapped_node(rewriter, old);
    if (node.op != IR_DOT) {
        return ir_build(rewriter->to, &node);
    }
    if (!state->has_choice || state->origin != node.origin) {
        choose(rewriter, old);
    }
    dot_form form;
    if (state->use_chains || !instruction_form(rewriter->to, &node, &form)) {
        return build_chain(rewriter->to, &node);
    }
    ir_node dot = {.op = IR_DOT, .count = form.count * 2 + form.has_addend, .facts = node.facts};
    memcpy(dot.operands, form.sides[0], form.count * sizeof(ir_ref));
    memcpy(dot.operands + form.count, form.sides[1], (form.count + form.has_addend) * sizeof(ir_ref));
    return ir_intern(rewriter->to, &dot);
}

bool arb_choose_dot_products(ir_graph *graph) {
    chooser state = {.lanes_by_origin = calloc((size_t)graph->origin + 1, 1)};
    if (!state.lanes_by_origin) {
        return false;
    }
    for (uint32_t index = 0; index < ir_count(graph); index++) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        uint8_t *lanes = &state.lanes_by_origin[node->origin];
        bool is_vector = ir_op_is_per_lane(node->op) || node->op >= IR_DOT;
        *lanes += is_vector && *lanes < 2;
    }
    bool done = ir_rewrite(graph, &(ir_pass){rewrite_dot}, &state);
    free(state.lanes_by_origin);
    return done;
}
