/* Translations go to the real driver, in both targets, with and without promotion to highp. */
#include "samples.h"

#include "gles/driver.h"
#include "glsl/translate.h"

#include <criterion/criterion.h>

enum {
    BUFFERS = 2,
    FORMS = 4
};

static gles_driver driver;
static int drawn_form;
static const gl_functions *const gl = &driver.gl;

static const glsl_translate_options forms[FORMS] = {{GLSL_TARGET_100, false},
                                                    {GLSL_TARGET_300_ES, false},
                                                    {GLSL_TARGET_100, true, BUFFERS},
                                                    {GLSL_TARGET_300_ES, true, BUFFERS}};

/* Draws go to one float pixel in each of two buffers. Texture unit N holds one texel of red N + 1. */
static void open_driver(void) {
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

static void close_driver(void) {
    driver_close(&driver);
}

TestSuite(translate, .init = open_driver, .fini = close_driver);

static GLuint compile_natively(const glsl_shader *shader, const glsl_translate_options *form) {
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

static GLuint link_into(GLuint program, glsl_shader *const shaders[2], const glsl_translate_options *form) {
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

static GLuint link_natively(glsl_shader *const shaders[2], const glsl_translate_options *form) {
    return link_into(gl->CreateProgram(), shaders, form);
}

static GLuint create_capturing_program(const sample_case *sample) {
    glsl_program *linked =
        glsl_link(sample->shaders[REEL_VERTEX], sample->shaders[REEL_FRAGMENT], &sample->link_options);
    const char *names[8];
    for (size_t i = 0; i < linked->captured_count; i++) {
        names[i] = linked->captured[i].native_name;
    }
    GLuint program = gl->CreateProgram();
    gl->TransformFeedbackVaryings(program, (GLsizei)linked->captured_count, names,
                                  linked->captures_separately ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS);
    glsl_program_free(linked);
    return program;
}

static bool needs_multiview(const glsl_shader *shader) {
    return shader && (glsl_native_extensions(shader, GLSL_TARGET_300_ES) & GLSL_OVR_MULTIVIEW2);
}

static void load_case(const sample_case *sample) {
    glsl_shader *const *shaders = sample->shaders;
    if (needs_multiview(shaders[REEL_VERTEX]) || needs_multiview(shaders[REEL_FRAGMENT])) {
        return; /* llvmpipe lacks it. */
    }
    for (int i = 0; i < FORMS && sample->accepted; i += FORMS - 1) {
        if (shaders[REEL_VERTEX] && shaders[REEL_FRAGMENT]) {
            gl->DeleteProgram(link_into(create_capturing_program(sample), shaders, &forms[i]));
        } else {
            gl->DeleteShader(
                compile_natively(shaders[shaders[REEL_VERTEX] ? REEL_VERTEX : REEL_FRAGMENT], &forms[i]));
        }
    }
}

Test(translate, the_driver_takes_every_accepted_case) {
    for_each_case("compile_cases.txt", load_case);
    for_each_case("link_cases.txt", load_case);
}

Test(translate, the_driver_takes_every_accepted_case_of_webgl2) {
    for_each_case("webgl2_compile_cases.txt", load_case);
    for_each_case("webgl2_link_cases.txt", load_case);
    for_each_case("webgl2_swiftshader_cases.txt", load_case);
}

/* Draws a point with the uniform `one` at 1, gl_DrawID at 5 and the samplers `maps` on their units. */
static void draw(const char *vertex, const char *fragment, const glsl_translate_options *form) {
    glsl_shader *shaders[] = {compile_valid(REEL_VERTEX, vertex), compile_valid(REEL_FRAGMENT, fragment)};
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

static void expect_buffer(int buffer, const float expected[4]) {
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

#define PLACE_POINT "gl_Position.w = 1.0; gl_PointSize = 1.0;"
#define POINT "void main() {" PLACE_POINT "}"
#define FRAGMENT "precision mediump float; uniform float one; uniform sampler2D maps[2];\n"

static void expect_in_all_forms(const char *vertex, const char *fragment, const float expected[4]) {
    for (int i = 0; i < FORMS; i++) {
        draw(vertex, fragment, &forms[i]);
        expect_buffer(0, expected);
    }
}

Test(translate, everything_starts_as_zero) {
    expect_in_all_forms(
        "varying vec2 unset[2];" POINT,
        FRAGMENT "varying vec2 unset[2]; struct S { vec2 a[2]; }; S global;\n"
                 "void forget(out float a) {}\n"
                 "float partial() { if (one < 0.0) return 9.0; }\n"
                 "void main() {\n"
                 "  for (int i = 0; i < 3; i++) { float fresh; fresh += one; gl_FragColor.x += fresh; }\n"
                 "  float a = 7.0; forget(a);\n"
                 "  gl_FragColor.yz += global.a[1] + unset[1] + a + partial() + one;\n"
                 "}",
        (float[]){3, 1, 1, 0});
}

Test(translate, indices_are_clamped) {
    expect_in_all_forms(POINT,
                        FRAGMENT "void main() {\n"
                                 "  highp float a[3]; a[0] = one; a[2] = 3.0;\n"
                                 "  for (int i = -5; i < 50; i += 50) { gl_FragColor[i] = a[i]; }\n"
                                 "}",
                        (float[]){1, 0, 0, 3});
}

Test(translate, names_cannot_clash) {
    expect_in_all_forms(
        POINT,
        FRAGMENT "struct uint { float layout; }; float transpose(float texture) { return texture + 1.0; }\n"
                 "float smooth = one * 4.0, _t0 = smooth + one;\n"
                 "void main() {\n"
                 "  uint outer = uint(one); struct uint { vec2 a; }; float smooth = smooth * 2.0;\n"
                 "  gl_FragColor = vec4(transpose(outer.layout), smooth, _t0, uint(vec2(one)).a);\n"
                 "}",
        (float[]){2, 8, 5, 1});
}

Test(translate, samplers_take_a_loop_index) {
    expect_in_all_forms(
        POINT,
        FRAGMENT
        "void add(sampler2D map, float weight) { gl_FragColor.w += texture2D(map, vec2(0)).r * weight; }\n"
        "void main() {\n"
        "  for (int i = 0; i < 3; i++) { gl_FragColor[i] = texture2D(maps[i], vec2(0)).r; }\n"
        "  for (int i = 0; i < 2; i++) { add(maps[i], float(i * 9 + 1)); }\n"
        "}",
        (float[]){1, 2, 2, 21});
}

Test(translate, draw_id_is_a_uniform) {
    expect_in_all_forms("#extension GL_ANGLE_multi_draw : require\n"
                        "varying float id; void main() { id = float(gl_DrawID);" PLACE_POINT "}",
                        FRAGMENT "varying float id; void main() { gl_FragColor = vec4(id); }",
                        (float[]){5, 5, 5, 5});
}

Test(translate, colours_reach_their_draw_buffers) {
    for (int i = 0; i < FORMS; i++) {
        draw(POINT,
             "#extension GL_EXT_draw_buffers : enable\n" FRAGMENT
             "void main() { gl_FragColor = vec4(2); if (one > 0.0) return; gl_FragColor = vec4(3); }",
             &forms[i]);
        expect_buffer(0, (float[]){2, 2, 2, 2});
        expect_buffer(1, (float[]){2, 2, 2, 2});
        draw(POINT,
             "#extension GL_EXT_draw_buffers : enable\n" FRAGMENT
             "void main() { gl_FragData[1].y = one; gl_FragData[7].x = one; }",
             &forms[i]);
        expect_buffer(0, (float[]){0, 0, 0, 0});
        expect_buffer(1, (float[]){0, 1, 0, 0});
    }
}

Test(translate, promotion_computes_in_32_bits) {
    for (int i = 2; i < FORMS; i++) {
        draw(POINT,
             FRAGMENT "void main() {\n"
                      "  lowp float small = one / 65536.0;\n"
                      "  gl_FragColor = vec4(one + small, gl_FragCoord.x * 4097.0, texture2D(maps[0], "
                      "vec2(0)).r * 4097.0, 0);\n"
                      "}",
             &forms[i]);
        expect_buffer(0, (float[]){1 + 0x1p-16f, 2048.5f, 4097, 0});
    }
}

Test(translate, a_highp_constant_keeps_its_precision) {
    expect_in_all_forms(
        POINT, FRAGMENT "const highp float big = 4097.0; void main() { gl_FragColor.x = one * big; }",
        (float[]){4097, 0, 0, 0});
}

Test(translate, explicit_lod_needs_no_extension_in_300_es) {
    const char *fragment = "#extension GL_EXT_shader_texture_lod : require\n" FRAGMENT "void main() {\n"
                           "  gl_FragColor.x = texture2DLodEXT(maps[1], vec2(0), one).r;\n"
                           "  gl_FragColor.y = texture2DProjGradEXT(maps[0], vec3(1), vec2(0), vec2(0)).r;\n"
                           "}";
    glsl_shader *shader = compile_valid(REEL_FRAGMENT, fragment);
    cr_expect_eq(glsl_native_extensions(shader, GLSL_TARGET_100), GLSL_EXT_SHADER_TEXTURE_LOD);
    cr_expect_eq(glsl_native_extensions(shader, GLSL_TARGET_300_ES), 0);
    glsl_shader_free(shader);
    draw(POINT, fragment, &forms[1]);
    expect_buffer(0, (float[]){2, 1, 0, 0});
}

Test(translate, the_second_colour_blends) {
    static const char *const fragments[] = {
        "#extension GL_EXT_blend_func_extended : require\n"
        "void main() { gl_FragColor = vec4(0.5); gl_SecondaryFragColorEXT.xy = vec2(0.5, 1); }",
        "#extension GL_EXT_blend_func_extended : require\n"
        "void main() { gl_FragData[0] = vec4(0.5); gl_SecondaryFragDataEXT[0].xy = vec2(0.5, 1); }"};
    gl->DrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    gl->Enable(GL_BLEND);
    gl->BlendFuncSeparate(GL_SRC1_COLOR_EXT, GL_ZERO, GL_SRC1_COLOR_EXT, GL_ZERO);
    for (size_t i = 0; i < COUNT_OF(fragments); i++) {
        expect_in_all_forms(POINT, fragments[i], (float[]){0.25f, 0.5f, 0, 0});
    }
}
