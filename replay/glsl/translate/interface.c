/* What a translated shader shares with the other stage and with the driver. */
#include "glsl/translate/writer.h"

static void write_fields(glsl_writer *writer, const glsl_struct *structure) {
    glsl_open_block(writer);
    for (uint32_t i = 0; i < structure->field_count; i++) {
        const glsl_field *field = &structure->fields[i];
        if (field->is_row_major && (field->type.columns > 1 || field->type.structure)) {
            bytes_puts(&writer->line, "layout(row_major) ");
        }
        glsl_write_type(writer, &writer->line, field->type);
        glsl_write_field_name(&writer->line, structure, i);
        glsl_write_array_size(&writer->line, field->type);
        glsl_write_line(writer, ";");
    }
    writer->indent--;
    bytes_puts(&writer->line, "}");
}

static void write_struct(glsl_writer *writer, const glsl_struct *structure) {
    bytes_puts(&writer->line, "struct ");
    glsl_write_type_name(writer, &writer->line, (glsl_type){.base = GLSL_STRUCT, .structure = structure});
    write_fields(writer, structure);
    glsl_write_line(writer, ";");
}

static void write_block(glsl_writer *writer, const glsl_block_declaration *block) {
    glsl_put_native_name(&writer->line, "layout(std140) uniform " GLSL_NATIVE_BLOCK_PREFIX,
                         block->members->name);
    write_fields(writer, block->members);
    if (block->instance) {
        bytes_puts(&writer->line, " ");
        glsl_write_variable_name(writer, &writer->line, block->instance);
        glsl_write_array_size(&writer->line, block->instance->type);
    }
    glsl_write_line(writer, ";");
}

static void write_qualifiers(glsl_writer *writer, const glsl_variable *variable) {
    static const char *const interpolations[] = {"", "flat ", "noperspective "};
    static const char *const samplings[] = {"", "centroid ", "sample "};
    if (variable->is_invariant &&
        (writer->shader->stage == REEL_VERTEX || writer->options.target == GLSL_TARGET_100)) {
        bytes_puts(&writer->line, "invariant ");
    }
    bytes_puts(&writer->line, interpolations[variable->interpolation]);
    bytes_puts(&writer->line, samplings[variable->sampling]);
}

/* A vertex shader declares every varying, since the fragment shader may read one that it never names. */
static void write_variables(glsl_writer *writer, glsl_variable_list list, const char *storage) {
    bool is_vertex = writer->shader->stage == REEL_VERTEX;
    for (size_t i = 0; i < list.count; i++) {
        const glsl_variable *variable = list.items[i];
        if (!variable->is_active && !(is_vertex && variable->storage == GLSL_VARYING)) {
            continue;
        }
        write_qualifiers(writer, variable);
        bytes_printf(&writer->line, "%s ", storage);
        glsl_write_declarator(writer, variable);
        glsl_write_line(writer, ";");
    }
}

/* As in the browser, the missing components are zeros. The shader works on a global, which main copies. */
static bool is_widened(const glsl_variable *output) {
    return output->type.rows < 4;
}

static void write_native_output_name(glsl_writer *writer, const glsl_variable *output) {
    if (is_widened(output)) {
        bytes_printf(&writer->line, "webgl_Output%d_%u", output->location, output->blend_index);
    } else {
        glsl_write_variable_name(writer, &writer->line, output);
    }
}

static glsl_type native_output_type(const glsl_variable *output) {
    glsl_type type = output->type;
    type.rows = 4;
    return type;
}

static void declare_fragment_output(glsl_writer *writer, const glsl_variable *output) {
    bytes_printf(&writer->line, "layout(location = %d%s) out ", output->location,
                 output->blend_index ? ", index = 1" : "");
    glsl_write_type(writer, &writer->line, native_output_type(output));
    write_native_output_name(writer, output);
    glsl_write_array_size(&writer->line, output->type);
    glsl_write_line(writer, ";");
    if (output->is_invariant) {
        bytes_puts(&writer->line, "invariant ");
        write_native_output_name(writer, output);
        glsl_write_line(writer, ";");
    }
    if (is_widened(output)) {
        glsl_write_declarator(writer, output);
        glsl_write_line(writer, ";");
    }
}

void glsl_declare_interface(glsl_writer *writer) {
    const glsl_shader *shader = writer->shader;
    if (shader->view_count) {
        glsl_write_line(writer, "layout(num_views = %u) in;", shader->view_count);
    }
    for (size_t i = 0; i < shader->struct_count; i++) {
        if (!shader->structs[i]->is_block) {
            write_struct(writer, shader->structs[i]);
        }
    }
    for (size_t i = 0; i < shader->block_count; i++) {
        if (shader->blocks[i].is_active) {
            write_block(writer, &shader->blocks[i]);
        }
    }
    bool is_100 = writer->options.target == GLSL_TARGET_100;
    const char *varying_in_300 = shader->stage == REEL_VERTEX ? "out" : "in";
    write_variables(writer, shader->uniforms, "uniform");
    write_variables(writer, shader->attributes, is_100 ? "attribute" : "in");
    write_variables(writer, shader->varyings, is_100 ? "varying" : varying_in_300);
    for (size_t i = 0; i < shader->outputs.count; i++) {
        if (shader->outputs.items[i]->is_active) {
            declare_fragment_output(writer, shader->outputs.items[i]);
        }
    }
}

/* Only constants may index an array of outputs, so each element has a line of its own. */
static void write_element(glsl_writer *writer, const glsl_variable *output, uint32_t element) {
    if (output->type.array_size) {
        bytes_printf(&writer->line, "[%u]", element);
    }
}

static void zero_fragment_output(glsl_writer *writer, const glsl_variable *output) {
    for (uint32_t i = 0; i < glsl_type_elements(output->type); i++) {
        glsl_write_variable_name(writer, &writer->line, output);
        write_element(writer, output, i);
        glsl_write_line(writer, " = %s(0);", glsl_type_name(output->type));
    }
}

static void widen_fragment_output(glsl_writer *writer, const glsl_variable *output) {
    static const char *const zeros[] = {"", "0, 0, 0", "0, 0", "0"};
    for (uint32_t i = 0; i < glsl_type_elements(output->type); i++) {
        write_native_output_name(writer, output);
        write_element(writer, output, i);
        bytes_printf(&writer->line, " = %s(", glsl_type_name(native_output_type(output)));
        glsl_write_variable_name(writer, &writer->line, output);
        write_element(writer, output, i);
        glsl_write_line(writer, ", %s);", zeros[output->type.rows]);
    }
}

void glsl_zero_outputs(glsl_writer *writer) {
    const glsl_shader *shader = writer->shader;
    for (size_t i = 0; i < shader->varyings.count && shader->stage == REEL_VERTEX; i++) {
        glsl_zero_variable(writer, shader->varyings.items[i]);
    }
    for (size_t i = 0; i < shader->outputs.count; i++) {
        if (shader->outputs.items[i]->is_active) {
            zero_fragment_output(writer, shader->outputs.items[i]);
        }
    }
}

void glsl_widen_outputs(glsl_writer *writer) {
    glsl_variable_list outputs = writer->shader->outputs;
    for (size_t i = 0; i < outputs.count; i++) {
        if (outputs.items[i]->is_active && is_widened(outputs.items[i])) {
            widen_fragment_output(writer, outputs.items[i]);
        }
    }
}
