/*
 * The interface to whatever draws. glreel validates each WebGL call and resolves its state; a back end gets
 * only work that is valid, and inside its own profile. A plug-in needs these headers and no library: it
 * defines
 *
 *     const reel_backend glreel_backend = {.version = REEL_BACKEND_VERSION, ...};
 *
 * See docs/backend.md. All functions are called from one thread.
 */
#ifndef GLREEL_BACKEND_H
#define GLREEL_BACKEND_H

#include <glreel/backend_meter.h>
#include <glreel/backend_work.h>
#include <glreel/profile.h>
#include <glreel/replay.h>

/* It rises with any change to the layout of these structs, those of backend_work.h or reel_settings. */
#define REEL_BACKEND_VERSION 1

/* Bits. With both languages, a program comes as ARB if `--shaders arb` asks for that and it can. */
typedef enum reel_language {
    REEL_LANGUAGE_ARB = 1 << 0,
    REEL_LANGUAGE_GLSL_100 = 1 << 1,
    REEL_LANGUAGE_GLSL_300 = 1 << 2,
} reel_language;

/* `open` fills it in, from zeros. What it points to must last until `close`. */
typedef struct reel_device {
    const char *name;
    const char *version;  /* Optional. */
    reel_profile profile; /* A SAMPLES of 0 means no MSAA. Instancing is an extension. */
    uint32_t languages;
    const reel_arb_counts *arb_limits; /* Optional: one for each reel_stage. */
    uint32_t arb_features;             /* Those of REEL_ARB_OPTIONAL_FEATURES that it has. */
    const char *glsl_extensions;       /* Optional: its GL_ names for them, with spaces between. */

    /* It may fetch vertices past the end of a buffer, and comes to no harm. Otherwise such draws are left
     * out. */
    bool is_robust;
    /* It names what it lacks itself, so glreel need not hold each draw against the profile. */
    bool checks_support;

    /* Optional, and ending with NULL: what it counts. It adds to `counters`, and glreel reads them. */
    const char *const *counter_names;
    const uint64_t *counters;

    /* With a meter. */
    const char *clock; /* How it times draws: "gpu", "cpu" or "wall". */
    bool counts_fragments;

    void *own;
} reel_device;

/* One WebGL context on a device. Objects belong to one context. */
typedef struct reel_gpu {
    reel_device *device;
    uint32_t webgl;       /* 1 or 2. */
    float max_point_size; /* The recording's, which may be infinite. Larger points are drawn at this size. */
    bool clips_points;    /* The recording drops a point whose centre is outside the view. GLSL text does so
                             itself. */
    bool is_timed;        /* The replay is being timed, so checks that wait for the GPU are left out. */
    void *own;

    /* Stops the replay with a message. glreel adds the frame and the call, and later destroys everything. */
    void (*fail)(struct reel_gpu *gpu, reel_status status, const char *format, ...) REEL_PRINTF(3);
    bool has_failed; /* It was called. */
} reel_gpu;

/* For a profile of WebGL 2, which needs them all. */
typedef struct reel_backend_webgl2 {
    void (*read_buffer)(reel_gpu *gpu, const reel_gpu_range *range, void *data);
    void (*copy_buffer)(reel_gpu *gpu, const reel_gpu_range *from, const reel_gpu_range *to);
    void (*blit)(reel_gpu *gpu, const reel_gpu_blit *blit);
} reel_backend_webgl2;

/* For the page's timers, which otherwise read 0, and for WebGL 2's occlusion queries. */
typedef struct reel_backend_queries {
    void (*begin)(reel_gpu *gpu, reel_gpu_query *query); /* A timestamp has only an end. */
    void (*end)(reel_gpu *gpu, reel_gpu_query *query);
    /* Nanoseconds, or whether a sample passed. False until the result is there. */
    bool (*read)(reel_gpu *gpu, reel_gpu_query *query, bool wait, uint64_t *result);
} reel_backend_queries;

typedef struct reel_backend {
    uint32_t version; /* REEL_BACKEND_VERSION. */

    /* On failure it says why in `error->message`, and `close` is not called. */
    reel_status (*open)(reel_device *device, const reel_replayer_desc *options, reel_error *error);
    void (*close)(reel_device *device);

    /* Frees an object's `own`. */
    void (*destroy)(reel_gpu *gpu, reel_gpu_object *object);

    /* Gives a buffer its size and contents, again and again. NULL data means zeros. */
    void (*define_buffer)(reel_gpu *gpu, reel_gpu_buffer *buffer, const void *data);
    void (*write_buffer)(reel_gpu *gpu, const reel_gpu_range *range, const void *data);

    /*
     * Gives a surface its size, which may be 0, its format and contents. NULL pixels mean zeros, and a depth
     * of 1. A format without alpha reads as if that were 1, and WebGL 1 samples depth as luminance.
     */
    void (*define_surface)(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels);
    void (*write_surface)(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, uint32_t layers,
                          const reel_gpu_pixels *pixels);
    /* Fills the area from the source's pixels at x, y, which all lie inside it. */
    void (*copy_surface)(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area,
                         reel_gpu_source source, int32_t x, int32_t y);
    /* Defines the levels after `base`, up to `last_level`, on every face. */
    void (*generate_mipmaps)(reel_gpu *gpu, const reel_gpu_surface *base, uint32_t last_level);

    void (*link)(reel_gpu *gpu, reel_gpu_program *program);
    void (*clear)(reel_gpu *gpu, const reel_gpu_clear *clear);
    void (*draw)(reel_gpu *gpu, const reel_gpu_draw *draw);

    /* Tightly packed RGBA of that type: UNSIGNED_BYTE, FLOAT for a float buffer, and more in WebGL 2. */
    void (*read_pixels)(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area, uint32_t type,
                        void *pixels);

    /* The rest may be NULL. */

    /* Every function that takes a `gpu` is for the one that was created or used last. */
    void (*create_context)(reel_gpu *gpu);
    void (*use_context)(reel_gpu *gpu);
    void (*destroy_context)(reel_gpu *gpu); /* After all its objects. */

    /* Hears of a target before its first use, and after each change. False: it cannot draw to that. */
    bool (*prepare_target)(reel_gpu *gpu, reel_gpu_target *target);
    void (*flush)(reel_gpu *gpu, bool wait);

    const reel_backend_webgl2 *webgl2;
    const reel_backend_queries *queries;
    const reel_backend_meter *meter; /* Without it, `analyze` only times draws, by the wall clock. */
} reel_backend;

/* What a plug-in defines. The library has none. */
REEL_API const reel_backend glreel_backend;

/* A replayer's device, with its profile and its counters. It lives as long as the replayer. */
REEL_API const reel_device *reel_replayer_device(const reel_replayer *replayer);

#endif
