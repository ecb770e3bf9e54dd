/* Follows the data flow through expressions. */
#include "shaders/analysis/flow.h"

#include <xxhash.h>

/* The two sides of `?:`, `&&` or `||`. */
typedef struct choice {
    const glsl_expression *sides[2]; /* By the condition's value; NULL where the result is the condition. */
    cell *result;
    uint32_t count;
    cell condition;
    bool has_result;
} choice;

/* By variation: the cells of any value that is only read. */
static const cell inputs[REEL_SHADER_DIVERGENT + 1][MAX_CELLS] = {
    [REEL_SHADER_UNIFORM][0 ... MAX_CELLS - 1] = {.variation = REEL_SHADER_UNIFORM},
    [REEL_SHADER_DIVERGENT][0 ... MAX_CELLS - 1] = {.variation = REEL_SHADER_DIVERGENT},
};

const cell *flow_input_cells(reel_shader_variation variation) {
    return inputs[variation];
}

static cell *copy_cells(flow *run, const cell *cells, uint32_t count) {
    cell *copy = flow_cells(run, count);
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = cells[i];
    }
    return copy;
}

/* An operand of an expression whose other operands may write variables. */
static inline const cell *evaluate_operand(flow *run, const glsl_expression *parent, uint32_t number) {
    const glsl_expression *operand = parent->operands[number];
    const cell *value = flow_evaluate(run, operand);
    return parent->has_side_effects ? copy_cells(run, value, cell_count(operand->type)) : value;
}

static const cell *const *evaluate_operands(flow *run, const glsl_expression *expression) {
    const cell **operands = flow_bytes(run, expression->operand_count * sizeof(cell *));
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        operands[i] = evaluate_operand(run, expression, i);
    }
    return operands;
}

static const cell *evaluate_constant(flow *run, const glsl_expression *expression) {
    if (is_summarised(expression->type)) {
        return inputs[REEL_SHADER_STATIC];
    }
    uint32_t count = cell_count(expression->type);
    cell *result = flow_cells(run, count);
    for (uint32_t i = 0; i < count; i++) {
        result[i] = cell_known(expression->value[i]);
    }
    return result;
}

static const cell *evaluate_variable(flow *run, const glsl_expression *expression) {
    const cell *value = run->values[expression->variable->index];
    if (run->is_reached) {
        note_variable(run->found, expression);
    }
    return value;
}

static const cell *evaluate_element(flow *run, const glsl_expression *expression) {
    glsl_type whole_type = expression->operands[0]->type;
    const cell *whole = evaluate_operand(run, expression, 0);
    cell index = flow_evaluate_index(run, expression, false);
    uint32_t count = cell_count(expression->type);
    if (is_summarised(whole_type)) {
        return flow_repeat(run, cell_join(*whole, index), count);
    }
    if (index.is_known) {
        return whole + (uint32_t)index.constant.i * count;
    }
    cell *result = copy_cells(run, whole, count);
    flow_spend(run, cell_count(whole_type) / CELLS_PER_STEP);
    for (uint32_t i = 0; i < cell_count(whole_type); i++) {
        result[i % count] = cell_select(result[i % count], whole[i], index);
    }
    return result;
}

static const cell *evaluate_field(flow *run, const glsl_expression *expression) {
    const cell *whole = flow_evaluate(run, expression->operands[0]);
    uint32_t offset = flow_field_offset(run, expression);
    return is_summarised(expression->operands[0]->type)
               ? flow_repeat(run, *whole, cell_count(expression->type))
               : whole + offset;
}

static const cell *evaluate_swizzle(flow *run, const glsl_expression *expression) {
    const cell *whole = flow_evaluate(run, expression->operands[0]);
    cell *result = flow_cells(run, expression->type.rows);
    for (uint32_t i = 0; i < expression->type.rows; i++) {
        result[i] = whole[expression->swizzle[i]];
    }
    return result;
}

static const cell *evaluate_assignment(flow *run, const glsl_expression *expression) {
    const glsl_expression *const *operands = expression->operands;
    place target;
    flow_find_target(run, operands[0], &target);
    const cell *value = evaluate_operand(run, expression, 1);
    if (expression->op != GLSL_NO_OPERATOR) {
        cell *result = flow_cells(run, target.count);
        cells_binary(result, expression, flow_load(run, &target), value);
        value = result;
    }
    flow_store(run, &target, value);
    return value;
}

static const cell *evaluate_unary(flow *run, const glsl_expression *expression) {
    uint32_t count = cell_count(expression->type);
    glsl_operator op = expression->op;
    cell *result = flow_cells(run, count);
    if (op < GLSL_PRE_INCREMENT) {
        const cell *operand = flow_evaluate(run, expression->operands[0]);
        for (uint32_t i = 0; i < count; i++) {
            result[i] = cell_negate(operand[i], expression->type.base, op);
        }
        return result;
    }
    place target;
    flow_find_target(run, expression->operands[0], &target);
    const cell *before = flow_load(run, &target);
    for (uint32_t i = 0; i < count; i++) {
        result[i] = cell_step(before[i], expression->type.base, op);
    }
    flow_store(run, &target, result);
    return op == GLSL_PRE_INCREMENT || op == GLSL_PRE_DECREMENT ? result : before;
}

static void visit_choice(flow *run, bool side, void *user) {
    choice *sides = user;
    cell decided = cell_known((glsl_scalar){.i = side});
    const cell *value = sides->sides[side] ? flow_evaluate(run, sides->sides[side]) : &decided;
    for (uint32_t i = 0; i < sides->count; i++) {
        sides->result[i] =
            sides->has_result ? cell_select(sides->result[i], value[i], sides->condition) : value[i];
    }
    sides->has_result = true;
}

static const cell *evaluate_choice(flow *run, const glsl_expression *expression,
                                   const glsl_expression *if_true, const glsl_expression *if_false) {
    choice sides = {.sides = {if_false, if_true}, .count = cell_count(expression->type)};
    sides.condition = *flow_evaluate(run, expression->operands[0]);
    sides.result = flow_repeat(run, (cell){0}, sides.count);
    found_branch *record =
        expression->kind == GLSL_CONDITIONAL ? branch_of_conditional(run->found, expression) : NULL;
    flow_fork(run, sides.condition, record, expression->has_side_effects, visit_choice, &sides);
    return sides.result;
}

static const cell *evaluate_binary(flow *run, const glsl_expression *expression) {
    const glsl_expression *const *operands = expression->operands;
    if (expression->op == GLSL_AND) {
        return evaluate_choice(run, expression, operands[1], NULL);
    }
    if (expression->op == GLSL_OR) {
        return evaluate_choice(run, expression, NULL, operands[1]);
    }
    const cell *left = evaluate_operand(run, expression, 0);
    const cell *right = flow_evaluate(run, operands[1]);
    cell *result = flow_cells(run, cell_count(expression->type));
    cells_binary(result, expression, left, right);
    return result;
}

static const cell *evaluate_construct(flow *run, const glsl_expression *expression) {
    cell *result = flow_cells(run, cell_count(expression->type));
    cells_construct(result, expression, evaluate_operands(run, expression));
    return result;
}

/* Both parts of modf vary as its operand does. */
static const cell *evaluate_split(flow *run, const glsl_expression *call) {
    uint32_t count = cell_count(call->type);
    cell *result = copy_cells(run, flow_evaluate(run, call->operands[0]), count);
    for (uint32_t i = 0; i < count; i++) {
        result[i] = cell_join(result[i], (cell){0});
    }
    place whole_part;
    flow_find_target(run, call->operands[1], &whole_part);
    flow_store(run, &whole_part, result);
    return result;
}

static const cell *evaluate_builtin_call(flow *run, const glsl_expression *call) {
    glsl_builtin_function function = call->builtin;
    if (function == GLSL_FN_MODF) {
        return evaluate_split(run, call);
    }
    cell *result = flow_cells(run, cell_count(call->type));
    cells_builtin(result, call, evaluate_operands(run, call));
    if (run->is_reached &&
        (glsl_is_fetch(function) || glsl_is_derivative(function) || glsl_is_interpolation(function))) {
        uint32_t depth_behind = result->fetch_depth - glsl_reads_texels(function);
        note_builtin_call(run->found, call, flow_control(run), depth_behind);
    }
    return result;
}

static const cell *evaluate_call(flow *run, const glsl_expression *call) {
    const glsl_function *function = call->function;
    const cell **values = flow_bytes(run, call->operand_count * sizeof(cell *));
    place *targets = flow_bytes(run, call->operand_count * sizeof *targets);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (function->parameters[i]->storage == GLSL_PARAMETER_IN) {
            values[i] = evaluate_operand(run, call, i);
        } else {
            flow_find_target(run, call->operands[i], &targets[i]);
            values[i] = flow_load(run, &targets[i]);
        }
    }
    if (!run->is_reached || !function->body) {
        return inputs[REEL_SHADER_STATIC];
    }
    note_call(run->found, call);

    uint32_t result_slot = flow_push_cells(run, cell_count(function->result));
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        uint32_t slot = flow_push_variable(run, parameter);
        if (parameter->storage != GLSL_PARAMETER_OUT) {
            flow_write(run, slot, values[i], cell_count(parameter->type));
        }
    }
    uint64_t callers = run->found->call_path;
    run->found->call_path = XXH3_64bits_withSeed(&call, sizeof(glsl_expression *), callers);
    flow_run_function(run, function, result_slot);
    run->found->call_path = callers;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        if (parameter->storage != GLSL_PARAMETER_IN) {
            flow_store(run, &targets[i], run->values[parameter->index]);
        }
    }
    run->variable_cells = result_slot;
    return copy_cells(run, run->variables + result_slot, cell_count(function->result));
}

static const cell *evaluate_conditional(flow *run, const glsl_expression *expression) {
    return evaluate_choice(run, expression, expression->operands[1], expression->operands[2]);
}

static const cell *evaluate_sequence(flow *run, const glsl_expression *expression) {
    flow_evaluate(run, expression->operands[0]);
    return flow_evaluate(run, expression->operands[1]);
}

static const cell *(*const evaluators[])(flow *run, const glsl_expression *expression) = {
    [GLSL_LITERAL] = evaluate_constant,
    [GLSL_VARIABLE] = evaluate_variable,
    [GLSL_INDEX] = evaluate_element,
    [GLSL_FIELD] = evaluate_field,
    [GLSL_SWIZZLE] = evaluate_swizzle,
    [GLSL_UNARY] = evaluate_unary,
    [GLSL_BINARY] = evaluate_binary,
    [GLSL_ASSIGN] = evaluate_assignment,
    [GLSL_CONDITIONAL] = evaluate_conditional,
    [GLSL_SEQUENCE] = evaluate_sequence,
    [GLSL_CONSTRUCT] = evaluate_construct,
    [GLSL_BUILTIN_CALL] = evaluate_builtin_call,
    [GLSL_CALL] = evaluate_call,
};

/* Not inline, so that constants and variables, which are most nodes, do not pay for its registers. */
__attribute__((noinline)) static const cell *evaluate_fully(flow *run, const glsl_expression *expression) {
    flow_descend(run);
    const cell *result = evaluators[expression->kind](run, expression);
    if (run->has_integers && run->is_reached && needs_integers(expression) &&
        cells_join_all(result, cell_count(expression->type)).variation != REEL_SHADER_STATIC) {
        note_integers(run->found, expression);
    }
    flow_ascend(run);
    return result;
}

const cell *flow_evaluate(flow *run, const glsl_expression *expression) {
    /* A folded `?:` is followed all the same, so that it is listed as a static branch. */
    if (expression->value && expression->kind != GLSL_CONDITIONAL) {
        return evaluate_constant(run, expression);
    }
    if (expression->kind == GLSL_VARIABLE && !glsl_type_is_integer(expression->type)) {
        flow_spend(run, 1);
        return evaluate_variable(run, expression);
    }
    return evaluate_fully(run, expression);
}
