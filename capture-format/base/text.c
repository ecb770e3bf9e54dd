/* Escapes untrusted text for JSON, markup or a terminal, one UTF-8 character at a time. */
#include "base/text.h"

#include "base/json_plain.h"

#include <stdio.h>
#include <string.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

size_t text_utf8_length(const char *text, size_t available) {
    const unsigned char *unit = (const unsigned char *)text;
    if (unit[0] < 0x80) {
        return 1;
    }
    size_t length = 2 + (unit[0] >= 0xE0) + (unit[0] >= 0xF0);
    if (unit[0] < 0xC2 || unit[0] > 0xF4 || length > available) {
        return 0;
    }
    uint32_t code_point = unit[0] & (0xFFu >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((unit[i] & 0xC0) != 0x80) {
            return 0;
        }
        code_point = code_point << 6 | (unit[i] & 0x3F);
    }
    static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    return code_point < lowest[length] || code_point > 0x10FFFF || is_surrogate ? 0 : length;
}

/* Returns what to write in place of one character (`length` 0: a malformed byte), or NULL to keep it. */
typedef const char *escaper(const unsigned char *character, size_t length, char scratch[8]);

static inline void append_escaped(bytes *out, const char *text, size_t length, escaper *escape) {
    size_t plain_start = 0;
    for (size_t at = 0; at < length;) {
        size_t step = text_utf8_length(text + at, length - at);
        char scratch[8];
        const char *replacement = escape((const unsigned char *)text + at, step, scratch);
        size_t next = at + (step ? step : 1);
        if (replacement) {
            bytes_append(out, text + plain_start, at - plain_start);
            bytes_puts(out, replacement);
            plain_start = next;
        }
        at = next;
    }
    if (plain_start < length) {
        bytes_append(out, text + plain_start, length - plain_start);
    }
}

/* DEL, or U+0080 to U+009F, on which a terminal may act. The last byte is then the code point. */
static bool is_high_control(const unsigned char *character, size_t length) {
    return *character == 0x7F || (length == 2 && character[0] == 0xC2 && character[1] < 0xA0);
}

static const char *escape_json(const unsigned char *character, size_t length, char scratch[8]) {
    if (length == 0) {
        return REPLACEMENT_CHARACTER;
    }
    switch (*character) {
    case '"':
        return "\\\"";
    case '\\':
        return "\\\\";
    case '\n':
        return "\\n";
    case '\t':
        return "\\t";
    default:
        if (*character >= ' ' && *character != '<' && !is_high_control(character, length)) {
            return NULL;
        }
        snprintf(scratch, 8, "\\u%04x", character[length - 1]);
        return scratch;
    }
}

static const char *escape_markup(const unsigned char *character, size_t length, char scratch[8]) {
    bool is_control = *character < ' ' && *character != '\n' && *character != '\t' && *character != '\r';
    bool is_noncharacter = length == 3 && memcmp(character, "\xEF\xBF", 2) == 0 && character[2] >= 0xBE;
    if (length == 0 || is_control || is_high_control(character, length) || is_noncharacter) {
        return REPLACEMENT_CHARACTER;
    }
    switch (*character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
    case '\'':
        snprintf(scratch, 8, "&#%d;", *character);
        return scratch;
    default:
        return NULL;
    }
}

static const char *escape_printable(const unsigned char *character, size_t length, char scratch[8]) {
    if (length > 0 && *character >= ' ' && !is_high_control(character, length)) {
        return NULL;
    }
    snprintf(scratch, 8, "\\x%02x", character[length == 2]);
    return scratch;
}

void text_append_json(bytes *out, const char *text, size_t length) {
    char *copy = bytes_extend(out, length + 2);
    if (!copy) {
        return;
    }
    copy[0] = copy[length + 1] = '"';
    if (!json_copy_plain(copy + 1, text, length)) {
        out->size -= length + 1;
        append_escaped(out, text, length, escape_json);
        bytes_puts(out, "\"");
    }
}

void text_append_markup(bytes *out, const char *text, size_t length) {
    append_escaped(out, text, length, escape_markup);
}

void text_append_printable(bytes *out, const char *text, size_t length) {
    append_escaped(out, text, length, escape_printable);
}

void text_copy(char *to, size_t capacity, const char *text) {
    if ((size_t)snprintf(to, capacity, "%s", text) >= capacity) {
        memcpy(to + capacity - sizeof "...", "...", sizeof "...");
    }
}

char *reel_printable(const char *text, size_t length) {
    bytes out = {0};
    text_append_printable(&out, text, length);
    if (!bytes_append(&out, "", 1)) {
        bytes_free(&out);
    }
    return out.data;
}

void reel_print_line(FILE *stream, const char *format, ...) {
    bytes raw = {0};
    bytes line = {0};
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(&raw, format, arguments);
    va_end(arguments);
    text_append_printable(&line, raw.data, raw.size);
    fprintf(stream, "%s\n", bytes_text(&line));
    bytes_free(&raw);
    bytes_free(&line);
}

reel_size_text reel_format_size(uint64_t size) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    double scaled = (double)size;
    size_t unit = 0;
    const double prints_as_thousand = 999.95;
    while (scaled >= prints_as_thousand && unit + 1 < COUNT_OF(units)) {
        scaled /= 1000;
        unit++;
    }
    reel_size_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit ? 1 : 0, scaled, units[unit]);
    return result;
}

const char *text_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

bool text_has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at += length) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}
