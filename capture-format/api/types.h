/* The types of uniforms, attributes, indices and pixel components. */
#ifndef API_TYPES_H
#define API_TYPES_H

#include "api/api.h"

#include <string.h>

typedef struct api_variable_type {
    uint32_t type;
    uint32_t base; /* GL_FLOAT, GL_INT, GL_UNSIGNED_INT, GL_BOOL, or the type itself for a sampler. */
    uint32_t components;
    uint32_t columns;   /* 1 unless it is a matrix. */
    reel_opcode setter; /* That takes a list. */
} api_variable_type;

/* NULL for any other enum. */
const api_variable_type *api_find_variable_type(uint32_t type);

/* The bytes of one vertex component or index of that type; 0 for any other enum. */
static inline uint32_t api_type_size(uint32_t type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 0, 4, 4}; /* From GL_BYTE to GL_FLOAT. */
    return type - GL_BYTE < sizeof sizes ? sizes[type - GL_BYTE] : 0;
}

static inline uint32_t api_index_at(const void *indices, size_t index_size, size_t place) {
    uint32_t index = 0;
    memcpy(&index, (const uint8_t *)indices + place * index_size, index_size);
    return index;
}

#endif
