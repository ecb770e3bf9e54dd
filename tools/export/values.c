/* Arguments and results: as JSON, and as the line that the viewer lists. */
#include "export/writer.h"

#include "api/describe.h"
#include "base/json_reader.h"
#include "spector/capture.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    LABEL_SIZE = 64
};

void writer_float(spector_writer *writer, const char *key, float value) {
    if (!isfinite(value)) {
        json_null(&writer->json, key);
        return;
    }
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    spelled_float *known = &writer->floats[(bits * 0x9E3779B1u >> 16) % SPECTOR_SPELLED_FLOATS];
    if (known->length == 0 || known->bits != bits) {
        writer->scratch.size = 0;
        json_append_shortest(&writer->scratch, value == 0 ? 0 : value, false);
        known->bits = bits;
        known->length =
            (uint8_t)snprintf(known->text, sizeof known->text, "%s", bytes_text(&writer->scratch));
    }
    json_raw(&writer->json, key, known->text, known->length);
}

static const char *constant_name(const spector_writer *writer, uint32_t value, reel_group group) {
    return describe_constant_name(value, group,
                                  webgl_is_2(writer->context) ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF);
}

void writer_constant(spector_writer *writer, const char *key, uint32_t value, reel_group group) {
    const char *name = constant_name(writer, value, group);
    if (name) {
        json_string(&writer->json, key, name);
    } else {
        json_integer(&writer->json, key, value);
    }
}

static const char *type_name(const spector_writer *writer, reel_kind kind) {
    static const char *const names[REEL_KIND_ANY] = {
        [REEL_KIND_BUFFER] = "WebGLBuffer",
        [REEL_KIND_FRAMEBUFFER] = "WebGLFramebuffer",
        [REEL_KIND_PROGRAM] = "WebGLProgram",
        [REEL_KIND_RENDERBUFFER] = "WebGLRenderbuffer",
        [REEL_KIND_SHADER] = "WebGLShader",
        [REEL_KIND_TEXTURE] = "WebGLTexture",
        [REEL_KIND_LOCATION] = "WebGLUniformLocation",
        [REEL_KIND_VERTEXARRAY] = "WebGLVertexArrayObject",
        [REEL_KIND_QUERY] = "WebGLQuery",
        [REEL_KIND_SAMPLER] = "WebGLSampler",
        [REEL_KIND_SYNC] = "WebGLSync",
        [REEL_KIND_FEEDBACK] = "WebGLTransformFeedback",
    };
    if (!webgl_is_2(writer->context) && (kind == REEL_KIND_VERTEXARRAY || kind == REEL_KIND_QUERY)) {
        return kind == REEL_KIND_QUERY ? "WebGLTimerQueryEXT" : "WebGLVertexArrayObjectOES";
    }
    return kind < REEL_KIND_ANY && names[kind] ? names[kind] : "WebGLObject";
}

static const char *label(const spector_writer *writer, reel_kind kind, uint32_t id, char text[LABEL_SIZE]) {
    snprintf(text, LABEL_SIZE, "%s - ID: %" PRIu32, type_name(writer, kind),
             object_number(writer->numbers, id));
    return kind && id ? text : "null";
}

static void write_storage(spector_writer *writer, const webgl_object *object) {
    json_writer *json = &writer->json;
    const webgl_image *image = object_image(object);
    const webgl_buffer *buffer = object->kind == REEL_KIND_BUFFER ? (const void *)object : NULL;
    const webgl_texture *texture = object->kind == REEL_KIND_TEXTURE ? (const void *)object : NULL;
    if (!image && !(buffer && buffer->size)) {
        return;
    }
    json_begin_object(json, SPECTOR_CUSTOM_DATA);
    uint32_t target = buffer ? buffer->target : texture ? texture->target : GL_RENDERBUFFER;
    writer_constant(writer, "target", target, REEL_GROUP_ENUM);
    json_integer(json, "length", (int64_t)object_length(object));
    if (buffer) {
        json_integer(json, "usage", buffer->usage);
    } else {
        json_integer(json, "internalFormat", image->format->format);
        json_integer(json, "width", image->width);
        json_integer(json, "height", image->height);
    }
    if (object->kind == REEL_KIND_RENDERBUFFER) {
        json_integer(json, "samples", ((const webgl_renderbuffer *)object)->samples);
    } else if (texture) {
        webgl_layout layout = object_layout(object);
        if (layout.type) {
            json_integer(json, "format", layout.format);
            json_integer(json, "type", layout.type);
        }
        if (object_has_layers(object)) {
            json_integer(json, "depth", image->depth);
        }
        json_bool(json, "isCompressed", !image->format->type);
    }
    json_end_object(json);
}

void writer_object_by_id(spector_writer *writer, const char *key, reel_kind kind, uint32_t id) {
    json_writer *json = &writer->json;
    if (!kind || !id) {
        json_null(json, key);
        return;
    }
    char text[LABEL_SIZE];
    json_begin_object(json, key);
    json_begin_object(json, SPECTOR_TAG);
    json_string(json, "typeName", type_name(writer, kind));
    json_integer(json, "id", object_number(writer->numbers, id));
    json_string(json, "displayText", label(writer, kind, id, text));
    json_end_object(json);
    const webgl_object *object = webgl_find(writer->context->session, id, kind);
    if (object) {
        write_storage(writer, object);
    }
    json_end_object(json);
}

void writer_object(spector_writer *writer, const char *key, const void *object) {
    reel_kind kind = object ? ((const webgl_object *)object)->kind : REEL_KIND_VOID;
    writer_object_by_id(writer, key, kind, webgl_id(object));
}

/* The kind of the object that a value names; REEL_KIND_VOID for none. */
static reel_kind kind_of(const spector_writer *writer, const reel_parameter *parameter,
                         const reel_value *value) {
    if (value->type != REEL_TYPE_OBJECT) {
        return REEL_KIND_VOID;
    }
    if (api_kind_is_object(parameter->kind)) {
        return parameter->kind;
    }
    const webgl_object *object = map_get(&writer->context->session->objects, (uint64_t)value->integer);
    return object ? object->kind : REEL_KIND_VOID;
}

void writer_append_mask(bytes *out, int64_t mask) {
    bytes_printf(out, "%" PRId64 " (0b", mask);
    char digits[32];
    size_t first = sizeof digits;
    uint32_t rest = (uint32_t)mask;
    do {
        digits[--first] = (char)('0' + (rest & 1));
    } while (rest >>= 1);
    bytes_append(out, digits + first, sizeof digits - first);
    bytes_puts(out, ")");
}

static bool is_typed_array(const reel_value *value) {
    return value->type >= REEL_TYPE_INT8 || value->type == REEL_TYPE_BOOLS;
}

static size_t item_count(const reel_value *value) {
    return value->size / api_element_size(value->type);
}

static void write_items(spector_writer *writer, const char *key, const reel_value *array) {
    json_begin_object(&writer->json, key);
    for (size_t i = 0; i < item_count(array); i++) {
        char index[] = {(char)('0' + i / 10), (char)('0' + i % 10), '\0'};
        if (array->type == REEL_TYPE_FLOAT32) {
            writer_float(writer, index + (i < 10), (float)api_element(array, i));
        } else {
            json_integer(&writer->json, index + (i < 10), (int64_t)api_element(array, i));
        }
    }
    json_end_object(&writer->json);
}

/* Spector sees a list of names or indices, but nothing in any other answer that a trace has as JSON. */
static void write_json(spector_writer *writer, const char *key, const reel_value *value) {
    cJSON *tree = json_parse(value->data, value->size);
    if (cJSON_IsArray(tree)) {
        json_tree(&writer->json, key, tree);
    } else {
        json_raw(&writer->json, key, "{}", 2);
    }
    cJSON_Delete(tree);
}

/* `key` is NULL for an argument. Spector shortens only those. */
static void write_value(spector_writer *writer, const char *key, const reel_parameter *parameter,
                        const reel_value *value) {
    json_writer *json = &writer->json;
    bool is_list = is_typed_array(value) || (value->type == REEL_TYPE_STRING && !key);
    if (is_list && item_count(value) > SPECTOR_MAX_ITEMS) {
        char text[LABEL_SIZE];
        snprintf(text, sizeof text, SPECTOR_OMITTED "%zu", item_count(value));
        json_string(json, key, text);
        return;
    }
    switch (value->type) {
    case REEL_TYPE_NULL:
    case REEL_TYPE_OBJECT:
        writer_object_by_id(writer, key, kind_of(writer, parameter, value), (uint32_t)value->integer);
        break;
    case REEL_TYPE_BOOL:
        json_bool(json, key, value->integer);
        break;
    case REEL_TYPE_NUMBER:
        json_float(json, key, (float)value->number);
        break;
    case REEL_TYPE_INTEGER:
        json_integer(json, key, value->integer);
        break;
    case REEL_TYPE_STRING:
        json_text(json, key, value->data, value->size);
        break;
    case REEL_TYPE_JSON:
        write_json(writer, key, value);
        break;
    default:
        write_items(writer, key, is_list ? value : &(reel_value){0});
        break;
    }
}

/* The viewer inserts `text` as HTML. */
static void append_escaped(bytes *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const char *entity = text[i] == '<'   ? "&lt;"
                             : text[i] == '>' ? "&gt;"
                             : text[i] == '&' ? "&amp;"
                                              : NULL;
        bytes_append(out, entity ? entity : &text[i], entity ? strlen(entity) : 1);
    }
}

static void append_number(bytes *out, double number) {
    if (isfinite((float)number)) {
        json_append_shortest(out, number == 0 ? 0 : number, true);
    } else {
        bytes_puts(out, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
    }
}

static void append_clear_bits(bytes *out, int64_t mask) {
    static const uint32_t bits[] = {GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT, GL_COLOR_BUFFER_BIT};
    static const char *const names[] = {"DEPTH_BUFFER_BIT", "STENCIL_BUFFER_BIT", "COLOR_BUFFER_BIT"};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        if (mask & bits[i]) {
            bytes_printf(out, "%s%s", separator, names[i]);
            separator = ", ";
        }
    }
}

static void append_integer(spector_writer *writer, const reel_function *function,
                           const reel_parameter *parameter, int64_t value) {
    bytes *out = &writer->scratch;
    const char *name =
        value >= 0 && value <= UINT32_MAX ? constant_name(writer, (uint32_t)value, parameter->group) : NULL;
    if (parameter->group == REEL_GROUP_CLEAR) {
        append_clear_bits(out, value);
    } else if (name) {
        bytes_puts(out, name);
    } else if (strncmp(function->name, "stencil", strlen("stencil")) == 0 &&
               parameter->kind != REEL_KIND_ENUM) {
        writer_append_mask(out, value);
    } else {
        bool counts_indices = (function->flags & REEL_FLAG_DRAW) && parameter == &function->parameters[1] &&
                              function->opcode != REEL_OP_drawArraysInstancedANGLE &&
                              function->opcode != REEL_OP_drawArraysInstanced &&
                              function->opcode != REEL_OP_drawRangeElements;
        bytes_printf(out, "%" PRId64 "%s", value, counts_indices ? " indices" : "");
    }
}

static void append_value(spector_writer *writer, const reel_function *function,
                         const reel_parameter *parameter, const reel_value *value) {
    bytes *out = &writer->scratch;
    char text[LABEL_SIZE];
    switch (value->type) {
    case REEL_TYPE_NULL:
    case REEL_TYPE_OBJECT:
        bytes_puts(out, label(writer, kind_of(writer, parameter, value), (uint32_t)value->integer, text));
        break;
    case REEL_TYPE_MISSING:
        bytes_puts(out, "[missing]");
        break;
    case REEL_TYPE_BOOL:
        bytes_puts(out, value->integer ? "true" : "false");
        break;
    case REEL_TYPE_NUMBER:
        append_number(out, value->number);
        break;
    case REEL_TYPE_INTEGER:
        append_integer(writer, function, parameter, value->integer);
        break;
    case REEL_TYPE_STRING:
    case REEL_TYPE_JSON:
        append_escaped(out, value->data, value->size);
        break;
    case REEL_TYPE_IMAGE:
        bytes_printf(out, "[image %" PRIu32 "x%" PRIu32 "]", ((const reel_image *)value->data)->width,
                     ((const reel_image *)value->data)->height);
        break;
    default:
        bytes_printf(out, value->type == REEL_TYPE_ARRAY_BUFFER ? "[--(%zu)--]" : "[..(%zu)..]",
                     item_count(value));
        break;
    }
}

static void write_text(spector_writer *writer, const reel_record *call) {
    const reel_function *function = call->function;
    bytes *text = &writer->scratch;
    text->size = 0;
    bytes_puts(text, function->name);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        bytes_puts(text, i == 0 ? ": " : ", ");
        append_value(writer, function, &function->parameters[i], &call->args[i]);
    }
    if (function->result.kind != REEL_KIND_VOID) {
        bytes_puts(text, " -> ");
        append_value(writer, function, &function->result, &call->result);
    }
    json_text(&writer->json, "text", text->data, text->size);
}

void writer_call(spector_writer *writer, const reel_record *call) {
    const reel_function *function = call->function;
    json_begin_array(&writer->json, "commandArguments");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        write_value(writer, NULL, &function->parameters[i], &call->args[i]);
    }
    json_end_array(&writer->json);
    if (function->opcode == REEL_OP_getExtension) {
        const char *extension = call->result.integer ? "{}" : "null";
        json_raw(&writer->json, "result", extension, strlen(extension));
    } else if (function->result.kind != REEL_KIND_VOID) {
        write_value(writer, "result", &function->result, &call->result);
    }
    write_text(writer, call);
}
