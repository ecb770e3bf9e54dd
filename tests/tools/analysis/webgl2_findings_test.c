/* For each finding that WebGL 2 brings, scenes that raise it and scenes that do not. */
#include "scene.h"

enum {
    COLOR = GL_COLOR_BUFFER_BIT,
    DEPTH = GL_DEPTH_BUFFER_BIT,
};

static uint32_t samples; /* A framebuffer, as is the next. */
static uint32_t resolved;
static uint32_t picture_id; /* Its colour. */
static uint32_t painter;
static uint32_t sampler;

static void set_up(void) {
    scene_open_webgl2();
    scene.level = ANALYSIS_COUNT;
    scene.last_id = 7; /* So that the subjects have known names. */
    uint32_t depth = scene_renderbuffer(GL_DEPTH_COMPONENT16, 4);
    samples = scene_framebuffer(scene_renderbuffer(GL_RGBA8, 4), depth);
    picture_id = scene_texture(GL_RGBA8, 0);
    resolved = scene_framebuffer(picture_id, scene_renderbuffer(GL_DEPTH_COMPONENT16, 0));
    sampler = scene_program_300(
        "uniform sampler2D image; out vec4 result; void main() { result = texture(image, vec2(0)); }", NULL);
    painter = scene_program("");
    CALL(enable, INT(GL_DEPTH_TEST));
}

TestSuite(calls, .init = set_up, .fini = scene_close);

/* Ends the trace. */
static const reel_analysis_finding *found(reel_analysis_finding_kind kind) {
    static const reel_analysis_finding nothing;
    const reel_analysis_frame *unended;
    cr_assert_eq(analysis_finish(scene.analysis, &unended, NULL), REEL_OK);
    const reel_analysis_summary *summary = &scene.analysis->summary;
    for (size_t i = 0; i < summary->trace_finding_count; i++) {
        if (summary->trace_findings[i].kind == kind) {
            EXPECT_EQUAL(summary->findings[kind], summary->trace_findings[i].call_count);
            return &summary->trace_findings[i];
        }
    }
    return &nothing;
}

static uint64_t draw_pass(uint32_t framebuffer) {
    scene_bind(framebuffer);
    CALL(clear, INT(COLOR | DEPTH));
    return scene_cover(0);
}

static void show_picture(void) {
    scene_bind(0);
    CALL(useProgram, OBJECT(sampler));
    CALL(drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
    CALL(useProgram, OBJECT(painter));
}

static void invalidate(uint32_t target, uint32_t attachment) {
    CALL(invalidateFramebuffer, INT(target), UINTS(attachment));
}

Test(calls, a_resolve_of_depth_that_nothing_reads) {
    uint64_t blits[3];
    for (size_t frame = 0; frame < COUNT_OF(blits); frame++) {
        draw_pass(samples);
        blits[frame] = scene_blit(samples, resolved, COLOR | DEPTH);
        show_picture();
        scene_end_frame();
    }
    const reel_analysis_finding *finding = found(REEL_FINDING_UNREAD_RESOLVE);
    cr_assert_eq(finding->call_count, 3, "the last goes by the one before");
    cr_expect_arr_eq(finding->calls, blits, sizeof blits);
    cr_expect_str_eq(finding->subjects[0], "depth of renderbuffer#12");
    EXPECT_EQUAL(finding->amount, 3 * PIXELS * 2);
    reel_analysis_finding part = finding_in_frame(finding, 2);
    cr_expect(part.call_count == 1 && part.calls[0] == blits[1] && part.amount == (int64_t)PIXELS * 2);
}

Test(calls, a_resolve_that_is_made_again_cleared_invalidated_or_deleted) {
    uint64_t blits[4];
    blits[0] = scene_blit(samples, resolved, COLOR);
    blits[1] = scene_blit(samples, resolved, COLOR);
    CALL(clearBufferfv, INT(GL_COLOR), INT(0), FLOATS(0, 0, 0, 0));
    blits[2] = scene_blit(samples, resolved, COLOR);
    invalidate(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    blits[3] = scene_blit(samples, resolved, COLOR);
    CALL(deleteTexture, OBJECT(picture_id));
    const reel_analysis_finding *finding = found(REEL_FINDING_UNREAD_RESOLVE);
    cr_assert_eq(finding->call_count, COUNT_OF(blits));
    cr_expect_arr_eq(finding->calls, blits, sizeof blits);
}

Test(calls, no_resolve_that_may_be_read) {
    scene_blit(samples, resolved, COLOR);
    scene_end_frame();
    draw_pass(samples);
    show_picture();

    scene_blit(samples, resolved, COLOR);
    scene_blit(resolved, 0, COLOR);

    scene_blit(samples, resolved, COLOR);
    CALL(generateMipmap, INT(GL_TEXTURE_2D));

    scene_blit(samples, resolved, COLOR);
    scene_bind(resolved);
    CALL(readPixels, INT(0), INT(0), INT(1), INT(1), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), BYTES(0, 0, 0, 0));

    scene_blit(samples, resolved, COLOR | DEPTH);
    CALL(depthMask, BOOL(false));
    scene_cover(0);

    scene_blit(samples, resolved, COLOR | DEPTH);
    CALL(enable, INT(GL_SCISSOR_TEST));
    CALL(scissor, INT(0), INT(0), INT(SIDE), INT(SIDE - 1));
    scene_blit(samples, resolved, COLOR | DEPTH);
    CALL(disable, INT(GL_SCISSOR_TEST));
    CALL(colorMask, BOOL(true), BOOL(true), BOOL(true), BOOL(false));
    CALL(clear, INT(COLOR | DEPTH));

    scene_blit(samples, 0, COLOR);
    scene_blit(samples, 0, COLOR);
    EXPECT_EQUAL(found(REEL_FINDING_UNREAD_RESOLVE)->call_count, 0);
}

Test(calls, samples_and_depth_that_could_be_invalidated) {
    draw_pass(samples);
    uint64_t blit = scene_blit(samples, resolved, COLOR);
    uint64_t draw = blit - 3;
    show_picture();
    draw_pass(samples);
    const reel_analysis_finding *finding = found(REEL_FINDING_COULD_INVALIDATE);
    cr_assert_eq(finding->call_count, 2);
    cr_expect(finding->calls[0] == draw && finding->calls[1] == blit);
    cr_expect_str_eq(finding->subjects[0], "depth of renderbuffer#8");
    cr_expect_str_eq(finding->subjects[1], "colour of renderbuffer#9");
    EXPECT_EQUAL(finding->amounts[0], PIXELS * 4 * 2);
    EXPECT_EQUAL(finding->amounts[1], PIXELS * 4 * 4);
}

Test(calls, one_layer_does_not_replace_another) {
    uint32_t layers = scene_texture(GL_DEPTH_COMPONENT16, 2);
    uint32_t framebuffer = scene_framebuffer(0, 0);
    uint64_t draws[3];
    for (int pass = 0; pass < 3; pass++) {
        CALL(framebufferTextureLayer, INT(GL_FRAMEBUFFER), INT(GL_DEPTH_ATTACHMENT), OBJECT(layers), INT(0),
             INT(pass % 2));
        draws[pass] = draw_pass(framebuffer);
    }
    const reel_analysis_finding *finding = found(REEL_FINDING_COULD_INVALIDATE);
    cr_expect(finding->call_count == 1 && finding->calls[0] == draws[0]);
}

Test(calls, nothing_to_invalidate) {
    for (int frame = 0; frame < 3; frame++) {
        draw_pass(samples);
        draw_pass(samples); /* The same pass. */
        scene_blit(samples, resolved, COLOR);
        invalidate(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
        invalidate(GL_READ_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT);

        draw_pass(resolved);
        draw_pass(0);
        scene_bind(resolved);
        CALL(depthMask, BOOL(false));
        scene_cover(0); /* It needs the depth from before. */
        CALL(depthMask, BOOL(true));
        show_picture();
        scene_end_frame();
    }
    EXPECT_EQUAL(found(REEL_FINDING_COULD_INVALIDATE)->call_count, 0);
}

Test(calls, stencil_counts_once_a_draw_changes_it) {
    uint32_t stencil = scene_renderbuffer(GL_STENCIL_INDEX8, 0);
    uint32_t framebuffer = scene_framebuffer(0, 0);
    CALL(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(GL_STENCIL_ATTACHMENT), INT(GL_RENDERBUFFER),
         OBJECT(stencil));
    CALL(enable, INT(GL_STENCIL_TEST));
    for (int pass = 0; pass < 3; pass++) {
        scene_bind(framebuffer);
        CALL(clear, INT(GL_STENCIL_BUFFER_BIT));
        CALL(stencilOp, INT(GL_KEEP), INT(GL_KEEP), INT(pass == 1 ? GL_INCR : GL_KEEP));
        scene_cover(0);
        draw_pass(0);
    }
    EXPECT_EQUAL(found(REEL_FINDING_COULD_INVALIDATE)->amount, PIXELS);
}

static uint64_t read_pixel(void) {
    return CALL(readPixels, INT(0), INT(0), INT(1), INT(1), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
                BYTES(0, 0, 0, 0));
}

static uint64_t pack_pixel(void) {
    return CALL(readPixels_buffer, INT(0), INT(0), INT(1), INT(1), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
                INT(0));
}

static uint64_t read_buffer(void) {
    return CALL(getBufferSubData, INT(GL_PIXEL_PACK_BUFFER), INT(0), BYTES(0, 0));
}

static uint32_t make_fence(void) {
    return CREATE(fenceSync, INT(GL_SYNC_GPU_COMMANDS_COMPLETE), INT(0));
}

static void poll_fence(uint32_t fence, uint32_t answer) {
    scene_add(RECORD_GIVING(INT(answer), clientWaitSync, OBJECT(fence), INT(0), INT(0)));
}

Test(calls, reads_that_stall) {
    uint64_t writes[3];
    uint64_t reads[3];
    writes[0] = draw_pass(0);
    reads[0] = read_pixel();

    scene_buffer(GL_PIXEL_PACK_BUFFER, 4);
    writes[1] = pack_pixel();
    uint32_t fence = make_fence();
    poll_fence(fence, GL_TIMEOUT_EXPIRED);
    reads[1] = read_buffer();

    writes[2] = pack_pixel();
    poll_fence(fence, GL_ALREADY_SIGNALED); /* It is older than the write. */
    reads[2] = read_buffer();

    const reel_analysis_finding *finding = found(REEL_FINDING_STALLING_READ);
    cr_assert_eq(finding->call_count, COUNT_OF(reads));
    cr_expect_arr_eq(finding->calls, reads, sizeof reads);
    cr_expect_arr_eq(finding->earlier_calls, writes, sizeof writes);
    cr_expect_str_eq(finding->subjects[0], "colour of the canvas");
    EXPECT_EQUAL(finding->amount, 4 + 2 + 2);
}

Test(calls, no_read_that_has_nothing_to_wait_for) {
    draw_pass(0);
    scene_buffer(GL_PIXEL_PACK_BUFFER, 4);
    read_buffer(); /* The GPU has not written it. */

    pack_pixel();
    uint32_t fence = make_fence();
    scene_end_frame();
    poll_fence(fence, GL_CONDITION_SATISFIED);
    CALL(deleteSync, OBJECT(fence));
    draw_pass(0);
    read_buffer();

    CALL(finish);
    CALL(bindBuffer, INT(GL_PIXEL_PACK_BUFFER), OBJECT(0));
    read_pixel();
    EXPECT_EQUAL(found(REEL_FINDING_STALLING_READ)->call_count, 0);
}
