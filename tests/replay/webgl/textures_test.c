/* The rules of WebGL 2's textures and samplers, with no GL. */
#include "replay/webgl/alone.h"

#include "webgl/images/pixels.h"

static const uint8_t zeros[256];

#define ZEROS(size) value_bytes(REEL_TYPE_UINT8, zeros, size)

static void start(void) {
    webgl_profile profile = webgl_usual_profile();
    profile.version = 2;
    alone_start_with(&profile);
}

TestSuite(textures, .init = start, .fini = player_stop);

static uint32_t bind_new(uint32_t target) {
    uint32_t texture = MAKE(createTexture);
    RUN(bindTexture, INT(target), OBJECT(texture));
    return texture;
}

static void define(uint32_t error, uint32_t internal_format, uint32_t format, uint32_t type,
                   reel_value data) {
    RAISES(error, texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(internal_format), INT(2), INT(2), INT(0),
           INT(format), INT(type), data);
}

static void define_level(uint32_t error, int level, int side) {
    RAISES(error, texImage2D, INT(GL_TEXTURE_2D), INT(level), INT(GL_RGBA8), INT(side), INT(side), INT(0),
           INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), NONE);
}

static void define_volume(uint32_t error, reel_value data) {
    RAISES(error, texImage3D, INT(GL_TEXTURE_3D), INT(0), INT(GL_R8), INT(2), INT(2), INT(2), INT(0),
           INT(GL_RED), INT(GL_UNSIGNED_BYTE), data);
}

static void update(uint32_t error, uint32_t format, uint32_t type, reel_value data) {
    RAISES(error, texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(1), INT(1), INT(format),
           INT(type), data);
}

static void store(uint32_t error, int levels, uint32_t format, int side) {
    RAISES(error, texStorage2D, INT(GL_TEXTURE_2D), INT(levels), INT(format), INT(side), INT(side));
}

static void set_parameter(uint32_t error, uint32_t name, int value) {
    RAISES(error, texParameteri, INT(GL_TEXTURE_2D), INT(name), INT(value));
}

static void set_unpack(uint32_t name, int value) {
    RUN(pixelStorei, INT(name), INT(value));
}

static const webgl_texture *bound_2d(void) {
    return alone_session->context->units[0].textures[WEBGL_TEXTURE_2D];
}

static bool is_sampled(void) {
    return webgl_texture_is_sampled(alone_session->context, bound_2d(),
                                    alone_session->context->units[0].sampler);
}

Test(textures, every_sized_format_takes_its_own_layout) {
    ENABLE(EXT_texture_norm16);
    bind_new(GL_TEXTURE_2D);
    size_t count = 0;
    for (const webgl_format *row = webgl_formats; row < webgl_formats + WEBGL_FORMAT_COUNT; row++) {
        if (row->use == WEBGL_FOR_SIZED_IMAGES && row->channels != WEBGL_STENCIL) {
            webgl_layout own = webgl_own_layout(row);
            cr_assert_eq(webgl_layout_size(own), row->size, "%s",
                         reel_enum_name(row->format, REEL_GROUP_ENUM));
            define(GL_NO_ERROR, row->format, own.format, own.type, NONE);
            count++;
        }
    }
    /* Table 3.2 of ES 3.0 has 49 colour formats and 5 with depth, and the extension adds 8. */
    cr_assert_eq(count, 62);
}

Test(textures, refuse_formats_and_types_that_do_not_go_together) {
    bind_new(GL_TEXTURE_2D);
    define(GL_INVALID_OPERATION, GL_RGBA8, GL_RGBA, GL_FLOAT, NONE);
    define(GL_INVALID_OPERATION, GL_RGBA8UI, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    define(GL_INVALID_OPERATION, GL_RGBA, GL_RGBA, GL_FLOAT, NONE);
    define(GL_INVALID_ENUM, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT_OES, NONE);
    define(GL_INVALID_VALUE, GL_RED, GL_RED, GL_UNSIGNED_BYTE, NONE);
    define(GL_INVALID_VALUE, GL_R16_EXT, GL_RED, GL_UNSIGNED_SHORT, NONE);
    define(GL_INVALID_OPERATION, GL_R8I, GL_RED_INTEGER, GL_BYTE, ZEROS(8));
    define(GL_INVALID_OPERATION, GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV,
           UINTS(0, 0, 0, 0, 0, 0, 0, 0));
}

Test(textures, are_updated_in_any_type_that_their_format_takes) {
    bind_new(GL_TEXTURE_2D);
    define(GL_NO_ERROR, GL_R16F, GL_RED, GL_HALF_FLOAT, NONE);
    update(GL_NO_ERROR, GL_RED, GL_FLOAT, FLOATS(1));
    update(GL_INVALID_OPERATION, GL_RED, GL_UNSIGNED_BYTE, BYTES(1));
    define(GL_NO_ERROR, GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    update(GL_INVALID_OPERATION, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, SHORTS(1));
}

Test(textures, need_the_bytes_that_the_unpack_parameters_reach) {
    bind_new(GL_TEXTURE_3D);
    set_unpack(GL_UNPACK_ROW_LENGTH, 5);
    set_unpack(GL_UNPACK_IMAGE_HEIGHT, 3);
    set_unpack(GL_UNPACK_SKIP_PIXELS, 3);
    set_unpack(GL_UNPACK_SKIP_ROWS, 1);
    set_unpack(GL_UNPACK_SKIP_IMAGES, 1);
    /* Rows take 8 bytes and images 24: two images, two rows and five pixels. */
    define_volume(GL_NO_ERROR, ZEROS(69));
    define_volume(GL_INVALID_OPERATION, ZEROS(68));
    set_unpack(GL_UNPACK_SKIP_ROWS, 2);
    define_volume(GL_INVALID_OPERATION, ZEROS(256));
    set_unpack(GL_UNPACK_SKIP_ROWS, 0);
    set_unpack(GL_UNPACK_SKIP_PIXELS, 4);
    define_volume(GL_INVALID_OPERATION, ZEROS(256));
    define_volume(GL_NO_ERROR, NONE);
}

Test(textures, survive_huge_unpack_parameters) {
    bind_new(GL_TEXTURE_3D);
    set_unpack(GL_UNPACK_ROW_LENGTH, INT32_MAX);
    set_unpack(GL_UNPACK_IMAGE_HEIGHT, INT32_MAX);
    set_unpack(GL_UNPACK_SKIP_IMAGES, INT32_MAX);
    define_volume(GL_INVALID_VALUE, ZEROS(256));
}

Test(textures, with_layers_are_not_flipped) {
    bind_new(GL_TEXTURE_3D);
    set_unpack(GL_UNPACK_FLIP_Y_WEBGL, 1);
    define_volume(GL_INVALID_OPERATION, ZEROS(256));
    define_volume(GL_NO_ERROR, NONE);
}

static void define_from_buffer(uint32_t error, int64_t offset) {
    RAISES(error, texImage2D_buffer, INT(GL_TEXTURE_2D), INT(0), INT(GL_R32F), INT(2), INT(2), INT(0),
           INT(GL_RED), INT(GL_FLOAT), INT(offset));
}

Test(textures, come_from_a_pixel_buffer_exactly_when_one_is_bound) {
    bind_new(GL_TEXTURE_2D);
    define_from_buffer(GL_INVALID_OPERATION, 0);
    player_buffer(GL_PIXEL_UNPACK_BUFFER, ZEROS(20));
    define(GL_INVALID_OPERATION, GL_R32F, GL_RED, GL_FLOAT, NONE);
    define_from_buffer(GL_NO_ERROR, 4);
    define_from_buffer(GL_INVALID_OPERATION, 8);
    define_from_buffer(GL_INVALID_OPERATION, 2);
    define_from_buffer(GL_INVALID_VALUE, -4);
}

Test(textures, with_storage_are_immutable) {
    bind_new(GL_TEXTURE_2D);
    store(GL_INVALID_ENUM, 1, GL_RGBA, 4);
    store(GL_INVALID_VALUE, 0, GL_RGBA8, 4);
    store(GL_INVALID_VALUE, 1, GL_RGBA8, 0);
    store(GL_INVALID_OPERATION, 4, GL_RGBA8, 7);
    store(GL_NO_ERROR, 2, GL_RGBA8, 7);
    cr_assert_eq(ANSWER(getTexParameter, INT(GL_TEXTURE_2D), INT(GL_TEXTURE_IMMUTABLE_LEVELS)), 2);
    cr_assert(is_sampled());
    store(GL_INVALID_OPERATION, 2, GL_RGBA8, 7);
    define_level(GL_INVALID_OPERATION, 0, 7);
    set_parameter(GL_NO_ERROR, GL_TEXTURE_BASE_LEVEL, 100);
    cr_assert(is_sampled());
    cr_assert_eq(bound_2d()->first_level, 1);
}

Test(textures, are_complete_from_the_base_level_to_the_max_level) {
    bind_new(GL_TEXTURE_2D);
    define_level(GL_NO_ERROR, 2, 7);
    define_level(GL_NO_ERROR, 3, 3);
    set_parameter(GL_NO_ERROR, GL_TEXTURE_BASE_LEVEL, 2);
    cr_assert_not(is_sampled());
    cr_assert_not(webgl_level_is_attachable(bound_2d(), 3));
    set_parameter(GL_NO_ERROR, GL_TEXTURE_MAX_LEVEL, 3);
    cr_assert(is_sampled());
    cr_assert(webgl_level_is_attachable(bound_2d(), 3));
    set_parameter(GL_NO_ERROR, GL_TEXTURE_BASE_LEVEL, INT32_MAX);
    cr_assert_not(is_sampled());
    RAISES(GL_INVALID_OPERATION, generateMipmap, INT(GL_TEXTURE_2D));
    set_parameter(GL_INVALID_VALUE, GL_TEXTURE_BASE_LEVEL, -1);
}

Test(textures, get_mipmaps_only_in_formats_that_are_filtered_and_drawn_to) {
    bind_new(GL_TEXTURE_2D);
    define(GL_NO_ERROR, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, NONE);
    RAISES(GL_INVALID_OPERATION, generateMipmap, INT(GL_TEXTURE_2D));
    define(GL_NO_ERROR, GL_R16F, GL_RED, GL_FLOAT, NONE);
    RAISES(GL_INVALID_OPERATION, generateMipmap, INT(GL_TEXTURE_2D));
    ENABLE(EXT_color_buffer_half_float);
    RUN(generateMipmap, INT(GL_TEXTURE_2D));
    cr_assert(is_sampled());
}

Test(textures, are_compressed_in_layers_only_where_the_format_allows) {
    ENABLE(WEBGL_compressed_texture_etc);
    bind_new(GL_TEXTURE_2D_ARRAY);
    bind_new(GL_TEXTURE_3D);
    RUN(compressedTexImage3D, INT(GL_TEXTURE_2D_ARRAY), INT(0), INT(GL_COMPRESSED_RGB8_ETC2), INT(4), INT(4),
        INT(3), INT(0), ZEROS(24));
    RAISES(GL_INVALID_VALUE, compressedTexSubImage3D, INT(GL_TEXTURE_2D_ARRAY), INT(0), INT(0), INT(0),
           INT(2), INT(4), INT(4), INT(2), INT(GL_COMPRESSED_RGB8_ETC2), ZEROS(16));
    RAISES(GL_INVALID_OPERATION, compressedTexImage3D, INT(GL_TEXTURE_3D), INT(0),
           INT(GL_COMPRESSED_RGB8_ETC2), INT(4), INT(4), INT(3), INT(0), ZEROS(24));
}

Test(textures, report_a_missing_level_before_the_size_of_compressed_data) {
    ENABLE(WEBGL_compressed_texture_etc);
    bind_new(GL_TEXTURE_2D);
    RAISES(GL_INVALID_OPERATION, compressedTexSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(4),
           INT(4), INT(GL_COMPRESSED_RGB8_ETC2), ZEROS(1));
}

static void copy(uint32_t error, uint32_t format) {
    RAISES(error, copyTexImage2D, INT(GL_TEXTURE_2D), INT(0), INT(format), INT(0), INT(0), INT(2), INT(2),
           INT(0));
}

Test(textures, are_copied_to_like_formats) {
    bind_new(GL_TEXTURE_2D);
    copy(GL_NO_ERROR, GL_RG8);
    copy(GL_NO_ERROR, GL_LUMINANCE);
    copy(GL_INVALID_OPERATION, GL_RGB565);
    copy(GL_INVALID_OPERATION, GL_RGBA8UI);
    copy(GL_INVALID_OPERATION, GL_SRGB8_ALPHA8);
    copy(GL_INVALID_ENUM, GL_DEPTH_COMPONENT16);
}

Test(textures, are_copied_between_their_layers) {
    uint32_t texture = bind_new(GL_TEXTURE_3D);
    define_volume(GL_NO_ERROR, NONE);
    RUN(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(MAKE(createFramebuffer)));
    RUN(framebufferTextureLayer, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), OBJECT(texture), INT(0),
        INT(1));
    static const uint32_t errors[] = {GL_NO_ERROR, GL_INVALID_OPERATION, GL_INVALID_VALUE};
    for (int layer = 0; layer < 3; layer++) {
        RAISES(errors[layer], copyTexSubImage3D, INT(GL_TEXTURE_3D), INT(0), INT(0), INT(0), INT(layer),
               INT(0), INT(0), INT(2), INT(2));
    }
}

Test(textures, are_sampled_as_the_sampler_of_their_unit_says) {
    bind_new(GL_TEXTURE_2D);
    define_level(GL_NO_ERROR, 0, 2);
    uint32_t sampler = MAKE(createSampler);
    cr_assert(ANSWER(isSampler, OBJECT(sampler)));
    RUN(samplerParameteri, OBJECT(sampler), INT(GL_TEXTURE_MIN_FILTER), INT(GL_LINEAR));
    RUN(samplerParameterf, OBJECT(sampler), INT(GL_TEXTURE_MIN_LOD), NUMBER(0.5));
    cr_assert_eq(RUN(getSamplerParameter, OBJECT(sampler), INT(GL_TEXTURE_MIN_LOD))->result.number, 0.5);
    RAISES(GL_INVALID_ENUM, samplerParameteri, OBJECT(sampler), INT(GL_TEXTURE_BASE_LEVEL), INT(0));
    RAISES(GL_INVALID_VALUE, bindSampler, INT(WEBGL_MAX_TEXTURE_UNITS), OBJECT(sampler));
    cr_assert_not(is_sampled());
    RUN(bindSampler, INT(0), OBJECT(sampler));
    cr_assert_eq(ANSWER(getParameter, INT(GL_SAMPLER_BINDING)), sampler);
    cr_assert(is_sampled());
    RUN(deleteSampler, OBJECT(sampler));
    cr_assert_eq(ANSWER(getParameter, INT(GL_SAMPLER_BINDING)), 0);
    cr_assert_not(is_sampled());
}

Test(textures, must_suit_the_type_of_sampler) {
    player_scene("uniform sampler2D image;", "gl_FragColor = texture2D(image, place);");
    bind_new(GL_TEXTURE_2D);
    DRAW(GL_NO_ERROR);
    define(GL_NO_ERROR, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, NONE);
    DRAW(GL_INVALID_OPERATION);
    define(GL_NO_ERROR, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NONE);
    DRAW(GL_NO_ERROR);
    set_parameter(GL_NO_ERROR, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    DRAW(GL_INVALID_OPERATION);
}

Test(textures, may_be_drawn_to_at_a_level_that_is_not_sampled) {
    player_scene("uniform sampler2D image;", "gl_FragColor = texture2D(image, place);");
    uint32_t texture = bind_new(GL_TEXTURE_2D);
    store(GL_NO_ERROR, 2, GL_RGBA8, 2);
    player_target(texture);
    DRAW(GL_INVALID_OPERATION);
    set_parameter(GL_NO_ERROR, GL_TEXTURE_BASE_LEVEL, 1);
    DRAW(GL_NO_ERROR);
}

Test(textures, are_premultiplied_in_every_type) {
    uint16_t shorts[] = {1000, 0, 65535, 32768};
    int8_t signed_bytes[] = {-128, 100, 0, -128};
    uint16_t halves[] = {0x3C01, 0, 0, 0x3A00}; /* 1025 / 1024 of 0.75 is 1537.5 / 2048. */
    uint32_t packed = 1U << 30 | 900 << 10 | 300;
    pixels_premultiply((webgl_layout){GL_RGBA_INTEGER, GL_UNSIGNED_SHORT}, (uint8_t *)shorts, 1);
    pixels_premultiply((webgl_layout){GL_RGBA, GL_BYTE}, (uint8_t *)signed_bytes, 1);
    pixels_premultiply((webgl_layout){GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV}, (uint8_t *)&packed, 1);
    pixels_premultiply((webgl_layout){GL_RGBA, GL_HALF_FLOAT}, (uint8_t *)halves, 1);
    cr_assert_eq(halves[0], 0x3A01);
    cr_assert_arr_eq(shorts, ((uint16_t[]){500, 0, 32768, 32768}), sizeof shorts);
    cr_assert_arr_eq(signed_bytes, ((int8_t[]){127, -100, 0, -128}), sizeof signed_bytes);
    cr_assert_eq(packed, 1U << 30 | 300 << 10 | 100);
}

Test(textures_of_webgl_1, have_none_of_this, .init = alone_start, .fini = player_stop) {
    RAISES(GL_INVALID_ENUM, bindTexture, INT(GL_TEXTURE_3D), OBJECT(0));
    RAISES(GL_INVALID_ENUM, getParameter, INT(GL_TEXTURE_BINDING_2D_ARRAY));
    RAISES(GL_INVALID_ENUM, getParameter, INT(GL_SAMPLER_BINDING));
    bind_new(GL_TEXTURE_2D);
    define(GL_INVALID_VALUE, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    copy(GL_INVALID_ENUM, GL_RGBA8);
    set_parameter(GL_INVALID_ENUM, GL_TEXTURE_BASE_LEVEL, 0);
}
