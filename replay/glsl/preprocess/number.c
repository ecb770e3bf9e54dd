/* The values of literals. strtof is no use here: it follows the locale, and rounds unlike the browser. */
#include "glsl/preprocess/lexer.h"

#include <float.h>
#include <math.h>

static const glsl_number malformed = {.base = GLSL_VOID};

/* 16 or more for what is not a digit. */
static unsigned digit_value(char c) {
    if (c >= '0' && c <= '9') {
        return (unsigned)(c - '0');
    }
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a') + 10 : 16;
}

static glsl_number read_integer(const char *c, const char *end, unsigned radix) {
    glsl_number number = {.base = c < end ? GLSL_INT : GLSL_VOID};
    uint64_t value = 0;
    for (; c < end; c++) {
        if (digit_value(*c) >= radix) {
            return malformed;
        }
        value = value * radix + digit_value(*c);
        if (value > UINT32_MAX) {
            value = UINT32_MAX;
            number.overflows = true;
        }
    }
    number.value.i = (int32_t)(uint32_t)value;
    return number;
}

/* Reads what follows the `e`. */
static bool read_exponent(const char *c, const char *end, int *exponent) {
    enum {
        FAR_OUT_OF_RANGE = 10000
    };
    bool negative = c < end && *c == '-';
    c += c < end && (*c == '-' || *c == '+');
    glsl_number digits = read_integer(c, end, 10);
    uint32_t magnitude = (uint32_t)digits.value.i;
    *exponent = (magnitude > FAR_OUT_OF_RANGE ? FAR_OUT_OF_RANGE : (int)magnitude) * (negative ? -1 : 1);
    return digits.base == GLSL_INT;
}

static double power_of_ten(int exponent) {
    static const double reciprocals[] = {1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9};
    return exponent <= 0 && -exponent < (int)COUNT_OF(reciprocals) ? reciprocals[-exponent]
                                                                   : pow(10.0, exponent);
}

/* Like the browser, this keeps the leading digits that fit in 32 bits and turns denormals into zero. */
static glsl_number read_float(const char *c, const char *end) {
    uint32_t digits = 0;
    int scale = 0;
    bool after_point = false;
    for (; c < end && *c != 'e' && *c != 'E'; c++) {
        if (*c == '.' && !after_point) {
            after_point = true;
        } else if (*c < '0' || *c > '9') {
            return malformed;
        } else if (digits <= (UINT32_MAX - 9) / 10) {
            digits = digits * 10 + (unsigned)(*c - '0');
            scale -= after_point;
        } else {
            scale += !after_point;
        }
    }
    int exponent = 0;
    if (c < end && !read_exponent(c + 1, end, &exponent)) {
        return malformed;
    }
    double value = digits ? digits * power_of_ten(scale + exponent) : 0.0;
    glsl_number number = {.base = GLSL_FLOAT, .overflows = value > FLT_MAX};
    if (number.overflows) {
        number.value.f = INFINITY;
    } else if (value >= FLT_MIN) {
        number.value.f = (float)value;
    }
    return number;
}

static bool is_hexadecimal(const char *text, const char *end) {
    return end - text > 1 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

static glsl_number read_unsuffixed(const char *text, const char *end) {
    if (is_hexadecimal(text, end)) {
        return read_integer(text + 2, end, 16);
    }
    for (const char *c = text; c < end; c++) {
        if (*c < '0' || *c > '9') {
            return read_float(text, end);
        }
    }
    return read_integer(text, end, text[0] == '0' ? 8 : 10);
}

glsl_number glsl_read_number(const glsl_context *context, const glsl_token *token) {
    const char *end = token->text + token->length;
    bool is_unsigned = end[-1] == 'u' || end[-1] == 'U';
    bool is_float = (end[-1] == 'f' || end[-1] == 'F') && !is_hexadecimal(token->text, end);
    if ((!is_unsigned && !is_float) || !glsl_is_300(context)) {
        return read_unsuffixed(token->text, end);
    }
    glsl_number number = read_unsuffixed(token->text, end - 1);
    if (number.base != (is_float ? GLSL_FLOAT : GLSL_INT)) {
        return malformed;
    }
    number.base = is_float ? GLSL_FLOAT : GLSL_UINT;
    return number;
}
