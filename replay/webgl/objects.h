/* The lives of objects. A deleted one stays while something uses it; then its id names nothing. */
#ifndef WEBGL_OBJECTS_H
#define WEBGL_OBJECTS_H

#include "webgl/call.h"

/* A zeroed object of that kind, under the call's recorded id, which becomes the answer. NULL on failure. */
void *object_create(const webgl_call *call, reel_kind kind);

/* The object that an argument names. NULL when it is null, or after raising an error: see has_failed. */
void *arg_object(const webgl_call *call, size_t index);

/* Moves one use from `previous` to `next`; either may be NULL. `previous` may be gone afterwards. */
void object_move_use(void *previous, void *next);

/* Ends an object at once, whatever uses it. */
void object_destroy(webgl_session *session, webgl_object *object);

/* Ends all objects of a context. Their ids then name objects that no context accepts. */
void objects_invalidate(webgl_context *context);

/* The page can no longer name this object. */
void object_release(webgl_session *session, uint32_t id);

/*
 * Each kind's part in deletion: leaving the context's bindings, then freeing what it holds. Freeing clears
 * its pointers too, since an object of a lost context can still be found by its id.
 */
void buffer_unbind(webgl_context *context, webgl_buffer *buffer);
void buffer_free(webgl_context *context, webgl_buffer *buffer);
void texture_unbind(webgl_context *context, webgl_texture *texture);
void texture_free(webgl_context *context, webgl_texture *texture);
void renderbuffer_unbind(webgl_context *context, webgl_renderbuffer *renderbuffer);
void framebuffer_bind(webgl_context *context, webgl_framebuffer *framebuffer);
void framebuffer_detach(webgl_context *context, const webgl_object *object);
void framebuffer_free(webgl_framebuffer *framebuffer);
void vertex_array_init(webgl_vertex_array *array);
void vertex_array_bind(webgl_context *context, webgl_vertex_array *array);
void vertex_array_free(webgl_vertex_array *array);
void shader_free(webgl_shader *shader);
void program_free(webgl_context *context, webgl_program *program);

/* The bytes that an image counts for; 0 while it is undefined. */
static inline uint64_t image_bytes(const webgl_image *image) {
    return image->format ? webgl_image_size(image->format, image->width, image->height) : 0;
}

#endif
