/*
 * Reads and interns identifiers. A loop over a name's characters ends with a mispredicted branch, and such
 * loops took a fifth of a compilation. So the first 16 bytes are measured, hashed and compared all at once.
 */
#include "glsl/front/context.h"

#include <endian.h>
#include <pthread.h>
#include <string.h>

enum {
    FIRST_BUCKET_COUNT = 512,
    WORD_SLOTS = 2048 /* Nearly all empty, so that an ordinary name seldom meets a word. */
};

typedef union text_block {
    uint8_t __attribute__((vector_size(GLSL_TEXT_PADDING))) bytes;
    uint64_t halves[2];
} text_block;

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

static text_block load_block(const char *text) {
    text_block block;
    memcpy(&block, text, sizeof block);
    return block;
}

/* Zeroes the block from the first character that cannot be in a name, and returns how many are left. */
static inline size_t cut_after_name(text_block *block) {
    text_block members;
    members.bytes = (__typeof__(members.bytes))(((block->bytes | 0x20) - 'a' < 26) |
                                                (block->bytes - '0' < 10) | (block->bytes == '_'));
    uint64_t first = le64toh(members.halves[0]);
    uint64_t second = le64toh(members.halves[1]) & -(uint64_t)(first == UINT64_MAX);
    /* Adding 1 clears the lowest run of ones. */
    first &= ~(first + 1);
    second &= ~(second + 1);
    block->halves[0] &= htole64(first);
    block->halves[1] &= htole64(second);
    /* The product has the sum of the bytes in its top one. */
    const uint64_t each_byte = 0x0101010101010101;
    return ((first & each_byte) + (second & each_byte)) * each_byte >> 56;
}

static uint64_t mix(uint64_t hash, text_block block) {
    hash = (hash ^ block.halves[0]) * 0x9E3779B97F4A7C15;
    return (hash ^ (hash >> 32) ^ block.halves[1]) * 0xC2B2AE3D27D4EB4F;
}

/* Of the name at `text`, however long. */
static uint32_t hash_name(const char *text, size_t *length) {
    uint64_t mixed = 0;
    *length = 0;
    for (size_t added = sizeof(text_block); added == sizeof(text_block); *length += added) {
        text_block block = load_block(text + *length);
        added = cut_after_name(&block);
        mixed = mix(mixed, block);
    }
    return (uint32_t)(mixed >> 32);
}

/* By hash, with linear probing: 1 + the index of a word. Filled once, and constant from then on. */
static uint8_t word_slots[WORD_SLOTS];

static void fill_word_slots(void) {
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length;
        uint32_t slot = hash_name(words[i].text, &length);
        while (word_slots[slot % WORD_SLOTS]) {
            slot++;
        }
        word_slots[slot % WORD_SLOTS] = (uint8_t)(i + 1);
    }
}

static const glsl_word *find_word(const char *text, size_t length, uint32_t hash) {
    static const glsl_word ordinary = {"", KEYWORD_NONE};
    for (uint32_t slot = hash; word_slots[slot % WORD_SLOTS] && length < sizeof words->text; slot++) {
        const glsl_word *word = &words[word_slots[slot % WORD_SLOTS] - 1];
        if (word->text[length] == '\0' && memcmp(word->text, text, length) == 0) {
            return word;
        }
    }
    return &ordinary;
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

__attribute__((noinline)) static glsl_name *add_name(glsl_context *context, const char *text, size_t length,
                                                     uint32_t hash) {
    if (2 * context->name_count == context->bucket_count) {
        grow_table(context);
    }
    size_t padded_length = length < GLSL_TEXT_PADDING ? GLSL_TEXT_PADDING : length + 1;
    glsl_name *name = glsl_alloc(context, sizeof *name + padded_length);
    memcpy(name->text, text, length);
    name->length = (uint32_t)length;
    name->hash = hash;
    name->number = context->name_count++;
    name->word = find_word(text, length, hash);
    add_to_bucket(context, name);
    return name;
}

static glsl_name *first_in_bucket(const glsl_context *context, uint32_t hash) {
    return context->buckets[hash & (context->bucket_count - 1)];
}

__attribute__((noinline)) static glsl_name *read_long_name(glsl_context *context, const char *text) {
    size_t length;
    uint32_t hash = hash_name(text, &length);
    for (glsl_name *name = first_in_bucket(context, hash); name; name = name->next_in_bucket) {
        if (name->hash == hash && name->length == length && memcmp(name->text, text, length) == 0) {
            return name;
        }
    }
    return add_name(context, text, length, hash);
}

glsl_name *glsl_read_name(glsl_context *context, const char *text) {
    text_block block = load_block(text);
    size_t length = cut_after_name(&block);
    if (length == sizeof block) {
        return read_long_name(context, text);
    }
    uint32_t hash = (uint32_t)(mix(0, block) >> 32);
    for (glsl_name *name = first_in_bucket(context, hash); name; name = name->next_in_bucket) {
        text_block known = load_block(name->text);
        if (known.halves[0] == block.halves[0] && known.halves[1] == block.halves[1]) {
            return name;
        }
    }
    return add_name(context, text, length, hash);
}

void glsl_start_names(glsl_context *context) {
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_word_slots);
    grow_table(context);
}

glsl_name *glsl_intern(glsl_context *context, const char *text) {
    return glsl_read_name(context, glsl_padded_copy(context, text, strlen(text)));
}
