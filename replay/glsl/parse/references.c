/* Lists the variables that the tree names, as it is made, to tell at the end which of them main reaches. */
#include "glsl/parse/parser.h"

void glsl_forget_references(glsl_parser *parser, const glsl_expression *node) {
    parser->references.count -= node->kind == GLSL_VARIABLE;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        glsl_forget_references(parser, node->operands[i]);
    }
}

void glsl_activate_references(glsl_parser *parser) {
    for (uint32_t i = 0; i < parser->references.count; i++) {
        glsl_reference reference = LIST_ITEMS(parser->references, glsl_reference)[i];
        reference.variable->is_active |= !reference.function || reference.function->function.is_reachable;
    }
}
