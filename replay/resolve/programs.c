/* Links programs on the back end, and follows their uniforms from draw to draw. */
#include "arb/compile.h"
#include "resolve/program.h"

#include <stdlib.h>
#include <xxhash.h>

static bool has_discard(const glsl_statement *statement) {
    for (; statement; statement = statement->next) {
        if (statement->kind == GLSL_DISCARD || has_discard(statement->body) ||
            has_discard(statement->otherwise)) {
            return true;
        }
    }
    return false;
}

static bool shader_discards(const glsl_shader *shader) {
    for (size_t i = 0; i < shader->function_count; i++) {
        if (shader->functions[i]->is_reachable && has_discard(shader->functions[i]->body)) {
            return true;
        }
    }
    return false;
}

static reel_gpu_program describe(const webgl_executable *executable) {
    const glsl_shader *fragment = executable->stages[REEL_FRAGMENT]->glsl;
    return (reel_gpu_program){
        .object = {REEL_GPU_PROGRAM, executable->program_id},
        .hash =
            XXH3_64bits_withSeed(executable->attribute_locations,
                                 executable->glsl->attribute_count * sizeof *executable->attribute_locations,
                                 executable->source_hash + executable->slot_count),
        .attribute_mask = executable->attribute_mask,
        .writes_point_size = glsl_active_builtin(executable->stages[REEL_VERTEX]->glsl, GLSL_POINT_SIZE),
        .writes_depth = glsl_active_builtin(fragment, GLSL_FRAG_DEPTH),
        .discards = shader_discards(fragment),
    };
}

static void note_change(resolved_program *program, size_t uniform, uint32_t count) {
    uniform_place *place = program->places ? &program->places[uniform] : NULL;
    if (!place || !place->listed) {
        return;
    }
    if (!place->change) {
        program->sources[program->change_count] = (uint32_t)uniform;
        program->changes[program->change_count++] = (reel_gpu_change){place->listed - 1};
        place->change = program->change_count;
    }
    reel_gpu_change *change = &program->changes[place->change - 1];
    change->count = count > change->count ? count : change->count;
}

static void set_uniform(webgl_context *context, const webgl_location *location, uint32_t count) {
    (void)context;
    note_change(location->executable->native, (size_t)(location->uniform - location->executable->uniforms),
                location->element + count);
}

static void unlink_program(webgl_context *context, webgl_executable *executable) {
    resolved_program *program = executable->native;
    if (program) {
        resolve_forget(resolved(context), &program->program.object);
        resolve_forget_probe(resolved(context), program);
        arb_shader_free(program->arb[REEL_VERTEX]);
        arb_shader_free(program->arb[REEL_FRAGMENT]);
        bytes_free(&program->block_data);
        arena_free(&program->memory);
        free(program);
        executable->native = NULL;
    }
}

/* A back end that refuses the ARB text gets the GLSL instead. */
static void send(resolved_context *self, resolved_program *program) {
    reel_error *failure = &self->context->session->failure;
    self->backend->link(&self->gpu, &program->program);
    if (failure->status != REEL_ERROR_UNSUPPORTED || !program->program.arb[REEL_VERTEX]) {
        return;
    }
    reel_error refusal = *failure;
    *failure = (reel_error){0};
    self->gpu.has_failed = false;
    resolve_forget(self, &program->program.object);
    resolve_drop_arb(self, program, refusal.message);
    if (!program->obstacle && !has_stopped(self->context)) {
        self->backend->link(&self->gpu, &program->program);
    }
}

/* With a gate, a program that is past the profile is never linked, and its first draw is refused. */
static bool fits(resolved_context *self, const webgl_executable *executable) {
    double locations = needs_bit_span(executable->attribute_mask);
    if (self->gate) {
        return locations <= offer_cap(&self->owner->offer, GL_MAX_VERTEX_ATTRIBS);
    }
    bool holds = resolve_require_limit(self, GL_MAX_VERTEX_ATTRIBS, locations);
    for (size_t i = 0; holds && i < executable->glsl->block_count; i++) {
        holds = resolve_require_limit(self, GL_MAX_UNIFORM_BLOCK_SIZE, executable->glsl->blocks[i].size);
    }
    return holds;
}

static void link_program(webgl_context *context, webgl_executable *executable) {
    resolved_context *self = resolved(context);
    bool is_relink = executable->native != NULL;
    unlink_program(context, executable);
    resolved_program *program = executable->native = calloc(1, sizeof *program);
    if (!program) {
        webgl_out_of_memory(context);
        return;
    }
    program->program = describe(executable);
    bool takes_glsl = self->owner->device.languages & (REEL_LANGUAGE_GLSL_100 | REEL_LANGUAGE_GLSL_300);
    if (self->backend != self->owner->backend || (takes_glsl && !resolve_glsl(self, executable, program)) ||
        (self->owner->uses_arb && !resolve_arb(self, executable, program))) {
        return;
    }
    if (!program->obstacle && !fits(self, executable)) {
        program->obstacle = "the program's attributes lie past MAX_VERTEX_ATTRIBS";
    }
    if (!program->obstacle) {
        send(self, program);
    }
    for (size_t i = 0; is_relink && i < executable->glsl->uniform_count; i++) {
        note_change(program, i, executable->glsl->uniforms[i].size);
    }
}

static void set_added(resolved_program *program, size_t first, uint32_t which, int32_t value) {
    if (program->added[which].integer != value) {
        program->added[which].integer = value;
        note_change(program, first + which, 1);
    }
}

static void resolve_blocks(const webgl_context *context, const webgl_executable *executable,
                           resolved_program *program) {
    for (size_t i = 0; i < program->program.block_count; i++) {
        const webgl_block *block = &executable->blocks[i];
        const webgl_buffer_range *range = &context->uniform_ranges[block->binding];
        program->blocks[block->glsl - executable->glsl->blocks] =
            (reel_gpu_range){range->buffer->object.native, range->offset, webgl_range_size(range)};
    }
}

bool resolve_program(resolved_context *self, const webgl_executable *executable, uint32_t draw_id) {
    resolved_program *program = executable->native;
    reel_gpu_draw *draw = &self->draw;
    if (program->obstacle) {
        webgl_fail(self->context, REEL_ERROR_UNSUPPORTED, "%s", program->obstacle);
        return false;
    }
    set_added(program, executable->glsl->uniform_count, ADDED_DRAW_ID, (int32_t)draw_id);
    set_added(program, executable->glsl->uniform_count, ADDED_DRAWS_POINTS, draw->mode == GL_POINTS);
    resolve_blocks(self->context, executable, program);
    if (self->owner->uses_arb) {
        resolve_arb_draw(self, executable, program, draw_id);
    }
    draw->program = &program->program;
    draw->blocks = program->blocks;
    draw->changes = program->changes;
    draw->change_count = program->change_count;
    /* The list stays as it is until a uniform is next set, which is after this draw. */
    for (; program->change_count > 0; program->change_count--) {
        program->places[program->sources[program->change_count - 1]].change = 0;
    }
    return true;
}

/* ARB names its texture units in the text. */
uint32_t resolve_unit(const webgl_executable *executable, const webgl_uniform *sampler, uint32_t element) {
    const resolved_program *program = executable->native;
    if (!program->program.arb[REEL_VERTEX]) {
        return (uint32_t)sampler->values[element].integer;
    }
    for (const arb_route *route = program->routes; route < program->routes + program->route_count; route++) {
        if (route->uniform == sampler && route->binding->element == element) {
            return route->binding->index;
        }
    }
    return UINT32_MAX;
}

void resolve_fill_program_requests(webgl_backend *table) {
    table->link = link_program;
    table->unlink = unlink_program;
    table->set_uniform = set_uniform;
}
