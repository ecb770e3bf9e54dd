/* A draw's attributes and indices. Vertex arrays have no identity in a capture, so the trace has none. */
#include "spector/import/importer.h"

#include <string.h>

static const byte_range everything = {0, INT32_MAX};

typedef struct layout {
    uint32_t used; /* A bit for each location. */
    import_attribute attributes[IMPORT_MAX_ATTRIBUTES];
    node *tags[IMPORT_MAX_ATTRIBUTES]; /* Of their buffers. */
} layout;

typedef struct draw_extent {
    uint32_t index_size; /* 0 without indices. */
    byte_range indices;
    byte_range vertices;
    int64_t instances;
} draw_extent;

static uint32_t type_size(uint32_t type) {
    return webgl_pixel_type_size(type) ? webgl_pixel_type_size(type) : 4;
}

static uint32_t vertex_size(const import_attribute *attribute) {
    bool is_packed =
        attribute->type == GL_INT_2_10_10_10_REV || attribute->type == GL_UNSIGNED_INT_2_10_10_10_REV;
    return (is_packed ? 1 : attribute->size & 7) * type_size(attribute->type);
}

static void set_value(import_attribute *attribute, uint32_t type, const double *numbers, int count) {
    bool is_known = count > 0;
    for (int i = 0; i < 4; i++) {
        is_known &= import_word_of(i < count ? numbers[i] : i == 3, type == GL_FLOAT, &attribute->value[i]);
    }
    attribute->value_type = is_known ? type : 0;
}

/* Only a matrix's later columns are taken from commands, and a matrix holds floats. */
void import_follow_attribute(importer *self, const import_command *command) {
    import_attribute *attribute = &self->page.attributes[import_integer(command, 0) % IMPORT_MAX_ATTRIBUTES];
    const reel_function *function = command->call.function;
    double numbers[4];
    if (function->opcode == REEL_OP_vertexAttribPointer) {
        import_buffer *named = import_object_of(self, REEL_KIND_BUFFER, node_get(command->json, "object"));
        attribute->buffer = named ? named : *import_page_buffer(self, GL_ARRAY_BUFFER);
        attribute->size = import_integer(command, 1);
        attribute->type = import_integer(command, 2);
        attribute->is_normalized = import_integer(command, 3);
        attribute->stride = import_integer(command, 4);
        attribute->offset = import_integer(command, 5);
    } else if (function->parameters[1].kind == REEL_KIND_FLOATS) {
        set_value(attribute, GL_FLOAT, numbers,
                  import_read_numbers(command->arguments[1], numbers, COUNT_OF(numbers)));
    } else {
        for (uint32_t i = 1; i < function->parameter_count; i++) {
            numbers[i - 1] = node_number(command->arguments[i]);
        }
        set_value(attribute, GL_FLOAT, numbers, (int)function->parameter_count - 1);
    }
}

static import_attribute read_attribute(importer *self, node *entry, const api_variable_type *type) {
    import_attribute attribute = {
        .is_enabled = node_is(node_get(entry, "enabled"), NODE_TRUE),
        .buffer = import_object_of(self, REEL_KIND_BUFFER, node_get(entry, "bufferBinding")),
        .size = node_count(node_get(entry, "arraySize"), 4, 4),
        .type = spector_constant(node_get(entry, "arrayType"), GL_FLOAT),
        .is_normalized = node_is(node_get(entry, "normalized"), NODE_TRUE),
        .is_integer = self->is_webgl2 && node_is(node_get(entry, "integer"), NODE_TRUE),
        .stride = node_count(node_get(entry, "stride"), UINT8_MAX, 0),
        .offset = node_count(node_get(entry, "offsetPointer"), INT32_MAX, 0),
        .divisor = node_count(node_get(entry, "divisor"), UINT32_MAX, 0),
    };
    double numbers[4];
    bool takes_integers = self->is_webgl2 && type && (type->base == GL_INT || type->base == GL_UNSIGNED_INT);
    set_value(&attribute, takes_integers ? type->base : GL_FLOAT, numbers,
              import_read_numbers(node_get(entry, "vertexAttrib"), numbers, COUNT_OF(numbers)));
    return attribute;
}

/* A snapshot describes only a matrix's first column. Unless the page says more, the others follow it. */
static import_attribute matrix_column(const import_attribute *first, uint32_t column,
                                      const import_attribute *from_page) {
    import_attribute attribute = from_page->buffer ? *from_page : *first;
    if (!from_page->buffer) {
        attribute.offset += column * vertex_size(first);
    }
    attribute.is_enabled = first->is_enabled;
    attribute.divisor = first->divisor;
    attribute.value_type = from_page->value_type;
    memcpy(attribute.value, from_page->value, sizeof attribute.value);
    return attribute;
}

static void read_layout(importer *self, node *snapshot, layout *out) {
    NODE_FOR_EACH(entry, node_get(snapshot, "attributes")) {
        uint32_t first =
            node_count(node_get(entry, "location"), IMPORT_MAX_ATTRIBUTES, IMPORT_MAX_ATTRIBUTES);
        const api_variable_type *type = api_find_variable_type(spector_constant(node_get(entry, "type"), 0));
        uint32_t columns = type ? type->columns : 1;
        for (uint32_t at = first; at < first + columns && at < IMPORT_MAX_ATTRIBUTES; at++) {
            out->used |= 1u << at;
            out->tags[at] = at == first ? node_get(entry, "bufferBinding") : NULL;
            out->attributes[at] =
                at == first ? read_attribute(self, entry, type)
                            : matrix_column(&out->attributes[first], at - first, &self->page.attributes[at]);
        }
    }
}

static bool reads_buffer(const import_attribute *attribute, const import_buffer *buffer) {
    return attribute->is_enabled && buffer && attribute->buffer == buffer;
}

static byte_range attribute_bytes(const import_attribute *attribute, const draw_extent *extent) {
    byte_range items = extent->vertices;
    if (attribute->divisor) {
        items = (byte_range){0, (extent->instances + attribute->divisor - 1) / attribute->divisor};
    }
    int64_t size = vertex_size(attribute);
    int64_t stride = attribute->stride ? attribute->stride & UINT8_MAX : size;
    if (items.begin >= items.end) {
        return (byte_range){0};
    }
    return (byte_range){attribute->offset + items.begin * stride,
                        attribute->offset + (items.end - 1) * stride + size};
}

/* Takes in all the attributes that share the buffer of the one at `location`. */
static bool use_vertex_buffer(importer *self, const layout *wanted, uint32_t location,
                              const draw_extent *extent) {
    import_buffer *buffer = wanted->attributes[location].buffer;
    uint32_t sizes = 0;
    bool as_floats = false;
    byte_range needed = {INT64_MAX, 0};
    for (size_t i = 0; i < IMPORT_MAX_ATTRIBUTES; i++) {
        const import_attribute *attribute = &wanted->attributes[i];
        if (reads_buffer(attribute, buffer)) {
            byte_range range = attribute_bytes(attribute, extent);
            needed.begin = range.begin < needed.begin ? range.begin : needed.begin;
            needed.end = range.end > needed.end ? range.end : needed.end;
            sizes |= type_size(attribute->type);
            as_floats |= attribute->type == GL_FLOAT;
        }
    }
    import_settle_buffer(self, buffer, wanted->tags[location], sizes, as_floats);
    return import_use_buffer(self, buffer, GL_ARRAY_BUFFER, needed);
}

static bool same_pointer(const import_attribute *a, const import_attribute *b) {
    return a->buffer == b->buffer && a->size == b->size && a->type == b->type &&
           a->is_normalized == b->is_normalized && a->is_integer == b->is_integer && a->stride == b->stride &&
           a->offset == b->offset;
}

static void reach_value(importer *self, uint32_t location, const import_attribute *wanted) {
    import_attribute *current = &self->trace.attributes[location];
    if (!wanted->value_type || (wanted->value_type == current->value_type &&
                                memcmp(wanted->value, current->value, sizeof wanted->value) == 0)) {
        return;
    }
    current->value_type = wanted->value_type;
    memcpy(current->value, wanted->value, sizeof current->value);
    reel_value index = value_integer(location);
    reel_value value = value_bytes(api_array_type(wanted->value_type), wanted->value, sizeof wanted->value);
    if (wanted->value_type == GL_FLOAT) {
        EMIT(self, vertexAttrib4fv, index, value);
    } else if (wanted->value_type == GL_INT) {
        EMIT(self, vertexAttribI4iv, index, value);
    } else {
        EMIT(self, vertexAttribI4uiv, index, value);
    }
}

static void emit_pointer(importer *self, reel_value index, const import_attribute *wanted) {
    reel_value size = value_integer(wanted->size);
    reel_value type = value_integer(wanted->type);
    reel_value stride = value_integer(wanted->stride);
    reel_value offset = value_integer(wanted->offset);
    import_bind_buffer(self, GL_ARRAY_BUFFER, wanted->buffer);
    if (wanted->is_integer) {
        EMIT(self, vertexAttribIPointer, index, size, type, stride, offset);
    } else {
        EMIT(self, vertexAttribPointer, index, size, type, value_bool(wanted->is_normalized), stride, offset);
    }
}

static void reach_attribute(importer *self, uint32_t location, const import_attribute *wanted) {
    import_attribute *current = &self->trace.attributes[location];
    reel_value index = value_integer(location);
    if (wanted->is_enabled && !current->is_enabled) {
        EMIT(self, enableVertexAttribArray, index);
    } else if (!wanted->is_enabled && current->is_enabled) {
        EMIT(self, disableVertexAttribArray, index);
    }
    if (!wanted->is_enabled) {
        current->is_enabled = false;
        reach_value(self, location, wanted);
        return;
    }
    if (!same_pointer(wanted, current)) {
        emit_pointer(self, index, wanted);
    }
    if (wanted->divisor != current->divisor && self->is_webgl2) {
        EMIT(self, vertexAttribDivisor, index, value_integer(wanted->divisor));
    } else if (wanted->divisor != current->divisor) {
        EMIT(self, vertexAttribDivisorANGLE, index, value_integer(wanted->divisor));
    }
    *current = *wanted;
    current->value_type = 0;
}

/* A multi-draw call has lists in place of these arguments, and so may read everything. */
static draw_extent read_extent(const import_command *draw) {
    int64_t type = import_named_argument(draw, "type", 0);
    int64_t count = import_named_argument(draw, "count", everything.end);
    const char *instances = draw->call.function->flags & REEL_FLAG_WEBGL2 ? "instanceCount" : "primcount";
    draw_extent extent = {
        .index_size = type ? type_size((uint32_t)type) : 0,
        .indices.begin = import_named_argument(draw, "offset", 0),
        .vertices.begin = import_named_argument(draw, "first", 0),
        .instances = import_named_argument(draw, instances, count == everything.end ? count : 1),
    };
    extent.indices.end = extent.indices.begin + count * extent.index_size;
    extent.vertices.end = extent.vertices.begin + (type && count ? everything.end : count);
    return extent;
}

static bool use_indices(importer *self, node *snapshot, draw_extent *extent) {
    node *tagged = node_get(node_get(snapshot, "elementArray"), "arrayBuffer");
    import_buffer **bound = import_page_buffer(self, GL_ELEMENT_ARRAY_BUFFER);
    if (tagged) {
        *bound = import_object_of(self, REEL_KIND_BUFFER, tagged);
    }
    import_buffer *buffer = *bound;
    if (!buffer) {
        /* Older versions do not say which buffer it is. */
        buffer = &self->unknown_indices;
        buffer->object.id =
            buffer->object.id ? buffer->object.id : import_emit_create(self, IMPORT_CALL(createBuffer));
    }
    import_settle_buffer(self, buffer, tagged, extent->index_size, false);
    import_index_range(buffer, extent->indices, extent->index_size, &extent->vertices);
    return import_use_buffer(self, buffer, GL_ELEMENT_ARRAY_BUFFER, extent->indices);
}

uint32_t import_prepare_vertices(importer *self, const import_command *draw, node *snapshot) {
    draw_extent extent = read_extent(draw);
    uint32_t lacks = extent.index_size && !use_indices(self, snapshot, &extent) ? REEL_LACK_INDICES : 0;
    layout wanted = {0};
    read_layout(self, snapshot, &wanted);
    for (uint32_t location = 0; location < IMPORT_MAX_ATTRIBUTES; location++) {
        const import_attribute *attribute = &wanted.attributes[location];
        if (reads_buffer(attribute, attribute->buffer) &&
            !use_vertex_buffer(self, &wanted, location, &extent)) {
            lacks |= REEL_LACK_VERTICES;
        }
        if (wanted.used >> location & 1 && !attribute->is_enabled && !attribute->value_type) {
            lacks |= REEL_LACK_VALUES;
        }
        reach_attribute(self, location, attribute);
    }
    return lacks;
}
