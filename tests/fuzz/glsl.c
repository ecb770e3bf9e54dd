/*
 * Compiles, links and translates. An input is a vertex shader, a form feed and a fragment shader; without the
 * form feed it serves as both. Each is compiled for WebGL 1 and 2. Beyond not crashing, the tree must keep
 * the promises that its readers rely on.
 */
#include "glsl/counter.h"
#include "target.h"

#include "glsl/influence.h"
#include "glsl/link.h"
#include "glsl/translate.h"

#include <string.h>

static void check_expression(const glsl_expression *node, int depth) {
    must_hold(depth <= GLSL_MAX_EXPRESSION_DEPTH, "expressions keep their depth limit");
    must_hold(glsl_type_elements(node->type) <= GLSL_MAX_TYPE_SCALARS, "every array has a size");
    must_hold(!node->is_constant || node->value, "a constant has a value");
    must_hold(!node->value || !node->has_side_effects, "a value has no side effect");
    must_hold(node->kind != GLSL_ASSIGN || glsl_root_variable(node->operands[0]),
              "what is assigned is a variable");
    must_hold(node->kind != GLSL_CALL || node->function->body, "what is called has a body");
    if (node->kind == GLSL_INDEX && node->operands[1]->value) {
        must_hold((uint32_t)node->operands[1]->value->i < glsl_type_length(node->operands[0]->type),
                  "a constant index is in range");
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        check_expression(node->operands[i], depth + 1);
    }
}

static void check_statements(const glsl_statement *statement, int depth) {
    for (; statement; statement = statement->next) {
        must_hold(depth <= GLSL_MAX_STATEMENT_DEPTH, "statements keep their depth limit");
        if (statement->expression) {
            check_expression(statement->expression, 1);
        }
        const glsl_loop *loop = statement->loop;
        if (loop && loop->is_counted) {
            glsl_loop_iterations(loop, 16);
        } else if (loop) {
            check_statements(loop->init, depth);
        }
        must_hold(statement->kind != GLSL_SWITCH || !statement->body || statement->body->kind == GLSL_CASE,
                  "a switch starts with a label");
        check_statements(statement->body, depth + 1);
        check_statements(statement->otherwise, depth + 1);
    }
}

static glsl_shader *exercise(reel_stage stage, bool webgl2, const char *source, size_t length) {
    glsl_options options = {
        .stage = stage, .extensions = GLSL_ALL_EXTENSIONS, .from_file = true, .webgl2 = webgl2};
    glsl_shader *shader = glsl_compile(source, length, &options);
    must_hold(shader && shader->valid == !shader->error, "a shader is valid or has an error");
    bytes text = {0};
    for (size_t i = 0; i < shader->diagnostic_count; i++) {
        glsl_render_diagnostic(&text, shader, "input", &shader->diagnostics[i]);
    }
    if (shader->valid) {
        check_statements(shader->globals, 1);
        for (size_t i = 0; i < shader->function_count; i++) {
            check_statements(shader->functions[i]->body, 1);
        }
        glsl_packed_vectors(shader->varyings);
        glsl_translate(shader, &(glsl_translate_options){.target = GLSL_TARGET_100}, &text);
        glsl_translate(shader, &(glsl_translate_options){GLSL_TARGET_300_ES, true, 2}, &text);
    }
    bytes_free(&text);
    return shader;
}

static void link_and_run(const glsl_shader *vertex, const glsl_shader *fragment) {
    const char *captured = vertex->valid && vertex->varyings.count ? vertex->varyings.items[0]->name : "s.a";
    glsl_program_free(glsl_link(vertex, fragment, &(glsl_link_options){&captured, 1}));
    glsl_program *program = glsl_link(vertex, fragment, NULL);
    for (size_t i = 0; program && i < program->uniform_count; i++) {
        const glsl_uniform *uniform = &program->uniforms[i];
        must_hold(uniform->block < 0 || (uint32_t)uniform->byte_offset < program->blocks[uniform->block].size,
                  "a member lies inside its block");
    }
    if (program && program->linked) {
        int64_t steps = 10000;
        glsl_is_shown_to_matter((const glsl_shader *[]){vertex, fragment}, &(glsl_input_part){0}, &steps);
    }
    glsl_program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    const char *separator = size ? memchr(text, '\f', size) : NULL;
    const char *second = separator ? separator + 1 : text;
    for (int webgl2 = 0; webgl2 <= 1; webgl2++) {
        glsl_shader *vertex =
            exercise(REEL_VERTEX, webgl2, text, separator ? (size_t)(separator - text) : size);
        glsl_shader *fragment = exercise(REEL_FRAGMENT, webgl2, second, size - (size_t)(second - text));
        link_and_run(vertex, fragment);
        glsl_shader_free(vertex);
        glsl_shader_free(fragment);
    }
    return 0;
}
