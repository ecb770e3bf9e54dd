/* An interpreter that walks the tree. */
#include "glsl/run/machine.h"

#include "glsl/counter.h"
#include "glsl/parse/fold.h"
#include "glsl/run/defined.h"

#include <math.h>
#include <string.h>

enum {
    MAX_DEPTH = 512 /* Statements, expressions and calls inside one another. */
};

typedef enum jump {
    JUMP_NONE,
    JUMP_CONTINUE,
    JUMP_BREAK,
    JUMP_RETURN, /* Also when the whole run is over. */
} jump;

/* Scalars of a variable: a run of them, or up to four that a swizzle picks. */
typedef struct place {
    glsl_scalar *start;
    bool is_swizzled;
    uint8_t picks[4];
} place;

static const glsl_scalar *evaluate(glsl_machine *run, const glsl_expression *node);
static jump execute(glsl_machine *run, const glsl_statement *statement, glsl_scalar *result);

static bool is_over(const glsl_machine *run) {
    return run->is_void || run->has_discarded;
}

static bool spend(glsl_machine *run, size_t steps) {
    *run->steps_left -= (int64_t)steps;
    run->is_void |= *run->steps_left < 0 || run->depth > MAX_DEPTH;
    return !run->is_void;
}

static void *allocate(glsl_machine *run, size_t count, size_t size) {
    void *memory =
        spend(run, count * size / sizeof(glsl_scalar)) ? arena_array(run->memory, count, size) : NULL;
    run->is_void |= !memory;
    return memory;
}

static glsl_scalar *new_value(glsl_machine *run, glsl_type type) {
    return allocate(run, glsl_type_scalars(type), sizeof(glsl_scalar));
}

glsl_scalar *glsl_machine_variable(glsl_machine *run, const glsl_variable *variable) {
    if (!run->is_void && !run->variables[variable->index]) {
        run->variables[variable->index] = new_value(run, variable->type);
    }
    return run->is_void ? NULL : run->variables[variable->index];
}

static glsl_scalar *scalar_at(const place *at, uint32_t index) {
    return at->start + (at->is_swizzled ? at->picks[index] : index);
}

/* From here on, NULL or an empty place means that the run is over. */

static const glsl_scalar *load(glsl_machine *run, place from, glsl_type type) {
    glsl_scalar *value = from.start ? new_value(run, type) : NULL;
    for (uint32_t i = 0; value && i < glsl_type_scalars(type); i++) {
        value[i] = *scalar_at(&from, i);
    }
    return value;
}

/* A NULL value gives zeros. */
static void store(glsl_machine *run, place to, glsl_type type, const glsl_scalar *value) {
    uint32_t count = to.start && spend(run, glsl_type_scalars(type)) ? glsl_type_scalars(type) : 0;
    for (uint32_t i = 0; i < count; i++) {
        *scalar_at(&to, i) = value ? value[i] : (glsl_scalar){0};
    }
}

static place whole(glsl_machine *run, const glsl_variable *variable) {
    return (place){glsl_machine_variable(run, variable)};
}

static place locate(glsl_machine *run, const glsl_expression *node);

static place locate_part(glsl_machine *run, const glsl_expression *node) {
    glsl_type outer_type = node->operands[0]->type;
    place outer = locate(run, node->operands[0]);
    if (!outer.start) {
        return outer;
    }
    if (node->kind == GLSL_FIELD) {
        return (place){outer.start + outer_type.structure->fields[node->field].offset};
    }
    if (node->kind == GLSL_SWIZZLE) {
        place picked = {outer.start, true};
        for (unsigned i = 0; i < node->type.rows; i++) {
            picked.picks[i] = (uint8_t)(scalar_at(&outer, node->swizzle[i]) - outer.start);
        }
        return picked;
    }
    const glsl_scalar *index = evaluate(run, node->operands[1]);
    if (!index) {
        return (place){0};
    }
    uint32_t last = glsl_type_length(outer_type) - 1;
    uint32_t clamped =
        (uint32_t)fmin(fmax(glsl_scalar_number(*index, node->operands[1]->type.base), 0), last);
    return (place){scalar_at(&outer, clamped * glsl_type_scalars(node->type))};
}

/* What is no variable is located in a temporary, which nothing writes to. */
static place locate(glsl_machine *run, const glsl_expression *node) {
    bool is_part = node->kind == GLSL_INDEX || node->kind == GLSL_FIELD || node->kind == GLSL_SWIZZLE;
    if (node->value || (!is_part && node->kind != GLSL_VARIABLE)) {
        return (place){(glsl_scalar *)evaluate(run, node)};
    }
    run->depth++;
    place found = {0};
    if (spend(run, 1)) {
        found = is_part ? locate_part(run, node) : whole(run, node->variable);
    }
    run->depth--;
    return found;
}

static void invent_texel(const glsl_expression *fetch, glsl_scalar *result) {
    const glsl_expression *at = fetch->operands[1];
    float along = (float)fetch->operands[0]->value->i;
    if (at->type.base == GLSL_FLOAT) {
        along = at->value[0].f + 2 * at->value[1].f + along;
    } else if (fetch->builtin != GLSL_FN_TEXTURE_SIZE) {
        along += (float)at->value[0].i + 2 * (float)at->value[1].i;
    }
    for (int i = 0; i < fetch->type.rows; i++) {
        float texel = isfinite(along) ? 0.5f + 0.4f * sinf(along + (float)i) : NAN;
        bool is_float = fetch->type.base == GLSL_FLOAT || isnan(texel);
        result[i] = is_float ? (glsl_scalar){.f = texel} : (glsl_scalar){.i = (int32_t)(100 * texel)};
    }
}

/* `operands` have their values. */
static const glsl_scalar *compute(glsl_machine *run, glsl_expression node,
                                  const glsl_expression *const *operands) {
    glsl_scalar *result = new_value(run, node.type);
    if (!result) {
        return NULL;
    }
    node.operands = operands;
    if (node.kind == GLSL_BUILTIN_CALL && glsl_is_fetch(node.builtin)) {
        invent_texel(&node, result);
    } else if (node.kind == GLSL_BUILTIN_CALL && glsl_is_interpolation(node.builtin)) {
        memcpy(result, operands[0]->value, node.type.rows * sizeof *result);
    } else {
        glsl_fold_operation(&node, result);
    }
    run->is_void |= !glsl_result_is_defined(&node, result);
    return run->is_void ? NULL : result;
}

static const glsl_scalar *evaluate_operation(glsl_machine *run, const glsl_expression *node) {
    glsl_expression *values = allocate(run, node->operand_count, sizeof *values);
    const glsl_expression **operands = allocate(run, node->operand_count, sizeof(glsl_expression *));
    for (uint32_t i = 0; values && operands && i < node->operand_count; i++) {
        values[i].type = node->operands[i]->type;
        values[i].value = evaluate(run, node->operands[i]);
        operands[i] = &values[i];
        bool is_logical = node->kind == GLSL_BINARY && (node->op == GLSL_AND || node->op == GLSL_OR);
        if (!values[i].value || (is_logical && values[i].value->i == (node->op == GLSL_OR))) {
            return values[i].value;
        }
    }
    return values && operands ? compute(run, *node, operands) : NULL;
}

/* Stores `target op right`, or `right` with no operator, and gives the new value or the old one. */
static const glsl_scalar *assign(glsl_machine *run, const glsl_expression *target, glsl_operator op,
                                 const glsl_expression *right, bool gives_old) {
    place at = locate(run, target);
    glsl_expression new = {.type = right->type, .value = evaluate(run, right)};
    glsl_expression old = {.type = target->type, .value = load(run, at, target->type)};
    if (!new.value || !old.value) {
        return NULL;
    }
    glsl_expression sum = {.kind = GLSL_BINARY, .type = target->type, .operand_count = 2, .op = op};
    const glsl_scalar *value =
        op == GLSL_NO_OPERATOR ? new.value : compute(run, sum, (const glsl_expression *[]){&old, &new});
    store(run, at, target->type, value);
    return gives_old ? old.value : value;
}

static const glsl_scalar *step(glsl_machine *run, const glsl_expression *node) {
    glsl_scalar one = node->type.base == GLSL_FLOAT ? (glsl_scalar){.f = 1} : (glsl_scalar){.i = 1};
    glsl_expression right = {.type = {.base = node->type.base, .rows = 1, .columns = 1}, .value = &one};
    bool adds = node->op == GLSL_PRE_INCREMENT || node->op == GLSL_POST_INCREMENT;
    return assign(run, node->operands[0], adds ? GLSL_ADD : GLSL_SUBTRACT, &right,
                  node->op >= GLSL_POST_INCREMENT);
}

static const glsl_scalar *split_fraction(glsl_machine *run, const glsl_expression *node) {
    const glsl_scalar *value = evaluate(run, node->operands[0]);
    glsl_scalar *fraction = value ? new_value(run, node->type) : NULL;
    glsl_scalar integer[4] = {0};
    for (unsigned i = 0; fraction && i < node->type.rows; i++) {
        fraction[i].f = modff(value[i].f, &integer[i].f);
    }
    store(run, locate(run, node->operands[1]), node->type, integer);
    return fraction;
}

static const glsl_scalar *call(glsl_machine *run, const glsl_expression *node) {
    const glsl_function *function = node->function;
    place *places = allocate(run, node->operand_count, sizeof *places);
    const glsl_scalar **values = allocate(run, node->operand_count, sizeof(glsl_scalar *));
    glsl_scalar *result = new_value(run, node->type);
    if (!places || !values || !result) {
        return NULL;
    }
    /* An argument may call the same function, so the parameters are set only after the last. */
    for (uint32_t i = 0; i < node->operand_count; i++) {
        places[i] = locate(run, node->operands[i]);
        values[i] = load(run, places[i], node->operands[i]->type);
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        store(run, whole(run, parameter), parameter->type,
              parameter->storage == GLSL_PARAMETER_OUT ? NULL : values[i]);
    }
    execute(run, function->body, result);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        if (parameter->storage != GLSL_PARAMETER_IN) {
            store(run, places[i], parameter->type, glsl_machine_variable(run, parameter));
        }
    }
    return result;
}

static const glsl_scalar *evaluate_by_kind(glsl_machine *run, const glsl_expression *node) {
    const glsl_expression *const *operands = node->operands;
    switch (node->kind) {
    case GLSL_VARIABLE:
    case GLSL_INDEX:
    case GLSL_FIELD:
    case GLSL_SWIZZLE:
        return load(run, locate(run, node), node->type);
    case GLSL_ASSIGN:
        return assign(run, operands[0], node->op, operands[1], false);
    case GLSL_CONDITIONAL: {
        const glsl_scalar *condition = evaluate(run, operands[0]);
        return condition ? evaluate(run, operands[condition->i ? 1 : 2]) : NULL;
    }
    case GLSL_SEQUENCE:
        return evaluate(run, operands[0]) ? evaluate(run, operands[1]) : NULL;
    case GLSL_CALL:
        return call(run, node);
    case GLSL_BUILTIN_CALL:
        return node->builtin == GLSL_FN_MODF ? split_fraction(run, node) : evaluate_operation(run, node);
    default:
        return node->kind == GLSL_UNARY && node->op >= GLSL_PRE_INCREMENT ? step(run, node)
                                                                          : evaluate_operation(run, node);
    }
}

static const glsl_scalar *evaluate(glsl_machine *run, const glsl_expression *node) {
    const glsl_scalar *value = node->value;
    run->depth++;
    if (!value && spend(run, 1) && !is_over(run)) {
        value = evaluate_by_kind(run, node);
    }
    run->depth--;
    return is_over(run) ? NULL : value;
}

static jump execute_list(glsl_machine *run, const glsl_statement *first, glsl_scalar *result) {
    jump taken = JUMP_NONE;
    for (const glsl_statement *next = first; next && taken == JUMP_NONE; next = next->next) {
        taken = execute(run, next, result);
    }
    return taken;
}

static bool holds(glsl_machine *run, const glsl_expression *condition) {
    const glsl_scalar *value = condition ? evaluate(run, condition) : NULL;
    return !condition || (value && value->i);
}

/* Under Appendix A, which takes fewer steps. */
static jump execute_counted_loop(glsl_machine *run, const glsl_statement *statement, glsl_scalar *result) {
    glsl_counter counter = glsl_loop_counter(statement->loop);
    jump taken = JUMP_NONE;
    for (; taken < JUMP_BREAK && glsl_counter_continues(&counter); glsl_counter_advance(&counter)) {
        store(run, whole(run, counter.index), counter.index->type, &counter.value);
        taken = execute(run, statement->body, result);
    }
    return taken == JUMP_RETURN ? taken : JUMP_NONE;
}

static jump execute_loop(glsl_machine *run, const glsl_statement *statement, glsl_scalar *result) {
    const glsl_loop *loop = statement->loop;
    jump taken = execute_list(run, loop->init, result);
    for (bool skips_test = loop->tests_last;
         taken < JUMP_BREAK && (skips_test || holds(run, loop->condition)); skips_test = false) {
        taken = execute(run, statement->body, result);
        if (taken < JUMP_BREAK && loop->step) {
            evaluate(run, loop->step);
        }
    }
    return taken == JUMP_RETURN ? taken : JUMP_NONE;
}

static jump execute_switch(glsl_machine *run, const glsl_statement *statement, glsl_scalar value,
                           glsl_scalar *result) {
    for (const glsl_statement *at = statement->body; at && spend(run, 1); at = at->next) {
        if (at->kind == GLSL_DECLARATION) {
            store(run, whole(run, at->variable), at->variable->type, NULL);
        }
    }
    jump taken = execute_list(run, glsl_find_label(statement, value), result);
    return taken == JUMP_BREAK ? JUMP_NONE : taken;
}

static jump execute_by_kind(glsl_machine *run, const glsl_statement *statement, glsl_scalar *result) {
    const glsl_scalar *value = statement->expression ? evaluate(run, statement->expression) : NULL;
    switch (statement->kind) {
    case GLSL_BLOCK:
        return execute_list(run, statement->body, result);
    case GLSL_DECLARATION:
        store(run, whole(run, statement->variable), statement->variable->type, value);
        return JUMP_NONE;
    case GLSL_IF:
        return value ? execute_list(run, value->i ? statement->body : statement->otherwise, result)
                     : JUMP_NONE;
    case GLSL_LOOP:
        return statement->loop->is_counted ? execute_counted_loop(run, statement, result)
                                           : execute_loop(run, statement, result);
    case GLSL_SWITCH:
        return value ? execute_switch(run, statement, *value, result) : JUMP_NONE;
    case GLSL_RETURN:
        if (value) {
            store(run, (place){result}, statement->expression->type, value);
        }
        return JUMP_RETURN;
    case GLSL_BREAK:
        return JUMP_BREAK;
    case GLSL_CONTINUE:
        return JUMP_CONTINUE;
    default:
        run->has_discarded |= statement->kind == GLSL_DISCARD;
        return JUMP_NONE;
    }
}

/* `result` takes what the running function returns. */
static jump execute(glsl_machine *run, const glsl_statement *statement, glsl_scalar *result) {
    jump taken = JUMP_NONE;
    run->depth++;
    if (spend(run, 1) && !is_over(run)) {
        taken = execute_by_kind(run, statement, result);
    }
    run->depth--;
    return is_over(run) ? JUMP_RETURN : taken;
}

void glsl_machine_start(glsl_machine *machine, const glsl_shader *shader, arena *memory,
                        int64_t *steps_left) {
    *machine = (glsl_machine){shader, memory, steps_left};
    machine->variables = allocate(machine, shader->variables.count, sizeof(glsl_scalar *));
}

void glsl_machine_run(glsl_machine *machine) {
    execute_list(machine, machine->shader->globals, NULL);
    execute(machine, machine->shader->main->body, NULL);
}
