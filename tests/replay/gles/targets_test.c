/* What WebGL 2's clears, blits and reads give on a real driver. */
#include "support/player.h"

#include "api/formats.h"

enum {
    SIDE = PLAYER_SIDE
};

static void start_with(const char *info) {
    player_start(true, info);
    ENABLE(EXT_color_buffer_float);
}

static void start(void) {
    start_with("{\"version\":2,\"attributes\":{\"antialias\":false},\"invalidationClears\":true}");
}

TestSuite(targets, .init = start, .fini = player_stop);

static void attach_new(uint32_t point, uint32_t format, int samples) {
    uint32_t id = player_renderbuffer(GL_RGBA8, 1);
    RUN(renderbufferStorageMultisample, INT(GL_RENDERBUFFER), INT(samples), INT(format), INT(SIDE),
        INT(SIDE));
    RUN(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(point), INT(GL_RENDERBUFFER), OBJECT(id));
}

static uint32_t bind_new(uint32_t format, int samples) {
    uint32_t framebuffer = MAKE(createFramebuffer);
    RUN(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
    attach_new(GL_COLOR_ATTACHMENT0, format, samples);
    return framebuffer;
}

static void fill(float red, float green, float blue, float alpha) {
    RUN(clearBufferfv, INT(GL_COLOR), INT(0), FLOATS(red, green, blue, alpha));
}

static void assert_reads(uint32_t format, uint32_t type, reel_value expected) {
    const reel_pixels_read *read =
        RUN(readPixels, INT(0), INT(0), INT(1), INT(1), INT(format), INT(type), expected)->read;
    cr_assert_eq(read->pixel_size, expected.size);
    cr_assert_arr_eq(read->actual, expected.data, expected.size, "format %x, type %x", format, type);
}

static void blit_to_canvas(int from, int to, uint32_t mask) {
    RUN(bindFramebuffer, INT(GL_DRAW_FRAMEBUFFER), OBJECT(0));
    RUN(blitFramebuffer, INT(from), INT(0), INT(to), INT(SIDE), INT(0), INT(0), INT(SIDE), INT(SIDE),
        INT(mask), INT(GL_NEAREST));
    RUN(bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(0));
}

Test(targets, start_as_zeros_in_every_format_whatever_the_settings) {
    static const uint8_t zeros[16];
    RUN(clearColor, NUMBER(1), NUMBER(1), NUMBER(1), NUMBER(1));
    RUN(enable, INT(GL_RASTERIZER_DISCARD));
    int count = 0;
    for (const webgl_format *row = webgl_formats; row < webgl_formats + WEBGL_FORMAT_COUNT; row++) {
        if (row->use == WEBGL_FOR_SIZED_IMAGES && row->extension == WEBGL_2 &&
            row->drawn_with != WEBGL_NEVER) {
            webgl_layout own = webgl_own_layout(row);
            bind_new(row->sized, 0);
            assert_reads(own.format, own.type, value_bytes(api_array_type(own.type), zeros, row->size));
            count++;
        }
    }
    cr_assert_eq(count, 35);
}

Test(targets, keep_integers_whole) {
    bind_new(GL_RG8I, 0);
    RUN(clearBufferiv, INT(GL_COLOR), INT(0), INTS(-128, 7, 9, 9));
    assert_reads(GL_RGBA_INTEGER, GL_INT, INTS(-128, 7, 0, 1));
    assert_reads(GL_RG_INTEGER, GL_BYTE, ARRAY(REEL_TYPE_INT8, int8_t, -128, 7));
    bind_new(GL_R32UI, 0);
    RUN(clearBufferuiv, INT(GL_COLOR), INT(0), UINTS(UINT32_MAX - 1, 0, 0, 0));
    assert_reads(GL_RED_INTEGER, GL_UNSIGNED_INT, UINTS(UINT32_MAX - 1));
    bind_new(GL_RGB10_A2UI, 0);
    RUN(clearBufferuiv, INT(GL_COLOR), INT(0), UINTS(1, 2, 1023, 2));
    assert_reads(GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV, UINTS(1 | 2 << 10 | 1023 << 20 | 2U << 30));
}

Test(targets, are_read_with_all_their_bits) {
    bind_new(GL_RGB10_A2, 0);
    fill(1.0F / 1023, 0, 1, 1);
    assert_reads(GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, UINTS(0xFFF00001));
    assert_reads(GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 255, 255));
    bind_new(GL_R11F_G11F_B10F, 0);
    fill(1.5F, 0, 4, 0);
    assert_reads(GL_RGBA, GL_FLOAT, FLOATS(1.5F, 0, 4, 1));
    assert_reads(GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, UINTS(15 << 6 | 32 | 17U << 27));
    bind_new(GL_RG16F, 0);
    fill(-2, 0.75F, 0, 0);
    assert_reads(GL_RG, GL_HALF_FLOAT, SHORTS(0xC000, 0x3A00));
    ENABLE(EXT_texture_norm16);
    bind_new(GL_R16_EXT, 0);
    fill(3.0F / 65535, 0, 0, 0);
    assert_reads(GL_RGBA, GL_UNSIGNED_SHORT, SHORTS(3, 0, 0, 65535));
}

Test(targets, are_read_from_the_read_buffer) {
    bind_new(GL_RGBA8, 0);
    attach_new(GL_COLOR_ATTACHMENT2, GL_RGBA8, 0);
    RUN(drawBuffers, UINTS(GL_NONE, GL_NONE, GL_COLOR_ATTACHMENT2));
    RUN(clearBufferfv, INT(GL_COLOR), INT(2), FLOATS(0, 1, 0, 1));
    ASSERT_PIXEL(0, 0, 0);
    RUN(readBuffer, INT(GL_COLOR_ATTACHMENT2));
    ASSERT_PIXEL(0, 0, 0x00FF00FF);
    blit_to_canvas(0, SIDE, GL_COLOR_BUFFER_BIT);
    ASSERT_PIXEL(0, 0, 0x00FF00FF);
}

Test(targets, in_a_pixel_buffer_leave_what_is_skipped_or_outside) {
    fill(1, 0, 0, 0);
    player_buffer(GL_PIXEL_PACK_BUFFER, UINTS(9, 9, 9, 9, 9, 9, 9, 9, 9, 9));
    RUN(pixelStorei, INT(GL_PACK_ROW_LENGTH), INT(3));
    RUN(pixelStorei, INT(GL_PACK_SKIP_ROWS), INT(1));
    RUN(readPixels_buffer, INT(-1), INT(0), INT(2), INT(2), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), INT(4));
    reel_value expected = UINTS(9, 9, 9, 9, 9, 255, 9, 9, 255, 9);
    cr_assert_arr_eq(RUN(getBufferSubData, INT(GL_PIXEL_PACK_BUFFER), INT(0), expected)->result.data,
                     expected.data, expected.size);
}

Test(targets, resolve_an_edge_to_a_mean) {
    bind_new(GL_RGBA8, 4);
    player_scene("", "gl_FragColor = vec4(1);");
    player_buffer(GL_ARRAY_BUFFER, FLOATS(-1, -1, 1, -1, -1, 1));
    RUN(vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
    DRAW(GL_NO_ERROR);
    blit_to_canvas(0, SIDE, GL_COLOR_BUFFER_BIT);
    ASSERT_PIXEL(0, 0, 0xFFFFFFFF);
    cr_assert(player_pixel(1, 2) > 0 && player_pixel(1, 2) < 0xFFFFFFFF);
}

Test(targets, are_blitted_mirrored_and_only_from_inside_the_source) {
    fill(0, 0, 1, 1);
    bind_new(GL_SRGB8_ALPHA8, 0);
    fill(0.2F, 0, 0, 1);
    blit_to_canvas(SIDE + 2, 2, GL_COLOR_BUFFER_BIT);
    ASSERT_PIXEL(1, 0, 0x0000FFFF);
    /* Drivers may decode sRGB a level off. Left encoded, it would be 124. */
    cr_assert_float_eq((double)(player_pixel(2, 0) >> 24), 51, 1);
}

Test(targets, blit_depth_into_the_drawing_buffer) {
    bind_new(GL_RGBA8, 0);
    attach_new(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    RUN(clearBufferfi, INT(GL_DEPTH_STENCIL), INT(0), NUMBER(0.25), INT(0));
    blit_to_canvas(2, SIDE + 2, GL_DEPTH_BUFFER_BIT);
    player_scene("", "gl_FragColor = vec4(1);");
    RUN(enable, INT(GL_DEPTH_TEST));
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(1, 0, 0);
    ASSERT_PIXEL(2, 0, 0xFFFFFFFF);
}

Test(targets, are_cleared_when_invalidated_whole) {
    bind_new(GL_RGBA8, 0);
    fill(1, 1, 1, 1);
    RUN(invalidateSubFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR_ATTACHMENT0), INT(0), INT(0),
        INT(SIDE - 1), INT(SIDE));
    ASSERT_PIXEL(0, 0, 0xFFFFFFFF);
    RUN(enable, INT(GL_SCISSOR_TEST));
    RUN(scissor, INT(1), INT(1), INT(1), INT(1));
    RUN(invalidateFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR_ATTACHMENT0));
    ASSERT_PIXEL(0, 0, 0);
}

Test(invalidation, keeps_the_contents_where_the_browser_did, .fini = player_stop) {
    start_with("{\"version\":2}");
    fill(1, 1, 1, 1);
    RUN(invalidateFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR));
    ASSERT_PIXEL(0, 0, 0xFFFFFFFF);
}
