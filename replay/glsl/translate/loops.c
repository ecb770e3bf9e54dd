/* Loops. They take the forms that the browser gives them, since a driver computes otherwise once it unrolls.
 */
#include "glsl/translate/writer.h"

/* A constant in the condition must be declared before the loop, so the condition is written first. */
static void write_do(glsl_writer *writer, const glsl_statement *statement) {
    bytes_puts(&writer->line, "while (");
    glsl_write_expression(writer, statement->loop->condition, GLSL_NO_PRECISION);
    bytes ending = writer->line;
    writer->line = (bytes){0};
    bytes_puts(&writer->line, "do");
    glsl_write_body(writer, statement->body);
    glsl_write_line(writer, "%s);", bytes_text(&ending));
    writer->text.failed |= ending.failed;
    bytes_free(&ending);
}

/* `init` is NULL, or one declaration with an initialiser. */
static void write_for(glsl_writer *writer, const glsl_statement *statement, const glsl_statement *init) {
    const glsl_loop *loop = statement->loop;
    bytes_puts(&writer->line, "for (");
    if (init) {
        glsl_write_initialized(writer, init->variable, init->expression);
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
    glsl_write_body(writer, statement->body);
}

static void write_flag(glsl_writer *writer, const char *type, const glsl_flagged_loop *flagged) {
    bytes_printf(&writer->line, "%s_t%u = ", type, flagged->flag);
    if (flagged->loop->condition) {
        glsl_write_expression(writer, flagged->loop->condition, GLSL_NO_PRECISION);
    }
    glsl_write_line(writer, "%s;", flagged->loop->condition ? "" : "true");
}

static void end_iteration(glsl_writer *writer, const glsl_flagged_loop *flagged) {
    if (flagged->loop->step) {
        glsl_write_expression(writer, flagged->loop->step, GLSL_NO_PRECISION);
        glsl_write_line(writer, ";");
    }
    if (flagged->loop->condition && !flagged->loop->condition->value) {
        write_flag(writer, "", flagged);
    }
}

static void write_flagged_loop(glsl_writer *writer, const glsl_statement *statement) {
    writer->flagged = (glsl_flagged_loop){statement->loop, writer->temporary_count++};
    write_flag(writer, "bool ", &writer->flagged);
    bytes_printf(&writer->line, "while (_t%u)", writer->flagged.flag);
    glsl_open_block(writer);
    glsl_write_body(writer, statement->body);
    end_iteration(writer, &writer->flagged);
    glsl_close_block(writer);
}

/* Whether it declares several variables, or an array. */
static bool needs_flag(const glsl_statement *init) {
    return init->variable && (init->next || init->variable->type.array_size);
}

static bool fits_in_header(const glsl_statement *init) {
    return init->variable && !needs_flag(init) && init->expression && init->variable->storage == GLSL_LOCAL;
}

void glsl_write_loop(glsl_writer *writer, const glsl_statement *statement) {
    const glsl_statement *init = statement->loop->init;
    glsl_flagged_loop outer = writer->flagged;
    writer->flagged = (glsl_flagged_loop){0};
    if (statement->loop->tests_last) {
        write_do(writer, statement);
    } else if (!init || fits_in_header(init)) {
        write_for(writer, statement, init);
    } else {
        glsl_open_block(writer);
        glsl_write_statements(writer, init);
        if (needs_flag(init)) {
            write_flagged_loop(writer, statement);
        } else {
            write_for(writer, statement, NULL);
        }
        glsl_close_block(writer);
    }
    writer->flagged = outer;
}

void glsl_write_continue(glsl_writer *writer) {
    if (writer->flagged.loop) {
        end_iteration(writer, &writer->flagged);
    }
    glsl_write_line(writer, "continue;");
}
