/*
 * Instancing on a driver that lacks it: each instance is a draw of its own, for which the attributes with a
 * divisor are constants. Their values are read back from their buffers.
 */
#include "gles/context.h"

#include <math.h>
#include <stdlib.h>

static size_t component_size(uint32_t type) {
    return type == GL_FLOAT ? 4 : 1 + (type == GL_SHORT || type == GL_UNSIGNED_SHORT);
}

static float component_at(const reel_gpu_attribute *attribute, const uint8_t *data) {
    union {
        int8_t tiny;
        int16_t small;
        uint16_t unsigned_small;
        float real;
    } value = {0};
    memcpy(&value, data, component_size(attribute->type));
    bool scales = attribute->is_normalized;
    switch (attribute->type) {
    case GL_BYTE:
        return scales ? fmaxf((float)value.tiny / INT8_MAX, -1) : (float)value.tiny;
    case GL_UNSIGNED_BYTE:
        return (float)*data / (scales ? UINT8_MAX : 1);
    case GL_SHORT:
        return scales ? fmaxf((float)value.small / INT16_MAX, -1) : (float)value.small;
    case GL_UNSIGNED_SHORT:
        return (float)value.unsigned_small / (scales ? UINT16_MAX : 1);
    default:
        return value.real;
    }
}

/* An element past the end of the buffer reads as zeros, as with robust access. */
static void send_element(const gl_functions *gl, GLuint index, const reel_gpu_attribute *attribute,
                         const uint8_t *contents, uint32_t instance) {
    float value[4] = {0, 0, 0, 1};
    size_t size = component_size(attribute->type);
    uint64_t start = attribute->offset + (uint64_t)(instance / attribute->divisor) * attribute->stride;
    for (size_t i = 0; i < attribute->size && start + attribute->size * size <= attribute->buffer->size;
         i++) {
        value[i] = component_at(attribute, contents + start + i * size);
    }
    gl->VertexAttrib4fv(index, value);
}

uint32_t gles_divided_mask(const reel_gpu_draw *draw) {
    uint32_t mask = 0;
    for (uint32_t rest = draw->input->enabled_mask & draw->program->attribute_mask; rest; rest &= rest - 1) {
        mask |= draw->input->attributes[__builtin_ctz(rest)].divisor ? rest & -rest : 0;
    }
    return mask;
}

void gles_draw_each_instance(reel_gpu *gpu, const reel_gpu_draw *draw) {
    const gl_functions *gl = gl_of(gpu);
    const reel_gpu_attribute *attributes = draw->input->attributes;
    uint32_t divided = gles_divided_mask(draw);
    uint8_t *contents[REEL_GPU_MAX_ATTRIBUTES] = {0};
    for (uint32_t rest = divided; rest; rest &= rest - 1) {
        GLuint index = (GLuint)__builtin_ctz(rest);
        reel_gpu_range whole = {attributes[index].buffer, 0, attributes[index].buffer->size};
        contents[index] = gles_allocate(gpu, whole.size);
        if (contents[index] && whole.size) {
            gles_read_buffer(gpu, &whole, contents[index]);
        }
        gl->DisableVertexAttribArray(index);
    }
    reel_gpu_draw one = *draw;
    one.instances = 1;
    for (uint32_t instance = 0; instance < draw->instances && !gpu->has_failed; instance++) {
        for (uint32_t rest = divided; rest; rest &= rest - 1) {
            GLuint index = (GLuint)__builtin_ctz(rest);
            send_element(gl, index, &attributes[index], contents[index], instance);
        }
        gles_send_draw(gl, &one);
    }
    for (uint32_t rest = divided; rest; rest &= rest - 1) {
        GLuint index = (GLuint)__builtin_ctz(rest);
        gl->EnableVertexAttribArray(index);
        gl->VertexAttrib4fv(index, (const GLfloat *)draw->constants[index].value);
        free(contents[index]);
    }
}
