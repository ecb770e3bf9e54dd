/* The values of built-in functions, for constant folding and for running a shader. */
#include "glsl/parse/fold.h"

#include <math.h>

static const float pi = 3.14159265358979323846f;

static float clamp(float x, float low, float high) {
    if (x > low) {
        return x > high ? high : x;
    }
    return low;
}

static float smoothstep(float low, float high, float x) {
    float t = clamp((x - low) / (high - low), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

static float operand_at(const glsl_expression *call, uint32_t operand, uint32_t index) {
    return operand < call->operand_count ? glsl_component(call->operands[operand], index).f : 0.0f;
}

bool glsl_fold_is_undefined(const glsl_expression *call, uint32_t index) {
    if (call->builtin > GLSL_FN_SMOOTHSTEP) {
        return false;
    }
    float x = operand_at(call, 0, index);
    float y = operand_at(call, 1, index);
    switch (call->builtin) {
    case GLSL_FN_ASIN:
    case GLSL_FN_ACOS:
        return fabsf(x) > 1.0f;
    case GLSL_FN_ATAN:
        return call->operand_count == 2 && x == 0.0f && y == 0.0f;
    case GLSL_FN_POW:
        return x < 0.0f || (x == 0.0f && y <= 0.0f);
    case GLSL_FN_LOG:
    case GLSL_FN_LOG2:
    case GLSL_FN_INVERSESQRT:
        return x <= 0.0f;
    case GLSL_FN_SQRT:
        return x < 0.0f;
    case GLSL_FN_CLAMP:
        return y > operand_at(call, 2, index);
    case GLSL_FN_SMOOTHSTEP:
        return x >= y;
    default:
        return false;
    }
}

/* The functions that work on each component alone. */
static float fold_component(const glsl_expression *call, uint32_t index) {
    if (glsl_fold_is_undefined(call, index)) {
        return 0.0f;
    }
    float x = operand_at(call, 0, index);
    float y = operand_at(call, 1, index);
    float z = operand_at(call, 2, index);
    switch (call->builtin) {
    case GLSL_FN_RADIANS:
        return x * (pi / 180.0f);
    case GLSL_FN_DEGREES:
        return x * (180.0f / pi);
    case GLSL_FN_SIN:
        return sinf(x);
    case GLSL_FN_COS:
        return cosf(x);
    case GLSL_FN_TAN:
        return tanf(x);
    case GLSL_FN_ASIN:
        return asinf(x);
    case GLSL_FN_ACOS:
        return acosf(x);
    case GLSL_FN_ATAN:
        return call->operand_count == 1 ? atanf(x) : atan2f(x, y);
    case GLSL_FN_POW:
        return powf(x, y);
    case GLSL_FN_EXP:
        return expf(x);
    case GLSL_FN_LOG:
        return logf(x);
    case GLSL_FN_EXP2:
        return exp2f(x);
    case GLSL_FN_LOG2:
        return logf(x) / logf(2.0f);
    case GLSL_FN_SQRT:
        return sqrtf(x);
    case GLSL_FN_INVERSESQRT:
        return 1.0f / sqrtf(x);
    case GLSL_FN_ABS:
        return fabsf(x);
    case GLSL_FN_SIGN:
        return (float)((x > 0.0f) - (x < 0.0f));
    case GLSL_FN_FLOOR:
        return floorf(x);
    case GLSL_FN_CEIL:
        return ceilf(x);
    case GLSL_FN_FRACT:
        return x - floorf(x);
    case GLSL_FN_MOD:
        return x - y * floorf(x / y);
    case GLSL_FN_MIN:
        return y < x ? y : x;
    case GLSL_FN_MAX:
        return x < y ? y : x;
    case GLSL_FN_CLAMP:
        return clamp(x, y, z);
    case GLSL_FN_MIX:
        return x * (1.0f - z) + y * z;
    case GLSL_FN_STEP:
        return y < x ? 0.0f : 1.0f;
    case GLSL_FN_SMOOTHSTEP:
        return smoothstep(x, y, z);
    case GLSL_FN_MATRIX_COMP_MULT:
        return x * y;
    default:
        return 0.0f; /* The derivative of a constant. */
    }
}

static float dot(const glsl_scalar *a, const glsl_scalar *b, unsigned size) {
    float sum = 0.0f;
    for (unsigned i = 0; i < size; i++) {
        sum += a[i].f * b[i].f;
    }
    return sum;
}

static float distance(const glsl_scalar *a, const glsl_scalar *b, unsigned size) {
    glsl_scalar difference[4] = {0};
    for (unsigned i = 0; i < size; i++) {
        difference[i].f = a[i].f - b[i].f;
    }
    return sqrtf(dot(difference, difference, size));
}

static float refract(float incident, float normal, float cosine, float eta) {
    float k = 1.0f - eta * eta * (1.0f - cosine * cosine);
    return k < 0.0f ? 0.0f : eta * incident - (eta * cosine + sqrtf(k)) * normal;
}

/* Component `i` of the functions from length to refract. */
static float fold_geometric(const glsl_expression *call, uint32_t i) {
    unsigned size = call->operands[0]->type.rows;
    const glsl_scalar *a = call->operands[0]->value;
    const glsl_scalar *b = call->operands[call->operand_count > 1 ? 1 : 0]->value;
    const glsl_scalar *c = call->operands[call->operand_count - 1]->value;
    float length = sqrtf(dot(a, a, size));
    switch (call->builtin) {
    case GLSL_FN_LENGTH:
        return length;
    case GLSL_FN_DISTANCE:
        return distance(a, b, size);
    case GLSL_FN_DOT:
        return dot(a, b, size);
    case GLSL_FN_CROSS:
        return a[(i + 1) % 3].f * b[(i + 2) % 3].f - b[(i + 1) % 3].f * a[(i + 2) % 3].f;
    case GLSL_FN_NORMALIZE:
        return length != 0.0f ? a[i].f / length : 0.0f;
    case GLSL_FN_FACEFORWARD:
        return dot(c, b, size) < 0.0f ? a[i].f : -a[i].f;
    case GLSL_FN_REFLECT:
        return a[i].f - 2.0f * dot(b, a, size) * b[i].f;
    default:
        return refract(a[i].f, b[i].f, dot(b, a, size), c->f);
    }
}

/* Component `i` of the functions from lessThan to not. */
static bool fold_relational(const glsl_expression *call, uint32_t i) {
    const glsl_expression *first = call->operands[0];
    if (call->operand_count == 2) {
        return glsl_fold_comparison(glsl_relation(call->builtin), first->type.base, first->value[i],
                                    call->operands[1]->value[i]);
    }
    if (call->builtin == GLSL_FN_NOT) {
        return !first->value[i].i;
    }
    int true_count = 0;
    for (unsigned k = 0; k < first->type.rows; k++) {
        true_count += first->value[k].i;
    }
    return call->builtin == GLSL_FN_ANY ? true_count > 0 : true_count == first->type.rows;
}

void glsl_fold_builtin(const glsl_expression *call, glsl_scalar *result) {
    if (glsl_fold_builtin_of_300(call, result)) {
        return;
    }
    for (uint32_t i = 0; i < glsl_type_scalars(call->type); i++) {
        if (call->type.base == GLSL_BOOL) {
            result[i].i = fold_relational(call, i);
        } else if (call->builtin >= GLSL_FN_LENGTH && call->builtin <= GLSL_FN_REFRACT) {
            result[i].f = fold_geometric(call, i);
        } else {
            result[i].f = fold_component(call, i);
        }
    }
}
