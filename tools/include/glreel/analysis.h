/* What each draw, frame and program asks of the pipeline, and what could be cheaper. */
#ifndef GLREEL_ANALYSIS_H
#define GLREEL_ANALYSIS_H

#include <glreel/bindings.h>
#include <glreel/replay.h>
#include <glreel/slow_frames.h>

#include <stdio.h>

/* What the calls alone tell. */
typedef struct reel_analysis_counts {
    uint64_t calls;
    uint64_t draws;  /* Draw calls, valid or not. */
    uint64_t clears; /* With clearBuffer. */
    uint64_t redundant_calls;
    uint64_t buffer_bytes; /* Uploaded, like the next two. */
    uint64_t texture_bytes;
    uint64_t uniform_bytes;
    uint64_t vertices;
    uint64_t primitives;
    uint64_t blits;
    uint64_t captured_bytes; /* Written by transform feedback. */
    uint64_t copied_bytes;   /* Between buffers, or between a pixel buffer and an image. */
    uint64_t read_bytes;     /* Given to the page. */
} reel_analysis_counts;

/* In the order of the pipeline. With multisampling, fragments are samples divided by samples per pixel. */
typedef enum reel_analysis_figure {
    REEL_FIGURE_VERTICES,        /* Vertices or indices, without restarts, times instances. */
    REEL_FIGURE_UNIQUE_VERTICES, /* Distinct indices, times instances. */
    REEL_FIGURE_SHADED_VERTICES, /* Runs of the vertex shader. */
    REEL_FIGURE_ASSEMBLED,       /* Primitives. */
    REEL_FIGURE_OUTSIDE,         /* Clipped away whole. */
    REEL_FIGURE_CULLED,          /* Of the rest: facing the culled way, or without area. */
    REEL_FIGURE_CLIPPED,         /* Of the rest: cut by the edge of the view volume. */
    REEL_FIGURE_RASTERIZED,      /* Fragments. */
    REEL_FIGURE_PASSED_SCISSOR,  /* Each of these four counts among those of the one before. */
    REEL_FIGURE_PASSED_DISCARD,
    REEL_FIGURE_PASSED_STENCIL,
    REEL_FIGURE_PASSED_DEPTH,
    REEL_FIGURE_WRITTEN, /* Those that reached a colour buffer. */
    REEL_FIGURE_BLENDED,
    REEL_FIGURE_NANOSECONDS,
    REEL_FIGURE_COUNT,
} reel_analysis_figure;

enum {
    /* The driver cannot give the figure. A sum that includes one is one too. */
    REEL_ANALYSIS_UNAVAILABLE = -1,
    REEL_ANALYSIS_HEAT_LEVELS = 9, /* Pixels are told apart by 0 to 7 layers, and 8 or more. */
};

typedef struct reel_analysis_figures {
    int64_t values[REEL_FIGURE_COUNT];
    uint64_t reserved[4];
} reel_analysis_figures;

/* A draw that reached the back end. A multi-draw call gives one for each of its parts. */
typedef struct reel_analysis_draw {
    uint64_t call;
    uint32_t part;
    const char *function;
    uint32_t program; /* Its id. */
    uint32_t target;  /* An index into the frame's targets. */
    uint32_t mode;
    uint32_t instances;
    reel_analysis_counts setup; /* The calls since the previous draw of the frame, with this one. */
    reel_analysis_figures figures;
    uint64_t reserved[4];
} reel_analysis_draw;

/* An image that a frame draws to. */
typedef struct reel_analysis_target {
    uint32_t context;
    uint32_t framebuffer; /* The id of the first one through which it was drawn to; 0 for the canvas. */
    uint32_t width;
    uint32_t height;
    uint32_t samples; /* For each pixel: 1 or more. */
    uint64_t draws;

    bool has_layers; /* Without this the rest is unavailable. */
    /* The fragments that passed at each pixel, bottom row first. Only for `on_frame`; else NULL. */
    const uint16_t *layers;
    uint64_t histogram[REEL_ANALYSIS_HEAT_LEVELS]; /* Pixels by layers. */
    uint32_t max_layers;
    double overdraw; /* The mean layers of the pixels that have any. */

    const char *format; /* Like "RGBA16F". Static. */
    uint32_t image;     /* The id of its texture or renderbuffer; 0 for the canvas. */
    uint32_t level;
    uint32_t layer;         /* Of a 3D or array texture, or the face of a cube map. */
    uint32_t color_buffers; /* The most that one of its draws goes to. */
    uint64_t bytes;         /* The most that one of its draws has attached, with every sample. */
} reel_analysis_target;

typedef enum reel_analysis_finding_kind {
    REEL_FINDING_EARLY_DEPTH,
    REEL_FINDING_OPAQUE_ORDER,
    REEL_FINDING_BLENDED_ORDER,
    REEL_FINDING_COPLANAR,
    REEL_FINDING_BATCHABLE,
    /* These are WebGL 2's. They come from the calls alone, so they cover every counted frame. */
    REEL_FINDING_UNREAD_RESOLVE,
    REEL_FINDING_COULD_INVALIDATE,
    REEL_FINDING_STALLING_READ,
    REEL_FINDING_KIND_COUNT,
} reel_analysis_finding_kind;

typedef struct reel_analysis_finding {
    reel_analysis_finding_kind kind;
    const char *message; /* What happens and what to do. Static, and with no text from the trace. */
    const uint64_t *calls;
    const uint64_t *earlier_calls; /* Beside `calls`: the call that each one conflicts with. Or NULL. */
    size_t call_count;
    int64_t amount; /* What is at stake, in the kind's unit; or REEL_ANALYSIS_UNAVAILABLE. */

    /* Beside `calls`, for WebGL 2's kinds. Otherwise NULL. */
    const uint64_t *frames;
    const char *const *subjects; /* Like "depth of renderbuffer#12". */
    const uint64_t *amounts;
    uint64_t reserved[1];
} reel_analysis_finding;

typedef struct reel_analysis_frame {
    uint64_t frame;
    reel_analysis_counts counts;

    bool is_measured; /* Without this the rest is empty. */
    reel_analysis_figures figures;
    const reel_analysis_draw *draws;
    size_t draw_count;
    const reel_analysis_target *targets;
    size_t target_count;
    const reel_analysis_finding *findings;
    size_t finding_count;
    uint64_t reserved[4];
} reel_analysis_frame;

typedef struct reel_analysis_program {
    uint32_t id;
    reel_analysis_counts counts; /* Of its draws and their setup, in all counted frames. */
    uint64_t measured_draws;
    reel_analysis_figures figures;
    uint64_t reserved[4];
} reel_analysis_program;

typedef struct reel_counted_frame {
    uint64_t frame;
    reel_analysis_counts counts;
} reel_counted_frame;

typedef struct reel_analysis_summary {
    reel_error lack; /* REEL_ERROR_INCOMPLETE, and why, when the trace lacks data or its end. */
    const char *renderer;
    const char *clock; /* How draws were timed: "gpu", "cpu" or "wall". NULL when none was. */
    uint64_t frames;   /* Counted, which includes measured. */
    uint64_t measured_frames;
    reel_analysis_counts counts;
    reel_analysis_figures figures;
    const reel_analysis_program *programs; /* The slowest first. */
    size_t program_count;
    /* Calls named in the frames that the kind covers; or REEL_ANALYSIS_UNAVAILABLE. */
    int64_t findings[REEL_FINDING_KIND_COUNT];
    const reel_counted_frame *timeline;      /* One for each of `frames`. */
    const reel_analysis_frame *measurements; /* One for each of `measured_frames`. */
    reel_bindings_result bindings;
    uint64_t heat_maps; /* That were written. */
    /* One for each of WebGL 2's kinds that was found, with its calls in all counted frames. */
    const reel_analysis_finding *trace_findings;
    size_t trace_finding_count;
    const reel_frame_times *times;
    uint64_t reserved[1];
} reel_analysis_summary;

typedef struct reel_analysis_desc {
    const char *path;            /* A trace, or a Spector.js capture. */
    const char *frames;          /* To count, like "3", "10-20,45" or "last". By default all. */
    uint32_t most_measured;      /* So many are measured: the slowest, and an even spread. By default 8. */
    reel_replayer_desc driver;   /* With `no_gl`, none is measured or timed. */
    bool only_last_draws;        /* Saves memory: of the measurements, only the last keeps its draws. */
    const char *heat_map_folder; /* Optional. Gets each target's layers as frame-000012-overdraw-0.png. */
    reel_progress progress;

    /* Optional. Sees each measured frame whole, which is valid only during the call. */
    void (*on_frame)(void *user, const reel_analysis_frame *frame);
    void *user;
    uint64_t reserved[8];
} reel_analysis_desc;

typedef struct reel_analysis reel_analysis;

/* An incomplete trace is used as far as it is good. The thread must have no replayer meanwhile. */
REEL_API reel_status reel_analyze(const reel_analysis_desc *desc, reel_analysis **analysis,
                                  reel_error *error);
REEL_API void reel_analysis_destroy(reel_analysis *analysis);

/* It lives as long as the analysis, with all that it points to. */
REEL_API const reel_analysis_summary *reel_analysis_results(const reel_analysis *analysis);

/* These fail only for lack of memory; ask the stream about its own errors. */
REEL_API reel_status reel_analysis_write_json(const reel_analysis *analysis, FILE *stream, reel_error *error);

/* Tables for a terminal. Without `every_draw`, they show the targets and slowest draws of one frame. */
REEL_API reel_status reel_analysis_write_text(const reel_analysis *analysis, bool every_draw, FILE *stream,
                                              reel_error *error);

#endif
