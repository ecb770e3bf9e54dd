/* Makes GL's vertex arrays and constant attributes follow a draw's. */
#include "gles/context.h"

#include <stdlib.h>

void gles_destroy_input(gles_context *native, gles_input *input) {
    if (native->input == input) {
        native->input = NULL;
    }
    if (input->name) {
        native->gl.DeleteVertexArrays(1, &input->name);
    }
    free(input);
}

static void send_pointer(reel_gpu *gpu, GLuint index, const reel_gpu_attribute *attribute) {
    const gl_functions *gl = gl_of(gpu);
    GLint size = (GLint)attribute->size;
    GLsizei stride = (GLsizei)attribute->stride;
    gles_bind_array_buffer(gles_of(gpu), gles_buffer_name(gpu, attribute->buffer));
    if (attribute->is_integer) {
        gl->VertexAttribIPointer(index, size, attribute->type, stride, gl_offset(attribute->offset));
    } else {
        gl->VertexAttribPointer(index, size, attribute->type, attribute->is_normalized, stride,
                                gl_offset(attribute->offset));
    }
}

static void send_attribute(reel_gpu *gpu, gles_input *held, const reel_gpu_vertex_input *input,
                           GLuint index) {
    const gl_functions *gl = gl_of(gpu);
    const reel_gpu_attribute *attribute = &input->attributes[index];
    uint32_t bit = 1U << index;
    if ((held->enabled_mask ^ input->enabled_mask) & bit) {
        held->enabled_mask ^= bit;
        (input->enabled_mask & bit ? gl->EnableVertexAttribArray : gl->DisableVertexAttribArray)(index);
    }
    if (!(input->enabled_mask & bit)) {
        return;
    }
    send_pointer(gpu, index, attribute);
    if ((attribute->divisor || held->divided_mask & bit) && gl->VertexAttribDivisor) {
        held->divided_mask = attribute->divisor ? held->divided_mask | bit : held->divided_mask & ~bit;
        gl->VertexAttribDivisor(index, attribute->divisor);
    }
}

static void send_constant(const gl_functions *gl, GLuint index, const reel_gpu_constant *constant) {
    const void *value = constant->value;
    if (constant->type == GL_INT) {
        gl->VertexAttribI4iv(index, value);
    } else if (constant->type == GL_UNSIGNED_INT) {
        gl->VertexAttribI4uiv(index, value);
    } else {
        gl->VertexAttrib4fv(index, value);
    }
}

/* NULL after stopping the replay. */
static gles_input *own_input(reel_gpu *gpu, reel_gpu_vertex_input *input) {
    if (!input->object.own) {
        gles_input *own = input->object.own = gles_allocate(gpu, sizeof *own);
        if (own && gl_of(gpu)->GenVertexArrays) {
            gles_announce(gpu, &input->object);
            gl_of(gpu)->GenVertexArrays(1, &own->name);
        }
    }
    return input->object.own;
}

void gles_bind_input(reel_gpu *gpu, const reel_gpu_draw *draw) {
    gles_context *native = gles_of(gpu);
    const reel_gpu_vertex_input *input = draw->input;
    gles_input *own = own_input(gpu, draw->input);
    if (!own) {
        return;
    }
    bool is_other = native->input != own;
    bool sends_all = is_other && !own->name;
    if (is_other && own->name) {
        native->gl.BindVertexArray(own->name);
    }
    native->input = own;
    /* Pages set attributes that they never read; a program that does read one of these is refused. */
    GLint most = driver_of(gpu)->limits.attributes;
    uint32_t existing = most < REEL_GPU_MAX_ATTRIBUTES ? (1U << most) - 1 : UINT32_MAX;
    for (uint32_t rest = sends_all ? existing : input->changed_mask & existing; rest; rest &= rest - 1) {
        send_attribute(gpu, own->name ? own : &native->only_input, input, (GLuint)__builtin_ctz(rest));
    }
    if (sends_all || input->has_new_index_buffer) {
        native->gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                              input->index_buffer ? gles_buffer_name(gpu, input->index_buffer) : 0);
    }
    for (uint32_t rest = draw->changed_constants & existing; rest; rest &= rest - 1) {
        send_constant(&native->gl, (GLuint)__builtin_ctz(rest), &draw->constants[__builtin_ctz(rest)]);
    }
}
