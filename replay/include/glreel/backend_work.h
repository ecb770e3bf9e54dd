/*
 * What a back end is given: buffers, images, programs and targets, and the draws and clears that use them.
 * All of it is valid, and belongs to glreel. Enums are GL's, and row 0 of an image is its bottom.
 */
#ifndef GLREEL_BACKEND_WORK_H
#define GLREEL_BACKEND_WORK_H

#include <glreel/arb_program.h>
#include <glreel/constants.h>
#include <glreel/settings.h>

enum {
    REEL_GPU_MAX_ATTRIBUTES = 32,
    REEL_GPU_MAX_DRAW_BUFFERS = 16,
    REEL_GPU_MAX_LEVELS = 16,
    REEL_GPU_MAX_UNITS = 256,
    REEL_GPU_MAX_BLOCKS = 256,
};

typedef enum reel_gpu_kind {
    REEL_GPU_BUFFER,
    REEL_GPU_IMAGE,
    REEL_GPU_PROGRAM,
    REEL_GPU_VERTEX_INPUT,
    REEL_GPU_TARGET,
    REEL_GPU_QUERY,
} reel_gpu_kind;

/* The first member of each kind. An object keeps its address for as long as it lives. */
typedef struct reel_gpu_object {
    reel_gpu_kind kind;
    uint32_t id; /* As in the trace; 0 for a context's own, such as its canvas. */
    void *
        own; /* The one field that is the back end's. It starts as NULL; if it is set, `destroy` is called. */
} reel_gpu_object;

typedef struct reel_gpu_area {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} reel_gpu_area;

typedef union reel_gpu_scalar {
    float real;
    int32_t integer; /* Also for truth values, and the bits of unsigned ones. */
} reel_gpu_scalar;

/* Buffers */

typedef struct reel_gpu_buffer {
    reel_gpu_object object;
    uint32_t size;
    uint32_t usage;
    bool holds_indices; /* Then it holds nothing else. */
} reel_gpu_buffer;

typedef struct reel_gpu_range {
    reel_gpu_buffer *buffer;
    uint32_t offset;
    uint32_t size;
} reel_gpu_range;

/* Images */

/* The places in a format's `bits`. */
enum {
    REEL_GPU_RED, /* Or luminance. */
    REEL_GPU_GREEN,
    REEL_GPU_BLUE,
    REEL_GPU_ALPHA,
    REEL_GPU_DEPTH,
    REEL_GPU_STENCIL,
};

/* Formats are static, so two are the same when their addresses are. */
typedef struct reel_gpu_format {
    uint32_t name; /* As the page names it: RGBA, LUMINANCE, DEPTH_COMPONENT16, COMPRESSED_RGB8_ETC2. */
    uint32_t
        layout; /* With `type`, the format of pixels that hold it without loss; 0 when it is compressed. */
    uint32_t type;
    uint32_t sized;        /* Its sized name in OpenGL ES 3, or 0. */
    uint32_t component;    /* UNSIGNED_NORMALIZED, SIGNED_NORMALIZED, FLOAT, INT or UNSIGNED_INT. */
    const char *extension; /* That it needs, or NULL. */
    uint8_t bits[6];
    uint8_t size; /* The bytes of a pixel, or of a compressed block. */
    uint8_t block_width;
    uint8_t block_height;
} reel_gpu_format;

/* A texture, a renderbuffer, or a buffer of the canvas. */
typedef struct reel_gpu_image {
    reel_gpu_object object;
    uint32_t target;  /* TEXTURE_2D, TEXTURE_CUBE_MAP, TEXTURE_3D, TEXTURE_2D_ARRAY or RENDERBUFFER. */
    uint32_t samples; /* 0 without multisampling. */

    /* Of a texture in WebGL 2. */
    uint32_t fixed_levels; /* From texStorage, or 0. Each is defined once, in order, from face 0's first. */
    uint32_t base_level;
    uint32_t max_level;
} reel_gpu_image;

/* One level of one face of an image. */
typedef struct reel_gpu_surface {
    reel_gpu_image *image; /* NULL for none. */
    const reel_gpu_format *format;
    uint32_t face; /* From 0, in the order of GL's cube faces. */
    uint32_t level;
    uint32_t layer; /* Of a 3D or array texture: the one that is drawn to, or the first of a write. */
    uint32_t width;
    uint32_t height;
    uint32_t depth;
} reel_gpu_surface;

/* Pixels in memory, already flipped and premultiplied as the page asked. Compressed ones are tightly packed.
 */
typedef struct reel_gpu_pixels {
    const void *data;
    uint32_t format; /* In WebGL 1, always the name and the type of the surface's own format. */
    uint32_t type;
    size_t row_stride;
    size_t image_stride;
} reel_gpu_pixels;

typedef struct reel_gpu_sampling {
    uint32_t min_filter;
    uint32_t mag_filter;
    uint32_t wrap_s;
    uint32_t wrap_t;
    uint32_t wrap_r;
    uint32_t compare_mode;
    uint32_t compare_func;
    float min_lod;
    float max_lod;
    float max_anisotropy;
} reel_gpu_sampling;

/* What a draw samples on one texture unit. */
typedef struct reel_gpu_texture {
    uint32_t unit;
    uint32_t sampler_type; /* Of the uniform, like SAMPLER_2D. */
    uint32_t target;
    reel_gpu_image *image; /* NULL samples as (0, 0, 0, 1). Any other is complete, and has the rest. */
    const reel_gpu_format *format;
    const reel_gpu_sampling *sampling;
    uint32_t first_level; /* The base level, which is 0 in WebGL 1, and the last that its mipmaps reach. */
    uint32_t last_level;
    bool has_sampler; /* The sampling is a sampler object's, so another unit may have the image with another.
                       */
    bool reads_stencil; /* In place of depth. */
} reel_gpu_texture;

/* What is drawn to: a framebuffer, or the canvas. All its surfaces have its size. */
typedef struct reel_gpu_target {
    reel_gpu_object object;
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    uint32_t view_count; /* 0 without multiview. */
    reel_gpu_surface colors[REEL_GPU_MAX_DRAW_BUFFERS];
    uint32_t drawn_mask;      /* Bit n: fragment output n goes to colors[n]. */
    reel_gpu_surface depth;   /* Without one, the depth test passes. */
    reel_gpu_surface stencil; /* Likewise. With both, they are one surface. */
} reel_gpu_target;

/* One colour buffer of a target, to read from. Its samples are averaged. */
typedef struct reel_gpu_source {
    reel_gpu_target *target;
    uint32_t color;
} reel_gpu_source;

/* Programs */

typedef struct reel_gpu_variable {
    const char *name; /* In the GLSL text. An array's ends in "[0]". */
    uint32_t type;    /* Like FLOAT_VEC4. */
    uint32_t count;   /* Of elements. */
    int32_t location; /* Of an attribute. */

    /* Of a uniform. The values are those of the draw that is running, with matrices by columns. */
    uint32_t base_type; /* FLOAT, INT, UNSIGNED_INT, BOOL, or a sampler's own type. */
    uint8_t rows;
    uint8_t columns;
    const reel_gpu_scalar *values;
} reel_gpu_variable;

/* It is drawn as ARB if it has that. Both languages have WebGL's guarantees built in, such as zeroed
 * variables. */
typedef struct reel_gpu_program {
    reel_gpu_object object;
    const reel_arb_shader *arb[2]; /* By reel_stage, or NULL. Its attributes are at their locations. */

    /* For a back end that takes GLSL ES. The lists have only what is active. */
    const char *glsl[2];
    uint32_t glsl_version; /* 100 or 300. */
    const reel_gpu_variable *attributes;
    uint32_t attribute_count;
    const reel_gpu_variable *uniforms;
    uint32_t uniform_count;
    const char *const *blocks; /* Uniform blocks, all std140. */
    uint32_t block_count;
    const char *const *captured; /* By transform feedback. */
    uint32_t captured_count;
    bool captures_separately;

    /* For both. */
    uint64_t hash;           /* Equal programs have the same. */
    uint32_t attribute_mask; /* The locations that it reads. */
    bool writes_point_size;
    bool writes_depth;
    bool discards;
} reel_gpu_program;

/* Draws */

typedef struct reel_gpu_attribute {
    reel_gpu_buffer *buffer;
    uint32_t size; /* Components. The rest are filled from (0, 0, 0, 1). */
    uint32_t type;
    uint32_t stride; /* Never 0. */
    uint32_t offset;
    uint32_t divisor;
    bool is_normalized;
    bool is_integer; /* The shader gets integers. */
} reel_gpu_attribute;

/* The state of one vertex array. */
typedef struct reel_gpu_vertex_input {
    reel_gpu_object object;
    uint32_t changed_mask; /* The attributes that may differ from those of its last draw. */
    bool has_new_index_buffer;
    reel_gpu_buffer *index_buffer;
    uint32_t enabled_mask;
    reel_gpu_attribute attributes[REEL_GPU_MAX_ATTRIBUTES];
} reel_gpu_vertex_input;

/* What an attribute that is not enabled has at every vertex. */
typedef struct reel_gpu_constant {
    uint32_t type; /* FLOAT, INT or UNSIGNED_INT. */
    reel_gpu_scalar value[4];
} reel_gpu_constant;

/* A GLSL program's uniform whose first `count` elements may differ from those of its last draw. All start as
 * 0. */
typedef struct reel_gpu_change {
    uint32_t uniform;
    uint32_t count;
} reel_gpu_change;

/* The fixed-function state. The line width is within the recording's range, and stencil references fit 8
 * bits. */
typedef struct reel_gpu_state {
    uint64_t version; /* Never 0. Two states of one context with the same version are equal. */
    reel_settings settings;
    /* With OES_draw_buffers_indexed, each draw buffer's blending and colour mask; otherwise NULL. */
    const reel_settings *buffer_settings; /* REEL_GPU_MAX_DRAW_BUFFERS of them. */
} reel_gpu_state;

/* Valid until the function that gets it returns. Neither count is 0. */
typedef struct reel_gpu_draw {
    uint32_t mode;       /* From POINTS to TRIANGLE_FAN. */
    uint32_t index_type; /* 0 for a draw without indices. */
    uint32_t first;      /* The first vertex, or the byte offset of the first index. */
    uint32_t count;
    uint32_t instances; /* 1 without instancing. */
    const void
        *indices; /* A copy of them, from the first on. In WebGL 2 the type's highest value restarts. */

    reel_gpu_target *target;
    const reel_gpu_state *state;
    reel_gpu_program *program;
    reel_gpu_vertex_input *input;
    const reel_gpu_constant *constants; /* By location. */
    uint32_t
        changed_constants; /* Those that may differ from the last draw's, or at first from (0, 0, 0, 1). */
    const reel_gpu_texture *textures;
    uint32_t texture_count;

    /* For ARB: each stage's program.local, with the uniforms at their bindings. */
    const float (*locals[2])[4];
    uint32_t local_counts[2];

    /* For GLSL. */
    const reel_gpu_change *changes;
    uint32_t change_count;
    const reel_gpu_range *blocks;   /* Beside the program's. */
    const reel_gpu_range *captures; /* The ranges that transform feedback fills, exactly. */
    uint32_t capture_count;
} reel_gpu_draw;

/* It obeys the state's scissor test and write masks, and nothing else of it. */
typedef struct reel_gpu_clear {
    reel_gpu_target *target;
    const reel_gpu_state *state;
    uint32_t color_mask; /* Bit n: colors[n], which is drawn to. */
    bool clears_depth;   /* Only if the target has such a buffer, as is the next. */
    bool clears_stencil;
    reel_gpu_constant color;
    float depth;
    int32_t stencil;
} reel_gpu_clear;

/* WebGL 2's blitFramebuffer. A rectangle is x0, y0, x1, y1: it may be mirrored, and reach outside its target.
 */
typedef struct reel_gpu_blit {
    reel_gpu_source source;
    reel_gpu_target *target;
    const reel_gpu_state *state; /* For its scissor test. */
    int32_t from[4];
    int32_t to[4];
    uint32_t mask; /* COLOR_BUFFER_BIT and the others, each only if both sides have such a buffer. */
    uint32_t filter;
} reel_gpu_blit;

typedef struct reel_gpu_query {
    reel_gpu_object object;
    uint32_t target; /* TIME_ELAPSED_EXT, TIMESTAMP_EXT or ANY_SAMPLES_PASSED. */
} reel_gpu_query;

#endif
