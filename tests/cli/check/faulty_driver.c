/*
 * An EGL and GLES library that passes everything to the system's, apart from the fault that FAULT names:
 * "crash", "exit" or "hang" on drawing points, "tint" to spoil clears, or "no-lod" to ignore explicit LODs.
 */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void function(void);

function *eglGetProcAddress(const char *name);
void glDrawArrays(unsigned mode, int first, int count);
void glClearColor(float red, float green, float blue, float alpha);
void glShaderSource(unsigned shader, int count, const char *const *texts, const int *lengths);

#define REAL(name) ((__typeof__(name) *)find_real(#name))

static function *find_real(const char *name) {
    void *lookup = dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress");
    return ((__typeof__(eglGetProcAddress) *)lookup)(name);
}

static int has_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

void glDrawArrays(unsigned mode, int first, int count) {
    const unsigned points = 0;
    if (mode == points && has_fault("crash")) {
        puts("assertion <points> failed");
        fflush(stdout);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (mode == points && has_fault("exit")) {
        _exit(0);
    }
    while (mode == points && has_fault("hang")) {
        pause();
    }
    REAL(glDrawArrays)(mode, first, count);
}

void glClearColor(float red, float green, float blue, float alpha) {
    REAL(glClearColor)(red, has_fault("tint") ? 0.2f : green, blue, alpha);
}

void glShaderSource(unsigned shader, int count, const char *const *texts, const int *lengths) {
    int length = lengths ? lengths[0] : (int)strlen(texts[0]);
    const char *version_end = memchr(texts[0], '\n', (size_t)length);
    if (!has_fault("no-lod") || count != 1 || !version_end) {
        REAL(glShaderSource)(shader, count, texts, lengths);
        return;
    }
    const char *macros = "\n#define textureLod(sampler, at, lod) texture(sampler, at)"
                         "\n#define texture2DLodEXT(sampler, at, lod) texture2D(sampler, at)";
    int version_length = (int)(version_end - texts[0]);
    const char *parts[] = {texts[0], macros, version_end};
    REAL(glShaderSource)(shader, 3, parts, (int[]){version_length, -1, length - version_length});
}

function *eglGetProcAddress(const char *name) {
    return strcmp(name, "glDrawArrays") == 0 ? (function *)glDrawArrays : find_real(name);
}
