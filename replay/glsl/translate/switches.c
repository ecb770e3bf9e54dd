/* Switches. A jump to a label may pass a declaration, so their variables are declared first, as zeros. */
#include "glsl/translate/writer.h"

static void write_label(glsl_writer *writer, const glsl_expression *value) {
    bytes_puts(&writer->line, value ? "case " : "default");
    if (value) {
        glsl_write_constant(writer, &writer->line, value->type, value->value);
    }
    glsl_write_line(writer, ":");
}

/* For a statement directly in the switch. */
static void write_inner(glsl_writer *writer, const glsl_statement *statement) {
    if (statement->kind != GLSL_DECLARATION) {
        glsl_write_statement(writer, statement);
    } else if (statement->variable->storage == GLSL_LOCAL && statement->expression) {
        glsl_write_variable_name(writer, &writer->line, statement->variable);
        bytes_puts(&writer->line, " = ");
        glsl_write_expression(writer, statement->expression, statement->variable->type.precision);
        glsl_write_line(writer, ";");
    }
}

/* Leaves out what lies between a jump and the next label. */
static void write_cases(glsl_writer *writer, const glsl_statement *statement) {
    bytes_puts(&writer->line, "switch (");
    glsl_write_expression(writer, statement->expression, GLSL_NO_PRECISION);
    bytes_puts(&writer->line, ")");
    glsl_open_block(writer);
    if (!statement->body) {
        write_label(writer, NULL);
    }
    bool is_reached = true;
    for (const glsl_statement *inner = statement->body; inner && !glsl_writer_failed(writer);
         inner = inner->next) {
        if (inner->kind == GLSL_CASE) {
            write_label(writer, inner->expression);
            is_reached = true;
        } else if (is_reached) {
            write_inner(writer, inner);
            is_reached = inner->kind < GLSL_RETURN;
        }
    }
    if (is_reached) {
        glsl_write_line(writer, "break;");
    }
    glsl_close_block(writer);
}

/* Whether something in this list leaves the switch around it by a break. */
static bool has_break(const glsl_statement *statement) {
    for (; statement; statement = statement->next) {
        bool is_open = statement->kind == GLSL_BLOCK || statement->kind == GLSL_IF;
        if (statement->kind == GLSL_BREAK ||
            (is_open && (has_break(statement->body) || has_break(statement->otherwise)))) {
            return true;
        }
    }
    return false;
}

/* Whether the statements from `first` to the next jump run the same without a switch around them. */
static bool runs_straight(const glsl_statement *first) {
    for (const glsl_statement *at = first; at && at->kind < GLSL_RETURN; at = at->next) {
        if ((at->kind == GLSL_BLOCK || at->kind == GLSL_IF) &&
            (has_break(at->body) || has_break(at->otherwise))) {
            return false;
        }
    }
    return true;
}

static void write_straight(glsl_writer *writer, const glsl_statement *first) {
    for (const glsl_statement *at = first; at && at->kind != GLSL_BREAK && !glsl_writer_failed(writer);
         at = at->next) {
        write_inner(writer, at);
        if (at->kind >= GLSL_RETURN) {
            break;
        }
    }
}

/* As in the browser, a constant picks its case before the driver sees the shader. */
void glsl_write_switch(glsl_writer *writer, const glsl_statement *statement) {
    glsl_open_block(writer);
    for (const glsl_statement *inner = statement->body; inner && !glsl_writer_failed(writer);
         inner = inner->next) {
        if (inner->kind == GLSL_DECLARATION) {
            glsl_write_declaration(writer, &(glsl_statement){.variable = inner->variable});
        }
    }
    const glsl_scalar *known = statement->expression->value;
    const glsl_statement *chosen = known ? glsl_find_label(statement, *known) : NULL;
    if (known && runs_straight(chosen)) {
        write_straight(writer, chosen);
    } else {
        write_cases(writer, statement);
    }
    glsl_close_block(writer);
}
