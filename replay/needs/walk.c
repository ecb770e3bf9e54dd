/* The limits of tree.h bound the depth of the recursion. */
#include "needs/walk.h"

void needs_walk_expression(const glsl_expression *node, needs_visitor *visit, void *user) {
    if (!node) {
        return;
    }
    visit(user, node);
    for (uint32_t i = 0; !node->value && i < node->operand_count; i++) {
        needs_walk_expression(node->operands[i], visit, user);
    }
}

static void walk_statements(const glsl_statement *statement, needs_visitor *visit, void *user) {
    for (; statement; statement = statement->next) {
        needs_walk_expression(statement->expression, visit, user);
        if (statement->kind == GLSL_LOOP) {
            walk_statements(statement->loop->init, visit, user);
            needs_walk_expression(statement->loop->condition, visit, user);
            needs_walk_expression(statement->loop->step, visit, user);
        }
        walk_statements(statement->body, visit, user);
        walk_statements(statement->otherwise, visit, user);
    }
}

void needs_walk_shader(const glsl_shader *shader, needs_visitor *visit, void *user) {
    for (size_t i = 0; i < shader->function_count; i++) {
        if (shader->functions[i]->is_reachable) {
            walk_statements(shader->functions[i]->body, visit, user);
        }
    }
}
