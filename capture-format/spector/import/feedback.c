/*
 * Transform feedback. While it is active, WebGL forbids much of what the importer does before a draw. So in
 * the trace it is active for one draw at a time, whose ranges begin where the page's earlier draws stopped.
 */
#include "spector/import/importer.h"

/* One of the page's transform feedback objects. */
struct import_feedback {
    bool has_begun; /* In the capture, which therefore has all the draws that it took. */
    bool is_paused;
    uint32_t mode;
    int64_t vertices;
};

static import_feedback *bound_feedback(importer *self) {
    import_feedback *feedback = map_get(&self->feedbacks, self->page.feedback);
    return feedback ? feedback
                    : import_remember(self, &self->feedbacks, self->page.feedback, sizeof *feedback);
}

void import_follow_feedback(importer *self, const import_command *command) {
    reel_opcode opcode = command->call.function->opcode;
    if (opcode == REEL_OP_bindTransformFeedback) {
        self->page.feedback = spector_object_key(command->arguments[1]);
        return;
    }
    import_feedback *feedback = bound_feedback(self);
    if (feedback && (opcode == REEL_OP_beginTransformFeedback || opcode == REEL_OP_endTransformFeedback)) {
        *feedback =
            (import_feedback){opcode == REEL_OP_beginTransformFeedback, .mode = import_integer(command, 0)};
    } else if (feedback) {
        feedback->is_paused = opcode == REEL_OP_pauseTransformFeedback;
    }
}

static uint32_t buffer_mode(node *snapshot) {
    return spector_constant(node_get(snapshot, "transformFeedbackMode"), GL_INTERLEAVED_ATTRIBS);
}

void import_emit_varyings(importer *self, uint32_t program, node *snapshot) {
    node *varyings = node_get(snapshot, "transformFeedbacks");
    if (!self->is_webgl2 || !node_first(varyings)) {
        return;
    }
    json_writer names = {0};
    json_begin_array(&names, NULL);
    NODE_FOR_EACH(varying, varyings) {
        json_string(&names, NULL, node_text_or_empty(node_get(varying, "name")));
    }
    json_end_array(&names);
    if (import_check_memory(self, !names.text.failed)) {
        EMIT(self, transformFeedbackVaryings, value_object(program),
             value_bytes(REEL_TYPE_JSON, names.text.data, names.text.size),
             value_integer(buffer_mode(snapshot)));
    }
    bytes_free(&names.text);
}

static void read_outputs(importer *self, node *snapshot, import_outputs *outputs) {
    bool is_separate = buffer_mode(snapshot) == GL_SEPARATE_ATTRIBS;
    NODE_FOR_EACH(varying, node_get(snapshot, "transformFeedbacks")) {
        const api_variable_type *type =
            api_find_variable_type(spector_constant(node_get(varying, "type"), 0));
        if ((is_separate || outputs->count == 0) && outputs->count < IMPORT_MAX_OUTPUTS) {
            node *tagged = node_get(varying, "buffer");
            import_range range = {import_object_of(self, REEL_KIND_BUFFER, tagged),
                                  node_count(node_get(varying, "bufferStart"), INT32_MAX, 0),
                                  node_count(node_get(varying, "bufferSize"), INT32_MAX, 0)};
            if (range.buffer) {
                import_settle_buffer(self, range.buffer, tagged, sizeof(float),
                                     type && type->base == GL_FLOAT);
            }
            outputs->ranges[outputs->count++] = range;
        }
        int64_t *stride = &outputs->strides[outputs->count - 1];
        int64_t elements = node_count(node_get(varying, "size"), UINT16_MAX, 1);
        *stride = MIN(*stride + (type ? 4 * elements * type->components : 0), UINT16_MAX);
    }
}

/* Binds what is left of the range, and tells whether the trace then has the rest of the buffer. */
static bool bind_output(importer *self, uint32_t index, import_range range, int64_t written) {
    bool is_whole = import_use_output_buffer(self, range.buffer);
    int64_t end = range.size ? range.offset + range.size : range.buffer->size;
    if (written > 0) {
        range.offset += written;
        range.size = MAX(end - range.offset, 4) & ~3;
    }
    import_bind_range(self, GL_TRANSFORM_FEEDBACK_BUFFER, index, range);
    return is_whole;
}

uint32_t import_begin_feedback(importer *self, node *snapshot, import_outputs *outputs) {
    *outputs = (import_outputs){0};
    import_feedback *feedback =
        self->is_webgl2 && node_first(node_get(snapshot, "transformFeedbacks")) ? bound_feedback(self) : NULL;
    if (!feedback || feedback->is_paused) {
        return 0;
    }
    read_outputs(self, snapshot, outputs);
    bool can_begin = feedback->has_begun && self->trace.program;
    for (uint32_t i = 0; i < outputs->count; i++) {
        can_begin &= outputs->ranges[i].buffer && outputs->ranges[i].buffer->size > 0;
    }
    if (!can_begin) {
        return REEL_LACK_TARGET;
    }
    for (uint32_t i = 0; i < outputs->count; i++) {
        outputs->is_whole[i] =
            bind_output(self, i, outputs->ranges[i], feedback->vertices * outputs->strides[i]);
    }
    outputs->feedback = feedback;
    EMIT(self, beginTransformFeedback, value_integer(feedback->mode));
    return 0;
}

void import_end_feedback(importer *self, const import_command *draw, const import_outputs *outputs,
                         uint32_t lacks) {
    import_feedback *feedback = outputs->feedback;
    if (feedback) {
        import_emit(self, &IMPORT_CALL(endTransformFeedback));
        int64_t corners = feedback->mode == GL_TRIANGLES ? 3 : 1 + (feedback->mode == GL_LINES);
        int64_t count = import_named_argument(draw, "count", -1);
        int64_t instances = import_named_argument(draw, "instanceCount", 1) & INT32_MAX;
        feedback->vertices =
            MIN(feedback->vertices + (count & INT32_MAX) / corners * corners * instances, INT32_MAX);
        feedback->has_begun = count >= 0; /* A multi-draw call has no one count. */
    }
    for (uint32_t i = 0; i < outputs->count; i++) {
        if (feedback) {
            import_bind_range(self, GL_TRANSFORM_FEEDBACK_BUFFER, i, (import_range){0});
        }
        if (outputs->ranges[i].buffer) {
            import_forget_buffer(outputs->ranges[i].buffer);
            outputs->ranges[i].buffer->in_trace =
                outputs->is_whole[i] && !lacks ? BUFFER_WHOLE : BUFFER_OUTDATED;
        }
    }
}
