/* What a profile decides, and the answers that the implementation chooses for itself. */
#include "replay/webgl/alone.h"

#include "base/json_reader.h"

static void start_small(void) {
    webgl_profile profile = webgl_usual_profile();
    for (const webgl_limit *limit = webgl_limits; limit->name; limit++) {
        webgl_set_limit(&profile, limit, limit->least);
    }
    profile.extensions = (uint64_t)1 << API_OES_texture_float | (uint64_t)1 << API_WEBGL_color_buffer_float;
    profile.undrawable[webgl_find_format(WEBGL_FOR_TEXTURES, GL_RGB, GL_FLOAT) - webgl_formats] = true;
    alone_start_with(&profile);
}

TestSuite(profile, .init = start_small, .fini = player_stop);

static void assert_json(const reel_effect *effect, const char *expected) {
    cJSON *given = json_parse(effect->result.data, effect->result.size);
    cJSON *wanted = json_parse(expected, strlen(expected));
    cr_assert(json_equal(given, wanted), "%.*s", (int)effect->result.size, (const char *)effect->result.data);
    cJSON_Delete(given);
    cJSON_Delete(wanted);
}

Test(profile, gives_the_limits_that_calls_are_held_to) {
    cr_assert_eq(RUN(getParameter, INT(GL_MAX_TEXTURE_SIZE))->result.number, 64);
    player_texture(64, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    RAISES(GL_INVALID_VALUE, texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(65), INT(1), INT(0),
           INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), NONE);
    RUN(activeTexture, INT(GL_TEXTURE0 + 7));
    RAISES(GL_INVALID_ENUM, activeTexture, INT(GL_TEXTURE0 + 8));
    RAISES(GL_INVALID_VALUE, enableVertexAttribArray, INT(8));
}

Test(profile, gives_the_limits_of_shaders) {
    const char *fits = "uniform mediump vec4 u[16]; void main() { gl_FragColor = u[15]; }";
    const char *too_large = "uniform mediump vec4 u[17]; void main() { gl_FragColor = u[16]; }";
    cr_assert(ANSWER(getProgramParameter, OBJECT(player_link(NULL, fits)), INT(GL_LINK_STATUS)));
    cr_assert_not(ANSWER(getProgramParameter, OBJECT(player_link(NULL, too_large)), INT(GL_LINK_STATUS)));
}

Test(profile, gives_the_extensions) {
    assert_json(RUN(getSupportedExtensions), "[\"OES_texture_float\",\"WEBGL_color_buffer_float\"]");
    cr_assert_not(ANSWER(getExtension, STRING("WEBGL_draw_buffers")));
    RAISES(GL_INVALID_ENUM, getParameter, INT(GL_MAX_DRAW_BUFFERS_WEBGL));
}

Test(profile, says_which_optional_formats_can_be_drawn_to) {
    ENABLE(OES_texture_float);
    player_target(player_texture(1, GL_RGBA, GL_FLOAT, NONE));
    cr_assert_eq(ANSWER(checkFramebufferStatus, INT(GL_FRAMEBUFFER)), GL_FRAMEBUFFER_COMPLETE);
    player_target(player_texture(1, GL_RGB, GL_FLOAT, NONE));
    cr_assert_eq(ANSWER(checkFramebufferStatus, INT(GL_FRAMEBUFFER)), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
}

Test(profile, the_implementation_describes_itself) {
    assert_json(RUN(getContextAttributes),
                "{\"alpha\":true,\"antialias\":false,\"depth\":true,\"stencil\":true,"
                "\"premultipliedAlpha\":false,\"preserveDrawingBuffer\":false}");
    assert_json(RUN(getShaderPrecisionFormat, INT(GL_FRAGMENT_SHADER), INT(GL_HIGH_FLOAT)),
                "{\"rangeMin\":127,\"rangeMax\":127,\"precision\":23}");
    assert_json(RUN(getShaderPrecisionFormat, INT(GL_VERTEX_SHADER), INT(GL_LOW_INT)),
                "{\"rangeMin\":15,\"rangeMax\":14,\"precision\":0}");
    cr_assert_arr_eq(RUN(getParameter, INT(GL_VERSION))->result.data, "WebGL 1.0 ", 10);
    cr_assert_eq(ANSWER(getParameter, INT(GL_DEPTH_BITS)), 24);
    cr_assert_eq(alone_session->freedom, FREEDOM_MORE_BITS);
}

Test(profile, active_variables_are_those_that_main_reaches) {
    uint32_t program = player_link("attribute vec4 unread, corner; uniform vec2 idle, pair[3];"
                                   "void main() { gl_Position = corner + pair[2].xyxy; }",
                                   "void main() {}");
    cr_assert_eq(ANSWER(getProgramParameter, OBJECT(program), INT(GL_ACTIVE_ATTRIBUTES)), 1);
    cr_assert_eq(ANSWER(getProgramParameter, OBJECT(program), INT(GL_ACTIVE_UNIFORMS)), 1);
    assert_json(RUN(getActiveAttrib, OBJECT(program), INT(0)),
                "{\"name\":\"corner\",\"size\":1,\"type\":35666}");
    assert_json(RUN(getActiveUniform, OBJECT(program), INT(0)),
                "{\"name\":\"pair[0]\",\"size\":3,\"type\":35664}");
    RAISES(GL_INVALID_VALUE, getActiveUniform, OBJECT(program), INT(1));
    cr_assert_eq(ANSWER(getAttribLocation, OBJECT(program), STRING("corner")), 0);
    cr_assert_eq(ANSWER(getAttribLocation, OBJECT(program), STRING("unread")), -1);
    cr_assert_eq(MAKE(getUniformLocation, OBJECT(program), STRING("idle")), 0);
    cr_assert_neq(MAKE(getUniformLocation, OBJECT(program), STRING("pair[1]")), 0);
}

Test(profile, every_format_has_a_row_that_adds_up) {
    for (const webgl_format *row = webgl_formats; row < webgl_formats + WEBGL_FORMAT_COUNT; row++) {
        cr_assert_eq(webgl_find_format(row->use, row->format, row->type), row);
        cr_assert(row->size > 0 && row->channels, "%s", reel_enum_name(row->format, REEL_GROUP_ENUM));
        cr_assert(row->drawn_with == WEBGL_NEVER || (row->sized && row->channels & WEBGL_RED));
    }
}
