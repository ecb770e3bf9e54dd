/* ES 3.0, 3.7.2 and 4.3.2. */
#include "webgl/images/packing.h"

#include "base/bytes.h"
#include "webgl/images/pixels.h"

#include <string.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_BITS_WITHOUT_SIGN = 15,
};

static const struct format_row {
    uint32_t format;
    uint32_t channels;
    bool is_integer;
} format_rows[] = {
    {GL_RGBA, WEBGL_RGBA},
    {GL_RGB, WEBGL_RGB},
    {GL_RG, WEBGL_RED | WEBGL_GREEN},
    {GL_RED, WEBGL_RED},
    {GL_ALPHA, WEBGL_ALPHA},
    {GL_RGBA_INTEGER, WEBGL_RGBA, true},
    {GL_RGB_INTEGER, WEBGL_RGB, true},
    {GL_RG_INTEGER, WEBGL_RED | WEBGL_GREEN, true},
    {GL_RED_INTEGER, WEBGL_RED, true},
};

/* The types that give each channel an element of its own. */
static const struct element_row {
    uint32_t type;
    bool is_integer;
    packed_number number;
    uint8_t bits;
} element_rows[] = {
    {GL_UNSIGNED_BYTE, false, PACKED_NORMALIZED, 8},
    {GL_UNSIGNED_SHORT, false, PACKED_NORMALIZED, 16},
    {GL_FLOAT, false, PACKED_FLOAT, 32},
    {GL_HALF_FLOAT, false, PACKED_FLOAT, 16},
    {GL_HALF_FLOAT_OES, false, PACKED_FLOAT, 16},
    {GL_BYTE, true, PACKED_INT, 8},
    {GL_SHORT, true, PACKED_INT, 16},
    {GL_INT, true, PACKED_INT, 32},
    {GL_UNSIGNED_BYTE, true, PACKED_UINT, 8},
    {GL_UNSIGNED_SHORT, true, PACKED_UINT, 16},
    {GL_UNSIGNED_INT, true, PACKED_UINT, 32},
};

/* The types that hold a whole pixel in one element. */
static const struct word_row {
    uint32_t format;
    uint32_t type;
    pixel_packing packing;
} word_rows[] = {
    {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, {2, PACKED_NORMALIZED, {5, 6, 5}, {11, 5, 0}}},
    {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, {2, PACKED_NORMALIZED, {4, 4, 4, 4}, {12, 8, 4, 0}}},
    {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, {2, PACKED_NORMALIZED, {5, 5, 5, 1}, {11, 6, 1, 0}}},
    {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, {4, PACKED_NORMALIZED, {10, 10, 10, 2}, {0, 10, 20, 30}}},
    {GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV, {4, PACKED_UINT, {10, 10, 10, 2}, {0, 10, 20, 30}}},
    {GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, {4, PACKED_FLOAT, {11, 11, 10}, {0, 11, 22}}},
};

static pixel_packing packing_of_elements(uint32_t channels, const struct element_row *element) {
    pixel_packing packing = {.number = element->number};
    for (uint32_t channel = 0; channel < 4; channel++) {
        if (channels >> channel & 1) {
            packing.bits[channel] = element->bits;
            packing.offsets[channel] = (uint8_t)(packing.size * 8);
            packing.size += element->bits / 8;
        }
    }
    return packing;
}

pixel_packing packing_of(uint32_t format, uint32_t type) {
    for (size_t i = 0; i < COUNT_OF(format_rows); i++) {
        for (size_t j = 0; format_rows[i].format == format && j < COUNT_OF(element_rows); j++) {
            if (element_rows[j].type == type && element_rows[j].is_integer == format_rows[i].is_integer) {
                return packing_of_elements(format_rows[i].channels, &element_rows[j]);
            }
        }
    }
    for (size_t i = 0; i < COUNT_OF(word_rows); i++) {
        if (word_rows[i].format == format && word_rows[i].type == type) {
            return word_rows[i].packing;
        }
    }
    return (pixel_packing){0};
}

static uint32_t all_ones(uint32_t bits) {
    return UINT32_MAX >> (32 - bits);
}

/* No channel crosses the border between two 32-bit words. */
static uint32_t field_of(const pixel_packing *packing, const uint32_t words[4], uint32_t channel) {
    uint32_t offset = packing->offsets[channel];
    return words[offset / 32] >> offset % 32 & all_ones(packing->bits[channel]);
}

/* A float of 10 or 11 bits is a half without its sign and its lowest bits. */
static float float_from_field(uint32_t field, uint32_t bits) {
    if (bits < 32) {
        return pixels_half_to_float(
            (uint16_t)(bits == 16 ? field : field << (HALF_BITS_WITHOUT_SIGN - bits)));
    }
    float value;
    memcpy(&value, &field, sizeof value);
    return value;
}

double packing_value(const pixel_packing *packing, const uint8_t *pixel, uint32_t channel, double one) {
    uint32_t words[4] = {0};
    memcpy(words, pixel, packing->size);
    uint32_t field = field_of(packing, words, channel);
    uint32_t bits = packing->bits[channel];
    switch (packing->number) {
    case PACKED_NORMALIZED:
        return one * field / all_ones(bits);
    case PACKED_FLOAT:
        return one * float_from_field(field, bits);
    case PACKED_INT:
        return field >> (bits - 1) ? (double)field - all_ones(bits) - 1 : field;
    default:
        return field;
    }
}

bool packing_narrows(const pixel_packing *from, const pixel_packing *to) {
    bool narrows = to->size > 0 && to->number == from->number;
    for (uint32_t channel = 0; channel < 4; channel++) {
        narrows &= to->bits[channel] <= from->bits[channel];
    }
    return narrows;
}

static uint32_t narrow_field(packed_number number, uint32_t field, uint32_t from_bits, uint32_t to_bits) {
    if (number == PACKED_NORMALIZED) {
        return field >> (from_bits - to_bits);
    }
    if (number != PACKED_FLOAT || to_bits == from_bits) {
        return field & all_ones(to_bits);
    }
    uint32_t half = pixels_half_from_float(float_from_field(field, from_bits));
    if (to_bits == 16) {
        return half;
    }
    return half & HALF_SIGN ? 0 : half >> (HALF_BITS_WITHOUT_SIGN - to_bits);
}

void packing_convert(const pixel_packing *from, const pixel_packing *to, uint8_t *pixels, size_t count) {
    if (memcmp(from->bits, to->bits, sizeof from->bits) == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t source[4] = {0};
        uint32_t packed[4] = {0};
        memcpy(source, pixels + i * from->size, from->size);
        for (uint32_t channel = 0; channel < 4; channel++) {
            if (to->bits[channel]) {
                uint32_t field = narrow_field(to->number, field_of(from, source, channel),
                                              from->bits[channel], to->bits[channel]);
                packed[to->offsets[channel] / 32] |= field << to->offsets[channel] % 32;
            }
        }
        memcpy(pixels + i * to->size, packed, to->size);
    }
}
