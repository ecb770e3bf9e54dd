/* The lives of objects. A deleted one stays while something uses it; then its id names nothing. */
#ifndef WEBGL_OBJECTS_H
#define WEBGL_OBJECTS_H

#include "webgl/call.h"

/* A zeroed object of that kind, under the call's new id, which becomes the answer. NULL on failure. */
void *object_create(const webgl_call *call, reel_kind kind);

/* The object that an argument names. NULL when it is null, or after raising an error: see has_failed. */
void *arg_object(const webgl_call *call, size_t index);

/* Moves one use from `previous` to `next`; either may be NULL. `previous` may be gone afterwards. */
void object_move_use(void *previous, void *next);

/* Binds an object, or NULL, as a call does: it notes the change, and whether there was one. */
void object_bind(const webgl_call *call, webgl_binding binding, void *object);

/* The first binding decides what kind of buffer, texture or query an object is. It may be NULL. */
static inline void note_first_binding(const webgl_context *context, const void *object) {
    if (is_noting(context) && object && !((const webgl_object *)object)->was_bound) {
        note_modify(context, webgl_id(object), SLOT_LIFE, 0);
    }
}

/* The handler of every call that deletes. */
void object_delete(webgl_call *call);

/* Ends an object at once, whatever uses it. */
void object_destroy(webgl_session *session, webgl_object *object);

/* Ends all objects of a context. Their ids then name objects that no context accepts. */
void objects_invalidate(webgl_context *context);

/* The page can no longer name this object. */
void object_release(webgl_session *session, uint32_t id);

/*
 * Each kind's part in deletion: leaving what holds it, then freeing what it holds. Freeing clears
 * its pointers too, since an object of a lost context can still be found by its id.
 */
void buffer_unbind(webgl_context *context, webgl_buffer *buffer);
void buffer_free(webgl_context *context, webgl_buffer *buffer);
void texture_unbind(webgl_context *context, webgl_texture *texture);
void texture_free(webgl_context *context, webgl_texture *texture);
void sampler_unbind(webgl_context *context, webgl_sampler *sampler);
void framebuffer_detach(webgl_context *context, const webgl_object *object);
void framebuffer_free(webgl_framebuffer *framebuffer);
void vertex_array_init(webgl_vertex_array *array);
void vertex_array_free(webgl_vertex_array *array);
void feedback_free(webgl_feedback *feedback);
void query_end(webgl_context *context, webgl_query *query); /* If it is running. */
void shader_free(webgl_shader *shader);
void program_note_end(const webgl_context *context, const webgl_program *program);
void program_note_release(const webgl_context *context, const webgl_program *deleted);
void program_free(webgl_context *context, webgl_program *program);

/* The bytes that an image counts for; 0 while it is undefined. */
static inline uint64_t image_bytes(const webgl_image *image) {
    return image->format ? webgl_image_size(image->format, image->width, image->height) * image->depth : 0;
}

static inline uint64_t renderbuffer_bytes(const webgl_renderbuffer *renderbuffer) {
    return image_bytes(&renderbuffer->image) * (renderbuffer->samples ? renderbuffer->samples : 1);
}

#endif
