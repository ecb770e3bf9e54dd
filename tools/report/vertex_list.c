/* Lists a draw's vertices, and gathers their values from buffers and from the vertex shader. */
#include "report/vertex_list.h"

#include "resolve/vertex_probe.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* These count each instance. Vertices in a gap are shaded in vain, which is cheaper than another draw. */
    MAX_GAP = 256,
    MAX_RUN = 65536,
};

static int by_index(const void *a, const void *b) {
    uint32_t a_index = ((const listed_vertex *)a)->index;
    uint32_t b_index = ((const listed_vertex *)b)->index;
    return (a_index > b_index) - (a_index < b_index);
}

static void add_row(vertex_list *list, uint32_t index) {
    bytes_append(&list->sorted, &(listed_vertex){index, vertex_list_rows(list)}, sizeof(listed_vertex));
    bytes_append(&list->indices, &index, sizeof index);
}

static void list_indices(vertex_list *list, const webgl_context *context, const webgl_draw *draw,
                         uint32_t most_rows) {
    size_t size = api_type_size(draw->index_type);
    const uint8_t *indices = context->vertex_array->element_buffer->indices + draw->first;
    map rows = {0}; /* From 1, by index. */
    for (uint32_t i = 0; i < list->element_count; i++) {
        uint32_t index = 0;
        memcpy(&index, indices + i * size, size);
        bool restarts = webgl_is_2(context) && index == UINT32_MAX >> (32 - 8 * size);
        uintptr_t number = restarts ? 0 : (uintptr_t)map_get(&rows, index);
        if (!restarts && !number) {
            /* No draw without indices reaches a vertex past the highest int, so no probe can. */
            if (vertex_list_rows(list) == most_rows || index >= INT32_MAX) {
                list->element_count = i;
                break;
            }
            add_row(list, index);
            number = vertex_list_rows(list);
            list->elements.failed |= !number || !map_put(&rows, index, (void *)number);
        }
        bytes_append(&list->elements, &(uint32_t){(uint32_t)number - 1}, sizeof(uint32_t));
    }
    map_free(&rows);
    if (list->sorted.size) {
        qsort(list->sorted.data, BYTES_COUNT(&list->sorted, listed_vertex), sizeof(listed_vertex), by_index);
    }
}

bool vertex_list_make(vertex_list *list, const webgl_context *context, const webgl_draw *draw,
                      uint32_t most_elements, uint32_t most_rows) {
    *list = (vertex_list){MIN(draw->count, most_elements)};
    if (draw->index_type) {
        list_indices(list, context, draw, most_rows);
    } else {
        list->element_count = MIN(list->element_count, most_rows);
        for (uint32_t i = 0; i < list->element_count; i++) {
            add_row(list, draw->first + i);
        }
    }
    return !list->elements.failed && !list->indices.failed && !list->sorted.failed;
}

void vertex_list_free(vertex_list *list) {
    bytes_free(&list->elements);
    bytes_free(&list->indices);
    bytes_free(&list->sorted);
}

/* The end of the run of nearby vertices that begins at `start`. */
static const listed_vertex *run_end(const vertex_list *list, const listed_vertex *start, uint32_t instances) {
    const listed_vertex *limit = BYTES_ITEMS(&list->sorted, listed_vertex) + vertex_list_rows(list);
    const listed_vertex *end = start + 1;
    while (end < limit && (uint64_t)(end->index - end[-1].index - 1) * instances <= MAX_GAP &&
           (uint64_t)(end->index - start->index) * instances < MAX_RUN) {
        end++;
    }
    return end;
}

void vertex_list_read(const vertex_list *list, webgl_context *context, const webgl_attribute *attribute,
                      bytes *rows) {
    const webgl_attribute_format *format = &attribute->format;
    uint64_t stride = format->stride ? format->stride : format->bytes;
    const listed_vertex *each = BYTES_ITEMS(&list->sorted, listed_vertex);
    const listed_vertex *limit = each + vertex_list_rows(list);
    bytes span = {0};
    rows->size = 0;
    if (!bytes_extend(rows, (size_t)vertex_list_rows(list) * format->bytes)) {
        return;
    }
    memset(rows->data, 0, rows->size);
    while (each < limit && !span.failed) {
        const listed_vertex *end = run_end(list, each, 1);
        uint64_t from = format->offset + each->index * stride;
        uint64_t to = MIN(format->offset + end[-1].index * stride + format->bytes, attribute->buffer->size);
        span.size = 0;
        if (from < to && bytes_extend(&span, to - from)) {
            context->session->backend->read_buffer(context, attribute->buffer, (uint32_t)from,
                                                   (uint32_t)span.size, span.data);
        }
        for (; each < end; each++) {
            uint64_t start = format->offset + each->index * stride - from;
            if (start + format->bytes <= span.size) {
                memcpy(rows->data + (size_t)each->row * format->bytes, span.data + start, format->bytes);
            }
        }
    }
    rows->failed |= span.failed;
    bytes_free(&span);
}

bool vertex_list_shade(const vertex_list *list, webgl_context *context, uint32_t instances, size_t stride,
                       bytes *rows) {
    size_t row_count = vertex_list_rows(list);
    const listed_vertex *each = BYTES_ITEMS(&list->sorted, listed_vertex);
    const listed_vertex *limit = each + row_count;
    bytes run = {0};
    rows->size = 0;
    if (!bytes_extend(rows, row_count * instances * stride)) {
        webgl_out_of_memory(context);
        return false;
    }
    while (each < limit) {
        const listed_vertex *end = run_end(list, each, instances);
        uint32_t first = each->index;
        uint32_t count = end[-1].index - first + 1;
        if (!probe_run(context, first, count, instances, &run)) {
            break;
        }
        for (; each < end; each++) {
            for (size_t instance = 0; instance < instances; instance++) {
                memcpy(rows->data + (instance * row_count + each->row) * stride,
                       run.data + (instance * count + each->index - first) * stride, stride);
            }
        }
    }
    bytes_free(&run);
    return each == limit;
}
