/* What WebGL 2 adds to a draw, and its ways of carrying a change into a later frame. */
#include "compared.h"

#include <criterion/criterion.h>

#define VERTEX                                                                                               \
    "#version 300 es\nlayout(location = 0) in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); " \
    "}"
#define FRAGMENT(declarations, color)                                                                        \
    "#version 300 es\nprecision highp float; " declarations " out vec4 color; void main() { color = " color  \
    "; }"

static uint32_t use_program(script *trace, const char *vertex, const char *fragment) {
    uint32_t program = script_attach_shaders(trace, vertex, fragment).id;
    CALL(trace, linkProgram, OBJECT(program));
    CALL(trace, useProgram, OBJECT(program));
    return program;
}

static void start(script *trace, const char *fragment) {
    script_webgl2_context(trace, false);
    script_make_triangles(trace);
    use_program(trace, VERTEX, fragment);
}

static uint32_t make_buffer(script *trace, uint32_t target, reel_value data) {
    uint32_t buffer = CREATE(trace, createBuffer);
    CALL(trace, bindBuffer, INT(target), OBJECT(buffer));
    CALL(trace, bufferData, INT(target), data, INT(GL_DYNAMIC_DRAW));
    return buffer;
}

static void clear_to(script *trace, float red) {
    CALL(trace, clearBufferfv, INT(GL_COLOR), INT(0), FLOATS(red, 1, 0, 1));
}

static void blank_frames(script *trace, int count) {
    CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
    for (int frame = 0; frame < count; frame++) {
        clear_to(trace, 0);
        script_end_frame(trace);
    }
}

static void drawn_frame(script *trace) {
    CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
    clear_to(trace, 0);
    CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
    script_end_frame(trace);
}

static void block_member(script *trace, bool is_new) {
    start(trace, FRAGMENT("uniform Look { float gain; vec4 tints[2]; } look;", "look.gain * look.tints[1]"));
    float values[64 + 12] = {0};
    int first = is_new ? 64 : 0;
    memcpy(values + first, (float[]){1, 9, 9, 9, 0, 0, 0, 0, 1, is_new ? 0.5f : 1, 1, 1}, 12 * sizeof(float));
    uint32_t buffer =
        make_buffer(trace, GL_UNIFORM_BUFFER, value_bytes(REEL_TYPE_FLOAT32, values, sizeof values));
    CALL(trace, bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(0), OBJECT(buffer), INT(4 * first), INT(48));
    drawn_frame(trace);
}

Test(webgl2, a_member_of_a_block_is_named) {
    compared outcome = compare_builds(block_member, NULL);
    EXPECT_LINE(outcome, ": Look.tints[1] was (1, 1, 1, 1), is (1, 0.5, 1, 1)");
    cr_expect_eq(count_change_lines(&outcome), 1);
}

static void other_sampler(script *trace, bool is_new) {
    start(trace, FRAGMENT("uniform sampler2D map;", "texture(map, vec2(1.3))"));
    script_make_texture(trace, 0);
    uint32_t sampler = CREATE(trace, createSampler);
    CALL(trace, samplerParameteri, OBJECT(sampler), INT(GL_TEXTURE_MIN_FILTER), INT(GL_NEAREST));
    CALL(trace, samplerParameteri, OBJECT(sampler), INT(GL_TEXTURE_WRAP_S), INT(GL_CLAMP_TO_EDGE));
    CALL(trace, bindSampler, INT(0), OBJECT(is_new ? sampler : 0));
    drawn_frame(trace);
}

Test(webgl2, a_sampler_is_compared_with_the_parameters_that_it_replaces) {
    compared outcome = compare_builds(other_sampler, NULL);
    EXPECT_LINE(outcome, ": TEXTURE_WRAP_S of texture map was REPEAT, is CLAMP_TO_EDGE");
    cr_expect_eq(count_change_lines(&outcome), 1);
}

static void redrawn_layers(script *trace, bool is_new) {
    start(trace, FRAGMENT("uniform highp sampler2DArray maps;", "texelFetch(maps, ivec3(0, 0, 1), 0)"));
    uint32_t texture = CREATE(trace, createTexture);
    uint32_t framebuffer = CREATE(trace, createFramebuffer);
    CALL(trace, bindTexture, INT(GL_TEXTURE_2D_ARRAY), OBJECT(texture));
    CALL(trace, texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(1), INT(GL_RGBA8), INT(SIDE), INT(SIDE), INT(2));
    for (int frame = 0; frame < 5; frame++) {
        CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
        for (int layer = 0; layer < 2; layer++) {
            CALL(trace, framebufferTextureLayer, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0),
                 OBJECT(texture), INT(0), INT(layer));
            clear_to(trace, is_new && frame == 2 && layer == 1);
        }
        drawn_frame(trace);
    }
}

Test(webgl2, each_layer_has_its_own_past) {
    compared outcome = compare_builds(redrawn_layers, NULL);
    EXPECT_LINE(outcome, ": the colour was (0, 1, 0, 1), is (1, 1, 0, 1)");
    cr_expect_eq(count_change_lines(&outcome), 1);
    cr_expect_eq(outcome.result.drawn_frames, 1);
}

static void mirrored_blit(script *trace, bool is_new) {
    start(trace, FRAGMENT("", "vec4(1)"));
    script_make_target(trace, script_make_texture(trace, 0));
    CALL(trace, bindFramebuffer, INT(GL_DRAW_FRAMEBUFFER), OBJECT(0));
    for (int frame = 0; frame < 3; frame++) {
        int left = is_new && frame == 1 ? SIDE : 0;
        CALL(trace, blitFramebuffer, INT(left), INT(0), INT(SIDE - left), INT(SIDE), INT(0), INT(0),
             INT(SIDE), INT(SIDE), INT(GL_COLOR_BUFFER_BIT), INT(GL_NEAREST));
        script_end_frame(trace);
    }
}

Test(webgl2, a_blit_is_a_step) {
    compared outcome = compare_builds(mirrored_blit, NULL);
    EXPECT_TEXT(outcome, "frame 1, the blit at call ");
    EXPECT_LINE(outcome, ": the source rectangle was (0, 0, 8, 8), is (8, 0, 0, 8)");
    cr_expect_eq(outcome.result.drawn_frames, 1);
}

static void captured_corners(script *trace, bool is_new) {
    script_webgl2_context(trace, false);
    script_make_triangles(trace);
    uint32_t mover =
        script_attach_shaders(
            trace,
            "#version 300 es\nlayout(location = 0) in vec2 corner; uniform float scale; out vec2 moved;"
            "void main() { moved = corner * scale; }",
            FRAGMENT("", "vec4(1)"))
            .id;
    CALL(trace, transformFeedbackVaryings, OBJECT(mover), JSON("[\"moved\"]"), INT(GL_INTERLEAVED_ATTRIBS));
    CALL(trace, linkProgram, OBJECT(mover));
    CALL(trace, useProgram, OBJECT(mover));
    CALL(trace, uniform1f, OBJECT(CREATE(trace, getUniformLocation, OBJECT(mover), STRING("scale"))),
         NUMBER(is_new ? 0.25 : 0.5));
    uint32_t buffer = make_buffer(trace, GL_TRANSFORM_FEEDBACK_BUFFER, FLOATS(0, 0, 0, 0, 0, 0));
    blank_frames(trace, 1);
    CALL(trace, bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(buffer));
    CALL(trace, enable, INT(GL_RASTERIZER_DISCARD));
    CALL(trace, beginTransformFeedback, INT(GL_TRIANGLES));
    CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
    CALL(trace, endTransformFeedback);
    CALL(trace, disable, INT(GL_RASTERIZER_DISCARD));
    CALL(trace, bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(0));
    blank_frames(trace, 4);
    use_program(trace, VERTEX, FRAGMENT("", "vec4(1)"));
    CALL(trace, bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(buffer));
    CALL(trace, vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
    drawn_frame(trace);
}

Test(webgl2, transform_feedback_carries_a_change) {
    compared outcome = compare_builds(captured_corners, NULL);
    EXPECT_LINE(outcome, "frame 1, draw 0 of program #503: scale was 0.5, is 0.25");
    EXPECT_TEXT(outcome, ": the buffer of attribute corner was data #");
    cr_expect_eq(outcome.result.drawn_frames, 2);
}

static void read_and_uploaded(script *trace, bool is_new) {
    start(trace, FRAGMENT("uniform sampler2D map;", "texelFetch(map, ivec2(0), 0)"));
    script_make_target(trace, script_make_texture(trace, 0));
    clear_to(trace, is_new);
    uint32_t buffer = make_buffer(trace, GL_PIXEL_PACK_BUFFER, BYTES(0, 0, 0, 0));
    CALL(trace, readPixels_buffer, INT(0), INT(0), INT(1), INT(1), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
         INT(0));
    blank_frames(trace, 4);
    script_make_texture(trace, 0);
    CALL(trace, bindBuffer, INT(GL_PIXEL_UNPACK_BUFFER), OBJECT(buffer));
    CALL(trace, texSubImage2D_buffer, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(1), INT(1),
         INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), INT(0));
    drawn_frame(trace);
}

Test(webgl2, a_pixel_buffer_carries_a_change) {
    compared outcome = compare_builds(read_and_uploaded, NULL);
    EXPECT_LINE(outcome, "pictures differ in 1 of 5 frames: 4");
    EXPECT_TEXT(outcome, "frame 0, the clear at call ");
    cr_expect_eq(outcome.result.drawn_frames, 2);
}
