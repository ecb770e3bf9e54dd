/* Scenes whose figures can be counted by hand. */
#include "gles/context.h"
#include "scene.h"

#include "play/replayer.h"

TestSuite(figures, .fini = scene_close);

Test(figures, counts_calls_bytes_and_index_reuse) {
    scene_open();
    uint32_t indices = CREATE(createBuffer);
    CALL(bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(indices));
    CALL(bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(indices));
    CALL(bufferData, INT(GL_ELEMENT_ARRAY_BUFFER), SHORTS(3, 0, 1, 2, 2, 1, 3), INT(GL_STATIC_DRAW));
    UPLOAD({0, 0, 0}, {8, 0, 0}, {0, 8, 0}, {8, 8, 0});
    CALL(uniform4fv, OBJECT(scene.color), FLOATS(1, 1, 1, 1));
    CALL(drawElements, INT(GL_TRIANGLES), INT(6), INT(GL_UNSIGNED_SHORT), INT(2));
    uint32_t texture = CREATE(createTexture);
    CALL(bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
    CALL(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(1), INT(1), INT(0), INT(GL_RGBA),
         INT(GL_UNSIGNED_BYTE), BYTES(1, 2, 3, 4));
    CALL(drawElementsInstancedANGLE, INT(GL_TRIANGLES), INT(6), INT(GL_UNSIGNED_SHORT), INT(2), INT(3));
    CALL(drawArrays, INT(GL_TRIANGLES), INT(0), INT(-1));
    const reel_analysis_frame *frame = scene_end_frame();

    reel_analysis_counts expected = {.calls = 12,
                                     .draws = 3,
                                     .redundant_calls = 1,
                                     .buffer_bytes = 14 + 48,
                                     .texture_bytes = 4,
                                     .uniform_bytes = 16,
                                     .vertices = 24,
                                     .primitives = 8};
    cr_expect_arr_eq(&frame->counts, &expected, sizeof expected);
    cr_assert_eq(frame->draw_count, 2);
    EXPECT_EQUAL(frame->draws[0].setup.calls, 7);
    EXPECT_EQUAL(frame->draws[1].setup.texture_bytes, 4);
    EXPECT_FIGURE(0, VERTICES, 6);
    EXPECT_FIGURE(0, UNIQUE_VERTICES, 4);
    EXPECT_FIGURE(0, SHADED_VERTICES, 4);
    EXPECT_FIGURE(1, UNIQUE_VERTICES, 12);
    EXPECT_FIGURE(1, ASSEMBLED, 6);
    EXPECT_FIGURE(1, WRITTEN, 3 * 64);
    cr_expect_gt(frame->draws[0].figures.values[REEL_FIGURE_NANOSECONDS], 0);
}

Test(figures, tells_outside_culled_and_clipped_primitives_apart) {
    scene_open();
    UPLOAD({1, 1, 0}, {9, 1, 0}, {1, 9, 0},       /* Facing us. */
           {1, 1, 0}, {1, 9, 0}, {9, 1, 0},       /* Facing away, like the next. */
           {-9, 1, 0}, {1, 9, 0}, {9, 1, 0},      /* Across the left edge. */
           {1, 1, 0}, {5, 5, 0}, {9, 9, 0},       /* Without area. */
           {20, 20, 0}, {40, 20, 0}, {20, 30, 0}, /* Across the right edge. */
           {1, 1, 0}, {9, 1, 3}, {1, 9, 0},       /* Across the far plane. */
           {1, 1, -2}, {9, 1, -2}, {1, 9, -2},    /* Before the near plane. */
           {-9, 1, 0}, {-9, -9, 0}, {1, -9, 0});  /* Past a corner, but not wholly past one edge. */
    CALL(drawArrays, INT(GL_TRIANGLES), INT(0), INT(24));
    CALL(enable, INT(GL_CULL_FACE));
    CALL(drawArrays, INT(GL_TRIANGLES), INT(0), INT(24));
    CALL(frontFace, INT(GL_CW));
    CALL(drawArrays, INT(GL_TRIANGLES), INT(0), INT(24));
    CALL(drawArrays, INT(GL_LINE_LOOP), INT(12), INT(3));
    CALL(drawArrays, INT(GL_POINTS), INT(12), INT(3));
    scene_cover(0);
    scene_end_frame();

    static const int64_t expected[][4] = {{8, 2, 1, 3}, {8, 2, 3, 2}, {8, 2, 4, 1},
                                          {3, 0, 0, 2}, {3, 1, 0, 0}, {2, 0, 2, 0}};
    for (size_t draw = 0; draw < COUNT_OF(expected); draw++) {
        EXPECT_FIGURE(draw, ASSEMBLED, expected[draw][0]);
        EXPECT_FIGURE(draw, OUTSIDE, expected[draw][1]);
        EXPECT_FIGURE(draw, CULLED, expected[draw][2]);
        EXPECT_FIGURE(draw, CLIPPED, expected[draw][3]);
    }
    EXPECT_FIGURE(4, RASTERIZED, 2 * 16);
    EXPECT_FIGURE(5, RASTERIZED, 0);
}

/* The last draw loses half of what is left at each of the four tests. */
static void draw_through_every_test(void) {
    CALL(enable, INT(GL_STENCIL_TEST));
    CALL(stencilOp, INT(GL_KEEP), INT(GL_KEEP), INT(GL_INCR));
    CALL(colorMask, BOOL(false), BOOL(false), BOOL(false), BOOL(false));
    scene_rectangle(0, 0, 8, SIDE, 0);
    CALL(colorMask, BOOL(true), BOOL(true), BOOL(true), BOOL(true));
    CALL(stencilFunc, INT(GL_EQUAL), INT(1), INT(255));
    CALL(stencilOp, INT(GL_KEEP), INT(GL_KEEP), INT(GL_KEEP));
    CALL(enable, INT(GL_DEPTH_TEST));
    scene_rectangle(0, 0, SIDE, 8, -0.5F);
    CALL(stencilOp, INT(GL_KEEP), INT(GL_KEEP), INT(GL_INCR));
    CALL(enable, INT(GL_SCISSOR_TEST));
    CALL(scissor, INT(0), INT(0), INT(16), INT(SIDE));
    CALL(enable, INT(GL_BLEND));
    CALL(blendFunc, INT(GL_SRC_ALPHA), INT(GL_ONE_MINUS_SRC_ALPHA));
    scene_program("if (gl_FragCoord.y > 16.0) discard;");
    scene_cover(0);
}

static void expect_fragments_of_every_test(uint32_t samples) {
    draw_through_every_test();
    const reel_analysis_target *target = scene_end_frame()->targets;
    EXPECT_FIGURE(0, PASSED_DEPTH, 256);
    EXPECT_FIGURE(0, WRITTEN, 0);
    EXPECT_FIGURE(1, WRITTEN, 64);
    EXPECT_FIGURE(1, BLENDED, 0);
    EXPECT_FIGURE(2, RASTERIZED, 1024);
    EXPECT_FIGURE(2, PASSED_SCISSOR, 512);
    EXPECT_FIGURE(2, PASSED_DISCARD, 256);
    EXPECT_FIGURE(2, PASSED_STENCIL, 128);
    EXPECT_FIGURE(2, PASSED_DEPTH, 64);
    EXPECT_FIGURE(2, BLENDED, 64);
    EXPECT_EQUAL(target->samples, samples);
    EXPECT_EQUAL(target->histogram[1], 128);
    EXPECT_EQUAL(target->histogram[2], 128);
}

Test(figures, counts_the_fragments_that_pass_each_test) {
    scene_open();
    expect_fragments_of_every_test(1);
}

Test(figures, counts_samples_as_fragments) {
    scene_open_on(NULL, true);
    expect_fragments_of_every_test(4);
}

Test(figures, measuring_leaves_the_pixels_alone) {
    static uint8_t pixels[2][PIXELS * 4];
    scene_open();
    for (size_t i = 0; i < 2; i++) {
        scene.level = i ? ANALYSIS_MEASURE : ANALYSIS_SKIP;
        scene_add_context(false);
        draw_through_every_test();
        /* These show what was left in the depth and stencil buffers, and in the state. */
        scene_cover(-0.25F);
        CALL(stencilFunc, INT(GL_EQUAL), INT(2), INT(255));
        scene_cover(-0.1F);
        reel_canvas canvas;
        cr_assert_eq(reel_replayer_read_canvas(scene.replayer, scene.context, &canvas, NULL), REEL_OK);
        memcpy(pixels[i], canvas.pixels, sizeof pixels[i]);
        scene_end_frame();
    }
    cr_expect_neq(pixels[0][2], 0);
    cr_expect_arr_eq(pixels[0], pixels[1], sizeof pixels[0]);
}

Test(figures, counts_layers_of_overdraw) {
    scene_open();
    scene_rectangle(0, 0, SIDE, 24, 0);
    scene_rectangle(0, 0, SIDE, 8, 0);
    scene_rectangle(0, 0, 4, 4, 0);
    CALL(drawArraysInstancedANGLE, INT(GL_TRIANGLE_STRIP), INT(0), INT(4), INT(300));
    const reel_analysis_target *target = scene_end_frame()->targets;
    uint64_t histogram[REEL_ANALYSIS_HEAT_LEVELS] = {256, 512, 240, [8] = 16};
    cr_expect_arr_eq(target->histogram, histogram, sizeof histogram);
    EXPECT_EQUAL(target->max_layers, 303);
    cr_expect_float_eq(target->overdraw, (512 + 2 * 240 + 303 * 16) / 768.0, 1e-9);

    picture heat_map;
    cr_assert_eq(analysis_heat_map(target, &heat_map, NULL), REEL_OK);
    cr_expect_arr_eq(heat_map.pixels, analysis_heat_colors[8], 3);
    cr_expect_arr_eq(heat_map.pixels + (size_t)SIDE * 8 * 4, analysis_heat_colors[1], 3);
    picture_free(&heat_map);
}

Test(figures, layers_follow_the_depth_test_within_a_draw_and_across_clears) {
    scene_open();
    CALL(enable, INT(GL_DEPTH_TEST));
    scene_cover(0);
    scene_cover(0.5F);
    CALL(clear, INT(GL_DEPTH_BUFFER_BIT));
    CALL(drawArraysInstancedANGLE, INT(GL_TRIANGLE_STRIP), INT(0), INT(4), INT(3));
    EXPECT_EQUAL(scene_end_frame()->targets[0].histogram[2], PIXELS);
    EXPECT_FIGURE(2, PASSED_STENCIL, 3 * PIXELS);
    EXPECT_FIGURE(2, PASSED_DEPTH, PIXELS);
}

static void attach_renderbuffer(uint32_t point, uint32_t format) {
    uint32_t renderbuffer = CREATE(createRenderbuffer);
    CALL(bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(renderbuffer));
    CALL(renderbufferStorage, INT(GL_RENDERBUFFER), INT(format), INT(16), INT(16));
    CALL(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(point), INT(GL_RENDERBUFFER),
         OBJECT(renderbuffer));
}

Test(figures, keeps_targets_and_contexts_apart) {
    scene_open();
    uint32_t first_context = scene.context;
    uint32_t framebuffer = CREATE(createFramebuffer);
    CALL(enable, INT(GL_DEPTH_TEST));
    scene_cover(0);
    CALL(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA4);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    scene_cover(0.5F);
    scene_cover(0.75F);
    CALL(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
    scene_cover(-0.5F);
    uint32_t first_color = scene.color;
    scene_add_context(false);
    scene_rectangle(0, 0, 2, 2, 0);
    CALL(contextLost, NONE);
    CALL(useContext, OBJECT(first_context));
    scene.color = first_color;
    scene_cover(-0.75F);
    const reel_analysis_frame *frame = scene_end_frame();
    cr_assert_eq(frame->target_count, 3);
    EXPECT_EQUAL(frame->targets[0].histogram[3], PIXELS);
    EXPECT_EQUAL(frame->targets[1].framebuffer, framebuffer);
    EXPECT_EQUAL(frame->targets[1].histogram[1], 16 * 16);
    EXPECT_EQUAL(frame->targets[2].histogram[1], 4);
}

Test(figures, layers_are_counted_in_depth_textures_of_each_type) {
    static const uint32_t kinds[][3] = {
        {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
        {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
        {GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8_WEBGL},
    };
    scene_open();
    CALL(enable, INT(GL_DEPTH_TEST));
    CALL(clearDepth, NUMBER(0.5));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        uint32_t framebuffer = CREATE(createFramebuffer);
        uint32_t texture = CREATE(createTexture);
        CALL(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
        CALL(bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
        CALL(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(kinds[i][1]), INT(16), INT(16), INT(0),
             INT(kinds[i][1]), INT(kinds[i][2]), NONE);
        CALL(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(kinds[i][0]), INT(GL_TEXTURE_2D), OBJECT(texture),
             INT(0));
        CALL(clear, INT(GL_DEPTH_BUFFER_BIT));
        scene_cover(0.5F);
        scene_cover(-0.5F);
        cr_assert_eq(scene_end_frame()->target_count, 1);
        EXPECT_EQUAL(scene.frame->targets[0].histogram[1], 16 * 16);
    }
}

Test(figures, sums_frames_and_programs) {
    scene_open();
    uint32_t program = scene_program("gl_FragColor.r = 1.0;");
    scene_cover(0);
    CALL(multiDrawArraysWEBGL, INT(GL_TRIANGLES), INTS(0, 1), INT(0), INTS(3, 3), INT(0), INT(2));
    cr_assert_eq(scene_end_frame()->draw_count, 3);
    EXPECT_EQUAL(scene.frame->draws[2].part, 1);
    scene.level = ANALYSIS_COUNT;
    scene_cover(0);
    cr_expect_not(scene_end_frame()->is_measured);
    scene.level = ANALYSIS_MEASURE;
    scene_cover(0);

    const reel_analysis_frame *unended;
    cr_assert_eq(analysis_finish(scene.analysis, &unended, NULL), REEL_OK);
    reel_analysis_summary summary = *reel_analysis_results(scene.analysis);
    EXPECT_EQUAL(unended->targets[0].histogram[1], PIXELS);
    EXPECT_EQUAL(summary.frames, 3);
    EXPECT_EQUAL(summary.measured_frames, 2);
    EXPECT_EQUAL(summary.counts.primitives, 8);
    cr_assert_eq(summary.program_count, 1);
    EXPECT_EQUAL(summary.programs[0].id, program);
    EXPECT_EQUAL(summary.programs[0].counts.draws, 4);
    EXPECT_EQUAL(summary.programs[0].measured_draws, 4);
    EXPECT_EQUAL(summary.programs[0].figures.values[REEL_FIGURE_WRITTEN], 3 * PIXELS);
}

Test(figures, a_renderer_that_is_not_software_is_timed_by_its_own_clock) {
    scene_open();
    reel_device *device = &scene.replayer->resolver.device;
    gles_driver *driver = &((gles_device *)device->own)->driver;
    driver->renderer.size = 0;
    bytes_printf(&driver->renderer, "Some GPU");
    device->clock = gles_clock(driver);
    scene_cover(0);
    const reel_analysis_frame *unended;
    cr_assert_eq(analysis_finish(scene.analysis, &unended, NULL), REEL_OK);
    reel_analysis_summary summary = *reel_analysis_results(scene.analysis);
    cr_expect_str_eq(summary.clock, "gpu");
    cr_expect_gt(summary.figures.values[REEL_FIGURE_NANOSECONDS], 0);
}

Test(figures, opengl_es_cannot_count_fragments) {
    scene_open_on(&(reel_replayer_desc){.desktop_gl = false}, false);
    scene_rectangle(-8, 0, 16, 16, 0);
    cr_expect_null(scene_end_frame()->targets[0].layers);
    EXPECT_FIGURE(0, CLIPPED, 2);
    EXPECT_FIGURE(0, RASTERIZED, REEL_ANALYSIS_UNAVAILABLE);
    EXPECT_FIGURE(0, WRITTEN, REEL_ANALYSIS_UNAVAILABLE);

    const reel_analysis_frame *unended;
    cr_assert_eq(analysis_finish(scene.analysis, &unended, NULL), REEL_OK);
    reel_analysis_summary summary = *reel_analysis_results(scene.analysis);
    json_writer json = {0};
    json_begin_object(&json, NULL);
    analysis_write_summary(&json, &summary);
    cr_expect(strstr(bytes_text(&json.text), "\"clipped\":2,\"rasterized\":null"));
    cr_expect(strstr(bytes_text(&json.text), "\"coplanar\":null,\"batchable\":0"));
    bytes_free(&json.text);
}
