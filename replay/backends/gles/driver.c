/* Opens an EGL driver: as OpenGL ES 3 if it has that, and otherwise as ES 2.0. */
#include "gles/driver.h"

#include "base/text.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INSTALL_HINT "on Debian, install libegl1, libegl-mesa0 and libgl1-mesa-dri"

// clang-format off
#define EGL_FUNCTIONS(X) \
    X(BindAPI) X(ChooseConfig) X(CreateContext) X(DestroyContext) X(GetDisplay) X(GetError) X(GetProcAddress) \
    X(Initialize) X(MakeCurrent) X(QueryString)
// clang-format on

enum {
    MAX_DEVICES = 64
};

struct egl_connection {
#define X(name) __typeof__(egl##name) *(name);
    EGL_FUNCTIONS(X)
#undef X
    void *library;
    void *gles_library;
    EGLDisplay display;
    EGLConfig config;
    const EGLint *robustness; /* The attribute and the value that ask this driver for it. */
};

typedef struct egl_connection egl_connection;

bool driver_has_extension(const gles_driver *driver, const char *name) {
    return text_has_word(driver->extensions.data, name);
}

driver_function *driver_find_function(const gles_driver *driver, const char *name) {
    void *symbol = driver->egl->gles_library ? dlsym(driver->egl->gles_library, name) : NULL;
    return symbol ? (driver_function *)symbol : driver->egl->GetProcAddress(name);
}

static reel_status load_libraries(egl_connection *egl, const reel_replayer_desc *desc, reel_error *error) {
    /* Drivers start threads and register exit handlers, so they are never unloaded. */
    const int mode = RTLD_NOW | RTLD_NODELETE;
    if (desc->gles_library) {
        egl->gles_library = dlopen(desc->gles_library, mode);
        if (!egl->gles_library) {
            return reel_error_set(error, REEL_ERROR_IO, "cannot load the GLES library: %s", dlerror());
        }
    }
    const char *path = desc->egl_library ? desc->egl_library : "libEGL.so.1";
    egl->library = dlopen(path, mode);
    if (!egl->library) {
        return reel_error_set(error, REEL_ERROR_IO, "cannot load EGL: %s; " INSTALL_HINT, dlerror());
    }
#define X(name)                                                                                              \
    egl->name = (__typeof__(egl->name))dlsym(egl->library, "egl" #name);                                     \
    if (!egl->name) {                                                                                        \
        return reel_error_set(error, REEL_ERROR_IO, "%s is not an EGL library: it has no egl" #name, path);  \
    }
    EGL_FUNCTIONS(X)
#undef X
    return REEL_OK;
}

static EGLDisplay platform_display(const egl_connection *egl, EGLenum platform, void *native) {
    PFNEGLGETPLATFORMDISPLAYEXTPROC get =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)egl->GetProcAddress("eglGetPlatformDisplayEXT");
    return get ? get(platform, native, NULL) : EGL_NO_DISPLAY;
}

static EGLint list_devices(const egl_connection *egl, EGLDeviceEXT devices[MAX_DEVICES]) {
    PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)egl->GetProcAddress("eglQueryDevicesEXT");
    EGLint count = 0;
    bool has_devices =
        text_has_word(egl->QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), "EGL_EXT_platform_device");
    return has_devices && query && query(MAX_DEVICES, devices, &count) ? count : 0;
}

static const char *device_string(const egl_connection *egl, EGLDeviceEXT device, EGLint name) {
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)egl->GetProcAddress("eglQueryDeviceStringEXT");
    const char *text = query ? query(device, name) : NULL;
    return text ? text : "";
}

/* A GPU need not tell of its render node, nor of any file. */
static const char *device_label(const egl_connection *egl, EGLDeviceEXT device) {
    const char *node = device_string(egl, device, EGL_DRM_RENDER_NODE_FILE_EXT);
    const char *file = *node ? node : device_string(egl, device, EGL_DRM_DEVICE_FILE_EXT);
    if (*file) {
        return file;
    }
    return text_has_word(device_string(egl, device, EGL_EXTENSIONS), "EGL_MESA_device_software")
               ? "(software)"
               : "(no device file)";
}

static bool initialize(egl_connection *egl, EGLDisplay display) {
    egl->display = display;
    return display != EGL_NO_DISPLAY && egl->Initialize(display, NULL, NULL);
}

static reel_status open_chosen_device(egl_connection *egl, const char *wanted, reel_error *error) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = list_devices(egl, devices);
    bytes known = {0};
    for (EGLint i = 0; i < count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", i);
        const char *card = device_string(egl, devices[i], EGL_DRM_DEVICE_FILE_EXT);
        const char *node = device_string(egl, devices[i], EGL_DRM_RENDER_NODE_FILE_EXT);
        if (strcmp(wanted, number) == 0 ||
            (*wanted && (strcmp(wanted, card) == 0 || strcmp(wanted, node) == 0))) {
            bytes_free(&known);
            if (initialize(egl, platform_display(egl, EGL_PLATFORM_DEVICE_EXT, devices[i]))) {
                return REEL_OK;
            }
            return reel_error_set(error, REEL_ERROR_IO, "cannot open EGL device %s (EGL error %#x)", wanted,
                                  egl->GetError());
        }
        bytes_printf(&known, "%s%d %s", i ? ", " : "", i, device_label(egl, devices[i]));
    }
    reel_error_set(error, REEL_ERROR_ARGUMENT, "there is no EGL device \"%s\"; this driver has: %s", wanted,
                   count ? bytes_text(&known) : "none");
    bytes_free(&known);
    return REEL_ERROR_ARGUMENT;
}

/* Mesa's surfaceless platform finds a GPU or falls back to llvmpipe. Other vendors offer devices. */
static reel_status open_any_device(egl_connection *egl, reel_error *error) {
    if (text_has_word(egl->QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), "EGL_MESA_platform_surfaceless") &&
        initialize(egl, platform_display(egl, EGL_PLATFORM_SURFACELESS_MESA, NULL))) {
        return REEL_OK;
    }
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = list_devices(egl, devices);
    for (EGLint i = 0; i < count; i++) {
        if (initialize(egl, platform_display(egl, EGL_PLATFORM_DEVICE_EXT, devices[i]))) {
            return REEL_OK;
        }
    }
    if (initialize(egl, egl->GetDisplay(EGL_DEFAULT_DISPLAY))) {
        return REEL_OK;
    }
    return reel_error_set(error, REEL_ERROR_IO,
                          "EGL found no driver that works without a display; " INSTALL_HINT);
}

static reel_status choose_config(gles_driver *driver, reel_error *error) {
    egl_connection *egl = driver->egl;
    const EGLint wanted[] = {
        EGL_RENDERABLE_TYPE,
        driver->is_desktop ? EGL_OPENGL_BIT
        : driver->is_es2   ? EGL_OPENGL_ES2_BIT
                           : EGL_OPENGL_ES3_BIT,
        EGL_SURFACE_TYPE,
        0,
        EGL_NONE,
    };
    EGLint count = 0;
    if (!egl->ChooseConfig(egl->display, wanted, &egl->config, 1, &count) || count == 0) {
        return reel_error_set(error, REEL_ERROR_UNSUPPORTED, "the EGL driver offers no %s",
                              driver->is_desktop ? "desktop GL" : "OpenGL ES");
    }
    return REEL_OK;
}

static EGLenum client_api(const gles_driver *driver) {
    return driver->is_desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API;
}

void *driver_create_context(gles_driver *driver, reel_error *error) {
    egl_connection *egl = driver->egl;
    EGLint attributes[8] = {EGL_CONTEXT_MAJOR_VERSION, driver->is_es2 ? 2 : 3};
    size_t count = 2;
    if (driver->is_robust) {
        attributes[count++] = egl->robustness[0];
        attributes[count++] = egl->robustness[1];
    }
    attributes[count] = EGL_NONE;
    egl->BindAPI(client_api(driver));
    EGLContext context = egl->CreateContext(egl->display, egl->config, EGL_NO_CONTEXT, attributes);
    if (context != EGL_NO_CONTEXT &&
        egl->MakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        return context;
    }
    reel_error_set(error, REEL_ERROR_UNSUPPORTED,
                   "the driver cannot make a surfaceless %s context (EGL error %#x)",
                   driver->is_desktop ? "desktop GL" : "OpenGL ES", egl->GetError());
    if (context != EGL_NO_CONTEXT) {
        egl->DestroyContext(egl->display, context);
    }
    return NULL;
}

bool driver_use_context(gles_driver *driver, void *context) {
    driver->egl->BindAPI(client_api(driver));
    return driver->egl->MakeCurrent(driver->egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

void driver_destroy_context(gles_driver *driver, void *context) {
    driver_use_context(driver, EGL_NO_CONTEXT);
    driver->egl->DestroyContext(driver->egl->display, context);
}

static reel_status load_functions(gles_driver *driver, reel_error *error) {
#define X(name)                                                                                              \
    driver->gl.name = (__typeof__(driver->gl.name))driver_find_function(driver, "gl" #name);                 \
    if (!driver->gl.name) {                                                                                  \
        return reel_error_set(error, REEL_ERROR_UNSUPPORTED,                                                 \
                              "the driver has no gl" #name "; name its GLES library too");                   \
    }
    GL_FUNCTIONS(X)
    if (!driver->is_es2) {
        GL_ES3_FUNCTIONS(X)
    }
#undef X
    return REEL_OK;
}

/* EGL 1.5 has one way to ask for robust access. Before it, each kind of GL had an extension of its own. */
static void *create_most_robust_context(gles_driver *driver, reel_error *error) {
    static const EGLint of_core[] = {EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE};
    static const EGLint of_es[] = {EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE};
    static const EGLint of_desktop[] = {EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR};
    const EGLint *const ways[] = {driver->is_desktop ? of_desktop : of_es, of_core, NULL};
    void *context = NULL;
    for (size_t i = 0; !context && i < COUNT_OF(ways); i++) {
        driver->egl->robustness = ways[i];
        driver->is_robust = ways[i] != NULL;
        context = driver_create_context(driver, error);
    }
    return context;
}

/* Learns what the driver offers from a context made for the purpose. */
static reel_status probe(gles_driver *driver, reel_error *error) {
    if (choose_config(driver, error) != REEL_OK) {
        return REEL_ERROR_UNSUPPORTED;
    }
    void *context = create_most_robust_context(driver, error);
    if (!context) {
        return REEL_ERROR_UNSUPPORTED;
    }
    reel_status status = load_functions(driver, error);
    if (status == REEL_OK) {
        driver_read_capabilities(driver);
    }
    driver_destroy_context(driver, context);
    bool failed = driver->renderer.failed || driver->version.failed || driver->extensions.failed;
    return failed ? error_out_of_memory(error) : status;
}

reel_status driver_open(gles_driver *driver, const reel_replayer_desc *desc, reel_error *error) {
    *driver = (gles_driver){.is_desktop = desc->desktop_gl, .egl = calloc(1, sizeof *driver->egl)};
    if (!driver->egl) {
        return error_out_of_memory(error);
    }
    reel_status status = load_libraries(driver->egl, desc, error);
    if (status == REEL_OK) {
        status = desc->device ? open_chosen_device(driver->egl, desc->device, error)
                              : open_any_device(driver->egl, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    status = probe(driver, error);
    if (status == REEL_ERROR_UNSUPPORTED && !driver->is_desktop) {
        driver->is_es2 = true;
        driver->gl = (gl_functions){0};
        status = probe(driver, error);
    }
    return status;
}

/* The display stays initialised: it is shared by the whole process, and eglTerminate counts no users. */
void driver_close(gles_driver *driver) {
    if (driver->egl && driver->egl->library) {
        dlclose(driver->egl->library);
    }
    if (driver->egl && driver->egl->gles_library) {
        dlclose(driver->egl->gles_library);
    }
    free(driver->egl);
    bytes_free(&driver->renderer);
    bytes_free(&driver->version);
    bytes_free(&driver->extensions);
    *driver = (gles_driver){0};
}
