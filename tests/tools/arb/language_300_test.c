/* What GLSL ES 3.00 adds, against Mesa's own compilation of the GLSL, and what of it ARB cannot express. */
#include "rig.h"

#include <criterion/criterion.h>

static void open_softpipe(void) {
    rig_open("softpipe");
}

static void open_llvmpipe(void) {
    rig_open("llvmpipe");
}

TestSuite(language_300, .init = open_softpipe, .fini = rig_close);
TestSuite(indices_300, .init = open_llvmpipe, .fini = rig_close);

static const rig_case EXACT = {.is_300 = true, .whole_numbers = true};
static const rig_case CLOSE = {.is_300 = true, .tolerance = 1e-4f};

static void expect_in_both_stages(const char *const *bodies, size_t count, rig_case test) {
    for (size_t i = 0; i < count; i++) {
        rig_expect_match_in(REEL_VERTEX, bodies[i], test);
        rig_expect_match_in(REEL_FRAGMENT, bodies[i], test);
    }
}

#define RUN(body) "vec4 run() { vec4 r = c; " body " return r; }"

Test(language_300, loops_that_end) {
    static const char *const CASES[] = {
        RUN("int i = 0; while (i < 4) { r[i] += a[i]; i++; }"),
        RUN("int i = 0; while (i < 6 && float(i) < a.x) { r += b; i++; } r.w = float(i);"),
        RUN("int i = 0; do { if (a[i] > 0.0) continue; r += b; } while (++i < 3);"),
        RUN("do { if (a.x > 0.0) break; r = b; } while (false);"),
        RUN("int i = 0; while (true) { bool done = i >= 3; if (done) break; if (a[i] > 1.0) return b; i += "
            "1; }"),
        RUN("for (int i = 1, j = 0; i < 16; i <<= 1, j++) r[j] += float(i & 6) * a[j];"),
        RUN("for (uint i = 3u; i < 4u; i--) r = r.yzwx + a[i];"),
        RUN("for (int i = 0; i < 4; i++) { r += a; if (i == 1) i++; }"),
        RUN("int n = clamp(int(a.x), 0, 3); for (int i = 0; i < n; i++) r += b;"),
        RUN("int i = 0; while (bool more = i++ < 2) r += a * float(more);"),
    };
    expect_in_both_stages(CASES, COUNT_OF(CASES), EXACT);
}

Test(language_300, switches) {
    static const char *const CASES[] = {
        RUN("switch (int(a.x)) { case 0: r = b; break; case 1: case -2: r += a; case 2: r.x = 9.0; break; }"),
        RUN("switch (int(a.x)) { case 1: r.x++; default: r.y++; case 3: r.z++; break; case 0: return b; }"),
        RUN("switch (int(a.x)) { case 0: vec4 t = b; if (a.y > 0.0) break; case 1: r += t; }"),
        RUN("for (int i = 0; i < 4; i++) { switch (int(a[i])) { case 0: continue; case 1: r += b; break;"
            " case 2: return -r; } r.x++; }"),
        RUN("for (int i = 0; i < 3; i++) switch (i) { case 0: r += a; case 1: r *= b; break; default: r.x++; "
            "}"),
        RUN("switch (int(a.x)) { case 0: r = b; break; case 1: float; }"),
        RUN("switch (uint(abs(a.x))) { case 1u: switch (int(a.y)) { case 1: r = b; break; default: r++; } r "
            "*= 2.0; }"),
    };
    expect_in_both_stages(CASES, COUNT_OF(CASES), EXACT);
}

/* softpipe's own vertex shaders go wrong where two such indices meet. */
Test(indices_300, need_not_be_constant) {
    static const char *const CASES[] = {
        RUN("r[int(a.x)] = b[int(a.y)];"),
        RUN("r.wzy[int(a.x)] += 5.0; r[int(a.y)]++;"),
        RUN("mat3 m = mat3(a.xyz, b.xyz, c.xyz); m[int(a.x)][int(a.y)] = 9.0; m[int(a.z)].yx *= 2.0; r.xyz = "
            "m * b.xyz;"),
        ("struct S { float x; vec2 v[2]; }; void set(inout vec2 v) { v += b.xy; }" RUN(
            "S s[2]; s[1].x = 3.0; set(s[int(a.x)].v[int(a.y)]); r = vec4(s[0].v[1], s[1].v[0]) + "
            "s[int(b.x)].x;")),
        ("const float TABLE[] = float[](1.0, 5.0, -3.0); uniform vec4 u[3];" RUN(
            "r = u[int(a.x)] * TABLE[int(a.y)];")),
        ("vec2[2] pair() { return vec2[](a.xy, b.xy); }" RUN(
            "vec2 p[2] = pair(); r.xy = p[1]; r.z = float(p == vec2[](a.xy, b.xx));")),
    };
    expect_in_both_stages(CASES, COUNT_OF(CASES), EXACT);
}

Test(language_300, integers_and_matrices) {
    static const char *const CASES[] = {
        RUN("r = vec4(ivec4(abs(a * b)) % (ivec4(abs(c)) + 1));"),
        ("uniform uvec4 u;" RUN("r = vec4((uvec4(abs(a)) * 5u + u) / 3u + uvec4(greaterThan(b, c)));")),
        RUN("r = vec4(abs(ivec4(a)) + sign(ivec4(b)) * max(ivec4(c), -1));"),
        ("uniform mat2x3 m; uniform mat4x2 n;" RUN("r.xyz = m * n * a; r.zw += b.xyz * m;")),
        RUN("r.xyz = transpose(outerProduct(a.xy, b.xyz)) * c.xy;"),
        RUN("r.xy = vec2(determinant(mat4(a, b, c, a.wzyx * b)), determinant(mat2(a)));"),
        RUN("r = mix(a, b, lessThan(a, c));"),
        RUN("r = roundEven(a * 0.5) + 8.0 * trunc(b * 0.75) + 64.0 * round(c * 0.4);"),
        RUN("vec4 whole; r = modf(a * 0.75, whole); r += whole * 8.0;"),
    };
    expect_in_both_stages(CASES, COUNT_OF(CASES), EXACT);
}

Test(language_300, functions_of_floats) {
    static const char *const CASES[] = {
        RUN("r = vec4(sinh(a.x), cosh(a.y), tanh(a.z), asinh(a.w));"),
        RUN("r.xy = vec2(acosh(abs(a.x) + 1.1), atanh(a.y * 0.45));"),
        RUN("r = inverse(mat4(a, b, c, a * b) + mat4(20.0)) * c;"),
        RUN("r.xyz = inverse(mat3(a.xyz, b.xyz, c.xyz) + mat3(9.0)) * c.xyz; r.zw += inverse(mat2(a) + "
            "mat2(9.0))[1];"),
    };
    expect_in_both_stages(CASES, COUNT_OF(CASES), CLOSE);
}

Test(language_300, fetches) {
    static const char *const CASES[] = {
        ("uniform sampler2D s; uniform samplerCube t;" RUN("r = texture(s, a.xy) + texture(t, b.xyz, 1.0);")),
        ("uniform sampler2D s;" RUN(
            "r = textureProj(s, vec3(a.xy, 3.0 + a.z)) + textureProj(s, vec4(b.xyz, 3.0), 1.0);")),
        ("uniform highp sampler3D s;" RUN("r = texture(s, a.xyz) + textureProj(s, vec4(b.xyz, 3.0 + b.w));")),
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        rig_expect_match_in(REEL_FRAGMENT, CASES[i], CLOSE);
    }
}

Test(language_300, varyings_and_outputs) {
    rig_case test = EXACT;
    test.vertex =
        "#version 300 es\nin vec4 position, a, b, c; struct S { vec3 v; mat2 m; float f; }; out S s;"
        "out mat3x2 n; void main() { gl_Position = position; s = S(a.xyz, mat2(b), c.x); n = mat3x2(c, "
        "a.xy); }";
    test.fragment =
        "#version 300 es\nprecision highp float; struct S { vec3 v; mat2 m; float f; }; in S s; in mat3x2 n;"
        "layout(location = 1) out vec2 second; layout(location = 0) out vec4 first[1];"
        "void main() { first[0] = vec4(s.m[1], s.v.z, s.f); second = n * s.v; gl_FragDepth = abs(s.f) / 4.0; "
        "}";
    rig_expect_match(&test);
}

/* The obstacles, like "2 integers, 3 vertex_id"; with a * for one that has a substitute. */
static void expect_obstacles(const char *expected, const char *lines) {
    bytes source = {0};
    bytes_printf(&source, "#version 300 es\n%s", lines);
    reel_stage stage = strstr(lines, "gl_Position") ? REEL_VERTEX : REEL_FRAGMENT;
    glsl_shader *shader =
        glsl_compile(source.data, source.size, &(glsl_options){stage, GLSL_ALL_EXTENSIONS, .webgl2 = true});
    cr_assert(shader->valid, "%s\n%s", shader->error->message, lines);
    reel_arb_shader *result =
        arb_compile_shader(shader, &(arb_options){.approximate = true, .max_unroll = 8});
    bytes found = {0};
    for (size_t i = 0; i < result->obstacle_count; i++) {
        const reel_arb_obstacle *obstacle = &result->obstacles[i];
        bytes_printf(&found, "%s%u %s%s", i ? ", " : "", obstacle->position.line,
                     reel_arb_feature_name(obstacle->feature), obstacle->substituted ? "*" : "");
    }
    cr_expect_str_eq(bytes_text(&found), expected, "\"%s\", not \"%s\", for\n%s", bytes_text(&found),
                     expected, lines);
    bytes_free(&found);
    bytes_free(&source);
    arb_shader_free(result);
    glsl_shader_free(shader);
}

/* The declarations are on line 2, and the body begins on line 3. */
#define FRAGMENT(declarations, body)                                                                         \
    "precision highp float; uniform int n; uniform uint k; uniform sampler2D s; in vec4 v; out vec4 "        \
    "o; " declarations "\nvoid main() { " body " }"
#define VERTEX(declarations, value) declarations "\nvoid main() { gl_Position = vec4(" value "); }"

Test(obstacles_300, each_is_named_with_its_line) {
    static const char *const CASES[][2] = {
        {"3 integers, 4 integers", FRAGMENT("", "o.x = float(n & 1);\no.y = float(~n);")},
        {"3 integers", FRAGMENT("", "o.x = float(k - 1u);")},
        {"3 integers", FRAGMENT("", "o.x = float(uint(n));")},
        {"3 integers", FRAGMENT("", "o.x = float(n * 1103515245);")},
        {"3 integers", FRAGMENT("", "int big = 65536; o.x = float(n + big * 4097);")},
        {"3 integers", FRAGMENT("", "o.xy = unpackHalf2x16(k);")},
        {"", FRAGMENT("", "int unused = n << 2; o = v;")},
        {"2 integers", VERTEX("in ivec4 bones;", "bones")},
        {"2 integers", "out int id;\nvoid main() { id = 1; }"},
        {"3 texel_access", FRAGMENT("", "o = texelFetch(s, ivec2(v), 0);")},
        {"3 texel_access", FRAGMENT("", "ivec2 size = textureSize(s, 0); o.x = float(size.x - size.y);")},
        {"3 texel_access*", FRAGMENT("", "o = textureOffset(s, v.xy, ivec2(1), 1.0);")},
        {"3 explicit_lod*, 3 texel_access*", FRAGMENT("", "o = textureLodOffset(s, v.xy, 1.0, ivec2(1));")},
        {"5 texel_access",
         FRAGMENT("\n#define BOTH textureOffset(s, v.xy, ivec2(1)) + texelFetch(s, ivec2(0), 0)\n",
                  "o = BOTH;")},
        {"3 sampler_type", FRAGMENT("uniform lowp sampler2DShadow t;", "o.x = texture(t, v.xyz);")},
        {"3 sampler_type", FRAGMENT("uniform lowp sampler2DArray t;", "o = texture(t, v.xyz);")},
        {"3 vertex_fetch*",
         "uniform sampler2D s;\nvoid main() { vec4 t = texture(s, vec2(0)); gl_Position.x = t.r - t.g; }"},
        {"3 vertex_id, 3 vertex_id", VERTEX("", "gl_VertexID - gl_InstanceID")},
        {"2 interpolation*", FRAGMENT("flat in vec4 f;", "o = f;")},
        {"2 interpolation", FRAGMENT("flat in int f;", "o.x = float(f);")},
        {"3 nan_test*", FRAGMENT("", "o = isnan(v.x) ? vec4(0) : v;")},
        {"3 unbounded_loop*", FRAGMENT("", "for (int i = 0; i < n; i++) o += v;")},
        {"3 unbounded_loop*", FRAGMENT("", "while (o.x < v.y) o += v;")},
        {"", FRAGMENT("", "int i = 0; while (i < 8) { o += v; i++; }")},
        {"4 clip_distance", "#extension GL_ANGLE_clip_cull_distance : require\nvoid main() { gl_Position.x = "
                            "1.0;\ngl_ClipDistance[0] = 1.0; }"},
        {"4 multiview", VERTEX("#extension GL_OVR_multiview2 : require\nlayout(num_views = 2) in;", "1")},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        expect_obstacles(CASES[i][0], CASES[i][1]);
    }
}
