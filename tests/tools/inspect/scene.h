/* A small page that paints into targets and shows textures, for the tests of trimming. */
#ifndef INSPECT_TESTS_SCENE_H
#define INSPECT_TESTS_SCENE_H

#include "script.h"
#include "trimmed.h"

enum {
    WHOLE = 0, /* The first vertex of a triangle that covers the target, and of one that covers half. */
    HALF = 3,
};

typedef struct scene {
    script trace;
    script_program plain;
    script_program textured;
} scene;

scene start_scene(bool is_preserved);
scene start_webgl2_scene(bool is_preserved);

/* Draws a triangle, in a colour that changes with the frame. */
void paint(scene *page, uint32_t framebuffer, int first_vertex);

/* Draws the texture over the canvas, and ends the frame. */
void show(scene *page, uint32_t texture);

/* Closes the trace, and gives it to assert_trims. */
reel_trim_result finish(scene *page, const char *frames);

#endif
