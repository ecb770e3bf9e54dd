#include "native.h"

#include <criterion/criterion.h>

static gles_driver driver;
static int drawn_form;
const gl_functions *const gl = &driver.gl;

const glsl_translate_options forms[FORMS] = {{GLSL_TARGET_100, false},
                                             {GLSL_TARGET_300_ES, false},
                                             {GLSL_TARGET_100, true, BUFFERS},
                                             {GLSL_TARGET_300_ES, true, BUFFERS}};

void open_driver(void) {
    reel_error error;
    cr_assert_eq(driver_open(&driver, &(reel_replayer_desc){0}, &error), REEL_OK, "%s", error.message);
    cr_assert(driver_create_context(&driver, &error), "%s", error.message);
    GLuint framebuffer;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < BUFFERS; i++) {
        GLuint names[2];
        gl->GenRenderbuffers(1, &names[0]);
        gl->BindRenderbuffer(GL_RENDERBUFFER, names[0]);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, GL_RGBA32F, 1, 1);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_RENDERBUFFER, names[0]);
        gl->GenTextures(1, &names[1]);
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->BindTexture(GL_TEXTURE_2D, names[1]);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, 1, 1, 0, GL_RGBA, GL_FLOAT, (float[4]){(float)i + 1});
    }
    gl->DrawBuffers(BUFFERS, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    gl->Viewport(0, 0, 1, 1);
    gl->ClearColor(-1, -1, -1, -1);
}

void close_driver(void) {
    driver_close(&driver);
}

GLuint compile_natively(const glsl_shader *shader, const glsl_translate_options *form) {
    bytes source = {0};
    cr_assert(glsl_translate(shader, form, &source));
    const char *text = bytes_text(&source);
    GLuint name = gl->CreateShader(shader->stage == REEL_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    gl->ShaderSource(name, 1, &text, NULL);
    gl->CompileShader(name);
    GLint compiled;
    char log[500] = "";
    gl->GetShaderiv(name, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(name, sizeof log, NULL, log);
    cr_expect(compiled, "%s\n%s", log, text);
    bytes_free(&source);
    return name;
}

GLuint link_into(GLuint program, glsl_shader *const shaders[2], const glsl_translate_options *form) {
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = compile_natively(shaders[stage], form);
        gl->AttachShader(program, shader);
        gl->DeleteShader(shader);
    }
    gl->LinkProgram(program);
    GLint linked;
    char log[500] = "";
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    cr_expect(linked, "%s\n%s\n%s", log, shaders[0]->source, shaders[1]->source);
    return program;
}

GLuint link_natively(glsl_shader *const shaders[2], const glsl_translate_options *form) {
    return link_into(gl->CreateProgram(), shaders, form);
}

void draw_point(glsl_shader *vertex, glsl_shader *fragment, const glsl_translate_options *form) {
    glsl_shader *shaders[] = {vertex, fragment};
    GLuint program = link_natively(shaders, form);
    drawn_form = (int)(form - forms);
    gl->UseProgram(program);
    gl->Uniform1fv(gl->GetUniformLocation(program, GLSL_NATIVE_PREFIX "one"), 1, (float[]){1});
    gl->Uniform1iv(gl->GetUniformLocation(program, GLSL_NATIVE_DRAW_ID), 1, (GLint[]){5});
    gl->Uniform1iv(gl->GetUniformLocation(program, GLSL_NATIVE_PREFIX "maps"), 2, (GLint[]){0, 1});
    gl->Clear(GL_COLOR_BUFFER_BIT);
    gl->DrawArrays(GL_POINTS, 0, 1);
    cr_expect_eq(gl->GetError(), GL_NO_ERROR);
    glsl_shader_free(shaders[0]);
    glsl_shader_free(shaders[1]);
}

void expect_buffer(int buffer, const float expected[4]) {
    float found[4];
    gl->ReadBuffer(GL_COLOR_ATTACHMENT0 + buffer);
    gl->ReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, found);
    bool same = true;
    for (int i = 0; i < 4; i++) {
        same &= found[i] == expected[i];
    }
    cr_expect(same, "in form %d, buffer %d has %.9g %.9g %.9g %.9g", drawn_form, buffer, found[0], found[1],
              found[2], found[3]);
}
