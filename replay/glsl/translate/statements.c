/* Functions and their statements. Every body has braces, so that declarations can go before any statement. */
#include "glsl/translate/writer.h"

static void write_statements(glsl_writer *writer, const glsl_statement *statement);

static void write_body(glsl_writer *writer, const glsl_statement *body) {
    glsl_open_block(writer);
    write_statements(writer, body->kind == GLSL_BLOCK ? body->body : body);
    glsl_close_block(writer);
}

static void write_initialized(glsl_writer *writer, const glsl_variable *variable,
                              const glsl_expression *initializer) {
    glsl_write_declarator(writer, variable);
    bytes_puts(&writer->line, " = ");
    glsl_write_expression(writer, initializer, variable->type.precision);
    bytes_puts(&writer->line, ";");
}

static void write_declaration(glsl_writer *writer, const glsl_statement *statement) {
    if (statement->variable->storage == GLSL_CONST) {
        return; /* Its uses are folded, or else it is declared at the top. */
    }
    if (statement->expression) {
        write_initialized(writer, statement->variable, statement->expression);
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
            write_body(writer, taken);
        }
        return;
    }
    bytes_puts(&writer->line, "if (");
    glsl_write_expression(writer, statement->expression, GLSL_NO_PRECISION);
    bytes_puts(&writer->line, ")");
    write_body(writer, statement->body);
    if (statement->otherwise) {
        bytes_puts(&writer->line, "else");
        write_body(writer, statement->otherwise);
    }
}

/* A constant in the condition must be declared before the loop, so the condition is written first. */
static void write_do(glsl_writer *writer, const glsl_statement *statement) {
    bytes_puts(&writer->line, "while (");
    glsl_write_expression(writer, statement->loop->condition, GLSL_NO_PRECISION);
    bytes ending = writer->line;
    writer->line = (bytes){0};
    bytes_puts(&writer->line, "do");
    write_body(writer, statement->body);
    glsl_write_line(writer, "%s);", bytes_text(&ending));
    writer->text.failed |= ending.failed;
    bytes_free(&ending);
}

/* `init` is NULL, or one declaration with an initialiser. */
static void write_for(glsl_writer *writer, const glsl_statement *statement, const glsl_statement *init) {
    const glsl_loop *loop = statement->loop;
    bytes_puts(&writer->line, "for (");
    if (init) {
        write_initialized(writer, init->variable, init->expression);
    }
    bytes_puts(&writer->line, init ? " " : "; ");
    if (loop->condition) {
        glsl_write_expression(writer, loop->condition, GLSL_NO_PRECISION);
    }
    bytes_puts(&writer->line, "; ");
    if (loop->step) {
        glsl_write_expression(writer, loop->step, GLSL_NO_PRECISION);
    }
    bytes_puts(&writer->line, ")");
    write_body(writer, statement->body);
}

static void write_loop(glsl_writer *writer, const glsl_statement *statement) {
    const glsl_statement *init = statement->loop->init;
    if (statement->loop->tests_last) {
        write_do(writer, statement);
    } else if (!init ||
               (!init->next && init->variable && init->expression && init->variable->storage == GLSL_LOCAL)) {
        write_for(writer, statement, init);
    } else {
        glsl_open_block(writer);
        write_statements(writer, init);
        write_for(writer, statement, NULL);
        glsl_close_block(writer);
    }
}

static void write_label(glsl_writer *writer, const glsl_expression *value) {
    bytes_puts(&writer->line, value ? "case " : "default");
    if (value) {
        glsl_write_constant(writer, &writer->line, value->type, value->value);
    }
    glsl_write_line(writer, ":");
}

static void write_statement(glsl_writer *writer, const glsl_statement *statement);

/* Leaves out what lies between a jump and the next label. */
static void write_cases(glsl_writer *writer, const glsl_statement *statement) {
    bool is_reached = true;
    for (; statement && !glsl_writer_failed(writer); statement = statement->next) {
        is_reached |= statement->kind == GLSL_CASE;
        if (is_reached && statement->kind != GLSL_DECLARATION) {
            write_statement(writer, statement);
        } else if (is_reached && statement->variable->storage == GLSL_LOCAL && statement->expression) {
            glsl_write_variable_name(writer, &writer->line, statement->variable);
            bytes_puts(&writer->line, " = ");
            glsl_write_expression(writer, statement->expression, statement->variable->type.precision);
            glsl_write_line(writer, ";");
        }
        is_reached &= statement->kind < GLSL_RETURN;
    }
    if (is_reached) {
        glsl_write_line(writer, "break;");
    }
}

/* A jump to a label may pass a declaration, so the variables are declared, as zeros, before the switch. */
static void write_switch(glsl_writer *writer, const glsl_statement *statement) {
    glsl_open_block(writer);
    for (const glsl_statement *inner = statement->body; inner && !glsl_writer_failed(writer);
         inner = inner->next) {
        if (inner->kind == GLSL_DECLARATION) {
            write_declaration(writer, &(glsl_statement){.variable = inner->variable});
        }
    }
    bytes_puts(&writer->line, "switch (");
    glsl_write_expression(writer, statement->expression, GLSL_NO_PRECISION);
    bytes_puts(&writer->line, ")");
    glsl_open_block(writer);
    if (!statement->body) {
        write_label(writer, NULL);
    }
    write_cases(writer, statement->body);
    glsl_close_block(writer);
    glsl_close_block(writer);
}

static void write_statement(glsl_writer *writer, const glsl_statement *statement) {
    switch (statement->kind) {
    case GLSL_BLOCK:
        write_body(writer, statement);
        break;
    case GLSL_DECLARATION:
        write_declaration(writer, statement);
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
        write_loop(writer, statement);
        break;
    case GLSL_SWITCH:
        write_switch(writer, statement);
        break;
    case GLSL_CASE:
        write_label(writer, statement->expression);
        break;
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
        glsl_write_line(writer, "continue;");
        break;
    case GLSL_DISCARD:
        glsl_write_line(writer, "discard;");
        break;
    }
}

/* Leaves out what follows a jump. */
static void write_statements(glsl_writer *writer, const glsl_statement *statement) {
    for (; statement && !glsl_writer_failed(writer); statement = statement->next) {
        write_statement(writer, statement);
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
    write_statements(writer, function->body->body);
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
