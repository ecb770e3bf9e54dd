#include "spector/base64.h"

#include <string.h>

enum {
    NOT_A_DIGIT = 0xFF
};

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(bytes *out, const void *data, size_t size) {
    const uint8_t *in = data;
    char *text = size ? bytes_extend(out, (size + 2) / 3 * 4) : NULL;
    for (size_t at = 0; text && at < size; at += 3, text += 4) {
        bool has_second = at + 1 < size;
        bool has_third = at + 2 < size;
        uint32_t group = in[at] << 16 | (has_second ? in[at + 1] << 8 : 0) | (has_third ? in[at + 2] : 0);
        text[0] = digits[group >> 18];
        text[1] = digits[group >> 12 & 63];
        text[2] = has_second ? digits[group >> 6 & 63] : '=';
        text[3] = has_third ? digits[group & 63] : '=';
    }
}

bool base64_decode(bytes *out, const char *text, size_t length) {
    uint8_t values[256];
    memset(values, NOT_A_DIGIT, sizeof values);
    for (uint8_t value = 0; digits[value]; value++) {
        values[(uint8_t)digits[value]] = value;
    }
    for (int padding = 0; padding < 2 && length > 0 && text[length - 1] == '='; padding++) {
        length--;
    }
    if (length % 4 == 1 || !bytes_reserve(out, length / 4 * 3 + 2)) {
        return false;
    }
    char *data = out->data + out->size;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t at = 0; at < length; at++) {
        uint8_t value = values[(uint8_t)text[at]];
        if (value == NOT_A_DIGIT) {
            return false;
        }
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *data++ = (char)(bits >> bit_count);
        }
    }
    out->size = (size_t)(data - out->data);
    return true;
}
