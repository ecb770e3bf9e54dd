/* What trimming leaves out of WebGL 2. assert_trims sees to it that the pixels and the answers stay. */
#include "script.h"
#include "support/scratch.h"
#include "trimmed.h"

#include <criterion/criterion.h>

enum {
    FRAMES = 6
};

static script trace;
static script_program plain;

static void set_up(void) {
    use_quick_renderer();
    trace = script_open("scene.reel", 0);
    script_webgl2_context(&trace, false);
    script_make_triangles(&trace);
    plain = script_make_program(&trace, false);
}

TestSuite(trim_webgl2, .init = set_up);

static uint64_t earlier_draws_of_last_frame(void) {
    script_close(&trace);
    return assert_trims(trace.path, (trimming){"last"}).setup_draws;
}

static void end_frame(void) {
    script_end_frame(&trace);
    CALL(&trace, discard);
}

/* Half of the target, in another colour each frame. */
static void draw_half(void) {
    CALL(&trace, useProgram, OBJECT(plain.id));
    script_set_color(&trace, &plain, (float)trace.frames / FRAMES, 0.5f, 0);
    CALL(&trace, drawArrays, INT(GL_TRIANGLES), INT(3), INT(3));
}

static uint32_t use_program(const char *vertex_main, const char *fragment_main, const char *captured) {
    char sources[2][256];
    snprintf(sources[0], sizeof sources[0],
             "#version 300 es\nin vec2 corner; out vec2 moved; void main() {%s}", vertex_main);
    snprintf(sources[1], sizeof sources[1], "#version 300 es\nprecision highp float; %s", fragment_main);
    uint32_t program = script_attach_shaders(&trace, sources[0], sources[1]).id;
    CALL(&trace, transformFeedbackVaryings, OBJECT(program), JSON(captured), INT(GL_INTERLEAVED_ATTRIBS));
    CALL(&trace, linkProgram, OBJECT(program));
    CALL(&trace, useProgram, OBJECT(program));
    return program;
}

static uint32_t make_buffer(uint32_t target) {
    uint32_t buffer = CREATE(&trace, createBuffer);
    CALL(&trace, bindBuffer, INT(target), OBJECT(buffer));
    CALL(&trace, bufferData_size, INT(target), INT(1024), INT(GL_STREAM_COPY));
    return buffer;
}

static void read_buffer(uint32_t target) {
    CALL(&trace, getBufferSubData, INT(target), INT(0), value_bytes(REEL_TYPE_UINT8, (uint8_t[24]){0}, 24));
}

static void blit(uint32_t from, uint32_t to, int source_width) {
    CALL(&trace, bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(from));
    CALL(&trace, bindFramebuffer, INT(GL_DRAW_FRAMEBUFFER), OBJECT(to));
    CALL(&trace, blitFramebuffer, INT(0), INT(0), INT(source_width), INT(SIDE), INT(SIDE), INT(0), INT(0),
         INT(SIDE), INT(GL_COLOR_BUFFER_BIT), INT(GL_NEAREST));
}

/* Each frame shows what the one before it copied. */
static void copy_each_frame(int source_width) {
    uint32_t scene = script_make_target(&trace, script_make_texture(&trace, 1));
    uint32_t copy = script_make_target(&trace, script_make_texture(&trace, 2));
    for (int frame = 0; frame < FRAMES; frame++) {
        blit(copy, 0, SIDE);
        CALL(&trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(scene));
        CALL(&trace, invalidateFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR_ATTACHMENT0));
        draw_half();
        blit(scene, copy, source_width);
        end_frame();
    }
}

Test(trim_webgl2, a_blit_or_an_invalidation_ends_a_targets_past) {
    copy_each_frame(SIDE);
    cr_assert_eq(earlier_draws_of_last_frame(), 1);
}

Test(trim_webgl2, a_blit_from_outside_its_source_does_not) {
    copy_each_frame(2 * SIDE);
    cr_assert_eq(earlier_draws_of_last_frame(), FRAMES - 1);
}

Test(trim_webgl2, each_layer_has_a_past_of_its_own_and_mipmaps_add_none) {
    uint32_t texture = CREATE(&trace, createTexture);
    CALL(&trace, bindTexture, INT(GL_TEXTURE_2D_ARRAY), OBJECT(texture));
    CALL(&trace, texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(2), INT(GL_RGBA8), INT(SIDE), INT(SIDE), INT(3));
    uint32_t shower =
        use_program("gl_Position = vec4(corner, 0, 1);",
                    "uniform highp sampler2DArray layers; out vec4 color;"
                    "void main() { color = texture(layers, gl_FragCoord.xyx / vec3(4, 4, 3)); }",
                    "[]");
    uint32_t target = script_make_target(&trace, 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        CALL(&trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(target));
        CALL(&trace, framebufferTextureLayer, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), OBJECT(texture),
             INT(0), INT(frame % 3));
        CALL(&trace, clearBufferfv, INT(GL_COLOR), INT(0), FLOATS(0, 0, 1, 1));
        draw_half();
        CALL(&trace, generateMipmap, INT(GL_TEXTURE_2D_ARRAY));
        CALL(&trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
        CALL(&trace, useProgram, OBJECT(shower));
        CALL(&trace, drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
        end_frame();
    }
    cr_assert_eq(earlier_draws_of_last_frame(), 2);
    cr_assert_eq(trimmed_count(REEL_OP_generateMipmap), 1);
}

static void draw_integers_each_frame(int first_vertex) {
    uint32_t texture = CREATE(&trace, createTexture);
    CALL(&trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
    CALL(&trace, texStorage2D, INT(GL_TEXTURE_2D), INT(1), INT(GL_R8UI), INT(SIDE), INT(SIDE));
    use_program("gl_Position = vec4(corner, 0, 1);", "out highp uint id; void main() { id = 7u; }", "[]");
    script_make_target(&trace, texture);
    CALL(&trace, bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(0));
    for (int frame = 0; frame < FRAMES; frame++) {
        CALL(&trace, drawArrays, INT(GL_TRIANGLES), INT(first_vertex), INT(3));
        end_frame();
    }
}

Test(trim_webgl2, a_draw_that_fills_a_target_of_integers_ends_its_past) {
    draw_integers_each_frame(0);
    cr_assert_eq(earlier_draws_of_last_frame(), 0);
}

Test(trim_webgl2, one_that_fills_half_of_it_does_not) {
    draw_integers_each_frame(3);
    cr_assert_eq(earlier_draws_of_last_frame(), FRAMES - 1);
}

/* Each frame reads what the one before it captured. With `feeds_back`, it also captures from that. */
static void capture_each_frame(bool feeds_back) {
    use_program("moved = corner + 1.0;", "void main() {}", "[\"moved\"]");
    uint32_t buffers[] = {make_buffer(GL_ARRAY_BUFFER), make_buffer(GL_ARRAY_BUFFER)};
    CALL(&trace, enable, INT(GL_RASTERIZER_DISCARD));
    for (int frame = 0; frame < FRAMES; frame++) {
        CALL(&trace, bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(buffers[frame % 2]));
        CALL(&trace, bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0),
             OBJECT(buffers[1 - frame % 2]));
        if (feeds_back) {
            CALL(&trace, vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
        }
        read_buffer(GL_ARRAY_BUFFER);
        CALL(&trace, beginTransformFeedback, INT(GL_POINTS));
        CALL(&trace, drawArrays, INT(GL_POINTS), INT(0), INT(3));
        CALL(&trace, endTransformFeedback);
        end_frame();
    }
}

Test(trim_webgl2, a_capture_replaces_the_ones_before_it) {
    capture_each_frame(false);
    cr_assert_eq(earlier_draws_of_last_frame(), 1);
    cr_assert_eq(trimmed_count(REEL_OP_beginTransformFeedback), 2);
    cr_assert_eq(trimmed_count(REEL_OP_endTransformFeedback), 2);
}

Test(trim_webgl2, a_capture_that_feeds_the_next_is_needed) {
    capture_each_frame(true);
    cr_assert_eq(earlier_draws_of_last_frame(), FRAMES - 1);
}

Test(trim_webgl2, a_late_read_needs_the_frame_that_filled_its_pixel_buffer) {
    make_buffer(GL_PIXEL_PACK_BUFFER);
    uint32_t fence = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        if (fence) {
            script_add(&trace, RECORD_GIVING(INT(GL_ALREADY_SIGNALED), clientWaitSync, OBJECT(fence), INT(0),
                                             INT(0)));
            CALL(&trace, deleteSync, OBJECT(fence));
            read_buffer(GL_PIXEL_PACK_BUFFER);
        }
        draw_half();
        CALL(&trace, readPixels_buffer, INT(0), INT(0), INT(SIDE), INT(SIDE), INT(GL_RGBA),
             INT(GL_UNSIGNED_BYTE), INT(0));
        fence = CREATE(&trace, fenceSync, INT(GL_SYNC_GPU_COMMANDS_COMPLETE), INT(0));
        end_frame();
    }
    cr_assert_eq(earlier_draws_of_last_frame(), 1);
    cr_assert_eq(trimmed_count(REEL_OP_fenceSync), 2);
}

Test(trim_webgl2, a_querys_result_needs_the_draws_that_it_saw) {
    uint32_t query = CREATE(&trace, createQuery);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame > 0) {
            script_add(&trace, RECORD_GIVING(INT(1), getQueryParameter, OBJECT(query), INT(GL_QUERY_RESULT)));
        }
        draw_half();
        CALL(&trace, beginQuery, INT(GL_ANY_SAMPLES_PASSED), OBJECT(query));
        draw_half();
        CALL(&trace, endQuery, INT(GL_ANY_SAMPLES_PASSED));
        script_add(&trace, RECORD_GIVING(BOOL(true), getQueryParameter, OBJECT(query),
                                         INT(GL_QUERY_RESULT_AVAILABLE)));
        end_frame();
    }
    cr_assert_eq(earlier_draws_of_last_frame(), 1);
}

Test(trim_webgl2, keeps_the_last_setting_of_each_draw_buffer) {
    script_add(&trace, RECORD_GIVING(BOOL(true), getExtension, STRING("OES_draw_buffers_indexed")));
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_half();
        CALL(&trace, colorMaskiOES, INT(0), BOOL(true), BOOL(frame % 2), BOOL(true), BOOL(true));
        end_frame();
    }
    earlier_draws_of_last_frame();
    cr_assert_eq(trimmed_count(REEL_OP_colorMaskiOES), 2);
}
