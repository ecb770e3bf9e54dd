/* WebGL 2's textures and samplers, on a real driver. */
#include "support/player.h"

#include "api/formats.h"
#include "base/bytes.h"

static const uint32_t BLACK = 0x000000FF;
static const uint32_t RED = 0xFF0000FF;
static const uint32_t GREEN = 0x00FF00FF;
static const uint32_t WHITE = 0xFFFFFFFF;

static void start(void) {
    player_start(true, "{\"version\":2,\"attributes\":{\"antialias\":false}}");
    player_buffer(GL_ARRAY_BUFFER, FLOATS(-1, -1, 3, -1, -1, 3));
    RUN(vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
    RUN(enableVertexAttribArray, INT(0));
}

TestSuite(textures, .init = start, .fini = player_stop);

/* Uses a program that colours every pixel with `color`, which reads `image`. */
static void use(const char *sampler_type, const char *color) {
    static const char vertex[] = "#version 300 es\n"
                                 "in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }";
    bytes fragment = {0};
    bytes_printf(&fragment,
                 "#version 300 es\nprecision highp float; uniform highp %s image; out vec4 color;"
                 "void main() { color = vec4(%s); }",
                 sampler_type, color);
    RUN(useProgram, OBJECT(player_link(vertex, bytes_text(&fragment))));
    bytes_free(&fragment);
}

static uint32_t drawn(void) {
    DRAW(GL_NO_ERROR);
    return player_pixel(0, 0);
}

#define ASSERT_DRAWS(expected) cr_assert_eq(drawn(), expected, "it is %08x", drawn())

static void bind_new(uint32_t target) {
    RUN(bindTexture, INT(target), OBJECT(MAKE(createTexture)));
    RUN(texParameteri, INT(target), INT(GL_TEXTURE_MIN_FILTER), INT(GL_NEAREST_MIPMAP_NEAREST));
    RUN(texParameteri, INT(target), INT(GL_TEXTURE_MAG_FILTER), INT(GL_NEAREST));
}

static void set_parameter(uint32_t name, uint32_t value) {
    RUN(texParameteri, INT(GL_TEXTURE_2D), INT(name), INT(value));
}

Test(textures, new_storage_is_zero_with_a_depth_of_one) {
    ENABLE(EXT_texture_norm16);
    use("sampler2DArray", "texelFetch(image, ivec3(0, 0, 2), 1).rgb, 1");
    for (const webgl_format *row = webgl_formats; row < webgl_formats + WEBGL_FORMAT_COUNT; row++) {
        if (row->use == WEBGL_FOR_SIZED_IMAGES && row->component != GL_INT &&
            row->component != GL_UNSIGNED_INT) {
            bind_new(GL_TEXTURE_2D_ARRAY);
            RUN(texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(2), INT(row->format), INT(3), INT(3), INT(3));
            cr_assert_eq(drawn(), webgl_format_is_color(row) ? BLACK : RED, "%s",
                         reel_enum_name(row->format, REEL_GROUP_ENUM));
        }
    }
}

Test(textures, storage_larger_than_one_strip_is_initialised_to_its_end) {
    use("sampler2DArray", "texelFetch(image, ivec3(1023, 1099, 1), 0)");
    bind_new(GL_TEXTURE_2D_ARRAY);
    RUN(texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(1), INT(GL_DEPTH_COMPONENT32F), INT(1024), INT(1100),
        INT(2));
    ASSERT_DRAWS(RED);
}

Test(textures, unpack_parameters_select_the_texels_of_a_pixel_buffer) {
    uint8_t counting[64];
    for (size_t i = 0; i < sizeof counting; i++) {
        counting[i] = (uint8_t)i;
    }
    use("usampler3D", "vec4(texelFetch(image, ivec3(0, 0, 0), 0).r, texelFetch(image, ivec3(1, 0, 0), 0).r,"
                      "     texelFetch(image, ivec3(0, 1, 0), 0).r, texelFetch(image, ivec3(0, 0, 1), 0).r)"
                      " / 255.0");
    bind_new(GL_TEXTURE_3D);
    RUN(texStorage3D, INT(GL_TEXTURE_3D), INT(1), INT(GL_R8UI), INT(2), INT(2), INT(2));
    player_buffer(GL_PIXEL_UNPACK_BUFFER, value_bytes(REEL_TYPE_UINT8, counting, sizeof counting));
    RUN(pixelStorei, INT(GL_UNPACK_ROW_LENGTH), INT(3));
    RUN(pixelStorei, INT(GL_UNPACK_IMAGE_HEIGHT), INT(4));
    RUN(pixelStorei, INT(GL_UNPACK_SKIP_PIXELS), INT(1));
    RUN(pixelStorei, INT(GL_UNPACK_SKIP_ROWS), INT(2));
    RUN(pixelStorei, INT(GL_UNPACK_SKIP_IMAGES), INT(1));
    RUN(texSubImage3D_buffer, INT(GL_TEXTURE_3D), INT(0), INT(0), INT(0), INT(0), INT(2), INT(2), INT(2),
        INT(GL_RED_INTEGER), INT(GL_UNSIGNED_BYTE), INT(7));
    /* The first is at 7 + 16 + 2 * 4 + 1. */
    ASSERT_DRAWS(0x20212430);
}

Test(textures, a_sampler_replaces_the_parameters_until_it_is_deleted) {
    use("sampler2D", "texture(image, vec2(1.25, 0.5))");
    bind_new(GL_TEXTURE_2D);
    RUN(texStorage2D, INT(GL_TEXTURE_2D), INT(1), INT(GL_RG16F), INT(2), INT(1));
    RUN(texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(2), INT(1), INT(GL_RG), INT(GL_FLOAT),
        FLOATS(1, 0, 0, 1));
    uint32_t sampler = MAKE(createSampler);
    RUN(samplerParameteri, OBJECT(sampler), INT(GL_TEXTURE_WRAP_S), INT(GL_CLAMP_TO_EDGE));
    ASSERT_DRAWS(RED);
    RUN(bindSampler, INT(0), OBJECT(sampler));
    ASSERT_DRAWS(GREEN);
    RUN(deleteSampler, OBJECT(sampler));
    ASSERT_DRAWS(RED);
}

Test(textures, floats_that_a_sampler_would_filter_need_the_extension) {
    use("sampler2D", "texture(image, vec2(0.5))");
    bind_new(GL_TEXTURE_2D);
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_R32F), INT(1), INT(1), INT(0), INT(GL_RED),
        INT(GL_FLOAT), FLOATS(1));
    ASSERT_DRAWS(RED);
    RUN(bindSampler, INT(0), OBJECT(MAKE(createSampler)));
    ASSERT_DRAWS(BLACK);
    ENABLE(OES_texture_float_linear);
    ASSERT_DRAWS(RED);
}

Test(textures, depth_is_compared) {
    use("sampler2DShadow", "vec3(texture(image, vec3(0.5, 0.5, 0.25))), 1");
    bind_new(GL_TEXTURE_2D);
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_DEPTH_COMPONENT32F), INT(1), INT(1), INT(0),
        INT(GL_DEPTH_COMPONENT), INT(GL_FLOAT), FLOATS(0.5F));
    DRAW(GL_INVALID_OPERATION);
    set_parameter(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    set_parameter(GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    ASSERT_DRAWS(WHITE);
    set_parameter(GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
    ASSERT_DRAWS(BLACK);
}

Test(textures, stencil_is_sampled) {
    ENABLE(WEBGL_stencil_texturing);
    use("usampler2D", "float(texture(image, vec2(0.5)).r) / 255.0, 0, 0, 1");
    bind_new(GL_TEXTURE_2D);
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_DEPTH24_STENCIL8), INT(1), INT(1), INT(0),
        INT(GL_DEPTH_STENCIL), INT(GL_UNSIGNED_INT_24_8), UINTS(0x12345678));
    set_parameter(GL_DEPTH_STENCIL_TEXTURE_MODE_WEBGL, GL_STENCIL_INDEX_WEBGL);
    ASSERT_DRAWS(0x780000FF);
    /* Without stencil, the mode does not count. */
    use("sampler2D", "texture(image, vec2(0.5))");
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_DEPTH_COMPONENT16), INT(1), INT(1), INT(0),
        INT(GL_DEPTH_COMPONENT), INT(GL_UNSIGNED_SHORT), NONE);
    ASSERT_DRAWS(RED);
}

Test(textures, sized_and_unsized_levels_go_together) {
    use("sampler2D", "textureLod(image, vec2(0.5), 1.0)");
    bind_new(GL_TEXTURE_2D);
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA8), INT(2), INT(2), INT(0), INT(GL_RGBA),
        INT(GL_UNSIGNED_BYTE), NONE);
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(1), INT(GL_RGBA), INT(1), INT(1), INT(0), INT(GL_RGBA),
        INT(GL_UNSIGNED_BYTE), BYTES(0, 255, 0, 255));
    ASSERT_DRAWS(GREEN);
}

Test(textures, a_copy_reaches_one_layer_and_then_its_mipmaps) {
    RUN(clearColor, NUMBER(0), NUMBER(1), NUMBER(0), NUMBER(1));
    RUN(clear, INT(GL_COLOR_BUFFER_BIT));
    bind_new(GL_TEXTURE_2D_ARRAY);
    RUN(texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(2), INT(GL_RG8), INT(2), INT(2), INT(2));
    RUN(copyTexSubImage3D, INT(GL_TEXTURE_2D_ARRAY), INT(0), INT(0), INT(0), INT(1), INT(0), INT(0), INT(2),
        INT(2));
    RUN(generateMipmap, INT(GL_TEXTURE_2D_ARRAY));
    use("sampler2DArray",
        "texelFetch(image, ivec3(0, 0, 1), 1).g, texelFetch(image, ivec3(0, 0, 0), 1).g, 0, 1");
    ASSERT_DRAWS(RED);
}

Test(textures, compressed_storage_takes_blocks_by_layer) {
    ENABLE(WEBGL_compressed_texture_s3tc);
    use("sampler2DArray", "texelFetch(image, ivec3(0, 0, 1), 0) + texelFetch(image, ivec3(0, 0, 0), 0)");
    bind_new(GL_TEXTURE_2D_ARRAY);
    RUN(texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(3), INT(GL_COMPRESSED_RGB_S3TC_DXT1_EXT), INT(4), INT(4),
        INT(2));
    /* Every texel has the first colour, which is green in 5, 6 and 5 bits. */
    RUN(compressedTexSubImage3D, INT(GL_TEXTURE_2D_ARRAY), INT(0), INT(0), INT(0), INT(1), INT(4), INT(4),
        INT(1), INT(GL_COMPRESSED_RGB_S3TC_DXT1_EXT), BYTES(0xE0, 0x07, 0, 0, 0, 0, 0, 0));
    ASSERT_DRAWS(GREEN);
}
