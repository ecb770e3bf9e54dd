/* A context's meter: its queries, its framebuffers, and the probes that stand in for programs. */
#include "gles/measure/meter.h"

#include <stdlib.h>

enum {
    SAMPLES_PASSED = 0x8914,
    VERTEX_SHADER_INVOCATIONS = 0x82F0,
    MOST_PROBES = 1024,
};

static const GLenum query_targets[QUERY_COUNT] = {
    [QUERY_SAMPLES] = SAMPLES_PASSED,
    [QUERY_SHADED_VERTICES] = VERTEX_SHADER_INVOCATIONS,
    [QUERY_CAPTURED] = GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
    [QUERY_TIME] = GL_TIME_ELAPSED_EXT,
};

static const char plain_fragment_100[] = "#version 100\nvoid main() { gl_FragColor = vec4(1.0); }";
static const char plain_fragment_300[] =
    "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1.0); }";

const reel_backend_meter gles_meter_functions = {meter_begin,          meter_end,         meter_add_layers,
                                                 meter_collect_layers, meter_read_depths, meter_forget_depth};

const char *gles_clock(const gles_driver *driver) {
    /* A software renderer's timers read the wall clock, so other processes would count. */
    static const char *const software[] = {"llvmpipe", "softpipe", "SwiftShader"};
    for (size_t i = 0; i < COUNT_OF(software); i++) {
        if (strstr(driver->renderer.data, software[i])) {
            return "cpu";
        }
    }
    bool has_timer = driver_has_extension(driver, "GL_ARB_timer_query") ||
                     driver_has_extension(driver, "GL_EXT_disjoint_timer_query");
    return has_timer ? "gpu" : "wall";
}

static gles_meter *create_meter(reel_gpu *gpu) {
    const gles_driver *driver = driver_of(gpu);
    gles_meter *meter = gles_allocate(gpu, sizeof *meter);
    if (!meter) {
        return NULL;
    }
    meter->gpu = gpu;
    meter->has_query[QUERY_SAMPLES] = gpu->device->counts_fragments;
    meter->has_query[QUERY_SHADED_VERTICES] =
        driver_has_extension(driver, "GL_ARB_pipeline_statistics_query");
    meter->has_query[QUERY_CAPTURED] = !driver->is_es2;
    meter->has_query[QUERY_TIME] = strcmp(gles_clock(driver), "gpu") == 0;
    if (driver->gl.GenQueries) {
        driver->gl.GenQueries(QUERY_COUNT, meter->queries);
    }
    driver->gl.GenBuffers(1, &meter->position_buffer);
    return meter;
}

static void drop_probes(gles_meter *meter) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&meter->probes, &cursor));) {
        gles_destroy_program(gles_of(meter->gpu), entry->value);
    }
    map_free(&meter->probes);
}

void gles_free_meter(reel_gpu *gpu) {
    gles_meter *meter = gles_of(gpu)->meter;
    if (meter) {
        drop_probes(meter);
        free(meter);
    }
}

void meter_begin_query(const gles_meter *meter, meter_query query) {
    if (meter->has_query[query]) {
        gl_of(meter->gpu)->BeginQuery(query_targets[query], meter->queries[query]);
    }
}

int64_t meter_end_query(const gles_meter *meter, meter_query query) {
    if (!meter->has_query[query]) {
        return REEL_UNMEASURED;
    }
    const gl_functions *gl = gl_of(meter->gpu);
    GLuint result = UINT32_MAX;
    gl->EndQuery(query_targets[query]);
    gl->GetQueryObjectuiv(meter->queries[query], GL_QUERY_RESULT, &result);
    /* A result that does not fit is cut to this. */
    return result == UINT32_MAX ? REEL_UNMEASURED : (int64_t)result;
}

bool driver_refused(const gl_functions *gl) {
    return gl->GetError() != GL_NO_ERROR;
}

static void attach_storage(const gl_functions *gl, GLuint renderbuffer, GLenum point, GLenum format,
                           const offscreen_shape *shape) {
    if (format) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, shape->samples > 1 ? (GLsizei)shape->samples : 0,
                                           format, (GLsizei)shape->width, (GLsizei)shape->height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    }
}

bool offscreen_bind(gles_context *native, offscreen *target, const offscreen_shape *shape) {
    const gl_functions *gl = &native->gl;
    if (!target->framebuffer) {
        gl->GenFramebuffers(1, &target->framebuffer);
        gl->GenRenderbuffers(1, &target->color);
        gl->GenRenderbuffers(1, &target->depth);
    }
    gles_bind_draw_framebuffer(native, target->framebuffer);
    gles_bind_read_framebuffer(native, target->framebuffer);
    if (memcmp(shape, &target->shape, sizeof *shape) == 0) {
        return true;
    }
    GLenum buffer = shape->color_format ? GL_COLOR_ATTACHMENT0 : GL_NONE;
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
    attach_storage(gl, target->color, GL_COLOR_ATTACHMENT0, shape->color_format, shape);
    attach_storage(gl, target->depth, shape->depth_point, shape->depth_format, shape);
    gl->DrawBuffers(1, &buffer);
    gl->ReadBuffer(buffer);
    bool is_complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    bool is_usable = !driver_refused(gl) && is_complete;
    target->shape = is_usable ? *shape : (offscreen_shape){0};
    return is_usable;
}

/* NULL after stopping the replay. */
static const gles_program *find_probe(gles_meter *meter, const reel_gpu_program *original) {
    static const char *const position[] = {"gl_Position"};
    gles_program *found = map_get(&meter->probes, original->hash);
    if (found) {
        return found;
    }
    if (meter->probes.count >= MOST_PROBES) {
        drop_probes(meter);
    }
    reel_gpu_program probe = *original;
    probe.glsl[REEL_FRAGMENT] = original->glsl_version == 300 ? plain_fragment_300 : plain_fragment_100;
    probe.captured = position;
    probe.captured_count = meter->has_query[QUERY_CAPTURED];
    probe.captures_separately = false;
    found = gles_link_glsl(meter->gpu, &probe);
    if (found && !map_put(&meter->probes, original->hash, found)) {
        gles_destroy_program(gles_of(meter->gpu), found);
        meter->gpu->fail(meter->gpu, REEL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    return found;
}

gles_meter *meter_prepare(reel_gpu *gpu, const reel_gpu_draw *draw, reel_measurement *result) {
    gles_context *native = gles_of(gpu);
    gles_meter *meter = native->meter = native->meter ? native->meter : create_meter(gpu);
    const gles_program *probe = meter && gles_check_draw(gpu, draw) ? find_probe(meter, draw->program) : NULL;
    if (!probe) {
        return NULL;
    }
    const reel_settings *settings = &draw->state->settings;
    meter->draw = draw;
    meter->result = result;
    meter->target = result->area;
    meter->probe = probe;
    meter->tests_stencil = settings->stencil_test && draw->target->stencil.image;
    meter->drops_fragments =
        result->discards ||
        (result->samples > 1 && (settings->sample_coverage || settings->sample_alpha_to_coverage));
    gles_bind_draw_framebuffer(native, gles_name(&draw->target->object));
    if (result->samples > 1) {
        /* The driver may have rounded them up. */
        GLint samples = 0;
        native->gl.GetIntegerv(GL_SAMPLES, &samples);
        result->samples = samples > 1 ? (uint32_t)samples : 1;
    }
    gles_use_state(gpu, draw->state, draw->target);
    gles_bind_inputs(gpu, draw);
    gles_use_program(native, probe->name);
    for (uint32_t i = 0; i < draw->program->uniform_count; i++) {
        gles_send_uniform(&native->gl, &draw->program->uniforms[i], probe->locations[i],
                          draw->program->uniforms[i].count);
    }
    /* From here on, a GL error comes from measuring. */
    return gles_check_errors(gpu, NULL) && !gpu->has_failed ? meter : NULL;
}

void meter_draw_probe(const gles_meter *meter, const reel_settings *settings) {
    gles_use_own_settings(meter->gpu, settings);
    gles_use_program(gles_of(meter->gpu), meter->probe->name);
    gles_send_draw(gl_of(meter->gpu), meter->draw);
}

/* An ARB program may round positions in its own way. */
void meter_draw_faithfully(const gles_meter *meter, const reel_settings *settings) {
    if (!meter->drops_fragments && !meter->result->writes_depth && !meter->draw->program->arb[REEL_VERTEX]) {
        meter_draw_probe(meter, settings);
        return;
    }
    reel_gpu_draw repeated = *meter->draw;
    repeated.capture_count = 0;
    gles_use_own_settings(meter->gpu, settings);
    gles_run_program(meter->gpu, &repeated);
}

reel_settings confined_to(const gles_meter *meter, reel_gpu_area area) {
    reel_settings settings = meter->draw->state->settings;
    settings.scissor_test = true;
    memcpy(settings.scissor, (int32_t[]){area.x, area.y, area.width, area.height}, sizeof settings.scissor);
    return settings;
}
