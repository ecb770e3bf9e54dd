/* Compiles a program to ARB assembly, gives each draw its local parameters, and keeps account. */
#include "arb/compile.h"
#include "arb/locals.h"
#include "resolve/block_values.h"
#include "resolve/program.h"

#include <string.h>
#include <sys/param.h>

/* NULL for the resolver's own programs. */
static reel_arb_program_use *use_of(const resolved_context *self, const resolved_program *program) {
    return program->program.object.id
               ? &BYTES_ITEMS(&self->owner->arb.programs, reel_arb_program_use)[program->use]
               : NULL;
}

static bool find_use(arb_account *account, const webgl_executable *executable, resolved_program *program) {
    uintptr_t number = (uintptr_t)map_get(&account->by_sources, executable->source_hash);
    if (!number) {
        reel_arb_program_use added = {.program_id = executable->program_id};
        if (!bytes_append(&account->programs, &added, sizeof added)) {
            return false;
        }
        account->use.programs = BYTES_ITEMS(&account->programs, reel_arb_program_use);
        number = ++account->use.program_count;
    }
    program->use = number - 1;
    return map_put(&account->by_sources, executable->source_hash, (void *)number);
}

static bool compile(const resolved_context *self, const webgl_executable *executable,
                    reel_arb_shader *shaders[2]) {
    bytes placements = {0};
    for (size_t i = 0; i < executable->glsl->attribute_count; i++) {
        if (executable->attribute_locations[i] >= 0) {
            arb_placement placement = {executable->glsl->attributes[i].name, 0,
                                       executable->attribute_locations[i]};
            bytes_append(&placements, &placement, sizeof placement);
        }
    }
    arb_options options = {self->owner->approximates, .features = self->owner->device.arb_features,
                           .placements = BYTES_ITEMS(&placements, arb_placement),
                           .placement_count = BYTES_COUNT(&placements, arb_placement),
                           .captured =
                               executable->glsl->captured_count ? executable->glsl->captured[0].name : NULL};
    bool done =
        !placements.failed && arb_compile_program(executable->stages[REEL_VERTEX]->glsl,
                                                  executable->stages[REEL_FRAGMENT]->glsl, &options, shaders);
    bytes_free(&placements);
    return done;
}

/* Appends why the device cannot run the shader, if it cannot. */
static void explain(const reel_device *device, const reel_arb_shader *shader, bytes *reason) {
    const char *name = reel_stage_name(shader->stage);
    for (size_t i = 0; i < shader->obstacle_count; i++) {
        if (!shader->obstacles[i].substituted) {
            bytes_printf(reason, "%s shader, line %u: %s", name, shader->obstacles[i].position.line,
                         shader->obstacles[i].message);
            return;
        }
    }
    const reel_arb_counts *limits = device->arb_limits ? &device->arb_limits[shader->stage] : NULL;
    uint32_t exceeded = limits ? reel_arb_exceeded(&shader->counts, limits) : 0;
    if (exceeded) {
        reel_arb_resource resource = __builtin_ctz(exceeded);
        bytes_printf(reason, "%s shader: %u %s, and the driver allows %u", name, shader->counts.of[resource],
                     reel_arb_resource_label(resource), limits->of[resource]);
    }
}

/* A depth pass on ARB would fight with a colour pass that stays on GLSL, and may be linked before that is. */
static void explain_invariance(const webgl_executable *executable, bytes *reason) {
    const glsl_variable *position = executable->stages[REEL_VERTEX]->glsl->builtins[GLSL_POSITION];
    if (position && position->is_invariant) {
        bytes_printf(
            reason,
            "vertex shader, line %u: gl_Position is invariant, and ARB does not round it as GLSL does",
            position->position.line);
    }
}

static bool route_bindings(resolved_program *program, const webgl_executable *executable) {
    size_t most = program->arb[REEL_VERTEX]->binding_count + program->arb[REEL_FRAGMENT]->binding_count;
    program->routes = arena_alloc(&program->memory, (most + 1) * sizeof *program->routes);
    size_t largest_member = 0;
    for (reel_stage stage = REEL_VERTEX; program->routes && stage <= REEL_FRAGMENT; stage++) {
        const reel_arb_shader *shader = program->arb[stage];
        program->local_counts[stage] = arb_local_count(shader);
        program->locals[stage] =
            arena_alloc(&program->memory, (program->local_counts[stage] + 1) * sizeof **program->locals);
        for (const reel_arb_binding *binding = shader->bindings;
             binding < shader->bindings + shader->binding_count; binding++) {
            if (binding->kind == REEL_ARB_UNIFORM || binding->kind == REEL_ARB_SAMPLER) {
                const glsl_uniform *uniform = arb_find_uniform(executable->glsl, binding);
                const glsl_block *block = arb_find_block(executable->glsl, binding);
                program->routes[program->route_count++] = (arb_route){
                    stage, binding,
                    uniform ? &executable->uniforms[uniform - executable->glsl->uniforms] : NULL, block};
                largest_member = MAX(largest_member, block && uniform ? glsl_type_scalars(uniform->type) : 0);
            }
        }
    }
    program->member_values =
        arena_array(&program->memory, largest_member + 1, sizeof *program->member_values);
    return program->locals[REEL_VERTEX] && program->locals[REEL_FRAGMENT] && program->member_values;
}

void resolve_drop_arb(resolved_context *self, resolved_program *program, const char *reason) {
    arb_account *account = &self->owner->arb;
    reel_arb_program_use *use = use_of(self, program);
    program->program.arb[REEL_VERTEX] = program->program.arb[REEL_FRAGMENT] = NULL;
    if (use && !use->reason) {
        use->reason = arena_string(&account->reasons, reason, strlen(reason));
        use->substitutions = 0;
        account->use.glsl_program_count++;
        require_memory(self->context, use->reason != NULL);
    }
    if (!program->program.glsl[REEL_VERTEX] && !program->obstacle) {
        bytes text = {0};
        bytes_printf(&text, "%s cannot run program#%u as ARB assembly: %s", self->owner->device.name,
                     program->program.object.id, reason);
        program->obstacle = arena_string(&program->memory, bytes_text(&text), text.size);
        bytes_free(&text);
        require_memory(self->context, program->obstacle != NULL);
    }
}

bool resolve_arb(resolved_context *self, const webgl_executable *executable, resolved_program *program) {
    if (executable->program_id &&
        !require_memory(self->context, find_use(&self->owner->arb, executable, program))) {
        return false;
    }
    if (!require_memory(self->context, compile(self, executable, program->arb))) {
        return false;
    }
    bytes reason = {0};
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT && reason.size == 0; stage++) {
        explain(&self->owner->device, program->arb[stage], &reason);
    }
    if (reason.size == 0 && program->program.glsl[REEL_VERTEX] && !self->owner->approximates) {
        explain_invariance(executable, &reason);
    }
    if (reason.size) {
        resolve_drop_arb(self, program, bytes_text(&reason));
    } else if (require_memory(self->context, !reason.failed && route_bindings(program, executable))) {
        program->program.arb[REEL_VERTEX] = program->arb[REEL_VERTEX];
        program->program.arb[REEL_FRAGMENT] = program->arb[REEL_FRAGMENT];
        if (use_of(self, program)) {
            use_of(self, program)->substitutions =
                program->arb[REEL_VERTEX]->obstacle_count + program->arb[REEL_FRAGMENT]->obstacle_count;
        }
    }
    bytes_free(&reason);
    return !has_stopped(self->context);
}

static webgl_scalar built_in_uniform(const char *name, const reel_settings *settings, uint32_t draw_id) {
    const float *range = settings->depth_range;
    if (strcmp(name, "gl_DrawID") == 0) {
        return (webgl_scalar){.integer = (int32_t)draw_id};
    }
    if (strcmp(name, "gl_DepthRange.diff") == 0) {
        return (webgl_scalar){.real = range[1] - range[0]};
    }
    return (webgl_scalar){.real = range[strcmp(name, "gl_DepthRange.far") == 0]};
}

/* ARB has no buffers, so the members are copied. A block that cannot be read counts as zeros. */
static void fill_from_block(resolved_context *self, resolved_program *program, const webgl_block *block) {
    bool is_read = false;
    for (const arb_route *route = program->routes; route < program->routes + program->route_count; route++) {
        if (route->block != block->glsl || !route->uniform) {
            continue;
        }
        if (!is_read) {
            block_read(self->context, block, &program->block_data);
            is_read = true;
        }
        size_t first = (size_t)route->binding->element * route->uniform->components;
        for (size_t i = first; i < first + (size_t)route->binding->count * route->uniform->components; i++) {
            program->member_values[i] = block_value(route->uniform, &program->block_data, i);
        }
        arb_fill_locals(route->binding, program->member_values, program->locals[route->stage]);
    }
}

void resolve_arb_draw(resolved_context *self, const webgl_executable *executable, resolved_program *program,
                      uint32_t draw_id) {
    bool is_on_arb = program->program.arb[REEL_VERTEX] != NULL;
    reel_arb_program_use *use = use_of(self, program);
    if (use) {
        self->owner->arb.use.draws++;
        self->owner->arb.use.arb_draws += is_on_arb;
        use->draws++;
        use->arb_draws += is_on_arb;
    }
    for (size_t i = 0; is_on_arb && i < program->route_count; i++) {
        const arb_route *route = &program->routes[i];
        if (route->binding->kind == REEL_ARB_UNIFORM && !route->block) {
            webgl_scalar built_in =
                route->uniform ? (webgl_scalar){0}
                               : built_in_uniform(route->binding->name, &self->draw.state->settings, draw_id);
            arb_fill_locals(route->binding, route->uniform ? route->uniform->values : &built_in,
                            program->locals[route->stage]);
        }
    }
    for (size_t i = 0; is_on_arb && i < executable->glsl->block_count; i++) {
        fill_from_block(self, program, &executable->blocks[i]);
    }
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        self->draw.locals[stage] = (const float(*)[4])program->locals[stage];
        self->draw.local_counts[stage] = is_on_arb ? program->local_counts[stage] : 0;
    }
}
