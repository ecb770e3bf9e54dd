/* Matches the renderer strings of browsers with those of native drivers. */
#include "check/renderers.h"

#include <ctype.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* What follows `length` bytes of `name` at the start of `text`, or NULL. ANGLE takes a name's commas out. */
static const char *after_name(const char *text, const char *name, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (*text == name[i]) {
            text++;
        } else if (name[i] != ',') {
            return NULL;
        }
    }
    return text;
}

/* The same for a whole name, or for AMD's as ANGLE cuts it: from the kernel's "DRM" version on. */
static const char *after_renderer(const char *text, const char *native) {
    const char *rest = after_name(text, native, strlen(native));
    const char *kernel = strstr(native, ", DRM ");
    if (!rest && kernel) {
        rest = after_name(text, native, (size_t)(kernel - native));
        rest = rest && *rest == ')' ? rest + 1 : NULL;
    }
    return rest;
}

/* The driver's own version within a GL_VERSION, like "Mesa 22.3.6" or "NVIDIA 535.183.01". NULL for none. */
static const char *find_build(const char *version, size_t *length) {
    static const char *const makers[] = {"Mesa ", "NVIDIA "};
    for (size_t i = 0; i < sizeof makers / sizeof *makers; i++) {
        const char *build = strstr(version, makers[i]);
        size_t maker_length = strlen(makers[i]);
        if (build && isdigit((unsigned char)build[maker_length])) {
            *length = maker_length + strspn(build + maker_length, "0123456789.");
            return build;
        }
    }
    return NULL;
}

/* Browsers mostly leave the driver's version out. Then only a compiler's version in the name tells. */
static bool is_same_build(const char *recorded_version, const char *name, const char *native_version) {
    size_t length = 0;
    const char *build = find_build(recorded_version, &length);
    if (!build) {
        return strstr(name, "LLVM ") != NULL;
    }
    size_t native_length = 0;
    const char *native_build = find_build(native_version, &native_length);
    return native_build && length == native_length && memcmp(build, native_build, length) == 0;
}

bool renderers_are_equal(const char *recorded, const char *recorded_version, const char *native,
                         const char *native_version) {
    /* No browser draws through OpenGL ES 2.0 or with ARB programs, and either changes some pixels. */
    if (!recorded_version &&
        (starts_with(native_version, "OpenGL ES 2") || strstr(native_version, "ARB programs"))) {
        return false;
    }
    if (*native && strcmp(recorded, native) == 0) {
        return recorded_version ? strcmp(recorded_version, native_version) == 0
                                : is_same_build("", native, native_version);
    }
    /* "ANGLE (vendor, renderer, OpenGL ...)". Over Vulkan or Direct3D, the same GPU has another driver. */
    const char *separator = starts_with(recorded, "ANGLE (") ? strstr(recorded, ", ") : NULL;
    const char *rest = separator ? after_renderer(separator + 2, native) : NULL;
    return rest && starts_with(rest, ", OpenGL") && is_same_build(rest, native, native_version);
}
