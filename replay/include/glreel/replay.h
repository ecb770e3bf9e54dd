/* Replays records on native GL, as a WebGL implementation that computes its own errors and answers. */
#ifndef GLREEL_REPLAY_H
#define GLREEL_REPLAY_H

#include <glreel/record.h>

/* Where an answer came from. */
typedef enum reel_answer {
    REEL_ANSWER_NONE = 0,     /* The call has no result. */
    REEL_ANSWER_COMPUTED = 1, /* It must equal the recorded one. */
    REEL_ANSWER_CHOSEN = 2,   /* Implementation-defined, so not comparable. */
    /* Several answers are right. It is the recorded one if that is among them, and otherwise it differs. */
    REEL_ANSWER_ALLOWED = 3,
} reel_answer;

/* The part of a readPixels rectangle that lies inside the framebuffer. */
typedef struct reel_pixels_read {
    uint32_t width; /* 0 when nothing was read. */
    uint32_t height;
    uint32_t format;
    uint32_t type;
    uint32_t pixel_size;
    const uint8_t *actual;   /* Tightly packed rows. */
    const uint8_t *recorded; /* The same pixels in the record; NULL when they are missing. */
    size_t recorded_stride;
} reel_pixels_read;

/* What one record did. A GL error is data, not a failure. */
typedef struct reel_effect {
    uint32_t error;          /* The GL error that the call raised, or 0. */
    uint32_t optional_error; /* One that an implementation may raise here, but need not; or 0. */
    const char *reason;      /* Why, for either. The string is static. */
    reel_answer answer;
    reel_value result;            /* For getBufferSubData, what the array gets. */
    reel_group result_group;      /* How to name the result, when it is an enum. */
    const reel_pixels_read *read; /* For a readPixels that raised no error. */
    bool redundant;               /* It set state to the value that it had. */
    bool drew;                    /* A draw or clear reached the framebuffer. */
    bool missing;                 /* It needed data that the trace lacks. */
    bool is_drawn;                /* The result comes from drawing, so another driver may give another. */
    uint64_t reserved[4];
} reel_effect;

typedef enum reel_precision {
    /* lowp and mediump become highp when the recording's renderer made them so. */
    REEL_PRECISION_RECORDED = 0,
    REEL_PRECISION_DECLARED = 1, /* They stay as the shader declares them. */
    REEL_PRECISION_HIGH = 2,     /* They always become highp. */
} reel_precision;

typedef struct reel_replayer_desc {
    const char *egl_library;  /* A path. By default the system's libEGL.so.1. */
    const char *gles_library; /* A path. By default GL functions come from the EGL library. */
    const char *device;       /* The number of an EGL device, or the path of its DRM node. */
    reel_precision precision;
    bool desktop_gl; /* A desktop compatibility context in place of OpenGL ES. */
    bool no_gl;      /* Validate and answer only: nothing is drawn, and pixels read as zeros. */

    /* Either takes the place of the GL driver. See backend.h. */
    const struct reel_backend *backend;
    const char *backend_library; /* The path of a plug-in. */

    uint32_t
        prefers_arb; /* Draws with ARB assembly wherever that can be. A GL driver is then a desktop one. */
    uint32_t
        approximates; /* In ARB assembly, substitutes for what that lacks, where there is a substitute. */

    /* A folder that reel_inventory_extract wrote. Its changed files take the place of those shaders. */
    const char *replace_shaders;
    uint64_t reserved[4];
} reel_replayer_desc;

/* RGBA8 as readPixels gives it: tightly packed rows, the bottom one first. */
typedef struct reel_canvas {
    uint32_t width;
    uint32_t height;
    bool premultiplied;
    const uint8_t *pixels;
} reel_canvas;

/* Keeps an EGL context current on the thread that uses it, so use one replayer a thread at a time. */
typedef struct reel_replayer reel_replayer;

REEL_API reel_status reel_replayer_create(const reel_replayer_desc *desc, reel_replayer **replayer,
                                          reel_error *error);
REEL_API void reel_replayer_destroy(reel_replayer *replayer);

/* The driver's GL_RENDERER and GL_VERSION, or a back end's name and version. The strings live as long as the
 * replayer. */
REEL_API const char *reel_replayer_renderer(const reel_replayer *replayer);
REEL_API const char *reel_replayer_version(const reel_replayer *replayer);

/*
 * Runs the next record. `effect` may be NULL; what it points to is valid until the replayer is next used.
 * REEL_ERROR_UNSUPPORTED names what the driver lacks or refused. After a failure, replaying cannot go on.
 */
REEL_API reel_status reel_replayer_execute(reel_replayer *replayer, const reel_record *record,
                                           const reel_effect **effect, reel_error *error);

/*
 * Reads the drawing buffer of a context; after a `present` record, that is the frame's picture. The pixels
 * are valid until the replayer is next used. A lost context gives an empty canvas.
 */
REEL_API reel_status reel_replayer_read_canvas(reel_replayer *replayer, uint32_t context, reel_canvas *canvas,
                                               reel_error *error);

/* A sink that executes each record. It does not destroy the replayer. */
REEL_API reel_sink reel_replayer_sink(reel_replayer *replayer);

#endif
