/*
 * A probe is a program's vertex shader, linked anew so that it captures all its outputs. It draws points that
 * the rasteriser discards, so it changes no target and no query.
 */
#include "resolve/vertex_probe.h"

#include "glsl/front/native_names.h"
#include "resolve/program.h"

enum {
    COMPONENTS_AT_ONCE = 64, /* What every OpenGL ES 3 can capture. */
    MAX_PASSES = 4,          /* An output has at most 16 components, so each but the last takes 49 or more. */
};

typedef struct probe_pass {
    reel_gpu_program program;
    uint32_t components;
} probe_pass;

typedef struct resolved_probe {
    vertex_probe shown;
    probe_output outputs[PROBE_MAX_COMPONENTS];
    const char *native_names[PROBE_MAX_COMPONENTS];
    probe_pass passes[MAX_PASSES];
    uint32_t pass_count;
    reel_gpu_change *changes; /* Of every uniform, whole. */
} resolved_probe;

typedef struct lister {
    resolved_probe *probe;
    arena *memory;
    bytes name;
    bytes native_name;
    bool has_failed;
} lister;

static void add_output(lister *self, glsl_type type) {
    resolved_probe *probe = self->probe;
    uint32_t components = glsl_type_scalars(type);
    probe->shown.is_partial |= probe->shown.components + components > PROBE_MAX_COMPONENTS;
    if (probe->shown.is_partial) {
        return;
    }
    uint32_t index = probe->shown.output_count++;
    probe->outputs[index] = (probe_output){arena_string(self->memory, self->name.data, self->name.size),
                                           api_find_variable_type(glsl_type_gl_enum(type))->base, components};
    probe->native_names[index] = arena_string(self->memory, self->native_name.data, self->native_name.size);
    self->has_failed |= !probe->outputs[index].name || !probe->native_names[index];
    probe->shown.components += components;
    if (index == 0 || probe->passes[probe->pass_count - 1].components + components > COMPONENTS_AT_ONCE) {
        probe->passes[probe->pass_count++].program.captured = &probe->native_names[index];
    }
    probe->passes[probe->pass_count - 1].program.captured_count++;
    probe->passes[probe->pass_count - 1].components += components;
}

static void list_parts(lister *self, glsl_type type) {
    if (!type.array_size && !type.structure) {
        add_output(self, type);
        return;
    }
    size_t length = self->name.size;
    size_t native_length = self->native_name.size;
    uint32_t count = type.array_size ? type.array_size : type.structure->field_count;
    for (uint32_t i = 0; i < count && !self->probe->shown.is_partial; i++) {
        self->name.size = length;
        self->native_name.size = native_length;
        if (type.array_size) {
            bytes_printf(&self->name, "[%u]", i);
            bytes_printf(&self->native_name, "[%u]", i);
            list_parts(self, glsl_type_element(type));
        } else {
            const glsl_field *field = &type.structure->fields[i];
            bytes_printf(&self->name, ".%s", field->name);
            glsl_put_native_name(&self->native_name, "." GLSL_NATIVE_PREFIX, field->name);
            list_parts(self, field->type);
        }
    }
}

static void list_variable(lister *self, const char *prefix, const char *name, glsl_type type) {
    self->name.size = self->native_name.size = 0;
    bytes_puts(&self->name, name);
    glsl_put_native_name(&self->native_name, prefix, name);
    list_parts(self, type);
}

static bool list_outputs(resolved_program *program, const glsl_shader *shader) {
    lister self = {program->probe, &program->memory};
    list_variable(&self, "", "gl_Position", (glsl_type){GLSL_FLOAT, .rows = 4, .columns = 1});
    if (program->program.writes_point_size) {
        list_variable(&self, "", "gl_PointSize", (glsl_type){GLSL_FLOAT, .rows = 1, .columns = 1});
    }
    for (size_t i = 0; i < shader->varyings.count; i++) {
        const glsl_variable *varying = shader->varyings.items[i];
        if (varying->is_active) {
            list_variable(&self, GLSL_NATIVE_PREFIX, varying->name, varying->type);
        }
    }
    bool is_whole = !self.has_failed && !self.name.failed && !self.native_name.failed;
    bytes_free(&self.name);
    bytes_free(&self.native_name);
    return is_whole;
}

/* They share the program's values, but no point is moved away for lying outside the view. */
static const reel_gpu_variable *list_uniforms(resolved_program *program) {
    static const reel_gpu_scalar no = {0};
    uint32_t count = program->program.uniform_count;
    reel_gpu_variable *uniforms = arena_alloc(&program->memory, (count + 1) * sizeof *uniforms);
    reel_gpu_change *changes = arena_alloc(&program->memory, (count + 1) * sizeof *changes);
    if (!uniforms || !changes) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        uniforms[i] = program->program.uniforms[i];
        if (uniforms[i].values == &program->added[ADDED_DRAWS_POINTS]) {
            uniforms[i].values = &no;
        }
        changes[i] = (reel_gpu_change){i, uniforms[i].count};
    }
    program->probe->changes = changes;
    return uniforms;
}

/* A driver that refuses a probe can still go on with the trace. */
static void link_passes(resolved_context *self, resolved_program *program,
                        const reel_gpu_variable *uniforms) {
    resolved_probe *probe = program->probe;
    reel_error *failure = &self->context->session->failure;
    for (uint32_t i = 0; i < probe->pass_count && failure->status == REEL_OK; i++) {
        reel_gpu_program *pass = &probe->passes[i].program;
        reel_gpu_program linked = program->program;
        linked.object.own = NULL;
        linked.arb[REEL_VERTEX] = linked.arb[REEL_FRAGMENT] = NULL;
        linked.glsl[REEL_FRAGMENT] =
            linked.glsl_version == 300 ? "#version 300 es\nvoid main() {}" : "#version 100\nvoid main() {}";
        linked.uniforms = uniforms;
        linked.captured = pass->captured;
        linked.captured_count = pass->captured_count;
        linked.captures_separately = linked.writes_depth = linked.discards = false;
        linked.hash = ~linked.hash + i;
        *pass = linked;
        self->backend->link(&self->gpu, pass);
    }
    if (failure->status == REEL_ERROR_UNSUPPORTED) {
        probe->shown.obstacle = "the driver cannot capture this shader's outputs";
        *failure = (reel_error){0};
        self->gpu.has_failed = false;
    }
}

bool probe_reads_buffers(const webgl_context *context) {
    const resolved_context *self = resolved(context);
    return self->backend != self->owner->idle && self->owner->offer.version == 2;
}

const vertex_probe *probe_open(webgl_context *context) {
    static const vertex_probe without_feedback = {"the back end has no transform feedback"};
    static const vertex_probe with_views = {"transform feedback cannot capture a draw to several views"};
    resolved_context *self = resolved(context);
    const webgl_executable *executable = context->program->executable;
    resolved_program *program = executable->native;
    if (!probe_reads_buffers(context) || !program->program.glsl[REEL_VERTEX]) {
        return &without_feedback;
    }
    if (executable->glsl->view_count || self->draw.target->view_count) {
        return &with_views;
    }
    if (!program->probe) {
        program->probe = arena_alloc(&program->memory, sizeof *program->probe);
        if (!require_memory(context, program->probe != NULL)) {
            return NULL;
        }
        *program->probe = (resolved_probe){{.outputs = program->probe->outputs}};
        const reel_gpu_variable *uniforms = list_uniforms(program);
        if (require_memory(context,
                           uniforms && list_outputs(program, executable->stages[REEL_VERTEX]->glsl))) {
            link_passes(self, program, uniforms);
        }
    }
    return has_stopped(context) ? NULL : &program->probe->shown;
}

void resolve_forget_probe(resolved_context *self, resolved_program *program) {
    for (uint32_t i = 0; program->probe && i < program->probe->pass_count; i++) {
        resolve_forget(self, &program->probe->passes[i].program.object);
    }
}

static void capture(resolved_context *self, reel_gpu_draw draw, bytes *captured) {
    reel_gpu_state state = resolve_plain_state(self, 1, 1);
    state.settings.rasterizer_discard = true;
    memcpy(state.settings.depth_range, self->state.settings.depth_range, sizeof state.settings.depth_range);
    reel_gpu_buffer buffer = {{REEL_GPU_BUFFER}, (uint32_t)captured->size, GL_STREAM_READ};
    reel_gpu_range range = {&buffer, 0, buffer.size};
    draw.state = &state;
    draw.captures = &range;
    draw.capture_count = 1;
    self->backend->define_buffer(&self->gpu, &buffer, NULL);
    if (!has_stopped(self->context)) {
        self->backend->draw(&self->gpu, &draw);
        self->backend->webgl2->read_buffer(&self->gpu, &range, captured->data);
    }
    resolve_forget(self, &buffer.object);
}

bool probe_run(webgl_context *context, uint32_t first, uint32_t count, uint32_t instances, bytes *values) {
    resolved_context *self = resolved(context);
    resolved_probe *probe = ((resolved_program *)context->program->executable->native)->probe;
    size_t vertices = (size_t)count * instances;
    size_t stride = probe->shown.components * sizeof(uint32_t);
    reel_gpu_draw draw = self->draw;
    draw.mode = GL_POINTS;
    draw.index_type = 0;
    draw.indices = NULL;
    draw.first = first;
    draw.count = count;
    draw.instances = instances;
    draw.changes = probe->changes;
    draw.change_count = draw.program->uniform_count;
    bytes captured = {0};
    values->size = 0;
    char *column = bytes_extend(values, vertices * stride);
    for (probe_pass *pass = probe->passes; pass < probe->passes + probe->pass_count; pass++) {
        size_t size = pass->components * sizeof(uint32_t);
        captured.size = 0;
        if (has_stopped(context) ||
            !require_memory(context, column && bytes_extend(&captured, vertices * size))) {
            break;
        }
        draw.program = &pass->program;
        capture(self, draw, &captured);
        for (size_t i = 0; i < vertices; i++) {
            memcpy(column + i * stride, captured.data + i * size, size);
        }
        column += size;
    }
    bytes_free(&captured);
    return !has_stopped(context);
}
