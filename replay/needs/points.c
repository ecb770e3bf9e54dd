/* The size of a draw's points, where the vertex shader sets it once from constants and uniforms. */
#include "glsl/run/machine.h"
#include "needs/use.h"
#include "needs/walk.h"

#include <math.h>

enum {
    MOST_STEPS = 1 << 18
};

static void count_mention(void *user, const glsl_expression *node) {
    *(size_t *)user += node->kind == GLSL_VARIABLE && node->variable->builtin == GLSL_POINT_SIZE;
}

static void note_unknown(void *user, const glsl_expression *node) {
    bool is_input = node->kind == GLSL_VARIABLE && node->variable->storage != GLSL_UNIFORM;
    bool is_call = node->kind == GLSL_CALL || glsl_type_is_sampler(node->type);
    *(bool *)user |= !node->value && (is_input || is_call);
}

static bool sets_size_from_uniforms(const glsl_statement *statement) {
    const glsl_expression *node = statement->kind == GLSL_EXPRESSION ? statement->expression : NULL;
    if (!node || node->kind != GLSL_ASSIGN || node->op != GLSL_NO_OPERATOR ||
        node->operands[0]->kind != GLSL_VARIABLE || node->operands[0]->variable->builtin != GLSL_POINT_SIZE) {
        return false;
    }
    bool is_unknown = false;
    needs_walk_expression(node->operands[1], note_unknown, &is_unknown);
    return !is_unknown;
}

int32_t needs_find_point_statement(const glsl_shader *vertex) {
    size_t mentions = 0;
    needs_walk_shader(vertex, count_mention, &mentions);
    int32_t place = 0;
    for (const glsl_statement *each = vertex->main->body->body; each && mentions == 1; each = each->next) {
        if (sets_size_from_uniforms(each)) {
            return place;
        }
        place++;
    }
    return NEEDS_NO_STATEMENT;
}

typedef struct evaluation {
    glsl_machine machine;
    const webgl_executable *executable;
} evaluation;

static void load_uniform(void *user, const glsl_expression *node) {
    evaluation *run = user;
    if (node->kind != GLSL_VARIABLE || node->value || *run->machine.steps_left < 0) {
        return;
    }
    *run->machine.steps_left -= (int64_t)run->executable->glsl->uniform_count + glsl_type_scalars(node->type);
    glsl_scalar *scalars = glsl_machine_variable(&run->machine, node->variable);
    for (size_t i = 0; scalars && i < run->executable->glsl->uniform_count; i++) {
        const webgl_uniform *uniform = &run->executable->uniforms[i];
        if (uniform->glsl->variables[REEL_VERTEX] == node->variable && uniform->values) {
            memcpy(scalars + uniform->glsl->offset, uniform->values,
                   (size_t)uniform->glsl->size * uniform->components * sizeof *scalars);
        }
    }
}

/* Runs a shader whose main is that statement alone. */
static float evaluate(const webgl_executable *executable, const glsl_statement *statement) {
    glsl_statement only = *statement;
    only.next = NULL;
    glsl_shader shader = *executable->stages[REEL_VERTEX]->glsl;
    shader.globals = NULL;
    shader.main = &(glsl_function){.body = &only};
    arena memory = {0};
    int64_t steps_left = MOST_STEPS;
    evaluation run = {.executable = executable};
    glsl_machine_start(&run.machine, &shader, &memory, &steps_left);
    needs_walk_expression(only.expression->operands[1], load_uniform, &run);
    glsl_machine_run(&run.machine);
    const glsl_scalar *result = glsl_machine_variable(&run.machine, shader.builtins[GLSL_POINT_SIZE]);
    float size = result ? result->f : NAN;
    arena_free(&memory);
    return size;
}

float needs_point_size(const webgl_executable *executable, int32_t place) {
    const glsl_shader *vertex = executable->stages[REEL_VERTEX]->glsl;
    if (!glsl_active_builtin(vertex, GLSL_POINT_SIZE)) {
        return 1;
    }
    const glsl_statement *statement = place == NEEDS_NO_STATEMENT ? NULL : vertex->main->body->body;
    for (int32_t i = 0; statement && i < place; i++) {
        statement = statement->next;
    }
    /* The same text may compile to another tree once an extension is enabled. */
    return statement && sets_size_from_uniforms(statement) ? evaluate(executable, statement) : NAN;
}
