/* Linking: attribute locations and the storage of uniforms (ES 2.0, 2.10.4). */
#include "webgl/context/objects.h"
#include "webgl/programs/programs.h"

#include <stdlib.h>
#include <xxhash.h>

static uint64_t location_span(const glsl_attribute *attribute, int64_t location) {
    return (((uint64_t)1 << attribute->locations) - 1) << location;
}

static bool span_is_free(const webgl_context *context, const glsl_attribute *attribute, int64_t location,
                         uint64_t taken) {
    return location >= 0 && location + attribute->locations <= context->profile.shaders.max_vertex_attribs &&
           !(location_span(attribute, location) & taken);
}

static bool is_fixed(const webgl_executable *executable, size_t attribute) {
    int32_t location = executable->attribute_locations[attribute];
    return location >= 0 && executable->bound_mask >> location & 1;
}

/* Gives each active attribute at -1 the first free place, in order of declaration, as Chromium does. */
static bool place_loose_attributes(const webgl_context *context, webgl_executable *executable) {
    const glsl_program *glsl = executable->glsl;
    int32_t *locations = executable->attribute_locations;
    uint64_t taken = 0;
    for (size_t i = 0; i < glsl->attribute_count; i++) {
        taken |= locations[i] >= 0 ? location_span(&glsl->attributes[i], locations[i]) : 0;
    }
    for (size_t i = 0; i < glsl->attribute_count; i++) {
        const glsl_attribute *attribute = &glsl->attributes[i];
        for (int32_t location = 0; attribute->is_active && locations[i] < 0; location++) {
            if (location == WEBGL_MAX_ATTRIBUTES) {
                return false;
            }
            if (span_is_free(context, attribute, location, taken)) {
                locations[i] = location;
                taken |= location_span(attribute, location);
            }
        }
    }
    executable->attribute_mask = (uint32_t)taken;
    for (size_t i = 0; i < glsl->attribute_count; i++) {
        const glsl_attribute *attribute = &glsl->attributes[i];
        uint64_t span = locations[i] >= 0 ? location_span(attribute, locations[i]) : 0;
        webgl_mark_integers(&executable->integers, (uint32_t)span,
                            api_find_variable_type(attribute->gl_type)->base);
    }
    return true;
}

/* The shader's own layout comes before bindAttribLocation. */
static int64_t bound_location(const webgl_program *program, const glsl_attribute *attribute) {
    if (attribute->location >= 0) {
        return attribute->location;
    }
    const webgl_attribute_binding *bindings = BYTES_ITEMS(&program->bindings, webgl_attribute_binding);
    for (size_t i = 0; i < BYTES_COUNT(&program->bindings, webgl_attribute_binding); i++) {
        if (strcmp(bindings[i].name, attribute->name) == 0) {
            return bindings[i].location;
        }
    }
    return -1;
}

/* WebGL 6.31 allows no two at one location. In GLSL ES 3.00 that holds for unused ones too. */
static bool place_attributes(const webgl_context *context, webgl_program *program,
                             webgl_executable *executable) {
    uint64_t named = 0;
    for (size_t i = 0; i < executable->glsl->attribute_count; i++) {
        const glsl_attribute *attribute = &executable->glsl->attributes[i];
        int64_t location =
            attribute->is_used || executable->glsl->version == 300 ? bound_location(program, attribute) : -1;
        if (location >= 0 && !span_is_free(context, attribute, location, named)) {
            bytes_printf(&program->log, "attribute %s is bound over another, or past the last location",
                         attribute->name);
            return false;
        }
        named |= location >= 0 ? location_span(attribute, location) : 0;
        executable->attribute_locations[i] = attribute->is_active ? (int32_t)location : -1;
        if (executable->attribute_locations[i] >= 0) {
            executable->bound_mask |= (uint32_t)location_span(attribute, location);
        }
    }
    if (!place_loose_attributes(context, executable)) {
        bytes_puts(&program->log, "the attributes do not fit the free locations");
        return false;
    }
    return true;
}

void executable_choose_location(webgl_context *context, webgl_executable *executable, size_t attribute,
                                int64_t location) {
    const glsl_program *glsl = executable->glsl;
    int32_t *locations = executable->attribute_locations;
    if (is_fixed(executable, attribute) ||
        !span_is_free(context, &glsl->attributes[attribute], location, executable->bound_mask)) {
        return;
    }
    note_modify(context, executable->program_id, SLOT_BUILD, 0);
    bool moves = locations[attribute] != location;
    for (size_t i = 0; moves && i < glsl->attribute_count; i++) {
        locations[i] = is_fixed(executable, i) ? locations[i] : -1;
    }
    locations[attribute] = (int32_t)location;
    executable->bound_mask |= (uint32_t)location_span(&glsl->attributes[attribute], location);
    if (!moves) {
        return;
    }
    if (place_loose_attributes(context, executable)) {
        backend_of(context)->link(context, executable);
    } else {
        webgl_fail(context, REEL_ERROR_FORMAT,
                   "the recorded attribute locations leave no room for the others");
    }
}

static void describe_uniform(webgl_uniform *uniform) {
    const api_variable_type *type = api_find_variable_type(uniform->glsl->gl_type);
    uniform->base_type = type->base;
    uniform->components = type->components;
    uniform->columns = type->columns;
    const webgl_sampler_type *sampler = webgl_find_sampler_type(type->type);
    uniform->texture_kind = sampler->texture_kind;
    uniform->sample_kind = sampler->sample_kind;
}

static bool allocate_uniforms(webgl_executable *executable) {
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        webgl_uniform *uniform = &executable->uniforms[i];
        uniform->glsl = &executable->glsl->uniforms[i];
        describe_uniform(uniform);
        if (uniform->glsl->block >= 0) {
            continue;
        }
        uniform->values = calloc(uniform->glsl->size, uniform->components * sizeof *uniform->values);
        if (!uniform->values) {
            return false;
        }
        uniform->first_slot = executable->slot_count;
        executable->slot_count += uniform->glsl->is_active ? uniform->glsl->size : 0;
        if (uniform->glsl->is_active && webgl_uniform_is_sampler(uniform)) {
            executable->samplers[executable->sampler_count++] = uniform;
        }
    }
    return true;
}

/* Takes over `glsl`. */
static webgl_executable *allocate_executable(webgl_context *context, const webgl_program *program,
                                             glsl_program *glsl) {
    webgl_executable *executable = calloc(1, sizeof *executable);
    if (!executable) {
        glsl_program_free(glsl);
        return NULL;
    }
    *executable = (webgl_executable){
        .program_id = program->object.id,
        .glsl = glsl,
        .attribute_locations = calloc(glsl->attribute_count + 1, sizeof *executable->attribute_locations),
        .uniforms = calloc(glsl->uniform_count + 1, sizeof *executable->uniforms),
        .blocks = calloc(glsl->block_count + 1, sizeof *executable->blocks),
        .samplers = calloc(glsl->uniform_count + 1, sizeof(const webgl_uniform *)),
    };
    for (size_t stage = 0; stage < 2; stage++) {
        executable->stages[stage] = program->shaders[stage]->compilation;
        executable->stages[stage]->uses++;
        const glsl_shader *shader = executable->stages[stage]->glsl;
        executable->source_hash =
            XXH3_64bits_withSeed(shader->source, shader->source_length, executable->source_hash);
    }
    if (!executable->attribute_locations || !executable->uniforms || !executable->samplers ||
        !executable->blocks || !allocate_uniforms(executable)) {
        executable_free(context, executable);
        return NULL;
    }
    for (size_t i = 0; i < glsl->block_count; i++) {
        executable->blocks[i].glsl = &glsl->blocks[i];
    }
    return executable;
}

static const glsl_shader *compiled(const webgl_shader *shader) {
    return shader && shader->compilation ? shader->compilation->glsl : NULL;
}

/* NULL when out of memory. */
static glsl_program *link_shaders(const webgl_program *program) {
    const bytes *text = &program->captured_names;
    bytes names = {0};
    for (size_t at = 0; at < text->size; at += strlen(text->data + at) + 1) {
        const char *name = text->data + at;
        bytes_append(&names, (const void *)&name, sizeof name);
    }
    glsl_link_options options = {BYTES_ITEMS(&names, const char *), BYTES_COUNT(&names, const char *),
                                 program->captures_separately};
    glsl_program *glsl = names.failed ? NULL
                                      : glsl_link(compiled(program->shaders[REEL_VERTEX]),
                                                  compiled(program->shaders[REEL_FRAGMENT]), &options);
    bytes_free(&names);
    return glsl;
}

webgl_executable *executable_link(webgl_context *context, webgl_program *program) {
    program->log.size = 0;
    glsl_program *glsl = link_shaders(program);
    if (glsl && !glsl->linked) {
        bytes_puts(&program->log, glsl->log);
        glsl_program_free(glsl);
        return NULL;
    }
    webgl_executable *executable = glsl ? allocate_executable(context, program, glsl) : NULL;
    if (!executable) {
        webgl_out_of_memory(context);
        return NULL;
    }
    if (!place_attributes(context, program, executable)) {
        executable_free(context, executable);
        return NULL;
    }
    backend_of(context)->link(context, executable);
    return executable;
}

void executable_free(webgl_context *context, webgl_executable *executable) {
    if (!executable) {
        return;
    }
    backend_of(context)->unlink(context, executable);
    for (size_t i = 0; i < BYTES_COUNT(&executable->location_ids, uint32_t); i++) {
        uint32_t id = BYTES_ITEMS(&executable->location_ids, uint32_t)[i];
        webgl_location *location = webgl_find(context->session, id, REEL_KIND_LOCATION);
        if (location && location->executable == executable) {
            object_destroy(context->session, &location->object);
        }
    }
    for (size_t i = 0; executable->uniforms && i < executable->glsl->uniform_count; i++) {
        free(executable->uniforms[i].values);
    }
    compilation_release(executable->stages[REEL_VERTEX]);
    compilation_release(executable->stages[REEL_FRAGMENT]);
    glsl_program_free(executable->glsl);
    bytes_free(&executable->location_ids);
    free(executable->notes);
    free(executable->attribute_locations);
    free(executable->uniforms);
    free(executable->samplers);
    free(executable->blocks);
    free(executable);
}

bool executable_has_sampler_clash(const webgl_executable *executable) {
    uint8_t kinds_on_unit[WEBGL_MAX_TEXTURE_UNITS] = {0};
    for (size_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        uint8_t kind = (uint8_t)(1 + sampler->texture_kind + sampler->sample_kind * WEBGL_TEXTURE_KINDS);
        for (size_t element = 0; element < sampler->glsl->size && !sampler->is_dropped; element++) {
            uint8_t *kinds = &kinds_on_unit[sampler->values[element].integer];
            if (*kinds && *kinds != kind) {
                return true;
            }
            *kinds = kind;
        }
    }
    return false;
}
