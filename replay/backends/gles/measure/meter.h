/* The GL objects with which one context's draws are measured, and what the measuring passes share. */
#ifndef GLES_MEASURE_METER_H
#define GLES_MEASURE_METER_H

#include "base/map.h"
#include "gles/context.h"
#include "shapes/shapes.h"

typedef enum meter_query {
    QUERY_SAMPLES,
    QUERY_SHADED_VERTICES,
    QUERY_CAPTURED,
    QUERY_TIME,
    QUERY_COUNT,
} meter_query;

typedef struct offscreen_shape {
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    GLenum color_format; /* 0 for none, as is the next. */
    GLenum depth_format;
    GLenum depth_point;
} offscreen_shape;

/* A framebuffer of the meter's own. A zeroed one has no GL objects yet. */
typedef struct offscreen {
    GLuint framebuffer;
    GLuint color;
    GLuint depth;
    offscreen_shape shape; /* Zeroed while it has no storage. */
} offscreen;

/* Consecutive draws to one target, whose layers are not yet read back. A zeroed one has none. */
typedef struct layer_run {
    reel_layer_map *map;
    reel_gpu_area touched;
    bool has_current_depth;
} layer_run;

typedef struct gles_meter {
    reel_gpu *gpu;
    bool has_query[QUERY_COUNT];
    GLuint queries[QUERY_COUNT];
    GLuint position_buffer;
    map probes; /* By the program's hash. */
    offscreen layers;
    offscreen resolved_layers;
    offscreen depths;
    layer_run run;

    /* Of the draw that is being measured. */
    const reel_gpu_draw *draw;
    reel_measurement *result;
    reel_gpu_area target;
    const gles_program *probe; /* The draw's vertex shader, with a fragment shader that does nothing. */
    bool drops_fragments;      /* By discard or by coverage. */
    bool tests_stencil;
} gles_meter;

/* Gives the context's meter, with the draw's target and inputs bound. NULL after stopping the replay. */
gles_meter *meter_prepare(reel_gpu *gpu, const reel_gpu_draw *draw, reel_measurement *result);

/* Both do nothing for a query that the driver lacks, whose result is REEL_UNMEASURED. */
void meter_begin_query(const gles_meter *meter, meter_query query);
int64_t meter_end_query(const gles_meter *meter, meter_query query);

/* Repeats the draw with these settings: with the probe, or with the cheapest program that gives its own
 * fragments. */
void meter_draw_probe(const gles_meter *meter, const reel_settings *settings);
void meter_draw_faithfully(const gles_meter *meter, const reel_settings *settings);

/* Binds the framebuffer for drawing and reading, with storage of this shape. False when the driver cannot. */
bool offscreen_bind(gles_context *native, offscreen *target, const offscreen_shape *shape);

/* The draw's settings, with the scissor test on for this area alone. */
reel_settings confined_to(const gles_meter *meter, reel_gpu_area area);

void meter_begin(reel_gpu *gpu, const reel_gpu_draw *draw, reel_measurement *result);
void meter_end(reel_gpu *gpu);
void meter_add_layers(reel_gpu *gpu, reel_layer_map *layers);
void meter_collect_layers(reel_gpu *gpu);
bool meter_read_depths(reel_gpu *gpu, uint32_t *depths);
void meter_forget_depth(reel_gpu *gpu);

/* Whether GL raised an error, which is then forgotten. */
bool driver_refused(const gl_functions *gl);

#endif
