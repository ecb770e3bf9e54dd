/*
 * An EGL and GLES library that passes everything to the system's, apart from the fault that FAULT names:
 *   crash, exit, hang  On drawing points.
 *   clear              Spoils clears.
 *   no-lod             Ignores explicit LODs.
 *   tint               Adds 12 levels of red to every fragment.
 *   blend              Adds colours that should be mixed.
 *   no-draw, no-blend  Draws nothing, or never blends.
 *   slow               Takes a tenth of a second for each clear.
 *   no-sprite, blink   Drops every indexed draw, or the 17th.
 *   strict-depth       As OpenGL ES 3 says: samples a sized depth texture as black unless it is NEAREST.
 */
#include <GLES3/gl3.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void function(void);

function *eglGetProcAddress(const char *name);

#define REAL(name) ((__typeof__(name) *)find_real(#name))

static function *find_real(const char *name) {
    void *lookup = dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress");
    return ((__typeof__(eglGetProcAddress) *)lookup)(name);
}

static int has_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

static GLint sized_depth_texture;

void glTexImage2D(GLenum target, GLint level, GLint internalformat, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *pixels) {
    if ((format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL) && (GLenum)internalformat != format) {
        REAL(glGetIntegerv)(GL_TEXTURE_BINDING_2D, &sized_depth_texture);
    }
    REAL(glTexImage2D)(target, level, internalformat, width, height, border, format, type, pixels);
}

static void unbind_filtered_depth(void) {
    GLint texture = 0;
    GLint filter = 0;
    REAL(glGetIntegerv)(GL_TEXTURE_BINDING_2D, &texture);
    REAL(glGetTexParameteriv)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, &filter);
    if (texture == sized_depth_texture && filter != GL_NEAREST) {
        REAL(glBindTexture)(GL_TEXTURE_2D, 0);
    }
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    if (mode == GL_POINTS && has_fault("crash")) {
        puts("assertion <points> failed");
        fflush(stdout);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (mode == GL_POINTS && has_fault("exit")) {
        _exit(0);
    }
    while (mode == GL_POINTS && has_fault("hang")) {
        pause();
    }
    if (has_fault("strict-depth")) {
        unbind_filtered_depth();
    }
    if (!has_fault("no-draw")) {
        REAL(glDrawArrays)(mode, first, count);
    }
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    static int draws;
    if (!has_fault("no-draw") && !has_fault("no-sprite") && !(has_fault("blink") && ++draws == 17)) {
        REAL(glDrawElements)(mode, count, type, indices);
    }
}

void glEnable(GLenum cap) {
    if (cap != GL_BLEND || !has_fault("no-blend")) {
        REAL(glEnable)(cap);
    }
}

void glClear(GLbitfield mask) {
    if (has_fault("slow")) {
        usleep(100000);
    }
    REAL(glClear)(mask);
}

void glClearColor(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    REAL(glClearColor)(red, has_fault("clear") ? 0.2f : green, blue, alpha);
}

void glBlendFuncSeparate(GLenum sfactorRGB, GLenum dfactorRGB, GLenum sfactorAlpha, GLenum dfactorAlpha) {
    REAL(glBlendFuncSeparate)
    (sfactorRGB, has_fault("blend") ? GL_ONE : dfactorRGB, sfactorAlpha, dfactorAlpha);
}

void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *string, const GLint *length) {
    const char *version_end = strchr(string[0], '\n');
    const char *before = "";
    const char *after = "";
    if (has_fault("no-lod")) {
        before = "\n#define textureLod(sampler, at, lod) texture(sampler, at)"
                 "\n#define texture2DLodEXT(sampler, at, lod) texture2D(sampler, at)";
    } else if (has_fault("tint") && strstr(string[0], "gl_FragColor")) {
        before = "\n#define main untinted";
        after = "#undef main\nvoid main() { untinted(); gl_FragColor.r += 12.0 / 255.0; }";
    }
    if (count != 1 || length || !version_end) {
        REAL(glShaderSource)(shader, count, string, length);
        return;
    }
    const char *parts[] = {string[0], before, version_end, after};
    REAL(glShaderSource)(shader, 4, parts, (int[]){(int)(version_end - string[0]), -1, -1, -1});
}

function *eglGetProcAddress(const char *name) {
    return strcmp(name, "glDrawArrays") == 0 ? (function *)glDrawArrays : find_real(name);
}
