/* Spells the values of a trace as JavaScript. No text of the trace can end its string or the script. */
#include "api/formats.h"
#include "base/json_reader.h"
#include "base/plain_locale.h"
#include "base/text.h"
#include "reproduce/page/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_LISTED_ELEMENTS = 16 /* Longer arrays go with the data. */
};

static void write_float(bytes *out, double number) {
    if (!isfinite(number)) {
        bytes_puts(out, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
        return;
    }
    size_t start = out->size;
    json_append_shortest(out, number, true);
    /* JavaScript rounds the digits twice, first to a double. */
    locale_t host_locale = plain_locale_enter();
    bool is_exact = out->failed || (float)strtod(bytes_text(out) + start, NULL) == (float)number;
    plain_locale_leave(host_locale);
    if (!is_exact) {
        out->size = start;
        json_append_shortest(out, number, false);
    }
}

static void write_constant(page_writer *self, int64_t value, reel_group group) {
    const char *name =
        value < 0 ? NULL
                  : describe_constant_name((uint32_t)value, group, context_style(self->session->context));
    if (name) {
        self->script.failed |= !map_put(&self->constants, (uintptr_t)name, (void *)name);
        bytes_printf(&self->script, "GL.%s", name);
    } else {
        bytes_printf(&self->script, "%" PRId64, value);
    }
}

static void write_clear_mask(page_writer *self, uint32_t mask) {
    static const uint32_t bits[] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT};
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        if (mask & bits[i]) {
            write_constant(self, bits[i], REEL_GROUP_ENUM);
            mask &= ~bits[i];
            if (!mask) {
                return;
            }
            bytes_puts(&self->script, " | ");
        }
    }
    bytes_printf(&self->script, "%" PRIu32, mask);
}

/* Text of several lines, such as a shader, keeps them. */
static void write_template(bytes *out, const char *text, size_t size) {
    bytes_puts(out, "`");
    for (size_t at = 0; at < size;) {
        size_t step = text_utf8_length(text + at, size - at);
        unsigned char first = (unsigned char)text[at];
        char next = at + 1 < size ? text[at + 1] : ' ';
        bool is_markup = first == '<' && (next == '/' || next == '!');
        bool is_control = (first < ' ' && first != '\n' && first != '\t') || first == 0x7F;
        if (step == 0) {
            bytes_puts(out, "\\uFFFD");
        } else if (first == '\r') {
            bytes_puts(out, "\\r");
        } else if (is_markup || is_control) {
            bytes_printf(out, "\\x%02X", first);
        } else if (first == '`' || first == '\\' || (first == '$' && next == '{')) {
            bytes_printf(out, "\\%c", first);
        } else {
            bytes_append(out, text + at, step);
        }
        at += step ? step : 1;
    }
    bytes_puts(out, "`");
}

static void write_strings(bytes *out, const reel_value *value) {
    cJSON *list = json_parse(value->data, value->size);
    const cJSON *first = cJSON_IsArray(list) ? list->child : NULL;
    bytes_puts(out, "[");
    for (const cJSON *item = first; item; item = item->next) {
        const char *text = cJSON_IsString(item) ? item->valuestring : "";
        bytes_puts(out, item == first ? "" : ", ");
        text_append_json(out, text, strlen(text));
    }
    bytes_puts(out, "]");
    cJSON_Delete(list);
}

/* A NaN has no literal that keeps its bits, and some pages pack colours into floats. */
static bool can_list(const reel_value *array) {
    size_t count = array->size / api_element_size(array->type);
    bool is_listable = count <= MOST_LISTED_ELEMENTS && array->type != REEL_TYPE_OTHER_VIEW;
    for (size_t i = 0; is_listable && i < count; i++) {
        is_listable = !isnan(api_element(array, i));
    }
    return is_listable;
}

static void write_list(page_writer *self, const reel_value *array, reel_group group) {
    bytes_puts(&self->script, "[");
    for (size_t i = 0; i < array->size / api_element_size(array->type); i++) {
        bytes_puts(&self->script, i ? ", " : "");
        if (array->type == REEL_TYPE_FLOAT32) {
            write_float(&self->script, api_element(array, i));
        } else {
            write_constant(self, (int64_t)api_element(array, i), group);
        }
    }
    bytes_puts(&self->script, "]");
}

void page_literal_view(page_writer *self, reel_type type, const void *data, size_t size) {
    reel_value array = value_bytes(type == REEL_TYPE_ARRAY_BUFFER ? REEL_TYPE_UINT8 : type, data, size);
    size_t count = size / api_element_size(array.type);
    const char *name = type == REEL_TYPE_OTHER_VIEW ? "DataView" : describe_type(array.type);
    bytes_printf(&self->script, "new %s(", name);
    if (!data && type == REEL_TYPE_OTHER_VIEW) {
        bytes_printf(&self->script, "new ArrayBuffer(%zu)", count);
    } else if (!data) {
        bytes_printf(&self->script, "%zu", count);
    } else if (can_list(&array)) {
        write_list(self, &array, REEL_GROUP_NONE);
    } else {
        bytes_printf(&self->script, "data, %" PRIu64 ", %zu", page_data_add(&self->data, data, size), count);
    }
    bytes_puts(&self->script, ")");
}

static void write_tagged(page_writer *self, const reel_parameter *parameter, const reel_value *value) {
    bytes *out = &self->script;
    bool is_view = parameter->kind == REEL_KIND_VIEW || parameter->kind == REEL_KIND_DATA;
    if (value->type == REEL_TYPE_MISSING && parameter->kind == REEL_KIND_DATA) {
        page_literal_view(self, REEL_TYPE_UINT8, NULL, value->size);
    } else if (value->type == REEL_TYPE_NULL || value->type == REEL_TYPE_MISSING) {
        bytes_puts(out, "null");
    } else if (parameter->kind == REEL_KIND_STRINGS) {
        write_strings(out, value);
    } else if (parameter->kind == REEL_KIND_STRING) {
        bool has_lines = value->size && memchr(value->data, '\n', value->size);
        (has_lines ? write_template : text_append_json)(out, value->data, value->size);
    } else if (!is_view && can_list(value)) {
        write_list(self, value, parameter->group);
    } else {
        page_literal_view(self, value->type, value->data, value->size);
    }
}

void page_literal_value(page_writer *self, const reel_parameter *parameter, const reel_value *value) {
    bytes *out = &self->script;
    if (parameter->kind >= REEL_KIND_ANY) {
        write_tagged(self, parameter, value);
    } else if (api_kind_is_object(parameter->kind) && value->integer) {
        bytes_printf(out, "%s[%" PRId64 "]", api_object_kind_name(parameter->kind), value->integer);
    } else if (api_kind_is_object(parameter->kind)) {
        bytes_puts(out, "null");
    } else if (parameter->kind == REEL_KIND_BOOL) {
        bytes_puts(out, value->integer ? "true" : "false");
    } else if (parameter->kind == REEL_KIND_FLOAT) {
        write_float(out, value->number);
    } else if (parameter->group == REEL_GROUP_CLEAR) {
        write_clear_mask(self, (uint32_t)value->integer);
    } else {
        write_constant(self, value->integer, parameter->group);
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void declare_constants(const page_writer *self, bytes *out) {
    bytes list = {0};
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->constants, &cursor));) {
        bytes_append(&list, (const void *)&entry->value, sizeof entry->value);
    }
    const char **names = BYTES_ITEMS(&list, const char *);
    size_t count = BYTES_COUNT(&list, const char *);
    if (count) {
        qsort((void *)names, count, sizeof *names, compare_names);
    }
    bytes_puts(out, "const GL = {\n");
    for (size_t i = 0; i < count; i++) {
        uint32_t value;
        if ((i == 0 || compare_names((const void *)&names[i - 1], (const void *)&names[i]) != 0) &&
            api_constant_by_name(names[i], &value)) {
            bytes_printf(out, "  %s: 0x%04X,\n", names[i], value);
        }
    }
    bytes_puts(out, "};\n");
    out->failed |= list.failed;
    bytes_free(&list);
}

void page_literals_declare(const page_writer *self, bytes *out) {
    declare_constants(self, out);
    for (reel_kind kind = REEL_KIND_BUFFER; kind <= REEL_KIND_FEEDBACK; kind++) {
        bytes_printf(out, "const %s = {};\n", api_object_kind_name(kind));
    }
}
