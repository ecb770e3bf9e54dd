/* Translations go to the real driver, in both targets, with and without promotion to highp. */
#include "native.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(translate, .init = open_driver, .fini = close_driver);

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

#define FRAGMENT "precision mediump float; uniform float one; uniform sampler2D maps[2];\n"

static void draw(const char *vertex, const char *fragment, const glsl_translate_options *form) {
    draw_point(compile_valid(REEL_VERTEX, vertex), compile_valid(REEL_FRAGMENT, fragment), form);
}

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

Test(translate, only_constants_index_structs_of_samplers_in_300_es) {
    const char *fragment =
        FRAGMENT "struct S { sampler2D map; float weight; }; uniform S layers[2];\n"
                 "float first(S layer) { return texture2D(layer.map, vec2(0)).r; }\n"
                 "void main() {\n"
                 "  for (int i = 0; i < 2; i++) {\n"
                 "    gl_FragColor.xy += vec2(texture2D(layers[i].map, vec2(0)).r, first(layers[i]));\n"
                 "  }\n"
                 "}";
    glsl_shader *shader = compile_valid(REEL_FRAGMENT, fragment);
    bytes source = {0};
    cr_assert(glsl_translate(shader, &forms[1], &source));
    cr_expect(strstr(bytes_text(&source), "layers[1]") && !strstr(bytes_text(&source), "layers[int("), "%s",
              bytes_text(&source));
    bytes_free(&source);
    glsl_shader_free(shader);
    expect_in_all_forms(POINT, fragment, (float[]){2, 2, 0, 0});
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
