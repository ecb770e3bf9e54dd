/* Opens llvmpipe as the reference, and spells out any other driver. */
#include "check/pair/drivers.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_DEVICES = 16
};

/* Those that pick another driver, or change what it draws. */
static const char *const variables[] = {
    "__EGL_VENDOR_LIBRARY_DIRS",
    "__EGL_VENDOR_LIBRARY_FILENAMES",
    "DRI_PRIME",
    "GALLIUM_DRIVER",
    "GALLIVM_PERF",
    "LIBGL_ALWAYS_SOFTWARE",
    "LIBGL_DRIVERS_PATH",
    "LP_NATIVE_VECTOR_WIDTH",
    "LP_PERF",
    "MESA_EXTENSION_OVERRIDE",
    "MESA_GL_VERSION_OVERRIDE",
    "MESA_GLES_VERSION_OVERRIDE",
    "MESA_GLSL_VERSION_OVERRIDE",
    "MESA_LOADER_DRIVER_OVERRIDE",
};

static bool is_llvmpipe(const char *renderer) {
    return strncmp(renderer, "llvmpipe", strlen("llvmpipe")) == 0;
}

static bool open_if_llvmpipe(const reel_replayer_desc *desc, reel_replayer **replayer) {
    reel_replayer_create(desc, replayer, NULL);
    if (*replayer && !is_llvmpipe(reel_replayer_renderer(*replayer))) {
        reel_replayer_destroy(*replayer);
        *replayer = NULL;
    }
    return *replayer != NULL;
}

reel_status drivers_open_reference(reference_driver *driver, reel_replayer **replayer, reel_error *error) {
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        unsetenv(variables[i]);
    }
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("GALLIUM_DRIVER", "llvmpipe", true);
    /* Another vendor's EGL may answer first. Mesa's is then among the devices. */
    *driver = (reference_driver){0};
    bool is_open = open_if_llvmpipe(&driver->desc, replayer);
    for (int number = 0; !is_open && number < MOST_DEVICES; number++) {
        snprintf(driver->device, sizeof driver->device, "%d", number);
        driver->desc.device = driver->device;
        is_open = open_if_llvmpipe(&driver->desc, replayer);
    }
    return is_open ? REEL_OK
                   : reel_error_set(error, REEL_ERROR_IO,
                                    "the system's EGL has no llvmpipe to compare with; on Debian, install "
                                    "libegl1, libegl-mesa0 and libgl1-mesa-dri");
}

static void append_word(bytes *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-,%+:";
    bool is_plain = *word && word[strspn(word, plain)] == '\0';
    bytes_puts(out, is_plain ? "" : "'");
    for (; *word; word++) {
        if (*word == '\'') {
            bytes_puts(out, "'\\''");
        } else {
            bytes_append(out, word, 1);
        }
    }
    bytes_puts(out, is_plain ? "" : "'");
}

void drivers_append_option(bytes *out, const char *name, const char *value) {
    if (value) {
        bytes_printf(out, " %s ", name);
        append_word(out, value);
    }
}

static void append_options(bytes *out, const reel_replayer_desc *driver) {
    static const char *const precisions[] = {
        [REEL_PRECISION_DECLARED] = "declared", [REEL_PRECISION_HIGH] = "highp"};
    drivers_append_option(out, "--backend", driver->backend_library);
    drivers_append_option(out, "--shaders", driver->prefers_arb ? "arb" : NULL);
    bytes_puts(out, driver->approximates ? " --approximate" : "");
    drivers_append_option(out, "--device", driver->device);
    drivers_append_option(out, "--egl", driver->egl_library);
    drivers_append_option(out, "--gles", driver->gles_library);
    drivers_append_option(out, "--precision",
                          driver->precision < COUNT_OF(precisions) ? precisions[driver->precision] : NULL);
    drivers_append_option(out, "--replace-shaders", driver->replace_shaders);
}

static void append_environment(bytes *out) {
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value) {
            bytes_printf(out, "%s=", variables[i]);
            append_word(out, value);
            bytes_puts(out, " ");
        }
    }
}

bool drivers_is_reference(const reel_replayer_desc *driver, const char *renderer) {
    bytes choices = {0};
    append_options(&choices, driver);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        bool only_picks =
            strcmp(variables[i], "GALLIUM_DRIVER") == 0 || strcmp(variables[i], "LIBGL_ALWAYS_SOFTWARE") == 0;
        bytes_puts(&choices, getenv(variables[i]) && !only_picks ? variables[i] : "");
    }
    bool is_plain = choices.size == 0 && !driver->backend && !driver->desktop_gl;
    bytes_free(&choices);
    return is_plain && is_llvmpipe(renderer);
}

void drivers_append_command(bytes *out, const char *command, const char *trace,
                            const reel_replayer_desc *driver) {
    append_environment(out);
    bytes_printf(out, "glreel %s %s", command, *trace == '-' ? "./" : "");
    append_word(out, trace);
    append_options(out, driver);
}
