/* Interns identifiers. A name is looked up among the keywords once, when it is first seen. */
#include "glsl/front/context.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_BUCKET_COUNT = 1024
};

/* In strcmp's order. */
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

static int compare_word(const void *text, const void *word) {
    const char *known = ((const glsl_word *)word)->text;
    int order = *(const char *)text - *known;
    return order ? order : strcmp(text, known);
}

static const glsl_word *find_word(const char *text) {
    static const glsl_word ordinary = {"", KEYWORD_NONE};
    const glsl_word *word = bsearch(text, words, COUNT_OF(words), sizeof words[0], compare_word);
    return word ? word : &ordinary;
}

static void add_to_bucket(glsl_context *context, glsl_name *name) {
    glsl_name **bucket = &context->buckets[name->hash & (context->bucket_count - 1)];
    name->next_in_bucket = *bucket;
    *bucket = name;
}

static void grow_table(glsl_context *context) {
    glsl_name **old = context->buckets;
    uint32_t old_count = context->bucket_count;
    uint32_t count = old_count ? old_count * 4 : FIRST_BUCKET_COUNT;
    context->buckets = glsl_alloc(context, count * sizeof(glsl_name *));
    context->bucket_count = count;
    for (uint32_t i = 0; i < old_count; i++) {
        while (old[i]) {
            glsl_name *name = old[i];
            old[i] = name->next_in_bucket;
            add_to_bucket(context, name);
        }
    }
}

glsl_name *glsl_intern(glsl_context *context, const char *text, size_t length) {
    if (context->name_count == context->bucket_count) {
        grow_table(context);
    }
    uint32_t hash = (uint32_t)XXH3_64bits(text, length);
    glsl_name *name = context->buckets[hash & (context->bucket_count - 1)];
    for (; name; name = name->next_in_bucket) {
        if (name->hash == hash && name->length == length && memcmp(name->text, text, length) == 0) {
            return name;
        }
    }
    name = glsl_alloc(context, sizeof *name + length + 1);
    name->text = memcpy(name + 1, text, length);
    name->length = (uint32_t)length;
    name->hash = hash;
    name->word = find_word(name->text);
    add_to_bucket(context, name);
    name->number = context->name_count++;
    return name;
}
