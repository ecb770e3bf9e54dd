/* The account of what each call reads and changes. */
#include "replay/webgl/alone.h"

enum {
    NOT_LISTED = -1
};

static void start(void) {
    alone_start();
    alone_session->lists_access = true;
}

TestSuite(access, .init = start, .fini = player_stop);

/* The last mode that the last call gave the slot. */
static int mode_of(uint32_t owner, slot_kind kind, uint32_t index) {
    const slot_access *slots = BYTES_ITEMS(&alone_session->access.slots, slot_access);
    int mode = NOT_LISTED;
    for (size_t i = 0; i < BYTES_COUNT(&alone_session->access.slots, slot_access); i++) {
        mode = slots[i].owner == owner && slots[i].kind == kind && slots[i].index == index ? slots[i].mode
                                                                                           : mode;
    }
    return mode;
}

static int mode_of_setting(api_setting setting) {
    return mode_of(PLAYER_CONTEXT, SLOT_SETTING, setting);
}

Test(access, a_setter_writes_unless_it_is_redundant_or_fails) {
    RUN(depthFunc, INT(GL_GREATER));
    cr_assert_eq(mode_of_setting(SETTING_DEPTH_FUNC), ACCESS_WRITE);
    RUN(depthFunc, INT(GL_GREATER));
    cr_assert_eq(mode_of_setting(SETTING_DEPTH_FUNC), NOT_LISTED);
    RAISES(GL_INVALID_ENUM, depthFunc, INT(0));
    cr_assert_eq(mode_of_setting(SETTING_DEPTH_FUNC), NOT_LISTED);
}

Test(access, a_draw_reads_the_settings_that_are_switched_on) {
    player_scene("", "gl_FragColor = vec4(1);");
    DRAW(GL_NO_ERROR);
    cr_assert_eq(mode_of_setting(SETTING_VIEWPORT), ACCESS_READ);
    cr_assert_eq(mode_of_setting(SETTING_BLEND_FUNC), NOT_LISTED);
    cr_assert_eq(mode_of_setting(SETTING_CLEAR_COLOR), NOT_LISTED);
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_CONTENT, 0), ACCESS_PAINT);

    RUN(enable, INT(GL_BLEND));
    RUN(blendFunc, INT(GL_ONE), INT(GL_ONE));
    DRAW(GL_NO_ERROR);
    cr_assert_eq(mode_of_setting(SETTING_BLEND_FUNC), ACCESS_READ);
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_CONTENT, 0), ACCESS_MODIFY);
}

Test(access, a_clear_replaces_what_the_scissor_leaves_it) {
    RUN(clear, INT(GL_COLOR_BUFFER_BIT));
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_CONTENT, 0), ACCESS_WRITE);
    cr_assert_eq(mode_of_setting(SETTING_CLEAR_COLOR), ACCESS_READ);
    cr_assert_eq(mode_of_setting(SETTING_CLEAR_DEPTH), NOT_LISTED);

    RUN(enable, INT(GL_SCISSOR_TEST));
    RUN(scissor, INT(1), INT(1), INT(2), INT(2));
    RUN(clear, INT(GL_COLOR_BUFFER_BIT));
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_CONTENT, 0), ACCESS_WRITE_AREA);
    cr_assert_eq(BYTES_ITEMS(&alone_session->access.areas, webgl_rectangle)->width, 2);
}

Test(access, a_failed_call_reads_what_made_it_fail) {
    uint32_t buffer = player_buffer(GL_ARRAY_BUFFER, FLOATS(1));
    RAISES(GL_INVALID_VALUE, bufferSubData, INT(GL_ARRAY_BUFFER), INT(4), FLOATS(1));
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_BINDING, BINDING_ARRAY_BUFFER), ACCESS_READ);
    cr_assert_eq(mode_of(buffer, SLOT_STORAGE, 0), ACCESS_READ);
    cr_assert_eq(mode_of(buffer, SLOT_CONTENT, 0), ACCESS_READ);
}

Test(access, a_deletion_changes_the_places_that_held_the_object) {
    uint32_t texture = player_texture(1, GL_RGBA, GL_UNSIGNED_BYTE, NONE);
    uint32_t framebuffer = player_target(texture);
    RUN(deleteTexture, OBJECT(texture));
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_UNIT, 0), ACCESS_MODIFY);
    cr_assert_eq(mode_of(framebuffer, SLOT_ATTACHMENT, 0), ACCESS_MODIFY);
    RUN(deleteFramebuffer, OBJECT(framebuffer));
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_BINDING, BINDING_READ_FRAMEBUFFER), ACCESS_MODIFY);
    cr_assert_eq(mode_of(PLAYER_CONTEXT, SLOT_BINDING, BINDING_DRAW_FRAMEBUFFER), ACCESS_MODIFY);
}
