/* The lists of a WebGL 2 program: blocks with their std140 layout, outputs and captured varyings. */
#include "native.h"

#include <criterion/criterion.h>

static const char blocks[] =
    "struct Inner { float a; mat2x3 m; };\n"
    "layout(std140) uniform Plain { float a; vec2 b; vec3 c; float d; bool e[2]; Inner s[2]; uint f; };\n"
    "layout(row_major) uniform Named { mat2x3 m[2]; Inner s; layout(column_major) mat4x2 c; int i; } "
    "named[2];\n"
    "uniform float loose;\n";

static glsl_shader *shaders[2];
static glsl_program *program;

static void link_sources(const char *shared, const char *vertex, const char *fragment,
                         const glsl_link_options *options) {
    const char *own[] = {vertex, fragment};
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        bytes source = {0};
        bytes_printf(&source, "%s%s", shared, own[stage]);
        shaders[stage] = compile_valid_300(stage, bytes_text(&source));
        bytes_free(&source);
    }
    program = glsl_link(shaders[REEL_VERTEX], shaders[REEL_FRAGMENT], options);
    cr_assert(program->linked, "%s", program->log);
}

static void link_blocks(void) {
    link_sources(blocks, "void main() { gl_Position.x = a + loose; }",
                 "out int o; void main() { o = named[0].i + named[1].i; }", NULL);
}

static void free_program(void) {
    glsl_program_free(program);
    glsl_shader_free(shaders[REEL_VERTEX]);
    glsl_shader_free(shaders[REEL_FRAGMENT]);
}

TestSuite(blocks, .fini = free_program);

Test(blocks, members_follow_std140) {
    static const struct {
        const char *name;
        int32_t block, offset, array_stride, matrix_stride;
        bool is_row_major;
    } expected[] = {
        {"loose", -1, -1, -1, -1},
        {"a", 0, 0},
        {"b", 0, 8},
        {"c", 0, 16},
        {"d", 0, 28},
        {"e[0]", 0, 32, 16},
        {"s[0].a", 0, 64},
        {"s[0].m", 0, 80, 0, 16},
        {"s[1].a", 0, 112},
        {"s[1].m", 0, 128, 0, 16},
        {"f", 0, 160},
        {"Named.m[0]", 1, 0, 48, 16, true},
        {"Named.s.a", 1, 96},
        {"Named.s.m", 1, 112, 0, 16, true},
        {"Named.c", 1, 160, 0, 16},
        {"Named.i", 1, 224},
    };
    link_blocks();
    cr_assert_eq(program->uniform_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const glsl_uniform *found = &program->uniforms[i];
        cr_expect_str_eq(found->name, expected[i].name);
        cr_expect(found->block == expected[i].block && found->byte_offset == expected[i].offset &&
                      found->array_stride == expected[i].array_stride &&
                      found->matrix_stride == expected[i].matrix_stride &&
                      found->is_row_major == expected[i].is_row_major,
                  "%s is at %d", found->name, found->byte_offset);
    }
}

Test(blocks, each_element_is_a_block) {
    link_blocks();
    cr_assert_eq(program->block_count, 3);
    const glsl_block *plain = &program->blocks[0];
    const glsl_block *last = &program->blocks[2];
    cr_expect(plain->size == 176 && plain->is_used_by[REEL_VERTEX] && !plain->is_used_by[REEL_FRAGMENT]);
    cr_expect_str_eq(last->name, "Named[1]");
    cr_expect(last->size == 240 && last->first_uniform == 11 && last->uniform_count == 5);
    cr_expect(!last->is_used_by[REEL_VERTEX] && last->is_used_by[REEL_FRAGMENT]);
}

Test(blocks, the_driver_knows_their_names) {
    link_blocks();
    open_driver();
    GLuint native = link_natively(shaders, &forms[0]);
    for (size_t i = 0; i < program->block_count; i++) {
        cr_expect_neq(gl->GetUniformBlockIndex(native, program->blocks[i].native_name), GL_INVALID_INDEX);
    }
    close_driver();
}

Test(blocks, outputs_have_masks) {
    link_sources("", "void main() {}",
                 "layout(location = 0) out vec4 a; layout(location = 1) out ivec2 b[2]; layout(location = 4) "
                 "out uint c;\n"
                 "layout(location = 5) out int unused; void main() { a.x++; b[0].x++; c++; }",
                 NULL);
    cr_assert_eq(program->output_count, 3);
    cr_expect(program->outputs[1].location == 1 && program->outputs[1].array_size == 2 &&
              program->outputs[1].gl_type == GL_INT_VEC2);
    cr_expect(program->color_output_mask == 0x17 && program->int_output_mask == 0x6 &&
              program->uint_output_mask == 0x10);
}

Test(blocks, captured_varyings_keep_their_order) {
    const char *names[] = {"s.m", "gl_Position"};
    link_sources(
        "", "layout(location = 3) in vec4 p; out struct S { mat2x3 m; } s; void main() { gl_Position = p; }",
        "void main() {}", &(glsl_link_options){names, COUNT_OF(names)});
    cr_assert_eq(program->captured_count, 2);
    cr_expect_str_eq(program->captured[0].native_name, GLSL_NATIVE_PREFIX "s." GLSL_NATIVE_PREFIX "m");
    cr_expect(program->captured[0].gl_type == GL_FLOAT_MAT2x3 && program->captured[0].components == 6);
    cr_expect_str_eq(program->captured[1].native_name, "gl_Position");
    cr_expect_eq(program->attributes[0].location, 3);
}
