/* Large shaders take time in proportion to their size. */
#include "arb/arb.h"
#include "support/growth.h"

#include <criterion/criterion.h>

/* Each "%1$d" in `format` is the number of the copy. */
static void repeat(bytes *source, const char *format, int count) {
    for (int i = 0; i < count; i++) {
        bytes_printf(source, format, i);
    }
}

/* Frees the source, and shows the obstacles as the command does. Returns how many there are. */
static int compile(glsl_stage stage, bytes *source) {
    glsl_shader *shader =
        glsl_compile(source->data, source->size, &(glsl_options){stage, GLSL_ALL_EXTENSIONS});
    cr_assert(shader->valid, "%s", shader->error->message);
    arb_shader *result = arb_compile_shader(shader, &(arb_options){0});
    size_t count = result->obstacle_count;
    bytes messages = {0};
    for (size_t i = 0; i < count; i++) {
        const arb_obstacle *obstacle = &result->obstacles[i];
        glsl_render_message(&messages, shader, "shader", obstacle->position, "error", obstacle->message);
    }
    bytes_free(&messages);
    arb_shader_free(result);
    glsl_shader_free(shader);
    bytes_free(source);
    return (int)count;
}

static int compile_statements(const char *statement, int count) {
    bytes source = {0};
    bytes_puts(&source,
               "#extension GL_OES_standard_derivatives : enable\nvarying highp vec4 a; void main() {");
    repeat(&source, statement, count);
    bytes_puts(&source, "}");
    return compile(GLSL_FRAGMENT, &source);
}

static void compile_discards(int count) {
    cr_expect_eq(compile_statements("if (a.x > %1$d.5) discard;\n", count), 0);
}

Test(growth, discards) {
    expect_linear_time(compile_discards, 8000);
}

static void show_obstacles_on_many_lines(int count) {
    cr_expect_eq(compile_statements("gl_FragColor.x += dFdx(a.x + %1$d.5);\n", count), count);
}

static void show_obstacles_on_one_line(int count) {
    cr_expect_eq(compile_statements("gl_FragColor.x += dFdx(a.x + %1$d.5);", count), count);
}

Test(growth, obstacles) {
    expect_linear_time(show_obstacles_on_many_lines, 8000);
    expect_linear_time(show_obstacles_on_one_line, 8000);
}

static void compile_attributes(int count) {
    bytes source = {0};
    repeat(&source, "attribute float a%1$d;", count);
    bytes_puts(&source, "void main() { gl_Position.x = a0;");
    repeat(&source, "a%1$d; gl_Position.x = exp2(gl_Position.x);", count);
    bytes_puts(&source, "}");
    cr_expect_eq(compile(GLSL_VERTEX, &source), 0);
}

Test(growth, attributes) {
    expect_linear_time(compile_attributes, 24000);
}

static void compile_constant_fields(int count) {
    bytes source = {0};
    bytes_puts(&source, "struct S { float first");
    repeat(&source, ", f%1$d", count);
    bytes_puts(&source, "; }; const S c = S(0.0");
    repeat(&source, ", %1$d.0", count);
    bytes_puts(&source, "); void main() { S s; for (int i = 0; i < 16; i++) s = c; gl_Position.x = s.f0; }");
    cr_expect_eq(compile(GLSL_VERTEX, &source), 0);
}

Test(growth, fields_of_a_constant) {
    expect_linear_time(compile_constant_fields, 16000);
}
