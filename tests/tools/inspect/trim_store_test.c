/* Contents take the place of a long past. assert_trims sees to it that the pixels and the answers stay. */
#include "scene.h"

#include <criterion/criterion.h>

enum {
    FRAMES = 12
};

TestSuite(trim_store, .init = use_quick_renderer);

static void start_trail(scene *page) {
    CALL(&page->trace, enable, INT(GL_BLEND));
    CALL(&page->trace, blendColor, NUMBER(0.25), NUMBER(0.25), NUMBER(0.25), NUMBER(0.25));
    CALL(&page->trace, blendFunc, INT(GL_CONSTANT_COLOR), INT(GL_ONE_MINUS_CONSTANT_COLOR));
}

/* Draws into a target that is never cleared, and shows its texture. */
static void add_to_trail(scene *page, uint32_t target, uint32_t texture) {
    CALL(&page->trace, enable, INT(GL_BLEND));
    paint(page, target, page->trace.frames % 2 ? HALF : WHOLE);
    CALL(&page->trace, disable, INT(GL_BLEND));
    show(page, texture);
}

static void assert_stored(reel_trim_result result, uint64_t images, uint64_t buffers, uint64_t draws) {
    cr_assert_eq(result.stored_images, images, "%d images", (int)result.stored_images);
    cr_assert_eq(result.stored_buffers, buffers, "%d buffers", (int)result.stored_buffers);
    cr_assert_eq(result.setup_draws, draws, "%d draws", (int)result.setup_draws);
    cr_assert_not(result.has_long_past);
}

/* Patches with new data are kept for eight times the history. */
static reel_trim_result finish_patches(scene *page) {
    assert_stored(finish(page, "last"), 0, 0, 0);
    return assert_trims(page->trace.path, (trimming){"last", .history = 1});
}

static void ask_about_state(script *trace) {
    static const uint32_t names[] = {
        GL_VIEWPORT,         GL_COLOR_WRITEMASK,     GL_CURRENT_PROGRAM,     GL_ACTIVE_TEXTURE,
        GL_UNPACK_ALIGNMENT, GL_UNPACK_FLIP_Y_WEBGL, GL_TEXTURE_BINDING_2D,  GL_ARRAY_BUFFER_BINDING,
        GL_DITHER,           GL_SCISSOR_TEST,        GL_FRAMEBUFFER_BINDING,
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        CALL(trace, getParameter, INT(names[i]));
    }
    CALL(trace, getVertexAttrib, INT(7), INT(GL_VERTEX_ATTRIB_ARRAY_SIZE));
    CALL(trace, getVertexAttrib, INT(7), INT(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
    script_add(trace, RECORD_GIVING(INT(0), getError));
}

/* Each frame ends with state that would spoil an upload or a draw, and the next one asks about it. */
static void store_preserved_canvas(scene page) {
    script *trace = &page.trace;
    uint32_t other = script_make_target(trace, script_make_texture(trace, 1));
    start_trail(&page);
    CALL(trace, activeTexture, INT(GL_TEXTURE1));
    CALL(trace, pixelStorei, INT(GL_UNPACK_FLIP_Y_WEBGL), INT(1));
    CALL(trace, pixelStorei, INT(GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL), INT(1));
    CALL(trace, colorMask, BOOL(true), BOOL(true), BOOL(false), BOOL(true));
    CALL(trace, enable, INT(GL_SCISSOR_TEST));
    for (int frame = 0; frame < FRAMES; frame++) {
        ask_about_state(trace);
        CALL(trace, scissor, INT(frame % 4), INT(0), INT(4), INT(SIDE));
        CALL(trace, viewport, INT(0), INT(frame % 3), INT(SIDE), INT(SIDE));
        paint(&page, 0, HALF);
        CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(other));
        script_end_frame(trace);
    }
    assert_stored(finish(&page, "last"), 1, 0, 1);
}

Test(trim_store, a_preserved_canvas_is_drawn_from_a_texture_and_the_state_stays) {
    store_preserved_canvas(start_scene(true));
    store_preserved_canvas(start_webgl2_scene(true));
}

Test(trim_store, a_renderbuffer_is_too) {
    scene page = start_scene(false);
    script *trace = &page.trace;
    uint32_t texture = script_make_texture(trace, 1);
    uint32_t target = script_make_target(trace, 0);
    uint32_t renderbuffer = CREATE(trace, createRenderbuffer);
    CALL(trace, bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(renderbuffer));
    CALL(trace, renderbufferStorage, INT(GL_RENDERBUFFER), INT(GL_RGBA4), INT(SIDE), INT(SIDE));
    CALL(trace, framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), INT(GL_RENDERBUFFER),
         OBJECT(renderbuffer));
    start_trail(&page);
    for (int frame = 0; frame < FRAMES; frame++) {
        add_to_trail(&page, target, texture);
    }
    assert_stored(finish(&page, "last"), 1, 0, 1);
}

Test(trim_store, a_texture_is_uploaded_in_its_own_format) {
    static const uint32_t formats[] = {GL_R8,    GL_RGB8,    GL_SRGB8_ALPHA8,   GL_RGB565, GL_RGB5_A1,
                                       GL_RG16F, GL_RGBA32F, GL_R11F_G11F_B10F, GL_RG8I,   GL_RGBA16UI};
    scene page = start_webgl2_scene(false);
    script *trace = &page.trace;
    script_add(trace, RECORD_GIVING(BOOL(true), getExtension, STRING("EXT_color_buffer_float")));
    uint32_t targets[COUNT_OF(formats)];
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        uint32_t texture = CREATE(trace, createTexture);
        CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
        CALL(trace, texStorage2D, INT(GL_TEXTURE_2D), INT(1), INT(formats[i]), INT(FRAMES + 1), INT(2));
        targets[i] = script_make_target(trace, texture);
    }
    CALL(trace, enable, INT(GL_SCISSOR_TEST));
    for (int frame = 0; frame < FRAMES; frame++) {
        CALL(trace, scissor, INT(frame), INT(frame % 2), INT(1), INT(1));
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(targets[i]));
            const webgl_format *format = webgl_color_image(trace->session->context, 0).format;
            webgl_layout layout = webgl_plain_read_layout(format);
            if (layout.type == GL_INT) {
                CALL(trace, clearBufferiv, INT(GL_COLOR), INT(0), INTS(-frame, frame, 0, 0));
            } else if (layout.type == GL_UNSIGNED_INT) {
                CALL(trace, clearBufferuiv, INT(GL_COLOR), INT(0), UINTS(frame * 999, 1, 2, 3));
            } else {
                CALL(trace, clearBufferfv, INT(GL_COLOR), INT(0),
                     FLOATS((float)frame / 13, 0.3f, 1.7f, 0.6f));
            }
            CALL(
                trace, readPixels, INT(0), INT(0), INT(FRAMES), INT(2), INT(layout.format), INT(layout.type),
                value_bytes(api_array_type(layout.type), (float[FRAMES * 8]){0}, FRAMES * 8 * sizeof(float)));
        }
        script_end_frame(trace);
    }
    assert_stored(finish_patches(&page), COUNT_OF(formats), 0, 0);
}

/* Two textures are drawn from each other in turn, with mipmaps. A third was drawn once. */
static scene feedback_scene(int frames) {
    scene page = start_scene(false);
    script *trace = &page.trace;
    uint32_t textures[3];
    uint32_t targets[3];
    for (uint8_t i = 0; i < 3; i++) {
        textures[i] = script_make_texture(trace, 80 * i);
        targets[i] = script_make_target(trace, textures[i]);
        CALL(trace, generateMipmap, INT(GL_TEXTURE_2D));
        CALL(trace, texParameteri, INT(GL_TEXTURE_2D), INT(GL_TEXTURE_MIN_FILTER),
             INT(GL_NEAREST_MIPMAP_NEAREST));
    }
    paint(&page, targets[2], HALF);
    for (int frame = 0; frame < frames; frame++) {
        CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(targets[frame % 2]));
        CALL(trace, useProgram, OBJECT(page.textured.id));
        CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(textures[1 - frame % 2]));
        CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(WHOLE), INT(3));
        CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(textures[frame % 2]));
        CALL(trace, generateMipmap, INT(GL_TEXTURE_2D));
        show(&page, textures[2]);
    }
    return page;
}

Test(trim_store, feedback_is_stored_with_its_mipmaps_and_what_was_drawn_once_is_not) {
    enum {
        LEVELS = 4
    };
    scene page = feedback_scene(40);
    reel_trim_result early = finish(&page, "20");
    assert_stored(early, LEVELS, 0, 1);
    cr_assert_eq(assert_trims(page.trace.path, (trimming){"38"}).calls, early.calls);
    assert_stored(assert_trims(page.trace.path, (trimming){"18-19,last"}), 2 * LEVELS, 0, 1);
}

Test(trim_store, without_a_driver_the_draws_are_kept) {
    scene page = feedback_scene(20);
    script_close(&page.trace);
    reel_trim_result result = assert_trims(page.trace.path, (trimming){"last", .without_driver = true});
    cr_assert_eq(result.setup_draws, 1 + 19);
    cr_assert(result.needed_driver);
}

Test(trim_store, buffers_that_are_patched_without_end_are_stored) {
    scene page = start_scene(false);
    script *trace = &page.trace;
    CALL(trace, bufferData_size, INT(GL_ARRAY_BUFFER), INT(FRAMES * 8), INT(GL_DYNAMIC_DRAW));
    CALL(trace, bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(CREATE(trace, createBuffer)));
    CALL(trace, bufferData_size, INT(GL_ELEMENT_ARRAY_BUFFER), INT(FRAMES * 2), INT(GL_DYNAMIC_DRAW));
    for (int frame = 0; frame < FRAMES; frame++) {
        CALL(trace, bufferSubData, INT(GL_ARRAY_BUFFER), INT(frame * 8),
             FLOATS((float)frame / 6 - 1, (float)(frame % 3) - 1));
        CALL(trace, bufferSubData, INT(GL_ELEMENT_ARRAY_BUFFER), INT(frame * 2), SHORTS(frame));
        script_set_color(trace, &page.plain, 1, 1, 0);
        CALL(trace, drawElements, INT(GL_TRIANGLE_STRIP), INT(frame + 1), INT(GL_UNSIGNED_SHORT), INT(0));
        script_end_frame(trace);
        CALL(trace, discard);
    }
    assert_stored(finish_patches(&page), 0, 2, 0);
    cr_assert_eq(trimmed_count(REEL_OP_bufferSubData), 2 + 2);
}

Test(trim_store, a_buffer_is_stored_though_it_is_still_bound_for_transform_feedback) {
    scene page = start_webgl2_scene(false);
    script *trace = &page.trace;
    uint32_t program =
        script_attach_shaders(trace,
                              "#version 300 es\nin vec2 at; out vec2 moved; void main() { moved = at + 1.; }",
                              "#version 300 es\nvoid main() {}")
            .id;
    CALL(trace, transformFeedbackVaryings, OBJECT(program), JSON("[\"moved\"]"), INT(GL_INTERLEAVED_ATTRIBS));
    CALL(trace, linkProgram, OBJECT(program));
    CALL(trace, useProgram, OBJECT(program));
    uint32_t buffers[] = {script_make_triangles(trace), script_make_triangles(trace)};
    CALL(trace, enable, INT(GL_RASTERIZER_DISCARD));
    for (int frame = 0; frame < 2 * FRAMES; frame++) {
        CALL(trace, getIndexedParameter, INT(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE), INT(0));
        CALL(trace, bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(buffers[frame % 2]));
        CALL(trace, vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
        CALL(trace, bindBufferRange, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0),
             OBJECT(buffers[1 - frame % 2]), INT(0), INT(48));
        CALL(trace, getBufferSubData, INT(GL_ARRAY_BUFFER), INT(0), FLOATS(0, 0));
        CALL(trace, beginTransformFeedback, INT(GL_POINTS));
        CALL(trace, drawArrays, INT(GL_POINTS), INT(0), INT(6));
        CALL(trace, endTransformFeedback);
        script_end_frame(trace);
    }
    assert_stored(finish(&page, "last"), 0, 1, 0);
}

Test(trim_store, samples_cannot_be_stored_so_their_draws_are_kept) {
    scene page = start_webgl2_scene(false);
    script *trace = &page.trace;
    uint32_t texture = script_make_texture(trace, 1);
    uint32_t target = script_make_target(trace, 0);
    uint32_t samples = CREATE(trace, createRenderbuffer);
    CALL(trace, bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(samples));
    CALL(trace, renderbufferStorageMultisample, INT(GL_RENDERBUFFER), INT(4), INT(GL_RGBA8), INT(SIDE),
         INT(SIDE));
    CALL(trace, framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), INT(GL_RENDERBUFFER),
         OBJECT(samples));
    start_trail(&page);
    for (int frame = 0; frame < FRAMES; frame++) {
        add_to_trail(&page, target, texture);
    }
    reel_trim_result result = finish(&page, "last");
    cr_assert_eq(result.setup_draws, FRAMES - 1);
    cr_assert(result.has_long_past);
}
