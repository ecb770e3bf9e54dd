/* WebGL 2's rules for framebuffers, renderbuffers, clears, blits and reads. */
#include "replay/webgl/alone.h"

enum {
    SIDE = PLAYER_SIDE,
    COLOR = GL_COLOR_BUFFER_BIT,
    DEPTH = GL_DEPTH_BUFFER_BIT,
};

static void start(void) {
    webgl_profile profile = webgl_usual_profile();
    profile.version = 2;
    alone_start_with(&profile);
}

TestSuite(targets, .init = start, .fini = player_stop);

static void store(uint32_t error, int samples, uint32_t format) {
    RAISES(error, renderbufferStorageMultisample, INT(GL_RENDERBUFFER), INT(samples), INT(format), INT(SIDE),
           INT(SIDE));
}

static uint32_t renderbuffer(uint32_t format, int samples) {
    uint32_t id = player_renderbuffer(GL_RGBA8, SIDE);
    store(GL_NO_ERROR, samples, format);
    return id;
}

static void attach(uint32_t target, uint32_t point, uint32_t id) {
    RUN(framebufferRenderbuffer, INT(target), INT(point), INT(GL_RENDERBUFFER), OBJECT(id));
}

/* Binds a new framebuffer with one colour buffer, and gives that. */
static uint32_t bind_new(uint32_t target, uint32_t format, int samples) {
    uint32_t color = renderbuffer(format, samples);
    RUN(bindFramebuffer, INT(target), OBJECT(MAKE(createFramebuffer)));
    attach(target, GL_COLOR_ATTACHMENT0, color);
    return color;
}

static uint32_t array_texture(int layers) {
    uint32_t texture = MAKE(createTexture);
    RUN(bindTexture, INT(GL_TEXTURE_2D_ARRAY), OBJECT(texture));
    RUN(texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(1), INT(GL_RGBA8), INT(SIDE), INT(SIDE), INT(layers));
    return texture;
}

static void attach_layer(uint32_t error, uint32_t point, uint32_t texture, int layer) {
    RAISES(error, framebufferTextureLayer, INT(GL_FRAMEBUFFER), INT(point), OBJECT(texture), INT(0),
           INT(layer));
}

static int64_t status(void) {
    return ANSWER(checkFramebufferStatus, INT(GL_DRAW_FRAMEBUFFER));
}

static int64_t ask(uint32_t error, uint32_t point, uint32_t name) {
    return RAISES(error, getFramebufferAttachmentParameter, INT(GL_FRAMEBUFFER), INT(point), INT(name))
        ->result.integer;
}

static void blit(uint32_t error, int to_side, uint32_t mask, uint32_t filter) {
    RAISES(error, blitFramebuffer, INT(0), INT(0), INT(SIDE), INT(SIDE), INT(0), INT(0), INT(to_side),
           INT(to_side), INT(mask), INT(filter));
}

static void read_one(uint32_t error, uint32_t format, uint32_t type, reel_value array) {
    RAISES(error, readPixels, INT(0), INT(0), INT(1), INT(1), INT(format), INT(type), array);
}

Test(targets, are_bound_apart_for_reading_and_drawing) {
    uint32_t framebuffer = MAKE(createFramebuffer);
    RUN(bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(framebuffer));
    cr_assert_eq(ANSWER(getParameter, INT(GL_READ_FRAMEBUFFER_BINDING)), framebuffer);
    cr_assert_eq(ANSWER(getParameter, INT(GL_DRAW_FRAMEBUFFER_BINDING)), 0);
    RUN(clear, INT(COLOR));
    read_one(GL_INVALID_FRAMEBUFFER_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0));
    RUN(deleteFramebuffer, OBJECT(framebuffer));
    read_one(GL_NO_ERROR, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0));
}

Test(webgl_1, has_one_framebuffer_target, .init = alone_start, .fini = player_stop) {
    RAISES(GL_INVALID_ENUM, bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(0));
    RAISES(GL_INVALID_ENUM, getParameter, INT(GL_READ_BUFFER));
}

Test(targets, take_depth_stencil_as_both_points) {
    bind_new(GL_FRAMEBUFFER, GL_RGBA8, 0);
    uint32_t both = renderbuffer(GL_DEPTH24_STENCIL8, 0);
    attach(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, both);
    cr_assert_eq(ask(GL_NO_ERROR, GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), both);
    cr_assert_eq(status(), GL_FRAMEBUFFER_COMPLETE);

    attach(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderbuffer(GL_DEPTH_COMPONENT24, 0));
    cr_assert_eq(status(), GL_FRAMEBUFFER_UNSUPPORTED);
    ask(GL_INVALID_OPERATION, GL_DEPTH_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);

    attach(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, 0);
    cr_assert_eq(status(), GL_FRAMEBUFFER_COMPLETE);
    cr_assert_eq(ANSWER(getParameter, INT(GL_DEPTH_BITS)), 0);
    cr_assert_eq(ANSWER(getParameter, INT(GL_STENCIL_BITS)), 8);
}

Test(targets, need_layers_that_exist_and_differ) {
    uint32_t texture = array_texture(2);
    bind_new(GL_FRAMEBUFFER, GL_R8, 0);
    attach_layer(GL_NO_ERROR, GL_COLOR_ATTACHMENT1, texture, 1);
    attach_layer(GL_NO_ERROR, GL_COLOR_ATTACHMENT2, texture, 0);
    cr_assert_eq(status(), GL_FRAMEBUFFER_COMPLETE);
    cr_assert_eq(ask(GL_NO_ERROR, GL_COLOR_ATTACHMENT1, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER), 1);
    attach_layer(GL_NO_ERROR, GL_COLOR_ATTACHMENT2, texture, 1);
    cr_assert_eq(status(), GL_FRAMEBUFFER_UNSUPPORTED);
    attach_layer(GL_NO_ERROR, GL_COLOR_ATTACHMENT2, texture, 2);
    cr_assert_eq(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    attach_layer(GL_INVALID_VALUE, GL_COLOR_ATTACHMENT2, texture, -1);
    attach_layer(GL_INVALID_OPERATION, GL_COLOR_ATTACHMENT2, MAKE(createTexture), 0);
}

Test(targets, with_several_views_are_not_read_or_blitted) {
    ENABLE(OVR_multiview2);
    uint32_t texture = array_texture(3);
    bind_new(GL_FRAMEBUFFER, GL_RGBA8, 0);
    RUN(framebufferTextureMultiviewOVR, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT1), OBJECT(texture),
        INT(0), INT(1), INT(2));
    cr_assert_eq(status(), GL_FRAMEBUFFER_INCOMPLETE_VIEW_TARGETS_OVR);
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0);
    cr_assert_eq(status(), GL_FRAMEBUFFER_COMPLETE);
    cr_assert_eq(alone_session->context->draw_framebuffer->view_count, 2);
    RUN(readBuffer, INT(GL_COLOR_ATTACHMENT1));
    read_one(GL_INVALID_FRAMEBUFFER_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0));
    RUN(bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(0));
    blit(GL_INVALID_FRAMEBUFFER_OPERATION, SIDE, COLOR, GL_NEAREST);
}

static void attach_views(uint32_t point, uint32_t texture, int first_view) {
    RUN(framebufferTextureMultiviewOVR, INT(GL_FRAMEBUFFER), INT(point), OBJECT(texture), INT(0),
        INT(first_view), INT(2));
}

Test(targets, with_several_views_start_at_one_layer_and_are_not_timed) {
    ENABLE(OVR_multiview2);
    ENABLE(EXT_disjoint_timer_query_webgl2);
    RUN(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(MAKE(createFramebuffer)));
    attach_views(GL_COLOR_ATTACHMENT0, array_texture(3), 0);
    attach_views(GL_COLOR_ATTACHMENT1, array_texture(3), 1);
    cr_assert_eq(status(), GL_FRAMEBUFFER_INCOMPLETE_VIEW_TARGETS_OVR);
    attach_views(GL_COLOR_ATTACHMENT0, array_texture(3), 1);
    RUN(clear, INT(COLOR));
    RUN(beginQuery, INT(GL_TIME_ELAPSED_EXT), OBJECT(MAKE(createQuery)));
    RAISES(GL_INVALID_OPERATION, clear, INT(COLOR));
}

Test(targets, tell_of_depth_and_stencil_only_if_they_are_one_object) {
    uint32_t texture = array_texture(2);
    bind_new(GL_FRAMEBUFFER, GL_R8, 0);
    attach_layer(GL_NO_ERROR, GL_DEPTH_STENCIL_ATTACHMENT, texture, 1);
    cr_assert_eq(ask(GL_NO_ERROR, GL_DEPTH_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER), 1);
    attach_layer(GL_NO_ERROR, GL_STENCIL_ATTACHMENT, texture, 0);
    cr_assert_eq(ask(GL_NO_ERROR, GL_DEPTH_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER), 1);
    attach_layer(GL_NO_ERROR, GL_STENCIL_ATTACHMENT, array_texture(2), 1);
    ask(GL_INVALID_OPERATION, GL_DEPTH_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
}

Test(targets, round_their_samples_up) {
    bind_new(GL_FRAMEBUFFER, GL_RGBA8, 1);
    cr_assert_eq(ANSWER(getRenderbufferParameter, INT(GL_RENDERBUFFER), INT(GL_RENDERBUFFER_SAMPLES)), 4);
    attach(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderbuffer(GL_DEPTH_COMPONENT16, 3));
    cr_assert_eq(ANSWER(getParameter, INT(GL_SAMPLES)), 4);
    read_one(GL_INVALID_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0));
    store(GL_NO_ERROR, 0, GL_DEPTH_COMPONENT16);
    cr_assert_eq(status(), GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
    store(GL_INVALID_OPERATION, 5, GL_RGBA8);
    store(GL_INVALID_OPERATION, INT32_MAX, GL_RGBA8);
    store(GL_INVALID_OPERATION, 1, GL_RGBA8UI);
    store(GL_INVALID_VALUE, -1, GL_RGBA8);
}

Test(targets, of_floats_need_an_extension) {
    renderbuffer(GL_RGBA8, 0);
    store(GL_INVALID_ENUM, 0, GL_R16F);
    ENABLE(EXT_color_buffer_half_float);
    store(GL_NO_ERROR, 0, GL_R16F);
    store(GL_INVALID_ENUM, 0, GL_R32F);
    ENABLE(EXT_color_buffer_float);
    store(GL_NO_ERROR, 0, GL_R32F);
    store(GL_INVALID_ENUM, 0, GL_RGB16F);
}

Test(targets, keep_the_old_name_of_depth_with_stencil) {
    renderbuffer(GL_DEPTH_STENCIL, 0);
    cr_assert_eq(ANSWER(getRenderbufferParameter, INT(GL_RENDERBUFFER), INT(GL_RENDERBUFFER_INTERNAL_FORMAT)),
                 GL_DEPTH_STENCIL);
    store(GL_INVALID_OPERATION, 1, GL_DEPTH_STENCIL);
}

Test(targets, tell_of_the_drawing_buffer) {
    cr_assert_eq(ask(GL_NO_ERROR, GL_BACK, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), GL_FRAMEBUFFER_DEFAULT);
    cr_assert_eq(ask(GL_NO_ERROR, GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), 24);
    cr_assert_eq(ask(GL_NO_ERROR, GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE), 0);
    ask(GL_INVALID_ENUM, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    RUN(drawingBufferStorage, INT(GL_SRGB8_ALPHA8), INT(SIDE), INT(SIDE));
    RAISES(GL_INVALID_ENUM, drawingBufferStorage, INT(GL_RGBA16F), INT(SIDE), INT(SIDE));
    RAISES(GL_INVALID_OPERATION, readBuffer, INT(GL_COLOR_ATTACHMENT0));
    RUN(readBuffer, INT(GL_NONE));
    read_one(GL_INVALID_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0));
}

Test(targets, are_cleared_only_with_their_kind_of_number) {
    bind_new(GL_FRAMEBUFFER, GL_RG16I, 0);
    RAISES(GL_INVALID_OPERATION, clear, INT(COLOR));
    RAISES(GL_INVALID_OPERATION, clearBufferuiv, INT(GL_COLOR), INT(0), UINTS(1, 2, 3, 4));
    RAISES(GL_INVALID_VALUE, clearBufferiv, INT(GL_COLOR), INT(0), INTS(1, 2, 3));
    RAISES(GL_INVALID_VALUE, clearBufferiv, INT(GL_COLOR), INT(-1), INTS(1, 2, 3, 4));
    RAISES(GL_INVALID_ENUM, clearBufferiv, INT(GL_DEPTH), INT(0), INTS(1));
    cr_assert(RUN(clearBufferiv, INT(GL_COLOR), INT(0), INTS(1, 2, 3, 4))->drew);
    cr_assert_not(RUN(clearBufferfv, INT(GL_COLOR), INT(1), FLOATS(1, 2, 3, 4))->drew);
    RUN(drawBuffers, UINTS(GL_NONE));
    RUN(clear, INT(COLOR));
}

Test(targets, are_blitted_only_where_they_agree) {
    blit(GL_INVALID_OPERATION, SIDE, COLOR, GL_NEAREST);
    uint32_t color = bind_new(GL_READ_FRAMEBUFFER, GL_RGBA8, 4);
    blit(GL_NO_ERROR, SIDE, COLOR, GL_LINEAR);
    blit(GL_INVALID_OPERATION, SIDE - 1, COLOR, GL_NEAREST);
    blit(GL_INVALID_OPERATION, SIDE, DEPTH, GL_NEAREST);
    store(GL_NO_ERROR, 4, GL_RGB8);
    blit(GL_INVALID_OPERATION, SIDE, COLOR, GL_NEAREST);
    store(GL_NO_ERROR, 0, GL_RGBA8UI);
    blit(GL_INVALID_OPERATION, SIDE, COLOR, GL_NEAREST);

    bind_new(GL_DRAW_FRAMEBUFFER, GL_R32UI, 0);
    blit(GL_NO_ERROR, -1, COLOR | DEPTH, GL_NEAREST);
    blit(GL_INVALID_OPERATION, SIDE, COLOR, GL_LINEAR);
    blit(GL_INVALID_VALUE, INT32_MIN, COLOR, GL_NEAREST);
    attach(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color);
    blit(GL_INVALID_OPERATION, SIDE, COLOR, GL_NEAREST);
}

static webgl_blit last_blit;

static void keep_blit(webgl_context *context, const webgl_blit *request) {
    (void)context;
    last_blit = *request;
}

/* Blits between equal spans across, and gives the source's as the back end got it. */
static webgl_span blitted_span(int from, int to) {
    last_blit = (webgl_blit){0};
    RUN(blitFramebuffer, INT(from), INT(0), INT(to), INT(SIDE), INT(from), INT(0), INT(to), INT(SIDE),
        INT(COLOR), INT(GL_NEAREST));
    return last_blit.source[0];
}

Test(targets, have_long_blits_shortened_only_by_a_profile_that_does_so) {
    alone_backend.blit = keep_blit;
    bind_new(GL_READ_FRAMEBUFFER, GL_RGBA8, 0);
    cr_assert_eq(blitted_span(0, 100).to, 100);
    alone_session->context->profile.shortens_blits = true;
    cr_assert_eq(blitted_span(0, 2 * SIDE).to, 2 * SIDE);
    cr_assert_eq(blitted_span(0, 100).to, 6);
    cr_assert_eq(blitted_span(INT32_MAX, 0).from, 7);
    cr_assert_eq(blitted_span(SIDE, INT32_MAX).to, 0);
}

Test(targets, are_read_in_the_promised_layout_and_their_own) {
    bind_new(GL_FRAMEBUFFER, GL_RG8UI, 0);
    cr_assert_eq(ANSWER(getParameter, INT(GL_IMPLEMENTATION_COLOR_READ_FORMAT)), GL_RG_INTEGER);
    read_one(GL_NO_ERROR, GL_RG_INTEGER, GL_UNSIGNED_BYTE, BYTES(0, 0));
    read_one(GL_NO_ERROR, GL_RGBA_INTEGER, GL_UNSIGNED_INT, UINTS(0, 0, 0, 0));
    read_one(GL_INVALID_OPERATION, GL_RGBA_INTEGER, GL_INT, INTS(0, 0, 0, 0));
    read_one(GL_INVALID_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0));
    read_one(GL_INVALID_ENUM, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, UINTS(0));
}

Test(targets, are_read_only_where_the_packed_rows_fit) {
    RUN(pixelStorei, INT(GL_PACK_SKIP_PIXELS), INT(1));
    read_one(GL_INVALID_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0, 0, 0, 0, 0));
    RUN(pixelStorei, INT(GL_PACK_ROW_LENGTH), INT(INT32_MAX));
    read_one(GL_NO_ERROR, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0, 0, 0, 0, 0));
    read_one(GL_INVALID_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0, 0, 0, 0));
    RUN(pixelStorei, INT(GL_PACK_SKIP_ROWS), INT(INT32_MAX));
    read_one(GL_INVALID_VALUE, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0, 0, 0, 0, 0));
}

Test(targets, are_read_into_a_buffer_only_while_one_is_bound) {
    reel_record *read = RECORD(readPixels_buffer, INT(0), INT(0), INT(1), INT(1), INT(GL_RGBA),
                               INT(GL_UNSIGNED_BYTE), INT(4));
    player_run(read, GL_INVALID_OPERATION, __FILE__, __LINE__);
    player_buffer(GL_PIXEL_PACK_BUFFER, UINTS(0));
    player_run(read, GL_INVALID_OPERATION, __FILE__, __LINE__);
    player_buffer(GL_PIXEL_PACK_BUFFER, UINTS(0, 0));
    player_run(read, GL_NO_ERROR, __FILE__, __LINE__);
    read_one(GL_INVALID_OPERATION, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(0, 0, 0, 0));
}

Test(targets, are_invalidated_by_the_names_of_their_kind) {
    RUN(invalidateFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR, GL_DEPTH));
    RAISES(GL_INVALID_ENUM, invalidateFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR_ATTACHMENT0));
    bind_new(GL_FRAMEBUFFER, GL_RGBA8, 0);
    RAISES(GL_INVALID_ENUM, invalidateFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR));
    RAISES(GL_INVALID_OPERATION, invalidateFramebuffer, INT(GL_FRAMEBUFFER), UINTS(GL_COLOR_ATTACHMENT15));
}
