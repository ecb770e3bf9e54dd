/* Writes a trace call by call, for the tests of this folder. */
#ifndef INSPECT_TESTS_SCRIPT_H
#define INSPECT_TESTS_SCRIPT_H

#include "analysis/bindings/bindings.h"
#include "support/records.h"

#include <glreel/trace.h>

enum {
    SIDE = 8 /* Of canvases and textures. */
};

/* Each record is also run without GL, which gives it its result, and goes through the binding analysis. */
typedef struct script {
    const char *path;
    reel_writer *writer;
    webgl_session *session;
    bindings_analysis *bindings;
    uint32_t last_id;
    uint64_t calls;
    uint64_t frames;
    uint64_t first_counted_frame;
} script;

/* With a vec2 attribute at location 0. The fragment is `colors[0] + colors[1]`, times two textures if any. */
typedef struct script_program {
    uint32_t id;
    uint32_t shaders[2];
    uint32_t colors[2]; /* Locations. */
    uint32_t samplers[2];
} script_program;

#define CALL(trace, ...) script_add(trace, RECORD(__VA_ARGS__))
#define CREATE(trace, ...) script_create(trace, RECORD(__VA_ARGS__))

/* Ids start after `last_id`. */
script script_open(const char *name, uint32_t last_id);
void script_close(script *trace);

void script_add(script *trace, reel_record *record);

/* Gives the record a new id as its result, and returns that. */
uint32_t script_create(script *trace, reel_record *record);

uint32_t script_context(script *trace, bool is_preserved);
uint32_t script_webgl2_context(script *trace, bool is_preserved);

/* Presents the current context. */
void script_end_frame(script *trace);

/* A program of any two shaders, not yet linked. */
script_program script_attach_shaders(script *trace, const char *vertex, const char *fragment);

/* These leave what they make bound, or in use. */
script_program script_make_program(script *trace, bool is_textured);
void script_find_uniforms(script *trace, script_program *program);
uint32_t script_make_texture(script *trace, uint8_t shade);
uint32_t script_make_target(script *trace, uint32_t texture);

/* Feeds attribute 0. Vertices 0 to 2 cover the whole viewport, and 3 to 5 its lower left half. */
uint32_t script_make_triangles(script *trace);

void script_set_color(script *trace, const script_program *program, float red, float green, float blue);

#endif
