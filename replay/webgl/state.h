/* The whole state of a WebGL context, as plain data. Only replay/webgl changes it; anything may read it. */
#ifndef WEBGL_STATE_H
#define WEBGL_STATE_H

#include "api/settings.h"
#include "webgl/state/geometry.h"
#include "webgl/state/programs.h"
#include "webgl/state/targets.h"

typedef struct webgl_query {
    webgl_object object;
    uint32_t target;     /* Fixed by its first use. */
    uint32_t primitives; /* That transform feedback wrote while it ran. */
    bool is_ready;       /* The page has been told that its result is there. */
} webgl_query;

typedef struct webgl_sync {
    webgl_object object;
    bool is_signaled; /* The page has been told so. */
} webgl_sync;

/* The places in a context that hold one object each. */
typedef enum webgl_binding {
    BINDING_ARRAY_BUFFER,
    BINDING_PROGRAM,
    BINDING_DRAW_FRAMEBUFFER,
    BINDING_READ_FRAMEBUFFER,
    BINDING_RENDERBUFFER,
    BINDING_VERTEX_ARRAY,
    BINDING_QUERY,
    BINDING_PACK_BUFFER,
    BINDING_UNPACK_BUFFER,
    BINDING_COPY_READ_BUFFER,
    BINDING_COPY_WRITE_BUFFER,
    BINDING_UNIFORM_BUFFER,
    BINDING_FEEDBACK_BUFFER,
    BINDING_FEEDBACK,
    BINDING_OCCLUSION_QUERY,
    BINDING_FEEDBACK_QUERY,
    BINDING_COUNT,
} webgl_binding;

/* Sets of errors have a bit for each, counted from GL_INVALID_ENUM. */
typedef struct webgl_errors {
    uint8_t pending;
    uint8_t repeated; /* Raised again while pending: a browser may hold it twice. */
    uint8_t optional;
    bool context_lost;
} webgl_errors;

struct webgl_context {
    uint32_t id;
    struct webgl_session *session;
    void *native;

    webgl_profile profile;
    uint32_t read_format; /* With `read_type`, one more pair that readPixels takes; or 0. */
    uint32_t read_type;
    uint32_t read_source; /* In WebGL 2, the one sized format that it takes the pair for. */

    bool is_lost;
    bool was_lost;
    uint64_t extensions;
    webgl_errors errors;
    webgl_drawing_buffer drawing_buffer;
    api_settings settings;

    union {
        webgl_object *bound[BINDING_COUNT];
        struct {
            webgl_buffer *array_buffer;
            webgl_program *program;
            webgl_framebuffer *draw_framebuffer; /* NULL for the drawing buffer, as is the next. */
            webgl_framebuffer *read_framebuffer;
            webgl_renderbuffer *renderbuffer;
            webgl_vertex_array *vertex_array; /* Never NULL. */
            webgl_query *query;               /* The running timer. */
            webgl_buffer *pack_buffer;
            webgl_buffer *unpack_buffer;
            webgl_buffer *copy_read_buffer;
            webgl_buffer *copy_write_buffer;
            webgl_buffer *uniform_buffer;
            webgl_buffer *feedback_buffer;
            webgl_feedback *feedback; /* Never NULL. */
            webgl_query *occlusion_query;
            webgl_query *feedback_query;
        };
    };
    webgl_vertex_array default_vertex_array;
    webgl_feedback default_feedback;
    float attribute_values[WEBGL_MAX_ATTRIBUTES][4]; /* Or the bits of integers, as the next says. */
    webgl_integer_masks integer_values;
    uint32_t active_unit;
    webgl_texture_unit units[WEBGL_MAX_TEXTURE_UNITS];

    uint64_t storage_version; /* Changes whenever a framebuffer's status may have. */

    webgl_buffer_range uniform_ranges[WEBGL_MAX_UNIFORM_BINDINGS];

    /* From the first call of OES_draw_buffers_indexed on. Only its settings count in these. */
    bool has_buffer_settings;
    api_settings buffer_settings[WEBGL_MAX_DRAW_BUFFERS];
};

/* Takes what may stand in place of an extension too. WebGL 2 has the promoted extensions. */
static inline bool webgl_has(const webgl_context *context, uint32_t extension) {
    return extension == WEBGL_CORE || (context->extensions >> extension & 1);
}

static inline bool webgl_is_2(const webgl_context *context) {
    return context->profile.version == 2;
}

/* For the blending and the colour mask of one draw buffer. */
static inline const api_settings *webgl_buffer_settings(const webgl_context *context, uint32_t index) {
    return context->has_buffer_settings ? &context->buffer_settings[index] : &context->settings;
}

static inline const uint32_t *webgl_color_mask(const webgl_context *context, uint32_t index) {
    return webgl_buffer_settings(context, index)->color_mask;
}

/* That mask as webgl_channel bits. */
static inline uint32_t webgl_written_channels(const webgl_context *context, uint32_t index) {
    const uint32_t *mask = webgl_color_mask(context, index);
    return (mask[0] ? WEBGL_RED : 0) | (mask[1] ? WEBGL_GREEN : 0) | (mask[2] ? WEBGL_BLUE : 0) |
           (mask[3] ? WEBGL_ALPHA : 0);
}

static inline bool webgl_has_timers(const webgl_context *context) {
    return webgl_has(context, API_EXT_disjoint_timer_query) ||
           webgl_has(context, API_EXT_disjoint_timer_query_webgl2);
}

static inline bool webgl_has_float_targets(const webgl_context *context) {
    return webgl_has(context, API_WEBGL_color_buffer_float) ||
           webgl_has(context, API_EXT_color_buffer_float) ||
           webgl_has(context, API_EXT_color_buffer_half_float);
}

/* The texture that element `element` of a sampler uniform selects, or NULL. */
static inline webgl_texture *webgl_sampler_texture(const webgl_context *context, const webgl_uniform *sampler,
                                                   uint32_t element) {
    return context->units[sampler->values[element].integer].textures[sampler->texture_kind];
}

#endif
