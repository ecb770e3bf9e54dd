/* What a draw reads, apart from its targets. */
#include "webgl/access/notes.h"

#include <sys/param.h>

void note_buffer(const webgl_context *context, const webgl_buffer *buffer) {
    if (buffer) {
        note_read(context, buffer->object.id, SLOT_STORAGE, 0);
        note_read(context, buffer->object.id, SLOT_CONTENT, 0);
    }
}

static void note_vertices(const webgl_context *context, uint32_t consumed, bool is_indexed) {
    const webgl_vertex_array *array = context->vertex_array;
    uint32_t owner = note_bound(context, BINDING_VERTEX_ARRAY);

    /* An enabled attribute is validated whether the program reads it or not. */
    note_read(context, owner, SLOT_ATTRIBUTE_ENABLED, SLOT_EVERY);
    for (uint32_t rest = array->enabled_mask | consumed; rest; rest &= rest - 1) {
        uint32_t index = (uint32_t)__builtin_ctz(rest);
        note_read(context, owner, SLOT_ATTRIBUTE_DIVISOR, index);
        if (!(array->enabled_mask >> index & 1)) {
            note_read(context, context->id, SLOT_ATTRIBUTE_VALUE, index);
            continue;
        }
        note_read(context, owner, SLOT_ATTRIBUTE_POINTER, index);
        if (consumed >> index & 1) {
            note_buffer(context, array->attributes[index].buffer);
        }
    }
    if (is_indexed) {
        note_read(context, owner, SLOT_ELEMENT_BUFFER, 0);
        note_buffer(context, array->element_buffer);
    }
}

static void note_sampler(const webgl_context *context, uint32_t unit) {
    if (webgl_is_2(context)) {
        note_read(context, context->id, SLOT_UNIT, unit_sampler_slot(unit));
    }
    if (context->units[unit].sampler) {
        note_read(context, context->units[unit].sampler->object.id, SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
    }
}

/* A page that draws one level from another puts the first outside the base and max level. */
static void note_sampled_levels(const webgl_context *context, const webgl_texture *texture) {
    uint32_t first = texture->first_level;
    uint32_t end = MAX(first, texture->last_level) + 1;
    if (!webgl_is_2(context) || !texture->format || end >= WEBGL_MAX_LEVELS ||
        (first == 0 && !texture->images[0][end].format)) {
        note_read(context, texture->object.id, SLOT_CONTENT, SLOT_EVERY);
        return;
    }
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = first; level < end; level++) {
            for (aspect part = 0; part < ASPECT_COUNT; part++) {
                note_content(context, ACCESS_READ, texture_surface(texture, face, level), part);
            }
        }
    }
}

static void note_uniforms(const webgl_context *context, const webgl_executable *executable) {
    note_read(context, executable->program_id, SLOT_UNIFORM, SLOT_EVERY);
    for (uint32_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            uint32_t unit = (uint32_t)sampler->values[element].integer;
            note_read(context, context->id, SLOT_UNIT, unit_slot(unit, sampler->texture_kind));
            note_sampler(context, unit);
            const webgl_texture *texture = webgl_sampler_texture(context, sampler, element);
            if (texture) {
                note_read(context, texture->object.id, SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
                note_read(context, texture->object.id, SLOT_STORAGE, SLOT_EVERY);
                note_sampled_levels(context, texture);
            }
        }
    }
}

static void note_webgl2_inputs(const webgl_context *context, const webgl_executable *executable) {
    for (uint32_t i = 0; executable && i < executable->glsl->block_count; i++) {
        uint32_t binding = executable->blocks[i].binding;
        note_read(context, executable->program_id, SLOT_BLOCK_BINDING, i);
        note_read(context, context->id, SLOT_UNIFORM_RANGE, binding);
        note_buffer(context, context->uniform_ranges[binding].buffer);
    }
    uint32_t owner = note_bound_feedback(context);
    note_read(context, owner, SLOT_FEEDBACK_RANGE, SLOT_EVERY);
    if (webgl_is_capturing(context->feedback)) {
        note_read(context, owner, SLOT_FEEDBACK_PROGRESS, 0);
        for (uint32_t rest = context->feedback->range_mask; rest; rest &= rest - 1) {
            note_read(context, webgl_id(context->feedback->ranges[__builtin_ctz(rest)].buffer), SLOT_STORAGE,
                      0);
        }
    }
    if (context->query && webgl_has(context, API_OVR_multiview2)) {
        note_binding(context, ACCESS_READ, BINDING_QUERY);
    }
}

void note_draw_inputs(const webgl_context *context, bool is_indexed) {
    const webgl_executable *executable = context->program ? context->program->executable : NULL;
    note_read(context, note_bound(context, BINDING_PROGRAM), SLOT_BUILD, 0);
    if (executable) {
        note_uniforms(context, executable);
    }
    note_vertices(context, executable ? executable->attribute_mask : 0, is_indexed);
    note_settings(context, API_FOR_DRAW);
    if (webgl_is_2(context)) {
        note_webgl2_inputs(context, executable);
    }
}
