/* Writes the members of each kind of object. */
#include "inspect/state/state_objects.h"

#include "api/describe.h"

#include <math.h>

void state_write_enum(json_writer *json, const char *key, uint32_t value, reel_group group) {
    reel_value number = value_integer(value);
    describe_value_json(json, key, &(reel_parameter){.kind = REEL_KIND_ENUM, .group = group}, &number,
                        DESCRIBE_FULL);
}

static void write_enum(json_writer *json, const char *key, uint32_t value) {
    if (value) {
        state_write_enum(json, key, value, REEL_GROUP_ENUM);
    } else {
        json_null(json, key);
    }
}

void state_write_id(json_writer *json, const char *key, const void *object) {
    if (object) {
        json_integer(json, key, webgl_id(object));
    } else {
        json_null(json, key);
    }
}

static void write_buffer(json_writer *json, const webgl_buffer *buffer) {
    write_enum(json, "target", buffer->target);
    write_enum(json, "usage", buffer->usage);
    json_integer(json, "bytes", buffer->size);
    json_bool(json, "missing", buffer->is_missing);
}

static void write_image(json_writer *json, const webgl_image *image) {
    json_integer(json, "width", image->width);
    json_integer(json, "height", image->height);
    write_enum(json, "format", image->format ? image->format->format : 0);
    write_enum(json, "type", image->format ? image->format->type : 0);
}

static void write_texture(json_writer *json, const webgl_texture *texture, const state_options *options) {
    write_enum(json, "target", texture->target);
    write_enum(json, "min_filter", texture->sampling.min_filter);
    write_enum(json, "mag_filter", texture->sampling.mag_filter);
    write_enum(json, "wrap_s", texture->sampling.wrap_s);
    write_enum(json, "wrap_t", texture->sampling.wrap_t);
    json_float(json, "max_anisotropy", texture->sampling.max_anisotropy);
    json_bool(json, "complete", webgl_texture_is_sampled(texture->object.context, texture, NULL));
    json_bool(json, "missing", texture->is_missing);
    json_begin_array(json, "images");
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = 0; level < WEBGL_MAX_LEVELS; level++) {
            if (!texture->images[face][level].format) {
                continue;
            }
            json_begin_object(json, NULL);
            write_enum(json, "target", webgl_face_target(texture, face));
            json_integer(json, "level", level);
            write_image(json, &texture->images[face][level]);
            if (options->write_picture) {
                options->write_picture(options->user, json, &texture->object, face, level);
            }
            json_end_object(json);
        }
    }
    json_end_array(json);
}

static void write_renderbuffer(json_writer *json, const webgl_renderbuffer *renderbuffer,
                               const state_options *options) {
    write_image(json, &renderbuffer->image);
    if (options->write_picture && renderbuffer->image.format) {
        options->write_picture(options->user, json, &renderbuffer->object, 0, 0);
    }
}

static uint32_t attachment_enum(uint32_t point) {
    switch (point) {
    case WEBGL_DEPTH_POINT:
        return GL_DEPTH_ATTACHMENT;
    case WEBGL_STENCIL_POINT:
        return GL_STENCIL_ATTACHMENT;
    case WEBGL_DEPTH_STENCIL_POINT:
        return GL_DEPTH_STENCIL_ATTACHMENT;
    default:
        return GL_COLOR_ATTACHMENT0 + point;
    }
}

static void write_framebuffer(json_writer *json, const webgl_framebuffer *framebuffer) {
    json_begin_array(json, "attachments");
    for (uint32_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_attachment *attachment = &framebuffer->attachments[point];
        if (!attachment->object) {
            continue;
        }
        json_begin_object(json, NULL);
        write_enum(json, "point", attachment_enum(point));
        state_write_id(json, api_object_kind_name(attachment->object->kind), attachment->object);
        if (attachment->object->kind == REEL_KIND_TEXTURE) {
            write_enum(json, "target", attachment->texture_target);
            json_integer(json, "level", attachment->level);
        }
        if (point < WEBGL_MAX_DRAW_BUFFERS) {
            json_bool(json, "drawn", framebuffer->draw_buffers[point] != GL_NONE);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_vertex_array(json_writer *json, const webgl_vertex_array *array) {
    state_write_id(json, "element_buffer", array->element_buffer);
    json_begin_array(json, "attributes");
    for (uint32_t i = 0; i < WEBGL_MAX_ATTRIBUTES; i++) {
        const webgl_attribute *attribute = &array->attributes[i];
        bool is_enabled = array->enabled_mask >> i & 1;
        if (!is_enabled && !attribute->buffer && !attribute->divisor) {
            continue;
        }
        json_begin_object(json, NULL);
        json_integer(json, "index", i);
        json_bool(json, "enabled", is_enabled);
        state_write_id(json, "buffer", attribute->buffer);
        json_integer(json, "size", attribute->format.size);
        write_enum(json, "type", attribute->format.type);
        json_bool(json, "normalized", attribute->format.normalized);
        json_integer(json, "stride", attribute->format.stride);
        json_integer(json, "offset", attribute->format.offset);
        json_integer(json, "divisor", attribute->divisor);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_shader(json_writer *json, const webgl_shader *shader, const state_options *options) {
    const glsl_shader *compiled = shader->compilation ? shader->compilation->glsl : NULL;
    write_enum(json, "type", shader->type);
    json_bool(json, "compiled", compiled && compiled->valid);
    json_string(json, "error", compiled && compiled->error ? compiled->error->message : NULL);
    if (!options->without_sources) {
        json_text(json, "source", shader->source.size ? shader->source.data : "", shader->source.size);
    }
}

/* JSON has no number for these, and they are often what a user is looking for. */
static void write_real(json_writer *json, float real) {
    if (isfinite(real)) {
        json_float(json, NULL, real);
    } else {
        json_string(json, NULL, isnan(real) ? "NaN" : real > 0 ? "Infinity" : "-Infinity");
    }
}

static void write_uniform(json_writer *json, const webgl_uniform *uniform) {
    json_begin_object(json, NULL);
    json_string(json, "name", uniform->glsl->name);
    write_enum(json, "type", uniform->glsl->gl_type);
    json_integer(json, "size", uniform->glsl->size);
    json_begin_array(json, "value");
    for (size_t i = 0; i < (size_t)uniform->glsl->size * uniform->components; i++) {
        if (uniform->base_type == GL_FLOAT) {
            write_real(json, uniform->values[i].real);
        } else if (uniform->base_type == GL_BOOL) {
            json_bool(json, NULL, uniform->values[i].integer != 0);
        } else {
            json_integer(json, NULL, uniform->values[i].integer);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_interface(json_writer *json, const webgl_executable *executable) {
    json_begin_array(json, "attributes");
    for (size_t i = 0; executable && i < executable->glsl->attribute_count; i++) {
        if (executable->attribute_locations[i] >= 0) {
            json_begin_object(json, NULL);
            json_string(json, "name", executable->glsl->attributes[i].name);
            write_enum(json, "type", executable->glsl->attributes[i].gl_type);
            json_integer(json, "location", executable->attribute_locations[i]);
            json_end_object(json);
        }
    }
    json_end_array(json);
    json_begin_array(json, "uniforms");
    for (size_t i = 0; executable && i < executable->glsl->uniform_count; i++) {
        if (executable->glsl->uniforms[i].is_active) {
            write_uniform(json, &executable->uniforms[i]);
        }
    }
    json_end_array(json);
}

static void write_program(json_writer *json, const webgl_program *program, const state_options *options) {
    const webgl_executable *executable = program->executable;
    state_write_id(json, "vertex_shader", program->shaders[REEL_VERTEX]);
    state_write_id(json, "fragment_shader", program->shaders[REEL_FRAGMENT]);
    json_bool(json, "linked", executable != NULL);
    json_text(json, "log", program->log.size ? program->log.data : "", program->log.size);
    write_interface(json, executable);

    /* Engines delete their shaders after linking, so the text that runs is only here. */
    for (size_t stage = 0; executable && !options->without_sources && stage < COUNT_OF(executable->stages);
         stage++) {
        const glsl_shader *linked = executable->stages[stage]->glsl;
        json_text(json, stage == REEL_VERTEX ? "vertex_source" : "fragment_source", linked->source,
                  linked->source_length);
    }
}

void state_write_object(json_writer *json, const webgl_object *object, const state_options *options) {
    json_integer(json, "id", object->id);
    json_bool(json, "deleted", object->is_deleted);
    switch (object->kind) {
    case REEL_KIND_BUFFER:
        write_buffer(json, (const webgl_buffer *)object);
        break;
    case REEL_KIND_TEXTURE:
        write_texture(json, (const webgl_texture *)object, options);
        break;
    case REEL_KIND_RENDERBUFFER:
        write_renderbuffer(json, (const webgl_renderbuffer *)object, options);
        break;
    case REEL_KIND_FRAMEBUFFER:
        write_framebuffer(json, (const webgl_framebuffer *)object);
        break;
    case REEL_KIND_VERTEXARRAY:
        write_vertex_array(json, (const webgl_vertex_array *)object);
        break;
    case REEL_KIND_SHADER:
        write_shader(json, (const webgl_shader *)object, options);
        break;
    case REEL_KIND_PROGRAM:
        write_program(json, (const webgl_program *)object, options);
        break;
    case REEL_KIND_QUERY:
        write_enum(json, "target", ((const webgl_query *)object)->target);
        break;
    default:
        break;
    }
}
