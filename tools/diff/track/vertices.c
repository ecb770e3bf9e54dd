/* A draw's vertices in the order in which it takes them, whatever their buffers, offsets and indices. */
#include "diff/track/tracker.h"

#include "base/text.h"
#include "webgl/images/pixels.h"

#include <math.h>
#include <stdlib.h>

enum {
    KNOWN_HASHES = 1 << 16,
    MOST_KEPT_VERTICES = 1 << 16, /* Of one attribute. A longer draw is told apart by its hash alone. */
};

/* What one attribute gives a draw. */
typedef struct vertex_stream {
    const webgl_context *context;
    const webgl_draw *draw;
    const webgl_attribute *attribute;
    const tracked_buffer *buffer;
    uint32_t count; /* Of vertices, or of the values that instances take. */
} vertex_stream;

uint32_t draw_vertex(const webgl_context *context, const webgl_draw *draw, uint32_t place) {
    if (!draw->index_type) {
        return draw->first + place;
    }
    return api_index_at(context->vertex_array->element_buffer->indices + draw->first,
                        api_type_size(draw->index_type), place);
}

static bool restarts(const vertex_stream *stream, uint32_t vertex) {
    uint32_t type = stream->draw->index_type;
    return type && !stream->attribute->divisor && webgl_is_2(stream->context) &&
           vertex == UINT32_MAX >> (32 - 8 * api_type_size(type));
}

static uint32_t vertex_at(const vertex_stream *stream, uint32_t place) {
    return stream->attribute->divisor ? place : draw_vertex(stream->context, stream->draw, place);
}

/* NULL outside the buffer. */
static const uint8_t *bytes_of(const webgl_attribute *attribute, const tracked_buffer *buffer,
                               uint32_t vertex) {
    const webgl_attribute_format *format = &attribute->format;
    uint64_t offset = format->offset + (uint64_t)vertex * (format->stride ? format->stride : format->bytes);
    return buffer && offset + format->bytes <= attribute->buffer->size ? buffer->data + offset : NULL;
}

static bool is_signed(uint32_t type) {
    return type == GL_BYTE || type == GL_SHORT || type == GL_INT || type == GL_INT_2_10_10_10_REV;
}

static webgl_scalar decode(const webgl_attribute_format *format, const uint8_t *vertex, uint32_t component) {
    bool is_packed = format->type == GL_INT_2_10_10_10_REV || format->type == GL_UNSIGNED_INT_2_10_10_10_REV;
    uint32_t size = is_packed ? format->bytes : format->bytes / format->size;
    uint32_t bits = !is_packed ? 8 * size : component < 3 ? 10 : 2;
    uint32_t word = is_packed ? api_index_at(vertex, size, 0) >> 10 * component & ((1U << bits) - 1)
                              : api_index_at(vertex, size, component);
    if (format->type == GL_FLOAT) {
        return (webgl_scalar){.integer = (int32_t)word};
    }
    if (format->type == GL_HALF_FLOAT) {
        return (webgl_scalar){.real = pixels_half_to_float((uint16_t)word)};
    }
    int64_t range = (int64_t)1 << bits;
    int64_t value = is_signed(format->type) && word >= range / 2 ? word - range : word;
    if (format->is_integer) {
        return (webgl_scalar){.integer = (int32_t)value};
    }
    double one = format->normalized ? (double)(is_signed(format->type) ? range / 2 : range) - 1 : 1;
    double real = (double)value / one;
    return (webgl_scalar){.real = (float)(format->normalized ? fmax(real, -1) : real)};
}

bool read_attribute(const tracker *self, const webgl_context *context, uint32_t location, uint32_t vertex,
                    webgl_scalar value[4]) {
    const webgl_attribute *attribute = &context->vertex_array->attributes[location];
    if (!(context->vertex_array->enabled_mask >> location & 1)) {
        memcpy(value, context->attribute_values[location], sizeof context->attribute_values[location]);
        return true;
    }
    const tracked_buffer *buffer = buffer_of(self, attribute->buffer);
    const uint8_t *data = bytes_of(attribute, buffer, attribute->divisor ? 0 : vertex);
    if (!data || content_is_drawn(&buffer->drawn)) {
        return false;
    }
    memset(value, 0, 4 * sizeof *value);
    value[3] = attribute->format.is_integer ? (webgl_scalar){.integer = 1} : (webgl_scalar){.real = 1};
    for (uint32_t i = 0; i < attribute->format.size; i++) {
        value[i] = decode(&attribute->format, data, i);
    }
    return true;
}

/* Which vertices of their buffers the draw takes. */
static uint64_t hash_numbering(const webgl_context *context, const webgl_draw *draw) {
    if (!draw->index_type) {
        return HASH(0, draw->first);
    }
    return hash_data(draw->index_type, context->vertex_array->element_buffer->indices + draw->first,
                     (size_t)draw->count * api_type_size(draw->index_type));
}

static uint64_t hash_place(const vertex_stream *stream) {
    const webgl_attribute_format *format = &stream->attribute->format;
    return HASH(hash_numbering(stream->context, stream->draw), format->offset, format->stride);
}

static uint64_t hash_stream(const vertex_stream *stream) {
    const webgl_attribute *attribute = stream->attribute;
    const webgl_attribute_format *format = &attribute->format;
    uint64_t hash =
        HASH(0, format->size, format->type, format->normalized, format->is_integer, attribute->divisor);
    for (uint32_t place = 0; place < stream->count; place++) {
        uint32_t vertex = vertex_at(stream, place);
        const uint8_t *data = bytes_of(attribute, stream->buffer, vertex);
        if (restarts(stream, vertex)) {
            hash = HASH(hash, place, 0, 0);
        } else if (data) {
            hash = hash_data(hash, data, format->bytes);
        } else {
            /* A driver may give anything that the buffer holds. */
            hash = HASH(hash, hash_place(stream));
            return stream->buffer ? hash_data(hash, stream->buffer->data, attribute->buffer->size) : hash;
        }
    }
    return hash;
}

/* Most meshes are drawn again and again. */
static uint64_t recall_hash(tracker *self, const vertex_stream *stream) {
    const webgl_draw *draw = stream->draw;
    const webgl_attribute *attribute = stream->attribute;
    const tracked_buffer *indices =
        draw->index_type ? buffer_of(self, stream->context->vertex_array->element_buffer) : NULL;
    uint64_t key = HASH(hash_data(0, &attribute->format, sizeof attribute->format), attribute->divisor,
                        stream->buffer ? stream->buffer->version : 0, indices ? indices->version : 0,
                        draw->index_type, draw->first, stream->count);
    if (!self->vertex_hashes) {
        self->vertex_hashes = calloc(KNOWN_HASHES, sizeof *self->vertex_hashes);
    }
    known_hash unkept = {0};
    known_hash *known = self->vertex_hashes ? &self->vertex_hashes[key % KNOWN_HASHES] : &unkept;
    if (known->key != key) {
        *known = (known_hash){key, hash_stream(stream)};
    }
    return known->hash;
}

static numbers copy_values(tracker *self, const vertex_stream *stream, uint64_t hash) {
    const webgl_attribute_format *format = &stream->attribute->format;
    uint32_t integer_base = is_signed(format->type) ? GL_INT : GL_UNSIGNED_INT;
    numbers kept = {format->is_integer ? integer_base : GL_FLOAT, format->size,
                    .count = (size_t)stream->count * format->size};
    size_t size = kept.count * sizeof *kept.values;
    kept.values = step_find_copy(&self->log, hash, size);
    self->scratch.size = 0;
    bool is_wanted = !kept.values && stream->count <= MOST_KEPT_VERTICES &&
                     self->log.memory.total < self->log.memory.limit / 2;
    webgl_scalar *values = is_wanted ? bytes_extend(&self->scratch, size) : NULL;
    if (!values) {
        return kept;
    }
    for (uint32_t place = 0; place < stream->count; place++) {
        const uint8_t *data = bytes_of(stream->attribute, stream->buffer, vertex_at(stream, place));
        for (uint32_t i = 0; i < format->size; i++) {
            values[(size_t)place * format->size + i] = data ? decode(format, data, i) : (webgl_scalar){0};
        }
    }
    kept.values = step_copy(&self->log, hash, values, size);
    return kept;
}

static void note_attribute(tracker *self, const webgl_context *context, const webgl_draw *draw,
                           uint32_t location, const char *name) {
    step_log *log = &self->log;
    if (!(context->vertex_array->enabled_mask >> location & 1)) {
        uint32_t base = webgl_marked_base(context->integer_values, location);
        const void *values = context->attribute_values[location];
        step_note_numbers(log, FACT_ATTRIBUTE, (numbers){base, 4, values, 4}, name);
        return;
    }
    const webgl_attribute *attribute = &context->vertex_array->attributes[location];
    vertex_stream stream = {context, draw, attribute, buffer_of(self, attribute->buffer),
                            attribute->divisor ? (draw->instances - 1) / attribute->divisor + 1
                                               : draw->count};
    uint64_t hash = recall_hash(self, &stream);
    if (step_note(log, FACT_ATTRIBUTE, hash)) {
        fact *kept = step_keep(log, FACT_ATTRIBUTE, hash, "%s", name);
        kept->item = attribute->divisor ? "instance" : "vertex";
        kept->numbers = copy_values(self, &stream, hash);
        kept->text = step_text(log, "%u value%s #%06x", stream.count, text_plural(stream.count),
                               (unsigned)(hash & 0xFFFFFF));
        if (attribute->divisor > 1) {
            step_keep(log, FACT_ATTRIBUTE, attribute->divisor, "the divisor of %s", name)->text =
                step_text(log, "%u", attribute->divisor);
        }
    }
    if (stream.buffer && content_is_drawn(&stream.buffer->drawn)) {
        note_drawn_buffer(self, FACT_ATTRIBUTE, stream.buffer, hash_place(&stream), name);
    }
}

static void note_count(step_log *log, uint32_t count, const char *name) {
    step_note_numbers(log, FACT_ARGUMENT, (numbers){GL_INT, 1, &(webgl_scalar){.integer = (int32_t)count}, 1},
                      name);
}

void note_vertices(tracker *self, const webgl_context *context, const webgl_draw *draw) {
    step_log *log = &self->log;
    const webgl_executable *executable = context->program->executable;
    const glsl_program *program = executable->glsl;
    step_note_constant(log, FACT_ARGUMENT, draw->mode, REEL_GROUP_PRIMITIVE, "mode");
    note_count(log, draw->count, "count");
    note_count(log, draw->instances, "the number of instances");
    if (program->uses_draw_id) {
        note_count(log, draw->draw_id, "gl_DrawID");
    }
    bool has_vertex_data = false;
    for (size_t i = 0; i < program->attribute_count; i++) {
        const glsl_attribute *attribute = &program->attributes[i];
        for (uint32_t column = 0; executable->attribute_locations[i] >= 0 && column < attribute->locations;
             column++) {
            uint32_t location = (uint32_t)executable->attribute_locations[i] + column;
            const char *name = !log->is_keeping ? ""
                               : attribute->locations > 1
                                   ? step_text(log, "attribute %s[%u]", attribute->name, column)
                                   : step_text(log, "attribute %s", attribute->name);
            note_attribute(self, context, draw, location, name);
            has_vertex_data |= context->vertex_array->enabled_mask >> location & 1 &&
                               !context->vertex_array->attributes[location].divisor;
        }
    }
    /* Without data, only the indices tell where a primitive restarts. */
    if (program->uses_vertex_id || (!has_vertex_data && draw->index_type)) {
        uint64_t hash = hash_numbering(context, draw);
        if (step_note(log, FACT_ATTRIBUTE, hash)) {
            step_keep(log, FACT_ATTRIBUTE, hash, "gl_VertexID")->text =
                draw->index_type ? step_text(log, "from indices #%06x", (unsigned)(hash & 0xFFFFFF))
                                 : step_text(log, "from %u on", draw->first);
        }
    }
}
