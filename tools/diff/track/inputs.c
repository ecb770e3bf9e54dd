/* The facts of a step's shaders, uniforms, textures and settings. */
#include "diff/track/tracker.h"

#include "resolve/block_values.h"
#include "webgl/context/settings.h"

static void note_shaders(step_log *log, const webgl_executable *executable) {
    static const char *const names[] = {[REEL_VERTEX] = "vertex shader", [REEL_FRAGMENT] = "fragment shader"};
    const glsl_program *program = executable->glsl;
    uint64_t captured = program->captures_separately;
    for (size_t i = 0; i < program->captured_count; i++) {
        captured = hash_data(captured, program->captured[i].name, strlen(program->captured[i].name));
    }
    if (!step_note(log, FACT_SHADER, HASH(captured, executable->source_hash))) {
        return;
    }
    for (size_t stage = 0; stage < COUNT_OF(names); stage++) {
        const glsl_shader *shader = executable->stages[stage]->glsl;
        uint64_t hash = HASH(executable->source_hash, stage);
        const char *source = step_copy(log, hash, shader->source, shader->source_length);
        step_keep(log, FACT_SHADER, hash, "%s", names[stage])->source = source;
    }
    for (size_t i = 0; i < program->captured_count; i++) {
        const char *name = program->captured[i].name;
        fact *output =
            step_keep(log, FACT_SHADER, hash_data(program->captures_separately, name, strlen(name)),
                      "transform feedback output %zu", i);
        output->text =
            step_text(log, "%s%s", name, program->captures_separately ? ", in its own buffer" : "");
    }
}

static numbers uniform_numbers(const webgl_uniform *uniform, const webgl_scalar *values) {
    return (numbers){
        .base = uniform->base_type,
        .rows = uniform->components / uniform->columns,
        .values = values,
        .count = (size_t)uniform->glsl->size * uniform->components,
        .columns = uniform->columns,
        .is_array = uniform->glsl->type.array_size > 0,
    };
}

static void keep_members(tracker *self, const webgl_executable *executable, const webgl_block *block,
                         const bytes *data) {
    const char *element = strchr(block->glsl->name, '[');
    for (uint32_t i = 0; i < block->glsl->uniform_count; i++) {
        const webgl_uniform *member = &block_members(executable, block)[i];
        numbers value = uniform_numbers(member, NULL);
        self->scratch.size = 0;
        webgl_scalar *values = bytes_extend(&self->scratch, value.count * sizeof *values);
        if (!values) {
            self->log.has_overflowed = true;
            return;
        }
        for (size_t index = 0; index < value.count; index++) {
            values[index] = block_value(member, data, index);
        }
        value.values = values;

        /* In an array of blocks, "Lights.color" of "Lights[1]" is "Lights[1].color". */
        const char *name = member->glsl->name;
        const char *dot = element ? strchr(name, '.') : NULL;
        step_keep_numbers(&self->log, FACT_UNIFORM, value,
                          dot ? step_text(&self->log, "%s%s", block->glsl->name, dot) : name);
    }
}

static void note_block(tracker *self, const webgl_context *context, const webgl_block *block) {
    const webgl_buffer_range *range = &context->uniform_ranges[block->binding];
    const tracked_buffer *buffer = range->buffer ? buffer_of(self, range->buffer) : NULL;
    if (!buffer || webgl_range_size(range) < block->glsl->size) {
        return;
    }
    bytes data = {.data = (char *)buffer->data + range->offset, .size = block->glsl->size};
    if (step_note(&self->log, FACT_UNIFORM, hash_data(0, data.data, data.size))) {
        keep_members(self, context->program->executable, block, &data);
    }
    note_drawn_buffer(self, FACT_UNIFORM, buffer, range->offset, block->glsl->name);
}

static void keep_sampling(step_log *log, const webgl_sampling *sampling, const char *name) {
    const struct {
        const char *name;
        uint32_t value;
    } constants[] = {
        {"TEXTURE_MIN_FILTER", sampling->min_filter},
        {"TEXTURE_MAG_FILTER", sampling->mag_filter},
        {"TEXTURE_WRAP_S", sampling->wrap_s},
        {"TEXTURE_WRAP_T", sampling->wrap_t},
        {"TEXTURE_WRAP_R", sampling->wrap_r},
        {"TEXTURE_COMPARE_MODE", sampling->compare_mode},
        {"TEXTURE_COMPARE_FUNC", sampling->compare_func},
    };
    const struct {
        const char *name;
        webgl_scalar value;
    } reals[] = {
        {"TEXTURE_MIN_LOD", {sampling->min_lod}},
        {"TEXTURE_MAX_LOD", {sampling->max_lod}},
        {"TEXTURE_MAX_ANISOTROPY_EXT", {sampling->max_anisotropy}},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        step_keep(log, FACT_SETTING, constants[i].value, "%s of %s", constants[i].name, name)->text =
            reel_enum_name(constants[i].value, REEL_GROUP_BUFFER);
    }
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        step_keep_numbers(log, FACT_SETTING, (numbers){GL_FLOAT, 1, &reals[i].value, 1},
                          step_text(log, "%s of %s", reals[i].name, name));
    }
}

static const char *texture_name(step_log *log, const glsl_uniform *sampler, uint32_t element) {
    const char *name = sampler->name;
    return sampler->type.array_size
               ? step_text(log, "texture %.*s%u]", (int)(strlen(name) - strlen("0]")), name, element)
               : step_text(log, "texture %s", name);
}

static void note_texture(tracker *self, const webgl_context *context, const webgl_uniform *uniform,
                         uint32_t element) {
    step_log *log = &self->log;
    const webgl_texture *texture = webgl_sampler_texture(context, uniform, element);
    const webgl_sampler *sampler = context->units[uniform->values[element].integer].sampler;
    if (!webgl_texture_is_sampled(context, texture, sampler)) {
        if (step_note(log, FACT_TEXTURE, 0)) {
            step_keep(log, FACT_TEXTURE, 0, "%s", texture_name(log, uniform->glsl, element))->text =
                texture ? "incomplete, so black" : "not bound, so black";
        }
        return;
    }
    const webgl_sampling *sampling = webgl_sampling_of(texture, sampler);
    content held = texture_read(self, texture);
    step_note(log, FACT_TEXTURE, hash_data(0, sampling, sizeof *sampling));
    if (step_read(log, FACT_TEXTURE, &held)) {
        const char *name = texture_name(log, uniform->glsl, element);
        const char *size = image_text(log, &texture->images[0][texture->first_level]);
        step_keep_content(log, FACT_TEXTURE, &held, size, name)->texture = webgl_id(texture);
        keep_sampling(log, sampling, name);
    }
}

void note_program(tracker *self, const webgl_context *context) {
    const webgl_executable *executable = context->program->executable;
    note_shaders(&self->log, executable);
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        const webgl_uniform *uniform = &executable->uniforms[i];
        if (webgl_uniform_is_set(uniform->glsl) && !webgl_uniform_is_sampler(uniform)) {
            step_note_numbers(&self->log, FACT_UNIFORM, uniform_numbers(uniform, uniform->values),
                              uniform->glsl->name);
        }
    }
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        /* By the order of declaration, since the page's indices are the browser's choice. */
        for (size_t index = 0; index < executable->glsl->block_count; index++) {
            const webgl_block *block = &executable->blocks[index];
            bool is_used = block->glsl->is_used_by[REEL_VERTEX] || block->glsl->is_used_by[REEL_FRAGMENT];
            if (block->glsl == &executable->glsl->blocks[i] && is_used) {
                note_block(self, context, block);
            }
        }
    }
    for (uint32_t i = 0; i < executable->sampler_count; i++) {
        for (uint32_t element = 0; element < executable->samplers[i]->glsl->size; element++) {
            note_texture(self, context, executable->samplers[i], element);
        }
    }
}

static uint32_t base_of(api_state_type type) {
    switch (type) {
    case API_AS_BOOL:
        return GL_BOOL;
    case API_AS_MASK:
        return GL_UNSIGNED_INT;
    case API_AS_FLOAT:
    case API_AS_UNIT:
        return GL_FLOAT;
    default:
        return GL_INT;
    }
}

static void note_words(step_log *log, const api_settings *settings, api_setting setting,
                       uint32_t draw_buffer) {
    const api_setting_row *row = &api_setting_rows[setting];
    const webgl_scalar *words = api_setting_words(settings, setting);
    if (!step_note(log, FACT_SETTING, hash_data(setting, words, api_setting_size(setting)))) {
        return;
    }
    for (uint32_t word = 0; word < row->count; word += row->words[word]->count) {
        const api_state_parameter *parameter = row->words[word];
        const char *name = reel_enum_name(parameter->name, REEL_GROUP_ENUM);
        name = draw_buffer ? step_text(log, "%s of colour buffer %u", name, draw_buffer) : name;
        if (parameter->type == API_AS_ENUM) {
            uint32_t value = (uint32_t)words[word].integer;
            step_keep(log, FACT_SETTING, value, "%s", name)->text = reel_enum_name(value, parameter->group);
        } else {
            numbers value = {base_of(parameter->type), parameter->count, &words[word], parameter->count};
            step_keep_numbers(log, FACT_SETTING, value, name);
        }
    }
}

/* A clear notes its values itself, since clearBuffer has its own. */
static bool is_clear_value(api_setting setting) {
    return setting == SETTING_CLEAR_COLOR || setting == SETTING_CLEAR_DEPTH ||
           setting == SETTING_CLEAR_STENCIL;
}

static bool any_buffer_uses(const webgl_context *context, uint32_t buffers, api_setting setting,
                            uint32_t users) {
    for (uint32_t i = 0; setting == SETTING_BLEND_COLOR && i < buffers; i++) {
        if (api_setting_is_used(webgl_buffer_settings(context, i), setting, users)) {
            return true;
        }
    }
    return api_setting_is_used(&context->settings, setting, users);
}

void note_used_settings(tracker *self, const webgl_context *context, uint32_t users) {
    uint32_t buffers = context->has_buffer_settings ? WEBGL_MAX_DRAW_BUFFERS : 1;
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        for (uint32_t i = 0; is_buffer_setting(setting) && i < buffers; i++) {
            if (api_setting_is_used(webgl_buffer_settings(context, i), setting, users)) {
                note_words(&self->log, webgl_buffer_settings(context, i), setting, i);
            }
        }
        if (!is_buffer_setting(setting) && !is_clear_value(setting) &&
            any_buffer_uses(context, buffers, setting, users)) {
            note_words(&self->log, &context->settings, setting, 0);
        }
    }
}
