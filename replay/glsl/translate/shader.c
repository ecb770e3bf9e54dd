/* The top level of a translation, and the main that calls the shader's own. */
#include "glsl/translate/writer.h"

#include <stdlib.h>

static uint32_t needed_extensions(const glsl_shader *shader, const glsl_translate_options *options) {
    if (shader->version == 300) {
        return shader->extensions_used & ~(uint32_t)(GLSL_ANGLE_MULTI_DRAW | GLSL_EXT_CONSERVATIVE_DEPTH);
    }
    if (options->target == GLSL_TARGET_300_ES) {
        return shader->extensions_used & GLSL_EXT_BLEND_FUNC_EXTENDED;
    }
    uint32_t needed = shader->extensions_used & ~(uint32_t)(GLSL_ANGLE_MULTI_DRAW | GLSL_EXT_DRAW_BUFFERS);
    return glsl_native_color_count(shader, options->max_draw_buffers) > 1 ? needed | GLSL_EXT_DRAW_BUFFERS
                                                                          : needed;
}

static void write_directives(glsl_writer *writer) {
    glsl_write_line(writer, "#version %s", writer->options.target == GLSL_TARGET_300_ES ? "300 es" : "100");
    uint32_t needed = needed_extensions(writer->shader, &writer->options);
    for (uint32_t extension = 1; extension <= needed; extension <<= 1) {
        if (needed & extension) {
            glsl_write_line(writer, "#extension %s : require",
                            glsl_extension_name((glsl_extension)extension));
        }
    }
}

static bool is_needed_global(const glsl_statement *declaration) {
    return declaration->variable->storage == GLSL_GLOBAL && declaration->variable->is_active;
}

static bool has_constant_initializer(const glsl_statement *declaration) {
    return declaration->expression && declaration->expression->value;
}

static void write_large_constants(glsl_writer *writer) {
    glsl_variable_list variables = writer->shader->variables;
    for (size_t i = 0; i < variables.count && !glsl_writer_failed(writer); i++) {
        const glsl_variable *variable = variables.items[i];
        if (variable->value && variable->is_active && glsl_is_too_large_to_fold(writer, variable->type)) {
            bytes_puts(&writer->line, "const ");
            glsl_write_declarator(writer, variable);
            bytes_puts(&writer->line, " = ");
            glsl_write_constant(writer, &writer->line, variable->type, variable->value);
            glsl_write_line(writer, ";");
        }
    }
}

static void write_declarations(glsl_writer *writer) {
    const glsl_shader *shader = writer->shader;
    glsl_declare_interface(writer);
    glsl_declare_builtins(writer);
    write_large_constants(writer);
    for (const glsl_statement *global = shader->globals; global; global = global->next) {
        if (is_needed_global(global)) {
            glsl_write_declarator(writer, global->variable);
            if (has_constant_initializer(global)) {
                bytes_puts(&writer->line, " = ");
                glsl_write_expression(writer, global->expression, GLSL_NO_PRECISION);
            }
            glsl_write_line(writer, ";");
        }
    }
}

static void initialize_global(glsl_writer *writer, const glsl_statement *global) {
    if (!global->expression) {
        glsl_zero_variable(writer, global->variable);
    } else if (!has_constant_initializer(global)) {
        glsl_write_variable_name(writer, &writer->line, global->variable);
        bytes_puts(&writer->line, " = ");
        glsl_write_expression(writer, global->expression, global->variable->type.precision);
        glsl_write_line(writer, ";");
    }
}

static void write_main(glsl_writer *writer) {
    const glsl_shader *shader = writer->shader;
    bytes_puts(&writer->line, "void main()");
    glsl_open_block(writer);
    glsl_write_builtin_prologue(writer);
    glsl_zero_outputs(writer);
    for (const glsl_statement *global = shader->globals; global; global = global->next) {
        if (is_needed_global(global)) {
            initialize_global(writer, global);
        }
    }
    glsl_write_function_name(&writer->line, shader->main);
    glsl_write_line(writer, "();");
    glsl_widen_outputs(writer);
    glsl_write_builtin_epilogue(writer);
    glsl_close_block(writer);
}

static void note_struct_owners(glsl_writer *writer, glsl_variable_list list) {
    for (size_t i = list.count; i-- > 0;) {
        const glsl_struct *structure = list.items[i]->type.structure;
        if (structure) {
            writer->struct_owners[structure->index] = list.items[i];
        }
    }
}

uint32_t glsl_native_extensions(const glsl_shader *shader, glsl_target target) {
    return needed_extensions(shader, &(glsl_translate_options){.target = target});
}

bool glsl_translate(const glsl_shader *shader, const glsl_translate_options *options, bytes *out) {
    if (!shader->valid) {
        return false;
    }
    glsl_writer writer = {.shader = shader, .options = *options};
    writer.struct_owners = calloc(shader->struct_count + 1, sizeof(glsl_variable *));
    if (!writer.struct_owners) {
        return false;
    }
    if (shader->version == 300) {
        writer.options.target = GLSL_TARGET_300_ES;
    }
    note_struct_owners(&writer, shader->varyings);
    note_struct_owners(&writer, shader->uniforms);
    write_directives(&writer);
    write_declarations(&writer);
    glsl_write_functions(&writer);
    write_main(&writer);
    bool done = !glsl_writer_failed(&writer) && bytes_append(out, writer.text.data, writer.text.size);
    bytes_free(&writer.text);
    bytes_free(&writer.line);
    free(writer.struct_owners);
    return done;
}
