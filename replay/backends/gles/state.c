/* Makes GL's bindings and vertex attributes follow the WebGL state. */
#include "gles/context.h"

void gles_bind_array_buffer(gles_context *native, GLuint buffer) {
    if (native->bound_array_buffer != buffer) {
        native->bound_array_buffer = buffer;
        native->gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    }
}

static void send_pointer(const gl_functions *gl, GLuint index, const webgl_attribute_format *format) {
    GLint size = (GLint)format->size;
    GLsizei stride = (GLsizei)format->stride;
    if (format->is_integer) {
        gl->VertexAttribIPointer(index, size, format->type, stride, gl_offset(format->offset));
    } else {
        gl->VertexAttribPointer(index, size, format->type, format->normalized, stride,
                                gl_offset(format->offset));
    }
}

static void send_value(const gl_functions *gl, GLuint index, uint32_t base, const void *value) {
    if (base == GL_INT) {
        gl->VertexAttribI4iv(index, value);
    } else if (base == GL_UNSIGNED_INT) {
        gl->VertexAttribI4uiv(index, value);
    } else {
        gl->VertexAttrib4fv(index, value);
    }
}

static void sync_attribute(webgl_context *context, slot_kind kind, uint32_t index) {
    const gl_functions *gl = gl_of(context);
    const webgl_attribute *attribute = &context->vertex_array->attributes[index];
    /* Pages set attributes that they never read; linking refuses a program that does read one of these. */
    if (index >= (uint32_t)driver_of(context)->limits.attributes) {
        return;
    }
    if (kind == SLOT_ATTRIBUTE_POINTER && attribute->buffer) {
        gles_bind_array_buffer(gles_of(context), attribute->buffer->object.native);
        send_pointer(gl, index, &attribute->format);
    } else if (kind == SLOT_ATTRIBUTE_ENABLED) {
        bool is_enabled = context->vertex_array->enabled_mask >> index & 1;
        (is_enabled ? gl->EnableVertexAttribArray : gl->DisableVertexAttribArray)(index);
    } else if (kind == SLOT_ATTRIBUTE_DIVISOR) {
        gl->VertexAttribDivisor(index, attribute->divisor);
    } else if (kind == SLOT_ATTRIBUTE_VALUE) {
        send_value(gl, index, webgl_marked_base(context->integer_values, index),
                   context->attribute_values[index]);
    }
}

static void sync_binding(webgl_context *context, webgl_binding binding) {
    const gles_context *native = gles_of(context);
    const webgl_object *object = context->bound[binding];
    if (binding == BINDING_VERTEX_ARRAY) {
        native->gl.BindVertexArray(object->native);
    } else if (binding == BINDING_DRAW_FRAMEBUFFER || binding == BINDING_READ_FRAMEBUFFER) {
        native->gl.BindFramebuffer(binding == BINDING_DRAW_FRAMEBUFFER ? GL_DRAW_FRAMEBUFFER
                                                                       : GL_READ_FRAMEBUFFER,
                                   object ? object->native : native->canvas_framebuffer);
    }
}

void gles_sync_framebuffers(webgl_context *context) {
    sync_binding(context, BINDING_DRAW_FRAMEBUFFER);
    sync_binding(context, BINDING_READ_FRAMEBUFFER);
}

void gles_sync(webgl_context *context, slot_kind kind, uint32_t index) {
    const gl_functions *gl = gl_of(context);
    if (kind == SLOT_SETTING) {
        gles_sync_setting(context, index);
    } else if (kind == SLOT_BINDING) {
        sync_binding(context, index);
    } else if (kind == SLOT_UNIFORM_RANGE) {
        gles_sync_uniform_range(context, index);
    } else if (kind == SLOT_BUFFER_SETTING) {
        gles_sync_buffer_settings(context, index);
    } else if (kind == SLOT_ELEMENT_BUFFER) {
        const webgl_buffer *buffer = context->vertex_array->element_buffer;
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer ? buffer->object.native : 0);
    } else if (kind == SLOT_DRAW_BUFFERS) {
        GLenum buffer = context->drawing_buffer.draw_buffer == GL_BACK ? GL_COLOR_ATTACHMENT0 : GL_NONE;
        gl->DrawBuffers(1, &buffer);
    } else {
        sync_attribute(context, kind, index);
    }
}
