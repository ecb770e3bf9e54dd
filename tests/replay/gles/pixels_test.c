/* The cases in which OpenGL ES alone would draw something else than WebGL does. */
#include "base/error.h"
#include "support/player.h"

static const uint32_t BLACK = 0x000000FF;
static const uint32_t GREEN = 0x00FF00FF;
static const uint32_t WHITE = 0xFFFFFFFF;

static void start(void) {
    player_start(true, NULL);
}

TestSuite(pixels, .init = start, .fini = player_stop);

static void show_texture(void) {
    player_scene("uniform sampler2D image;", "gl_FragColor = texture2D(image, place);");
    DRAW(GL_NO_ERROR);
}

static void set_parameter(uint32_t name, uint32_t value) {
    RUN(texParameteri, INT(GL_TEXTURE_2D), INT(name), INT(value));
}

Test(pixels, an_odd_sized_texture_that_repeats_is_black) {
    uint8_t white[3 * 3 * 4];
    memset(white, UINT8_MAX, sizeof white);
    player_texture(3, GL_RGBA, GL_UNSIGNED_BYTE, value_bytes(REEL_TYPE_UINT8, white, sizeof white));
    show_texture();
    ASSERT_PIXEL(0, 0, BLACK);
    set_parameter(GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    set_parameter(GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, WHITE);
}

Test(pixels, floats_are_filtered_only_with_the_extension) {
    ENABLE(OES_texture_float);
    player_texture(1, GL_RGBA, GL_FLOAT, FLOATS(0, 1, 0, 1));
    set_parameter(GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    show_texture();
    ASSERT_PIXEL(0, 0, BLACK);
    ENABLE(OES_texture_float_linear);
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, GREEN);
}

static const struct {
    uint32_t format;
    size_t channels;
    uint32_t uploaded; /* From channels of 0.2, 0.4 and 0.6. */
    uint32_t copied;   /* From red, green, blue and alpha of 0.2, 0.4, 0.6 and 0.8. */
} PARTIAL_FLOATS[] = {
    {GL_ALPHA, 1, 0x00000033, 0x000000CC},
    {GL_LUMINANCE, 1, 0x333333FF, 0x333333FF},
    {GL_LUMINANCE_ALPHA, 2, 0x33333366, 0x333333CC},
    {GL_RGB, 3, 0x336699FF, 0x336699FF},
};

Test(pixels, floats_with_some_channels_get_mipmaps) {
    ENABLE(OES_texture_float);
    ENABLE(OES_texture_half_float);
    for (size_t i = 0; i < 2 * COUNT_OF(PARTIAL_FLOATS); i++) {
        size_t channels = PARTIAL_FLOATS[i / 2].channels;
        float floats[2 * 2 * 3];
        uint16_t halves[2 * 2 * 3];
        for (size_t k = 0; k < 4 * channels; k++) {
            floats[k] = (const float[]){0.2F, 0.4F, 0.6F}[k % channels];
            halves[k] = (const uint16_t[]){0x3266, 0x3666, 0x38CD}[k % channels];
        }
        reel_value data = i % 2 ? value_bytes(REEL_TYPE_UINT16, halves, 4 * channels * sizeof *halves)
                                : value_bytes(REEL_TYPE_FLOAT32, floats, 4 * channels * sizeof *floats);
        player_texture(2, PARTIAL_FLOATS[i / 2].format, i % 2 ? GL_HALF_FLOAT_OES : GL_FLOAT, data);
        RUN(generateMipmap, INT(GL_TEXTURE_2D));
        set_parameter(GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        player_scene("uniform sampler2D image;", "gl_FragColor = texture2D(image, place, 9.0);");
        DRAW(GL_NO_ERROR);
        ASSERT_PIXEL(0, 0, PARTIAL_FLOATS[i / 2].uploaded);
    }
}

Test(pixels, a_copy_into_floats_brings_only_their_channels) {
    ENABLE(OES_texture_float);
    uint32_t source = player_texture(1, GL_RGBA, GL_FLOAT, FLOATS(0.2F, 0.4F, 0.6F, 0.8F));
    for (size_t i = 0; i < COUNT_OF(PARTIAL_FLOATS); i++) {
        player_target(source);
        player_texture(1, PARTIAL_FLOATS[i].format, GL_FLOAT, NONE);
        const reel_effect *effect = RUN(copyTexSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(0),
                                        INT(0), INT(1), INT(1));
        cr_assert_eq(effect->error, GL_NO_ERROR, "%s", effect->reason);
        RUN(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
        show_texture();
        ASSERT_PIXEL(0, 0, PARTIAL_FLOATS[i].copied);
    }
}

Test(pixels, floats_are_drawn_to_unclamped) {
    ENABLE(OES_texture_float);
    player_target(player_texture(1, GL_RGBA, GL_FLOAT, NONE));
    player_scene("", "gl_FragColor = vec4(-2, 0.5, 1000, 1);");
    DRAW(GL_NO_ERROR);
    const reel_effect *effect =
        RUN(readPixels, INT(0), INT(0), INT(1), INT(1), INT(GL_RGBA), INT(GL_FLOAT), FLOATS(0, 0, 0, 0));
    cr_assert_arr_eq(effect->read->actual, ((float[]){-2, 0.5F, 1000, 1}), 16);
}

Test(pixels, srgb_is_decoded) {
    ENABLE(EXT_sRGB);
    player_texture(1, GL_SRGB_ALPHA_EXT, GL_UNSIGNED_BYTE, BYTES(188, 0, 255, 255));
    show_texture();
    ASSERT_PIXEL(0, 0, 0x8000FFFF);
}

Test(pixels, arrays_are_flipped_and_premultiplied) {
    RUN(pixelStorei, INT(GL_UNPACK_FLIP_Y_WEBGL), INT(1));
    RUN(pixelStorei, INT(GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL), INT(1));
    player_texture(2, GL_RGBA, GL_UNSIGNED_BYTE,
                   BYTES(255, 0, 0, 128, 0, 0, 0, 0, 0, 255, 0, 255, 0, 0, 0, 0));
    show_texture();
    ASSERT_PIXEL(0, 0, GREEN);
    ASSERT_PIXEL(0, PLAYER_SIDE - 1, 0x80000080);
}

Test(pixels, a_texture_that_is_defined_again_is_zero) {
    player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(255, 255, 255, 255));
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(1), INT(1), INT(0), INT(GL_RGBA),
        INT(GL_UNSIGNED_BYTE), NONE);
    show_texture();
    ASSERT_PIXEL(0, 0, 0);
}

Test(pixels, a_new_depth_buffer_is_far) {
    player_target(player_texture(PLAYER_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NONE));
    uint32_t depth = player_renderbuffer(GL_DEPTH_STENCIL, PLAYER_SIDE);
    RUN(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(GL_DEPTH_STENCIL_ATTACHMENT), INT(GL_RENDERBUFFER),
        OBJECT(depth));
    RUN(enable, INT(GL_DEPTH_TEST));
    player_scene("", "gl_FragColor = vec4(0, 1, 0, 1);");
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, GREEN);
}

static void draw_to_depth_texture(void) {
    ENABLE(WEBGL_depth_texture);
    player_target(player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, NONE));
    uint32_t depth = player_texture(1, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NONE);
    RUN(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(GL_DEPTH_ATTACHMENT), INT(GL_TEXTURE_2D),
        OBJECT(depth), INT(0));
}

Test(pixels, a_new_depth_texture_samples_as_white) {
    draw_to_depth_texture();
    RUN(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
    show_texture();
    ASSERT_PIXEL(0, 0, WHITE);
}

/* 24 bits would round the cleared depth to 0, and no fragment would be nearer. */
Test(pixels, a_depth_texture_keeps_32_bits) {
    draw_to_depth_texture();
    RUN(clearDepth, NUMBER(1e-8));
    RUN(clear, INT(GL_DEPTH_BUFFER_BIT));
    RUN(enable, INT(GL_DEPTH_TEST));
    RUN(depthRange, NUMBER(0), NUMBER(0));
    player_scene("", "gl_FragColor = vec4(0, 1, 0, 1);");
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, GREEN);
}

Test(pixels, unset_variables_are_zero_and_indices_are_clamped) {
    uint32_t program = player_link("attribute vec2 corner; uniform vec4 colors[2]; uniform int index;\n"
                                   "varying vec4 color;\n"
                                   "void main() {\n"
                                   "  vec4 unset;\n"
                                   "  color = colors[index] + unset;\n"
                                   "  gl_Position = vec4(corner, 0, 1);\n"
                                   "}",
                                   "varying highp vec4 color; void main() { gl_FragColor = color; }");
    player_scene("", "gl_FragColor = vec4(1);");
    RUN(useProgram, OBJECT(program));
    uint32_t colors = MAKE(getUniformLocation, OBJECT(program), STRING("colors"));
    uint32_t index = MAKE(getUniformLocation, OBJECT(program), STRING("index"));
    RUN(uniform4fv, OBJECT(colors), FLOATS(1, 0, 0, 1, 0, 1, 0, 1));
    RUN(uniform1i, OBJECT(index), INT(1000));
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, GREEN);
}

Test(pixels, a_discard_clears_whatever_the_masks) {
    RUN(clearColor, NUMBER(0), NUMBER(1), NUMBER(0), NUMBER(1));
    RUN(clear, INT(GL_COLOR_BUFFER_BIT));
    RUN(colorMask, BOOL(false), BOOL(false), BOOL(false), BOOL(true));
    RUN(discard);
    ASSERT_PIXEL(0, 0, 0);
    RUN(clear, INT(GL_COLOR_BUFFER_BIT));
    ASSERT_PIXEL(0, 0, BLACK);
}

Test(canvas, without_alpha_is_opaque, .fini = player_stop) {
    player_start(true, "{\"attributes\":{\"alpha\":false}}");
    RUN(clear, INT(GL_COLOR_BUFFER_BIT));
    ASSERT_PIXEL(0, 0, BLACK);
}

Test(canvas, past_the_drivers_limit_names_the_limit, .fini = player_stop) {
    player_start(true, "{\"parameters\":{\"MAX_TEXTURE_SIZE\":32768}}");
    player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    reel_error error;
    reel_status status = player_try(RECORD(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(32768),
                                           INT(1), INT(0), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), NONE),
                                    &error);
    cr_assert_eq(status, REEL_ERROR_UNSUPPORTED);
    cr_assert(strstr(error.message, "MAX_TEXTURE_SIZE of 32768"), "%s", error.message);
}
