/* The contents of buffers, and their indexed bindings. */
#include "gles/context.h"

#include <stdlib.h>
#include <string.h>

/* Gives the target that it is at. */
static GLenum bind(webgl_context *context, const webgl_buffer *buffer) {
    if (buffer->target == GL_ARRAY_BUFFER) {
        gles_bind_array_buffer(gles_of(context), buffer->object.native);
    } else if (buffer != context->vertex_array->element_buffer) {
        gl_of(context)->BindBuffer(GL_COPY_WRITE_BUFFER, buffer->object.native);
        return GL_COPY_WRITE_BUFFER;
    }
    return buffer->target;
}

void gles_allocate_buffer(webgl_context *context, webgl_buffer *buffer, const void *data) {
    void *zeros = data ? NULL : calloc((size_t)buffer->size + 1, 1);
    if (!data && !zeros) {
        webgl_out_of_memory(context);
        return;
    }
    gl_of(context)->BufferData(bind(context, buffer), buffer->size, data ? data : zeros, buffer->usage);
    free(zeros);
    /* Draws are validated against the new size, so a failure must not go unnoticed. */
    gles_check_errors(context, WEBGL_CORE);
}

void gles_update_buffer(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                        uint32_t size) {
    gl_of(context)->BufferSubData(bind(context, buffer), offset, size, data);
}

void gles_read_buffer(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                      void *data) {
    const gl_functions *gl = gl_of(context);
    GLenum target = bind(context, buffer);
    const void *contents = gl->MapBufferRange(target, offset, size, GL_MAP_READ_BIT);
    if (!contents) {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED, "the driver cannot read buffer#%u back",
                   buffer->object.id);
        return;
    }
    memcpy(data, contents, size);
    gl->UnmapBuffer(target);
}

void gles_copy_buffer(webgl_context *context, const webgl_buffer_range *source,
                      const webgl_buffer_range *target) {
    const gl_functions *gl = gl_of(context);
    gl->BindBuffer(GL_COPY_READ_BUFFER, source->buffer->object.native);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, bind(context, target->buffer), source->offset, target->offset,
                          source->size);
}

void gles_sync_uniform_range(webgl_context *context, uint32_t index) {
    const webgl_buffer_range *range = &context->uniform_ranges[index];
    const gles_driver *driver = driver_of(context);
    /* gles_bind_block refuses a program that would read this one. */
    if (index >= (uint32_t)driver->limits.uniform_bindings) {
        return;
    }
    if (range->size == 0) {
        gl_of(context)->BindBufferBase(GL_UNIFORM_BUFFER, index,
                                       range->buffer ? range->buffer->object.native : 0);
    } else if (range->offset % (uint32_t)driver->limits.uniform_alignment == 0) {
        gl_of(context)->BindBufferRange(GL_UNIFORM_BUFFER, index, range->buffer->object.native, range->offset,
                                        range->size);
    } else {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED,
                   "the trace binds a uniform buffer at offset %u, and %s has a "
                   "UNIFORM_BUFFER_OFFSET_ALIGNMENT of %d; replay it on another driver",
                   range->offset, bytes_text(&driver_of(context)->renderer),
                   driver->limits.uniform_alignment);
    }
}

void gles_send_capturing_draw(const gl_functions *gl, const webgl_draw *draw) {
    for (uint32_t i = 0; i < draw->capture_count; i++) {
        const webgl_buffer_range *range = &draw->captures[i];
        gl->BindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, i, range->buffer->object.native, range->offset,
                            range->size);
    }
    gl->BeginTransformFeedback(draw->mode);
    gles_send_draw(gl, draw);
    gl->EndTransformFeedback();
    for (uint32_t i = 0; i < draw->capture_count; i++) {
        gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, i, 0);
    }
}
