/* Runs calls through the analysis one by one, and draws rectangles whose pixels can be counted by hand. */
#ifndef ANALYSIS_TESTS_SCENE_H
#define ANALYSIS_TESTS_SCENE_H

#include "analysis/analysis.h"
#include "support/records.h"

#include <criterion/criterion.h>

enum {
    SIDE = 32,
    PIXELS = SIDE * SIDE
};

typedef struct scene_state {
    reel_replayer *replayer;
    reel_analysis *analysis;
    analysis_level level;
    uint32_t version; /* Of WebGL, for the next context. */
    uint32_t context;
    uint32_t last_id;
    uint64_t calls;
    uint64_t frames;
    uint32_t rectangles;              /* In this context. */
    uint32_t color;                   /* The location in the last program. */
    const reel_analysis_frame *frame; /* The last that ended. */
} scene_state;

extern scene_state scene;

#define CALL(...) scene_add(RECORD(__VA_ARGS__))
#define CREATE(...) scene_create(RECORD(__VA_ARGS__))

#define EXPECT_EQUAL(actual, expected)                                                                       \
    cr_expect_eq((int64_t)(actual), (int64_t)(expected), "%s is %lld", #actual, (long long)(actual))
#define EXPECT_FIGURE(draw, figure, expected)                                                                \
    EXPECT_EQUAL(scene.frame->draws[draw].figures.values[REEL_FIGURE_##figure], expected)

/* Each leaves a canvas with depth and stencil, a bound vertex buffer, and a program that paints `color`. */
void scene_open(void);
void scene_open_webgl2(void);
void scene_open_on(const reel_replayer_desc *desc, bool is_antialiased);
void scene_add_context(bool is_antialiased);
void scene_close(void);

/* These give the number of the call, and the id of what it made. */
uint64_t scene_add(reel_record *record);
uint32_t scene_create(reel_record *record);

/* `statements` end the fragment shader's main. The program is left in use. */
uint32_t scene_program(const char *statements);

/* The same in GLSL ES 3.00, with a whole fragment shader. `captured` may name the output `moved`. */
uint32_t scene_program_300(const char *fragment, const char *captured);

/* These make SIDE x SIDE images, and leave them bound. A texture has the layers that it is given, or none. */
uint32_t scene_texture(uint32_t format, int layers);
uint32_t scene_renderbuffer(uint32_t format, int samples);

/* A new framebuffer, left bound, with a 2D texture or a renderbuffer at each point whose id is not 0. */
uint32_t scene_framebuffer(uint32_t color, uint32_t depth);
void scene_bind(uint32_t framebuffer);

/* A new buffer of zeros, left bound. */
uint32_t scene_buffer(uint32_t target, int size);

/* Of the whole of two framebuffers, which are left bound. */
uint64_t scene_blit(uint32_t from, uint32_t to, uint32_t mask);

/* Each corner is x and y in pixels, and z from -1 to 1. */
void scene_upload(const float (*corners)[3], size_t count);
#define UPLOAD(...) scene_upload((const float[][3]){__VA_ARGS__}, COUNT_OF(((const float[][3]){__VA_ARGS__})))

/* A counter-clockwise strip, from new vertices and in a new colour. */
uint64_t scene_rectangle(float x, float y, float width, float height, float z);
uint64_t scene_cover(float z);

const reel_analysis_frame *scene_end_frame(void);

/* Ends the frame, and gives its finding of that kind or NULL. */
const reel_analysis_finding *end_frame_and_find(reel_analysis_finding_kind kind);

#endif
