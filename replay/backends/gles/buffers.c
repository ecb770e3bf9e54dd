/* The contents of buffers, and the bindings of uniform blocks. */
#include "gles/context.h"

#include <stdlib.h>

GLuint gles_buffer_name(reel_gpu *gpu, reel_gpu_buffer *buffer) {
    if (!buffer->object.own) {
        GLuint name = 0;
        gles_announce(gpu, &buffer->object);
        gl_of(gpu)->GenBuffers(1, &name);
        buffer->object.own = (void *)(uintptr_t)name;
    }
    return gles_name(&buffer->object);
}

void gles_bind_array_buffer(gles_context *native, GLuint buffer) {
    if (native->array_buffer != buffer) {
        native->array_buffer = buffer;
        native->gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    }
}

/* GL lets any buffer be at any target, and this one belongs to no vertex array. */
static GLenum bind(reel_gpu *gpu, reel_gpu_buffer *buffer) {
    gles_bind_array_buffer(gles_of(gpu), gles_buffer_name(gpu, buffer));
    return GL_ARRAY_BUFFER;
}

void gles_define_buffer(reel_gpu *gpu, reel_gpu_buffer *buffer, const void *data) {
    void *zeros = data ? NULL : gles_allocate(gpu, buffer->size);
    if (data || zeros) {
        gl_of(gpu)->BufferData(bind(gpu, buffer), buffer->size, data ? data : zeros, buffer->usage);
        /* Draws are validated against the new size, so a failure must not go unnoticed. */
        gles_check_errors(gpu, NULL);
    }
    free(zeros);
}

void gles_write_buffer(reel_gpu *gpu, const reel_gpu_range *range, const void *data) {
    gl_of(gpu)->BufferSubData(bind(gpu, range->buffer), range->offset, range->size, data);
}

void gles_read_buffer(reel_gpu *gpu, const reel_gpu_range *range, void *data) {
    const gl_functions *gl = gl_of(gpu);
    GLenum target = bind(gpu, range->buffer);
    const void *contents = gl->MapBufferRange(target, range->offset, range->size, GL_MAP_READ_BIT);
    if (!contents) {
        gpu->fail(gpu, REEL_ERROR_UNSUPPORTED, "the driver cannot read buffer#%u back",
                  range->buffer->object.id);
        return;
    }
    memcpy(data, contents, range->size);
    gl->UnmapBuffer(target);
}

void gles_copy_buffer(reel_gpu *gpu, const reel_gpu_range *from, const reel_gpu_range *to) {
    const gl_functions *gl = gl_of(gpu);
    gl->BindBuffer(GL_COPY_READ_BUFFER, gles_buffer_name(gpu, from->buffer));
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, bind(gpu, to->buffer), from->offset, to->offset, from->size);
}

/* GL unbinds what is deleted, and may give its name out again. */
void gles_destroy_buffer(gles_context *native, GLuint name) {
    native->array_buffer = native->array_buffer == name ? 0 : native->array_buffer;
    for (size_t i = 0; i < COUNT_OF(native->blocks); i++) {
        if (native->blocks[i].buffer == name) {
            native->blocks[i] = (gles_block){0};
        }
    }
    native->gl.DeleteBuffers(1, &name);
}

/* Block n of every program is at binding point n. */
void gles_bind_blocks(reel_gpu *gpu, const reel_gpu_draw *draw) {
    gles_context *native = gles_of(gpu);
    uint32_t alignment = (uint32_t)driver_of(gpu)->limits.uniform_alignment;
    for (uint32_t i = 0; i < draw->program->block_count; i++) {
        const reel_gpu_range *range = &draw->blocks[i];
        gles_block wanted = {gles_name(&range->buffer->object), range->offset, range->size};
        if (memcmp(&native->blocks[i], &wanted, sizeof wanted) == 0) {
            continue;
        }
        if (range->offset % alignment != 0) {
            gpu->fail(gpu, REEL_ERROR_UNSUPPORTED,
                      "the trace binds a uniform buffer at offset %u, and %s has a "
                      "UNIFORM_BUFFER_OFFSET_ALIGNMENT of %u; replay it on another driver",
                      range->offset, gpu->device->name, alignment);
            return;
        }
        native->blocks[i] = wanted;
        native->gl.BindBufferRange(GL_UNIFORM_BUFFER, i, wanted.buffer, wanted.offset, wanted.size);
    }
}
