/* The state of buffers, vertex arrays and transform feedback. */
#ifndef WEBGL_STATE_GEOMETRY_H
#define WEBGL_STATE_GEOMETRY_H

#include "webgl/state/object.h"

typedef struct webgl_index_range {
    uint32_t type; /* 0 in an empty entry. */
    uint32_t offset;
    uint32_t count;
    uint32_t highest;
} webgl_index_range;

typedef struct webgl_buffer {
    webgl_object object;
    uint32_t target; /* Fixed by its first binding. */
    uint32_t usage;
    uint32_t size;
    bool is_missing;  /* Some of its contents were never given. */
    uint8_t *indices; /* A copy of the contents, for ELEMENT_ARRAY_BUFFER only. */
    webgl_index_range *known_ranges;
} webgl_buffer;

typedef struct webgl_attribute_format {
    uint32_t size;
    uint32_t type;
    uint32_t normalized;
    uint32_t stride;
    uint32_t offset;
} webgl_attribute_format;

typedef struct webgl_attribute {
    webgl_buffer *buffer;
    webgl_attribute_format format;
    uint32_t divisor;
} webgl_attribute;

typedef struct webgl_vertex_array {
    webgl_object object;
    webgl_buffer *element_buffer;
    uint32_t enabled_mask;
    webgl_attribute attributes[WEBGL_MAX_ATTRIBUTES];
} webgl_vertex_array;

#endif
