/* Spells numbers and untrusted text for a C compiler. */
#include "reproduce/program/c_text.h"

#include "base/json_writer.h"

#include <math.h>

static bool is_plain(char character) {
    return character >= ' ' && character <= '~';
}

void c_append_string(bytes *out, const char *text, size_t length) {
    bytes_puts(out, "\"");
    for (size_t i = 0; i < length; i++) {
        bool may_be_trigraph = text[i] == '?' && i > 0 && text[i - 1] == '?';
        if (text[i] == '\n') {
            bytes_puts(out, "\\n");
        } else if (!is_plain(text[i])) {
            /* A hexadecimal escape would take in the digits that follow it. */
            bytes_printf(out, "\\%03o", (uint8_t)text[i]);
        } else {
            bytes_puts(out, text[i] == '"' || text[i] == '\\' || may_be_trigraph ? "\\" : "");
            bytes_append(out, &text[i], 1);
        }
    }
    bytes_puts(out, "\"");
}

static bool means_something_in_comment(const char pair[2]) {
    return memcmp(pair, "*/", 2) == 0 || memcmp(pair, "/*", 2) == 0 || memcmp(pair, "??", 2) == 0;
}

void c_append_comment(bytes *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (!is_plain(text[i])) {
            bytes_printf(out, "\\x%02X", (uint8_t)text[i]);
        } else {
            bytes_puts(out, i > 0 && means_something_in_comment(&text[i - 1]) ? "\\" : "");
            bytes_append(out, &text[i], 1);
        }
    }
}

static bool is_letter_or_digit(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9');
}

void c_append_words(bytes *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (is_letter_or_digit(text[i])) {
            bytes_puts(out, i == 0 || !is_letter_or_digit(text[i - 1]) ? "_" : "");
            bytes_append(out, &text[i], 1);
        }
    }
}

void c_append_float(bytes *out, float value) {
    if (!isfinite(value)) {
        bytes_printf(out, "%s%s", signbit(value) ? "-" : "", isnan(value) ? "NAN" : "INFINITY");
        return;
    }
    size_t start = out->size;
    json_append_shortest(out, value, true);
    if (!out->failed) {
        bytes_puts(out, strpbrk(bytes_text(out) + start, ".e") ? "f" : ".0f");
    }
}
