/* What reaches a back end, and what comes back from it. */
#include "replay/webgl/alone.h"

static bytes requests;

static void begin_query(webgl_context *context, webgl_query *query) {
    bytes_printf(&requests, "begin %u in %u; ", query->object.id, context->id);
}

static void end_query(webgl_context *context, webgl_query *query) {
    bytes_printf(&requests, "end %u in %u; ", query->object.id, context->id);
}

static bool read_query(webgl_context *context, const webgl_query *query, bool wait, uint64_t *result) {
    (void)wait;
    *result = (uint64_t)1000 * query->object.id + context->id;
    return query->target == GL_TIME_ELAPSED_EXT;
}

static void draw(webgl_context *context, const webgl_draw *request) {
    (void)context;
    bytes_printf(&requests, "%u: %u from %u, %u times; ", request->draw_id, request->count, request->first,
                 request->instances);
}

static void allocate_image(webgl_context *context, const webgl_texture_region *whole,
                           const webgl_pixels *pixels) {
    (void)context;
    bytes_printf(&requests, "%dx%d by %u:", whole->area.width, whole->area.height, pixels->alignment);
    for (int32_t i = 0; pixels->data && i < whole->area.width * whole->area.height * 2; i++) {
        bytes_printf(&requests, " %u", ((const uint8_t *)pixels->data)[i]);
    }
}

static void start(void) {
    alone_start();
    alone_backend.begin_query = begin_query;
    alone_backend.end_query = end_query;
    alone_backend.read_query = read_query;
    alone_backend.draw = draw;
    alone_backend.allocate_image = allocate_image;
}

static void stop(void) {
    player_stop();
    bytes_free(&requests);
}

TestSuite(backend, .init = start, .fini = stop);

Test(backend, runs_and_answers_queries) {
    ENABLE(EXT_disjoint_timer_query);
    uint32_t timer = MAKE(createQueryEXT);
    uint32_t stamp = MAKE(createQueryEXT);
    RUN(beginQueryEXT, INT(GL_TIME_ELAPSED_EXT), OBJECT(timer));
    RUN(queryCounterEXT, OBJECT(stamp), INT(GL_TIMESTAMP_EXT));
    RUN(endQueryEXT, INT(GL_TIME_ELAPSED_EXT));
    cr_assert(ANSWER(getQueryObjectEXT, OBJECT(timer), INT(GL_QUERY_RESULT_AVAILABLE_EXT)));
    cr_assert_not(ANSWER(getQueryObjectEXT, OBJECT(stamp), INT(GL_QUERY_RESULT_AVAILABLE_EXT)));
    cr_assert_eq(RUN(getQueryObjectEXT, OBJECT(timer), INT(GL_QUERY_RESULT_EXT))->result.number, 2001);

    RUN(beginQueryEXT, INT(GL_TIME_ELAPSED_EXT), OBJECT(timer));
    RUN(deleteQueryEXT, OBJECT(timer));
    cr_assert_str_eq(bytes_text(&requests),
                     "begin 2 in 1; end 3 in 1; end 2 in 1; begin 2 in 1; end 2 in 1; ");
}

Test(backend, gets_each_part_of_a_multi_draw_that_draws_something) {
    ENABLE(WEBGL_multi_draw);
    player_scene("", "gl_FragColor = vec4(1);");
    RUN(multiDrawArraysInstancedWEBGL, INT(GL_POINTS), INTS(0, 1, 2), INT(0), INTS(2, 0, 1), INT(0),
        INTS(5, 6, 7), INT(0), INT(3));
    cr_assert_str_eq(bytes_text(&requests), "0: 2 from 0, 5 times; 2: 1 from 2, 7 times; ");
}

Test(backend, that_is_not_robust_gets_no_draw_outside_a_buffer) {
    alone_backend.is_robust = false;
    player_scene("", "gl_FragColor = vec4(1);");
    cr_assert_not(RUN(drawArrays, INT(GL_POINTS), INT(1), INT(3))->drew);
    cr_assert_eq(requests.size, 0);
}

Test(backend, gets_pixels_with_the_unpack_flags_applied) {
    RUN(bindTexture, INT(GL_TEXTURE_2D), OBJECT(MAKE(createTexture)));
    RUN(pixelStorei, INT(GL_UNPACK_FLIP_Y_WEBGL), INT(1));
    RUN(pixelStorei, INT(GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL), INT(1));
    RUN(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_LUMINANCE_ALPHA), INT(1), INT(2), INT(0),
        INT(GL_LUMINANCE_ALPHA), INT(GL_UNSIGNED_BYTE), BYTES(200, 0, 9, 9, 100, 255));
    cr_assert_str_eq(bytes_text(&requests), "1x2 by 1: 100 255 0 0");
}
