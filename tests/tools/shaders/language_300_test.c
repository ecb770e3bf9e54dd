/* What GLSL ES 3.00 adds to a classification. */
#include "tools/shaders/describe.h"

#include <criterion/criterion.h>

#define TEST_OF(value) " if (" value " > 0.0) { o = u; }"
#define FETCH " c += texture(image, v.xy);"
#define WITH_EXTENSION(name, rest)                                                                           \
    "#version 300 es\n#extension " name " : require\nprecision highp float; " rest

Test(language_300, integers_are_needed_only_for_what_a_float_cannot_do) {
    static const expected_row rows[] = {
        {"", FRAGMENT_300("for (int i = 0; i < n; i++) { c[i / 2] += float(i * n - 1); }")},
        {"integers", FRAGMENT_300("o.x = float(n & 1);")},
        {"integers", FRAGMENT_300("o.x = float(~n);")},
        {"integers", FRAGMENT_300("int x = n; x %= 3; o.x = float(x);")},
        {"integers", FRAGMENT_300("o.x = float(uint(v.x) * 747796405u);")},
        {"integers", FRAGMENT_300_WITH("uniform uint seed;", "o.x = float(seed);")},
        {"integers", FRAGMENT_300("o.x = float(floatBitsToInt(v.x));")},
        {"integers", FRAGMENT_300_WITH("flat in int k;", "o.x = float(k);")},
        {"integers", VERTEX_300_WITH("in ivec4 bones;", "c = vec4(bones);")},
        {"", FRAGMENT_300("for (uint i = 0u; i < 4u; i++) { o.x += float(i & 1u); }")},
        {"", FRAGMENT_300_WITH("int bit(int k) { return 1 << k; }", "o.x = float(bit(3));")},
        {"", FRAGMENT_300_WITH("uniform uint unused; int hash(int k) { return k ^ n; }", "o = u;")},
        {"", FRAGMENT_300("int mode = 6; if ((mode & 1) != 0) { o.x = float(n >> 1); }")},
        {"", FRAGMENT_300("if (int(v.x < 0.0) * int(0xffffffffu) != 0) { discard; }")},
    };
    expect_rows(requirements_of, rows, COUNT_OF(rows));
}

#define OUTPUT(location, declarator) "layout(location = " #location ") out vec4 " declarator ";"

Test(language_300, requirements_follow_from_use) {
    static const expected_row rows[] = {
        {"", FRAGMENT_300_WITH(OUTPUT(1, "b") "uniform lowp sampler2DArray layers;",
                               "o = texture(image, v.xy);")},
        {"mrt4", FRAGMENT_300_WITH(OUTPUT(3, "b"), "b.x = 1.0;")},
        {"mrt8", FRAGMENT_300_WITH(OUTPUT(4, "b"), "b[1] = 1.0;")},
        {"mrt4", FRAGMENT_300_WITH(OUTPUT(2, "b[3]"), "b[1].x = 1.0;")},
        {"mrt8", FRAGMENT_300_WITH(OUTPUT(2, "b[3]"), "b[2] = u;")},
        {"mrt8", FRAGMENT_300_WITH(OUTPUT(2, "b[3]"), "b = vec4[](u, u, u);")},
        {"mrt4", FRAGMENT_300_WITH(OUTPUT(1, "b") "void f(out vec4 x) { x = u; }", "f(b);")},
        {"", FRAGMENT_300_WITH(OUTPUT(1, "b"), "if (false) { b = u; }")},
        {"2darray", FRAGMENT_300_WITH("uniform lowp sampler2DArray layers;", "o = texture(layers, v.xyz);")},
        {"instancing", VERTEX_300("c.x = float(gl_InstanceID);")},
        {"", VERTEX_300("c.x = float(gl_VertexID);")},
        {"derivatives", FRAGMENT_300("o = fwidth(v);")},
        {"samplelod", FRAGMENT_300("o = textureLod(image, v.xy, 0.0);")},
        {"samplelod", FRAGMENT_300("o = textureGradOffset(image, v.xy, u.xy, u.zw, ivec2(1));")},
        {"", FRAGMENT_300("o = textureOffset(image, v.xy, ivec2(1), 2.0);")},
        {"samplelod integers", FRAGMENT_300("o = texelFetch(image, ivec2(v.xy), 0);")},
        {"integers", FRAGMENT_300_WITH("uniform lowp isampler2D ids;", "o = vec4(texture(ids, v.xy));")},
        {"interpolators15",
         FRAGMENT_300_WITH("in mat4x3 a, b; in vec4 d[3];", "o = vec4(a[0] + b[1], d[2].x);")},
    };
    expect_rows(requirements_of, rows, COUNT_OF(rows));
}

Test(language_300, features_follow_from_use) {
    static const expected_row rows[] = {
        {"uniform_blocks", FRAGMENT_300_WITH("uniform B { vec4 a; };", "o = a;")},
        {"", FRAGMENT_300_WITH("uniform B { vec4 a; } b; flat in vec4 unused;", "o = u;")},
        {"vertex_id", VERTEX_300("c.x = float(gl_VertexID);")},
        {"texture_3d", FRAGMENT_300_WITH("uniform lowp sampler3D s;", "o = texture(s, v.xyz);")},
        {"shadow_samplers", FRAGMENT_300_WITH("uniform lowp samplerCubeShadow s;", "o.x = texture(s, v);")},
        {"integer_textures texel_fetch",
         FRAGMENT_300_WITH("uniform lowp usampler2D s;", "o = vec4(texelFetch(s, ivec2(0), 0));")},
        {"texture_size", FRAGMENT_300("o.xy = vec2(textureSize(image, 0));")},
        {"texture_offsets", FRAGMENT_300("o = textureOffset(image, v.xy, ivec2(1));")},
        {"integer_outputs", FRAGMENT_300_WITH("layout(location = 1) out int id;", "id = 1;")},
        {"flat_varyings centroid_varyings",
         VERTEX_300_WITH("flat out vec4 a; centroid out vec4 b;", "a = b = v;")},
        {"fragment_depth", FRAGMENT_300("gl_FragDepth = v.x;")},
        {"loops", FRAGMENT_300("do { c += u; } while (c.x < 1.0);")},
        {"dynamic_indexing", FRAGMENT_300("o.x = v[n];")},
        {"sample_shading",
         WITH_EXTENSION("GL_OES_sample_variables", "void main() { gl_SampleMask[0] = 1; }")},
        {"clip_distances", WITH_EXTENSION("GL_ANGLE_clip_cull_distance",
                                          "void main() { gl_ClipDistance[0] = gl_Position.x; }")},
        {"multiview",
         WITH_EXTENSION("GL_OVR_multiview2",
                        "layout(num_views = 2) in; void main() { gl_Position.x = float(gl_ViewID_OVR); }")},
    };
    expect_rows(features_of, rows, COUNT_OF(rows));
}

Test(language_300, blocks_are_counted_apart_and_a_size_is_no_fetch) {
    const reel_classification *result = classified(FRAGMENT_300_WITH(
        "uniform A { mat4 m; vec4 unused[9]; }; uniform B { vec4 x; } b[2]; uniform C { vec4 y; };",
        "o = m * b[1].x * u * texture(image, vec2(textureSize(image, 0)));"));
    const uint32_t *counts = result->needs.counts;
    cr_expect_eq(counts[REEL_SHADER_BLOCKS], 3);
    cr_expect_eq(counts[REEL_SHADER_BLOCK_VECTORS], 6);
    cr_expect_eq(counts[REEL_SHADER_UNIFORM_VECTORS], 1);
    cr_expect_eq(counts[REEL_SHADER_FETCHES], 1);
    cr_expect_eq(counts[REEL_SHADER_DEPENDENT_FETCHES], 0);
}

Test(language_300, kinds_of_loops) {
    static const expected_row rows[] = {
        {"uniform", FRAGMENT_300("for (int i = 0; i < n; i++) {}")},
        {"uniform", FRAGMENT_300_WITH("uniform B { int count; } b;", "for (int i = 0; i < b.count; i++) {}")},
        {"divergent uniform", FRAGMENT_300("for (int i = 0; i < int(v.x); i++) { if (i > n) { o = u; } }")},
        {"divergent divergent", FRAGMENT_300("c = u; while (c.x < v.x) { c += u; }" TEST_OF("c.y"))},
        {"divergent uniform", FRAGMENT_300("c = u; while (c.x < v.x) { c.x += 1.0; }" TEST_OF("c.y"))},
        {"divergent", FRAGMENT_300("c = u; do { c = vec4(c.yzw, v.x); } while (c.x > 0.0);")},
        {"static static", FRAGMENT_300("int i = 0; while (true) { if (i >= 100) { break; } i++; }")},
        {"divergent divergent", FRAGMENT_300("for (int i = 0; i < 4; i++) { if (v.x > 0.0) { i++; } }")},
        {"uniform divergent", FRAGMENT_300("int i = 0; while (i++ < n) { if (v.x > 0.0) { continue; } }")},
        {"divergent divergent divergent divergent",
         FRAGMENT_300_WITH("float f() { c = u; for (;;) { if (c.x > v.x) { return c.y; } c += u; } }",
                           "if (v.y > 0.0) {" TEST_OF("f()") "}")},
        {"divergent static divergent",
         FRAGMENT_300(
             "c = u; for (int i = 0; i < int(v.x); i++) { if (i == 50) { c = -u; } }" TEST_OF("c.x"))},
    };
    expect_rows(branches_of, rows, COUNT_OF(rows));
}

Test(language_300, iterations_of_loops_without_a_constant_bound) {
    static const struct {
        reel_shader_construct construct;
        uint32_t iterations;
        const char *source;
    } rows[] = {
        {REEL_SHADER_FOR, 1000, FRAGMENT_300("for (uint i = 1000u; i > 0u; i--) {}")},
        {REEL_SHADER_FOR, 5,
         FRAGMENT_300_WITH("void f(int k) { for (int i = 0; i < k; i++) {} }", "f(5); f(2);")},
        {REEL_SHADER_FOR, 4, FRAGMENT_300("for (int i = 0; i < 8; i++) { i++; }")},
        {REEL_SHADER_FOR, REEL_SHADER_OPEN_ENDED, FRAGMENT_300("for (int i = 0; i < n; i++) {}")},
        {REEL_SHADER_WHILE, 3,
         FRAGMENT_300("int i = 1; while (i < 8) { if (v.x > 0.0) { break; } i <<= 1; }")},
        {REEL_SHADER_WHILE, 0, FRAGMENT_300("int i = 8; while (i < 8) { i++; }")},
        {REEL_SHADER_DO, 1, FRAGMENT_300("do { if (v.x > 0.0) { break; } } while (false);")},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const reel_shader_branch *loop = &classified(rows[i].source)->branches[0];
        cr_expect_eq(loop->construct, rows[i].construct, "row %zu", i);
        cr_expect_eq(loop->iterations, rows[i].iterations, "row %zu has %u", i, loop->iterations);
    }
}

Test(language_300, kinds_of_switches) {
    static const expected_row rows[] = {
        {"static uniform",
         FRAGMENT_300("int k = 1; switch (k) { case 0: c = v; break; case 1: c = u; }" TEST_OF("c.x"))},
        {"static divergent", FRAGMENT_300("switch (0) { case 0: c = u; case 1: c += v; }" TEST_OF("c.x"))},
        {"uniform uniform",
         FRAGMENT_300("c = v; switch (n) { case 0: c = u; break; default: c = -u; }" TEST_OF("c.x"))},
        {"uniform divergent",
         FRAGMENT_300("c = v; switch (n) { case 0: c = u; break; case 1: c = -u; }" TEST_OF("c.x"))},
        {"divergent divergent", FRAGMENT_300("c = u; switch (int(v.x)) { case 0: c = -u; }" TEST_OF("c.x"))},
        {"uniform divergent", FRAGMENT_300("switch (n) { case 0: float x = v.x; case 1:" TEST_OF("x") "}")},
        {"static divergent",
         FRAGMENT_300("for (int i = 0; i < 4; i++) { switch (int(v.x)) { case 0: break; } }")},
        {"divergent", FRAGMENT_300("modf(v.x, c.y);" TEST_OF("c.y"))},
    };
    expect_rows(branches_of, rows, COUNT_OF(rows));
}

Test(language_300, guarded_fetches_and_warnings) {
    static const expected_row fetches[] = {
        {"3 1", FRAGMENT_300("switch (n) { case 0: if (v.x > 0.0) { break; }" FETCH
                             "break; default:" FETCH FETCH "}" FETCH)},
        {"2", FRAGMENT_300("for (c = texture(image, u.xy); texture(image, c.xy).x > 0.0;) {" FETCH "}")},
    };
    static const expected_row warnings[] = {
        {"divergent_fetch", FRAGMENT_300("while (c.x < v.x) {" FETCH "}")},
        {"divergent_fetch", FRAGMENT_300("switch (int(v.x)) { case 0:" FETCH "}")},
        {"", FRAGMENT_300("while (c.x < v.x) { c += textureLod(image, v.xy, 0.0) + vec4(textureSize(image, "
                          "0).x); }" FETCH)},
        {"", FRAGMENT_300("switch (n) { case 0: if (v.x > 0.0) { return; } break; case 1:" FETCH "}")},
    };
    expect_rows(guarded_fetches_of, fetches, COUNT_OF(fetches));
    expect_rows(warnings_of, warnings, COUNT_OF(warnings));
}

Test(language_300, loops_that_nest_too_deep_to_follow_still_show_what_they_need) {
    enum {
        DEPTH = 40
    };
    bytes source = {0};
    bytes_puts(&source,
               "#version 300 es\nuniform int n; layout(location = 2) out lowp ivec4 o; void main() {");
    for (int i = 0; i < DEPTH; i++) {
        bytes_puts(&source, "for (int i = 0; i < n; i++)");
    }
    bytes_puts(&source, "switch (n) { case 0: o.x = n ^ 1; } }");
    const reel_classification *result = classified(bytes_text(&source));
    cr_expect(result->is_approximate);
    cr_expect_str_eq(unity_names(result->needs.require).text, "mrt4 integers");
    cr_expect_eq(result->branch_count, DEPTH + 1);
    cr_expect_eq(result->branches[0].iterations, REEL_SHADER_OPEN_ENDED);
    bytes_free(&source);
}
