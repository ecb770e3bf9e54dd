/* The values of the built-in functions and overloads that GLSL ES 3.00 adds. */
#include "glsl/parse/fold.h"

#include <math.h>

static float round_to_even(float x) {
    float rounded = roundf(x);
    return fabsf(x - truncf(x)) == 0.5f ? 2.0f * roundf(x / 2.0f) : rounded;
}

/* The functions from sinh to uintBitsToFloat. */
static glsl_scalar fold_component(glsl_builtin_function function, glsl_scalar operand) {
    float x = operand.f;
    switch (function) {
    case GLSL_FN_SINH:
        return (glsl_scalar){.f = sinhf(x)};
    case GLSL_FN_COSH:
        return (glsl_scalar){.f = coshf(x)};
    case GLSL_FN_TANH:
        return (glsl_scalar){.f = tanhf(x)};
    case GLSL_FN_ASINH:
        return (glsl_scalar){.f = asinhf(x)};
    case GLSL_FN_ACOSH:
        return (glsl_scalar){.f = x < 1.0f ? 0.0f : acoshf(x)};
    case GLSL_FN_ATANH:
        return (glsl_scalar){.f = fabsf(x) >= 1.0f ? 0.0f : atanhf(x)};
    case GLSL_FN_TRUNC:
        return (glsl_scalar){.f = truncf(x)};
    case GLSL_FN_ROUND:
        return (glsl_scalar){.f = roundf(x)};
    case GLSL_FN_ROUND_EVEN:
        return (glsl_scalar){.f = round_to_even(x)};
    case GLSL_FN_ISNAN:
        return (glsl_scalar){.i = isnan(x) != 0};
    case GLSL_FN_ISINF:
        return (glsl_scalar){.i = isinf(x) != 0};
    default:
        return operand; /* The same bits. */
    }
}

static glsl_scalar pick(glsl_operator op, glsl_base base, glsl_scalar a, glsl_scalar b) {
    return glsl_fold_comparison(op, base, a, b) ? a : b;
}

/* abs, sign, min, max and clamp. */
static glsl_scalar fold_integer(const glsl_expression *call, uint32_t index) {
    glsl_base base = call->type.base;
    glsl_scalar x = glsl_component(call->operands[0], index);
    glsl_scalar y = glsl_component(call->operands[call->operand_count > 1], index);
    glsl_scalar z = glsl_component(call->operands[call->operand_count - 1], index);
    switch (call->builtin) {
    case GLSL_FN_ABS:
        return (glsl_scalar){.u = x.i < 0 ? 0u - x.u : x.u};
    case GLSL_FN_SIGN:
        return (glsl_scalar){.i = (x.i > 0) - (x.i < 0)};
    case GLSL_FN_MIN:
        return pick(GLSL_LESS, base, x, y);
    case GLSL_FN_MAX:
        return pick(GLSL_GREATER, base, x, y);
    default:
        if (glsl_fold_comparison(GLSL_GREATER, base, y, z)) {
            return (glsl_scalar){0};
        }
        return pick(GLSL_LESS, base, pick(GLSL_GREATER, base, x, y), z);
    }
}

/* Rounds to the nearest, and a tie to even. */
static uint32_t half_from_float(glsl_scalar value) {
    uint32_t sign = (value.u >> 16) & 0x8000;
    float magnitude = fabsf(value.f);
    if (isnan(magnitude)) {
        return 0x7FFF;
    }
    if (magnitude >= 65520.0f) {
        return sign | 0x7C00;
    }
    int exponent = magnitude < 0x1p-14f ? -14 : ilogbf(magnitude);
    uint32_t steps = (uint32_t)round_to_even(ldexpf(magnitude, 10 - exponent));
    return sign | (((uint32_t)(exponent + 14) << 10) + steps);
}

static float float_from_half(uint32_t half) {
    int exponent = (int)(half >> 10) & 31;
    uint32_t fraction = half & 1023;
    float magnitude =
        exponent ? ldexpf((float)(fraction + 1024), exponent - 25) : ldexpf((float)fraction, -24);
    if (exponent == 31) {
        magnitude = fraction ? NAN : INFINITY;
    }
    return half & 0x8000 ? -magnitude : magnitude;
}

static uint32_t pack(glsl_builtin_function function, glsl_scalar value) {
    if (function == GLSL_FN_PACK_HALF) {
        return half_from_float(value);
    }
    bool is_signed = function == GLSL_FN_PACK_SNORM;
    float clamped = fminf(fmaxf(value.f, is_signed ? -1.0f : 0.0f), 1.0f);
    return (uint16_t)(int32_t)roundf(clamped * (is_signed ? 32767.0f : 65535.0f));
}

static float unpack(glsl_builtin_function function, uint16_t bits) {
    if (function == GLSL_FN_UNPACK_HALF) {
        return float_from_half(bits);
    }
    return function == GLSL_FN_UNPACK_SNORM ? fmaxf((float)(int16_t)bits / 32767.0f, -1.0f)
                                            : (float)bits / 65535.0f;
}

typedef struct square {
    unsigned size;
    float at[4][4]; /* By column and row. */
} square;

static square square_of(const glsl_expression *operand) {
    square matrix = {.size = operand->type.rows};
    for (unsigned i = 0; i < matrix.size * matrix.size; i++) {
        matrix.at[i / matrix.size][i % matrix.size] = operand->value[i].f;
    }
    return matrix;
}

static float determinant(const square *matrix);

static float cofactor(const square *matrix, unsigned column, unsigned row) {
    square rest = {.size = matrix->size - 1};
    for (unsigned c = 0; c < rest.size; c++) {
        for (unsigned r = 0; r < rest.size; r++) {
            rest.at[c][r] = matrix->at[c + (c >= column)][r + (r >= row)];
        }
    }
    return (column + row) % 2 ? -determinant(&rest) : determinant(&rest);
}

static float determinant(const square *matrix) {
    if (matrix->size == 1) {
        return matrix->at[0][0];
    }
    float sum = 0.0f;
    for (unsigned column = 0; column < matrix->size; column++) {
        sum += matrix->at[column][0] * cofactor(matrix, column, 0);
    }
    return sum;
}

/* One scalar of the functions from outerProduct to inverse. */
static float fold_matrix(const glsl_expression *call, uint32_t index) {
    const glsl_expression *first = call->operands[0];
    unsigned column = index / call->type.rows;
    unsigned row = index % call->type.rows;
    if (call->builtin == GLSL_FN_OUTER_PRODUCT) {
        return first->value[row].f * call->operands[1]->value[column].f;
    }
    if (call->builtin == GLSL_FN_TRANSPOSE) {
        return first->value[row * first->type.rows + column].f;
    }
    square matrix = square_of(first);
    float whole = determinant(&matrix);
    if (call->builtin == GLSL_FN_DETERMINANT) {
        return whole;
    }
    return whole != 0.0f ? cofactor(&matrix, row, column) / whole : 0.0f;
}

static glsl_scalar fold_scalar(const glsl_expression *call, uint32_t index) {
    glsl_builtin_function function = call->builtin;
    const glsl_scalar *first = call->operands[0]->value;
    if (function >= GLSL_FN_OUTER_PRODUCT) {
        return (glsl_scalar){.f = fold_matrix(call, index)};
    }
    if (function >= GLSL_FN_PACK_SNORM) {
        return (glsl_scalar){.u = pack(function, first[0]) | pack(function, first[1]) << 16};
    }
    if (function >= GLSL_FN_UNPACK_SNORM) {
        return (glsl_scalar){.f = unpack(function, (uint16_t)(first->u >> (16 * index)))};
    }
    if (function >= GLSL_FN_SINH) {
        return fold_component(function, first[index]);
    }
    if (function == GLSL_FN_MIX) {
        return call->operands[call->operands[2]->value[index].i]->value[index];
    }
    return fold_integer(call, index);
}

bool glsl_fold_builtin_of_300(const glsl_expression *call, glsl_scalar *result) {
    bool selects = call->builtin == GLSL_FN_MIX && call->operands[2]->type.base == GLSL_BOOL;
    if (call->builtin < GLSL_FN_SINH && call->type.base != GLSL_INT && call->type.base != GLSL_UINT &&
        !selects) {
        return false;
    }
    for (uint32_t i = 0; i < glsl_type_scalars(call->type); i++) {
        result[i] = fold_scalar(call, i);
    }
    return true;
}
