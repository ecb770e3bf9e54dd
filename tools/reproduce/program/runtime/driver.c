/* Opens EGL without a display, and makes contexts. Everything is drawn to framebuffer objects. */
#include "support.h"

#include <EGL/eglext.h>

#include <string.h>

enum {
    MAX_DEVICES = 16
};

static EGLDisplay display;
static EGLConfig config;
static EGLint version;

/* Whether the first word of `word` is among those of `list`. */
static bool has_word(const char *list, const char *word) {
    size_t length = strcspn(word, " ");
    while (list && *list) {
        size_t step = strcspn(list, " ");
        if (step == length && strncmp(list, word, length) == 0) {
            return true;
        }
        list += step + strspn(list + step, " ");
    }
    return false;
}

static bool initialize(EGLDisplay candidate) {
    display = candidate;
    return display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL);
}

static bool initialize_platform(EGLenum platform, void *native) {
    PFNEGLGETPLATFORMDISPLAYEXTPROC get =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)find_function("eglGetPlatformDisplayEXT");
    return initialize(get(platform, native, NULL));
}

/* Mesa's surfaceless platform finds a GPU or falls back to software. Other vendors offer devices. */
static bool open_display(void) {
    const char *platforms = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (has_word(platforms, "EGL_MESA_platform_surfaceless") &&
        initialize_platform(EGL_PLATFORM_SURFACELESS_MESA, NULL)) {
        return true;
    }
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (has_word(platforms, "EGL_EXT_platform_device")) {
        ((PFNEGLQUERYDEVICESEXTPROC)find_function("eglQueryDevicesEXT"))(MAX_DEVICES, devices, &count);
    }
    for (EGLint i = 0; i < count; i++) {
        if (initialize_platform(EGL_PLATFORM_DEVICE_EXT, devices[i])) {
            return true;
        }
    }
    return initialize(eglGetDisplay(EGL_DEFAULT_DISPLAY));
}

void open_driver(int es_version) {
    if (!open_display()) {
        fail("EGL found no driver that works without a display");
    }
    version = es_version;
    EGLint kind = version == 2 ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_ES3_BIT;
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, kind, EGL_SURFACE_TYPE, 0, EGL_NONE};
    EGLint count = 0;
    if (!eglChooseConfig(display, wanted, &config, 1, &count) || count == 0) {
        fail("this program needs OpenGL ES %d, which the driver lacks", version);
    }
    /* This one only answers questions about the driver. */
    create_context();
}

void require_extension(const char *names) {
    static const char separator[] = " or ";
    const char *offered = (const char *)glGetString(GL_EXTENSIONS);
    const char *other = strstr(names, separator);
    if (!has_word(offered, names) && !(other && has_word(offered, other + strlen(separator)))) {
        fail("this program needs the extension %s, which %s lacks", names, glGetString(GL_RENDERER));
    }
}

void require_limit(GLenum limit, const char *name, int needed) {
    GLint values[2] = {0, 0};
    glGetIntegerv(limit, values);
    GLint most = values[0] > values[1] ? values[0] : values[1];
    if (most < needed) {
        fail("this program needs a %s of %d, and %s has %d", name, needed, glGetString(GL_RENDERER), most);
    }
}

any_function *find_function(const char *name) {
    any_function *function = eglGetProcAddress(name);
    if (!function) {
        fail("the driver has no %s", name);
    }
    return function;
}

/* WebGL lets a draw reach past the end of a buffer, so robust access is used where there is any. */
EGLContext create_context(void) {
    const EGLint requests[] = {EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_CONTEXT_OPENGL_ROBUST_ACCESS,
                               EGL_NONE};
    EGLContext context = EGL_NO_CONTEXT;
    for (size_t i = 0; context == EGL_NO_CONTEXT && i < sizeof requests / sizeof *requests; i++) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, version, requests[i], EGL_TRUE, EGL_NONE};
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
    }
    if (context == EGL_NO_CONTEXT) {
        fail("the driver cannot make an OpenGL ES %d context (EGL error %#x)", version, eglGetError());
    }
    use_context(context);
    return context;
}

void use_context(EGLContext context) {
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        fail("the driver cannot use a context without a surface (EGL error %#x)", eglGetError());
    }
}

void destroy_context(EGLContext context) {
    use_context(EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}
