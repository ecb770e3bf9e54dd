/* What a replay takes from a recording, and what it does not. */
#include "support/player.h"

static void start(void) {
    player_start(false, NULL);
}

TestSuite(choices, .init = start, .fini = player_stop);

#define GIVEN(value, ...) player_run(RECORD_GIVING(value, __VA_ARGS__), GL_NO_ERROR, __FILE__, __LINE__)

Test(choices, does_not_echo_a_recorded_error) {
    reel_record *record = RECORD_GIVING(INT(GL_INVALID_VALUE), getError);
    cr_assert_eq(player_run(record, GL_NO_ERROR, __FILE__, __LINE__)->result.integer, GL_NO_ERROR);
}

Test(recording, gives_the_extensions_and_limits, .fini = player_stop) {
    player_start(false, "{\"extensions\":[\"EXT_sRGB\"],\"parameters\":{\"MAX_VERTEX_ATTRIBS\":8}}");
    ENABLE(EXT_sRGB);
    cr_assert_not(ANSWER(getExtension, STRING("OES_texture_float")));
    RUN(enableVertexAttribArray, INT(7));
    RAISES(GL_INVALID_VALUE, enableVertexAttribArray, INT(8));
}

Test(choices, take_pending_errors_in_the_recorded_order) {
    RAISES(GL_INVALID_ENUM, cullFace, INT(0));
    RAISES(GL_INVALID_VALUE, lineWidth, NUMBER(0));
    cr_assert_eq(GIVEN(INT(GL_INVALID_VALUE), getError)->result.integer, GL_INVALID_VALUE);
    cr_assert_eq(GIVEN(INT(GL_INVALID_VALUE), getError)->result.integer, GL_INVALID_ENUM);
}

Test(choices, take_a_list_in_another_order_but_not_another_list) {
    uint32_t program = player_link(NULL, "void main() {}");
    const uint32_t *ids = GIVEN(ARRAY(REEL_TYPE_OBJECTS, uint32_t, program + 2, program + 1),
                                getAttachedShaders, OBJECT(program))
                              ->result.data;
    cr_assert(ids[0] == program + 2 && ids[1] == program + 1);
    ids = GIVEN(ARRAY(REEL_TYPE_OBJECTS, uint32_t, program + 2, program + 2), getAttachedShaders,
                OBJECT(program))
              ->result.data;
    cr_assert(ids[0] == program + 1 && ids[1] == program + 2);
}

Test(choices, give_a_location_to_a_uniform_that_main_never_reads) {
    uint32_t program = player_scene("uniform float unread;", "gl_FragColor = vec4(1);");
    uint32_t location = MAKE(getUniformLocation, OBJECT(program), STRING("unread"));
    RUN(uniform1f, OBJECT(location), NUMBER(2));
    cr_assert_eq(RUN(getUniform, OBJECT(program), OBJECT(location))->result.number, 2);
}

Test(choices, ask_nothing_of_a_sampler_that_was_dropped) {
    uint32_t program =
        player_scene("uniform sampler2D shown; uniform samplerCube unseen;",
                     "vec4 lost = textureCube(unseen, vec3(1)); gl_FragColor = texture2D(shown, place);");
    DRAW(GL_INVALID_OPERATION);
    GIVEN(OBJECT(0), getUniformLocation, OBJECT(program), STRING("unseen"));
    DRAW(GL_NO_ERROR);
}

Test(choices, point_to_the_recorded_pixels_that_lie_inside_the_framebuffer) {
    static const uint8_t pixels[16];
    const reel_pixels_read *read = RUN(readPixels, INT(-1), INT(-1), INT(2), INT(2), INT(GL_RGBA),
                                       INT(GL_UNSIGNED_BYTE), value_bytes(REEL_TYPE_UINT8, pixels, 16))
                                       ->read;
    cr_assert(read->width == 1 && read->height == 1 && read->recorded == pixels + 12);
}

static int64_t samples_for(int asked) {
    RUN(renderbufferStorageMultisample, INT(GL_RENDERBUFFER), INT(asked), INT(GL_RGBA8), INT(1), INT(1));
    return ANSWER(getRenderbufferParameter, INT(GL_RENDERBUFFER), INT(GL_RENDERBUFFER_SAMPLES));
}

Test(recording, gives_the_sample_counts_if_they_reach_the_limit, .fini = player_stop) {
    player_start(false, "{\"version\":2,\"sampleCounts\":[8,2],\"parameters\":{\"MAX_SAMPLES\":8}}");
    player_renderbuffer(GL_RGBA8, 1);
    cr_assert(samples_for(1) == 2 && samples_for(3) == 8);
    GIVEN(INTS(4), getInternalformatParameter, INT(GL_RENDERBUFFER), INT(GL_RGBA8), INT(GL_SAMPLES));
    cr_assert_eq(samples_for(3), 8);
    GIVEN(INTS(8, 4), getInternalformatParameter, INT(GL_RENDERBUFFER), INT(GL_RGBA8), INT(GL_SAMPLES));
    cr_assert_eq(samples_for(1), 4);
}

Test(choices, a_failure_names_its_record) {
    player_buffer(GL_ARRAY_BUFFER, FLOATS(1));
    reel_error error;
    player_try(RECORD(bufferData_size, INT(GL_ARRAY_BUFFER), INT(INT32_MAX), INT(GL_STATIC_DRAW)), &error);
    cr_assert(strstr(error.message, "(bufferData)") && strstr(error.message, "limit"), "%s", error.message);
}
