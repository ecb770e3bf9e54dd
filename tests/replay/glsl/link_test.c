#include "samples.h"

#include <GLES2/gl2.h>
#include <criterion/criterion.h>

static void check_verdict(const sample_case *sample) {
    cr_assert(sample->shaders[REEL_VERTEX]->valid && sample->shaders[REEL_FRAGMENT]->valid, "%s",
              sample->line);
    glsl_program *program =
        glsl_link(sample->shaders[REEL_VERTEX], sample->shaders[REEL_FRAGMENT], &sample->link_options);
    cr_expect_eq(program->linked, sample->accepted, "%s\n%s", sample->line, program->log);
    cr_expect_eq(program->linked, program->log[0] == '\0');
    glsl_program_free(program);
}

Test(link, accepts_and_rejects_what_webgl_does) {
    cr_assert_gt(for_each_case("link_cases.txt", check_verdict), 50);
}

Test(link, accepts_and_rejects_what_webgl2_does) {
    cr_assert_gt(for_each_case("webgl2_link_cases.txt", check_verdict), 50);
}

static void check_either_verdict(const sample_case *sample) {
    const glsl_shader *vertex = sample->shaders[REEL_VERTEX];
    const glsl_shader *fragment = sample->shaders[REEL_FRAGMENT];
    if (vertex && fragment) {
        check_verdict(sample);
    } else {
        cr_expect_eq((vertex ? vertex : fragment)->valid, sample->accepted, "%s", sample->line);
    }
}

Test(link, follows_the_extensions_of_swiftshader) {
    cr_assert_gt(for_each_case("webgl2_swiftshader_cases.txt", check_either_verdict), 30);
}

Test(link, needs_two_valid_shaders) {
    glsl_shader *vertex = compile_valid(REEL_VERTEX, "void main() {}");
    glsl_shader *invalid = compile_text(REEL_FRAGMENT, "");
    const glsl_shader *fragments[] = {NULL, invalid, vertex};
    for (size_t i = 0; i < COUNT_OF(fragments); i++) {
        glsl_program *program = glsl_link(vertex, fragments[i], NULL);
        cr_expect_str_eq(program->log, "the program has no compiled fragment shader");
        glsl_program_free(program);
    }
    glsl_shader_free(vertex);
    glsl_shader_free(invalid);
}

Test(link, lists_the_interface_and_outlives_the_shaders) {
    glsl_shader *vertex = compile_valid(REEL_VERTEX, "struct S { vec3 c; float f[4]; };\n"
                                                     "uniform S s[2]; uniform bool both;\n"
                                                     "attribute mat3 m; attribute vec2 idle;\n"
                                                     "void main() { gl_Position.xyz = m * s[1].c; }");
    glsl_shader *fragment = compile_valid(REEL_FRAGMENT, "uniform samplerCube sky; uniform bool both;\n"
                                                         "void main() { if (both) discard; }");
    glsl_program *program = glsl_link(vertex, fragment, NULL);
    glsl_shader_free(vertex);
    glsl_shader_free(fragment);

    bytes list = {0};
    for (size_t i = 0; i < program->uniform_count; i++) {
        const glsl_uniform *uniform = &program->uniforms[i];
        bytes_printf(&list, "%s %s x%u @%u%s\n", uniform->name, uniform->native_name, uniform->size,
                     uniform->offset, uniform->is_active ? " active" : "");
    }
    cr_assert_str_eq(bytes_text(&list), "s[0].c _us[0]._uc x1 @0 active\n"
                                        "s[0].f[0] _us[0]._uf[0] x4 @3 active\n"
                                        "s[1].c _us[1]._uc x1 @7 active\n"
                                        "s[1].f[0] _us[1]._uf[0] x4 @10 active\n"
                                        "both _uboth x1 @0 active\n"
                                        "sky _usky x1 @0\n");
    cr_expect(program->uniforms[0].gl_type == GL_FLOAT_VEC3 && program->uniforms[4].gl_type == GL_BOOL &&
              program->uniforms[5].gl_type == GL_SAMPLER_CUBE);
    cr_assert_eq(program->attribute_count, 2);
    cr_expect_str_eq(program->attributes[0].native_name, "_um");
    cr_expect(program->attributes[0].gl_type == GL_FLOAT_MAT3 && program->attributes[0].locations == 3);
    cr_expect(program->attributes[0].is_active && !program->attributes[1].is_active);
    bytes_free(&list);
    glsl_program_free(program);
}

Test(link, refuses_a_huge_interface) {
    glsl_shader *vertex =
        compile_valid(REEL_VERTEX, "struct S { float a; }; uniform S s[4000000]; void main() {}");
    glsl_shader *fragment = compile_valid(REEL_FRAGMENT, "void main() {}");
    glsl_program *program = glsl_link(vertex, fragment, NULL);
    cr_expect_str_eq(program->log, "the program has more than the limit of 65536 uniforms");
    glsl_program_free(program);
    glsl_shader_free(vertex);
    glsl_shader_free(fragment);
}

Test(link, packs_as_appendix_a_does) {
    static const struct {
        const char *declarations;
        uint32_t vectors;
    } cases[] = {
        {"varying float a, b, c;", 1},
        {"varying vec2 a, b, c;", 2},
        {"varying vec3 a, b; varying float c[2];", 2},
        {"varying vec3 a, b; varying vec2 c;", 3},
        {"varying mat2 a; varying float b, c;", 3},
        {"varying vec4 a; varying vec2 b[3]; varying float c[3];", 4},
        {"varying vec2 a[2], b[2], c[2];", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bytes source = {0};
        bytes_printf(&source, "%s varying mat4 unused; void main() { a; b; c; }", cases[i].declarations);
        glsl_shader *shader = compile_valid(REEL_VERTEX, bytes_text(&source));
        cr_expect_eq(glsl_packed_vectors(shader->varyings), cases[i].vectors, "%s", cases[i].declarations);
        glsl_shader_free(shader);
        bytes_free(&source);
    }
}
