/* For each finding, scenes that raise it and scenes that do not. Each scene is a frame. */
#include "scene.h"

static void set_up(void) {
    scene_open();
    CALL(enable, INT(GL_DEPTH_TEST));
    CALL(depthFunc, INT(GL_LEQUAL));
    CALL(blendFunc, INT(GL_SRC_ALPHA), INT(GL_ONE_MINUS_SRC_ALPHA));
}

TestSuite(findings, .init = set_up, .fini = scene_close);

static bool raises(reel_analysis_finding_kind kind, uint64_t call, uint64_t earlier_call, int64_t amount) {
    const reel_analysis_finding *finding = end_frame_and_find(kind);
    return finding && finding->call_count == 1 && finding->calls[0] == call && finding->amount == amount &&
           (!finding->earlier_calls || finding->earlier_calls[0] == earlier_call);
}

static bool is_quiet(reel_analysis_finding_kind kind) {
    return !end_frame_and_find(kind);
}

Test(findings, early_depth) {
    scene_rectangle(0, 0, SIDE, 8, -0.5F);
    cr_expect(is_quiet(REEL_FINDING_EARLY_DEPTH));

    scene_rectangle(0, 0, SIDE, 8, -0.5F);
    scene_program("if (gl_FragCoord.x > 16.0) discard;");
    cr_expect(raises(REEL_FINDING_EARLY_DEPTH, scene_cover(0), 0, (int64_t)16 * 8));

    CALL(depthMask, BOOL(false));
    scene_cover(0);
    cr_expect(is_quiet(REEL_FINDING_EARLY_DEPTH), "without depth writes, the test can still come first");

    scene_program("gl_FragDepthEXT = 0.5;");
    cr_expect(raises(REEL_FINDING_EARLY_DEPTH, scene_cover(0), 0, 0));

    CALL(disable, INT(GL_DEPTH_TEST));
    scene_cover(0);
    cr_expect(is_quiet(REEL_FINDING_EARLY_DEPTH));
}

Test(findings, opaque_order) {
    uint64_t far = scene_cover(0.5F);
    cr_expect(raises(REEL_FINDING_OPAQUE_ORDER, scene_rectangle(0, 0, 16, 16, 0), far, 256));

    scene_rectangle(0, 0, 16, 16, 0);
    scene_cover(0.5F);
    cr_expect(is_quiet(REEL_FINDING_OPAQUE_ORDER));

    scene_rectangle(0, 0, 16, 16, 0.5F);
    scene_rectangle(16, 0, 16, 16, 0);
    cr_expect(is_quiet(REEL_FINDING_OPAQUE_ORDER), "they do not overlap");

    scene_cover(0.5F);
    scene_rectangle(0, 0, 3, 3, 0);
    cr_expect(is_quiet(REEL_FINDING_OPAQUE_ORDER), "less than a hundredth is painted over");

    scene_cover(0.5F);
    CALL(clear, INT(GL_DEPTH_BUFFER_BIT));
    scene_cover(0);
    cr_expect(is_quiet(REEL_FINDING_OPAQUE_ORDER));

    CALL(depthFunc, INT(GL_GREATER));
    CALL(clearDepth, NUMBER(0));
    CALL(clear, INT(GL_DEPTH_BUFFER_BIT));
    far = scene_cover(0);
    cr_expect(raises(REEL_FINDING_OPAQUE_ORDER, scene_cover(0.5F), far, PIXELS), "depth is reversed");
}

Test(findings, blended_order) {
    CALL(enable, INT(GL_BLEND));
    for (int writes_depth = 0; writes_depth < 2; writes_depth++) {
        CALL(depthMask, BOOL(writes_depth));
        uint64_t near = scene_rectangle(0, 0, 16, 16, 0);
        cr_expect(raises(REEL_FINDING_BLENDED_ORDER, scene_cover(0.5F), near, 256));

        scene_cover(0.5F);
        scene_rectangle(0, 0, 16, 16, 0);
        cr_expect_eq(scene_end_frame()->finding_count, 0);
    }
    CALL(depthMask, BOOL(false));
    CALL(blendFunc, INT(GL_SRC_ALPHA), INT(GL_ONE));
    scene_cover(0);
    scene_cover(0.5F);
    cr_expect(is_quiet(REEL_FINDING_BLENDED_ORDER), "adding needs no order");
}

/* A part of the plane whose z grows by `slope` from the left edge to the right one. */
static uint64_t draw_ramp(float low, float high, float slope) {
    float near = slope * (low / SIDE - 0.5F);
    float far = slope * (high / SIDE - 0.5F);
    UPLOAD({low, low, near}, {high, low, far}, {low, high, near}, {high, high, far});
    return CALL(drawArrays, INT(GL_TRIANGLE_STRIP), INT(0), INT(4));
}

Test(findings, coplanar) {
    /* The top row and the right column of an overlap are not counted. */
    uint64_t wall = draw_ramp(0, SIDE, 0.7F);
    cr_expect(raises(REEL_FINDING_COPLANAR, draw_ramp(4.3F, 15.1F, 0.7F), wall, 100));

    wall = scene_cover(0.25F);
    cr_expect(raises(REEL_FINDING_COPLANAR, scene_rectangle(4, 4, 11, 11, 0.2500002F), wall, 100));

    scene_cover(0.25F);
    scene_rectangle(4, 4, 11, 11, 0.2499F);
    cr_expect(is_quiet(REEL_FINDING_COPLANAR));

    draw_ramp(0, SIDE, 0.7F);
    draw_ramp(0, SIDE, 0.1F);
    cr_expect(is_quiet(REEL_FINDING_COPLANAR), "they only cross");

    draw_ramp(0, SIDE, 0.7F);
    CALL(enable, INT(GL_BLEND));
    draw_ramp(0, SIDE, 0.7F);
    cr_expect(is_quiet(REEL_FINDING_COPLANAR), "a second pass gets the same depths");

    draw_ramp(0, SIDE, 0.7F);
    CALL(enable, INT(GL_POLYGON_OFFSET_FILL));
    CALL(polygonOffset, NUMBER(0), NUMBER(-1));
    draw_ramp(4.3F, 15.1F, 0.7F);
    cr_expect(is_quiet(REEL_FINDING_COPLANAR));
}

static uint64_t draw_triangle(int first) {
    return CALL(drawArrays, INT(GL_TRIANGLES), INT(first), INT(3));
}

static void set_red(double red) {
    CALL(uniform4f, OBJECT(scene.color), NUMBER(red), NUMBER(0), NUMBER(0), NUMBER(1));
}

Test(findings, batchable) {
    UPLOAD({0, 0, 0}, {8, 0, 0}, {0, 8, 0}, {8, 8, 0});
    uint64_t first = draw_triangle(0);
    cr_expect(raises(REEL_FINDING_BATCHABLE, draw_triangle(1), first, 1), "they can be merged");

    first = draw_triangle(0);
    set_red(0.5);
    cr_expect(raises(REEL_FINDING_BATCHABLE, draw_triangle(0), first, 1), "they can be instances");

    draw_triangle(0);
    set_red(1);
    draw_triangle(1);
    CALL(enable, INT(GL_BLEND));
    draw_triangle(1);
    CALL(scissor, INT(0), INT(0), INT(2), INT(2));
    draw_triangle(1);
    CALL(viewport, INT(0), INT(0), INT(2), INT(2));
    draw_triangle(1);
    CALL(clear, INT(GL_DEPTH_BUFFER_BIT));
    draw_triangle(1);
    scene_program("");
    draw_triangle(1);
    cr_expect(is_quiet(REEL_FINDING_BATCHABLE));

    CALL(multiDrawArraysWEBGL, INT(GL_TRIANGLES), INTS(0, 1), INT(0), INTS(3, 3), INT(0), INT(2));
    cr_expect(is_quiet(REEL_FINDING_BATCHABLE));
}
