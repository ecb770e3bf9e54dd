/* Writes shaders and programs, with the values of uniforms and of the members of uniform blocks. */
#include "inspect/state/writer.h"
#include "resolve/block_values.h"

void state_write_shader(const state_writer *out, const webgl_shader *shader) {
    const glsl_shader *compiled = shader->compilation ? shader->compilation->glsl : NULL;
    state_write_enum(out, "type", shader->type);
    json_bool(out->json, "compiled", compiled && compiled->valid);
    json_string(out->json, "error", compiled && compiled->error ? compiled->error->message : NULL);
    if (!out->options->without_sources) {
        json_text(out->json, "source", shader->source.size ? shader->source.data : "", shader->source.size);
    }
}

/* Opens an object, which the caller ends. */
static void begin_variable(const state_writer *out, const char *name, uint32_t type) {
    json_begin_object(out->json, NULL);
    json_string(out->json, "name", name);
    state_write_enum(out, "type", type);
}

/* `block` has the bytes of a member's block, or is NULL when they are not known. */
static void write_uniform(const state_writer *out, const webgl_uniform *uniform, const bytes *block) {
    begin_variable(out, uniform->glsl->name, uniform->glsl->gl_type);
    json_integer(out->json, "size", uniform->glsl->size);
    if (uniform->glsl->block >= 0) {
        json_integer(out->json, "offset", uniform->glsl->byte_offset);
    }
    if (block || uniform->values) {
        uint32_t most = out->options->most_elements;
        size_t count = most && most < uniform->glsl->size ? most : uniform->glsl->size;
        json_begin_array(out->json, "value");
        for (size_t i = 0; i < count * uniform->components; i++) {
            state_write_scalar(out, uniform->base_type,
                               block ? block_value(uniform, block, i) : uniform->values[i]);
        }
        json_end_array(out->json);
    } else {
        json_null(out->json, "value");
    }
    json_end_object(out->json);
}

static void write_block(const state_writer *out, const webgl_executable *executable, uint32_t index) {
    json_writer *json = out->json;
    const webgl_block *block = &executable->blocks[index];
    const webgl_buffer_range *range = &out->context->uniform_ranges[block->binding];
    bytes data = {0};
    const char *obstacle = block_read(out->context, block, &data);
    json_begin_object(json, NULL);
    json_string(json, "name", block->glsl->name);
    json_integer(json, "index", index);
    json_integer(json, "bytes", block->glsl->size);
    json_integer(json, "binding", block->binding);
    state_write_id(out, "buffer", range->buffer);
    json_integer(json, "offset", range->offset);
    json_string(json, "unknown", obstacle);
    json_begin_array(json, "members");
    for (uint32_t i = 0; i < block->glsl->uniform_count; i++) {
        write_uniform(out, &block_members(executable, block)[i], obstacle ? NULL : &data);
    }
    json_end_array(json);
    json_end_object(json);
    bytes_free(&data);
}

static void write_inputs(const state_writer *out, const webgl_executable *executable) {
    json_writer *json = out->json;
    json_begin_array(json, "attributes");
    for (size_t i = 0; i < executable->glsl->attribute_count; i++) {
        if (executable->attribute_locations[i] >= 0) {
            begin_variable(out, executable->glsl->attributes[i].name,
                           executable->glsl->attributes[i].gl_type);
            json_integer(json, "location", executable->attribute_locations[i]);
            json_end_object(json);
        }
    }
    json_end_array(json);
    json_begin_array(json, "uniforms");
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        if (webgl_uniform_is_set(&executable->glsl->uniforms[i])) {
            write_uniform(out, &executable->uniforms[i], NULL);
        }
    }
    json_end_array(json);
    if (webgl_is_2(out->context)) {
        json_begin_array(json, "uniform_blocks");
        for (uint32_t i = 0; i < executable->glsl->block_count; i++) {
            write_block(out, executable, i);
        }
        json_end_array(json);
    }
}

static void write_outputs(const state_writer *out, const glsl_program *program) {
    json_writer *json = out->json;
    json_begin_array(json, "outputs");
    for (size_t i = 0; i < program->output_count; i++) {
        const glsl_output *output = &program->outputs[i];
        begin_variable(out, output->name, output->gl_type);
        json_integer(json, "size", output->array_size ? output->array_size : 1);
        json_integer(json, "location", output->location);
        json_end_object(json);
    }
    json_end_array(json);
    state_write_enum(out, "capture_mode",
                     program->captures_separately ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS);
    json_begin_array(json, "captured");
    for (size_t i = 0; i < program->captured_count; i++) {
        begin_variable(out, program->captured[i].name, program->captured[i].gl_type);
        json_integer(json, "size", program->captured[i].size);
        json_end_object(json);
    }
    json_end_array(json);
}

void state_write_program(const state_writer *out, const webgl_program *program) {
    const webgl_executable *executable = program->executable;
    state_write_id(out, "vertex_shader", program->shaders[REEL_VERTEX]);
    state_write_id(out, "fragment_shader", program->shaders[REEL_FRAGMENT]);
    json_bool(out->json, "linked", executable != NULL);
    json_text(out->json, "log", program->log.size ? program->log.data : "", program->log.size);
    const webgl_executable *listed =
        executable ? executable : &(webgl_executable){.glsl = &(glsl_program){0}};
    write_inputs(out, listed);
    if (webgl_is_2(out->context)) {
        write_outputs(out, listed->glsl);
    }

    /* Engines delete their shaders after linking, so the text that runs is only here. */
    for (size_t stage = 0;
         executable && !out->options->without_sources && stage < COUNT_OF(executable->stages); stage++) {
        const glsl_shader *linked = executable->stages[stage]->glsl;
        json_text(out->json, stage == REEL_VERTEX ? "vertex_source" : "fragment_source", linked->source,
                  linked->source_length);
    }
}
