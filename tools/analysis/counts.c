/* Counts calls, bytes and vertices, and sums figures. */
#include "analysis/counts.h"

#include "shapes/shapes.h"
#include "webgl/geometry/buffers.h"

#include <stdlib.h>

static uint64_t capped_sum(uint64_t sum, uint64_t part) {
    return part > INT64_MAX - sum ? INT64_MAX : sum + part;
}

static uint64_t payload_size(const reel_record *record) {
    const reel_value *data = &record->args[record->function->parameter_count - 1];
    if (record->function->opcode == REEL_OP_bufferData) {
        data = &record->args[1];
    }
    if (data->type == REEL_TYPE_IMAGE) {
        return data->size - sizeof(reel_image);
    }
    return data->type == REEL_TYPE_MISSING || data->type >= REEL_TYPE_STRING ? data->size : 0;
}

static uint64_t uniform_size(const reel_record *record) {
    uint32_t last = record->function->parameter_count - 1;
    bool is_list = record->function->parameters[last].kind >= REEL_KIND_ANY;
    return is_list ? record->args[last].size : last * sizeof(webgl_scalar);
}

void counts_add_call(reel_analysis_counts *counts, const reel_record *record, const reel_effect *effect) {
    uint32_t flags = record->function->flags;
    reel_opcode opcode = record->function->opcode;
    counts->calls++;
    counts->draws += (flags & REEL_FLAG_DRAW) != 0;
    counts->clears += (flags & REEL_FLAG_CLEAR) != 0;
    counts->redundant_calls += effect->redundant;
    if (effect->error) {
        return;
    }
    if (flags & REEL_FLAG_UNIFORM) {
        counts->uniform_bytes += record->args[0].integer ? uniform_size(record) : 0;
    } else if (opcode == REEL_OP_bufferData || opcode == REEL_OP_bufferSubData) {
        counts->buffer_bytes += payload_size(record);
    } else if (flags & REEL_FLAG_UPLOAD) {
        counts->texture_bytes += payload_size(record);
    }
}

void counts_add_draw(reel_analysis_counts *counts, const webgl_draw *draw) {
    counts->vertices = capped_sum(counts->vertices, count_vertices(draw));
    counts->primitives =
        capped_sum(counts->primitives, count_primitives(draw->mode, draw->count, draw->instances));
}

void counts_add(reel_analysis_counts *sum, const reel_analysis_counts *part) {
#define ADD(name) sum->name = capped_sum(sum->name, part->name);
    ANALYSIS_COUNTS(ADD)
#undef ADD
}

uint64_t count_vertices(const webgl_draw *draw) {
    return (uint64_t)draw->count * draw->instances;
}

int64_t count_unique_vertices(const webgl_context *context, const webgl_draw *draw) {
    if (!draw->index_type) {
        return (int64_t)count_vertices(draw);
    }
    webgl_buffer *buffer = context->vertex_array->element_buffer;
    uint32_t highest = buffer_highest_index(buffer, draw->index_type, draw->first, draw->count);
    uint8_t *seen = calloc(highest / 8 + 1, 1);
    if (!seen) {
        return REEL_ANALYSIS_UNAVAILABLE;
    }
    size_t size = api_type_size(draw->index_type);
    int64_t unique = 0;
    for (size_t i = 0; i < draw->count; i++) {
        uint32_t index = api_index_at(buffer->indices + draw->first, size, i);
        unique += !(seen[index / 8] >> (index % 8) & 1);
        seen[index / 8] |= (uint8_t)(1U << (index % 8));
    }
    free(seen);
    return unique * draw->instances;
}

bool draw_writes_color(const webgl_context *context) {
    const uint32_t *mask = context->settings.color_mask;
    bool has_buffer = context->draw_framebuffer ? context->draw_framebuffer->drawn_mask != 0
                                                : context->drawing_buffer.draw_buffer != GL_NONE;
    return has_buffer && (mask[0] | mask[1] | mask[2] | mask[3]);
}

int64_t figure_sum(int64_t sum, int64_t part) {
    if (sum == REEL_ANALYSIS_UNAVAILABLE || part == REEL_ANALYSIS_UNAVAILABLE) {
        return REEL_ANALYSIS_UNAVAILABLE;
    }
    return (int64_t)capped_sum((uint64_t)sum, (uint64_t)part);
}

void figures_add(reel_analysis_figures *sum, const reel_analysis_figures *part) {
    for (size_t i = 0; i < REEL_FIGURE_COUNT; i++) {
        sum->values[i] = figure_sum(sum->values[i], part->values[i]);
    }
}
