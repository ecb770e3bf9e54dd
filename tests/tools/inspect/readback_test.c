#include "play/replayer.h"
#include "resolve/readback.h"
#include "script.h"

#include <criterion/criterion.h>

static script trace;
static reel_replayer *replayer;

static void set_up(void) {
    trace = script_open("images.reel", 0);
    script_context(&trace, false);
    const char *extensions[] = {"OES_texture_float", "EXT_sRGB", "WEBGL_compressed_texture_s3tc"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        script_add(&trace, RECORD_GIVING(BOOL(true), getExtension, STRING(extensions[i])));
    }
}

static void tear_down(void) {
    reel_replayer_destroy(replayer);
}

TestSuite(readback, .init = set_up, .fini = tear_down);

static void run(const reel_record *record) {
    const reel_effect *effect;
    reel_error error;
    cr_assert_eq(reel_replayer_execute(replayer, record, &effect, &error), REEL_OK, "%s", error.message);
    cr_assert_eq(effect->error, 0, "%s: %s", record->function->name, effect->reason);
}

static void replay(void) {
    script_close(&trace);
    reel_reader *reader;
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){0}, &replayer, NULL), REEL_OK);
    cr_assert_eq(reel_reader_open(&(reel_reader_desc){.path = trace.path}, &reader, NULL), REEL_OK);
    for (const reel_record *record; reel_reader_next(reader, &record, NULL) == REEL_OK;) {
        run(record);
    }
    reel_reader_destroy(reader);
}

static readback read_back(uint32_t id, uint32_t face, uint32_t level) {
    readback result;
    reel_error error;
    const webgl_object *object = map_get(&replayer->session->objects, id);
    cr_assert_eq(readback_image(replayer->session->context, object, face, level, &result, &error), REEL_OK,
                 "%s", error.message);
    return result;
}

/* `expected` is like 0xRRGGBBAA. */
static void assert_pixel(uint32_t id, uint32_t face, uint32_t level, size_t index, uint32_t expected) {
    readback result = read_back(id, face, level);
    cr_assert_lt(index * 4, picture_size(&result.image));
    const uint8_t *pixel = result.image.pixels + index * 4;
    uint32_t actual = (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
    cr_assert_eq(actual, expected, "object %u, face %u has %08x, not %08x", id, face, actual, expected);
    picture_free(&result.image);
}

static uint32_t one_texel(uint32_t format, uint32_t type, reel_value texel) {
    uint32_t texture = CREATE(&trace, createTexture);
    CALL(&trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
    CALL(&trace, texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(format), INT(1), INT(1), INT(0), INT(format),
         INT(type), texel);
    return texture;
}

Test(readback, reads_formats_that_cannot_be_drawn_to) {
    uint32_t luminance = one_texel(GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, BYTES(0x40, 0x80));
    uint32_t real = one_texel(GL_RGB, GL_FLOAT, FLOATS(7, 0.2f, -1));
    uint32_t srgb = one_texel(GL_SRGB_EXT, GL_UNSIGNED_BYTE, BYTES(0x05, 0x80, 0xF0));
    uint32_t compressed = one_texel(GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    CALL(&trace, compressedTexImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_COMPRESSED_RGB_S3TC_DXT1_EXT),
         INT(4), INT(4), INT(0), BYTES(0x00, 0xF8, 0, 0, 0, 0, 0, 0));
    replay();
    assert_pixel(luminance, 0, 0, 0, 0x40404080);
    assert_pixel(real, 0, 0, 0, 0xFF3300FF);
    assert_pixel(srgb, 0, 0, 0, 0x0580F0FF);
    assert_pixel(compressed, 0, 0, 15, 0xFF0000FF);
}

Test(readback, reads_each_face_and_level_the_way_it_was_uploaded) {
    uint32_t cube = CREATE(&trace, createTexture);
    CALL(&trace, bindTexture, INT(GL_TEXTURE_CUBE_MAP), OBJECT(cube));
    for (uint32_t face = 0; face < WEBGL_CUBE_FACES; face++) {
        CALL(&trace, texImage2D, INT(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face), INT(1), INT(GL_RGBA), INT(2),
             INT(2), INT(0), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
             BYTES(face, 0, 0, 0, face, 1, 0, 0, face, 2, 0, 0, face, 3, 0, 0));
    }
    replay();
    for (uint32_t face = 0; face < WEBGL_CUBE_FACES; face++) {
        for (uint32_t texel = 0; texel < 4; texel++) {
            assert_pixel(cube, face, 1, texel, face << 24 | texel << 16);
        }
    }
}

Test(readback, reads_renderbuffers_and_depth) {
    uint32_t formats[] = {GL_RGBA4, GL_DEPTH_COMPONENT16};
    uint32_t points[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    uint32_t renderbuffers[2];
    script_make_triangles(&trace);
    script_program program = script_make_program(&trace, false);
    script_set_color(&trace, &program, 0, 1, 0);
    CALL(&trace, enable, INT(GL_DEPTH_TEST));
    CALL(&trace, drawArrays, INT(GL_TRIANGLES), INT(3), INT(3));
    script_make_target(&trace, 0);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        renderbuffers[i] = CREATE(&trace, createRenderbuffer);
        CALL(&trace, bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(renderbuffers[i]));
        CALL(&trace, renderbufferStorage, INT(GL_RENDERBUFFER), INT(formats[i]), INT(SIDE), INT(SIDE));
        CALL(&trace, framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(points[i]), INT(GL_RENDERBUFFER),
             OBJECT(renderbuffers[i]));
    }
    CALL(&trace, drawArrays, INT(GL_TRIANGLES), INT(3), INT(3));
    replay();
    assert_pixel(renderbuffers[0], 0, 0, 0, 0x00FF00FF);
    uint32_t depth_buffers[] = {renderbuffers[1], 0};
    for (size_t i = 0; i < COUNT_OF(depth_buffers); i++) {
        assert_pixel(depth_buffers[i], 0, 0, 0, 0x000000FF);
        assert_pixel(depth_buffers[i], 0, 0, SIDE * SIDE - 1, 0xFFFFFFFF);
        readback depth = read_back(depth_buffers[i], 0, 0);
        cr_assert_float_eq(depth.nearest, 0.5 - 0.875 * 0.25 / 2, 1e-4);
        picture_free(&depth.image);
    }
}

Test(readback, neither_depends_on_the_state_nor_changes_it) {
    script_make_triangles(&trace);
    script_program program = script_make_program(&trace, true);
    script_set_color(&trace, &program, 1, 1, 1);
    uint32_t other = one_texel(GL_RGBA, GL_UNSIGNED_BYTE, BYTES(1, 2, 3, 4));
    uint32_t sampled = script_make_texture(&trace, 10);
    CALL(&trace, generateMipmap, INT(GL_TEXTURE_2D));
    CALL(&trace, texParameteri, INT(GL_TEXTURE_2D), INT(GL_TEXTURE_MIN_FILTER), INT(GL_LINEAR));
    CALL(&trace, activeTexture, INT(GL_TEXTURE3));
    CALL(&trace, enable, INT(GL_SCISSOR_TEST));
    CALL(&trace, scissor, INT(2), INT(2), INT(3), INT(3));
    CALL(&trace, colorMask, BOOL(true), BOOL(false), BOOL(true), BOOL(true));
    replay();
    uint8_t pictures[2][SIDE * SIDE * 4];
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        run(RECORD(clear, INT(GL_COLOR_BUFFER_BIT)));
        run(RECORD(drawArrays, INT(GL_TRIANGLES), INT(0), INT(3)));
        reel_canvas canvas;
        cr_assert_eq(reel_replayer_read_canvas(replayer, 1, &canvas, NULL), REEL_OK);
        memcpy(pictures[i], canvas.pixels, sizeof pictures[i]);
        assert_pixel(sampled, 0, 0, 0, 0x0A0B0C0D);
        readback smallest = read_back(sampled, 0, 3);
        picture_free(&smallest.image);
        assert_pixel(other, 0, 0, 0, 0x01020304);
        assert_pixel(0, 0, 0, 0, 0xFFFFFFFF);
    }
    cr_assert_neq(pictures[0][(3 * SIDE + 3) * 4], 0);
    cr_assert_arr_eq(pictures[0], pictures[1], sizeof pictures[0]);
}

static uint32_t bind_new_texture(uint32_t target) {
    uint32_t texture = CREATE(&trace, createTexture);
    CALL(&trace, bindTexture, INT(target), OBJECT(texture));
    return texture;
}

/* Three layers of one texel. */
static uint32_t three_layers(uint32_t target, uint32_t sized, webgl_layout layout, reel_value texels) {
    uint32_t texture = bind_new_texture(target);
    CALL(&trace, texImage3D, INT(target), INT(1), INT(sized), INT(1), INT(1), INT(3), INT(0),
         INT(layout.format), INT(layout.type), texels);
    return texture;
}

Test(readback, reads_each_layer_of_colours_integers_and_depths) {
    script_webgl2_context(&trace, false);
    uint32_t volume = three_layers(GL_TEXTURE_3D, GL_RGBA8, (webgl_layout){GL_RGBA, GL_UNSIGNED_BYTE},
                                   BYTES(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
    uint32_t counts =
        three_layers(GL_TEXTURE_2D_ARRAY, GL_RG16UI, (webgl_layout){GL_RG_INTEGER, GL_UNSIGNED_SHORT},
                     SHORTS(1, 2, 3, 4, 5, 600));
    int8_t signed_texels[] = {0, 0, 0, 0, 1, -2, 127, 4, 0, 0, 0, 0};
    uint32_t signs = three_layers(GL_TEXTURE_3D, GL_RGBA8I, (webgl_layout){GL_RGBA_INTEGER, GL_BYTE},
                                  value_bytes(REEL_TYPE_INT8, signed_texels, sizeof signed_texels));
    uint32_t shadows = three_layers(GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F,
                                    (webgl_layout){GL_DEPTH_COMPONENT, GL_FLOAT}, FLOATS(1, 1, 0.25f));
    CALL(&trace, texParameteri, INT(GL_TEXTURE_2D_ARRAY), INT(GL_TEXTURE_COMPARE_MODE),
         INT(GL_COMPARE_REF_TO_TEXTURE));
    replay();
    assert_pixel(volume, 0, 1, 0, 0x01020304);
    assert_pixel(volume, 1, 1, 0, 0x05060708);
    assert_pixel(volume, 2, 1, 0, 0x090A0B0C);
    cr_assert_null(read_back(volume, 3, 1).image.pixels);
    assert_pixel(counts, 1, 1, 0, 0x030400FF);
    assert_pixel(counts, 2, 1, 0, 0x05FF00FF);
    assert_pixel(signs, 1, 1, 0, 0x01007F04);
    assert_pixel(shadows, 1, 1, 0, 0xFFFFFFFF);
    readback depth = read_back(shadows, 2, 1);
    cr_assert_float_eq(depth.nearest, 0.25, 1e-6);
    picture_free(&depth.image);
}

static uint32_t attach_renderbuffer(uint32_t point, uint32_t samples, uint32_t format) {
    uint32_t renderbuffer = CREATE(&trace, createRenderbuffer);
    CALL(&trace, bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(renderbuffer));
    CALL(&trace, renderbufferStorageMultisample, INT(GL_RENDERBUFFER), INT(samples), INT(format), INT(SIDE),
         INT(SIDE));
    CALL(&trace, framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(point), INT(GL_RENDERBUFFER),
         OBJECT(renderbuffer));
    return renderbuffer;
}

Test(readback, reads_renderbuffers_of_integers_and_of_samples) {
    script_webgl2_context(&trace, false);
    script_make_target(&trace, 0);
    uint32_t integers = attach_renderbuffer(GL_COLOR_ATTACHMENT0, 0, GL_R32I);
    CALL(&trace, clearBufferiv, INT(GL_COLOR), INT(0), INTS(7, 0, 0, 0));
    uint32_t colors = attach_renderbuffer(GL_COLOR_ATTACHMENT0, 4, GL_RGBA8);
    uint32_t depths = attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, 4, GL_DEPTH24_STENCIL8);
    script_make_triangles(&trace);
    script_program program = script_make_program(&trace, false);
    script_set_color(&trace, &program, 0, 1, 0);
    CALL(&trace, enable, INT(GL_DEPTH_TEST));
    CALL(&trace, drawArrays, INT(GL_TRIANGLES), INT(3), INT(3));
    replay();
    assert_pixel(integers, 0, 0, 0, 0x070000FF);
    assert_pixel(colors, 0, 0, 0, 0x00FF00FF);
    assert_pixel(colors, 0, 0, SIDE - 1, 0x00800080);
    assert_pixel(depths, 0, 0, 0, 0x000000FF);
    assert_pixel(depths, 0, 0, SIDE * SIDE - 1, 0xFFFFFFFF);
}
