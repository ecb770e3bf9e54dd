/*
 * The system's EGL, but with only the one attribute for robust access that ROBUSTNESS gives, and with devices
 * that tell only of their primary node. It says on standard error when it has made a robust context.
 */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libEGL.so.1", RTLD_NOW), #name))

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context,
                            const EGLint *attrib_list) {
    const char *known = getenv("ROBUSTNESS");
    EGLint after_version = attrib_list[2];
    if (after_version != EGL_NONE && (!known || after_version != strtol(known, NULL, 0))) {
        return EGL_NO_CONTEXT;
    }
    EGLContext context = REAL(eglCreateContext)(dpy, config, share_context, attrib_list);
    if (context && after_version != EGL_NONE) {
        fputs("a robust context\n", stderr);
    }
    return context;
}

static const char *device_string(EGLDeviceEXT device, EGLint name) {
    (void)device;
    return name == EGL_DRM_DEVICE_FILE_EXT ? "the-card" : NULL;
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname) {
    return strcmp(procname, "eglQueryDeviceStringEXT") == 0
               ? (__eglMustCastToProperFunctionPointerType)device_string
               : REAL(eglGetProcAddress)(procname);
}
