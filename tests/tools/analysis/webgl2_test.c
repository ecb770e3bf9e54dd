/* The counts and figures of what WebGL 2 adds, in scenes that can be counted by hand. */
#include "scene.h"

TestSuite(webgl2, .init = scene_open_webgl2, .fini = scene_close);

static const char plain[] = "out vec4 result; void main() { result = vec4(1); }";

Test(webgl2, a_restart_is_no_vertex_and_parts_a_strip) {
    UPLOAD({0, 0, 0}, {8, 0, 0}, {0, 8, 0}, {8, 8, 0}, {40, 0, 0}, {48, 0, 0}, {40, 8, 0});
    scene_buffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    CALL(bufferData, INT(GL_ELEMENT_ARRAY_BUFFER), SHORTS(0, 1, 2, 3, 0xFFFF, 4, 5, 6, 0xFFFF, 0xFFFF, 0, 1),
         INT(GL_STATIC_DRAW));
    CALL(drawElementsInstanced, INT(GL_TRIANGLE_STRIP), INT(12), INT(GL_UNSIGNED_SHORT), INT(0), INT(2));
    CALL(drawRangeElements, INT(GL_TRIANGLES), INT(0), INT(0), INT(2), INT(GL_UNSIGNED_SHORT), INT(16));
    EXPECT_EQUAL(scene_end_frame()->counts.primitives, 2 * 3);
    EXPECT_FIGURE(0, VERTICES, 2 * 9);
    EXPECT_FIGURE(0, UNIQUE_VERTICES, 2 * 7);
    EXPECT_FIGURE(0, OUTSIDE, 2);
    EXPECT_FIGURE(0, WRITTEN, 2 * 64);
    EXPECT_FIGURE(1, UNIQUE_VERTICES, 0);
    EXPECT_FIGURE(1, RASTERIZED, 0);
}

Test(webgl2, each_layer_is_a_target_of_its_own) {
    uint32_t texture = scene_texture(GL_RGBA8, 3);
    scene_framebuffer(0, 0);
    for (int draw = 0; draw < 3; draw++) {
        CALL(framebufferTextureLayer, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), OBJECT(texture), INT(0),
             INT(draw == 1 ? 0 : 2));
        scene_rectangle(0, 0, 8, 8, 0);
    }
    const reel_analysis_frame *frame = scene_end_frame();
    cr_assert_eq(frame->target_count, 2);
    const reel_analysis_target *targets = frame->targets;
    cr_expect(targets[0].image == texture && targets[0].layer == 2 && targets[1].layer == 0);
    EXPECT_EQUAL(targets[0].histogram[2], 64);
    EXPECT_EQUAL(targets[1].histogram[1], 64);
    EXPECT_EQUAL(targets[1].bytes, PIXELS * 4);
}

Test(webgl2, integers_do_not_blend_and_have_layers) {
    scene_framebuffer(scene_texture(GL_R32UI, 0), 0);
    scene_program_300("out uint id; void main() { if (gl_FragCoord.x > 8.0) discard; id = ~0u; }", NULL);
    CALL(enable, INT(GL_BLEND));
    scene_cover(0);
    scene_cover(0);
    const reel_analysis_target *target = scene_end_frame()->targets;
    cr_expect_str_eq(target->format, "R32UI");
    EXPECT_EQUAL(target->histogram[2], 8 * SIDE);
    EXPECT_FIGURE(0, RASTERIZED, PIXELS);
    EXPECT_FIGURE(0, WRITTEN, 8 * SIDE);
    EXPECT_FIGURE(0, BLENDED, 0);
}

Test(webgl2, samples_count_as_pixels_and_as_memory) {
    scene_framebuffer(scene_renderbuffer(GL_RGBA8, 4), scene_renderbuffer(GL_DEPTH_COMPONENT32F, 4));
    CALL(enable, INT(GL_DEPTH_TEST));
    scene_rectangle(0, 0, 8, 8, 0);
    scene_cover(0.5F);
    const reel_analysis_target *target = scene_end_frame()->targets;
    EXPECT_EQUAL(target->samples, 4);
    EXPECT_EQUAL(target->bytes, PIXELS * 4 * (4 + 4));
    EXPECT_EQUAL(target->histogram[1], PIXELS);
    EXPECT_FIGURE(1, PASSED_DEPTH, PIXELS - 64);
}

Test(webgl2, each_draw_buffer_has_its_own_mask_and_blending) {
    scene_add(RECORD_GIVING(BOOL(true), getExtension, STRING("OES_draw_buffers_indexed")));
    scene_framebuffer(scene_texture(GL_RGBA8, 0), 0);
    uint32_t second = scene_texture(GL_R8, 0);
    CALL(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT1), INT(GL_TEXTURE_2D),
         OBJECT(second), INT(0));
    scene_program_300("out vec4 results[2]; void main() { results[0] = results[1] = vec4(1); }", NULL);
    CALL(drawBuffers, UINTS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1));
    CALL(colorMaskiOES, INT(0), BOOL(false), BOOL(false), BOOL(false), BOOL(false));
    CALL(enableiOES, INT(GL_BLEND), INT(0));
    scene_cover(0);
    CALL(enableiOES, INT(GL_BLEND), INT(1));
    scene_cover(0);
    CALL(drawBuffers, UINTS(GL_NONE, GL_COLOR_ATTACHMENT1));
    scene_cover(0);
    const reel_analysis_frame *frame = scene_end_frame();
    EXPECT_FIGURE(0, WRITTEN, PIXELS);
    EXPECT_FIGURE(0, BLENDED, 0);
    EXPECT_FIGURE(1, BLENDED, PIXELS);
    cr_assert_eq(frame->target_count, 2);
    EXPECT_EQUAL(frame->targets[0].color_buffers, 2);
    EXPECT_EQUAL(frame->targets[0].bytes, PIXELS * (4 + 1));
    EXPECT_EQUAL(frame->targets[1].image, second);
}

Test(webgl2, depth_that_is_blitted_or_cleared_decides_the_layers) {
    CALL(enable, INT(GL_DEPTH_TEST));
    uint32_t wall = scene_framebuffer(0, scene_renderbuffer(GL_DEPTH_COMPONENT24, 0));
    scene_rectangle(0, 0, 16, SIDE, -0.5F);
    uint32_t lit = scene_framebuffer(scene_texture(GL_RGBA8, 0), scene_renderbuffer(GL_DEPTH_COMPONENT24, 0));
    scene_cover(0.5F);
    scene_blit(wall, lit, GL_DEPTH_BUFFER_BIT);
    scene_cover(0);
    CALL(clearBufferfv, INT(GL_DEPTH), INT(0), FLOATS(1));
    scene_cover(-0.25F);
    cr_expect_null(end_frame_and_find(REEL_FINDING_OPAQUE_ORDER), "each has its own depth");
    EXPECT_EQUAL(scene.frame->targets[1].histogram[2], PIXELS / 2);
    EXPECT_EQUAL(scene.frame->targets[1].histogram[3], PIXELS / 2);
    EXPECT_EQUAL(scene.frame->counts.clears, 1);
    EXPECT_EQUAL(scene.frame->counts.blits, 1);
}

Test(webgl2, transform_feedback_is_counted_and_measuring_leaves_it_right) {
    scene_program_300(plain, "[\"moved\"]");
    UPLOAD({0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 4, 0}, {4, 0, 0}, {4, 4, 0});
    uint32_t doubled = scene_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 6 * 12);
    CALL(bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(doubled));
    CALL(enable, INT(GL_RASTERIZER_DISCARD));
    CALL(beginTransformFeedback, INT(GL_TRIANGLES));
    CALL(drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
    CALL(disable, INT(GL_RASTERIZER_DISCARD));
    CALL(drawArrays, INT(GL_TRIANGLES), INT(3), INT(3));
    CALL(endTransformFeedback);
    cr_expect_null(end_frame_and_find(REEL_FINDING_BATCHABLE));
    EXPECT_EQUAL(scene.frame->counts.captured_bytes, 6 * 12);
    EXPECT_FIGURE(0, SHADED_VERTICES, 3);
    EXPECT_FIGURE(0, RASTERIZED, 0);
    EXPECT_FIGURE(1, OUTSIDE, 0);

    CALL(bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(0));
    CALL(bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(doubled));
    CALL(vertexAttribPointer, INT(0), INT(3), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
    CALL(drawArrays, INT(GL_TRIANGLES), INT(0), INT(6));
    scene_end_frame();
    EXPECT_FIGURE(0, WRITTEN, 8 * 8);
}

Test(webgl2, a_draw_inside_the_pages_occlusion_query_is_measured) {
    uint32_t query = CREATE(createQuery);
    CALL(beginQuery, INT(GL_ANY_SAMPLES_PASSED), OBJECT(query));
    scene_rectangle(0, 0, 8, 8, 0);
    CALL(endQuery, INT(GL_ANY_SAMPLES_PASSED));
    CALL(getQueryParameter, OBJECT(query), INT(GL_QUERY_RESULT));
    scene_end_frame();
    EXPECT_FIGURE(0, RASTERIZED, 64);
    EXPECT_FIGURE(0, WRITTEN, 64);
}

Test(webgl2, bytes_are_counted_where_they_go) {
    uint32_t buffer = scene_buffer(GL_PIXEL_PACK_BUFFER, 64);
    CALL(bufferSubData_range, INT(GL_PIXEL_PACK_BUFFER), INT(0), BYTES(1, 2, 3));
    CALL(readPixels_buffer, INT(SIDE - 2), INT(0), INT(4), INT(2), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
         INT(0));
    CALL(copyBufferSubData, INT(GL_PIXEL_PACK_BUFFER), INT(GL_PIXEL_PACK_BUFFER), INT(0), INT(32), INT(7));
    CALL(getBufferSubData, INT(GL_PIXEL_PACK_BUFFER), INT(0), BYTES(0, 0, 0, 0, 0));
    scene_texture(GL_RGBA8, 2);
    CALL(texSubImage3D, INT(GL_TEXTURE_2D_ARRAY), INT(0), INT(0), INT(0), INT(0), INT(1), INT(1), INT(2),
         INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), BYTES(1, 2, 3, 4, 5, 6, 7, 8));
    CALL(bindBuffer, INT(GL_PIXEL_UNPACK_BUFFER), OBJECT(buffer));
    CALL(texSubImage3D_buffer, INT(GL_TEXTURE_2D_ARRAY), INT(0), INT(0), INT(0), INT(0), INT(3), INT(1),
         INT(2), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), INT(0));
    const reel_analysis_counts *counts = &scene_end_frame()->counts;
    EXPECT_EQUAL(counts->buffer_bytes, 3);
    EXPECT_EQUAL(counts->texture_bytes, 8);
    EXPECT_EQUAL(counts->copied_bytes, 2 * 2 * 4 + 7 + 3 * 2 * 4);
    EXPECT_EQUAL(counts->read_bytes, 5);
}

static uint64_t draw_triangle(int first) {
    return CALL(drawArrays, INT(GL_TRIANGLES), INT(first), INT(3));
}

Test(webgl2, blocks_and_samplers_decide_what_can_be_batched) {
    scene_program_300("uniform Look { vec4 tint; }; uniform sampler2D image; out vec4 result;"
                      "void main() { result = tint + texture(image, vec2(0)); }",
                      NULL);
    uint32_t block = scene_buffer(GL_UNIFORM_BUFFER, 512);
    CALL(bindBufferBase, INT(GL_UNIFORM_BUFFER), INT(0), OBJECT(block));
    UPLOAD({0, 0, 0}, {8, 0, 0}, {0, 8, 0}, {8, 8, 0});
    draw_triangle(0);
    draw_triangle(1);
    cr_expect_not_null(end_frame_and_find(REEL_FINDING_BATCHABLE), "they can be merged");

    draw_triangle(0);
    CALL(bufferSubData, INT(GL_UNIFORM_BUFFER), INT(0), FLOATS(1));
    draw_triangle(0);
    cr_expect_not_null(end_frame_and_find(REEL_FINDING_BATCHABLE), "they can be instances");

    draw_triangle(0);
    CALL(bufferSubData, INT(GL_UNIFORM_BUFFER), INT(0), FLOATS(2));
    draw_triangle(1);
    CALL(bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(0), OBJECT(block), INT(256), INT(16));
    draw_triangle(0);
    uint32_t sampler = CREATE(createSampler);
    CALL(bindSampler, INT(0), OBJECT(sampler));
    draw_triangle(0);
    cr_expect_null(end_frame_and_find(REEL_FINDING_BATCHABLE));
}
