/* Writes JSON a value at a time, with the commas and the indentation. */
#include "base/json_writer.h"

#include "base/json_plain.h"
#include "base/plain_locale.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLUSH_SIZE = 64 * 1024
};

static void flush(json_writer *json) {
    if (json->text.size) {
        fwrite(json->text.data, 1, json->text.size, json->stream);
    }
    json->text.size = 0;
}

static void begin_line(json_writer *json, int depth) {
    size_t indent = 2 * (size_t)depth;
    char *line = bytes_extend(&json->text, 1 + indent);
    if (line) {
        *line = '\n';
        memset(line + 1, ' ', indent);
    }
}

static inline void append_separator(json_writer *json, char separator, bool spaced) {
    if (bytes_append(&json->text, (char[]){separator, ' '}, 2)) {
        json->text.size -= !spaced;
    }
}

static void append_key(json_writer *json, const char *key) {
    size_t length = strlen(key);
    size_t size = length + strlen("\"\": ");
    char *quoted = bytes_extend(&json->text, size);
    if (!quoted) {
        return;
    }
    bool spaced = json->indented_depth > 0;
    if (json_copy_plain(quoted + 1, key, length)) {
        *quoted = '"';
        memcpy(quoted + 1 + length, (char[]){'"', ':', ' '}, 3);
        json->text.size -= !spaced;
    } else {
        json->text.size -= size;
        text_append_json(&json->text, key, length);
        append_separator(json, ':', spaced);
    }
}

static void begin_value(json_writer *json, const char *key) {
    if (json->text.size >= FLUSH_SIZE && json->stream) {
        flush(json);
    }
    bool is_in_line = json->depth > json->indented_depth;
    if (json->needs_comma) {
        append_separator(json, ',', is_in_line && json->indented_depth > 0);
    }
    if (!is_in_line && json->depth > 0) {
        begin_line(json, json->depth);
    }
    json->needs_comma = true;
    if (key) {
        append_key(json, key);
    }
}

static void begin_container(json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    bytes_append(&json->text, &bracket, 1);
    json->depth++;
    json->needs_comma = false;
}

static void end_container(json_writer *json, char bracket) {
    if (json->needs_comma && json->depth <= json->indented_depth) {
        begin_line(json, json->depth - 1);
    }
    bytes_append(&json->text, &bracket, 1);
    json->depth--;
    json->needs_comma = true;
}

void json_begin_object(json_writer *json, const char *key) {
    begin_container(json, key, '{');
}

void json_end_object(json_writer *json) {
    end_container(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    begin_container(json, key, '[');
}

void json_end_array(json_writer *json) {
    end_container(json, ']');
}

void json_raw(json_writer *json, const char *key, const char *text, size_t length) {
    begin_value(json, key);
    bytes_append(&json->text, text, length);
}

void json_null(json_writer *json, const char *key) {
    json_raw(json, key, "null", 4);
}

void json_bool(json_writer *json, const char *key, bool value) {
    begin_value(json, key);
    /* Two calls, so that the compiler knows each length. */
    if (value) {
        bytes_puts(&json->text, "true");
    } else {
        bytes_puts(&json->text, "false");
    }
}

void json_text(json_writer *json, const char *key, const char *text, size_t length) {
    begin_value(json, key);
    text_append_json(&json->text, text, length);
}

void json_string(json_writer *json, const char *key, const char *text) {
    if (text) {
        json_text(json, key, text, strlen(text));
    } else {
        json_null(json, key);
    }
}

void json_integer(json_writer *json, const char *key, int64_t value) {
    /* printf would take most of the time of a large document. */
    char digits[sizeof "-9223372036854775808"];
    char *end = digits + sizeof digits;
    char *first = end;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0) {
        *--first = '-';
    }
    json_raw(json, key, first, (size_t)(end - first));
}

void json_append_shortest(bytes *out, double value, bool single) {
    if (fabs(value) < 1e9 && value == (int)value && !(value == 0 && signbit(value))) {
        bytes_printf(out, "%d", (int)value);
        return;
    }
    char digits[40];
    locale_t host_locale = plain_locale_enter();
    for (int precision = single ? 6 : 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (single ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value) {
            break;
        }
    }
    plain_locale_leave(host_locale);
    bytes_puts(out, digits);
}

static void write_real(json_writer *json, const char *key, double value, bool single) {
    if (isfinite(value)) {
        begin_value(json, key);
        json_append_shortest(&json->text, value, single);
    } else {
        json_null(json, key);
    }
}

void json_number(json_writer *json, const char *key, double value) {
    write_real(json, key, value, false);
}

void json_float(json_writer *json, const char *key, float value) {
    write_real(json, key, value, true);
}

void json_tree(json_writer *json, const char *key, const cJSON *tree) {
    if (cJSON_IsObject(tree) || cJSON_IsArray(tree)) {
        bool is_object = cJSON_IsObject(tree);
        begin_container(json, key, is_object ? '{' : '[');
        for (const cJSON *member = tree->child; member; member = member->next) {
            json_tree(json, is_object ? member->string : NULL, member);
        }
        end_container(json, is_object ? '}' : ']');
    } else if (cJSON_IsBool(tree)) {
        json_bool(json, key, cJSON_IsTrue(tree));
    } else if (cJSON_IsNumber(tree)) {
        json_number(json, key, tree->valuedouble);
    } else {
        json_string(json, key, cJSON_GetStringValue(tree));
    }
}

bool json_finish(json_writer *json) {
    bool written = bytes_puts(&json->text, "\n");
    json->needs_comma = false;
    if (json->stream) {
        flush(json);
        bytes_free(&json->text);
        written &= !ferror(json->stream);
    }
    return written;
}
