/* Compares each draw with the one before, by hashes of its material, uniforms and vertices. */
#include "analysis/findings/batches.h"

#include "shapes/shapes.h"

#include <xxhash.h>

static uint64_t mix(uint64_t hash, const void *data, size_t size) {
    return XXH3_64bits_withSeed(data, size, hash);
}

static uint64_t mix_word(uint64_t hash, uint32_t word) {
    return mix(hash, &word, sizeof word);
}

void batches_add_record(batch_finder *finder, const reel_record *record, const reel_effect *effect) {
    reel_opcode opcode = record->function->opcode;
    bool changes_texture = opcode == REEL_OP_texParameteri || opcode == REEL_OP_texParameterf ||
                           opcode == REEL_OP_generateMipmap;
    if (effect->error || effect->redundant) {
        return;
    }
    if (opcode == REEL_OP_bufferData || opcode == REEL_OP_bufferSubData) {
        finder->vertices = 0;
    } else if (changes_texture || opcode == REEL_OP_linkProgram || opcode == REEL_OP_discard ||
               record->function->flags & (REEL_FLAG_UPLOAD | REEL_FLAG_CLEAR | REEL_FLAG_READS)) {
        finder->material = 0;
    }
}

static uint64_t material_hash(const webgl_context *context, const webgl_draw *draw, uint32_t target) {
    const webgl_executable *executable = context->program->executable;
    uint32_t identity[] = {webgl_id(context->program), webgl_id(context->draw_framebuffer), target,
                           corners_of(draw->mode)};
    uint64_t hash = mix(0, identity, sizeof identity);
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!(api_setting_rows[setting].users & (API_FOR_PACK | API_FOR_UNPACK))) {
            hash = mix(hash, api_setting_words(&context->settings, setting), api_setting_size(setting));
        }
    }
    for (size_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            hash = mix_word(hash, webgl_id(webgl_sampler_texture(context, sampler, element)));
        }
    }
    return hash;
}

/* Attributes that have no array are as good as uniforms. */
static uint64_t uniform_hash(const webgl_context *context) {
    const webgl_executable *executable = context->program->executable;
    uint64_t hash = 0;
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        const webgl_uniform *uniform = &executable->uniforms[i];
        if (uniform->glsl->is_active && !webgl_uniform_is_sampler(uniform)) {
            hash = mix(hash, uniform->values,
                       (size_t)uniform->glsl->size * uniform->components * sizeof *uniform->values);
        }
    }
    uint32_t constant = executable->attribute_mask & ~context->vertex_array->enabled_mask;
    for (; constant; constant &= constant - 1) {
        hash =
            mix(hash, context->attribute_values[__builtin_ctz(constant)], sizeof *context->attribute_values);
    }
    return hash;
}

static uint64_t vertex_hash(const webgl_context *context, const webgl_draw *draw) {
    const webgl_vertex_array *array = context->vertex_array;
    uint32_t range[] = {draw->mode, draw->index_type, draw->first, draw->count,
                        draw->index_type ? webgl_id(array->element_buffer) : 0};
    uint64_t hash = mix(0, range, sizeof range);
    uint32_t fetched = context->program->executable->attribute_mask & array->enabled_mask;
    for (; fetched; fetched &= fetched - 1) {
        const webgl_attribute *attribute = &array->attributes[__builtin_ctz(fetched)];
        hash = mix(mix_word(hash, webgl_id(attribute->buffer)), &attribute->format, sizeof attribute->format);
    }
    return hash;
}

void batches_add_draw(batch_finder *finder, const webgl_context *context, const webgl_draw *draw,
                      const reel_analysis_draw *entry, finding_set *findings) {
    /* Instanced draws, and the later parts of a multi-draw call, are batches already. */
    if (draw->instances > 1 || draw->draw_id > 0) {
        finder->material = 0;
        return;
    }
    batch_finder next = {entry->call, material_hash(context, draw, entry->target), uniform_hash(context),
                         vertex_hash(context, draw)};
    if (next.material == finder->material &&
        (next.uniforms == finder->uniforms || next.vertices == finder->vertices)) {
        finding_set_add(findings, REEL_FINDING_BATCHABLE, entry->call, finder->call, 1);
    }
    *finder = next;
}
