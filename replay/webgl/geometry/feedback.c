/* Transform feedback (ES 3.0, 2.15). All its state stays here: the back end only hears where a draw writes.
 */
#include "webgl/geometry/feedback.h"

#include "shapes/shapes.h"
#include "webgl/context/objects.h"
#include "webgl/geometry/buffers.h"

static uint32_t buffer_count(const glsl_program *program) {
    return program->captures_separately ? (uint32_t)program->captured_count : program->captured_count > 0;
}

/* The bytes that one vertex writes to a buffer. */
static uint32_t stride_of(const glsl_program *program, uint32_t buffer) {
    uint32_t components = 0;
    for (size_t i = 0; i < program->captured_count; i++) {
        components += !program->captures_separately || i == buffer ? program->captured[i].components : 0;
    }
    return 4 * components;
}

/* A program cannot be linked again while it is captured from, so it has its executable. */
static const glsl_program *captured_program(const webgl_feedback *feedback) {
    return feedback->program->executable->glsl;
}

static void set_program(webgl_feedback *feedback, webgl_program *program) {
    webgl_program *previous = feedback->program;
    feedback->program = program;
    feedback->is_paused = false;
    feedback->was_unbound = false;
    feedback->vertices = 0;
    for (uint32_t rest = feedback->range_mask; rest; rest &= rest - 1) {
        feedback->ranges[__builtin_ctz(rest)].buffer->captures += (program != NULL) - (previous != NULL);
    }
    if (program) {
        program->feedback_uses++;
    }
    if (previous) {
        previous->feedback_uses--;
    }
    object_move_use(previous, program);
}

void feedback_free(webgl_feedback *feedback) {
    set_program(feedback, NULL);
    for (size_t i = 0; i < WEBGL_MAX_FEEDBACK_BUFFERS; i++) {
        object_move_use(feedback->ranges[i].buffer, NULL);
        feedback->ranges[i].buffer = NULL;
    }
    feedback->range_mask = 0;
}

bool require_unheld(const webgl_call *call, const webgl_object *object, uint32_t uses, const char *reason) {
    if (uses > 0) {
        note_read(call->context, object->id, SLOT_FEEDBACK_USE, 0);
    }
    return require_state(call, uses == 0, reason);
}

bool require_feedback_state(const webgl_call *call, const webgl_draw *draw) {
    const webgl_feedback *feedback = call->context->feedback;
    for (uint32_t rest = feedback->range_mask; rest; rest &= rest - 1) {
        if (!require_not_captured(call, feedback->ranges[__builtin_ctz(rest)].buffer)) {
            return false;
        }
    }
    uint32_t needed = (1U << buffer_count(captured_program(feedback))) - 1;
    return feedback->is_paused ||
           (require_state(call, draw->mode == feedback->mode,
                          "transform feedback began with another primitive") &&
            require_state(call, !draw->index_type, "transform feedback takes no draw with indices") &&
            require_state(call, (needed & ~feedback->range_mask) == 0,
                          "a transform feedback buffer was deleted"));
}

uint64_t feedback_vertices(const webgl_feedback *feedback, const webgl_draw *draw) {
    uint64_t whole = draw->count - draw->count % corners_of(draw->mode);
    return feedback->is_paused ? 0 : whole * draw->instances;
}

bool require_feedback_room(const webgl_call *call, uint64_t vertices) {
    const webgl_feedback *feedback = call->context->feedback;
    const glsl_program *program = captured_program(feedback);
    bool fits = true;
    for (uint32_t i = 0; vertices > 0 && i < buffer_count(program); i++) {
        fits &=
            feedback->vertices + vertices <= webgl_range_size(&feedback->ranges[i]) / stride_of(program, i);
    }
    return require_state(call, fits, "a transform feedback buffer is too small");
}

void feedback_draw(webgl_context *context, const webgl_draw *draw) {
    webgl_feedback *feedback = context->feedback;
    const glsl_program *program = captured_program(feedback);
    uint32_t vertices = (uint32_t)feedback_vertices(feedback, draw);
    webgl_buffer_range ranges[WEBGL_MAX_FEEDBACK_BUFFERS];
    webgl_draw capturing = *draw;
    capturing.captures = ranges;
    capturing.capture_count = vertices ? buffer_count(program) : 0;
    for (uint32_t i = 0; i < capturing.capture_count; i++) {
        uint32_t stride = stride_of(program, i);
        ranges[i] = feedback->ranges[i];
        ranges[i].offset += feedback->vertices * stride;
        ranges[i].size = vertices * stride;
        ranges[i].buffer->is_drawn = true;
        note_buffer_written(context, ranges[i].buffer, ranges[i].offset, ranges[i].size);
    }
    if (vertices > 0) {
        note_modify(context, note_bound(context, BINDING_FEEDBACK), SLOT_FEEDBACK_PROGRESS, 0);
        feedback->vertices += vertices;
    }
    if (vertices > 0 && context->feedback_query) {
        note_modify(context, context->feedback_query->object.id, SLOT_RESULT, 0);
        context->feedback_query->primitives += vertices / corners_of(draw->mode);
    }
    backend_of(context)->draw(context, &capturing);
}

static void create_feedback(webgl_call *call) {
    object_create(call, REEL_KIND_FEEDBACK);
}

static void bind_feedback(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_feedback *feedback = arg_object(call, 1);
    webgl_feedback *previous = context->feedback;
    note_bound_feedback(context);
    if (!has_failed(call) &&
        require_enum(call, arg_uint(call, 0) == GL_TRANSFORM_FEEDBACK, "not TRANSFORM_FEEDBACK") &&
        require_state(call, !webgl_is_capturing(context->feedback), "transform feedback is active")) {
        feedback = feedback ? feedback : &context->default_feedback;
        previous->was_unbound |= previous != feedback;
        object_bind(call, BINDING_FEEDBACK, feedback);
    }
}

static bool check_buffers(const webgl_call *call, const webgl_feedback *feedback, uint32_t count) {
    note_read(call->context, note_bound(call->context, BINDING_FEEDBACK), SLOT_FEEDBACK_RANGE, SLOT_EVERY);
    bool is_repeated = false;
    for (size_t i = 0; i < WEBGL_MAX_FEEDBACK_BUFFERS; i++) {
        for (size_t earlier = 0; feedback->ranges[i].buffer && earlier < i; earlier++) {
            is_repeated |= feedback->ranges[earlier].buffer == feedback->ranges[i].buffer;
        }
    }
    return require_state(call, count > 0, "the program captures nothing") &&
           require_state(call, (((1U << count) - 1) & ~feedback->range_mask) == 0,
                         "a captured output has no buffer") &&
           require_state(call, !is_repeated, "a buffer is bound to two outputs");
}

static void note_held(const webgl_context *context, const void *object, uint32_t earlier_uses) {
    note(context, earlier_uses ? ACCESS_MODIFY : ACCESS_WRITE, webgl_id(object), SLOT_FEEDBACK_USE, 0);
}

static void note_beginning(const webgl_context *context, uint32_t owner) {
    note_write(context, owner, SLOT_FEEDBACK_STATE, 0);
    note_write(context, owner, SLOT_FEEDBACK_PROGRESS, 0);
    note_held(context, context->program, context->program->feedback_uses);
    for (uint32_t rest = context->feedback->range_mask; rest; rest &= rest - 1) {
        const webgl_buffer *buffer = context->feedback->ranges[__builtin_ctz(rest)].buffer;
        note_held(context, buffer, buffer->captures);
    }
}

static void begin_feedback(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_feedback *feedback = context->feedback;
    webgl_program *program = context->program;
    uint32_t mode = arg_uint(call, 0);
    uint32_t owner = note_bound_feedback(context);
    note_read(context, note_bound(context, BINDING_PROGRAM), SLOT_BUILD, 0);
    if (require_enum(call, mode == GL_POINTS || mode == GL_LINES || mode == GL_TRIANGLES,
                     "not POINTS, LINES or TRIANGLES") &&
        require_state(call, program && program->executable, "no linked program is in use") &&
        require_state(call, !feedback->program, "transform feedback is active") &&
        check_buffers(call, feedback, buffer_count(program->executable->glsl))) {
        note_beginning(context, owner);
        feedback->mode = mode;
        set_program(feedback, program);
    }
}

/* An end tidies up after its beginning, unless it also needs the calls that bound the object again. */
static void note_end(const webgl_context *context, uint32_t owner) {
    const webgl_program *program = context->feedback->program;
    note_write(context, owner, SLOT_FEEDBACK_STATE, 0);
    if (context->feedback->was_unbound) {
        note_modify(context, context->id, SLOT_LIFE, 0);
    } else {
        note(context, ACCESS_END, owner, SLOT_FEEDBACK_STATE, 0);
    }
    if (program->object.is_deleted) {
        program_note_release(context, program);
    }
}

static void end_feedback(webgl_call *call) {
    webgl_feedback *feedback = call->context->feedback;
    uint32_t owner = note_bound_feedback(call->context);
    if (require_state(call, feedback->program != NULL, "transform feedback is not active")) {
        note_end(call->context, owner);
        set_program(feedback, NULL);
    }
}

static void pause_feedback(webgl_call *call) {
    webgl_feedback *feedback = call->context->feedback;
    uint32_t owner = note_bound_feedback(call->context);
    if (require_state(call, webgl_is_capturing(feedback), "transform feedback is paused or not active")) {
        note_modify(call->context, owner, SLOT_FEEDBACK_STATE, 0);
        feedback->is_paused = true;
    }
}

static void resume_feedback(webgl_call *call) {
    webgl_feedback *feedback = call->context->feedback;
    uint32_t owner = note_bound_feedback(call->context);
    note_binding(call->context, ACCESS_READ, BINDING_PROGRAM);
    if (require_state(call, feedback->is_paused, "transform feedback is not paused") &&
        require_state(call, feedback->program == call->context->program, "another program is in use")) {
        note_modify(call->context, owner, SLOT_FEEDBACK_STATE, 0);
        feedback->is_paused = false;
    }
}

const webgl_handler_row webgl_feedback_handlers[] = {
    {REEL_OP_beginTransformFeedback, begin_feedback},
    {REEL_OP_bindTransformFeedback, bind_feedback},
    {REEL_OP_createTransformFeedback, create_feedback},
    {REEL_OP_endTransformFeedback, end_feedback},
    {REEL_OP_pauseTransformFeedback, pause_feedback},
    {REEL_OP_resumeTransformFeedback, resume_feedback},
    {0},
};
