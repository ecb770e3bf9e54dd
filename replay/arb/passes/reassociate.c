/*
 * Regrouping changes the last bit, so two kinds of value are left alone. Programs that draw the same surface
 * must round gl_Position alike, whatever else they compute. And fract() and floor() magnify the last bit of
 * what they are given, which is how shaders make noise.
 */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

#include <math.h>
#include <stdlib.h>

enum {
    SEARCH_DEPTH = 6,
    SMALL_CONSTANT = 256 /* Adding and subtracting a larger one may be a way to round. */
};

static bool is_private(const ir_rewriter *rewriter, ir_ref old, ir_op op) {
    return ir_at(rewriter->from, old)->op == op && ir_used_once(rewriter, old);
}

/* An operand of an old node, negated if the reference to that node is. */
static ir_ref signed_operand(const ir_rewriter *rewriter, ir_ref old, int i) {
    return ir_neg_if(ir_at(rewriter->from, old)->operands[i], ir_is_negated(old));
}

static bool is_small_constant(const ir_graph *graph, ir_ref ref) {
    return ir_is_constant(graph, ref) && fabsf(ir_value(graph, ref)) <= SMALL_CONSTANT;
}

/* Multiplies by a constant at no cost, by changing another in a product that nothing else reads. */
static bool absorb_factor(const ir_rewriter *rewriter, ir_ref old, ir_ref factor, int depth, ir_ref *result) {
    if (depth == 0 || !is_private(rewriter, old, IR_MUL)) {
        return false;
    }
    ir_ref parts[2] = {signed_operand(rewriter, old, 0), ir_at(rewriter->from, old)->operands[1]};
    if (ir_is_constant(rewriter->from, parts[1])) {
        float product = ir_value(rewriter->from, parts[1]) * ir_value(rewriter->to, factor);
        *result = ir_mul(rewriter->to, ir_mapped(rewriter, parts[0]), ir_constant(rewriter->to, product));
        return isnormal(product);
    }
    for (int i = 0; i < 2; i++) {
        ir_ref scaled;
        if (absorb_factor(rewriter, parts[i], factor, depth - 1, &scaled)) {
            *result = ir_mul(rewriter->to, scaled, ir_mapped(rewriter, parts[1 - i]));
            return true;
        }
    }
    return false;
}

/* (x + a) * b becomes x * b + a * b, if a * b is exact: the result is then still 0 where x is -a. */
static bool distribute(const ir_rewriter *rewriter, ir_ref sum, ir_ref factor, ir_ref *result) {
    ir_graph *to = rewriter->to;
    if (!is_private(rewriter, sum, IR_ADD) ||
        !is_small_constant(rewriter->from, signed_operand(rewriter, sum, 1))) {
        return false;
    }
    ir_ref term = signed_operand(rewriter, sum, 0);
    double product =
        (double)ir_value(rewriter->from, signed_operand(rewriter, sum, 1)) * ir_value(to, factor);
    if (fabs(product) > SMALL_CONSTANT || (double)(float)product != product) {
        return false;
    }
    *result = ir_mul_add(to, ir_mapped(rewriter, term), factor, ir_constant(to, (float)product));
    return true;
}

/* Adds a term at no cost, to a sum that would otherwise start with a MUL or that has a constant already. */
static bool absorb_term(const ir_rewriter *rewriter, ir_ref old, ir_ref term, int depth, ir_ref *result) {
    ir_graph *to = rewriter->to;
    if (depth == 0 || !is_private(rewriter, old, IR_ADD)) {
        return false;
    }
    ir_ref parts[2] = {signed_operand(rewriter, old, 0), signed_operand(rewriter, old, 1)};
    if (is_small_constant(to, term) && is_small_constant(rewriter->from, parts[1])) {
        *result = ir_add(to, ir_mapped(rewriter, parts[0]), ir_add(to, ir_mapped(rewriter, parts[1]), term));
        return true;
    }
    for (int i = 0; i < 2; i++) {
        ir_ref sum;
        if (is_private(rewriter, parts[0], IR_MUL) && is_private(rewriter, parts[1], IR_MUL)) {
            sum = ir_add(to, ir_mapped(rewriter, parts[i]), term);
        } else if (!absorb_term(rewriter, parts[i], term, depth - 1, &sum)) {
            continue;
        }
        *result = ir_add(to, sum, ir_mapped(rewriter, parts[1 - i]));
        return true;
    }
    return false;
}

static bool *find_delicate_nodes(const ir_graph *graph) {
    bool *marked = ir_find_position_nodes(graph);
    for (uint32_t index = ir_count(graph); marked && index-- > 0;) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        bool amplifies = node->op == IR_FRC || node->op == IR_FLR;
        for (int i = 0; (marked[index] || amplifies) && i < node->count; i++) {
            marked[ir_index(node->operands[i])] = true;
        }
    }
    return marked;
}

static ir_ref reassociate(const ir_rewriter *rewriter, ir_ref old) {
    const bool *is_delicate = rewriter->context;
    const ir_node *node = ir_at(rewriter->from, old);
    const ir_ref *in = node->operands;
    ir_ref result;
    if (is_delicate[ir_index(old)]) {
        return ir_keep(rewriter, old);
    }
    if (node->op == IR_MUL && ir_is_constant(rewriter->from, in[1])) {
        ir_ref factor = ir_mapped(rewriter, in[1]);
        if (absorb_factor(rewriter, in[0], factor, SEARCH_DEPTH, &result) ||
            distribute(rewriter, in[0], factor, &result)) {
            return result;
        }
    }
    for (int i = 0; i < 2 && node->op == IR_ADD; i++) {
        const ir_node *term = ir_at(rewriter->from, in[1 - i]);
        bool is_large = term->op == IR_CONSTANT && term->value > SMALL_CONSTANT;
        if (term->op != IR_MUL && !is_large &&
            absorb_term(rewriter, in[i], ir_mapped(rewriter, in[1 - i]), SEARCH_DEPTH, &result)) {
            return result;
        }
    }
    return ir_keep(rewriter, old);
}

bool arb_reassociate(ir_graph *graph) {
    bool *is_delicate = find_delicate_nodes(graph);
    bool done = is_delicate && ir_rewrite(graph, &(ir_pass){reassociate}, is_delicate);
    free(is_delicate);
    return done;
}
