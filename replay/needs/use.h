/* What a valid draw, clear or read really uses, apart from all that is only enabled, bound or declared. */
#ifndef NEEDS_USE_H
#define NEEDS_USE_H

#include "base/arena.h"
#include "base/map.h"
#include "needs/demand.h"
#include "webgl/backend.h"

/* Keeps what need not be worked out for each draw. A zeroed one is ready to use. */
typedef struct needs_finder {
    map programs; /* What each needs, by needs_program_key. */
    arena memory;
    bytes setting_rules;
} needs_finder;

void needs_finder_free(needs_finder *finder);

/* Equal for executables that need the same. */
static inline uint64_t needs_program_key(const webgl_context *context, const webgl_executable *executable) {
    return executable->source_hash + context->profile.version + (executable->glsl->captured_count ? 2 : 0);
}

typedef struct needs_sampled {
    const webgl_texture *texture;
    const webgl_sampling *sampling;
} needs_sampled;

/* It points into the context, so it is valid until the next call. */
typedef struct needs_use {
    needs_demand demand;
    bool has_unknown_point_size; /* It draws points whose size depends on more than uniforms. */
    uint32_t target_count;
    uint32_t sampled_count;
    webgl_image targets[WEBGL_ATTACHMENT_POINTS];
    needs_sampled sampled[WEBGL_MAX_TEXTURE_UNITS]; /* Without those that sample as black. */
} needs_use;

/* False when out of memory. */
bool needs_of_draw(needs_finder *finder, const webgl_context *context, const webgl_draw *draw,
                   needs_use *use);

/* Of a clear, a read, a copy or a blit. The framebuffer is complete, or NULL for the drawing buffer. */
void needs_of_framebuffer(const webgl_context *context, const webgl_framebuffer *framebuffer, needs_use *use);

/* These add what it takes to hold an image at all. */
void demand_texture_image(needs_demand *demand, const webgl_texture *texture, const webgl_image *image,
                          uint32_t level);
void demand_renderbuffer(needs_demand *demand, const webgl_renderbuffer *renderbuffer);

/* Adds the textures of the current program to `use`. */
void needs_add_sampled(const webgl_context *context, needs_use *use);

/* What the two shaders need to compile and link. False when out of memory. */
bool demand_program(needs_demand *demand, const webgl_executable *executable);

enum {
    NEEDS_NO_STATEMENT = -1
};

/* The place in main of the one statement that sets gl_PointSize, if constants and uniforms decide its value.
 */
int32_t needs_find_point_statement(const glsl_shader *vertex);

/* What that statement gives now; NaN when it is not known. */
float needs_point_size(const webgl_executable *executable, int32_t place);

/* One more than the number of the highest bit that is set. */
static inline uint32_t needs_bit_span(uint32_t mask) {
    return mask ? 32 - (uint32_t)__builtin_clz(mask) : 0;
}

#endif
