#include "samples.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static void check_verdict(const sample_case *sample) {
    const glsl_shader *shader = sample->shaders[sample->shaders[REEL_VERTEX] ? REEL_VERTEX : REEL_FRAGMENT];
    cr_expect_eq(shader->valid, sample->accepted, "%s\n%s", sample->line,
                 shader->valid ? "it is valid" : shader->error->message);
}

Test(compile, accepts_and_rejects_what_webgl_does) {
    cr_assert_gt(for_each_case("compile_cases.txt", check_verdict), 300);
}

Test(compile, accepts_and_rejects_what_webgl2_does) {
    cr_assert_gt(for_each_case("webgl2_compile_cases.txt", check_verdict), 300);
}

static void expect_error_at(const char *source, uint32_t line, uint32_t column) {
    glsl_shader *shader = compile_text(REEL_VERTEX, source);
    cr_assert_not(shader->valid);
    reel_position found = shader->error->position;
    cr_expect(found.line == line && found.column == column, "%u:%u in %s", found.line, found.column, source);
    glsl_shader_free(shader);
}

Test(compile, positions_are_physical) {
    expect_error_at("void main() {\r\n\r\n  oops;\r\n}", 3, 3);
    expect_error_at("#line 500\n/* two\nlines */ void main() { oops; }", 3, 24);
    expect_error_at("void ma\\\nin() { \\\n oops; }", 3, 2);
    expect_error_at("#define BAD oops\nvoid main() {   BAD; }", 2, 17);
    expect_error_at("#define SUM(a, b) a + b\nvoid main() { SUM(1,\n  oops); }", 3, 3);
    expect_error_at("#define SUM(a, b) a + b\nvoid main() { SUM(1,\n  1.0); }", 2, 15);
}

Test(compile, names_of_every_length_differ_by_their_last_character) {
    bytes source = {0};
    for (int length = 2; length <= GLSL_MAX_TOKEN_LENGTH; length++) {
        bytes_printf(&source, "uniform bool n%0*d, n%0*d;\n", length - 1, 0, length - 1, 1);
    }
    bytes_puts(&source,
               "bool floats, floa, sampler2DRectShadow_, sampler2DRectSha, azAZ09_;\nvoid main() {}");
    glsl_shader *shader = compile_text(REEL_VERTEX, bytes_text(&source));
    cr_assert(shader->valid, "%s", shader->valid ? "" : shader->error->message);
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        cr_expect_eq(strlen(shader->uniforms.items[i]->name), 2 + i / 2);
    }
    glsl_shader_free(shader);
    bytes_free(&source);
}

Test(compile, a_name_ends_at_any_other_character) {
    for (const char *other = "/:@[`{^\x7F\xE1\xDF"; *other; other++) {
        for (int length = 2; length <= 34; length++) {
            bytes source = {0};
            bytes_printf(&source, "void main() { n%0*d%cx; }", length - 1, 0, *other);
            glsl_shader *shader = compile_text(REEL_VERTEX, bytes_text(&source));
            cr_expect_not_null(strstr(shader->error->message, "0' is not declared"), "%s", source.data);
            glsl_shader_free(shader);
            bytes_free(&source);
        }
    }
}

static void expect_rendering(const char *source, const char *expected) {
    glsl_shader *shader = compile_text(REEL_VERTEX, source);
    bytes text = {0};
    glsl_render_diagnostic(&text, shader, "a.vert", shader->error);
    cr_expect_str_eq(bytes_text(&text), expected);
    bytes_free(&text);
    glsl_shader_free(shader);
}

Test(compile, an_error_shows_its_line_and_a_caret) {
    expect_rendering("void main() {\n\t/* \xC3\xA9 */ oops;\n}",
                     "a.vert:2:11: error: 'oops' is not declared\n"
                     "     /* \xC3\xA9 */ oops;\n"
                     "             ^\n");
    expect_rendering("#error \x1B[2J", "a.vert:1:2: error: #error ?[2J\n"
                                       "    #error \\x1b[2J\n"
                                       "     ^\n");
}

Test(compile, finds_lines_with_any_ending) {
    static const char *const expected[] = {"", "a", "", "bc", "d", "", "e", "", ""};
    glsl_shader *shader = compile_text(REEL_VERTEX, "a\n\r\nbc\rd\r\n\ne");
    for (uint32_t number = 0; number < COUNT_OF(expected); number++) {
        size_t length;
        const char *line = glsl_source_line(shader, number, &length);
        cr_assert_eq(length, strlen(expected[number]), "line %u", number);
        cr_expect_eq(memcmp(line, expected[number], length), 0, "line %u", number);
    }
    glsl_shader_free(shader);
}

Test(compile, a_long_line_is_cut_around_the_caret) {
    bytes source = {0};
    bytes_printf(&source, "void main() {%*soops;%*s}", 5000, "", 5000, "");
    bytes expected = {0};
    bytes_printf(&expected, "a.vert:1:5014: error: 'oops' is not declared\n    ...%80soops;%75s...\n%87s^\n",
                 "", "", "");
    expect_rendering(bytes_text(&source), bytes_text(&expected));
    bytes_free(&source);
    bytes_free(&expected);
}

static bool is_valid_with(const char *source, glsl_options options) {
    glsl_shader *shader = glsl_compile(source, strlen(source), &options);
    bool valid = shader->valid;
    glsl_shader_free(shader);
    return valid;
}

Test(compile, only_a_file_may_start_with_a_byte_order_mark) {
    const char *source = "\xEF\xBB\xBF#version 100\r\nvoid main() {}\r\n";
    cr_expect(is_valid_with(source, (glsl_options){.from_file = true}));
    cr_expect_not(is_valid_with(source, (glsl_options){0}));
}

Test(compile, takes_definitions_from_the_caller) {
    const char *source = "#if ON == 1\nvoid main() { TYPE a = TWICE(2.0); }\n#endif";
    const char *defines[] = {"ON", "TYPE=float", "TWICE(x)=x+x"};
    cr_expect(is_valid_with(source, (glsl_options){.defines = defines, .define_count = 3}));
    cr_expect_not(is_valid_with(source, (glsl_options){.defines = defines, .define_count = 2}));
}

Test(compile, the_callers_definitions_mean_what_the_shaders_version_says) {
    const char *source = "#version 300 es\n#if LEVEL == 300\nvoid main() { TYPE a = 1u; }\n#endif";
    const char *defines[] = {"TYPE=uint", "LEVEL=__VERSION__"};
    cr_expect(is_valid_with(source, (glsl_options){.webgl2 = true, .defines = defines, .define_count = 2}));
}

Test(compile, an_extension_needs_the_context) {
    const char *source = "#extension GL_EXT_shader_texture_lod : enable\nuniform sampler2D s;\n"
                         "void main() { gl_FragColor = texture2DLodEXT(s, vec2(0), 1.0); }";
    uint32_t extension = glsl_extension_from_webgl_name("ext_shader_texture_LOD");
    cr_expect(is_valid_with(source, (glsl_options){REEL_FRAGMENT, extension}));
    cr_expect_not(is_valid_with(source, (glsl_options){REEL_FRAGMENT, GLSL_ALL_EXTENSIONS & ~extension}));
}

Test(compile, tells_glsl_es_3_apart) {
    glsl_shader *shader = compile_text(REEL_VERTEX, "#version 300 es\nin vec4 p;\nvoid main() {}");
    cr_expect(!shader->valid && shader->version == 300);
    glsl_shader_free(shader);
}

/* Compiles `before`, `count` times `opening`, `middle`, `count` times `closing`, and `after`. */
static void expect_limit(const char *const parts[5], int count, const char *cause) {
    bytes source = {0};
    for (int part = 0; part < 5; part++) {
        for (int i = 0; i < (part % 2 ? count : 1); i++) {
            bytes_printf(&source, parts[part], i + 1, i, i);
        }
    }
    glsl_shader *shader = compile_text(REEL_VERTEX, bytes_text(&source));
    const char *message = shader->valid ? "valid" : shader->error->message;
    cr_expect(strstr(message, cause), "%d times '%s' gives: %s", count, parts[1], message);
    glsl_shader_free(shader);
    bytes_free(&source);
}

Test(compile, macros_that_blow_up_meet_a_limit) {
    const char *doubling[] = {"#define M0 ;\n", "#define M%d M%d M%d\n", "void main() { M40 }", "", ""};
    expect_limit(doubling, 40, "limit of 1048576 tokens");
    const char *empty[] = {"#define M0\n", "#define M%d M%d M%d\n", "void main() { M40 }", "", ""};
    expect_limit(empty, 40, "limit of 1048576 tokens");
    const char *arguments[] = {"#define F(x) x x\nvoid main() {", "F(", ";", ")", "}"};
    expect_limit(arguments, 40, "limit of 1048576 tokens");
    const char *chain[] = {"#define M0 ;\n", "#define M%d M%d\n", "void main() { M1100 }", "", ""};
    expect_limit(chain, 1100, "macros nest deeper");
}

Test(compile, deep_nesting_meets_a_limit) {
    static const struct {
        const char *parts[5];
        int allowed;
    } shapes[] = {
        {{"void main() {", "(", "1", ")", ";}"}, 500},
        {{"void main() {", "- ", "1", "", ";}"}, 500},
        {{"#if ", "(", "1", ")", "\n#endif\nvoid main() {}"}, 500},
        {{"void main() {", "{", "", "}", "}"}, GLSL_MAX_STATEMENT_DEPTH - 1},
        {{"void main() { bool b;", "if (b) {} else ", "{}", "", "}"}, GLSL_MAX_STATEMENT_DEPTH - 2},
        {{"void main() { float a;", "a + ", "a", "", ";}"}, GLSL_MAX_EXPRESSION_DEPTH - 1},
        {{"void main() { float a;", "a = ", "a", "", ";}"}, GLSL_MAX_EXPRESSION_DEPTH - 1},
        {{"void f0() {}", "void f%d() { f%d(); }", "void main() {}", "", ""}, GLSL_MAX_CALL_DEPTH - 1},
        {{"struct S {", "float f%d;", "} s; void main() { s.f9; }", "", ""}, GLSL_MAX_FIELDS},
        {{"void main() {}", "struct S%1$d { int a; }; void f(S%1$d s);", "", "", ""}, GLSL_MAX_OVERLOADS},
        {{"float ", "a", "; void main() {}", "", ""}, GLSL_MAX_TOKEN_LENGTH},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        expect_limit(shapes[i].parts, shapes[i].allowed, "valid");
        expect_limit(shapes[i].parts, shapes[i].allowed + 20, "limit of");
        expect_limit(shapes[i].parts, 20000, "limit of");
    }
}

Test(compile, a_constant_expression_may_be_any_length) {
    const char *sum[] = {"void main() { const float a = ", "1.0 + ", "1.0", "", ";}"};
    expect_limit(sum, 5000, "valid");
}

Test(compile, comparing_large_constants_meets_a_limit) {
    const char *start = "struct A { mat4 a, b, c, d; }; struct B { A a, b, c, d; };\n"
                        "struct C { B a, b, c, d; }; struct D { C a, b, c, d; };\n"
                        "const mat4 m = mat4(1); const A a = A(m, m, m, m); const B b = B(a, a, a, a);\n"
                        "const C c = C(b, b, b, b); const D d = D(c, c, c, c); void main() {";
    const char *comparisons[] = {start, "d == d;", "}", "", ""};
    expect_limit(comparisons, 10, "valid");
    expect_limit(comparisons, 5000, "limit of 16777216 scalars");
}

Test(compile, refuses_a_huge_source_unread) {
    char *source = calloc(GLSL_MAX_SOURCE_SIZE + 1, 1);
    glsl_shader *shader = glsl_compile(source, GLSL_MAX_SOURCE_SIZE + 1, &(glsl_options){0});
    cr_expect_str_eq(shader->error->message, "the source is larger than the limit of 16 MiB");
    glsl_shader_free(shader);
    free(source);
}

static uint64_t size_with(const char *before, const char *repeated, int count, const char *after) {
    bytes source = {0};
    bytes_printf(&source, "uniform int n; void main() { %s", before);
    for (int i = 0; i < count; i++) {
        bytes_printf(&source, repeated, i);
    }
    bytes_printf(&source, "%s }", after);
    glsl_shader *shader = compile_valid_300(REEL_VERTEX, bytes_text(&source));
    uint64_t size = shader->inlined_size;
    glsl_shader_free(shader);
    bytes_free(&source);
    return size;
}

Test(compile, what_a_driver_spells_out_counts_toward_the_inlined_size) {
    cr_expect_lt(size_with("switch (n) {", "case %d:", 2000, "; }"), GLSL_MAX_INLINED_SIZE);
    cr_expect_gt(size_with("switch (n) {", "case %d:", 5000, "; }"), GLSL_MAX_INLINED_SIZE);
    cr_expect_lt(size_with("float a[5000], b[5000];", "a = b;", 10, ""), GLSL_MAX_INLINED_SIZE);
    cr_expect_gt(size_with("float a[5000], b[5000];", "a = b;", 200, ""), GLSL_MAX_INLINED_SIZE);
    cr_expect_gt(size_with("float a[5000], b[5000];", "a == b;", 1, ""), GLSL_MAX_INLINED_SIZE);
}
