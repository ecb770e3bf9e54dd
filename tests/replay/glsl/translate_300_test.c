/* What the translation of GLSL ES 3.00 computes on the real driver. */
#include "native.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#define FRAGMENT "uniform float one; out vec4 color;\n"

TestSuite(translate_300, .init = open_driver, .fini = close_driver);

static void draw(const char *vertex, const char *fragment, const glsl_translate_options *form) {
    draw_point(compile_valid_300(REEL_VERTEX, vertex), compile_valid_300(REEL_FRAGMENT, fragment), form);
}

/* The target is ignored, so two forms cover all. */
static void expect_color(const char *vertex, const char *fragment, const float expected[4]) {
    for (int i = 0; i < FORMS; i += FORMS - 1) {
        draw(vertex, fragment, &forms[i]);
        expect_buffer(0, expected);
    }
}

Test(translate_300, everything_starts_as_zero) {
    expect_color("struct S { uint a; mat2x3 b; }; flat out S unset;" POINT,
                 FRAGMENT "struct S { uint a; mat2x3 b; }; flat in S unset;\n"
                          "float[2] partial() { if (one < 0.0) return float[](9.0, 9.0); }\n"
                          "void main() {\n"
                          "  for (int i; i < 3; i++) { uvec2 fresh[2]; color.x += float(++fresh[1].y); }\n"
                          "  color.y += float(unset.a) + unset.b[1].z + partial()[1] + one;\n"
                          "}",
                 (float[]){3, 1, 0, 0});
}

Test(translate_300, a_label_cannot_jump_past_a_zeroing) {
    expect_color(POINT,
                 FRAGMENT "void main() {\n"
                          "  for (int i = 0; i < 3; i++) {\n"
                          "    switch (i * int(one)) {\n"
                          "    case 0: float a = 7.0; color.w = a; break; float b = 5.0;\n"
                          "    default: b += one; color.y += a + b; continue;\n"
                          "    }\n"
                          "    color.x++;\n"
                          "  }\n"
                          "}",
                 (float[]){1, 2, 0, 7});
}

Test(translate_300, loops_keep_their_meaning) {
    expect_color(POINT,
                 FRAGMENT "void main() {\n"
                          "  do { color.x++; continue; } while (color.x * 0.5 < one);\n"
                          "  while (bool goes_on = color.y < 3.0 * one) color.y += float(goes_on);\n"
                          "  for (int i = 0, j = 8; i < j; i++, j--) { if (i == 1) continue; color.z++; }\n"
                          "  for (color.w = one;;) if (++color.w > 4.0) break;\n"
                          "}",
                 (float[]){2, 3, 3, 5});
}

Test(translate_300, continue_steps_only_its_own_loop) {
    expect_color(POINT,
                 FRAGMENT "void main() {\n"
                          "  for (int i = 0, n = int(one) * 3; i < n; i++) {\n"
                          "    for (int k = 0; k < 2; k++) { if (k == 0) continue; color.x++; }\n"
                          "    switch (i) { case 1: continue; }\n"
                          "    color.y++;\n"
                          "  }\n"
                          "}",
                 (float[]){3, 2, 0, 0});
}

Test(translate_300, a_constant_picks_its_case) {
    expect_color(POINT,
                 FRAGMENT
                 "void main() {\n"
                 "  switch (1) { case 0: float a = 9.0; case 1: color.x = a; case 2: color.x++; break; "
                 "default: color.x = 9.0; }\n"
                 "  switch (5) { default: color.y = 2.0; if (one > 0.0) break; case 0: color.y = 9.0; }\n"
                 "  switch (5u) { case 0u: color.z = 9.0; }\n"
                 "  color.w = float[](9.0, vec4(one, 2, 3, 4).wzyx.zy[1])[1];\n"
                 "}",
                 (float[]){1, 2, 0, 3});
}

Test(translate_300, indices_are_clamped) {
    expect_color(POINT,
                 FRAGMENT
                 "const float table[] = float[](2.0, 3.0, 4.0);\n"
                 "void main() {\n"
                 "  int far = int(one) * 1000000; mat2x4 m = mat2x4(5); vec4 v = vec4(0); v[far] = one;\n"
                 "  color = vec4(table[-far], table[0xF0000000u * uint(one)], m[far].y, v.w);\n"
                 "}",
                 (float[]){2, 4, 5, 1});
}

Test(translate_300, two_minus_signs_do_not_join) {
    expect_color(POINT,
                 FRAGMENT "void main() { color.xy = vec2(-float[](-2.0, one)[0], -int[](-3, int(one))[0]); }",
                 (float[]){2, 3, 0, 0});
}

Test(translate_300, length_keeps_side_effects) {
    expect_color(POINT,
                 FRAGMENT "int[3] count() { color.x += one; return int[](1, 2, 3); }\n"
                          "void main() { float length = float(count().length()); color.y = length; }",
                 (float[]){1, 3, 0, 0});
}

Test(translate_300, infinity_is_a_constant) {
    expect_color(POINT, FRAGMENT "void main() { color.xy = one * vec2(1e50, -1.0 / 0.0); }",
                 (float[]){INFINITY, -INFINITY, 0, 0});
}

Test(translate_300, narrow_outputs_end_in_zeros) {
    draw(POINT,
         "uniform float one; out vec2 colors[2]; void main() { colors[1] = vec2(one); if (one > 0.0) return; "
         "}",
         &forms[0]);
    expect_buffer(0, (float[]){0, 0, 0, 0});
    expect_buffer(1, (float[]){1, 1, 0, 0});
}

Test(translate_300, the_longest_names_reach_the_driver) {
    char name[GLSL_MAX_TOKEN_LENGTH_WEBGL2] = "";
    memset(name, 'n', sizeof name - 1);
    bytes vertex = {0};
    bytes fragment = {0};
    bytes_printf(&vertex, "out float %sa, %sb; void main() { %sa = 2.0; %sb = 3.0;" PLACE_POINT "}", name,
                 name, name, name);
    bytes_printf(&fragment,
                 FRAGMENT "in float %sa, %sb; void main() { float %sc = %sa; color.xy = vec2(%sc, %sb); }",
                 name, name, name, name, name, name);
    expect_color(bytes_text(&vertex), bytes_text(&fragment), (float[]){2, 3, 0, 0});
    bytes_free(&vertex);
    bytes_free(&fragment);
}
