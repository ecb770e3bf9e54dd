/* Translated programs, their uniforms, and drawing with them. */
#include "gles/context.h"

#include "glsl/translate.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNKNOWN_LOCATION = -2,
    LOG_SIZE = 600
};

typedef struct gles_program {
    GLuint name;
    GLint draw_id_location;
    GLint draws_points_location; /* -1 unless it clips points. */
    GLint locations[];           /* By slot. Looked up on first use. */
} gles_program;

static void use_program(gles_context *native, GLuint name) {
    if (native->used_program != name) {
        native->used_program = name;
        native->gl.UseProgram(name);
    }
}

/* The glsl_extension bits that a target needs and the driver lacks. */
static uint32_t lacking_extensions(const gles_driver *driver, const webgl_executable *executable,
                                   glsl_target target) {
    uint32_t lacking = glsl_native_extensions(executable->stages[REEL_VERTEX]->glsl, target) |
                       glsl_native_extensions(executable->stages[REEL_FRAGMENT]->glsl, target);
    for (uint32_t bit = 1; bit <= lacking; bit <<= 1) {
        if ((lacking & bit) && driver_has_extension(driver, glsl_extension_name(bit))) {
            lacking &= ~bit;
        }
    }
    return lacking;
}

static void require_extensions(webgl_context *context, uint32_t lacking) {
    if (lacking) {
        const char *name = glsl_extension_webgl_name(1U << __builtin_ctz(lacking));
        gles_require(context, false, api_extension_by_name(name, strlen(name)));
    }
}

static void name_captured(webgl_context *context, GLuint program, const glsl_program *glsl) {
    const GLchar **names = calloc(glsl->captured_count, sizeof *names);
    if (!names) {
        webgl_out_of_memory(context);
        return;
    }
    for (size_t i = 0; i < glsl->captured_count; i++) {
        names[i] = glsl->captured[i].native_name;
    }
    gl_of(context)->TransformFeedbackVaryings(program, (GLsizei)glsl->captured_count, names,
                                              glsl->captures_separately ? GL_SEPARATE_ATTRIBS
                                                                        : GL_INTERLEAVED_ATTRIBS);
    free((void *)names);
}

static void fail_with_log(webgl_context *context, const char *what, uint32_t id, const char *log) {
    webgl_fail(context, REEL_ERROR_UNSUPPORTED, "the driver rejects %s#%u, which is valid WebGL: %.*s", what,
               id, (int)strcspn(log, "\n"), log);
}

static void attach_translation(webgl_context *context, GLuint program, const webgl_compilation *stage,
                               const glsl_translate_options *options) {
    if (stage->glsl->inlined_size > GLSL_MAX_INLINED_SIZE) {
        webgl_fail(context, REEL_ERROR_LIMIT,
                   "shader#%u is valid, but with its calls inlined it is larger than glreel's limit of %d "
                   "operations",
                   stage->shader_id, GLSL_MAX_INLINED_SIZE);
        return;
    }
    const gl_functions *gl = gl_of(context);
    bytes source = {0};
    if (!glsl_translate(stage->glsl, options, &source)) {
        webgl_out_of_memory(context);
    }
    GLuint shader =
        gl->CreateShader(stage->glsl->stage == REEL_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    gl->ShaderSource(shader, 1, (const GLchar *[]){bytes_text(&source)}, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[LOG_SIZE] = "";
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        fail_with_log(context, "shader", stage->shader_id, log);
    }
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    bytes_free(&source);
}

static GLuint build_program(webgl_context *context, const webgl_executable *executable, bool captures) {
    const gl_functions *gl = gl_of(context);
    const gles_driver *driver = driver_of(context);
    reel_precision precision = gles_of(context)->device->precision;
    glsl_translate_options options = {
        .target =
            lacking_extensions(driver, executable, GLSL_TARGET_100) ? GLSL_TARGET_300_ES : GLSL_TARGET_100,
        .promote_to_highp = precision == REEL_PRECISION_HIGH ||
                            (precision == REEL_PRECISION_RECORDED && context->profile.mediump_is_highp),
        .max_draw_buffers = driver->limits.draw_buffers < context->profile.shaders.max_draw_buffers
                                ? driver->limits.draw_buffers
                                : 0,
        .clips_points = context->profile.clips_points,
        .max_point_size = context->profile.point_size[1] < driver->limits.point_size[1]
                              ? (int)context->profile.point_size[1]
                              : 0,
    };
    require_extensions(context, lacking_extensions(driver, executable, options.target));
    GLuint program = gl->CreateProgram();
    attach_translation(context, program, executable->stages[REEL_VERTEX], &options);
    attach_translation(context, program, executable->stages[REEL_FRAGMENT], &options);
    for (size_t i = 0; i < executable->glsl->attribute_count; i++) {
        const glsl_attribute *attribute = &executable->glsl->attributes[i];
        int32_t location = executable->attribute_locations[i];
        if (location >= 0 && gles_require_limit(context, location + attribute->locations,
                                                driver->limits.attributes, "MAX_VERTEX_ATTRIBS")) {
            gl->BindAttribLocation(program, (GLuint)location, attribute->native_name);
        }
    }
    if (captures) {
        gl->TransformFeedbackVaryings(program, 1, (const GLchar *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    } else if (executable->glsl->captured_count > 0) {
        name_captured(context, program, executable->glsl);
    } else if (gles_doubts_point_size(context, executable)) {
        gles_capture_point_size(gl, program);
    }
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        gles_require_limit(context, executable->glsl->blocks[i].size, driver->limits.uniform_block_size,
                           "MAX_UNIFORM_BLOCK_SIZE");
    }
    gl->LinkProgram(program);
    GLint linked = 0;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[LOG_SIZE] = "";
        gl->GetProgramInfoLog(program, sizeof log, NULL, log);
        fail_with_log(context, "program", executable->program_id, log);
    }
    return program;
}

static GLint look_up_location(const gl_functions *gl, GLuint program, const glsl_uniform *uniform,
                              uint32_t element) {
    if (element == 0) {
        return gl->GetUniformLocation(program, uniform->native_name);
    }
    bytes name = {0};
    bytes_printf(&name, "%.*s[%u]", (int)(strlen(uniform->native_name) - strlen("[0]")), uniform->native_name,
                 element);
    GLint location = gl->GetUniformLocation(program, bytes_text(&name));
    bytes_free(&name);
    return location;
}

static void send_uniform(const gl_functions *gl, const webgl_uniform *uniform, GLint location, GLsizei count,
                         const void *values) {
    if (uniform->columns > 1) {
        const PFNGLUNIFORMMATRIX2FVPROC by_columns_and_rows[3][3] = {
            {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
            {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
            {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv},
        };
        by_columns_and_rows[uniform->columns - 2][uniform->components / uniform->columns - 2](location, count,
                                                                                              false, values);
    } else if (uniform->base_type == GL_FLOAT) {
        const PFNGLUNIFORM1FVPROC floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv};
        floats[uniform->components - 1](location, count, values);
    } else if (uniform->base_type == GL_UNSIGNED_INT) {
        const PFNGLUNIFORM1UIVPROC uints[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                              gl->Uniform4uiv};
        uints[uniform->components - 1](location, count, values);
    } else {
        const PFNGLUNIFORM1IVPROC ints[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv, gl->Uniform4iv};
        ints[uniform->components - 1](location, count, values);
    }
}

void gles_set_uniform(webgl_context *context, const webgl_location *location, uint32_t count) {
    gles_program *program = location->executable->native;
    const webgl_uniform *uniform = location->uniform;
    const webgl_scalar *values = webgl_location_values(location);
    for (size_t i = 0; webgl_uniform_is_sampler(uniform) && i < count; i++) {
        gles_require_limit(context, values[i].integer + 1, driver_of(context)->limits.texture_units,
                           "MAX_COMBINED_TEXTURE_IMAGE_UNITS");
    }
    if (!program) {
        return;
    }
    GLint *slot = &program->locations[uniform->first_slot + location->element];
    if (*slot == UNKNOWN_LOCATION) {
        *slot = look_up_location(gl_of(context), program->name, uniform->glsl, location->element);
    }
    use_program(gles_of(context), program->name);
    send_uniform(gl_of(context), uniform, *slot, (GLsizei)count, values);
}

void gles_bind_block(webgl_context *context, const webgl_executable *executable, const webgl_block *block) {
    const gl_functions *gl = gl_of(context);
    const gles_program *program = executable->native;
    GLuint index =
        program ? gl->GetUniformBlockIndex(program->name, block->glsl->native_name) : GL_INVALID_INDEX;
    if (index != GL_INVALID_INDEX &&
        gles_require_limit(context, block->binding + 1, driver_of(context)->limits.uniform_bindings,
                           "MAX_UNIFORM_BUFFER_BINDINGS")) {
        gl->UniformBlockBinding(program->name, index, block->binding);
    }
}

void gles_unlink(webgl_context *context, webgl_executable *executable) {
    gles_program *program = executable->native;
    if (!program) {
        return;
    }
    use_program(gles_of(context), 0);
    gl_of(context)->DeleteProgram(program->name);
    free(program);
    executable->native = NULL;
}

void gles_send_uniforms(webgl_context *context, webgl_executable *executable) {
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        webgl_location whole = {.executable = executable, .uniform = &executable->uniforms[i]};
        if (webgl_uniform_is_set(whole.uniform->glsl)) {
            gles_set_uniform(context, &whole, whole.uniform->glsl->size);
        }
    }
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        gles_bind_block(context, executable, &executable->blocks[i]);
    }
}

static void link_program(webgl_context *context, webgl_executable *executable, bool captures) {
    bool is_relink = executable->native != NULL;
    gles_unlink(context, executable);
    gles_program *program = calloc(1, sizeof *program + executable->slot_count * sizeof *program->locations);
    if (!program) {
        webgl_out_of_memory(context);
        return;
    }
    executable->native = program;
    program->name = build_program(context, executable, captures);
    for (size_t i = 0; i < executable->slot_count; i++) {
        program->locations[i] = UNKNOWN_LOCATION;
    }
    if (executable->glsl->uses_draw_id) {
        program->draw_id_location = gl_of(context)->GetUniformLocation(program->name, GLSL_NATIVE_DRAW_ID);
    }
    program->draws_points_location =
        context->profile.clips_points
            ? gl_of(context)->GetUniformLocation(program->name, GLSL_NATIVE_DRAWS_POINTS)
            : -1;
    if (is_relink) {
        gles_send_uniforms(context, executable);
    }
}

void gles_link(webgl_context *context, webgl_executable *executable) {
    link_program(context, executable, false);
}

void gles_link_capturing(webgl_context *context, webgl_executable *executable) {
    link_program(context, executable, true);
}

void gles_send_draw(const gl_functions *gl, const webgl_draw *draw) {
    GLsizei count = (GLsizei)draw->count;
    if (draw->index_type && draw->is_instanced) {
        gl->DrawElementsInstanced(draw->mode, count, draw->index_type, gl_offset(draw->first),
                                  (GLsizei)draw->instances);
    } else if (draw->index_type) {
        gl->DrawElements(draw->mode, count, draw->index_type, gl_offset(draw->first));
    } else if (draw->is_instanced) {
        gl->DrawArraysInstanced(draw->mode, (GLint)draw->first, count, (GLsizei)draw->instances);
    } else {
        gl->DrawArrays(draw->mode, (GLint)draw->first, count);
    }
}

void gles_prepare_draw(webgl_context *context, const webgl_executable *executable, const webgl_draw *draw) {
    gles_context *native = gles_of(context);
    const gles_program *program = executable->native;
    use_program(native, program ? program->name : 0);
    gles_protect_alpha(context);
    if (!program) {
        return;
    }
    for (size_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            gles_bind_sampler(context, sampler, element, (uint32_t)sampler->values[element].integer);
        }
    }
    if (executable->glsl->uses_draw_id) {
        native->gl.Uniform1iv(program->draw_id_location, 1, (GLint[]){(GLint)draw->draw_id});
    }
    if (program->draws_points_location >= 0) {
        native->gl.Uniform1iv(program->draws_points_location, 1, (GLint[]){draw->mode == GL_POINTS});
    }
}

void gles_draw(webgl_context *context, const webgl_draw *draw) {
    gles_context *native = gles_of(context);
    const webgl_executable *executable = context->program->executable;
    gles_check_draw(context, draw);
    gles_prepare_draw(context, executable, draw);
    if (draw->mode == GL_POINTS && gles_doubts_point_size(context, executable) && !native->device->is_timed &&
        !context->settings.rasterizer_discard) {
        gles_check_point_sizes(context, draw);
    }
    (draw->capture_count ? gles_send_capturing_draw : gles_send_draw)(&native->gl, draw);
}
