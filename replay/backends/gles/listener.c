/* Tells a listener what its GL calls do not show. */
#include "gles/context.h"

void gles_listen(const reel_device *device, const gles_listener *listener) {
    ((gles_device *)device->own)->listener = listener;
}

const gles_driver *gles_driver_of(const reel_device *device) {
    return &((const gles_device *)device->own)->driver;
}

void gles_announce(const reel_gpu *gpu, const reel_gpu_object *object) {
    const gles_listener *listener = listener_of(gpu);
    if (listener) {
        listener->will_make(listener->user, object);
    }
}

void gles_note_native_extension(const reel_gpu *gpu, const char *extension) {
    const gles_listener *listener = listener_of(gpu);
    if (listener && extension) {
        listener->relies_on(listener->user, extension);
    }
}

void gles_note_extension(const reel_gpu *gpu, const char *extension) {
    if (listener_of(gpu) && extension) {
        gles_note_native_extension(gpu, gles_native_extension(driver_of(gpu), extension));
    }
}

void gles_note_limit(const reel_gpu *gpu, const char *name, int64_t needed) {
    const gles_listener *listener = listener_of(gpu);
    if (listener) {
        listener->needs(listener->user, name, needed);
    }
}
