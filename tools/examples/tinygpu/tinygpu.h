/*
 * tinygpu: a WebGL 1 GPU in software, whose instruction set is ARB assembly. It is a plug-in for glreel, made
 * to be copied and changed. device.c is where glreel comes in. A draw goes through these stages:
 *
 *     assemble.c        makes points, lines and triangles of the vertices that the draw names
 *       vertex.c        fetches a vertex's attributes, and runs the vertex program
 *     clip.c            cuts a primitive to the view volume
 *     setup.c           turns it into a convex outline in the window, or culls it
 *     raster.c          finds the pixels inside the outline, in quads of 2x2
 *     fragment.c        interpolates for a quad, and runs the fragment program
 *       depth_stencil.c
 *       blend.c
 *
 * Both programs run on core.c, which gets its texels from sampler.c.
 *
 * glreel has validated all work, so nothing here checks an enum or an object. Numbers are another matter: any
 * float can be infinite or NaN, so each is clamped before it becomes an integer.
 */
#ifndef TINYGPU_H
#define TINYGPU_H

#include <glreel/backend.h>

/* The size of the hardware. device.c states these to glreel, which sends no work that needs more. */
enum {
    MAX_LEVELS = 13,
    MAX_SIZE = 1 << (MAX_LEVELS - 1), /* Of a texture, a target and the viewport. */
    MAX_ATTRIBUTES = 16,
    MAX_TEXCOORDS = 16,
    MAX_TEXTURE_UNITS = 16,
    MAX_DRAW_BUFFERS = 4,
    MAX_TEMPORARIES = 128,
    MAX_PARAMETERS = 2048, /* Locals and constants together. */
    MAX_INSTRUCTIONS = 16384,
    MAX_POINT_SIZE = 255,
    MAX_LINE_WIDTH = 255,
    SUBPIXEL_BITS = 8,
    VERTEX_CACHE_SIZE = 32,
};

enum {
    COUNT_VERTICES,        /* That the vertex program ran for. */
    COUNT_FRAGMENTS,       /* That the fragment program ran for. */
    COUNT_INSTRUCTIONS,    /* Run for those vertices and fragments. */
    COUNT_TEXTURE_FETCHES, /* Those of the instructions that read a texture. */
    COUNTER_COUNT
};

// clang-format off
enum { X, Y, Z, W };
enum { RED, GREEN, BLUE, ALPHA, DEPTH, STENCIL }; /* As in a format's `bits`. */
// clang-format on

typedef struct vec4 {
    float at[4];
} vec4;

/* NaN gives `low`. */
static inline double clamp(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline vec4 mix(vec4 from, vec4 to, float share) {
    for (int i = 0; i < 4; i++) {
        from.at[i] += share * (to.at[i] - from.at[i]);
    }
    return from;
}

/* Pixels from `left` and `bottom` up to, and not including, `right` and `top`. */
typedef struct box {
    int left;
    int bottom;
    int right;
    int top;
} box;

/* memory.c */

/*
 * One level of one face of an image. Whatever the format, a texel is four floats, rounded to what the format
 * can hold. Depth is in the first three, as a shader samples it.
 */
typedef struct plane {
    const reel_gpu_format *format;
    int width;
    int height;
    vec4 *texels;
    uint8_t *stencil;
} plane;

typedef struct image {
    plane planes[6][MAX_LEVELS]; /* By face and level. */
} image;

/* NULL when the surface has no image. */
plane *plane_of(const reel_gpu_surface *surface);

static inline vec4 *texel_at(const plane *pixels, int x, int y) {
    return &pixels->texels[(size_t)y * pixels->width + x];
}

void destroy_object(reel_gpu *gpu, reel_gpu_object *object);
void define_buffer(reel_gpu *gpu, reel_gpu_buffer *buffer, const void *data);
void write_buffer(reel_gpu *gpu, const reel_gpu_range *range, const void *data);
void define_surface(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels);
void write_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, uint32_t layers,
                   const reel_gpu_pixels *pixels);
void copy_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, reel_gpu_source source,
                  int32_t x, int32_t y);
void generate_mipmaps(reel_gpu *gpu, const reel_gpu_surface *base, uint32_t last_level);
void read_pixels(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area, uint32_t type, void *pixels);

/* formats.c */

/* The texel for a pixel as a page uploads it. */
vec4 unpack_pixel(const reel_gpu_format *format, const uint8_t *pixel);
/* The texel that the format keeps of a colour, and of a depth. */
vec4 round_color(const reel_gpu_format *format, vec4 color);
vec4 round_depth(const reel_gpu_format *format, float depth);
/* The least difference between two depths. */
double depth_step(const reel_gpu_format *format);

/* core.c */

/* A core runs one program for the four pixels of a quad at once: 0 and 1 below, 2 and 3 above. */
enum {
    THREADS = 4
};

typedef union quad_register {
    float of[4][THREADS]; /* By component and thread. */
    float all[4 * THREADS];
} quad_register;

typedef struct core {
    const reel_arb_shader *shader;
    const reel_gpu_texture *textures[MAX_TEXTURE_UNITS];
    uint64_t *counters;

    quad_register *files[REEL_ARB_FILE_COUNT]; /* Where each starts, among the registers below. */
    quad_register temporaries[MAX_TEMPORARIES];
    quad_register parameters[MAX_PARAMETERS]; /* The locals, and then the constants. */
    quad_register attributes[MAX_ATTRIBUTES];
    quad_register texcoords[MAX_TEXCOORDS];
    quad_register colors[MAX_DRAW_BUFFERS];
    quad_register position;
    quad_register point_size;
    quad_register point_coord;
    quad_register facing;
    quad_register depth;
    quad_register address;
} core;

static inline vec4 get_thread(const quad_register *from, int thread) {
    return (vec4){{from->of[X][thread], from->of[Y][thread], from->of[Z][thread], from->of[W][thread]}};
}

static inline void set_thread(quad_register *to, int thread, vec4 value) {
    for (int i = 0; i < 4; i++) {
        to->of[i][thread] = value.at[i];
    }
}

static inline void set_all_threads(quad_register *to, vec4 value) {
    for (int thread = 0; thread < THREADS; thread++) {
        set_thread(to, thread, value);
    }
}

/* Gives a core one stage of a draw: its program, parameters and textures. */
void load_core(core *self, const reel_gpu_draw *draw, reel_stage stage, uint64_t *counters);

/* Bit n of `live` says that thread n has a real vertex or fragment. Gives those that were not discarded. */
unsigned run_core(core *self, unsigned live);

/* sampler.c */

/* Runs TEX, TXB, TXL or TXP. */
quad_register sample_quad(const reel_gpu_texture *texture, reel_arb_opcode opcode,
                          const quad_register *source);

/* The pipeline */

/* What a vertex program gives. */
typedef struct vertex {
    vec4 position;
    float point_size;
    vec4 texcoords[MAX_TEXCOORDS];
} vertex;

typedef struct cached_vertex {
    bool is_filled;
    uint32_t index;
    vertex shaded;
} cached_vertex;

/* The whole GPU. All but the counters is set anew for each draw. */
typedef struct pipeline {
    uint64_t counters[COUNTER_COUNT];

    const reel_gpu *gpu;
    const reel_gpu_draw *draw;
    const reel_settings *settings;
    uint32_t instance;
    uint32_t texcoord_count;
    reel_gpu_area viewport;
    box bounds; /* The pixels that are in the target, the viewport and the scissor box. */
    plane *colors[MAX_DRAW_BUFFERS]; /* NULL where nothing is drawn, as are the next two. */
    plane *depth;
    plane *stencil;

    core vertex_core;
    core fragment_core;
    cached_vertex cache[VERTEX_CACHE_SIZE];
} pipeline;

/* A vertex in the window. */
typedef struct corner {
    double x;
    double y;
    float depth;
    float inverse_w;
    const vec4 *texcoords;
} corner;

/* How fast a value changes from one pixel to the next. */
typedef struct slope {
    double x;
    double y;
} slope;

/* What setup makes of a primitive. A line repeats its second corner, and a point its only one. */
typedef struct primitive {
    corner corners[3];
    slope shares[2]; /* Of corners 1 and 2 in a pixel. Both shares are 0 at corner 0. */
    float depth_offset;
    float point_size; /* 0 unless it is a point. */
    bool is_back;
} primitive;

/* A convex shape in the window, counter-clockwise. */
typedef struct outline {
    int count;
    double points[4][2];
} outline;

/* assemble.c */
void assemble_draw(pipeline *self);

/* vertex.c */
vertex shade_vertex(pipeline *self, uint32_t index);

/* clip.c */
void clip_point(pipeline *self, const vertex *point);
void clip_line(pipeline *self, const vertex ends[2]);
void clip_triangle(pipeline *self, const vertex corners[3]);

/* setup.c */
void set_up_point(pipeline *self, const vertex *point);
void set_up_line(pipeline *self, const vertex *start, const vertex *end);
void set_up_triangle(pipeline *self, const vertex *first, const vertex *second, const vertex *third);

/* raster.c */
box scissored_target(const reel_gpu_target *target, const reel_settings *settings);
box intersect(box bounds, reel_gpu_area area);
void rasterize(pipeline *self, const primitive *shape, const outline *edges);

/* fragment.c: x and y are those of thread 0, and bit n of `covered` is for thread n. */
void shade_quad(pipeline *self, const primitive *shape, int x, int y, unsigned covered);

/* depth_stencil.c: tests a fragment, and updates both buffers. */
bool passes_depth_and_stencil(const pipeline *self, int x, int y, float depth, bool is_back);

/* blend.c */
void blend_pixel(const reel_settings *settings, plane *target, int x, int y, vec4 color);
/* What a pixel holds once the colour has been written through the colour mask. */
vec4 mask_color(const reel_settings *settings, vec4 stored, vec4 color);

/* clear.c */
void clear_target(reel_gpu *gpu, const reel_gpu_clear *clear);

#endif
