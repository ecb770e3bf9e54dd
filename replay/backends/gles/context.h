/* The back end's side of a device and of one context, and the functions that its files implement. */
#ifndef GLES_CONTEXT_H
#define GLES_CONTEXT_H

#include "gles/arb.h"
#include "gles/listener.h"

#include <glreel/backend.h>

#include <string.h>

enum {
    GLES_TEXTURE_KINDS = 4,
    GLES_MOST_NAMES = 64, /* Of limits, or of extensions, in the profile. */
};

typedef struct gles_device {
    gles_driver driver;
    arb_loader arb; /* Zeroed unless it draws with ARB programs. */
    reel_limit limits[GLES_MOST_NAMES];
    const char *extensions[GLES_MOST_NAMES];
    const gles_listener *listener; /* Or NULL. */
} gles_device;

/* A vertex array, and what GL has of it. */
typedef struct gles_input {
    GLuint name;
    uint32_t enabled_mask;
    uint32_t divided_mask;
} gles_input;

typedef struct gles_block {
    GLuint buffer;
    uint32_t offset;
    uint32_t size;
} gles_block;

typedef struct gles_sampler {
    GLuint name; /* 0 until it is needed. */
    bool is_bound;
    reel_gpu_sampling sampling;
} gles_sampler;

/* It keeps what GL has, and each piece of work sends only what differs. */
typedef struct gles_context {
    gl_functions gl;
    gles_device *device;
    void *egl_context;

    reel_settings settings;
    uint64_t state_version; /* 0 after settings of the back end's own. */
    bool has_buffer_settings;
    bool is_alpha_masked;

    GLuint draw_framebuffer;
    GLuint read_framebuffer;
    GLuint array_buffer;
    GLuint program;
    const gles_input *input;
    gles_input only_input; /* On a driver without vertex arrays. */
    uint32_t active_unit;
    uint32_t unpack_alignment;
    GLuint textures[REEL_GPU_MAX_UNITS][GLES_TEXTURE_KINDS];
    gles_sampler samplers[REEL_GPU_MAX_UNITS];
    gles_block blocks[REEL_GPU_MAX_BLOCKS];

    GLuint scratch_framebuffer;
    GLuint resolved_framebuffer; /* Takes samples for reading. */
    GLuint resolved_color;
    reel_gpu_surface resolved_shape;
    GLuint point_buffer;      /* Takes the sizes of points. 0 until it is needed. */
    struct gles_meter *meter; /* NULL until a draw is measured. */
} gles_context;

static inline gles_context *gles_of(const reel_gpu *gpu) {
    return gpu->own;
}

static inline const gl_functions *gl_of(const reel_gpu *gpu) {
    return &gles_of(gpu)->gl;
}

static inline gles_driver *driver_of(const reel_gpu *gpu) {
    return &gles_of(gpu)->device->driver;
}

static inline const gles_listener *listener_of(const reel_gpu *gpu) {
    return gles_of(gpu)->device->listener;
}

/* The `own` of a buffer or a target is its name. */
static inline GLuint gles_name(const reel_gpu_object *object) {
    return (GLuint)(uintptr_t)object->own;
}

static inline bool gles_is_sized(const reel_gpu_format *format) {
    return format->name == format->sized;
}

static inline bool gles_is_float_color(const reel_gpu_format *format) {
    return format->component == GL_FLOAT && !format->bits[REEL_GPU_DEPTH];
}

/*
 * Whether one of WebGL 1's float formats is stored as RGBA. Few drivers draw to floats without alpha, so RGB
 * gets an alpha of 1, which nothing may change. OpenGL ES 3 makes no mipmaps of luminance or alpha floats.
 */
static inline bool gles_is_widened(const reel_gpu *gpu, const reel_gpu_format *format) {
    if (gpu->webgl != 1 || !format->layout || !gles_is_float_color(format)) {
        return false;
    }
    const gles_driver *driver = driver_of(gpu);
    return format->bits[REEL_GPU_BLUE] ? !format->bits[REEL_GPU_ALPHA]
                                       : !driver->is_es2 && !driver->is_desktop;
}

/* backend.c */

/* For work that needs a WebGL extension. Stops the replay and names it, unless the driver `has_it`. */
bool gles_require(reel_gpu *gpu, bool has_it, const char *extension);

/* Stops the replay, naming the limit, when `needed` is past the driver's. */
bool gles_require_limit(reel_gpu *gpu, int64_t needed, GLint limit, const char *name);

/* Stops the replay if GL has raised an error, blaming `extension` unless that is NULL. */
bool gles_check_errors(reel_gpu *gpu, const char *extension);

/* Zeroed memory, or NULL after stopping the replay. */
void *gles_allocate(reel_gpu *gpu, size_t size);

/* listener.c. These do nothing without a listener, or for an extension that is NULL. */
void gles_announce(const reel_gpu *gpu, const reel_gpu_object *object);
void gles_note_extension(const reel_gpu *gpu, const char *extension); /* One of WebGL's. */
void gles_note_native_extension(const reel_gpu *gpu, const char *extension);
void gles_note_limit(const reel_gpu *gpu, const char *name, int64_t needed);

/* profile.c */
void gles_state_profile(gles_device *own, reel_profile *profile);

/* The extension by which the driver has one of WebGL's. NULL when it needs none, or has none. */
const char *gles_native_extension(const gles_driver *driver, const char *extension);

/* buffers.c */
GLuint gles_buffer_name(reel_gpu *gpu, reel_gpu_buffer *buffer);
void gles_bind_array_buffer(gles_context *native, GLuint buffer);
void gles_define_buffer(reel_gpu *gpu, reel_gpu_buffer *buffer, const void *data);
void gles_write_buffer(reel_gpu *gpu, const reel_gpu_range *range, const void *data);
void gles_read_buffer(reel_gpu *gpu, const reel_gpu_range *range, void *data);
void gles_copy_buffer(reel_gpu *gpu, const reel_gpu_range *from, const reel_gpu_range *to);
void gles_destroy_buffer(gles_context *native, GLuint name);
void gles_bind_blocks(reel_gpu *gpu, const reel_gpu_draw *draw);

/* vertices.c */
void gles_bind_input(reel_gpu *gpu, const reel_gpu_draw *draw);
void gles_destroy_input(gles_context *native, gles_input *input);

/* settings.c */

/* For work on this target, or NULL. */
void gles_use_state(reel_gpu *gpu, const reel_gpu_state *state, const reel_gpu_target *target);

/* For the back end's own work. Start from the context's `settings`. */
void gles_use_own_settings(reel_gpu *gpu, const reel_settings *own);
void gles_turn_off_scissor(reel_gpu *gpu);

/* samplers.c */

/* An image's `own`. */
typedef struct gles_image {
    GLuint name;
    reel_gpu_sampling sampling;
    uint32_t base_level;
    uint32_t max_level;
    bool reads_stencil;
    bool is_swizzled;
} gles_image;

/* Makes it if need be. NULL after stopping the replay. */
gles_image *gles_image_of(reel_gpu *gpu, reel_gpu_image *image);
void gles_destroy_image(gles_context *native, const reel_gpu_image *image);

/* Binds a texture to the active unit, with its levels. False after stopping the replay. */
bool gles_bind_for_writing(reel_gpu *gpu, reel_gpu_image *image);
void gles_bind_textures(reel_gpu *gpu, const reel_gpu_draw *draw);

/* textures.c */
void gles_define_texture(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels);
void gles_write_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area, uint32_t layers,
                        const reel_gpu_pixels *pixels);
void gles_copy_surface(reel_gpu *gpu, const reel_gpu_surface *surface, reel_gpu_area area,
                       reel_gpu_source source, int32_t x, int32_t y);
void gles_generate_mipmaps(reel_gpu *gpu, const reel_gpu_surface *base, uint32_t last_level);

static inline bool gles_has_layers(const reel_gpu_image *image) {
    return image->target == GL_TEXTURE_3D || image->target == GL_TEXTURE_2D_ARRAY;
}

static inline GLenum gles_image_target(const reel_gpu_surface *surface) {
    GLenum target = surface->image->target;
    return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + surface->face : target;
}

/* formats.c */
typedef struct gl_format {
    GLenum internal_format;
    GLenum format;
    GLenum type;
} gl_format;

gl_format gles_texture_format(const reel_gpu *gpu, const reel_gpu_format *format);

/* A driver without sRGB samples such a texture from linear floats. It cannot draw to one. */
static inline bool gles_is_decoded(const reel_gpu *gpu, const reel_gpu_format *format) {
    return driver_of(gpu)->decodes_srgb && (format->name == GL_SRGB_EXT || format->name == GL_SRGB_ALPHA_EXT);
}

static inline bool gles_is_converted(const reel_gpu *gpu, const reel_gpu_format *format) {
    return gles_is_widened(gpu, format) || gles_is_decoded(gpu, format);
}

/* For such a format: tightly packed RGBA, which the caller frees. NULL after stopping the replay. */
void *gles_convert(reel_gpu *gpu, const reel_gpu_format *format, reel_gpu_area area,
                   const reel_gpu_pixels *pixels);

static inline GLenum gles_storage_format(const reel_gpu *gpu, const reel_gpu_format *format) {
    return gles_is_widened(gpu, format) ? GL_RGBA16F : format->sized;
}

/* targets.c. OpenGL ES 2.0 has one binding for drawing and reading. */
void gles_bind_draw_framebuffer(gles_context *native, GLuint framebuffer);
void gles_bind_read_framebuffer(gles_context *native, GLuint framebuffer);
void gles_destroy_framebuffer(gles_context *native, GLuint framebuffer);
void gles_define_renderbuffer(reel_gpu *gpu, const reel_gpu_surface *surface);
bool gles_prepare_target(reel_gpu *gpu, reel_gpu_target *target);

/* clears.c */
void gles_clear(reel_gpu *gpu, const reel_gpu_clear *clear);

/* Gives GL's draw framebuffer its initial contents. Its colour, if it has one, is of this format. */
void gles_reset(reel_gpu *gpu, const reel_gpu_format *format);

/* reads.c */
void gles_blit(reel_gpu *gpu, const reel_gpu_blit *blit);
void gles_read_pixels(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area, uint32_t type, void *pixels);

/* Makes this area of the source what GL reads. */
void gles_begin_read(reel_gpu *gpu, reel_gpu_source source, reel_gpu_area area);

/* Copies an area from GL's read framebuffer to its draw framebuffer. */
void gles_copy_area(reel_gpu *gpu, reel_gpu_area area, GLbitfield buffers);

/* programs.c */

/* A program's `own`. */
typedef struct gles_program {
    GLuint name;            /* 0 when it is on ARB. */
    GLuint arb[2];          /* By reel_stage. */
    bool doubts_point_size; /* Its points may be larger in the recording than on this driver. */
    GLint locations[];      /* Beside its uniforms. */
} gles_program;

void gles_link(reel_gpu *gpu, reel_gpu_program *program);
void gles_destroy_program(gles_context *native, gles_program *program);

/* Links the program's GLSL, and has it capture `captured`. NULL after stopping the replay. */
gles_program *gles_link_glsl(reel_gpu *gpu, const reel_gpu_program *program);

void gles_use_program(gles_context *native, GLuint name);
void gles_send_uniform(const gl_functions *gl, const reel_gpu_variable *uniform, GLint location,
                       uint32_t count);

/* draws.c */
void gles_draw(reel_gpu *gpu, const reel_gpu_draw *draw);

/* The parts of that: all that it reads but its settings, target and program; the draw with its own program.
 */
void gles_bind_inputs(reel_gpu *gpu, const reel_gpu_draw *draw);
void gles_run_program(reel_gpu *gpu, const reel_gpu_draw *draw);
void gles_send_draw(const gl_functions *gl, const reel_gpu_draw *draw);

/* instances.c. For a driver without instancing, in place of gles_send_draw. */
uint32_t gles_divided_mask(const reel_gpu_draw *draw); /* Of the attributes that it reads. */
void gles_draw_each_instance(reel_gpu *gpu, const reel_gpu_draw *draw);

/* draw_limits.c. These stop the replay, naming what the driver lacks. The second needs the program in use. */
bool gles_check_draw(reel_gpu *gpu, const reel_gpu_draw *draw);
void gles_check_point_sizes(reel_gpu *gpu, const reel_gpu_draw *draw);

/* queries.c */
extern const reel_backend_queries gles_queries;
void gles_destroy_query(const gl_functions *gl, void *own);

/* measure/ */
extern const reel_backend_meter gles_meter_functions;
const char *gles_clock(const gles_driver *driver);
void gles_free_meter(reel_gpu *gpu); /* Its GL objects end with the context. */

#endif
