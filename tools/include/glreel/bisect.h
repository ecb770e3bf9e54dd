/* Finds the first call at which a driver departs from llvmpipe. See docs/bisect.md. */
#ifndef GLREEL_BISECT_H
#define GLREEL_BISECT_H

#include <glreel/check.h>
#include <glreel/input.h>

#include <stdio.h>

typedef struct reel_bisect_desc {
    const reel_input *input;
    reel_replayer_desc driver; /* The one to test. None of it applies to llvmpipe. */
    /* For reel_tolerance_parse. By default exact when the driver calls itself the same, and otherwise local.
     */
    const char *tolerance;
    double patience; /* The seconds that one call may take. By default 120; INFINITY for any. */
    reel_progress progress;
    uint64_t reserved[8];
} reel_bisect_desc;

typedef enum reel_bisect_verdict {
    REEL_BISECT_SAME = 0,
    REEL_BISECT_DIFFERS = 1,
    REEL_BISECT_CRASHED = 2,
    REEL_BISECT_TIMED_OUT = 3,
    REEL_BISECT_UNSUPPORTED = 4, /* The driver refuses what llvmpipe does. */
} reel_bisect_verdict;

/* A call after which the drivers hold different contents, or at which one stops. */
typedef struct reel_bisect_step {
    uint64_t frame;
    uint64_t call;
    uint32_t context;
    const reel_function *function; /* It may be an event, which comes before that call. */
    const char *call_text;
    const char *subject; /* What differs, like "level 2 of texture#7". NULL when the driver stopped. */
    const char *message;
    uint64_t reserved[4];
} reel_bisect_step;

typedef struct reel_bisect_shader {
    const char *file_name; /* As reel_inventory_extract names it. NULL when there is no shader. */
    const char *title;     /* The engine's name for it, or NULL. */
    const char *source;    /* As it was recorded. */
    const char *path;      /* After reel_bisect_write_files. */
} reel_bisect_shader;

/* It lives as long as its reel_bisect. */
typedef struct reel_bisect_result {
    reel_bisect_verdict verdict;
    const char *renderer;
    const char *reference_renderer;
    const char *tolerance;
    uint64_t comparisons; /* Of images and buffers, in the search for a first difference. */

    /* The first is the cause. Each later one reads what the one before wrote, and the last was noticed. */
    const reel_bisect_step *steps;
    size_t step_count;
    bool is_repeatable; /* Otherwise a second replay showed no fault, and the call is a guess. */
    uint32_t program;   /* Of the cause, when that draws or links. */
    reel_bisect_shader shaders[2];
    const char *log; /* The end of what a driver that stopped had printed. It may hold any bytes. */

    /* Of the first step whose subject is an image. They are empty when there is none. */
    size_t pictured_step;
    reel_pixel_difference pixels;
    reel_canvas pictures[3];      /* llvmpipe's, the driver's, and their difference. */
    const char *picture_paths[3]; /* After reel_bisect_write_files. */

    /* After reel_bisect_shrink. */
    const char *output;
    uint64_t output_calls;
    uint64_t output_draws;
    uint64_t output_call; /* The number that the cause has there. */
    bool output_shows_it; /* On the canvas or in readPixels, or by stopping the driver: `check` fails it. */
    uint64_t reserved[8];
} reel_bisect_result;

typedef struct reel_bisect reel_bisect;

/*
 * Does the search. A difference is no failure, and neither is a driver that crashes. What `desc` points to
 * must outlive the result. This and reel_bisect_shrink fork, so what reel_isolate asks of the caller holds.
 */
REEL_API reel_status reel_bisect_create(const reel_bisect_desc *desc, reel_bisect **bisect,
                                        reel_error *error);
REEL_API void reel_bisect_destroy(reel_bisect *bisect);

REEL_API const reel_bisect_result *reel_bisect_get(const reel_bisect *bisect);

/* Writes the pictures and the shaders, if there are any. A shader's file that is there already stays. */
REEL_API reel_status reel_bisect_write_files(reel_bisect *bisect, const char *folder, reel_error *error);

/* Writes a small trace in which the same call goes wrong, with llvmpipe's pictures. Needs a difference. */
REEL_API reel_status reel_bisect_shrink(reel_bisect *bisect, const reel_writer_desc *output,
                                        reel_error *error);

/* The text is safe for a terminal. */
REEL_API void reel_bisect_write_text(const reel_bisect *bisect, FILE *stream);
REEL_API void reel_bisect_write_json(const reel_bisect *bisect, FILE *stream);

#endif
