/* The resolver's side of one WebGL context, and the requests that its files implement. */
#ifndef RESOLVE_CONTEXT_H
#define RESOLVE_CONTEXT_H

#include "resolve/resolver.h"
#include "webgl/call.h"

/* The resolver has a program for each webgl_sample_kind but shadows, and one for the bits of floats. */
enum {
    OWN_FLOAT_BITS = WEBGL_SAMPLE_SHADOW,
    OWN_PROGRAM_KINDS,
};

/* A WebGL object's `native` is the reel_gpu_ struct of its kind. */
typedef struct resolved_context {
    reel_gpu gpu; /* First, so that a back end's failure finds the rest. */
    webgl_context *context;
    resolver *owner;
    const reel_backend *backend;
    needs_gate *gate; /* NULL when nothing is held against the profile. */

    reel_gpu_image canvas_color;
    reel_gpu_image canvas_depth;
    reel_gpu_target canvas;
    reel_gpu_vertex_input default_input;

    reel_gpu_state state;
    uint64_t last_version; /* Of any state. */
    reel_gpu_constant constants[REEL_GPU_MAX_ATTRIBUTES];
    uint32_t changed_constants;

    /* The draw that is being made, and what it points to. */
    reel_gpu_draw draw;
    reel_gpu_texture textures[WEBGL_MAX_TEXTURE_UNITS];
    reel_gpu_range captures[WEBGL_MAX_FEEDBACK_BUFFERS];
    reel_measurement *measurement;

    /* For the resolver's own draws, by what they sample. NULL until they are needed. */
    webgl_executable *own_programs[WEBGL_TEXTURE_KINDS][OWN_PROGRAM_KINDS];
} resolved_context;

static inline resolved_context *resolved(const webgl_context *context) {
    return context->native;
}

static inline bool has_stopped(const webgl_context *context) {
    return context->session->failure.status != REEL_OK;
}

/* Has the back end free what it keeps for an object. */
void resolve_forget(resolved_context *self, reel_gpu_object *object);

/* Stops the replay, naming the limit, when `needed` is past the profile's. */
bool resolve_require_limit(resolved_context *self, uint32_t name, double needed);

/* Stops the replay in a context of a version that the device lacks. */
bool resolve_require_version(resolved_context *self);

/* context.c */
void resolve_fill_context_requests(webgl_backend *table);

/* A state in which nothing but the viewport is set. */
reel_gpu_state resolve_plain_state(resolved_context *self, uint32_t width, uint32_t height);

/* images.c */
void resolve_fill_image_requests(webgl_backend *table);
void resolve_formats(reel_gpu_format formats[WEBGL_FORMAT_COUNT]);
reel_gpu_surface resolve_surface(const resolved_context *self, reel_gpu_image *image,
                                 const webgl_image *size);
reel_gpu_image *resolve_texture(const webgl_texture *texture);

static inline const reel_gpu_format *resolve_format(const resolved_context *self,
                                                    const webgl_format *format) {
    return &self->owner->formats[format - webgl_formats];
}

static inline const webgl_format *format_of(const resolved_context *self, const reel_gpu_surface *part) {
    return &webgl_formats[part->format - self->owner->formats];
}

/* targets.c */
void resolve_fill_target_requests(webgl_backend *table);

/* Of a complete framebuffer, or the canvas for NULL. NULL after stopping the replay. */
reel_gpu_target *resolve_target(resolved_context *self, const webgl_framebuffer *framebuffer);
reel_gpu_source resolve_source(resolved_context *self);

/* Makes a target of one surface, for resolve_forget. False when the back end cannot draw to it. */
bool resolve_lone_target(resolved_context *self, reel_gpu_target *target, const reel_gpu_surface *part);

/* A colour surface that can be drawn to, with its values cut to bytes. */
void resolve_read_surface(resolved_context *self, const reel_gpu_surface *part, uint8_t *rgba);

/* programs.c */
void resolve_fill_program_requests(webgl_backend *table);

/* Puts a program, its uniforms and its blocks into the draw. False after stopping the replay. */
bool resolve_program(resolved_context *self, const webgl_executable *executable, uint32_t draw_id);

/* The unit on which the program samples an element of a sampler uniform; UINT32_MAX if it never does. */
uint32_t resolve_unit(const webgl_executable *executable, const webgl_uniform *sampler, uint32_t element);

/* draws.c */
void resolve_draw(webgl_context *context, const webgl_draw *asked);

/* The two halves of that, around the back end's. The first is NULL after stopping the replay. */
const reel_gpu_draw *resolve_begin_draw(resolved_context *self, const webgl_draw *asked);
void resolve_end_draw(resolved_context *self);

/* own_draws.c */
void resolve_paint(webgl_context *context, const reel_image *picture);

/* How the colour of a texel is written. */
typedef enum texel_encoding {
    AS_SAMPLED,
    AS_SRGB,
    AS_DEPTH,           /* 24 bits, the highest in red. */
    AS_INTEGERS,        /* Each is that many levels of a byte. */
    AS_OPAQUE_INTEGERS, /* The same, for a format without alpha. */
    AS_WORD_OF_RED,     /* Its 32 bits, the lowest in red. The other three channels follow. Needs WebGL 2. */
} texel_encoding;

/* Stretches one level, and one face or layer, of a texture over a target. */
void resolve_copy_by_drawing(resolved_context *self, const reel_gpu_surface *from, uint32_t filter,
                             texel_encoding encoding, reel_gpu_target *to);

/* The same in a state of the caller's. */
void resolve_draw_texture(resolved_context *self, const reel_gpu_surface *from, uint32_t filter,
                          texel_encoding encoding, reel_gpu_target *to, const reel_gpu_state *state);

#endif
