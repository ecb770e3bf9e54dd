#include "glsl/counter.h"
#include "samples.h"

#include <criterion/criterion.h>

/* The language's own constant arithmetic is the test: the array has a size only if the claim holds. */
static void expect_constant_truth(const char *claim) {
    bytes source = {0};
    bytes_printf(&source,
                 "#define NEAR(a, b) (distance(a, b) < 1e-5)\nstruct S { int a; vec2 b; };\n"
                 "float proof[(%s) ? 1 : -1];\nvoid main() {}",
                 claim);
    glsl_shader_free(compile_valid(REEL_VERTEX, bytes_text(&source)));
    bytes_free(&source);
}

Test(tree, folds_operators_and_constructors) {
    static const char *const claims[] = {
        "0x1F + 017 == 46 && 7 / 2 == 3 && -7 / 2 == -3 && 2147483647 + 1 < 0",
        "1.5e2 == 150.0 && .25 == 25e-2 && 1e-40 == 0.0 && 12345678901234.0 == 1.2345679e13",
        "16777216.0 + 1.0 == 16777216.0",
        "int(-2.9) == -2 && bool(0.5) && float(true) == 1.0 && !bool(0) && (true ^^ false)",
        "vec3(2) / vec3(1, 2, 4) - 1.0 == vec3(1, 0, -0.5) && vec4(1, 2, 3, 4).wxx[0] == 4.0",
        "mat2(1, 2, 3, 4) * vec2(5, 6) == vec2(23, 34) && vec2(5, 6) * mat2(1, 2, 3, 4) == vec2(17, 39)",
        "mat2(1, 2, 3, 4) * mat2(5, 6, 7, 8) == mat2(23, 34, 31, 46) && mat2(3) * 2.0 == mat2(6, 0, 0, 6)",
        "mat3(mat2(1, 2, 3, 4)) == mat3(1, 2, 0, 3, 4, 0, 0, 0, 1) && mat2(mat3(5))[1] == vec2(0, 5)",
        "S(1, vec2(2, 3)).b.y == 3.0 && S(1, vec2(0)) == S(1, vec2(-0.0)) && S(1, vec2(0)) != S(2, vec2(0))",
        "gl_MaxDrawBuffers == 8 && gl_MaxVertexAttribs == 16",
    };
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        expect_constant_truth(claims[i]);
    }
}

Test(tree, folds_built_in_functions) {
    static const char *const claims[] = {
        "NEAR(radians(90.0), 1.570796) && NEAR(degrees(0.1), 5.729578)",
        "NEAR(vec3(sin(0.5), cos(0.5), tan(0.5)), vec3(0.479426, 0.877583, 0.546302))",
        "NEAR(vec4(asin(0.5), acos(0.5), atan(0.5), atan(1.0, -1.0)), vec4(0.523599, 1.047198, 0.463648, "
        "2.356194))",
        "NEAR(vec4(exp(1.0), log(2.0), exp2(3.0), log2(32.0)), vec4(2.718282, 0.693147, 8, 5))",
        "pow(2.0, 3.0) == 8.0 && sqrt(9.0) == 3.0 && inversesqrt(4.0) == 0.5",
        "vec4(abs(-1.5), sign(-3.0), floor(-1.5), ceil(-1.5)) == vec4(1.5, -1, -2, -1)",
        "fract(-1.25) == 0.75 && mod(vec2(-1, 7), 3.0) == vec2(2, 1)",
        "min(vec2(1, 3), 2.0) == vec2(1, 2) && max(1.0, 2.0) == 2.0 && clamp(vec2(-1, 9), 0.0, 1.0) == "
        "vec2(0, 1)",
        "mix(2.0, 6.0, 0.25) == 3.0 && step(2.0, vec2(1, 2)) == vec2(0, 1) && smoothstep(0.0, 4.0, 1.0) == "
        "0.15625",
        "length(vec2(3, 4)) == 5.0 && dot(vec2(1, 2), vec2(3, 4)) == 11.0 && NEAR(normalize(vec2(3, 4)), "
        "vec2(0.6, 0.8))",
        "cross(vec3(1, 2, 3), vec3(4, 5, 6)) == vec3(-3, 6, -3) && faceforward(2.0, 1.0, 1.0) == -2.0",
        "reflect(vec2(1, -1), vec2(0, 1)) == vec2(1) && NEAR(refract(vec2(0.8, -0.6), vec2(0, 1), 0.75), "
        "vec2(0.6, -0.8))",
        "matrixCompMult(mat2(1, 2, 3, 4), mat2(2)) == mat2(2, 0, 0, 8) && !NEAR(1.0, 1.1)",
        "lessThan(ivec2(1, 2), ivec2(2)) == bvec2(1, 0) && greaterThanEqual(vec2(1, 2), vec2(2)) == bvec2(0, "
        "1)",
        "any(bvec2(0, 1)) && !all(bvec2(0, 1)) && not(notEqual(bvec2(0, 1), bvec2(1))) == bvec2(0, 1)",
        "vec4(sqrt(-1.0), log(0.0), pow(-2.0, 2.0), asin(2.0)) == vec4(0)",
    };
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        expect_constant_truth(claims[i]);
    }
}

Test(tree, analyses_loops) {
    glsl_shader *shader = compile_valid(REEL_VERTEX, "void main() {\n"
                                                     "for (int i = 10; i > 0; i -= 3) {}\n"
                                                     "for (float x = 0.0; x <= 1.0; x += 0.25) {}\n"
                                                     "for (int i = 0; i == 1; i--) {}\n"
                                                     "for (int i = 1; i != 0; i += 2) {}\n"
                                                     "}");
    const uint32_t expected[] = {4, 5, 0, 1000};
    const glsl_statement *statement = shader->main->body->body;
    cr_expect_eq(glsl_loop_counter(statement->loop).step.i, -3);
    for (size_t i = 0; i < COUNT_OF(expected); i++, statement = statement->next) {
        cr_expect_eq(glsl_loop_iterations(statement->loop, 1000), expected[i]);
        cr_expect_eq(statement->position.line, i + 2);
    }
    glsl_shader_free(shader);
}

Test(tree, derives_precision_from_operands) {
    glsl_shader *shader =
        compile_valid(REEL_FRAGMENT, "precision mediump float;\n"
                                     "uniform highp float h; uniform sampler2D s; uniform vec2 m;\n"
                                     "void main() { m * 2.0; m * h; texture2D(s, m); 1.0; h > 0.0; }");
    const glsl_precision expected[] = {GLSL_MEDIUMP, GLSL_HIGHP, GLSL_LOWP, GLSL_NO_PRECISION,
                                       GLSL_NO_PRECISION};
    const glsl_statement *statement = shader->main->body->body;
    for (size_t i = 0; i < COUNT_OF(expected); i++, statement = statement->next) {
        cr_expect_eq(statement->expression->type.precision, expected[i], "statement %zu", i);
    }
    glsl_shader_free(shader);
}

Test(tree, lays_values_out_flat) {
    glsl_shader *shader =
        compile_valid(REEL_VERTEX, "struct A { bool b; vec2 v; }; struct B { int i; A a[2]; };\n"
                                   "uniform B u[2]; void main() {}");
    glsl_type type = shader->uniforms.items[0]->type;
    static const char letters[] = {[GLSL_FLOAT] = 'f', [GLSL_INT] = 'i', [GLSL_BOOL] = 'b'};
    char layout[15] = "";
    cr_assert_eq(glsl_type_scalars(type), 14);
    for (uint32_t i = 0; i < 14; i++) {
        layout[i] = letters[glsl_type_scalar_base(type, i)];
    }
    cr_expect_str_eq(layout, "ibffbffibffbff");
    glsl_shader_free(shader);
}

Test(tree, tells_use_from_activity) {
    glsl_shader *shader = compile_valid(REEL_VERTEX, "uniform float never, dead, live;\n"
                                                     "float unreached() { return dead; }\n"
                                                     "void reached() { gl_PointSize = live; }\n"
                                                     "void main() { reached(); }");
    const glsl_variable *const *uniforms = shader->uniforms.items;
    cr_expect(!uniforms[0]->is_used && !uniforms[0]->is_active);
    cr_expect(uniforms[1]->is_used && !uniforms[1]->is_active);
    cr_expect(uniforms[2]->is_used && uniforms[2]->is_active && !uniforms[2]->is_written);
    cr_expect(!shader->functions[0]->is_reachable && shader->functions[1]->is_reachable);
    cr_expect(shader->builtins[GLSL_POINT_SIZE]->is_written && !shader->builtins[GLSL_POSITION]);
    glsl_shader_free(shader);
}

Test(tree, what_the_tree_drops_is_not_active) {
    glsl_shader *shader =
        compile_valid_300(REEL_VERTEX, "uniform float before, measured[2], clamped, after[2];\n"
                                       "void main() {\n"
                                       "  float a = before + float(measured.length());\n"
                                       "  gl_PointSize = a + after[true ? 9 : int(clamped)];\n"
                                       "}");
    const glsl_variable *const *uniforms = shader->uniforms.items;
    cr_expect(uniforms[0]->is_active && uniforms[3]->is_active);
    cr_expect(!uniforms[1]->is_active && !uniforms[2]->is_active);
    glsl_shader_free(shader);
}

Test(tree, lists_colour_outputs) {
#define DRAW_BUFFERS "#extension GL_EXT_draw_buffers : require\n"
    static const struct {
        const char *source;
        uint32_t frag_data_mask;
        uint32_t color_output_mask;
        uint32_t extensions_used;
    } cases[] = {
        {"void main() {}", 0, 0, 0},
        {"void main() { gl_FragColor = vec4(1); }", 0, 1, 0},
        {"void main() { gl_FragData[0] = vec4(1); }", 1, 1, 0},
        {DRAW_BUFFERS "void main() { gl_FragColor = vec4(1); }", 0, 0xFF, 0},
        {DRAW_BUFFERS "void main() { gl_FragData[1 + 1] = vec4(1); }", 4, 0xFF, GLSL_EXT_DRAW_BUFFERS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glsl_shader *shader = compile_valid(REEL_FRAGMENT, cases[i].source);
        cr_expect_eq(shader->frag_data_mask, cases[i].frag_data_mask, "%s", cases[i].source);
        cr_expect_eq(shader->color_output_mask, cases[i].color_output_mask, "%s", cases[i].source);
        cr_expect_eq(shader->extensions_used, cases[i].extensions_used, "%s", cases[i].source);
        glsl_shader_free(shader);
    }
}
