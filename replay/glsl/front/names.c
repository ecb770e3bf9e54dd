/* Keeps one glsl_name for each distinct identifier, and knows which of them are keywords. */
#include "glsl/front/context.h"

#include <stdlib.h>
#include <xxhash.h>

/* GLSL ES 1.00 section 3.7. In the order of strcmp. */
static const glsl_word words[] = {
    {"asm", KEYWORD_RESERVED},
    {"attribute", KEYWORD_ATTRIBUTE},
    {"bool", KEYWORD_TYPE, GLSL_BOOL, 1, 1},
    {"break", KEYWORD_BREAK},
    {"bvec2", KEYWORD_TYPE, GLSL_BOOL, 2, 1},
    {"bvec3", KEYWORD_TYPE, GLSL_BOOL, 3, 1},
    {"bvec4", KEYWORD_TYPE, GLSL_BOOL, 4, 1},
    {"cast", KEYWORD_RESERVED},
    {"class", KEYWORD_RESERVED},
    {"const", KEYWORD_CONST},
    {"continue", KEYWORD_CONTINUE},
    {"default", KEYWORD_RESERVED},
    {"discard", KEYWORD_DISCARD},
    {"do", KEYWORD_DO},
    {"double", KEYWORD_RESERVED},
    {"dvec2", KEYWORD_RESERVED},
    {"dvec3", KEYWORD_RESERVED},
    {"dvec4", KEYWORD_RESERVED},
    {"else", KEYWORD_ELSE},
    {"enum", KEYWORD_RESERVED},
    {"extern", KEYWORD_RESERVED},
    {"external", KEYWORD_RESERVED},
    {"false", KEYWORD_BOOLEAN, 0},
    {"fixed", KEYWORD_RESERVED},
    {"flat", KEYWORD_RESERVED},
    {"float", KEYWORD_TYPE, GLSL_FLOAT, 1, 1},
    {"for", KEYWORD_FOR},
    {"fvec2", KEYWORD_RESERVED},
    {"fvec3", KEYWORD_RESERVED},
    {"fvec4", KEYWORD_RESERVED},
    {"goto", KEYWORD_RESERVED},
    {"half", KEYWORD_RESERVED},
    {"highp", KEYWORD_PRECISION, GLSL_HIGHP},
    {"hvec2", KEYWORD_RESERVED},
    {"hvec3", KEYWORD_RESERVED},
    {"hvec4", KEYWORD_RESERVED},
    {"if", KEYWORD_IF},
    {"in", KEYWORD_IN},
    {"inline", KEYWORD_RESERVED},
    {"inout", KEYWORD_INOUT},
    {"input", KEYWORD_RESERVED},
    {"int", KEYWORD_TYPE, GLSL_INT, 1, 1},
    {"interface", KEYWORD_RESERVED},
    {"invariant", KEYWORD_INVARIANT},
    {"ivec2", KEYWORD_TYPE, GLSL_INT, 2, 1},
    {"ivec3", KEYWORD_TYPE, GLSL_INT, 3, 1},
    {"ivec4", KEYWORD_TYPE, GLSL_INT, 4, 1},
    {"long", KEYWORD_RESERVED},
    {"lowp", KEYWORD_PRECISION, GLSL_LOWP},
    {"mat2", KEYWORD_TYPE, GLSL_FLOAT, 2, 2},
    {"mat3", KEYWORD_TYPE, GLSL_FLOAT, 3, 3},
    {"mat4", KEYWORD_TYPE, GLSL_FLOAT, 4, 4},
    {"mediump", KEYWORD_PRECISION, GLSL_MEDIUMP},
    {"namespace", KEYWORD_RESERVED},
    {"noinline", KEYWORD_RESERVED},
    {"out", KEYWORD_OUT},
    {"output", KEYWORD_RESERVED},
    {"packed", KEYWORD_RESERVED},
    {"precision", KEYWORD_DEFAULT_PRECISION},
    {"public", KEYWORD_RESERVED},
    {"return", KEYWORD_RETURN},
    {"sampler1D", KEYWORD_RESERVED},
    {"sampler1DShadow", KEYWORD_RESERVED},
    {"sampler2D", KEYWORD_TYPE, GLSL_SAMPLER_2D, 1, 1},
    {"sampler2DRect", KEYWORD_RESERVED},
    {"sampler2DRectShadow", KEYWORD_RESERVED},
    {"sampler2DShadow", KEYWORD_RESERVED},
    {"sampler3D", KEYWORD_RESERVED},
    {"sampler3DRect", KEYWORD_RESERVED},
    {"samplerCube", KEYWORD_TYPE, GLSL_SAMPLER_CUBE, 1, 1},
    {"samplerExternalOES", KEYWORD_RESERVED},
    {"short", KEYWORD_RESERVED},
    {"sizeof", KEYWORD_RESERVED},
    {"static", KEYWORD_RESERVED},
    {"struct", KEYWORD_STRUCT},
    {"superp", KEYWORD_RESERVED},
    {"switch", KEYWORD_RESERVED},
    {"template", KEYWORD_RESERVED},
    {"this", KEYWORD_RESERVED},
    {"true", KEYWORD_BOOLEAN, 1},
    {"typedef", KEYWORD_RESERVED},
    {"uniform", KEYWORD_UNIFORM},
    {"union", KEYWORD_RESERVED},
    {"unsigned", KEYWORD_RESERVED},
    {"using", KEYWORD_RESERVED},
    {"varying", KEYWORD_VARYING},
    {"vec2", KEYWORD_TYPE, GLSL_FLOAT, 2, 1},
    {"vec3", KEYWORD_TYPE, GLSL_FLOAT, 3, 1},
    {"vec4", KEYWORD_TYPE, GLSL_FLOAT, 4, 1},
    {"void", KEYWORD_TYPE, GLSL_VOID, 1, 1},
    {"volatile", KEYWORD_RESERVED},
    {"while", KEYWORD_WHILE},
};

/* GLSL ES 3.00 section 3.8, where it differs. In the order of strcmp. */
static const glsl_word words_of_300[] = {
    {"active", KEYWORD_RESERVED},
    {"atomic_uint", KEYWORD_RESERVED},
    {"attribute", KEYWORD_RESERVED},
    {"case", KEYWORD_CASE},
    {"centroid", KEYWORD_SAMPLING, GLSL_AT_CENTROID},
    {"coherent", KEYWORD_RESERVED},
    {"common", KEYWORD_RESERVED},
    {"default", KEYWORD_DEFAULT},
    {"filter", KEYWORD_RESERVED},
    {"flat", KEYWORD_INTERPOLATION, GLSL_FLAT},
    {"iimage1D", KEYWORD_RESERVED},
    {"iimage1DArray", KEYWORD_RESERVED},
    {"iimage2D", KEYWORD_RESERVED},
    {"iimage2DArray", KEYWORD_RESERVED},
    {"iimage3D", KEYWORD_RESERVED},
    {"iimageBuffer", KEYWORD_RESERVED},
    {"iimageCube", KEYWORD_RESERVED},
    {"image1D", KEYWORD_RESERVED},
    {"image1DArray", KEYWORD_RESERVED},
    {"image1DArrayShadow", KEYWORD_RESERVED},
    {"image1DShadow", KEYWORD_RESERVED},
    {"image2D", KEYWORD_RESERVED},
    {"image2DArray", KEYWORD_RESERVED},
    {"image2DArrayShadow", KEYWORD_RESERVED},
    {"image2DShadow", KEYWORD_RESERVED},
    {"image3D", KEYWORD_RESERVED},
    {"imageBuffer", KEYWORD_RESERVED},
    {"imageCube", KEYWORD_RESERVED},
    {"isampler1D", KEYWORD_RESERVED},
    {"isampler1DArray", KEYWORD_RESERVED},
    {"isampler2D", KEYWORD_TYPE, GLSL_INT_SAMPLER_2D, 1, 1},
    {"isampler2DArray", KEYWORD_TYPE, GLSL_INT_SAMPLER_2D_ARRAY, 1, 1},
    {"isampler2DMS", KEYWORD_RESERVED},
    {"isampler2DMSArray", KEYWORD_RESERVED},
    {"isampler2DRect", KEYWORD_RESERVED},
    {"isampler3D", KEYWORD_TYPE, GLSL_INT_SAMPLER_3D, 1, 1},
    {"isamplerBuffer", KEYWORD_RESERVED},
    {"isamplerCube", KEYWORD_TYPE, GLSL_INT_SAMPLER_CUBE, 1, 1},
    {"layout", KEYWORD_LAYOUT},
    {"mat2x2", KEYWORD_TYPE, GLSL_FLOAT, 2, 2},
    {"mat2x3", KEYWORD_TYPE, GLSL_FLOAT, 3, 2},
    {"mat2x4", KEYWORD_TYPE, GLSL_FLOAT, 4, 2},
    {"mat3x2", KEYWORD_TYPE, GLSL_FLOAT, 2, 3},
    {"mat3x3", KEYWORD_TYPE, GLSL_FLOAT, 3, 3},
    {"mat3x4", KEYWORD_TYPE, GLSL_FLOAT, 4, 3},
    {"mat4x2", KEYWORD_TYPE, GLSL_FLOAT, 2, 4},
    {"mat4x3", KEYWORD_TYPE, GLSL_FLOAT, 3, 4},
    {"mat4x4", KEYWORD_TYPE, GLSL_FLOAT, 4, 4},
    {"noperspective", KEYWORD_INTERPOLATION, GLSL_NOPERSPECTIVE},
    {"packed", KEYWORD_NONE},
    {"partition", KEYWORD_RESERVED},
    {"patch", KEYWORD_RESERVED},
    {"readonly", KEYWORD_RESERVED},
    {"resource", KEYWORD_RESERVED},
    {"restrict", KEYWORD_RESERVED},
    {"sample", KEYWORD_SAMPLING, GLSL_AT_SAMPLE},
    {"sampler1DArray", KEYWORD_RESERVED},
    {"sampler1DArrayShadow", KEYWORD_RESERVED},
    {"sampler2DArray", KEYWORD_TYPE, GLSL_SAMPLER_2D_ARRAY, 1, 1},
    {"sampler2DArrayShadow", KEYWORD_TYPE, GLSL_SAMPLER_2D_ARRAY_SHADOW, 1, 1},
    {"sampler2DMS", KEYWORD_RESERVED},
    {"sampler2DMSArray", KEYWORD_RESERVED},
    {"sampler2DShadow", KEYWORD_TYPE, GLSL_SAMPLER_2D_SHADOW, 1, 1},
    {"sampler3D", KEYWORD_TYPE, GLSL_SAMPLER_3D, 1, 1},
    {"samplerBuffer", KEYWORD_RESERVED},
    {"samplerCubeShadow", KEYWORD_TYPE, GLSL_SAMPLER_CUBE_SHADOW, 1, 1},
    {"smooth", KEYWORD_INTERPOLATION, GLSL_SMOOTH},
    {"subroutine", KEYWORD_RESERVED},
    {"switch", KEYWORD_SWITCH},
    {"uimage1D", KEYWORD_RESERVED},
    {"uimage1DArray", KEYWORD_RESERVED},
    {"uimage2D", KEYWORD_RESERVED},
    {"uimage2DArray", KEYWORD_RESERVED},
    {"uimage3D", KEYWORD_RESERVED},
    {"uimageBuffer", KEYWORD_RESERVED},
    {"uimageCube", KEYWORD_RESERVED},
    {"uint", KEYWORD_TYPE, GLSL_UINT, 1, 1},
    {"usampler1D", KEYWORD_RESERVED},
    {"usampler1DArray", KEYWORD_RESERVED},
    {"usampler2D", KEYWORD_TYPE, GLSL_UINT_SAMPLER_2D, 1, 1},
    {"usampler2DArray", KEYWORD_TYPE, GLSL_UINT_SAMPLER_2D_ARRAY, 1, 1},
    {"usampler2DMS", KEYWORD_RESERVED},
    {"usampler2DMSArray", KEYWORD_RESERVED},
    {"usampler2DRect", KEYWORD_RESERVED},
    {"usampler3D", KEYWORD_TYPE, GLSL_UINT_SAMPLER_3D, 1, 1},
    {"usamplerBuffer", KEYWORD_RESERVED},
    {"usamplerCube", KEYWORD_TYPE, GLSL_UINT_SAMPLER_CUBE, 1, 1},
    {"uvec2", KEYWORD_TYPE, GLSL_UINT, 2, 1},
    {"uvec3", KEYWORD_TYPE, GLSL_UINT, 3, 1},
    {"uvec4", KEYWORD_TYPE, GLSL_UINT, 4, 1},
    {"varying", KEYWORD_RESERVED},
    {"writeonly", KEYWORD_RESERVED},
};

static int compare_with_word(const void *text, const void *word) {
    return strcmp(text, ((const glsl_word *)word)->text);
}

/* "#version 300 es" comes before any other token, so no keyword is looked up too early. */
static const glsl_word *find_word(const glsl_context *context, const char *text) {
    static const glsl_word ordinary = {"", KEYWORD_NONE};
    const glsl_word *word = NULL;
    if (glsl_is_300(context)) {
        word = bsearch(text, words_of_300, COUNT_OF(words_of_300), sizeof *word, compare_with_word);
    }
    if (!word) {
        word = bsearch(text, words, COUNT_OF(words), sizeof *word, compare_with_word);
    }
    return word ? word : &ordinary;
}

glsl_name *glsl_intern(glsl_context *context, const char *text, size_t length) {
    uint64_t hash = XXH3_64bits(text, length);
    glsl_name *first = map_get(&context->names, hash);
    for (glsl_name *name = first; name; name = name->same_hash) {
        if (name->length == length && memcmp(name->text, text, length) == 0) {
            return name;
        }
    }
    glsl_name *name = glsl_alloc(context, sizeof *name + length + 1);
    memcpy(name->text, text, length);
    name->word = find_word(context, name->text);
    name->length = (uint32_t)length;
    name->number = context->name_count++;
    name->same_hash = first;
    if (!map_put(&context->names, hash, name)) {
        glsl_fail(context, context->position, "out of memory");
    }
    return name;
}
