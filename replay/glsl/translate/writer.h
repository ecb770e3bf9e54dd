/* What the parts of the translator share. */
#ifndef GLSL_TRANSLATE_WRITER_H
#define GLSL_TRANSLATE_WRITER_H

#include "glsl/front/native_names.h"

/* While one arm of a choice among samplers is written: this index node stands for this element. */
typedef struct glsl_pinned_index {
    const glsl_expression *node;
    uint32_t element;
    const struct glsl_pinned_index *outer;
} glsl_pinned_index;

/* A `for` that is written as `while (flag)`, so that each iteration must end with its step and its condition.
 */
typedef struct glsl_flagged_loop {
    const glsl_loop *loop;
    uint32_t flag; /* The number of a temporary. */
} glsl_flagged_loop;

typedef struct glsl_writer {
    const glsl_shader *shader;
    glsl_translate_options options;
    bytes text; /* Finished lines. */
    bytes line; /* The line being written. What it needs declared goes straight to `text`. */
    int indent;
    uint32_t temporary_count;
    const glsl_variable **struct_owners; /* By struct index: the first uniform or varying of that type. */
    const glsl_pinned_index *pinned;
    glsl_flagged_loop flagged; /* The innermost loop, if it is one. */
} glsl_writer;

/* text.c */

/* True once the text is too long or memory has run out. Loops that may run long check it. */
bool glsl_writer_failed(const glsl_writer *writer);

void glsl_end_line(glsl_writer *writer);
void glsl_write_line(glsl_writer *writer, const char *format, ...) REEL_PRINTF(2);
void glsl_open_block(glsl_writer *writer);
void glsl_close_block(glsl_writer *writer);

void glsl_write_type_name(const glsl_writer *writer, bytes *out, glsl_type type);

/* The precision, if any, the type's name and a space. */
void glsl_write_type(const glsl_writer *writer, bytes *out, glsl_type type);

void glsl_write_array_size(bytes *out, glsl_type type);
void glsl_write_variable_name(const glsl_writer *writer, bytes *out, const glsl_variable *variable);
void glsl_write_function_name(bytes *out, const glsl_function *function);
void glsl_write_field_name(bytes *out, const glsl_struct *structure, uint32_t field);

/* Type, name and array size, on the present line. */
void glsl_write_declarator(glsl_writer *writer, const glsl_variable *variable);

void glsl_write_constant(const glsl_writer *writer, bytes *out, glsl_type type, const glsl_scalar *value);

/* Lines that set every scalar of `place`, which is an expression's text, to zero. */
void glsl_write_zeroing(glsl_writer *writer, const char *place, glsl_type type);
void glsl_zero_variable(glsl_writer *writer, const glsl_variable *variable);

/* expressions.c */

/* Whether a constant of this type stays a variable or a constructor, where others are written as values. */
bool glsl_is_too_large_to_fold(const glsl_writer *writer, glsl_type type);

/* `context` is the precision of what receives the value, which literals in it take on. */
void glsl_write_expression(glsl_writer *writer, const glsl_expression *node, glsl_precision context);

/* Like glsl_write_expression, where a constant's own precision counts. */
void glsl_write_operand(glsl_writer *writer, const glsl_expression *node, glsl_precision context);

/* statements.c */

/* The prototypes, and then the definitions, of the functions that main reaches. */
void glsl_write_functions(glsl_writer *writer);

void glsl_write_statement(glsl_writer *writer, const glsl_statement *statement);

/* A list, up to its first jump. */
void glsl_write_statements(glsl_writer *writer, const glsl_statement *statement);

/* In braces. */
void glsl_write_body(glsl_writer *writer, const glsl_statement *body);

void glsl_write_declaration(glsl_writer *writer, const glsl_statement *statement);

/* The same for a variable with an initialiser, without ending the line. */
void glsl_write_initialized(glsl_writer *writer, const glsl_variable *variable,
                            const glsl_expression *initializer);

/* loops.c and switches.c */

void glsl_write_loop(glsl_writer *writer, const glsl_statement *statement);
void glsl_write_continue(glsl_writer *writer);
void glsl_write_switch(glsl_writer *writer, const glsl_statement *statement);

/* interface.c */

/* Structs, uniforms, blocks, inputs and outputs. */
void glsl_declare_interface(glsl_writer *writer);

/* For the start and the end of main. */
void glsl_zero_outputs(glsl_writer *writer);
void glsl_widen_outputs(glsl_writer *writer);

/* builtins.c */

/* How many built-in colours of GLSL ES 1.00 the native shader writes. */
uint32_t glsl_native_color_count(const glsl_shader *shader, int max_draw_buffers);

void glsl_write_builtin_name(const glsl_writer *writer, bytes *out, const glsl_variable *variable);
void glsl_declare_builtins(glsl_writer *writer);
void glsl_write_builtin_prologue(glsl_writer *writer);
void glsl_write_builtin_epilogue(glsl_writer *writer);

#endif
