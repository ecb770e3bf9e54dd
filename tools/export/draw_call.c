/* A draw's DrawCall and VisualState. */
#include "export/writer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SHADER_NAME = 200
};

/* A data URL needs no escaping, and pictures are most of a capture. */
static void write_picture(spector_writer *writer, const char *key, const char *url) {
    if (url) {
        json_raw(&writer->json, key, "\"", 1);
        bytes_puts(&writer->json.text, url);
        bytes_puts(&writer->json.text, "\"");
    } else {
        json_null(&writer->json, key);
    }
}

/* The face that is attached, or 0. */
static uint32_t cube_face(const webgl_attachment *attachment) {
    bool is_face =
        attachment->object->kind == REEL_KIND_TEXTURE && attachment->texture_target != GL_TEXTURE_2D;
    return is_face ? attachment->texture_target : 0;
}

static void write_shown_attachment(spector_writer *writer, const char *name, const char *url, uint32_t face) {
    json_writer *json = &writer->json;
    json_begin_object(json, NULL);
    json_string(json, "attachmentName", name);
    write_picture(writer, "src", url);
    json_string(json, "textureCubeMapFace", reel_enum_name(face, REEL_GROUP_ENUM));
    json_integer(json, "textureLayer", 0);
    json_end_object(json);
}

void writer_visual_state(spector_writer *writer, bool starts_frame) {
    json_writer *json = &writer->json;
    const webgl_framebuffer *framebuffer = writer->context->draw_framebuffer;
    uint32_t status = webgl_framebuffer_status(writer->context, writer->context->draw_framebuffer);
    json_begin_object(json, "VisualState");
    json_begin_array(json, "Attachments");
    if (!framebuffer) {
        write_shown_attachment(writer, "Canvas COLOR_ATTACHMENT", writer_canvas_url(writer, starts_frame), 0);
    }
    for (int i = 0; framebuffer && status == GL_FRAMEBUFFER_COMPLETE && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        const webgl_attachment *attachment = &framebuffer->attachments[i];
        if (attachment->object) {
            char name[48];
            snprintf(name, sizeof name, "COLOR_ATTACHMENT%d%s", i,
                     writer_has_extension(writer, API_WEBGL_draw_buffers) ? "_WEBGL" : "");
            write_shown_attachment(writer, name, writer_attachment_url(writer, i), cube_face(attachment));
        }
    }
    json_end_array(json);
    writer_object(writer, "FrameBuffer", framebuffer);
    if (framebuffer) {
        writer_constant(writer, "FrameBufferStatus", status, REEL_GROUP_ENUM);
    }
    json_end_object(json);
}

static void write_storage(spector_writer *writer, const webgl_object *object) {
    const webgl_image *image = object_image(object);
    if (!image) {
        return;
    }
    if (object->kind == REEL_KIND_TEXTURE && image->format->type) {
        writer_constant(writer, "textureType", image->format->type, REEL_GROUP_ENUM);
        writer_constant(writer, "format", image->format->format, REEL_GROUP_ENUM);
    }
    writer_constant(writer, "internalFormat", image->format->format, REEL_GROUP_ENUM);
    json_integer(&writer->json, "width", image->width);
    json_integer(&writer->json, "height", image->height);
}

static void write_attachment(spector_writer *writer, const char *key, const webgl_attachment *attachment) {
    json_writer *json = &writer->json;
    if (!attachment->object) {
        return;
    }
    bool is_texture = attachment->object->kind == REEL_KIND_TEXTURE;
    json_begin_object(json, key);
    json_string(json, "type", is_texture ? "TEXTURE" : "RENDERBUFFER");
    writer_object(writer, is_texture ? "texture" : "buffer", attachment->object);
    if (is_texture) {
        json_integer(json, "textureLevel", attachment->level);
        writer_constant(writer, "textureCubeMapFace", cube_face(attachment), REEL_GROUP_BUFFER);
    } else {
        json_integer(json, "msaaSamples", 0);
    }
    write_storage(writer, attachment->object);
    if (writer_has_extension(writer, API_EXT_sRGB)) {
        const webgl_format *format = webgl_attachment_image(attachment)->format;
        json_string(json, "encoding", format && webgl_format_is_srgb(format) ? "SRGB" : "LINEAR");
    }
    json_end_object(json);
}

static void write_framebuffer(spector_writer *writer, const webgl_framebuffer *framebuffer) {
    json_writer *json = &writer->json;
    if (!framebuffer) {
        json_null(json, "frameBuffer");
        return;
    }
    json_begin_object(json, "frameBuffer");
    writer_object(writer, "frameBuffer", framebuffer);
    write_attachment(writer, "depthAttachment", &framebuffer->attachments[WEBGL_DEPTH_POINT]);
    write_attachment(writer, "stencilAttachment", &framebuffer->attachments[WEBGL_STENCIL_POINT]);
    write_attachment(writer, "depthStencilAttachment", &framebuffer->attachments[WEBGL_DEPTH_STENCIL_POINT]);
    json_begin_array(json, "colorAttachments");
    for (size_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        write_attachment(writer, NULL, &framebuffer->attachments[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

/* Engines name a shader with "#define SHADER_NAME name". */
static void write_shader_name(json_writer *json, const glsl_shader *shader, const char *otherwise) {
    static const char macro[] = "#define SHADER_NAME ";
    const char *found =
        shader->source ? memmem(shader->source, shader->source_length, macro, strlen(macro)) : NULL;
    const char *name = found ? found + strlen(macro) : NULL;
    size_t available = found ? (size_t)(shader->source + shader->source_length - name) : 0;
    size_t length = 0;
    while (length < available && length < MAX_SHADER_NAME && !isspace((unsigned char)name[length])) {
        length++;
    }
    json_text(json, "name", length ? name : otherwise, length ? length : strlen(otherwise));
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

static void write_attribute(spector_writer *writer, const char *name, uint32_t type, int32_t location) {
    json_writer *json = &writer->json;
    const webgl_context *context = writer->context;
    const webgl_attribute *array = &context->vertex_array->attributes[location];
    json_begin_object(json, NULL);
    json_string(json, "name", name);
    json_integer(json, "size", 1);
    writer_constant(writer, "type", type, REEL_GROUP_ENUM);
    json_integer(json, "location", location);
    json_integer(json, "offsetPointer", array->format.offset);
    if (array->buffer) {
        writer_object(writer, "bufferBinding", array->buffer);
    }
    json_bool(json, "enabled", context->vertex_array->enabled_mask >> location & 1);
    json_integer(json, "arraySize", array->format.size);
    json_integer(json, "stride", array->format.stride);
    writer_constant(writer, "arrayType", array->format.type, REEL_GROUP_ENUM);
    json_bool(json, "normalized", array->format.normalized);
    json_begin_array(json, "vertexAttrib");
    for (size_t i = 0; i < COUNT_OF(context->attribute_values[location]); i++) {
        writer_float(writer, NULL, context->attribute_values[location][i]);
    }
    json_end_array(json);
    if (writer_has_extension(writer, API_ANGLE_instanced_arrays)) {
        json_integer(json, "divisor", array->divisor);
    }
    if (array->buffer && array->buffer->size) {
        writer_constant(writer, "bufferUsage", array->buffer->usage, REEL_GROUP_ENUM);
        json_integer(json, "bufferLength", array->buffer->size);
    }
    json_end_object(json);
}

static void write_faces(spector_writer *writer, webgl_texture *texture) {
    json_begin_object(&writer->json, "visual");
    for (uint32_t face = 0; face < texture->face_count; face++) {
        const char *url = writer_texture_url(writer, texture, face);
        uint32_t target = webgl_face_target(texture, face);
        if (url) {
            write_picture(writer, reel_enum_name(target, REEL_GROUP_ENUM), url);
        }
    }
    json_end_object(&writer->json);
}

static void write_texture(spector_writer *writer, const char *key, const webgl_uniform *sampler,
                          uint32_t element) {
    static const webgl_texture none = {.sampling.max_anisotropy = NAN};
    json_writer *json = &writer->json;
    webgl_texture *bound = webgl_sampler_texture(writer->context, sampler, element);
    const webgl_texture *texture = bound ? bound : &none;
    const char *const keys[] = {"magFilter", "minFilter", "wrapS", "wrapT"};
    const uint32_t values[] = {texture->sampling.mag_filter, texture->sampling.min_filter,
                               texture->sampling.wrap_s, texture->sampling.wrap_t};
    json_begin_object(json, key);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_string(json, keys[i], reel_enum_name(values[i], REEL_GROUP_ENUM));
    }
    if (writer_has_extension(writer, API_EXT_texture_filter_anisotropic)) {
        writer_float(writer, "anisotropy", texture->sampling.max_anisotropy);
    }
    write_storage(writer, &texture->object);
    if (bound && object_image(&bound->object) && writer->pictures != REEL_EXPORT_NO_PICTURES) {
        write_faces(writer, bound);
    }
    json_end_object(json);
}

static void write_element(spector_writer *writer, const webgl_uniform *uniform, size_t element) {
    const char *key = uniform->components > 1 ? NULL : "value";
    if (!key) {
        json_begin_array(&writer->json, "value");
    }
    for (size_t i = element * uniform->components; i < (element + 1) * uniform->components; i++) {
        if (uniform->base_type == GL_FLOAT) {
            writer_float(writer, key, uniform->values[i].real);
        } else if (uniform->base_type == GL_BOOL) {
            json_bool(&writer->json, key, uniform->values[i].integer);
        } else {
            json_integer(&writer->json, key, uniform->values[i].integer);
        }
    }
    if (!key) {
        json_end_array(&writer->json);
    }
}

static void write_uniform_array(spector_writer *writer, const webgl_uniform *uniform) {
    json_writer *json = &writer->json;
    json_begin_array(json, "values");
    for (uint32_t element = 0; element < uniform->glsl->size; element++) {
        json_begin_object(json, NULL);
        write_element(writer, uniform, element);
        json_end_object(json);
    }
    json_end_array(json);
    if (webgl_uniform_is_sampler(uniform)) {
        json_begin_array(json, "textures");
        for (uint32_t element = 0; element < uniform->glsl->size; element++) {
            write_texture(writer, NULL, uniform, element);
        }
        json_end_array(json);
    }
}

static void write_uniform(spector_writer *writer, const webgl_uniform *uniform, uint32_t location_id) {
    json_writer *json = &writer->json;
    const glsl_uniform *declared = uniform->glsl;
    json_begin_object(json, NULL);
    json_text(json, "name", declared->name,
              strlen(declared->name) - (declared->size > 1 ? strlen("[0]") : 0));
    json_integer(json, "size", declared->size);
    writer_constant(writer, "type", declared->gl_type, REEL_GROUP_ENUM);
    writer_object_by_id(writer, "location", REEL_KIND_LOCATION, location_id);
    if (declared->size > 1) {
        write_uniform_array(writer, uniform);
    } else {
        write_element(writer, uniform, 0);
        if (webgl_uniform_is_sampler(uniform)) {
            write_texture(writer, "texture", uniform, 0);
        }
    }
    json_end_object(json);
}

/* Each is shown with the last location that the page got for it. */
static void write_uniforms(spector_writer *writer, const webgl_executable *executable) {
    uint32_t *location_ids = calloc(executable->glsl->uniform_count + 1, sizeof *location_ids);
    if (!location_ids) {
        writer->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < BYTES_COUNT(&executable->location_ids, uint32_t); i++) {
        uint32_t id = BYTES_ITEMS(&executable->location_ids, uint32_t)[i];
        const webgl_location *location = webgl_find(writer->context->session, id, REEL_KIND_LOCATION);
        if (location && location->executable == executable && location->element == 0) {
            location_ids[location->uniform - executable->uniforms] = id;
        }
    }
    json_begin_array(&writer->json, "uniforms");
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        if (executable->uniforms[i].glsl->is_active) {
            write_uniform(writer, &executable->uniforms[i], location_ids[i]);
        }
    }
    json_end_array(&writer->json);
    free(location_ids);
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
            write_attribute(writer, executable->glsl->attributes[i].name,
                            executable->glsl->attributes[i].gl_type, executable->attribute_locations[i]);
        }
    }
    json_end_array(json);
    write_uniforms(writer, executable);
}

void writer_draw_call(spector_writer *writer, const reel_record *call) {
    json_writer *json = &writer->json;
    const webgl_context *context = writer->context;
    json_begin_object(json, "DrawCall");
    if (context->program && context->program->executable) {
        write_framebuffer(writer, context->draw_framebuffer);
        if (context->vertex_array->element_buffer && call->function->flags & REEL_FLAG_INDEXED) {
            json_begin_object(json, "elementArray");
            writer_object(writer, "arrayBuffer", context->vertex_array->element_buffer);
            json_end_object(json);
        }
        write_program(writer, context->program);
    }
    json_end_object(json);
}
