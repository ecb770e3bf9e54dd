/* Textures, framebuffers and reads, with no GL. */
#include "replay/webgl/alone.h"

#include "webgl/images/framebuffers.h"

TestSuite(images, .init = alone_start, .fini = player_stop);

static void define(uint32_t error, int level, int side, uint32_t format, uint32_t type, reel_value pixels) {
    RAISES(error, texImage2D, INT(GL_TEXTURE_2D), INT(level), INT(format), INT(side), INT(side), INT(0),
           INT(format), INT(type), pixels);
}

static void attach(uint32_t point, uint32_t renderbuffer) {
    RUN(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(point), INT(GL_RENDERBUFFER), OBJECT(renderbuffer));
}

static int64_t status(void) {
    return ANSWER(checkFramebufferStatus, INT(GL_FRAMEBUFFER));
}

Test(images, need_a_bound_texture) {
    define(GL_INVALID_OPERATION, 0, 1, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
}

Test(images, need_enough_pixels_of_the_right_type) {
    static const uint8_t pixels[14];
    player_texture(1, GL_RGB, GL_UNSIGNED_BYTE, NONE);
    define(GL_NO_ERROR, 0, 2, GL_RGB, GL_UNSIGNED_BYTE, value_bytes(REEL_TYPE_UINT8, pixels, 14));
    define(GL_INVALID_OPERATION, 0, 2, GL_RGB, GL_UNSIGNED_BYTE, value_bytes(REEL_TYPE_UINT8, pixels, 13));
    RUN(pixelStorei, INT(GL_UNPACK_ALIGNMENT), INT(1));
    define(GL_NO_ERROR, 0, 2, GL_RGB, GL_UNSIGNED_BYTE, value_bytes(REEL_TYPE_UINT8, pixels, 12));
    define(GL_INVALID_OPERATION, 0, 1, GL_RGB, GL_UNSIGNED_BYTE, SHORTS(0, 0));
    define(GL_INVALID_OPERATION, 0, 1, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, NONE);
    define(GL_INVALID_VALUE, 0, 1 << 20, GL_RGB, GL_UNSIGNED_BYTE, NONE);
}

Test(images, are_updated_inside_and_in_their_own_type) {
    player_texture(2, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, NONE);
    RUN(texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(1), INT(1), INT(1), INT(1), INT(GL_RGBA),
        INT(GL_UNSIGNED_SHORT_4_4_4_4), SHORTS(0));
    RAISES(GL_INVALID_VALUE, texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(2), INT(1), INT(1), INT(1),
           INT(GL_RGBA), INT(GL_UNSIGNED_SHORT_4_4_4_4), SHORTS(0));
    RAISES(GL_INVALID_OPERATION, texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(1), INT(1), INT(1), INT(1),
           INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), BYTES(0, 0, 0, 0));
}

Test(images, of_odd_sizes_have_no_mipmaps) {
    player_texture(3, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    RAISES(GL_INVALID_OPERATION, generateMipmap, INT(GL_TEXTURE_2D));
    define(GL_INVALID_VALUE, 1, 3, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    define(GL_NO_ERROR, 0, 4, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    RUN(generateMipmap, INT(GL_TEXTURE_2D));
}

Test(images, gate_formats_on_their_extensions) {
    player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    define(GL_INVALID_ENUM, 0, 1, GL_RGBA, GL_FLOAT, NONE);
    ENABLE(OES_texture_float);
    define(GL_NO_ERROR, 0, 1, GL_RGBA, GL_FLOAT, FLOATS(1, 2, 3, 4));
}

Test(images, of_depth_take_no_pixels) {
    ENABLE(WEBGL_depth_texture);
    player_texture(1, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NONE);
    define(GL_INVALID_OPERATION, 0, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, SHORTS(0));
    RAISES(GL_INVALID_OPERATION, texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(1), INT(1),
           INT(GL_DEPTH_COMPONENT), INT(GL_UNSIGNED_SHORT), NONE);
    RAISES(GL_INVALID_ENUM, copyTexImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_DEPTH_COMPONENT), INT(0),
           INT(0), INT(1), INT(1), INT(0));
}

Test(images, of_srgb_take_no_copies) {
    ENABLE(EXT_sRGB);
    player_target(player_texture(1, GL_SRGB_ALPHA_EXT, GL_UNSIGNED_BYTE, NONE));
    player_texture(1, GL_SRGB_ALPHA_EXT, GL_UNSIGNED_BYTE, NONE);
    RAISES(GL_INVALID_ENUM, copyTexImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_SRGB_ALPHA_EXT), INT(0),
           INT(0), INT(1), INT(1), INT(0));
    RAISES(GL_INVALID_OPERATION, copyTexSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(0),
           INT(0), INT(1), INT(1));
}

Test(images, of_floats_may_be_refused_mipmaps) {
    ENABLE(OES_texture_float);
    player_texture(2, GL_RGB, GL_FLOAT, NONE);
    cr_assert_eq(RUN(generateMipmap, INT(GL_TEXTURE_2D))->optional_error, GL_INVALID_OPERATION);
    player_texture(2, GL_RGB, GL_UNSIGNED_BYTE, NONE);
    cr_assert_eq(RUN(generateMipmap, INT(GL_TEXTURE_2D))->optional_error, GL_NO_ERROR);
}

static bool may_refuse_two_targets(uint32_t format) {
    player_target(player_texture(1, format, GL_UNSIGNED_BYTE, NONE));
    RUN(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT1_WEBGL), INT(GL_TEXTURE_2D),
        OBJECT(player_texture(1, format, GL_UNSIGNED_BYTE, NONE)), INT(0));
    return framebuffer_refuse(alone_session->context, GL_FRAMEBUFFER_UNSUPPORTED);
}

Test(images, of_rgba_bytes_are_promised_as_several_draw_buffers) {
    ENABLE(WEBGL_draw_buffers);
    cr_assert_not(may_refuse_two_targets(GL_RGBA));
    cr_assert(may_refuse_two_targets(GL_RGB));
}

Test(images, are_compressed_in_whole_blocks) {
    ENABLE(WEBGL_compressed_texture_s3tc);
    player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    reel_value format = INT(GL_COMPRESSED_RGB_S3TC_DXT1_EXT);
    RUN(compressedTexImage2D, INT(GL_TEXTURE_2D), INT(0), format, INT(4), INT(4), INT(0), UINTS(0, 0));
    RAISES(GL_INVALID_VALUE, compressedTexImage2D, INT(GL_TEXTURE_2D), INT(0), format, INT(4), INT(4), INT(0),
           UINTS(0));
    RAISES(GL_INVALID_OPERATION, compressedTexSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(1), INT(0), INT(3),
           INT(4), format, UINTS(0, 0));
    RAISES(GL_INVALID_OPERATION, compressedTexSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(4),
           INT(4), INT(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT), UINTS(0, 0));
    RAISES(GL_INVALID_OPERATION, texImage2D, INT(GL_TEXTURE_2D), INT(0), format, INT(4), INT(4), INT(0),
           INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), NONE);
}

Test(images, make_a_framebuffer_complete_or_not) {
    player_target(player_texture(2, GL_RGBA, GL_UNSIGNED_BYTE, NONE));
    attach(GL_DEPTH_ATTACHMENT, player_renderbuffer(GL_DEPTH_COMPONENT16, 2));
    cr_assert_eq(status(), GL_FRAMEBUFFER_COMPLETE);

    define(GL_NO_ERROR, 0, 4, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    cr_assert_eq(status(), GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS);
    RAISES(GL_INVALID_FRAMEBUFFER_OPERATION, clear, INT(GL_COLOR_BUFFER_BIT));

    define(GL_NO_ERROR, 0, 2, GL_LUMINANCE, GL_UNSIGNED_BYTE, NONE);
    cr_assert_eq(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);

    define(GL_NO_ERROR, 0, 2, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    attach(GL_DEPTH_STENCIL_ATTACHMENT, player_renderbuffer(GL_DEPTH_STENCIL, 2));
    cr_assert_eq(status(), GL_FRAMEBUFFER_UNSUPPORTED);
}

Test(images, are_read_only_inside_the_framebuffer) {
    static const uint8_t pixels[16];
    const reel_pixels_read *read =
        RUN(readPixels, INT(-1), INT(PLAYER_SIDE - 1), INT(2), INT(2), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
            value_bytes(REEL_TYPE_UINT8, pixels, 16))
            ->read;
    cr_assert(read->width == 1 && read->height == 1);
    RAISES(GL_INVALID_OPERATION, readPixels, INT(0), INT(0), INT(2), INT(2), INT(GL_RGBA),
           INT(GL_UNSIGNED_BYTE), value_bytes(REEL_TYPE_UINT8, pixels, 15));
}
