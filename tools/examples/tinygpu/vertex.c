/* Vertex fetch, and the run of the vertex program. */
#include "tinygpu.h"

#include <math.h>
#include <string.h>

static size_t component_size(uint32_t type) {
    return type == GL_FLOAT ? 4 : type == GL_SHORT || type == GL_UNSIGNED_SHORT ? 2 : 1;
}

/* A signed type has one code more below zero than above, which also means -1. */
static float from_integer(int code, int largest, bool is_normalized) {
    return is_normalized ? fmaxf((float)code / (float)largest, -1) : (float)code;
}

static float read_component(const reel_gpu_attribute *attribute, const uint8_t *bytes) {
    union {
        int8_t s8;
        uint8_t u8;
        int16_t s16;
        uint16_t u16;
        float real;
    } value;
    memcpy(&value, bytes, component_size(attribute->type));
    switch (attribute->type) {
    case GL_BYTE:
        return from_integer(value.s8, INT8_MAX, attribute->is_normalized);
    case GL_UNSIGNED_BYTE:
        return from_integer(value.u8, UINT8_MAX, attribute->is_normalized);
    case GL_SHORT:
        return from_integer(value.s16, INT16_MAX, attribute->is_normalized);
    case GL_UNSIGNED_SHORT:
        return from_integer(value.u16, UINT16_MAX, attribute->is_normalized);
    default:
        return value.real;
    }
}

/* The device does not claim `is_robust`, so glreel leaves out draws that would read past a buffer. */
static vec4 fetch_attribute(const pipeline *self, int location, uint32_t index) {
    const reel_gpu_vertex_input *input = self->draw->input;
    vec4 value = {{0, 0, 0, 1}};
    if (!(input->enabled_mask >> location & 1)) {
        memcpy(&value, self->draw->constants[location].value, sizeof value);
        return value;
    }
    const reel_gpu_attribute *attribute = &input->attributes[location];
    uint64_t element = attribute->divisor ? self->instance / attribute->divisor : index;
    uint64_t start = attribute->offset + element * attribute->stride;
    size_t step = component_size(attribute->type);
    const uint8_t *bytes = attribute->buffer->object.own;
    for (uint32_t i = 0; i < attribute->size; i++) {
        value.at[i] = read_component(attribute, bytes + start + i * step);
    }
    return value;
}

/* A vertex runs by itself, so all the threads of the core do the same and only the first counts. */
vertex shade_vertex(pipeline *self, uint32_t index) {
    const reel_gpu_program *program = self->draw->program;
    core *unit = &self->vertex_core;
    for (int location = 0; location < MAX_ATTRIBUTES; location++) {
        if (program->attribute_mask >> location & 1) {
            set_all_threads(&unit->attributes[location], fetch_attribute(self, location, index));
        }
    }
    self->counters[COUNT_VERTICES]++;
    run_core(unit, 1);

    vertex shaded = {.position = get_thread(&unit->position, 0)};
    shaded.point_size = program->writes_point_size ? unit->point_size.of[X][0] : 1;
    for (uint32_t i = 0; i < self->texcoord_count; i++) {
        shaded.texcoords[i] = get_thread(&unit->texcoords[i], 0);
    }
    return shaded;
}
