/* WebGL 2 at its edges: the least limits, empty data, and programs that are not linked. */
#include "replay/webgl/alone.h"

#define VERSION "#version 300 es\n"

enum {
    LAST_INDEX = (1 << 24) - 1
};

static void start(void) {
    webgl_profile profile = webgl_usual_profile();
    profile.version = 2;
    profile.max_element_index = LAST_INDEX;
    profile.shaders.max_vertex_texture_image_units = 0;
    profile.shaders.max_cull_distances = 0;
    alone_start_with(&profile);
}

TestSuite(edges, .init = start, .fini = player_stop);

static uint32_t link_with(const char *vertex) {
    return player_link(vertex, VERSION "out lowp vec4 color; void main() { color = vec4(1); }");
}

static bool links(const char *vertex) {
    return ANSWER(getProgramParameter, OBJECT(link_with(vertex)), INT(GL_LINK_STATUS));
}

Test(edges, an_index_stays_within_the_limit) {
    RUN(useProgram, OBJECT(link_with(VERSION "void main() {}")));
    player_buffer(GL_ELEMENT_ARRAY_BUFFER, UINTS(LAST_INDEX, UINT32_MAX, LAST_INDEX + 1));
    cr_assert(RUN(drawElements, INT(GL_POINTS), INT(2), INT(GL_UNSIGNED_INT), INT(0))->drew);
    RAISES(GL_INVALID_OPERATION, drawElements, INT(GL_POINTS), INT(3), INT(GL_UNSIGNED_INT), INT(0));
}

Test(edges, a_limit_of_no_vertex_textures_holds) {
    cr_assert(links(VERSION "float a[gl_MaxVertexTextureImageUnits == 0 ? 1 : -1]; void main() {}"));
    cr_assert_not(links(VERSION "uniform sampler2D s; void main() { gl_Position = texture(s, vec2(0)); }"));
}

Test(edges, absent_cull_distances_may_be_named_where_they_are_not_reached) {
#define CULLING VERSION "#extension GL_ANGLE_clip_cull_distance : require\nuniform float u;\n"
    ENABLE(WEBGL_clip_cull_distance);
    uint32_t program = link_with(CULLING "float a[gl_MaxCombinedClipAndCullDistances == 0 ? 1 : -1];\n"
                                         "void main() {\n"
                                         "  gl_ClipDistance[1] = 1.0;\n"
                                         "  if (gl_MaxCullDistances > 0) { gl_CullDistance[1] = u; }\n"
                                         "}");
    cr_assert(ANSWER(getProgramParameter, OBJECT(program), INT(GL_LINK_STATUS)));
    cr_assert_eq(ANSWER(getProgramParameter, OBJECT(program), INT(GL_ACTIVE_UNIFORMS)), 0);
    cr_assert_not(links(CULLING "void main() { if (u > 0.0) { gl_CullDistance[0] = u; } }"));
    cr_assert_not(links(CULLING "void main() { if (false) {} else { gl_CullDistance[0] = u; } }"));
}

static int64_t buffer_mode(uint32_t program) {
    return ANSWER(getProgramParameter, OBJECT(program), INT(GL_TRANSFORM_FEEDBACK_BUFFER_MODE));
}

Test(edges, the_buffer_mode_is_that_of_the_last_link) {
    uint32_t program = link_with(VERSION "out float a; void main() { a = 1.0; }");
    RUN(transformFeedbackVaryings, OBJECT(program), JSON("[\"a\"]"), INT(GL_SEPARATE_ATTRIBS));
    cr_assert_eq(buffer_mode(program), GL_INTERLEAVED_ATTRIBS);
    cr_assert_eq(alone_session->freedom, FREEDOM_ZERO);
    RUN(linkProgram, OBJECT(program));
    RUN(transformFeedbackVaryings, OBJECT(program), JSON("[]"), INT(GL_INTERLEAVED_ATTRIBS));
    cr_assert_eq(buffer_mode(program), GL_SEPARATE_ATTRIBS);
    cr_assert_eq(alone_session->effect.answer, REEL_ANSWER_COMPUTED);
}

Test(edges, a_long_name_is_no_block_and_no_output) {
    char name[2000] = "";
    memset(name, 'a', sizeof name - 1);
    uint32_t program = link_with(VERSION "void main() {}");
    cr_assert_eq(ANSWER(getUniformBlockIndex, OBJECT(program), STRING(name)), GL_INVALID_INDEX);
    cr_assert_eq(ANSWER(getFragDataLocation, OBJECT(program), STRING(name)), -1);
}

Test(edges, a_program_that_is_not_linked_has_no_uniforms) {
    uint32_t program = MAKE(createProgram);
    reel_value no_indices = value_bytes(REEL_TYPE_UINT32, "", 0);
    reel_value list = RUN(getActiveUniforms, OBJECT(program), no_indices, INT(GL_UNIFORM_TYPE))->result;
    cr_assert(list.size == 2 && memcmp(list.data, "[]", 2) == 0);
    RAISES(GL_INVALID_VALUE, getActiveUniforms, OBJECT(program), UINTS(0), INT(GL_UNIFORM_TYPE));
}

Test(edges, empty_data_has_a_place_too) {
    reel_value empty = value_bytes(REEL_TYPE_UINT8, "", 0);
    player_buffer(GL_ARRAY_BUFFER, BYTES(1, 2));
    RUN(bufferSubData, INT(GL_ARRAY_BUFFER), INT(2), empty);
    RAISES(GL_INVALID_VALUE, bufferSubData, INT(GL_ARRAY_BUFFER), INT(3), empty);

    ENABLE(WEBGL_compressed_texture_s3tc);
    RUN(bindTexture, INT(GL_TEXTURE_2D), OBJECT(MAKE(createTexture)));
    for (int is_outside = 0; is_outside < 2; is_outside++) {
        RAISES(is_outside ? GL_INVALID_VALUE : GL_NO_ERROR, compressedTexImage2D, INT(GL_TEXTURE_2D), INT(0),
               INT(GL_COMPRESSED_RGB_S3TC_DXT1_EXT), INT(0), INT(0), INT(0), is_outside ? NONE : empty);
    }
}

Test(edges, a_range_past_the_last_has_any_size) {
    const reel_effect *effect =
        RAISES(GL_INVALID_VALUE, getIndexedParameter, INT(GL_UNIFORM_BUFFER_SIZE), INT(9999));
    cr_assert(effect->result.type == REEL_TYPE_NULL && effect->answer == REEL_ANSWER_CHOSEN);
}
