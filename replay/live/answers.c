/* Turns what a call did into its answer, and into the record that a trace keeps. */
#include "live/session.h"

/* NULL unless the call fills an array. */
static reel_value *filled_array(reel_record *call) {
    reel_opcode opcode = call->function->opcode;
    bool fills = opcode == REEL_OP_readPixels || opcode == REEL_OP_getBufferSubData;
    reel_value *array = fills ? &call->args[call->function->parameter_count - 1] : NULL;
    return array && array->type >= REEL_TYPE_ARRAY_BUFFER ? array : NULL;
}

void live_restore_array(const live_session *self, reel_record *call) {
    reel_value *array = filled_array(call);
    if (array) {
        *array = value_bytes(array->type, NULL, self->room);
    }
}

static bool is_about_living_program(const webgl_session *webgl, const reel_record *call) {
    const webgl_object *program = webgl_find(webgl, (uint32_t)call->args[0].integer, REEL_KIND_PROGRAM);
    return program && !program->is_deleted;
}

static bool is_lasting(const live_session *self, const reel_record *call) {
    const webgl_session *webgl = self->webgl;
    int64_t name = call->args[call->function->opcode == REEL_OP_getProgramParameter].integer;
    if (webgl->effect.error || webgl->context->is_lost) {
        return false;
    }
    switch (call->function->opcode) {
    case REEL_OP_getContextAttributes:
    case REEL_OP_getExtension:
    case REEL_OP_getShaderPrecisionFormat:
    case REEL_OP_getSupportedExtensions:
        return true;
    case REEL_OP_getParameter:
        return webgl->freedom == FREEDOM_LIMIT ||
               (webgl->freedom == FREEDOM_ANY && name != GL_GPU_DISJOINT_EXT && name != GL_TIMESTAMP_EXT);
    case REEL_OP_getProgramParameter:
        return is_about_living_program(webgl, call) &&
               (name == GL_LINK_STATUS || name == GL_ACTIVE_ATTRIBUTES || name == GL_ACTIVE_UNIFORMS);
    case REEL_OP_getActiveAttrib:
    case REEL_OP_getActiveUniform:
    case REEL_OP_getAttribLocation:
    case REEL_OP_getUniformBlockIndex:
    case REEL_OP_getUniformLocation:
        return is_about_living_program(webgl, call);
    case REEL_OP_clientWaitSync:
    case REEL_OP_getQueryObjectEXT:
    case REEL_OP_getQueryParameter:
    case REEL_OP_getSyncParameter:
        return map_get(&self->young, (uint32_t)call->args[0].integer) != NULL;
    default:
        return false;
    }
}

void live_answer_value(live_session *self, answer_header header, reel_value value) {
    double number = value.type == REEL_TYPE_NUMBER ? value.number : (double)value.integer;
    struct iovec body = {&number, sizeof number};
    if (value.type >= REEL_TYPE_STRING) {
        body = (struct iovec){(void *)value.data, value.size};
    }
    header.type = value.type;
    header.size = (uint32_t)body.iov_len;
    live_reply(self, REPLY_ANSWER, (struct iovec){&header, sizeof header}, body);
}

/* What the call wrote, and where. No rows after an error. */
static reel_value rows_of(const webgl_session *webgl, answer_header *place) {
    const reel_pixels_read *read = webgl->effect.read;
    if (read && read->width > 0 && read->height > 0) {
        place->offset = (uint32_t)webgl->read_offset;
        place->row_size = read->width * read->pixel_size;
        place->stride = (uint32_t)read->recorded_stride;
        return value_bytes(REEL_TYPE_UINT8, read->actual, (size_t)place->row_size * read->height);
    }
    const reel_value *result = &webgl->effect.result;
    place->row_size = result->size;
    return value_bytes(REEL_TYPE_UINT8, result->data, result->size);
}

/* The page's own bytes stay in the page, so the trace has zeros around the rows. */
static reel_status fill_for_trace(live_session *self, reel_value *array, const answer_header *place,
                                  const reel_value *rows, reel_error *error) {
    if (array->size > CODEC_MAX_PAYLOAD) {
        array->type = REEL_TYPE_MISSING;
        return REEL_OK;
    }
    self->scratch.size = 0;
    uint8_t *filled = bytes_extend(&self->scratch, array->size);
    if (!filled) {
        return error_out_of_memory(error);
    }
    memset(filled, 0, array->size);
    for (size_t row = 0; row * place->row_size < rows->size; row++) {
        memcpy(filled + place->offset + row * place->stride,
               (const uint8_t *)rows->data + row * place->row_size, place->row_size);
    }
    array->data = filled;
    return REEL_OK;
}

reel_status live_answer(live_session *self, const reel_record *call, reel_error *error) {
    const webgl_session *webgl = self->webgl;
    reel_record answered = *call;
    reel_value *array = filled_array(&answered);
    answer_header header = {is_lasting(self, call), .knows_errors = !webgl->context->is_lost,
                            .errors = webgl->context->errors.pending};
    reel_value value = answered.result = webgl->effect.result;
    reel_status status = REEL_OK;
    if (call->function->flags & REEL_FLAG_QUERY && call->function->result.kind == REEL_KIND_VOID) {
        value = rows_of(webgl, &header);
    } else if (call->function->result.kind == REEL_KIND_VOID) {
        value = value_bool(!webgl->effect.error && !webgl->context->is_lost);
    }
    if (array && self->desc.options.records) {
        status = fill_for_trace(self, array, &header, &value, error);
    }
    status = status == REEL_OK ? live_amend(self, &answered, 1, error) : status;
    if (status == REEL_OK) {
        live_answer_value(self, header, value);
    }
    return status;
}
