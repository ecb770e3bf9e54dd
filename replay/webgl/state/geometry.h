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
    uint32_t
        target; /* Fixed by its first binding: GL_ELEMENT_ARRAY_BUFFER, or GL_ARRAY_BUFFER for any other. */
    uint32_t usage;
    uint32_t size;
    bool is_missing;   /* Some of its contents were never given. */
    bool is_drawn;     /* Some of them came from the back end's shaders or pixels. */
    uint32_t captures; /* By active transform feedback objects. */
    uint8_t *indices;  /* A copy of the contents, for ELEMENT_ARRAY_BUFFER only. */
    webgl_index_range *known_ranges;
} webgl_buffer;

/* What an indexed binding point holds. */
typedef struct webgl_buffer_range {
    webgl_buffer *buffer;
    uint32_t offset;
    uint32_t size; /* 0 for the whole buffer, whatever its size becomes. */
} webgl_buffer_range;

typedef struct webgl_attribute_format {
    uint32_t size;
    uint32_t type;
    uint32_t normalized;
    uint32_t stride;
    uint32_t offset;
    uint32_t bytes;      /* Of one vertex. */
    uint32_t is_integer; /* The shader gets integers. */
} webgl_attribute_format;

typedef struct webgl_attribute {
    webgl_buffer *buffer;
    webgl_attribute_format format;
    uint32_t divisor;
} webgl_attribute;

/* Of attributes or draw buffers, a bit each. Those in neither mask hold floats. */
typedef struct webgl_integer_masks {
    uint32_t ints;
    uint32_t uints;
} webgl_integer_masks;

typedef struct webgl_vertex_array {
    webgl_object object;
    webgl_buffer *element_buffer;
    uint32_t enabled_mask;
    webgl_integer_masks integers;
    webgl_attribute attributes[WEBGL_MAX_ATTRIBUTES];
} webgl_vertex_array;

/* A transform feedback object. */
typedef struct webgl_feedback {
    webgl_object object;
    webgl_buffer_range ranges[WEBGL_MAX_FEEDBACK_BUFFERS];
    uint32_t range_mask;           /* Those that have a buffer. */
    struct webgl_program *program; /* NULL unless it is active. */
    bool is_paused;
    bool was_unbound; /* Since it began. */
    uint32_t mode;
    uint32_t vertices; /* Written since it began. */
} webgl_feedback;

/* The bytes of the range that its buffer has now. */
static inline uint32_t webgl_range_size(const webgl_buffer_range *range) {
    uint32_t rest =
        range->buffer && range->buffer->size > range->offset ? range->buffer->size - range->offset : 0;
    return range->size && range->size < rest ? range->size : rest;
}

/* `base` is GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
static inline void webgl_mark_integers(webgl_integer_masks *masks, uint32_t bits, uint32_t base) {
    masks->ints = base == GL_INT ? masks->ints | bits : masks->ints & ~bits;
    masks->uints = base == GL_UNSIGNED_INT ? masks->uints | bits : masks->uints & ~bits;
}

static inline uint32_t webgl_marked_base(webgl_integer_masks masks, uint32_t index) {
    if (masks.ints >> index & 1) {
        return GL_INT;
    }
    return masks.uints >> index & 1 ? GL_UNSIGNED_INT : GL_FLOAT;
}

static inline bool webgl_is_capturing(const webgl_feedback *feedback) {
    return feedback->program && !feedback->is_paused;
}

#endif
