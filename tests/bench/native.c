/*
 * The call mix as a plain OpenGL ES program: the peer of the replayer, and what apitrace records.
 * Usage: bench_native FRAMES [webgl2]. Prints the sum of the last picture's bytes.
 */
#include "bench/support/call_mix.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static EGLDisplay display;
static EGLSurface surface;

static bool open_context(call_mix_version version) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                    EGL_PBUFFER_BIT,
                                    EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_ES2_BIT,
                                    EGL_RED_SIZE,
                                    8,
                                    EGL_ALPHA_SIZE,
                                    8,
                                    EGL_NONE};
    static const EGLint size[] = {EGL_WIDTH, CALL_MIX_SIDE, EGL_HEIGHT, CALL_MIX_SIDE, EGL_NONE};
    const EGLint client[] = {EGL_CONTEXT_CLIENT_VERSION, version == CALL_MIX_WEBGL2 ? 3 : 2, EGL_NONE};
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count) ||
        !count) {
        return false;
    }
    surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, config, EGL_NO_CONTEXT, client));
}

static void attach_shader(GLuint program, GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint make_buffer(GLenum target, const void *data, GLsizeiptr size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

typedef struct scene {
    call_mix_version version;
    GLint matrix;
    GLint colour;
    GLuint poses;
    GLuint vertex_arrays[CALL_MIX_BUFFERS];
    GLuint buffers[CALL_MIX_BUFFERS];
    GLuint textures[CALL_MIX_TEXTURES];
} scene;

static void use_vertex_buffer(GLuint buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
}

static void make_webgl2_objects(scene *made, GLuint indices) {
    glGenVertexArrays(CALL_MIX_BUFFERS, made->vertex_arrays);
    for (int i = 0; i < CALL_MIX_BUFFERS; i++) {
        glBindVertexArray(made->vertex_arrays[i]);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
        use_vertex_buffer(made->buffers[i]);
        glEnableVertexAttribArray(0);
    }
    glGenBuffers(1, &made->poses);
    glBindBuffer(GL_UNIFORM_BUFFER, made->poses);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)CALL_MIX_DRAWS * CALL_MIX_BLOCK_STRIDE, NULL,
                 GL_DYNAMIC_DRAW);
}

static scene set_up(call_mix_version version) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, call_mix_vertex_shaders[version]);
    attach_shader(program, GL_FRAGMENT_SHADER, call_mix_fragment_shaders[version]);
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    glUseProgram(program);
    scene made = {version, glGetUniformLocation(program, "matrix"), glGetUniformLocation(program, "colour")};
    GLuint indices = make_buffer(GL_ELEMENT_ARRAY_BUFFER, (GLushort[]){0, 1, 2}, 3 * sizeof(GLushort));
    for (int i = 0; i < CALL_MIX_BUFFERS; i++) {
        made.buffers[i] = make_buffer(GL_ARRAY_BUFFER, call_mix_triangle, sizeof call_mix_triangle);
    }
    glGenTextures(CALL_MIX_TEXTURES, made.textures);
    for (int i = 0; i < CALL_MIX_TEXTURES; i++) {
        glBindTexture(GL_TEXTURE_2D, made.textures[i]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     (GLubyte[]){255, 255, 255, 255});
    }
    glEnableVertexAttribArray(0);
    if (version == CALL_MIX_WEBGL2) {
        make_webgl2_objects(&made, indices);
    }
    return made;
}

static void draw_frame(const scene *made, uint64_t frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    for (int draw = 0; draw < CALL_MIX_DRAWS; draw++) {
        float matrix[16];
        float colour[4];
        call_mix_matrix(frame, draw, matrix);
        call_mix_colour(draw, colour);
        if (made->version == CALL_MIX_WEBGL2) {
            GLintptr offset = (GLintptr)draw * CALL_MIX_BLOCK_STRIDE;
            glBufferSubData(GL_UNIFORM_BUFFER, offset, sizeof matrix, matrix);
            glBindBufferRange(GL_UNIFORM_BUFFER, 0, made->poses, offset, sizeof matrix);
        } else {
            glUniformMatrix4fv(made->matrix, 1, GL_FALSE, matrix);
        }
        glUniform4f(made->colour, colour[0], colour[1], colour[2], colour[3]);
        glBindTexture(GL_TEXTURE_2D, made->textures[draw % CALL_MIX_TEXTURES]);
        if (made->version == CALL_MIX_WEBGL2) {
            glBindVertexArray(made->vertex_arrays[draw % CALL_MIX_BUFFERS]);
        } else {
            use_vertex_buffer(made->buffers[draw % CALL_MIX_BUFFERS]);
        }
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
    }
    glFlush();
    eglSwapBuffers(display, surface);
}

int main(int argc, char **argv) {
    bool is_webgl2 = argc == 3 && strcmp(argv[2], "webgl2") == 0;
    call_mix_version version = is_webgl2 ? CALL_MIX_WEBGL2 : CALL_MIX_WEBGL1;
    if ((argc != 2 && !is_webgl2) || !open_context(version)) {
        fputs("usage: bench_native FRAMES [webgl2], with Mesa's surfaceless EGL\n", stderr);
        return 2;
    }
    scene made = set_up(version);
    uint64_t frames = strtoull(argv[1], NULL, 10);
    for (uint64_t frame = 0; frame < frames; frame++) {
        draw_frame(&made, frame);
    }
    static uint8_t pixels[CALL_MIX_SIDE * CALL_MIX_SIDE * 4];
    glReadPixels(0, 0, CALL_MIX_SIDE, CALL_MIX_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof pixels; i++) {
        sum += pixels[i];
    }
    printf("%llu\n", (unsigned long long)sum);
    return glGetError() != GL_NO_ERROR;
}
