/* The vertices that the start of a draw uses. Each has a row, in the order of their first use. */
#ifndef REPORT_VERTEX_LIST_H
#define REPORT_VERTEX_LIST_H

#include "webgl/session.h"

typedef struct listed_vertex {
    uint32_t index;
    uint32_t row;
} listed_vertex;

typedef struct vertex_list {
    uint32_t element_count; /* The indices, or the vertices of a draw without them, that it covers. */
    bytes elements;         /* With indices, the row of each; UINT32_MAX where the primitive restarts. */
    bytes indices;          /* By row. */
    bytes sorted;           /* listed_vertex items, by index. */
} vertex_list;

/* Covers at most so many elements and rows. False when out of memory; free it then too. */
bool vertex_list_make(vertex_list *list, const webgl_context *context, const webgl_draw *draw,
                      uint32_t most_elements, uint32_t most_rows);

void vertex_list_free(vertex_list *list);

static inline uint32_t vertex_list_rows(const vertex_list *list) {
    return (uint32_t)BYTES_COUNT(&list->indices, uint32_t);
}

/* Replaces `rows` with each row's bytes of an attribute. What lies outside its buffer is zeros. */
void vertex_list_read(const vertex_list *list, webgl_context *context, const webgl_attribute *attribute,
                      bytes *rows);

/*
 * Replaces `rows` with each row's outputs, instance after instance, for a probe that is open. False after
 * stopping the replay.
 */
bool vertex_list_shade(const vertex_list *list, webgl_context *context, uint32_t instances, size_t stride,
                       bytes *rows);

#endif
