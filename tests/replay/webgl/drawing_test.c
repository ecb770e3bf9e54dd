/* What a draw may read and write, with no GL. */
#include "replay/webgl/alone.h"

static void start(void) {
    alone_start();
    player_scene("uniform sampler2D image;", "gl_FragColor = texture2D(image, place);");
}

TestSuite(drawing, .init = start, .fini = player_stop);

#define DRAW_INDICES(error, count, type, offset)                                                             \
    RAISES(error, drawElements, INT(GL_TRIANGLES), INT(count), INT(type), INT(offset))

Test(drawing, needs_a_program_and_buffers) {
    cr_assert(DRAW(GL_NO_ERROR)->drew);
    RUN(enableVertexAttribArray, INT(1));
    cr_assert_not(DRAW(GL_INVALID_OPERATION)->drew);
    RUN(disableVertexAttribArray, INT(1));
    RUN(useProgram, OBJECT(0));
    DRAW(GL_INVALID_OPERATION);
}

Test(drawing, keeps_indices_inside_their_buffer) {
    DRAW_INDICES(GL_INVALID_OPERATION, 3, GL_UNSIGNED_SHORT, 0);
    player_buffer(GL_ELEMENT_ARRAY_BUFFER, SHORTS(0, 1, 2, 0));
    DRAW_INDICES(GL_NO_ERROR, 3, GL_UNSIGNED_SHORT, 2);
    DRAW_INDICES(GL_INVALID_OPERATION, 3, GL_UNSIGNED_SHORT, 4);
    DRAW_INDICES(GL_INVALID_OPERATION, 3, GL_UNSIGNED_SHORT, 1);
    DRAW_INDICES(GL_INVALID_VALUE, -1, GL_UNSIGNED_SHORT, 0);
    DRAW_INDICES(GL_INVALID_ENUM, 1, GL_UNSIGNED_INT, 0);
    ENABLE(OES_element_index_uint);
    DRAW_INDICES(GL_NO_ERROR, 1, GL_UNSIGNED_INT, 4);
}

Test(drawing, notices_vertices_outside_their_buffer) {
    player_buffer(GL_ELEMENT_ARRAY_BUFFER, SHORTS(0, 1, 2));
    cr_assert_eq(DRAW_INDICES(GL_NO_ERROR, 3, GL_UNSIGNED_SHORT, 0)->optional_error, 0);
    RUN(bufferSubData, INT(GL_ELEMENT_ARRAY_BUFFER), INT(2), SHORTS(3));
    cr_assert_eq(DRAW_INDICES(GL_NO_ERROR, 3, GL_UNSIGNED_SHORT, 0)->optional_error, GL_INVALID_OPERATION);
    cr_assert_eq(RUN(drawArrays, INT(GL_POINTS), INT(1), INT(3))->optional_error, GL_INVALID_OPERATION);
    RAISES(GL_INVALID_VALUE, bufferSubData, INT(GL_ELEMENT_ARRAY_BUFFER), INT(6), SHORTS(0));
}

Test(drawing, limits_attribute_formats) {
    enum {
        FIXED = 0x140C
    };
    RAISES(GL_INVALID_VALUE, vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(256),
           INT(0));
    RAISES(GL_INVALID_OPERATION, vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0),
           INT(2));
    RAISES(GL_INVALID_ENUM, vertexAttribPointer, INT(0), INT(2), INT(FIXED), BOOL(false), INT(0), INT(0));
}

Test(drawing, instances_need_an_attribute_for_each_vertex) {
    ENABLE(ANGLE_instanced_arrays);
    RUN(drawArraysInstancedANGLE, INT(GL_TRIANGLES), INT(0), INT(3), INT(2));
    RUN(vertexAttribDivisorANGLE, INT(0), INT(1));
    RAISES(GL_INVALID_OPERATION, drawArraysInstancedANGLE, INT(GL_TRIANGLES), INT(0), INT(3), INT(2));
}

Test(drawing, a_huge_divisor_reads_as_the_largest_int) {
    ENABLE(ANGLE_instanced_arrays);
    RUN(vertexAttribDivisorANGLE, INT(0), INT(UINT32_MAX));
    cr_assert_eq(ANSWER(getVertexAttrib, INT(0), INT(GL_VERTEX_ATTRIB_ARRAY_DIVISOR_ANGLE)), INT32_MAX);
}

Test(drawing, one_bad_part_cancels_a_multi_draw) {
    ENABLE(WEBGL_multi_draw);
    cr_assert(
        RUN(multiDrawArraysWEBGL, INT(GL_POINTS), INTS(0, 1), INT(0), INTS(1, 1), INT(0), INT(2))->drew);
    cr_assert_not(RAISES(GL_INVALID_VALUE, multiDrawArraysWEBGL, INT(GL_POINTS), INTS(0, 1), INT(0),
                         INTS(1, -1), INT(0), INT(2))
                      ->drew);
    RAISES(GL_INVALID_OPERATION, multiDrawArraysWEBGL, INT(GL_POINTS), INTS(0, 1), INT(1), INTS(1, 1), INT(0),
           INT(2));
}

Test(drawing, refuses_a_feedback_loop) {
    player_target(player_texture(2, GL_RGBA, GL_UNSIGNED_BYTE, NONE));
    DRAW(GL_INVALID_OPERATION);
    RAISES(GL_INVALID_OPERATION, copyTexSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(0),
           INT(0), INT(1), INT(1));
    RUN(bindTexture, INT(GL_TEXTURE_2D), OBJECT(0));
    DRAW(GL_NO_ERROR);
}

Test(drawing, needs_equal_stencil_faces) {
    RUN(stencilMaskSeparate, INT(GL_BACK), INT(1));
    DRAW(GL_NO_ERROR);
    RUN(enable, INT(GL_STENCIL_TEST));
    DRAW(GL_INVALID_OPERATION);
}

Test(drawing, needs_a_colour_unless_it_is_masked) {
    player_scene("", "");
    DRAW(GL_INVALID_OPERATION);
    RUN(colorMask, BOOL(false), BOOL(false), BOOL(false), BOOL(false));
    DRAW(GL_NO_ERROR);
}

Test(drawing, skips_missing_vertices) {
    RUN(bufferData, INT(GL_ARRAY_BUFFER), ((reel_value){.type = REEL_TYPE_MISSING, .size = 24}),
        INT(GL_STATIC_DRAW));
    const reel_effect *effect = DRAW(GL_NO_ERROR);
    cr_assert(effect->missing && !effect->drew);
}

Test(drawing, notices_a_missing_page_image) {
    const reel_value missing = {.type = REEL_TYPE_MISSING};
    player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    cr_assert_not(DRAW(GL_NO_ERROR)->missing);
    RUN(texImage2D_image, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
        missing);
    cr_expect(DRAW(GL_NO_ERROR)->missing);

    player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    RUN(texSubImage2D_image, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
        missing);
    cr_expect(DRAW(GL_NO_ERROR)->missing);

    RUN(bindTexture, INT(GL_TEXTURE_2D), OBJECT(0));
    RAISES(GL_INVALID_OPERATION, texImage2D_image, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(GL_RGBA),
           INT(GL_UNSIGNED_BYTE), missing);
}
