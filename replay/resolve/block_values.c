/* The layout is std140, which the linker has worked out for each member. */
#include "resolve/block_values.h"

#include "resolve/readback.h"

const char *block_read(webgl_context *context, const webgl_block *block, bytes *data) {
    const webgl_buffer_range *range = &context->uniform_ranges[block->binding];
    data->size = 0;
    if (!range->buffer) {
        return "no buffer is bound";
    }
    if (webgl_range_size(range) < block->glsl->size) {
        return "the buffer is too small";
    }
    if (range->buffer->is_missing) {
        return "the trace lacks the buffer's data";
    }
    if (range->buffer->is_drawn && !readback_has_driver(context)) {
        return "the buffer was drawn into, which needs a driver";
    }
    void *values = bytes_extend(data, block->glsl->size);
    if (!values) {
        return "there is not enough memory";
    }
    context->session->backend->read_buffer(context, range->buffer, range->offset, block->glsl->size, values);
    return context->session->failure.status == REEL_OK ? NULL : "the driver cannot read the buffer";
}

webgl_scalar block_value(const webgl_uniform *member, const bytes *data, size_t index) {
    const glsl_uniform *layout = member->glsl;
    size_t rows = member->components / member->columns;
    size_t row = index % rows;
    size_t column = index % member->components / rows;
    bool is_by_rows = member->columns > 1 && layout->is_row_major;
    webgl_scalar value = {0};
    size_t offset = (size_t)layout->byte_offset + index / member->components * (size_t)layout->array_stride +
                    (is_by_rows ? row : column) * (size_t)layout->matrix_stride +
                    (is_by_rows ? column : row) * sizeof value;
    if (offset + sizeof value <= data->size) {
        memcpy(&value, data->data + offset, sizeof value);
    }
    return member->base_type == GL_BOOL ? (webgl_scalar){.integer = value.integer != 0} : value;
}
