/* What trimming leaves out. assert_trims sees to it that the pixels stay. */
#include "scene.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <sys/stat.h>

TestSuite(trim_size, .init = use_quick_renderer);

static size_t size_of(const char *path) {
    struct stat file;
    cr_assert_eq(stat(path, &file), 0);
    return (size_t)file.st_size;
}

Test(trim_size, a_late_frame_is_about_as_large_as_its_live_resources) {
    enum {
        LIVE_SIDE = 128,
        LIVE_BYTES = LIVE_SIDE * LIVE_SIDE * 4
    };
    static uint32_t noise[LIVE_SIDE * LIVE_SIDE];
    uint64_t seed = 1;
    scene page = start_scene(false);
    script *trace = &page.trace;
    uint32_t texture = 0;
    for (int frame = 0; frame < 1000; frame++) {
        if (frame % 50 == 0) {
            for (size_t i = 0; i < COUNT_OF(noise); i++) {
                noise[i] = test_random(&seed);
            }
            CALL(trace, deleteTexture, OBJECT(texture));
            texture = script_make_texture(trace, 0);
            CALL(trace, texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(LIVE_SIDE), INT(LIVE_SIDE),
                 INT(0), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
                 value_bytes(REEL_TYPE_UINT8, noise, sizeof noise));
        }
        for (int i = 0; i < 10; i++) {
            CALL(trace, bufferSubData, INT(GL_ARRAY_BUFFER), INT(32), FLOATS((float)(frame + i) / 1000));
            paint(&page, 0, 3);
        }
        show(&page, texture);
        CALL(trace, discard);
    }
    reel_trim_result result = finish(&page, "990");
    cr_assert_eq(result.setup_draws, 0);
    cr_assert_lt(result.setup_calls, 50);
    cr_assert_gt(size_of(page.trace.path), 20 * LIVE_BYTES);
    cr_assert_lt(size_of(scratch_path("trimmed.reel")), LIVE_BYTES * 11 / 10);
}

Test(trim_size, keeps_the_one_earlier_draw_that_made_a_texture) {
    scene page = start_scene(false);
    uint32_t texture = script_make_texture(&page.trace, 7);
    uint32_t target = script_make_target(&page.trace, texture);
    script_make_texture(&page.trace, 99);
    for (int frame = 0; frame < 9; frame++) {
        if (frame % 3 == 0) {
            CALL(&page.trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(target));
            CALL(&page.trace, clear, INT(GL_COLOR_BUFFER_BIT));
            paint(&page, target, 3);
            CALL(&page.trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
            CALL(&page.trace, generateMipmap, INT(GL_TEXTURE_2D));
        }
        show(&page, texture);
    }
    cr_assert_eq(finish(&page, "8").setup_draws, 1);
    cr_assert_eq(trimmed_count(REEL_OP_createTexture), 1);
    cr_assert_eq(trimmed_count(REEL_OP_generateMipmap), 1);
}

static scene never_cleared_target(int first_vertex) {
    scene page = start_scene(false);
    uint32_t texture = script_make_texture(&page.trace, 7);
    uint32_t target = script_make_target(&page.trace, texture);
    for (int frame = 0; frame < 10; frame++) {
        paint(&page, target, frame == 2 ? 0 : first_vertex);
        show(&page, texture);
    }
    return page;
}

Test(trim_size, a_draw_that_fills_its_target_ends_the_targets_past) {
    scene page = never_cleared_target(0);
    reel_trim_result result = finish(&page, "last");
    cr_assert_eq(result.setup_draws, 0);
    cr_assert_not(result.needed_driver);

    result = assert_trims(page.trace.path, (trimming){"last", .without_driver = true});
    cr_assert_eq(result.setup_draws, 9);
    cr_assert(result.needed_driver);
}

Test(trim_size, a_draw_that_only_seems_to_fill_it_does_not) {
    scene page = never_cleared_target(3);
    script_close(&page.trace);
    reel_trim_result result = assert_trims(page.trace.path, (trimming){"last", .history = UINT32_MAX});
    cr_assert_geq(result.setup_draws, 7);
}

Test(trim_size, a_preserved_drawing_buffer_needs_the_draws_since_its_last_clear) {
    scene page = start_scene(true);
    CALL(&page.trace, enable, INT(GL_BLEND));
    CALL(&page.trace, blendFunc, INT(GL_ONE), INT(GL_SRC_COLOR));
    for (int frame = 0; frame < 10; frame++) {
        if (frame == 4) {
            CALL(&page.trace, clear, INT(GL_COLOR_BUFFER_BIT));
        }
        paint(&page, 0, 3);
        script_end_frame(&page.trace);
    }
    cr_assert_eq(finish(&page, "7").setup_draws, 3);
}

Test(trim_size, keeps_only_the_updates_that_still_show) {
    scene page = start_scene(false);
    uint32_t atlas = script_make_texture(&page.trace, 7);
    for (int frame = 0; frame < 40; frame++) {
        CALL(&page.trace, texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(frame % 4), INT(2), INT(1), INT(1),
             INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), BYTES(frame, 0, 0, 255));
        CALL(&page.trace, bufferSubData, INT(GL_ARRAY_BUFFER), INT(24 + frame % 3 * 8),
             FLOATS((float)frame, 0));
        show(&page, atlas);
    }
    finish(&page, "last");
    cr_assert_eq(trimmed_count(REEL_OP_texSubImage2D), 4);
    cr_assert_eq(trimmed_count(REEL_OP_bufferSubData), 3);
}

Test(trim_size, leaves_out_other_contexts_and_what_a_loss_took) {
    scene page = start_scene(false);
    show(&page, script_make_texture(&page.trace, 1));
    script_context(&page.trace, false);
    for (int life = 0; life < 2; life++) {
        CALL(&page.trace, contextLost);
        CALL(&page.trace, contextRestored, INT(SIDE), INT(SIDE));
        script_make_triangles(&page.trace);
        page.plain = script_make_program(&page.trace, false);
        for (int frame = 0; frame < 2; frame++) {
            CALL(&page.trace, discard);
            paint(&page, 0, 3);
            script_end_frame(&page.trace);
        }
    }
    finish(&page, "last");
    cr_assert_eq(trimmed_count(REEL_OP_createContext), 1);
    cr_assert_eq(trimmed_count(REEL_OP_createProgram), 1);
    cr_assert_eq(trimmed_count(REEL_OP_createTexture), 0);
}

Test(trim_size, an_earlier_mistake_is_left_out_with_the_getError_that_finds_it) {
    scene page = start_scene(false);
    CALL(&page.trace, enable, INT(GL_TEXTURE_2D));
    script_end_frame(&page.trace);
    CALL(&page.trace, lineWidth, NUMBER(-1));
    for (int i = 0; i < 3; i++) {
        script_add(&page.trace, RECORD_GIVING(INT(0), getError));
    }
    script_end_frame(&page.trace);
    finish(&page, "1");
    cr_assert_eq(trimmed_count(REEL_OP_enable), 0);
    cr_assert_eq(trimmed_count(REEL_OP_getError), 2);
}

Test(trim_size, drops_exactly_the_redundant_calls) {
    scene page = start_scene(false);
    uint32_t texture = script_make_texture(&page.trace, 7);
    for (int frame = 0; frame < 3; frame++) {
        show(&page, texture);
    }
    uint64_t calls = page.trace.calls;
    script_close(&page.trace);
    reel_trim_result result = assert_trims(page.trace.path, (trimming){.drop_redundant = true});

    /* Both bindings in each frame, and the program after the first. */
    cr_assert_eq(result.redundant_calls, 3 * 2 + 2);
    cr_assert_eq(result.calls, calls - result.redundant_calls);
    cr_assert_eq(result.frames, 3);
}

Test(trim_size, keeps_the_question_that_shows_a_sampler_to_be_dropped) {
    scene page = start_scene(false);
    script *trace = &page.trace;
    uint32_t shader = page.plain.shaders[REEL_FRAGMENT];
    CALL(trace, shaderSource, OBJECT(shader),
         STRING("precision highp float; uniform sampler2D shown; uniform samplerCube unseen; void main() {"
                "  vec4 lost = textureCube(unseen, vec3(1)); gl_FragColor = texture2D(shown, vec2(0));"
                "}"));
    CALL(trace, compileShader, OBJECT(shader));
    CALL(trace, linkProgram, OBJECT(page.plain.id));
    reel_record *question = RECORD(getUniformLocation, OBJECT(page.plain.id), STRING("unseen"));
    question->result = OBJECT(0);
    script_add(trace, question);
    script_make_texture(trace, 100);
    for (int frame = 0; frame < 2; frame++) {
        CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
        script_end_frame(trace);
    }
    finish(&page, "last");
    cr_assert_eq(trimmed_count(REEL_OP_getUniformLocation), 1);
}

Test(trim_size, leaves_out_the_players_input) {
    scene page = start_scene(false);
    CALL(&page.trace, input, JSON("{}"));
    paint(&page, 0, 3);
    script_end_frame(&page.trace);
    finish(&page, "0");
    cr_assert_eq(trimmed_count(REEL_OP_input), 0);
    cr_assert_eq(trimmed_count(REEL_OP_drawArrays), 1);
}
