/* Translates a program into the GLSL ES that a back end takes, and lists its variables. */
#include "base/text.h"
#include "glsl/translate.h"
#include "resolve/program.h"

#include <string.h>

/* The glsl_extension bits that a target needs and the device lacks. */
static uint32_t lacking_extensions(const reel_device *device, const webgl_executable *executable,
                                   glsl_target target) {
    uint32_t lacking = glsl_native_extensions(executable->stages[REEL_VERTEX]->glsl, target) |
                       glsl_native_extensions(executable->stages[REEL_FRAGMENT]->glsl, target);
    for (uint32_t bit = 1; bit <= lacking; bit <<= 1) {
        if ((lacking & bit) && text_has_word(device->glsl_extensions, glsl_extension_name(bit))) {
            lacking &= ~bit;
        }
    }
    return lacking;
}

static bool captures_built_in(const glsl_program *program) {
    for (size_t i = 0; i < program->captured_count; i++) {
        if (strncmp(program->captured[i].name, "gl_", 3) == 0) {
            return true;
        }
    }
    return false;
}

static glsl_translate_options options_for(const resolved_context *self, const webgl_executable *executable) {
    const resolver *owner = self->owner;
    const webgl_profile *profile = &self->context->profile;
    double draw_buffers = offer_cap(&owner->offer, GL_MAX_DRAW_BUFFERS);
    bool suits_100 = owner->device.languages & REEL_LANGUAGE_GLSL_100 && executable->glsl->version != 300 &&
                     !lacking_extensions(&owner->device, executable, GLSL_TARGET_100);
    bool takes_300 = owner->device.languages & REEL_LANGUAGE_GLSL_300;
    /* What is captured is the shader's own, not what the rasteriser makes of it. */
    bool keeps_outputs = captures_built_in(executable->glsl);
    return (glsl_translate_options){
        .target = takes_300 && !suits_100 ? GLSL_TARGET_300_ES : GLSL_TARGET_100,
        .promote_to_highp = owner->precision == REEL_PRECISION_HIGH ||
                            (owner->precision == REEL_PRECISION_RECORDED && profile->mediump_is_highp),
        .max_draw_buffers = draw_buffers < profile->shaders.max_draw_buffers ? (int)draw_buffers : 0,
        .clips_points = profile->clips_points && !keeps_outputs,
        .max_point_size =
            !keeps_outputs && profile->point_size[1] < offer_cap(&owner->offer, GL_ALIASED_POINT_SIZE_RANGE)
                ? (int)profile->point_size[1]
                : 0,
    };
}

/* NULL after stopping the replay. */
static const char *translate(webgl_context *context, const webgl_compilation *stage,
                             const glsl_translate_options *options, arena *memory) {
    if (stage->glsl->inlined_size > GLSL_MAX_INLINED_SIZE) {
        webgl_fail(context, REEL_ERROR_LIMIT,
                   "shader#%u is valid, but with its calls inlined it is larger than glreel's limit of %d "
                   "operations",
                   stage->shader_id, GLSL_MAX_INLINED_SIZE);
        return NULL;
    }
    bytes source = {0};
    const char *text =
        glsl_translate(stage->glsl, options, &source) ? arena_string(memory, source.data, source.size) : NULL;
    bytes_free(&source);
    require_memory(context, text != NULL);
    return text;
}

static reel_gpu_variable variable_of(const char *name, uint32_t type, uint32_t count,
                                     const webgl_scalar *values) {
    const api_variable_type *row = api_find_variable_type(type);
    return (reel_gpu_variable){
        name,  type, count, -1, row->base, (uint8_t)(row->components / row->columns), (uint8_t)row->columns,
        values};
}

static void list_uniforms(const webgl_executable *executable, bool clips_points, resolved_program *self,
                          reel_gpu_variable *list) {
    const glsl_program *glsl = executable->glsl;
    uniform_place *added = self->places + glsl->uniform_count;
    uint32_t count = 0;
    for (size_t i = 0; i < glsl->uniform_count; i++) {
        const glsl_uniform *uniform = &glsl->uniforms[i];
        if (webgl_uniform_is_set(uniform)) {
            list[count++] = variable_of(uniform->native_name, uniform->gl_type, uniform->size,
                                        executable->uniforms[i].values);
            self->places[i].listed = count;
        }
    }
    if (glsl->uses_draw_id) {
        list[count++] = variable_of(GLSL_NATIVE_DRAW_ID, GL_INT, 1, &self->added[ADDED_DRAW_ID]);
        added[ADDED_DRAW_ID].listed = count;
    }
    if (clips_points) {
        list[count++] = variable_of(GLSL_NATIVE_DRAWS_POINTS, GL_BOOL, 1, &self->added[ADDED_DRAWS_POINTS]);
        added[ADDED_DRAWS_POINTS].listed = count;
    }
    self->program.uniforms = list;
    self->program.uniform_count = count;
}

static void list_attributes(const webgl_executable *executable, reel_gpu_program *program,
                            reel_gpu_variable *list) {
    program->attributes = list;
    for (size_t i = 0; i < executable->glsl->attribute_count; i++) {
        const glsl_attribute *attribute = &executable->glsl->attributes[i];
        if (executable->attribute_locations[i] >= 0) {
            list[program->attribute_count] = variable_of(attribute->native_name, attribute->gl_type, 1, NULL);
            list[program->attribute_count++].location = executable->attribute_locations[i];
        }
    }
}

static void list_names(const glsl_program *glsl, reel_gpu_program *program, const char **names) {
    for (size_t i = 0; i < glsl->block_count; i++) {
        names[i] = glsl->blocks[i].native_name;
    }
    for (size_t i = 0; i < glsl->captured_count; i++) {
        names[glsl->block_count + i] = glsl->captured[i].native_name;
    }
    program->blocks = names;
    program->block_count = (uint32_t)glsl->block_count;
    program->captured = names + glsl->block_count;
    program->captured_count = (uint32_t)glsl->captured_count;
    program->captures_separately = glsl->captures_separately;
}

static bool list_variables(const webgl_executable *executable, bool clips_points, resolved_program *self) {
    const glsl_program *glsl = executable->glsl;
    size_t most = glsl->uniform_count + ADDED_COUNT;
    reel_gpu_variable *variables =
        arena_alloc(&self->memory, (most + glsl->attribute_count) * sizeof *variables);
    const char **names =
        arena_alloc(&self->memory, (glsl->block_count + glsl->captured_count + 1) * sizeof *names);
    self->blocks = arena_alloc(&self->memory, (glsl->block_count + 1) * sizeof *self->blocks);
    self->sources = arena_alloc(&self->memory, most * sizeof *self->sources);
    self->changes = arena_alloc(&self->memory, most * sizeof *self->changes);
    self->places = arena_alloc(&self->memory, most * sizeof *self->places);
    if (!variables || !names || !self->blocks || !self->sources || !self->changes || !self->places) {
        return false;
    }
    list_uniforms(executable, clips_points, self, variables);
    list_attributes(executable, &self->program, variables + most);
    list_names(glsl, &self->program, names);
    return true;
}

/* What keeps the device from having the program in GLSL, or NULL. */
static const char *find_lack(const resolved_context *self, const webgl_executable *executable,
                             glsl_target target) {
    uint32_t lacking = lacking_extensions(&self->owner->device, executable, target);
    if (executable->glsl->version == 300 && target != GLSL_TARGET_300_ES) {
        return "GLSL ES 3.00";
    }
    return lacking ? glsl_extension_webgl_name(1U << __builtin_ctz(lacking)) : NULL;
}

bool resolve_glsl(resolved_context *self, const webgl_executable *executable, resolved_program *program) {
    glsl_translate_options options = options_for(self, executable);
    const char *lack = find_lack(self, executable, options.target);
    if (lack) {
        bytes text = {0};
        bytes_printf(&text, "the trace uses %s, which %s lacks; replay it on another driver", lack,
                     self->owner->device.name);
        program->obstacle = arena_string(&program->memory, bytes_text(&text), text.size);
        bytes_free(&text);
        return require_memory(self->context, program->obstacle != NULL);
    }
    program->program.glsl_version = options.target == GLSL_TARGET_300_ES ? 300 : 100;
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT && !has_stopped(self->context); stage++) {
        program->program.glsl[stage] =
            translate(self->context, executable->stages[stage], &options, &program->memory);
    }
    return !has_stopped(self->context) &&
           require_memory(self->context, list_variables(executable, options.clips_points, program));
}
