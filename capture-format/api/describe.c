/* Spells records and values for people, and as JSON. */
#include "api/describe.h"

#include "base/json_reader.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    SHOWN_ELEMENTS = 16,
    SHOWN_CHARACTERS = 72
};

const char *describe_type(reel_type type) {
    static const char *const names[] = {
        "null",
        "missing",
        "boolean",
        "number",
        "object",
        "integer",
        "string",
        "JSON",
        "booleans",
        "objects",
        "image",
        "ArrayBuffer",
        "ArrayBufferView",
        "Int8Array",
        "Uint8Array",
        "Uint8ClampedArray",
        "Int16Array",
        "Uint16Array",
        "Int32Array",
        "Uint32Array",
        "Float32Array",
    };
    return (size_t)type < COUNT_OF(names) ? names[type] : "unknown";
}

static void describe_clear_mask(bytes *out, uint32_t mask) {
    static const uint32_t bits[] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        if (mask & bits[i]) {
            bytes_printf(out, "%s%s", separator, reel_enum_name(bits[i], REEL_GROUP_ENUM));
            separator = " | ";
            mask &= ~bits[i];
        }
    }
    if (mask || !*separator) {
        bytes_printf(out, "%s%#x", separator, mask);
    }
}

/* WebGL 2 took over constants of extensions, and dropped their suffixes. */
static const char *name_in_webgl2(uint32_t value, const char *name) {
    for (size_t i = 0; i < api_constant_count && api_constants[i].value <= value; i++) {
        const api_constant *constant = &api_constants[i];
        if (constant->value == value && constant->version == 2 &&
            strncmp(constant->name, name, strlen(constant->name)) == 0) {
            return constant->name;
        }
    }
    return name;
}

const char *describe_constant_name(uint32_t value, reel_group group, describe_style style) {
    const char *name = reel_enum_name(value, group);
    return name && style & DESCRIBE_WEBGL2 ? name_in_webgl2(value, name) : name;
}

static void describe_constant(bytes *out, uint32_t value, reel_group group, describe_style style) {
    const char *name = describe_constant_name(value, group, style);
    if (group == REEL_GROUP_CLEAR) {
        describe_clear_mask(out, value);
    } else if (name) {
        bytes_puts(out, name);
    } else {
        bytes_printf(out, value < 256 ? "%u" : "0x%04X", value);
    }
}

void describe_enum(bytes *out, uint32_t value, reel_group group) {
    describe_constant(out, value, group, DESCRIBE_BRIEF);
}

static void describe_number(bytes *out, double number) {
    if (isnan(number)) {
        bytes_puts(out, "NaN");
    } else if (isinf(number)) {
        bytes_puts(out, number < 0 ? "-Infinity" : "Infinity");
    } else {
        json_append_shortest(out, number, number != floor(number) && number == (float)number);
    }
}

static void describe_text(bytes *out, const reel_value *value, describe_style style) {
    size_t length =
        (style & DESCRIBE_FULL) || value->size <= SHOWN_CHARACTERS ? value->size : SHOWN_CHARACTERS;
    const char *quote = value->type == REEL_TYPE_STRING ? "\"" : "";
    const char *text = value->data;
    bytes_puts(out, quote);
    for (size_t at = 0; at < length;) {
        size_t step = text_utf8_length(text + at, value->size - at);
        step += step == 0;
        if (text[at] == '\n') {
            bytes_puts(out, "\\n");
        } else if (*quote && (text[at] == '"' || text[at] == '\\')) {
            bytes_printf(out, "\\%c", text[at]);
        } else {
            text_append_printable(out, text + at, step);
        }
        at += step;
    }
    bytes_puts(out, quote);
    if (length < value->size) {
        bytes_printf(out, "... (%u bytes)", value->size);
    }
}

static size_t element_count(const reel_value *array) {
    return array->size / api_element_size(array->type);
}

static bool shows_elements(const reel_value *array, describe_style style) {
    return array->size == 0 ||
           (array->data && ((style & DESCRIBE_FULL) || element_count(array) <= SHOWN_ELEMENTS));
}

static reel_value element_value(const reel_value *array, size_t index) {
    double element = api_element(array, index);
    switch (array->type) {
    case REEL_TYPE_BOOLS:
        return value_bool(element != 0);
    case REEL_TYPE_OBJECTS:
        return value_object((uint32_t)element);
    case REEL_TYPE_FLOAT32:
        return value_number(element);
    default:
        return value_integer((int64_t)element);
    }
}

static void describe_array(bytes *out, const reel_parameter *parameter, const reel_value *array,
                           describe_style style) {
    bool type_matters = parameter->kind == REEL_KIND_VIEW || parameter->kind == REEL_KIND_DATA;
    if (!shows_elements(array, style)) {
        bytes_printf(out, "%s(%zu)", describe_type(array->type), element_count(array));
        return;
    }
    bytes_printf(out, "%s[", type_matters ? describe_type(array->type) : "");
    for (size_t i = 0; i < element_count(array); i++) {
        reel_value element = element_value(array, i);
        bytes_puts(out, i ? ", " : "");
        describe_value(out, parameter, &element, style);
    }
    bytes_puts(out, "]");
}

void describe_value(bytes *out, const reel_parameter *parameter, const reel_value *value,
                    describe_style style) {
    switch (value->type) {
    case REEL_TYPE_NULL:
    case REEL_TYPE_MISSING:
        bytes_puts(out, describe_type(value->type));
        break;
    case REEL_TYPE_BOOL:
        bytes_puts(out, value->integer ? "true" : "false");
        break;
    case REEL_TYPE_NUMBER:
        describe_number(out, value->number);
        break;
    case REEL_TYPE_OBJECT:
        if (value->integer) {
            bytes_printf(out, "%s#%" PRId64, api_object_kind_name(parameter->kind), value->integer);
        } else {
            bytes_puts(out, "null");
        }
        break;
    case REEL_TYPE_INTEGER:
        if (parameter->group != REEL_GROUP_NONE && value->integer >= 0) {
            describe_constant(out, (uint32_t)value->integer, parameter->group, style);
        } else {
            bytes_printf(out, "%" PRId64, value->integer);
        }
        break;
    case REEL_TYPE_STRING:
    case REEL_TYPE_JSON:
        describe_text(out, value, style);
        break;
    case REEL_TYPE_IMAGE:
        if (api_refusal(value)) {
            bytes_printf(out, "image(%ux%u, refused)", api_refusal(value)->width, api_refusal(value)->height);
        } else if (value->data) {
            const reel_image *image = value->data;
            bytes_printf(out, "image(%ux%u)", image->width, image->height);
        } else {
            bytes_printf(out, "image(%zu bytes)", value->size - sizeof(reel_image));
        }
        break;
    default:
        describe_array(out, parameter, value, style);
    }
}

void describe_record(bytes *out, const reel_record *record, describe_style style) {
    const reel_function *function = record->function;
    bytes_puts(out, function->name);
    bytes_puts(out, "(");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        bytes_puts(out, i ? ", " : "");
        describe_value(out, &function->parameters[i], &record->args[i], style);
    }
    bytes_puts(out, ")");
    if (function->result.kind != REEL_KIND_VOID) {
        bytes_puts(out, " = ");
        describe_value(out, &function->result, &record->result, style);
    }
}

static void write_description(json_writer *json, const char *key, const reel_parameter *parameter,
                              const reel_value *value, describe_style style) {
    bytes text = {0};
    describe_value(&text, parameter, value, style);
    json_text(json, key, bytes_text(&text), text.size);
    bytes_free(&text);
}

/* A trace's JSON is untrusted, so it is parsed and written anew, or else shown as a string. */
static void write_embedded_json(json_writer *json, const char *key, const reel_value *value) {
    cJSON *tree = json_parse(value->data, value->size);
    if (tree) {
        json_tree(json, key, tree);
    } else {
        json_text(json, key, value->data, value->size);
    }
    cJSON_Delete(tree);
}

static void write_outline(json_writer *json, const char *key, const reel_value *value) {
    json_begin_object(json, key);
    json_string(json, "type", describe_type(value->type));
    json_integer(json, "bytes",
                 value->size - (value->type == REEL_TYPE_IMAGE ? (int64_t)sizeof(reel_image) : 0));
    if (value->type == REEL_TYPE_IMAGE && value->data) {
        const reel_image *image = value->data;
        json_integer(json, "width", image->width);
        json_integer(json, "height", image->height);
    }
    json_end_object(json);
}

void describe_value_json(json_writer *json, const char *key, const reel_parameter *parameter,
                         const reel_value *value, describe_style style) {
    reel_type type = value->type;
    bool is_named = type == REEL_TYPE_INTEGER && parameter->group != REEL_GROUP_NONE;
    if (type == REEL_TYPE_NULL || (type == REEL_TYPE_OBJECT && value->integer == 0)) {
        json_null(json, key);
    } else if (type == REEL_TYPE_BOOL) {
        json_bool(json, key, value->integer != 0);
    } else if (is_named || (type == REEL_TYPE_NUMBER && !isfinite(value->number))) {
        write_description(json, key, parameter, value, style);
    } else if (type == REEL_TYPE_NUMBER) {
        bytes digits = {0};
        describe_number(&digits, value->number);
        json_raw(json, key, digits.data, digits.size);
        bytes_free(&digits);
    } else if (type == REEL_TYPE_INTEGER || type == REEL_TYPE_OBJECT) {
        json_integer(json, key, value->integer);
    } else if (type == REEL_TYPE_STRING) {
        json_text(json, key, value->data, value->size);
    } else if (type == REEL_TYPE_JSON) {
        write_embedded_json(json, key, value);
    } else if (type == REEL_TYPE_MISSING || type == REEL_TYPE_IMAGE || !shows_elements(value, style)) {
        write_outline(json, key, value);
    } else {
        json_begin_array(json, key);
        for (size_t i = 0; i < element_count(value); i++) {
            reel_value element = element_value(value, i);
            describe_value_json(json, NULL, parameter, &element, style);
        }
        json_end_array(json);
    }
}

void describe_record_json(json_writer *json, const reel_record *record, describe_style style) {
    const reel_function *function = record->function;
    json_integer(json, "call", (int64_t)record->call);
    json_integer(json, "frame", (int64_t)record->frame);
    json_integer(json, "context", record->context);
    json_string(json, "name", function->name);
    json_bool(json, "event", function->flags & REEL_FLAG_EVENT);
    json_begin_object(json, "args");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const reel_parameter *parameter = &function->parameters[i];
        describe_value_json(json, parameter->name, parameter, &record->args[i], style);
    }
    json_end_object(json);
    if (function->result.kind != REEL_KIND_VOID) {
        describe_value_json(json, "result", &function->result, &record->result, style);
    }
}
