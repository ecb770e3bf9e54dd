/*
 * The built-in functions of chapter 8 in both versions. fetches.c has the overloads of 3.00's fetches.
 * A signature is a letter for the result and one for each parameter:
 *
 *   g        float or vecN         f 2 3 4   float, vec2, vec3, vec4
 *   v i b    vecN, ivecN, bvecN    B         bool
 *   m        matN                  s c       sampler2D, samplerCube
 *   I U Q    like g, of int, uint and bool   u j k     uvecN, int, uint
 *
 * These take their sizes from the first two arguments:
 *
 *   G        float or any vec      M T       any matrix, and its transpose
 *   x y      any two vecs          O         their outer product
 *
 * N is the same throughout one signature.
 */
#include "glsl/parse/parser.h"

#include <pthread.h>
#include <string.h>

typedef struct builtin_form {
    const char *name;
    const char *signatures; /* Separated by spaces. */
    uint32_t extension;
} builtin_form;

typedef struct glsl_builtin {
    builtin_form common; /* For the vertex stage, and for the fragment stage unless it has its own. */
    builtin_form fragment;
    const char *more_in_300;
} glsl_builtin;

#define DERIVATIVE(name)                                                                                     \
    {                                                                                                        \
        .fragment = { name, "gg", GLSL_OES_STANDARD_DERIVATIVES }                                            \
    }
#define LOD(name, signatures)                                                                                \
    {                                                                                                        \
        {name, signatures}, {                                                                                \
            name "EXT", signatures, GLSL_EXT_SHADER_TEXTURE_LOD                                              \
        }                                                                                                    \
    }
#define GRADIENT(name, signatures)                                                                           \
    {                                                                                                        \
        .fragment = { name, signatures, GLSL_EXT_SHADER_TEXTURE_LOD }                                        \
    }
#define INTERPOLATION(name, signatures)                                                                      \
    {                                                                                                        \
        .fragment = { name, signatures, GLSL_OES_MULTISAMPLE_INTERPOLATION }                                 \
    }

static const glsl_builtin builtins[GLSL_FN_COUNT] = {
    [GLSL_FN_RADIANS] = {{"radians", "gg"}},
    [GLSL_FN_DEGREES] = {{"degrees", "gg"}},
    [GLSL_FN_SIN] = {{"sin", "gg"}},
    [GLSL_FN_COS] = {{"cos", "gg"}},
    [GLSL_FN_TAN] = {{"tan", "gg"}},
    [GLSL_FN_ASIN] = {{"asin", "gg"}},
    [GLSL_FN_ACOS] = {{"acos", "gg"}},
    [GLSL_FN_ATAN] = {{"atan", "gg ggg"}},
    [GLSL_FN_POW] = {{"pow", "ggg"}},
    [GLSL_FN_EXP] = {{"exp", "gg"}},
    [GLSL_FN_LOG] = {{"log", "gg"}},
    [GLSL_FN_EXP2] = {{"exp2", "gg"}},
    [GLSL_FN_LOG2] = {{"log2", "gg"}},
    [GLSL_FN_SQRT] = {{"sqrt", "gg"}},
    [GLSL_FN_INVERSESQRT] = {{"inversesqrt", "gg"}},
    [GLSL_FN_ABS] = {{"abs", "gg"}, .more_in_300 = "II"},
    [GLSL_FN_SIGN] = {{"sign", "gg"}, .more_in_300 = "II"},
    [GLSL_FN_FLOOR] = {{"floor", "gg"}},
    [GLSL_FN_CEIL] = {{"ceil", "gg"}},
    [GLSL_FN_FRACT] = {{"fract", "gg"}},
    [GLSL_FN_MOD] = {{"mod", "ggg ggf"}},
    [GLSL_FN_MIN] = {{"min", "ggg ggf"}, .more_in_300 = "III IIj UUU UUk"},
    [GLSL_FN_MAX] = {{"max", "ggg ggf"}, .more_in_300 = "III IIj UUU UUk"},
    [GLSL_FN_CLAMP] = {{"clamp", "gggg ggff"}, .more_in_300 = "IIII IIjj UUUU UUkk"},
    [GLSL_FN_MIX] = {{"mix", "gggg gggf"}, .more_in_300 = "gggQ"},
    [GLSL_FN_STEP] = {{"step", "ggg gfg"}},
    [GLSL_FN_SMOOTHSTEP] = {{"smoothstep", "gggg gffg"}},
    [GLSL_FN_LENGTH] = {{"length", "fg"}},
    [GLSL_FN_DISTANCE] = {{"distance", "fgg"}},
    [GLSL_FN_DOT] = {{"dot", "fgg"}},
    [GLSL_FN_CROSS] = {{"cross", "333"}},
    [GLSL_FN_NORMALIZE] = {{"normalize", "gg"}},
    [GLSL_FN_FACEFORWARD] = {{"faceforward", "gggg"}},
    [GLSL_FN_REFLECT] = {{"reflect", "ggg"}},
    [GLSL_FN_REFRACT] = {{"refract", "gggf"}},
    [GLSL_FN_MATRIX_COMP_MULT] = {{"matrixCompMult", "mmm"}, .more_in_300 = "MMM"},
    [GLSL_FN_LESS_THAN] = {{"lessThan", "bvv bii"}, .more_in_300 = "buu"},
    [GLSL_FN_LESS_THAN_EQUAL] = {{"lessThanEqual", "bvv bii"}, .more_in_300 = "buu"},
    [GLSL_FN_GREATER_THAN] = {{"greaterThan", "bvv bii"}, .more_in_300 = "buu"},
    [GLSL_FN_GREATER_THAN_EQUAL] = {{"greaterThanEqual", "bvv bii"}, .more_in_300 = "buu"},
    [GLSL_FN_EQUAL] = {{"equal", "bvv bii bbb"}, .more_in_300 = "buu"},
    [GLSL_FN_NOT_EQUAL] = {{"notEqual", "bvv bii bbb"}, .more_in_300 = "buu"},
    [GLSL_FN_ANY] = {{"any", "Bb"}},
    [GLSL_FN_ALL] = {{"all", "Bb"}},
    [GLSL_FN_NOT] = {{"not", "bb"}},
    [GLSL_FN_DFDX] = DERIVATIVE("dFdx"),
    [GLSL_FN_DFDY] = DERIVATIVE("dFdy"),
    [GLSL_FN_FWIDTH] = DERIVATIVE("fwidth"),
    [GLSL_FN_SINH] = {{"sinh", "gg"}},
    [GLSL_FN_COSH] = {{"cosh", "gg"}},
    [GLSL_FN_TANH] = {{"tanh", "gg"}},
    [GLSL_FN_ASINH] = {{"asinh", "gg"}},
    [GLSL_FN_ACOSH] = {{"acosh", "gg"}},
    [GLSL_FN_ATANH] = {{"atanh", "gg"}},
    [GLSL_FN_TRUNC] = {{"trunc", "gg"}},
    [GLSL_FN_ROUND] = {{"round", "gg"}},
    [GLSL_FN_ROUND_EVEN] = {{"roundEven", "gg"}},
    [GLSL_FN_MODF] = {{"modf", "ggg"}},
    [GLSL_FN_ISNAN] = {{"isnan", "Qg"}},
    [GLSL_FN_ISINF] = {{"isinf", "Qg"}},
    [GLSL_FN_FLOAT_BITS_TO_INT] = {{"floatBitsToInt", "Ig"}},
    [GLSL_FN_FLOAT_BITS_TO_UINT] = {{"floatBitsToUint", "Ug"}},
    [GLSL_FN_INT_BITS_TO_FLOAT] = {{"intBitsToFloat", "gI"}},
    [GLSL_FN_UINT_BITS_TO_FLOAT] = {{"uintBitsToFloat", "gU"}},
    [GLSL_FN_UNPACK_SNORM] = {{"unpackSnorm2x16", "2k"}},
    [GLSL_FN_UNPACK_UNORM] = {{"unpackUnorm2x16", "2k"}},
    [GLSL_FN_UNPACK_HALF] = {{"unpackHalf2x16", "2k"}},
    [GLSL_FN_PACK_SNORM] = {{"packSnorm2x16", "k2"}},
    [GLSL_FN_PACK_UNORM] = {{"packUnorm2x16", "k2"}},
    [GLSL_FN_PACK_HALF] = {{"packHalf2x16", "k2"}},
    [GLSL_FN_OUTER_PRODUCT] = {{"outerProduct", "Oxy"}},
    [GLSL_FN_TRANSPOSE] = {{"transpose", "TM"}},
    [GLSL_FN_DETERMINANT] = {{"determinant", "fm"}},
    [GLSL_FN_INVERSE] = {{"inverse", "mm"}},
    [GLSL_FN_INTERPOLATE_AT_CENTROID] = INTERPOLATION("interpolateAtCentroid", "GG"),
    [GLSL_FN_INTERPOLATE_AT_SAMPLE] = INTERPOLATION("interpolateAtSample", "GGj"),
    [GLSL_FN_INTERPOLATE_AT_OFFSET] = INTERPOLATION("interpolateAtOffset", "GG2"),
    [GLSL_FN_TEXTURE_2D] = {{"texture2D", "4s2"}, {"texture2D", "4s2 4s2f"}},
    [GLSL_FN_TEXTURE_2D_PROJ] = {{"texture2DProj", "4s3 4s4"}, {"texture2DProj", "4s3 4s4 4s3f 4s4f"}},
    [GLSL_FN_TEXTURE_CUBE] = {{"textureCube", "4c3"}, {"textureCube", "4c3 4c3f"}},
    [GLSL_FN_TEXTURE_2D_LOD] = LOD("texture2DLod", "4s2f"),
    [GLSL_FN_TEXTURE_2D_PROJ_LOD] = LOD("texture2DProjLod", "4s3f 4s4f"),
    [GLSL_FN_TEXTURE_CUBE_LOD] = LOD("textureCubeLod", "4c3f"),
    [GLSL_FN_TEXTURE_2D_GRAD] = GRADIENT("texture2DGradEXT", "4s222"),
    [GLSL_FN_TEXTURE_2D_PROJ_GRAD] = GRADIENT("texture2DProjGradEXT", "4s322 4s422"),
    [GLSL_FN_TEXTURE_CUBE_GRAD] = GRADIENT("textureCubeGradEXT", "4c333"),
    [GLSL_FN_TEXTURE] = {{"texture"}},
    [GLSL_FN_TEXTURE_PROJ] = {{"textureProj"}},
    [GLSL_FN_TEXTURE_OFFSET] = {{"textureOffset"}},
    [GLSL_FN_TEXTURE_PROJ_OFFSET] = {{"textureProjOffset"}},
    [GLSL_FN_TEXTURE_LOD] = {{"textureLod"}},
    [GLSL_FN_TEXTURE_PROJ_LOD] = {{"textureProjLod"}},
    [GLSL_FN_TEXTURE_LOD_OFFSET] = {{"textureLodOffset"}},
    [GLSL_FN_TEXTURE_PROJ_LOD_OFFSET] = {{"textureProjLodOffset"}},
    [GLSL_FN_TEXTURE_GRAD] = {{"textureGrad"}},
    [GLSL_FN_TEXTURE_PROJ_GRAD] = {{"textureProjGrad"}},
    [GLSL_FN_TEXTURE_GRAD_OFFSET] = {{"textureGradOffset"}},
    [GLSL_FN_TEXTURE_PROJ_GRAD_OFFSET] = {{"textureProjGradOffset"}},
    [GLSL_FN_TEXEL_FETCH] = {{"texelFetch"}},
    [GLSL_FN_TEXEL_FETCH_OFFSET] = {{"texelFetchOffset"}},
    [GLSL_FN_TEXTURE_SIZE] = {{"textureSize"}},
};

static const builtin_form *form_in(const glsl_builtin *builtin, reel_stage stage) {
    return stage == REEL_FRAGMENT && builtin->fragment.name ? &builtin->fragment : &builtin->common;
}

enum {
    MOST_NAMES = 256
};

_Static_assert(2 * GLSL_FN_COUNT <= MOST_NAMES, "the index would have to grow");

static map builtins_by_hash = GLSL_FIXED_MAP(MOST_NAMES);

static void index_builtins(void) {
    for (glsl_builtin_function function = 0; function < GLSL_FN_COUNT; function++) {
        for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
            uint64_t hash = glsl_hash_text(glsl_builtin_function_name(function, stage));
            map_put(&builtins_by_hash, hash, (void *)&builtins[function]);
        }
    }
}

static bool is_in_version(glsl_builtin_function function, bool is_300) {
    bool is_fetch_of_100 = function >= GLSL_FN_TEXTURE_2D && function < GLSL_FN_TEXTURE;
    return function < GLSL_FN_SINH || is_fetch_of_100 != is_300;
}

static const glsl_builtin *look_up(const glsl_parser *parser, const glsl_name *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_builtins);
    const glsl_builtin *builtin = map_get(&builtins_by_hash, name->hash);
    if (!builtin || !is_in_version((glsl_builtin_function)(builtin - builtins), glsl_parses_300(parser))) {
        return NULL;
    }
    const char *text = form_in(builtin, parser->shader->stage)->name;
    return text && strcmp(text, name->text) == 0 ? builtin : NULL;
}

static const glsl_builtin *find_builtin(const glsl_parser *parser, glsl_name *name) {
    if (!name->builtin) {
        name->builtin = look_up(parser, name);
    }
    return name->builtin;
}

static unsigned at_least_two(unsigned size) {
    return size > 1 ? size : 2;
}

static glsl_type letter_type(char letter, unsigned size, const glsl_type *arguments) {
    unsigned vector_size = at_least_two(size);
    switch (letter) {
    case 'g':
        return glsl_basic_type(GLSL_FLOAT, size, 1);
    case 'v':
        return glsl_basic_type(GLSL_FLOAT, vector_size, 1);
    case 'i':
        return glsl_basic_type(GLSL_INT, vector_size, 1);
    case 'b':
        return glsl_basic_type(GLSL_BOOL, vector_size, 1);
    case 'm':
        return glsl_basic_type(GLSL_FLOAT, vector_size, vector_size);
    case 'B':
        return glsl_basic_type(GLSL_BOOL, 1, 1);
    case 's':
        return glsl_basic_type(GLSL_SAMPLER_2D, 1, 1);
    case 'c':
        return glsl_basic_type(GLSL_SAMPLER_CUBE, 1, 1);
    case 'f':
        return glsl_basic_type(GLSL_FLOAT, 1, 1);
    case 'I':
        return glsl_basic_type(GLSL_INT, size, 1);
    case 'U':
        return glsl_basic_type(GLSL_UINT, size, 1);
    case 'Q':
        return glsl_basic_type(GLSL_BOOL, size, 1);
    case 'u':
        return glsl_basic_type(GLSL_UINT, vector_size, 1);
    case 'j':
        return glsl_basic_type(GLSL_INT, 1, 1);
    case 'k':
        return glsl_basic_type(GLSL_UINT, 1, 1);
    case 'G':
        return glsl_basic_type(GLSL_FLOAT, arguments[0].rows, 1);
    case 'M':
        return glsl_basic_type(GLSL_FLOAT, arguments[0].rows, at_least_two(arguments[0].columns));
    case 'T':
        return glsl_basic_type(GLSL_FLOAT, arguments[0].columns, arguments[0].rows);
    case 'x':
        return glsl_basic_type(GLSL_FLOAT, at_least_two(arguments[0].rows), 1);
    case 'y':
        return glsl_basic_type(GLSL_FLOAT, at_least_two(arguments[1].rows), 1);
    case 'O':
        return glsl_basic_type(GLSL_FLOAT, arguments[0].rows, arguments[1].rows);
    default:
        return glsl_basic_type(GLSL_FLOAT, (unsigned)(letter - '0'), 1);
    }
}

static bool fits_signature(const char *parameters, const glsl_type *types, uint32_t count, unsigned size) {
    for (uint32_t i = 0; i < count; i++) {
        if (!glsl_type_equal(letter_type(parameters[i], size, types), types[i])) {
            return false;
        }
    }
    return true;
}

/* The result of the signature that takes these types, or void. */
static glsl_type match_signatures(const char *signatures, const glsl_type *types, uint32_t count) {
    unsigned size = 1;
    for (uint32_t i = 0; i < count; i++) {
        size = types[i].rows > size ? types[i].rows : size;
    }
    for (const char *signature = signatures; *signature;) {
        size_t length = 1;
        while (signature[length] > ' ') {
            length++;
        }
        if (length == count + 1 && fits_signature(signature + 1, types, count, size)) {
            return letter_type(signature[0], size, types);
        }
        signature += length + (signature[length] == ' ');
    }
    return glsl_basic_type(GLSL_VOID, 1, 1);
}

/* GLSL ES 3.00 has derivatives without an extension. */
static uint32_t extension_of(const glsl_parser *parser, const builtin_form *form) {
    return glsl_parses_300(parser) ? form->extension & ~(uint32_t)GLSL_WEBGL1_EXTENSIONS : form->extension;
}

const char *glsl_builtin_function_name(glsl_builtin_function function, reel_stage stage) {
    const char *name = form_in(&builtins[function], stage)->name;
    return name ? name : builtins[function].fragment.name;
}

bool glsl_match_builtin(glsl_parser *parser, glsl_name *name, const glsl_type *types, uint32_t count,
                        glsl_builtin_match *match) {
    const glsl_builtin *builtin = find_builtin(parser, name);
    if (!builtin) {
        return false;
    }
    const builtin_form *form = form_in(builtin, parser->shader->stage);
    match->function = (glsl_builtin_function)(builtin - builtins);
    match->extension = extension_of(parser, form);
    match->result = form->signatures ? match_signatures(form->signatures, types, count)
                                     : glsl_match_fetch(match->function, parser->shader->stage, types, count);
    if (match->result.base == GLSL_VOID && builtin->more_in_300 && glsl_parses_300(parser)) {
        match->result = match_signatures(builtin->more_in_300, types, count);
    }
    return match->result.base != GLSL_VOID;
}

/* The browser takes these names for those of extensions that WebGL lacks. */
static bool may_be_overloaded(glsl_builtin_function function) {
    return function == GLSL_FN_MIX || function == GLSL_FN_TEXTURE || function == GLSL_FN_TEXTURE_LOD ||
           function == GLSL_FN_TEXTURE_GRAD || function == GLSL_FN_TEXEL_FETCH ||
           function == GLSL_FN_TEXTURE_SIZE;
}

bool glsl_is_reserved_for_builtin(glsl_parser *parser, glsl_name *name) {
    const glsl_builtin *builtin = find_builtin(parser, name);
    return builtin && !may_be_overloaded((glsl_builtin_function)(builtin - builtins)) &&
           !(extension_of(parser, form_in(builtin, parser->shader->stage)) &
             ~parser->shader->extensions_enabled);
}
