/* Runs both stages on invented inputs, with and without one change, and compares the outputs. */
#include "glsl/influence.h"

#include "glsl/run/machine.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum {
    TRIALS = 4,
    MEMORY_LIMIT = 64 << 20, /* Of one trial. */
};

/* Far above rounding, which a compiler may take away by rearranging a sum. */
static const float least_change = 0.002f;

/* One run of both stages. */
typedef struct invocation {
    const glsl_input_part *changed; /* NULL for the plain run. */
    uint32_t trial;
    glsl_machine stages[2];
} invocation;

/* By name, so that both stages see one value of a uniform. Odd trials have negative numbers too. */
static glsl_scalar invent(const invocation *run, const glsl_variable *variable, uint32_t offset,
                          bool is_changed) {
    uint32_t random = XXH32(variable->name, strlen(variable->name), offset * TRIALS + run->trial);
    switch (glsl_type_scalar_base(variable->type, offset)) {
    case GLSL_FLOAT: {
        float fraction = fmodf((float)(random % 1024) / 1024 + (is_changed ? 0.37f : 0), 1);
        return (glsl_scalar){.f = run->trial % 2 ? 4 * fraction - 2 : 0.1f + 0.8f * fraction};
    }
    case GLSL_BOOL:
        return (glsl_scalar){.i = (int32_t)((random + is_changed) % 2)};
    default:
        return (glsl_scalar){.i = (int32_t)((random + is_changed) % 4)};
    }
}

static void invent_input(invocation *run, reel_stage stage, const glsl_variable *variable) {
    const glsl_input_part *part = run->changed;
    glsl_scalar *scalars = glsl_machine_variable(&run->stages[stage], variable);
    for (uint32_t i = 0; scalars && i < glsl_type_scalars(variable->type); i++) {
        bool is_changed = part && part->variables[stage] == variable && i - part->first < part->count;
        scalars[i] = invent(run, variable, i, is_changed);
    }
}

static void pass_varying(invocation *run, const glsl_variable *input) {
    glsl_machine *vertex = &run->stages[REEL_VERTEX];
    glsl_variable_list outputs = vertex->shader->varyings;
    *vertex->steps_left -= (int64_t)outputs.count;
    for (size_t i = 0; i < outputs.count; i++) {
        if (strcmp(outputs.items[i]->name, input->name) == 0) {
            const glsl_scalar *from = glsl_machine_variable(vertex, outputs.items[i]);
            glsl_scalar *to = glsl_machine_variable(&run->stages[REEL_FRAGMENT], input);
            if (from && to) {
                memcpy(to, from, glsl_type_scalars(input->type) * sizeof *to);
            }
        }
    }
}

static void run_stage(invocation *run, const glsl_shader *shader, arena *memory, int64_t *steps_left) {
    glsl_machine *machine = &run->stages[shader->stage];
    glsl_machine_start(machine, shader, memory, steps_left);
    for (size_t i = 0; i < shader->variables.count && !machine->is_void; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        bool is_uniform = glsl_is_uniform(variable) || variable->storage == GLSL_BLOCK_UNIFORM;
        if (!variable->is_active || !(is_uniform || glsl_is_input(variable, shader->stage))) {
            continue;
        }
        if (variable->storage == GLSL_VARYING) {
            pass_varying(run, variable);
        } else {
            invent_input(run, shader->stage, variable);
        }
    }
    glsl_machine_run(machine);
}

static bool output_differs(glsl_machine *one, glsl_machine *other, const glsl_variable *output) {
    const glsl_scalar *a = glsl_machine_variable(one, output);
    const glsl_scalar *b = glsl_machine_variable(other, output);
    for (uint32_t i = 0; a && b && i < glsl_type_scalars(output->type); i++) {
        if (output->type.base == GLSL_FLOAT ? fabsf(a[i].f - b[i].f) > least_change * fmaxf(1, fabsf(a[i].f))
                                            : a[i].i != b[i].i) {
            return true;
        }
    }
    return false;
}

static bool outputs_differ(glsl_machine *a, glsl_machine *b) {
    if (a->is_void || b->is_void) {
        return false;
    }
    if (a->has_discarded || b->has_discarded) {
        return a->has_discarded != b->has_discarded;
    }
    for (int i = 0; i < GLSL_BUILTIN_VARIABLE_COUNT; i++) {
        const glsl_variable *output = glsl_active_builtin(a->shader, i);
        /* Nothing reads a distance or a mask unless the state says so, so a compiler may leave them out. */
        if (output && output->storage == GLSL_BUILTIN_OUTPUT && i < GLSL_VERTEX_ID &&
            output_differs(a, b, output)) {
            return true;
        }
    }
    for (size_t i = 0; i < a->shader->outputs.count; i++) {
        if (output_differs(a, b, a->shader->outputs.items[i])) {
            return true;
        }
    }
    return false;
}

bool glsl_is_shown_to_matter(const glsl_shader *const shaders[2], const glsl_input_part *part,
                             int64_t *steps_left) {
    bool differ = false;
    for (uint32_t trial = 0; !differ && trial<TRIALS && * steps_left> 0; trial++) {
        arena memory = {.limit = MEMORY_LIMIT};
        invocation plain = {NULL, trial};
        invocation changed = {part, trial};
        bool is_void = false;
        for (reel_stage stage = REEL_VERTEX; !differ && !is_void && stage <= REEL_FRAGMENT; stage++) {
            run_stage(&plain, shaders[stage], &memory, steps_left);
            run_stage(&changed, shaders[stage], &memory, steps_left);
            is_void = plain.stages[stage].is_void || changed.stages[stage].is_void;
            differ = outputs_differ(&plain.stages[stage], &changed.stages[stage]);
        }
        arena_free(&memory);
    }
    return differ;
}
