/* Compares each draw with the one before, by hashes of its material, uniforms and vertices. */
#include "analysis/findings/batches.h"

#include "analysis/target.h"
#include "shapes/shapes.h"

#include <xxhash.h>

static uint64_t mix(uint64_t hash, const void *data, size_t size) {
    return XXH3_64bits_withSeed(data, size, hash);
}

static uint64_t mix_word(uint64_t hash, uint32_t word) {
    return mix(hash, &word, sizeof word);
}

static bool holds_uniforms(const webgl_context *context, const webgl_buffer *buffer) {
    for (size_t i = 0; i < WEBGL_MAX_UNIFORM_BINDINGS; i++) {
        if (context->uniform_ranges[i].buffer == buffer) {
            return true;
        }
    }
    return false;
}

/* Whether the draws on its two sides must stay apart, though their hashes may be equal. */
static bool parts_draws(const webgl_context *context, const reel_record *record) {
    switch (record->function->opcode) {
    case REEL_OP_texParameteri:
    case REEL_OP_texParameterf:
    case REEL_OP_samplerParameteri:
    case REEL_OP_samplerParameterf:
    case REEL_OP_linkProgram:
    case REEL_OP_discard:
    case REEL_OP_beginQuery:
    case REEL_OP_endQuery:
        return true;
    default:
        return written_texture(context, record) || is_painting(record) || is_invalidation(record) ||
               record->function->flags & REEL_FLAG_READS;
    }
}

void batches_add_record(batch_finder *finder, const webgl_context *context, const reel_record *record) {
    const webgl_buffer *buffer = written_buffer(context, record);
    if (parts_draws(context, record)) {
        finder->material = 0;
    } else if (buffer && (buffer == context->uniform_buffer || holds_uniforms(context, buffer))) {
        finder->uniforms = 0;
    } else if (buffer) {
        finder->vertices = 0;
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
    if (context->has_buffer_settings) {
        hash = mix(hash, context->buffer_settings, sizeof context->buffer_settings);
    }
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    if (framebuffer) {
        hash = mix(mix_word(hash, framebuffer->drawn_mask), framebuffer->attachments,
                   sizeof framebuffer->attachments);
    }
    for (size_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            hash = mix_word(hash, webgl_id(webgl_sampler_texture(context, sampler, element)));
            hash = mix_word(hash, webgl_id(context->units[sampler->values[element].integer].sampler));
        }
    }
    return hash;
}

/* Attributes that have no array are as good as uniforms. */
static uint64_t uniform_hash(const webgl_context *context) {
    const webgl_executable *executable = context->program->executable;
    uint64_t hash = 1; /* 0 stands for uniforms that have changed since. */
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        const webgl_buffer_range *range = &context->uniform_ranges[executable->blocks[i].binding];
        hash = mix_word(mix_word(hash, webgl_id(range->buffer)), range->offset);
    }
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        const webgl_uniform *uniform = &executable->uniforms[i];
        if (webgl_uniform_is_set(uniform->glsl) && !webgl_uniform_is_sampler(uniform)) {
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
    /* Instanced draws, and the later parts of a multi-draw call, are batches already. One that
     * captures its vertices may feed the next. */
    if (draw->instances > 1 || draw->draw_id > 0 || draw->capture_count > 0) {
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
