/* Lets a tool stand between the back end and its driver, to hear each GL call and what it is for. */
#ifndef GLES_LISTENER_H
#define GLES_LISTENER_H

#include "gles/driver.h"

#include <glreel/backend.h>

typedef struct gles_listener {
    /* Called in place of the driver's, which they must call in turn. Tests of the driver go past them. */
    gl_functions gl;

    void *user;
    void (*created_context)(void *user, const reel_gpu *gpu);
    void (*used_context)(void *user, const reel_gpu *gpu);
    void (*destroyed_context)(void *user, const reel_gpu *gpu);

    /* The next name that GL gives out is for this object. The back end's own objects come unannounced. */
    void (*will_make)(void *user, const reel_gpu_object *object);

    /* The calls rely on this extension of the driver's. The string is static. */
    void (*relies_on)(void *user, const char *extension);
    /* They need at least this much of a limit, such as "MAX_SAMPLES". The string is static. */
    void (*needs)(void *user, const char *limit, int64_t amount);
} gles_listener;

/* For a device of `gles_backend` that has no context yet. The listener must outlive the device. */
void gles_listen(const reel_device *device, const gles_listener *listener);

const gles_driver *gles_driver_of(const reel_device *device);

#endif
