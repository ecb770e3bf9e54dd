/* Decides how much of each draw fits, and writes its inputs and outputs. */
#include "report/geometry.h"

#include "analysis/target.h"
#include "report/vertex_list.h"
#include "resolve/vertex_probe.h"

#include <sys/param.h>

/* docs/report.md lists the first three. */
enum {
    MAX_PARTS = 1024,
    MAX_ELEMENTS = 600000, /* Of one instance. A browser cannot scroll through many more rows. */
    MAX_VERTICES = 262144, /* Of all instances. */
    LEAST_VARYING_ROWS = 64,
    MOST_VARYING_BYTES = 1 << 20,

    /* About what these take in the document. */
    BYTES_OF_POSITION = 8,
    BYTES_OF_VERTEX = 32, /* With its inputs and indices. */
};

typedef struct part {
    geometry *owner;
    json_writer *json;
    webgl_context *context;
    vertex_list vertices;
    uint32_t instances; /* That are kept. */
} part;

geometry geometry_start(report_document *document, size_t room, uint64_t draws, uint64_t primitives) {
    return (geometry){document, room, .least_room = room / 8 / MAX(draws, 1), .draws_left = draws,
                      .primitives = primitives};
}

/* A large draw may take more than its even share, since most draws need far less. Positions come first. */
void geometry_begin_step(geometry *self, bool is_draw) {
    size_t share = self->room / MAX(self->draws_left, 1);
    size_t spare = self->room - MIN(self->primitives, self->room / BYTES_OF_VERTEX) * BYTES_OF_VERTEX;
    self->draws_left -= is_draw && self->draws_left > 0;
    self->step_room = MAX(MAX(share, self->room / 3 * 2), self->least_room);
    self->varying_room = MIN(MAX(share / 2, spare / 8), MOST_VARYING_BYTES);
    self->parts = 0;
    self->is_in_step = true;
    json_begin_object(&self->lines, NULL);
    json_begin_array(&self->lines, "parts");
}

void geometry_end_step(geometry *self) {
    self->is_in_step = false;
    json_end_array(&self->lines);
    json_integer(&self->lines, "part_count", (int64_t)self->parts);
    json_bool(&self->lines, "unreadable", self->is_unreadable);
    json_end_object(&self->lines);
    json_finish(&self->lines);
}

static void write_rows(const part *self, const char *key, const bytes *rows, size_t stride) {
    json_integer(self->json, key, document_share_rows(self->owner->document, rows, stride, NULL));
}

static void write_type(const part *self, uint32_t type, uint32_t components) {
    json_string(self->json, "type", describe_constant_name(type, REEL_GROUP_ENUM, naming_of(self->context)));
    json_integer(self->json, "components", components);
}

static void write_constant(const part *self, uint32_t location, uint32_t components) {
    bytes row = {0};
    bytes_append(&row, self->context->attribute_values[location], components * sizeof(webgl_scalar));
    write_type(self, webgl_marked_base(self->context->integer_values, location), components);
    json_bool(self->json, "constant", true);
    write_rows(self, "content", &row, components * sizeof(webgl_scalar));
    bytes_free(&row);
}

static void write_array(const part *self, const webgl_attribute *attribute) {
    vertex_list by_instance = {0};
    bytes rows = {0};
    if (attribute->divisor) {
        webgl_draw all = {.count = (self->instances - 1) / attribute->divisor + 1};
        rows.failed = !vertex_list_make(&by_instance, self->context, &all, all.count, all.count);
    }
    if (!rows.failed) {
        vertex_list_read(attribute->divisor ? &by_instance : &self->vertices, self->context, attribute,
                         &rows);
    }
    write_type(self, attribute->format.type, attribute->format.size);
    json_bool(self->json, "normalized", attribute->format.normalized);
    json_integer(self->json, "divisor", attribute->divisor);
    write_rows(self, "content", &rows, attribute->format.bytes);
    vertex_list_free(&by_instance);
    bytes_free(&rows);
}

static void write_inputs(const part *self) {
    const webgl_executable *executable = self->context->program->executable;
    const webgl_vertex_array *array = self->context->vertex_array;
    json_begin_array(self->json, "inputs");
    for (size_t i = 0; i < executable->glsl->attribute_count; i++) {
        const glsl_attribute *attribute = &executable->glsl->attributes[i];
        for (uint32_t column = 0; executable->attribute_locations[i] >= 0 && column < attribute->locations;
             column++) {
            uint32_t location = (uint32_t)executable->attribute_locations[i] + column;
            json_begin_object(self->json, NULL);
            json_string(self->json, "name", attribute->name);
            if (attribute->locations > 1) {
                json_integer(self->json, "column", column);
            }
            if (array->enabled_mask >> location & 1) {
                write_array(self, &array->attributes[location]);
            } else {
                write_constant(self, location, attribute->variable->type.rows);
            }
            json_end_object(self->json);
        }
    }
    json_end_array(self->json);
}

/* `first` is the output's place in the first of the shaded rows. */
static void write_output(const part *self, const probe_output *output, const char *first, size_t stride,
                         size_t count) {
    size_t size = output->components * sizeof(uint32_t);
    bytes rows = {0};
    for (size_t i = 0; i < count; i++) {
        bytes_append(&rows, first + i * stride, size);
    }
    json_begin_object(self->json, NULL);
    json_string(self->json, "name", output->name);
    write_type(self, output->base_type, output->components);
    write_rows(self, "content", &rows, size);
    json_end_object(self->json);
    bytes_free(&rows);
}

/* Every kept vertex has its position, and the first ones have their other outputs too. */
static void write_outputs(const part *self) {
    const vertex_probe *probe = probe_open(self->context);
    size_t stride = probe ? probe->components * sizeof(uint32_t) : 0;
    bytes shaded = {0};
    json_string(self->json, "obstacle", probe ? probe->obstacle : NULL);
    json_bool(self->json, "lacks_outputs", probe && probe->is_partial);
    json_begin_array(self->json, "outputs");
    if (stride && !probe->obstacle &&
        vertex_list_shade(&self->vertices, self->context, self->instances, stride, &shaded)) {
        size_t count = shaded.size / stride;
        size_t varying_count = MIN(count, MAX(self->owner->varying_room / stride, LEAST_VARYING_ROWS));
        const char *first = shaded.data;
        self->owner->varying_room -= MIN(self->owner->varying_room, varying_count * stride);
        for (uint32_t i = 0; i < probe->output_count; i++) {
            write_output(self, &probe->outputs[i], first, stride, i == 0 ? count : varying_count);
            first += probe->outputs[i].components * sizeof(uint32_t);
        }
    }
    json_end_array(self->json);
    bytes_free(&shaded);
}

static void write_part(const part *self, const webgl_draw *draw) {
    json_writer *json = self->json;
    json_begin_object(json, NULL);
    json_integer(json, "mode", draw->mode);
    json_integer(json, "count", draw->count);
    json_integer(json, "instances", draw->instances);
    json_integer(json, "kept_count", self->vertices.element_count);
    json_integer(json, "kept_instances", self->instances);
    json_integer(json, "rows", vertex_list_rows(&self->vertices));
    if (draw->index_type) {
        write_rows(self, "elements", &self->vertices.elements, sizeof(uint32_t));
        write_rows(self, "indices", &self->vertices.indices, sizeof(uint32_t));
    } else {
        json_integer(json, "first", draw->first);
    }
    write_inputs(self);
    write_outputs(self);
    json_end_object(json);
}

void geometry_add_part(geometry *self, webgl_context *context, const webgl_draw *draw) {
    uint32_t most_rows = (uint32_t)MIN(self->step_room / BYTES_OF_VERTEX, MAX_VERTICES);
    if (!self->is_in_step || self->parts++ >= MAX_PARTS || most_rows == 0) {
        return;
    }
    if (!probe_reads_buffers(context)) {
        self->is_unreadable = true;
        return;
    }
    part added = {self, &self->lines, context};
    size_t document_size = self->document->blocks.size;
    size_t line_size = self->lines.text.size;
    uint32_t most_elements = (uint32_t)MIN(self->step_room, MAX_ELEMENTS);
    bool is_listed = vertex_list_make(&added.vertices, context, draw, most_elements, most_rows);
    uint32_t rows = vertex_list_rows(&added.vertices);
    self->lines.text.failed |= !is_listed;
    if (is_listed && rows > 0) {
        added.instances =
            (uint32_t)MIN(draw->instances, MIN(self->step_room / BYTES_OF_POSITION, MAX_VERTICES) / rows);
        write_part(&added, draw);
    }
    /* What the document has already takes no bytes, but it has a cost so that the work is bounded too. */
    size_t work = ((size_t)rows * added.instances + added.vertices.element_count) / 4;
    size_t cost =
        MAX(self->document->blocks.size - document_size, work) + (self->lines.text.size - line_size) / 16;
    self->step_room -= MIN(self->step_room, cost);
    self->room -= MIN(self->room, cost);
    self->spent += cost;
    vertex_list_free(&added.vertices);
}
