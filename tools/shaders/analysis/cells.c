/* Which scalars of its operands each scalar of a result depends on, and the arithmetic of known ones. */
#include "shaders/analysis/cells.h"

#include "glsl/parse/fold.h"

static const double largest_int = 2147483647.0;

/* A number that an int cannot hold is static, but what it becomes is the GPU's business. */
static cell from_number(double number, glsl_base base) {
    if (base == GLSL_BOOL) {
        return cell_known((glsl_scalar){.i = number != 0});
    }
    if (base == GLSL_UINT) {
        return number >= 0 && number <= UINT32_MAX ? cell_known((glsl_scalar){.u = (uint32_t)number})
                                                   : (cell){0};
    }
    if (!(number >= -largest_int && number <= largest_int)) {
        return (cell){0};
    }
    return cell_known(base == GLSL_FLOAT ? (glsl_scalar){.f = (float)number}
                                         : (glsl_scalar){.i = (int32_t)number});
}

/* A result that the language leaves undefined is the GPU's business too. */
static cell integer_operation(glsl_operator op, glsl_scalar left, glsl_scalar right, glsl_base base) {
    bool is_shift = op == GLSL_SHIFT_LEFT || op == GLSL_SHIFT_RIGHT;
    bool has_no_remainder = right.u == 0 || (base == GLSL_INT && (left.i < 0 || right.i < 0));
    bool is_undefined = is_shift ? right.u > 31 : op == GLSL_REMAINDER && has_no_remainder;
    return is_undefined ? (cell){0} : cell_known(glsl_fold_integers(op, base, left, right));
}

static cell known_binary(glsl_operator op, cell left, cell right, glsl_base base) {
    if (glsl_is_integer_operator(op)) {
        return integer_operation(op, left.constant, right.constant, base);
    }
    double a = glsl_scalar_number(left.constant, base);
    double b = glsl_scalar_number(right.constant, base);
    switch (op) {
    case GLSL_ADD:
        return from_number(a + b, base);
    case GLSL_SUBTRACT:
        return from_number(a - b, base);
    case GLSL_MULTIPLY:
        return from_number(a * b, base);
    case GLSL_DIVIDE:
        return b != 0 ? from_number(a / b, base) : (cell){0};
    default:
        return from_number(glsl_fold_comparison(op, base, left.constant, right.constant), GLSL_BOOL);
    }
}

static inline cell scalar_binary(glsl_operator op, cell left, cell right, glsl_base base) {
    return left.is_known && right.is_known ? known_binary(op, left, right, base) : cell_join(left, right);
}

/* A vector on the left is one row, and on the right one column. */
static void multiply_matrices(cell *result, const cell *left, glsl_type left_type, const cell *right,
                              glsl_type right_type) {
    uint32_t inner = right_type.rows;
    uint32_t rows = left_type.columns > 1 ? left_type.rows : 1;
    for (uint32_t column = 0; column < right_type.columns; column++) {
        cell from_column = cells_join_all(right + column * inner, inner);
        for (uint32_t row = 0; row < rows; row++) {
            cell sum = from_column;
            for (uint32_t k = 0; k < inner; k++) {
                sum = cell_join(sum, left[k * rows + row]);
            }
            result[column * rows + row] = sum;
        }
    }
}

static cell join_operands(const glsl_expression *expression, const cell *const *operands) {
    cell all = {0};
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        all = cell_join(all, cells_join_all(operands[i], cell_count(expression->operands[i]->type)));
    }
    return all;
}

static bool works_by_component(glsl_builtin_function function) {
    return function <= GLSL_FN_SMOOTHSTEP ||
           (function >= GLSL_FN_MATRIX_COMP_MULT && function <= GLSL_FN_NOT_EQUAL) ||
           (function >= GLSL_FN_NOT && function <= GLSL_FN_UINT_BITS_TO_FLOAT);
}

cell cells_join_all(const cell *cells, uint32_t count) {
    cell all = {0};
    for (uint32_t i = 0; i < count; i++) {
        all = cell_join(all, cells[i]);
    }
    return all;
}

static cell convert(cell value, glsl_base from, glsl_base to) {
    return value.is_known && from != to ? from_number(glsl_scalar_number(value.constant, from), to) : value;
}

cell cell_step(cell value, glsl_base base, glsl_operator op) {
    bool adds = op == GLSL_PRE_INCREMENT || op == GLSL_POST_INCREMENT;
    return scalar_binary(adds ? GLSL_ADD : GLSL_SUBTRACT, value, from_number(1, base), base);
}

cell cell_negate(cell value, glsl_base base, glsl_operator op) {
    if (!value.is_known) {
        return value;
    }
    if (op == GLSL_COMPLEMENT) {
        return cell_known((glsl_scalar){.u = ~value.constant.u});
    }
    double number = glsl_scalar_number(value.constant, base);
    return from_number(base == GLSL_BOOL ? number == 0 : -number, base);
}

void cells_binary(cell *result, const glsl_expression *operation, const cell *left, const cell *right) {
    glsl_operator op = operation->op;
    const glsl_type *left_type = &operation->operands[0]->type;
    const glsl_type *right_type = &operation->operands[1]->type;
    uint32_t left_count = cell_count(*left_type);
    uint32_t right_count = cell_count(*right_type);
    if (left_count == 1 && right_count == 1 && !left_type->structure) {
        *result = scalar_binary(op, *left, *right, left_type->base);
    } else if (op == GLSL_EQUAL || op == GLSL_NOT_EQUAL) {
        *result = cell_join(cells_join_all(left, left_count), cells_join_all(right, right_count));
    } else if (glsl_is_matrix_product(op, *left_type, *right_type)) {
        multiply_matrices(result, left, *left_type, right, *right_type);
    } else {
        for (uint32_t i = 0; i < left_count || i < right_count; i++) {
            result[i] = scalar_binary(op, left[left_count > 1 ? i : 0], right[right_count > 1 ? i : 0],
                                      left_type->base);
        }
    }
}

void cells_construct(cell *result, const glsl_expression *construct, const cell *const *operands) {
    if (is_summarised(construct->type)) {
        *result = join_operands(construct, operands);
        return;
    }
    for (glsl_source at = {construct}; glsl_next_source(&at);) {
        result[at.index] = at.is_identity ? from_number(at.identity, GLSL_FLOAT)
                                          : convert(operands[at.operand][at.offset], at.from, at.to);
    }
}

void cells_builtin(cell *result, const glsl_expression *call, const cell *const *operands) {
    uint32_t count = cell_count(call->type);
    bool by_component = works_by_component(call->builtin);
    cell shared = by_component ? (cell){0} : join_operands(call, operands);
    if (glsl_reads_texels(call->builtin) && shared.fetch_depth < SHADER_MAX_FETCH_DEPTH) {
        shared.fetch_depth++;
    }
    for (uint32_t k = 0; k < count; k++) {
        result[k] = shared;
    }
    for (uint32_t i = 0; by_component && i < call->operand_count; i++) {
        bool is_scalar = call->operands[i]->type.rows == 1;
        for (uint32_t k = 0; k < count; k++) {
            result[k] = cell_join(result[k], operands[i][is_scalar ? 0 : k]);
        }
    }
}
