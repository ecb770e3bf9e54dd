/*
 * Compiles, links and translates. An input is a vertex shader, a form feed and a fragment shader; without the
 * form feed it serves as both. Beyond not crashing, the tree must keep the promises that its readers rely on.
 */
#include "glsl/counter.h"
#include "target.h"

#include "glsl/link.h"
#include "glsl/translate.h"

#include <string.h>

static void check_expression(const glsl_expression *node, int depth) {
    require(depth <= GLSL_MAX_EXPRESSION_DEPTH, "expressions keep their depth limit");
    require(!node->is_constant || node->value, "a constant has a value");
    require(!node->value || !node->has_side_effects, "a value has no side effect");
    require(node->kind != GLSL_ASSIGN || glsl_root_variable(node->operands[0]),
            "what is assigned is a variable");
    require(node->kind != GLSL_CALL || node->function->body, "what is called has a body");
    if (node->kind == GLSL_INDEX && node->operands[1]->value) {
        require((uint32_t)node->operands[1]->value->i < glsl_type_length(node->operands[0]->type),
                "a constant index is in range");
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        check_expression(node->operands[i], depth + 1);
    }
}

static void check_statements(const glsl_statement *statement, int depth) {
    for (; statement; statement = statement->next) {
        require(depth <= GLSL_MAX_STATEMENT_DEPTH, "statements keep their depth limit");
        if (statement->expression) {
            check_expression(statement->expression, 1);
        }
        if (statement->loop) {
            glsl_loop_iterations(statement->loop, 16);
        }
        check_statements(statement->body, depth + 1);
        check_statements(statement->otherwise, depth + 1);
    }
}

static glsl_shader *exercise(reel_stage stage, const char *source, size_t length) {
    glsl_options options = {.stage = stage, .extensions = GLSL_ALL_EXTENSIONS, .from_file = true};
    glsl_shader *shader = glsl_compile(source, length, &options);
    require(shader && shader->valid == !shader->error, "a shader is valid or has an error");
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    const char *separator = size ? memchr(text, '\f', size) : NULL;
    const char *second = separator ? separator + 1 : text;
    glsl_shader *vertex = exercise(REEL_VERTEX, text, separator ? (size_t)(separator - text) : size);
    glsl_shader *fragment = exercise(REEL_FRAGMENT, second, size - (size_t)(second - text));
    glsl_program_free(glsl_link(vertex, fragment, NULL));
    glsl_shader_free(vertex);
    glsl_shader_free(fragment);
    return 0;
}
