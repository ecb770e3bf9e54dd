/* How handlers add to the account of access.h. Each does nothing unless the session lists access. */
#ifndef WEBGL_ACCESS_NOTES_H
#define WEBGL_ACCESS_NOTES_H

#include "webgl/session.h"

enum {
    ACCESS_LAST_LAYER = 256 /* The layers from here on share their slots. */
};

typedef enum aspect {
    ASPECT_COLOR,
    ASPECT_DEPTH,
    ASPECT_STENCIL,
    ASPECT_COUNT,
} aspect;

/* One image of an object or some layers of it, or the drawing buffer. The owner is 0 when there is none. */
typedef struct surface {
    uint32_t owner;
    uint32_t image;
    uint32_t width;
    uint32_t height;
    uint32_t first_layer;
    uint32_t last_layer;
} surface;

void access_add(webgl_access *access, access_mode mode, uint32_t owner, slot_kind kind, uint32_t index);

/* Corrects the account by the call's effect: one that failed or was redundant changed nothing. */
void access_settle(webgl_session *session, const reel_function *function);

static inline bool is_noting(const webgl_context *context) {
    return __builtin_expect(context->session->lists_access, 0);
}

static inline void note(const webgl_context *context, access_mode mode, uint32_t owner, slot_kind kind,
                        uint32_t index) {
    if (is_noting(context)) {
        access_add(&context->session->access, mode, owner, kind, index);
    }
}

static inline void note_read(const webgl_context *context, uint32_t owner, slot_kind kind, uint32_t index) {
    note(context, ACCESS_READ, owner, kind, index);
}

static inline void note_write(const webgl_context *context, uint32_t owner, slot_kind kind, uint32_t index) {
    note(context, ACCESS_WRITE, owner, kind, index);
}

static inline void note_modify(const webgl_context *context, uint32_t owner, slot_kind kind, uint32_t index) {
    note(context, ACCESS_MODIFY, owner, kind, index);
}

static inline void note_binding(const webgl_context *context, access_mode mode, webgl_binding binding) {
    note(context, mode, context->id, SLOT_BINDING, binding);
}

/* Reads the binding, and gives the owner of the bound object's slots: the context, for one of its own. */
static inline uint32_t note_bound(const webgl_context *context, webgl_binding binding) {
    note_binding(context, ACCESS_READ, binding);
    return webgl_id(context->bound[binding]) ? context->bound[binding]->id : context->id;
}

static inline slot_kind setting_slot(api_setting setting) {
    return setting < SWITCH_COUNT ? SLOT_SWITCH : SLOT_SETTING;
}

static inline uint32_t unit_slot(uint32_t unit, webgl_texture_kind kind) {
    return unit * WEBGL_TEXTURE_KINDS + kind;
}

static inline uint32_t unit_sampler_slot(uint32_t unit) {
    return unit_slot(WEBGL_MAX_TEXTURE_UNITS, 0) + unit;
}

static inline surface texture_surface(const webgl_texture *texture, uint32_t face, uint32_t level) {
    const webgl_image *image = &texture->images[face][level];
    return (surface){texture->object.id, face * WEBGL_MAX_LEVELS + level, image->width, image->height,
                     .last_layer = image->depth ? image->depth - 1 : 0};
}

static inline surface surface_layers(surface whole, uint32_t first, uint32_t count) {
    whole.first_layer = first;
    whole.last_layer = first + (count ? count - 1 : 0);
    return whole;
}

/* The aspects are in the order of the webgl_channel bits. The format may be NULL. */
static inline bool format_has_aspect(const webgl_format *format, aspect part) {
    return format && format->channels & (part == ASPECT_COLOR ? WEBGL_RGBA : WEBGL_ALPHA << part);
}

/* `area` counts only for ACCESS_WRITE_AREA. */
void access_add_content(webgl_access *access, access_mode mode, surface target, aspect part,
                        webgl_rectangle area);

static inline void note_content(const webgl_context *context, access_mode mode, surface target, aspect part) {
    if (is_noting(context)) {
        access_add_content(&context->session->access, mode, target, part, (webgl_rectangle){0});
    }
}

/* Replaces an area of each layer of the surface. */
static inline void note_area(const webgl_context *context, surface target, aspect part,
                             webgl_rectangle area) {
    if (is_noting(context)) {
        bool is_whole = rectangle_covers(area, target.width, target.height);
        access_add_content(&context->session->access, is_whole ? ACCESS_WRITE : ACCESS_WRITE_AREA, target,
                           part, area);
    }
}

/* Reads a transform feedback object's state, if it is active. */
static inline void note_feedback(const webgl_context *context, uint32_t owner,
                                 const webgl_feedback *feedback) {
    if (feedback->program) {
        note_read(context, owner, SLOT_FEEDBACK_STATE, 0);
    }
}

/* The same for the bound one, as note_bound. */
static inline uint32_t note_bound_feedback(const webgl_context *context) {
    uint32_t owner = note_bound(context, BINDING_FEEDBACK);
    note_feedback(context, owner, context->feedback);
    return owner;
}

static inline uint32_t buffer_setting_slot(uint32_t buffer, api_setting setting) {
    return buffer * SETTING_COUNT + setting;
}

/* Reads a setting, with what overrides it for each draw buffer. */
void note_setting(const webgl_context *context, api_setting setting);

/* Reads the settings that these api_state_user bits use. */
void note_settings(const webgl_context *context, uint32_t users);

/* Reads a buffer's size and contents. It may be NULL. */
void note_buffer(const webgl_context *context, const webgl_buffer *buffer);

/* The surface gets a new size, format and contents. Without `has_tests`, it has and had no depth or stencil.
 */
void note_definition(const webgl_context *context, surface target, bool has_tests);

/* Replaces some bytes of a buffer. */
void note_buffer_written(const webgl_context *context, const webgl_buffer *buffer, int64_t offset,
                         int64_t size);

/* Colour buffer 0 of a framebuffer, or the drawing buffer for NULL. */
surface color_surface(const webgl_context *context, const webgl_framebuffer *framebuffer);

/* The colour buffer that reads come from. */
surface read_surface(const webgl_context *context);

/* The image at a point of a framebuffer, or of the drawing buffer, gets its initial contents. */
void note_reset(const webgl_context *context, const webgl_framebuffer *framebuffer, uint32_t point);

/* Reads what decides the status, size and formats of the framebuffer at this binding. */
void note_layout(const webgl_context *context, webgl_binding binding);

/* All that a clear or a draw reads and changes, before it is validated. Call them only while noting. */
void note_clear(const webgl_context *context, uint32_t mask);
void note_buffer_clear(const webgl_context *context, const webgl_buffer_clear *clear);
void note_draw_inputs(const webgl_context *context, bool is_indexed);
void note_draw_targets(const webgl_context *context, const webgl_draw *single_draw);

/* The contents that a valid blit reads and changes. Call it only while noting. */
void note_blit(const webgl_context *context, const webgl_blit *blit);

#endif
