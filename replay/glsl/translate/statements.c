/* Functions and their statements. Every body has braces, so that declarations can go before any statement. */
#include "glsl/translate/writer.h"

void glsl_write_body(glsl_writer *writer, const glsl_statement *body) {
    glsl_open_block(writer);
    glsl_write_statements(writer, body->kind == GLSL_BLOCK ? body->body : body);
    glsl_close_block(writer);
}

void glsl_write_initialized(glsl_writer *writer, const glsl_variable *variable,
                            const glsl_expression *initializer) {
    glsl_write_declarator(writer, variable);
    bytes_puts(&writer->line, " = ");
    glsl_write_expression(writer, initializer, variable->type.precision);
    bytes_puts(&writer->line, ";");
}

void glsl_write_declaration(glsl_writer *writer, const glsl_statement *statement) {
    if (statement->variable->storage == GLSL_CONST) {
        return; /* Its uses are folded, or else it is declared at the top. */
    }
    if (statement->expression) {
        glsl_write_initialized(writer, statement->variable, statement->expression);
        glsl_end_line(writer);
    } else {
        glsl_write_declarator(writer, statement->variable);
        glsl_write_line(writer, ";");
        glsl_zero_variable(writer, statement->variable);
    }
}

static void write_if(glsl_writer *writer, const glsl_statement *statement) {
    const glsl_scalar *known = statement->expression->value;
    if (known) {
        const glsl_statement *taken = known->i ? statement->body : statement->otherwise;
        if (taken) {
            glsl_write_body(writer, taken);
        }
        return;
    }
    bytes_puts(&writer->line, "if (");
    glsl_write_expression(writer, statement->expression, GLSL_NO_PRECISION);
    bytes_puts(&writer->line, ")");
    glsl_write_body(writer, statement->body);
    if (statement->otherwise) {
        bytes_puts(&writer->line, "else");
        glsl_write_body(writer, statement->otherwise);
    }
}

void glsl_write_statement(glsl_writer *writer, const glsl_statement *statement) {
    switch (statement->kind) {
    case GLSL_BLOCK:
        glsl_write_body(writer, statement);
        break;
    case GLSL_DECLARATION:
        glsl_write_declaration(writer, statement);
        break;
    case GLSL_EXPRESSION:
        if (statement->expression->has_side_effects) {
            glsl_write_expression(writer, statement->expression, GLSL_NO_PRECISION);
            glsl_write_line(writer, ";");
        }
        break;
    case GLSL_IF:
        write_if(writer, statement);
        break;
    case GLSL_LOOP:
        glsl_write_loop(writer, statement);
        break;
    case GLSL_SWITCH:
        glsl_write_switch(writer, statement);
        break;
    case GLSL_CASE:
        break; /* Its switch writes it. */
    case GLSL_RETURN:
        bytes_puts(&writer->line, statement->expression ? "return " : "return");
        if (statement->expression) {
            glsl_write_operand(writer, statement->expression, GLSL_NO_PRECISION);
        }
        glsl_write_line(writer, ";");
        break;
    case GLSL_BREAK:
        glsl_write_line(writer, "break;");
        break;
    case GLSL_CONTINUE:
        glsl_write_continue(writer);
        break;
    case GLSL_DISCARD:
        glsl_write_line(writer, "discard;");
        break;
    }
}

void glsl_write_statements(glsl_writer *writer, const glsl_statement *statement) {
    for (; statement && !glsl_writer_failed(writer); statement = statement->next) {
        glsl_write_statement(writer, statement);
        if (statement->kind >= GLSL_RETURN) {
            break;
        }
    }
}

static void write_signature(glsl_writer *writer, const glsl_function *function) {
    static const char *const directions[] = {"in ", "out ", "inout "};
    glsl_write_type(writer, &writer->line, function->result);
    glsl_write_array_size(&writer->line, function->result);
    glsl_write_function_name(&writer->line, function);
    bytes_puts(&writer->line, "(");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        bytes_puts(&writer->line, i ? ", " : "");
        bytes_puts(&writer->line, directions[function->parameters[i]->storage - GLSL_PARAMETER_IN]);
        glsl_write_declarator(writer, function->parameters[i]);
    }
    bytes_puts(&writer->line, ")");
}

static bool has_unconditional_return(const glsl_function *function) {
    const glsl_statement *statement = function->body->body;
    while (statement && statement->kind < GLSL_RETURN) {
        statement = statement->next;
    }
    return statement && statement->kind == GLSL_RETURN;
}

static void write_definition(glsl_writer *writer, const glsl_function *function) {
    write_signature(writer, function);
    glsl_open_block(writer);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i]->storage == GLSL_PARAMETER_OUT) {
            glsl_zero_variable(writer, function->parameters[i]);
        }
    }
    glsl_write_statements(writer, function->body->body);
    if (function->result.base != GLSL_VOID && !has_unconditional_return(function)) {
        glsl_write_type(writer, &writer->line, function->result);
        glsl_write_array_size(&writer->line, function->result);
        glsl_write_line(writer, "webgl_result;");
        glsl_write_zeroing(writer, "webgl_result", function->result);
        glsl_write_line(writer, "return webgl_result;");
    }
    glsl_close_block(writer);
}

void glsl_write_functions(glsl_writer *writer) {
    const glsl_shader *shader = writer->shader;
    for (size_t i = 0; i < shader->function_count; i++) {
        if (shader->functions[i]->is_reachable) {
            write_signature(writer, shader->functions[i]);
            glsl_write_line(writer, ";");
        }
    }
    for (size_t i = 0; i < shader->function_count; i++) {
        if (shader->functions[i]->is_reachable) {
            write_definition(writer, shader->functions[i]);
        }
    }
}
