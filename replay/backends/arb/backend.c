/* Links and draws with ARB programs, and keeps account of what stays on GLSL. */
#include "arb/backend.h"

#include "arb/loader.h"
#include "base/arena.h"
#include "gles/context.h"

#include <stdlib.h>
#include <string.h>

/* Where a uniform's or a sampler's binding gets its data. */
typedef struct route {
    reel_stage stage;
    const reel_arb_binding *binding;
    const webgl_uniform *uniform; /* NULL for a built-in one. */
} route;

/* An executable. While it is on ARB, the GL back end has no program for it. */
typedef struct linked_program {
    size_t use; /* An index into the layer's programs. */
    bool is_on_arb;
    reel_arb_shader *shaders[2];
    GLuint programs[2];
    bytes routes;
} linked_program;

typedef struct arb_layer {
    webgl_backend backend;
    void (*create_context)(void *user, webgl_context *context); /* Of the back end below. */
    arb_compiler compiler;
    arb_loader loader; /* Zeroed until the first link. */
    map linked;        /* By the executable's address. */
    reel_arb_use use;
    bytes programs; /* Those of `use`. */
    map by_sources; /* Their numbers, from 1. */
    arena reasons;
} arb_layer;

static arb_layer *layer_of(const webgl_context *context) {
    return (arb_layer *)context->session->backend;
}

static reel_arb_program_use *use_of(const arb_layer *layer, const linked_program *self) {
    return &BYTES_ITEMS(&layer->programs, reel_arb_program_use)[self->use];
}

static void unlink_executable(webgl_context *context, webgl_executable *executable) {
    arb_layer *layer = layer_of(context);
    linked_program *self = map_remove(&layer->linked, (uintptr_t)executable);
    gles_unlink(context, executable);
    if (!self) {
        return;
    }
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (self->programs[stage]) {
            layer->loader.DeleteProgramsARB(1, &self->programs[stage]);
        }
        layer->compiler.free_shader(self->shaders[stage]);
    }
    bytes_free(&self->routes);
    free(self);
}

static bool find_use(arb_layer *layer, const webgl_executable *executable, linked_program *self) {
    uint64_t key = executable->source_hash;
    uintptr_t number = (uintptr_t)map_get(&layer->by_sources, key);
    if (!number) {
        reel_arb_program_use added = {.program_id = executable->program_id};
        if (!bytes_append(&layer->programs, &added, sizeof added)) {
            return false;
        }
        layer->use.programs = BYTES_ITEMS(&layer->programs, reel_arb_program_use);
        number = ++layer->use.program_count;
    }
    self->use = number - 1;
    return map_put(&layer->by_sources, key, (void *)number);
}

/* Appends why the stage cannot run, if it cannot. */
static void load_stage(const arb_loader *loader, linked_program *self, reel_stage stage, bytes *reason) {
    const reel_arb_shader *shader = self->shaders[stage];
    const char *name = reel_stage_name(stage);
    for (size_t i = 0; i < shader->obstacle_count; i++) {
        if (!shader->obstacles[i].substituted) {
            bytes_printf(reason, "%s shader, line %u: %s", name, shader->obstacles[i].position.line,
                         shader->obstacles[i].message);
            return;
        }
    }
    uint32_t exceeded = reel_arb_exceeded(&shader->counts, &loader->limits[stage]);
    reel_error error;
    if (exceeded) {
        reel_arb_resource resource = __builtin_ctz(exceeded);
        bytes_printf(reason, "%s shader: %u %s, and the driver allows %u", name, shader->counts.of[resource],
                     reel_arb_resource_label(resource), loader->limits[stage].of[resource]);
    } else if (arb_load(loader, shader, &self->programs[stage], &error) != REEL_OK) {
        bytes_printf(reason, "%s shader: %s", name, error.message);
    }
}

static bool route_bindings(linked_program *self, const webgl_executable *executable, reel_stage stage) {
    for (size_t i = 0; i < self->shaders[stage]->binding_count; i++) {
        const reel_arb_binding *binding = &self->shaders[stage]->bindings[i];
        const glsl_uniform *uniform = arb_find_uniform(executable->glsl, binding);
        route added = {stage, binding,
                       uniform ? &executable->uniforms[uniform - executable->glsl->uniforms] : NULL};
        if (binding->kind == REEL_ARB_UNIFORM || (binding->kind == REEL_ARB_SAMPLER && uniform)) {
            bytes_append(&self->routes, &added, sizeof added);
        }
    }
    return !self->routes.failed;
}

/* Puts the program on ARB, or notes why it cannot be. False when out of memory. */
static bool prepare(arb_layer *layer, const webgl_executable *executable, linked_program *self) {
    if (!find_use(layer, executable, self) ||
        !layer->compiler.compile(executable, layer->compiler.approximate, self->shaders)) {
        return false;
    }
    bytes reason = {0};
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT && reason.size == 0; stage++) {
        load_stage(&layer->loader, self, stage, &reason);
    }
    reel_arb_program_use *use = use_of(layer, self);
    self->is_on_arb = reason.size == 0 && !reason.failed;
    if (self->is_on_arb) {
        use->substitutions =
            self->shaders[REEL_VERTEX]->obstacle_count + self->shaders[REEL_FRAGMENT]->obstacle_count;
        return route_bindings(self, executable, REEL_VERTEX) &&
               route_bindings(self, executable, REEL_FRAGMENT);
    }
    if (!use->reason && !reason.failed) {
        use->reason = arena_string(&layer->reasons, reason.data, reason.size);
        layer->use.glsl_program_count++;
    }
    bytes_free(&reason);
    return use->reason != NULL;
}

static void link_executable(webgl_context *context, webgl_executable *executable) {
    arb_layer *layer = layer_of(context);
    bool is_relink = map_get(&layer->linked, (uintptr_t)executable) != NULL;
    unlink_executable(context, executable);
    reel_error error;
    if (!layer->loader.gl && arb_loader_init(&layer->loader, driver_of(context), &error) != REEL_OK) {
        webgl_fail(context, error.status, "%s", error.message);
        return;
    }
    linked_program *self = calloc(1, sizeof *self);
    if (!self || !map_put(&layer->linked, (uintptr_t)executable, self)) {
        free(self);
        webgl_out_of_memory(context);
    } else if (!prepare(layer, executable, self)) {
        webgl_out_of_memory(context);
    } else if (!self->is_on_arb) {
        gles_link(context, executable);
        if (is_relink) {
            gles_send_uniforms(context, executable);
        }
    }
}

static glsl_scalar builtin_uniform(const char *name, const webgl_context *context, const webgl_draw *draw) {
    const float *range = context->settings.depth_range;
    if (strcmp(name, "gl_DrawID") == 0) {
        return (glsl_scalar){.i = (int32_t)draw->draw_id};
    }
    if (strcmp(name, "gl_DepthRange.diff") == 0) {
        return (glsl_scalar){.f = range[1] - range[0]};
    }
    return (glsl_scalar){.f = range[strcmp(name, "gl_DepthRange.far") == 0]};
}

static void follow_route(const arb_loader *loader, const route *way, webgl_context *context,
                         const webgl_draw *draw) {
    const reel_arb_binding *binding = way->binding;
    if (binding->kind == REEL_ARB_SAMPLER) {
        /* ARB names its texture units in the text, so the texture goes to that one. */
        gles_bind_sampler(context, way->uniform, binding->element, binding->index);
    } else if (way->uniform) {
        arb_set_uniform(loader, way->stage, binding, way->uniform->values);
    } else {
        glsl_scalar builtin = builtin_uniform(binding->name, context, draw);
        arb_set_uniform(loader, way->stage, binding, &builtin);
    }
}

static void draw_on_arb(const arb_loader *loader, const linked_program *self, webgl_context *context,
                        const webgl_draw *draw) {
    gles_check_draw(context, draw);
    gles_prepare_draw(context, context->program->executable, draw);
    arb_enable(loader, self->shaders[REEL_VERTEX], self->programs[REEL_VERTEX]);
    arb_enable(loader, self->shaders[REEL_FRAGMENT], self->programs[REEL_FRAGMENT]);
    for (size_t i = 0; i < BYTES_COUNT(&self->routes, route); i++) {
        follow_route(loader, &BYTES_ITEMS(&self->routes, route)[i], context, draw);
    }
    gles_send_draw(loader->gl, draw);
    arb_disable(loader, self->shaders[REEL_VERTEX]);
    arb_disable(loader, self->shaders[REEL_FRAGMENT]);
}

static void take_draw(webgl_context *context, const webgl_draw *draw) {
    arb_layer *layer = layer_of(context);
    linked_program *self = map_get(&layer->linked, (uintptr_t)context->program->executable);
    reel_arb_program_use *use = use_of(layer, self);
    layer->use.draws++;
    use->draws++;
    if (self->is_on_arb) {
        layer->use.arb_draws++;
        use->arb_draws++;
        draw_on_arb(&layer->loader, self, context, draw);
    } else {
        gles_draw(context, draw);
    }
}

static void create_context(void *user, webgl_context *context) {
    layer_of(context)->create_context(user, context);
    if (webgl_is_2(context)) {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED, "ARB programs cannot draw for a WebGL 2 context");
    }
}

static void destroy(const webgl_backend *backend) {
    arb_layer *layer = (arb_layer *)backend;
    map_free(&layer->linked);
    bytes_free(&layer->programs);
    map_free(&layer->by_sources);
    arena_free(&layer->reasons);
    free(layer);
}

const webgl_backend *arb_backend_create(const webgl_backend *gles, arb_compiler compiler) {
    arb_layer *layer = malloc(sizeof *layer);
    if (!layer) {
        return NULL;
    }
    *layer = (arb_layer){.backend = *gles, .create_context = gles->create_context, .compiler = compiler};
    layer->backend.create_context = create_context;
    layer->backend.link = link_executable;
    layer->backend.unlink = unlink_executable;
    layer->backend.draw = take_draw;
    layer->backend.destroy = destroy;
    return &layer->backend;
}

const reel_arb_use *arb_backend_use(const webgl_backend *backend) {
    return backend->destroy == destroy ? &((const arb_layer *)backend)->use : NULL;
}
