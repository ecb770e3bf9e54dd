/* Lowers each kind of expression, with calls inlined. */
#include "arb/lower/state.h"

static const ir_ref *lower_read(lowering *state, const glsl_expression *expression) {
    place from;
    return lower_place(state, expression, &from) ? lower_load(state, &from) : NULL;
}

static const ir_ref *lower_step(lowering *state, const glsl_expression *expression) {
    static const ir_ref ONE = IR_ONE;
    glsl_operator op = expression->op;
    bool adds = op == GLSL_PRE_INCREMENT || op == GLSL_POST_INCREMENT;
    place target;
    if (!lower_target(state, expression->operands[0], &target)) {
        return NULL;
    }
    const ir_ref *before = lower_load(state, &target);
    const ir_ref *after = lower_binary(state, expression, adds ? GLSL_ADD : GLSL_SUBTRACT, before, &ONE);
    lower_store(state, &target, after);
    return op == GLSL_PRE_INCREMENT || op == GLSL_PRE_DECREMENT ? after : before;
}

static const ir_ref *lower_unary(lowering *state, const glsl_expression *expression) {
    if (expression->op >= GLSL_PRE_INCREMENT) {
        return lower_step(state, expression);
    }
    uint32_t count = glsl_type_scalars(expression->type);
    const ir_ref *operand = lower_expression(state, expression->operands[0]);
    ir_ref *result = lower_new_value(state, count);
    lower_next_vector(state);
    for (uint32_t i = 0; result && i < count; i++) {
        if (glsl_type_is_integer(expression->type)) {
            result[i] = lower_integer_operation(state, expression->position, expression->op,
                                                expression->type.base, IR_ZERO, operand[i]);
        } else {
            result[i] = expression->op == GLSL_NOT ? ir_not(state->graph, operand[i]) : ir_neg(operand[i]);
        }
    }
    return result;
}

/* A side that is NULL gives `shortcut`, which is how && and || end early. */
static const ir_ref *lower_choice(lowering *state, const glsl_expression *whole,
                                  const glsl_expression *const sides[2], const ir_ref *shortcut) {
    const ir_ref *condition = lower_expression(state, whole->operands[0]);
    if (!condition) {
        return NULL;
    }
    if (ir_is_constant(state->graph, *condition)) {
        const glsl_expression *side = sides[*condition == IR_ZERO];
        return side ? lower_expression(state, side) : shortcut;
    }
    flow_frame frame;
    bool has_effects = whole->has_side_effects;
    if (has_effects) {
        flow_begin_branch(state, &frame, *condition);
    }
    const ir_ref *if_true = sides[0] ? lower_expression(state, sides[0]) : shortcut;
    if (has_effects) {
        flow_switch_sides(state, &frame);
    }
    const ir_ref *if_false = sides[1] ? lower_expression(state, sides[1]) : shortcut;
    if (has_effects) {
        flow_end_branch(state, &frame);
    }
    uint32_t count = glsl_type_scalars(whole->type);
    ir_ref *result = lower_new_value(state, count);
    for (uint32_t i = 0; result && i < count && lower_spend(state, 1); i++) {
        if (i % whole->type.rows == 0) {
            lower_next_vector(state);
        }
        result[i] = ir_select(state->graph, *condition, if_true[i], if_false[i]);
    }
    return result;
}

static const ir_ref *lower_operation(lowering *state, const glsl_expression *expression) {
    static const ir_ref NO = IR_ZERO;
    static const ir_ref YES = IR_ONE;
    const glsl_expression *left = expression->operands[0];
    const glsl_expression *right = expression->operands[1];
    if (expression->op == GLSL_AND) {
        return lower_choice(state, expression, (const glsl_expression *[]){right, NULL}, &NO);
    }
    if (expression->op == GLSL_OR) {
        return lower_choice(state, expression, (const glsl_expression *[]){NULL, right}, &YES);
    }
    const ir_ref *a = lower_expression(state, left);
    const ir_ref *b = lower_expression(state, right);
    return lower_binary(state, expression, expression->op, a, b);
}

static const ir_ref *lower_assignment(lowering *state, const glsl_expression *expression) {
    place target;
    if (!lower_target(state, expression->operands[0], &target)) {
        return NULL;
    }
    const ir_ref *value = lower_expression(state, expression->operands[1]);
    if (expression->op != GLSL_NO_OPERATOR) {
        value = lower_binary(state, expression, expression->op, lower_load(state, &target), value);
    }
    lower_store(state, &target, value);
    return value;
}

static void *new_list(lowering *state, size_t count, size_t item_size) {
    return lower_new_value(state, count * item_size / sizeof(ir_ref));
}

static const ir_ref *lower_builtin_or_constructor(lowering *state, const glsl_expression *call) {
    const ir_ref **arguments = new_list(state, call->operand_count, sizeof *arguments);
    for (uint32_t i = 0; arguments && i < call->operand_count; i++) {
        arguments[i] = lower_expression(state, call->operands[i]);
    }
    if (!arguments || state->stopped) {
        return NULL;
    }
    lower_next_vector(state);
    if (call->kind == GLSL_CONSTRUCT) {
        return lower_construct(state, call, arguments);
    }
    if (glsl_is_fetch(call->builtin)) {
        return lower_fetch(state, call, arguments);
    }
    return (call->builtin >= GLSL_FN_SINH ? lower_builtin_300 : lower_builtin)(state, call, arguments);
}

/* modf. */
static const ir_ref *lower_split(lowering *state, const glsl_expression *call) {
    const ir_ref *value = lower_expression(state, call->operands[0]);
    ir_ref *fraction = lower_new_value(state, call->type.rows);
    place target;
    if (!value || !fraction || !lower_target(state, call->operands[1], &target)) {
        return NULL;
    }
    ir_ref whole[4];
    lower_next_vector(state);
    for (int i = 0; i < call->type.rows; i++) {
        whole[i] = lower_truncate(state->graph, value[i]);
        fraction[i] = ir_sub(state->graph, value[i], whole[i]);
    }
    lower_store(state, &target, whole);
    return fraction;
}

typedef struct argument {
    place target; /* For `out` and `inout`. */
    const ir_ref *value;
    size_t cell;
} argument;

static const ir_ref *lower_call(lowering *state, const glsl_expression *call) {
    const glsl_function *function = call->function;
    argument *arguments = new_list(state, call->operand_count, sizeof *arguments);
    for (uint32_t i = 0; arguments && i < call->operand_count; i++) {
        glsl_storage storage = function->parameters[i]->storage;
        if (storage == GLSL_PARAMETER_IN) {
            arguments[i].value = lower_expression(state, call->operands[i]);
        } else if (lower_target(state, call->operands[i], &arguments[i].target) &&
                   storage == GLSL_PARAMETER_INOUT) {
            arguments[i].value = lower_load(state, &arguments[i].target);
        }
    }
    if (!arguments || state->stopped) {
        return NULL;
    }
    size_t cell_count = flow_cell_count(state);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        arguments[i].cell = flow_push(state, parameter->type, arguments[i].value);
        state->homes[parameter->index].cell = arguments[i].cell;
    }
    const ir_ref *result = lower_function(state, function);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (function->parameters[i]->storage != GLSL_PARAMETER_IN) {
            place parameter = {.type = function->parameters[i]->type, .offset = arguments[i].cell};
            lower_store(state, &arguments[i].target, lower_load(state, &parameter));
        }
    }
    flow_pop(state, cell_count);
    return result;
}

static const ir_ref *lower_by_kind(lowering *state, const glsl_expression *expression) {
    if (expression->value) {
        return lower_constant(state, expression, expression->value);
    }
    switch (expression->kind) {
    case GLSL_UNARY:
        return lower_unary(state, expression);
    case GLSL_BINARY:
        return lower_operation(state, expression);
    case GLSL_ASSIGN:
        return lower_assignment(state, expression);
    case GLSL_CONDITIONAL:
        return lower_choice(state, expression, expression->operands + 1, NULL);
    case GLSL_SEQUENCE:
        lower_expression(state, expression->operands[0]);
        return lower_expression(state, expression->operands[1]);
    case GLSL_CONSTRUCT:
        return lower_builtin_or_constructor(state, expression);
    case GLSL_BUILTIN_CALL:
        return (expression->builtin == GLSL_FN_MODF ? lower_split : lower_builtin_or_constructor)(state,
                                                                                                  expression);
    case GLSL_CALL:
        return lower_call(state, expression);
    default:
        return lower_read(state, expression);
    }
}

const ir_ref *lower_expression(lowering *state, const glsl_expression *expression) {
    if (!lower_enter(state)) {
        return NULL;
    }
    const ir_ref *value = lower_by_kind(state, expression);
    lower_leave(state);
    return state->stopped ? NULL : value;
}
