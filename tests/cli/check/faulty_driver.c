/*
 * An EGL and GLES library that passes everything to the system's, apart from the fault that FAULT names:
 *   crash, exit, hang  On drawing points.
 *   clear              Spoils clears.
 *   no-lod             Ignores explicit LODs.
 *   tint               Adds 12 levels of red to every fragment.
 *   blend              Adds colours that should be mixed.
 *   no-draw, no-blend  Draws nothing, or never blends.
 *   slow               Takes a tenth of a second for each clear.
 *   no-sprite          Drops every indexed draw.
 *   second, blink      Drops the second indexed draw, or the 17th.
 *   strict-depth       As OpenGL ES 3 says: samples a sized depth texture as black unless it is NEAREST.
 *   instances          Draws only half of the instances.
 *   late-crash         Crashes when it is next waited for after an instanced draw.
 *   mipmaps, no-blit   Generates no mipmaps, or never blits.
 *   blocks             Spoils each update of a compressed texture.
 *   buffers            Spoils each buffer that is made with more than 3000 bytes.
 *   clear-depth        Clears depth to 0.9 at most.
 *   stencil            Keeps stencil values that should grow.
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

static void crash(const char *message) {
    puts(message);
    fflush(stdout);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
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
        crash("assertion <points> failed");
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

static int is_doomed;

void glDrawElementsInstanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                             GLsizei instancecount) {
    is_doomed = has_fault("late-crash");
    REAL(glDrawElementsInstanced)
    (mode, count, type, indices, instancecount / (has_fault("instances") ? 2 : 1));
}

void glFinish(void) {
    if (is_doomed) {
        crash("the queue is corrupt");
    }
    REAL(glFinish)();
}

void glGenerateMipmap(GLenum target) {
    if (!has_fault("mipmaps")) {
        REAL(glGenerateMipmap)(target);
    }
}

void glBlitFramebuffer(GLint srcX0, GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0, GLint dstY0,
                       GLint dstX1, GLint dstY1, GLbitfield mask, GLenum filter) {
    if (!has_fault("no-blit")) {
        REAL(glBlitFramebuffer)(srcX0, srcY0, srcX1, srcY1, dstX0, dstY0, dstX1, dstY1, mask, filter);
    }
}

/* With the fault, a copy whose first half is zeros, which lasts until the next. */
static const void *spoiled(const char *fault, const void *data, size_t size) {
    static char *copy;
    if (!data || !has_fault(fault)) {
        return data;
    }
    free(copy);
    copy = calloc(1, size);
    memcpy(copy + size / 2, (const char *)data + size / 2, size - size / 2);
    return copy;
}

void glCompressedTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
                               GLsizei height, GLenum format, GLsizei imageSize, const void *data) {
    REAL(glCompressedTexSubImage2D)
    (target, level, xoffset, yoffset, width, height, format, imageSize,
     spoiled("blocks", data, (size_t)imageSize));
}

void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    if (size > 3000) {
        data = spoiled("buffers", data, (size_t)size);
    }
    REAL(glBufferData)(target, size, data, usage);
}

void glClearDepthf(GLfloat d) {
    REAL(glClearDepthf)(has_fault("clear-depth") ? d * 0.9f : d);
}

void glStencilOpSeparate(GLenum face, GLenum sfail, GLenum dpfail, GLenum dppass) {
    REAL(glStencilOpSeparate)
    (face, sfail, dpfail, has_fault("stencil") && dppass != GL_DECR ? GL_KEEP : dppass);
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    static int draws;
    draws++;
    int is_lost = (has_fault("second") && draws == 2) || (has_fault("blink") && draws == 17);
    if (!has_fault("no-draw") && !has_fault("no-sprite") && !is_lost) {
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
