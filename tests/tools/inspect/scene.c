#include "scene.h"

static scene start(uint32_t make_context(script *, bool), bool is_preserved) {
    scene page = {.trace = script_open("scene.reel", 0)};
    make_context(&page.trace, is_preserved);
    script_make_triangles(&page.trace);
    page.textured = script_make_program(&page.trace, true);
    script_set_color(&page.trace, &page.textured, 1, 1, 1);
    page.plain = script_make_program(&page.trace, false);
    return page;
}

scene start_scene(bool is_preserved) {
    return start(script_context, is_preserved);
}

scene start_webgl2_scene(bool is_preserved) {
    return start(script_webgl2_context, is_preserved);
}

void paint(scene *page, uint32_t framebuffer, int first_vertex) {
    script *trace = &page->trace;
    CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
    CALL(trace, useProgram, OBJECT(page->plain.id));
    script_set_color(trace, &page->plain, (float)(trace->frames % 16) / 16, 0.5f, 0);
    CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(first_vertex), INT(3));
}

void show(scene *page, uint32_t texture) {
    script *trace = &page->trace;
    CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
    CALL(trace, clear, INT(GL_COLOR_BUFFER_BIT));
    CALL(trace, useProgram, OBJECT(page->textured.id));
    CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
    CALL(trace, drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
    script_end_frame(trace);
}

reel_trim_result finish(scene *page, const char *frames) {
    script_close(&page->trace);
    return assert_trims(page->trace.path, (trimming){.frames = frames});
}
