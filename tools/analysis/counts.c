/* Counts calls, bytes and vertices, and sums figures. */
#include "analysis/counts.h"

#include "analysis/target.h"
#include "webgl/geometry/buffers.h"
#include "webgl/images/framebuffers.h"

#include <stdlib.h>

static uint64_t capped_sum(uint64_t sum, uint64_t part) {
    return part > INT64_MAX - sum ? INT64_MAX : sum + part;
}

uint64_t count_uploaded_bytes(const reel_record *record) {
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

uint64_t count_read_bytes(const webgl_session *session, const reel_record *record) {
    const reel_pixels_read *read = &session->read;
    return record->function->opcode == REEL_OP_getBufferSubData
               ? record->args[2].size
               : (uint64_t)read->width * read->height * read->pixel_size;
}

static void add_transfer(reel_analysis_counts *counts, const webgl_session *session,
                         const reel_record *record) {
    switch (record->function->opcode) {
    case REEL_OP_readPixels:
    case REEL_OP_getBufferSubData:
        counts->read_bytes += count_read_bytes(session, record);
        break;
    case REEL_OP_readPixels_buffer:
        counts->copied_bytes += count_read_bytes(session, record);
        break;
    case REEL_OP_copyBufferSubData:
        counts->copied_bytes += (uint64_t)record->args[4].integer;
        break;
    default:
        break;
    }
}

void counts_add_call(reel_analysis_counts *counts, const webgl_session *session, const reel_record *record) {
    uint32_t flags = record->function->flags;
    reel_opcode opcode = record->function->opcode;
    counts->calls++;
    counts->draws += (flags & REEL_FLAG_DRAW) != 0;
    counts->clears += is_clear(record);
    counts->blits += is_blit(record);
    counts->redundant_calls += session->effect.redundant;
    if (session->effect.error) {
        return;
    }
    if (flags & REEL_FLAG_UNIFORM) {
        counts->uniform_bytes += record->args[0].integer ? uniform_size(record) : 0;
    } else if (opcode == REEL_OP_bufferData || opcode == REEL_OP_bufferSubData ||
               opcode == REEL_OP_bufferSubData_range) {
        counts->buffer_bytes += count_uploaded_bytes(record);
    } else if (flags & REEL_FLAG_UPLOAD) {
        counts->texture_bytes += count_uploaded_bytes(record);
    } else if (call_has_run(session, record)) {
        add_transfer(counts, session, record);
    }
}

void counts_add_draw(reel_analysis_counts *counts, const webgl_context *context, const webgl_draw *draw) {
    shape_counts shapes = count_shapes(context, draw);
    counts->vertices = capped_sum(counts->vertices, shapes.vertices);
    counts->primitives = capped_sum(counts->primitives, shapes.primitives);
    for (uint32_t i = 0; i < draw->capture_count; i++) {
        counts->captured_bytes += draw->captures[i].size;
    }
}

void counts_add(reel_analysis_counts *sum, const reel_analysis_counts *part) {
#define ADD(name) sum->name = capped_sum(sum->name, part->name);
    ANALYSIS_COUNTS(ADD)
#undef ADD
}

shape_counts count_shapes(const webgl_context *context, const webgl_draw *draw) {
    shape_counts each = {draw->count, count_primitives(draw->mode, draw->count, 1)};
    if (draw->index_type && webgl_is_2(context)) {
        const uint8_t *indices = context->vertex_array->element_buffer->indices + draw->first;
        each = count_with_restarts(draw->mode, draw->index_type, indices, draw->count);
    }
    return (shape_counts){each.vertices * draw->instances, each.primitives * draw->instances};
}

int64_t count_unique_vertices(const webgl_context *context, const webgl_draw *draw) {
    if (!draw->index_type) {
        return (int64_t)count_shapes(context, draw).vertices;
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
        /* Only a restart is higher. */
        if (index <= highest) {
            unique += !(seen[index / 8] >> (index % 8) & 1);
            seen[index / 8] |= (uint8_t)(1U << (index % 8));
        }
    }
    free(seen);
    return unique * draw->instances;
}

uint32_t written_colors(const webgl_context *context) {
    uint32_t written = 0;
    for (uint32_t rest = drawn_color_mask(context); rest; rest &= rest - 1) {
        written |= webgl_written_channels(context, (uint32_t)__builtin_ctz(rest)) ? rest & -rest : 0;
    }
    return written;
}

uint32_t blended_colors(const webgl_context *context) {
    uint32_t blended = 0;
    for (uint32_t rest = written_colors(context); rest; rest &= rest - 1) {
        uint32_t index = (uint32_t)__builtin_ctz(rest);
        if (webgl_buffer_settings(context, index)->blend &&
            !webgl_format_is_integer(webgl_color_image(context, index).format)) {
            blended |= 1U << index;
        }
    }
    return blended;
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
