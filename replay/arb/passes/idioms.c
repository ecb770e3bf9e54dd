/* Cross-compilers such as HLSLcc write these out in full. The matching is done on the old graph. */
#include "arb/ir/rewrite.h"
#include "arb/passes/passes.h"

#include <math.h>

/* The operands of a MUL that nothing else reads, with its sign on the first. `swap` says which is first. */
static bool factors(const ir_rewriter *rewriter, ir_ref old, int swap, ir_ref *first, ir_ref *second) {
    const ir_node *node = ir_at(rewriter->from, old);
    *first = ir_neg_if(node->operands[swap], ir_is_negated(old));
    *second = node->operands[1 - swap];
    return node->op == IR_MUL && ir_used_once(rewriter, old);
}

/* Whether `sum` is an ADD of `term` and something else, which is then `rest`. */
static bool without_term(const ir_graph *graph, ir_ref sum, ir_ref term, ir_ref *rest) {
    const ir_node *node = ir_at(graph, sum);
    for (int i = 0; i < 2 && node->op == IR_ADD; i++) {
        if (ir_neg_if(node->operands[i], ir_is_negated(sum)) == term) {
            *rest = ir_neg_if(node->operands[1 - i], ir_is_negated(sum));
            return true;
        }
    }
    return false;
}

static ir_ref lerp(const ir_rewriter *rewriter, ir_ref amount, ir_ref to, ir_ref from) {
    return ir_make(rewriter->to, IR_LRP, 3, ir_mapped(rewriter, amount), ir_mapped(rewriter, to),
                   ir_mapped(rewriter, from));
}

/* t * (to - from) + from, or (1 - t) * from + t * to. */
static bool match_lerp(const ir_rewriter *rewriter, ir_ref product, ir_ref addend, ir_ref *result) {
    ir_ref sum;
    ir_ref factor;
    ir_ref rest;
    for (int swap = 0; swap < 2 && factors(rewriter, product, swap, &factor, &sum); swap++) {
        for (int negate = 0; negate < 2; negate++, sum = ir_neg(sum), factor = ir_neg(factor)) {
            if (ir_used_once(rewriter, sum) && without_term(rewriter->from, sum, ir_neg(addend), &rest)) {
                *result = lerp(rewriter, factor, rest, addend);
                return true;
            }
            if (!without_term(rewriter->from, sum, IR_ONE, &rest)) {
                continue;
            }
            ir_ref to;
            ir_ref amount;
            for (int side = 0; side < 2 && factors(rewriter, addend, side, &to, &amount); side++) {
                if (ir_unsigned(amount) == ir_unsigned(rest)) {
                    *result = lerp(rewriter, ir_neg(rest), ir_neg_if(to, amount == rest), factor);
                    return true;
                }
            }
        }
    }
    return false;
}

/* exp2(log2(x) * y), or exp2(x * c) with 2 to the power of c far enough from 1 to be exact as a base. */
static bool match_power(const ir_rewriter *rewriter, ir_ref exponent, ir_ref *result) {
    const ir_graph *from = rewriter->from;
    ir_ref power;
    ir_ref logarithm;
    for (int swap = 0; swap < 2 && factors(rewriter, exponent, swap, &power, &logarithm); swap++) {
        ir_ref base;
        float size = ir_is_constant(from, logarithm) ? ir_at(from, logarithm)->value : 0;
        if (ir_is(from, logarithm, IR_LG2) && ir_used_once(rewriter, logarithm)) {
            base = ir_mapped(rewriter, ir_at(from, logarithm)->operands[0]);
        } else if (size >= 1 && size <= 16 && ir_at(from, power)->op != IR_LG2) {
            base = ir_constant(rewriter->to, exp2f(ir_value(from, logarithm)));
        } else {
            continue;
        }
        *result = ir_pow(rewriter->to, base, ir_mapped(rewriter, power));
        return true;
    }
    return false;
}

/* A fetch at v.xy / v.w, where the three are in one register. */
static bool match_projection(const ir_rewriter *rewriter, ir_ref old, ir_ref *result) {
    const ir_graph *from = rewriter->from;
    ir_node fetch = *ir_at(from, old);
    ir_ref divisor = IR_ZERO;
    for (int i = 0; i < 2; i++) {
        const ir_node *product = ir_at(from, fetch.operands[i]);
        if (!ir_is(from, fetch.operands[i], IR_MUL) || !ir_is(from, product->operands[1], IR_RCP)) {
            return false;
        }
        ir_ref w = ir_at(from, product->operands[1])->operands[0];
        if ((i == 1 && w != divisor) ||
            !ir_share_register(ir_at(from, product->operands[0]), ir_at(from, w))) {
            return false;
        }
        divisor = w;
        fetch.operands[i] = ir_mapped(rewriter, product->operands[0]);
    }
    fetch.op = IR_TXP;
    fetch.operands[fetch.count++] = ir_mapped(rewriter, divisor);
    *result = ir_intern(rewriter->to, &fetch);
    return true;
}

static ir_ref match(const ir_rewriter *rewriter, ir_ref old) {
    const ir_node *node = ir_at(rewriter->from, old);
    const ir_ref *in = node->operands;
    ir_ref result;
    bool is_matched = false;
    if (node->op == IR_ADD && rewriter->from->stage == REEL_FRAGMENT) {
        is_matched =
            match_lerp(rewriter, in[0], in[1], &result) || match_lerp(rewriter, in[1], in[0], &result);
    } else if (node->op == IR_EX2) {
        is_matched = match_power(rewriter, in[0], &result);
    } else if (node->op == IR_TEX && node->count == 2) {
        is_matched = match_projection(rewriter, old, &result);
    }
    return is_matched ? result : ir_keep(rewriter, old);
}

bool arb_match_idioms(ir_graph *graph) {
    return ir_rewrite(graph, &(ir_pass){match}, NULL);
}
