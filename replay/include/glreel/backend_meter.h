/* The optional part of a back end that counts and times draws, for `glreel analyze`. */
#ifndef GLREEL_BACKEND_METER_H
#define GLREEL_BACKEND_METER_H

#include <glreel/backend_work.h>

enum {
    REEL_UNMEASURED = -1,
    REEL_DEPTH_BITS = 24,
    REEL_NO_DEPTH = (1 << REEL_DEPTH_BITS) - 1, /* At a pixel that the draw does not touch. */
};

/* What each stage of the pipeline lets through. Fragments are samples divided by samples per pixel. */
typedef struct reel_measurement {
    uint32_t samples; /* 1 or more. */
    bool discards;    /* In the fragment shader, like the next. */
    bool writes_depth;
    bool tests_depth;   /* The test is on, and the target has the buffer. */
    uint64_t positions; /* A hash of those that the vertex shader gave, or 0. */
    reel_gpu_area area; /* Holds all the pixels that the draw can touch. */

    int64_t outside; /* Primitives, like the next two. */
    int64_t culled;
    int64_t clipped;
    int64_t rasterized; /* Fragments. */
    int64_t passed_scissor;
    int64_t passed_discard;
    int64_t passed_stencil;

    /* These come from `end`, which may also correct `passed_stencil`. */
    int64_t passed_depth;
    int64_t shaded_vertices;
    int64_t nanoseconds;
} reel_measurement;

/* How many fragments passed every test at each pixel of a target, bottom row first. */
typedef struct reel_layer_map {
    uint16_t *counts; /* Freed and set to NULL when the back end cannot count them. */
    uint32_t width;
    uint32_t height;
} reel_layer_map;

struct reel_gpu;

/* For each draw: `begin`; `add_layers` and `read_depths`, if wanted; `end`. Only `end` changes the target. */
typedef struct reel_backend_meter {
    /* Borrows both until `end`. The result has all but its counts, which start as REEL_UNMEASURED. */
    void (*begin)(struct reel_gpu *gpu, const reel_gpu_draw *draw, reel_measurement *result);
    void (*end)(struct reel_gpu *gpu); /* Makes the draw itself. */

    /* The rest is for a device that counts fragments. */

    /* Adds the draw to a map. The counts may arrive as late as `collect_layers`. */
    void (*add_layers)(struct reel_gpu *gpu, reel_layer_map *layers);
    void (*collect_layers)(struct reel_gpu *gpu);

    /*
     * The depth of the draw's nearest fragment at each pixel of its area, whatever other draws have put
     * there. The lower is the nearer, also where the depth test is the other way round. False if it cannot.
     */
    bool (*read_depths)(struct reel_gpu *gpu, uint32_t *depths);

    /* Something other than a draw may have changed the target's depth or stencil. */
    void (*forget_depth)(struct reel_gpu *gpu);
} reel_backend_meter;

#endif
