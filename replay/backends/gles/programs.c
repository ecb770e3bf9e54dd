/* Programs in GLSL or ARB assembly, and the uniforms of the former. */
#include "gles/context.h"

#include <stdlib.h>

enum {
    LOG_SIZE = 600
};

/* What the test of point sizes captures. */
static const char *const point_outputs[] = {"gl_Position", "gl_PointSize"};

void gles_use_program(gles_context *native, GLuint name) {
    if (native->program != name) {
        native->program = name;
        native->gl.UseProgram(name);
    }
}

void gles_destroy_program(gles_context *native, gles_program *program) {
    if (program->name) {
        gles_use_program(native, 0);
        native->gl.DeleteProgram(program->name);
    } else {
        native->device->arb.DeleteProgramsARB(2, program->arb);
    }
    free(program);
}

static void fail_with_log(reel_gpu *gpu, const char *what, const reel_gpu_program *program, const char *log) {
    gpu->fail(gpu, REEL_ERROR_UNSUPPORTED, "the driver rejects %sprogram#%u, which is valid WebGL: %.*s",
              what, program->object.id, (int)strcspn(log, "\n"), log);
}

static void attach_shader(reel_gpu *gpu, GLuint name, const reel_gpu_program *program, reel_stage stage) {
    const gl_functions *gl = gl_of(gpu);
    GLuint shader = gl->CreateShader(stage == REEL_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    gl->ShaderSource(shader, 1, &program->glsl[stage], NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[LOG_SIZE] = "";
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        fail_with_log(gpu, stage == REEL_VERTEX ? "the vertex shader of " : "the fragment shader of ",
                      program, log);
    }
    gl->AttachShader(name, shader);
    gl->DeleteShader(shader);
}

static void find_variables(const gl_functions *gl, const reel_gpu_program *program, gles_program *own) {
    for (uint32_t i = 0; i < program->uniform_count; i++) {
        own->locations[i] = gl->GetUniformLocation(own->name, program->uniforms[i].name);
    }
    for (uint32_t i = 0; i < program->block_count; i++) {
        GLuint index = gl->GetUniformBlockIndex(own->name, program->blocks[i]);
        if (index != GL_INVALID_INDEX) {
            gl->UniformBlockBinding(own->name, index, i);
        }
    }
}

gles_program *gles_link_glsl(reel_gpu *gpu, const reel_gpu_program *program) {
    const gl_functions *gl = gl_of(gpu);
    gles_program *own = gles_allocate(gpu, sizeof *own + program->uniform_count * sizeof *own->locations);
    if (!own) {
        return NULL;
    }
    gles_announce(gpu, &program->object);
    own->name = gl->CreateProgram();
    attach_shader(gpu, own->name, program, REEL_VERTEX);
    attach_shader(gpu, own->name, program, REEL_FRAGMENT);
    for (uint32_t i = 0; i < program->attribute_count; i++) {
        gl->BindAttribLocation(own->name, (GLuint)program->attributes[i].location,
                               program->attributes[i].name);
    }
    if (program->captured_count) {
        const gl_functions *capturing = program->captured == point_outputs ? &driver_of(gpu)->gl : gl;
        capturing->TransformFeedbackVaryings(own->name, (GLsizei)program->captured_count, program->captured,
                                             program->captures_separately ? GL_SEPARATE_ATTRIBS
                                                                          : GL_INTERLEAVED_ATTRIBS);
    }
    gl->LinkProgram(own->name);
    GLint linked = 0;
    gl->GetProgramiv(own->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[LOG_SIZE] = "";
        gl->GetProgramInfoLog(own->name, sizeof log, NULL, log);
        fail_with_log(gpu, "", program, log);
        gles_destroy_program(gles_of(gpu), own);
        return NULL;
    }
    find_variables(gl, program, own);
    return own;
}

static void load_arb(reel_gpu *gpu, reel_gpu_program *program) {
    gles_program *own = program->object.own = gles_allocate(gpu, sizeof *own);
    for (reel_stage stage = REEL_VERTEX; own && stage <= REEL_FRAGMENT; stage++) {
        reel_error error;
        if (arb_load(&gles_of(gpu)->device->arb, program->arb[stage], &own->arb[stage], &error) != REEL_OK) {
            gpu->fail(gpu, error.status, "%s shader: %s", stage == REEL_VERTEX ? "vertex" : "fragment",
                      error.message);
        }
    }
}

void gles_link(reel_gpu *gpu, reel_gpu_program *program) {
    if (program->arb[REEL_VERTEX]) {
        load_arb(gpu, program);
        return;
    }
    /* The test of its points needs transform feedback for itself. */
    const gles_driver *driver = driver_of(gpu);
    bool doubts = program->writes_point_size && gpu->max_point_size > driver->limits.point_size[1] &&
                  program->captured_count == 0 && !driver->is_es2;
    reel_gpu_program linked = *program;
    linked.captured = doubts ? point_outputs : program->captured;
    linked.captured_count = doubts ? COUNT_OF(point_outputs) : program->captured_count;
    linked.captures_separately &= !doubts;
    gles_program *own = program->object.own = gles_link_glsl(gpu, &linked);
    if (own) {
        own->doubts_point_size = doubts;
    }
}

void gles_send_uniform(const gl_functions *gl, const reel_gpu_variable *uniform, GLint location,
                       uint32_t count) {
    const void *values = uniform->values;
    if (uniform->columns > 1) {
        const PFNGLUNIFORMMATRIX2FVPROC by_columns_and_rows[3][3] = {
            {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
            {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
            {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv},
        };
        by_columns_and_rows[uniform->columns - 2][uniform->rows - 2](location, (GLsizei)count, false, values);
    } else if (uniform->base_type == GL_FLOAT) {
        const PFNGLUNIFORM1FVPROC floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv};
        floats[uniform->rows - 1](location, (GLsizei)count, values);
    } else if (uniform->base_type == GL_UNSIGNED_INT) {
        const PFNGLUNIFORM1UIVPROC uints[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                              gl->Uniform4uiv};
        uints[uniform->rows - 1](location, (GLsizei)count, values);
    } else {
        const PFNGLUNIFORM1IVPROC ints[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv, gl->Uniform4iv};
        ints[uniform->rows - 1](location, (GLsizei)count, values);
    }
}
