#include "samples.h"

#include "glsl/influence.h"

#include <criterion/criterion.h>

static glsl_shader *compile(reel_stage stage, const char *globals, const char *body) {
    bytes source = {0};
    bytes_printf(&source, "precision highp float; uniform vec4 u; varying vec4 v; %s void main() { %s }",
                 globals, body);
    glsl_shader *shader = glsl_compile(source.data, source.size, &(glsl_options){.stage = stage});
    cr_assert(shader && shader->valid, "%s", source.data);
    bytes_free(&source);
    return shader;
}

/* Whether the uniform `u` is shown to matter. The globals are the fragment shader's. */
static bool matters(const char *vertex_body, const char *globals, const char *fragment_body) {
    glsl_shader *vertex = compile(REEL_VERTEX, "attribute vec4 a;", vertex_body);
    glsl_shader *fragment = compile(REEL_FRAGMENT, globals, fragment_body);
    glsl_input_part part = {{vertex->uniforms.items[0], fragment->uniforms.items[0]}, 0, 4};
    int64_t steps = 1000000;
    bool is_shown = glsl_is_shown_to_matter((const glsl_shader *[]){vertex, fragment}, &part, &steps);
    glsl_shader_free(vertex);
    glsl_shader_free(fragment);
    return is_shown;
}

static bool colours(const char *globals, const char *body) {
    return matters("gl_Position = v = a;", globals, body);
}

Test(influence, through_each_stage) {
    cr_assert(matters("gl_Position = a * u;", "", "gl_FragColor = vec4(1);"));
    cr_assert(matters("gl_Position = a; v = u;", "", "gl_FragColor = v;"));
    cr_assert_not(matters("gl_Position = a; v = u;", "", "gl_FragColor = vec4(1);"));
    cr_assert_not(matters("gl_Position = a; v = vec4(a.xyz, u);", "", "gl_FragColor = v.xyzx;"));
}

Test(influence, through_each_kind_of_code) {
    cr_assert(colours("vec4 g = u;", "gl_FragColor = g;"));
    cr_assert(colours("", "if (u.x < 0.5) discard; gl_FragColor = v;"));
    cr_assert(colours("uniform sampler2D s;", "gl_FragColor = texture2D(s, u.xy);"));
    cr_assert(colours("void f(in vec2 p, out vec2 q) { q = p; }", "f(u.xy, gl_FragColor.wx);"));
    cr_assert(
        colours("float f(float p) { if (p > 9.0) return 0.0; return p; }", "gl_FragColor.y += f(f(u.z));"));
    cr_assert(colours("struct S { float a; mat2 m; };",
                      "S s = S(1.0, mat2(u)); s.m[1].x++; gl_FragColor.xy = s.m * v.xy;"));
    cr_assert(colours("", "for (int i = 0; i < 4; i++) { if (i < 3) continue; gl_FragColor[i] = u[i]; }"));
}

Test(influence, not_where_a_compiler_could_drop_it) {
    cr_assert_not(colours("", "gl_FragColor = u; gl_FragColor = v;"));
    cr_assert_not(colours("", "gl_FragColor = v + 0.0 * u;"));
    cr_assert_not(colours("", "gl_FragColor = (v + u) - u;"));
    cr_assert_not(colours("", "gl_FragColor = v; return; gl_FragColor = u;"));
    cr_assert_not(colours("const bool on = false;", "gl_FragColor = vec4(on && u.x > 0.5);"));
    cr_assert_not(colours("void f(vec4 p) { p = u; }", "vec4 c = v; f(c); gl_FragColor = c;"));
    cr_assert_not(
        colours("", "for (int i = 0; i < 4; i++) { if (i == 1) break; gl_FragColor = float(i) * u; }"));
    cr_assert_not(colours("", "gl_FragColor = u; discard;"));
    cr_assert_not(colours("", "gl_FragColor = vec4(u.x >= clamp(0.6, v.x, u.x));"));
}

Test(influence, work_is_bounded) {
    cr_assert_not(colours("", "for (int i = 0; i < 1; i += 0) {} gl_FragColor = u;"));
}

static bool colours_in_300(const char *body) {
    bytes source = {0};
    bytes_printf(&source, "uniform uvec2 u; uniform highp isampler2D s; out ivec4 o; void main() { %s }",
                 body);
    glsl_shader *vertex = compile_valid_300(REEL_VERTEX, "void main() {}");
    glsl_shader *fragment = compile_valid_300(REEL_FRAGMENT, bytes_text(&source));
    glsl_input_part part = {{NULL, fragment->uniforms.items[0]}, 0, 2};
    int64_t steps = 100000;
    bool is_shown = glsl_is_shown_to_matter((const glsl_shader *[]){vertex, fragment}, &part, &steps);
    glsl_shader_free(vertex);
    glsl_shader_free(fragment);
    bytes_free(&source);
    return is_shown;
}

Test(influence, through_the_code_of_300) {
    cr_assert(colours_in_300("while (o.x < int(u.x)) o.x++;"));
    cr_assert(colours_in_300("do o.x = int(u.x << 1); while (false);"));
    cr_assert(colours_in_300("switch (u.x & 1u) { default: o.x++; case 0u: o.y++; }"));
    cr_assert(colours_in_300("o = texelFetch(s, ivec2(u), 0);"));
    cr_assert(colours_in_300("float whole; modf(float(u.x) + 0.5, whole); o.x = int(whole);"));
    cr_assert_not(colours_in_300("switch (u.x) { case 0u: default: o.x = 1; break; o.y = int(u.y); }"));
    cr_assert_not(colours_in_300("o.x = int(u.x & 0u) + textureSize(s, 0).x;"));
    cr_assert_not(colours_in_300("while (o.y == 0) {} o.x = int(u.x);"));
}

/* A compiler may take each of these for a constant, since it is one wherever it is defined. */
Test(influence, not_through_undefined_results) {
    static const char *const bodies[] = {
        "o.x = int(0u / (u.x & 1u));",
        "o.x = int(0u % (u.x & 1u));",
        "o.x = -1 >> (30u + u.x);",
        "o.x = clamp(1, 1, int(u.x & 1u));",
        "o.x = int(uint(-float(u.x & 1u)));",
        "o.x = int(2.0 * normalize(float(u.x & 1u)));",
        "o.x = int(2.0 * inverse(mat2(u.x & 1u))[0][0] * float(u.x & 1u));",
        "o.x = int(acosh(2.0 * float(u.x & 1u)) > 0.0);",
        "o.x = int(atanh(0.5 + float(u.x & 1u)) > 0.0);",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        cr_expect_not(colours_in_300(bodies[i]), "%s", bodies[i]);
    }
    cr_expect(colours_in_300("o.x = int(12u / (u.x + 1u) % 5u);"));
}

Test(influence, a_large_unsigned_index_is_clamped_to_the_end) {
    cr_expect(colours_in_300("o.x = ivec2(0, u.x)[0xF0000000u + u.y];"));
    cr_expect_not(colours_in_300("o.x = ivec2(u.x, 0)[0xF0000000u + u.y];"));
}
