/* Binary operators and constructors. */
#include "arb/lower/state.h"

ir_ref lower_compare(ir_graph *graph, glsl_operator op, ir_ref a, ir_ref b) {
    switch (op) {
    case GLSL_LESS:
        return ir_less(graph, a, b);
    case GLSL_GREATER:
        return ir_less(graph, b, a);
    case GLSL_LESS_EQUAL:
        return ir_greater_equal(graph, b, a);
    case GLSL_GREATER_EQUAL:
        return ir_greater_equal(graph, a, b);
    case GLSL_EQUAL:
        return ir_not(graph, ir_not_equal(graph, a, b));
    default:
        return ir_not_equal(graph, a, b);
    }
}

static ir_ref scalar_operation(ir_graph *graph, glsl_operator op, ir_ref a, ir_ref b) {
    switch (op) {
    case GLSL_ADD:
        return ir_add(graph, a, b);
    case GLSL_SUBTRACT:
        return ir_sub(graph, a, b);
    case GLSL_MULTIPLY:
        return ir_mul(graph, a, b);
    case GLSL_DIVIDE:
        return ir_div(graph, a, b);
    default:
        return lower_compare(graph, op, a, b);
    }
}

/* Whether any scalars differ. The distances of a vector's components are summed in one instruction. */
static ir_ref values_differ(lowering *state, const ir_ref *a, const ir_ref *b, uint32_t count) {
    static const ir_ref ONES[4] = {IR_ONE, IR_ONE, IR_ONE, IR_ONE};
    ir_graph *graph = state->graph;
    ir_ref total = IR_ZERO;
    for (uint32_t first = 0; first < count && lower_spend(state, 4); first += 4) {
        ir_ref distances[4];
        int width = count - first < 4 ? (int)(count - first) : 4;
        lower_next_vector(state);
        for (int i = 0; i < width; i++) {
            distances[i] = ir_abs(graph, ir_sub(graph, a[first + i], b[first + i]));
        }
        total = ir_add(graph, total, ir_dot(graph, distances, ONES, width));
    }
    return ir_less(graph, ir_neg(total), IR_ZERO);
}

static const ir_ref *compare_values(lowering *state, glsl_operator op, uint32_t count, const ir_ref *a,
                                    const ir_ref *b) {
    ir_ref *result = lower_new_value(state, 1);
    if (result) {
        ir_ref differ = values_differ(state, a, b, count);
        *result = op == GLSL_EQUAL ? ir_not(state->graph, differ) : differ;
    }
    return result;
}

/* Each scalar is a row times a column. A vector on the left is one row, and on the right one column. */
static const ir_ref *multiply_matrices(lowering *state, glsl_type left_type, const ir_ref *left,
                                       glsl_type right_type, const ir_ref *right) {
    int size = right_type.rows;
    int rows = left_type.columns > 1 ? left_type.rows : 1;
    ir_ref *result = lower_new_value(state, (size_t)rows * right_type.columns);
    for (int column = 0; result && column < right_type.columns; column++) {
        if (column == 0 || rows > 1) {
            lower_next_vector(state);
        }
        for (int row = 0; row < rows; row++) {
            ir_ref factors[4];
            for (int i = 0; i < size; i++) {
                factors[i] = left[i * rows + row];
            }
            result[column * rows + row] = ir_dot(state->graph, factors, right + column * size, size);
        }
    }
    return result;
}

const ir_ref *lower_binary(lowering *state, const glsl_expression *node, glsl_operator op, const ir_ref *left,
                           const ir_ref *right) {
    static const glsl_type SCALAR = {.base = GLSL_FLOAT, .rows = 1, .columns = 1};
    if (!left || !right) {
        return NULL;
    }
    glsl_type left_type = node->operands[0]->type;
    glsl_type right_type = node->operand_count > 1 ? node->operands[1]->type : SCALAR;
    uint32_t left_count = glsl_type_scalars(left_type);
    uint32_t right_count = glsl_type_scalars(right_type);
    if ((op == GLSL_EQUAL || op == GLSL_NOT_EQUAL) && left_count > 1) {
        return compare_values(state, op, left_count, left, right);
    }
    if (glsl_is_matrix_product(op, left_type, right_type)) {
        return multiply_matrices(state, left_type, left, right_type, right);
    }
    glsl_type type = left_count > 1 ? left_type : right_type;
    ir_ref *result = lower_new_value(state, glsl_type_scalars(type));
    for (uint32_t i = 0; result && i < glsl_type_scalars(type); i++) {
        if (i % type.rows == 0) {
            lower_next_vector(state);
        }
        ir_ref a = left[i % left_count];
        ir_ref b = right[i % right_count];
        result[i] = glsl_type_is_integer(node->type)
                        ? lower_integer_operation(state, node->position, op, node->type.base, a, b)
                        : scalar_operation(state->graph, op, a, b);
    }
    return result;
}

static ir_ref convert(lowering *state, const glsl_source *at, ir_ref x) {
    if (at->to == GLSL_BOOL) {
        return ir_not_equal(state->graph, x, IR_ZERO);
    }
    if (at->to == GLSL_UINT) {
        return lower_to_unsigned(state, at->node->position, x, at->from);
    }
    return at->to == GLSL_INT ? lower_truncate(state->graph, x) : x;
}

const ir_ref *lower_construct(lowering *state, const glsl_expression *call, const ir_ref *const *arguments) {
    ir_ref *result = lower_new_value(state, glsl_type_scalars(call->type));
    for (glsl_source at = {call}; result && glsl_next_source(&at);) {
        ir_ref value =
            at.is_identity ? ir_constant(state->graph, at.identity) : arguments[at.operand][at.offset];
        result[at.index] = at.from == at.to ? value : convert(state, &at, value);
    }
    return result;
}
