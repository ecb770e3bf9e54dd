/*
 * The limits on loops and indices in Appendix A of GLSL ES 1.00, which WebGL 1.0 makes binding in "Supported
 * GLSL Constructs". The parser asks after each part, so that the first error in the text is the one given.
 */
#include "glsl/parse/parser.h"

static bool is_index(const glsl_loop *loop, const glsl_expression *node) {
    return node->kind == GLSL_VARIABLE && node->variable == loop->init->variable;
}

/* Section 4, like the next three. */
static bool declares_index(const glsl_loop *loop) {
    const glsl_statement *only = loop->init;
    return only && only->variable && !only->next && only->expression && only->expression->is_constant &&
           (glsl_is_scalar_integer(only->variable->type) || glsl_is_scalar(only->variable->type, GLSL_FLOAT));
}

static bool tests_index(const glsl_loop *loop) {
    const glsl_expression *node = loop->condition;
    return node && node->kind == GLSL_BINARY && node->op >= GLSL_LESS && node->op <= GLSL_NOT_EQUAL &&
           is_index(loop, node->operands[0]) && node->operands[1]->is_constant;
}

static bool steps_by_constant(const glsl_expression *node) {
    if (node->kind == GLSL_UNARY) {
        return node->op >= GLSL_PRE_INCREMENT;
    }
    return node->kind == GLSL_ASSIGN && (node->op == GLSL_ADD || node->op == GLSL_SUBTRACT) &&
           node->operands[1]->is_constant;
}

static bool steps_index(const glsl_loop *loop) {
    return loop->step && steps_by_constant(loop->step) && is_index(loop, loop->step->operands[0]);
}

bool glsl_has_counting_header(const glsl_loop *loop) {
    return declares_index(loop) && tests_index(loop) && steps_index(loop);
}

void glsl_limit_loop_init(glsl_parser *parser, reel_position position, const glsl_loop *loop) {
    if (!declares_index(loop)) {
        PARSE_FAIL(parser, position, "a loop must declare one int or float index, set to a constant");
    }
}

void glsl_limit_loop_condition(glsl_parser *parser, reel_position position, const glsl_loop *loop) {
    if (!tests_index(loop)) {
        PARSE_FAIL(parser, position, "a loop's condition must compare '%s' with a constant",
                   loop->init->variable->name);
    }
}

void glsl_limit_loop_step(glsl_parser *parser, reel_position position, const glsl_loop *loop) {
    if (!steps_index(loop)) {
        PARSE_FAIL(parser, position, "a loop must step '%s' with ++, --, or += or -= a constant",
                   loop->init->variable->name);
    }
    ((glsl_variable *)loop->init->variable)->is_loop_index = true;
}

static const glsl_expression *find_varying_operand(const glsl_expression *node) {
    if (node->is_constant) {
        return NULL;
    }
    if (node->kind == GLSL_CALL) {
        return node;
    }
    if (node->kind == GLSL_VARIABLE) {
        return node->variable->is_loop_index ? NULL : node;
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const glsl_expression *found = find_varying_operand(node->operands[i]);
        if (found) {
            return found;
        }
    }
    return NULL;
}

/* Section 5: only a vertex shader's uniforms take any index. */
void glsl_limit_index(glsl_parser *parser, const glsl_expression *operand, const glsl_expression *index) {
    if (parser->shader->stage == REEL_VERTEX && operand->kind == GLSL_VARIABLE &&
        operand->variable->storage == GLSL_UNIFORM) {
        return;
    }
    const glsl_expression *found = find_varying_operand(index);
    if (found) {
        PARSE_FAIL(parser, found->position, "this index may use only constants and loop indices, not '%s'",
                   found->kind == GLSL_CALL ? found->function->name : found->variable->name);
    }
}
