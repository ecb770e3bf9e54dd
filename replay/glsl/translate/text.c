/*
 * Lines, names, types and constants. Each kind of name has its own prefix, and those that are not global also
 * a number, so nothing hides anything else and every struct can be declared at the top.
 */
#include "glsl/translate/writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_TEXT_SIZE = 64 * 1024 * 1024,
    MAX_INDENT = 16
};

static void write_float(bytes *out, float value) {
    if (!isfinite(value)) {
        value = value > 0.0f ? FLT_MAX : -FLT_MAX; /* GLSL ES 1.00 has no way to write these. */
    }
    char text[32];
    snprintf(text, sizeof text, "%.9g", (double)value);
    /* The locale's decimal point may be anything. */
    size_t whole = strspn(text, "-0123456789");
    const char *rest = text + whole + strcspn(text + whole, "0123456789e");
    bytes_append(out, text, whole);
    bytes_puts(out, *rest >= '0' && *rest <= '9' ? "." : ".0");
    bytes_puts(out, rest);
}

static void write_scalar(const glsl_writer *writer, bytes *out, glsl_base base, glsl_scalar value) {
    if (base == GLSL_FLOAT && !isfinite(value.f) && writer->shader->version == 300) {
        bytes_printf(out, "uintBitsToFloat(%uu)", value.u);
    } else if (base == GLSL_FLOAT) {
        write_float(out, value.f);
    } else if (base == GLSL_UINT) {
        bytes_printf(out, "%uu", value.u);
    } else if (base == GLSL_INT) {
        bytes_printf(out, "%d", value.i);
    } else {
        bytes_puts(out, value.i ? "true" : "false");
    }
}

/* The number makes it unique, so a long name can be cut. */
static void write_numbered_name(bytes *out, const char *prefix, uint32_t number, const char *name) {
    bytes_puts(out, prefix);
    bytes_printf(out, "%uu", number);
    bytes_append(out, name, strnlen(name, GLSL_MAX_TOKEN_LENGTH));
}

bool glsl_writer_failed(const glsl_writer *writer) {
    return writer->text.failed || writer->line.failed ||
           writer->text.size + writer->line.size > MAX_TEXT_SIZE;
}

void glsl_end_line(glsl_writer *writer) {
    for (int i = 0; i < writer->indent && i < MAX_INDENT; i++) {
        bytes_puts(&writer->text, "  ");
    }
    bytes_append(&writer->text, writer->line.data, writer->line.size);
    bytes_puts(&writer->text, "\n");
    writer->line.size = 0;
}

void glsl_write_line(glsl_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(&writer->line, format, arguments);
    va_end(arguments);
    glsl_end_line(writer);
}

void glsl_open_block(glsl_writer *writer) {
    glsl_write_line(writer, "%s{", writer->line.size ? " " : "");
    writer->indent++;
}

void glsl_close_block(glsl_writer *writer) {
    writer->indent--;
    glsl_write_line(writer, "}");
}

void glsl_write_type_name(const glsl_writer *writer, bytes *out, glsl_type type) {
    const glsl_struct *structure = type.structure;
    if (!structure || structure->index == UINT32_MAX) {
        bytes_puts(out, glsl_type_name(type));
    } else if (structure->is_global && structure->name[0]) {
        glsl_put_native_name(out, GLSL_NATIVE_PREFIX, structure->name);
    } else if (writer->struct_owners[structure->index]) {
        /* A uniform's or a varying's type needs the same name in both stages. */
        glsl_put_native_name(out, "_a", writer->struct_owners[structure->index]->name);
    } else {
        write_numbered_name(out, "_s", structure->index, structure->name);
    }
}

void glsl_write_type(const glsl_writer *writer, bytes *out, glsl_type type) {
    static const char *const precisions[] = {"", "lowp ", "mediump ", "highp "};
    bytes_puts(out,
               precisions[type.precision && writer->options.promote_to_highp ? GLSL_HIGHP : type.precision]);
    glsl_write_type_name(writer, out, type);
    bytes_puts(out, " ");
}

void glsl_write_array_size(bytes *out, glsl_type type) {
    if (type.array_size) {
        bytes_printf(out, "[%u]", type.array_size);
    }
}

void glsl_write_variable_name(const glsl_writer *writer, bytes *out, const glsl_variable *variable) {
    if (variable->builtin) {
        glsl_write_builtin_name(writer, out, variable);
    } else if (variable->storage == GLSL_LOCAL || variable->storage == GLSL_CONST ||
               variable->storage >= GLSL_PARAMETER_IN) {
        write_numbered_name(out, "_l", variable->index, variable->name);
    } else {
        glsl_put_native_name(out, GLSL_NATIVE_PREFIX, variable->name);
    }
}

void glsl_write_function_name(bytes *out, const glsl_function *function) {
    write_numbered_name(out, "_f", function->index, function->name);
}

void glsl_write_field_name(bytes *out, const glsl_struct *structure, uint32_t field) {
    glsl_put_native_name(out, structure->index == UINT32_MAX ? "" : GLSL_NATIVE_PREFIX,
                         structure->fields[field].name);
}

void glsl_write_declarator(glsl_writer *writer, const glsl_variable *variable) {
    glsl_write_type(writer, &writer->line, variable->type);
    glsl_write_variable_name(writer, &writer->line, variable);
    glsl_write_array_size(&writer->line, variable->type);
}

static void write_constant_array(const glsl_writer *writer, bytes *out, glsl_type type,
                                 const glsl_scalar *value) {
    glsl_type element = glsl_type_element(type);
    glsl_write_type_name(writer, out, type);
    glsl_write_array_size(out, type);
    for (size_t i = 0; i < type.array_size && !glsl_writer_failed(writer); i++) {
        bytes_puts(out, i ? ", " : "(");
        glsl_write_constant(writer, out, element, value + i * glsl_type_scalars(element));
    }
    bytes_puts(out, ")");
}

void glsl_write_constant(const glsl_writer *writer, bytes *out, glsl_type type, const glsl_scalar *value) {
    if (type.array_size) {
        write_constant_array(writer, out, type, value);
        return;
    }
    if (!type.structure && type.rows == 1) {
        write_scalar(writer, out, type.base, *value);
        return;
    }
    glsl_write_type_name(writer, out, type);
    uint32_t count = type.structure ? type.structure->field_count : glsl_type_scalars(type);
    for (uint32_t i = 0; i < count && !glsl_writer_failed(writer); i++) {
        bytes_puts(out, i ? ", " : "(");
        if (type.structure) {
            const glsl_field *field = &type.structure->fields[i];
            glsl_write_constant(writer, out, field->type, value + field->offset);
        } else {
            write_scalar(writer, out, type.base, value[i]);
        }
    }
    bytes_puts(out, ")");
}

void glsl_write_zeroing(glsl_writer *writer, const char *place, glsl_type type) {
    bytes part = {0};
    if (type.array_size) {
        uint32_t counter = writer->temporary_count++;
        bytes_printf(&writer->line, "for (highp int _t%u = 0; _t%u < %u; _t%u++)", counter, counter,
                     type.array_size, counter);
        glsl_open_block(writer);
        bytes_printf(&part, "%s[_t%u]", place, counter);
        glsl_write_zeroing(writer, bytes_text(&part), glsl_type_element(type));
        glsl_close_block(writer);
    } else if (type.structure) {
        for (uint32_t i = 0; i < type.structure->field_count && !glsl_writer_failed(writer); i++) {
            part.size = 0;
            bytes_printf(&part, "%s.", place);
            glsl_write_field_name(&part, type.structure, i);
            glsl_write_zeroing(writer, bytes_text(&part), type.structure->fields[i].type);
        }
    } else {
        glsl_write_line(writer, "%s = %s(0);", place, glsl_type_name(type));
    }
    writer->text.failed |= part.failed;
    bytes_free(&part);
}

void glsl_zero_variable(glsl_writer *writer, const glsl_variable *variable) {
    bytes name = {0};
    glsl_write_variable_name(writer, &name, variable);
    glsl_write_zeroing(writer, bytes_text(&name), variable->type);
    writer->text.failed |= name.failed;
    bytes_free(&name);
}
