/* A recorded picture reaches colour buffer 0 whatever the page's state, and leaves that state as it was. */
#include "base/error.h"
#include "support/player.h"

static const uint32_t RED = 0xFF0000FF;
static const uint32_t GREEN = 0x00FF00FF;
static const uint32_t WHITE = 0xFFFFFFFF;

static const struct {
    reel_image size;
    uint8_t pixels[8];
} green_below_red = {{1, 2}, {0, 255, 0, 255, 255, 0, 0, 255}};

#define PICTURE value_bytes(REEL_TYPE_IMAGE, &green_below_red, sizeof green_below_red)

static void start(void) {
    player_start(true, NULL);
}

TestSuite(painting, .init = start, .fini = player_stop);

static void assert_picture(void) {
    ASSERT_PIXEL(0, 0, GREEN);
    ASSERT_PIXEL(0, PLAYER_SIDE - 1, RED);
}

static void clear_to_white(void) {
    RUN(clearColor, NUMBER(1), NUMBER(1), NUMBER(1), NUMBER(1));
    RUN(clear, INT(GL_COLOR_BUFFER_BIT));
}

Test(painting, ignores_the_clip_origin) {
    ENABLE(EXT_clip_control);
    RUN(clipControlEXT, INT(GL_UPPER_LEFT_EXT), INT(GL_ZERO_TO_ONE_EXT));
    RUN(earlierPicture, PICTURE);
    assert_picture();

    player_scene("", "gl_FragColor = vec4(step(0.5, place.y));");
    DRAW(GL_NO_ERROR);
    ASSERT_PIXEL(0, 0, WHITE);
}

Test(painting, reaches_a_canvas_that_is_not_drawn_to) {
    ENABLE(WEBGL_draw_buffers);
    RUN(drawBuffersWEBGL, UINTS(GL_NONE));
    RUN(earlierPicture, PICTURE);
    clear_to_white();
    assert_picture();
}

Test(painting, reaches_only_the_first_attachment) {
    ENABLE(WEBGL_draw_buffers);
    uint32_t second = player_texture(PLAYER_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    player_target(player_texture(PLAYER_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NONE));
    RUN(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0 + 1), INT(GL_TEXTURE_2D),
        OBJECT(second), INT(0));
    RUN(drawBuffersWEBGL, UINTS(GL_NONE, GL_COLOR_ATTACHMENT0 + 1));
    RUN(earlierPicture, PICTURE);
    clear_to_white();
    assert_picture();
    player_target(second);
    ASSERT_PIXEL(0, 0, WHITE);
}

/* Few OpenGL ES drivers have polygon modes. */
Test(desktop_painting, ignores_the_polygon_mode) {
    const reel_record *records[] = {
        RECORD(createContext, OBJECT(PLAYER_CONTEXT), INT(PLAYER_SIDE), INT(PLAYER_SIDE),
               JSON("{\"attributes\":{\"antialias\":false}}")),
        RECORD_GIVING(BOOL(true), getExtension, STRING("WEBGL_polygon_mode")),
        RECORD(polygonModeWEBGL, INT(GL_FRONT_AND_BACK), INT(GL_LINE_WEBGL)),
        RECORD(earlierPicture, PICTURE),
    };
    reel_replayer *replayer;
    reel_error error;
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){.desktop_gl = true}, &replayer, &error), REEL_OK,
                 "%s", error.message);
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        cr_assert_eq(reel_replayer_execute(replayer, records[i], NULL, &error), REEL_OK, "%s", error.message);
    }
    reel_canvas canvas;
    cr_assert_eq(reel_replayer_read_canvas(replayer, PLAYER_CONTEXT, &canvas, &error), REEL_OK, "%s",
                 error.message);
    for (size_t i = 0; i < (size_t)canvas.width * canvas.height; i++) {
        cr_assert_eq(canvas.pixels[4 * i + 3], UINT8_MAX, "pixel %zu is not painted", i);
    }
    reel_replayer_destroy(replayer);
}

static int64_t sees_samples(bool with_draw) {
    uint32_t query = MAKE(createQuery);
    RUN(beginQuery, INT(GL_ANY_SAMPLES_PASSED), OBJECT(query));
    if (with_draw) {
        DRAW(GL_NO_ERROR);
    }
    RUN(earlierPicture, PICTURE);
    RUN(endQuery, INT(GL_ANY_SAMPLES_PASSED));
    reel_record *result = RECORD_GIVING(INT(1), getQueryParameter, OBJECT(query), INT(GL_QUERY_RESULT));
    return player_run(result, GL_NO_ERROR, __FILE__, __LINE__)->result.integer;
}

Test(painting_in_webgl_2, is_neither_discarded_nor_counted, .fini = player_stop) {
    player_start(true, "{\"version\":2}");
    player_scene("", "gl_FragColor = vec4(1);");
    cr_assert_eq(sees_samples(true), 1);
    clear_to_white();
    RUN(enable, INT(GL_RASTERIZER_DISCARD));
    RUN(bindSampler, INT(0), OBJECT(MAKE(createSampler)));
    DRAW(GL_NO_ERROR);
    cr_assert_eq(sees_samples(false), 0);
    assert_picture();
}
