/* WebGL 2's buffers, uniform blocks, transform feedback and occlusion queries, on a real driver. */
#include "support/player.h"

#define GLSL(text) "#version 300 es\n precision highp float;" text
#define FLAT_VERTEX GLSL("in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }")
#define WHITE GLSL("out vec4 color; void main() { color = vec4(1); }")

static void start(void) {
    player_start(true, "{\"version\":2,\"attributes\":{\"antialias\":false}}");
    player_buffer(GL_ARRAY_BUFFER, FLOATS(-1, -1, 3, -1, -1, 3));
    RUN(vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
    RUN(enableVertexAttribArray, INT(0));
}

TestSuite(buffers, .init = start, .fini = player_stop);

static uint32_t use(const char *vertex, const char *fragment) {
    uint32_t program = player_link(vertex, fragment);
    RUN(useProgram, OBJECT(program));
    return program;
}

static void assert_holds(uint32_t target, reel_value expected) {
    const reel_effect *effect = RUN(getBufferSubData, INT(target), INT(0), expected);
    cr_assert_arr_eq(effect->result.data, expected.data, expected.size);
}

Test(buffers, are_copied_within_their_kind) {
    uint32_t target = player_buffer(GL_COPY_WRITE_BUFFER, FLOATS(9, 9, 9));
    RUN(copyBufferSubData, INT(GL_ARRAY_BUFFER), INT(GL_COPY_WRITE_BUFFER), INT(4), INT(4), INT(8));
    assert_holds(GL_COPY_WRITE_BUFFER, FLOATS(9, -1, 3));
    RAISES(GL_INVALID_VALUE, copyBufferSubData, INT(GL_ARRAY_BUFFER), INT(GL_COPY_WRITE_BUFFER), INT(0),
           INT(8), INT(8));
    RAISES(GL_INVALID_VALUE, copyBufferSubData, INT(GL_ARRAY_BUFFER), INT(GL_ARRAY_BUFFER), INT(0), INT(4),
           INT(8));
    RAISES(GL_INVALID_OPERATION, bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(target));
    player_buffer(GL_ELEMENT_ARRAY_BUFFER, SHORTS(0, 1));
    RAISES(GL_INVALID_OPERATION, copyBufferSubData, INT(GL_ARRAY_BUFFER), INT(GL_ELEMENT_ARRAY_BUFFER),
           INT(0), INT(0), INT(4));
    RAISES(GL_INVALID_VALUE, getBufferSubData, INT(GL_ARRAY_BUFFER), INT(0), NONE);
}

Test(buffers, indices_that_are_written_while_unbound_restart_a_strip) {
    use(FLAT_VERTEX, WHITE);
    uint32_t indices = player_buffer(GL_ELEMENT_ARRAY_BUFFER, SHORTS(0, 0, 0, 0, 0, 0));
    RUN(bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(0));
    RUN(bindBuffer, INT(GL_COPY_WRITE_BUFFER), OBJECT(indices));
    RUN(bufferSubData, INT(GL_COPY_WRITE_BUFFER), INT(0), SHORTS(0, 1, 0xFFFF, 2, 0, 1));
    RUN(bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(indices));
    cr_assert_eq(
        RUN(drawElements, INT(GL_TRIANGLE_STRIP), INT(5), INT(GL_UNSIGNED_SHORT), INT(0))->optional_error, 0);
    ASSERT_PIXEL(1, 1, 0);
    RUN(drawRangeElements, INT(GL_TRIANGLE_STRIP), INT(0), INT(2), INT(6), INT(GL_UNSIGNED_SHORT), INT(0));
    ASSERT_PIXEL(1, 1, 0xFFFFFFFF);
}

Test(buffers, back_a_uniform_block) {
    uint32_t program = use(FLAT_VERTEX, GLSL("uniform Paint { float red; vec2 rest; }; out vec4 color;"
                                             "void main() { color = vec4(red, rest, 1); }"));
    DRAW(GL_INVALID_OPERATION);
    float values[68] = {[64] = 1, [67] = 1};
    uint32_t buffer = player_buffer(GL_UNIFORM_BUFFER, value_bytes(REEL_TYPE_FLOAT32, values, sizeof values));
    RUN(uniformBlockBinding, OBJECT(program), INT(0), INT(5));
    RAISES(GL_INVALID_VALUE, bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(5), OBJECT(buffer), INT(4),
           INT(16));
    RUN(bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(5), OBJECT(buffer), INT(256), INT(12));
    DRAW(GL_INVALID_OPERATION);
    RUN(bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(5), OBJECT(buffer), INT(256), INT(16));
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, 0xFF00FFFF);
    RUN(deleteBuffer, OBJECT(buffer));
    DRAW(GL_INVALID_OPERATION);
}

Test(buffers, give_integers_only_to_integer_attributes) {
    uint32_t program =
        use(GLSL("in vec2 corner; layout(location = 1) in uint count; uniform mat3x2 turn; out float level;"
                 "void main() { level = float(count) * turn[2].x; gl_Position = vec4(corner, 0, 1); }"),
            GLSL("in float level; out vec4 color; void main() { color = vec4(level == 21.0); }"));
    uint32_t turn = MAKE(getUniformLocation, OBJECT(program), STRING("turn"));
    RAISES(GL_INVALID_OPERATION, uniformMatrix2x3fv, OBJECT(turn), BOOL(false), FLOATS(1, 2, 3, 4, 5, 6));
    RUN(uniformMatrix3x2fv, OBJECT(turn), BOOL(true), FLOATS(1, 2, 3, 4, 5, 6));
    DRAW(GL_INVALID_OPERATION);
    RUN(vertexAttribI4i, INT(1), INT(7), INT(0), INT(0), INT(0));
    DRAW(GL_INVALID_OPERATION);
    player_buffer(GL_ARRAY_BUFFER, BYTES(7, 7, 7));
    RUN(vertexAttribIPointer, INT(1), INT(1), INT(GL_UNSIGNED_BYTE), INT(0), INT(0));
    RUN(enableVertexAttribArray, INT(1));
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(2, 2, 0xFFFFFFFF);
}

static int64_t result_of(uint32_t query) {
    player_run(RECORD_GIVING(BOOL(true), getQueryParameter, OBJECT(query), INT(GL_QUERY_RESULT_AVAILABLE)),
               GL_NO_ERROR, __FILE__, __LINE__);
    return ANSWER(getQueryParameter, OBJECT(query), INT(GL_QUERY_RESULT));
}

Test(buffers, take_transform_feedback_in_turn) {
    uint32_t program =
        use(GLSL("in vec2 corner; out float doubled; void main() { doubled = 2.0 * corner.x; }"), WHITE);
    RUN(transformFeedbackVaryings, OBJECT(program), JSON("[\"doubled\"]"), INT(GL_INTERLEAVED_ATTRIBS));
    RUN(linkProgram, OBJECT(program));
    RAISES(GL_INVALID_OPERATION, beginTransformFeedback, INT(GL_POINTS));
    uint32_t output = player_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, FLOATS(9, 9, 9, 9));
    RUN(bindBufferRange, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(output), INT(4), INT(12));
    uint32_t query = MAKE(createQuery);
    RUN(beginQuery, INT(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN), OBJECT(query));
    RUN(beginTransformFeedback, INT(GL_POINTS));
    RUN(drawArrays, INT(GL_POINTS), INT(1), INT(1));
    DRAW(GL_INVALID_OPERATION);
    RAISES(GL_INVALID_OPERATION, linkProgram, OBJECT(program));
    RAISES(GL_INVALID_OPERATION, useProgram, OBJECT(0));
    RUN(pauseTransformFeedback);
    RAISES(GL_INVALID_OPERATION, bufferData_size, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(4),
           INT(GL_STATIC_DRAW));
    DRAW(GL_NO_ERROR);
    RUN(resumeTransformFeedback);
    RAISES(GL_INVALID_OPERATION, drawArrays, INT(GL_POINTS), INT(0), INT(3));
    RUN(bindBuffer, INT(GL_COPY_READ_BUFFER), OBJECT(output));
    RAISES(GL_INVALID_OPERATION, drawArrays, INT(GL_POINTS), INT(0), INT(1));
    RUN(bindBuffer, INT(GL_COPY_READ_BUFFER), OBJECT(0));
    RUN(drawArrays, INT(GL_POINTS), INT(0), INT(1));
    RUN(endTransformFeedback);
    RUN(endQuery, INT(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN));
    assert_holds(GL_TRANSFORM_FEEDBACK_BUFFER, FLOATS(9, 6, -2, 9));
    cr_assert_eq(result_of(query), 2);
}

Test(buffers, an_occlusion_query_sees_whether_a_sample_passed) {
    use(FLAT_VERTEX, WHITE);
    RUN(enable, INT(GL_DEPTH_TEST));
    uint32_t query = MAKE(createQuery);
    for (int is_first = 1; is_first >= 0; is_first--) {
        RUN(beginQuery, INT(GL_ANY_SAMPLES_PASSED), OBJECT(query));
        DRAW(GL_NO_ERROR);
        RUN(endQuery, INT(GL_ANY_SAMPLES_PASSED));
        cr_assert_eq(result_of(query), is_first);
    }
}

Test(buffers, a_draw_buffer_keeps_its_own_mask_until_all_are_set) {
    use(FLAT_VERTEX, WHITE);
    ENABLE(OES_draw_buffers_indexed);
    RUN(colorMaskiOES, INT(1), BOOL(false), BOOL(false), BOOL(false), BOOL(false));
    RUN(colorMaskiOES, INT(0), BOOL(true), BOOL(false), BOOL(false), BOOL(true));
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, 0xFF0000FF);
    cr_assert_not(RUN(colorMask, BOOL(true), BOOL(false), BOOL(false), BOOL(true))->redundant);
    cr_assert_arr_eq(RUN(getIndexedParameter, INT(GL_COLOR_WRITEMASK), INT(1))->result.data, "\1\0\0\1", 4);
    RAISES(GL_INVALID_OPERATION, blendFunciOES, INT(1), INT(GL_CONSTANT_COLOR), INT(GL_CONSTANT_ALPHA));
    RAISES(GL_INVALID_VALUE, enableiOES, INT(GL_BLEND), INT(8));
}
