/* The back end's side of one WebGL context, and the requests that its files implement. */
#ifndef GLES_CONTEXT_H
#define GLES_CONTEXT_H

#include "gles/device.h"
#include "webgl/session.h"

typedef struct gles_painter {
    GLuint program; /* 0 until it is needed. */
    GLuint texture;
    GLuint vertex_array;
} gles_painter;

/*
 * GL's state follows the WebGL state at once, except for textures, the array buffer and the program, which
 * are bound when something needs them. Whatever changes other state for its own ends sets it back with
 * gles_sync.
 */
typedef struct gles_context {
    gl_functions gl;
    gles_device *device;
    void *egl_context;

    GLuint canvas_framebuffer;
    GLuint canvas_color;
    GLuint canvas_depth_stencil;
    GLuint resolved_framebuffer; /* Takes the canvas's samples for reading. */
    GLuint resolved_color;
    GLuint scratch_framebuffer;
    gles_painter painter;
    GLuint point_buffer;      /* Takes the sizes of points. 0 until it is needed. */
    struct gles_meter *meter; /* NULL until a draw is measured. */
    bool is_alpha_masked;

    GLuint bound_array_buffer;
    GLuint used_program;
    uint32_t active_unit;
    uint32_t unpack_alignment;
    GLuint bound_textures[WEBGL_MAX_TEXTURE_UNITS][WEBGL_TEXTURE_KINDS];
    GLuint bound_samplers[WEBGL_MAX_TEXTURE_UNITS];
} gles_context;

static inline gles_context *gles_of(const webgl_context *context) {
    return context->native;
}

static inline const gl_functions *gl_of(const webgl_context *context) {
    return &gles_of(context)->gl;
}

static inline gles_driver *driver_of(const webgl_context *context) {
    return &gles_of(context)->device->driver;
}

/* Few drivers draw to floats without alpha, so these get an alpha of 1, which nothing may change. */
static inline bool gles_is_widened(const webgl_format *format) {
    return webgl_format_is_rgb_float(format);
}

/* Stops the replay, naming the WebGL extension that the driver lacks, unless `has_it`. */
bool gles_require(webgl_context *context, bool has_it, api_extension extension);

/* Stops the replay, naming the limit, when `needed` is past the driver's. */
bool gles_require_limit(webgl_context *context, int64_t needed, GLint limit, const char *name);

/* Stops the replay if GL has raised an error, blaming `extension` unless that is WEBGL_CORE. */
bool gles_check_errors(webgl_context *context, uint32_t extension);

/* state.c */
void gles_sync(webgl_context *context, slot_kind kind, uint32_t index);
void gles_sync_framebuffers(webgl_context *context);
void gles_bind_array_buffer(gles_context *native, GLuint buffer);

/* buffers.c */
void gles_allocate_buffer(webgl_context *context, webgl_buffer *buffer, const void *data);
void gles_update_buffer(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                        uint32_t size);
void gles_read_buffer(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                      void *data);
void gles_copy_buffer(webgl_context *context, const webgl_buffer_range *source,
                      const webgl_buffer_range *target);
void gles_sync_uniform_range(webgl_context *context, uint32_t index);
void gles_send_capturing_draw(const gl_functions *gl, const webgl_draw *draw);

/* settings.c */
void gles_sync_buffer_settings(webgl_context *context, uint32_t draw_buffer);
void gles_sync_setting(webgl_context *context, api_setting setting);
float gles_line_width(const webgl_context *context, float asked); /* As the profile draws it. */

/* The back end's own draws and clears come between these two, safe from the page's settings. */
api_settings gles_plain_settings(uint32_t width, uint32_t height);
void gles_use_own_settings(webgl_context *context, const api_settings *own);
void gles_end_own_settings(webgl_context *context, const api_settings *own);

static inline void gles_mask_alpha(webgl_context *context, bool is_masked) {
    if (is_masked != gles_of(context)->is_alpha_masked) {
        gles_of(context)->is_alpha_masked = is_masked;
        gles_sync_setting(context, SETTING_COLOR_MASK);
    }
}

/* Call it before a draw or a clear. */
static inline void gles_protect_alpha(webgl_context *context) {
    gles_mask_alpha(context, context->draw_framebuffer && context->draw_framebuffer->has_rgb_floats);
}

/* queries.c */
void gles_begin_query(webgl_context *context, webgl_query *query);
void gles_end_query(webgl_context *context, webgl_query *query);
bool gles_read_query(webgl_context *context, const webgl_query *query, bool wait, uint64_t *result);

/* samplers.c. For the back end's own draws, binding makes the unit the active one, with no sampler object. */
void gles_bind_texture(gles_context *native, uint32_t unit, webgl_texture_kind kind, GLuint texture);
void gles_bind_for_writing(webgl_context *context, const webgl_texture *texture);
void gles_bind_sampler(webgl_context *context, const webgl_uniform *sampler, uint32_t element, uint32_t unit);
void gles_delete_sampler(gles_context *native, GLuint sampler);
void gles_set_texture_parameter(webgl_context *context, webgl_texture *texture, uint32_t name);
void gles_set_sampler_parameter(webgl_context *context, webgl_sampler *sampler, uint32_t name);
void gles_set_filters(const webgl_context *context,
                      const webgl_texture *texture); /* It is bound, as for the next two. */
void gles_set_stencil_mode(const webgl_context *context, const webgl_texture *texture);
void gles_set_levels(const webgl_context *context, const webgl_texture *texture);

/* textures.c */
void gles_set_unpack_alignment(gles_context *native, uint32_t alignment);
void gles_allocate_image(webgl_context *context, const webgl_texture_region *whole,
                         const webgl_pixels *pixels);
void gles_allocate_storage(webgl_context *context, webgl_texture *texture);
void gles_update_image(webgl_context *context, const webgl_texture_region *region,
                       const webgl_pixels *pixels);
void gles_copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y);
void gles_generate_mipmap(webgl_context *context, webgl_texture *texture);

/* framebuffers.c */
void gles_allocate_drawing_buffer(webgl_context *context);
void gles_allocate_renderbuffer(webgl_context *context, webgl_renderbuffer *renderbuffer);
bool gles_attach(webgl_context *context, const webgl_framebuffer *framebuffer);

/* Attaches an image to GL's draw framebuffer. One without an object empties the point. */
void gles_attach_image(const gl_functions *gl, GLenum point, const webgl_attachment *attachment);

static inline GLenum gles_storage_format(const webgl_format *format) {
    return gles_is_widened(format) ? GL_RGBA16F : format->sized;
}

/* A driver with fewer samples uses what it has, since they change only the edges of what is drawn. */
static inline uint32_t gles_samples(const webgl_context *context, uint32_t asked) {
    uint32_t most = (uint32_t)driver_of(context)->limits.samples;
    return most > 1 ? (asked < most ? asked : most) : 0;
}

static inline uint32_t gles_canvas_samples(const webgl_context *context) {
    return context->drawing_buffer.samples > 1 ? gles_samples(context, context->drawing_buffer.samples) : 0;
}

/* clears.c */
void gles_clear(webgl_context *context, uint32_t mask);
void gles_clear_buffer(webgl_context *context, const webgl_buffer_clear *clear);
void gles_clear_drawing_buffer(webgl_context *context);
void gles_reset_attachment(webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point);

/* Gives an image its initial contents, whatever the settings. False when the driver cannot draw to it. */
bool gles_reset_image(webgl_context *context, const webgl_attachment *image, const webgl_format *format);

/* reads.c */
void gles_blit(webgl_context *context, const webgl_blit *blit);
void gles_read_pixels(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels);
void gles_read_drawing_buffer(webgl_context *context, uint8_t *rgba);
void gles_read_color_buffer(webgl_context *context, uint8_t *rgba);

/* Makes this area of the read framebuffer readable. Call gles_sync_framebuffers after reading. */
void gles_begin_read(webgl_context *context, webgl_rectangle area);

/* programs.c. An executable that a layer draws its own way is not linked here, and binds its own textures. */
void gles_link(webgl_context *context, webgl_executable *executable);
void gles_unlink(webgl_context *context, webgl_executable *executable);
void gles_set_uniform(webgl_context *context, const webgl_location *location, uint32_t count);
void gles_bind_block(webgl_context *context, const webgl_executable *executable, const webgl_block *block);
void gles_draw(webgl_context *context, const webgl_draw *draw);

/* For drawing with a variant of a program. Transform feedback captures the gl_Position of this one. */
void gles_link_capturing(webgl_context *context, webgl_executable *executable);
void gles_send_uniforms(webgl_context *context, webgl_executable *executable);
void gles_prepare_draw(webgl_context *context, const webgl_executable *executable, const webgl_draw *draw);
void gles_send_draw(const gl_functions *gl, const webgl_draw *draw);

/* draw_limits.c */

/* Whether the program's points may be larger in the recording than on this driver. */
bool gles_doubts_point_size(const webgl_context *context, const webgl_executable *executable);

/* Makes a program that is not yet linked give what gles_check_point_sizes needs. */
void gles_capture_point_size(const gl_functions *gl, GLuint program);

/* These stop the replay, naming what the driver lacks for a draw. The second needs the draw prepared. */
void gles_check_draw(webgl_context *context, const webgl_draw *draw);
void gles_check_point_sizes(webgl_context *context, const webgl_draw *draw);

/* paint.c */
void gles_paint(webgl_context *context, const reel_image *image);

/* measure/meter.c. Its GL objects end with the context. Harmless for NULL. */
void gles_free_meter(struct gles_meter *meter);

#endif
