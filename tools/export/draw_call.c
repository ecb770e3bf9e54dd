/* A draw's DrawCall: its program, and the buffers that it reads and writes. */
#include "export/writer.h"

#include "glsl/title.h"

#include <string.h>

static void write_shader_name(json_writer *json, const glsl_shader *shader, const char *otherwise) {
    size_t length;
    const char *title = glsl_source_title(shader->source, shader->source_length, &length);
    json_text(json, "name", title ? title : otherwise, title ? length : strlen(otherwise));
}

/* Scripts that were written for older versions read SHADER_TYPE and the shader's tag. */
static void write_shader(spector_writer *writer, const webgl_compilation *compilation, bool is_fragment) {
    json_writer *json = &writer->json;
    const glsl_shader *shader = compilation->glsl;
    const char *type = is_fragment ? "FRAGMENT_SHADER" : "VERTEX_SHADER";
    json_begin_object(json, NULL);
    writer_object_by_id(writer, "shader", REEL_KIND_SHADER, compilation->shader_id);
    json_bool(json, "COMPILE_STATUS", true);
    json_string(json, "SHADER_TYPE", type);
    json_string(json, "shaderType", type);
    write_shader_name(json, shader, is_fragment ? "Fragment" : "Vertex");
    json_text(json, "source", shader->source, shader->source_length);
    json_null(json, "translatedSource");
    json_end_object(json);
}

void writer_buffer(spector_writer *writer, const char *key, const webgl_buffer *buffer) {
    if (buffer) {
        writer_object(writer, key, buffer);
    }
    if (buffer && buffer->size) {
        writer_constant(writer, "bufferUsage", buffer->usage, REEL_GROUP_ENUM);
        json_integer(&writer->json, "bufferLength", buffer->size);
    }
}

static void begin_variable(spector_writer *writer, const char *name, uint32_t size, uint32_t type) {
    json_begin_object(&writer->json, NULL);
    json_string(&writer->json, "name", name);
    json_integer(&writer->json, "size", size);
    writer_constant(writer, "type", type, REEL_GROUP_ENUM);
}

static void write_attribute(spector_writer *writer, const glsl_attribute *declared, int32_t location) {
    json_writer *json = &writer->json;
    const webgl_context *context = writer->context;
    const webgl_attribute *array = &context->vertex_array->attributes[location];
    begin_variable(writer, declared->name, 1, declared->gl_type);
    json_integer(json, "location", location);
    json_integer(json, "offsetPointer", array->format.offset);
    json_bool(json, "enabled", context->vertex_array->enabled_mask >> location & 1);
    json_integer(json, "arraySize", array->format.size);
    json_integer(json, "stride", array->format.stride);
    writer_constant(writer, "arrayType", array->format.type, REEL_GROUP_ENUM);
    json_bool(json, "normalized", array->format.normalized);
    json_begin_array(json, "vertexAttrib");
    for (size_t i = 0; i < COUNT_OF(context->attribute_values[location]); i++) {
        webgl_scalar value;
        memcpy(&value, &context->attribute_values[location][i], sizeof value);
        writer_scalar(writer, NULL, webgl_marked_base(context->integer_values, (uint32_t)location), value);
    }
    json_end_array(json);
    if (webgl_is_2(context)) {
        json_bool(json, "integer", array->format.is_integer);
    }
    if (webgl_is_2(context) || writer_has_extension(writer, API_ANGLE_instanced_arrays)) {
        json_integer(json, "divisor", array->divisor);
    }
    writer_buffer(writer, "bufferBinding", array->buffer);
    json_end_object(json);
}

static void write_built_in(spector_writer *writer, const char *name, bool is_used) {
    if (is_used) {
        begin_variable(writer, name, 1, GL_INT);
        json_integer(&writer->json, "location", -1);
        json_end_object(&writer->json);
    }
}

/* As in Spector, each varying has the range with its own index, even where all are interleaved in the first.
 */
static void write_feedback(spector_writer *writer, const glsl_program *program) {
    json_writer *json = &writer->json;
    json_string(json, "transformFeedbackMode",
                program->captures_separately ? "SEPARATE_ATTRIBS" : "INTERLEAVED_ATTRIBS");
    json_begin_array(json, "transformFeedbacks");
    for (size_t i = 0; i < program->captured_count; i++) {
        const glsl_captured *varying = &program->captured[i];
        webgl_buffer_range range =
            i < WEBGL_MAX_FEEDBACK_BUFFERS ? writer->context->feedback->ranges[i] : (webgl_buffer_range){0};
        begin_variable(writer, varying->name, varying->size, varying->gl_type);
        json_integer(json, "bufferSize", range.size);
        json_integer(json, "bufferStart", range.offset);
        writer_buffer(writer, "buffer", range.buffer);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_program(spector_writer *writer, const webgl_program *program) {
    json_writer *json = &writer->json;
    const webgl_executable *executable = program->executable;
    json_begin_object(json, "programStatus");
    json_bool(json, "LINK_STATUS", true);
    json_bool(json, "VALIDATE_STATUS", program->is_validated);
    writer_object(writer, "program", program);
    json_bool(json, "RECOMPILABLE", false);
    json_end_object(json);
    json_begin_array(json, "shaders");
    write_shader(writer, executable->stages[REEL_VERTEX], false);
    write_shader(writer, executable->stages[REEL_FRAGMENT], true);
    json_end_array(json);
    json_begin_array(json, "attributes");
    for (size_t i = 0; i < executable->glsl->attribute_count; i++) {
        if (executable->attribute_locations[i] >= 0) {
            write_attribute(writer, &executable->glsl->attributes[i], executable->attribute_locations[i]);
        }
    }
    write_built_in(writer, "gl_VertexID", executable->glsl->uses_vertex_id);
    write_built_in(writer, "gl_InstanceID", executable->glsl->uses_instance_id);
    json_end_array(json);
    writer_uniforms(writer, executable);
    if (writer->context->feedback->program) {
        write_feedback(writer, executable->glsl);
    }
}

void writer_draw_call(spector_writer *writer, const reel_record *call) {
    json_writer *json = &writer->json;
    const webgl_context *context = writer->context;
    json_begin_object(json, "DrawCall");
    if (context->program && context->program->executable) {
        writer_framebuffer(writer);
        if (context->vertex_array->element_buffer && call->function->flags & REEL_FLAG_INDEXED) {
            json_begin_object(json, "elementArray");
            writer_object(writer, "arrayBuffer", context->vertex_array->element_buffer);
            json_end_object(json);
        }
        write_program(writer, context->program);
    }
    json_end_object(json);
}
